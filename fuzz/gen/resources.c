// Accesses through the resources of buffers and images.
#include "fuzz/gen/operations.h"
#include "fuzz/gen/tiles.h"

// ---- Buffers ------------------------------------------------------------------------------------------

const char *resource_for_buffer(Builder *builder, const char *base, unsigned stride) {
  enum { RECORDS = INT32_MAX - 1, FORMAT = 0x31027fac };
  Arguments arguments = {0};
  arguments_add_text(builder, &arguments, "ptr addrspace(1)", base);
  arguments_add(builder, &arguments, constant_of(builder, I16, stride));
  arguments_add(
      builder, &arguments,
      constant_of(builder, release_has(builder->release, RELEASE_WIDE_RECORD_COUNTS) ? I64 : I32, RECORDS));
  arguments_add(builder, &arguments, int_constant(builder, FORMAT));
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
  const char *resource = resource_for_buffer(builder, base.name, has_index ? 32 : 0);
  for (unsigned i = 0, count = loads ? 1 + rng_below(&rng, 3) : 1, first = rng_one_in(&rng, 4) ? 4080 : 0;
       i < count; i++) {
    Arguments arguments = {0};
    if (!loads) arguments_add(builder, &arguments, data);
    arguments_add_text(builder, &arguments, "ptr addrspace(8)", resource);
    if (has_index) arguments_add(builder, &arguments, lane_number(builder));
    arguments_add(
        builder, &arguments,
        loads ? emit_binary(builder, "add", offset, int_constant(builder, first + i * padded_size(type)))
              : offset);
    arguments_add(builder, &arguments,
                  int_constant(builder, loads && builder->record->constant[0] & 1 ? 256 : 0));
    arguments_add(builder, &arguments, int_constant(builder, 0));
    Value result =
        emit_amdgcn_with(builder, loads || updates ? type : VOID, mangled(builder, name, type), arguments);
    if (result.name) push(builder, result);
  }
}

// Through a pointer of address space 7, which a choice or a step may have made.
void write_fat_pointer_access(Builder *builder, const Operation *operation) {
  static const char fat[] = "ptr addrspace(7)";
  Rng rng = record_rng(builder);
  const char *action = operation_name(builder, operation);
  bool loads = str_equal(action, "load"), stores = str_equal(action, "store");
  Type type = !loads && !stores ? rng_one_in(&rng, 3) ? I64 : I32 : tile_type(builder);
  // Before LLVM 20 only what one instruction moves can be selected.
  if (!release_has(builder->release, RELEASE_ANY_FAT_ACCESSES) && (type.bits != 32 && type.lanes)) type = I32;
  Address base = address_of_tiles(builder, !loads);
  Value offset = loads ? emit_binary(builder, "shl", lane_number(builder), int_constant(builder, 4))
                       : tile_claim_row(builder, type, base.is_uniform);
  Address address = {emit_named(builder, "addrspacecast ptr addrspace(8) %s to %s",
                                resource_for_buffer(builder, base.name, 0), fat),
                     SPACE_FAT_BUFFER, padded_size(type), .is_read_only = loads};
  address = address_indexed(builder, address, 1, offset);
  address.alignment = padded_size(type);
  if (loads && rng_one_in(&rng, 2)) {
    const char *further = address_plus(builder, address, 16 << rng_below(&rng, 10)).name;
    address.name =
        emit_named(builder, "select %s, %s %s, %s %s", typed(builder, condition(builder, 1, WANT_ANY)), fat,
                   address.name, fat, further);
  }
  if (loads) return push(builder, emit_load(builder, type, address, "", ""));
  Value value = operand_of(builder, 0, type, WANT_ANY);
  if (stores) return emit_store(builder, value, address, "", "");
  const char *old =
      str_equal(action, "cmpxchg")
          ? emit_named(builder, "extractvalue {%s, i1} %s, 0", type_name(builder, type),
                       emit_named(builder,
                                  "cmpxchg %s %s, %s, %s syncscope(\"wavefront\") monotonic monotonic", fat,
                                  address.name, typed(builder, record_constant(builder, type, 0)),
                                  typed(builder, value)))
          : emit_named(builder, "atomicrmw %s %s %s, %s syncscope(\"wavefront\") monotonic", action, fat,
                       address.name, typed(builder, value));
  push(builder, (Value){old, type, .may_be_open = true});
}

// ---- Images -------------------------------------------------------------------------------------------

Value resource_words(Builder *builder, unsigned count) {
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
  Value coordinates[4] = {0}, resource = resource_words(builder, 8),
        sampler = samples ? resource_words(builder, 4) : resource;
  for (unsigned i = 0; i < count; i++)
    coordinates[i] = operand_of(builder, i % 3, samples ? F32 : I32, WANT_ANY);
  for (unsigned accesses = 1 + rng_below(&rng, 3), taken = 0; accesses--;) {
    unsigned channels = gathers ? 1u << rng_below(&rng, 4) : 1 + rng_below(&rng, 15);
    // A program seldom asks twice for one channel.
    if (channels & ~taken && !rng_one_in(&rng, 4)) channels &= ~taken;
    taken |= channels;
    unsigned width = gathers ? 4 : (unsigned)__builtin_popcount(channels);
    Type type = type_with_lanes(F32, width > 1 ? width : 0);
    Arguments arguments = {0};
    arguments_add(builder, &arguments, int_constant(builder, channels));
    for (unsigned i = 0; i < count; i++) arguments_add(builder, &arguments, coordinates[i]);
    arguments_add(builder, &arguments, resource);
    if (samples)
      arguments_add(builder, &arguments, sampler),
          arguments_add(builder, &arguments, constant_of(builder, I1, false));
    for (int i = 0; i < 2; i++) arguments_add(builder, &arguments, int_constant(builder, 0));
    const char *name = builder_format(builder, "image.%s.%s", action, dimensions[dimension].name);
    push(builder,
         emit_amdgcn_with(builder, type, mangled(builder, mangled(builder, name, type), coordinates[0].type),
                          arguments));
  }
}
