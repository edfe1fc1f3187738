#include "oracle/common/minifloat.h"

// The last three are magnitudes. The one NaN of a format without -0 has the bits that -0 would have.
static const struct {
  FloatLayout layout;
  unsigned largest, overflow, nan;
} formats[] = {
    [MINI_FP8] = {{8, 3, 7}, 0x7e, 0x7f, 0x7f},      [MINI_BF8] = {{8, 2, 15}, 0x7b, 0x7c, 0x7e},
    [MINI_FP8_FNUZ] = {{8, 3, 8}, 0x7f, 0x80, 0x80}, [MINI_BF8_FNUZ] = {{8, 2, 16}, 0x7f, 0x80, 0x80},
    [MINI_FP6] = {{6, 3, 1}, 0x1f, 0x1f, 0x1f},      [MINI_BF6] = {{6, 2, 3}, 0x1f, 0x1f, 0x1f},
    [MINI_FP4] = {{4, 1, 1}, 0x7, 0x7, 0x7},
};

static unsigned sign_bit(Minifloat format) { return 1u << (formats[format].layout.bits - 1); }
static bool lacks_negative_zero(Minifloat format) { return formats[format].nan == sign_bit(format); }

Minifloat minifloat_on(const Generation *generation, Minifloat format) {
  if (!gpu_has(generation, GPU_FNUZ_FLOATS)) return format;
  return format == MINI_FP8 ? MINI_FP8_FNUZ : format == MINI_BF8 ? MINI_BF8_FNUZ : format;
}

FloatLayout minifloat_layout(Minifloat format) { return formats[format].layout; }

double minifloat_decode(Minifloat format, uint64_t bits) {
  FloatLayout layout = formats[format].layout;
  unsigned magnitude = bits & (sign_bit(format) - 1), one = 1u << layout.fraction_bits;
  double sign = bits & sign_bit(format) ? -1 : 1;
  if (!magnitude && sign < 0 && lacks_negative_zero(format)) return NAN;
  if (magnitude > formats[format].largest)
    return magnitude == formats[format].overflow && magnitude != formats[format].nan ? sign * INFINITY : NAN;
  int exponent = MAX((int)(magnitude / one), 1) - layout.bias - (int)layout.fraction_bits;
  return sign * (magnitude < one ? magnitude : magnitude % one + one) * float_power_of_two(exponent);
}

uint64_t minifloat_encode(Minifloat format, double value, bool saturates) {
  const double beyond_any = 0x1p20;
  uint64_t sign = signbit(value) ? sign_bit(format) : 0;
  if (isnan(value)) return sign | formats[format].nan;
  uint64_t magnitude = float_magnitude_bits(formats[format].layout, MIN(fabs(value), beyond_any));
  if (magnitude > formats[format].largest)
    magnitude = saturates ? formats[format].largest : formats[format].overflow;
  return magnitude || !lacks_negative_zero(format) ? sign | magnitude : 0;
}
