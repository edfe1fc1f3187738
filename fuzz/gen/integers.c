// Integer operations. Each guards its operands so that the result is defined, unless it means to allow
// poison.
#include "fuzz/gen/operations.h"
#include "support/hash.h"

static uint8_t variant_of(const Builder *builder) { return builder->record->variant; }

static Value integer(Builder *builder) { return operand(builder, 0, WANT_INTEGER); }

// An integer of a width that has room for bytes.
static Value wide_integer(Builder *builder) {
  Value value = integer(builder);
  return value.type.bits >= 16
             ? value
             : convert(builder, value, type_integer(value.type, 32), variant_of(builder) & 1);
}

static Value shifted(Builder *builder, const char *opcode, Value value, unsigned amount) {
  return amount ? emit_binary(builder, opcode, value, constant_of(builder, value.type, amount)) : value;
}

// One record in sixteen makes a promise, which the data may well break.
static const char *with_promise(Builder *builder, const char *opcode, Value *operand) {
  unsigned variant = variant_of(builder);
  const char *flag = str_in_list(opcode, "add sub mul shl") ? (variant & 1 ? "nsw" : "nuw")
                     : str_in_list(opcode, "lshr ashr")     ? "exact"
                     : str_equal(opcode, "or") && release_has(builder->release, RELEASE_DISJOINT_OR)
                         ? "disjoint"
                         : NULL;
  if (!flag || variant >> 4 != 15) return opcode;
  operand->may_be_open = true;
  return builder_format(builder, "%s %s", opcode, flag);
}

void write_binary(Builder *builder, const Operation *operation) {
  Value a = integer(builder), b = operand_of(builder, 1, a.type, WANT_ANY);
  const char *opcode = with_promise(builder, operation_name(builder, operation), &a);
  push(builder,
       variant_of(builder) & 2 ? emit_binary(builder, opcode, b, a) : emit_binary(builder, opcode, a, b));
}

void write_with_constant(Builder *builder, const Operation *operation) {
  Value a = integer(builder);
  const char *opcode = operation_name(builder, operation);
  push(builder, emit_binary(builder, opcode, a,
                            *opcode == 'x' ? constant_of(builder, a.type, ~(u128)0)
                                           : record_constant(builder, a.type, 0)));
}

// An expression over three values in which any term may be used again.
void write_three_input_logic(Builder *builder, const Operation *operation) {
  (void)operation;
  static const char *const opcodes[] = {"and", "or", "xor"};
  const Record *record = builder->record;
  Value terms[8] = {integer(builder)};
  size_t count = 1;
  for (; count < 3; count++) terms[count] = operand_of(builder, (unsigned)count, terms[0].type, WANT_ANY);
  Rng rng = {(uint64_t)record->constant[0] << 8 | record->constant[1]};
  for (; count < 5u + record->variant % 4; count++) {
    Value other = rng_one_in(&rng, 6) ? constant_of(builder, terms[0].type, ~(u128)0)
                                      : terms[rng_below(&rng, count - 1)];
    terms[count] = emit_binary(builder, RNG_PICK(&rng, opcodes), terms[count - 1], other);
  }
  push(builder, terms[count - 1]);
}

static unsigned constant_amount(const Builder *builder, unsigned bits) {
  const uint8_t *bytes = builder->record->constant;
  return (bytes[0] & 1 ? 8u * (1 + bytes[1] % 8) : bytes[0] & 6 ? bytes[1] : bits - 1) % bits;
}

void write_shift(Builder *builder, const Operation *operation) {
  Value a = integer(builder), amount;
  unsigned bits = a.type.bits;
  if (builder->record->operands[2] % 4) {
    amount = constant_of(builder, a.type, constant_amount(builder, bits));
  } else {
    unsigned mask = (1u << (31 - __builtin_clz(bits))) - 1;
    amount = emit_binary(builder, "and", operand_of(builder, 1, a.type, WANT_ANY),
                         constant_of(builder, a.type, mask >> (variant_of(builder) & 4 ? 1 : 0)));
  }
  const char *name = operation_name(builder, operation), *opcode = with_promise(builder, name, &a);
  push(builder, operation->arity
                    ? emit_intrinsic(builder, a.type, mangled(builder, name, a.type), (Value[]){a, amount}, 2)
                    : emit_binary(builder, opcode, a, amount));
}

// Each lane of a division takes dozens of instructions, and a wide one a loop.
static Value divisible(Builder *builder, Value value) {
  unsigned widest = release_has(builder->release, RELEASE_WIDE_EXPANSIONS) && !value.type.lanes ? 128 : 64;
  Type type = {.bits = (uint8_t)MIN(MAX(value.type.bits, 4), widest),
               .lanes = (uint8_t)MIN(value.type.lanes, value.type.bits > 32 ? 2 : 4)};
  return convert(builder, value, type, false);
}

static Value nonzero(Builder *builder, Value value) {
  return emit_binary(builder, "or", value, constant_of(builder, value.type, 1));
}

void write_division(Builder *builder, const Operation *operation) {
  const char *opcode = operation_name(builder, operation);
  Value a = divisible(builder, operand(builder, 0, WANT_INTEGER | WANT_DEFINED)), b;
  if (builder->record->operands[2] & 1) {
    // Odd or even, but neither 0 nor -1.
    unsigned number = 2 + builder->record->constant[1] % MIN(mask64(a.type.bits - 1) - 2, 254u);
    b = constant_of(builder, a.type, builder->record->constant[0] & 1 ? number : -(u128)number);
  } else {
    b = nonzero(builder, operand_of(builder, 1, a.type, WANT_DEFINED));
    if (*opcode == 's')
      b = emit_select(builder, emit_compare(builder, "eq", b, constant_of(builder, a.type, ~(u128)0)),
                      constant_of(builder, a.type, 3), b);
  }
  push(builder, emit_binary(builder, opcode, a, b));
}

// Leaves only `bits` significant bits in a value, in one of the ways that programs do.
static Value narrow(Builder *builder, Value value, unsigned bits, unsigned style) {
  if (style % 4 == 0)
    return emit_binary(builder, "and", value, constant_of(builder, value.type, mask128(bits)));
  if (style % 4 == 1) return shifted(builder, style & 4 ? "ashr" : "lshr", value, value.type.bits - bits);
  return emit_cast(builder, style % 4 == 2 ? "zext" : "sext",
                   emit_cast(builder, "trunc", value, type_integer(value.type, bits)), value.type);
}

static unsigned narrow_width(unsigned bits, uint8_t choice) {
  static const uint8_t widths[] = {8, 8, 8, 16, 16, 24, 24, 32, 32, 32, 23, 25, 31, 33, 12, 64};
  return widths[choice % 16] < bits ? widths[choice % 16] : bits / 2;
}

void write_narrowed(Builder *builder, const Operation *operation) {
  const Record *record = builder->record;
  const char *opcode = operation_name(builder, operation);
  bool divides = strlen(opcode) == strlen("udiv");
  Want want = divides ? WANT_DEFINED : WANT_ANY;
  Value a = operand(builder, 0, WANT_INTEGER | want);
  if (a.type.bits < 16 || record->constant[0] >> 6 == 3)
    a = convert(builder, a, type_integer(a.type, a.type.bits < 32 ? 32 : 64), true);
  if (divides) a = divisible(builder, a);
  Value b = operand_of(builder, 1, a.type, want);
  unsigned bits = narrow_width(a.type.bits, record->constant[1]), style = record->operands[2];
  a = narrow(builder, a, bits, style);
  b = narrow(builder, b,
             record->constant[1] >> 6 == 3 ? narrow_width(a.type.bits, record->constant[0]) : bits,
             style >> 6 == 3 ? style >> 3 : style);
  push(builder, emit_binary(builder, opcode, a, divides ? nonzero(builder, b) : b));
}

void write_multiply_high(Builder *builder, const Operation *operation) {
  (void)operation;
  Value a = divisible(builder, integer(builder));
  a = convert(builder, a, type_integer(a.type, MIN(a.type.bits, 64)), false);
  Value b = operand_of(builder, 1, a.type, WANT_ANY);
  Type wide = type_integer(a.type, 2 * a.type.bits);
  a = convert(builder, a, wide, variant_of(builder) & 1);
  Value product = emit_binary(builder, "mul", a, convert(builder, b, wide, variant_of(builder) & 1));
  push(builder, convert(builder, shifted(builder, "lshr", product, b.type.bits), b.type, false));
}

// Byte or half `index` of a value, extended to its whole width.
static Value piece(Builder *builder, Value value, unsigned bits, unsigned index, unsigned style) {
  return narrow(builder, shifted(builder, "lshr", value, index * bits % value.type.bits), bits,
                style % 4 == 1 ? 0 : style);
}

void write_sum_of_products(Builder *builder, const Operation *operation) {
  (void)operation;
  const Record *record = builder->record;
  Value a = operand_of(builder, 0, I32, WANT_ANY), b = operand_of(builder, 1, I32, WANT_ANY),
        sum = operand_of(builder, 2, I32, WANT_ANY);
  unsigned bits = record->variant & 0xc0 ? 8 : 16;
  for (unsigned i = 0; i <= record->variant / 4 % 4; i++) {
    Value x = piece(builder, a, bits, i + (record->constant[0] >> 2 * i), record->variant),
          y = piece(builder, b, bits, i + (record->constant[1] >> 2 * i), record->variant);
    Value product = emit_binary(builder, "mul", x, y);
    push(builder, product);
    builder->function.values.at[builder->function.values.count - 1].is_used = true;
    sum = emit_binary(builder, "add", product, sum);
  }
  push(builder, sum);
}

void write_integer_intrinsic(Builder *builder, const Operation *operation) {
  Value arguments[3] = {integer(builder)};
  for (unsigned i = 1; i < operation->arity; i++)
    arguments[i] = operand_of(builder, i, arguments[0].type, WANT_ANY);
  push(builder, emit_intrinsic(builder, arguments[0].type,
                               mangled(builder, operation_name(builder, operation), arguments[0].type),
                               arguments, operation->arity));
}

void write_count_zeros(Builder *builder, const Operation *operation) {
  Value a = integer(builder), zero = constant_of(builder, a.type, 0);
  bool allows_poison = variant_of(builder) & 2;
  const char *name = operation_name(builder, operation);
  Value result = emit_intrinsic(builder, a.type, mangled(builder, name, a.type),
                                (Value[]){a, constant_of(builder, I1, allows_poison)}, 2);
  bool is_guarded = *name == 'c' && variant_of(builder) & 4;
  result.may_be_open |= allows_poison && !is_guarded;
  push(builder, is_guarded ? emit_select(builder, emit_compare(builder, "eq", a, zero),
                                         record_constant(builder, a.type, 0), result)
                           : result);
}

void write_byte_swap(Builder *builder, const Operation *operation) {
  (void)operation;
  Value a = integer(builder);
  a = convert(builder, a, type_integer(a.type, (unsigned)align_up(a.type.bits, 16)), false);
  push(builder, emit_intrinsic(builder, a.type, mangled(builder, "bswap", a.type), &a, 1));
}

void write_clamp(Builder *builder, const Operation *operation) {
  (void)operation;
  static const char *const names[] = {"smin", "smax", "umin", "umax"};
  unsigned variant = variant_of(builder);
  Value value = integer(builder);
  for (unsigned i = 0; i < 2; i++) {
    Value bound = variant >> (4 + i) & 3 ? record_constant(builder, value.type, i)
                                         : operand_of(builder, 1 + i, value.type, WANT_ANY);
    value = emit_intrinsic(builder, value.type, mangled(builder, names[(variant ^ i) % 4], value.type),
                           (Value[]){value, bound}, 2);
  }
  // A clamp is often the first half of a saturating truncation.
  push(builder,
       variant & 4 && value.type.bits >= 16
           ? convert(builder, value,
                     type_integer(value.type, narrow_width(value.type.bits, builder->record->type)), false)
           : value);
}

static Value with_overflow(Builder *builder, const char *name, Value a, Value b, Value *flag) {
  Type flag_type = type_integer(a.type, 1);
  const char *type = type_name(builder, a.type),
             *pair = builder_format(builder, "{%s, %s}", type, type_name(builder, flag_type));
  const char *both = emit_intrinsic_call(
      builder, pair, mangled(builder, builder_format(builder, "%s.with.overflow", name), a.type),
      (StringList){(const char *[]){type, type}, 2, 2}, (StringList){(const char *[]){a.name, b.name}, 2, 2});
  *flag = emit_value(builder, flag_type, (Value[]){a, b}, 2, "extractvalue %s %s, 1", pair, both);
  return emit_value(builder, a.type, (Value[]){a, b}, 2, "extractvalue %s %s, 0", pair, both);
}

void write_overflow(Builder *builder, const Operation *operation) {
  Value a = divisible(builder, integer(builder)), flag;
  Value result = with_overflow(builder, operation_name(builder, operation), a,
                               operand_of(builder, 1, a.type, WANT_ANY), &flag);
  push(builder, flag);
  push(builder, result);
}

void write_carry_chain(Builder *builder, const Operation *operation) {
  (void)operation;
  unsigned variant = variant_of(builder);
  Value a = wide_integer(builder), b = operand_of(builder, 1, a.type, WANT_ANY), carry, low;
  if (variant & 1) {
    low = with_overflow(builder, variant & 2 ? "usub" : "uadd", a, b, &carry);
  } else {
    low = emit_binary(builder, variant & 2 ? "sub" : "add", a, b);
    carry = variant & 2 ? emit_compare(builder, "ult", a, b) : emit_compare(builder, "ult", low, a);
  }
  Value high = operand_of(builder, 2, a.type, WANT_ANY);
  if (variant & 4) high = emit_binary(builder, variant & 8 ? "sub" : "add", high, b);
  push(builder, low);
  push(builder, emit_binary(builder, variant & 16 ? "sub" : "add", high,
                            convert(builder, carry, a.type, variant & 32)));
}

void write_field(Builder *builder, const Operation *operation) {
  (void)operation;
  Value a = wide_integer(builder);
  unsigned bits = narrow_width(a.type.bits, builder->record->operands[1]);
  push(builder, narrow(builder,
                       shifted(builder, variant_of(builder) & 8 ? "ashr" : "lshr", a,
                               constant_amount(builder, a.type.bits)),
                       bits, variant_of(builder)));
}

void write_pack(Builder *builder, const Operation *operation) {
  (void)operation;
  const Record *record = builder->record;
  Value sources[2] = {wide_integer(builder)}, packed = {0};
  sources[1] = operand_of(builder, 1, sources[0].type, WANT_ANY);
  unsigned bits = record->variant & 3 || sources[0].type.bits < 32 ? 8 : 16,
           choices = record->constant[0] | (unsigned)record->constant[1] << 8;
  for (unsigned i = 0; i < MIN(sources[0].type.bits / bits, 4u); i++, choices >>= 4) {
    Value part = shifted(
        builder, "shl",
        piece(builder, sources[choices & 1], bits, choices >> 1 & 3, choices & 8 ? record->variant >> 2 : 0),
        i * bits);
    packed = i ? emit_binary(builder, "or", packed, part) : part;
  }
  push(builder, packed);
}

void write_resize(Builder *builder, const Operation *operation) {
  (void)operation;
  enum { MAX_BITS = 512 };
  Value a = integer(builder);
  unsigned bits = type_numbered(builder, builder->record->type).bits;
  if (bits == a.type.bits) bits = bits == 32 ? (variant_of(builder) & 2 ? 16 : 64) : 32;
  if (bits * type_lanes(a.type) <= MAX_BITS)
    push(builder, emit_cast(builder,
                            bits < a.type.bits        ? "trunc"
                            : variant_of(builder) & 1 ? "sext"
                                                      : "zext",
                            a, type_integer(a.type, bits)));
}

void write_extend_in_place(Builder *builder, const Operation *operation) {
  (void)operation;
  Value a = wide_integer(builder);
  push(builder,
       narrow(builder, a, narrow_width(a.type.bits, builder->record->constant[1]), variant_of(builder)));
}

void write_bitcast(Builder *builder, const Operation *operation) {
  (void)operation;
  Value a = operand(builder, 0, WANT_ANY);
  for (unsigned i = 0; i < TYPE_COUNT; i++) {
    Type type = type_numbered(builder, (uint8_t)((builder->record->type + i * 37) % TYPE_COUNT));
    if (type_bits(type) == type_bits(a.type) && !type_equal(type, a.type))
      return push(builder, emit_cast(builder, "bitcast", a, type));
  }
  push(builder, convert(builder, a, type_numbered(builder, builder->record->type), false));
}

static Value compare(Builder *builder, Value a, Value b) {
  static const char *const integers[] = {"eq",  "ne",  "ult", "ule", "ugt", "uge", "slt",
                                         "sle", "sgt", "sge", "eq",  "ne",  "slt", "ult"};
  static const char *const floats[] = {"oeq", "one", "olt", "ole", "ogt", "oge", "ord",
                                       "uno", "ueq", "une", "ult", "ule", "ugt", "uge"};
  Value result = emit_compare(
      builder, (a.type.is_float ? floats : integers)[variant_of(builder) % COUNT_OF(floats)], a, b);
  result.may_be_open |= a.type.is_float;
  return result;
}

void write_compare(Builder *builder, const Operation *operation) {
  (void)operation;
  Value a = operand(builder, 0, WANT_ANY),
        result = compare(builder, a, operand_of(builder, 1, a.type, WANT_ANY));
  push(builder, builder->record->operands[2] & 1 ? convert(builder, result, type_integer(a.type, a.type.bits),
                                                           builder->record->operands[2] & 2)
                                                 : result);
}

void write_select(Builder *builder, const Operation *operation) {
  (void)operation;
  Value a = operand(builder, 0, WANT_ANY), b = operand_of(builder, 1, a.type, WANT_ANY),
        chooser = condition(builder, 2, WANT_ANY);
  if (variant_of(builder) % 4 == 3) a = record_constant(builder, a.type, 3);
  push(builder, emit_select(builder, chooser, a, b));
}

void write_compare_and_select(Builder *builder, const Operation *operation) {
  (void)operation;
  Value a = operand(builder, 0, WANT_ANY), b = operand_of(builder, 1, a.type, WANT_ANY),
        chooser = compare(builder, a, b);
  unsigned arms = builder->record->type % 4;
  if (arms & 2) b = operand_of(builder, 2, a.type, WANT_ANY);
  push(builder, arms & 1 ? emit_select(builder, chooser, b, a) : emit_select(builder, chooser, a, b));
}

void write_freeze(Builder *builder, const Operation *operation) {
  (void)operation;
  Value a = operand(builder, 0, WANT_ANY);
  push(builder, emit_value(builder, a.type, &a, 1, "freeze %s", typed(builder, a)));
}

void write_target_intrinsic(Builder *builder, const Operation *operation) {
  const char *name = operation_name(builder, operation);
  Value arguments[3];
  for (unsigned i = 0; i < operation->arity; i++) {
    arguments[i] = operand_of(builder, i, I32, WANT_ANY);
    if (i && strstr(name, "bfe") && builder->record->operands[i] & 0x40)
      arguments[i] = constant_of(builder, I32, builder->record->constant[i - 1] % 32);
  }
  Value result =
      emit_intrinsic(builder, I32, builder_format(builder, "amdgcn.%s", name), arguments, operation->arity);
  result.may_be_open = true;
  push(builder, result);
}

void write_dot(Builder *builder, const Operation *operation) {
  const char *name = operation_name(builder, operation);
  // From gfx11 on, the signed forms are another intrinsic.
  if (*name == 's' && gpu_has(builder->generation, GPU_MIXED_SIGN_DOT)) return;
  Value arguments[4] = {[3] = constant_of(builder, I1, builder->record->type & 1)};
  for (unsigned i = 0; i < 3; i++) arguments[i] = operand_of(builder, i, I32, WANT_ANY);
  push(builder, emit_intrinsic(builder, I32, builder_format(builder, "amdgcn.%s", name), arguments,
                               COUNT_OF(arguments)));
}
