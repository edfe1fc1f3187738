#include "oracle/interp/resource.h"

#include "oracle/common/buffer.h"
#include "oracle/interp/intrinsic_access.h"

static bool is_words(const IrType *type, unsigned count) {
  return type->kind == TYPE_VECTOR && type->count == count && type->element->kind == TYPE_INT &&
         type->element->bits == 32;
}

static bool calls(const IrFunction *function, const char *part_of_name) {
  FOR_INSTRS (instr, function)
    if (instr->opcode == OP_INTRINSIC && strstr(instr->name, part_of_name)) return true;
  return false;
}

bool resource_is_likely(const IrFunction *function, const IrType *type) {
  if (is_words(type, IMAGE_WORDS)) return calls(function, ".image.");
  if (is_words(type, BUFFER_WORDS))
    return calls(function, "raw.buffer.") || calls(function, "struct.buffer.") ||
           calls(function, "raw.tbuffer.") || calls(function, "struct.tbuffer.") ||
           calls(function, ".s.buffer.") || calls(function, ".atomic.buffer.");
  return type->space == SPACE_BUFFER_RESOURCE || ir_is_fat_pointer(type);
}

// That of the first intrinsic that takes the value, or failing that of any.
static ImageDimension dimension_for(const IrFunction *function, uint32_t slot) {
  ImageDimension dimension = IMAGE_2D;
  FOR_INSTRS (instr, function) {
    if (!image_intrinsic_dimension(instr, &dimension)) continue;
    FOR_EACH (operand, instr->operands)
      if (!operand->constant && operand->slot == slot) return dimension;
  }
  return dimension;
}

void resource_invent(const Generation *generation, const IrFunction *function, const IrType *type,
                     uint32_t slot, Cell base, Cell *cells) {
  // Longer than the offsets that an instruction holds, and no power of two, so that an index is no offset.
  enum { STRIDE = 0x2010 };
  enum { FAT_START = 0x1100 };
  if (ir_is_fat_pointer(type)) {
    cells[FAT_OFFSET] = cell_of(FAT_START);
    return resource_invent(generation, &(IrFunction){0}, type->fields[FAT_RESOURCE], slot, base,
                           &cells[FAT_RESOURCE]);
  }
  uint32_t words[IMAGE_WORDS];
  if (is_words(type, IMAGE_WORDS)) {
    for (unsigned i = 0; i < IMAGE_WORDS; i++) words[i] = (uint32_t)hash_pair((uint64_t)base.bits, i);
    words[IMAGE_TYPE_WORD] &= mask64(IMAGE_TYPE_SHIFT);
    words[IMAGE_TYPE_WORD] |= (uint32_t)(IMAGE_FIRST_TYPE + dimension_for(function, slot))
                              << IMAGE_TYPE_SHIFT;
  } else {
    buffer_encode(generation, (uint64_t)base.bits, calls(function, ".struct.") ? STRIDE : 0, words);
  }
  for (uint64_t i = 0; i < type->cells; i++) {
    cells[i] = (Cell){.object = type->kind == TYPE_POINTER ? base.object : 0};
    memcpy(&cells[i].bits, words + i, type->store_size / type->cells);
  }
}
