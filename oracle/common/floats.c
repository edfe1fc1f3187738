#include "oracle/common/floats.h"

uint64_t float_encode_rounding(FloatFormat format, double value, Rounding rounding) {
  uint64_t nearest = float_encode(format, value);
  if (rounding == ROUND_TO_EVEN) return nearest;
  double magnitude = fabs(float_decode(format, nearest));
  return rounding == (value < 0 ? ROUND_DOWN : ROUND_UP) ? nearest + (magnitude < fabs(value))
                                                         : nearest - (magnitude > fabs(value));
}

uint64_t float_move_nan(FloatFormat from, FloatFormat to, uint64_t bits) {
  uint64_t payload =
      bits << (64 - float_layouts[from].fraction_bits) >> (64 - float_layouts[to].fraction_bits);
  return (bits & float_sign_bit(from) ? float_sign_bit(to) : 0) | float_infinity(to) | payload;
}

double float_from_integer(FloatFormat format, u128 magnitude, bool negative) {
  int dropped = 0;
  for (; format != FLOAT_DOUBLE && magnitude >> 53; dropped++) magnitude = magnitude >> 1 | (magnitude & 1);
  double value = ldexp((double)magnitude, dropped);
  return negative ? -value : value;
}
