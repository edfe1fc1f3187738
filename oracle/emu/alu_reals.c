// What becomes of a floating-point result: rounding, the output modifiers, denormals and NaNs.
#include "oracle/emu/alu.h"

#include <fenv.h>

static FloatFormat result_format(const Instr *instr) { return instr->definition->result_types[0].format; }

static Rounding choose_rounding(Wave *wave, const Instr *instr) {
  if (flags_of(instr) & ALU_TOWARD_ZERO) return ROUND_TOWARD_ZERO;
  if (flags_of(instr) & (ALU_TO_EVEN | ALU_APPROXIMATE)) return ROUND_TO_EVEN;
  const Definition *definition = instr->definition;
  const Rounding *rounding = wave->mode.rounding;
  ValueType from = definition->source_types[0], to = definition->result_types[0];
  // Of the narrowing instructions, the manuals say only of v_cvt_f16_f32 which format's mode it obeys.
  bool is_known = to.format == FLOAT_HALF && definition->sources == 1 && wave_has(wave, GPU_16_BIT);
  if (rounding[0] != rounding[1] && from.kind == VALUE_FLOAT && from.bits > to.bits && !is_known)
    wave_unmodelled(wave, instr, "two rounding modes");
  return rounding[to.format == FLOAT_SINGLE];
}

static void run_rounding(const AluOperation *operation, const AluInputs *in, AluOutputs *out) {
  static const int host_modes[] = {
      [ROUND_UP] = FE_UPWARD, [ROUND_DOWN] = FE_DOWNWARD, [ROUND_TOWARD_ZERO] = FE_TOWARDZERO};
  if (in->rounding == ROUND_TO_EVEN) return operation->run(in, out);
  fesetround(host_modes[in->rounding]);
  operation->run(in, out);
  fesetround(FE_TONEAREST);
}

static double rounded(FloatFormat format, double value, Rounding rounding) {
  return float_decode(format, rounding ? float_encode_rounding(format, value, rounding)
                                       : float_encode(format, value));
}

static void apply_output_modifiers(const Wave *wave, const Instr *instr, const AluInputs *in,
                                   double *values) {
  const Modifiers *modifiers = &instr->modifiers;
  FloatFormat format = result_format(instr);
  double factor = modifiers->divide > 1 ? 0.5 : (double)MAX(modifiers->multiply, 1),
         smallest = float_smallest_normal(format);
  if (factor != 1 && (wave_has(wave, GPU_OMOD_IN_ANY_MODE) ||
                      (!wave->mode.is_ieee && !alu_keeps_denormals(wave, instr, format, true))))
    FOR_RANGE (lane, *in) {
      // It flushes denormals, and -0 too, to +0.
      double value = float_flush(format, rounded(format, values[lane], in->rounding)) * factor;
      values[lane] = fabs(value) < smallest ? 0 : value;
    }
  if (modifiers->flags & MOD_CLAMP)
    FOR_RANGE (lane, *in) {
      double value = values[lane];
      values[lane] = isnan(value) && !wave->mode.clamps_nan ? value : value > 1 ? 1 : value > 0 ? value : 0;
    }
}

static void encode_results(Wave *wave, const Instr *instr, const AluInputs *in, AluOutputs *out) {
  FloatFormat format = result_format(instr);
  LaneRange range = {in->first, in->end};
  Rounding rounding = in->rounding;
  if (flags_of(instr) & ALU_APPROXIMATE) {
    int bias = wave->emulator->rounding_bias;
    wave->emulator->used_approximation = true;
    rounding = bias < 0 ? ROUND_DOWN : bias > 0 ? ROUND_UP : ROUND_TO_EVEN;
  }
  if (rounding == ROUND_TO_EVEN)
    FOR_EACH_FORMAT(known, format,
                    FOR_RANGE (lane, range) out->bits[lane] = float_encode(known, out->reals[lane]))
  else
    FOR_RANGE (lane, range) out->bits[lane] = float_encode_rounding(format, out->reals[lane], rounding);
  uint64_t exponent = float_infinity(format), sign = float_sign_bit(format);
  if (format == FLOAT_HALF && wave->mode.saturates_overflow)
    FOR_RANGE (lane, range)
      out->bits[lane] -= (out->bits[lane] & ~sign) == exponent && isfinite(out->reals[lane]);
  if (!alu_keeps_denormals(wave, instr, format, true))
    FOR_RANGE (lane, range) out->bits[lane] &= out->bits[lane] & exponent ? ~0ull : sign;
}

// A NaN that goes in comes out quiet, with as much of its payload as fits.
static uint64_t propagated_nan(const Instr *instr, const Source *const *sources, size_t lane) {
  FloatFormat format = result_format(instr);
  uint64_t quiet = float_infinity(format) | float_quiet_bit(format);
  for (unsigned i = 0; i < instr->definition->sources; i++)
    if (sources[i]->type.kind == VALUE_FLOAT && isnan(sources[i]->reals[lane]))
      return float_move_nan(sources[i]->type.format, format, sources[i]->values[lane]) | quiet;
  return quiet | float_sign_bit(format);
}

void alu_compute_reals(Wave *wave, const Instr *instr, const Source *const *sources, uint64_t lanes,
                       AluInputs *in, AluOutputs *out) {
  in->rounding = choose_rounding(wave, instr);
  run_rounding(instr->definition->row->operation, in, out);

  apply_output_modifiers(wave, instr, in, out->reals);
  encode_results(wave, instr, in, out);
  uint64_t has_nan = 0;
  FOR_RANGE (lane, *in) has_nan |= isnan(out->reals[lane]) ? ~0ull : 0;
  FOR_LANES (lane, lanes & has_nan)
    if (isnan(out->reals[lane])) out->bits[lane] = propagated_nan(instr, sources, lane);
}
