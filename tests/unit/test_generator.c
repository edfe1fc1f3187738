// Any bytes give a valid program that terminates, and nearby bytes a nearby program.
#include "fuzz/gen/choices.h"
#include "fuzz/gen/config.h"
#include "fuzz/gen/gen.h"
#include "fuzz/gen/mutate_ir.h"
#include "fuzz/gen/mutate_mir.h"
#include "fuzz/gen/operations.h"
#include "fuzz/program.h"
#include "oracle/interp/interp.h"
#include "tests/unit/helpers.h"

enum { CAPACITY = 8192 };

static Scope newest_scope(void) { return (Scope){.release = compiler_info(test_compiler())->major}; }

static void expect_valid(Arena *arena, const Case *made) {
  Compilation parsed = compiler_run(test_compiler(), arena, made, (CompileOptions){.product = PRODUCT_IR});
  if (parsed.status != COMPILE_OK) fail_msg("%s\n%s", parsed.log, case_serialize(arena, made));
}

static void expect_termination(Arena *arena, const Case *made) {
  const IrModule *module = ref_parse(arena, made->text);
  assert_true(module->functions.count > 0);
  FOR_EACH (function, module->functions) {
    Memory initial = {.arena = arena};
    const RefRun *run =
        ref_run(arena, &(RefSetup){module,
                                   *function,
                                   {.size = {1, 1, 1}, .wave_size = 64, .active = 1},
                                   .seed = made->seed,
                                   .licence.generation = gpu_generation(gpu_find(made->config.cpu)),
                                   .initial = &initial});
    if (run->status == REF_UNSUPPORTED || (run->reason && str_equal(run->reason, "out of fuel")))
      fail_msg("@%s: %s\n%s", (*function)->name, run->reason, made->text);
  }
}

TEST(any_bytes_give_a_valid_program) {
  Scope scope = newest_scope();
  Rng rng = {1};
  Arena arena = {0};
  for (unsigned i = 0; i < 400; i++) {
    uint8_t input[CAPACITY];
    size_t size = i < 40 ? i : rng_below(&rng, i % 8 ? 400 : 2000);
    for (size_t at = 0; at < size; at++) input[at] = i % 50 == 1 ? 0xff : (uint8_t)rng_next(&rng);
    arena_reset(&arena);
    Case made = gen_case(&arena, &scope, input, size);
    expect_valid(&arena, &made);
    expect_termination(&arena, &made);
  }
  arena_free(&arena);
}

TEST(mutants_and_crossings_are_valid) {
  Scope scope = newest_scope();
  Mutator mutator = {.scope = &scope, .rng = {2}};
  uint8_t inputs[2][CAPACITY];
  size_t sizes[2] = {0, 0};
  Arena arena = {0};
  for (unsigned i = 0; i < 400; i++) {
    unsigned own = i % 2;
    sizes[own] = i % 3 ? mutate_input(&mutator, inputs[own], sizes[own], CAPACITY)
                       : mutate_cross(&mutator, inputs[own], sizes[own], inputs[!own], sizes[!own], CAPACITY);
    arena_reset(&arena);
    Case made = gen_case(&arena, &scope, inputs[own], sizes[own]);
    expect_valid(&arena, &made);
  }
  arena_free(&arena);
}

// The share of one program's lines that the other has too, with names and numbers left out.
static double likeness(const char *a, const char *b) {
  Map counts = {0};
  size_t shared = 0, total = 0;
  for (int side = 0; side < 2; side++) {
    StringList lines = text_split(&test_arena, side ? b : a, "\n");
    FOR_EACH (line, lines) {
      const char *shape = text_join(&test_arena, text_split(&test_arena, *line, "0123456789"), "");
      size_t count = (size_t)map_find(&counts, shape);
      shared += side && count;
      map_set(&test_arena, &counts, shape, (const void *)(side ? count - (count > 0) : count + 1));
    }
    total = MAX(total, lines.count);
  }
  return (double)shared / (double)total;
}

TEST(a_changed_byte_changes_little) {
  enum { TRIES = 100 };
  Scope scope = newest_scope();
  Mutator mutator = {.scope = &scope, .rng = {3}};
  double total = 0;
  unsigned changed = 0;
  for (unsigned i = 0; i < TRIES; i++) {
    uint8_t input[CAPACITY];
    size_t size = mutate_fresh(&mutator, input, CAPACITY);
    const char *before = gen_case(&test_arena, &scope, input, size).text;
    assert_string_equal(before, gen_case(&test_arena, &scope, input, size).text);
    input[sizeof(InputHeader) + rng_below(&mutator.rng, size - sizeof(InputHeader))] ^=
        (uint8_t)(1 + rng_below(&mutator.rng, 255));
    const char *after = gen_case(&test_arena, &scope, input, size).text;
    changed += !str_equal(before, after);
    total += likeness(before, after);
  }
  assert_true(changed > TRIES / 4);
  assert_true(total / TRIES > 0.9);
}

TEST(programs_have_every_promised_feature) {
  static const char *const features[] = {"amdgpu_kernel",
                                         "amdgpu_gfx",
                                         "amdgpu_cs",
                                         "fastcc",
                                         "tail call",
                                         "byval",
                                         "load volatile",
                                         "store volatile",
                                         "!nontemporal",
                                         "addrspace(3)",
                                         "addrspace(4)",
                                         "alloca",
                                         "addrspacecast",
                                         "load ptr addrspace(1)",
                                         "<2 x i8> @",
                                         "<3 x i8>",
                                         "<4 x i1>",
                                         "<3 x i16>",
                                         "half",
                                         "bfloat",
                                         "to i96",
                                         "to i128",
                                         "signext",
                                         "zeroext",
                                         "inreg",
                                         "insertvalue",
                                         "twin",
                                         "loop",
                                         "switch",
                                         "atomicrmw",
                                         "cmpxchg",
                                         "fence",
                                         "s.barrier",
                                         "readfirstlane",
                                         "raw.buffer",
                                         "-amdgpu-ir-lower-kernel-arguments=0",
                                         "-global-isel",
                                         "-O0",
                                         "gfx600",
                                         "gfx1200",
                                         "+wavefrontsize64",
                                         "amdpal",
                                         "mesa3d",
                                         "addrspace(7)",
                                         "@dynamic",
                                         "workitem.id.z",
                                         "!fpmath",
                                         "llvm.trap",
                                         "iglp.opt",
                                         "\"=v,0\"",
                                         "-misched=",
                                         "#dbg_value",
                                         "+si-scheduler"};
  Scope scope = {.release = 22};
  Mutator mutator = {.scope = &scope, .rng = {4}};
  Text all = {.arena = &test_arena};
  for (unsigned i = 0; i < 1500; i++) {
    uint8_t input[CAPACITY];
    Case made = gen_case(&test_arena, &scope, input, mutate_fresh(&mutator, input, CAPACITY));
    text_add(&all, case_serialize(&test_arena, &made));
  }
  FOR_ARRAY (feature, features)
    if (!strstr(text_string(&all), *feature)) fail_msg("no program has %s", *feature);
}

TEST(a_scope_narrows_any_input) {
  const char *cpus[] = {"gfx90a:xnack+"};
  Scope scope = {22, {cpus, 1, 1}, 1 << 1, 1 << SELECTOR_GLOBAL};
  Rng rng = {5};
  for (unsigned i = 0; i < 100; i++) {
    uint64_t input[] = {rng_next(&rng), rng_next(&rng)};
    Config config = gen_case(&test_arena, &scope, (const uint8_t *)input, sizeof input).config;
    assert_string_equal(config.cpu, "gfx90a");
    assert_int_equal(config_feature(config.features, "xnack"), 1);
    assert_int_equal(config.level, 1);
    assert_int_equal(config.selector, SELECTOR_GLOBAL);
  }
}

static unsigned count_uses(const Steering *steering, uint8_t operation, bool is_blind) {
  Scope scope = {.release = 22, .selectors = 1 << SELECTOR_DAG};
  Mutator mutator = {&scope, steering, {6}, is_blind};
  unsigned uses = 0;
  for (unsigned i = 0; i < 1000; i++) {
    uint8_t input[CAPACITY];
    size_t size = mutate_fresh(&mutator, input, CAPACITY);
    for (size_t at = sizeof(InputHeader); at < size; at += sizeof(Record)) uses += input[at] == operation;
  }
  return uses;
}

TEST(steering_draws_less_of_what_hits_known_bugs) {
  static Steering steering;
  struct {
    InputHeader header;
    Record records[2];
  } input = {0};
  for (unsigned i = 0; i < 200 * gen_operation_count; i++) {
    input.records[1].operation = (uint8_t)(i % gen_operation_count);
    steering_learn(&steering, SELECTOR_DAG, (const uint8_t *)&input, sizeof input,
                   input.records[1].operation == 1 ? "f0" : NULL, 1);
  }
  unsigned steered = count_uses(&steering, 1, false);
  assert_true(steered > 0);
  assert_true(3 * steered < count_uses(NULL, 1, false));
}

// Plays a campaign in which only cases with this operation reach new blocks.
static void reward_only(Steering *steering, uint8_t operation) {
  Scope scope = {.release = 22, .selectors = 1 << SELECTOR_DAG};
  Mutator mutator = {&scope, steering, {9}, false};
  for (unsigned i = 0; i < 1500; i++) {
    uint8_t input[CAPACITY];
    size_t size = mutate_fresh(&mutator, input, CAPACITY);
    bool has_it = false;
    for (size_t at = sizeof(InputHeader); at < size; at += sizeof(Record)) has_it |= input[at] == operation;
    steering_reward(steering, SELECTOR_DAG, input, size, has_it ? 20 : 0, 300);
  }
}

TEST(steering_draws_more_of_what_reaches_new_blocks) {
  enum { FIRST = 20, SECOND = 30 };
  static Steering steering;
  unsigned usual = count_uses(NULL, FIRST, false);
  reward_only(&steering, FIRST);
  unsigned rewarded = count_uses(&steering, FIRST, false);
  assert_true(rewarded > 2 * usual);
  assert_true(2 * count_uses(&steering, FIRST, true) < 3 * usual);
  // What has stopped paying is dropped again.
  reward_only(&steering, SECOND);
  assert_true(count_uses(&steering, FIRST, false) < rewarded);
  assert_true(count_uses(&steering, SECOND, false) > 2 * count_uses(NULL, SECOND, false));
}

TEST(seeds_are_mutated_as_ir) {
  Scope scope = newest_scope();
  Mutator mutator = {.scope = &scope, .rng = {7}};
  StringList paths = file_list(&test_arena, "corpus/seeds");
  unsigned valid = 0, changed = 0, total = 0;
  FOR_EACH (path, paths) {
    Case seed = case_from(read_text(*path));
    InputList inputs = seeds_from_case(&test_arena, &seed);
    for (unsigned i = 0; i < 20; i++, total++) {
      uint8_t input[CAPACITY];
      memcpy(input, inputs.at->data, inputs.at->size);
      Case mutant =
          gen_case(&test_arena, &scope, input, mutate_ir(&mutator, input, inputs.at->size, CAPACITY));
      assert_string_equal(mutant.config.cpu, seed.config.cpu);
      changed += !str_equal(mutant.text, inputs.at->data + sizeof(InputHeader));
      valid += compiler_run(test_compiler(), &test_arena, &mutant, (CompileOptions){.product = PRODUCT_IR})
                   .status == COMPILE_OK;
    }
  }
  assert_true(2 * changed > total);
  assert_true(10 * valid > 9 * total);
}

TEST(a_seed_is_also_tried_on_other_types_and_uniformity) {
  Scope scope = newest_scope();
  Mutator mutator = {.scope = &scope, .rng = {8}};
  Case seed = case_from("define amdgpu_kernel void @k(ptr addrspace(1) %p, i16 %a) {\n"
                        "  store i16 %a, ptr addrspace(1) %p\n  ret void\n}\n"
                        "define float @f(float %x) {\n  %y = fadd float %x, %x\n  ret float %y\n}\n");
  const Bytes *start = seeds_from_case(&test_arena, &seed).at;
  Text mutants = {.arena = &test_arena};
  for (unsigned i = 0; i < 300; i++) {
    uint8_t input[CAPACITY];
    memcpy(input, start->data, start->size);
    text_add(&mutants,
             gen_case(&test_arena, &scope, input, mutate_ir(&mutator, input, start->size, CAPACITY)).text);
  }
  static const char *const wanted[] = {"define  void @k", "float inreg %x", "store i64 %a", "fadd half %x"};
  FOR_ARRAY (piece, wanted)
    if (!strstr(mutants.data, *piece)) fail_msg("no mutant has `%s`", *piece);
}

// The program of the next fresh input that has `flag`, or for a comparison that of the same input without it.
static Case program_with(Mutator *mutator, LevelFlag flag, Case *without) {
  uint8_t input[CAPACITY];
  InputHeader header;
  size_t size;
  do {
    size = mutate_fresh(mutator, input, CAPACITY);
    header = gen_header(input, size);
  } while ((header.level & (LEVEL_SURVEYS | LEVEL_SHUFFLES)) != flag);
  Case made = program_for_input(&test_arena, test_compiler(), mutator->scope, input, size);
  assert_string_equal(made.text,
                      program_for_input(&test_arena, test_compiler(), mutator->scope, input, size).text);
  input[offsetof(InputHeader, level)] ^= flag;
  *without = program_for_input(&test_arena, test_compiler(), mutator->scope, input, size);
  return made;
}

static unsigned count_meaningless(const Case *made) {
  unsigned count = 0;
  const IrModule *module = ref_parse(&test_arena, made->text);
  FOR_EACH (function, module->functions)
    FOR_INSTRS (instr, *function) count += instr->opcode == OP_UNSUPPORTED && str_after(instr->name, "llvm.");
  return count;
}

TEST(a_survey_calls_intrinsics_that_have_no_meaning_here) {
  Scope scope = newest_scope();
  Mutator mutator = {.scope = &scope, .rng = {10}};
  unsigned meaningless = 0;
  for (unsigned i = 0; i < 24; i++) {
    Case plain, made = program_with(&mutator, LEVEL_SURVEYS, &plain);
    expect_valid(&test_arena, &made);
    meaningless += count_meaningless(&made);
    assert_int_equal(count_meaningless(&plain), 0);
  }
  assert_true(meaningless > 3);
}

TEST(every_oddity_is_valid) {
  Scope scope = newest_scope();
  Rng rng = {12};
  uint8_t oddity = 0;
  while (gen_operations[oddity].write != write_oddity) oddity++;
  Text all = {.arena = &test_arena};
  for (unsigned i = 0; i < 80; i++) {
    struct {
      InputHeader header;
      Record records[12];
    } input = {gen_header_for(&(Config){i % 4 ? "amdgcn-amd-amdhsa" : "amdgcn-amd-amdpal", "gfx908", ""})};
    input.header.level |= LEVEL_SURVEYS | (i % 2 ? LEVEL_DEBUGS : 0);
    FOR_ARRAY (record, input.records) {
      memcpy(record, &(uint64_t){rng_next(&rng)}, sizeof *record);
      record->operation = (record - input.records) % 6 ? oddity : 0;
    }
    Case made =
        program_for_input(&test_arena, test_compiler(), &scope, (const uint8_t *)&input, sizeof input);
    expect_valid(&test_arena, &made);
    text_add(&all, made.text);
  }
  static const char *const wanted[] = {"read_register", "{a[0:3]}", "global_ctors", "amdgpu_hs",
                                       "amdgpu-ieee"};
  FOR_ARRAY (piece, wanted)
    if (!strstr(all.data, *piece)) fail_msg("no program has `%s`", *piece);
}

TEST(an_option_comes_with_the_operations_that_it_bears_on) {
  Scope scope = {.release = 22};
  Mutator mutator = {.scope = &scope, .rng = {13}};
  unsigned cases[2] = {0}, with_atomics[2] = {0};
  for (unsigned i = 0; i < 6000; i++) {
    uint8_t input[CAPACITY];
    Record records[MAX_RECORDS];
    size_t size = mutate_fresh(&mutator, input, CAPACITY), atomics = 0;
    InputHeader header = gen_header(input, size);
    bool bears_on_them = choice_of_option(&header) && choice_of_option(&header)->group == GROUP_ATOMIC;
    for (size_t at = gen_records(input, size, records); at--;)
      atomics += gen_operations[records[at].operation].group == GROUP_ATOMIC;
    cases[bears_on_them]++;
    with_atomics[bears_on_them] += atomics > 0;
  }
  assert_true(cases[true] > 10);
  assert_true(with_atomics[true] * cases[false] > 2 * with_atomics[false] * cases[true]);
}

TEST(changed_mir_is_read_back_and_compiled) {
  Scope scope = newest_scope();
  Mutator mutator = {.scope = &scope, .rng = {11}};
  unsigned compiled = 0;
  for (unsigned i = 0; i < 8; i++) {
    Case plain, made = program_with(&mutator, LEVEL_SHUFFLES, &plain);
    Compilation changed = compiler_run(test_compiler(), &test_arena, &made, (CompileOptions){0});
    compiled += made.format == FORMAT_MIR && changed.status == COMPILE_OK;
    assert_int_equal(plain.format, FORMAT_IR);
  }
  assert_true(compiled >= 6);
}

TEST(mir_keeps_its_control_flow_and_gets_new_dependences) {
  static const char mir[] =
      "tracksRegLiveness: true\nbody: |\n  bb.0:\n    renamable $vgpr1 = V_MOV_B32_e32 1, implicit $exec\n"
      "    $vgpr2 = V_NOT_B32_e32 killed $vgpr3, implicit $exec\n    S_ENDPGM 0\n...\n";
  Text all = {.arena = &test_arena};
  for (uint64_t seed = 0; seed < 200; seed++) {
    const char *changed = mutate_mir(&test_arena, mir, &(Rng){seed});
    assert_true(str_ends_with(changed, "    S_ENDPGM 0\n...\n") && strstr(changed, "Liveness: false") &&
                !strstr(changed, "killed"));
    text_add(&all, changed);
  }
  assert_non_null(strstr(all.data, "$vgpr2 = V_NOT_B32_e32 $vgpr1,"));
  assert_non_null(strstr(all.data, "  bb.0:\n    successors: %bb.1\n"));
}

TEST(the_newest_input_version_counts_every_row) {
  InputVersion sizes = {
      (unsigned)gen_operation_count, (unsigned)gpu_count, GENERATION_COUNT, (unsigned)gen_feature_count,
      (unsigned)gen_option_count,    MAX_RECORDS,         MAX_FUNCTIONS};
  assert_memory_equal(&input_versions[INPUT_VERSION - 1], &sizes, sizeof sizes);
  for (size_t id = 0; id < gen_operation_count; id++) assert_non_null(gen_operations[id].write);
}

RUN_TESTS(cmocka_unit_test(the_newest_input_version_counts_every_row),
          cmocka_unit_test(any_bytes_give_a_valid_program), cmocka_unit_test(mutants_and_crossings_are_valid),
          cmocka_unit_test(a_changed_byte_changes_little),
          cmocka_unit_test(programs_have_every_promised_feature), cmocka_unit_test(a_scope_narrows_any_input),
          cmocka_unit_test(steering_draws_less_of_what_hits_known_bugs),
          cmocka_unit_test(steering_draws_more_of_what_reaches_new_blocks),
          cmocka_unit_test(seeds_are_mutated_as_ir),
          cmocka_unit_test(a_survey_calls_intrinsics_that_have_no_meaning_here),
          cmocka_unit_test(every_oddity_is_valid),
          cmocka_unit_test(an_option_comes_with_the_operations_that_it_bears_on),
          cmocka_unit_test(changed_mir_is_read_back_and_compiled),
          cmocka_unit_test(mir_keeps_its_control_flow_and_gets_new_dependences),
          cmocka_unit_test(a_seed_is_also_tried_on_other_types_and_uniformity))
