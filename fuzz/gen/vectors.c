// Operations that move the elements of vectors.
#include "fuzz/gen/operations.h"
#include "support/hash.h"

// A constant index, or now and then one that is computed.
static Value index_into(Builder *builder, Type vector) {
  if (builder->record->variant >> 5 != 7)
    return constant_of(builder, I32, builder->record->variant % vector.lanes);
  return emit_binary(builder, "and", operand_of(builder, 2, I32, WANT_DEFINED),
                     constant_of(builder, I32, (1u << (31 - __builtin_clz(vector.lanes))) - 1));
}

void write_extract(Builder *builder, const Operation *operation) {
  (void)operation;
  Value vector = operand(builder, 0, WANT_VECTOR), index = index_into(builder, vector.type);
  Type element = type_with_lanes(vector.type, 0);
  push(builder, emit_value(builder, element, (Value[]){vector, index}, 2, "extractelement %s, %s",
                           typed(builder, vector), typed(builder, index)));
  if (builder->record->constant[0] & 1)
    push(builder, emit_value(builder, element, &vector, 1, "extractelement %s, i32 %u",
                             typed(builder, vector), (builder->record->variant + 1u) % vector.type.lanes));
}

static Value insert(Builder *builder, Value vector, Value element, Value index) {
  return emit_value(builder, vector.type, (Value[]){vector, element, index}, 3, "insertelement %s, %s, %s",
                    typed(builder, vector), typed(builder, element), typed(builder, index));
}

void write_insert(Builder *builder, const Operation *operation) {
  (void)operation;
  Value vector = operand(builder, 0, WANT_VECTOR),
        element = operand_of(builder, 1, type_with_lanes(vector.type, 0), WANT_ANY);
  push(builder, insert(builder, vector, element, index_into(builder, vector.type)));
}

// A vector whose lanes are a mix of scalars and constants.
void write_build(Builder *builder, const Operation *operation) {
  (void)operation;
  const Record *record = builder->record;
  Value first = operand(builder, 0, WANT_ANY);
  Type element = type_with_lanes(first.type, 0);
  unsigned lanes = first.type.lanes ? first.type.lanes : type_numbered(builder, record->type).lanes;
  lanes = lanes < 2 || lanes * element.bits > 512 ? 2 : lanes;
  Value vector = record_constant(builder, type_with_lanes(element, lanes), 0);
  for (unsigned i = 0; i <= record->variant / 16 % MIN(lanes, 3u); i++) {
    Value scalar = i || first.type.lanes ? operand_of(builder, i, element, WANT_ANY) : first;
    vector = insert(builder, vector, scalar, constant_of(builder, I32, (record->variant + i) % lanes));
  }
  push(builder, vector);
}

void write_shuffle(Builder *builder, const Operation *operation) {
  (void)operation;
  const Record *record = builder->record;
  Value a = operand(builder, 0, WANT_VECTOR), b = operand_of(builder, 1, a.type, WANT_ANY);
  unsigned count = a.type.lanes,
           lanes = record->variant & 1 ? count : MAX(type_numbered(builder, record->type).lanes, 2);
  lanes = lanes * a.type.bits > 512 ? count : lanes;
  Text mask = {.arena = builder->arena};
  for (unsigned i = 0; i < lanes; i++) {
    uint64_t noise = hash_pair(record->constant[0] << 8 | record->constant[1], i);
    // At random, a run, a splat, or a blend.
    const uint64_t patterns[] = {noise, record->constant[0] + i, record->constant[0],
                                 i + (noise & 1) * count};
    bool is_open = record->variant >> 5 == 7 && noise >> 62 == 0;
    a.may_be_open |= is_open;
    text_printf(&mask, "%si32 %s", i ? ", " : "",
                is_open ? "undef"
                        : builder_format(builder, "%u",
                                         (unsigned)(patterns[record->variant / 2 % 4] % (2ull * count))));
  }
  push(builder, emit_value(builder, type_with_lanes(a.type, lanes), (Value[]){a, b}, 2,
                           "shufflevector %s, %s, <%u x i32> <%s>", typed(builder, a), typed(builder, b),
                           lanes, mask.data));
}

void write_reduction(Builder *builder, const Operation *operation) {
  Value a = operand(builder, 0, WANT_VECTOR | WANT_INTEGER);
  const char *name = builder_format(builder, "vector.reduce.%s", operation_name(builder, operation));
  push(builder, emit_intrinsic(builder, type_with_lanes(a.type, 0), mangled(builder, name, a.type), &a, 1));
}

// A vector that is too long for a chain of selects, so that registers are indexed.
void write_indexed_element(Builder *builder, const Operation *operation) {
  static const char *const types[] = {"v8i32", "v16i32", "v16f32", "v32i32",
                                      "v8i64", "v16f64", "v16i16", "v12f32"};
  Rng rng = record_rng(builder);
  Type type = type_spelt(RNG_PICK(&rng, types)), element = type_with_lanes(type, 0);
  Want want = rng_one_in(&rng, 2) ? WANT_UNIFORM : WANT_ANY;
  Value vector = rng_one_in(&rng, 4) ? record_constant(builder, type, 0)
                                     : operand_of(builder, 0, type, rng_one_in(&rng, 3) ? want : WANT_ANY);
  Value index = emit_binary(builder, "and", operand_of(builder, 2, I32, WANT_DEFINED | want),
                            int_constant(builder, type.lanes < 16 ? 3 : 7));
  if (rng_one_in(&rng, 2))
    index = emit_binary(builder, "add", index, int_constant(builder, 1 + rng_below(&rng, 4)));
  if (str_equal(operation_name(builder, operation), "insert"))
    return push(builder, insert(builder, vector, operand_of(builder, 1, element, WANT_ANY), index));
  push(builder, emit_value(builder, element, (Value[]){vector, index}, 2, "extractelement %s, %s",
                           typed(builder, vector), typed(builder, index)));
}
