// One function of a listing, as the static checks see it.
#pragma once

#include "oracle/isa/effects.h"
#include "oracle/isa/flow.h"
#include "oracle/target/descriptor.h"
#include "oracle/verdict.h"

typedef struct {
  Verdict *verdict;
  Arena *scratch; // for what no finding points into
  const Flow *flow;
  const FlowFunction *function;
  // For each statement of the listing; NULL for one that ends a function, or whose GPU is not modelled.
  const Effects *const *effects;
  Target target; // its `release` is 0 when there is no telling who wrote the code
  const char *features;
  const IrModule *module; // NULL without IR
  const IrFunction *ir;   // likewise
  bool has_narrow_flats;  // as in StaticSubject
} Code;

// Adds a finding about the function.
Finding *code_report(const Code *code, Rule rule, const char *title);

// Shows the statement at a position as evidence.
void code_blame(const Code *code, Finding *finding, size_t position);
