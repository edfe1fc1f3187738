#include "oracle/launch/strays.h"

// A constant, and a mask of lanes, stand for no one value. Nor does a scalar load, which is widened and
// merged.
static bool may_stray(const Instr *instr, const Operand *result) {
  if (instr->definition->memory.action == ACTION_LOAD && result->kind == OPERAND_SCALAR) return false;
  bool has_source = instr->definition->memory.action == ACTION_LOAD;
  for (unsigned i = instr->definition->results; i < instr->operand_count; i++)
    has_source |= instr->operands[i].kind == OPERAND_VECTOR || instr->operands[i].kind == OPERAND_SCALAR;
  return has_source &&
         (result->kind == OPERAND_VECTOR || (result->kind == OPERAND_SCALAR && *instr->mnemonic == 's'));
}

static void mark_step(Wave *wave) {
  const Trial *trial = wave->emulator->step_context;
  unsigned thread = trial->plan.suspect - 1, lane = thread % wave->size;
  if (wave->index != thread / wave->size) return;
  bool strays = false;
  for (const Instr *instr = wave->current->decoded; instr; instr = instr->partner) {
    const Operand *result = instr->operands;
    for (unsigned i = 0; instr->definition->results && may_stray(instr, result) && i < result->count; i++) {
      uint32_t word = result->kind == OPERAND_VECTOR ? wave_vector(wave, result->reg + i)[lane]
                                                     : wave->scalar[result->reg + i];
      bool is_high = result->part && strstr(wave->current->text, ".h,");
      strays |= !ref_has_value(trial->ref, is_high ? word >> 16 : word,
                               str_ends_with(instr->mnemonic, "16") || is_high);
    }
  }
  while (wave->strays.count < wave->trace.count) VEC_PUSH(trial->arena, wave->strays, strays);
}

void strays_install(Trial *trial) {
  trial->emulator.after_step = mark_step;
  trial->emulator.step_context = trial;
}
