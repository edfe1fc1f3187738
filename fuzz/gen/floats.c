// Floating-point operations. IR leaves the bits of a NaN open, so no result is safe to branch on.
#include "fuzz/gen/operations.h"

static Value real(Builder *builder) { return operand(builder, 0, WANT_FLOAT); }

static void push_open(Builder *builder, Value value) {
  value.may_be_open = true;
  push(builder, value);
}

static Value call_unary(Builder *builder, const char *name, Value a) {
  return emit_intrinsic(builder, a.type, mangled(builder, name, a.type), &a, 1);
}

static Type float_type(const Builder *builder, Type shape, Type avoided) {
  Type wish = type_numbered(builder, builder->record->type);
  Type type = {.bits = wish.bits == 16 || wish.bits == 64 ? wish.bits : 32,
               .lanes = shape.lanes,
               .is_float = true,
               .is_bfloat = wish.is_bfloat};
  if (type.bits == avoided.bits)
    type = (Type){.bits = avoided.bits == 32 ? 16 : 32, .lanes = shape.lanes, .is_float = true};
  return type;
}

void write_float_binary(Builder *builder, const Operation *operation) {
  static const char *const promises[] = {" nnan", " nsz", " ninf", " nnan nsz", " contract", " fast"};
  Value a = real(builder), b = operand_of(builder, 1, a.type, WANT_ANY);
  uint8_t choice = builder->record->operands[2];
  const char *opcode = builder_format(builder, "%s%s", operation_name(builder, operation),
                                      choice / 8 < COUNT_OF(promises) ? promises[choice / 8] : "");
  push_open(builder, choice & 1 ? emit_binary(builder, opcode, b, a) : emit_binary(builder, opcode, a, b));
}

static void call_with(Builder *builder, const Operation *operation, Value first) {
  Value arguments[3] = {first};
  for (unsigned i = 1; i < operation->arity; i++) arguments[i] = operand_of(builder, i, first.type, WANT_ANY);
  push_open(builder, emit_intrinsic(builder, first.type,
                                    mangled(builder, operation_name(builder, operation), first.type),
                                    arguments, operation->arity));
}

void write_float_intrinsic(Builder *builder, const Operation *operation) {
  call_with(builder, operation, real(builder));
}

void write_scalar_float_intrinsic(Builder *builder, const Operation *operation) {
  bool takes_half = gpu_has(builder->generation, GPU_HALF_MEDIAN) && builder->record->type % 4 == 0;
  call_with(builder, operation,
            operand_of(builder, 0, (Type){.bits = takes_half ? 16 : 32, .is_float = true}, WANT_ANY));
}

void write_float_negation(Builder *builder, const Operation *operation) {
  (void)operation;
  Value a = real(builder);
  unsigned variant = builder->record->variant % 4;
  if (variant >= 2) a = call_unary(builder, "fabs", a);
  push_open(builder, variant == 2 ? a : emit_value(builder, a.type, &a, 1, "fneg %s", typed(builder, a)));
}

void write_float_clamp(Builder *builder, const Operation *operation) {
  (void)operation;
  unsigned variant = builder->record->variant;
  Value value = real(builder);
  for (unsigned i = 0; i < 2; i++) {
    bool is_upper = (variant ^ i) & 1;
    Value bound = variant & 2 ? float_constant_of(builder, value.type, is_upper)
                              : operand_of(builder, 1 + i, value.type, WANT_ANY);
    value = emit_intrinsic(builder, value.type, mangled(builder, is_upper ? "minnum" : "maxnum", value.type),
                           (Value[]){value, bound}, 2);
  }
  push_open(builder, value);
}

void write_float_resize(Builder *builder, const Operation *operation) {
  (void)operation;
  Value a = real(builder);
  Type type = float_type(builder, a.type, a.type);
  push_open(builder, emit_cast(builder, type.bits < a.type.bits ? "fptrunc" : "fpext", a, type));
}

void write_float_to_integer(Builder *builder, const Operation *operation) {
  (void)operation;
  Value a = real(builder);
  unsigned variant = builder->record->variant, bits = type_numbered(builder, builder->record->type).bits;
  Type type = type_integer(
      a.type,
      MIN(bits, release_has(builder->release, RELEASE_WIDE_EXPANSIONS) && !a.type.lanes ? 128u : 64u));
  const char *opcode = variant & 1 ? "fptosi" : "fptoui";
  bool saturates =
      variant & 2 && release_has(builder->release, RELEASE_SATURATING_CONVERSIONS) && type.bits <= 64;
  push_open(
      builder,
      saturates
          ? emit_intrinsic(
                builder, type,
                mangled(builder, mangled(builder, builder_format(builder, "%s.sat", opcode), type), a.type),
                &a, 1)
          : emit_cast(builder, opcode, a, type));
}

void write_integer_to_float(Builder *builder, const Operation *operation) {
  (void)operation;
  Value a = operand(builder, 0, WANT_INTEGER);
  a = convert(builder, a,
              (Type){.bits = (uint8_t)MIN(
                         a.type.bits,
                         release_has(builder->release, RELEASE_WIDE_EXPANSIONS) && !a.type.lanes ? 128 : 64),
                     .lanes = MIN(a.type.lanes, 4)},
              false);
  push_open(builder, emit_cast(builder, builder->record->variant & 1 ? "sitofp" : "uitofp", a,
                               float_type(builder, a.type, I1)));
}

void write_float_class(Builder *builder, const Operation *operation) {
  (void)operation;
  static const unsigned usual[] = {
      FLOAT_NAN, FLOAT_INFINITE, FLOAT_ZERO, FLOAT_DENORMAL, FLOAT_NAN | FLOAT_INFINITE, 0x1f8, 0x108, 0x3c0};
  const uint8_t *bytes = builder->record->constant;
  Value a = real(builder),
        mask = constant_of(builder, I32,
                           builder->record->variant & 1 ? usual[bytes[0] % 8]
                                                        : (bytes[0] | bytes[1] << 8) & 0x3ff);
  push_open(builder, emit_intrinsic(builder, type_integer(a.type, 1), mangled(builder, "is.fpclass", a.type),
                                    (Value[]){a, mask}, 2));
}

void write_float_scale(Builder *builder, const Operation *operation) {
  (void)operation;
  Value a = real(builder), exponent = operand_of(builder, 1, type_integer(a.type, 32), WANT_ANY);
  push_open(builder, emit_intrinsic(builder, a.type,
                                    mangled(builder, mangled(builder, "ldexp", a.type), exponent.type),
                                    (Value[]){a, exponent}, 2));
}

void write_float_split(Builder *builder, const Operation *operation) {
  (void)operation;
  Value a = real(builder);
  const Type results[] = {a.type, type_integer(a.type, 32)};
  const char *type = type_name(builder, a.type),
             *pair = builder_format(builder, "{%s, %s}", type, type_name(builder, results[1]));
  const char *both =
      emit_intrinsic_call(builder, pair, mangled(builder, mangled(builder, "frexp", a.type), results[1]),
                          (StringList){&type, 1, 1}, (StringList){&a.name, 1, 1});
  for (unsigned i = 0; i < 2; i++)
    push_open(builder, emit_value(builder, results[i], &a, 1, "extractvalue %s %s, %u", pair, both, i));
}

// What may be approximated, with the licences that clang gives it.
void write_approximation(Builder *builder, const Operation *operation) {
  static const char *const licences[] = {
      "", "contract ", "contract ", "afn ", "arcp contract ", "afn contract ", "fast ", "nnan ninf "};
  Rng rng = record_rng(builder);
  const char *name = operation_name(builder, operation), *licence = RNG_PICK(&rng, licences);
  bool divides = str_in_list(name, "div rcp rsq"), takes_root = str_in_list(name, "sqrt rsq");
  Type type = {.bits = rng_one_in(&rng, 4)                              ? 16
                       : (divides || takes_root) && rng_one_in(&rng, 4) ? 64
                                                                        : 32,
               .lanes = rng_one_in(&rng, 5) ? 2 : 0,
               .is_float = true};
  const char *accuracy =
      type.bits == 32 && (divides || takes_root) && rng_one_in(&rng, 2) ? ", !fpmath !{float 2.5}" : "";
  Value value = operand_of(builder, 0, type, WANT_ANY);
  if (!divides || takes_root) {
    value = call_unary(builder, takes_root ? "sqrt" : name, value);
    const char **line = &builder->function.lines.at[builder->function.lines.count - 1],
               *rest = strstr(*line, "call ") + strlen("call ");
    *line = builder_format(builder, "%.*s%s%s%s", (int)(rest - *line), *line, licence, rest, accuracy);
  }
  if (divides) {
    Value dividend = str_equal(name, "div") ? operand_of(builder, 1, type, WANT_ANY)
                                            : float_constant_of(builder, type, rng_one_in(&rng, 3) ? -1 : 1);
    value = emit_value(builder, type, (Value[]){dividend, value}, 2, "fdiv %s%s, %s%s", licence,
                       typed(builder, dividend), value.name, accuracy);
  }
  push_open(builder, value);
}

// The fraction of a number, as libraries write it.
void write_fraction(Builder *builder, const Operation *operation) {
  (void)operation;
  Value a = real(builder), difference = emit_binary(builder, "fsub", a, call_unary(builder, "floor", a));
  Value below_one = constant_of(builder, a.type, float_encode(type_format(a.type), 1) - 1),
        fraction = emit_intrinsic(builder, a.type, mangled(builder, "minnum", a.type),
                                  (Value[]){difference, below_one}, 2);
  push_open(builder, emit_select(builder, emit_compare(builder, "uno", a, a), a, fraction));
}
