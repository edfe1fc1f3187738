// All that ALU instructions have in common: fetching operands, their modifiers, SDWA, op_sel, packing,
// denormals, clamping and write-back. The operations themselves are in ops_int.c and ops_float.c.
#include "oracle/emu/wave.h"

#include <math.h>

enum { INDEXED_DESTINATION = 1 << 3 };

// One source, for every lane.
typedef struct {
  uint64_t values[MAX_WAVE_SIZE];
  ValueType type;
} Source;

// What an instruction will write. A VOPD pair computes both halves before it writes either.
typedef struct {
  uint64_t values[MAX_WAVE_SIZE];
  uint64_t flags, lanes;
} Outcome;

static unsigned flags_of(const Instr *instr) { return instr->definition->row->flags; }
static unsigned part_shift(Part part) {
  return part >= PART_WORD_0 ? 16 * (part - PART_WORD_0) : part ? 8 * (part - PART_BYTE_0) : 0;
}
static unsigned part_bits(Part part) { return part >= PART_WORD_0 ? 16 : part ? 8 : 32; }

static Operand indexed(Wave *wave, const Instr *instr, Operand operand, unsigned role) {
  if (operand.kind != OPERAND_VECTOR || !(wave->indexed_operands & role)) return operand;
  operand.reg += (uint8_t)wave->scalar[REG_M0];
  if (operand.reg >= FIRST_AGPR) wave_unmodelled(wave, instr, "an index out of range");
  return operand;
}

// ---- Sources ------------------------------------------------------------------------------------------

static void fetch_registers(Wave *wave, const Operand *operand, ValueType type, unsigned bits, unsigned count,
                            uint64_t *values) {
  if (operand->kind == OPERAND_VECTOR) {
    const uint32_t *low = wave_read_vector(wave, operand, 0),
                   *high = bits > 32 ? wave_read_vector(wave, operand, 1) : NULL;
    for (unsigned lane = 0; lane < count; lane++)
      values[lane] = low[lane] | (high ? (uint64_t)high[lane] << 32 : 0);
    return;
  }
  bool is_mask = type.kind == VALUE_LANE_BIT;
  if (operand->kind == OPERAND_SCALAR || is_mask) type.bits = is_mask ? wave->size : bits;
  uint64_t value = wave_read_scalar(wave, operand, type);
  for (unsigned lane = 0; lane < count; lane++) values[lane] = is_mask ? value >> lane & 1 : value;
}

// Fetches source `index` for the low (0) or high (1) half of a packed instruction, or for all of another.
static void fetch_source(Wave *wave, const Instr *instr, unsigned index, unsigned half, unsigned count,
                         Source *source) {
  const Definition *definition = instr->definition;
  const Modifiers *modifiers = &instr->modifiers;
  unsigned flags = flags_of(instr);
  bool is_implied = definition->results + index >= instr->operand_count;
  Operand operand =
      is_implied && flags & ALU_SAVES_EXEC
          ? (Operand){.kind = OPERAND_SCALAR, .reg = REG_EXEC}
          : indexed(wave, instr, instr->operands[is_implied ? 0 : definition->results + index], 1u << index);
  ValueType type = definition->source_types[index];
  bool takes_high = modifiers->op_sel >> index & 1;
  if (flags & ALU_PACKED) {
    if (half) takes_high = modifiers->op_sel_hi >> index & 1;
    operand.negate ^= (half ? modifiers->neg_hi : modifiers->neg_lo) >> index & 1;
  } else if (flags & ALU_MIXED && modifiers->op_sel_hi >= 0 && modifiers->op_sel_hi >> index & 1) {
    type = (ValueType){VALUE_FLOAT, 16, FLOAT_HALF};
  } else {
    takes_high &= type.bits == 16 && operand.part == PART_DWORD;
  }
  if (flags & ALU_PACKED && type.bits == 32 && takes_high)
    takes_high = wave_check_high_half(wave, instr, &operand);
  source->type = type;
  fetch_registers(wave, &operand, type, flags & ALU_PACKED ? 2 * type.bits : type.bits, count,
                  source->values);
  unsigned shift = takes_high ? type.bits : part_shift(operand.part),
           bits = operand.part ? part_bits(operand.part) : type.bits;
  if (!shift && bits >= 32 && !(flags & ALU_PACKED) && !operand.negate && !operand.absolute) return;
  uint64_t sign = mask64(type.bits) / 2 + 1, kept = mask64(type.bits) & ~(operand.absolute ? sign : 0),
           flipped = operand.negate ? sign : 0;
  for (unsigned lane = 0; lane < count; lane++) {
    uint64_t value = source->values[lane] >> shift & mask64(bits);
    source->values[lane] = ((operand.sign_extend ? (uint64_t)sext64(value, bits) : value) & kept) ^ flipped;
  }
}

static bool keeps_denormals(const Wave *wave, const Instr *instr, FloatFormat format, bool going_out) {
  if (format == FLOAT_BFLOAT || (flags_of(instr) & ALU_KEEPS_DENORMALS && !going_out)) return true;
  // The mixed forms flush only their single-precision values.
  bool always_flushes =
      flags_of(instr) & ALU_FLUSHES && (format == FLOAT_SINGLE || !(flags_of(instr) & ALU_MIXED));
  return !always_flushes && wave->mode.keeps_denormals[format == FLOAT_SINGLE][going_out];
}

static uint64_t flushed(FloatFormat format, uint64_t bits) {
  return float_class(format, bits) & FLOAT_DENORMAL ? bits & float_sign_bit(format) : bits;
}

static void load_lane(const Wave *wave, const Instr *instr, const Source *const *sources, unsigned count,
                      unsigned lane, Alu *alu) {
  i128 *const integers[] = {&alu->a, &alu->b, &alu->c};
  double *const reals[] = {&alu->x, &alu->y, &alu->z};
  for (unsigned i = 0; i < count; i++) {
    ValueType type = sources[i]->type;
    uint64_t raw = alu->raw[i] = sources[i]->values[lane];
    *integers[i] = type.kind == VALUE_SIGNED ? (i128)sext64(raw, type.bits) : (i128)raw;
    if (type.kind == VALUE_FLOAT)
      *reals[i] = float_decode(
          type.format, keeps_denormals(wave, instr, type.format, false) ? raw : flushed(type.format, raw));
  }
}

// ---- Results ------------------------------------------------------------------------------------------

// A NaN that goes in comes out quiet, with as much of its payload as fits.
static uint64_t propagated_nan(FloatFormat format, const Source *const *sources, unsigned count,
                               const Alu *alu) {
  uint64_t quiet = float_infinity(format) | float_quiet_bit(format);
  for (unsigned i = 0; i < count; i++) {
    FloatFormat from = sources[i]->type.format;
    if (sources[i]->type.kind != VALUE_FLOAT || !(float_class(from, alu->raw[i]) & FLOAT_NAN)) continue;
    return float_move_nan(from, format, alu->raw[i]) | quiet;
  }
  return quiet | float_sign_bit(format);
}

static uint64_t round_result(Wave *wave, const Instr *instr, FloatFormat format, double value) {
  uint64_t bits = float_encode_rounding(
      format, value, flags_of(instr) & ALU_TOWARD_ZERO ? ROUND_TOWARD_ZERO : ROUND_TO_EVEN);
  if (flags_of(instr) & ALU_APPROXIMATE) {
    double error = float_decode(format, bits) - value;
    wave->emulator->used_approximation = true;
    if (error * wave->emulator->rounding_bias < 0) bits += (error < 0) != (value < 0) ? 1 : -1;
  }
  return keeps_denormals(wave, instr, format, true) ? bits : flushed(format, bits);
}

static double apply_output_modifiers(const Wave *wave, const Instr *instr, FloatFormat format, double value) {
  const Modifiers *modifiers = &instr->modifiers;
  if ((modifiers->multiply > 1 || modifiers->divide > 1) &&
      (wave_has(wave, GPU_OMOD_IN_ANY_MODE) ||
       (!wave->mode.is_ieee && !keeps_denormals(wave, instr, format, true)))) {
    value = float_decode(format, flushed(format, float_encode(format, value))) *
            (modifiers->divide > 1 ? 0.5 : (double)modifiers->multiply);
    // It flushes denormals, and -0 too, to +0.
    if (float_class(format, float_encode(format, value)) & (FLOAT_DENORMAL | FLOAT_ZERO)) value = 0;
  }
  if (!(modifiers->flags & MOD_CLAMP)) return value;
  return isnan(value) ? (wave->mode.clamps_nan ? 0 : value) : value > 1 ? 1 : value > 0 ? value : 0;
}

static void note_sum(const Wave *wave, const Instr *instr, const Alu *alu, double sum) {
  const Emulator *emulator = wave->emulator;
  FloatFormat format = alu->format;
  bool has_product = instr->definition->sources == 3;
  double first = has_product ? float_decode(format, float_encode(format, alu->x * alu->y)) : alu->x,
         second = has_product   ? alu->z
                  : alu->detail ? -alu->y
                                : alu->y;
  FOR_LANES (lane, instr->definition->unit == UNIT_SCALAR_ALU ? wave_exec(wave) : 1ull << alu->lane)
    emulator->note_sum(emulator->context, wave->index * wave->size + (unsigned)lane, format, first, second,
                       float_decode(format, float_encode(format, sum)));
}

// Runs the operation on `alu`. Afterwards `alu->flag` is what goes to SCC or to the lane's bit of a mask.
static uint64_t compute_lane(Wave *wave, const Instr *instr, const Source *const *sources, unsigned count,
                             Alu *alu) {
  const AluRow *row = instr->definition->row;
  ValueType type = instr->definition->results ? instr->definition->result_types[0] : TYPE_U32;
  if (row->real) {
    double value = row->real(alu);
    if (row->flags & ALU_SUMS && wave->emulator->note_sum) note_sum(wave, instr, alu, value);
    value = apply_output_modifiers(wave, instr, type.format, value);
    return isnan(value) ? propagated_nan(type.format, sources, count, alu)
                        : round_result(wave, instr, type.format, value);
  }
  i128 exact = row->integer(alu);
  i128 lowest = type.kind == VALUE_SIGNED ? -((i128)1 << (type.bits - 1)) : 0,
       highest = lowest + (i128)mask64(type.bits);
  if (row->flags & ALU_CARRIES) alu->flag = exact < lowest || exact > highest;
  if (row->flags & ALU_SATURATES || instr->modifiers.flags & MOD_CLAMP)
    exact = MIN(MAX(exact, lowest), highest);
  uint64_t bits = (uint64_t)exact & mask64(type.bits);
  if (row->flags & ALU_SCC_NONZERO || type.kind == VALUE_LANE_BIT || row->flags & ALU_WRITES_EXEC)
    alu->flag = bits;
  return bits;
}

static void compute(Wave *wave, const Instr *instr, uint64_t lanes, Outcome *outcome) {
  const Definition *definition = instr->definition;
  unsigned flags = flags_of(instr), width = lanes > 1 || instr->modifiers.dpp ? wave->size : 1;
  uint64_t flags_in =
      flags & ALU_READS_SCC ? -(uint64_t)wave->scalar[REG_SCC]
      : flags & ALU_READS_VCC
          ? wave_read_scalar(wave, &(Operand){.kind = OPERAND_SCALAR, .reg = REG_VCC}, TYPE_U64)
          : 0;
  outcome->flags = 0;
  outcome->lanes = lanes;
  Source fetched[MAX_SOURCES];
  for (unsigned half = 0; half < (flags & (ALU_PACKED | ALU_PACKS) ? 2u : 1u); half++) {
    const Source *sources[MAX_SOURCES] = {&fetched[0], &fetched[1], &fetched[2]};
    unsigned count = definition->sources;
    for (unsigned i = 0; i < count; i++) fetch_source(wave, instr, i, half, width, &fetched[i]);
    if (instr->modifiers.dpp) outcome->lanes = lanes_apply_dpp(wave, &instr->modifiers, fetched[0].values);
    if (flags & ALU_REVERSED || (flags & ALU_PACKS && half))
      sources[0] = &fetched[1], sources[1] = &fetched[0];
    Alu alu = {.bits = definition->source_types[flags & ALU_REVERSED ? 1 : 0].bits,
               .format = definition->source_types[0].format,
               .detail = definition->detail,
               .is_ieee_mode = wave->mode.is_ieee,
               .modifiers = &instr->modifiers};
    FOR_LANES (lane, outcome->lanes) {
      alu.lane = (unsigned)lane;
      alu.flag = flags_in >> lane & 1;
      load_lane(wave, instr, sources, count, alu.lane, &alu);
      uint64_t value = compute_lane(wave, instr, sources, count, &alu);
      outcome->values[lane] =
          half ? outcome->values[lane] | value << definition->result_types[0].bits : value;
      outcome->flags |= (uint64_t)alu.flag << lane;
    }
  }
}

// ---- Write-back ---------------------------------------------------------------------------------------

static unsigned result_bits(const Instr *instr) {
  return instr->definition->result_types[0].bits * (flags_of(instr) & (ALU_PACKED | ALU_PACKS) ? 2 : 1);
}

// Decides where in its register a result goes, and what becomes of the rest.
static UnusedBits place_result(const Wave *wave, const Instr *instr, Operand *target) {
  if (instr->modifiers.is_sdwa) return instr->modifiers.unused;
  if (result_bits(instr) != 16 || target->part) return UNUSED_PRESERVE;
  bool is_high =
      flags_of(instr) & ALU_WRITES_HIGH ||
      (!(flags_of(instr) & ALU_MIXED) && instr->modifiers.op_sel >> instr->definition->sources & 1);
  if (is_high || wave_has(wave, GPU_KEEPS_HIGH_HALF) ||
      (wave_has(wave, GPU_MAY_KEEP_HIGH_HALF) && flags_of(instr) & ALU_KEEPS_HIGH))
    target->part = is_high ? PART_WORD_1 : PART_WORD_0;
  return UNUSED_PRESERVE;
}

static void write_vector_result(Wave *wave, const Instr *instr, const Outcome *outcome) {
  Operand target = indexed(wave, instr, instr->operands[0], INDEXED_DESTINATION);
  UnusedBits unused = place_result(wave, instr, &target);
  unsigned shift = part_shift(target.part), bits = part_bits(target.part);
  uint32_t mask = (uint32_t)mask64(bits), kept = unused == UNUSED_PRESERVE ? ~(mask << shift) : 0;
  if (unused != UNUSED_PRESERVE) target.part = PART_DWORD;
  for (unsigned dword = 0; dword * 32 < result_bits(instr); dword++) {
    uint32_t *lanes = wave_write_vector(wave, &target, dword);
    FOR_LANES (lane, outcome->lanes) {
      uint32_t value = (uint32_t)(outcome->values[lane] >> 32 * dword) & mask;
      lanes[lane] = (lanes[lane] & kept) | (unused == UNUSED_SEXT ? (uint32_t)sext64(value, bits) : value)
                                               << shift;
    }
  }
}

static void commit(Wave *wave, const Instr *instr, const Outcome *outcome) {
  for (unsigned i = 0; i < instr->definition->results; i++) {
    if (instr->definition->result_types[i].kind == VALUE_LANE_BIT)
      wave_write_scalar(wave, &instr->operands[i], wave->size, outcome->flags);
    else
      write_vector_result(wave, instr, outcome);
  }
  if (flags_of(instr) & ALU_WRITES_EXEC)
    wave_write_scalar(wave, &(Operand){.kind = OPERAND_SCALAR, .reg = REG_EXEC}, wave->size, outcome->flags);
}

void execute_vector_alu(Wave *wave, const Instr *instr) {
  Outcome first, second;
  compute(wave, instr, wave_exec(wave), &first);
  if (instr->partner) compute(wave, instr->partner, wave_exec(wave), &second);
  commit(wave, instr, &first);
  if (instr->partner) commit(wave, instr->partner, &second);
}

void execute_scalar_alu(Wave *wave, const Instr *instr) {
  Outcome outcome;
  outcome.values[0] = 0;
  compute(wave, instr, 1, &outcome);
  unsigned flags = flags_of(instr), bits = result_bits(instr);
  if (flags & ALU_SAVES_EXEC) {
    wave_write_scalar(wave, &instr->operands[0], bits, wave_pair(wave, REG_EXEC));
    wave_write_scalar(wave, &(Operand){.kind = OPERAND_SCALAR, .reg = REG_EXEC}, bits, outcome.values[0]);
  } else if (instr->definition->results) {
    wave_write_scalar(wave, &instr->operands[0], bits, outcome.values[0]);
  }
  if (instr->definition->unseen & WRITES_SCC) wave->scalar[REG_SCC] = outcome.flags & 1;
}
