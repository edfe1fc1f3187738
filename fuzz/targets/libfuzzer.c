// gcnfuzz-libfuzzer: the libFuzzer target.
#include "fuzz/harness.h"

// libFuzzer finds these by their section, and clears them before each input.
__attribute__((section("__libfuzzer_extra_counters"), used)) static uint8_t counters[FEEDBACK_COUNTERS];

static Scope scope;

static void raise_counter(size_t counter) { counters[counter] = 1; }

// NOLINTBEGIN(readability-non-const-parameter): libFuzzer fixes these signatures.
int LLVMFuzzerInitialize(int *argc, char ***argv) {
  static Arena arena;
  // Given files rather than folders, libFuzzer replays them.
  bool replays = false;
  for (int i = 1; i < *argc; i++) replays |= (*argv)[i][0] != '-' && !file_is_folder((*argv)[i]);
  harness_start(raise_counter, replays);
  scope = board_scope(&arena, &harness_board()->settings);
  return 0;
}
// NOLINTEND(readability-non-const-parameter)

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  harness_run(data, size);
  return 0;
}

static Mutator mutator_for(unsigned seed) {
  // libFuzzer's seeds have 31 bits, and would repeat within a night.
  static uint64_t calls;
  return (Mutator){&scope,
                   &harness_board()->reached.steering,
                   {hash_pair(seed, calls++)},
                   harness_board()->settings.is_blind};
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
  Mutator mutator = mutator_for(seed);
  return mutate_input(&mutator, data, MIN(size, max_size), max_size);
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *first, size_t first_size, const uint8_t *second,
                                 size_t second_size, uint8_t *out, size_t max_size, unsigned seed) {
  Mutator mutator = mutator_for(seed);
  memcpy(out, first, MIN(first_size, max_size));
  return mutate_cross(&mutator, out, MIN(first_size, max_size), second, second_size, max_size);
}
