// An llc takes as long to start as to compile several functions, so it is given many in each case.
#pragma once

#include "fuzz/gen/mutate.h"
#include "triage/replay/specimen.h"

typedef VEC(Specimen) Specimens;

// GlobalISel gives up on about one function in twelve, and would take all others with it. In the case that
// this returns, those functions fall back on SelectionDAG.
Case bulk_with_fallback(Arena *arena, const Case *subject);

// The failures that `subject` itself would have had, from the log of that compilation.
Specimens bulk_failures(Arena *arena, const Case *subject, const char *log);

// Cases grow until the start stops mattering, and shrink where failures waste them or they could pass for a
// hang.
void bulk_adjust(Steering *steering, Selector selector, bool has_compiled, double seconds);
