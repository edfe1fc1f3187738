// What the interpreter makes of AMDGPU's pure intrinsics. Each call is judged against a listing that only
// returns the value that it should have.
#include "tests/unit/helpers.h"

#include <stdlib.h>

// Calls that are separated by ";" have the results %r0, %r1 and so on, and the last is returned.
static Case case_of_calls(const char *gpu, const char *text) {
  StringList calls = text_split(&test_arena, text, ";");
  const char *type = arena_strndup(&test_arena, text, strcspn(text, "@"));
  Text module = {.arena = &test_arena};
  text_printf(&module, "; RUN: llc -mtriple=amdgcn-- -mcpu=%s\ndefine %s @f() {\n", gpu, type);
  for (size_t i = 0; i < calls.count; i++) text_printf(&module, "  %%r%zu = call %s\n", i, calls.at[i]);
  text_printf(&module, "  ret %s %%r%zu\n}\n", type, calls.count - 1);
  return case_from(text_string(&module));
}

static const Verdict *judge_returning(const Case *subject, StringList dwords, uint32_t flipped) {
  Text listing = {.arena = &test_arena};
  text_add(&listing, "f:\n");
  for (size_t i = 0; i < dwords.count; i++)
    text_printf(&listing, "v_mov_b32 v%zu, %u\n", i, (uint32_t)strtoul(dwords.at[i], NULL, 0) ^ flipped);
  text_add(&listing, "s_setpc_b64 s[30:31]\n");
  return judge_listing(&test_arena, subject, text_string(&listing), 22, (JudgeOptions){.data_sets = 1});
}

TEST(examples) {
  StringList lines = text_split(&test_arena, read_text("tests/data/intrinsics.txt"), "\n");
  assert_true(lines.count > 2);
  FOR_EACH (line, lines) {
    if (**line == '#') continue;
    StringList parts = text_split(&test_arena, *line, "|"),
               dwords = text_split(&test_arena, parts.at[2], " ");
    Case subject = case_of_calls(text_split(&test_arena, parts.at[0], " ").at[0], parts.at[1]);
    if (judge_returning(&subject, dwords, 0)->findings.count) fail_msg("%s: it has another value", *line);
    if (!judge_returning(&subject, dwords, 1)->findings.count != str_equal(dwords.at[0], "open"))
      fail_msg("%s: it is not compared, or should not be", *line);
  }
}

RUN_TESTS(cmocka_unit_test(examples))
