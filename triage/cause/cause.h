// Whether two reduced cases show one bug, by what the compiler at hand does with them.
#pragma once

#include "triage/cause/bisect.h"
#include "triage/cause/reach.h"
#include "triage/cause/trail.h"

// A case as it shows on that compiler. The rest is slow to find out, and waits until a comparison needs it.
typedef struct {
  Arena *arena; // for that
  Specimen specimen;
  const char *pass, *key; // or NULL
  const char *culprit;    // the instruction at fault, "" if there is none that tells, or NULL
  StringList ingredients; // set with it
  bool is_traced, has_spread, has_rule;
  BlockList trail;
  Spread spread;
  unsigned rule; // of the combiner that is its pass
} Cause;

bool cause_is_same(Compiler *compiler, Tracer *tracer, Cause *a, Cause *b);

// For two that cannot be shown to be the same.
bool cause_is_likely_same(Compiler *compiler, Tracer *tracer, Cause *a, Cause *b);
