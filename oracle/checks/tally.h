// What the runs of one case have covered, so that its verdict can say how much was checked.
#pragma once

#include "oracle/launch/trial.h"
#include "oracle/verdict.h"

// What has become of one instruction of the IR.
typedef struct {
  bool is_compared;   // a byte that it stored
  bool stores_placed; // to memory that the compiler places, which is compared only by what is loaded from it
  uint16_t judged;    // a bit for each RuleFamily
  RuleFamily family;  // that passed over it,
  const char *excuse; // and why, or NULL
} InstrTally;

typedef struct Tally {
  Verdict *verdict;
  const IrModule *module;
  bool lists_gaps;
  bool *is_executed;  // for each statement of the listing
  InstrTally *instrs; // by their numbers
} Tally;

Tally tally_start(Verdict *verdict, const IrModule *module, bool lists_gaps);

// Counts a trial whose checks have held. Returns the number of instructions that no earlier one executed.
size_t tally_add(Tally *tally, const Trial *trial);

// Whether every instruction of the function that starts at `entry` has been executed.
bool tally_is_complete(const Tally *tally, const Statement *entry);

// Names the rules that have passed over an instruction in each run of a function.
void tally_end_function(Tally *tally, const IrFunction *function);

// Fills in the verdict's totals. With `only`, code that is no part of that function's runs is left out.
void tally_finish(Tally *tally, const IrFunction *only, const Statement *entry);
