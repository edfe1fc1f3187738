// Each oracle stays quiet on a right listing, DAG or MIR file, and fires on each broken variant of it.
#include "oracle/checks/chain.h"
#include "oracle/checks/mir.h"
#include "oracle/checks/object.h"
#include "tests/unit/helpers.h"

enum { RELEASE = 22 };

static void judge_each_variant(const char *folder, const Verdict *(*judge)(const char *text)) {
  StringList paths = file_list(&test_arena, folder);
  assert_true(paths.count > 0);
  FOR_EACH (path, paths) {
    Variants variants = variants_of(read_text(*path));
    assert_true(variants.count > 1);
    FOR_EACH (variant, variants) expect_rule(*path, variant, judge(variant->text));
  }
}

static Verdict *empty_verdict(void) {
  return arena_copy(&test_arena, &(Verdict){.arena = &test_arena}, sizeof(Verdict));
}

// The file is a case, a line "=== listing", and its listing.
static const Verdict *judge_ir_and_listing(const char *text) {
  const char *listing = strstr(text, "=== listing\n");
  Case subject = case_from(arena_strndup(&test_arena, text, (size_t)(listing - text)));
  return judge_listing(&test_arena, &subject, strchr(listing, '\n') + 1, RELEASE,
                       (JudgeOptions){.data_sets = 6});
}

static const Verdict *judge_dags(const char *text) {
  Verdict *verdict = empty_verdict();
  chain_check(verdict, text, false);
  return verdict;
}

static const Verdict *judge_mir(const char *text) {
  Verdict *verdict = empty_verdict();
  Case subject = case_from(text);
  mir_compare(verdict, &subject.config, RELEASE, "", text, true);
  return verdict;
}

TEST(listings) { judge_each_variant("tests/data/listings", judge_ir_and_listing); }
TEST(dags) { judge_each_variant("tests/data/dags", judge_dags); }
TEST(mir) { judge_each_variant("tests/data/mir", judge_mir); }

TEST(code_that_ends_at_once_is_never_clean) {
  StringList paths = file_list(&test_arena, "tests/data/listings");
  FOR_EACH (path, paths) {
    const char *text = variants_of(read_text(*path)).at[0].text,
               *first = strstr(strstr(text, "=== listing\n"), ":\n") + 2;
    static const char *const ends[] = {"s_endpgm", "s_setpc_b64 s[30:31]"};
    FOR_ARRAY (end, ends)
      if (judge_ir_and_listing(
              arena_printf(&test_arena, "%.*s%s\n%s", (int)(first - text), text, *end, first))
              ->outcome == OUTCOME_CLEAN)
        fail_msg("%s is clean with %s at its first line", *path, *end);
  }
}

static const Verdict *compile_and_judge(const char *text) {
  Case subject = case_from(text);
  JudgeOptions options = judge_thoroughly;
  options.lists_gaps = true;
  return judge_case(&test_arena, test_compiler(), &subject, options);
}

TEST(what_was_not_compared_is_not_clean) {
  static const char *const programs[] = {
      "declare void @f()\n",
      "define void @f(ptr addrspace(1) %p) {\n store i32 poison, ptr addrspace(1) %p\n ret void\n}\n",
      ("define void @f(ptr addrspace(1) %p, i64 %a) {\n %m = mul i64 %a, %a\n %c = icmp eq i64 %m, 2\n br i1 %c, label %t, label %e\n"
       "t:\n store i32 1, ptr addrspace(1) %p\n br label %e\ne:\n ret void\n}\n")};
  FOR_ARRAY (program, programs) assert_int_equal(compile_and_judge(*program)->outcome, OUTCOME_INCONCLUSIVE);
}

TEST(a_verdict_lists_its_gaps) {
  const Verdict *verdict = compile_and_judge(
      "define i64 @f(ptr addrspace(1) %p, i64 %a) {\n %m = mul i64 %a, %a\n %c = icmp eq i64 %m, 2\n br i1 %c, label %t, label %e\n"
      "t:\n store i32 1, ptr addrspace(1) %p\n br label %e\ne:\n ret i64 %m\n}\n");
  assert_int_equal(verdict->outcome, OUTCOME_CLEAN);
  assert_true(verdict->runs > 1 && verdict->compared >= 8 * verdict->runs);
  assert_int_equal(verdict->executed + verdict->unexecuted.count, verdict->instructions);
  bool lists_store = false;
  FOR_EACH (line, verdict->unexecuted) lists_store |= str_after(line->text, "global_store") != NULL;
  assert_true(lists_store);
  assert_int_equal(verdict->uncompared.count, 1);
  assert_int_equal(verdict->uncompared.at[0].line, 6);
}

TEST(a_rule_that_passes_over_an_atomic_is_named) {
  const Verdict *verdict = compile_and_judge(
      "define i32 @f(ptr addrspace(1) %p) {\n %a = load atomic i32, ptr addrspace(1) %p acquire, align 4\n"
      " %b = add i32 %a, 1\n store i32 %b, ptr addrspace(1) %p\n ret i32 %a\n}\n");
  assert_int_equal(verdict->outcome, OUTCOME_CLEAN);
  assert_int_equal(verdict->skipped.count, 1);
  assert_int_equal(verdict->skipped.at[0].family, FAMILY_ATOMICS);
}

TEST(a_finding_explains_itself) {
  Case subject = case_from("define i32 @f(i32 %a) {\n %b = or i32 %a, -1\n ret i32 %b\n}\n");
  const Verdict *verdict =
      judge_listing(&test_arena, &subject, "f:\n v_mov_b32 v1, 9\n v_mov_b32 v0, 5\n s_setpc_b64 s[30:31]\n",
                    RELEASE, judge_thoroughly);
  assert_int_equal(verdict->findings.count, 1);
  const Finding *finding = verdict->findings.at[0];
  assert_string_equal(finding->expected, "0xffffffff");
  assert_string_equal(finding->actual, "0x5");
  assert_int_equal(finding->thread, 0);
  assert_int_equal(finding->culprits.count, 1);
  assert_int_equal(finding->culprits.at[0].line, 3);
}

TEST(right_code_that_looks_wrong) {
  static const char *const cases[] = {
      // The listing spells these masks as others that give the same permutation.
      "define i32 @f(i32 %a) {\n %b = call i32 @llvm.amdgcn.ds.swizzle(i32 %a, i32 16564)\n ret i32 %b\n}\n",
      // The author, not the compiler, releases the VGPRs.
      "; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100\n"
      "define void @f(ptr addrspace(5) %p) {\n store i32 1, ptr addrspace(5) %p\n"
      " call void @llvm.amdgcn.s.sendmsg(i32 3, i32 0)\n ret void\n}\n",
      // This flat instruction cannot reach LDS, so it needs no wait for that.
      "; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1200 -global-isel\n"
      "define void @f(ptr addrspace(1) %p, ptr addrspace(1) %q, float %a) {\n"
      " %b = call float @llvm.amdgcn.flat.atomic.fmax.num.f32.p1.f32(ptr addrspace(1) %p, float %a)\n"
      " store float %b, ptr addrspace(1) %q\n ret void\n}\n"};
  FOR_ARRAY (text, cases) {
    Case subject = case_from(*text);
    assert_int_equal(judge_case(&test_arena, test_compiler(), &subject, judge_thoroughly)->findings.count, 0);
  }
}

TEST(an_object_that_differs_from_its_listing) {
  Case subject = case_from("define i32 @f(i32 %a) {\n %b = xor i32 %a, 123456\n ret i32 %b\n}\n");
  Verdict *verdict = judge_case(&test_arena, test_compiler(), &subject, judge_thoroughly);
  assert_int_equal(verdict->outcome, OUTCOME_CLEAN);
  assert_int_equal(verdict->skipped.count, 0);
  char *listing = arena_strdup(&test_arena, verdict->compilation.output);
  strstr(listing, "0x1e240")[2] = '2';
  object_check(verdict, test_compiler(), &subject, ir_parse(&test_arena, subject.text), listing, 0);
  expect_rule("an edited listing", &(Variant){.rule = "object"}, verdict);
  assert_string_equal(verdict->findings.at[0]->detail, "v_xor_b32_e32");
}

// LLVM 22 folds all 32 bits of the float into a 16-bit subtraction, and prints only the low half.
TEST(the_unread_half_of_a_literal_is_no_difference) {
  static const char *const floats[] = {"0x7FF8000000000000", "0x4002024680000000"};
  FOR_ARRAY (constant, floats) {
    Case subject = case_from(arena_printf(
        &test_arena,
        "; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx803 -global-isel\n"
        "define <4 x i16> @f(float %%a, <4 x i16> %%b) {\n"
        " %%c = insertelement <4 x float> <float %s, float 1.0, float 1.0, float 1.0>, float %%a, i32 2\n"
        " %%d = bitcast <4 x float> %%c to <4 x i32>\n %%e = trunc <4 x i32> %%d to <4 x i16>\n"
        " %%f = sub <4 x i16> %%e, %%b\n ret <4 x i16> %%f\n}\n",
        *constant));
    assert_int_equal(judge_case(&test_arena, test_compiler(), &subject, judge_thoroughly)->outcome,
                     OUTCOME_CLEAN);
  }
}

TEST(the_unread_half_of_a_count_is_no_difference) {
  Case subject =
      case_from("; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1200\n"
                "declare i32 @llvm.amdgcn.alignbyte(i32, i32, i32)\n"
                "define i32 @f(i32 %a, i32 %b) {\n"
                " %c = call i32 @llvm.amdgcn.alignbyte(i32 %a, i32 %b, i32 -21)\n ret i32 %c\n}\n");
  assert_int_equal(judge_case(&test_arena, test_compiler(), &subject, judge_thoroughly)->findings.count, 0);
}

TEST(real_dags_are_captured) {
  Case subject =
      case_from("; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -amdgpu-ir-lower-kernel-arguments=0\n"
                "define amdgpu_kernel void @k(ptr addrspace(1) %p) {\n store volatile i32 1, ptr "
                "addrspace(1) %p\n ret void\n}\n");
  const Verdict *verdict = judge_case(&test_arena, test_compiler(), &subject, judge_thoroughly);
  assert_int_equal(verdict->outcome, OUTCOME_CLEAN);
  assert_non_null(strstr(verdict->compilation.dags, "volatile store"));
}

RUN_TESTS(cmocka_unit_test(code_that_ends_at_once_is_never_clean),
          cmocka_unit_test(what_was_not_compared_is_not_clean), cmocka_unit_test(a_verdict_lists_its_gaps),
          cmocka_unit_test(a_rule_that_passes_over_an_atomic_is_named), cmocka_unit_test(listings),
          cmocka_unit_test(dags), cmocka_unit_test(mir), cmocka_unit_test(a_finding_explains_itself),
          cmocka_unit_test(right_code_that_looks_wrong),
          cmocka_unit_test(an_object_that_differs_from_its_listing),
          cmocka_unit_test(the_unread_half_of_a_literal_is_no_difference),
          cmocka_unit_test(the_unread_half_of_a_count_is_no_difference),
          cmocka_unit_test(real_dags_are_captured))
