// Case files, and RUN lines as people write them.
#include "tests/unit/helpers.h"

TEST(run_lines) {
  static const char *const rows[][2] = {
      {"define void @f() { ret void }", "llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -O2"},
      {"; RUN: llc -march=amdgcn -mcpu=fiji < %s | FileCheck %s", "llc -mtriple=amdgcn-- -mcpu=fiji -O2"},
      {"; RUN: llc --mtriple amdgcn-amd-amdpal --mcpu=GFX1030 -O0 \\\n; RUN:   --global-isel -o - %s 2>&1",
       "llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx1030 -O0 -global-isel"},
      {"\xef\xbb\xbf; RUN: not --crash llc -mtriple=amdgcn -mcpu=gfx90a:xnack+ -global-isel=0\r\n",
       "llc -mtriple=amdgcn -mcpu=gfx90a -mattr=+xnack -O2"},
      {"; RUN: llc -mtriple=r600 < %s\n; RUN: opt -S %s | llc -mtriple=amdgcn -mcpu=tahiti -stop-after=finalize-isel",
       "llc -mtriple=amdgcn -mcpu=tahiti -O2"},
      {"; RUN: llc -mtriple=amdgcn -mcpu=gfx900 -o owned -info-output-file=owned; touch owned",
       "llc -mtriple=amdgcn -mcpu=gfx900 -O2"},
      {"; RUN: llc -mtriple=amdgcn -mcpu=gfx900 '-x-y=$(touch owned)'",
       "llc -mtriple=amdgcn -mcpu=gfx900 -O2"},
      {"; RUN: llc -mtriple=amdgcn -mcpu=gfx900 '-misched=$(touch owned)'",
       "llc -mtriple=amdgcn -mcpu=gfx900 -O2 '-misched=$(touch owned)'"},
      {"; RUN: C:\\llvm\\bin\\llc.exe -mtriple=amdgcn -mcpu=gfx900 --amdhsa-code-object-version 5 %s",
       "llc -mtriple=amdgcn -mcpu=gfx900 -O2 -amdhsa-code-object-version=5"},
      {"; DEFINE: %{gpu} = gfx900\n; DEFINE: %{llc} = llc -mtriple=amdgcn \\\n; DEFINE: -mcpu=%{gpu}\n; REDEFINE: %{gpu} = gfx942\n; RUN: %{llc} %s",
       "llc -mtriple=amdgcn -mcpu=gfx942 -O2"},
      {"; was \"target-cpu\"=\"gfx600\", target triple = \"r600\", amdgpu_ps \n@s = constant [1 x i8] c\";\" \"target-cpu\" = \"gfx908\"",
       "llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx908 -O2"},
      {"# RUN: llc -mtriple=amdgcn -mcpu=gfx900 -run-pass=dot-machine-cfg %s\n---\n",
       "llc -mtriple=amdgcn -mcpu=gfx900 -O2 -run-pass=none -verify-machineinstrs"},
      {"target triple = \"amdgcn-mesa-mesa3d\"\nattributes #0 = { \"target-cpu\"=\"gfx1100\" }",
       "llc -mtriple=amdgcn-mesa-mesa3d -mcpu=gfx1100 -O2"},
  };
  FOR_ARRAY (row, rows) {
    Case parsed = case_from((*row)[0]);
    assert_string_equal(config_command(&test_arena, &parsed.config), (*row)[1]);
  }
}

TEST(a_case_survives_its_file_form) {
  Case first =
      case_from("; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 -mattr=+tgsplit -O3 -global-isel "
                "-verify-machineinstrs\n; gcnfuzz-seed: 77\ndefine void @f() {\n ret void\n}\n");
  const char *file = case_serialize(&test_arena, &first);
  Case second = case_from(file);
  assert_int_equal(second.seed, 77);
  assert_string_equal(case_serialize(&test_arena, &second), file);
}

TEST(another_target_is_refused_by_name) {
  char text[] = "target triple = \"x86_64-linux-gnu\"\n";
  Case parsed;
  Error error;
  assert_false(case_parse(&test_arena, (Bytes){text, strlen(text)}, &parsed, &error));
  assert_non_null(strstr(error.message, "x86_64-linux-gnu"));
}

TEST(each_run_line_for_amdgcn_is_a_case) {
  char text[] =
      "; RUN: llc -mtriple=r600 %s\n; RUN: llc -mtriple=amdgcn -mcpu=fiji -exec-on-ir-change=x %s -o %t\n"
      "; RUN: llc -mtriple=amdgcn -run-pass=none %t\n; RUN: llc -mtriple=amdgcn -mcpu=gfx1100 %s\n";
  CaseList cases;
  assert_true(case_parse_all(&test_arena, (Bytes){text, strlen(text)}, &cases, &(Error){0}));
  assert_int_equal(cases.count, 2);
  assert_string_equal(text_join(&test_arena, cases.at[0].config.dropped, " "), "-exec-on-ir-change=x");
  assert_string_equal(cases.at[1].config.cpu, "gfx1100");
}

TEST(attributes_follow_a_chosen_gpu) {
  Case own = case_from(
      "attributes #0 = { \"target-cpu\"=\"gfx90a\" \"target-features\"=\"+mai-insts,+wavefrontsize64\" } ; \"target-cpu\"=\"x\"\n");
  assert_string_equal(
      case_on_gpu(&test_arena, &own, "gfx1100").text,
      "attributes #0 = { \"target-cpu\"=\"gfx1100\" \"target-features\"=\"+wavefrontsize64\" } ; \"target-cpu\"=\"x\"\n");
  assert_string_equal(case_on_gpu(&test_arena, &own, "gfx90a").text, own.text);
}

RUN_TESTS(cmocka_unit_test(each_run_line_for_amdgcn_is_a_case),
          cmocka_unit_test(attributes_follow_a_chosen_gpu), cmocka_unit_test(run_lines),
          cmocka_unit_test(a_case_survives_its_file_form),
          cmocka_unit_test(another_target_is_refused_by_name))
