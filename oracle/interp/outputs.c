// What a function gives out, as far as its text shows. A run that compares none of it has checked nothing.
#include "oracle/interp/intrinsic.h"

bool ref_is_store(const IrInstr *instr) {
  if (instr->opcode == OP_INTRINSIC)
    return instr->type->kind == TYPE_VOID && instr->intrinsic->run && !instr->intrinsic->is_hint;
  return instr->opcode == OP_STORE || instr->opcode == OP_RMW || instr->opcode == OP_CMPXCHG;
}

// Local memory ends with its kernel, as private memory does.
static bool is_lost_at_end(const IrInstr *instr, bool is_in_kernel) {
  size_t pointer = instr->opcode == OP_STORE;
  AddressSpace space = pointer < instr->operands.count ? instr->operands.at[pointer].type->space : SPACE_FLAT;
  return space == SPACE_PRIVATE || (space == SPACE_LOCAL && is_in_kernel && instr->opcode != OP_INTRINSIC);
}

static bool has_effects(Arena *arena, const IrModule *module, const IrFunction *function, bool is_in_kernel,
                        Map *seen) {
  if (!function->blocks.count) return !function->may_lack_effect;
  if (map_find(seen, function->name)) return false;
  map_set(arena, seen, function->name, function);
  FOR_INSTRS (instr, function) {
    if (instr->opcode == OP_UNSUPPORTED || (ref_is_store(instr) && !is_lost_at_end(instr, is_in_kernel)))
      return true;
    if (instr->opcode != OP_CALL) continue;
    const IrFunction *callee = ir_function_at(module, instr->operands.at[instr->operands.count - 1].constant);
    if (!callee || has_effects(arena, module, callee, is_in_kernel, seen)) return true;
  }
  return false;
}

bool ref_has_outputs(Arena *arena, const IrModule *module, const IrFunction *function) {
  return function->result->cells ||
         has_effects(arena, module, function, function->convention == CONVENTION_KERNEL, &(Map){0});
}
