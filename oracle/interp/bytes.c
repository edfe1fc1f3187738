#include "oracle/interp/bytes.h"

// Visits byte `i` of a stretch of memory, which is byte `at` of `page`.
#define FOR_BYTES(memory, location, size)                                                                    \
  for (uint64_t i = 0; i < (size);)                                                                          \
    for (Page *page = memory_page(memory, (location) + i); page; page = NULL)                                \
      for (unsigned at = ((location) + i) % PAGE_BYTES; at < PAGE_BYTES && i < (size); at++, i++)

// ---- Who has touched a byte ---------------------------------------------------------------------------

enum {
  NOBODY,
  ONE_THREAD,                           // plus its number
  IN_WAVE = ONE_THREAD + MAX_THREADS,   // plus its number: several of its lanes
  SETTLED = IN_WAVE + MAX_THREADS / 32, // likewise, but before a barrier of that wave
  SEVERAL = SETTLED + MAX_THREADS / 32,
  EPOCHS = 1024,
};

typedef union {
  struct {
    uint32_t writer : 11, reader : 11, epoch : 10;
  };
  uint32_t note;
} Touches;

// A thread, as the notes name it.
typedef struct {
  unsigned own, first, wave_size, wave, epoch;
} Toucher;

static SharedMemory memory_of(uint64_t location) {
  return location_space(location) == SPACE_LOCAL ? SHARED_LOCAL : SHARED_GLOBAL;
}

static Toucher toucher_of(const Machine *machine, const Thread *thread, uint64_t location) {
  unsigned size = machine->setup->dispatch.wave_size, wave = thread->id >> __builtin_ctz(size);
  return (Toucher){ONE_THREAD + thread->id, ONE_THREAD + wave * size, size, wave,
                   machine->epochs[memory_of(location)]};
}

static Touches touches_in(unsigned epoch, uint32_t note) {
  Touches touches = {.note = note};
  return touches.epoch == epoch ? touches : (Touches){.epoch = epoch};
}

static bool is_other(unsigned who, const Toucher *self) {
  return who != NOBODY && who != self->own && who != SETTLED + self->wave;
}

static bool is_of_wave(unsigned who, const Toucher *self) {
  return who - self->first < self->wave_size || who == IN_WAVE + self->wave;
}

static unsigned joined(unsigned who, const Toucher *self) {
  return !is_other(who, self) ? self->own : is_of_wave(who, self) ? IN_WAVE + self->wave : SEVERAL;
}

unsigned ref_writer(const RefRun *run, uint64_t location) {
  const Page *page = memory_find_page(&run->memory, location);
  Touches touches = {.note = page ? page->note[location % PAGE_BYTES] : 0};
  return touches.writer >= ONE_THREAD && touches.writer < IN_WAVE ? touches.writer - ONE_THREAD : 0;
}

static bool race(Machine *machine, const Access *access, uint64_t location, bool writes) {
  machine->run->race =
      (RefRace){location, access->thread->id, access->instr, machine->run->race.first, writes};
  return machine_stop(machine, REF_LANES_INTERACT, "threads race");
}

static void note_unsettled(Machine *machine, const Toucher *self, uint64_t location, uint64_t size) {
  if (!machine->unsettled || memory_of(location) != SHARED_LOCAL) return;
  FOR_BYTES (&machine->run->memory, location, size)
    VEC_PUSH(machine->arena, machine->unsettled[self->wave], &page->note[at]);
}

void bytes_settle_wave(Machine *machine, unsigned wave) {
  Toucher self = toucher_of(machine, &machine->threads[(size_t)wave * machine->setup->dispatch.wave_size],
                            location_local(0));
  FOR_EACH (note, machine->unsettled[wave]) {
    Touches touches = {.note = **note};
    if (is_of_wave(touches.writer, &self)) touches.writer = SETTLED + wave;
    if (is_of_wave(touches.reader, &self)) touches.reader = SETTLED + wave;
    **note = touches.note;
  }
  machine->unsettled[wave].count = 0;
}

void bytes_start_epoch(Machine *machine, SharedMemory memory) {
  for (unsigned wave = 0;
       machine->unsettled && memory == SHARED_LOCAL && wave < dispatch_waves(&machine->setup->dispatch);
       wave++)
    machine->unsettled[wave].count = 0;
  if (++machine->epochs[memory] < EPOCHS) return;
  machine->epochs[memory] = 0;
  FOR_EACH (page, machine->run->memory.pages)
    if (memory_of((*page)->start) == memory) memset((*page)->note, 0, sizeof(*page)->note);
}

// ---- Reading and writing ------------------------------------------------------------------------------

// Inventing a pointer or a resource makes its object too, which a run needs even if an earlier one chose the
// bytes.
static bool may_name_object(const Access *access, const IrType *type) {
  for (uint64_t i = 0; type && i < type->cells; i++)
    if (type->leaves[i].type->kind == TYPE_POINTER) return true;
  return access->space == SPACE_CONSTANT || access->space == SPACE_CONSTANT_32;
}

void bytes_invent(Machine *machine, const Access *access, uint64_t location, uint64_t size,
                  const IrType *type) {
  uint8_t room[2 * SMALL_STRING], *invented = NULL;
  bool is_settled = false;
  FOR_BYTES (&machine->run->memory, location, size) {
    if (page->tag[at] != BYTE_UNTOUCHED) continue;
    Page *first = memory_page(machine->setup->initial, page->start);
    bool is_free = !first->tag[at] && !machine->setup->variant;
    if (!invented && (is_free || (!is_settled && may_name_object(access, type)))) {
      invented = bytes_new(machine, room, size).data;
      if (!inputs_invent_loaded(machine, access, location, size, type, invented))
        memory_read(machine->setup->initial, location, invented, size);
    }
    is_settled = true;
    if (is_free) first->data[at] = invented[i];
    first->tag[at] = 1;
    page->data[at] = first->data[at];
    page->tag[at] = BYTE_INPUT;
    machine->run->input_bytes++;
  }
}

bool bytes_read(Machine *machine, const Access *access, uint64_t location, uint64_t size, ByteString into) {
  bool is_invariant = access->instr->attributes.flags & IR_INVARIANT || access->space == SPACE_CONSTANT;
  const Toucher self = toucher_of(machine, access->thread, location);
  // Neighbours mostly have the same note.
  uint32_t before = UINT32_MAX, after = 0;
  FOR_BYTES (&machine->run->memory, location, size) {
    if (page->note[at] != before) {
      Touches touches = touches_in(self.epoch, before = page->note[at]);
      if (is_other(touches.writer, &self)) return race(machine, access, location + i, false);
      touches.reader = joined(touches.reader, &self);
      after = touches.note;
    }
    page->note[at] = after;
    unsigned tag = page->tag[at] & ~BYTE_INVARIANT;
    if (is_invariant && tag != BYTE_INPUT) return machine_undefined(machine, "invariant memory changes");
    if (is_invariant) page->tag[at] |= BYTE_INVARIANT;
    into.data[i] = page->data[at];
    into.tags[i] = tag == BYTE_INPUT || tag >= BYTE_COMBINED ? BYTE_WRITTEN
                   : tag == BYTE_UNTOUCHED                   ? BYTE_UNKNOWN
                                                             : tag;
  }
  note_unsettled(machine, &self, location, size);
  return true;
}

bool bytes_write(Machine *machine, const Access *access, uint64_t location, uint64_t size, ByteString from) {
  const Toucher self = toucher_of(machine, access->thread, location);
  FOR_BYTES (&machine->run->memory, location, size) {
    Touches touches = touches_in(self.epoch, page->note[at]);
    if (is_other(touches.reader, &self)) return race(machine, access, location + i, true);
    if (page->tag[at] & BYTE_INVARIANT) return machine_undefined(machine, "invariant memory changes");
    // Threads that store the same value agree, whichever comes last.
    bool disagrees =
        is_other(touches.writer, &self) && (page->tag[at] != from.tags[i] || page->data[at] != from.data[i]);
    touches.writer = joined(touches.writer, &self);
    page->note[at] = touches.note;
    page->data[at] = from.data[i];
    page->tag[at] = disagrees ? BYTE_UNKNOWN : from.tags[i];
  }
  note_unsettled(machine, &self, location, size);
  return true;
}

bool bytes_can_combine(Machine *machine, uint64_t location, uint64_t size, AtomicOperation operation,
                       Cell *old) {
  *old = cell_of(0);
  FOR_BYTES (&machine->run->memory, location, size) {
    Touches touches = touches_in(machine->epochs[memory_of(location)], page->note[at]);
    unsigned tag = page->tag[at];
    bool is_settled = touches.writer == NOBODY && (tag == BYTE_INPUT || tag == BYTE_WRITTEN ||
                                                   (tag >= BYTE_COMBINED && tag < BYTE_INVARIANT));
    if (touches.reader != NOBODY || !(is_settled || tag == BYTE_COMBINED + operation || tag == BYTE_UNKNOWN))
      return false;
    if (tag == BYTE_UNKNOWN) old->state = CELL_UNKNOWN;
    old->bits |= (u128)page->data[at] << 8 * i;
  }
  return true;
}

void bytes_combine(Machine *machine, const Thread *thread, uint64_t location, uint64_t size,
                   AtomicOperation operation, Cell updated) {
  const Toucher self = toucher_of(machine, thread, location);
  FOR_BYTES (&machine->run->memory, location, size) {
    Touches touches = touches_in(self.epoch, page->note[at]);
    touches.writer = joined(touches.writer, &self);
    page->note[at] = touches.note;
    page->data[at] = (uint8_t)(updated.bits >> 8 * i);
    page->tag[at] = updated.state ? BYTE_UNKNOWN : BYTE_COMBINED + operation;
  }
  note_unsettled(machine, &self, location, size);
}
