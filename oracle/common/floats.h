// The four floating-point formats, as bit patterns. Arithmetic is done in double, which rounds correctly
// for the narrower formats; the functions here cover the cases where it would not.
#pragma once

#include "support/base.h"

#include <math.h>

typedef enum { FLOAT_HALF, FLOAT_BFLOAT, FLOAT_SINGLE, FLOAT_DOUBLE } FloatFormat;

typedef struct {
  unsigned bits, fraction_bits;
  int bias;
} FloatLayout;

static const FloatLayout float_layouts[] = {
    [FLOAT_HALF] = {16, 10, 15},
    [FLOAT_BFLOAT] = {16, 7, 127},
    [FLOAT_SINGLE] = {32, 23, 127},
    [FLOAT_DOUBLE] = {64, 52, 1023},
};

// In the order of the mode register.
typedef enum { ROUND_TO_EVEN, ROUND_UP, ROUND_DOWN, ROUND_TOWARD_ZERO } Rounding;

uint64_t float_encode_rounding(FloatFormat format, double value, Rounding rounding);

// A NaN's sign and as much of its payload as fits, in another format. It is an infinity if none of that is
// set.
uint64_t float_move_nan(FloatFormat from, FloatFormat to, uint64_t bits);

// An integer, as a double that `float_encode` rounds as it would the exact value.
double float_from_integer(FloatFormat format, u128 magnitude, bool negative);

enum {
  FLOAT_SIGNALLING_NAN = 0x1,
  FLOAT_NAN = 0x3,
  FLOAT_INFINITE = 0x204,
  FLOAT_DENORMAL = 0x90,
  FLOAT_ZERO = 0x60,
};

static inline uint64_t float_sign_bit(FloatFormat format) { return 1ull << (float_layouts[format].bits - 1); }
static inline uint64_t float_quiet_bit(FloatFormat format) {
  return 1ull << (float_layouts[format].fraction_bits - 1);
}
static inline uint64_t float_infinity(FloatFormat format) {
  return float_sign_bit(format) - (1ull << float_layouts[format].fraction_bits);
}

// ---- What runs for every lane. These are inline, so that a loop over one format is specialised. ----

// The value's class as one bit of the mask that llvm.is.fpclass and v_cmp_class share.
static inline unsigned float_class(FloatFormat format, uint64_t bits) {
  uint64_t sign = float_sign_bit(format), magnitude = bits & (sign - 1), infinity = float_infinity(format);
  if (magnitude > infinity) return magnitude & float_quiet_bit(format) ? 2 : 1;
  // Zero, denormal, normal and infinite count outwards from the middle of the mask.
  unsigned rank = magnitude == infinity                              ? 3
                  : magnitude >> float_layouts[format].fraction_bits ? 2
                                                                     : magnitude != 0;
  return bits & sign ? 0x20u >> rank : 0x40u << rank;
}

typedef union {
  double number;
  uint64_t bits;
} DoubleBits;

typedef union {
  float number;
  uint32_t bits;
} SingleBits;

static inline double float_power_of_two(int exponent) {
  return (DoubleBits){.bits = (uint64_t)(exponent + 1023) << 52}.number;
}

static inline double float_smallest_normal(FloatFormat format) {
  return float_power_of_two(1 - float_layouts[format].bias);
}

static inline double float_flush(FloatFormat format, double value) {
  return fabs(value) < float_smallest_normal(format) ? copysign(0, value) : value;
}

// Every NaN decodes to the same quiet one.
static inline double float_decode(FloatFormat format, uint64_t bits) {
  double value;
  if (format == FLOAT_HALF) {
    int32_t magnitude = bits & 0x7fff, infinity = 0x7c00, rebias = (127 - 15) << 10;
    SingleBits single = {.bits = (uint32_t)(magnitude + (magnitude < infinity ? rebias : 2 * rebias)) << 13};
    if (magnitude < 0x400) single.number = (float)magnitude * 0x1p-24f;
    single.bits |= (uint32_t)(bits & 0x8000) << 16;
    value = single.number;
  } else if (format == FLOAT_DOUBLE) {
    value = (DoubleBits){.bits = bits}.number;
  } else {
    value = (SingleBits){.bits = (uint32_t)(format == FLOAT_BFLOAT ? bits << 16 : bits)}.number;
  }
  return isnan(value) ? NAN : value;
}

// The exponent and fraction fields of a finite `magnitude`, rounded to nearest, with no upper limit.
static inline uint64_t float_magnitude_bits(FloatLayout layout, double magnitude) {
  int exponent = MAX((int)((DoubleBits){magnitude}.bits >> 52) - 1023, 1 - layout.bias);
  // The last place of `large` is the format's, so the addition does the rounding.
  DoubleBits large = {float_power_of_two(exponent + 52 - (int)layout.fraction_bits)},
             sum = {large.number + magnitude};
  // The significand's leading one adds 1 to the exponent field, and so does a carry out of rounding.
  return ((uint64_t)(exponent + layout.bias - 1) << layout.fraction_bits) + (sum.bits - large.bits);
}

// Rounds to nearest, ties to even.
static inline uint64_t float_encode(FloatFormat format, double value) {
  if (isnan(value)) return float_infinity(format) | float_quiet_bit(format);
  if (format == FLOAT_DOUBLE) return (DoubleBits){value}.bits;
  if (format == FLOAT_SINGLE) return (SingleBits){(float)value}.bits;
  double infinity = float_power_of_two(float_layouts[format].bias + 1);
  return (signbit(value) ? float_sign_bit(format) : 0) |
         float_magnitude_bits(float_layouts[format], MIN(fabs(value), infinity));
}

// a * b + c, as a double that `float_encode` rounds as it would the exact value: rounding to odd first makes
// a second rounding, to a narrower format, come out right.
static inline double float_fma(FloatFormat format, double a, double b, double c) {
  if (format == FLOAT_DOUBLE) return fma(a, b, c);
  double product = a * b;
  DoubleBits sum = {product + c};
  double c_in_sum = sum.number - product, lost = (product - (sum.number - c_in_sum)) + (c - c_in_sum);
  // If the sum is not finite, `lost` is a NaN.
  uint64_t is_inexact = fabs(lost) > 0, is_too_large = ((DoubleBits){lost}.bits ^ sum.bits) >> 63;
  sum.bits = (sum.bits - (is_inexact & is_too_large)) | is_inexact;
  return sum.number;
}
