// Single instructions, against values worked out from the ISA manuals.
//
// A line of tests/data/instructions has four parts: a GPU, what registers hold before, instructions, and what
// registers hold afterwards. All else starts as zero, with every lane on. In place of the last part, "stops"
// means that the run does not finish, and "late" that it lacks a wait.
//   v0=5  v[0:1]=-1  vcc=3      integers
//   v0=1.5f  v[0:1]=0.1d        floats; h is a half, and b a bfloat
//   v0=1h,2h                    the low and the high half
//   v0=lane                     each lane's number
//   v0@17=5                     in that lane, where otherwise lane 0 is looked at
#include "oracle/emu/emulator.h"
#include "support/hash.h"
#include "support/process.h"
#include "tests/unit/helpers.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct {
  Operand reg;
  unsigned lane;
  bool is_lane_number;
  uint64_t value;
} Holding;

static uint64_t parse_value(const char *text) {
  char *end;
  uint64_t value = strtoull(text, &end, 0);
  if (*end && *end != ',') {
    static const char letters[] = {
        [FLOAT_HALF] = 'h', [FLOAT_BFLOAT] = 'b', [FLOAT_SINGLE] = 'f', [FLOAT_DOUBLE] = 'd', 0};
    double number = strtod(text, &end);
    const char *letter = *end ? strchr(letters, *end++) : NULL;
    if (!letter) fail_msg("%s is no value", text);
    value = float_encode(letter ? (FloatFormat)(letter - letters) : FLOAT_SINGLE, number);
  }
  return *end == ',' ? (uint16_t)value | parse_value(end + 1) << 16 : value;
}

static Holding parse_holding(const char *text) {
  const char *value = strchrnul(text, '='), *lane = strchr(text, '@');
  if (!*value) fail_msg("%s has no value", text);
  Holding holding = {operand_decode(arena_strndup(&test_arena, text, strcspn(text, "@="))),
                     lane ? (unsigned)strtoul(lane + 1, NULL, 10) : 0, str_equal(value, "=lane")};
  if (!holding.reg.count) fail_msg("%s names no register", text);
  if (!holding.is_lane_number) holding.value = parse_value(value + 1);
  return holding;
}

static uint32_t *dword_of(Wave *wave, const Operand *reg, unsigned index, unsigned lane) {
  return reg->kind == OPERAND_VECTOR ? &wave_vector(wave, reg->reg + index)[lane]
                                     : &wave->scalar[reg->reg + index];
}

static Emulator *prepare(Arena *arena, const char *gpu, const char *code) {
  const Generation *generation = gpu_generation(gpu_find(gpu));
  unsigned size = config_wave_size(generation, "");
  Dispatch *dispatch = ARENA_NEW(arena, Dispatch, 1);
  Emulator *emulator = ARENA_NEW(arena, Emulator, 1);
  *dispatch = (Dispatch){.size = {size, 1, 1}, .wave_size = size, .active = mask64(size)};
  *emulator =
      (Emulator){.arena = arena,
                 .listing = listing_parse(arena, text_join(arena, text_split(arena, code, ";"), "\n")),
                 .generation = generation,
                 .dispatch = dispatch,
                 .memory.arena = arena,
                 .fuel = 100,
                 .is_bare = true};
  emulator_prepare(emulator, emulator->listing->statements.at);
  return emulator;
}

static StringList words_of(const char *text) { return text_split(&test_arena, text, " "); }

// Returns the wave that ran it.
static const Wave *check_example(const char *line) {
  StringList parts = text_split(&test_arena, line, "|");
  if (parts.count != 4) fail_msg("%s: it needs four parts", line);
  Emulator *emulator = prepare(&test_arena, words_of(parts.at[0]).at[0], parts.at[2]);
  Wave *wave = emulator->waves;
  StringList given = words_of(parts.at[1]), wanted = words_of(parts.at[3]);
  FOR_EACH (word, given) {
    Holding holding = parse_holding(*word);
    for (unsigned i = 0; i < holding.reg.count; i++)
      for (unsigned lane = 0; lane < wave->size; lane++)
        *dword_of(wave, &holding.reg, i, lane) =
            holding.is_lane_number ? lane : (uint32_t)(holding.value >> 32 * i);
  }
  emulator_run(emulator);
  const char *mishap = emulator->status != EMULATOR_FINISHED ? "stops"
                       : emulator->missing_wait.user         ? "late"
                                                             : NULL;
  assert_true(wanted.count);
  if (mishap && str_equal(mishap, wanted.at[0])) return wave;
  if (mishap) fail_msg("%s: %s %s", line, mishap, emulator->reason ? emulator->reason : "");
  FOR_EACH (word, wanted) {
    Holding holding = parse_holding(*word);
    for (unsigned i = 0; i < holding.reg.count; i++) {
      uint32_t actual = *dword_of(wave, &holding.reg, i, holding.lane);
      if (actual != (uint32_t)(holding.value >> 32 * i))
        fail_msg("%s: %s, but dword %u is 0x%x", line, *word, i, actual);
    }
  }
  return wave;
}

static StringList example_lines(void) {
  StringList paths = file_list(&test_arena, "tests/data/instructions"), examples = {0};
  FOR_EACH (path, paths) {
    StringList lines = text_split(&test_arena, read_text(*path), "\n");
    FOR_EACH (line, lines)
      if (**line != '#') VEC_PUSH(&test_arena, examples, *line);
  }
  return examples;
}

TEST(every_row_has_an_example_that_holds) {
  StringList lines = example_lines(), lacking = {0};
  Map rows = {0};
  FOR_EACH (line, lines) {
    const Wave *wave = check_example(*line);
    FOR_EACH (step, wave->trace) {
      const Definition *definition = step->statement->decoded->definition;
      map_put(&test_arena, &rows, (const char *)&definition->origin, sizeof definition->origin, *line);
    }
  }
  DefinitionList definitions = isa_definitions();
  FOR_EACH (definition, definitions)
    if ((*definition)->origin &&
        !map_get(&rows, (const char *)&(*definition)->origin, sizeof(*definition)->origin))
      VEC_PUSH(&test_arena, lacking, (*definition)->name);
  if (lacking.count) fail_msg("no example for the rows of: %s", text_join(&test_arena, lacking, " "));
}

// The sanitizers are the oracle.
TEST(damaged_examples_do_no_harm) {
  StringList lines = example_lines();
  Rng rng = {1};
  Arena arena = {0};
  unsigned finished = 0;
  for (unsigned round = 0; round < 20 * lines.count; round++) {
    arena_reset(&arena);
    StringList parts = text_split(&arena, lines.at[round % lines.count], "|");
    const char *code = parts.at[2],
               *other = text_split(&arena, lines.at[rng_below(&rng, lines.count)], "|").at[2];
    size_t at = rng_below(&rng, strlen(code)), cut = rng_below(&rng, 6);
    const char *piece = other + rng_below(&rng, strlen(other));
    Emulator *emulator = prepare(&arena, text_split(&arena, parts.at[0], " ").at[0],
                                 arena_printf(&arena, "%.*s%.*s%s", (int)at, code, (int)rng_below(&rng, 16),
                                              piece, code + MIN(at + cut, strlen(code))));
    emulator->junk_seed = round;
    emulator_run(emulator);
    finished += emulator->status == EMULATOR_FINISHED;
  }
  arena_free(&arena);
  assert_true(finished > 0);
}

// ---- Generations --------------------------------------------------------------------------------------

// Gives the assembler each name with no operands. It has other words for one that the GPU lacks.
static void ask_assembler(const char *assembler, const char *cpu, StringList names, GpuSet *gpus) {
  FILE *input = tmpfile(), *errors = tmpfile();
  if (!input || !errors) abort();
  fprintf(input, "%s\n", text_join(&test_arena, names, "\n"));
  assert_int_equal(fseek(input, 0, SEEK_SET), 0);
  const Generation *generation = gpu_generation(gpu_find(cpu));
  ProcessPlan plan = {.arguments =
                          words_of(arena_printf(&test_arena, "%s -triple=amdgcn -mcpu=%s %s", assembler, cpu,
                                                generation->id >= GFX11 ? "-mattr=+real-true16" : "")),
                      .input = fileno(input),
                      .errors = fileno(errors)};
  assert_true(process_wait(process_start(&plan, &(Error){0}), 60, &(int){0}));
  bool *lacks = ARENA_NEW(&test_arena, bool, names.count + 1);
  assert_int_equal(fseek(errors, 0, SEEK_SET), 0);
  for (char line[512]; fgets(line, sizeof line, errors);)
    if (strstr(line, "error: instruction not supported") || strstr(line, "error: invalid instruction"))
      lacks[strtoul(line + strlen("<stdin>:"), NULL, 10) % (names.count + 1)] = true;
  for (size_t i = 0; i < names.count; i++) gpus[i] |= lacks[i + 1] ? 0 : GPUS_ONLY(generation->id);
  fclose(input);
  fclose(errors);
}

TEST(generations_are_the_assemblers) {
  // The first is only in earlier releases. The second is only in pairs. gfx11 takes the others for the
  // unsigned forms.
  static const char exceptions[] = "s_singleuse_vdst v_bitop2_b32 v_dot4_i32_i8 v_dot8_i32_i4";
  const char *assembler = process_find_on_path(&test_arena, "llvm-mc-22");
  if (!assembler) skip();
  DefinitionList definitions = isa_definitions();
  StringList names = {0}, cpus = words_of("gfx906 gfx1011 gfx1150");
  FOR_EACH (definition, definitions)
    if ((*definition)->origin && !str_in_list((*definition)->name, exceptions))
      VEC_PUSH(&test_arena, names, (*definition)->name);
  FOR_ARRAY (generation, gpu_generations) VEC_PUSH(&test_arena, cpus, generation->cpu);
  GpuSet *theirs = ARENA_NEW(&test_arena, GpuSet, names.count);
  FOR_EACH (cpu, cpus) ask_assembler(assembler, *cpu, names, theirs);
  for (size_t i = 0; i < names.count; i++) {
    GpuSet ours = 0;
    for (unsigned operands = 0; operands <= MAX_OPERANDS; operands++) {
      const Definition *definition = isa_find(names.at[i], operands);
      ours |= definition ? definition->gpus : 0;
    }
    if (ours != theirs[i])
      fail_msg("%s has the generations 0x%x here, and 0x%x in llvm-mc", names.at[i], ours, theirs[i]);
  }
}

RUN_TESTS(cmocka_unit_test(every_row_has_an_example_that_holds),
          cmocka_unit_test(damaged_examples_do_no_harm), cmocka_unit_test(generations_are_the_assemblers))
