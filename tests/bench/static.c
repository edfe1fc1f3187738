// gcnfuzz-static: the seconds that reading a listing and checking it statically take. scripts/bench runs it.
// usage: gcnfuzz-static GPU LISTING
#include "oracle/judge.h"

#include <math.h>
#include <stdio.h>
#include <time.h>

int main(int argc, char **argv) {
  enum { TRIES = 3 };
  Arena files = {0}, arena = {0};
  Error error = {"usage: gcnfuzz-static GPU LISTING"};
  Bytes listing;
  if (argc != 3 || !file_read(&files, argv[2], &listing, &error))
    return fprintf(stderr, "%s\n", error.message), 2;
  double best = INFINITY;
  bool is_clean = true;
  for (int i = 0; i < TRIES; i++, arena_reset(&arena)) {
    double start = (double)clock() / CLOCKS_PER_SEC;
    is_clean &=
        judge_code(&arena, &(Config){"amdgcn-amd-amdhsa", argv[1], ""}, listing.data, (JudgeOptions){0})
            ->outcome == OUTCOME_CLEAN;
    best = fmin(best, (double)clock() / CLOCKS_PER_SEC - start);
  }
  printf("%f\n", best);
  if (!is_clean) fprintf(stderr, "%s is not clean, so the checks may have stopped early\n", argv[2]);
  arena_free(&arena), arena_free(&files);
  return 0;
}
