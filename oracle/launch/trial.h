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

// A launch of the kind that real kernels get.
typedef struct {
  uint64_t seed;
  unsigned size[3], groups[3], group_id[3];
  DataRecipe data;
} Recipe;

typedef struct {
  uint64_t seed;
  TrialShape shape;
  DataStyle style;
  unsigned suspect; // the thread that an earlier run found at fault, plus one; or 0
  int rounding_bias;
  bool notes_authors;
  const Recipe *recipe;      // takes the place of the shape and the style, or NULL
  const struct Given *given; // the user's arguments, or NULL
  uint64_t fuel;             // as in RefSetup
  bool is_contrary; // the machine's free choices go the other way: the order of waves, and preloading
  bool tracks_races;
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
  Map assemblies;            // the inline assembly that has been bound, by instruction
  struct Variants *variants; // made on first use
  uint64_t effort;           // about the time that it has taken, in steps of the interpreter
  const char *problem;       // why the two runs cannot be compared, or NULL
  bool needs_caller;         // that is the problem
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

// Why IR gives a trial no meaning, with the lines at fault. It lives in the trial's arena.
const char *trial_explain_problem(const Trial *trial);

// Whether no wave has more than one lane.
static inline bool trial_is_single(const Trial *trial) {
  return __builtin_popcountll(dispatch_lanes(&trial->dispatch, 0)) == 1;
}
