// Kernels as the newest LLVM compiles them, on launches that are searched for and on launches that are given.
#include "tests/unit/helpers.h"

static const Verdict *compile_and_judge(const Case *subject, bool dumps) {
  return judge_case(&test_arena, test_compiler(), subject,
                    (JudgeOptions){.data_sets = JUDGE_THOROUGH_DATA_SETS, .dumps = dumps});
}

// A line "; break RULE: OLD => NEW" puts NEW in place of the listing's first OLD, which has to break RULE.
static void judge_break(const char *path, const Case *subject, const char *listing, const char *line) {
  const char *colon = strstr(line, ": "), *arrow = strstr(line, " => ");
  const char *old = arena_strndup(&test_arena, colon + 2, (size_t)(arrow - colon - 2)),
             *place = strstr(listing, old);
  if (!place) {
    fail_msg("the listing of %s lacks \"%s\"", path, old);
    return;
  }
  const char *broken = arena_printf(&test_arena, "%.*s%s%s", (int)(place - listing), listing,
                                    arrow + strlen(" => "), place + strlen(old));
  expect_rule(arena_printf(&test_arena, "%s with %s", path, line),
              &(Variant){.rule = arena_strndup(&test_arena, line, (size_t)(colon - line))},
              judge_listing(&test_arena, subject, broken, compiler_info(test_compiler())->major,
                            (JudgeOptions){.data_sets = JUDGE_THOROUGH_DATA_SETS}));
}

TEST(each_kernel_is_clean_until_it_is_broken) {
  StringList paths = file_list(&test_arena, "tests/data/kernels");
  assert_true(paths.count > 0);
  FOR_EACH (path, paths) {
    const char *text = read_text(*path);
    Case subject = case_from(text);
    const Verdict *verdict = compile_and_judge(&subject, false);
    expect_rule(*path, &(Variant){.rule = "clean"}, verdict);
    assert_int_equal(verdict->executed, verdict->instructions);
    FOR_EACH (skip, verdict->skipped)
      if (skip->family == FAMILY_VALUES) fail_msg("%s: %s", *path, skip->reason);
    StringList lines = text_split(&test_arena, text, "\n");
    FOR_EACH (line, lines)
      if (str_after(*line, "; break "))
        judge_break(*path, &subject, verdict->compilation.output, str_after(*line, "; break "));
  }
}

static void expect_reason(const Verdict *verdict, Outcome outcome, const char *part) {
  if (verdict->outcome != outcome || !strstr(verdict->reason, part))
    fail_msg("%s (%s), not \"%s\"", outcome_names[verdict->outcome], verdict->reason ? verdict->reason : "",
             part);
}

TEST(a_race_in_the_ir_is_not_laid_to_the_compiler) {
  char *text = arena_strdup(&test_arena, read_text("tests/data/kernels/exchange-in-wave.ll"));
  *strstr(text, "call void @llvm.amdgcn.wave.barrier") = ';';
  Case subject = case_from(text);
  const Verdict *verdict = compile_and_judge(&subject, false);
  expect_reason(verdict, OUTCOME_INCONCLUSIVE, "the IR's threads race on @tile");
  expect_reason(verdict, OUTCOME_INCONCLUSIVE, "`store i32 %x, ptr addrspace(3) %own`");
  expect_reason(verdict, OUTCOME_INCONCLUSIVE, "`%r = load i32, ptr addrspace(3) %other`");
}

TEST(assembly_that_breaks_its_constraints_is_not_judged) {
  static const struct {
    const char *text, *constraints, *reason;
  } rows[] = {
      {"v_add_co_u32 $0, vcc, $1, $1", "=v,v", "which it does not declare"},
      {"v_add_u32 $0, v7, $1", "=v,v", "which is no input"},
      {"v_mov_b32 $0, 1\\0Av_add_u32 $0, $0, $1", "=v,v", "lacks \"&\""},
      {"ds_read_b32 $0, $1", "=v,v", "with ds_read_b32"},
      {"; defines $0 from $1", "=v,v", "every result open"},
  };
  FOR_ARRAY (row, rows) {
    Case subject = case_from(arena_printf(
        &test_arena,
        "; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900\ndefine i32 @f(i32 %%a) {\n %%r = call i32 asm \"%s\", \"%s\"(i32 %%a)\n ret i32 %%r\n}\n",
        row->text, row->constraints));
    expect_reason(compile_and_judge(&subject, false), OUTCOME_INCONCLUSIVE, row->reason);
  }
}

// Each thread scales one element, and adds it to a total.
static Case launched(const char *const *settings, size_t count) {
  static const int32_t elements[] = {1, 2, 3, 4, 5, 6}, total = 100;
  Case subject = case_from(
      "; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a\n"
      "declare i32 @llvm.amdgcn.workitem.id.x()\ndeclare i32 @llvm.amdgcn.workgroup.id.x()\n"
      "define amdgpu_kernel void @k(ptr addrspace(1) %data, ptr addrspace(1) %total, i32 %factor) #0 {\n"
      " %t = call i32 @llvm.amdgcn.workitem.id.x()\n %g = call i32 @llvm.amdgcn.workgroup.id.x()\n"
      " %at = getelementptr [2 x i32], ptr addrspace(1) %data, i32 %g, i32 %t\n"
      " %v = load i32, ptr addrspace(1) %at\n %r = mul i32 %v, %factor\n store i32 %r, ptr addrspace(1) %at\n"
      " %old = atomicrmw add ptr addrspace(1) %total, i32 %r monotonic\n ret void\n}\n"
      "attributes #0 = { \"amdgpu-flat-work-group-size\"=\"1,64\" }\n");
  CaseLaunch *launch = ARENA_NEW(&test_arena, CaseLaunch, 1);
  case_launch_put(&test_arena, launch, (LaunchArgument){0, .bytes = {(char *)elements, sizeof elements}});
  case_launch_put(&test_arena, launch, (LaunchArgument){1, .bytes = {(char *)&total, sizeof total}});
  for (size_t i = 0; i < count; i += 2)
    assert_true(case_launch_set(&test_arena, launch, settings[i], settings[i + 1], &(Error){0}));
  subject.launch = launch;
  return subject;
}

TEST(groups_find_what_earlier_ones_stored) {
  static const char *const settings[] = {"grid", "3", "group", "2", "arg", "2=-2"};
  static const int32_t scaled[] = {-2, -4, -6, -8, -10, -12}, total = 100 - 42;
  Case subject = launched(settings, COUNT_OF(settings));
  const Verdict *verdict = compile_and_judge(&subject, true);
  assert_int_equal(verdict->outcome, OUTCOME_CLEAN);
  assert_int_equal(verdict->runs, 3);
  assert_int_equal(verdict->buffers.count, 2);
  assert_string_equal(verdict->buffers.at[0].element, "i32");
  assert_int_equal(verdict->buffers.at[0].by_ir.size, sizeof scaled);
  assert_memory_equal(verdict->buffers.at[0].by_ir.data, scaled, sizeof scaled);
  assert_memory_equal(verdict->buffers.at[0].by_code.data, scaled, sizeof scaled);
  assert_memory_equal(verdict->buffers.at[1].by_code.data, &total, sizeof total);
}

TEST(a_launch_that_does_not_suit_its_kernel_says_why) {
  static const struct {
    const char *name, *value;
    Outcome outcome;
    const char *reason;
  } rows[] = {
      {"grid", "4", OUTCOME_INCONCLUSIVE, "in group 3,0,0 of this launch: an access out of bounds at line"},
      {"group", "128", OUTCOME_REJECTED, "groups of 1 to 64 threads"},
      {"arg", "3=1", OUTCOME_REJECTED, "no argument 3"},
      {"arg", "2=1.5", OUTCOME_REJECTED, "is no i32"},
      {"arg", "2=4294967296", OUTCOME_REJECTED, "is no i32"},
      {"arg", "0=5", OUTCOME_REJECTED, "it is a pointer"},
  };
  FOR_ARRAY (row, rows) {
    const char *const settings[] = {"grid", "3", "group", "2", "arg", "2=7", row->name, row->value};
    Case subject = launched(settings, COUNT_OF(settings));
    expect_reason(compile_and_judge(&subject, false), row->outcome, row->reason);
  }
}

RUN_TESTS(cmocka_unit_test(each_kernel_is_clean_until_it_is_broken),
          cmocka_unit_test(a_race_in_the_ir_is_not_laid_to_the_compiler),
          cmocka_unit_test(assembly_that_breaks_its_constraints_is_not_judged),
          cmocka_unit_test(groups_find_what_earlier_ones_stored),
          cmocka_unit_test(a_launch_that_does_not_suit_its_kernel_says_why))
