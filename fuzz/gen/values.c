// Types, constants, and the choice of operands.
#include "fuzz/gen/builder.h"
#include "support/hash.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#define INT(width, count) {.bits = (width), .lanes = (count)}
#define REAL(width, count) {.bits = (width), .lanes = (count), .is_float = true}
#define BFLOAT(count) {.bits = 16, .lanes = (count), .is_float = true, .is_bfloat = true}

// The types that the backend has most to do with come several times.
static const Type types[TYPE_COUNT] = {
    INT(32, 0),  INT(32, 0),  INT(32, 0),  INT(32, 0),  INT(32, 0),  INT(32, 0),  INT(32, 0),  INT(32, 0),
    INT(32, 0),  INT(32, 0),  INT(64, 0),  INT(64, 0),  INT(64, 0),  INT(64, 0),  INT(64, 0),  INT(16, 0),
    INT(16, 0),  INT(16, 0),  INT(16, 0),  INT(16, 0),  INT(8, 0),   INT(8, 0),   INT(8, 0),   INT(1, 0),
    INT(1, 0),   INT(96, 0),  INT(128, 0), INT(128, 0), INT(24, 0),  INT(48, 0),  INT(4, 0),   INT(13, 0),
    INT(33, 0),  INT(63, 0),  INT(65, 0),  INT(8, 2),   INT(8, 2),   INT(8, 3),   INT(8, 4),   INT(8, 4),
    INT(8, 5),   INT(8, 8),   INT(8, 16),  INT(16, 2),  INT(16, 2),  INT(16, 2),  INT(16, 3),  INT(16, 4),
    INT(16, 5),  INT(16, 8),  INT(16, 16), INT(32, 1),  INT(32, 2),  INT(32, 2),  INT(32, 3),  INT(32, 4),
    INT(32, 5),  INT(32, 6),  INT(32, 8),  INT(32, 11), INT(32, 16), INT(64, 2),  INT(64, 3),  INT(64, 4),
    INT(1, 2),   INT(1, 3),   INT(1, 4),   INT(1, 8),   INT(4, 4),   INT(24, 2),  INT(40, 2),  INT(128, 2),
    REAL(32, 0), REAL(32, 0), REAL(32, 0), REAL(32, 0), REAL(16, 0), REAL(16, 0), REAL(16, 0), REAL(64, 0),
    REAL(64, 0), BFLOAT(0),   REAL(16, 2), REAL(16, 2), REAL(16, 3), REAL(16, 4), REAL(16, 8), REAL(32, 2),
    REAL(32, 2), REAL(32, 3), REAL(32, 4), REAL(32, 8), REAL(64, 2), BFLOAT(2),   BFLOAT(3),   BFLOAT(4),
};

Type type_numbered(const Builder *builder, uint8_t number) {
  while (builder->is_mainstream && !type_is_mainstream(number)) number++;
  Type type = types[number % TYPE_COUNT];
  // The backend has had bfloat arithmetic since LLVM 18. GlobalISel cannot tell it from half, and upstream
  // knows.
  type.is_bfloat &=
      release_has(builder->release, RELEASE_BFLOAT_ARITHMETIC) && builder->config->selector == SELECTOR_DAG;
  return type;
}

Type type_spelt(const char *word) {
  char *rest = (char *)word;
  uint8_t lanes = *word == 'v' ? (uint8_t)strtoul(word + 1, &rest, 10) : 0;
  return (Type){(uint8_t)strtoul(rest + 1, NULL, 10), lanes, *rest == 'f'};
}

bool type_is_mainstream(uint8_t number) {
  Type type = types[number % TYPE_COUNT];
  return type.bits >= 8 && type.bits <= 64 && !(type.bits & (type.bits - 1)) && type.lanes != 1 &&
         !(type.lanes & (type.lanes - 1)) && type_bits(type) <= 128;
}

// ---- Constants ----------------------------------------------------------------------------------------

FloatFormat type_format(Type type) {
  return type.is_bfloat    ? FLOAT_BFLOAT
         : type.bits == 16 ? FLOAT_HALF
         : type.bits == 32 ? FLOAT_SINGLE
                           : FLOAT_DOUBLE;
}

static const char *scalar_text(Builder *builder, Type type, u128 bits) {
  bits &= mask128(type.bits);
  if (type.is_float && builder->lacks_old_floats)
    return builder_format(builder, "f0x%0*" PRIX64, (int)type.bits / 4, (uint64_t)bits);
  if (type.is_float && type.bits == 16)
    return builder_format(builder, "0x%c%04X", type.is_bfloat ? 'R' : 'H', (unsigned)bits);
  if (type.is_float)
    return builder_format(builder, "0x%016" PRIX64,
                          float_encode(FLOAT_DOUBLE, float_decode(type_format(type), (uint64_t)bits)));
  i128 value = sext128(bits, type.bits);
  if (type.bits == 1) return bits ? "true" : "false";
  return value == (int64_t)value ? builder_format(builder, "%" PRId64, (int64_t)value)
                                 : builder_format(builder, "u%s", text_hex(builder->arena, bits));
}

static Value vector_of(Builder *builder, Type type, const u128 *elements, size_t count) {
  if (!type.lanes) return (Value){scalar_text(builder, type, *elements), type, .is_uniform = true};
  Text text = {.arena = builder->arena};
  const char *element = type_name(builder, type_with_lanes(type, 0));
  for (unsigned i = 0; i < type.lanes; i++)
    text_printf(&text, "%s%s %s", i ? ", " : "<", element, scalar_text(builder, type, elements[i % count]));
  text_add(&text, ">");
  return (Value){text_string(&text), type, .is_uniform = true};
}

Value constant_of(Builder *builder, Type type, u128 bits) { return vector_of(builder, type, &bits, 1); }

Value float_constant_of(Builder *builder, Type type, double number) {
  return constant_of(builder, type, float_encode(type_format(type), number));
}

Value nearly_uniform_constant(Builder *builder, Type type, Rng *rng) {
  u128 elements[UINT8_MAX], numbers[2] = {rng_below(rng, 3), 1 + rng_below(rng, 4)};
  unsigned count = type_lanes(type), ends[] = {0, count - 1, rng_below(rng, count), count},
           odd = RNG_PICK(rng, ends);
  for (unsigned i = 0; i < count; i++)
    elements[i] =
        type.is_float ? float_encode(type_format(type), (double)numbers[i == odd]) : numbers[i == odd];
  return vector_of(builder, type, elements, count);
}

static u128 integer_constant(unsigned bits, unsigned kind, unsigned number) {
  static const uint32_t masks[] = {0xff,       0xff,     0xff,       0xffff,     0xffff,   0xffffff,
                                   0xff00,     0xff0000, 0xff000000, 0xffff0000, 0xff00ff, 0xff00ff00,
                                   0xffffffff, 0x7fff,   0x7f,       0x7fffff};
  static const int edges[] = {0, 0, 1, 1, -1, -1, -1, 2, 3, 8, 16, 24, 32, 64, 65, -17};
  unsigned position = number % bits, byte_position = 8 * (1 + number % MAX(bits / 8, 1u)) - 1;
  u128 noise = (u128)hash_pair(kind, number) << 64 | hash_pair(number, kind);
  const u128 choices[] = {
      (u128)edges[number % 16],
      (u128)edges[number % 16],
      (u128)edges[number % 16],
      masks[number % 16],
      masks[number % 16],
      masks[number % 16],
      number % 64,
      (u128)(int8_t)number,
      (u128)1 << position,
      mask128(position + 1),
      ~mask128(position),
      (number & 16 ? ~mask128(byte_position) : mask128(byte_position)),
      mask128(1 + number / 32 * 2) << position,
      (u128)(int16_t)noise >> (number & 1 ? 0 : 4),
      (u128)(int32_t)noise,
      noise,
  };
  return choices[kind % COUNT_OF(choices)];
}

static u128 float_constant(Type type, unsigned kind, unsigned number) {
  static const double usual[] = {0,   0,     1,   1, 0.5,   2,        4,  3, 0.15915494309189535,
                                 255, 65504, 0.1, 8, 1e-40, INFINITY, NAN};
  FloatFormat format = type_format(type);
  double magnitude = kind % 4 < 2    ? usual[number % 16]
                     : kind % 4 == 2 ? ldexp(1, (int)(number % 64) - 24)
                                     : (double)(hash_pair(kind, number) % 4096) / 16;
  return float_encode(format, magnitude) | (number >> 6 == 3 ? float_sign_bit(format) : 0);
}

Value record_constant(Builder *builder, Type type, unsigned salt) {
  const uint8_t *bytes = builder->record->constant;
  u128 elements[4];
  // Half of all vectors are splats.
  size_t count = type.lanes && bytes[0] & 0x10 ? COUNT_OF(elements) : 1;
  for (unsigned i = 0; i < count; i++) {
    uint64_t stir = i || salt ? hash_pair((uint64_t)bytes[0] << 8 | bytes[1], salt * 4 + i) : 0;
    unsigned kind = bytes[0] ^ (stir & 0xff), number = bytes[1] ^ (stir >> 8 & 0xff);
    elements[i] =
        type.is_float ? float_constant(type, kind, number) : integer_constant(type.bits, kind, number);
  }
  return vector_of(builder, type, elements, count);
}

const char *record_range(Builder *builder, Type type) {
  if (type.is_float || type.lanes || type.bits < 8 || type.bits > 64) return NULL;
  uint8_t choice = builder->record->constant[1];
  u128 end = (u128)1 << (1 + choice / 4 % (type.bits - 2u));
  return builder_format(builder, "%s, %s", typed(builder, constant_of(builder, type, choice & 1 ? -end : 0)),
                        typed(builder, constant_of(builder, type, end + (choice >> 1 & 1))));
}

// ---- Conversions --------------------------------------------------------------------------------------

static Value resize(Builder *builder, Value value, Type type, bool is_signed) {
  return value.type.bits == type.bits ? value
                                      : emit_cast(builder,
                                                  type.bits < value.type.bits ? "trunc"
                                                  : is_signed                 ? "sext"
                                                                              : "zext",
                                                  value, type);
}

static Value change_lanes(Builder *builder, Value value, unsigned lanes) {
  Type type = type_with_lanes(value.type, lanes);
  unsigned choice = builder->record->variant;
  if (!lanes)
    return emit_value(builder, type, &value, 1, "extractelement %s, i32 %u", typed(builder, value),
                      choice % value.type.lanes);
  if (!value.type.lanes)
    return emit_value(builder, type, &value, 1, "insertelement %s, %s, i32 %u",
                      typed(builder, record_constant(builder, type, 7)), typed(builder, value),
                      choice % lanes);
  u128 indices[4];
  for (unsigned i = 0; i < COUNT_OF(indices); i++) indices[i] = (choice / 64 + i) % value.type.lanes;
  return emit_value(
      builder, type, &value, 1, "shufflevector %s, %s, %s", typed(builder, value), typed(builder, value),
      typed(builder, vector_of(builder, type_with_lanes(I32, lanes), indices, COUNT_OF(indices))));
}

Value convert(Builder *builder, Value value, Type type, bool is_signed) {
  if (type_equal(value.type, type)) return value;
  if (type_bits(value.type) == type_bits(type)) return emit_cast(builder, "bitcast", value, type);
  if (value.type.lanes != type.lanes) value = change_lanes(builder, value, type.lanes);
  if (value.type.is_float && !type_equal(value.type, type))
    value = emit_cast(builder, "bitcast", value, type_integer(value.type, value.type.bits));
  // Nobody takes the bits of a negative integer for a float.
  value = resize(builder, value, type_integer(type, type.bits),
                 is_signed && !(builder->is_mainstream && type.is_float));
  return type_equal(value.type, type) ? value : emit_cast(builder, "bitcast", value, type);
}

// ---- Operands -----------------------------------------------------------------------------------------

void push(Builder *builder, Value value) {
  value.is_used = false;
  debug_note_value(builder, value);
  VEC_PUSH(builder->arena, builder->function.values, value);
}

static bool fits(const Value *value, const Type *type, Want want) {
  return (!type || type_equal(value->type, *type)) && !(want & WANT_INTEGER && value->type.is_float) &&
         !(want & WANT_FLOAT && !value->type.is_float) && !(want & WANT_VECTOR && !value->type.lanes) &&
         !(want & WANT_DEFINED && value->may_be_open) && !(want & WANT_UNIFORM && !value->is_uniform);
}

// The low bits of an operand's byte say how many values back to look, and favour the nearest.
static Value *look_back(Builder *builder, uint8_t byte, const Type *type, Want want) {
  static const uint8_t distances[16] = {0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 3, 4, 6, 9};
  unsigned distance = distances[byte % 16];
  Value *found = NULL;
  for (size_t i = builder->function.values.count; i--;) {
    if (!fits(&builder->function.values.at[i], type, want)) continue;
    found = &builder->function.values.at[i];
    if (!distance--) break;
  }
  if (found) found->is_used = true;
  return found;
}

// Its high bits ask for something other than an earlier value.
static bool asks_for_constant(uint8_t byte) { return byte >> 4 >= 11; }
static bool asks_for_input(uint8_t byte) { return byte >> 4 == 9 || byte >> 4 == 10; }

static Value take_input(Builder *builder, Type type, uint8_t byte, Want want) {
  Value input = new_input(builder, type, want & WANT_UNIFORM || byte % 4 == 0);
  // It comes in behind the newest value, which stays the nearest.
  size_t count = builder->function.values.count, floor = 0;
  for (unsigned i = 0; i < builder->function.depth; i++)
    floor = MAX(builder->function.regions[i].first_value, builder->function.regions[i].values_at_break);
  push(builder, input);
  Value *values = builder->function.values.at;
  values[count].is_used = true;
  if (count > floor) {
    Value newest = values[count - 1];
    values[count - 1] = values[count];
    values[count] = newest;
  }
  return input;
}

Value operand(Builder *builder, unsigned index, Want want) {
  uint8_t byte = builder->record->operands[index];
  const Value *found = byte >> 4 == 9 ? NULL : look_back(builder, byte, NULL, want);
  if (found) return *found;
  Type type = type_numbered(builder, builder->record->type);
  if (want & WANT_INTEGER) type = type_integer(type, type.bits);
  if (want & WANT_FLOAT && !type.is_float)
    type = (Type){.bits = type.bits == 16 || type.bits == 64 ? type.bits : 32,
                  .lanes = MIN(type.lanes, 4),
                  .is_float = true};
  if (want & WANT_VECTOR && !type.lanes) type.lanes = type.bits > 16 ? 2 : 4;
  return take_input(builder, type, byte, want);
}

Value operand_of(Builder *builder, unsigned index, Type type, Want want) {
  uint8_t byte = builder->record->operands[index];
  if (asks_for_constant(byte) && index) return record_constant(builder, type, index - 1);
  if (asks_for_input(byte)) return take_input(builder, type, byte, want);
  const Value *found = byte >> 4 == 8 ? NULL : look_back(builder, byte, &type, want);
  found = found ? found : look_back(builder, byte, NULL, want);
  return found ? convert(builder, *found, type, byte & 1) : take_input(builder, type, byte, want);
}

Value condition(Builder *builder, unsigned index, Want want) {
  uint8_t byte = builder->record->operands[index];
  const Value *found = byte & 0x10 ? look_back(builder, byte, &I1, want | WANT_DEFINED) : NULL;
  if (found) return *found;
  Value number = operand(builder, index, want | WANT_DEFINED | WANT_INTEGER);
  number = convert(builder, number, type_with_lanes(number.type, 0), false);
  if (number.type.bits == 1) return number;
  // The data leans on the program's constants, so this goes either way too.
  static const char *const predicates[] = {"eq", "ne", "ult", "ugt", "slt", "sgt", "ule", "sge"};
  if (byte % 16 % 3 == 1)
    return emit_compare(builder, predicates[byte >> 5], number, record_constant(builder, number.type, 5));
  // Each of these goes either way often, whatever the data.
  Value zero = constant_of(builder, number.type, 0);
  if (byte & 0x20) return emit_compare(builder, byte & 0x40 ? "slt" : "sgt", number, zero);
  return emit_compare(builder, byte & 0x40 ? "eq" : "ne",
                      emit_binary(builder, "and", number, constant_of(builder, number.type, 1 + (byte >> 7))),
                      zero);
}
