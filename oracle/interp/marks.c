#include "oracle/interp/marks.h"

#include "oracle/interp/intrinsic.h"

typedef struct {
  Arena *arena;
  IrInstr **definitions; // by slot
  VEC(IrInstr *) work;
} Slice;

static IrInstr *definition_of(const Slice *slice, const IrValue *value) {
  return value->constant || !value->type->cells ? NULL : slice->definitions[value->slot];
}

static void steer_by(Slice *slice, const IrValue *value) {
  IrInstr *instr = definition_of(slice, value);
  if (!instr || instr->is_steering || ir_scalar_type(value->type)->kind == TYPE_FLOAT) return;
  instr->is_steering = true;
  VEC_PUSH(slice->arena, slice->work, instr);
}

static size_t first_steering_operand(const IrInstr *instr) {
  if (instr->opcode == OP_GEP || instr->opcode == OP_BRANCH || instr->opcode == OP_SWITCH) return 0;
  // A buffer's offsets come after its resource, and its data before.
  for (size_t i = 0;
       instr->opcode == OP_INTRINSIC && strstr(instr->name, "buffer.") && i < instr->operands.count; i++)
    if (instr->operands.at[i].type->kind == TYPE_POINTER) return i + 1;
  return instr->operands.count;
}

static void mark_steering(Slice *slice, IrFunction *function) {
  FOR_INSTRS (instr, function)
    for (size_t i = first_steering_operand(instr); i < instr->operands.count; i++)
      steer_by(slice, &instr->operands.at[i]);
  while (slice->work.count) {
    const IrInstr *instr = slice->work.at[--slice->work.count];
    FOR_EACH (operand, instr->operands) steer_by(slice, operand);
  }
}

static LaneRole role_of(const IrInstr *instr) {
  return instr->opcode == OP_INTRINSIC ? instr->intrinsic->role : LANES_OWN;
}

static void mark_whole_wave(Slice *slice, IrFunction *function) {
  FOR_INSTRS (instr, function)
    if (role_of(instr) == LANES_WIDENED) VEC_PUSH(slice->arena, slice->work, instr);
  while (slice->work.count) {
    const IrInstr *user = slice->work.at[--slice->work.count];
    // The value for the active lanes is computed by them alone.
    for (size_t i = role_of(user) == LANES_FILLED; i < user->operands.count; i++) {
      IrInstr *instr = definition_of(slice, &user->operands.at[i]);
      if (!instr || instr->is_whole_wave) continue;
      instr->is_whole_wave = true;
      VEC_PUSH(slice->arena, slice->work, instr);
    }
  }
}

static uint32_t weight_of(const IrInstr *instr) {
  enum { MOST_CELLS = 1 << 16, LOOP = 128 };
  uint64_t cells = MAX(instr->type->cells, (uint64_t)1), bits = ir_scalar_type(instr->type)->bits;
  FOR_EACH (operand, instr->operands)
    cells = MAX(cells, operand->type->cells), bits = MAX(bits, (uint64_t)ir_scalar_type(operand->type)->bits);
  bool becomes_loop = instr->opcode == OP_ELEMENTWISE && (bits > 64 || str_equal(instr->name, "frem"));
  return (uint32_t)MIN(cells, (uint64_t)MOST_CELLS) * (becomes_loop ? LOOP : 1);
}

static bool may_part_lanes(const IrInstr *instr) {
  FOR_EACH (operand, instr->operands)
    if (ir_is_fat_pointer(operand->type) || ir_scalar_type(operand->type)->bits > 64) return true;
  bool has_index = (instr->opcode == OP_EXTRACT_ELEMENT || instr->opcode == OP_INSERT_ELEMENT) &&
                   !instr->operands.at[instr->operands.count - 1].constant;
  // An alloca may become a vector.
  bool is_private = instr->opcode == OP_GEP && instr->type->space == SPACE_PRIVATE;
  return has_index || is_private || str_equal(instr->name, "frem") || instr->opcode == OP_ALLOCA ||
         (instr->opcode >= OP_RMW && instr->opcode <= OP_INTRINSIC);
}

void marks_add(Arena *arena, IrFunction *function) {
  Slice slice = {arena, ARENA_NEW(arena, IrInstr *, function->cells + 1)};
  FOR_INSTRS (instr, function) {
    if (instr->type->cells && instr->type->leaves) slice.definitions[instr->slot] = instr;
    instr->weight = weight_of(instr);
    instr->may_part_lanes = may_part_lanes(instr);
  }
  mark_steering(&slice, function);
  mark_whole_wave(&slice, function);
}
