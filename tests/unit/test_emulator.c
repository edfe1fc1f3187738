// Single instructions, against values worked out from the ISA manuals.
#include "oracle/emu/emulator.h"
#include "tests/unit/helpers.h"

#include <stdlib.h>

static void check_example(const char *line) {
  StringList parts = text_split(&test_arena, line, "|"), wanted = text_split(&test_arena, parts.at[2], " =");
  const Generation *generation = gpu_generation(gpu_find(text_split(&test_arena, parts.at[0], " ").at[0]));
  unsigned size = config_wave_size(generation, ""), reg = (unsigned)strtoul(wanted.at[0] + 1, NULL, 10);
  Dispatch dispatch = {.size = {size, 1, 1}, .wave_size = size, .active = mask64(size)};
  Emulator emulator = {
      .arena = &test_arena,
      .listing =
          listing_parse(&test_arena, text_join(&test_arena, text_split(&test_arena, parts.at[1], ";"), "\n")),
      .generation = generation,
      .dispatch = &dispatch,
      .memory.arena = &test_arena,
      .fuel = 100,
      .is_bare = true};
  emulator_prepare(&emulator, emulator.listing->statements.at);
  emulator_run(&emulator);
  if (emulator.status != EMULATOR_FINISHED) fail_msg("%s: %s", line, emulator.reason);
  uint32_t actual = *wanted.at[0] == 's' ? emulator.waves->scalar[reg] : wave_vector(emulator.waves, reg)[0];
  if (actual != strtoul(wanted.at[1], NULL, 0)) fail_msg("%s: got 0x%x", line, actual);
}

TEST(examples) {
  StringList lines = text_split(&test_arena, read_text("tests/data/instructions.txt"), "\n");
  assert_true(lines.count > 1);
  FOR_EACH (line, lines)
    if (**line != '#') check_example(*line);
}

RUN_TESTS(cmocka_unit_test(examples))
