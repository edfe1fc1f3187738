// What a function gives out, as far as its text shows. A run that compares none of it has checked nothing.
#include "oracle/interp/intrinsic.h"

bool ref_is_store(const IrInstr *instr) {
  if (instr->opcode == OP_INTRINSIC)
    return instr->type->kind == TYPE_VOID && instr->intrinsic->run && !instr->intrinsic->is_hint;
  return instr->opcode == OP_STORE || instr->opcode == OP_RMW || instr->opcode == OP_CMPXCHG;
}

static bool stays_private(const IrInstr *instr) {
  size_t pointer = instr->opcode == OP_STORE;
  return pointer < instr->operands.count && instr->operands.at[pointer].type->space == SPACE_PRIVATE;
}

static bool has_effects(Arena *arena, const IrModule *module, const IrFunction *function, Map *seen) {
  if (!function->blocks.count) return !function->may_lack_effect;
  if (map_find(seen, function->name)) return false;
  map_set(arena, seen, function->name, function);
  FOR_INSTRS (instr, function) {
    if (instr->opcode == OP_UNSUPPORTED || (ref_is_store(instr) && !stays_private(instr))) return true;
    if (instr->opcode != OP_CALL) continue;
    const IrFunction *callee = ir_function_at(module, instr->operands.at[instr->operands.count - 1].constant);
    if (!callee || has_effects(arena, module, callee, seen)) return true;
  }
  return false;
}

bool ref_has_outputs(Arena *arena, const IrModule *module, const IrFunction *function) {
  return function->result->cells || has_effects(arena, module, function, &(Map){0});
}
