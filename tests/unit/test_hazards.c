// The files in tests/data/hazards hold short listings, each after a line "=== GPU". As it stands a listing
// has no hazard. Each variant (see helpers.h) is one wait state short or lacks the cure, and names the row
// for that.
#include "oracle/isa/hazard.h"
#include "support/file.h"
#include "support/hash.h"
#include "support/map.h"
#include "tests/unit/helpers.h"

static const Verdict *judge(const char *gpu, const char *code) {
  Config config = {"amdgcn-amd-amdhsa", "", ""};
  config_set_cpu(&test_arena, &config, gpu);
  return judge_code(&test_arena, &config, arena_printf(&test_arena, "main:\n%s\ns_endpgm\n", code),
                    (JudgeOptions){0});
}

// "clean" if there is no hazard; missing waits do not count.
static const char *hazards_in(const Verdict *verdict) {
  StringList names = {0};
  FOR_EACH (finding, verdict->findings)
    if ((*finding)->kind == KIND_HAZARD) VEC_PUSH(&test_arena, names, (*finding)->detail);
  FOR_EACH (skip, verdict->skipped)
    if (skip->family == FAMILY_HAZARDS) return skip->reason;
  return names.count ? text_join(&test_arena, names, " ") : "clean";
}

typedef struct {
  const char *gpu;
  Variant variant;
} Example;

typedef VEC(Example) Examples;

static Examples read_examples(void) {
  Examples examples = {0};
  StringList paths = file_list(&test_arena, "tests/data/hazards");
  FOR_EACH (path, paths) {
    for (const char *at = strstr(read_text(*path), "=== "), *next; at; at = next) {
      const char *gpu = at + strlen("=== "), *code = strchr(gpu, '\n');
      next = strstr(code, "=== ");
      Variants variants =
          variants_of(arena_strndup(&test_arena, code, next ? (size_t)(next - code) : strlen(code)));
      FOR_EACH (variant, variants)
        VEC_PUSH(&test_arena, examples,
                 (Example){arena_strndup(&test_arena, gpu, (size_t)(code - gpu)), *variant});
    }
  }
  return examples;
}

TEST(each_example_breaks_its_row_and_no_sooner) {
  Examples examples = read_examples();
  unsigned wrong = 0;
  FOR_EACH (example, examples) {
    const char *found = hazards_in(judge(example->gpu, example->variant.text));
    if (str_in_list(example->variant.rule, found)) continue;
    print_error("on %s, expected %s, got %s:\n%s\n", example->gpu, example->variant.rule, found,
                example->variant.text);
    wrong++;
  }
  assert_int_equal(wrong, 0);
}

TEST(every_row_has_an_example_and_a_source) {
  Examples examples = read_examples();
  Map shown = {0}, named = {0};
  FOR_EACH (example, examples) map_set(&test_arena, &shown, example->variant.rule, example);
  FOR_HAZARDS (row) {
    if (!map_find(&shown, row->name)) fail_msg("%s has no example", row->name);
    assert_null(map_find(&named, row->name));
    map_set(&test_arena, &named, row->name, row);
    assert_true(*row->source);
    assert_true(!row->counts_valus || row->states < HAZARD_MOST_VALUS);
  }
}

static void expect_lines(const Finding *finding, const char *expected) {
  Text lines = {.arena = &test_arena};
  FOR_EACH (culprit, finding->culprits) text_printf(&lines, "%u ", culprit->line);
  assert_string_equal(text_string(&lines), expected);
}

TEST(a_finding_shows_the_path_and_the_states) {
  const Verdict *verdict = judge(
      "gfx900",
      "v_readfirstlane_b32 s0, v0\ns_cbranch_scc0 .L1\ns_nop 7\n.L1:\ns_nop 1\nv_readlane_b32 s1, v1, s0");
  assert_int_equal(verdict->findings.count, 1);
  const Finding *finding = verdict->findings.at[0];
  expect_lines(finding, "2 3 6 7 ");
  assert_string_equal(finding->expected, "4 wait states between them");
  assert_string_equal(finding->actual, "3 wait states");
  assert_non_null(strstr(finding->explanation, "on s0 (source: Vega manual, 4.5)"));
  assert_int_equal(finding->severity, SEVERITY_HIGH);
}

static const char *repeated(const char *format, unsigned count) {
  Text text = {.arena = &test_arena};
  for (unsigned i = 0; i < count; i++) text_printf(&text, format, i, i);
  return text_string(&text);
}

TEST(a_long_path_is_shown_by_its_ends_and_the_read_before_it) {
  const Verdict *verdict = judge(
      "gfx1200", arena_printf(&test_arena, "v_mov_b32 v0, s1\ns_nop 0\ns_mov_b32 s0, 1\n%sv_mov_b32 v0, s0",
                              repeated("v_nop\n", 100)));
  assert_int_equal(verdict->findings.count, 1);
  expect_lines(verdict->findings.at[0], "2 4 105 ");
}

TEST(a_disputed_row_says_so) {
  const Verdict *verdict = judge("gfx942", "v_cmp_eq_u32 vcc, v0, v1\nv_cndmask_b32 v2, v3, v4, vcc");
  assert_int_equal(verdict->findings.count, 1);
  assert_int_equal(verdict->findings.at[0]->severity, SEVERITY_LOW);
  assert_non_null(strstr(verdict->findings.at[0]->explanation, "not certain"));
}

TEST(inline_assembly_is_laid_to_its_author) {
  const Verdict *verdict = judge("gfx942", "v_rcp_f32 v0, v1\n\t;;#ASMSTART\nv_mov_b32 v2, v0\n\t;;#ASMEND");
  assert_string_equal(hazards_in(verdict), "trans-valu in inline assembly");
}

// Walked from each write to the end, these would take far more steps than the check allows itself.
TEST(lasting_hazards_share_their_walks) {
  const char *writes = repeated("s_cbranch_scc0 .L%u\ns_mov_b32 s0, 1\n.L%u:\n", 20000);
  assert_string_equal(hazards_in(judge("gfx1200", arena_printf(&test_arena, "v_mov_b32 v0, s0\n%s", writes))),
                      "clean");
}

// Mixes the examples' lines, some of them cut short. The sanitisers are the oracle, besides what is asserted.
TEST(shuffled_listings_give_whole_findings) {
  Examples examples = read_examples();
  Rng rng = {1};
  for (unsigned round = 0; round < 1000; round++) {
    Text code = {.arena = &test_arena};
    for (unsigned i = 0; i < 12; i++) {
      StringList lines =
          text_split(&test_arena, examples.at[rng_below(&rng, examples.count)].variant.text, "\n");
      const char *line = lines.at[rng_below(&rng, lines.count)];
      text_printf(&code, "%.*s\n", (int)(rng_one_in(&rng, 8) ? rng_below(&rng, strlen(line)) : strlen(line)),
                  line);
    }
    const Verdict *verdict = judge(examples.at[rng_below(&rng, examples.count)].gpu, text_string(&code));
    FOR_EACH (finding, verdict->findings)
      if ((*finding)->rule == RULE_HAZARD)
        assert_true((*finding)->culprits.count >= 2 && *(*finding)->expected);
  }
}

RUN_TESTS(cmocka_unit_test(each_example_breaks_its_row_and_no_sooner),
          cmocka_unit_test(every_row_has_an_example_and_a_source),
          cmocka_unit_test(a_finding_shows_the_path_and_the_states),
          cmocka_unit_test(a_long_path_is_shown_by_its_ends_and_the_read_before_it),
          cmocka_unit_test(a_disputed_row_says_so), cmocka_unit_test(inline_assembly_is_laid_to_its_author),
          cmocka_unit_test(lasting_hazards_share_their_walks),
          cmocka_unit_test(shuffled_listings_give_whole_findings))
