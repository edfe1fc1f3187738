// Shrinks a case while the same bug shows. The oracles judge each candidate, so one with undefined behaviour
// is inconclusive and is not taken. It works in process: llvm-reduce would start a program for each try.
#pragma once

#include "triage/replay/specimen.h"

#include <stdatomic.h>

typedef struct {
  double deadline;         // on process_clock
  const atomic_bool *stop; // may be NULL
} TimeLimit;

bool time_is_up(TimeLimit limit);

// Leaves the smallest specimen found in `specimen`. Returns whether there was time to finish.
bool reduce_specimen(Arena *arena, Compiler *compiler, Specimen *specimen, TimeLimit limit);

// Only drops the functions that the finding does not need, which takes at most one compilation for each.
void reduce_to_function(Arena *arena, Compiler *compiler, Specimen *specimen);
