// gcnfuzz-afl: the AFL++ target, in persistent mode. Only this file is built by afl-cc.
#include "fuzz/harness.h"
#include "support/process.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

// NOLINTBEGIN(bugprone-reserved-identifier): these names are AFL++'s.
// So that other compilers can check this file.
#ifndef __AFL_COMPILER
#define __AFL_INIT() (void)0
#define __AFL_LOOP(count) getenv("")
#endif

// AFL++'s runtime gives each guard a place in its map.
void __sanitizer_cov_trace_pc_guard_init(uint32_t *start, uint32_t *stop);
void __sanitizer_cov_trace_pc_guard(uint32_t *guard);
// NOLINTEND(bugprone-reserved-identifier)

static uint32_t guards[FEEDBACK_COUNTERS];

static void raise_counter(size_t counter) { __sanitizer_cov_trace_pc_guard(&guards[counter]); }

// The map's size is settled in the runtime's own constructors, which run before any of ours.
static void register_guards(void) { __sanitizer_cov_trace_pc_guard_init(guards, guards + FEEDBACK_COUNTERS); }
__attribute__((section(".preinit_array"), used)) static void (*const early)(void) = register_guards;

static void run_file(const char *path) {
  static Arena arena;
  Bytes input;
  Error error;
  arena_reset(&arena);
  if (!file_read(&arena, path, &input, &error)) fprintf(stderr, "gcnfuzz: %s\n", error.message), _exit(2);
  harness_run((const uint8_t *)input.data, input.size);
}

int main(int argc, char **argv) {
  bool is_fuzzing = getenv("__AFL_SHM_ID");
  // The fork server and its child are in a session of their own, and would outlive a killed afl-fuzz.
  if (is_fuzzing) process_die_with(getppid());
  __AFL_INIT();
  if (is_fuzzing) process_die_with(getppid());
  harness_start(raise_counter, !is_fuzzing);
  while (__AFL_LOOP(UINT_MAX)) run_file(argc > 1 ? argv[1] : "-");
  return 0;
}
