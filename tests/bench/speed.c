// gcnfuzz-speed: the cost of one generated case, three ways. scripts/bench runs it.
// usage: gcnfuzz-speed PROFILE COUNT LLVM [LLC]
#include "fuzz/gen/gen.h"
#include "fuzz/gen/mutate.h"
#include "oracle/checks/static.h"
#include "oracle/judge.h"
#include "support/process.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
  Compiler *library, *llc;
  Scope scope;
  double bare, judged, by_llc, static_checks;
  size_t cases, functions;
} Bench;

static double time_static_checks(const Bench *bench, Arena *arena, const Case *subject,
                                 const Verdict *judged) {
  StaticSubject again = {&subject->config, bench->scope.release, ir_parse(arena, subject->text)};
  double start = process_clock();
  static_check(&(Verdict){arena, .listing = judged->listing}, &again);
  return process_clock() - start;
}

// The ways take turns on each case, so that a busy moment slows them alike.
static void time_case(Bench *bench, Arena *arena, uint64_t number) {
  uint8_t input[sizeof(InputHeader) + MAX_RECORDS * sizeof(Record)];
  size_t size = mutate_fresh(&(Mutator){.scope = &bench->scope, .rng = {number}}, input, sizeof input);
  Case subject = gen_case(arena, &bench->scope, input, size);
  InputHeader header = gen_header(input, size);
  // The first compilation for a configuration also builds its target machine.
  if (compiler_run(bench->library, arena, &subject,
                   (CompileOptions){.seconds = compiler_quick_seconds(bench->library, &subject)})
          .status != COMPILE_OK)
    return;
  double seconds[2] = {0, 0};
  const Verdict *verdict = NULL;
  for (uint64_t turn = number; turn < number + 2; turn++) {
    double start = process_clock();
    if (turn % 2) {
      subject = gen_case(arena, &bench->scope, input, size);
      JudgeOptions options = {JUDGE_QUICK_DATA_SETS, gen_checks_chains(&header), gen_checks_object(&header),
                              .seconds = compiler_quick_seconds(bench->library, &subject)};
      verdict = judge_case(arena, bench->library, &subject, options);
      if (!verdict->functions.count) return;
    } else if (compiler_run(bench->library, arena, &subject,
                            (CompileOptions){.seconds = compiler_quick_seconds(bench->library, &subject)})
                   .status != COMPILE_OK) {
      return;
    }
    seconds[turn % 2] = process_clock() - start;
  }
  double start = process_clock();
  if (bench->llc) compiler_run(bench->llc, arena, &subject, (CompileOptions){0});
  bench->by_llc += process_clock() - start;
  bench->bare += seconds[0];
  bench->judged += seconds[1];
  bench->cases++;
  if (!verdict) return;
  bench->functions += verdict->functions.count;
  if (verdict->listing) bench->static_checks += time_static_checks(bench, arena, &subject, verdict);
}

int main(int argc, char **argv) {
  Error error = {"usage: gcnfuzz-speed PROFILE COUNT LLVM [LLC]"};
  Bench bench = {.library = argc >= 4 ? compiler_open(argv[3], 0, &error) : NULL};
  if (!bench.library || !scope_parse_profile(argv[1], &bench.scope.is_mainstream, &error) ||
      (argc > 4 && !(bench.llc = compiler_open(argv[4], 0, &error))))
    return fprintf(stderr, "%s\n", error.message), 2;
  bench.scope.release = compiler_info(bench.library)->major;
  uint64_t count = strtoull(argv[2], NULL, 10);
  Arena arena = {0};
  for (uint64_t i = 0; i < count; i++) arena_reset(&arena), time_case(&bench, &arena, i);
  double cases = (double)bench.cases;
  printf("%zu cases that compile, %.1f functions in each\n", bench.cases, (double)bench.functions / cases);
  printf("  all oracles on            %6.1f cases/s\n", cases / bench.judged);
  printf("  the static checks add     %6.1f%% to a case\n",
         100 * bench.static_checks / (bench.judged - bench.static_checks));
  printf("  bare in-process compile   %6.1f cases/s   (oracles cost %.2f times this)\n", cases / bench.bare,
         bench.judged / bench.bare);
  if (bench.llc)
    printf("  one llc process per case  %6.1f cases/s   (%.1f times the time with oracles)\n",
           cases / bench.by_llc, bench.by_llc / bench.judged);
  compiler_close(bench.library);
  compiler_close(bench.llc);
  arena_free(&arena);
  return 0;
}
