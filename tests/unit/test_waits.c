// The wait counters on all paths, in code that has no IR.
#include "support/hash.h"
#include "tests/unit/helpers.h"

#include <stdlib.h>

static const Verdict *judge(const char *cpu, const char *listing) {
  return judge_code(&test_arena, &(Config){"amdgcn-amd-amdhsa", cpu, ""}, listing, (JudgeOptions){0});
}

// The examples are not padded against hazards.
static const Finding *missing_wait(const Verdict *verdict) {
  FOR_EACH (finding, verdict->findings)
    if ((*finding)->rule == RULE_MISSING_WAIT) return *finding;
  return NULL;
}

static const char *choose(const char *code, bool is_broken) {
  const char *open = strchr(code, '{'), *close = strchr(code, '}'), *arrow = strstr(code, " => ");
  if (!open) return code;
  const char *start = !is_broken ? open + 1
                      : arrow    ? arrow + strlen(" => ")
                                 : close,
             *end = !is_broken && arrow ? arrow : close;
  return arena_printf(&test_arena, "%.*s%.*s%s", (int)(open - code), code, (int)(end - start), start,
                      close + 1);
}

// "3 * line" stands for three.
static const char *listing_of(const char *code) {
  Text text = {.arena = &test_arena};
  text_add(&text, ".type F,@function\n");
  StringList lines = text_split(&test_arena, code, ";");
  FOR_EACH (line, lines) {
    char *rest;
    long count = strtol(*line, &rest, 10);
    for (long i = 0; i < MAX(count, 1); i++) text_printf(&text, "%s\n", count ? rest + strlen(" * ") : *line);
  }
  text_add(&text, "s_endpgm\n");
  return text.data;
}

static void expect(const char *cpu, const char *code, const char *wanted) {
  const Verdict *verdict = judge(cpu, listing_of(code));
  const Finding *finding = missing_wait(verdict);
  const char *got = finding ? finding->detail : verdict->reason ?: "clean";
  if (!str_equal(got, wanted)) fail_msg("%s |%s: expected %s, got %s", cpu, code, wanted, got);
}

TEST(each_example_is_clean_until_it_is_broken) {
  StringList lines = text_split(&test_arena, read_text("tests/data/waits.txt"), "\n");
  assert_true(lines.count > 0);
  FOR_EACH (line, lines) {
    if (**line == '#') continue;
    StringList fields = text_split(&test_arena, *line, "|");
    const char *cpu = text_split(&test_arena, fields.at[0], " ").at[0];
    expect(cpu, choose(fields.at[1], false), "clean");
    expect(cpu, choose(fields.at[1], true), fields.at[2] + 1);
  }
}

TEST(a_finding_shows_the_path_and_the_count) {
  const Finding *finding = missing_wait(judge("gfx900", "ds_read_b32 v1, v0\n"
                                                        "ds_read_b32 v2, v0\n"
                                                        "s_cbranch_scc0 .L1\n"
                                                        "s_waitcnt lgkmcnt(0)\n"
                                                        ".L1: s_waitcnt lgkmcnt(2)\n"
                                                        "v_mov_b32 v3, v1\n"
                                                        "s_endpgm\n"));
  static const unsigned lines[] = {1, 3, 5, 6};
  assert_non_null(finding);
  assert_int_equal(finding->culprits.count, COUNT_OF(lines));
  for (size_t i = 0; i < COUNT_OF(lines); i++) assert_int_equal(finding->culprits.at[i].line, lines[i]);
  assert_true(str_ends_with(finding->explanation, "lines 1-3, 5-6"));
  assert_string_equal(finding->expected, "a wait on lgkmcnt for at most 1");
}

TEST(what_is_not_understood_is_named_and_inconclusive) {
  expect("gfx900", "ds_read_b32 v1, v0 ; s_wait_somehow 0 ; v_mov_b32 v2, v1",
         "the instruction s_wait_somehow");
  expect("gfx900", "s_cbranch_scc0 .Lnowhere", "a branch whose target is unknown: s_cbranch_scc0 .Lnowhere");
  expect("gfx9999", "s_nop 0", "the GPU gfx9999");
}

TEST(a_shader_waits_for_the_results_that_it_leaves) {
  Case subject = case_from("; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx900\n"
                           "define amdgpu_ps float @f() { unreachable }\n");
  for (int waits = 0; waits < 2; waits++) {
    const char *listing =
        arena_printf(&test_arena, "f:\n ds_read_b32 v0, v0\n%s", waits ? "s_waitcnt lgkmcnt(0)\n" : "");
    const Verdict *verdict =
        judge_listing(&test_arena, &subject, listing, 22, (JudgeOptions){.data_sets = 1});
    assert_int_equal(missing_wait(verdict) == NULL, waits);
  }
}

static bool is_skipped(const Verdict *verdict, RuleFamily family, const char *words) {
  FOR_EACH (skip, verdict->skipped)
    if (skip->family == family && strstr(skip->reason, words)) return true;
  return false;
}

TEST(the_rules_that_need_ir_are_listed) {
  const Verdict *verdict =
      judge("gfx942", listing_of("s_barrier ; global_load_lds_dword v0, s[0:1] ; ds_read_b32 v1, v0"));
  assert_null(missing_wait(verdict));
  assert_true(is_skipped(verdict, FAMILY_VALUES, "no IR"));
  assert_true(is_skipped(verdict, FAMILY_WAITS, "load to LDS"));
  assert_true(is_skipped(verdict, FAMILY_WAITS, "barrier"));
}

// ---- MIR ----------------------------------------------------------------------------------------------

static const Verdict *judge_mir(const char *option, const char *wait) {
  Case subject =
      case_from(arena_printf(&test_arena,
                             "# RUN: llc -mtriple=amdgcn -mcpu=gfx900 %s %%s\n"
                             "---\nname: f\nmachineFunctionInfo: {isEntryFunction: true}\nbody: |\n  bb.0:\n"
                             "    $vgpr2 = GLOBAL_LOAD_DWORD $vgpr0_vgpr1, 0, 0, implicit $exec\n"
                             "    S_WAITCNT %s\n"
                             "    GLOBAL_STORE_DWORD $vgpr0_vgpr1, $vgpr2, 4, 0, implicit $exec\n"
                             "    S_ENDPGM 0\n...\n",
                             option, wait));
  return judge_case(&test_arena, test_compiler(), &subject, (JudgeOptions){0});
}

TEST(mir_answers_for_waits_once_they_are_due) {
  static const char for_loads[] = "3952", for_lds[] = "49279";
  assert_int_equal(judge_mir("-run-pass=none", for_loads)->outcome, OUTCOME_CLEAN);
  assert_non_null(missing_wait(judge_mir("-run-pass=none", for_lds)));
  static const struct {
    const char *option;
    bool is_due;
  } rows[] = {{"-run-pass=si-insert-waitcnts", true},
              {"-run-pass=machine-cp", true},
              {"-start-before=si-insert-waitcnts", true},
              {"-start-after=si-insert-waitcnts", false},
              {"-run-pass=post-RA-hazard-rec", false}};
  FOR_ARRAY (row, rows) {
    const Verdict *verdict = judge_mir(row->option, for_lds);
    assert_int_equal(verdict->outcome, OUTCOME_CLEAN);
    assert_int_equal(is_skipped(verdict, FAMILY_WAITS, ""), !row->is_due);
  }
}

// ---- Against trying every path ------------------------------------------------------------------------

enum { LENGTH = 9, REGISTERS = 3, LONGEST_PATH = 3 * LENGTH };

typedef struct {
  enum { LOAD, WAIT, USE, BRANCH, TOY_KINDS } kind;
  unsigned number;
} Toy;

// Each hexadecimal digit of `queue` is an outstanding load's register plus one; the newest is the lowest.
static bool some_path_is_early(const Toy *toys, unsigned at, u128 queue, unsigned steps) {
  for (; at < LENGTH && steps < LONGEST_PATH; at++, steps++) {
    unsigned number = toys[at].number;
    if (toys[at].kind == LOAD) queue = queue << 4 | (number + 1);
    if (toys[at].kind == WAIT) queue &= mask128(4 * number);
    if (toys[at].kind == BRANCH && some_path_is_early(toys, number, queue, steps + 2)) return true;
    for (u128 rest = queue; toys[at].kind == USE && rest; rest >>= 4)
      if ((rest & 15) == number + 1) return true;
  }
  return false;
}

TEST(data_flow_agrees_with_trying_every_path) {
  static const char *const starts[TOY_KINDS] = {"global_load_dword v", "s_waitcnt vmcnt(", "v_mov_b32 v8, v",
                                                "s_cbranch_cdbgsys .L"},
                           *const ends[TOY_KINDS] = {", v9, s[0:1]", ")", "", ""};
  enum { PROGRAMS = 400 };
  Rng rng = {1};
  unsigned early = 0;
  for (int program = 0; program < PROGRAMS; program++) {
    Toy toys[LENGTH];
    Text text = {.arena = &test_arena};
    for (unsigned at = 0; at < LENGTH; at++) {
      Toy *toy = &toys[at];
      toy->kind = rng_below(&rng, TOY_KINDS);
      toy->number = (unsigned)rng_below(&rng, toy->kind == BRANCH ? LENGTH : REGISTERS);
      text_printf(&text, ".L%u: %s%u%s;", at, starts[toy->kind], toy->number, ends[toy->kind]);
    }
    bool is_early = some_path_is_early(toys, 0, 0, 0);
    early += is_early;
    expect("gfx900", text.data, is_early ? "vector" : "clean");
  }
  assert_in_range(early, PROGRAMS / 5, PROGRAMS - PROGRAMS / 5);
}

TEST(shuffled_and_damaged_examples_are_judged) {
  StringList pieces = text_split(&test_arena, read_text("tests/data/waits.txt"), "\n|;{}");
  Rng rng = {2};
  for (int round = 0; round < 1500; round++) {
    Text text = {.arena = &test_arena};
    text_add(&text, ".type F,@function\n");
    for (int line = 0; line < 12; line++) {
      const char *piece = pieces.at[rng_below(&rng, pieces.count)];
      text_printf(&text, "%.*s\n", (int)(rng_below(&rng, 8) ? strlen(piece) : rng_below(&rng, 30)), piece);
    }
    const Verdict *verdict = judge(gpu_generations[round % GENERATION_COUNT].cpu, text.data);
    FOR_EACH (finding, verdict->findings) assert_true((*finding)->culprits.count > 0);
  }
}

RUN_TESTS(cmocka_unit_test(each_example_is_clean_until_it_is_broken),
          cmocka_unit_test(a_finding_shows_the_path_and_the_count),
          cmocka_unit_test(what_is_not_understood_is_named_and_inconclusive),
          cmocka_unit_test(a_shader_waits_for_the_results_that_it_leaves),
          cmocka_unit_test(the_rules_that_need_ir_are_listed),
          cmocka_unit_test(mir_answers_for_waits_once_they_are_due),
          cmocka_unit_test(data_flow_agrees_with_trying_every_path),
          cmocka_unit_test(shuffled_and_damaged_examples_are_judged))
