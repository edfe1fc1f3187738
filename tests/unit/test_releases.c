// What LLVM writes after release 22, and words that no release has yet.
#include "backend/syntax.h"
#include "backend/target_id.h"
#include "oracle/ir/ir.h"
#include "tests/unit/helpers.h"

TEST(a_triple_may_carry_the_gpu) {
  static const char *const rows[][2] = {
      {"; RUN: llc -mtriple=amdgpu9.00-amd-amdhsa", "-mtriple=amdgcn-amd-amdhsa -mcpu=gfx900"},
      {"; RUN: llc -mtriple=amdgpu9.0a", "-mtriple=amdgcn -mcpu=gfx90a"},
      {"; RUN: llc -mtriple=amdgpu11-amd-amdpal", "-mtriple=amdgcn-amd-amdpal -mcpu=gfx11-generic"},
      {"; RUN: llc -mtriple=amdgpu10.3-amd-amdhsa -mcpu=gfx1032", "-mtriple=amdgcn-amd-amdhsa -mcpu=gfx1032"},
      {"; RUN: llc -mtriple=amdgpu-amd-amdhsa", "-mtriple=amdgcn-amd-amdhsa -mcpu=generic-hsa"},
      {"target triple = \"amdgpu9.4-amd-amdhsa\"", "-mtriple=amdgcn-amd-amdhsa -mcpu=gfx9-4-generic"},
      {"; RUN: llc -mtriple=amdgpu9.06 -amdgpu-sramecc=0", "-mtriple=amdgcn -mcpu=gfx906 -mattr=-sramecc"},
      {"target triple = \"amdgpu9.42\"\n!0 = !{i32 1, !\"amdgpu.xnack\", i32 1}",
       "-mtriple=amdgcn -mcpu=gfx942 -mattr=+xnack"},
  };
  FOR_ARRAY (row, rows) {
    Case subject = case_from((*row)[0]);
    assert_string_equal(config_command(&test_arena, &subject.config),
                        arena_printf(&test_arena, "llc %s -O2", (*row)[1]));
  }
}

TEST(xnack_goes_where_the_release_wants_it) {
  Case given =
           case_from("; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -mattr=+xnack,+tgsplit,-sramecc\n"
                     "!llvm.module.flags = !{!1}\n!1 = !{i32 1, !\"amdgpu.xnack\", i32 0}\n"),
       newer = target_id_for_release(&test_arena, &given, 23),
       older = target_id_for_release(&test_arena, &newer, 22);
  assert_string_equal(config_llc_features(&test_arena, &newer.config), "+tgsplit");
  assert_string_equal(config_llc_features(&test_arena, &older.config), given.config.features);
  assert_string_equal(case_from(case_serialize(&test_arena, &newer)).config.features,
                      "+tgsplit,+xnack,-sramecc");
  assert_string_equal(target_id_for_release(&test_arena, &newer, 23).text, newer.text);
  assert_int_equal(compiler_run(test_compiler(), &test_arena, &newer, (CompileOptions){0}).status,
                   COMPILE_OK);
}

TEST(floats_are_read_in_each_spelling) {
  static const struct {
    const char *text;
    uint64_t bits;
  } rows[] = {
      {"half f0x3C01", 0x3c01},
      {"bfloat f0x3f81", 0x3f81},
      {"float f0x3DCCCCCD", 0x3dcccccd},
      {"double f0x400921FB54442D18", 0x400921fb54442d18},
      {"float 1.000000e-01", 0x3dcccccd},
      {"float 0x1.8p+1", 0x40400000},
      {"half -0x1.0p-1", 0xb800},
      {"float +inf", 0x7f800000},
      {"half -inf", 0xfc00},
      {"float +qnan", 0x7fc00000},
      {"half -qnan", 0xfe00},
      {"float +nan(0xAE98)", 0x7fc0ae98},
      {"double -snan(0x1)", 0xfff0000000000001},
  };
  FOR_ARRAY (row, rows) {
    const char *type = arena_strndup(&test_arena, row->text, strcspn(row->text, " "));
    Case subject = case_from(arena_printf(
        &test_arena, "declare void @g(%s)\ndefine void @f() {\n call void @g(%s)\n ret void\n}\n", type,
        row->text));
    const IrInstr *call = ir_parse(&test_arena, subject.text)->functions.at[0]->blocks.at[0]->instrs.at;
    assert_int_equal(call->opcode, OP_CALL);
    assert_int_equal((uint64_t)call->operands.at[0].constant->bits, row->bits);
    int needed;
    subject.text = syntax_downgrade(&test_arena, subject.text, 22, &needed),
    subject.size = strlen(subject.text);
    assert_int_equal(
        compiler_run(test_compiler(), &test_arena, &subject, (CompileOptions){PRODUCT_IR}).status,
        COMPILE_OK);
  }
}

TEST(the_denormal_environment_says_which_types_may_flush) {
  static const struct {
    const char *modes;
    bool others, floats;
  } rows[] = {{"ieee|ieee", false, false},
              {"preservesign", true, true},
              {"float: preservesign", false, true},
              {"ieee|dynamic, float: ieee", true, false},
              {"ieee, float: ieee|positivezero", false, true}};
  FOR_ARRAY (row, rows) {
    const char *text = arena_printf(
        &test_arena, "define void @f() #0 { ret void }\nattributes #0 = { denormal_fpenv(%s) }", row->modes);
    const IrFunction *function = ir_parse(&test_arena, text)->functions.at[0];
    assert_int_equal(function->flushes[0], row->others);
    assert_int_equal(function->flushes[1], row->floats);
  }
}

// ---- Unknown words ------------------------------------------------------------------------------------

typedef struct {
  const char *before, *inserted; // in the IR or the listing below
  const char *named;             // by the verdict; NULL where the finding has to stay
} Insertion;

static const char *with_insertion(const char *text, const Insertion *insertion) {
  const char *place = strstr(text, insertion->before);
  return place ? arena_printf(&test_arena, "%.*s%s%s", (int)(place - text), text, insertion->inserted, place)
               : text;
}

static void expect_named(const Verdict *verdict, const Insertion *insertion) {
  bool is_right = insertion->named ? verdict->outcome == OUTCOME_INCONCLUSIVE && !verdict->findings.count &&
                                         strstr(verdict->reason, insertion->named)
                                   : verdict->outcome == OUTCOME_FINDING;
  if (!is_right)
    fail_msg("with %s: %s, %s", insertion->inserted, outcome_names[verdict->outcome], verdict->reason ?: "");
  assert_int_equal(verdict->functions.at[0].outcome, verdict->outcome);
}

TEST(a_mismatch_beside_an_unknown_word_is_inconclusive) {
  static const char ir[] = "define i32 @f(i32 %a) {\n %b = add i32 %a, 1\n ret i32 %b\n} ; end\n",
                    wrong[] = "f:\n v_add_u32 v0, 2, v0\n s_setpc_b64 s[30:31]\n";
  static const Insertion insertions[] = {
      {"{\n", "nounwind noipa \"amdgpu-no-queue-ptr\" section \"hot\" ", NULL},
      {"\n ret", ", !annotation !{}", NULL},
      {"f:", ".p2align 2\n.cfi_startproc\n", NULL},
      {"; end", "\n!0 = !{i32 1, !\"amdgpu.xnack\", i32 0}", NULL},
      {"; end", "\ndefine void @other() saturating { ret void }", NULL},
      {"{\n", "saturating(all) ", "saturating"},
      {"{\n", "\"amdgpu-wraps\"=\"never\" ", "amdgpu-wraps"},
      {"%a) ", "halved ", "halved"},
      {"i32 %a, 1", "clamped ", "clamped"},
      {"\n ret", ", !even !{}", "!even"},
      {" ret", " fence syncscope(\"galaxy\") release\n", "galaxy"},
      {"; end", "\n!0 = !{i32 1, !\"amdgpu.adds.twice\", i32 1}", "amdgpu.adds.twice"},
      {"f:", ".amdgpu_halve_constants\n", ".amdgpu_halve_constants"},
      {"\n s_setpc", " halve:1", "halve"},
  };
  FOR_ARRAY (insertion, insertions) {
    Case subject = case_from(with_insertion(ir, insertion));
    JudgeOptions options = {.data_sets = 2, .function = "f"};
    expect_named(judge_listing(&test_arena, &subject, with_insertion(wrong, insertion), 23, options),
                 insertion);
  }
}

TEST(so_is_a_missing_wait) {
  static const char early[] =
      "k:\n ds_read_b32 v1, v0\n v_mov_b32 v2, v1\n s_endpgm\n.amdhsa_kernel k\n.end_amdhsa_kernel\n";
  static const Insertion insertions[] = {{"\n v_mov", " offset:4 gds", NULL},
                                         {".end_amd", ".amdhsa_ieee_mode 1\n", NULL},
                                         {"\n v_mov", " blocking", "blocking"},
                                         {".end_amd", ".amdhsa_interlocks 1\n", ".amdhsa_interlocks"}};
  FOR_ARRAY (insertion, insertions)
    expect_named(judge_code(&test_arena, &(Config){"amdgcn-amd-amdhsa", "gfx900", ""},
                            with_insertion(early, insertion), (JudgeOptions){0}),
                 insertion);
}

RUN_TESTS(cmocka_unit_test(a_triple_may_carry_the_gpu),
          cmocka_unit_test(xnack_goes_where_the_release_wants_it),
          cmocka_unit_test(floats_are_read_in_each_spelling),
          cmocka_unit_test(the_denormal_environment_says_which_types_may_flush),
          cmocka_unit_test(a_mismatch_beside_an_unknown_word_is_inconclusive),
          cmocka_unit_test(so_is_a_missing_wait))
