// Who is hurt by a bug: how near its case can be brought to what people compile.
#pragma once

#include "triage/replay/specimen.h"

// The specimen's finding with its `reach` and `distance` filled in, and its severity lowered to suit them.
const Finding *reach_assess(Arena *arena, Compiler *compiler, const Specimen *reduced);

// The current generations, a bit each. One that cannot compile the case is in neither.
typedef struct {
  unsigned affected, clean;
} Spread;

Spread reach_spread(Compiler *compiler, const Specimen *reduced);
