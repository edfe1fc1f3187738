// Conversions into pairs, dot products of pairs, rounding as metadata says, and scalar masks.
#include "oracle/interp/intrinsic_packed.h"

#include "oracle/common/gpu_math.h"

static uint64_t cells_of(const IntrinsicCall *call, size_t index) {
  return call->instr->operands.at[index].type->cells;
}

// Returns false, and stops the run, unless the result and the first two operands have these many cells.
static bool has_shape(const IntrinsicCall *call, uint64_t result, uint64_t operands) {
  bool fits =
      call->instr->type->cells == result && cells_of(call, 0) == operands && cells_of(call, 1) == operands;
  for (size_t i = 2; i < call->instr->operands.count; i++) fits &= cells_of(call, i) > 0;
  return fits || machine_stop(call->machine, REF_UNSUPPORTED, "syntax");
}

// ---- Conversions --------------------------------------------------------------------------------------

static Cell narrowed(const IntrinsicCall *call, FloatFormat from, Cell cell, Rounding rounding) {
  FloatFormat to = ir_scalar_type(call->instr->type)->format;
  if (!is_settled_float(call, from, cell)) return cell_unknown();
  return float_result(call, to, float_encode_rounding(to, float_decode(from, (uint64_t)cell.bits), rounding));
}

static void truncate_rounding(const IntrinsicCall *call) {
  static const char *const names[] = {[ROUND_TO_EVEN] = "round.tonearest\"",
                                      [ROUND_UP] = "round.upward\"",
                                      [ROUND_DOWN] = "round.downward\"",
                                      [ROUND_TOWARD_ZERO] = "round.towardzero\""};
  IrSpan text = call->instr->operands.at[1].text;
  FloatFormat from = ir_scalar_type(call->instr->operands.at[0].type)->format;
  FOR_ARRAY (name, names) {
    if (!memmem(text.start, (size_t)(text.end - text.start), *name, strlen(*name))) continue;
    for (uint64_t i = 0; i < MIN(call->instr->type->cells, cells_of(call, 0)); i++)
      call->result[i] = narrowed(call, from, argument(call, 0)[i], (Rounding)(name - names));
    return;
  }
  machine_stop(call->machine, REF_UNSUPPORTED, "llvm.fptrunc.round in this mode");
}

static void pack_toward_zero(const IntrinsicCall *call) {
  for (size_t i = 0; i < 2 && has_shape(call, 2, 1); i++)
    call->result[i] = narrowed(call, FLOAT_SINGLE, *argument(call, i), ROUND_TOWARD_ZERO);
}

// In these, `detail` says whether the result is signed.
static void pack_normalised(const IntrinsicCall *call) {
  for (size_t i = 0; i < 2 && has_shape(call, 2, 1); i++) {
    Cell cell = *argument(call, i);
    uint16_t bits =
        (uint16_t)gpu_math_normalise(float_decode(FLOAT_SINGLE, (uint64_t)cell.bits), call->detail);
    call->result[i] = poison_if(!is_settled_float(call, FLOAT_SINGLE, cell), bits);
  }
}

static void pack_saturated(const IntrinsicCall *call) {
  for (size_t i = 0; i < 2 && has_shape(call, 2, 1); i++) {
    Cell cell = *argument(call, i);
    i128 value = call->detail ? MIN(MAX(sext128(cell.bits, 32), INT16_MIN), INT16_MAX)
                              : (i128)MIN(cell.bits, UINT16_MAX);
    call->result[i] = poison_if(cell.state != CELL_DEFINED, (uint16_t)value);
  }
}

// ---- Products and sums --------------------------------------------------------------------------------

static bool clamps(const IntrinsicCall *call) {
  return call->instr->operands.count > 3 && argument(call, 3)->bits;
}

static void dot_of_integers(const IntrinsicCall *call) {
  if (!has_shape(call, 1, 2)) return;
  const Cell *a = argument(call, 0), *b = argument(call, 1), *c = argument(call, 2);
  bool is_signed = call->detail, is_known = c->state == CELL_DEFINED;
  i128 sum = is_signed ? sext128(c->bits, 32) : (i128)c->bits;
  for (unsigned i = 0; i < 2; i++) {
    sum += is_signed ? sext128(a[i].bits, 16) * sext128(b[i].bits, 16) : (i128)(a[i].bits * b[i].bits);
    is_known &= a[i].state == CELL_DEFINED && b[i].state == CELL_DEFINED;
  }
  if (clamps(call)) sum = is_signed ? MIN(MAX(sum, INT32_MIN), INT32_MAX) : MIN(sum, UINT32_MAX);
  *call->result = poison_if(!is_known, (uint32_t)sum);
}

// The GPUs differ on denormals here, whatever the mode.
static double dot_operand(FloatFormat format, Cell cell, bool *is_known) {
  *is_known &= (cell.state == CELL_DEFINED || cell.state == CELL_ANY_NAN) &&
               !(float_class(format, (uint64_t)cell.bits) & FLOAT_DENORMAL);
  return float_decode(format, (uint64_t)cell.bits);
}

// `detail` is the factors' format; older releases give bfloats as i16.
static void dot_of_floats(const IntrinsicCall *call) {
  if (!has_shape(call, 1, 2)) return;
  FloatFormat format = call->instr->type->bits == 32 ? FLOAT_SINGLE : call->detail;
  bool is_known = true;
  double factors[2][2];
  for (unsigned i = 0; i < 4; i++)
    factors[i / 2][i % 2] = dot_operand(call->detail, argument(call, i / 2)[i % 2], &is_known);
  double sum =
      gpu_math_dot(format, factors[0], factors[1], 2, dot_operand(format, *argument(call, 2), &is_known));
  // What a clamp makes of a NaN depends on the mode.
  if (clamps(call)) is_known &= !isnan(sum), sum = sum > 1 ? 1 : sum > 0 ? sum : 0;
  Cell result = float_result(call, format, float_encode(format, sum));
  dot_operand(format, result, &is_known);
  *call->result =
      is_known && (call->instr->type->kind == TYPE_FLOAT || !isnan(sum)) ? result : cell_unknown();
}

static void masked_distances(const IntrinsicCall *call) {
  if (!has_shape(call, cells_of(call, 2), 1)) return;
  Cell bytes = *argument(call, 0), references = *argument(call, 1);
  for (uint64_t i = 0; i < MIN(cells_of(call, 2), 4u); i++) {
    Cell sum = argument(call, 2)[i];
    for (unsigned at = 0; at < 32; at += 8) {
      uint8_t byte = (uint8_t)(bytes.bits >> (8 * i + at)), reference = (uint8_t)(references.bits >> at);
      if (reference) sum.bits += (unsigned)(MAX(byte, reference) - MIN(byte, reference));
    }
    call->result[i] = poison_if(bytes.state || references.state || sum.state, (uint32_t)sum.bits);
  }
}

// ---- Scalar masks -------------------------------------------------------------------------------------

enum { REPLICATES_BITS, BIT_FOR_EACH_QUAD, WHOLE_QUADS };

// The result is undefined unless all lanes pass the same operand.
static void spread_mask(const IntrinsicCall *call) {
  Cell mask = *argument(call, 0);
  bool is_known = true;
  FOR_LANES (lane, call->lanes) {
    const Cell *other = argument_in_lane(call, lane, 0);
    is_known &= other->state == CELL_DEFINED && other->bits == mask.bits;
  }
  uint64_t result = 0;
  for (unsigned bit = 0; bit < 64; bit++) {
    if (!(mask.bits >> bit & 1)) continue;
    result |= call->detail == REPLICATES_BITS ? 3ull << bit % 32 * 2
              : call->detail == WHOLE_QUADS   ? 15ull << bit / 4 * 4
                                              : 1ull << bit / 4;
  }
  *call->result = poison_if(!is_known, result);
}

static const IrIntrinsic rows[] = {
    ALONE("fptrunc.round", truncate_rounding, 2, 0),
    ALONE("amdgcn.cvt.pkrtz", pack_toward_zero, 2, 0),
    ALONE("amdgcn.cvt.pknorm.u16", pack_normalised, 2, false),
    ALONE("amdgcn.cvt.pknorm.i16", pack_normalised, 2, true),
    ALONE("amdgcn.cvt.pk.u16", pack_saturated, 2, false),
    ALONE("amdgcn.cvt.pk.i16", pack_saturated, 2, true),
    ALONE("amdgcn.udot2", dot_of_integers, 3, false),
    ALONE("amdgcn.sdot2", dot_of_integers, 3, true),
    ALONE("amdgcn.fdot2", dot_of_floats, 3, FLOAT_HALF),
    ALONE("amdgcn.fdot2.f16.f16", dot_of_floats, 3, FLOAT_HALF),
    ALONE("amdgcn.fdot2.bf16.bf16", dot_of_floats, 3, FLOAT_BFLOAT),
    ALONE("amdgcn.fdot2.f32.bf16", dot_of_floats, 3, FLOAT_BFLOAT),
    ALONE("amdgcn.fdot2c.f32.bf16", dot_of_floats, 3, FLOAT_BFLOAT),
    ALONE("amdgcn.mqsad.u32.u8", masked_distances, 3, 0),
    WAVE("amdgcn.s.bitreplicate", spread_mask, 1, REPLICATES_BITS),
    WAVE("amdgcn.s.quadmask", spread_mask, 1, BIT_FOR_EACH_QUAD),
    WAVE("amdgcn.s.wqm", spread_mask, 1, WHOLE_QUADS),
};

const IrIntrinsic *intrinsic_find_packed(const char *name) {
  FOR_ARRAY (row, rows)
    if (str_equal(row->name, name)) return row;
  return intrinsic_find_conversion(name);
}
