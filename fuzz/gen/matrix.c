// Chains of matrix products, of any shape that the GPU has, and hints on how to schedule them.
#include "oracle/common/matrix.h"
#include "fuzz/gen/address.h"
#include "fuzz/gen/operations.h"

enum { GPU_TYPED_BFLOAT_MATRICES = GPUS_ONLY(GFX950) | GPUS_FROM(GFX1250) }; // the others take integers

// Only the scaled form of those that choose their elements has an intrinsic.
static bool is_usable(const Builder *builder, const MatrixShape *shape) {
  return gpu_has(builder->generation, shape->gpus) &&
         (shape->elements[MATRIX_A] != ELEMENT_CHOSEN || shape->flags & MATRIX_SCALED);
}

// Each kind of element has its own pipeline and hazards, so it is drawn as often, however few shapes it has.
static const MatrixShape *choose_shape(const Builder *builder, unsigned number) {
  const MatrixShape *end = matrix_shapes + matrix_shape_count;
  uint64_t elements = 0;
  for (const MatrixShape *shape = matrix_shapes; shape < end; shape++)
    elements |= (uint64_t)is_usable(builder, shape) << shape->elements[MATRIX_A];
  if (!elements) return NULL;
  Rng rng = {number};
  for (unsigned skipped = rng_below(&rng, __builtin_popcountll(elements)); skipped--;)
    elements &= elements - 1;
  for (;;) {
    const MatrixShape *shape = &matrix_shapes[rng_below(&rng, matrix_shape_count)];
    if (is_usable(builder, shape) && (int)shape->elements[MATRIX_A] == __builtin_ctzll(elements))
      return shape;
  }
}

static Type type_of(const MatrixOperation *operation, MatrixRole role) {
  const MatrixShape *shape = operation->shape;
  MatrixElement element = shape->elements[role];
  unsigned bits = 32 * matrix_packing(operation, role).registers;
  bool is_bfloat = element == ELEMENT_BF16 && !(shape->gpus & ~GPU_TYPED_BFLOAT_MATRICES);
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

// Each matrix has its own sign or modifier, and two hints follow.
static Value multiply_with_modifiers(Builder *builder, const MatrixShape *shape, const Value *matrices,
                                     Rng *rng) {
  bool is_integer = matrix_is_integer(shape),
       has_signs = is_integer || shape->elements[MATRIX_A] > ELEMENT_CHOSEN;
  const char *name =
      mangled(builder, mangled(builder, shape->name, matrices[MATRIX_C].type), matrices[MATRIX_A].type);
  Arguments arguments = {0};
  for (MatrixRole role = 0; role < MATRIX_ROLES; role++) {
    if (role != MATRIX_C && has_signs)
      arguments_add(builder, &arguments, constant_of(builder, I1, is_integer && rng_one_in(rng, 2)));
    if (role == MATRIX_C && !is_integer)
      arguments_add(builder, &arguments,
                    constant_of(builder, I16, rng_one_in(rng, 3) ? rng_below(rng, 4) : 0));
    arguments_add(builder, &arguments, matrices[role]);
  }
  for (unsigned i = 0; i < 2u + is_integer; i++)
    arguments_add(builder, &arguments, constant_of(builder, I1, i == 2 && rng_one_in(rng, 2)));
  return emit_amdgcn_with(builder, matrices[MATRIX_C].type, name, arguments);
}

static Value multiply(Builder *builder, const MatrixOperation *operation, const Value *matrices, Rng *rng) {
  const MatrixShape *shape = operation->shape;
  if (gpu_has(builder->generation, GPU_WMMA_MODIFIERS))
    return multiply_with_modifiers(builder, shape, matrices, rng);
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

// A function has groups of instructions or a whole strategy, but not both.
static void schedule_by_strategy(Builder *builder, bool reads_local_memory, Rng *rng) {
  enum { SMALL_PRODUCT, ONE_WAVE, ATTENTION };
  if (builder->function.has_schedule || !gpu_has(builder->generation, GPU_AGPRS)) return;
  builder->function.has_schedule = true;
  // With fewer than four reads of LDS, LLVM never finishes the one for a single wave.
  unsigned strategy = reads_local_memory || rng_one_in(rng, 32) ? ONE_WAVE
                      : rng_one_in(rng, 2)                      ? ATTENTION
                                                                : SMALL_PRODUCT;
  EMIT_AMDGCN(builder, VOID, "iglp.opt",
              int_constant(builder, release_has(builder->release, RELEASE_ATTENTION_SCHEDULE)
                                        ? strategy
                                        : SMALL_PRODUCT));
}

// Weights made of earlier sums, as attention has them between its two products.
static Value weights_from(Builder *builder, Value sums, Type type, double bias) {
  Type wide = type_with_lanes(F32, type.lanes);
  Value part = convert(builder, sums, wide, false), scale = float_constant_of(builder, wide, 0x1p-12);
  part = emit_intrinsic(builder, wide, mangled(builder, "fma", wide),
                        (Value[]){part, scale, float_constant_of(builder, wide, bias)}, 3);
  Value weights = record_constant(builder, type, 0);
  for (unsigned i = 0; i < type.lanes; i++) {
    Value power =
        EMIT_AMDGCN(builder, F32, "exp2.f32",
                    emit_value(builder, F32, &part, 1, "extractelement %s, i32 %u", typed(builder, part), i));
    weights = emit_value(builder, type, &power, 1, "insertelement %s, %s, i32 %u", typed(builder, weights),
                         typed(builder, emit_cast(builder, "fptrunc", power, type_with_lanes(type, 0))), i);
  }
  return weights;
}

static Value factor(Builder *builder, Type type, MatrixRole role, Rng *rng) {
  Value value =
      rng_one_in(rng, 2) ? operand_of(builder, role, type, WANT_ANY) : new_input(builder, type, false);
  return type.is_float && rng_one_in(rng, 8)
             ? emit_value(builder, type, &value, 1, "fneg %s", typed(builder, value))
             : value;
}

// Volatile, so that each stays an instruction of its own.
static Value factor_from_local_memory(Builder *builder, Type type) {
  Address address = address_in(builder, pointer_into(builder, SPACE_LOCAL), PLACE_LANE_SLOT,
                               padded_size(type), padded_size(type));
  return emit_load(builder, type, address, "volatile ", "");
}

static bool suits_attention(const Builder *builder, const MatrixOperation *operation) {
  Type weights = type_of(operation, MATRIX_B);
  return release_has(builder->release, RELEASE_BARE_EXPONENTIAL) && weights.is_float && weights.bits == 16 &&
         weights.lanes <= 8 && type_of(operation, MATRIX_C).bits == 32;
}

void write_matrix_product(Builder *builder, const Operation *unused) {
  (void)unused;
  Rng rng = record_rng(builder);
  // The same type byte gives the same shape, so that products of one function feed each other.
  MatrixOperation operation = {
      choose_shape(builder, builder->record->type + 256u * builder->function.record.constant[0]),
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
  if (sum_type.is_float && rng_one_in(&rng, 8)) {
    Value size =
        emit_intrinsic(builder, sum_type, mangled(builder, "fabs", sum_type), &matrices[MATRIX_C], 1);
    matrices[MATRIX_C] =
        rng_one_in(&rng, 2) ? size : emit_value(builder, sum_type, &size, 1, "fneg %s", typed(builder, size));
  }
  Type second = type_of(&operation, MATRIX_B);
  bool attends = suits_attention(builder, &operation) && rng_one_in(&rng, 3);
  bool is_staged = !attends && padded_size(second) <= 16 && rng_one_in(&rng, 4) && has_local_memory(builder);
  for (unsigned i = 0, length = 1 + attends * 2 + is_staged + rng_below(&rng, 3); i < length; i++) {
    for (MatrixRole role = MATRIX_A; role <= MATRIX_B; role++)
      if (is_staged)
        matrices[role] = factor_from_local_memory(builder, type_of(&operation, role));
      else if (!i || rng_one_in(&rng, 2))
        matrices[role] = factor(builder, type_of(&operation, role), role, &rng);
    if (attends && i % 2) {
      push(builder, matrices[MATRIX_C]);
      matrices[MATRIX_B] = weights_from(builder, matrices[MATRIX_C], second, -1);
      matrices[MATRIX_C] = constant_of(builder, sum_type, 0);
    }
    matrices[MATRIX_C] = multiply(builder, &operation, matrices, &rng);
  }
  if ((attends || is_staged) && rng_one_in(&rng, 2)) schedule_by_strategy(builder, is_staged, &rng);
  push(builder, matrices[MATRIX_C]);
}

// A square tile of products, in which each fragment of weights serves a row of accumulators.
void write_attention(Builder *builder, const Operation *unused) {
  (void)unused;
  enum { TRIES = 32, MOST_SUMS = 4, FRAGMENTS_OF_A_SUM = 4 };
  Rng rng = record_rng(builder);
  MatrixOperation operation = {NULL, builder->generation, builder->wave_size};
  for (unsigned i = 0; i < TRIES && !operation.shape; i++) {
    operation.shape = choose_shape(builder, rng_below(&rng, UINT8_MAX));
    if (!suits_attention(builder, &operation) || type_of(&operation, MATRIX_B).is_bfloat ||
        type_of(&operation, MATRIX_C).lanes > 16)
      operation.shape = NULL;
  }
  if (!operation.shape || builder->function.repeats > 1 || !claim_all_lanes(builder)) return;
  builder->function.needs_many_registers = true;
  Type rows = type_of(&operation, MATRIX_A), weights = type_of(&operation, MATRIX_B);
  Value zero = constant_of(builder, type_of(&operation, MATRIX_C), 0),
        sums[MOST_SUMS] = {zero, zero, zero, zero};
  Value first[] = {factor(builder, rows, MATRIX_A, &rng), factor(builder, weights, MATRIX_B, &rng), zero},
        scores = multiply(builder, &operation, first, &rng);
  unsigned count = 1u << rng_below(&rng, 3);
  for (unsigned fragment = 0; fragment < FRAGMENTS_OF_A_SUM * count; fragment++) {
    Value weight = weights_from(builder, scores, weights, -1 - fragment / 8.0);
    for (unsigned i = 0; i < count; i++) {
      Value row = emit_load(builder, rows, address_of_input(builder, rows, false), "", "");
      sums[i] = multiply(builder, &operation, (Value[]){row, weight, sums[i]}, &rng);
    }
  }
  if (!rng_one_in(&rng, 4)) schedule_by_strategy(builder, false, &rng);
  for (unsigned i = 0; i < count; i++) push(builder, sums[i]);
}

void write_schedule(Builder *builder, const Operation *operation) {
  static const uint32_t classes[] = {0x2, 0x4, 0x8, 0x8, 0x10, 0x20, 0x40, 0x80, 0x100, 0x200};
  Rng rng = record_rng(builder);
  const char *name = operation_name(builder, operation);
  builder->function.prototype.is_convergent = true;
  if (str_equal(name, "s.setprio"))
    return (void)EMIT_AMDGCN(builder, VOID, name, constant_of(builder, I16, rng_below(&rng, 4)));
  if (str_equal(name, "iglp.opt")) return schedule_by_strategy(builder, false, &rng);
  if (builder->function.has_schedule) return;
  builder->function.has_schedule = true;
  // Groups of several pipelines in turn send LLVM 22's scheduler round in circles, which costs seconds.
  for (unsigned groups = 2 + rng_below(&rng, 6), pipeline = rng_below(&rng, 2); groups--;) {
    Value kind = int_constant(builder, RNG_PICK(&rng, classes)),
          size = int_constant(builder, 1 + rng_below(&rng, 4));
    EMIT_AMDGCN(builder, VOID, name, kind, size, int_constant(builder, pipeline));
  }
}
