// The instructions whose operands are lists of elements, which may take many registers: the conversions of
// oracle/common/conversion.c, and v_mqsad_u32_u8.
#include "oracle/emu/alu.h"

#include <stdlib.h>

enum { MAX_DWORDS = 32 };

// An operand's dwords in each lane. One more stays zero, so that a field may be read from any place.
typedef uint32_t Dwords[MAX_WAVE_SIZE][MAX_DWORDS + 1];

static void fetch_dwords(Wave *wave, const Operand *operand, ValueType element, unsigned bits,
                         Dwords dwords) {
  for (unsigned i = 0; i * 32 < bits; i++) {
    const uint32_t *lanes = operand->kind == OPERAND_VECTOR ? wave_read_vector(wave, operand, i) : NULL;
    if (!lanes && bits > 64) wave_unmodelled(wave, wave->current->decoded, "such an operand");
    if (bits > 32 && operand->kind != OPERAND_FLOAT) element = TYPE_U64;
    uint32_t value = lanes ? 0 : (uint32_t)(wave_read_scalar(wave, operand, element) >> i % 2 * 32);
    for (unsigned lane = 0; lane < wave->size; lane++)
      dwords[lane][i] = lanes ? lanes[lane] : value, dwords[lane][i + 1] = 0;
  }
}

static void store_dwords(Wave *wave, const Operand *operand, unsigned bits, uint64_t lanes, Dwords dwords) {
  for (unsigned i = 0; i * 32 < bits; i++) {
    uint32_t *target = wave_write_vector(wave, operand, i);
    FOR_LANES (lane, lanes) target[lane] = dwords[lane][i];
  }
}

// ---- Conversions --------------------------------------------------------------------------------------

// Where in its dword a source of `bits` lies.
static unsigned source_shift(const Instr *instr, unsigned bits) {
  const char *byte = isa_modifier(instr, "byte_sel");
  unsigned picks = instr->modifiers.op_sel & 3;
  if (bits >= 32 || instr->operands[1].part) return bits >= 32 ? 0 : part_shift(instr->operands[1].part);
  if (bits == 16) return 16 * (picks & 1);
  if (byte) return 8 * (strtoul(byte, NULL, 0) & 3);
  // In the forms without a scale the two bits are the other way round.
  return 8 * (instr->definition->conversion->row->is_scaled ? picks : picks >> 1 | (picks & 1) << 1);
}

static unsigned result_shift(const Instr *instr, unsigned bits) {
  const char *byte = isa_modifier(instr, "byte_sel");
  if (bits >= 32 || instr->operands[0].part) return bits >= 32 ? 0 : part_shift(instr->operands[0].part);
  if (bits == 16) return 16 * (instr->modifiers.op_sel >> instr->definition->sources & 1);
  return 8 * ((byte ? strtoul(byte, NULL, 0) : (unsigned long)instr->modifiers.op_sel >> 2) & 3);
}

// An element, after its operand's modifiers and the denormal mode.
static uint32_t modified(const Wave *wave, const Operand *operand, const ElementFormat *format,
                         uint32_t bits) {
  if (format->is_mini) return bits;
  uint32_t sign = (uint32_t)float_sign_bit(format->format);
  bool flushes = format->format == FLOAT_SINGLE && !wave->mode.keeps_denormals[true][false];
  if (flushes && float_class(FLOAT_SINGLE, bits) & FLOAT_DENORMAL) bits &= sign;
  return (bits & ~(operand->absolute ? sign : 0)) ^ (operand->negate ? sign : 0);
}

static uint64_t apply_dpp(const Wave *wave, const Instr *instr, Dwords source) {
  uint64_t values[MAX_WAVE_SIZE] = {0};
  for (unsigned lane = 0; lane < wave->size; lane++) values[lane] = source[lane][0];
  uint64_t lanes = lanes_apply_dpp(wave, &instr->modifiers, values);
  FOR_LANES (lane, lanes) source[lane][0] = (uint32_t)values[lane];
  return lanes;
}

void execute_convert(Wave *wave, const Instr *instr) {
  const Conversion *conversion = instr->definition->conversion;
  const ConversionRow *row = conversion->row;
  const ElementFormat *from = conversion->from;
  const Operand *operands = &instr->operands[1];
  unsigned source_bits = conversion_source_bits(conversion), result_bits = conversion_result_bits(conversion),
           from_shift = source_shift(instr, source_bits), to_shift = result_shift(instr, result_bits);
  if (row->count > row->sources && !from->is_mini &&
      (operands->negate || operands->absolute || operands->kind == OPERAND_FLOAT))
    return wave_unmodelled(wave, instr, "such a constant or modifier");
  Dwords sources[2], seeds, scales, result = {0};
  for (unsigned i = 0; i < row->sources; i++)
    fetch_dwords(wave, &operands[i],
                 from->is_mini ? TYPE_U32 : (ValueType){VALUE_FLOAT, from->bits, from->format}, source_bits,
                 sources[i]);
  if (row->is_stochastic) fetch_dwords(wave, &operands[row->sources], TYPE_U32, 32, seeds);
  if (row->is_scaled) fetch_dwords(wave, &operands[row->sources + row->is_stochastic], TYPE_U32, 32, scales);
  if (result_bits < 32) fetch_dwords(wave, &instr->operands[0], TYPE_U32, 32, result);
  uint64_t lanes = instr->modifiers.dpp ? apply_dpp(wave, instr, sources[0]) : wave_exec(wave);
  FOR_LANES (lane, lanes) {
    uint32_t elements[MAX_CONVERTED];
    for (unsigned i = 0; i < row->count; i++)
      elements[i] = modified(wave, &operands[i % row->sources], from,
                             conversion_field(sources[i % row->sources][lane],
                                              from_shift + i / row->sources * from->bits, from->bits));
    conversion_run(conversion,
                   (ConversionControls){wave->emulator->generation, row->is_stochastic ? *seeds[lane] : 0,
                                        row->is_scaled ? *scales[lane] : 0, wave->mode.saturates_overflow},
                   elements);
    for (unsigned i = 0; i < row->count; i++)
      conversion_set_field(result[lane], to_shift + i * conversion->to->bits, conversion->to->bits,
                           elements[i]);
  }
  store_dwords(wave, &instr->operands[0], result_bits, lanes, result);
}

// ---- Sums of distances --------------------------------------------------------------------------------

void execute_sum_distances(Wave *wave, const Instr *instr) {
  Dwords bytes, references, sums;
  fetch_dwords(wave, &instr->operands[1], TYPE_U64, 64, bytes);
  fetch_dwords(wave, &instr->operands[2], TYPE_U32, 32, references);
  fetch_dwords(wave, &instr->operands[3], TYPE_U32, 128, sums);
  FOR_LANES (lane, wave_exec(wave))
    for (unsigned i = 0; i < 4; i++) {
      uint64_t sum = sums[lane][i];
      for (unsigned at = 0; at < 32; at += 8) {
        int reference = (int)conversion_field(references[lane], at, 8);
        if (reference) sum += (unsigned)abs((int)conversion_field(bytes[lane], 8 * i + at, 8) - reference);
      }
      sums[lane][i] = (uint32_t)(instr->modifiers.flags & MOD_CLAMP ? MIN(sum, UINT32_MAX) : sum);
    }
  store_dwords(wave, &instr->operands[0], 128, wave_exec(wave), sums);
}
