// Floating-point instructions. Each function returns a double that alu.c rounds to the result's format.
#include "oracle/isa/table.h"

#include <math.h>

#define DEFINE(name, ...)                                                                                    \
  static double name(Alu *s) { return __VA_ARGS__; }

static double narrowed(const Alu *s, double value) {
  return float_decode(s->format, float_encode(s->format, value));
}
static double smallest_normal(const Alu *s) { return ldexp(1, 1 - float_layouts[s->format].bias); }
static bool is_tiny(const Alu *s, long double value) { return fabsl(value) < smallest_normal(s); }

static int exponent_field(const Alu *s, int source) {
  return (int)((s->raw[source] & (float_sign_bit(s->format) - 1)) >> float_layouts[s->format].fraction_bits);
}

// v_mad rounds its product, and flushes it.
static double unfused(const Alu *s, double a, double b, double c) {
  double product = narrowed(s, a * b);
  return (is_tiny(s, product) ? copysign(0, product) : product) + c;
}

// ---- Minima and maxima --------------------------------------------------------------------------------

// The `detail` of these rows. The older instructions let a signalling NaN through in IEEE mode.
enum { IS_MAX = 1, IGNORES_SIGNALLING = 2, NAN_WINS = 4, SECOND_IS_OPPOSITE = 8 };

static bool signals(const Alu *s, int source) {
  return s->is_ieee_mode && !(s->detail & IGNORES_SIGNALLING) &&
         float_class(s->format, s->raw[source]) & FLOAT_SIGNALLING_NAN;
}

static double pick(const Alu *s, bool is_max, double a, double b, bool either_signals) {
  if (isnan(a) || isnan(b)) return either_signals || s->detail & NAN_WINS ? NAN : isnan(a) ? b : a;
  return (a > b || (a == b && signbit(b))) == is_max ? a : b;
}

static double extremum(Alu *s) {
  return pick(s, s->detail & IS_MAX, s->x, s->y, signals(s, 0) || signals(s, 1));
}

static double extremum3(Alu *s) {
  bool second_is_max = !(s->detail & IS_MAX) != !(s->detail & SECOND_IS_OPPOSITE);
  return pick(s, second_is_max, extremum(s), s->z, signals(s, 2));
}

static double median(Alu *s) {
  if (isnan(s->x) || isnan(s->y) || isnan(s->z)) return extremum3(s);
  double largest = fmax(fmax(s->x, s->y), s->z);
  return pick(s, true, largest == s->x ? s->y : s->x, largest == s->x || largest == s->y ? s->z : s->y,
              false);
}

// ---- Division -----------------------------------------------------------------------------------------

// The manuals' pseudo-code for these two has slips: it scales a huge denominator up, and the quotient by
// 2^32. No quotient could come out right that way, so the scales here are the ones that undo each other.
static int division_scale(const Alu *s) { return s->format == FLOAT_DOUBLE ? 128 : 64; }

static double scale_for_division(Alu *s) {
  const FloatLayout *layout = &float_layouts[s->format];
  double value = s->x, denominator = s->y, numerator = s->z;
  int scale = division_scale(s);
  s->flag = false;
  if (numerator == 0 || denominator == 0) return NAN;
  bool tiny_reciprocal = is_tiny(s, 1.0L / denominator),
       tiny_quotient = is_tiny(s, (long double)numerator / denominator);
  if (exponent_field(s, 2) - exponent_field(s, 1) >= (layout->bias + 1) / 4 * 3)
    return s->flag = true, ldexp(value, value == denominator ? scale : 0);
  if (is_tiny(s, denominator)) return ldexp(value, scale);
  s->flag = tiny_quotient;
  if (tiny_reciprocal) return ldexp(value, !tiny_quotient || value == denominator ? -scale : 0);
  if (tiny_quotient) return ldexp(value, value == numerator ? scale : 0);
  return ldexp(value, exponent_field(s, 2) <= (s->format == FLOAT_DOUBLE ? 53 : 23) ? scale : 0);
}

static double finish_division(Alu *s) {
  double sum = float_fma(s->format, s->x, s->y, s->z);
  if (!s->flag) return sum;
  if (fabs(s->z) >= 1) return ldexp(sum, division_scale(s));
  // A denormal quotient is rounded once, after scaling.
  return s->format == FLOAT_DOUBLE ? (double)ldexpl(fmal(s->x, s->y, s->z), -division_scale(s))
                                   : ldexp(sum, -division_scale(s));
}

static double fix_up_division(Alu *s) {
  const FloatLayout *layout = &float_layouts[s->format];
  double quotient = s->x, denominator = s->y, numerator = s->z,
         sign = !signbit(denominator) == !signbit(numerator) ? 1 : -1;
  if (!isfinite(numerator) || !isfinite(denominator) || numerator == 0 || denominator == 0)
    return numerator / denominator;
  if (s->format != FLOAT_HALF &&
      exponent_field(s, 2) - exponent_field(s, 1) < -(layout->bias + (int)layout->fraction_bits))
    return sign * 0.0;
  return copysign(isnan(quotient) ? INFINITY : quotient, sign);
}

// ---- Conversions and the rest -------------------------------------------------------------------------

static i128 to_integer(Alu *s) {
  const double beyond = 0x1p65;
  return isnan(s->x)
             ? 0
             : (i128)fmax(fmin(s->detail ? floor(s->x + (s->detail == 2 ? 0.5 : 0)) : s->x, beyond), -beyond);
}

static i128 exponent_of(Alu *s) {
  int exponent = 0;
  if (isfinite(s->x)) frexp(s->x, &exponent);
  return exponent;
}

static i128 is_in_class(Alu *s) { return (float_class(s->format, s->raw[0]) & s->raw[1]) != 0; }

i128 isa_compare_floats(Alu *s) {
  return s->detail >> (s->x < s->y ? 0 : s->x == s->y ? 1 : s->x > s->y ? 2 : 3) & 1;
}

static i128 pack_bits(Alu *s) { return s->raw[0]; }

static double fraction_of(Alu *s) {
  double below_one = float_decode(s->format, float_encode(s->format, 1) - 1), fraction = s->x - floor(s->x);
  return fraction > below_one ? below_one : fraction;
}

static double scale_by_power(Alu *s) {
  enum { BEYOND_ANY_FORMAT = 5000 };
  // The half form's exponent is an integer, but it takes its inline constants as a half would.
  i128 power = s->format == FLOAT_HALF ? (int16_t)s->b : s->b;
  return ldexp(s->x, (int)MIN(MAX(power, -BEYOND_ANY_FORMAT), BEYOND_ANY_FORMAT));
}

// clang-format off
DEFINE(convert, s->x)
DEFINE(from_integer, (double)s->a)
DEFINE(from_byte, (double)(s->raw[0] >> s->detail & 0xff))
DEFINE(from_high_half, float_decode(FLOAT_HALF, s->raw[0] >> 16))
DEFINE(add, s->x + s->y)
DEFINE(subtract, s->x - s->y)
DEFINE(multiply, s->x * s->y)
DEFINE(multiply_legacy, s->x == 0 || s->y == 0 ? 0 : s->x * s->y)
DEFINE(fused, float_fma(s->format, s->x, s->y, s->z))
DEFINE(fused_in_single, narrowed(s, float_fma(s->format, s->x, s->y, s->z)))
DEFINE(multiply_add, unfused(s, s->x, s->y, s->z))
DEFINE(multiply_add_in_single, narrowed(s, unfused(s, s->x, s->y, s->z)))
// These select one operand, NaN or not.
static i128 minimum_legacy(Alu *s) { return s->raw[!(s->x < s->y)]; }
static i128 maximum_legacy(Alu *s) { return s->raw[!(s->x >= s->y)]; }
DEFINE(round_down, floor(s->x))
DEFINE(round_up, ceil(s->x))
DEFINE(round_inward, trunc(s->x))
DEFINE(round_to_even, nearbyint(s->x))
DEFINE(significand_of, frexp(s->x, &(int){0}))
DEFINE(reciprocal, 1 / s->x)
DEFINE(square_root, sqrt(s->x))
DEFINE(reciprocal_root, 1 / sqrt(s->x))
DEFINE(power_of_two, exp2(s->x))
DEFINE(logarithm, log2(s->x))
DEFINE(sine, sin(2 * M_PI * s->x))
DEFINE(cosine, cos(2 * M_PI * s->x))

#define ALL "f16 f32 f64"
#define ROW(gpus, names, types, signature, function, flags, detail) {gpus, names, types, signature, NULL, function, flags, detail}
#define TO_BITS(gpus, names, types, signature, function, flags, detail) {gpus, names, types, signature, function, NULL, flags, detail}
// The single-precision forms take no denormals.
#define APPROXIMATE(gpus, names, function)                                                                         \
  ROW(gpus, names, "f16 f64", "t=t", function, ALU_APPROXIMATE, 0), ROW(gpus, names, "f32", "t=t", function, ALU_APPROXIMATE | ALU_FLUSHES, 0)
#define EXTREMA(gpus, two, three, packed, detail)                                                                  \
  ROW(gpus, two, ALL, "t=tt", extremum, 0, detail), ROW(gpus, three, "f16 f32", "t=ttt", extremum3, ALU_KEEPS_HIGH, detail), \
  ROW(gpus, packed, "f16", "t=tt", extremum, ALU_PACKED, detail)

const AluRow isa_float_rows[] = {
    ROW(GPUS_ALL, "v_add_% s_add_%", ALL, "t=tt", add, ALU_SUMS, 0),
    ROW(GPUS_ALL, "v_sub_% s_sub_%", ALL, "t=tt", subtract, ALU_SUMS, true),
    ROW(GPUS_ALL, "v_subrev_%", ALL, "t=tt", subtract, ALU_REVERSED | ALU_SUMS, true),
    ROW(GPUS_ALL, "v_mul_% s_mul_%", ALL, "t=tt", multiply, 0, 0),
    ROW(GPUS_ALL, "v_mul_legacy_f32 v_mul_dx9_zero_f32", "", "f=ff", multiply_legacy, 0, 0),
    ROW(GPUS_ALL, "v_fma_% v_fmaak_% v_fmamk_% s_fmaak_% s_fmamk_%", ALL, "t=ttt", fused, ALU_KEEPS_HIGH | ALU_SUMS, 0),
    ROW(GPUS(GFX9, GFX950), "v_fma_legacy_f16", "", "h=hhh", fused, ALU_SUMS, 0),
    ROW(GPUS_FROM(GFX9), "v_fmac_% s_fmac_%", ALL, "t=ttt", fused, ALU_ACCUMULATES | ALU_SUMS, 0),
    ROW(GPUS_UNTIL(GFX101), "v_mad_%", "f16 f32", "t=ttt", multiply_add, ALU_FLUSHES | ALU_KEEPS_HIGH | ALU_SUMS, 0),
    ROW(GPUS_UNTIL(GFX101), "v_madak_% v_madmk_%", "f16 f32", "t=ttt", multiply_add, ALU_FLUSHES | ALU_SUMS, 0),
    ROW(GPUS(GFX9, GFX950), "v_mad_legacy_f16", "", "h=hhh", multiply_add, ALU_FLUSHES | ALU_SUMS, 0),
    ROW(GPUS_UNTIL(GFX101), "v_mac_%", "f16 f32", "t=ttt", multiply_add, ALU_FLUSHES | ALU_ACCUMULATES | ALU_SUMS, 0),
    ROW(GPUS_FROM(GFX9), "v_fma_mix_f32", "", "f=fff", fused, ALU_MIXED | ALU_SUMS, 0),
    ROW(GPUS_FROM(GFX9), "v_fma_mixlo_f16", "", "h=fff", fused_in_single, ALU_MIXED | ALU_KEEPS_HIGH | ALU_SUMS, 0),
    ROW(GPUS_FROM(GFX9), "v_fma_mixhi_f16", "", "h=fff", fused_in_single, ALU_MIXED | ALU_WRITES_HIGH | ALU_SUMS, 0),
    ROW(GPUS_ONLY(GFX9), "v_mad_mix_f32", "", "f=fff", multiply_add, ALU_MIXED | ALU_FLUSHES | ALU_SUMS, 0),
    ROW(GPUS_ONLY(GFX9), "v_mad_mixlo_f16", "", "h=fff", multiply_add_in_single, ALU_MIXED | ALU_FLUSHES | ALU_KEEPS_HIGH | ALU_SUMS, 0),
    ROW(GPUS_ONLY(GFX9), "v_mad_mixhi_f16", "", "h=fff", multiply_add_in_single, ALU_MIXED | ALU_FLUSHES | ALU_WRITES_HIGH | ALU_SUMS, 0),
    ROW(GPUS_FROM(GFX9), "v_pk_add_%", "f16 f32", "t=tt", add, ALU_PACKED | ALU_SUMS, 0),
    ROW(GPUS_FROM(GFX9), "v_pk_mul_%", "f16 f32", "t=tt", multiply, ALU_PACKED, 0),
    ROW(GPUS_FROM(GFX9), "v_pk_fma_%", "f16 f32", "t=ttt", fused, ALU_PACKED | ALU_SUMS, 0),
    ROW(GPUS_FROM(GFX908), "v_pk_fmac_f16", "", "h=hhh", fused, ALU_PACKED | ALU_ACCUMULATES | ALU_SUMS, 0),

    EXTREMA(GPUS_ALL, "v_min_% s_min_%", "v_min3_%", "v_pk_min_%", 0),
    EXTREMA(GPUS_ALL, "v_max_% s_max_%", "v_max3_%", "v_pk_max_%", IS_MAX),
    EXTREMA(GPUS_FROM(GFX12), "v_min_num_% s_min_num_%", "v_min3_num_%", "v_pk_min_num_%", IGNORES_SIGNALLING),
    EXTREMA(GPUS_FROM(GFX12), "v_max_num_% s_max_num_%", "v_max3_num_%", "v_pk_max_num_%", IGNORES_SIGNALLING | IS_MAX),
    EXTREMA(GPUS_ONLY(GFX950) | GPUS_FROM(GFX12), "v_minimum_% s_minimum_%", "v_minimum3_%", "v_pk_minimum_%", NAN_WINS),
    EXTREMA(GPUS_ONLY(GFX950) | GPUS_FROM(GFX12), "v_maximum_% s_maximum_%", "v_maximum3_%", "v_pk_maximum_%", NAN_WINS | IS_MAX),
    ROW(GPUS_ONLY(GFX950), "v_pk_minimum3_f16", "", "h=hhh", extremum3, ALU_PACKED, NAN_WINS),
    ROW(GPUS_ONLY(GFX950), "v_pk_maximum3_f16", "", "h=hhh", extremum3, ALU_PACKED, NAN_WINS | IS_MAX),
    ROW(GPUS_FROM(GFX11), "v_minmax_%", "f16 f32", "t=ttt", extremum3, 0, SECOND_IS_OPPOSITE),
    ROW(GPUS_FROM(GFX11), "v_maxmin_%", "f16 f32", "t=ttt", extremum3, 0, SECOND_IS_OPPOSITE | IS_MAX),
    ROW(GPUS_FROM(GFX12), "v_minmax_num_%", "f16 f32", "t=ttt", extremum3, 0, SECOND_IS_OPPOSITE | IGNORES_SIGNALLING),
    ROW(GPUS_FROM(GFX12), "v_maxmin_num_%", "f16 f32", "t=ttt", extremum3, 0, SECOND_IS_OPPOSITE | IGNORES_SIGNALLING | IS_MAX),
    ROW(GPUS_FROM(GFX12), "v_minimummaximum_%", "f16 f32", "t=ttt", extremum3, 0, SECOND_IS_OPPOSITE | NAN_WINS),
    ROW(GPUS_FROM(GFX12), "v_maximumminimum_%", "f16 f32", "t=ttt", extremum3, 0, SECOND_IS_OPPOSITE | NAN_WINS | IS_MAX),
    ROW(GPUS_ALL, "v_med3_%", "f16 f32", "t=ttt", median, ALU_KEEPS_HIGH, 0),
    ROW(GPUS_FROM(GFX12), "v_med3_num_%", "f16 f32", "t=ttt", median, 0, IGNORES_SIGNALLING),
    TO_BITS(GPUS_UNTIL(GFX7), "v_min_legacy_f32", "", "f=ff", minimum_legacy, 0, 0),
    TO_BITS(GPUS_UNTIL(GFX7), "v_max_legacy_f32", "", "f=ff", maximum_legacy, 0, 0),

    ROW(GPUS_ALL, "v_floor_% s_floor_%", ALL, "t=t", round_down, 0, 0),
    ROW(GPUS_ALL, "v_ceil_% s_ceil_%", ALL, "t=t", round_up, 0, 0),
    ROW(GPUS_ALL, "v_trunc_% s_trunc_%", ALL, "t=t", round_inward, 0, 0),
    ROW(GPUS_ALL, "v_rndne_% s_rndne_%", ALL, "t=t", round_to_even, 0, 0),
    ROW(GPUS_ALL, "v_fract_%", ALL, "t=t", fraction_of, 0, 0),
    ROW(GPUS_ALL, "v_frexp_mant_%", ALL, "t=t", significand_of, 0, 0),
    TO_BITS(GPUS_ALL, "v_frexp_exp_i32_%", "f32 f64", "i=t", exponent_of, 0, 0),
    TO_BITS(GPUS_FROM(GFX8), "v_frexp_exp_i16_f16", "", "S=h", exponent_of, 0, 0),
    ROW(GPUS_ALL, "v_ldexp_%", "f32 f64", "t=ti", scale_by_power, 0, 0),
    ROW(GPUS_FROM(GFX8), "v_ldexp_f16", "", "h=hh", scale_by_power, 0, 0),
    TO_BITS(GPUS_ALL, "v_cmp_class_%", "f32 f64", "m=tu", is_in_class, 0, 0),
    TO_BITS(GPUS_FROM(GFX8), "v_cmp_class_f16", "", "m=hs", is_in_class, 0, 0),
    TO_BITS(GPUS_ALL, "v_cmpx_class_%", ALL, "=tu", is_in_class, ALU_WRITES_EXEC, 0),

    APPROXIMATE(GPUS_ALL, "v_rcp_% v_rcp_iflag_% v_s_rcp_%", reciprocal),
    APPROXIMATE(GPUS_ALL, "v_sqrt_% v_s_sqrt_%", square_root),
    APPROXIMATE(GPUS_ALL, "v_rsq_% v_s_rsq_%", reciprocal_root),
    APPROXIMATE(GPUS_ALL, "v_exp_% v_s_exp_%", power_of_two),
    APPROXIMATE(GPUS_ALL, "v_log_% v_s_log_%", logarithm),
    APPROXIMATE(GPUS_ALL, "v_sin_%", sine),
    APPROXIMATE(GPUS_ALL, "v_cos_%", cosine),
    ROW(GPUS_ALL, "v_div_scale_%", "f32 f64", "tm=ttt", scale_for_division, ALU_SETS_FLAG | ALU_KEEPS_DENORMALS, 0),
    ROW(GPUS_ALL, "v_div_fmas_%", "f32 f64", "t=ttt", finish_division, ALU_READS_VCC | ALU_KEEPS_DENORMALS, 0),
    ROW(GPUS_ALL, "v_div_fixup_%", ALL, "t=ttt", fix_up_division, ALU_KEEPS_HIGH, 0),
    ROW(GPUS(GFX9, GFX950), "v_div_fixup_legacy_f16", "", "h=hhh", fix_up_division, 0, 0),

    ROW(GPUS_ALL, "v_cvt_f32_% s_cvt_f32_%", "f16 f64 bf16", "f=t", convert, 0, 0),
    ROW(GPUS_FROM(GFX11), "s_cvt_hi_f32_f16", "", "f=u", from_high_half, 0, 0),
    ROW(GPUS_ALL, "v_cvt_%_f32 s_cvt_%_f32", "f16 f64", "t=f", convert, 0, 0),
    ROW(GPUS_ONLY(GFX950), "v_cvt_pk_%_f32", "f16 bf16", "t=ff", convert, ALU_PACKS, 0),
    ROW(GPUS_ALL, "v_cvt_pkrtz_f16_f32 v_cvt_pk_rtz_f16_f32 s_cvt_pk_rtz_f16_f32", "", "h=ff", convert, ALU_PACKS | ALU_TOWARD_ZERO, 0),
    TO_BITS(GPUS_FROM(GFX9), "v_pack_b32_f16", "", "s=hh", pack_bits, ALU_PACKS, 0),
    ROW(GPUS_ALL, "v_cvt_f32_% s_cvt_f32_%", "u32 i32", "f=t", from_integer, 0, 0),
    ROW(GPUS_ALL, "v_cvt_f64_%", "u32 i32", "d=t", from_integer, 0, 0),
    ROW(GPUS_FROM(GFX8), "v_cvt_f16_%", "u16 i16", "h=t", from_integer, 0, 0),
    ROW(GPUS_ALL, "v_cvt_f32_ubyte0", "", "f=u", from_byte, 0, 0),
    ROW(GPUS_ALL, "v_cvt_f32_ubyte1", "", "f=u", from_byte, 0, 8),
    ROW(GPUS_ALL, "v_cvt_f32_ubyte2", "", "f=u", from_byte, 0, 16),
    ROW(GPUS_ALL, "v_cvt_f32_ubyte3", "", "f=u", from_byte, 0, 24),
    TO_BITS(GPUS_ALL, "v_cvt_%_f32 s_cvt_%_f32", "u32 i32", "t=f", to_integer, ALU_SATURATES, 0),
    TO_BITS(GPUS_ALL, "v_cvt_%_f64", "u32 i32", "t=d", to_integer, ALU_SATURATES, 0),
    TO_BITS(GPUS_FROM(GFX8), "v_cvt_%_f16", "u16 i16", "t=h", to_integer, ALU_SATURATES, 0),
    TO_BITS(GPUS_FROM(GFX11), "v_cvt_pk_%_f32", "u16 i16", "t=ff", to_integer, ALU_SATURATES | ALU_PACKS, 0),
    TO_BITS(GPUS_ALL, "v_cvt_flr_i32_f32 v_cvt_floor_i32_f32", "", "i=f", to_integer, ALU_SATURATES, 1),
    TO_BITS(GPUS_ALL, "v_cvt_rpi_i32_f32 v_cvt_nearest_i32_f32", "", "i=f", to_integer, ALU_SATURATES, 2),
    {0},
};
// clang-format on
