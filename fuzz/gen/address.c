#include "fuzz/gen/address.h"

#include <inttypes.h>

// The parts of a large buffer, and of a local one.
enum {
  POINTERS_START = 512,
  COMMON_START = 1024,
  SLOTS_START = 4096,
  BY_LANE_START = -65536,
  LOCAL_READ_ONLY_START = 4096
};
enum { LANE_SLOT = 128, LANE_BLOCK = 2048, MAX_LANES = 128 };

typedef enum {
  SOURCE_GLOBAL,
  SOURCE_SECOND_GLOBAL,
  SOURCE_CONSTANT,
  SOURCE_FLAT,
  SOURCE_LOCAL,
  SOURCE_PRIVATE,
  SOURCE_UNIFORM,
  SOURCE_LOCAL_VARIABLE,
  SOURCE_VARIABLE,
  SOURCE_STACK,
  SOURCE_LOADED,
  SOURCE_LOADED_OTHER,
  SOURCE_CAST,
  SOURCE_INPUT,
  SOURCE_OUTPUT,
  SOURCE_UNIFORM_INPUT,
  SOURCE_TILES_IN,
  SOURCE_TILES_OUT,
} Source;

static bool is_kernel(const Builder *builder) {
  return builder->function.prototype.convention == CONVENTION_KERNEL;
}

// Moves writing between the entry block's start, which dominates everything, and the current place.
static void swap_with_prologue(Builder *builder) {
  StringList other = builder->function.prologue;
  builder->function.prologue = builder->function.lines;
  builder->function.lines = other;
}

Value lane_in_wave(Builder *builder) {
  Value all = int_constant(builder, UINT32_MAX),
        lane = EMIT_AMDGCN(builder, I32, "mbcnt.lo", all, int_constant(builder, 0));
  if (builder->wave_size == 64) lane = EMIT_AMDGCN(builder, I32, "mbcnt.hi", all, lane);
  lane.is_uniform = false;
  return lane;
}

static Value thread_in_group(Builder *builder) {
  enum { SIZES_IN_PACKET = 4 };
  static const char *const ids[] = {"amdgcn.workitem.id.x", "amdgcn.workitem.id.y", "amdgcn.workitem.id.z"};
  unsigned axis = builder->has_rows ? COUNT_OF(ids) - 1 : 0;
  Value number = emit_intrinsic(builder, I32, ids[axis], NULL, 0);
  while (axis--) {
    Address packet = {emit_intrinsic_call(builder, "ptr addrspace(4)", "amdgcn.dispatch.ptr", (StringList){0},
                                          (StringList){0}),
                      SPACE_CONSTANT, 4, true, true};
    Value size = emit_load(builder, I16, address_plus(builder, packet, SIZES_IN_PACKET + 2 * axis), "", "");
    Value rows = emit_binary(builder, "mul", number, convert(builder, size, I32, false));
    number = emit_binary(builder, "add", rows, emit_intrinsic(builder, I32, ids[axis], NULL, 0));
  }
  return number;
}

Value lane_number(Builder *builder) {
  Function *function = &builder->function;
  if (function->lane.name) return function->lane;
  bool has_ids = is_kernel(builder) || (function->prototype.convention == CONVENTION_C &&
                                        release_has(builder->release, RELEASE_FIXED_FUNCTION_ABI));
  StringList body = function->lines;
  if (!function->is_in_prologue) function->lines = function->prologue;
  Value lane = has_ids ? thread_in_group(builder) : lane_in_wave(builder);
  if (!function->is_in_prologue) function->prologue = function->lines, function->lines = body;
  lane.is_uniform = false;
  return function->lane = lane;
}

// ---- Addresses ----------------------------------------------------------------------------------------

unsigned padded_size(Type type) {
  unsigned size = 1;
  while (size * 8 < type_bits(type)) size *= 2;
  return size;
}

const char *address_operand(Builder *builder, Address address, const char *type) {
  const char *plain = pointer_type_name(builder, address.space);
  if (release_has(builder->release, RELEASE_OPAQUE_POINTERS))
    return builder_format(builder, "%s %s", plain, address.name);
  const char *wanted = builder_format(builder, "%s addrspace(%u)*", type, address.space);
  return builder_format(builder, "%s %s", wanted,
                        emit_named(builder, "bitcast %s %s to %s", plain, address.name, wanted));
}

static Address step(Builder *builder, Address address, unsigned stride, const char *index) {
  const char *promise = builder->record->constant[1] & 1 ? "inbounds " : "",
             *type = pointer_type_name(builder, address.space);
  if (stride > 1 && !release_has(builder->release, RELEASE_OPAQUE_POINTERS))
    index = builder_format(builder, "i32 %s", emit_named(builder, "mul %s, %u", index, stride)), stride = 1;
  address.name =
      emit_named(builder, "getelementptr %s%s, %s %s, %s", promise,
                 stride > 1 ? builder_format(builder, "[%u x i8]", stride) : "i8", type, address.name, index);
  return address;
}

Address address_plus(Builder *builder, Address address, int64_t offset) {
  if (!offset) return address;
  address.alignment = (unsigned)MIN((int64_t)address.alignment, offset & -offset);
  return step(builder, address, 1,
              builder_format(builder, "i%d %" PRId64, offset == (int32_t)offset ? 32 : 64, offset));
}

Address address_indexed(Builder *builder, Address address, unsigned stride, Value index) {
  address.is_uniform &= index.is_uniform;
  address.alignment = MIN(address.alignment, stride);
  return step(builder, address, stride, typed(builder, index));
}

static Address start_of(const Pointer *pointer) {
  return (Address){pointer->name, pointer->space, pointer->reach == REACH_SLOT ? 16 : 64,
                   pointer->reach == REACH_SHARED || pointer->reach == REACH_LOCAL, false};
}

Address address_of_slot(Builder *builder, const Pointer *pointer, Value lane) {
  Address address = start_of(pointer);
  if (pointer->reach == REACH_SHARED || pointer->reach == REACH_LOCAL)
    address = address_indexed(builder, address, pointer_extent(pointer), lane);
  return pointer->reach <= REACH_OWN ? address_plus(builder, address, SLOTS_START) : address;
}

Address address_in(Builder *builder, const Pointer *pointer, Place place, unsigned size, unsigned alignment) {
  // Around the limits of the instructions' offset fields.
  static const int64_t far[] = {-128,
                                -2176,
                                -4224,
                                2048,
                                3968,
                                1 << 16,
                                (1 << 20) - 128,
                                1 << 20,
                                -(1 << 23) - 128,
                                1 << 23,
                                1ll << 32,
                                -(1ll << 31) - 128};
  const uint8_t *bytes = builder->record->constant;
  unsigned room = pointer_extent(pointer), choices = (room - size) / alignment + 1;
  int64_t offset = (int64_t)alignment * ((bytes[0] & 0x40 ? bytes[0] : bytes[0] % 4) % choices);
  bool is_large = pointer->reach <= REACH_OWN;
  if (place == PLACE_COMMON && builder->function.needs_whole_waves) place = PLACE_LANE_SLOT;
  builder->function.prototype.may_race |= place == PLACE_COMMON && pointer->reach == REACH_SHARED;
  Address address = start_of(pointer);
  if (place == PLACE_GATHERED) {
    unsigned stride = 1u << (31 - __builtin_clz(size));
    stride = stride < size ? 2 * stride : stride;
    Value index = emit_binary(builder, "and", operand_of(builder, 0, I32, WANT_DEFINED),
                              constant_of(builder, I32, room / stride - 1));
    if (pointer->reach == REACH_LOCAL) address = address_of_slot(builder, pointer, lane_number(builder));
    address = address_indexed(builder, address, stride, index);
    offset = 0;
  } else if (place == PLACE_LANE_SLOT || !is_large) {
    bool reads_common = place == PLACE_READ_ONLY && pointer->reach == REACH_LOCAL && !pointer->is_variable;
    if (reads_common) offset += LOCAL_READ_ONLY_START;
    if (!reads_common)
      address = address_of_slot(builder, pointer,
                                pointer->reach == REACH_SHARED || pointer->reach == REACH_LOCAL
                                    ? lane_number(builder)
                                    : (Value){0});
  } else if (place == PLACE_BY_LANE) {
    address = address_indexed(builder, address, room, lane_number(builder));
    offset += BY_LANE_START;
  } else {
    offset += place == PLACE_COMMON ? COMMON_START
              : place == PLACE_FAR  ? far[bytes[1] / 2 % COUNT_OF(far)]
                                    : 0;
  }
  address = address_plus(builder, address, offset);
  address.alignment = MIN(address.alignment, alignment);
  address.is_read_only = is_large && place != PLACE_LANE_SLOT && place != PLACE_COMMON;
  return address;
}

// ---- Pointers -----------------------------------------------------------------------------------------

static const Pointer *pointer_from(Builder *builder, Source source);

static Pointer passed(Builder *builder, AddressSpace space, const char *attributes) {
  Pointer pointer = {.space = space,
                     .reach = space == SPACE_LOCAL                                ? REACH_LOCAL
                              : is_kernel(builder) || strstr(attributes, "inreg") ? REACH_SHARED
                              : space == SPACE_PRIVATE || space == SPACE_FLAT     ? REACH_SLOT
                                                                                  : REACH_OWN};
  function_add_pointer(builder, &pointer, attributes);
  return pointer;
}

// An argument that leads to a block of the lane's own.
static Pointer passed_block(Builder *builder) {
  Pointer pointer = passed(builder, SPACE_GLOBAL, "noalias ");
  if (is_kernel(builder))
    pointer.name = address_indexed(builder, start_of(&pointer), LANE_BLOCK, lane_number(builder)).name;
  pointer.reach = REACH_OWN;
  return pointer;
}

// Memory that starts with nothing in it would leave all that is loaded from it open.
static Pointer filled(Builder *builder, Pointer pointer) {
  Type block = type_with_lanes(I32, SLOT_SIZE / 4);
  Address slot =
      address_of_slot(builder, &pointer, pointer.reach == REACH_LOCAL ? lane_number(builder) : (Value){0});
  emit_store(builder, emit_load(builder, block, address_of_input(builder, block, false), "", ""), slot, "",
             "");
  return pointer;
}

static Pointer variable(Builder *builder, AddressSpace space, unsigned size) {
  const char *name = builder_format(builder, "@%s.%s", builder->function.prototype.name, space_name(space));
  const char *type = builder_format(builder, "[%u x i32]", size / 4);
  text_printf(&builder->declarations, "%s = %s addrspace(%u) global %s%s, align 64\n", name,
              space == SPACE_LOCAL                ? "internal"
              : builder->function.record.type & 1 ? "external hidden"
                                                  : "external",
              space, type, space == SPACE_LOCAL ? " undef" : "");
  if (!release_has(builder->release, RELEASE_OPAQUE_POINTERS))
    name = emit_named(builder, "bitcast %s addrspace(%u)* %s to %s", type, space, name,
                      pointer_type_name(builder, space));
  return (Pointer){name, space, space == SPACE_LOCAL ? REACH_LOCAL : REACH_SLOT, true};
}

static Pointer on_stack(Builder *builder) {
  static const char *const layouts[] = {"[8 x i32]", "[8 x i32]", "[16 x i16]",        "[4 x i64]",
                                        "<8 x i32>", "[32 x i8]", "[2 x <4 x float>]", "[1100 x i32]"};
  builder->function.has_stack_objects = true;
  const char *layout = layouts[builder->function.record.constant[1] % COUNT_OF(layouts)];
  const char *name = emit_named(builder, "alloca %s, align %d, addrspace(5)", layout,
                                builder->function.record.constant[1] >> 5 == 7 ? 64 : 16);
  if (!release_has(builder->release, RELEASE_OPAQUE_POINTERS))
    name = emit_named(builder, "bitcast %s addrspace(5)* %s to i8 addrspace(5)*", layout, name);
  return filled(builder, (Pointer){name, SPACE_PRIVATE, REACH_SLOT, true});
}

static Pointer loaded(Builder *builder, AddressSpace space) {
  const Pointer *holder =
      pointer_from(builder, builder->record->variant & 0x20 ? SOURCE_CONSTANT : SOURCE_GLOBAL);
  const char *type = pointer_type_name(builder, space);
  Address address = address_plus(builder, start_of(holder), POINTERS_START + 8 * space);
  const char *name = emit_named(builder, "load %s, %s", type, address_operand(builder, address, type));
  return (Pointer){name, space, space == SPACE_LOCAL ? REACH_LOCAL : holder->reach, false};
}

// Before gfx9 the apertures come from HSA's queue.
static bool has_apertures(const Builder *builder) {
  return gpu_has(builder->generation, GPU_APERTURE_REGISTERS) ||
         (config_os(builder->config) == OS_HSA && release_has(builder->release, RELEASE_FIXED_FUNCTION_ABI));
}

static Pointer cast_to_flat(Builder *builder) {
  static const Source sources[] = {SOURCE_GLOBAL, SOURCE_LOCAL, SOURCE_STACK, SOURCE_STACK};
  Pointer pointer =
      *pointer_from(builder, has_apertures(builder) ? sources[builder->record->type % 4] : SOURCE_GLOBAL);
  pointer.name = emit_named(builder, "addrspacecast %s %s to %s", pointer_type_name(builder, pointer.space),
                            pointer.name, pointer_type_name(builder, SPACE_FLAT));
  pointer.space = SPACE_FLAT;
  return pointer;
}

static const char *private_attributes(const Builder *builder) {
  const Function *function = &builder->function;
  bool may_be_result = !function->parameters.count && !function->prototype.result.count;
  // amdgpu_gfx has no way to pass a copy.
  return !release_has(builder->release, RELEASE_OPAQUE_POINTERS) ||
                 function->prototype.convention == CONVENTION_GFX || builder->record->type % 3 == 0
             ? ""
         : may_be_result && builder->record->type & 1 ? "sret([8 x i32]) "
                                                      : "byval([8 x i32]) align 16 ";
}

// An argument that lies whole in the kernarg segment.
static Pointer passed_by_reference(Builder *builder) {
  Pointer pointer = passed(builder, SPACE_CONSTANT, "byref([8 x i32]) align 16 ");
  pointer.reach = REACH_SLOT;
  return pointer;
}

static Pointer make_pointer(Builder *builder, Source source) {
  static const AddressSpace other_spaces[] = {SPACE_CONSTANT, SPACE_LOCAL, SPACE_FLAT};
  IrConvention convention = builder->function.prototype.convention;
  bool has_flat = gpu_has(builder->generation, GPU_FLAT),
       has_caller = convention == CONVENTION_C || convention == CONVENTION_GFX;
  bool has_local = has_local_memory(builder);
  if (!has_local &&
      (source == SOURCE_LOCAL || source == SOURCE_LOCAL_VARIABLE || source == SOURCE_LOADED_OTHER))
    source = SOURCE_LOADED;
  switch (source) {
  case SOURCE_GLOBAL: return passed(builder, SPACE_GLOBAL, "");
  case SOURCE_SECOND_GLOBAL:
    return passed(builder, SPACE_GLOBAL, builder->record->type & 1 ? "noalias " : "");
  case SOURCE_CONSTANT: return passed(builder, SPACE_CONSTANT, "");
  case SOURCE_LOCAL: return passed(builder, SPACE_LOCAL, "");
  case SOURCE_FLAT: return has_flat ? passed(builder, SPACE_FLAT, "") : *pointer_from(builder, SOURCE_GLOBAL);
  case SOURCE_PRIVATE:
    return has_caller ? passed(builder, SPACE_PRIVATE, private_attributes(builder)) : on_stack(builder);
  case SOURCE_UNIFORM:
    // The bare triple's arguments start at byte 36, whatever alignment they ask for.
    if (is_kernel(builder) && release_has(builder->release, RELEASE_OPAQUE_POINTERS) &&
        config_os(builder->config) != OS_NONE)
      return passed_by_reference(builder);
    return convention >= CONVENTION_GFX ? passed(builder, SPACE_GLOBAL, "inreg ")
                                        : *pointer_from(builder, SOURCE_GLOBAL);
  case SOURCE_LOCAL_VARIABLE:
    return is_kernel(builder) ? filled(builder, variable(builder, SPACE_LOCAL, MAX_LANES * SLOT_SIZE))
                              : *pointer_from(builder, SOURCE_LOCAL);
  case SOURCE_VARIABLE:
    return config_os(builder->config) == OS_HSA ? variable(builder, SPACE_GLOBAL, SLOT_SIZE)
                                                : *pointer_from(builder, SOURCE_GLOBAL);
  case SOURCE_STACK: return on_stack(builder);
  case SOURCE_LOADED: return loaded(builder, SPACE_GLOBAL);
  case SOURCE_LOADED_OTHER: return loaded(builder, other_spaces[builder->record->type % (has_flat ? 3 : 2)]);
  case SOURCE_CAST: return has_flat ? cast_to_flat(builder) : *pointer_from(builder, SOURCE_GLOBAL);
  case SOURCE_UNIFORM_INPUT:
    return passed(builder, SPACE_CONSTANT, convention >= CONVENTION_GFX ? "noalias inreg " : "noalias ");
  case SOURCE_TILES_IN:
  case SOURCE_TILES_OUT: return passed(builder, SPACE_GLOBAL, "noalias ");
  default: return passed_block(builder);
  }
}

static const Pointer *pointer_from(Builder *builder, Source source) {
  Function *function = &builder->function;
  if (function->pointers[source].name) return &function->pointers[source];
  bool is_outermost = !function->is_in_prologue;
  if (is_outermost) swap_with_prologue(builder);
  function->is_in_prologue = true;
  function->pointers[source] = make_pointer(builder, source);
  if (is_outermost) swap_with_prologue(builder), function->is_in_prologue = false;
  return &function->pointers[source];
}

const Pointer *pointer_numbered(Builder *builder, uint8_t byte, bool is_written) {
  static const Source sources[] = {
      SOURCE_GLOBAL,  SOURCE_GLOBAL,         SOURCE_GLOBAL,        SOURCE_GLOBAL,   SOURCE_GLOBAL,
      SOURCE_GLOBAL,  SOURCE_SECOND_GLOBAL,  SOURCE_SECOND_GLOBAL, SOURCE_CONSTANT, SOURCE_CONSTANT,
      SOURCE_FLAT,    SOURCE_FLAT,           SOURCE_LOCAL,         SOURCE_LOCAL,    SOURCE_PRIVATE,
      SOURCE_UNIFORM, SOURCE_LOCAL_VARIABLE, SOURCE_VARIABLE,      SOURCE_STACK,    SOURCE_LOADED,
      SOURCE_LOADED,  SOURCE_LOADED_OTHER,   SOURCE_CAST};
  const Pointer *pointer = pointer_from(builder, sources[byte % COUNT_OF(sources)]);
  return is_written && pointer->space == SPACE_CONSTANT ? pointer_from(builder, SOURCE_GLOBAL) : pointer;
}

const Pointer *pointer_into(Builder *builder, AddressSpace space) {
  static const Source sources[] = {[SPACE_FLAT] = SOURCE_FLAT,
                                   [SPACE_LOCAL] = SOURCE_LOCAL,
                                   [SPACE_CONSTANT] = SOURCE_CONSTANT,
                                   [SPACE_PRIVATE] = SOURCE_STACK};
  return pointer_from(builder, space < COUNT_OF(sources) ? sources[space] : SOURCE_GLOBAL);
}

static Address next_in_block(Builder *builder, Source source, Type type, unsigned *used) {
  unsigned size = padded_size(type), offset = (unsigned)align_up(*used, MIN(size, 16u));
  offset = offset + size > LANE_BLOCK ? 0 : offset;
  *used = offset + size;
  Address address = address_plus(builder, start_of(pointer_from(builder, source)), offset);
  address.alignment = MIN(address.alignment, size);
  address.is_read_only = true;
  return address;
}

Address address_of_input(Builder *builder, Type type, bool is_uniform) {
  return next_in_block(builder, is_uniform ? SOURCE_UNIFORM_INPUT : SOURCE_INPUT, type,
                       &builder->function.input_size);
}

Address address_of_output(Builder *builder, Type type) {
  return next_in_block(builder, SOURCE_OUTPUT, type, &builder->function.output_size);
}

Address address_of_tiles(Builder *builder, bool is_written) {
  Address address = start_of(pointer_from(builder, is_written ? SOURCE_TILES_OUT : SOURCE_TILES_IN));
  address.is_read_only = !is_written;
  return address;
}

const char *pointer_for_callee(Builder *builder, const Pointer *parameter) {
  // What a callee takes for its own starts far from all else, and each lane's far from the next.
  enum { LANE_SPACING = 0x30000, CALL_SPACING = 1 << 25 };
  if (parameter->space == SPACE_LOCAL) return pointer_from(builder, SOURCE_LOCAL)->name;
  if (parameter->space == SPACE_PRIVATE) return pointer_from(builder, SOURCE_STACK)->name;
  if (parameter->space == SPACE_FLAT) return pointer_from(builder, SOURCE_CAST)->name;
  const Pointer *base = pointer_from(builder, parameter->space == SPACE_CONSTANT ? SOURCE_UNIFORM_INPUT
                                              : parameter->reach == REACH_SHARED ? SOURCE_UNIFORM
                                                                                 : SOURCE_GLOBAL);
  Address address = start_of(base);
  if (base->reach == REACH_SHARED && parameter->reach == REACH_OWN)
    address = address_indexed(builder, address, LANE_SPACING, lane_number(builder));
  return address_plus(builder, address,
                      (int64_t)CALL_SPACING * (7ll * ++builder->function.calls + 64ll * builder->functions))
      .name;
}

Value emit_load(Builder *builder, Type type, Address address, const char *flavour, const char *suffix) {
  const char *name = type_name(builder, type);
  Value origin = {.is_uniform = address.is_uniform, .may_be_open = !address.is_read_only};
  return emit_value(builder, type, &origin, 1, "load %s%s, %s, align %u%s", flavour, name,
                    address_operand(builder, address, name), address.alignment, suffix);
}

void emit_store(Builder *builder, Value value, Address address, const char *flavour, const char *suffix) {
  emit(builder, "store %s%s, %s, align %u%s%s", flavour, typed(builder, value),
       address_operand(builder, address, type_name(builder, value.type)), address.alignment, suffix,
       debug_place(builder));
}
