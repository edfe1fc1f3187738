#include "oracle/common/floats.h"

#include <math.h>

const FloatLayout float_layouts[4] = {
    [FLOAT_HALF] = {16, 10, 15},
    [FLOAT_BFLOAT] = {16, 7, 127},
    [FLOAT_SINGLE] = {32, 23, 127},
    [FLOAT_DOUBLE] = {64, 52, 1023},
};

typedef union {
  double number;
  uint64_t bits;
} Double;

typedef union {
  float number;
  uint32_t bits;
} Single;

double float_decode(FloatFormat format, uint64_t bits) {
  uint64_t sign = float_sign_bit(format), magnitude = bits & (sign - 1);
  if (magnitude > float_infinity(format)) return NAN;
  if (format == FLOAT_DOUBLE) return (Double){.bits = bits}.number;
  if (format != FLOAT_HALF)
    return (Single){.bits = (uint32_t)(format == FLOAT_BFLOAT ? bits << 16 : bits)}.number;
  int exponent = (int)(magnitude >> 10);
  double value = exponent == 31 ? INFINITY
                 : exponent     ? ldexp((double)(magnitude % 1024 + 1024), exponent - 25)
                                : ldexp((double)magnitude, -24);
  return bits & sign ? -value : value;
}

uint64_t float_encode(FloatFormat format, double value) {
  if (isnan(value)) return float_infinity(format) | float_quiet_bit(format);
  if (format == FLOAT_DOUBLE) return (Double){value}.bits;
  if (format == FLOAT_SINGLE) return (Single){(float)value}.bits;
  const FloatLayout *layout = &float_layouts[format];
  uint64_t sign = signbit(value) ? float_sign_bit(format) : 0;
  if (value == 0) return sign;
  if (isinf(value)) return sign | float_infinity(format);
  int exponent = MAX(ilogb(value), 1 - layout->bias);
  // The significand's leading one adds 1 to the exponent field, and so does a carry out of rounding.
  uint64_t significand = (uint64_t)nearbyint(ldexp(fabs(value), (int)layout->fraction_bits - exponent));
  uint64_t magnitude = ((uint64_t)(exponent + layout->bias - 1) << layout->fraction_bits) + significand;
  return sign | MIN(magnitude, float_infinity(format));
}

uint64_t float_encode_toward_zero(FloatFormat format, double value) {
  uint64_t nearest = float_encode(format, value);
  return nearest - (fabs(float_decode(format, nearest)) > fabs(value));
}

uint64_t float_move_nan(FloatFormat from, FloatFormat to, uint64_t bits) {
  uint64_t payload =
      bits << (64 - float_layouts[from].fraction_bits) >> (64 - float_layouts[to].fraction_bits);
  return (bits & float_sign_bit(from) ? float_sign_bit(to) : 0) | float_infinity(to) | payload;
}

// Rounding to odd first makes a second rounding, to a narrower format, come out right.
double float_fma(FloatFormat format, double a, double b, double c) {
  if (format == FLOAT_DOUBLE) return fma(a, b, c);
  double product = a * b, sum = product + c;
  if (!isfinite(sum)) return sum;
  double c_in_sum = sum - product, lost = (product - (sum - c_in_sum)) + (c - c_in_sum);
  return lost == 0 || (Double){sum}.bits & 1 ? sum : nextafter(sum, lost > 0 ? INFINITY : -INFINITY);
}

double float_from_integer(FloatFormat format, u128 magnitude, bool negative) {
  int dropped = 0;
  for (; format != FLOAT_DOUBLE && magnitude >> 53; dropped++) magnitude = magnitude >> 1 | (magnitude & 1);
  double value = ldexp((double)magnitude, dropped);
  return negative ? -value : value;
}

unsigned float_class(FloatFormat format, uint64_t bits) {
  uint64_t sign = float_sign_bit(format), magnitude = bits & (sign - 1), infinity = float_infinity(format);
  if (magnitude > infinity) return magnitude & float_quiet_bit(format) ? 2 : 1;
  // Zero, denormal, normal and infinite count outwards from the middle of the mask.
  unsigned rank = magnitude == infinity                              ? 3
                  : magnitude >> float_layouts[format].fraction_bits ? 2
                                                                     : magnitude != 0;
  return bits & sign ? 0x20u >> rank : 0x40u << rank;
}
