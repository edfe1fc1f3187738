// The sources of an ALU instruction: registers and constants, SDWA, op_sel and the input modifiers.
#include "oracle/emu/alu.h"

enum { GPU_REPEATS_SCALARS = GPUS_FROM(GFX1250) }; // for both halves of a pair of floats

void alu_apply_index(Wave *wave, const Instr *instr, Operand *operand, unsigned role) {
  if (!wave->is_indexing || !(wave->scalar[REG_M0] >> 12 & role) || operand->kind != OPERAND_VECTOR) return;
  operand->reg += (uint8_t)wave->scalar[REG_M0];
  if (operand->reg >= NAMED_VGPRS) wave_unmodelled(wave, instr, "an index out of range");
}

static void fetch_registers(Wave *wave, const Operand *operand, ValueType type, unsigned bits,
                            LaneRange range, uint64_t *restrict values) {
  if (operand->kind == OPERAND_VECTOR) {
    const uint32_t *low = wave_read_vector(wave, operand, 0);
    FOR_RANGE (lane, range) values[lane] = low[lane];
    if (bits <= 32) return;
    const uint32_t *high = wave_read_vector(wave, operand, 1);
    FOR_RANGE (lane, range) values[lane] |= (uint64_t)high[lane] << 32;
    return;
  }
  bool is_mask = type.kind == VALUE_LANE_BIT;
  if (operand->kind == OPERAND_SCALAR || is_mask) type.bits = is_mask ? wave->size : bits;
  uint64_t value = wave_read_scalar(wave, operand, type);
  if (is_mask)
    FOR_RANGE (lane, range) values[lane] = value >> lane & 1;
  else
    FOR_RANGE (lane, range) values[lane] = value;
}

static void fetch_pair(Wave *wave, const Instr *instr, const Operand *operand, unsigned index,
                       LaneRange range, Source *source) {
  const Modifiers *modifiers = &instr->modifiers;
  bool is_float = source->type.kind == VALUE_FLOAT_PAIR;
  // The manuals contradict each other, and the assembler, on these. They define negation for floats only.
  bool is_open = is_float ? operand->kind == OPERAND_FLOAT || modifiers->neg_hi & 4
                          : modifiers->neg_lo || modifiers->neg_hi;
  if (is_open || operand->negate || operand->absolute)
    wave_unmodelled(wave, instr, "such a constant or modifier");
  fetch_registers(wave, operand, source->type, 32, range, source->values);
  unsigned low = 16 * (modifiers->op_sel >> index & 1), high = 16 * (modifiers->op_sel_hi >> index & 1);
  uint64_t flipped = (modifiers->neg_lo >> index & 1) << 15 | (modifiers->neg_hi >> index & 1) << 31;
  FOR_RANGE (lane, range)
    source->values[lane] =
        ((source->values[lane] >> low & 0xffff) | (source->values[lane] >> high & 0xffff) << 16) ^ flipped;
}

void alu_fetch_source(Wave *wave, const Instr *instr, unsigned index, unsigned half, LaneRange range,
                      Source *source) {
  const Definition *definition = instr->definition;
  const Modifiers *modifiers = &instr->modifiers;
  unsigned flags = flags_of(instr);
  bool is_implied = definition->results + index >= instr->operand_count;
  Operand operand = is_implied && flags & ALU_SAVES_EXEC
                        ? (Operand){.kind = OPERAND_SCALAR, .reg = REG_EXEC}
                        : instr->operands[is_implied ? 0 : definition->results + index];
  alu_apply_index(wave, instr, &operand, 1u << index);
  ValueType type = source->type = definition->source_types[index];
  if (type.kind == VALUE_INTEGER_PAIR || type.kind == VALUE_FLOAT_PAIR)
    return fetch_pair(wave, instr, &operand, index, range, source);
  bool takes_high = modifiers->op_sel >> index & 1;
  if (flags & ALU_PACKED) {
    if (half) takes_high = modifiers->op_sel_hi >> index & 1;
    operand.negate ^= (half ? modifiers->neg_hi : modifiers->neg_lo) >> index & 1;
    if (type.bits == 32 && operand.kind != OPERAND_VECTOR && wave_has(wave, GPU_REPEATS_SCALARS))
      takes_high = false;
    if (type.bits == 32 && takes_high) takes_high = wave_check_high_half(wave, instr, &operand);
    // An inline constant for a pair of bfloats is a whole float, whose upper half is the one to pick.
    if (type.format == FLOAT_BFLOAT && operand.kind == OPERAND_FLOAT)
      operand.kind = OPERAND_INTEGER, operand.integer = (int64_t)float_encode(FLOAT_SINGLE, operand.real);
  } else if (flags & ALU_MIXED && modifiers->op_sel_hi >= 0 && modifiers->op_sel_hi >> index & 1) {
    type = source->type = (ValueType){VALUE_FLOAT, 16, flags & ALU_MIXES_BFLOATS ? FLOAT_BFLOAT : FLOAT_HALF};
  } else {
    takes_high &= type.bits == 16 && operand.part == PART_DWORD;
  }
  fetch_registers(wave, &operand, type, flags & ALU_PACKED ? 2 * type.bits : type.bits, range,
                  source->values);
  unsigned shift = takes_high ? type.bits : part_shift(operand.part),
           bits = operand.part ? part_bits(operand.part) : type.bits;
  bool is_whole = !shift && (bits >= 32 || type.kind == VALUE_LANE_BIT) && !(flags & ALU_PACKED);
  if (is_whole && !operand.negate && !operand.absolute) return;
  uint64_t sign = mask64(type.bits) / 2 + 1, kept = mask64(type.bits) & ~(operand.absolute ? sign : 0),
           flipped = operand.negate ? sign : 0, part = mask64(bits),
           extended = operand.sign_extend ? part / 2 + 1 : 0;
  FOR_RANGE (lane, range)
    source->values[lane] =
        ((((source->values[lane] >> shift & part) ^ extended) - extended) & kept) ^ flipped;
}

void alu_decode_source(const Wave *wave, const Instr *instr, LaneRange range, Source *source) {
  FloatFormat format = source->type.format;
  FOR_EACH_FORMAT(known, format,
                  FOR_RANGE (lane, range) source->reals[lane] = float_decode(known, source->values[lane]))
  if (!alu_keeps_denormals(wave, instr, format, false))
    FOR_RANGE (lane, range) source->reals[lane] = float_flush(format, source->reals[lane]);
}
