// The arithmetic of instructions that have no counterpart in IR but an intrinsic of their own. Floats come
// and go as doubles, which the caller rounds to `format`.
#pragma once

#include "oracle/common/floats.h"

// The three steps of a division. `value` is the numerator or the denominator; `needs_scaling` tells the
// second step to undo what the first did.
double gpu_math_divide_scale(FloatFormat format, double value, double denominator, double numerator,
                             bool *needs_scaling);
double gpu_math_divide_fmas(FloatFormat format, double a, double b, double c, bool needs_scaling);
double gpu_math_divide_fixup(FloatFormat format, double quotient, double denominator, double numerator);

// 53 bits of 2/pi, from where the argument reduction of `angle` needs them.
double gpu_math_two_over_pi(double angle, unsigned segment);

// The sine of `turns` and `quarters` of a turn.
double gpu_math_sine(double turns, int quarters);

// Always below 1.
double gpu_math_fraction(FloatFormat format, double value);

// Where a direction meets a cube map.
typedef enum { CUBE_FACE, CUBE_S, CUBE_T, CUBE_MAJOR_AXIS } CubeCoordinate;
double gpu_math_cube(CubeCoordinate which, double x, double y, double z);

// [0, 1] or [-1, 1], spread over a 16-bit integer.
int32_t gpu_math_normalise(double value, bool is_signed);

// `word`, with one of its bytes replaced by `value`, rounded and saturated.
uint32_t gpu_math_insert_byte(double value, unsigned byte, uint32_t word);

// Adds the products to `sum` one at a time.
double gpu_math_dot(FloatFormat format, const double *a, const double *b, unsigned count, double sum);

// The successor in the GPU's sequence of pseudo-random numbers.
static inline uint32_t gpu_math_random(uint32_t seed) { return seed << 1 ^ (seed >> 31 ? 197 : 0); }

// What the oldest GPUs' approximations give in place of an infinity.
static inline double gpu_math_largest_for_infinity(FloatFormat format, double value) {
  return isinf(value) ? copysign(float_decode(format, float_infinity(format) - 1), value) : value;
}
static inline double gpu_math_zero_for_infinity(double value) {
  return isinf(value) ? copysign(0, value) : value;
}
