#include "tests/unit/helpers.h"

#include <stdlib.h>

Arena test_arena;
static Compiler *compiler;

const char *read_text(const char *path) {
  Bytes contents = {"", 0};
  Error error;
  if (!file_read(&test_arena, path, &contents, &error)) fail_msg("%s", error.message);
  return contents.data;
}

Case case_from(const char *text) {
  Case parsed;
  Error error;
  if (!case_parse(&test_arena, (Bytes){(char *)text, strlen(text)}, &parsed, &error))
    fail_msg("%s", error.message);
  return parsed;
}

Compiler *test_compiler(void) {
  Error error;
  if (!compiler && !(compiler = compiler_open(NULL, 0, &error))) fail_msg("%s", error.message);
  return compiler;
}

static const char *with_variant(StringList lines, size_t changed, const char *replacement) {
  Text text = {.arena = &test_arena};
  for (size_t i = 0; i < lines.count; i++) {
    const char *mark = strstr(lines.at[i], " ;; ");
    if (i == changed)
      text_printf(&text, "%s\n", text_join(&test_arena, text_split(&test_arena, replacement, "|"), "\n"));
    if (i != changed)
      text_printf(&text, "%.*s\n", mark ? (int)(mark - lines.at[i]) : (int)strlen(lines.at[i]), lines.at[i]);
  }
  return text_string(&text);
}

Variants variants_of(const char *text) {
  StringList lines = text_split(&test_arena, text, "\n");
  Variants variants = {0};
  VEC_PUSH(&test_arena, variants, (Variant){"clean", with_variant(lines, SIZE_MAX, ""), 0});
  for (size_t i = 0; i < lines.count; i++) {
    for (const char *mark = lines.at[i]; (mark = strstr(mark, " ;; "));) {
      const char *rule = mark += strlen(" ;; "), *replacement = strchr(rule, ':') + 1,
                 *end = strstr(replacement, " ;; ");
      replacement =
          arena_strndup(&test_arena, replacement, end ? (size_t)(end - replacement) : strlen(replacement));
      VEC_PUSH(&test_arena, variants,
               (Variant){arena_strndup(&test_arena, rule, strcspn(rule, ":")),
                         with_variant(lines, i, replacement), (unsigned)i + 1});
    }
  }
  return variants;
}

void expect_rule(const char *path, const Variant *variant, const Verdict *verdict) {
  const char *got =
      verdict->findings.count ? rule_name(verdict->findings.at[0]->rule) : outcome_names[verdict->outcome];
  if (str_equal(got, variant->rule) && verdict->findings.count <= 1) return;
  Text evidence = {.arena = &test_arena};
  FOR_EACH (finding, verdict->findings) finding_describe(*finding, &evidence);
  fail_msg("%s, variant of non-empty line %u: expected %s, got %s\n%s", path, variant->line, variant->rule,
           got, verdict->outcome == OUTCOME_INCONCLUSIVE ? verdict->reason : text_string(&evidence));
}

int release_helpers(void **state) {
  (void)state;
  compiler_close(compiler);
  arena_free(&test_arena);
  return 0;
}

const char *damage(Arena *arena, Rng *rng, const char *text) {
  static const char *const tokens[] = {"\n", " ",        ",",    "(",   ")",
                                       "[",  "]",        ":",    "\"",  "\\",
                                       "-",  "=",        "0x",   "<",   "99999999999999999999",
                                       "-1", "v[0:255]", "s105", "|",   " :: ",
                                       "'",  "%",        "@",    "\xff"};
  for (unsigned edits = 1 + rng_below(rng, 3); edits--;) {
    size_t length = strlen(text), at = rng_below(rng, length + 1),
           cut = rng_below(rng, rng_one_in(rng, 8) ? length : 4), from = rng_below(rng, length + 1);
    const char *piece = rng_one_in(rng, 2)
                            ? RNG_PICK(rng, tokens)
                            : arena_printf(arena, "%.*s", (int)rng_below(rng, 24), text + from);
    text = arena_printf(arena, "%.*s%s%s", (int)at, text, piece, text + MIN(at + cut, length));
  }
  return text;
}

unsigned long fuzz_rounds(void) {
  const char *wish = getenv("GCNFUZZ_TEST_ROUNDS");
  return wish ? strtoul(wish, NULL, 10) : 1500;
}
