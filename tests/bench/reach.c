// gcnfuzz-reach: the blocks of libLLVM that some programs reach in a given time, on gfx900 at -O2. They are
// only compiled. scripts/bench runs it.
#include "backend/compiler.h"
#include "backend/coverage.h"
#include "support/process.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  Error error = {"usage: gcnfuzz-reach SECONDS LLVM FILE..."};
  int coverage = argc > 3 ? coverage_create(&error) : -1, next = 3, compiled = 0;
  Compiler *compiler = coverage < 0 ? NULL : compiler_open(argv[2], coverage, &error);
  if (!compiler) return fprintf(stderr, "%s\n", error.message), 2;
  Arena arena = {0};
  for (double end = process_clock() + strtod(argv[1], NULL); next < argc && process_clock() < end; next++) {
    Case subject;
    arena_reset(&arena);
    if (!case_load(&arena, argv[next], &subject, &error)) continue;
    subject.config = (Config){.triple = "amdgcn-amd-amdhsa", .cpu = "gfx900", .features = "", .level = 2};
    compiled += compiler_run(compiler, &arena, &subject, (CompileOptions){.seconds = 1}).status == COMPILE_OK;
  }
  printf("%u, from %d programs, of which %d compiled\n", coverage_blocks(coverage), next - 3, compiled);
  compiler_close(compiler);
  arena_free(&arena);
  return 0;
}
