// Loads and stores whose addresses come from the group, the lane and the trip, and arrays of a thread's own.
#include "fuzz/gen/tiles.h"

#include "fuzz/gen/operations.h"

enum { WIDEST_ELEMENT = 16, ROWS_PER_CLAIM = 4, MAX_ROWS = 256 };

Type tile_type(Builder *builder) {
  return type_is_mainstream(builder->record->type) ? type_numbered(builder, builder->record->type)
                                                   : type_with_lanes(I32, 4);
}

static Value scaled(Builder *builder, Value value, uint32_t factor) {
  return factor == 1 ? value
                     : emit_binary(builder, builder->record->variant & 0x80 ? "mul" : "mul nsw", value,
                                   int_constant(builder, factor));
}

static Value plus(Builder *builder, Value a, Value b) {
  return emit_binary(builder, builder->record->variant & 0x80 ? "add" : "add nsw", a, b);
}

Value tile_claim_row(Builder *builder, Type type, bool is_shared) {
  Function *function = &builder->function;
  function->needs_whole_waves |= is_shared;
  Value row = plus(builder, flow_trip(builder), int_constant(builder, function->tile_rows % MAX_ROWS));
  function->tile_rows += ROWS_PER_CLAIM;
  row = scaled(builder, row, WIDEST_ELEMENT * (is_shared ? GROUP_LIMIT : 1));
  return is_shared ? plus(builder, row, scaled(builder, lane_number(builder), padded_size(type))) : row;
}

static Address of_own_group(Builder *builder, Address address, Rng *rng) {
  static const char *const ids[] = {"amdgcn.workgroup.id.x", "amdgcn.workgroup.id.x", "amdgcn.workgroup.id.y",
                                    "amdgcn.workgroup.id.z"};
  if (builder->function.prototype.convention != CONVENTION_KERNEL || rng_one_in(rng, 3)) return address;
  return address_indexed(builder, address, MAX_ROWS * GROUP_LIMIT * WIDEST_ELEMENT,
                         emit_intrinsic(builder, I32, RNG_PICK(rng, ids), NULL, 0));
}

static Value widened(Builder *builder, Value index, Rng *rng) {
  return rng_one_in(rng, 4) ? index : emit_cast(builder, rng_one_in(rng, 2) ? "sext" : "zext", index, I64);
}

void write_tile_load(Builder *builder, const Operation *operation) {
  (void)operation;
  static const int64_t distances[] = {1, 1, 2, 16, 64, 256, 1024};
  Rng rng = record_rng(builder);
  Type type = tile_type(builder);
  unsigned size = padded_size(type);
  Value stride = rng_one_in(&rng, 2)
                     ? int_constant(builder, 16u << rng_below(&rng, 5))
                     : emit_binary(builder, "and", operand_of(builder, 1, I32, WANT_DEFINED | WANT_UNIFORM),
                                   int_constant(builder, 0x1f0));
  Value index = emit_binary(builder, "mul nsw", flow_trip(builder), stride);
  if (!rng_one_in(&rng, 5))
    index = plus(builder, index, scaled(builder, lane_number(builder), 1u << rng_below(&rng, 3)));
  if (rng_one_in(&rng, 6))
    index = plus(
        builder, index,
        emit_binary(builder, "and", operand_of(builder, 0, I32, WANT_DEFINED), int_constant(builder, 0xff)));
  Address address = of_own_group(builder, address_of_tiles(builder, false), &rng);
  address = address_indexed(builder, address, size, widened(builder, index, &rng));
  int64_t distance = RNG_PICK(&rng, distances) * size;
  for (int64_t i = 0, count = 1 + rng_below(&rng, 4); i < count; i++)
    push(builder, emit_load(builder, type, address_plus(builder, address, i * distance), "", ""));
}

void write_tile_store(Builder *builder, const Operation *operation) {
  (void)operation;
  Rng rng = record_rng(builder);
  Value value = operand(builder, 0, WANT_ANY);
  if (padded_size(value.type) > WIDEST_ELEMENT) value = convert(builder, value, tile_type(builder), false);
  Address address = address_of_tiles(builder, true);
  Value offset = tile_claim_row(builder, value.type, address.is_uniform);
  address = address_indexed(builder, address, 1, widened(builder, offset, &rng));
  address.alignment = padded_size(value.type);
  emit_store(builder, value, address, "", "");
}

// ---- Arrays -------------------------------------------------------------------------------------------

typedef struct {
  const char *name, *type_name;
  Type element;
  unsigned length;
} Array;

static Address element_at(Builder *builder, const Array *array, Value index) {
  return (Address){emit_named(builder, "getelementptr inbounds %s, ptr addrspace(5) %s, i32 0, %s",
                              array->type_name, array->name, typed(builder, index)),
                   SPACE_PRIVATE, padded_size(array->element)};
}

// An index in the first half, and then some elements further on.
static Address chosen_element(Builder *builder, const Array *array, unsigned operand_index, Rng *rng) {
  Value index = emit_binary(
      builder, "and",
      operand_of(builder, operand_index, I32, WANT_DEFINED | (rng_one_in(rng, 3) ? WANT_UNIFORM : 0)),
      int_constant(builder, array->length / 2 - 1));
  unsigned further = rng_below(rng, array->length / 2 + 1), size = padded_size(array->element);
  if (rng_one_in(rng, 3))
    return element_at(builder, array,
                      emit_binary(builder, "add nuw nsw", index, int_constant(builder, further)));
  if (rng_one_in(rng, 2))
    return address_plus(builder, element_at(builder, array, index), (int64_t)further * size);
  // As a row of a matrix is indexed.
  return (Address){
      emit_named(builder, "getelementptr inbounds [2 x [%u x %s]], ptr addrspace(5) %s, i32 0, i32 %u, %s",
                 array->length / 2, type_name(builder, array->element), array->name, further % 2,
                 typed(builder, index)),
      SPACE_PRIVATE, size};
}

void write_private_array(Builder *builder, const Operation *operation) {
  (void)operation;
  Rng rng = record_rng(builder);
  Function *function = &builder->function;
  Array array = {builder_format(builder, "%%array%u", function->names++), NULL, tile_type(builder),
                 4u << rng_below(&rng, 3)};
  if (rng_one_in(&rng, 2)) array.element = type_with_lanes(array.element, 0);
  array.type_name = builder_format(builder, "[%u x %s]", array.length, type_name(builder, array.element));
  VEC_PUSH(builder->arena, function->prologue,
           builder_format(builder, "  %s = alloca %s, align 16, addrspace(5)", array.name, array.type_name));
  function->has_stack_objects = true;
  Value first = operand_of(builder, 0, array.element, WANT_ANY);
  for (unsigned i = 0; i < array.length; i++)
    emit_store(builder, rng_one_in(&rng, 3) ? first : record_constant(builder, array.element, i + 1),
               element_at(builder, &array, int_constant(builder, i)), "", "");
  if (rng_one_in(&rng, 2)) {
    Value value = new_input(builder, array.element, false);
    emit_store(builder, value, chosen_element(builder, &array, 1, &rng), "", "");
  }
  push(builder, emit_load(builder, array.element, chosen_element(builder, &array, 2, &rng), "", ""));
}

// Objects that stay in memory: so large that offsets leave the instructions' fields, or of a size that is
// computed.
void write_stack_objects(Builder *builder, const Operation *operation) {
  Rng rng = record_rng(builder);
  Function *function = &builder->function;
  bool is_dynamic = str_equal(operation_name(builder, operation), "dynamic");
  if (is_dynamic && (function->depth || function->prototype.convention == CONVENTION_SHADER)) return;
  function->has_stack_objects = true;
  Type type = rng_one_in(&rng, 2) ? I32 : tile_type(builder);
  unsigned size = padded_size(type), length = is_dynamic ? 4 : (64u << rng_below(&rng, 8)) / size;
  Address address = {builder_format(builder, "%%object%u", function->names++), SPACE_PRIVATE, size};
  Value count = int_constant(builder, length);
  if (is_dynamic)
    count = emit_binary(builder, "add",
                        emit_binary(builder, "and", operand_of(builder, 1, I32, WANT_DEFINED | WANT_UNIFORM),
                                    int_constant(builder, 15)),
                        count);
  VEC_PUSH(builder->arena, *(is_dynamic ? &function->lines : &function->prologue),
           builder_format(builder, "  %s = alloca %s, %s, align %u, addrspace(5)", address.name,
                          type_name(builder, type), typed(builder, count), 16u << 2 * rng_below(&rng, 3)));
  if (rng_one_in(&rng, 2))
    address = address_indexed(
        builder, address, size,
        emit_binary(builder, "and",
                    operand_of(builder, 2, I32, WANT_DEFINED | (rng_one_in(&rng, 2) ? WANT_UNIFORM : 0)),
                    int_constant(builder, length / 2 - 1)));
  address = address_plus(builder, address, (int64_t)size * rng_below(&rng, length / 2));
  emit_store(builder, operand_of(builder, 0, type, WANT_ANY), address, "volatile ", "");
  push(builder, emit_load(builder, type, address, "volatile ", ""));
}
