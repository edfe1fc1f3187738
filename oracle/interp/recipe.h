// Data of the kind that real kernels are given: sizes that fit the launch, tame floats, and indices in range.
#pragma once

#include "oracle/common/floats.h"
#include "support/hash.h"

typedef enum {
  FLOATS_TAME,     // within a few powers of two of 1
  FLOATS_POSITIVE, // likewise
  FLOATS_DYADIC,   // so short that their sums and products are exact
  FLOATS_WIDE,     // of many magnitudes, for the branches of a maths library
  FLOATS_ANY,      // as DATA_BOUNDARY has them
  FLOATS_COUNT
} FloatFlavour;

// Loaded integers that steer nothing.
typedef enum { PAYLOAD_FLOATS, PAYLOAD_RANDOM, PAYLOAD_INDICES, PAYLOAD_COUNT } PayloadFlavour;

enum { RECIPE_NUMBERS = 12 };

typedef struct {
  uint64_t numbers[RECIPE_NUMBERS]; // a kernel's integer arguments, in turn
  FloatFlavour floats;
  PayloadFlavour payload;
  unsigned index_limit; // loaded integers that steer are below it,
  bool indices_ascend;  // and may grow with their address, as offsets into a list do
} DataRecipe;

// Not for FLOATS_ANY.
uint64_t recipe_float(const DataRecipe *recipe, Rng *rng, FloatFormat format);

// A loaded integer. `position` counts such integers from address 0.
u128 recipe_integer(const DataRecipe *recipe, Rng *rng, unsigned bits, uint64_t position, bool is_steering);
