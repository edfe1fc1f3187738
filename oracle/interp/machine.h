// The interpreter's state, which its files share.
#pragma once

#include "oracle/interp/interp.h"
#include "support/hash.h"

enum { ANY_THREAD = MAX_THREADS };

// The memories that threads share. A barrier may order one and not the other.
typedef enum { SHARED_GLOBAL, SHARED_LOCAL, SHARED_COUNT } SharedMemory;

// What a pointer may reach. Object 0 is nothing.
typedef struct RefObject {
  const char *name;
  AddressSpace space;           // global, local or private
  uint64_t start, size, origin; // addresses within the space; offsets are shown from `origin`
  unsigned thread;              // the owner of an alloca
  bool is_constant;
  bool is_uninitialised; // as opposed to input
  bool is_unmodelled;
  bool is_noalias;
  bool is_dead; // outside its lifetime
} RefObject;

// Accesses that an attribute promises not to make while a function runs.
typedef struct {
  uint32_t first, end; // objects
  AccessKind forbidden;
  const char *reason;
} AccessLimit;

typedef struct Frame {
  struct Frame *caller;
  const IrFunction *function;
  const IrBlock *block;
  const IrInstr *next;
  IrContext context;
  Cell *cells;
  unsigned depth;
  uint32_t *trips; // that each loop around `block` has made, by its depth
  VEC(uint32_t) allocas;
  VEC(AccessLimit) limits; // with those of its callers
} Frame;

typedef struct {
  unsigned id;
  Frame *frame;                   // NULL once it has returned, or if it never ran
  bool is_waiting;                // for other threads, at the instruction before frame->next
  bool has_released;              // a release fence is the last thing it did to memory
  bool has_touched[SHARED_COUNT]; // since its last barrier
  uint32_t stack_top;
  uint64_t steps;
  uint64_t constant_32_trail; // a hash of where it has loaded from in that space, or 0
} Thread;

typedef struct {
  const IrValue *operand;
  const Cell *cells; // as the first thread passed them
} UniformArgument;

typedef struct {
  Arena *arena;
  const RefSetup *setup;
  RefRun *run;
  Thread *threads;
  Rng rng;
  unsigned epochs[SHARED_COUNT]; // barriers passed: accesses race only within one epoch
  VEC(uint32_t *) *
      unsettled;          // for each wave, the notes of local bytes that a wave barrier would settle; or NULL
  unsigned numbers_taken; // from the recipe
  unsigned buffer_count[SPACE_CONSTANT_32 + 1];
  Cell loaded_base[SPACE_CONSTANT_32 + 1]; // where invented pointers in memory point, for each space
  unsigned loaded_count;
  VEC(UniformArgument) uniform_arguments;
} Machine;

// Ends the run, unless it has ended already. Returns false.
bool machine_stop(Machine *machine, RefStatus status, const char *reason);

static inline bool machine_undefined(Machine *machine, const char *reason) {
  return machine_stop(machine, REF_UNDEFINED, reason);
}

static inline bool machine_keep_promises(Machine *machine, const IrAttributes *attributes, const IrType *type,
                                         Cell *cells) {
  return operation_apply_attributes(attributes, type, cells) ||
         machine_undefined(machine, "poison where noundef is promised");
}

static inline void machine_note_path(Machine *machine, uint64_t step) {
  machine->run->path = (machine->run->path + step + 1) * 0x9e3779b97f4a7c15;
}

void machine_enter_block(Machine *machine, Thread *thread, const IrBlock *target);

static inline const Cell *thread_operand(const Thread *thread, const IrInstr *instr, size_t index) {
  return ir_cells(&thread->frame->context, &instr->operands.at[index]);
}

void machine_run_intrinsic(Machine *machine, Thread *thread, const IrInstr *instr, uint64_t lanes);

// ---- memento.c ----

void memento_note_operands(Machine *machine, const Thread *thread, const IrInstr *instr);

// ---- meeting.c ----

// Each lets waiting threads go on, and returns whether there were any.
bool meeting_in_wave(Machine *machine, unsigned index);
bool meeting_in_group(Machine *machine);

// ---- call.c ----

void call_start_thread(Machine *machine, Thread *thread);
void call_function(Machine *machine, Thread *thread, const IrInstr *instr);
void call_return(Machine *machine, Thread *thread, const IrInstr *instr);

// ---- objects.c ----

uint32_t access_add_object(Machine *machine, RefObject object);
void access_add_globals(Machine *machine);
Cell access_allocate(Machine *machine, Thread *thread, uint64_t size, uint64_t alignment);

// Whether a pointer lies within its object, or just past it.
bool access_is_in_bounds(const Machine *machine, Cell pointer);

// Starts or ends the lifetime of an alloca. Either way its contents are lost.
void access_set_alive(Machine *machine, Thread *thread, Cell pointer, bool is_alive);

// One access to memory, by an instruction.
typedef struct {
  Thread *thread;
  const IrInstr *instr;
  Cell pointer;
  AddressSpace space;
  uint64_t alignment;
} Access;

// The object that holds a location, or 0.
uint32_t access_find_object(const RefRun *run, uint64_t location);
uint64_t access_location(AddressSpace space, unsigned thread, u128 bits);

// Checks an access against its object and records it. Returns the object, or NULL when the run has stopped.
const RefObject *access_admit(Machine *machine, const Access *access, uint64_t size, AccessKind kind,
                              uint64_t *location);

// ---- access.c ----

bool access_load(Machine *machine, const Access *access, const IrType *type, Cell *result);
bool access_store(Machine *machine, const Access *access, const IrType *type, const Cell *value);
bool access_update(Machine *machine, const Access *access, Cell *result);
// An update with its operands spelt out. `expected` is NULL unless it compares.
bool access_modify(Machine *machine, const Access *access, AtomicOperation operation, const IrType *type,
                   const Cell *operand, const Cell *expected, Cell *old);
void access_fence(Machine *machine, Thread *thread, const IrInstr *instr);

// Copies as memmove does; without a source, fills with `byte`.
bool access_copy(Machine *machine, const Access *target, const Access *source, Cell byte, uint64_t size);

// ---- inputs.c ----

void inputs_invent_arguments(Machine *machine);

// The bytes of memory that is read for the first time, as `type` or with NULL as raw bytes. `bytes` starts
// zeroed. Returns false if the junk that is there will do.
bool inputs_invent_loaded(Machine *machine, const Access *access, uint64_t location, uint64_t size,
                          const IrType *type, uint8_t *bytes);
