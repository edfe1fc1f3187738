// What makes a case convincing to a maintainer, and is therefore worth more than being small.
#pragma once

#include "oracle/ir/ir.h"
#include "triage/replay/specimen.h"

// Whether the wrong value differs in more than a zero's sign or a NaN's payload, and IR defines all its bits.
bool merit_is_visible(const Finding *finding);

// Whether the bug still shows after the release's own -O3 pipeline, which every user's code goes through.
// It is REPLAY_SAME or REPLAY_CLEAN, or REPLAY_INCONCLUSIVE if the pipeline cannot be run.
ReplayResult merit_replay_optimized(Arena *arena, Compiler *compiler, const Finding *finding,
                                    const Case *subject);

// Whether the function at fault computes nothing, so that the fault is in how it gets or returns a value. By
// itself it then breaks only our reading of the convention; with a caller it gives a wrong result.
bool merit_wants_caller(Arena *arena, const Specimen *reduced);

// Whether no loop is repeated on a condition that cannot change. With such a loop, half of all data hangs.
bool merit_loops_end(const IrModule *module);
