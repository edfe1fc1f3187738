// The intrinsics that need more than their operands: the thread's place, memory, or other lanes.
#pragma once

#include "oracle/interp/machine.h"

// One call, by one thread or by all the lanes of a wave together.
typedef struct {
  Machine *machine;
  const IrInstr *instr;
  Thread *thread;
  Thread *wave;   // its first thread
  uint64_t lanes; // that take part
  unsigned detail;
  Cell *result;
} IntrinsicCall;

typedef enum { WAITS_FOR_NOBODY, WAITS_FOR_WAVE, WAITS_FOR_GROUP } IntrinsicWait;

// What an intrinsic has to do with the lanes that are switched off.
typedef enum {
  LANES_OWN,     // nothing
  LANES_ANY,     // it has no effect, so they can compute it too
  LANES_FILLED,  // it gives them a value
  LANES_WIDENED, // it has them compute its operand
} LaneRole;

typedef struct IrIntrinsic {
  const char *name;
  void (*run)(const IntrinsicCall *); // NULL when it does nothing
  unsigned operands;                  // the least that it needs
  unsigned detail;
  IntrinsicWait waits;
  bool is_hint; // it has no result, and yet is no output of the program
  bool multiplies_matrices;
  LaneRole role;
} IrIntrinsic;

const IrIntrinsic *intrinsic_find(const char *name);

// ---- For the tables in intrinsic_*.c ----

static inline const Dispatch *dispatch_of(const IntrinsicCall *call) {
  return &call->machine->setup->dispatch;
}
static inline const Cell *argument(const IntrinsicCall *call, size_t index) {
  return thread_operand(call->thread, call->instr, index);
}
static inline unsigned lane_of(const IntrinsicCall *call) {
  return call->thread->id % dispatch_of(call)->wave_size;
}

static inline const Cell *argument_in_lane(const IntrinsicCall *call, uint64_t lane, size_t index) {
  return thread_operand(&call->wave[lane], call->instr, index);
}

static inline Cell *result_in_lane(const IntrinsicCall *call, uint64_t lane) {
  return call->wave[lane].frame->cells + call->instr->slot;
}

static inline void fill_cells(Cell *cells, uint64_t count, Cell value) {
  for (uint64_t i = 0; i < count; i++) cells[i] = value;
}

// An argument that has to be a constant.
static inline unsigned immediate(const IntrinsicCall *call, size_t index) {
  return (unsigned)argument(call, index)->bits;
}

static inline const Generation *generation_of(const IntrinsicCall *call) {
  return call->thread->frame->context.generation;
}

// The first lane that takes part does the work of the whole wave.
static inline bool leads_wave(const IntrinsicCall *call) {
  return lane_of(call) == (unsigned)__builtin_ctzll(call->lanes);
}

// Whether an argument is known, and the same in all lanes.
bool intrinsic_is_uniform(const IntrinsicCall *call, size_t index);

#define NOTHING(text) {.name = (text)}
#define ALONE(text, function, count, number)                                                                 \
  {.name = (text), .run = (function), .operands = (count), .detail = (number)}
#define HINT(text, function, count, number)                                                                  \
  {.name = (text), .run = (function), .operands = (count), .detail = (number), .is_hint = true}
#define WAVE(text, function, count, number)                                                                  \
  {.name = (text), .run = (function), .operands = (count), .detail = (number), .waits = WAITS_FOR_WAVE}
#define LANES(text, function, count, number)                                                                 \
  {.name = "amdgcn." text,                                                                                   \
   .run = (function),                                                                                        \
   .operands = (count),                                                                                      \
   .detail = (number),                                                                                       \
   .waits = WAITS_FOR_WAVE,                                                                                  \
   .role = LANES_ANY}
