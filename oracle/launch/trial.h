// A trial: one function, run on one set of data by the interpreter and by the emulator.
#pragma once

#include "oracle/emu/slice.h"
#include "oracle/interp/interp.h"
#include "oracle/launch/program.h"

typedef enum {
  SHAPE_FULL,    // every lane, and several waves where they can tell each other's presence
  SHAPE_PARTIAL, // some lanes, with pointers that alias
  SHAPE_SINGLE,  // one lane, which cannot race
  SHAPE_COUNT
} TrialShape;

typedef struct {
  uint64_t seed;
  TrialShape shape;
  DataStyle style;
  uint64_t also_watched; // lanes
  int rounding_bias;
  bool notes_authors;
} TrialPlan;

// The registers of a function's wave as it was called.
typedef struct {
  uint32_t scalar[SCALAR_REGISTERS];
  uint32_t *vector[VECTOR_REGISTERS]; // NULL for one that holds its junk
} EntryState;

// A call that the machine code made to a function outside the module.
typedef struct {
  const IrFunction *callee;
  uint64_t digest;
  const Statement *site;
} OutsideCall;

typedef VEC(OutsideCall) OutsideCalls;

typedef struct {
  Arena *arena;
  const Program *program;
  TrialPlan plan;
  Dispatch dispatch;
  Memory initial;
  const RefSetup *setup;
  RefRun *ref;
  struct Variants *variants; // made on first use
  uint64_t effort;           // about the time that it has taken, in steps of the interpreter
  const char *problem;       // why the two runs cannot be compared, or NULL
  Emulator emulator;
  EntryState entry;
  const MemoryEvent *callers_store; // one that may be outstanding as a function starts, or NULL
  OutsideCalls *outside_calls;      // of each thread
  struct Verdict *verdict;          // that the checks add to
  struct Tally *tally;              // likewise
  size_t compared, left_open;       // bytes of output
  const char *doubt;                // why the function cannot be clean though the checks hold, or NULL
} Trial;

// Runs the interpreter, and if that finishes, the emulator.
Trial *trial_run(Arena *arena, const Program *program, TrialPlan plan);

// Whether no wave has more than one lane.
static inline bool trial_is_single(const Trial *trial) {
  return __builtin_popcountll(dispatch_lanes(&trial->dispatch, 0)) == 1;
}
