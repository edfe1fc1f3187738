// Memory, matrix and image instructions, against values worked out from the ISA manuals.
#include "oracle/common/matrix.h"
#include "oracle/common/texel.h"
#include "oracle/emu/emulator.h"
#include "support/hash.h"
#include "tests/unit/helpers.h"

#include <stdlib.h>

enum { GPU, SETTINGS, CODE, RESULTS, PARTS };
enum { LANE_REGISTER = 200, PATTERN_SIZE = 1024 };
#define NO_AUTHOR UINT32_MAX

// A term such as v3[17]=5. Without a lane, setting it sets all, and checking it checks lane 0.
typedef struct {
  char kind;
  unsigned number;
  int lane;
  uint32_t value;
} Term;

static Term read_term(const char *text) {
  char *rest;
  Term term = {*text, (unsigned)strtoul(text + 1, &rest, 0), -1};
  if (*rest == '[') term.lane = (int)strtol(rest + 1, &rest, 10), rest++;
  term.value = (uint32_t)strtoll(rest + 1, NULL, 0);
  if (term.kind == 'a') term.kind = 'v', term.number += FIRST_AGPR;
  return term;
}

static uint64_t location_of(Term term) {
  return term.kind == 'l' ? location_local(term.number) : term.number;
}

static void set_term(Wave *wave, Term term) {
  if (term.kind == 's') wave->scalar[term.number] = term.value;
  if (term.kind == 'g' || term.kind == 'l')
    memory_write(&wave->emulator->memory, location_of(term), &term.value, 4, NO_AUTHOR);
  for (int lane = 0; term.kind == 'v' && lane < (int)wave->size; lane++)
    if (term.lane < 0 || term.lane == lane) wave_vector(wave, term.number)[lane] = term.value;
}

static uint32_t get_term(Wave *wave, Term term) {
  if (term.kind == 's') return wave->scalar[term.number];
  if (term.kind == 'v') return wave_vector(wave, term.number)[MAX(term.lane, 0)];
  uint32_t value;
  memory_read(&wave->emulator->memory, location_of(term), &value, sizeof value);
  return value;
}

static void set_defaults(Wave *wave) {
  for (unsigned at = 0; at < PATTERN_SIZE; at++) {
    uint8_t byte = (uint8_t)at;
    memory_write(&wave->emulator->memory, at, &byte, 1, NO_AUTHOR);
    memory_write(&wave->emulator->memory, location_local(at), &byte, 1, NO_AUTHOR);
  }
  for (unsigned lane = 0; lane < wave->size; lane++) wave_vector(wave, LANE_REGISTER)[lane] = lane;
  wave->scalar[6] = PATTERN_SIZE;
  wave->scalar[7] = 0x31027fac;
}

static Emulator *run_example(const char *gpu, const char *settings, const char *code) {
  StringList target = text_split(&test_arena, gpu, " /");
  const Generation *generation = gpu_generation(gpu_find(target.at[0]));
  unsigned size = target.count > 1 ? MAX_WAVE_SIZE : config_wave_size(generation, "");
  Dispatch dispatch = {.size = {size, 1, 1}, .wave_size = size, .active = mask64(size)};
  Emulator *emulator = ARENA_NEW(&test_arena, Emulator, 1);
  *emulator = (Emulator){
      .arena = &test_arena,
      .listing = listing_parse(&test_arena, text_join(&test_arena, text_split(&test_arena, code, ";"), "\n")),
      .generation = generation,
      .dispatch = arena_copy(&test_arena, &dispatch, sizeof dispatch),
      .memory.arena = &test_arena,
      .fuel = 100,
      .is_bare = true};
  emulator_prepare(emulator, emulator->listing->statements.at);
  set_defaults(emulator->waves);
  StringList terms = text_split(&test_arena, settings, " ");
  FOR_EACH (term, terms) set_term(emulator->waves, read_term(*term));
  emulator_run(emulator);
  return emulator;
}

static const Emulator *check_example(const char *line) {
  StringList parts = text_split(&test_arena, line, "|");
  assert_int_equal(parts.count, PARTS);
  Emulator *emulator = run_example(parts.at[GPU], parts.at[SETTINGS], parts.at[CODE]);
  const char *outcome = emulator->status != EMULATOR_FINISHED ? "unmodelled"
                        : emulator->missing_wait.user         ? "missing-wait"
                                                              : "";
  StringList terms = text_split(&test_arena, parts.at[RESULTS], " ");
  if (!str_equal(outcome, strchr(terms.at[0], '=') ? "" : terms.at[0]))
    fail_msg("%s: ends as \"%s\" %s", line, outcome, emulator->reason ? emulator->reason : "");
  FOR_EACH (text, terms) {
    if (*outcome) break;
    uint32_t actual = get_term(emulator->waves, read_term(*text));
    if (actual != read_term(*text).value) fail_msg("%s: got 0x%x for %s", line, actual, *text);
  }
  return emulator;
}

// Returns which matrix shapes the file has examples of.
static const bool *check_file(const char *path) {
  bool *has_example = ARENA_NEW(&test_arena, bool, matrix_shape_count);
  StringList lines = text_split(&test_arena, read_text(path), "\n");
  assert_true(lines.count > 1);
  FOR_EACH (line, lines) {
    if (**line == '#') continue;
    const Wave *wave = check_example(*line)->waves;
    FOR_EACH (step, wave->trace) {
      const Definition *definition = step->statement->decoded->definition;
      if (definition->executor == EXECUTOR_multiply_matrices) has_example[definition->detail] = true;
    }
  }
  return has_example;
}

TEST(memory_examples) { check_file("tests/data/memory.txt"); }

TEST(each_matrix_shape_has_an_example) {
  const bool *has_example = check_file("tests/data/matrices.txt");
  for (unsigned number = 0; number < matrix_shape_count; number++)
    if (!has_example[number]) fail_msg("%s has no example", matrix_shapes[number].name);
}

TEST(formats_have_the_numbers_of_their_generation) {
  static const struct {
    GenerationId generation;
    unsigned number;
    const char *name;
  } rows[] = {{GFX9, 0x4e, "[BUF_DATA_FORMAT_32_32_32_32,BUF_NUM_FORMAT_UINT]"},
              {GFX9, 0x03, "[BUF_DATA_FORMAT_8_8]"},
              {GFX9, 0x51, "[BUF_NUM_FORMAT_SINT]"},
              {GFX103, 29, "[BUF_FMT_16_16_FLOAT]"},
              {GFX103, 50, "[BUF_FMT_2_10_10_10_UNORM]"},
              {GFX103, 77, "[BUF_FMT_32_32_32_32_FLOAT]"},
              {GFX11, 34, "[BUF_FMT_10_10_10_2_UINT]"},
              {GFX11, 50, "[BUF_FMT_32_32_FLOAT]"}};
  FOR_ARRAY (row, rows) {
    const Generation *generation = &gpu_generations[row->generation];
    TexelFormat numbered = texel_format(generation, row->number),
                named = texel_format_named(generation, row->name);
    assert_true(named.size > 0);
    assert_memory_equal(&numbered, &named, sizeof named);
  }
  assert_int_equal(texel_format(&gpu_generations[GFX11], 64).size, 0);
}

// The operands and modifiers that the executors read for themselves, with characters changed or cut off.
TEST(damaged_instructions_end_in_order) {
  static const char *const samples[][2] = {
      {"gfx1100",
       "image_sample_c_d_o v[0:4], [v5, v1, v9, v2, v[10:17]], s[0:7], s[8:11] dmask:0xf dim:SQ_RSRC_IMG_3D tfe"},
      {"gfx900", "image_atomic_cmpswap v[0:3], v[4:5], s[0:7] dmask:0xf unorm glc a16 da"},
      {"gfx900",
       "tbuffer_load_format_xyz v[0:2], v[3:4], s[4:7], 0 format:[BUF_DATA_FORMAT_8_8,BUF_NUM_FORMAT_SINT] idxen offen"},
      {"gfx1030", "tbuffer_store_format_d16_xy v0, off, s[4:7], 0 format:[BUF_FMT_10_11_11_FLOAT]"},
      {"gfx950",
       "v_mfma_scale_f32_16x16x128_f8f6f4 a[0:3], v[0:5], v[8:11], 0, v16, v17 op_sel:[1,1,0] cbsz:2 blgp:4"},
      {"gfx942", "v_mfma_f32_4x4x1_16b_f32 v[0:3], v4, v5, 1.0 cbsz:2 abid:1 blgp:3"},
      {"gfx942", "v_mfma_f64_4x4x4_4b_f64 v[0:1], v[2:3], v[4:5], 1.0 neg:[1,0,1]"},
      {"gfx1200", "v_swmmac_f32_16x16x32_f16 v[0:7], v[8:11], v[12:19], v20 index_key:1"},
      {"gfx900", "exp param12 v0, v0, off, v1 compr"},
      {"gfx900", "v_interp_p2_f32 v0, v1, attr12.z"}};
  static const char alphabet[] = "[]:,_ 0123456789vsa-";
  Rng rng = {1};
  FOR_ARRAY (sample, samples) {
    assert_int_equal(run_example((*sample)[0], "", (*sample)[1])->status, EMULATOR_FINISHED);
    for (int round = 0; round < 200; round++) {
      char *text = arena_strdup(&test_arena, (*sample)[1]), *operands = strchr(text, ' ') + 1;
      size_t length = strlen(operands);
      for (unsigned changes = 1 + rng_below(&rng, 3); changes; changes--)
        operands[rng_below(&rng, length)] = RNG_PICK(&rng, alphabet);
      assert_in_range(run_example((*sample)[0], "", text)->status, EMULATOR_FINISHED, EMULATOR_UNMODELLED);
    }
  }
}

RUN_TESTS(cmocka_unit_test(memory_examples), cmocka_unit_test(each_matrix_shape_has_an_example),
          cmocka_unit_test(formats_have_the_numbers_of_their_generation),
          cmocka_unit_test(damaged_instructions_end_in_order))
