#include "cli/cli.h"
#include "oracle/emu/emulator.h"

#include <stdio.h>

typedef struct {
  uint32_t scalar[SCALAR_REGISTERS];
  uint32_t vector[VECTOR_REGISTERS][MAX_WAVE_SIZE];
} Snapshot;

// The emulator's hook has no argument of its own.
static Snapshot before;
static bool is_json;

// One value if all lanes agree, else each run of equal lanes.
static const char *describe_lanes(Arena *arena, const uint32_t *lanes, unsigned count) {
  StringList runs = {0};
  for (unsigned start = 0, end; start < count; start = end) {
    for (end = start + 1; end < count && lanes[end] == lanes[start];) end++;
    const char *place = end - start == count ? ""
                        : end - start == 1   ? arena_printf(arena, "[%u] ", start)
                                             : arena_printf(arena, "[%u-%u] ", start, end - 1);
    VEC_PUSH(arena, runs, arena_printf(arena, "%s0x%08x", place, lanes[start]));
  }
  return text_join(arena, runs, ", ");
}

static void show_register(Arena *arena, json_t *registers, const char *indent, OperandKind file, unsigned reg,
                          const uint32_t *lanes, unsigned count) {
  if (!is_json)
    return print_text("%s%s = %s\n", indent, register_name(arena, file, reg),
                      describe_lanes(arena, lanes, count));
  json_t *value = file == OPERAND_VECTOR ? json_array() : json_integer(*lanes);
  for (unsigned lane = 0; file == OPERAND_VECTOR && lane < count; lane++)
    json_array_append_new(value, json_integer(lanes[lane]));
  json_object_set_new(registers, register_name(arena, file, reg), value);
}

// Shows the registers that differ from the snapshot, or with `is_final` all that the code touched.
static json_t *show_registers(const Wave *wave, bool is_final) {
  Arena arena = {0};
  json_t *registers = is_json ? json_object() : NULL;
  const char *indent = is_final ? "" : "    ";
  for (unsigned reg = 0; reg <= REG_SCC; reg++) {
    bool is_named = reg < REG_SHARED_BASE || reg == REG_SCC,
         is_status = reg == REG_SCC || reg - REG_EXEC < wave->size / 32 || reg - REG_VCC < wave->size / 32;
    bool is_shown = is_final ? wave->scalar[reg] || is_status || reg < wave->emulator->usage.sgprs
                             : wave->scalar[reg] != before.scalar[reg];
    if (is_named && is_shown && reg != REG_M0 + 1)
      show_register(&arena, registers, indent, OPERAND_SCALAR, reg, &wave->scalar[reg], 1);
    before.scalar[reg] = wave->scalar[reg];
  }
  for (unsigned reg = 0; reg < VECTOR_REGISTERS; reg++) {
    if (!wave->vector[reg] ||
        (!is_final && !memcmp(wave->vector[reg], before.vector[reg], sizeof before.vector[reg])))
      continue;
    show_register(&arena, registers, indent, OPERAND_VECTOR, reg, wave->vector[reg], wave->size);
    memcpy(before.vector[reg], wave->vector[reg], sizeof before.vector[reg]);
  }
  arena_free(&arena);
  return registers;
}

static void trace_step(Wave *wave) {
  if (!is_json) print_text("%u: %s\n", wave->current->line, wave->current->text);
  json_t *changed = show_registers(wave, false);
  if (is_json)
    print_json(json_pack("{si so so}", "line", (int)wave->current->line, "instruction",
                         json_text(wave->current->text), "changed", changed));
}

static bool choose_target(const Arguments *arguments, const char *text, Emulator *emulator,
                          Dispatch *dispatch, Error *error) {
  Config config = {.cpu = "gfx900", .features = ""};
  Scope scope = {0};
  config_adopt_listing(arguments->arena, &config, text);
  if (!argument_scope(arguments, &scope, error) ||
      (!scope.cpus.count && !scope_check_target_id(config.cpu, error)))
    return false;
  if (scope.cpus.count > 1) return FAIL(error, "run takes one GPU");
  const Gpu *gpu = scope_gpu(scope.cpus.count ? scope.cpus.at[0] : config.cpu);
  emulator->cpu = gpu->name;
  emulator->generation = gpu_generation(gpu);
  uint64_t size = config_wave_size(emulator->generation, config.features);
  if (!argument_number(arguments, OPTION_WAVE, 32, 64, &size, error)) return false;
  if (size % 32 || (size == 32 && !gpu_has(emulator->generation, GPU_WAVE32)))
    return FAIL(error, "%s has no waves of %u lanes", emulator->generation->name, (unsigned)size);
  *dispatch = (Dispatch){
      .size = {(unsigned)size, 1, 1}, .wave_size = (unsigned)size, .active = mask64((unsigned)size)};
  return true;
}

static int print_result(const Emulator *emulator) {
  const MissingWait *wait = &emulator->missing_wait;
  const Statement *at = emulator->stopped_at;
  Arena *arena = emulator->arena;
  const char *stop =
      emulator->status == EMULATOR_FINISHED
          ? NULL
          : arena_printf(arena, "line %u: %s%s", at->line,
                         emulator->status == EMULATOR_UNMODELLED ? "not modelled: " : "", emulator->reason);
  const char *hazard = wait->user ? arena_printf(arena, "line %u %s %s before a wait covers line %u",
                                                 wait->user->line, wait->verb, wait->reg, wait->owner->line)
                                  : NULL;
  json_t *registers = show_registers(emulator->waves, true);
  if (is_json)
    print_json(json_pack("{sI so so so}", "steps", (json_int_t)emulator->waves->trace.count, "stopped",
                         stop ? json_text(stop) : json_null(), "missing_wait",
                         hazard ? json_text(hazard) : json_null(), "registers", registers));
  fflush(stdout);
  if (hazard && !is_json) fprintf(stderr, "missing wait: %s\n", hazard);
  if (stop && !is_json) fprintf(stderr, "inconclusive: %s\n", stop);
  return stop ? STATUS_INCONCLUSIVE : hazard ? STATUS_FINDING : STATUS_CLEAN;
}

static int run(const Arguments *arguments) {
  Arena *arena = arguments->arena;
  const char *path = arguments->operands.at[0], *function = argument(arguments, OPTION_FUNCTION);
  Dispatch dispatch;
  Emulator emulator = {.arena = arena,
                       .dispatch = &dispatch,
                       .memory.arena = arena,
                       .fuel = MAX_WAVE_STEPS,
                       .is_bare = true,
                       .after_step = argument(arguments, OPTION_TRACE) ? trace_step : NULL};
  Bytes contents;
  Error error;
  if (!file_read(arena, path, &contents, &error)) return complain(&error);
  if (strlen(contents.data) != contents.size)
    return error_set(&error, "%s is not a listing: it holds zero bytes", path), complain(&error);
  contents = file_normalise_text(arena, contents);
  if (!choose_target(arguments, contents.data, &emulator, &dispatch, &error)) return complain(&error);
  emulator.listing = listing_parse(arena, contents.data);
  Statement *entry =
      function ? listing_find(emulator.listing, function, strlen(function)) : emulator.listing->statements.at;
  if (!entry || !entry->text)
    return error_set(&error, function ? "%s has no code at the label %s" : "%s holds no instructions%s", path,
                     function ? function : ""),
           complain(&error);
  is_json = argument(arguments, OPTION_JSON);
  emulator_prepare(&emulator, entry);
  memcpy(before.scalar, emulator.waves->scalar, sizeof before.scalar);
  emulator_run(&emulator);
  return print_result(&emulator);
}

const Command command_run = {
    "run",
    "FILE.s",
    "execute one wave of a listing and print its registers",
    "Runs a listing, or a bare list of instructions, from zeroed registers and memory with all lanes on. It ends\n"
    "at s_endpgm, at a return, or after the last instruction. The GPU is the listing's own, else gfx900.\n"
    "Exits 1 for a missing wait, and 3 at an instruction that is not modelled.",
    TAKES(CPU) | TAKES(WAVE) | TAKES(FUNCTION) | TAKES(TRACE) | TAKES(JSON),
    1,
    1,
    run};
