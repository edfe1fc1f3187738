// The matrix instructions. They work on all lanes, whatever EXEC says.
#include "oracle/common/matrix.h"
#include "oracle/emu/memory_ops.h"

enum { RESULT, FIRST_SOURCE, THIRD_SOURCE = 3, FIRST_SCALE };

static MatrixOperation read_modifiers(const Wave *wave, const Instr *instr) {
  const Modifiers *modifiers = &instr->modifiers;
  MatrixOperation operation = {.shape = &matrix_shapes[instr->definition->detail],
                               .generation = wave->emulator->generation,
                               .wave_size = wave->size,
                               .cbsz = modifier_number(instr, "cbsz"),
                               .abid = modifier_number(instr, "abid"),
                               .blgp = modifier_number(instr, "blgp") | modifier_number(instr, "neg"),
                               .neg_lo = (unsigned)modifiers->neg_lo,
                               .neg_hi = (unsigned)modifiers->neg_hi,
                               .index_key = modifier_number(instr, "index_key"),
                               .clamps = modifiers->flags & MOD_CLAMP,
                               .uses_high_halves = modifiers->op_sel >> MATRIX_C & 1};
  for (MatrixRole role = MATRIX_A; role <= MATRIX_B; role++)
    operation.scale_bytes[role] = (modifiers->op_sel >> role & 1) + 2 * (modifiers->op_sel_hi >> role & 1);
  return operation;
}

// A constant is the value of every element.
static void read_constant(Wave *wave, const MatrixOperation *operation, const Operand *operand,
                          MatrixItems *items) {
  MatrixPacking packing = matrix_packing(operation, MATRIX_C);
  FloatFormat format =
      matrix_is_integer(operation->shape) ? FLOAT_SINGLE : matrix_result_format(operation->shape);
  uint64_t bits = wave_read_scalar(wave, operand, (ValueType){VALUE_FLOAT, packing.bits, format});
  for (unsigned width = packing.bits; width < 64; width *= 2) bits = (bits & mask64(width)) | bits << width;
  uint32_t halves[2][MAX_WAVE_SIZE];
  for (unsigned lane = 0; lane < wave->size; lane++)
    halves[0][lane] = (uint32_t)bits, halves[1][lane] = (uint32_t)(bits >> 32);
  const uint32_t *registers[MATRIX_MAX_REGISTERS];
  for (unsigned i = 0; i < packing.registers; i++) registers[i] = halves[i % 2];
  matrix_unpack(operation, MATRIX_C, registers, items);
}

static void read_matrix(Wave *wave, const MatrixOperation *operation, MatrixRole role, const Operand *operand,
                        MatrixItems *items) {
  if (role == MATRIX_C && (operand->kind == OPERAND_INTEGER || operand->kind == OPERAND_FLOAT))
    return read_constant(wave, operation, operand, items);
  const uint32_t *registers[MATRIX_MAX_REGISTERS];
  for (unsigned i = matrix_packing(operation, role).registers; i--;)
    registers[i] = wave_read_vector(wave, operand, i);
  matrix_unpack(operation, role, registers, items);
}

void execute_multiply_matrices(Wave *wave, const Instr *instr) {
  const Operand *operands = instr->operands;
  MatrixOperation operation = read_modifiers(wave, instr);
  if (!matrix_is_defined(&operation)) return wave_unmodelled(wave, instr, "these modifiers");
  bool is_sparse = operation.shape->flags & MATRIX_SPARSE;
  if (is_sparse) operation.indices = wave_read_vector(wave, &operands[THIRD_SOURCE], 0);
  for (MatrixRole role = MATRIX_A; operation.shape->flags & MATRIX_SCALED && role <= MATRIX_B; role++)
    operation.scales[role] = wave_read_vector(wave, &operands[FIRST_SCALE + role], 0);
  MatrixItems items[MATRIX_ROLES];
  for (MatrixRole role = 0; role < MATRIX_ROLES; role++)
    read_matrix(wave, &operation, role,
                &operands[is_sparse && role == MATRIX_C ? RESULT : FIRST_SOURCE + role], &items[role]);
  matrix_accumulate(&operation, &items[MATRIX_A], &items[MATRIX_B], &items[MATRIX_C]);
  uint32_t *registers[MATRIX_MAX_REGISTERS];
  for (unsigned i = matrix_packing(&operation, MATRIX_C).registers; i--;)
    registers[i] = wave_write_vector(wave, &operands[RESULT], i);
  matrix_pack(&operation, &items[MATRIX_C], registers);
}
