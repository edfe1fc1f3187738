// Saved logs of failed compilations. The first line of each is the key that it has to get.
#include "backend/coverage.h"
#include "fuzz/bulk.h"
#include "oracle/checks/failure.h"
#include "tests/unit/helpers.h"
#include "triage/cause/signature.h"

#include <signal.h>
#include <unistd.h>

static const char *key_of(CompileStatus status, const char *log) {
  Verdict verdict = {.arena = &test_arena};
  failure_check(&verdict, &(Compilation){.status = status, .signal = SIGSEGV, .log = log});
  return signature_immediate_key(&test_arena, verdict.findings.at[0]);
}

TEST(saved_logs_get_their_keys) {
  StringList paths = file_list(&test_arena, "tests/data/logs");
  assert_true(paths.count >= 16);
  FOR_EACH (path, paths) {
    const char *text = read_text(*path), *log = strchr(text, '\n') + 1;
    assert_string_equal(key_of(str_after(text, "hang|time") ? COMPILE_TIMED_OUT : COMPILE_FAILED, log),
                        arena_strndup(&test_arena, text, (size_t)(log - text) - 1));
  }
}

TEST(names_numbers_and_addresses_do_not_change_a_key) {
  static const char format[] =
      "LLVM ERROR: unable to legalize instruction: %%%d:_(s%d) = G_ZEXTLOAD %%0:_(p1) :: (load (s8) from "
      "%%ir.%s) (in function: %s)\n"
      "1.\tRunning pass 'Legalizer' on function '@%s'\n#0 0x%d llvm::report_fatal_error() (libLLVM.so+0x1)\n";
  const char *first = key_of(COMPILE_FAILED, arena_printf(&test_arena, format, 3, 96, "p", "f", "f", 700));
  assert_string_equal(
      first, key_of(COMPILE_FAILED, arena_printf(&test_arena, format, 41, 128, "in", "g", "g", 555)));
  assert_string_not_equal(
      first, key_of(COMPILE_FAILED, arena_printf(&test_arena, format, 3, 64, "p", "f", "f", 700)));
}

TEST(broken_ir_keeps_its_key_while_passes_are_bisected) {
  static const char passes[] = "BISECT: running pass (1) Early CSE on function (f)\n"
                               "BISECT: NOT running pass (2) Code sinking on function (f)\n",
                    failure[] = "Invalid bitcast\n  %b = bitcast i24 %a to i32\n"
                                "LLVM ERROR: Broken function found, compilation aborted!\n";
  assert_string_equal(key_of(COMPILE_FAILED, arena_printf(&test_arena, "%s%s", passes, failure)),
                      "fatal-error|fatal-error||Invalid bitcast");
}

TEST(only_a_shader_with_too_many_arguments_is_the_users_error) {
  assert_true(failure_is_users_error("LLVM ERROR: unable to allocate function argument #136\n"));
  assert_false(failure_is_users_error("LLVM ERROR: unable to allocate function argument #0\n"));
}

static const char broken_text[] =
    "; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900\ndeclare i32 @llvm.amdgcn.permlane64.i32(i32)\n"
    "define i32 @f(i32 %a) {\n %b = call i32 @llvm.amdgcn.permlane64.i32(i32 %a)\n ret i32 %b\n}\n";
static const char sound_text[] = "define i32 @f(i32 %a) {\n ret i32 %a\n}\n";

TEST(a_failure_leaves_its_blocks_to_a_later_case) {
  Case broken = case_from(broken_text), sound = case_from(sound_text);
  int coverage = coverage_create(&(Error){0});
  Compiler *compiler = compiler_open(NULL, coverage, &(Error){0});
  assert_non_null(compiler);
  compiler_forget_blocks_of_failures(compiler);
  Compilation first = compiler_run(compiler, &test_arena, &broken, (CompileOptions){0});
  uint32_t after_failure = coverage_blocks(coverage);
  Compilation second = compiler_run(compiler, &test_arena, &broken, (CompileOptions){0}),
              passed = compiler_run(compiler, &test_arena, &sound, (CompileOptions){0});
  bool has_probes = !compiler_info(compiler)->coverage_problem;
  compiler_close(compiler);
  if (!has_probes) skip();
  assert_int_equal(first.status, COMPILE_FAILED);
  assert_true(second.new_blocks > first.new_blocks / 2);
  assert_true(passed.new_blocks && coverage_blocks(coverage) >= after_failure + passed.new_blocks);
  close(coverage);
}

TEST(a_failure_costs_only_its_case) {
  Case broken = case_from(broken_text), sound = case_from(sound_text);
  for (int i = 0; i < 2; i++) {
    const Verdict *verdict = judge_case(&test_arena, test_compiler(), &broken, judge_thoroughly);
    assert_int_equal(verdict->findings.count, 1);
    assert_true(kind_is_failure(verdict->findings.at[0]->kind));
    assert_int_equal(judge_case(&test_arena, test_compiler(), &sound, judge_thoroughly)->outcome,
                     OUTCOME_CLEAN);
  }
}

TEST(a_compilation_that_outlasts_its_time_is_a_hang) {
  Text text = {.arena = &test_arena};
  for (int i = 0; i < 300; i++)
    text_printf(
        &text,
        "define <4 x i64> @f%d(<4 x i64> %%a, <4 x i64> %%b) {\n %%c = sdiv <4 x i64> %%a, %%b\n ret <4 x i64> %%c\n}\n",
        i);
  Case slow = case_from(text_string(&text));
  const Verdict *verdict =
      judge_case(&test_arena, test_compiler(), &slow, (JudgeOptions){.data_sets = 1, .seconds = 0.2});
  expect_rule("a slow case", &(Variant){.rule = "time-limit"}, verdict);
}

TEST(a_fallback_gives_the_failure_and_the_other_functions) {
  Case strict = case_from(
           "; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -global-isel\n"
           "define i32 @good(i32 %a) { ret i32 %a }\n"
           "define float @bad(float %a) { %b = call float @llvm.nearbyint.f32(float %a)\n ret float %b }\n"
           "declare float @llvm.nearbyint.f32(float)\n"),
       lenient = bulk_with_fallback(&test_arena, &strict);
  Compiler *llc = compiler_open("/usr/lib/llvm-22/bin/llc", 0, &(Error){0});
  if (!llc) skip();
  const Verdict *failed = judge_case(&test_arena, llc, &strict, judge_thoroughly),
                *judged = judge_case(&test_arena, llc, &lenient, judge_thoroughly);
  Specimens failures = bulk_failures(&test_arena, &strict, judged->compilation.log);
  compiler_close(llc);
  if (judged->outcome != OUTCOME_CLEAN) fail_msg("%s", judged->reason ? judged->reason : "a finding");
  assert_int_equal(judged->functions.count, 2);
  assert_true(failures.count == 1 && findings_match(failures.at->finding, failed->findings.at[0]));
  assert_string_equal(failures.at->finding->function, "bad");
}

RUN_TESTS(cmocka_unit_test(only_a_shader_with_too_many_arguments_is_the_users_error),
          cmocka_unit_test(a_fallback_gives_the_failure_and_the_other_functions),
          cmocka_unit_test(saved_logs_get_their_keys),
          cmocka_unit_test(names_numbers_and_addresses_do_not_change_a_key),
          cmocka_unit_test(broken_ir_keeps_its_key_while_passes_are_bisected),
          cmocka_unit_test(a_failure_leaves_its_blocks_to_a_later_case),
          cmocka_unit_test(a_failure_costs_only_its_case),
          cmocka_unit_test(a_compilation_that_outlasts_its_time_is_a_hang))
