// Changes MIR whose registers are allocated, so that the wait and hazard passes meet sequences that no
// program would lead to. What the code computes is lost; only the static checks apply.
#pragma once

#include "support/arena.h"
#include "support/hash.h"

// The pass that such MIR is taken from just before.
#define MUTATE_MIR_PASS "si-memory-legalizer"

const char *mutate_mir(Arena *arena, const char *mir, Rng *rng);
