// Floating-point arithmetic that flags allow to be done another way, and functions that are only
// approximated. Each says how far its result may be off, in units of the last place.
#include "oracle/common/gpu_math.h"
#include "oracle/interp/operation_float.h"

enum { REWRITES = IR_CONTRACT | IR_REASSOC, APPROXIMATES = IR_ARCP | IR_AFN | IR_FPMATH };

static Latitude *latitude_of(const Scalars *s) { return s->context->latitude; }

static double blurred(const Scalars *s, double value, double places) {
  return latitude_blur(latitude_of(s), format_of(s), value, places);
}

// Whether a value is zero, or so far from the ends of the format's range that no other way of computing with
// it overflows or underflows.
static bool is_moderate(const Scalars *s, double value) {
  double limit = float_power_of_two(MAX(float_layouts[format_of(s)].bias / 3, 8));
  return value == 0 || (fabs(value) < limit && fabs(value) > 1 / limit);
}

static bool are_moderate(const Scalars *s, int operands, double result) {
  for (int i = 0; i < operands; i++)
    if (!is_moderate(s, number(s, i))) return false;
  return is_moderate(s, result);
}

// ---- Sums and products --------------------------------------------------------------------------------

static double leading_power(double value) {
  return (DoubleBits){.bits = (DoubleBits){value}.bits >> 52 << 52}.number;
}

// A fused product neither overflows nor underflows, so where this one does, the two ways are far apart.
static bool leaves_range(const Scalars *s, double a, double b, double product) {
  return isfinite(a) && isfinite(b) && a != 0 && b != 0 &&
         (isinf(product) || fabs(product) <= float_smallest_normal(format_of(s)));
}

static Cell op_fmul(const Scalars *s) {
  double a = number(s, 0), b = number(s, 1);
  if (!(s->flags & REWRITES)) return rounded(s, a * b);
  double product = in_format(s, a * b);
  if (leaves_range(s, a, b, product) || (s->flags & IR_REASSOC && !are_moderate(s, 2, product)))
    return cell_unknown();
  // (x + 1) * y may become x * y + y, whose zero has another sign.
  if (product == 0) return rounded(s, latitude_flips(latitude_of(s)) ? -product : product);
  Cell result = rounded(s, blurred(s, a * b, s->flags & IR_REASSOC ? 2 : 0.5));
  if (isfinite(product)) result.lost = (float)(fma(a, b, -product) / leading_power(product));
  return result;
}

// `sum` is that of two terms, the larger of which has the size `magnitude`.
static Cell rewritten_sum(const Scalars *s, double sum, double magnitude) {
  double nearly_infinite = float_power_of_two(float_layouts[format_of(s)].bias - 2);
  if (magnitude >= nearly_infinite && (s->flags & IR_REASSOC || isfinite(magnitude))) return cell_unknown();
  // Where huge terms cancel, nearly every error that is tried overflows later on, and the runs then agree by
  // chance.
  bool cancels =
      fabs(sum) < magnitude * float_power_of_two(3 - (int)float_layouts[format_of(s)].fraction_bits);
  if (s->flags & IR_REASSOC && cancels && !is_moderate(s, magnitude)) return cell_unknown();
  return rounded(s, latitude_shift(sum, latitude_error(latitude_of(s), format_of(s), magnitude,
                                                       s->flags & IR_REASSOC ? 2 : 0.5)));
}

static Cell add(const Scalars *s, double a, double b) {
  if (!(s->flags & REWRITES)) return rounded(s, a + b);
  double lost = s->in[0].lost != 0   ? s->in[0].lost * leading_power(a)
                : s->in[1].lost != 0 ? s->in[1].lost * leading_power(b)
                                     : 0;
  return rewritten_sum(s, latitude_fuses(latitude_of(s)) ? latitude_shift(a + b, lost) : a + b,
                       fmax(fabs(a), fabs(b)));
}

static Cell multiply_add(const Scalars *s, bool is_fused) {
  double a = number(s, 0), b = number(s, 1), c = number(s, 2);
  // Reassociation fuses a product that is the addend.
  if (s->flags & IR_REASSOC && s->in[2].lost != 0 && latitude_fuses(latitude_of(s)))
    c += s->in[2].lost * leading_power(c);
  double sum = is_fused ? float_fma(format_of(s), a, b, c) : in_format(s, a * b) + c;
  if (s->flags & IR_REASSOC && !are_moderate(s, 2, a * b)) return cell_unknown();
  return s->flags & REWRITES ? rewritten_sum(s, sum, fmax(fabs(a * b), fabs(c))) : rounded(s, sum);
}

static Cell op_fmuladd(const Scalars *s) {
  double a = number(s, 0), b = number(s, 1);
  bool may_flush = s->context->flushes[0] || s->context->flushes[1];
  if (may_flush && leaves_range(s, a, b, in_format(s, a * b))) return cell_unknown();
  return multiply_add(s, latitude_fuses(latitude_of(s)));
}

// ---- Quotients, roots and narrowing -------------------------------------------------------------------

// `value` is exact unless one of the flags in `licence` is set.
static Cell within(const Scalars *s, uint32_t licence, int operands, double value, double places) {
  if (!(s->flags & (licence | IR_REASSOC))) return rounded(s, value);
  // A zero of either sign is within any bound, and refining an estimate does lose the sign.
  if (value == 0 && s->flags & IR_AFN && latitude_flips(latitude_of(s))) value = -value;
  return are_moderate(s, operands, value) ? rounded(s, blurred(s, value, places)) : cell_unknown();
}

// Contraction may turn 1 / sqrt(x) into one instruction. OpenCL's !fpmath is at most 3, and the backend makes
// no use of more.
static Cell quotient_or_root(const Scalars *s, int operands, double value) {
  if (s->flags & (APPROXIMATES | IR_REASSOC) || !(s->flags & IR_CONTRACT)) {
    // Without refinement, the instructions for doubles are good to 2^29 units.
    bool is_rough = format_of(s) == FLOAT_DOUBLE && s->flags & IR_AFN;
    return within(s, APPROXIMATES, operands, value, is_rough ? 0x1p29 : 3);
  }
  return unless_denormal(s, operands, blurred(s, value, 2));
}

static Cell op_frem(const Scalars *s) {
  return s->flags & (APPROXIMATES | IR_REASSOC) ? cell_unknown()
                                                : rounded(s, fmod(number(s, 0), number(s, 1)));
}

// It may round twice, by way of a float, or once where the operation before it would have rounded too.
static Cell op_fptrunc(const Scalars *s) {
  double value = number(s, 0);
  if (s->bits == 64 && s->result->bits == 16 && s->flags & (IR_AFN | IR_REASSOC))
    return rounded(s, latitude_blur(latitude_of(s), FLOAT_SINGLE, value, 0.5));
  return rounded(s, s->flags & REWRITES ? blurred(s, value, 0.5) : value);
}

// ---- Approximations -----------------------------------------------------------------------------------

// These are computed from the instructions for base 2, with a product that rounds before or after.
static Cell exponential(const Scalars *s, double log2_of_base) {
  double exponent =
      blurred(s, number(s, 0) * log2_of_base, log2_of_base == 1 && !(s->flags & REWRITES) ? 0 : 1);
  bool is_near_an_end = fabs(fabs(exponent) - float_layouts[format_of(s)].bias) <
                            2 + (exponent < 0 ? float_layouts[format_of(s)].fraction_bits : 0) &&
                        fabs(exponent) > float_layouts[format_of(s)].bias - 2;
  return is_near_an_end ? cell_unknown() : unless_denormal(s, 1, blurred(s, exp2(exponent), 3));
}

// Near 1 the error is one of the argument's, and not of the result's.
static Cell logarithm(const Scalars *s, double log2_of_base) {
  return unless_denormal(s, 1, blurred(s, log2(blurred(s, number(s, 0), 1)) / log2_of_base, 3));
}

// The backend takes exp2(y * log2(x)), which is no good unless x is positive.
static Cell power(const Scalars *s, double exponent) {
  double base = number(s, 0);
  if (!(base > 0) || !are_moderate(s, 1, exponent) || !is_moderate(s, pow(base, exponent)) ||
      pow(base, exponent) == 0)
    return cell_unknown();
  return rounded(s, blurred(s, exp2(blurred(s, exponent * log2(blurred(s, base, 1)), 3)), 3));
}

// The instructions take turns, of which some GPUs manage no more than 256. Their error is absolute.
static Cell sine(const Scalars *s, double turns, int quarters) {
  enum { MOST_TURNS = 255 };
  if (!(fabs(turns) < MOST_TURNS) || !is_moderate(s, turns)) return cell_unknown();
  return rounded(
      s, latitude_shift(gpu_math_sine(turns, quarters), latitude_error(latitude_of(s), format_of(s), 1, 4)));
}

// An intrinsic for one instruction, which LLVM may also fold exactly.
static Cell instruction(const Scalars *s, double value) {
  return unless_denormal(s, 1, blurred(s, value, format_of(s) == FLOAT_DOUBLE ? 0x1p29 : 1));
}

// clang-format off
DEFINE(op_fadd, add(s, number(s, 0), number(s, 1)))
DEFINE(op_fsub, add(s, number(s, 0), -number(s, 1)))
DEFINE(op_fma, multiply_add(s, true))
DEFINE(op_fdiv, quotient_or_root(s, 2, number(s, 0) / number(s, 1)))
DEFINE(op_sqrt, quotient_or_root(s, 1, sqrt(number(s, 0))))
DEFINE(op_exp, exponential(s, M_LOG2E))
DEFINE(op_exp2, exponential(s, 1))
DEFINE(op_exp10, exponential(s, M_LN10 / M_LN2))
DEFINE(op_log, logarithm(s, M_LOG2E))
DEFINE(op_log2, logarithm(s, 1))
DEFINE(op_log10, logarithm(s, M_LN10 / M_LN2))
DEFINE(op_pow, power(s, number(s, 1)))
DEFINE(op_powi, power(s, (double)sext128(s->b, s->detail)))
DEFINE(op_sin, sine(s, blurred(s, number(s, 0) / (2 * M_PI), 1), 0))
DEFINE(op_cos, sine(s, blurred(s, number(s, 0) / (2 * M_PI), 1), 1))
DEFINE(op_gpu_sin, sine(s, number(s, 0), 0))
DEFINE(op_gpu_cos, sine(s, number(s, 0), 1))
DEFINE(op_gpu_rcp, instruction(s, 1 / number(s, 0)))
DEFINE(op_gpu_rsq, instruction(s, 1 / sqrt(number(s, 0))))
DEFINE(op_gpu_sqrt, instruction(s, sqrt(number(s, 0))))
DEFINE(op_gpu_exp2, instruction(s, exp2(number(s, 0))))
DEFINE(op_gpu_log, instruction(s, log2(number(s, 0))))

#define ROW(name, function) {name, TAKES_FLOATS, function, NULL}

const IrOperation rounding_opcodes[] = {
    ROW("fadd", op_fadd), ROW("fsub", op_fsub), ROW("fmul", op_fmul), ROW("fdiv", op_fdiv), ROW("frem", op_frem),
    ROW("fptrunc", op_fptrunc),
    {0},
};

const IrOperation rounding_intrinsics[] = {
    ROW("fma", op_fma), ROW("fmuladd", op_fmuladd), ROW("sqrt", op_sqrt),
    ROW("exp", op_exp), ROW("exp2", op_exp2), ROW("exp10", op_exp10),
    ROW("log", op_log), ROW("log2", op_log2), ROW("log10", op_log10),
    ROW("pow", op_pow), ROW("powi", op_powi), ROW("sin", op_sin), ROW("cos", op_cos),
    ROW("amdgcn.rcp", op_gpu_rcp), ROW("amdgcn.rsq", op_gpu_rsq), ROW("amdgcn.sqrt", op_gpu_sqrt),
    ROW("amdgcn.exp2", op_gpu_exp2), ROW("amdgcn.log", op_gpu_log),
    ROW("amdgcn.sin", op_gpu_sin), ROW("amdgcn.cos", op_gpu_cos),
    {0},
};
// clang-format on
