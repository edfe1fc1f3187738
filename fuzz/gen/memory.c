// Loads and stores.
#include "fuzz/gen/address.h"
#include "fuzz/gen/operations.h"

typedef struct {
  const char *keyword, *metadata;
} Flavour;

enum { PLAIN, VOLATILE, NONTEMPORAL };

static Flavour flavour_numbered(Builder *builder, unsigned number) {
  static const Flavour flavours[] = {
      {"", ""},          {"volatile ", ""}, {"", ", !nontemporal !0"}, {"", ""},
      {"volatile ", ""}, {"", ""},          {"", ", !nontemporal !0"}, {"", ""}};
  if (!map_find(&builder->declared, "!0") && *flavours[number % COUNT_OF(flavours)].metadata) {
    map_set(builder->arena, &builder->declared, "!0", "");
    text_add(&builder->declarations, "!0 = !{i32 1}\n");
  }
  return flavours[number % COUNT_OF(flavours)];
}

// What a load of input may promise. The data is invented to keep it.
static const char *input_metadata(Builder *builder, Type type) {
  unsigned choice = builder->record->constant[0] / 4 % 16;
  const char *range = choice == 0 ? record_range(builder, type) : NULL;
  return range         ? builder_format(builder, ", !range !{%s}", range)
         : choice == 1 ? ", !invariant.load !{}"
         : choice == 2 && release_has(builder->release, RELEASE_NOUNDEF_METADATA) ? ", !noundef !{}"
                                                                                  : "";
}

Value new_input(Builder *builder, Type type, bool is_uniform) {
  IrConvention convention = builder->function.prototype.convention;
  // Some functions take all of their input uniform, and so are left to the scalar unit.
  is_uniform |= convention != CONVENTION_C && builder->function.record.constant[1] & 8;
  Value argument = is_uniform || convention != CONVENTION_KERNEL
                       ? function_add_argument(builder, type, is_uniform)
                       : (Value){0};
  return argument.name ? argument
                       : emit_load(builder, type, address_of_input(builder, type, is_uniform), "",
                                   input_metadata(builder, type));
}

void store_unused(Builder *builder, size_t first) {
  for (size_t i = first; i < builder->function.values.count; i++) {
    Value *value = &builder->function.values.at[i];
    if (!value->is_used) emit_store(builder, *value, address_of_output(builder, value->type), "", "");
    value->is_used = true;
  }
}

void write_input(Builder *builder, const Operation *operation) {
  (void)operation;
  push(builder,
       new_input(builder, type_numbered(builder, builder->record->type), builder->record->variant % 4 == 0));
}

static Type fitted(Type type, const Pointer *pointer) {
  while (padded_size(type) > pointer_extent(pointer)) type.lanes /= 2;
  return type;
}

// Where the record's access goes, for `count` values of a type.
static Address place_access(Builder *builder, const Pointer *pointer, Type type, unsigned count,
                            bool is_written) {
  static const Place for_loads[] = {PLACE_READ_ONLY, PLACE_READ_ONLY, PLACE_READ_ONLY, PLACE_LANE_SLOT,
                                    PLACE_LANE_SLOT, PLACE_GATHERED,  PLACE_FAR,       PLACE_BY_LANE};
  const Record *record = builder->record;
  unsigned size = padded_size(type), choice = record->operands[2] % 8,
           alignment = record->operands[2] >> 6 == 3 ? MIN(size, 1u << record->operands[2] / 8 % 4) : size;
  Place place = !is_written                                 ? for_loads[choice]
                : choice == 0                               ? PLACE_COMMON
                : choice == 5 && pointer->reach > REACH_OWN ? PLACE_GATHERED
                                                            : PLACE_LANE_SLOT;
  Address address = address_in(builder, pointer, place, size * count, MIN(alignment, 16u));
  // Other types' values have left bits set beyond the end of this one.
  address.is_read_only &= type_bits(type) % 8 == 0;
  return address;
}

static Value load_as_recorded(Builder *builder, Type type) {
  const Pointer *pointer = pointer_numbered(builder, builder->record->operands[1], false);
  Flavour flavour = flavour_numbered(builder, builder->record->variant);
  type = fitted(type, pointer);
  return emit_load(builder, type, place_access(builder, pointer, type, 1, false), flavour.keyword,
                   flavour.metadata);
}

void write_load(Builder *builder, const Operation *operation) {
  (void)operation;
  push(builder, load_as_recorded(builder, type_numbered(builder, builder->record->type)));
}

// All lanes read one place, which is what the scalar unit is for.
void write_uniform_load(Builder *builder, const Operation *operation) {
  (void)operation;
  const Pointer *pointer = pointer_numbered(builder, builder->record->operands[1] % 10, false);
  Flavour flavour = flavour_numbered(builder, builder->record->variant % 3);
  Type type = fitted(type_numbered(builder, builder->record->type), pointer);
  Address address =
      address_in(builder, pointer, PLACE_READ_ONLY, padded_size(type), MAX(padded_size(type), 4u));
  address.is_read_only &= type_bits(type) % 8 == 0;
  push(builder, emit_load(builder, type, address, flavour.keyword, flavour.metadata));
}

void write_extending_load(Builder *builder, const Operation *operation) {
  (void)operation;
  static const uint8_t narrow[] = {1, 8, 8, 16, 16, 32}, wide[] = {64, 64, 64, 32, 32, 96, 128};
  const Record *record = builder->record;
  Type type = {.bits = narrow[record->operands[0] % COUNT_OF(narrow)],
               .lanes = record->type % 8 ? 0 : 2 + record->type / 8 % 3};
  Value value = load_as_recorded(builder, type);
  push(builder,
       convert(builder, value, type_integer(value.type, wide[record->operands[0] / 8 % COUNT_OF(wide)]),
               record->variant & 8));
}

void write_store(Builder *builder, const Operation *operation) {
  (void)operation;
  const Pointer *pointer = pointer_numbered(builder, builder->record->operands[1], true);
  Flavour flavour = flavour_numbered(builder, builder->record->variant);
  Value value = builder->record->variant >> 5 == 7
                    ? record_constant(builder, type_numbered(builder, builder->record->type), 0)
                    : operand(builder, 0, WANT_ANY);
  value = convert(builder, value, fitted(value.type, pointer), false);
  emit_store(builder, value, place_access(builder, pointer, value.type, 1, true), flavour.keyword,
             flavour.metadata);
}

// Accesses side by side, for the passes that merge them.
void write_access_run(Builder *builder, const Operation *operation) {
  (void)operation;
  const Record *record = builder->record;
  bool stores = record->variant & 0x80;
  const Pointer *pointer =
      pointer_numbered(builder, record->operands[0] % 4 ? record->operands[1] : POINTER_LOCAL, stores);
  Type type = type_numbered(builder, record->type);
  type = padded_size(type) > 8 ? I32 : type;
  unsigned count = 2 + record->variant / 8 % 3;
  Address first = place_access(builder, pointer, type, count, stores);
  // Local memory has instructions for pairs that lie apart, and room for them in its read-only part.
  static const unsigned strides[] = {1, 2, 5, 64};
  int64_t stride = (int64_t)padded_size(type) * (pointer->reach == REACH_LOCAL && first.is_uniform
                                                     ? strides[record->operands[0] / 4 % COUNT_OF(strides)]
                                                     : 1);
  for (unsigned i = 0; i < count; i++) {
    Flavour flavour = flavour_numbered(builder, i == record->constant[1] / 2 % 4 ? record->variant : 0);
    Address address = address_plus(builder, first, stride * (record->variant & 0x40 ? count - 1 - i : i));
    if (stores)
      emit_store(builder, operand_of(builder, i % 3, type, WANT_ANY), address, flavour.keyword,
                 flavour.metadata);
    else
      push(builder, emit_load(builder, type, address, flavour.keyword, flavour.metadata));
  }
}

// Two arms that end in the same access but for its flavour, for the passes that merge tails.
void write_twin_arms(Builder *builder, const Operation *operation) {
  (void)operation;
  const Record *record = builder->record;
  Function *function = &builder->function;
  static const unsigned pairs[][2] = {
      {PLAIN, NONTEMPORAL}, {PLAIN, VOLATILE}, {PLAIN, NONTEMPORAL}, {VOLATILE, NONTEMPORAL}, {PLAIN, PLAIN}};
  bool stores = record->variant >> 7, returns = record->constant[1] & 2 && !function->depth;
  const Pointer *pointer = pointer_numbered(builder, record->operands[1], stores);
  const Shape *result = &function->prototype.result;
  Type type =
      fitted(returns && result->count ? result->members[0] : type_numbered(builder, record->type), pointer);
  Value chooser = condition(builder, 0, record->constant[1] & 12 ? WANT_UNIFORM : WANT_ANY), arms[2];
  if (stores) arms[0] = arms[1] = operand_of(builder, 2, type, WANT_ANY);
  Address address = place_access(builder, pointer, type, 1, stores);
  if (returns) store_unused(builder, 0);
  unsigned id = function->names++;
  emit(builder, "br %s, label %%twin%u.0, label %%twin%u.1", typed(builder, chooser), id, id);
  for (unsigned i = 0; i < 2; i++) {
    Flavour flavour =
        flavour_numbered(builder, pairs[record->variant / 2 % COUNT_OF(pairs)][(record->variant ^ i) & 1]);
    start_block(builder, builder_format(builder, "twin%u.%u", id, i));
    if (stores) emit_store(builder, arms[i], address, flavour.keyword, flavour.metadata);
    if (!stores) arms[i] = emit_load(builder, type, address, flavour.keyword, flavour.metadata);
    returns ? function_return(builder, &arms[i]) : emit(builder, "br label %%join%u", id);
  }
  function->is_finished = returns;
  if (returns) return;
  start_block(builder, builder_format(builder, "join%u", id));
  if (!stores)
    push(builder, emit_value(builder, type, (Value[]){chooser, arms[0]}, 2,
                             "phi %s [%s, %%twin%u.0], [%s, %%twin%u.1]", type_name(builder, type),
                             arms[0].name, id, arms[1].name, id));
}

static const char *pointer_suffix(Builder *builder, AddressSpace space) {
  return builder_format(builder, release_has(builder->release, RELEASE_OPAQUE_POINTERS) ? "p%u" : "p%ui8",
                        space);
}

void write_memory_copy(Builder *builder, const Operation *operation) {
  (void)operation;
  const Record *record = builder->record;
  bool fills = record->variant % 3 == 0;
  const Pointer *to = pointer_numbered(builder, record->operands[1], true),
                *from = fills ? to : pointer_numbered(builder, record->operands[0], false);
  unsigned size = 1 + record->type % MIN(pointer_extent(to), pointer_extent(from)),
           alignment = 1u << record->operands[2] % 5;
  Value length = constant_of(builder, I32, size);
  if (record->variant >> 6 == 3)
    length = emit_binary(builder, "and", operand_of(builder, 2, I32, WANT_DEFINED), length);
  Address target = address_in(builder, to, PLACE_LANE_SLOT, size, alignment);
  const char *source = fills
                           ? operand_of(builder, 0, I8, WANT_ANY).name
                           : builder_format(builder, "align %u %s", alignment,
                                            address_in(builder, from, PLACE_READ_ONLY, size, alignment).name);
  const char *types[] = {pointer_type_name(builder, to->space),
                         fills ? "i8" : pointer_type_name(builder, from->space), "i32", "i1"};
  const char *arguments[] = {builder_format(builder, "align %u %s", alignment, target.name), source,
                             length.name, "false"};
  // LLVM cannot expand a move between spaces whose pointers it cannot compare.
  const char *name = fills                                                  ? "memset"
                     : record->variant % 3 == 1 && to->space == from->space ? "memmove"
                                                                            : "memcpy";
  name = builder_format(builder, "%s.%s%s%s.i32", name, pointer_suffix(builder, to->space), fills ? "" : ".",
                        fills ? "" : pointer_suffix(builder, from->space));
  emit_intrinsic_call(builder, "void", name, (StringList){types, 4, 4}, (StringList){arguments, 4, 4});
}

void write_buffer_access(Builder *builder, const Operation *operation) {
  (void)operation;
  static const Type legal[] = {{.bits = 32},
                               {.bits = 32, .lanes = 2},
                               {.bits = 32, .lanes = 4},
                               {.bits = 32, .is_float = true},
                               {.bits = 16},
                               {.bits = 8}};
  enum { OWN_PART = 1 << 14, FORMAT = 0x31027fac };
  const Record *record = builder->record;
  Type type = legal[record->type % COUNT_OF(legal)], words = type_with_lanes(I32, 4),
       pair = type_with_lanes(I64, 2);
  const Pointer *base = pointer_numbered(builder, 0, true);
  Value origin = {.is_uniform = base->reach == REACH_SHARED};
  Value address = emit_value(builder, I64, &origin, 1, "ptrtoint %s %s to i64",
                             pointer_type_name(builder, SPACE_GLOBAL), base->name);
  Value resource =
      emit_cast(builder, "bitcast",
                emit_value(builder, pair, &address, 1, "insertelement %s, %s, i32 0",
                           typed(builder, constant_of(builder, pair, (uint64_t)FORMAT << 32 | INT32_MAX)),
                           typed(builder, address)),
                words);
  bool stores = record->variant & 1;
  Value offset = constant_of(
      builder, I32, 16u * (record->constant[0] % 8) + (stores || record->variant & 2 ? 2 * OWN_PART : 0));
  if (stores || record->variant & 6)
    offset =
        emit_binary(builder, "add",
                    emit_binary(builder, "shl", lane_number(builder), constant_of(builder, I32, 7)), offset);
  Value arguments[] = {stores ? operand_of(builder, 0, type, WANT_ANY) : offset, resource, offset,
                       constant_of(builder, I32, record->variant & 8 ? OWN_PART : 0),
                       constant_of(builder, I32, 0)};
  Value result =
      emit_intrinsic(builder, stores ? (Type){0} : type,
                     mangled(builder, stores ? "amdgcn.raw.buffer.store" : "amdgcn.raw.buffer.load", type),
                     arguments + !stores, 4 + stores);
  result.may_be_open = true;
  if (!stores) push(builder, result);
}

// What can be asked of pointers without knowing where objects lie.
void write_pointer_query(Builder *builder, const Operation *operation) {
  (void)operation;
  const Record *record = builder->record;
  const Pointer *first = pointer_numbered(builder, record->operands[1], false);
  const char *type = pointer_type_name(builder, first->space);
  Address near = address_in(builder, first, PLACE_LANE_SLOT, 4, 4),
          other = address_in(builder, first, PLACE_GATHERED, 4, 4);
  Value unknown = {.may_be_open = true};
  if (record->variant & 1)
    return push(builder,
                emit_value(builder, I1, &unknown, 1, "icmp %s %s %s, %s", record->variant & 2 ? "eq" : "ne",
                           type, near.name, record->variant & 4 ? "null" : other.name));
  near.name = emit_named(builder, "select %s, %s %s, %s %s", typed(builder, condition(builder, 2, WANT_ANY)),
                         type, near.name, type, other.name);
  near.is_uniform = false;
  push(builder, emit_load(builder, I32, near, "", ""));
}

// Values that stay live to the end of their scope, so that registers run short.
void write_pressure(Builder *builder, const Operation *operation) {
  (void)operation;
  Type wide = type_with_lanes(I32, 16);
  for (unsigned i = 0; i < 2u + builder->record->variant % 6; i++)
    push(builder, emit_load(builder, wide, address_of_input(builder, wide, builder->record->type & 1),
                            "volatile ", ""));
  builder->function.is_crowded = true;
}
