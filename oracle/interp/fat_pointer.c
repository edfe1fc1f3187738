#include "oracle/interp/fat_pointer.h"

#include "oracle/common/buffer.h"
#include "oracle/interp/intrinsic.h"

static void from_resource(const IntrinsicCall *call) {
  call->result[FAT_RESOURCE] = *argument(call, 0);
  call->result[FAT_OFFSET] = cell_of(0);
}

static bool only_moves_or_accesses(const IrInstr *instr) {
  return (instr->opcode >= OP_PHI && instr->opcode != OP_INTRINSIC) || instr->opcode == OP_SELECT ||
         instr->opcode == OP_GEP || instr->opcode == OP_EXTRACT_VALUE || instr->opcode == OP_INSERT_VALUE;
}

void fat_pointer_bind(IrInstr *instr) {
  static const IrIntrinsic cast = ALONE("addrspacecast", from_resource, 1, 0);
  bool gives_one = instr->type && ir_is_fat_pointer(instr->type), takes_one = false;
  FOR_EACH (operand, instr->operands) takes_one |= ir_is_fat_pointer(operand->type);
  if ((!gives_one && !takes_one) || instr->opcode == OP_UNSUPPORTED || only_moves_or_accesses(instr) ||
      str_equal(instr->name, "amdgcn.make.buffer.rsrc"))
    return;
  bool is_cast = gives_one && str_equal(instr->name, cast.name) &&
                 instr->operands.at[0].type->space == SPACE_BUFFER_RESOURCE;
  instr->opcode = is_cast ? OP_INTRINSIC : OP_UNSUPPORTED;
  instr->intrinsic = is_cast ? &cast : NULL;
  if (!is_cast) instr->name = "this use of a fat buffer pointer";
}

bool fat_pointer_resolve(Machine *machine, Access *access, const Cell *pointer, uint64_t size) {
  if (pointer[FAT_RESOURCE].state || pointer[FAT_OFFSET].state)
    return machine_undefined(machine, "an access through a poison pointer");
  uint32_t words[BUFFER_WORDS];
  memcpy(words, &pointer[FAT_RESOURCE].bits, sizeof words);
  BufferResource resource = buffer_decode(access->thread->frame->context.generation, words);
  BufferPlace place = {.offset = (uint32_t)pointer[FAT_OFFSET].bits};
  // AMDGPUUsage asks for a raw buffer.
  if (resource.stride || resource.element_size || resource.adds_lane)
    return machine_undefined(machine, "a fat pointer whose buffer is not raw");
  if (place.offset + size <= buffer_plain_end(&resource, 0)) {
    access->space = SPACE_GLOBAL;
    access->pointer = cell_pointer(resource.base + place.offset, CELL_DEFINED, pointer[FAT_RESOURCE].object);
    return true;
  }
  // The access may be split, and its parts then meet the range check one by one.
  if (place.offset + size > UINT32_MAX || buffer_is_in_range(&resource, place, 1))
    machine_undefined(machine, "a value that lies partly outside its buffer");
  return false;
}
