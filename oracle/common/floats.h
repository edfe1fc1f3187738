// The four floating-point formats, as bit patterns. Arithmetic is done in double, which rounds correctly
// for the narrower formats; the functions here cover the cases where it would not.
#pragma once

#include "support/base.h"

typedef enum { FLOAT_HALF, FLOAT_BFLOAT, FLOAT_SINGLE, FLOAT_DOUBLE } FloatFormat;

typedef struct {
  unsigned bits, fraction_bits;
  int bias;
} FloatLayout;

extern const FloatLayout float_layouts[4];

// Every NaN decodes to a quiet one.
double float_decode(FloatFormat format, uint64_t bits);

// Rounds to nearest, ties to even.
uint64_t float_encode(FloatFormat format, double value);
uint64_t float_encode_toward_zero(FloatFormat format, double value);

// A NaN's sign and as much of its payload as fits, in another format. It is an infinity if none of that is
// set.
uint64_t float_move_nan(FloatFormat from, FloatFormat to, uint64_t bits);

// a * b + c and an integer, as doubles that `float_encode` rounds as it would the exact values.
double float_fma(FloatFormat format, double a, double b, double c);
double float_from_integer(FloatFormat format, u128 magnitude, bool negative);

// The value's class as one bit of the mask that llvm.is.fpclass and v_cmp_class share.
unsigned float_class(FloatFormat format, uint64_t bits);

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
