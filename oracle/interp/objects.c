// The objects that pointers may reach, and whether an access keeps to its object.
#include "oracle/interp/machine.h"

#include <inttypes.h>

enum {
  PLACED_START = 1 << 24, // above every real local or private address
  MAX_ACCESS = 1 << 16,
  RUNTIME_OBJECT_SIZE = 4096,
  ABSOLUTE_GLOBAL_SIZE = 1 << 24,
};

static const char absolute[] = "address 0";

uint32_t access_add_object(Machine *machine, RefObject object) {
  VEC_PUSH(machine->arena, machine->run->objects, object);
  return (uint32_t)machine->run->objects.count - 1;
}

static void add_variable(Machine *machine, const IrGlobal *global) {
  bool is_local = global->space == SPACE_LOCAL;
  uint64_t address = (uint64_t)global->address.bits, size = global->is_modelled ? global->type->size : 0;
  // A variable of no size stands for an array whose size is settled elsewhere.
  if (!size) size = is_local ? machine->setup->dynamic_local : 1u << 30;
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

uint32_t access_find_object(const RefRun *run, uint64_t location) {
  unsigned thread = location >> 32 & 0xffff;
  FOR_EACH (object, run->objects)
    if (address_of(location) - object->start <= object->size && object->space == location_space(location) &&
        (object->thread == ANY_THREAD || object->thread == thread))
      return (uint32_t)(object - run->objects.at);
  return 0;
}

const char *ref_describe_location(Arena *arena, const RefRun *run, uint64_t location) {
  uint32_t found = access_find_object(run, location);
  const char *space = space_name(location_space(location));
  if (!found) return arena_printf(arena, "%s address 0x%" PRIx64, space, address_of(location));
  int64_t offset = (int64_t)(address_of(location) - run->objects.at[found].origin);
  return arena_printf(arena, "%s %c %" PRId64, run->objects.at[found].name, offset < 0 ? '-' : '+',
                      offset < 0 ? -offset : offset);
}

uint64_t access_location(AddressSpace space, unsigned thread, u128 bits) {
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

const RefObject *access_admit(Machine *machine, const Access *access, uint64_t size, AccessKind kind,
                              uint64_t *location) {
  Cell pointer = access->pointer;
  RefRun *run = machine->run;
  *location = access_location(access->space, access->thread->id, pointer.bits);
  const RefObject *object =
      &run->objects.at[pointer.object ? pointer.object : access_find_object(run, *location)];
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
                          : access->alignment && *location & (access->alignment - 1) ? "a misaligned access"
                          : kind & ACCESS_WRITES && is_constant ? "a store to constant memory"
                          : size > MAX_ACCESS                   ? "a very large access"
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
  if (object->space != SPACE_PRIVATE && !is_constant)
    access->thread->has_touched[object->space == SPACE_LOCAL] = true;
  const RefRace *race = machine->setup->race;
  if (race && race->location - *location < size && race->thread != access->thread->id &&
      (race->second_writes || kind & ACCESS_WRITES))
    run->race.first = access->instr;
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
