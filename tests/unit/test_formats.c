// The readers of users' files: what they make of sound ones, and a short seeded fuzzing run of each.
#include "backend/formats/bundle.h"
#include "backend/formats/code.h"
#include "backend/formats/disassembly.h"
#include "backend/formats/macros.h"
#include "backend/formats/tool.h"
#include "backend/formats/triton.h"
#include "tests/unit/helpers.h"

static const char program[] = "; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a\n"
                              "@table = internal addrspace(4) constant [2 x i32] [i32 3, i32 5]\n"
                              "define internal i32 @next(i32 %i) noinline {\n"
                              "  %at = getelementptr i32, ptr addrspace(4) @table, i32 %i\n"
                              "  %v = load i32, ptr addrspace(4) %at\n"
                              "  ret i32 %v }\n"
                              "define amdgpu_kernel void @k(ptr addrspace(1) %p, i1 %c) {\n"
                              "  br i1 %c, label %t, label %e\n"
                              "t: %i = load i32, ptr addrspace(1) %p\n"
                              "  %v = call i32 @next(i32 %i)\n"
                              "  store i32 %v, ptr addrspace(1) %p\n"
                              "  br label %e\n"
                              "e: ret void }\n";

static Bytes object(void) {
  Case subject = case_from(program);
  Compilation compiled =
      compiler_run(test_compiler(), &test_arena, &subject, (CompileOptions){PRODUCT_OBJECT});
  assert_int_equal(compiled.status, COMPILE_OK);
  return (Bytes){(char *)compiled.output, compiled.output_size};
}

// Exactly as long as it says, as a mapped file is.
static Bytes damage_bytes(Arena *arena, Rng *rng, Bytes bytes) {
  static const uint8_t values[] = {0, 1, 0x7f, 0x80, 0xff};
  size_t size = rng_one_in(rng, 4) ? 1 + rng_below(rng, bytes.size) : bytes.size;
  Bytes damaged = {arena_copy(arena, bytes.data, size), size};
  for (unsigned edits = 1 + rng_below(rng, 4); edits--;)
    damaged.data[rng_below(rng, size)] = (char)(rng_one_in(rng, 2) ? RNG_PICK(rng, values) : rng_next(rng));
  return damaged;
}

// `read` returns whether it accepts its damaged input, which has to happen, but not always.
static void fuzz(unsigned long rounds, Bytes original, bool (*read)(Arena *, Rng *, Bytes)) {
  unsigned long accepted = 0;
  Rng rng = {1};
  Arena arena = {0};
  for (unsigned long i = 0; i < rounds; i++) arena_reset(&arena), accepted += read(&arena, &rng, original);
  arena_free(&arena);
  assert_in_range(accepted, 1, rounds - 1);
}

static Bytes bytes_of(const char *text) { return (Bytes){(char *)text, strlen(text)}; }

static bool read_object(Arena *arena, Rng *rng, Bytes original) {
  Code code;
  return code_read(arena, compiler_info(test_compiler()), damage_bytes(arena, rng, original),
                   &(Config){.features = ""}, &code, &(Error){0});
}

TEST(code_objects) {
  Code code;
  assert_true(code_read(&test_arena, compiler_info(test_compiler()), object(), &(Config){.features = ""},
                        &code, &(Error){0}));
  assert_string_equal(code_config(&test_arena, code.listing).cpu, "gfx90a");
  assert_non_null(strstr(code.listing, "next@rel32@lo+4"));
  assert_non_null(strstr(code.listing, "table@rel32@hi+12"));
  assert_non_null(strstr(code.listing, ".amdhsa_kernel k\n"));
  // Each round starts two programs.
  fuzz(fuzz_rounds() / 30, object(), read_object);
}

static bool read_disassembly(Arena *arena, Rng *rng, Bytes original) {
  Text listing = {.arena = arena};
  const char *text = damage(arena, rng, original.data);
  macros_are_used(text);
  disassembly_add_listing(&listing, text, NULL);
  return strstr(text_string(&listing), "s_endpgm");
}

TEST(disassemblies) {
  StringList command;
  Bytes text;
  assert_true(tool_of_any_release(&test_arena, compiler_info(test_compiler()), "llvm-objdump", &command,
                                  &(Error){0}));
  tool_add_words(&test_arena, &command, "-D -r -");
  assert_true(tool_run(&test_arena, command, object(), &text, &(Error){0}));
  fuzz(fuzz_rounds(), text, read_disassembly);
}

static bool read_bundle(Arena *arena, Rng *rng, Bytes original) {
  Bytes file = damage_bytes(arena, rng, original);
  BundleEntries entries;
  if (!bundle_list(arena, compiler_info(test_compiler()), file, &entries, &(Error){0})) return false;
  FOR_EACH (entry, entries)
    assert_true(entry->contents.data >= file.data &&
                entry->contents.data + entry->contents.size <= file.data + file.size);
  return true;
}

TEST(bundles) {
  struct {
    char magic[24];
    uint64_t count, offset, size, id_size;
    char id[32], code[8];
  } bundle = {.count = 1, .offset = 88, .size = 8, .id_size = 31, .id = "hipv4-amdgcn-amd-amdhsa--gfx90a"};
  memcpy(bundle.magic, "__CLANG_OFFLOAD_BUNDLE__", sizeof bundle.magic);
  fuzz(fuzz_rounds(), (Bytes){(char *)&bundle, sizeof bundle}, read_bundle);
  fuzz(fuzz_rounds(),
       bytes_of("\n# __CLANG_OFFLOAD_BUNDLE____START__ hip-amdgcn-amd-amdhsa--gfx90a\ns_endpgm\n"
                "# __CLANG_OFFLOAD_BUNDLE____END__ hip\n"),
       read_bundle);
}

static bool read_target(Arena *arena, Rng *rng, Bytes original) {
  return code_config(arena, damage(arena, rng, original.data)).cpu;
}

TEST(target_directives) {
  Bytes directive = bytes_of("\t.amdgcn_target \"amdgcn-amd-amdpal--gfx90a:xnack+\"\n");
  Config config = code_config(&test_arena, directive.data);
  assert_int_equal(config_os(&config), OS_PAL);
  assert_string_equal(config.features, "+xnack");
  fuzz(fuzz_rounds(), directive, read_target);
}

static bool read_array(Arena *arena, Rng *rng, Bytes original) {
  Bytes damaged = damage_bytes(arena, rng, original), data;
  NpyLayout layout;
  return npy_read((Bytes){arena_strndup(arena, damaged.data, damaged.size), damaged.size}, &layout, &data,
                  &(Error){0});
}

TEST(arrays) {
  static float values[2][3] = {{1, 2, 3}, {4, 5, 6}};
  Bytes file = npy_write(&test_arena, (NpyLayout){'f', 4, 2, {2, 3}}, (Bytes){(char *)values, sizeof values}),
        data;
  NpyLayout layout;
  assert_true(npy_read(file, &layout, &data, &(Error){0}));
  assert_true(layout.kind == 'f' && layout.axes == 2 && layout.shape[1] == 3 && data.size == sizeof values);
  assert_memory_equal(data.data, values, sizeof values);
  fuzz(fuzz_rounds(), file, read_array);
}

// What is read is written so that it reads the same.
static bool read_launch(Arena *arena, Rng *rng, Bytes original) {
  Case first, second;
  if (!case_parse(arena, bytes_of(damage(arena, rng, original.data)), &first, &(Error){0}) || !first.launch)
    return false;
  Text written[2] = {{.arena = arena}, {.arena = arena}};
  case_launch_write_settings(&written[0], first.launch), case_launch_write_buffers(&written[0], first.launch);
  assert_true(case_launch_read(arena, text_string(&written[0]), &second.launch, &(Error){0}));
  case_launch_write_settings(&written[1], second.launch),
      case_launch_write_buffers(&written[1], second.launch);
  assert_string_equal(text_string(&written[0]), text_string(&written[1]));
  return true;
}

TEST(launches) {
  fuzz(fuzz_rounds(),
       bytes_of("; gcnfuzz-grid: 4,2\n; gcnfuzz-group: 64\n; gcnfuzz-lds: 0x100\n; gcnfuzz-arg: 1=-1.5\n"
                "; gcnfuzz-buffer: 0=00ff 10\n; gcnfuzz-buffer: 0=20\n"),
       read_launch);
}

static bool read_settings(Arena *arena, Rng *rng, Bytes original) {
  Case subject = {{.cpu = "gfx900", .features = ""}};
  return triton_apply_settings(arena, damage(arena, rng, original.data), &subject, &(Error){0});
}

TEST(triton_settings) {
  const char *json =
      "{\"target\": {\"arch\": \"gfx1100\", \"warp_size\": 64}, \"num_warps\": 4, \"shared\": 1024}";
  Case subject = case_from(program);
  assert_true(triton_apply_settings(&test_arena, json, &subject, &(Error){0}));
  assert_string_equal(
      config_command(&test_arena, &subject.config),
      "llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -mattr=+wavefrontsize64 -O3 -fp-contract=fast");
  assert_true(subject.launch->group[0] == 256 && subject.launch->lds == 1024);
  fuzz(fuzz_rounds(), bytes_of(json), read_settings);
}

RUN_TESTS(cmocka_unit_test(code_objects), cmocka_unit_test(disassemblies), cmocka_unit_test(bundles),
          cmocka_unit_test(target_directives), cmocka_unit_test(arrays), cmocka_unit_test(launches),
          cmocka_unit_test(triton_settings))
