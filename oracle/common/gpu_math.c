#include "oracle/common/gpu_math.h"

// ---- Division -----------------------------------------------------------------------------------------

// The manuals' pseudo-code for the first two steps has slips, by which no quotient could come out right. The
// limits here are those that AMD measured on gfx1100 and gfx1201 for its own emulator, rocjitsu.

static int exponent_field(FloatFormat format, double value) {
  return (int)((float_encode(format, value) & float_infinity(format)) >> float_layouts[format].fraction_bits);
}

static int division_scale(FloatFormat format) { return format == FLOAT_DOUBLE ? 128 : 64; }

double gpu_math_divide_scale(FloatFormat format, double value, double denominator, double numerator,
                             bool *needs_scaling) {
  FloatLayout layout = float_layouts[format];
  int above = exponent_field(format, numerator), below = exponent_field(format, denominator);
  int far = (layout.bias + 1) / 4 * 3, scale = division_scale(format);
  bool is_huge = above - below >= far, is_tiny = above - below <= -far, is_denominator = value == denominator;
  *needs_scaling = is_huge || is_tiny;
  if (numerator == 0 || denominator == 0) return NAN;
  if (is_huge) return ldexp(value, is_denominator ? scale : 0);
  // The denominator's reciprocal would be denormal.
  if (below >= 2 * layout.bias - 1) return ldexp(value, is_denominator || !is_tiny ? -scale : 0);
  if (is_tiny) return ldexp(value, is_denominator ? 0 : scale);
  return ldexp(value, !below || above <= (int)layout.fraction_bits + 1 ? scale : 0);
}

double gpu_math_divide_fmas(FloatFormat format, double a, double b, double c, bool needs_scaling) {
  double sum = float_fma(format, a, b, c);
  int scale = !needs_scaling ? 0 : fabs(c) < 2 ? -division_scale(format) : division_scale(format);
  if (format != FLOAT_DOUBLE || scale >= 0 || !isfinite(sum)) return ldexp(sum, scale);
  // A denormal quotient is rounded once, after scaling, so what the sum has lost must still break a tie.
  long double lost = fmal(a, b, (long double)c - sum);
  return (double)ldexpl(lost == 0 ? sum : nextafterl(sum, copysignl(INFINITY, lost)), scale);
}

double gpu_math_divide_fixup(FloatFormat format, double quotient, double denominator, double numerator) {
  FloatLayout layout = float_layouts[format];
  double sign = !signbit(denominator) == !signbit(numerator) ? 1 : -1;
  if (!isfinite(numerator) || !isfinite(denominator) || numerator == 0 || denominator == 0)
    return numerator / denominator;
  if (format != FLOAT_HALF && exponent_field(format, numerator) - exponent_field(format, denominator) <
                                  -(layout.bias + (int)layout.fraction_bits))
    return sign * 0.0;
  return copysign(isnan(quotient) ? INFINITY : quotient, sign);
}

// ---- The rest -----------------------------------------------------------------------------------------

double gpu_math_two_over_pi(double angle, unsigned segment) {
  // The first 1201 bits of the fraction.
  static const uint64_t words[] = {
      0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561, 0xb7246e3a424dd2e0,
      0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484, 0xe99c7026b45f7e41, 0x3991d639835339f4,
      0x9c845f8bbdf9283b, 0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d,
      0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b0000, 0};
  enum { WIDTH = 53, SKIPS_FROM = 1077, SCALES_FROM = 1968, LEAST_EXPONENT = -1074 };
  int exponent = exponent_field(FLOAT_DOUBLE, angle),
      skipped = (int)(segment % 32) * WIDTH + MAX(exponent - SKIPS_FROM, 0),
      scale = (exponent >= SCALES_FROM ? 128 : 0) - WIDTH - skipped;
  size_t word = (size_t)skipped / 64;
  if (word + 1 >= COUNT_OF(words)) return 0;
  uint64_t bits = (uint64_t)(((u128)words[word] << 64 | words[word + 1]) << skipped % 64 >> (128 - WIDTH));
  // A denormal result is rounded toward zero.
  return ldexp((double)(bits & ~mask64((unsigned)MAX(LEAST_EXPONENT - scale, 0))), scale);
}

double gpu_math_fraction(FloatFormat format, double value) {
  double below_one = float_decode(format, float_encode(format, 1) - 1), fraction = value - floor(value);
  return fraction > below_one ? below_one : fraction;
}

double gpu_math_cube(CubeCoordinate which, double x, double y, double z) {
  const double faces[3][4] = {{x < 0 ? 1 : 0, x < 0 ? z : -z, -y, 2 * x},
                              {y < 0 ? 3 : 2, x, y < 0 ? -z : z, 2 * y},
                              {z < 0 ? 5 : 4, z < 0 ? -x : x, -y, 2 * z}};
  return faces[fabs(z) >= fabs(x) && fabs(z) >= fabs(y) ? 2 : fabs(y) >= fabs(x)][which];
}

static int32_t round_within(double value, double lowest, double highest) {
  return isnan(value) ? 0 : (int32_t)roundeven(MIN(MAX(value, lowest), highest));
}

int32_t gpu_math_normalise(double value, bool is_signed) {
  double largest = is_signed ? INT16_MAX : UINT16_MAX;
  return round_within(value * largest, is_signed ? -largest : 0, largest);
}

uint32_t gpu_math_insert_byte(double value, unsigned byte, uint32_t word) {
  unsigned shift = byte % 4 * 8;
  return (word & ~(0xffu << shift)) | (uint32_t)round_within(value, 0, UINT8_MAX) << shift;
}

double gpu_math_dot(FloatFormat format, const double *a, const double *b, unsigned count, double sum) {
  for (unsigned i = 0; i < count; i++)
    sum = float_decode(format, float_encode(format, float_fma(format, a[i], b[i], sum)));
  return sum;
}

// Whole quarters are taken out first, so that they are exact.
double gpu_math_sine(double turns, int quarters) {
  if (!isfinite(turns)) return NAN;
  if (turns == 0 && !quarters) return turns;
  double part = turns - trunc(turns), whole = round(4 * part), angle = 2 * M_PI * (part - whole / 4);
  unsigned quadrant = (unsigned)((int)whole + quarters);
  double value = quadrant & 1 ? cos(angle) : sin(angle);
  return quadrant & 2 ? 0 - value : value;
}
