// A short seeded fuzzing run of our own parsers, and of what works on their results. The sanitizers are the
// oracle. GCNFUZZ_TEST_ROUNDS makes it longer.
#include "oracle/checks/chain.h"
#include "oracle/checks/failure.h"
#include "oracle/checks/mir.h"
#include "tests/unit/helpers.h"

// `parse` returns whether it got something out of the text.
static void fuzz_folder(const char *folder, bool (*parse)(Arena *, const char *original, Rng *)) {
  unsigned long rounds = fuzz_rounds(), fruitful = 0;
  StringList paths = file_list(&test_arena, folder), texts = {0};
  FOR_EACH (path, paths) VEC_PUSH(&test_arena, texts, variants_of(read_text(*path)).at[0].text);
  Rng rng = {hash_string(folder)};
  Arena arena = {0};
  for (unsigned long i = 0; i < rounds && texts.count; i++) {
    arena_reset(&arena);
    fruitful += parse(&arena, texts.at[i % texts.count], &rng);
  }
  arena_free(&arena);
  assert_true(fruitful > 0);
}

static bool parse_listing(Arena *arena, const char *original, Rng *rng) {
  const char *listing = strstr(original, "=== listing\n");
  Case subject;
  case_parse(
      arena,
      (Bytes){arena_strndup(arena, original, (size_t)(listing - original)), (size_t)(listing - original)},
      &subject, &(Error){0});
  return judge_listing(arena, &subject, damage(arena, rng, strchr(listing, '\n')), 22,
                       (JudgeOptions){.data_sets = 1})
      ->findings.count;
}

static bool parse_dag(Arena *arena, const char *original, Rng *rng) {
  Verdict verdict = {.arena = arena};
  chain_check(&verdict, damage(arena, rng, original), false);
  return verdict.findings.count;
}

static bool parse_mir(Arena *arena, const char *original, Rng *rng) {
  Verdict verdict = {.arena = arena};
  mir_compare(&verdict, &(Config){.cpu = RNG_PICK(rng, gpu_generations).cpu}, 22, original,
              damage(arena, rng, original), true);
  return verdict.findings.count;
}

static bool parse_log(Arena *arena, const char *original, Rng *rng) {
  Verdict verdict = {.arena = arena};
  failure_check(&verdict, &(Compilation){.status = COMPILE_FAILED, .log = damage(arena, rng, original)});
  return *verdict.findings.at[0]->pass;
}

static bool parse_run_line(Arena *arena, const char *original, Rng *rng) {
  static const char more[] =
      "; DEFINE: %{a} = -O1 %{a}\n; RUN: llc %{a} \\\n; RUN: -passes=a(b)\n"
      "target triple = \"amdgcn\" /* */ \"target-cpu\"=\"fiji\" \"target-features\"=\"+a\"\n";
  const char *text =
      damage(arena, rng, arena_printf(arena, "%.*s%s", (int)strcspn(original, "\n") + 1, original, more));
  CaseList cases;
  if (!case_parse_all(arena, (Bytes){(char *)text, strlen(text)}, &cases, &(Error){0})) return false;
  Case moved = case_on_gpu(arena, &cases.at[cases.count - 1], "gfx942");
  return *case_serialize(arena, &moved);
}

TEST(listings) { fuzz_folder("tests/data/listings", parse_listing); }
TEST(dags) { fuzz_folder("tests/data/dags", parse_dag); }
TEST(mir) { fuzz_folder("tests/data/mir", parse_mir); }
TEST(logs) { fuzz_folder("tests/data/logs", parse_log); }
TEST(run_lines) { fuzz_folder("corpus/regressions", parse_run_line); }

RUN_TESTS(cmocka_unit_test(listings), cmocka_unit_test(dags), cmocka_unit_test(mir), cmocka_unit_test(logs),
          cmocka_unit_test(run_lines))
