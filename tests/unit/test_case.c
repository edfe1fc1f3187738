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
       "llc -mtriple=amdgcn -mcpu=gfx900 -O2 '-x-y=$(touch owned)'"},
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

RUN_TESTS(cmocka_unit_test(run_lines), cmocka_unit_test(a_case_survives_its_file_form),
          cmocka_unit_test(another_target_is_refused_by_name))
