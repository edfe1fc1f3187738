// Chains of matrix products, of any shape that the GPU has, and hints on how to schedule them.
#include "oracle/common/matrix.h"
#include "fuzz/gen/operations.h"

static const MatrixShape *choose_shape(const Builder *builder, unsigned number) {
  VEC(const MatrixShape *) shapes = {0};
  for (const MatrixShape *shape = matrix_shapes; shape < matrix_shapes + matrix_shape_count; shape++)
    // Only the scaled form of those that choose their elements has an intrinsic.
    if (gpu_has(builder->generation, shape->gpus) &&
        (shape->elements[MATRIX_A] != ELEMENT_CHOSEN || shape->flags & MATRIX_SCALED))
      VEC_PUSH(builder->arena, shapes, shape);
  return shapes.count ? shapes.at[number % shapes.count] : NULL;
}

static Type type_of(const MatrixOperation *operation, MatrixRole role) {
  const MatrixShape *shape = operation->shape;
  MatrixElement element = shape->elements[role];
  unsigned bits = 32 * matrix_packing(operation, role).registers;
  bool is_bfloat = element == ELEMENT_BF16 && shape->gpus == GPUS_ONLY(GFX950);
  Type type = element == ELEMENT_F16 || element == ELEMENT_BF16
                  ? (Type){16, .is_float = element == ELEMENT_F16 || is_bfloat, is_bfloat}
              : element == ELEMENT_F32 || element == ELEMENT_XF32 ? F32
              : element == ELEMENT_F64                            ? (Type){64, .is_float = true}
              : bits == 64 && !shape->flags                       ? I64
                                                                  : I32;
  return type_with_lanes(type, bits > type.bits ? bits / type.bits : 0);
}

static void choose_modifiers(MatrixOperation *operation, Rng *rng) {
  enum { FORMATS = ELEMENT_CHOSEN };
  const MatrixOperation plain = *operation;
  bool is_scaled = plain.shape->flags & MATRIX_SCALED;
  if (plain.shape->flags & MATRIX_WMMA || !(is_scaled || rng_one_in(rng, 4))) return;
  operation->cbsz = rng_below(rng, is_scaled ? FORMATS : 3);
  operation->abid = is_scaled ? 0 : rng_below(rng, 1u << operation->cbsz);
  operation->blgp = plain.shape->flags & MATRIX_SPARSE ? 0 : rng_below(rng, is_scaled ? FORMATS : 8);
  if (!matrix_is_defined(operation)) *operation = plain;
}

static Value multiply(Builder *builder, const MatrixOperation *operation, const Value *matrices, Rng *rng) {
  const MatrixShape *shape = operation->shape;
  bool is_wmma = shape->flags & MATRIX_WMMA, has_signs = is_wmma && matrix_is_integer(shape),
       is_sparse = shape->flags & MATRIX_SPARSE;
  const char *name = builder_format(builder, "amdgcn.%s", shape->name);
  VEC(Value) arguments = {0};
#define ADD(value) VEC_PUSH(builder->arena, arguments, value)
  for (MatrixRole role = 0; role < MATRIX_ROLES; role++) {
    if (has_signs && role != MATRIX_C) ADD(constant_of(builder, I1, rng_one_in(rng, 2)));
    ADD(matrices[role]);
    // LLVM puts the suffixes of an overloaded intrinsic right, so they only have to differ.
    if (is_wmma || shape->flags & MATRIX_SCALED) name = mangled(builder, name, matrices[role].type);
  }
  if (is_sparse) ADD(new_input(builder, I32, false));
  if (has_signs) ADD(constant_of(builder, I1, rng_one_in(rng, 2)));
  if (is_wmma && !is_sparse && matrices[MATRIX_C].type.bits == 16)
    ADD(constant_of(builder, I1, builder->generation->id == GFX11 && rng_one_in(rng, 2)));
  if (!is_wmma) ADD(int_constant(builder, operation->cbsz));
  if (!is_wmma && !(shape->flags & MATRIX_SCALED)) ADD(int_constant(builder, operation->abid));
  if (!is_wmma && !is_sparse) ADD(int_constant(builder, operation->blgp));
  for (int i = 0; i < 2 && shape->flags & MATRIX_SCALED; i++) {
    enum { NEAR_ONE = 0x7c7c7c7c, SPREAD = 0x03030303 };
    ADD(int_constant(builder, rng_below(rng, 4)));
    Value scale = emit_binary(builder, "and", new_input(builder, I32, rng_one_in(rng, 3)),
                              int_constant(builder, SPREAD));
    ADD(emit_binary(builder, "or", scale, int_constant(builder, NEAR_ONE)));
  }
#undef ADD
  Value result = emit_intrinsic(builder, matrices[MATRIX_C].type, name, arguments.at, arguments.count);
  result.is_uniform = false;
  result.may_be_open = true;
  return result;
}

void write_matrix_product(Builder *builder, const Operation *unused) {
  (void)unused;
  Rng rng = record_rng(builder);
  // The same type byte gives the same shape, so that products of one function feed each other.
  MatrixOperation operation = {
      choose_shape(builder, builder->record->type + 97u * (builder->function.record.constant[0] % 8)),
      builder->generation, builder->wave_size};
  if (!operation.shape) return;
  choose_modifiers(&operation, &rng);
  Type sum_type = type_of(&operation, MATRIX_C);
  // GlobalISel cannot tell bfloat from half.
  if ((type_of(&operation, MATRIX_A).is_bfloat && builder->config->selector != SELECTOR_DAG) ||
      !claim_all_lanes(builder))
    return;
  builder->function.needs_many_registers = true;
  Value matrices[MATRIX_ROLES];
  matrices[MATRIX_C] = rng_one_in(&rng, 3)
                           ? operand_of(builder, 2, sum_type, WANT_ANY)
                           : flow_accumulator(builder, nearly_uniform_constant(builder, sum_type, &rng));
  for (unsigned i = 0, length = 1 + rng_below(&rng, 3); i < length; i++) {
    for (MatrixRole role = MATRIX_A; role <= MATRIX_B; role++)
      if (!i || rng_one_in(&rng, 2))
        matrices[role] = rng_one_in(&rng, 2) ? operand_of(builder, role, type_of(&operation, role), WANT_ANY)
                                             : new_input(builder, type_of(&operation, role), false);
    matrices[MATRIX_C] = multiply(builder, &operation, matrices, &rng);
  }
  push(builder, matrices[MATRIX_C]);
}

// A function has groups of instructions or a whole strategy, but not both.
void write_schedule(Builder *builder, const Operation *operation) {
  static const uint32_t classes[] = {0x2, 0x4, 0x8, 0x8, 0x10, 0x20, 0x40, 0x80, 0x100, 0x200};
  Rng rng = record_rng(builder);
  const char *name = operation_name(builder, operation);
  builder->function.prototype.is_convergent = true;
  if (str_equal(name, "s.setprio"))
    return (void)EMIT_AMDGCN(builder, VOID, name, constant_of(builder, I16, rng_below(&rng, 4)));
  if (builder->function.has_schedule) return;
  builder->function.has_schedule = true;
  if (str_equal(name, "iglp.opt")) return (void)EMIT_AMDGCN(builder, VOID, name, int_constant(builder, 0));
  // Groups of several pipelines in turn send LLVM 22's scheduler round in circles, which costs seconds.
  for (unsigned groups = 2 + rng_below(&rng, 6), pipeline = rng_below(&rng, 2); groups--;) {
    Value kind = int_constant(builder, RNG_PICK(&rng, classes)),
          size = int_constant(builder, 1 + rng_below(&rng, 4));
    EMIT_AMDGCN(builder, VOID, name, kind, size, int_constant(builder, pipeline));
  }
}
