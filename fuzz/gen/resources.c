// Accesses through the resources of buffers and images.
#include "fuzz/gen/operations.h"
#include "fuzz/gen/tiles.h"

typedef struct {
  StringList types, names;
} Arguments;

static void add_text(Builder *builder, Arguments *arguments, const char *type, const char *name) {
  VEC_PUSH(builder->arena, arguments->types, type);
  VEC_PUSH(builder->arena, arguments->names, name);
}

static void add(Builder *builder, Arguments *arguments, Value value) {
  add_text(builder, arguments, type_name(builder, value.type), value.name);
}

static Value call(Builder *builder, Type result, const char *name, Arguments arguments) {
  return (Value){emit_intrinsic_call(builder, result.bits ? type_name(builder, result) : "void",
                                     builder_format(builder, "amdgcn.%s", name), arguments.types,
                                     arguments.names),
                 result, .may_be_open = true};
}

// ---- Buffers ------------------------------------------------------------------------------------------

static const char *make_resource(Builder *builder, Address base, unsigned stride) {
  enum { RECORDS = INT32_MAX - 1, FORMAT = 0x31027fac };
  Arguments arguments = {0};
  add_text(builder, &arguments, "ptr addrspace(1)", base.name);
  add(builder, &arguments, constant_of(builder, I16, stride));
  add(builder, &arguments,
      constant_of(builder, release_has(builder->release, RELEASE_WIDE_RECORD_COUNTS) ? I64 : I32, RECORDS));
  add(builder, &arguments, int_constant(builder, FORMAT));
  return emit_intrinsic_call(builder, "ptr addrspace(8)", "amdgcn.make.buffer.rsrc.p8.p1", arguments.types,
                             arguments.names);
}

// Some lanes are masked off by an offset that is out of range, as Triton does it.
void write_masked_buffer_access(Builder *builder, const Operation *operation) {
  static const Type types[] = {{32}, {32, 2}, {32, 3}, {32, 4}, {32, 0, true}, {32, 4, true}, {16}, {8}};
  Rng rng = record_rng(builder);
  const char *name = operation_name(builder, operation);
  bool loads = strstr(name, "load"), updates = strstr(name, "atomic"), has_index = str_after(name, "struct");
  Type type = updates ? I32 : RNG_PICK(&rng, types);
  Address base = address_of_tiles(builder, !loads);
  Value data = loads ? (Value){0} : operand_of(builder, 0, type, WANT_ANY);
  Value offset = loads ? emit_binary(builder, "shl",
                                     emit_binary(builder, "add", lane_number(builder), flow_trip(builder)),
                                     int_constant(builder, 4))
                       : tile_claim_row(builder, type, base.is_uniform);
  if (!has_index && rng_one_in(&rng, 2))
    offset = emit_select(builder, condition(builder, 1, WANT_ANY), offset, int_constant(builder, 1u << 31));
  const char *resource = make_resource(builder, base, has_index ? 32 : 0);
  for (unsigned i = 0, count = loads ? 1 + rng_below(&rng, 3) : 1, first = rng_one_in(&rng, 4) ? 4080 : 0;
       i < count; i++) {
    Arguments arguments = {0};
    if (!loads) add(builder, &arguments, data);
    add_text(builder, &arguments, "ptr addrspace(8)", resource);
    if (has_index) add(builder, &arguments, lane_number(builder));
    add(builder, &arguments,
        loads ? emit_binary(builder, "add", offset, int_constant(builder, first + i * padded_size(type)))
              : offset);
    add(builder, &arguments, int_constant(builder, loads && builder->record->constant[0] & 1 ? 256 : 0));
    add(builder, &arguments, int_constant(builder, 0));
    Value result = call(builder, loads || updates ? type : VOID, mangled(builder, name, type), arguments);
    if (result.name) push(builder, result);
  }
}

// ---- Images -------------------------------------------------------------------------------------------

static Value load_words(Builder *builder, unsigned count) {
  Type type = type_with_lanes(I32, count);
  return emit_load(builder, type, address_of_input(builder, type, true), "", "");
}

// Several accesses to one place, each for some of its channels.
void write_image_access(Builder *builder, const Operation *operation) {
  static const struct {
    const char *name;
    unsigned coordinates;
  } dimensions[] = {{"1d", 1}, {"2d", 2}, {"2d", 2}, {"3d", 3}, {"2darray", 3}};
  Rng rng = record_rng(builder);
  const char *action = operation_name(builder, operation);
  bool samples = !str_after(action, "load"), gathers = str_after(action, "gather"),
       has_level = str_ends_with(action, ".l") || str_ends_with(action, ".mip");
  unsigned dimension = gathers ? 1 : rng_below(&rng, COUNT_OF(dimensions)),
           count = dimensions[dimension].coordinates + has_level;
  Value coordinates[4] = {0}, resource = load_words(builder, 8),
        sampler = samples ? load_words(builder, 4) : resource;
  for (unsigned i = 0; i < count; i++)
    coordinates[i] = operand_of(builder, i % 3, samples ? F32 : I32, WANT_ANY);
  for (unsigned accesses = 1 + rng_below(&rng, 3); accesses--;) {
    unsigned channels = gathers ? 1u << rng_below(&rng, 4) : 1 + rng_below(&rng, 15),
             width = gathers ? 4 : (unsigned)__builtin_popcount(channels);
    Type type = type_with_lanes(F32, width > 1 ? width : 0);
    Arguments arguments = {0};
    add(builder, &arguments, int_constant(builder, channels));
    for (unsigned i = 0; i < count; i++) add(builder, &arguments, coordinates[i]);
    add(builder, &arguments, resource);
    if (samples) add(builder, &arguments, sampler), add(builder, &arguments, constant_of(builder, I1, false));
    for (int i = 0; i < 2; i++) add(builder, &arguments, int_constant(builder, 0));
    const char *name = builder_format(builder, "image.%s.%s", action, dimensions[dimension].name);
    push(builder,
         call(builder, type, mangled(builder, mangled(builder, name, type), coordinates[0].type), arguments));
  }
}
