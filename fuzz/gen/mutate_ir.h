// Users' own programs as fuzz inputs, and their mutation as IR.
#pragma once

#include "fuzz/gen/mutate.h"

typedef VEC(Bytes) InputList;

// Splits a case into inputs of a few functions each.
InputList seeds_from_case(Arena *arena, const Case *seed);

size_t mutate_ir(Mutator *mutator, uint8_t *input, size_t size, size_t capacity);
