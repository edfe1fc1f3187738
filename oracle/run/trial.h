// A trial: one function, run on one set of data by the interpreter and by the emulator.
#pragma once

#include "oracle/gcn/slice.h"
#include "oracle/ref/interp.h"
#include "oracle/run/convention.h"
#include "oracle/run/descriptor.h"
#include "oracle/verdict.h"

// What all trials of one function share.
typedef struct {
  const Case *subject;
  const IrModule *module;
  const IrFunction *function;
  Listing *listing;
  Statement *entry;
  Target target;
  Placement placement;
  KernelDescriptor descriptor; // of a kernel
  unsigned min_group_size, max_group_size;
} Program;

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
  RefRun *ref;
  const char *problem; // why the two runs cannot be compared, or NULL
  Emulator emulator;
  EntryState entry;
  const MemoryEvent *callers_store; // one that may be outstanding as a function starts, or NULL
  OutsideCalls *outside_calls;      // of each thread
  Verdict *verdict;
  size_t compared, left_open; // bytes and registers of output
} Trial;

// Runs the interpreter, and if that finishes, the emulator.
Trial *trial_run(Arena *arena, const Program *program, TrialPlan plan);

// ---- For the checks ----

// Adds a finding about one thread, or about none with -1. Its strings are to live in the verdict's arena.
Finding *trial_report(Trial *trial, FindingKind kind, const char *rule, const char *title, int thread);
void trial_blame(Trial *trial, Finding *finding, const Statement *statement);
void trial_blame_all(Trial *trial, Finding *finding, StatementList statements);

// Formats in the verdict's arena.
const char *trial_text(Trial *trial, const char *format, ...) PRINTF_LIKE(2);

// An IR instruction's text.
const char *trial_quote(Trial *trial, const IrInstr *instr);

static inline Wave *trial_wave(const Trial *trial, unsigned thread) {
  return &trial->emulator.waves[thread / trial->dispatch.wave_size];
}

static inline bool trial_is_single(const Trial *trial) {
  return dispatch_waves(&trial->dispatch) == 1 &&
         __builtin_popcountll(dispatch_lanes(&trial->dispatch, 0)) == 1;
}
