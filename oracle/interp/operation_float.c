// Floating-point operations whose results IR defines exactly.
#include "oracle/interp/operation_float.h"

static unsigned class_of(const Scalars *s, int index) {
  return float_class(format_of(s), (uint64_t)s->in[index].bits);
}
static u128 sign_bit(const Scalars *s) { return float_sign_bit(format_of(s)); }

typedef enum { NAN_WINS, NUMBER_WINS, NUMBER_WINS_IF_QUIET } NanRule;

static Cell extremum(const Scalars *s, bool is_max, NanRule rule) {
  double a = number(s, 0), b = number(s, 1);
  // Releases differ on minnum's signalling NaNs, and on which zero it returns.
  bool is_open = (class_of(s, 0) | class_of(s, 1)) & FLOAT_SIGNALLING_NAN || (a == b && s->a != s->b);
  if (rule == NUMBER_WINS_IF_QUIET && is_open) return cell_unknown();
  if (isnan(a) || isnan(b)) return rounded(s, rule == NAN_WINS ? NAN : isnan(a) ? b : a);
  bool a_is_less = a < b || (a == b && signbit(a));
  return rounded(s, a_is_less != is_max ? a : b);
}

static Cell to_integer(const Scalars *s, bool is_signed, bool saturates) {
  double value = trunc(number(s, 0)), end = ldexp(1, (int)s->result->bits - is_signed),
         start = is_signed ? -end : 0;
  u128 largest = mask128(s->result->bits - is_signed);
  if (value >= start && value < end) return cell_of(value < 0 ? -(u128)-value : (u128)value);
  return !saturates ? cell_unknown()
                    : cell_of(isnan(value)   ? 0
                              : value >= end ? largest
                              : is_signed    ? ~largest
                                             : 0);
}

static Cell from_integer(const Scalars *s, bool is_signed) {
  bool negative = sext128(s->a, s->bits) < 0;
  if (negative && s->flags & IR_NNEG) return cell_unknown();
  negative &= is_signed;
  return rounded(s,
                 float_from_integer(s->result->format, negative ? -s->a & mask128(s->bits) : s->a, negative));
}

// A predicate's four bits say whether it holds when equal, greater, less and unordered.
static Cell op_fcmp(const Scalars *s) {
  double a = number(s, 0), b = number(s, 1);
  // Errors at random would seldom make two close values equal, as those of real code may.
  Latitude *latitude = s->context->latitude;
  if (latitude->was_used && latitude->variant >= VARIANT_RANDOM &&
      fabs(a - b) < latitude_error(latitude, format_of(s), a, 8))
    b = a;
  return cell_of(s->detail >> (a == b ? 0 : a > b ? 1 : a < b ? 2 : 3) & 1);
}

static Cell op_is_fpclass(const Scalars *s) {
  bool tells_nans_apart = (s->b & FLOAT_NAN) != 0 && (s->b & FLOAT_NAN) != FLOAT_NAN;
  return s->in[0].state == CELL_ANY_NAN && tells_nans_apart ? cell_unknown()
                                                            : cell_of((class_of(s, 0) & s->b) != 0);
}

static Cell op_ldexp(const Scalars *s) {
  enum { BEYOND_ANY_FORMAT = 5000 };
  int64_t exponent = sext64((uint64_t)s->b, s->detail);
  return rounded(s, ldexp(number(s, 0), (int)MIN(MAX(exponent, -BEYOND_ANY_FORMAT), BEYOND_ANY_FORMAT)));
}

static Cell op_frexp_exponent(const Scalars *s) {
  int exponent;
  frexp(number(s, 0), &exponent);
  return isfinite(number(s, 0)) ? cell_of((u128)exponent) : cell_unknown();
}

static Cell op_fmed3(const Scalars *s) {
  double a = number(s, 0), b = number(s, 1), c = number(s, 2), median = fmax(fmin(a, b), fmin(fmax(a, b), c));
  return isnan(a) || isnan(b) || isnan(c) || median == 0 ? cell_unknown() : rounded(s, median);
}

// A product can still be fused through a change of sign.
// A product may still be fused with a sum of the wider type.
static Cell extended(const Scalars *s) {
  Cell result = rounded(s, number(s, 0));
  result.lost = s->in[0].lost;
  return result;
}

static Cell with_bits(const Scalars *s, u128 bits) {
  Cell result = s->in[0];
  result.bits = bits;
  return result;
}

// clang-format off
DEFINE(op_convert, rounded(s, number(s, 0)))
DEFINE(op_fpext, extended(s))
DEFINE(op_fneg, with_bits(s, s->a ^ sign_bit(s)))
DEFINE(op_fabs, with_bits(s, s->a & ~sign_bit(s)))
DEFINE(op_copysign, s->in[1].state == CELL_ANY_NAN ? cell_unknown() : with_bits(s, (s->a & ~sign_bit(s)) | (s->b & sign_bit(s))))
DEFINE(op_floor, rounded(s, floor(number(s, 0))))
DEFINE(op_ceil, rounded(s, ceil(number(s, 0))))
DEFINE(op_ftrunc, rounded(s, trunc(number(s, 0))))
DEFINE(op_rint, rounded(s, nearbyint(number(s, 0))))
DEFINE(op_round, rounded(s, round(number(s, 0))))
DEFINE(op_frexp_fraction, rounded(s, frexp(number(s, 0), &(int){0})))
DEFINE(op_minnum, extremum(s, false, NUMBER_WINS_IF_QUIET))
DEFINE(op_maxnum, extremum(s, true, NUMBER_WINS_IF_QUIET))
DEFINE(op_minimum, extremum(s, false, NAN_WINS))
DEFINE(op_maximum, extremum(s, true, NAN_WINS))
DEFINE(op_minimumnum, extremum(s, false, NUMBER_WINS))
DEFINE(op_maximumnum, extremum(s, true, NUMBER_WINS))
DEFINE(op_fptoui, to_integer(s, false, false))
DEFINE(op_fptosi, to_integer(s, true, false))
DEFINE(op_fptoui_sat, to_integer(s, false, true))
DEFINE(op_fptosi_sat, to_integer(s, true, true))
DEFINE(op_uitofp, from_integer(s, false))
DEFINE(op_sitofp, from_integer(s, true))


const IrOperation float_opcodes[] = {
    {"fneg", TAKES_FLOATS, op_fneg, NULL},
    {"fcmp", TAKES_FLOATS, op_fcmp, NULL},
    {"fpext", TAKES_FLOATS, op_fpext, NULL},
    
    {"fptoui", TAKES_FLOATS, op_fptoui, NULL},
    {"fptosi", TAKES_FLOATS, op_fptosi, NULL},
    {"uitofp", TAKES_FLOATS, op_uitofp, NULL},
    {"sitofp", TAKES_FLOATS, op_sitofp, NULL},
    {0},
};

const IrOperation float_intrinsics[] = {
    {"fabs", TAKES_FLOATS, op_fabs, NULL},
    {"copysign", TAKES_FLOATS, op_copysign, NULL},
    {"floor", TAKES_FLOATS, op_floor, NULL},
    {"ceil", TAKES_FLOATS, op_ceil, NULL},
    {"trunc", TAKES_FLOATS, op_ftrunc, NULL},
    {"rint", TAKES_FLOATS, op_rint, NULL},
    {"nearbyint", TAKES_FLOATS, op_rint, NULL},
    {"roundeven", TAKES_FLOATS, op_rint, NULL},
    {"round", TAKES_FLOATS, op_round, NULL},
    {"canonicalize", TAKES_FLOATS, op_convert, NULL},
    {"minnum", TAKES_FLOATS, op_minnum, NULL},
    {"maxnum", TAKES_FLOATS, op_maxnum, NULL},
    {"minimum", TAKES_FLOATS, op_minimum, NULL},
    {"maximum", TAKES_FLOATS, op_maximum, NULL},
    {"minimumnum", TAKES_FLOATS, op_minimumnum, NULL},
    {"maximumnum", TAKES_FLOATS, op_maximumnum, NULL},
    {"fptoui.sat", TAKES_FLOATS, op_fptoui_sat, NULL},
    {"fptosi.sat", TAKES_FLOATS, op_fptosi_sat, NULL},
    {"is.fpclass", TAKES_FLOATS, op_is_fpclass, NULL},
    {"ldexp", TAKES_FLOATS, op_ldexp, NULL},
    {"frexp", TAKES_FLOATS, op_frexp_fraction, op_frexp_exponent},
    {"amdgcn.class", TAKES_FLOATS, op_is_fpclass, NULL},
    {"amdgcn.fmed3", TAKES_FLOATS, op_fmed3, NULL},
    {0},
};
// clang-format on

// The classes of value that make a result open when one goes in or comes out.
static unsigned open_classes(const Scalars *s, FloatFormat format) {
  // A mode that flushes denormals allows, but does not demand, that each operation does so. Half and
  // bfloat may be computed in float.
  const bool *flushes = s->context->flushes;
  bool may_flush = format == FLOAT_DOUBLE   ? flushes[0]
                   : format == FLOAT_SINGLE ? flushes[1]
                                            : flushes[0] || flushes[1];
  return (s->flags & IR_NNAN ? FLOAT_NAN : 0) | (s->flags & IR_NINF ? FLOAT_INFINITE : 0) |
         (may_flush ? FLOAT_DENORMAL : 0);
}

// Returns false when an operand leaves the result open.
static bool prepare_operands(Scalars *s, const IrInstr *instr, bool has_open_classes) {
  for (size_t i = 0; i < MIN(instr->operands.count, (size_t)MAX_SCALAR_OPERANDS); i++) {
    const IrType *type = ir_scalar_type(instr->operands.at[i].type);
    if (type->kind != TYPE_FLOAT) s->detail = type->bits; // for ldexp's exponent
    if (type->kind != TYPE_FLOAT || !has_open_classes) continue;
    unsigned classes = float_class(type->format, (uint64_t)s->in[i].bits);
    if (classes & open_classes(s, type->format)) return false;
    // With nsz the sign of a zero is not to be relied on, coming in or going out.
    if (classes & FLOAT_ZERO && s->flags & IR_NSZ && latitude_flips(s->context->latitude)) {
      s->in[i].bits ^= float_sign_bit(type->format);
      s->a = s->in[0].bits, s->b = s->in[1].bits;
    }
  }
  return true;
}

static bool takes_signalling_nan(const Scalars *s, const IrInstr *instr) {
  for (size_t i = 0; i < MIN(instr->operands.count, (size_t)MAX_SCALAR_OPERANDS); i++) {
    const IrType *type = ir_scalar_type(instr->operands.at[i].type);
    if (type->kind == TYPE_FLOAT && float_class(type->format, (uint64_t)s->in[i].bits) & FLOAT_SIGNALLING_NAN)
      return true;
  }
  return false;
}

static Cell apply_open_classes(const Scalars *s, Cell result) {
  FloatFormat format = s->result->format;
  unsigned open = open_classes(s, format), class = float_class(format, (uint64_t)result.bits);
  // Hardware may flush a result that rounds up to the smallest normal number.
  bool was_denormal = (result.bits & ~(u128)float_sign_bit(format)) == float_quiet_bit(format) * (u128)2;
  if (class & open || (was_denormal && open & FLOAT_DENORMAL)) return cell_unknown();
  if (s->flags & IR_NSZ && class & FLOAT_ZERO && s->context->latitude->variant)
    result.bits = latitude_flips(s->context->latitude) ? float_sign_bit(format) : 0;
  s->context->latitude->was_used |= (s->flags & IR_NSZ) != 0;
  return result;
}

void operation_float_compute(Cell (*compute)(const Scalars *), Scalars *s, const IrInstr *instr,
                             Cell *result) {
  s->flags |= s->context->float_flags;
  if (s->flags & IR_FAST)
    s->flags |= IR_NNAN | IR_NINF | IR_NSZ | IR_ARCP | IR_CONTRACT | IR_AFN | IR_REASSOC;
  bool has_open_classes =
      s->flags & (IR_NNAN | IR_NINF | IR_NSZ) || s->context->flushes[0] || s->context->flushes[1];
  if (!prepare_operands(s, instr, has_open_classes)) return (void)(*result = cell_unknown());
  *result = compute(s);
  if (s->result->kind != TYPE_FLOAT) return (void)(result->bits &= mask128(s->result->bits));
  if (has_open_classes && result->state != CELL_UNKNOWN) *result = apply_open_classes(s, *result);
  // IR allows a signalling NaN to pass through an operation.
  if (result->state == CELL_ANY_NAN && takes_signalling_nan(s, instr))
    result->bits = float_infinity(s->result->format) | 1;
}
