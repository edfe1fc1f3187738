// Approximations, the steps of a division, floating-point dot products, and what graphics needs.
#include "oracle/common/gpu_math.h"
#include "oracle/isa/table.h"

#include <float.h>

// `detail` is the result's format.
REAL_OPERATION(dot_of_pairs) {
  bool flushes = gpu_has(s->generation, GPU_DOT_FLUSHES) || s->detail == FLOAT_BFLOAT;
  double factors[2][2];
  for (unsigned i = 0; i < 4; i++) {
    double factor = float_decode(s->format, s->raw[i / 2] >> i % 2 * 16 & 0xffff);
    factors[i / 2][i % 2] = flushes ? float_flush(s->format, factor) : factor;
  }
  double addend = s->modifiers->neg_lo & 4 ? -s->z : s->z,
         sum = gpu_math_dot(s->detail, factors[0], factors[1], 2,
                            flushes ? float_flush(s->detail, addend) : addend);
  return flushes ? float_flush(s->detail, sum) : sum;
}

// `detail` has a bit for each source that is of bf8.
REAL_OPERATION(dot_of_bytes) {
  double factors[2][4];
  for (unsigned i = 0; i < 8; i++)
    factors[i / 4][i % 4] =
        minifloat_decode(s->detail >> i / 4 & 1 ? MINI_BF8 : MINI_FP8, s->raw[i / 4] >> i % 4 * 8);
  double addend = s->modifiers->neg_hi & 4 ? fabs(s->z) : s->z;
  return gpu_math_dot(FLOAT_SINGLE, factors[0], factors[1], 4, s->modifiers->neg_lo & 4 ? -addend : addend);
}

REAL_OPERATION(multiply_for_lighting) {
  if (!(s->y > -FLT_MAX && s->z > 0)) return -FLT_MAX;
  return s->x == 0 || s->y == 0 ? 0 : s->x * s->y;
}

// clang-format off
REAL(reciprocal, 1 / s->x)
REAL(square_root, sqrt(s->x))
REAL(reciprocal_root, 1 / sqrt(s->x))
REAL(power_of_two, exp2(s->x))
REAL(logarithm, log2(s->x))
REAL(sine, gpu_math_sine(s->x, 0))
REAL(cosine, gpu_math_sine(s->x, 1))
REAL(clamped_reciprocal, gpu_math_largest_for_infinity(s->format, reciprocal(s)))
REAL(clamped_reciprocal_root, gpu_math_largest_for_infinity(s->format, reciprocal_root(s)))
REAL(clamped_logarithm, s->x == 0 ? -FLT_MAX : logarithm(s))
REAL(legacy_reciprocal, gpu_math_zero_for_infinity(reciprocal(s)))
REAL(legacy_reciprocal_root, gpu_math_zero_for_infinity(reciprocal_root(s)))
REAL(scale_for_division, gpu_math_divide_scale(s->format, s->x, s->y, s->z, &s->flag))
REAL(finish_division, gpu_math_divide_fmas(s->format, s->x, s->y, s->z, s->flag))
REAL(fix_up_division, gpu_math_divide_fixup(s->format, s->x, s->y, s->z))
REAL(two_over_pi, gpu_math_two_over_pi(s->x, (unsigned)s->b))
REAL(cube, gpu_math_cube(s->detail, s->x, s->y, s->z))

#define ROW ALU_ROW
// The single-precision forms take no denormals.
REAL(hyperbolic_tangent, tanh(s->x))

#define APPROXIMATE_SINGLE(gpus, names, function) ROW(gpus, names, "f32", "t=t", function, ALU_APPROXIMATE | ALU_FLUSHES, 0)
#define APPROXIMATE(gpus, names, others, function) ROW(gpus, names, others, "t=t", function, ALU_APPROXIMATE, 0), APPROXIMATE_SINGLE(gpus, names, function)

const AluRow isa_special_rows[] = {
    APPROXIMATE(GPUS_ALL, "v_rcp_% v_s_rcp_%", "f16 bf16 f64", reciprocal),
    APPROXIMATE(GPUS_ALL, "v_sqrt_% v_s_sqrt_%", "f16 bf16 f64", square_root),
    APPROXIMATE(GPUS_ALL, "v_rsq_% v_s_rsq_%", "f16 bf16 f64", reciprocal_root),
    APPROXIMATE(GPUS_ALL, "v_exp_% v_s_exp_%", "f16 bf16", power_of_two),
    APPROXIMATE(GPUS_ALL, "v_log_% v_s_log_%", "f16 bf16", logarithm),
    ROW(GPUS_ALL, "v_sin_%", "bf16 f16 f32", "t=t", sine, ALU_APPROXIMATE, 0),
    ROW(GPUS_ALL, "v_cos_%", "bf16 f16 f32", "t=t", cosine, ALU_APPROXIMATE, 0),
    ROW(GPUS_FROM(GFX1250), "v_tanh_%", "bf16 f16 f32", "t=t", hyperbolic_tangent, ALU_APPROXIMATE, 0),
    APPROXIMATE_SINGLE(GPUS_ALL, "v_rcp_iflag_%", reciprocal),
    APPROXIMATE_SINGLE(GPUS(GFX7, GFX950), "v_exp_legacy_%", power_of_two),
    APPROXIMATE_SINGLE(GPUS(GFX7, GFX950), "v_log_legacy_%", logarithm),
    APPROXIMATE(GPUS_UNTIL(GFX7), "v_rcp_clamp_%", "f64", clamped_reciprocal),
    APPROXIMATE(GPUS_UNTIL(GFX7), "v_rsq_clamp_%", "f64", clamped_reciprocal_root),
    APPROXIMATE_SINGLE(GPUS_UNTIL(GFX7), "v_log_clamp_%", clamped_logarithm),
    APPROXIMATE_SINGLE(GPUS_UNTIL(GFX7), "v_rcp_legacy_%", legacy_reciprocal),
    APPROXIMATE_SINGLE(GPUS_UNTIL(GFX7), "v_rsq_legacy_%", legacy_reciprocal_root),

    ROW(GPUS_ALL, "v_div_scale_%", "f32 f64", "tm=ttt", scale_for_division, ALU_SETS_FLAG, 0),
    ROW(GPUS_ALL, "v_div_fmas_%", "f32 f64", "t=ttt", finish_division, ALU_READS_VCC | ALU_KEEPS_DENORMALS, 0),
    ROW(GPUS_ALL, "v_div_fixup_%", "f16 f32 f64", "t=ttt", fix_up_division, ALU_KEEPS_HIGH, 0),
    ROW(GPUS(GFX9, GFX950), "v_div_fixup_legacy_f16", "", "h=hhh", fix_up_division, 0, 0),
    ROW(GPUS_ALL, "v_trig_preop_f64", "", "d=du", two_over_pi, ALU_TO_EVEN, 0),

    ROW(GPUS_FROM(GFX9), "v_dot2_f32_f16", "", "f=HHf", dot_of_pairs, ALU_TO_EVEN, FLOAT_SINGLE),
    ROW(GPUS_ONLY(GFX950) | GPUS_FROM(GFX11), "v_dot2_f32_bf16", "", "f=BBf", dot_of_pairs, ALU_TO_EVEN, FLOAT_SINGLE),
    ROW(GPUS_FROM(GFX908), "v_dot2c_f32_f16 v_dot2acc_f32_f16", "", "f=HHf", dot_of_pairs, ALU_TO_EVEN | ALU_ACCUMULATES, FLOAT_SINGLE),
    ROW(GPUS_ONLY(GFX950), "v_dot2c_f32_bf16", "", "f=BBf", dot_of_pairs, ALU_TO_EVEN | ALU_ACCUMULATES, FLOAT_SINGLE),
    ROW(GPUS_FROM(GFX11), "v_dot2_f16_f16", "", "h=HHh", dot_of_pairs, ALU_TO_EVEN, FLOAT_HALF),
    ROW(GPUS_FROM(GFX11), "v_dot2_bf16_bf16", "", "b=BBb", dot_of_pairs, ALU_TO_EVEN, FLOAT_BFLOAT),
    ROW(GPUS_FROM(GFX12), "v_dot4_f32_fp8_fp8", "", "f=uuf", dot_of_bytes, ALU_TO_EVEN, 0),
    ROW(GPUS_FROM(GFX12), "v_dot4_f32_bf8_fp8", "", "f=uuf", dot_of_bytes, ALU_TO_EVEN, 1),
    ROW(GPUS_FROM(GFX12), "v_dot4_f32_fp8_bf8", "", "f=uuf", dot_of_bytes, ALU_TO_EVEN, 2),
    ROW(GPUS_FROM(GFX12), "v_dot4_f32_bf8_bf8", "", "f=uuf", dot_of_bytes, ALU_TO_EVEN, 3),

    ROW(GPUS_ALL, "v_cubeid_f32", "", "f=fff", cube, ALU_FLUSHES, CUBE_FACE),
    ROW(GPUS_ALL, "v_cubesc_f32", "", "f=fff", cube, ALU_FLUSHES, CUBE_S),
    ROW(GPUS_ALL, "v_cubetc_f32", "", "f=fff", cube, ALU_FLUSHES, CUBE_T),
    ROW(GPUS_ALL, "v_cubema_f32", "", "f=fff", cube, ALU_FLUSHES, CUBE_MAJOR_AXIS),
    ROW(GPUS_UNTIL(GFX7) | GPUS_FROM(GFX101), "v_mullit_f32", "", "f=fff", multiply_for_lighting, 0, 0),
    {0},
};
// clang-format on
