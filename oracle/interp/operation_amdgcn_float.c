// AMDGPU's own floating-point intrinsics on scalars, which mean what their instructions mean.
#include "oracle/common/gpu_math.h"
#include "oracle/common/minifloat.h"
#include "oracle/interp/operation_float.h"

static double flushed(const Scalars *s, double value) {
  return float_flush(format_of(s), in_format(s, value));
}

static bool has_zero_factor(const Scalars *s) { return number(s, 0) == 0 || number(s, 1) == 0; }

static Cell op_fma_legacy(const Scalars *s) {
  double addend = number(s, 2);
  if (!has_zero_factor(s))
    return unless_denormal(s, 3, float_fma(format_of(s), number(s, 0), number(s, 1), addend));
  // LLVM adds +0 to the addend, and the manuals return it as it is.
  return addend == 0 && signbit(addend) ? cell_unknown() : unless_denormal(s, 3, addend);
}

static Cell op_fmad_ftz(const Scalars *s) {
  double product = flushed(s, flushed(s, number(s, 0)) * flushed(s, number(s, 1)));
  return rounded(s, flushed(s, product + flushed(s, number(s, 2))));
}

static Cell op_frexp_exp(const Scalars *s) {
  int exponent = 0;
  if (isfinite(number(s, 0))) frexp(number(s, 0), &exponent);
  return cell_of((u128)exponent);
}

// The half form's instruction has only 16 bits for the exponent.
static Cell op_ldexp(const Scalars *s) {
  int64_t exponent = sext64((uint64_t)s->b, 32);
  return exponent != (int16_t)exponent && s->bits == 16 ? cell_unknown()
                                                        : rounded(s, ldexp(number(s, 0), (int)exponent));
}

// The operands are the numerator, the denominator, and whether it is the numerator that is to be scaled.
static double scale_for_division(const Scalars *s, bool *needs_scaling) {
  return gpu_math_divide_scale(format_of(s), number(s, s->c ? 0 : 1), number(s, 1), number(s, 0),
                               needs_scaling);
}

static Cell op_div_scale_flag(const Scalars *s) {
  bool needs_scaling;
  scale_for_division(s, &needs_scaling);
  return cell_of(needs_scaling);
}

// Where the instruction is missing, a minimum and a maximum stand in, which drop a NaN.
static Cell op_rsq_clamp(const Scalars *s) {
  double value = gpu_math_largest_for_infinity(format_of(s), 1 / sqrt(number(s, 0)));
  return isnan(value) ? cell_unknown() : unless_denormal(s, 1, value);
}

static Cell op_log_clamp(const Scalars *s) {
  double value = log2(number(s, 0));
  return unless_denormal(s, 1, value < 0 ? gpu_math_largest_for_infinity(format_of(s), value) : value);
}

static Cell cube(const Scalars *s, CubeCoordinate which) {
  return unless_denormal(s, 3, gpu_math_cube(which, number(s, 0), number(s, 1), number(s, 2)));
}

static Cell dot_of_bytes(const Scalars *s, Minifloat first, Minifloat second) {
  double a[4], b[4];
  for (unsigned i = 0; i < 4; i++)
    a[i] = minifloat_decode(first, (uint64_t)s->a >> 8 * i),
    b[i] = minifloat_decode(second, (uint64_t)s->b >> 8 * i);
  return rounded(s, gpu_math_dot(FLOAT_SINGLE, a, b, 4, float_decode(FLOAT_SINGLE, (uint64_t)s->c)));
}

// clang-format off
DEFINE(op_fmul_legacy, rounded(s, has_zero_factor(s) ? 0 : number(s, 0) * number(s, 1)))
DEFINE(op_fract, rounded(s, gpu_math_fraction(format_of(s), number(s, 0))))
DEFINE(op_frexp_mant, rounded(s, frexp(number(s, 0), &(int){0})))
DEFINE(op_trig_preop, rounded(s, gpu_math_two_over_pi(number(s, 0), (unsigned)s->b)))
DEFINE(op_div_scale, rounded(s, scale_for_division(s, &(bool){0})))
DEFINE(op_div_fmas, rounded(s, gpu_math_divide_fmas(format_of(s), number(s, 0), number(s, 1), number(s, 2), s->in[3].bits)))
DEFINE(op_div_fixup, rounded(s, gpu_math_divide_fixup(format_of(s), number(s, 0), number(s, 1), number(s, 2))))
DEFINE(op_rcp_legacy, unless_denormal(s, 1, gpu_math_zero_for_infinity(1 / number(s, 0))))
DEFINE(op_rsq_legacy, unless_denormal(s, 1, gpu_math_zero_for_infinity(1 / sqrt(number(s, 0)))))
DEFINE(op_cubeid, cube(s, CUBE_FACE))
DEFINE(op_cubesc, cube(s, CUBE_S))
DEFINE(op_cubetc, cube(s, CUBE_T))
DEFINE(op_cubema, cube(s, CUBE_MAJOR_AXIS))
DEFINE(op_cvt_pk_u8, cell_of(gpu_math_insert_byte(number(s, 0), (unsigned)s->b, (uint32_t)s->c)))
DEFINE(op_cvt_off, rounded(s, (double)sext128(s->a, 4) / 16))
DEFINE(op_dot_fp8_fp8, dot_of_bytes(s, MINI_FP8, MINI_FP8))
DEFINE(op_dot_fp8_bf8, dot_of_bytes(s, MINI_FP8, MINI_BF8))
DEFINE(op_dot_bf8_fp8, dot_of_bytes(s, MINI_BF8, MINI_FP8))
DEFINE(op_dot_bf8_bf8, dot_of_bytes(s, MINI_BF8, MINI_BF8))

const IrOperation amdgcn_float_operations[] = {
    {"amdgcn.fmul.legacy", TAKES_FLOATS, op_fmul_legacy, NULL},
    {"amdgcn.fma.legacy", TAKES_FLOATS, op_fma_legacy, NULL},
    {"amdgcn.fmad.ftz", TAKES_FLOATS, op_fmad_ftz, NULL},
    {"amdgcn.fract", TAKES_FLOATS, op_fract, NULL},
    {"amdgcn.frexp.mant", TAKES_FLOATS, op_frexp_mant, NULL},
    {"amdgcn.frexp.exp", TAKES_FLOATS, op_frexp_exp, NULL},
    {"amdgcn.ldexp", TAKES_FLOATS, op_ldexp, NULL},
    {"amdgcn.trig.preop", TAKES_FLOATS, op_trig_preop, NULL},
    {"amdgcn.div.scale", TAKES_FLOATS, op_div_scale, op_div_scale_flag},
    {"amdgcn.div.fmas", TAKES_FLOATS, op_div_fmas, NULL},
    {"amdgcn.div.fixup", TAKES_FLOATS, op_div_fixup, NULL},
    {"amdgcn.rcp.legacy", TAKES_FLOATS, op_rcp_legacy, NULL},
    {"amdgcn.rsq.legacy", TAKES_FLOATS, op_rsq_legacy, NULL},
    {"amdgcn.rsq.clamp", TAKES_FLOATS, op_rsq_clamp, NULL},
    {"amdgcn.log.clamp", TAKES_FLOATS, op_log_clamp, NULL},
    {"amdgcn.cubeid", TAKES_FLOATS, op_cubeid, NULL},
    {"amdgcn.cubesc", TAKES_FLOATS, op_cubesc, NULL},
    {"amdgcn.cubetc", TAKES_FLOATS, op_cubetc, NULL},
    {"amdgcn.cubema", TAKES_FLOATS, op_cubema, NULL},
    {"amdgcn.cvt.pk.u8.f32", TAKES_FLOATS, op_cvt_pk_u8, NULL},
    {"amdgcn.cvt.off.f32.i4", TAKES_INTEGERS, op_cvt_off, NULL},
    {"amdgcn.dot4.f32.fp8.fp8", TAKES_FLOATS, op_dot_fp8_fp8, NULL},
    {"amdgcn.dot4.f32.fp8.bf8", TAKES_FLOATS, op_dot_fp8_bf8, NULL},
    {"amdgcn.dot4.f32.bf8.fp8", TAKES_FLOATS, op_dot_bf8_fp8, NULL},
    {"amdgcn.dot4.f32.bf8.bf8", TAKES_FLOATS, op_dot_bf8_bf8, NULL},
    {0},
};
// clang-format on
