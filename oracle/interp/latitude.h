// Where IR allows a floating-point operation several results, a run takes one of them. Its variant says
// which.
#pragma once

#include "oracle/common/floats.h"
#include "support/hash.h"

// Each variant from VARIANT_RANDOM on errs differently.
enum {
  VARIANT_LIKELIEST, // fuses where it may, and rounds correctly
  VARIANT_PLAIN,     // fuses nothing
  VARIANT_HIGH,      // errs upward as far as it may
  VARIANT_LOW,
  VARIANT_RANDOM,
};

typedef struct {
  unsigned variant;
  Rng rng;
  bool was_used; // so another variant may give other results
} Latitude;

static inline bool latitude_fuses(Latitude *latitude) {
  latitude->was_used = true;
  return latitude->variant < VARIANT_RANDOM ? latitude->variant != VARIANT_PLAIN
                                            : rng_one_in(&latitude->rng, 2);
}

// An error of up to `places` units in the last place of `magnitude`. It is overstated, so that the variants
// between them go beyond any code that keeps to the bound.
static inline double latitude_error(Latitude *latitude, FloatFormat format, double magnitude, double places) {
  enum { MARGIN = 4, ODDS_OF_NONE = 8 };
  latitude->was_used = true;
  if (latitude->variant < VARIANT_HIGH || !isfinite(magnitude)) return 0;
  double share = latitude->variant < VARIANT_RANDOM ? latitude->variant == VARIANT_HIGH ? 1 : -1
                 : rng_one_in(&latitude->rng, ODDS_OF_NONE)
                     ? 0
                     : (double)(int64_t)rng_next(&latitude->rng) * 0x1p-63;
  // Denormals have the places of the smallest normal number. The factors are in an order that cannot
  // underflow.
  double size = magnitude == 0 ? 0 : fmax(fabs(magnitude), float_smallest_normal(format));
  return share * places * MARGIN * float_power_of_two(-(int)float_layouts[format].fraction_bits) * size;
}

// Adding no error must not change the sign of a zero.
static inline double latitude_shift(double value, double error) { return error != 0 ? value + error : value; }

static inline double latitude_blur(Latitude *latitude, FloatFormat format, double value, double places) {
  return latitude_shift(value, latitude_error(latitude, format, value, places));
}

// Whether to go against the likeliest answer to a question that is open, such as the sign of a zero.
static inline bool latitude_flips(Latitude *latitude) {
  latitude->was_used = true;
  return latitude->variant < VARIANT_RANDOM ? latitude->variant == VARIANT_LOW
                                            : rng_one_in(&latitude->rng, 2);
}
