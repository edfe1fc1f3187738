// The interpreter's state, shared by interp.c (control), access.c (memory), inputs.c (invented data) and
// intrinsic.c.
#pragma once

#include "oracle/interp/interp.h"
#include "support/hash.h"

enum { ANY_THREAD = MAX_THREADS };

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
} RefObject;

typedef struct Frame {
  struct Frame *caller;
  const IrFunction *function;
  const IrBlock *block;
  const IrInstr *next;
  IrContext context;
  Cell *cells;
  unsigned depth;
  VEC(uint32_t) allocas;
} Frame;

typedef struct {
  unsigned id;
  Frame *frame;      // NULL once it has returned, or if it never ran
  bool is_waiting;   // for other threads, at the instruction before frame->next
  bool has_released; // a release fence is the last thing it did to memory
  uint32_t stack_top;
  uint64_t steps, backward_branches;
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
  unsigned epoch; // barriers passed: accesses race only within one epoch
  unsigned buffer_count[SPACE_CONSTANT_32 + 1];
  Cell loaded_base[SPACE_CONSTANT_32 + 1]; // where invented pointers in memory point, for each space
  unsigned loaded_count;
  VEC(UniformArgument) uniform_arguments;
} Machine;

// Ends the run, unless it has ended already. Returns false.
bool machine_stop(Machine *machine, RefStatus status, const char *reason);

static inline const Cell *thread_operand(const Thread *thread, const IrInstr *instr, size_t index) {
  return ir_cells(&thread->frame->context, &instr->operands.at[index]);
}

// ---- access.c ----

uint32_t access_add_object(Machine *machine, RefObject object);
void access_add_globals(Machine *machine);
Cell access_allocate(Machine *machine, Thread *thread, uint64_t size, uint64_t alignment);

// One access to memory, by an instruction.
typedef struct {
  Thread *thread;
  const IrInstr *instr;
  Cell pointer;
  AddressSpace space;
  uint64_t alignment;
} Access;

bool access_load(Machine *machine, const Access *access, const IrType *type, Cell *result);
bool access_store(Machine *machine, const Access *access, const IrType *type, const Cell *value);
bool access_update(Machine *machine, const Access *access, Cell *result);
void access_fence(Machine *machine, Thread *thread, const IrInstr *instr);

// Copies as memmove does; without a source, fills with `byte`.
bool access_copy(Machine *machine, const Access *target, const Access *source, Cell byte, uint64_t size);

// ---- inputs.c ----

void inputs_invent_arguments(Machine *machine);

// A value for memory that is read for the first time.
Cell inputs_invent_loaded(Machine *machine, const IrType *scalar, const IrAttributes *attributes);
