#include "oracle/launch/external.h"

#include "oracle/emu/wave.h"

static uint32_t read_part(Wave *wave, const Target *target, const ValuePart *part, unsigned lane) {
  if (part->kind == PLACE_SGPR) return wave->scalar[part->index];
  if (part->kind == PLACE_VGPR) return wave_vector(wave, part->index)[lane];
  uint32_t value, stack = wave->scalar[SGPR_STACK_POINTER] / (target->has_flat_scratch ? 1 : wave->size);
  memory_read(&wave->emulator->memory, location_private(wave->index * wave->size + lane, stack + part->index),
              &value, sizeof value);
  return value;
}

static uint64_t digest_of_call(Wave *wave, const Target *target, const IrFunction *callee,
                               const Placement *placement, unsigned lane) {
  Cell *cells = ARENA_NEW(wave->emulator->arena, Cell, callee->cells + 1);
  FOR_EACH (part, placement->arguments) {
    uint32_t bits = convention_part_bits(part, read_part(wave, target, part, lane));
    for (unsigned i = 0; i < part->cells; i++)
      cells[part->cell + i].bits |= (u128)(bits >> 16 * i) << part->shift & mask128(part->scalar->bits);
  }
  uint64_t digest = ref_call_digest(callee, cells);
  // A wrong extension is a wrong argument. In memory, a caller need not write more than the value's own
  // bytes.
  FOR_EACH (part, placement->arguments) {
    uint32_t known, wanted = convention_part_value(part, cells, &known);
    digest += part->extension && part->kind != PLACE_STACK && wanted != read_part(wave, target, part, lane);
  }
  return digest;
}

static void clobber_registers(Wave *wave, const Target *target, IrConvention convention) {
  unsigned salt = (unsigned)wave->trace.count << 10;
  for (unsigned reg = target->has_flat_scratch ? 0 : INPUT_PACKET; reg < REG_TTMP; reg++)
    if (reg >= SGPR_COUNT || !convention_saves_sgpr(target, convention, reg))
      wave->scalar[reg] = wave_junk(wave, salt + reg, MAX_WAVE_SIZE);
  for (unsigned reg = 0; reg < VECTOR_REGISTERS; reg++)
    FOR_LANES (lane, wave->vector[reg] && !convention_saves_vgpr(target, reg) ? wave_exec(wave) : 0)
      wave->vector[reg][lane] = wave_junk(wave, salt + reg, (unsigned)lane);
}

static void call_stand_in(Wave *wave, uint64_t number, void *context) {
  Trial *trial = context;
  const Program *program = trial->program;
  const IrFunction *callee =
      number < program->module->globals.count ? program->module->globals.at[number]->function : NULL;
  if (!callee) return wave_stop(wave, EMULATOR_BAD_JUMP, "it jumps to an address that holds no code");
  Placement placement =
      convention_place(trial->arena, &program->target, program->module, callee, FIELD_UNKNOWN);
  if (placement.problem) return wave_stop(wave, EMULATOR_UNMODELLED, placement.problem);
  uint64_t return_address = wave_pair(wave, SGPR_RETURN_ADDRESS), digests[MAX_WAVE_SIZE];
  if (return_address - OUTSIDE_ADDRESS < OUTSIDE_SIZE)
    return wave_stop(wave, EMULATOR_BAD_JUMP, "it passes a return address that holds no code");
  waits_enter_function(wave);
  FOR_LANES (lane, wave_exec(wave)) {
    digests[lane] = digest_of_call(wave, &program->target, callee, &placement, (unsigned)lane);
    VEC_PUSH(trial->arena, trial->outside_calls[wave->index * wave->size + lane],
             (OutsideCall){callee, digests[lane], wave->current});
  }
  clobber_registers(wave, &program->target, callee->convention);
  Cell *result = ARENA_NEW(trial->arena, Cell, callee->result->cells + 1);
  FOR_LANES (lane, wave_exec(wave)) {
    ref_call_result(callee, digests[lane], result);
    FOR_EACH (part, placement.results) {
      uint32_t known, value = convention_part_value(part, result, &known);
      wave_vector(wave, part->index)[lane] =
          (value & known) | (wave_junk(wave, part->index, (unsigned)lane) & ~known);
    }
  }
  wave_jump(wave, return_address);
}

void external_install(Trial *trial) {
  const IrModule *module = trial->program->module;
  for (size_t i = 0; i < module->globals.count; i++) {
    const IrFunction *function = module->globals.at[i]->function;
    if (function && !function->blocks.count && !str_after(function->name, "llvm."))
      map_set(trial->arena, &trial->emulator.variables, function->name,
              (const void *)(uintptr_t)(OUTSIDE_ADDRESS + i * OUTSIDE_SPACING));
  }
  trial->outside_calls = ARENA_NEW(trial->arena, OutsideCalls, dispatch_threads(&trial->dispatch));
  trial->emulator.call_outside = call_stand_in;
  trial->emulator.context = trial;
}
