// Memory that is reached through a buffer resource.
#include "oracle/common/buffer.h"
#include "oracle/common/texel.h"
#include "oracle/interp/intrinsic_access.h"

// A row's `detail`.
typedef union {
  struct {
    unsigned resource : 2; // its place among the arguments, after the data
    unsigned place : 3;    // that of the index, or else of the offset
    unsigned has_index : 1, is_typed : 1;
    unsigned atomic : 8;
  };
  unsigned detail;
} Variant;

// One lane's access.
typedef struct {
  const IntrinsicCall *call;
  Variant variant;
  BufferResource resource;
  uint32_t object;
  BufferPlace place;
  size_t next; // the argument after the scalar offset
} Request;

static bool read_resource(const IntrinsicCall *call, size_t index, Request *request) {
  uint32_t words[BUFFER_WORDS];
  if (!intrinsic_read_words(call, index, BUFFER_WORDS, words)) return false;
  request->call = call;
  request->resource = buffer_decode(generation_of(call), words);
  request->object = argument(call, index)->object;
  return true;
}

// Returns false if an operand is not known.
static bool read_request(const IntrinsicCall *call, Request *request) {
  Variant variant = {.detail = call->detail};
  *request = (Request){
      .variant = variant, .place = {variant.has_index, .lane = lane_of(call)}, .next = variant.place};
  uint32_t *fields[] = {&request->place.index, &request->place.offset, &request->place.scalar_offset};
  for (size_t i = !variant.has_index; i < COUNT_OF(fields); i++) {
    const Cell *cell = argument(call, request->next++);
    if (cell->state != CELL_DEFINED) return false;
    *fields[i] = (uint32_t)cell->bits;
  }
  return read_resource(call, variant.resource, request) &&
         (!buffer_is_in_doubt(&request->resource, request->place) ||
          machine_undefined(call->machine, "a scalar offset that wraps"));
}

static bool read_request_to_write(const IntrinsicCall *call, Request *request) {
  return read_request(call, request) ||
         machine_undefined(call->machine, "a store through a poison resource or offset");
}

// An access that has to be aligned to its size, or to a dword. Only whole dwords of `offset` wrap or swizzle.
static Access access_at(const Request *request, uint32_t offset, uint64_t size) {
  Cell pointer =
      cell_of(buffer_address(&request->resource, buffer_advance(request->place, offset & ~3u)) + offset % 4);
  pointer.object = request->object;
  return (Access){request->call->thread, request->call->instr, pointer, SPACE_GLOBAL, size > 2 ? 4 : size};
}

// What a load gives, without the status that may follow it. The status is zero, as all memory is resident.
static const IrType *prepare_result(const IntrinsicCall *call) {
  const IrType *type = call->instr->type;
  fill_cells(call->result, type->cells, cell_of(0));
  return type->kind == TYPE_STRUCT && type->count == 2 ? type->fields[0] : type;
}

// ---- Plain accesses -----------------------------------------------------------------------------------

static const char straddles[] = "a value that lies partly outside its buffer";

// Loads into `cells`, or stores `given`.
static bool move(const Request *request, uint32_t offset, const IrType *type, Cell *cells,
                 const Cell *given) {
  // Whether it may be misaligned is the driver's choice, and the same whatever code is made.
  Access access = access_at(request, offset, 1);
  Machine *machine = request->call->machine;
  return given ? access_store(machine, &access, type, given) : access_load(machine, &access, type, cells);
}

// Each dword is checked for itself, and decides for all that it holds.
static void transfer(const Request *request, const IrType *type, Cell *cells, const Cell *given) {
  const BufferResource *resource = &request->resource;
  unsigned size = (unsigned)type->store_size;
  BufferSpan span = buffer_span(resource, request->place, size > 2 ? (unsigned)align_up(size, 4) : size);
  if (span == BUFFER_INSIDE) return (void)move(request, 0, type, cells, given);
  // An odd size may be widened or split, and each way meets the range check differently.
  if (size > 2 && size % 4 && (span == BUFFER_BY_DWORDS || buffer_is_in_range(resource, request->place, 1)))
    return (void)machine_undefined(request->call->machine, straddles);
  for (uint64_t i = 0; span == BUFFER_BY_DWORDS && i < type->cells; i++) {
    const IrLeaf *leaf = &type->leaves[i];
    uint32_t at = (uint32_t)(leaf->bit_offset / 8), bits = leaf->type->bits;
    BufferSpan own =
        buffer_span(resource, buffer_advance(request->place, at & ~3u), (unsigned)align_up(bits, 32) / 8);
    if (own == BUFFER_BY_DWORDS || bits < 8 || bits & (bits - 1))
      return (void)machine_undefined(request->call->machine, straddles);
    if (own == BUFFER_INSIDE)
      move(request, at, leaf->type, given ? NULL : cells + i, given ? given + i : NULL);
  }
}

static void load(const IntrinsicCall *call) {
  const IrType *type = prepare_result(call);
  Request request;
  if (!read_request(call, &request))
    return fill_cells(call->result, call->instr->type->cells, cell_unknown());
  transfer(&request, type, call->result, NULL);
}

static void store(const IntrinsicCall *call) {
  Request request;
  if (read_request_to_write(call, &request))
    transfer(&request, argument_type(call, 0), NULL, argument(call, 0));
}

static void update(const IntrinsicCall *call) {
  Request request;
  if (!read_request_to_write(call, &request)) return;
  // The manuals do not say what one that is dropped returns.
  fill_cells(call->result, call->instr->type->cells, cell_unknown());
  uint64_t size = call->instr->type->store_size;
  Access access = access_at(&request, 0, size);
  access.alignment = size;
  if (buffer_is_in_range(&request.resource, request.place, (unsigned)size))
    intrinsic_update(call, &access, request.variant.atomic, 0);
}

static void load_to_lds(const IntrinsicCall *call) {
  enum { TARGET = 1, SIZE };
  Request request;
  if (!read_request_to_write(call, &request)) return;
  unsigned size = immediate(call, SIZE), offset = immediate(call, request.next);
  request.place.offset += offset;
  BufferSpan span = buffer_span(&request.resource, request.place, size);
  if (span == BUFFER_BY_DWORDS) return (void)machine_undefined(call->machine, straddles);
  Access source = access_at(&request, 0, size);
  intrinsic_load_to_lds(call, span == BUFFER_INSIDE ? &source : NULL, size, TARGET, (int32_t)offset);
}

// With a divergent offset it becomes a vector load, which is checked in another way. So only what is in range
// for both has one meaning.
static void load_scalar(const IntrinsicCall *call) {
  const IrType *type = call->instr->type;
  Cell offset = *argument(call, 1);
  Request request = {.place.offset = (uint32_t)offset.bits};
  if (!read_resource(call, 0, &request) || offset.state != CELL_DEFINED)
    return fill_cells(call->result, type->cells, cell_unknown());
  const BufferResource *resource = &request.resource;
  if (resource->element_size || resource->adds_lane || resource->base % 4 ||
      request.place.offset + align_up(type->store_size, 4) >
          MIN(buffer_scalar_size(resource), resource->records) ||
      buffer_span(resource, request.place, (unsigned)type->store_size) != BUFFER_INSIDE)
    return (void)machine_undefined(call->machine, "a scalar buffer load that is out of range");
  Access access = access_at(&request, 0, type->store_size);
  access.space = SPACE_CONSTANT;
  access_load(call->machine, &access, type, call->result);
}

// ---- Formatted accesses -------------------------------------------------------------------------------

// A texel is moved in units of at most a dword.
typedef struct {
  TexelFormat format;
  const IrType *unit;
  unsigned units, width;
  bool is_in_range;
} Texel;

static bool find_texel(const Request *request, const IrType *type, Texel *texel) {
  const IntrinsicCall *call = request->call;
  const BufferResource *resource = &request->resource;
  bool is_typed = request->variant.is_typed;
  TexelFormat format =
      texel_format(generation_of(call), is_typed ? immediate(call, request->next) : resource->format);
  unsigned width = ir_scalar_type(type)->bits, unit_size = MIN(format.size, 4u);
  if ((width != 16 && width != 32) || type->cells > TEXEL_CHANNELS || (is_typed && !format.size))
    return machine_stop(call->machine, REF_UNSUPPORTED, "a buffer access of this format");
  if (!format.size) return machine_undefined(call->machine, "a resource without a valid format");
  bool is_float = format.bits[0] == 32 && format.number == NUMBER_FLOAT;
  *texel = (Texel){format, is_float ? intrinsic_float_type(FLOAT_SINGLE) : intrinsic_int_type(8 * unit_size),
                   format.size / unit_size, width, buffer_is_in_range(resource, request->place, format.size)};
  // LLVM merges typed neighbours into one access, which is checked as a whole.
  return !is_typed ||
         texel->is_in_range ==
             buffer_is_in_range(resource, buffer_advance(request->place, TEXEL_MAX_SIZE), format.size) ||
         machine_undefined(call->machine, "a typed access at the edge of its buffer");
}

static Access access_to_unit(const Request *request, const Texel *texel, unsigned unit) {
  Access access = access_at(request, 0, texel->format.size);
  access.pointer = pointer_plus(access.pointer, 4 * unit);
  return access;
}

static void load_formatted(const IntrinsicCall *call) {
  const IrType *type = prepare_result(call);
  Request request;
  Texel texel;
  if (!read_request(call, &request))
    return fill_cells(call->result, call->instr->type->cells, cell_unknown());
  if (!find_texel(&request, type, &texel)) return;
  uint32_t units[TEXEL_CHANNELS] = {0}, values[TEXEL_CHANNELS];
  bool is_known = true;
  for (unsigned i = 0; texel.is_in_range && i < texel.units; i++) {
    Access access = access_to_unit(&request, &texel, i);
    Cell unit;
    if (!access_load(call->machine, &access, texel.unit, &unit)) return;
    units[i] = (uint32_t)unit.bits;
    is_known &= unit.state == CELL_DEFINED;
  }
  texel_decode(&texel.format, request.variant.is_typed ? TEXEL_IDENTITY : request.resource.selects,
               texel.width, units, values);
  for (uint64_t i = 0; i < type->cells; i++) call->result[i] = is_known ? cell_of(values[i]) : cell_unknown();
}

// The manuals do not say what becomes of the channels that a store does not give.
static void store_formatted(const IntrinsicCall *call) {
  const IrType *type = argument_type(call, 0);
  Request request;
  Texel texel;
  if (!read_request_to_write(call, &request) || !find_texel(&request, type, &texel) || !texel.is_in_range)
    return;
  uint32_t units[TEXEL_CHANNELS] = {0}, values[TEXEL_CHANNELS] = {0};
  unsigned open_units = 0;
  for (unsigned i = 0, at = 0; i < TEXEL_CHANNELS && texel.format.bits[i]; at += texel.format.bits[i++]) {
    Cell given = i < type->cells ? argument(call, 0)[i] : cell_unknown();
    values[i] = (uint32_t)given.bits;
    open_units |= (given.state != CELL_DEFINED) << at / 32;
  }
  texel_encode(&texel.format, texel.width, values, units);
  for (unsigned i = 0; i < texel.units; i++) {
    Access access = access_to_unit(&request, &texel, i);
    Cell unit = open_units >> i & 1 ? cell_unknown() : cell_of(units[i]);
    access_store(call->machine, &access, texel.unit, &unit);
  }
}

// ---- Names --------------------------------------------------------------------------------------------

static void make_resource(const IntrinsicCall *call) {
  Cell base = *argument(call, 0), stride = *argument(call, 1), records = *argument(call, 2),
       flags = *argument(call, 3);
  const IrType *type = call->instr->type;
  fill_cells(call->result, type->cells, cell_of(0));
  *call->result = cell_unknown();
  if (base.state || stride.state || records.state || flags.state || type->leaves->type->bits != 128) return;
  *call->result = cell_of(buffer_pack(generation_of(call), base.bits, stride.bits, records.bits, flags.bits));
  call->result->object = base.object;
}

const IrIntrinsic buffer_intrinsics[] = {
    ALONE("amdgcn.make.buffer.rsrc", make_resource, 4, 0),
    ALONE("amdgcn.s.buffer.load", load_scalar, 3, 0),
    {0},
};

bool intrinsic_atomic_named(const char *name, AtomicOperation *operation) {
  static const char *const names[ATOMIC_OPERATION_COUNT] = {
#define STEM(constant, ir, machine) machine,
      ATOMIC_OPERATIONS(STEM)
#undef STEM
  };
  static const struct {
    const char *names;
    AtomicOperation operation;
  } others[] = {{"fadd add.flt pk.add.f16 pk.add.bf16", ATOMIC_FADD},
                {"min.flt", ATOMIC_FMIN},
                {"max.flt", ATOMIC_FMAX},
                {"cond.sub.u32", ATOMIC_SUB_IF_NO_BORROW},
                {"sub.clamp.u32", ATOMIC_SUB_SATURATING}};
  int found = *name ? str_index(name, names, COUNT_OF(names)) : -1;
  FOR_ARRAY (other, others)
    if (str_in_list(name, other->names)) found = (int)other->operation;
  *operation = (AtomicOperation)found;
  return found >= 0;
}

// amdgcn.{raw,struct}[.ptr], and then what it does.
bool buffer_intrinsic_named(const char *name, IrIntrinsic *row) {
  static const struct {
    const char *name;
    void (*run)(const IntrinsicCall *);
    unsigned resource, between; // the arguments before the resource, and from there to the index or offset
  } actions[] = {
      {"buffer.load", load, 0, 1},
      {"atomic.buffer.load", load, 0, 1},
      {"buffer.store", store, 1, 1},
      {"buffer.load.format", load_formatted, 0, 1},
      {"buffer.store.format", store_formatted, 1, 1},
      {"tbuffer.load", load_formatted, 0, 1},
      {"tbuffer.store", store_formatted, 1, 1},
      {"buffer.load.lds", load_to_lds, 0, 3},
  };
  const char *indexed = str_after(name, "amdgcn.struct."),
             *rest = indexed ? indexed : str_after(name, "amdgcn.raw.");
  if (!rest) return false;
  if (str_after(rest, "ptr.")) rest += strlen("ptr.");
  Variant variant = {.has_index = indexed != NULL, .is_typed = *rest == 't'};
  AtomicOperation operation;
  if (str_after(rest, "buffer.atomic.") &&
      intrinsic_atomic_named(rest + strlen("buffer.atomic."), &operation)) {
    row->run = update;
    variant.atomic = operation;
    variant.resource = operation == ATOMIC_COMPARE_EXCHANGE ? 2 : 1;
    variant.place = variant.resource + 1;
  }
  FOR_ARRAY (action, actions) {
    if (!str_equal(rest, action->name)) continue;
    row->run = action->run;
    variant.resource = action->resource;
    variant.place = action->resource + action->between;
  }
  row->operands = variant.place + variant.has_index + 3;
  row->detail = variant.detail;
  row->waits = row->run == load_to_lds ? WAITS_FOR_WAVE : WAITS_FOR_NOBODY;
  return row->run;
}
