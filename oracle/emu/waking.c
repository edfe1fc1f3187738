#include "oracle/emu/waking.h"

// A loop gathers the lanes that leave it in a register that starts as 0, and turns them on again at its end.
// For each register this has the lanes that it may hold: those that have run since then, or else all of the
// wave's.
typedef struct {
  uint64_t entered, allowed[SCALAR_REGISTERS];
} Masks;

static bool reads(const Instr *instr, unsigned reg) {
  for (unsigned i = instr->definition->results; i < instr->operand_count; i++)
    if (instr->operands[i].kind == OPERAND_SCALAR && instr->operands[i].reg == reg) return true;
  return false;
}

static void note_step(Masks *masks, const TraceStep *step, uint64_t exec_after) {
  const Instr *instr = step->statement->decoded;
  const Operand *result = instr->operands, *source = result + 1;
  bool clears = str_after(instr->mnemonic, "s_mov_") && source->kind == OPERAND_INTEGER && !source->integer;
  for (; result < instr->operands + instr->definition->results; result++)
    for (unsigned i = 0; result->kind == OPERAND_SCALAR && i < result->count; i++)
      if (result->reg + i < SCALAR_REGISTERS &&
          !(str_after(instr->mnemonic, "s_or_b") && reads(instr, result->reg)))
        masks->allowed[result->reg + i] = clears ? step->exec : masks->entered;
  if (exec_after & ~step->exec)
    FOR_ARRAY (allowed, masks->allowed) *allowed |= exec_after & masks->entered;
}

// Whole-wave code turns lanes on too, but by a constant or a complement.
const Statement *waking_find(const Wave *wave) {
  Masks masks = {wave->trace.count ? wave->trace.at[0].exec : 0};
  FOR_ARRAY (allowed, masks.allowed) *allowed = masks.entered;
  for (size_t i = 1; i < wave->trace.count; i++) {
    const TraceStep *step = &wave->trace.at[i - 1];
    uint64_t woken = wave->trace.at[i].exec & ~step->exec;
    const Instr *instr = step->statement->decoded;
    const Operand *mask = &instr->operands[MAX(instr->operand_count, 1) - 1];
    if (!(step->exec & ~masks.entered) && str_after(instr->mnemonic, "s_or_") &&
        mask->kind == OPERAND_SCALAR && woken & ~masks.allowed[mask->reg])
      return step->statement;
    note_step(&masks, step, wave->trace.at[i].exec);
  }
  return NULL;
}
