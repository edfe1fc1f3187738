// The matrix intrinsics. Their operands are laid into registers, and the rest is the instruction's work.
#include "oracle/common/matrix.h"
#include "oracle/interp/intrinsic_access.h"

// A row's `detail` is its shape's number, and this if the halves that it does not write keep C's.
enum { IS_TIED = 1 << 16 };

// An argument, as the lanes' registers would hold it.
typedef struct {
  uint32_t bits[MATRIX_MAX_REGISTERS][MAX_WAVE_SIZE], open[MATRIX_MAX_REGISTERS][MAX_WAVE_SIZE];
  bool has_open;
} Registers;

// The places of the arguments; 0 for an index or a scale that it lacks.
typedef struct {
  size_t matrices[MATRIX_ROLES], index, scales[2];
} Arguments;

// A scalar before a matrix is its sign or its modifier. Two hints follow them, and for integers the clamp.
static bool read_newer_modifiers(const IntrinsicCall *call, MatrixOperation *operation,
                                 Arguments *arguments) {
  size_t next = 0, count = call->instr->operands.count;
  for (MatrixRole role = 0; role < MATRIX_ROLES; role++) {
    unsigned modifier =
        next < count && argument_type(call, next)->kind != TYPE_VECTOR ? immediate(call, next++) : 0;
    operation->neg_lo |= (modifier & 1) << role;
    operation->neg_hi |= (modifier >> 1 & 1) << role;
    arguments->matrices[role] = next++;
  }
  operation->clamps = next + 2 < count && immediate(call, next + 2);
  return next <= count;
}

// Returns false if there are too few.
static bool read_modifiers(const IntrinsicCall *call, MatrixOperation *operation, Arguments *arguments) {
  const MatrixShape *shape = operation->shape;
  bool is_wmma = shape->flags & MATRIX_WMMA, has_signs = is_wmma && matrix_is_integer(shape);
  size_t next = 0, count = call->instr->operands.count;
  if (has_signs && count < MATRIX_ROLES + 2) return false;
  if (gpu_has(operation->generation, GPU_WMMA_MODIFIERS))
    return read_newer_modifiers(call, operation, arguments);
  for (MatrixRole role = 0; role < MATRIX_ROLES; role++) {
    if (has_signs && role != MATRIX_C) operation->neg_lo |= immediate(call, next++) << role;
    arguments->matrices[role] = next++;
  }
  if (shape->flags & MATRIX_SPARSE) arguments->index = next++;
  unsigned rest[6] = {0};
  for (size_t i = 0; i < COUNT_OF(rest) && next + i < count; i++) rest[i] = immediate(call, next + i);
  if (is_wmma) {
    operation->clamps = has_signs && rest[0];
    operation->uses_high_halves = !has_signs && rest[0];
    return next <= count;
  }
  operation->cbsz = rest[0];
  if (!(shape->flags & MATRIX_SCALED)) {
    operation->abid = rest[1];
    operation->blgp = shape->flags & MATRIX_SPARSE ? 0 : rest[2];
    return next + 2 <= count;
  }
  operation->blgp = rest[1];
  for (MatrixRole role = MATRIX_A; role <= MATRIX_B; role++) {
    operation->scale_bytes[role] = rest[2 + 2 * role] % 4;
    arguments->scales[role] = next + 3 + 2 * role;
  }
  return next + COUNT_OF(rest) <= count;
}

// Bits beyond the argument's own are open.
static void read_registers(const IntrinsicCall *call, size_t index, unsigned count, Registers *registers) {
  const IrType *type = argument_type(call, index);
  unsigned width = ir_scalar_type(type)->bits,
           cells = (unsigned)MIN(type->cells, 32 * count / MAX(width, 1u));
  memset(registers->bits, 0, count * sizeof registers->bits[0]);
  memset(registers->open, 0, count * sizeof registers->open[0]);
  registers->has_open = cells * width < 32 * count;
  FOR_LANES (lane, call->lanes) {
    const Cell *given = argument_in_lane(call, lane, index);
    for (unsigned i = 0, at = 0; i < cells; i++, at += width) {
      uint64_t bits = (uint64_t)given[i].bits, open = given[i].state == CELL_DEFINED ? 0 : mask64(width);
      registers->has_open |= open != 0;
      registers->bits[at / 32][lane] |= (uint32_t)((bits & ~open) << at % 32);
      registers->open[at / 32][lane] |= (uint32_t)(open << at % 32);
      if (width <= 32) continue;
      registers->bits[at / 32 + 1][lane] = (uint32_t)((bits & ~open) >> 32);
      registers->open[at / 32 + 1][lane] = (uint32_t)open;
    }
    for (unsigned at = cells * width; at < 32 * count; at = (at | 31) + 1)
      registers->open[at / 32][lane] |= UINT32_MAX << at % 32;
  }
}

// A matrix, and how far the machine's items may be from it: 0 for one that is exact, NaN for one that is
// open.
typedef struct {
  MatrixItems values, errors;
  bool has_errors;
} Matrix;

static void clear_errors(Matrix *matrix) {
  if (!matrix->has_errors) memset(&matrix->errors, 0, sizeof matrix->errors);
  matrix->has_errors = true;
}

static void read_matrix(const IntrinsicCall *call, const MatrixOperation *operation, MatrixRole role,
                        size_t index, Matrix *matrix) {
  MatrixPacking packing = matrix_packing(operation, role);
  Registers registers;
  read_registers(call, index, packing.registers, &registers);
  const uint32_t *bits[MATRIX_MAX_REGISTERS], *open[MATRIX_MAX_REGISTERS];
  for (unsigned i = 0; i < packing.registers; i++) bits[i] = registers.bits[i], open[i] = registers.open[i];
  matrix_unpack(operation, role, bits, &matrix->values);
  matrix->has_errors = false;
  if (!registers.has_open) return;
  clear_errors(matrix);
  for (unsigned item = 0; item < packing.items; item++)
    FOR_LANES (lane, call->lanes)
      if (matrix_item_bits(&packing, open, item, (unsigned)lane)) matrix->errors.at[item][lane] = NAN;
}

// An index or a scale. Where its `needed` bits are open, so is the line of `matrix` that the lane holds.
static void read_dwords(const IntrinsicCall *call, size_t index, uint32_t needed, Matrix *matrix,
                        uint32_t *dwords) {
  Registers registers;
  read_registers(call, index, 1, &registers);
  memcpy(dwords, registers.bits[0], sizeof registers.bits[0]);
  FOR_LANES (lane, call->lanes) {
    if (!(registers.open[0][lane] & needed)) continue;
    clear_errors(matrix);
    matrix->errors.at[0][lane] = NAN;
  }
}

// Scales that are both the constant 0 ask for the instruction without scales. So a 0 that the compiler may or
// may not see has two meanings.
static bool read_scales(const IntrinsicCall *call, const Arguments *arguments, MatrixOperation *operation,
                        Matrix *matrices, uint32_t (*dwords)[MAX_WAVE_SIZE]) {
  bool is_constant = true, is_zero = true;
  for (MatrixRole role = MATRIX_A; role <= MATRIX_B; role++) {
    read_dwords(call, arguments->scales[role], UINT32_MAX, &matrices[role], dwords[role]);
    is_constant &= call->instr->operands.at[arguments->scales[role]].constant != NULL;
    FOR_LANES (lane, call->lanes) is_zero &= !dwords[role][lane];
  }
  for (MatrixRole role = MATRIX_A; !is_zero && role <= MATRIX_B; role++)
    operation->scales[role] = dwords[role];
  return !is_zero || is_constant || machine_undefined(call->machine, "matrix scales that are all zero");
}

// Adds to C's errors what those of A and B cause: |A| dB + dA (|B| + dB).
static void spread_errors(const MatrixOperation *operation, Matrix *matrices) {
  Matrix *a = &matrices[MATRIX_A], *b = &matrices[MATRIX_B], *c = &matrices[MATRIX_C];
  if (!a->has_errors && !b->has_errors) return;
  clear_errors(c);
  for (MatrixRole role = MATRIX_A; role <= MATRIX_B; role++) {
    Matrix *matrix = &matrices[role];
    for (unsigned item = matrix_packing(operation, role).items; item--;)
      for (unsigned lane = 0; lane < operation->wave_size; lane++)
        matrix->values.at[item][lane] = fabs(matrix->values.at[item][lane]) +
                                        (role == MATRIX_B && b->has_errors ? b->errors.at[item][lane] : 0);
  }
  if (b->has_errors) matrix_accumulate(operation, &a->values, &b->errors, &c->errors);
  if (a->has_errors) matrix_accumulate(operation, &a->errors, &b->values, &c->errors);
}

static void write_result(const IntrinsicCall *call, const MatrixOperation *operation, size_t addend,
                         const Matrix *sum) {
  MatrixPacking packing = matrix_packing(operation, MATRIX_C);
  const IrType *type = call->instr->type;
  bool is_float = ir_scalar_type(type)->kind == TYPE_FLOAT;
  unsigned first = packing.first_bit / packing.bits, step = packing.spacing / packing.bits;
  uint64_t bits[MATRIX_MAX_ITEMS][MAX_WAVE_SIZE];
  for (unsigned item = 0; item < packing.items; item++)
    matrix_round(operation, sum->values.at[item], bits[item]);
  FOR_LANES (lane, call->lanes) {
    Cell *result = result_in_lane(call, lane);
    for (uint64_t i = !first; step > 1 && i < type->cells; i += step)
      result[i] = call->detail & IS_TIED ? argument_in_lane(call, lane, addend)[i] : cell_unknown();
    for (unsigned item = 0; item < packing.items; item++) {
      Cell *cell = &result[first + item * step];
      *cell = cell_of(bits[item][lane]);
      if (isnan(sum->values.at[item][lane])) cell->state = is_float ? CELL_ANY_NAN : CELL_UNKNOWN;
      if (sum->has_errors && sum->errors.at[item][lane] != 0) *cell = cell_unknown();
    }
  }
}

static bool fits_result(const IntrinsicCall *call, const MatrixOperation *operation, size_t addend) {
  MatrixPacking packing = matrix_packing(operation, MATRIX_C);
  const IrType *type = call->instr->type;
  return type == argument_type(call, addend) && type->bits == 32 * packing.registers &&
         ir_scalar_type(type)->bits == packing.bits;
}

static void multiply(const IntrinsicCall *call) {
  if (!leads_wave(call)) return;
  MatrixOperation operation = {&matrix_shapes[call->detail & ~IS_TIED], generation_of(call),
                               dispatch_of(call)->wave_size};
  Arguments arguments = {0};
  if (!read_modifiers(call, &operation, &arguments) || !matrix_is_defined(&operation) ||
      !fits_result(call, &operation, arguments.matrices[MATRIX_C]))
    return (void)machine_stop(call->machine, REF_UNSUPPORTED,
                              "a matrix operation with these modifiers or types");
  // The instruction would also read and overwrite the registers of the other lanes.
  if (call->lanes != mask64(operation.wave_size))
    return (void)machine_undefined(call->machine, "a matrix operation by a part of a wave");
  Matrix matrices[MATRIX_ROLES];
  uint32_t dwords[2][MAX_WAVE_SIZE];
  for (MatrixRole role = 0; role < MATRIX_ROLES; role++)
    read_matrix(call, &operation, role, arguments.matrices[role], &matrices[role]);
  if (arguments.index) {
    read_dwords(call, arguments.index, matrix_index_bits(&operation), &matrices[MATRIX_A], dwords[0]);
    operation.indices = dwords[0];
  }
  if (arguments.scales[0] && !read_scales(call, &arguments, &operation, matrices, dwords)) return;
  matrix_accumulate(&operation, &matrices[MATRIX_A].values, &matrices[MATRIX_B].values,
                    &matrices[MATRIX_C].values);
  spread_errors(&operation, matrices);
  write_result(call, &operation, arguments.matrices[MATRIX_C], &matrices[MATRIX_C]);
}

bool matrix_intrinsic_named(const char *name, IrIntrinsic *row) {
  const char *stem = str_after(name, "amdgcn.");
  for (unsigned number = 0; stem && number < matrix_shape_count; number++) {
    const char *rest = str_after(stem, matrix_shapes[number].name);
    if (!rest || (*rest && !str_equal(rest, ".tied"))) continue;
    *row = (IrIntrinsic)WAVE(name, multiply, MATRIX_ROLES, number | (*rest ? IS_TIED : 0));
    row->multiplies_matrices = true;
    return true;
  }
  return false;
}

bool ref_multiplies_matrices(const IrFunction *function) {
  FOR_INSTRS (instr, function)
    if (instr->opcode == OP_INTRINSIC && instr->intrinsic->multiplies_matrices) return true;
  return false;
}
