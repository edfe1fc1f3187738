// The interpreter against lli, on generated programs that the host can run, and on what IR leaves open.
#include "backend/install.h"
#include "fuzz/gen/gen.h"
#include "fuzz/gen/operations.h"
#include "oracle/interp/interp.h"
#include "support/process.h"
#include "tests/unit/helpers.h"

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

enum { BUFFER_SIZE = 2048, C_FUNCTION = 3 };

static const RefRun *interpret(const IrModule *module, uint64_t seed, Memory *initial) {
  *initial = (Memory){.arena = &test_arena};
  return ref_run(&test_arena, &(RefSetup){module,
                                          module->functions.at[0],
                                          {.size = {1, 1, 1}, .wave_size = 64, .active = 1},
                                          .seed = seed,
                                          .initial = initial});
}

// One function without a result, of operations that every target has.
static Case host_program(Rng *rng) {
  static const Group portable[] = {GROUP_ARITHMETIC, GROUP_LOGIC, GROUP_SHIFT,  GROUP_MULTIPLY, GROUP_DIVIDE,
                                   GROUP_CLAMP,      GROUP_CARRY, GROUP_BITS,   GROUP_CAST,     GROUP_SELECT,
                                   GROUP_VECTOR,     GROUP_FLOAT, GROUP_BRANCH, GROUP_LOOP};
  struct {
    InputHeader header;
    Record records[24];
  } input = {.header.selector = SELECTOR_GLOBAL, .records[0].variant = C_FUNCTION};
  for (Record *record = input.records + 1; record < input.records + COUNT_OF(input.records); record++) {
    Group group = RNG_PICK(rng, portable);
    // Twin arms reach beyond the buffers that the host gets.
    do memcpy(record, &(uint64_t){rng_next(rng)}, sizeof *record);
    while (record->operation >= input_versions[0].operations ||
           gen_operations[record->operation].group != group ||
           gen_operations[record->operation].write == write_twin_arms);
  }
  input.header.gpu = (uint8_t)(gpu_find("gfx900") - gpu_table);
  return gen_case(&test_arena, &(Scope){.release = 18}, (const uint8_t *)&input, sizeof input);
}

static void add_bytes(Text *text, const char *name, const uint8_t *bytes, size_t size) {
  text_printf(text, "@%s = global [%zu x i8] c\"", name, size);
  for (size_t i = 0; i < size; i++) text_printf(text, "\\%02X", bytes[i]);
  text_add(text, "\", align 256\n");
}

// Adds a main that passes the interpreter's arguments, and prints each buffer afterwards.
static const char *with_main(const Case *program, const IrFunction *function, const RefRun *run,
                             Memory *initial) {
  Text module = {.arena = &test_arena}, before = {.arena = &test_arena}, after = {.arena = &test_arena};
  StringList arguments = {0};
  FOR_EACH (parameter, function->parameters) {
    const IrType *type = parameter->value.type;
    const Cell *cells = run->threads[0].arguments + parameter->value.slot;
    const char *name = arena_printf(&test_arena, "argument%zu", arguments.count);
    uint8_t bytes[BUFFER_SIZE] = {0};
    type->kind == TYPE_POINTER ? memory_read(initial, (uint64_t)cells->bits, bytes, sizeof bytes)
                               : ref_encode(type, cells, bytes);
    add_bytes(&module, name, bytes, type->kind == TYPE_POINTER ? sizeof bytes : type->size);
    if (type->kind == TYPE_POINTER) {
      text_printf(&before, "  %%%s = addrspacecast ptr @%s to %s\n", name, name, type->name);
      text_printf(&after, "  call i64 @write(i32 1, ptr @%s, i64 %d)\n", name, BUFFER_SIZE);
    } else {
      text_printf(&before, "  %%%s = load %s, ptr @%s\n", name, type->name, name);
    }
    VEC_PUSH(&test_arena, arguments, arena_printf(&test_arena, "%s %%%s", type->name, name));
  }
  text_printf(
      &module,
      "%s\ndeclare i64 @write(i32, ptr, i64)\ndefine i32 @main() {\n%s  call void @f0(%s)\n%s  ret i32 0\n}\n",
      program->text, text_string(&before), text_join(&test_arena, arguments, ", "), text_string(&after));
  return text_string(&module);
}

// Empty when the host's own backend fails on the program.
static Bytes run_lli(const char *module) {
  Install install;
  Error error;
  assert_true(install_find(&test_arena, NULL, &install, &error) && install.llc);
  ProcessPlan plan = {.input = memfd_create("module", 0), .output = memfd_create("output", 0)};
  assert_true(pwrite(plan.input, module, strlen(module), 0) > 0);
  VEC_PUSH(&test_arena, plan.arguments,
           arena_printf(&test_arena, "%.*si", (int)strlen(install.llc) - 1, install.llc));
  VEC_PUSH(&test_arena, plan.environment, "LLVM_DISABLE_SYMBOLIZATION=1");
  pid_t child = process_start(&plan, &error);
  int status = 1;
  if (child < 0) fail_msg("%s", error.message);
  if (!process_wait(child, 60, &status)) process_kill(child);
  Bytes output = status ? (Bytes){0} : file_read_descriptor(&test_arena, plan.output);
  close(plan.input);
  close(plan.output);
  return output;
}

static size_t compare_buffers(const IrFunction *function, const RefRun *run, Bytes output,
                              const char *module) {
  size_t compared = 0, start = 0;
  FOR_EACH (parameter, function->parameters) {
    for (size_t at = 0;
         parameter->value.type->kind == TYPE_POINTER && at < BUFFER_SIZE && start < output.size;
         at++, start++) {
      uint64_t location = (uint64_t)run->threads[0].arguments[parameter->value.slot].bits + at;
      const Page *page = memory_find_page(&run->memory, location);
      if (!page || page->tag[location % PAGE_BYTES] != BYTE_WRITTEN) continue;
      if (page->data[location % PAGE_BYTES] != (uint8_t)output.data[start]) { // cmocka would cut it short.
        fputs(module, stderr);
        fail_msg("byte %zu of a buffer is 0x%x, and 0x%x in lli", at, page->data[location % PAGE_BYTES],
                 (uint8_t)output.data[start]);
      }
      compared++;
    }
  }
  return compared;
}

TEST(it_agrees_with_lli) {
  enum { PROGRAMS = 150 };
  Rng rng = {1};
  size_t agreeing = 0;
  for (uint64_t i = 0; i < PROGRAMS; i++) {
    Case program = host_program(&rng);
    const IrModule *module = ref_parse(&test_arena, program.text);
    Memory initial;
    const RefRun *run = interpret(module, i, &initial);
    if (run->status != REF_FINISHED) continue;
    const char *whole = with_main(&program, module->functions.at[0], run, &initial);
    agreeing += compare_buffers(module->functions.at[0], run, run_lli(whole), whole) > 0;
  }
  assert_true(agreeing > PROGRAMS * 3 / 4);
}

TEST(it_knows_what_is_left_open) {
  static const struct {
    const char *body;
    RefStatus status;
    CellState state;
  } rows[] = {
      {"%r = add i32 2147483647, 1", REF_FINISHED, CELL_DEFINED},
      {"%r = add nsw i32 2147483647, 1", REF_FINISHED, CELL_UNKNOWN},
      {"%r = shl i32 1, 32", REF_FINISHED, CELL_UNKNOWN},
      {"%r = or disjoint i32 3, 1", REF_FINISHED, CELL_UNKNOWN},
      {"%r = select i1 true, i32 1, i32 poison", REF_FINISHED, CELL_DEFINED},
      {"%r = fptosi float 0x41F0000000000000 to i32", REF_FINISHED, CELL_UNKNOWN},
      {"%n = fdiv float 0.0, 0.0\n %r = bitcast float %n to i32", REF_FINISHED, CELL_UNKNOWN},
      {"%p = alloca i32, addrspace(5)\n %r = load i32, ptr addrspace(5) %p", REF_FINISHED, CELL_UNKNOWN},
      {"%r = sdiv i32 -2147483648, -1", REF_UNDEFINED, 0},
      {"%r = urem i32 1, 0", REF_UNDEFINED, 0},
      {"%p = alloca i16, addrspace(5)\n %r = load i32, ptr addrspace(5) %p, align 2", REF_UNDEFINED, 0},
      {"%r = add i32 0, 0\n br i1 poison, label %x, label %x\nx:", REF_UNDEFINED, 0},
      {"%r = call i32 asm \"\", \"=v\"()", REF_UNSUPPORTED, 0},
  };
  FOR_ARRAY (row, rows) {
    Memory initial;
    const RefRun *run = interpret(
        ref_parse(&test_arena,
                  arena_printf(&test_arena, "define i32 @f() {\n %s\n ret i32 %%r\n}\n", row->body)),
        1, &initial);
    if (run->status != row->status ||
        (run->status == REF_FINISHED && run->threads[0].result->state != row->state))
      fail_msg("%s", row->body);
  }
}

RUN_TESTS(cmocka_unit_test(it_agrees_with_lli), cmocka_unit_test(it_knows_what_is_left_open))
