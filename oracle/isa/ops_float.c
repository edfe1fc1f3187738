// Floating-point arithmetic.
#include "oracle/common/gpu_math.h"
#include "oracle/isa/table.h"

ALU_INLINE double narrowed(const Alu *s, double value) {
  return float_decode(s->format, s->rounding ? float_encode_rounding(s->format, value, s->rounding)
                                             : float_encode(s->format, value));
}

// In the legacy forms zero times anything is +0.
static bool has_zero_factor(const Alu *s) { return s->x == 0 || s->y == 0; }

// ---- Minima and maxima --------------------------------------------------------------------------------

// The `detail` of these rows. The older instructions let a signalling NaN through in IEEE mode.
enum { IS_MAX = 1, IGNORES_SIGNALLING = 2, NAN_WINS = 4, SECOND_IS_OPPOSITE = 8 };

ALU_INLINE bool signals(const Alu *s, int source) {
  return s->is_ieee_mode && !(s->detail & IGNORES_SIGNALLING) &&
         float_class(s->format, s->raw[source]) & FLOAT_SIGNALLING_NAN;
}

// `first` and `last` are the sources that may signal.
ALU_INLINE double pick(const Alu *s, bool is_max, double a, double b, int first, int last) {
  if (isnan(a) || isnan(b))
    return s->detail & NAN_WINS || signals(s, first) || signals(s, last) ? NAN : isnan(a) ? b : a;
  return (a > b || (a == b && signbit(b))) == is_max ? a : b;
}

REAL_OPERATION(extremum) { return pick(s, s->detail & IS_MAX, s->x, s->y, 0, 1); }

REAL_OPERATION(extremum3) {
  bool second_is_max = !(s->detail & IS_MAX) != !(s->detail & SECOND_IS_OPPOSITE);
  return pick(s, second_is_max, extremum(s), s->z, 2, 2);
}

REAL_OPERATION(median) {
  if (isnan(s->x) || isnan(s->y) || isnan(s->z)) return extremum3(s);
  double largest = fmax(fmax(s->x, s->y), s->z);
  return pick(s, true, largest == s->x ? s->y : s->x, largest == s->x || largest == s->y ? s->z : s->y, 0, 0);
}

// ---- The rest -----------------------------------------------------------------------------------------

INTEGER_OPERATION(exponent_of) {
  int exponent = 0;
  if (isfinite(s->x)) frexp(s->x, &exponent);
  return exponent;
}

REAL_OPERATION(scale_by_power) {
  enum { BEYOND_ANY_FORMAT = 5000 };
  // The half form's exponent is an integer, but it takes its inline constants as a half would.
  i128 power = s->format == FLOAT_HALF ? (int16_t)s->b : s->b;
  return ldexp(s->x, (int)MIN(MAX(power, -BEYOND_ANY_FORMAT), BEYOND_ANY_FORMAT));
}

// clang-format off
REAL(add, s->x + s->y)
REAL(subtract, s->x - s->y)
REAL(multiply, s->x * s->y)
// Rounding twice in one direction does no harm.
REAL(fused, s->rounding ? fma(s->x, s->y, s->z) : float_fma(s->format, s->x, s->y, s->z))
REAL(fused_in_single, narrowed(s, fused(s)))
// v_mad rounds its product, and flushes it.
REAL(multiply_add, float_flush(s->format, narrowed(s, s->x * s->y)) + s->z)
REAL(multiply_add_in_single, narrowed(s, multiply_add(s)))
REAL(multiply_legacy, has_zero_factor(s) ? 0 : multiply(s))
REAL(fused_legacy, has_zero_factor(s) ? 0 + s->z : fused(s))
REAL(multiply_add_legacy, has_zero_factor(s) ? 0 + s->z : multiply_add(s))
// These select one operand, NaN or not.
INTEGER(minimum_legacy, s->x < s->y ? s->raw[0] : s->raw[1])
INTEGER(maximum_legacy, s->x >= s->y ? s->raw[0] : s->raw[1])
REAL(round_down, floor(s->x))
REAL(round_up, ceil(s->x))
REAL(round_inward, trunc(s->x))
REAL(round_to_even, roundeven(s->x))
REAL(fraction_of, gpu_math_fraction(s->format, s->x))
REAL(significand_of, frexp(s->x, &(int){0}))
INTEGER(is_in_class, (float_class(s->format, s->raw[0]) & s->raw[1]) != 0)

#define ALL "f16 f32 f64"
#define ROW ALU_ROW
#define EXTREMA(gpus, two, three, packed, detail)                                                                  \
  ROW(gpus, two, ALL, "t=tt", extremum, 0, detail), ROW(gpus, three, "f16 f32", "t=ttt", extremum3, ALU_KEEPS_HIGH, detail), \
  ROW(gpus, packed, "f16", "t=tt", extremum, ALU_PACKED, detail)

const AluRow isa_float_rows[] = {
    ROW(GPUS_ALL, "v_add_% s_add_%", ALL, "t=tt", add, 0, 0),
    ROW(GPUS_ALL, "v_sub_% s_sub_%", ALL, "t=tt", subtract, 0, 0),
    ROW(GPUS_ALL, "v_subrev_%", ALL, "t=tt", subtract, ALU_REVERSED, 0),
    ROW(GPUS_ALL, "v_mul_% s_mul_%", ALL, "t=tt", multiply, 0, 0),
    ROW(GPUS_ALL, "v_mul_legacy_f32 v_mul_dx9_zero_f32", "", "f=ff", multiply_legacy, 0, 0),
    ROW(GPUS_ALL, "v_fma_% v_fmaak_% v_fmamk_% s_fmaak_% s_fmamk_%", ALL, "t=ttt", fused, ALU_KEEPS_HIGH, 0),
    ROW(GPUS(GFX9, GFX950), "v_fma_legacy_f16", "", "h=hhh", fused, 0, 0),
    ROW(GPUS_FROM(GFX9), "v_fmac_% s_fmac_%", ALL, "t=ttt", fused, ALU_ACCUMULATES, 0),
    ROW(GPUS_UNTIL(GFX101), "v_mad_%", "f16 f32", "t=ttt", multiply_add, ALU_FLUSHES | ALU_KEEPS_HIGH, 0),
    ROW(GPUS_UNTIL(GFX101), "v_madak_% v_madmk_%", "f16 f32", "t=ttt", multiply_add, ALU_FLUSHES, 0),
    ROW(GPUS(GFX9, GFX950), "v_mad_legacy_f16", "", "h=hhh", multiply_add, ALU_FLUSHES, 0),
    ROW(GPUS_UNTIL(GFX101), "v_mac_%", "f16 f32", "t=ttt", multiply_add, ALU_FLUSHES | ALU_ACCUMULATES, 0),
    ROW(GPUS_FROM(GFX103), "v_fma_legacy_f32 v_fma_dx9_zero_f32", "", "f=fff", fused_legacy, ALU_FLUSHES, 0),
    ROW(GPUS(GFX103, GFX11), "v_fmac_legacy_f32 v_fmac_dx9_zero_f32", "", "f=fff", fused_legacy, ALU_FLUSHES | ALU_ACCUMULATES, 0),
    ROW(GPUS_UNTIL(GFX101), "v_mad_legacy_f32", "", "f=fff", multiply_add_legacy, ALU_FLUSHES, 0),
    ROW(GPUS_UNTIL(GFX7) | GPUS_ONLY(GFX101), "v_mac_legacy_f32", "", "f=fff", multiply_add_legacy, ALU_FLUSHES | ALU_ACCUMULATES, 0),
    ROW(GPUS_FROM(GFX9), "v_fma_mix_f32", "", "f=fff", fused, ALU_MIXED, 0),
    ROW(GPUS_FROM(GFX9), "v_fma_mixlo_f16", "", "h=fff", fused_in_single, ALU_MIXED | ALU_KEEPS_HIGH, 0),
    ROW(GPUS_FROM(GFX9), "v_fma_mixhi_f16", "", "h=fff", fused_in_single, ALU_MIXED | ALU_WRITES_HIGH, 0),
    ROW(GPUS_ONLY(GFX9), "v_mad_mix_f32", "", "f=fff", multiply_add, ALU_MIXED | ALU_FLUSHES, 0),
    ROW(GPUS_ONLY(GFX9), "v_mad_mixlo_f16", "", "h=fff", multiply_add_in_single, ALU_MIXED | ALU_FLUSHES | ALU_KEEPS_HIGH, 0),
    ROW(GPUS_ONLY(GFX9), "v_mad_mixhi_f16", "", "h=fff", multiply_add_in_single, ALU_MIXED | ALU_FLUSHES | ALU_WRITES_HIGH, 0),
    ROW(GPUS_FROM(GFX9), "v_pk_add_%", "f16 f32", "t=tt", add, ALU_PACKED, 0),
    ROW(GPUS_FROM(GFX9), "v_pk_mul_%", "f16 f32", "t=tt", multiply, ALU_PACKED, 0),
    ROW(GPUS_FROM(GFX9), "v_pk_fma_%", "f16 f32", "t=ttt", fused, ALU_PACKED, 0),
    ROW(GPUS_FROM(GFX1250), "v_pk_add_bf16", "", "b=bb", add, ALU_PACKED | ALU_TO_EVEN, 0),
    ROW(GPUS_FROM(GFX1250), "v_pk_mul_bf16", "", "b=bb", multiply, ALU_PACKED | ALU_TO_EVEN, 0),
    ROW(GPUS_FROM(GFX1250), "v_pk_fma_bf16", "", "b=bbb", fused, ALU_PACKED | ALU_TO_EVEN, 0),
    ROW(GPUS_FROM(GFX1250), "v_fma_mix_f32_bf16", "", "f=fff", fused, ALU_MIXED | ALU_MIXES_BFLOATS, 0),
    ROW(GPUS_FROM(GFX1250), "v_fma_mixlo_bf16", "", "b=fff", fused_in_single, ALU_MIXED | ALU_MIXES_BFLOATS | ALU_KEEPS_HIGH, 0),
    ROW(GPUS_FROM(GFX1250), "v_fma_mixhi_bf16", "", "b=fff", fused_in_single, ALU_MIXED | ALU_MIXES_BFLOATS | ALU_WRITES_HIGH, 0),
    ROW(GPUS_FROM(GFX908), "v_pk_fmac_f16", "", "h=hhh", fused, ALU_PACKED | ALU_ACCUMULATES, 0),

    ROW(GPUS(GFX11, GFX12), "v_interp_p10_f32", "", "f=fff", fused, ALU_INTERPOLATES, 1),
    ROW(GPUS(GFX11, GFX12), "v_interp_p2_f32", "", "f=fff", fused, ALU_INTERPOLATES, 2),
    ROW(GPUS(GFX11, GFX12), "v_interp_p10_f16_f32", "", "f=hfh", fused, ALU_INTERPOLATES, 1),
    ROW(GPUS(GFX11, GFX12), "v_interp_p2_f16_f32", "", "h=hff", fused, ALU_INTERPOLATES, 2),

    EXTREMA(GPUS_ALL, "v_min_% s_min_%", "v_min3_%", "v_pk_min_%", 0),
    EXTREMA(GPUS_ALL, "v_max_% s_max_%", "v_max3_%", "v_pk_max_%", IS_MAX),
    EXTREMA(GPUS_FROM(GFX12), "v_min_num_% s_min_num_%", "v_min3_num_%", "v_pk_min_num_%", IGNORES_SIGNALLING),
    EXTREMA(GPUS_FROM(GFX12), "v_max_num_% s_max_num_%", "v_max3_num_%", "v_pk_max_num_%", IGNORES_SIGNALLING | IS_MAX),
    EXTREMA(GPUS_ONLY(GFX950) | GPUS_FROM(GFX12), "v_minimum_% s_minimum_%", "v_minimum3_%", "v_pk_minimum_%", NAN_WINS),
    EXTREMA(GPUS_ONLY(GFX950) | GPUS_FROM(GFX12), "v_maximum_% s_maximum_%", "v_maximum3_%", "v_pk_maximum_%", NAN_WINS | IS_MAX),
    ROW(GPUS_ONLY(GFX950) | GPUS_FROM(GFX1250), "v_pk_minimum3_f16", "", "h=hhh", extremum3, ALU_PACKED, NAN_WINS),
    ROW(GPUS_ONLY(GFX950) | GPUS_FROM(GFX1250), "v_pk_maximum3_f16", "", "h=hhh", extremum3, ALU_PACKED, NAN_WINS | IS_MAX),
    ROW(GPUS_FROM(GFX1250), "v_pk_min_num_bf16", "", "b=bb", extremum, ALU_PACKED, IGNORES_SIGNALLING),
    ROW(GPUS_FROM(GFX1250), "v_pk_max_num_bf16", "", "b=bb", extremum, ALU_PACKED, IGNORES_SIGNALLING | IS_MAX),
    ROW(GPUS_FROM(GFX1250), "v_pk_min3_num_f16", "", "h=hhh", extremum3, ALU_PACKED, IGNORES_SIGNALLING),
    ROW(GPUS_FROM(GFX1250), "v_pk_max3_num_f16", "", "h=hhh", extremum3, ALU_PACKED, IGNORES_SIGNALLING | IS_MAX),
    ROW(GPUS_FROM(GFX11), "v_minmax_%", "f16 f32", "t=ttt", extremum3, 0, SECOND_IS_OPPOSITE),
    ROW(GPUS_FROM(GFX11), "v_maxmin_%", "f16 f32", "t=ttt", extremum3, 0, SECOND_IS_OPPOSITE | IS_MAX),
    ROW(GPUS_FROM(GFX12), "v_minmax_num_%", "f16 f32", "t=ttt", extremum3, 0, SECOND_IS_OPPOSITE | IGNORES_SIGNALLING),
    ROW(GPUS_FROM(GFX12), "v_maxmin_num_%", "f16 f32", "t=ttt", extremum3, 0, SECOND_IS_OPPOSITE | IGNORES_SIGNALLING | IS_MAX),
    ROW(GPUS_FROM(GFX12), "v_minimummaximum_%", "f16 f32", "t=ttt", extremum3, 0, SECOND_IS_OPPOSITE | NAN_WINS),
    ROW(GPUS_FROM(GFX12), "v_maximumminimum_%", "f16 f32", "t=ttt", extremum3, 0, SECOND_IS_OPPOSITE | NAN_WINS | IS_MAX),
    ROW(GPUS_ALL, "v_med3_%", "f16 f32", "t=ttt", median, ALU_KEEPS_HIGH, 0),
    ROW(GPUS_FROM(GFX12), "v_med3_num_%", "f16 f32", "t=ttt", median, 0, IGNORES_SIGNALLING),
    ROW(GPUS_UNTIL(GFX7), "v_min_legacy_f32", "", "f=ff", minimum_legacy, 0, 0),
    ROW(GPUS_UNTIL(GFX7), "v_max_legacy_f32", "", "f=ff", maximum_legacy, 0, 0),

    ROW(GPUS_ALL, "v_floor_% s_floor_%", ALL, "t=t", round_down, 0, 0),
    ROW(GPUS_ALL, "v_ceil_% s_ceil_%", ALL, "t=t", round_up, 0, 0),
    ROW(GPUS_ALL, "v_trunc_% s_trunc_%", ALL, "t=t", round_inward, 0, 0),
    ROW(GPUS_ALL, "v_rndne_% s_rndne_%", ALL, "t=t", round_to_even, 0, 0),
    ROW(GPUS_ALL, "v_fract_%", ALL, "t=t", fraction_of, 0, 0),
    ROW(GPUS_ALL, "v_frexp_mant_%", ALL, "t=t", significand_of, 0, 0),
    ROW(GPUS_ALL, "v_frexp_exp_i32_%", "f32 f64", "i=t", exponent_of, 0, 0),
    ROW(GPUS_FROM(GFX8), "v_frexp_exp_i16_f16", "", "S=h", exponent_of, 0, 0),
    ROW(GPUS_ALL, "v_ldexp_%", "f32 f64", "t=ti", scale_by_power, 0, 0),
    ROW(GPUS_FROM(GFX8), "v_ldexp_f16", "", "h=hh", scale_by_power, 0, 0),
    ROW(GPUS_ALL, "v_cmp_class_%", "f32 f64", "m=tu", is_in_class, 0, 0),
    ROW(GPUS_FROM(GFX8), "v_cmp_class_f16", "", "m=hs", is_in_class, 0, 0),
    ROW(GPUS_UNTIL(GFX950), "v_cmpx_class_%", ALL, "m=tu", is_in_class, ALU_WRITES_EXEC, 0),
    ROW(GPUS_FROM(GFX101), "v_cmpx_class_%", ALL, "=tu", is_in_class, ALU_WRITES_EXEC, 0),
    {0},
};
// clang-format on
