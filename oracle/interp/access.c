// The interpreter's memory: objects and their bounds, what each byte is known to hold, and races.
#include "oracle/interp/machine.h"

#include <inttypes.h>

enum {
  PLACED_START = 1 << 24, // above every real local or private address
  MAX_ACCESS = 1 << 16,
  RUNTIME_OBJECT_SIZE = 4096,
  ABSOLUTE_GLOBAL_SIZE = 1 << 24,
};

static const char absolute[] = "address 0";

// ---- Objects ------------------------------------------------------------------------------------------

uint32_t access_add_object(Machine *machine, RefObject object) {
  VEC_PUSH(machine->arena, machine->run->objects, object);
  return (uint32_t)machine->run->objects.count - 1;
}

static void put_bits(uint8_t *bytes, uint64_t start, unsigned count, u128 bits) {
  if (start % 8 == 0 && count % 8 == 0) {
    memcpy(bytes + start / 8, &bits, count / 8);
    return;
  }
  for (unsigned i = 0; i < count; i++)
    bytes[(start + i) / 8] |= (uint8_t)((bits >> i & 1) << (start + i) % 8);
}

static u128 get_bits(const uint8_t *bytes, uint64_t start, unsigned count) {
  u128 bits = 0;
  if (start % 8 == 0 && count % 8 == 0)
    memcpy(&bits, bytes + start / 8, count / 8);
  else
    for (unsigned i = 0; i < count; i++) bits |= (u128)(bytes[(start + i) / 8] >> (start + i) % 8 & 1) << i;
  return bits;
}

void ref_encode(const IrType *type, const Cell *cells, uint8_t *bytes) {
  for (uint64_t i = 0; i < type->cells; i++)
    put_bits(bytes, type->leaves[i].bit_offset, type->leaves[i].type->bits, cells[i].bits);
}

static void add_variable(Machine *machine, const IrGlobal *global) {
  bool is_local = global->space == SPACE_LOCAL;
  uint64_t address = (uint64_t)global->address.bits, size = global->is_modelled ? global->type->size : 0;
  // A variable of no size stands for an array whose size is settled elsewhere.
  if (!size) size = is_local ? REF_DYNAMIC_LOCAL_SIZE : 1u << 30;
  access_add_object(
      machine, (RefObject){.name = arena_printf(machine->arena, "@%s", global->name),
                           .space = is_local ? SPACE_LOCAL : SPACE_GLOBAL,
                           .start = address,
                           .size = size,
                           .origin = address,
                           .thread = ANY_THREAD,
                           .is_constant = global->is_constant || global->space == SPACE_CONSTANT,
                           .is_uninitialised = is_local,
                           .is_unmodelled = !global->is_modelled || (global->address.state && !is_local)});
  if (!global->initial || !global->is_modelled || is_local) return;
  uint8_t *bytes = arena_alloc(machine->arena, global->type->size);
  ref_encode(global->type, global->initial, bytes);
  memory_write(machine->setup->initial, address, bytes, global->type->size, 0);
  for (uint64_t i = 0; i < global->type->cells; i++)
    if (global->initial[i].state >= CELL_PLACED)
      machine->run->objects.at[global->address.object].is_unmodelled = true;
}

void access_add_globals(Machine *machine) {
  access_add_object(machine, (RefObject){.name = "nothing"});
  FOR_EACH (global, machine->setup->module->globals) {
    if ((*global)->function)
      access_add_object(machine, (RefObject){.name = (*global)->name,
                                             .space = SPACE_GLOBAL,
                                             .start = (uint64_t)(*global)->address.bits,
                                             .thread = ANY_THREAD});
    else
      add_variable(machine, *global);
  }
  const struct {
    const char *name;
    uint64_t address;
    bool is_unmodelled;
  } runtime[] = {
      {"the dispatch packet", PACKET_ADDRESS, false},
      {"the queue", QUEUE_ADDRESS, false},
      {"the implicit arguments", machine->setup->dispatch.implicit_arguments, false},
      {"the kernarg segment", KERNARG_ADDRESS, true},
  };
  FOR_ARRAY (row, runtime)
    access_add_object(machine, (RefObject){row->name, SPACE_GLOBAL, row->address, RUNTIME_OBJECT_SIZE - 1,
                                           row->address, ANY_THREAD, true, false, row->is_unmodelled, false});
  // Null is a valid address in every space but the flat one.
  access_add_object(machine, (RefObject){.name = absolute,
                                         .space = SPACE_GLOBAL,
                                         .size = ABSOLUTE_GLOBAL_SIZE,
                                         .thread = ANY_THREAD});
  access_add_object(machine, (RefObject){.name = absolute,
                                         .space = SPACE_LOCAL,
                                         .size = REF_LOCAL_BUFFERS_START - 1,
                                         .thread = ANY_THREAD});
}

Cell access_allocate(Machine *machine, Thread *thread, uint64_t size, uint64_t alignment) {
  enum { MAX_STACK = 1 << 17 };
  uint64_t start = align_up(PLACED_START + thread->stack_top, MAX(alignment, 1u));
  if (size > MAX_STACK || start > INT32_MAX)
    return machine_stop(machine, REF_UNDEFINED, "a stack overflow"), cell_unknown();
  thread->stack_top = (uint32_t)(start + size + 1 - PLACED_START);
  uint32_t object = access_add_object(machine, (RefObject){"an alloca", SPACE_PRIVATE, start, size, start,
                                                           thread->id, false, true, false, false});
  return cell_pointer(start, CELL_PLACED, object);
}

static uint64_t address_of(uint64_t location) {
  return location_space(location) == SPACE_GLOBAL ? location : (uint32_t)location;
}

bool ref_is_placed(uint64_t location) {
  AddressSpace space = location_space(location);
  return (space == SPACE_LOCAL && (uint32_t)location >= PLACED_START) ||
         (space == SPACE_PRIVATE && (uint32_t)location >= REF_STACK_START);
}

static uint32_t find_object(const RefRun *run, uint64_t location) {
  unsigned thread = location >> 32 & 0xffff;
  FOR_EACH (object, run->objects)
    if (address_of(location) - object->start <= object->size && object->space == location_space(location) &&
        (object->thread == ANY_THREAD || object->thread == thread))
      return (uint32_t)(object - run->objects.at);
  return 0;
}

const char *ref_describe_location(Arena *arena, const RefRun *run, uint64_t location) {
  uint32_t found = find_object(run, location);
  const char *space = space_name(location_space(location));
  if (!found) return arena_printf(arena, "%s address 0x%" PRIx64, space, address_of(location));
  int64_t offset = (int64_t)(address_of(location) - run->objects.at[found].origin);
  return arena_printf(arena, "%s %c %" PRId64, run->objects.at[found].name, offset < 0 ? '-' : '+',
                      offset < 0 ? -offset : offset);
}

static uint64_t location_in(AddressSpace space, unsigned thread, u128 bits) {
  return space == SPACE_LOCAL     ? location_local((uint32_t)bits)
         : space == SPACE_PRIVATE ? location_private(thread, (uint32_t)bits)
         : space == SPACE_FLAT    ? location_flat(thread, (uint64_t)bits)
                                  : (uint64_t)bits;
}

bool access_is_in_bounds(const Machine *machine, Cell pointer) {
  const RefObject *object = &machine->run->objects.at[pointer.object];
  uint64_t address = object->space == SPACE_GLOBAL ? (uint64_t)pointer.bits : (uint32_t)pointer.bits;
  return !pointer.object || address - object->start <= object->size;
}

void access_set_alive(Machine *machine, Thread *thread, Cell pointer, bool is_alive) {
  RefObject *object = &machine->run->objects.at[pointer.object];
  if (pointer.state == CELL_UNKNOWN) return;
  if (object->space != SPACE_PRIVATE || object->thread != thread->id)
    return (void)machine_stop(machine, REF_UNSUPPORTED, "the lifetime of what is no alloca");
  object->is_dead = !is_alive;
  uint64_t start = location_private(thread->id, (uint32_t)object->start), end = start + object->size;
  for (uint64_t at = start, part; at < end; at += part) {
    Page *page = memory_find_page(&machine->run->memory, at);
    part = MIN(end - at, PAGE_BYTES - at % PAGE_BYTES);
    if (page) memset(page->tag + at % PAGE_BYTES, BYTE_UNTOUCHED, part);
  }
}

static const char *broken_limit(const Machine *machine, const Access *access, const RefObject *object,
                                AccessKind kind) {
  uint32_t number = (uint32_t)(object - machine->run->objects.at);
  if (object->is_dead) return "an access outside an object's lifetime";
  FOR_EACH (limit, access->thread->frame->limits)
    if (kind & limit->forbidden && number >= limit->first && number < limit->end && !object->is_constant)
      return limit->reason;
  return NULL;
}

// Checks an access against its object and records it. Returns the object, or NULL when the run has stopped.
static const RefObject *admit(Machine *machine, const Access *access, uint64_t size, AccessKind kind,
                              uint64_t *location) {
  Cell pointer = access->pointer;
  RefRun *run = machine->run;
  *location = location_in(access->space, access->thread->id, pointer.bits);
  const RefObject *object = &run->objects.at[pointer.object ? pointer.object : find_object(run, *location)];
  uint64_t offset = address_of(*location) - object->start;
  bool is_constant =
      object->is_constant || access->space == SPACE_CONSTANT || access->space == SPACE_CONSTANT_32;
  const char *unsupported =
      access->space == SPACE_REGION || access->space > SPACE_CONSTANT_32   ? "this address space"
      : object->space == SPACE_LOCAL && machine->setup->lacks_local_memory ? "local memory in tgsplit mode"
      : object->is_unmodelled ? "an access to this kind of variable"
                              : NULL;
  const char *undefined = pointer.state == CELL_UNKNOWN ? "an access through a poison pointer"
                          : (object->name == absolute && access->space == SPACE_FLAT) ||
                                  object->space != location_space(*location) || offset > object->size ||
                                  size > object->size - offset
                              ? "an access out of bounds"
                          : access->alignment && *location % access->alignment ? "a misaligned access"
                          : kind & ACCESS_WRITES && is_constant                ? "a store to constant memory"
                          : size > MAX_ACCESS ? "a very large access"
                                              : broken_limit(machine, access, object, kind);
  if (unsupported || undefined)
    return machine_stop(machine, unsupported ? REF_UNSUPPORTED : REF_UNDEFINED,
                        unsupported ? unsupported : undefined),
           NULL;
  if (object->space == SPACE_LOCAL && pointer.state == CELL_PLACED) {
    run->uses_placed_local = true;
    run->uses_dynamic_local |= !machine->setup->module->globals.at[object - run->objects.at - 1]->type->size;
  }
  if (object->space == SPACE_LOCAL && object->name == absolute) run->lowest_local_buffer = 0;
  access->thread->has_released = false;
  machine_note_path(machine, *location);
  for (uint64_t i = 0; machine->setup->notes_authors && kind & ACCESS_WRITES && i < size; i++)
    memory_write(&run->authors, *location + i, "", 1, access->instr->number);
  if (access->space == SPACE_CONSTANT_32)
    access->thread->constant_32_trail = hash_pair(access->thread->constant_32_trail, *location);
  if (dispatch_watches(&machine->setup->dispatch, access->thread->id))
    VEC_PUSH(machine->arena, run->threads[access->thread->id].accesses,
             (RefAccess){
                 access->instr, *location, (uint32_t)size, kind, access->space, pointer.state == CELL_PLACED,
                 is_constant || object->is_noalias || access->instr->attributes.flags & IR_INVARIANT});
  return object;
}

// ---- Bytes and races ----------------------------------------------------------------------------------

// Who has touched a byte in this epoch: nobody, one thread's number plus one, or several.
enum { NOBODY = 0, SEVERAL = 2047, LAST_EPOCH = 1023 };

typedef union {
  struct {
    uint32_t writer : 11, reader : 11, epoch : 10;
  };
  uint32_t note;
} Touches;

typedef struct {
  uint8_t *data, *tag;
  uint32_t *note;
} ByteRef;

static ByteRef byte_at(Memory *memory, uint64_t location) {
  size_t at = location % PAGE_BYTES;
  Page *page = memory->recent && memory->recent->start == location - at ? memory->recent
                                                                        : memory_page(memory, location);
  return (ByteRef){&page->data[at], &page->tag[at], &page->note[at]};
}

static Touches touches_of(const Machine *machine, ByteRef byte) {
  Touches touches = {.note = *byte.note};
  unsigned epoch = MIN(machine->epoch, (unsigned)LAST_EPOCH);
  return touches.epoch == epoch ? touches : (Touches){.epoch = epoch};
}

unsigned ref_writer(const RefRun *run, uint64_t location) {
  const Page *page = memory_find_page(&run->memory, location);
  Touches touches = {.note = page ? page->note[location % PAGE_BYTES] : 0};
  return touches.writer == NOBODY || touches.writer == SEVERAL ? 0 : touches.writer - 1;
}

static bool is_other(unsigned who, const Thread *thread) { return who != NOBODY && who != thread->id + 1; }
static unsigned joined(unsigned who, const Thread *thread) {
  return is_other(who, thread) ? SEVERAL : thread->id + 1;
}
static bool race(Machine *machine) { return machine_stop(machine, REF_LANES_INTERACT, "threads race"); }

typedef struct {
  uint8_t *data, *tags;
} ByteString;

enum { SMALL_STRING = 256 };

// `room` holds twice SMALL_STRING bytes.
static ByteString new_string(Machine *machine, uint8_t *room, uint64_t size) {
  uint8_t *bytes = size <= SMALL_STRING ? memset(room, 0, 2 * size) : arena_alloc(machine->arena, 2 * size);
  return (ByteString){bytes, bytes + size};
}

// Gives input memory its first contents: `type`'s kind of value, or with no type what junk is there.
static void invent_untouched(Machine *machine, const Access *access, uint64_t location, uint64_t size,
                             const IrType *type) {
  uint8_t room[2 * SMALL_STRING];
  ByteString invented = {0};
  for (uint64_t i = 0; i < size; i++) {
    ByteRef byte = byte_at(&machine->run->memory, location + i);
    if (*byte.tag != BYTE_UNTOUCHED) continue;
    ByteRef first = byte_at(machine->setup->initial, location + i);
    if (!*first.tag && type && !machine->setup->variant) {
      if (!invented.data) {
        invented = new_string(machine, room, size);
        for (const IrLeaf *leaf = type->leaves; leaf < type->leaves + type->cells; leaf++)
          put_bits(invented.data, leaf->bit_offset, leaf->type->bits,
                   inputs_invent_loaded(machine, leaf->type, &access->instr->attributes).bits);
      }
      *first.data = invented.data[i];
    }
    *first.tag = 1;
    *byte.data = *first.data;
    *byte.tag = BYTE_INPUT;
  }
}

static bool read_bytes(Machine *machine, const Access *access, uint64_t location, uint64_t size,
                       ByteString into) {
  bool is_invariant = access->instr->attributes.flags & IR_INVARIANT || access->space == SPACE_CONSTANT;
  for (uint64_t i = 0; i < size; i++) {
    ByteRef byte = byte_at(&machine->run->memory, location + i);
    Touches touches = touches_of(machine, byte);
    if (is_other(touches.writer, access->thread)) return race(machine);
    touches.reader = joined(touches.reader, access->thread);
    *byte.note = touches.note;
    into.data[i] = *byte.data;
    into.tags[i] = *byte.tag & ~BYTE_INVARIANT;
    if (is_invariant && into.tags[i] != BYTE_INPUT)
      return machine_stop(machine, REF_UNDEFINED, "invariant memory changes");
    if (is_invariant) *byte.tag |= BYTE_INVARIANT;
    if (into.tags[i] == BYTE_INPUT || into.tags[i] >= BYTE_COMBINED) into.tags[i] = BYTE_WRITTEN;
    if (into.tags[i] == BYTE_UNTOUCHED) into.tags[i] = BYTE_UNKNOWN;
  }
  return true;
}

static bool write_bytes(Machine *machine, const Thread *thread, uint64_t location, uint64_t size,
                        ByteString from) {
  for (uint64_t i = 0; i < size; i++) {
    ByteRef byte = byte_at(&machine->run->memory, location + i);
    Touches touches = touches_of(machine, byte);
    if (is_other(touches.reader, thread)) return race(machine);
    if (*byte.tag & BYTE_INVARIANT) return machine_stop(machine, REF_UNDEFINED, "invariant memory changes");
    // Threads that store the same value agree, whichever comes last.
    bool disagrees =
        is_other(touches.writer, thread) && (*byte.tag != from.tags[i] || *byte.data != from.data[i]);
    touches.writer = joined(touches.writer, thread);
    *byte.note = touches.note;
    *byte.data = from.data[i];
    *byte.tag = disagrees ? BYTE_UNKNOWN : from.tags[i];
  }
  return true;
}

// ---- Values as bytes ----------------------------------------------------------------------------------

static void encode_tags(const IrType *type, const Cell *cells, uint64_t size, uint8_t *tags) {
  for (uint64_t i = 0; i < type->cells; i++) {
    const IrLeaf *leaf = &type->leaves[i];
    uint64_t end = leaf->bit_offset + leaf->type->bits;
    for (uint64_t at = leaf->bit_offset / 8; at * 8 < end; at++) {
      const uint8_t by_state[] = {
          [CELL_DEFINED] = (at + 1) * 8 <= end ? BYTE_WRITTEN : BYTE_LOW_BITS + end % 8,
          [CELL_ANY_NAN] = at * 8 == leaf->bit_offset ? BYTE_NAN + leaf->type->format : BYTE_NAN_REST,
          [CELL_PLACED] = BYTE_PLACED,
          [CELL_UNKNOWN] = BYTE_UNKNOWN,
      };
      if (tags[at] != BYTE_UNKNOWN) tags[at] = by_state[cells[i].state];
    }
  }
  // Padding, and a vector of odd elements of which one is poison.
  bool is_packed_vector = type->kind == TYPE_VECTOR && type->element->bits % 8;
  bool any_unknown = is_packed_vector && memchr(tags, BYTE_UNKNOWN, size);
  for (uint64_t at = 0; at < size; at++)
    if (tags[at] == BYTE_UNTOUCHED || any_unknown) tags[at] = BYTE_UNKNOWN;
}

static CellState decode_state(const IrLeaf *leaf, ByteString bytes, uint64_t value_end) {
  uint64_t first = leaf->bit_offset / 8, end = leaf->bit_offset + leaf->type->bits;
  CellState state = bytes.tags[first] == BYTE_PLACED && leaf->type->kind == TYPE_POINTER ? CELL_PLACED
                    : bytes.tags[first] == BYTE_NAN + leaf->type->format && leaf->type->kind == TYPE_FLOAT
                        ? CELL_ANY_NAN
                        : CELL_DEFINED;
  for (uint64_t at = first + (state != CELL_DEFINED); at * 8 < end; at++) {
    unsigned tag = bytes.tags[at], width = at * 8 + 8 <= value_end ? 8 : value_end % 8;
    // A value that ends inside a byte can be loaded only where the rest of the byte is as a store leaves it.
    bool is_whole = width == 8
                        ? tag == BYTE_WRITTEN
                        : tag == BYTE_LOW_BITS + width || (tag == BYTE_WRITTEN && !(bytes.data[at] >> width));
    if (state == CELL_DEFINED ? !is_whole : tag != (state == CELL_PLACED ? BYTE_PLACED : BYTE_NAN_REST))
      return CELL_UNKNOWN;
  }
  return state;
}

static void decode(Machine *machine, const Thread *thread, const IrType *type, ByteString bytes,
                   Cell *cells) {
  for (uint64_t i = 0; i < type->cells; i++) {
    const IrLeaf *leaf = &type->leaves[i];
    uint64_t value_end = type->kind == TYPE_VECTOR ? type->bits : leaf->bit_offset + leaf->type->bits;
    cells[i] = (Cell){get_bits(bytes.data, leaf->bit_offset, leaf->type->bits),
                      decode_state(leaf, bytes, value_end)};
    if (leaf->type->kind == TYPE_POINTER && leaf->type->bits <= 64)
      cells[i].object = find_object(machine->run, location_in(leaf->type->space, thread->id, cells[i].bits));
  }
}

// ---- Instructions -------------------------------------------------------------------------------------

static bool load_at(Machine *machine, const Access *access, uint64_t location, const IrType *type,
                    Cell *result) {
  uint8_t room[2 * SMALL_STRING];
  ByteString bytes = new_string(machine, room, type->store_size);
  if (!read_bytes(machine, access, location, type->store_size, bytes)) return false;
  decode(machine, access->thread, type, bytes, result);
  return true;
}

static bool store_at(Machine *machine, const Thread *thread, uint64_t location, const IrType *type,
                     const Cell *value) {
  uint8_t room[2 * SMALL_STRING];
  ByteString bytes = new_string(machine, room, type->store_size);
  ref_encode(type, value, bytes.data);
  encode_tags(type, value, type->store_size, bytes.tags);
  return write_bytes(machine, thread, location, type->store_size, bytes);
}

// As `admit`, for an access that reads a value of `type`, or raw bytes.
static bool admit_read(Machine *machine, const Access *access, const IrType *type, uint64_t size,
                       AccessKind kind, uint64_t *location) {
  const RefObject *object = admit(machine, access, size, kind, location);
  if (object && !object->is_uninitialised) invent_untouched(machine, access, *location, size, type);
  return object;
}

bool access_load(Machine *machine, const Access *access, const IrType *type, Cell *result) {
  uint64_t location;
  return admit_read(machine, access, type, type->store_size, ACCESS_READS, &location) &&
         load_at(machine, access, location, type, result);
}

bool access_store(Machine *machine, const Access *access, const IrType *type, const Cell *value) {
  uint64_t location;
  return admit(machine, access, type->store_size, ACCESS_WRITES, &location) &&
         store_at(machine, access->thread, location, type, value);
}

// Updates whose results nobody reads and whose order does not matter may come from many threads at once.
// Returns whether this was one.
static bool combine(Machine *machine, const Access *access, uint64_t location, AtomicOperation operation,
                    const IrType *type, Cell operand) {
  if (access->instr->is_used || operand.state || operation < ATOMIC_ADD || operation > ATOMIC_UMIN ||
      operation == ATOMIC_NAND)
    return false;
  uint64_t old = 0;
  for (uint64_t i = 0; i < type->store_size; i++) {
    ByteRef byte = byte_at(&machine->run->memory, location + i);
    Touches touches = touches_of(machine, byte);
    bool is_settled = touches.writer == NOBODY && (*byte.tag == BYTE_INPUT || *byte.tag == BYTE_WRITTEN);
    if (touches.reader != NOBODY || !(is_settled || *byte.tag == BYTE_COMBINED + operation)) return false;
    old |= (uint64_t)*byte.data << 8 * i;
  }
  uint64_t updated = atomic_apply(operation, type->bits, old, (uint64_t)operand.bits, 0);
  for (uint64_t i = 0; i < type->store_size; i++) {
    ByteRef byte = byte_at(&machine->run->memory, location + i);
    Touches touches = touches_of(machine, byte);
    touches.writer = joined(touches.writer, access->thread);
    *byte.note = touches.note;
    *byte.data = (uint8_t)(updated >> 8 * i);
    *byte.tag = BYTE_COMBINED + operation;
  }
  return true;
}

static Cell updated_value(AtomicOperation operation, const IrType *type, Cell old, Cell operand,
                          Cell expected) {
  if (operation == ATOMIC_EXCHANGE) return operand;
  if (old.state || operand.state || expected.state) return cell_unknown();
  if (operation < ATOMIC_FADD)
    return cell_of(atomic_apply(operation, type->bits, (uint64_t)old.bits, (uint64_t)operand.bits,
                                (uint64_t)expected.bits));
  uint64_t bits =
      atomic_apply_float(operation, type->format, type->bits, (uint64_t)old.bits, (uint64_t)operand.bits);
  // Atomics need not follow the function's floating-point mode.
  unsigned classes = float_class(type->format, (uint64_t)old.bits) |
                     float_class(type->format, (uint64_t)operand.bits) | float_class(type->format, bits);
  return classes & (FLOAT_NAN | FLOAT_DENORMAL | FLOAT_ZERO) ? cell_unknown() : cell_of(bits);
}

bool access_modify(Machine *machine, const Access *access, AtomicOperation operation, const IrType *type,
                   const Cell *operand, const Cell *expected, Cell *old) {
  Cell updated[4];
  if (type->cells > COUNT_OF(updated) || type->bits > 64 || type->bits % 8 || (expected && type->cells != 1))
    return machine_stop(machine, REF_UNSUPPORTED, "an atomic of this type");
  uint64_t location;
  if (!admit_read(machine, access, type, type->store_size, ACCESS_UPDATES, &location)) return false;
  if (type->cells == 1 && combine(machine, access, location, operation, type, *operand)) return true;
  if (!load_at(machine, access, location, type, old)) return false;
  for (uint64_t i = 0; i < type->cells; i++)
    updated[i] =
        updated_value(operation, ir_scalar_type(type), old[i], operand[i], expected ? *expected : cell_of(0));
  return store_at(machine, access->thread, location, type, updated);
}

bool access_update(Machine *machine, const Access *access, Cell *result) {
  const IrInstr *instr = access->instr;
  const Cell *expected = instr->opcode == OP_CMPXCHG ? thread_operand(access->thread, instr, 1) : NULL;
  if (!access_modify(machine, access, instr->detail, instr->operands.at[1].type,
                     thread_operand(access->thread, instr, expected ? 2 : 1), expected, result))
    return false;
  if (expected)
    result[1] = result->state || expected->state ? cell_unknown() : cell_of(result->bits == expected->bits);
  return true;
}

void access_fence(Machine *machine, Thread *thread, const IrInstr *instr) {
  thread->has_released |=
      instr->ordering >= ORDER_RELEASE && instr->scope >= SCOPE_GROUP && !instr->one_address_space;
  if (dispatch_watches(&machine->setup->dispatch, thread->id))
    VEC_PUSH(machine->arena, machine->run->threads[thread->id].accesses,
             (RefAccess){.instr = instr, .kind = ACCESS_FENCE});
}

bool access_copy(Machine *machine, const Access *target, const Access *source, Cell byte, uint64_t size) {
  uint64_t from = 0, to;
  if (source && !admit_read(machine, source, NULL, size, ACCESS_READS, &from)) return false;
  if (!admit(machine, target, size, ACCESS_WRITES, &to)) return false;
  uint8_t room[2 * SMALL_STRING];
  ByteString bytes = new_string(machine, room, size);
  memset(bytes.data, (int)(uint8_t)byte.bits, size);
  memset(bytes.tags, byte.state ? BYTE_UNKNOWN : BYTE_WRITTEN, size);
  return (!source || read_bytes(machine, source, from, size, bytes)) &&
         write_bytes(machine, target->thread, to, size, bytes);
}
