// The values that one thread has had, in the forms in which registers hold them.
#include "oracle/interp/machine.h"

static bool has(const RefRun *run, const void *bytes, size_t size) {
  return map_get(&run->values, bytes, size);
}

static void note(Machine *machine, uint32_t word, size_t size) {
  if (!has(machine->run, &word, size))
    map_put(machine->arena, &machine->run->values, arena_copy(machine->arena, &word, size), size, machine);
}

static void note_cell(Machine *machine, u128 bits, unsigned width) {
  for (unsigned at = 0; at < width; at += 32) {
    note(machine, (uint32_t)(bits >> at), sizeof(uint32_t));
    note(machine, (uint32_t)(sext128(bits, width) >> at), sizeof(uint32_t));
  }
  if (width == 8 || width == 16) note(machine, (uint32_t)bits, sizeof(uint16_t));
}

void memento_note_operands(Machine *machine, const Thread *thread, const IrInstr *instr) {
  FOR_EACH (operand, instr->operands) {
    const Cell *cells = ir_cells(&thread->frame->context, operand);
    // The elements of a vector share registers.
    if (operand->type->kind == TYPE_VECTOR && operand->type->leaves && operand->type->element->bits == 8)
      for (uint64_t i = 0; i < operand->type->cells; i += 2)
        note(machine, (uint32_t)(cells[i].bits | (i + 1 < operand->type->cells ? cells[i + 1].bits << 8 : 0)),
             sizeof(uint16_t));
    for (uint64_t i = 0; operand->type->leaves && i < operand->type->cells; i++)
      if (cells[i].state != CELL_UNKNOWN)
        note_cell(machine, cells[i].bits, operand->type->leaves[i].type->bits);
  }
}

bool ref_has_value(const RefRun *run, uint32_t word, bool is_narrow) {
  uint16_t low = (uint16_t)word, high = (uint16_t)(word >> 16);
  return has(run, &word, sizeof word) ||
         (has(run, &low, sizeof low) && (is_narrow || !high || has(run, &high, sizeof high)));
}
