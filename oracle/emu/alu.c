// All that ALU instructions have in common: packing, carries, saturation and write-back. The operations
// themselves are in oracle/isa/ops_*.c.
#include "oracle/emu/alu.h"

// What an instruction will write. A VOPD pair computes both halves before it writes either.
typedef struct {
  AluOutputs out;
  uint64_t lanes;
} Outcome;

static LaneRange range_of(uint64_t lanes) {
  return lanes ? (LaneRange){(unsigned)__builtin_ctzll(lanes), 64 - (unsigned)__builtin_clzll(lanes)}
               : (LaneRange){0};
}

// ---- Computing ----------------------------------------------------------------------------------------

// A bit for each lane in which `(bits - offset) & mask` is not zero.
static uint64_t lanes_with_bits(const uint64_t *bits, LaneRange range, uint64_t offset, uint64_t mask) {
  uint64_t lanes = 0;
  for (size_t lane = range.end; lane-- > range.first;)
    lanes = 2 * lanes + (((bits[lane] - offset) & mask) != 0);
  return lanes << range.first;
}

// Afterwards `out->flags` is what goes to SCC or to a mask.
static void compute_integers(const Instr *instr, AluInputs *in, AluOutputs *out) {
  const AluRow *row = instr->definition->row;
  ValueType type = instr->definition->results ? instr->definition->result_types[0] : TYPE_U32;
  LaneRange range = {in->first, in->end};
  uint64_t mask = mask64(type.bits);
  int64_t lowest = type.kind == VALUE_SIGNED ? (int64_t)~(mask / 2) : 0;
  bool saturates = row->flags & ALU_SATURATES || instr->modifiers.flags & MOD_CLAMP;
  in->wants_exact = saturates || row->flags & ALU_SETS_FLAG;
  row->operation->run(in, out);
  if (in->wants_exact)
    FOR_RANGE (lane, range) out->bits[lane] = (uint64_t)out->exact[lane];
  if (row->flags & ALU_CARRIES) out->flags = lanes_with_bits(out->bits, range, (uint64_t)lowest, ~mask);
  if (saturates)
    FOR_RANGE (lane, range)
      out->bits[lane] = (uint64_t)MIN(MAX(out->exact[lane], lowest), (i128)lowest + mask);
  if (row->flags & (ALU_SCC_NONZERO | ALU_WRITES_EXEC) || type.kind == VALUE_LANE_BIT)
    out->flags = lanes_with_bits(out->bits, range, 0, mask);
}

static void spread_in_quads(uint64_t *values, LaneRange range, unsigned member) {
  FOR_RANGE (lane, range) values[lane] = values[lane - lane % 4 + member];
}

static void fetch_sources(Wave *wave, const Instr *instr, unsigned half, Source *sources, uint64_t *lanes) {
  const Modifiers *modifiers = &instr->modifiers;
  bool interpolates = flags_of(instr) & ALU_INTERPOLATES;
  unsigned parameter = instr->definition->detail;
  LaneRange range = modifiers->dpp || interpolates ? (LaneRange){0, wave->size} : range_of(*lanes);
  for (unsigned i = 0; i < instr->definition->sources; i++) {
    alu_fetch_source(wave, instr, i, half, range, &sources[i]);
    if (!i && modifiers->dpp) *lanes = lanes_apply_dpp(wave, modifiers, sources->values);
    if (interpolates && (i == 0 || (i == 2 && parameter == 1)))
      spread_in_quads(sources[i].values, range, i ? 0 : parameter);
    if (sources[i].type.kind == VALUE_FLOAT) alu_decode_source(wave, instr, range, &sources[i]);
  }
}

static void compute_half(Wave *wave, const Instr *instr, const Source *fetched, bool is_swapped,
                         uint64_t lanes, AluOutputs *out) {
  static const Source absent;
  const Definition *definition = instr->definition;
  unsigned flags = flags_of(instr);
  LaneRange range = range_of(lanes);
  AluInputs in = {.first = range.first,
                  .end = range.end,
                  .bits = definition->source_types[is_swapped].bits,
                  .detail = definition->detail,
                  .format = definition->source_types[0].format,
                  .is_ieee_mode = wave->mode.is_ieee && wave_has(wave, GPU_NAN_MODE_BITS),
                  .modifiers = &instr->modifiers,
                  .generation = wave->emulator->generation};
  if (flags & ALU_READS_SCC) in.flags = -(uint64_t)wave->scalar[REG_SCC];
  if (flags & ALU_READS_VCC)
    in.flags = wave_read_scalar(wave, &(Operand){.kind = OPERAND_SCALAR, .reg = REG_VCC}, TYPE_U64);
  const Source *sources[MAX_SOURCES];
  for (unsigned i = 0; i < MAX_SOURCES; i++) {
    const Source *source = sources[i] =
        i >= definition->sources ? &absent : &fetched[i < 2 ? i ^ is_swapped : i];
    in.raw[i] = source->values;
    in.reals[i] = (source->type.kind == VALUE_FLOAT ? source : &absent)->reals;
    in.sign_bits[i] = source->type.kind == VALUE_SIGNED ? 1ull << (source->type.bits - 1) : 0;
  }
  out->flags = 0;
  if (definition->row->operation->is_real)
    alu_compute_reals(wave, instr, sources, lanes, &in, out);
  else
    compute_integers(instr, &in, out);
  out->flags &= lanes;
}

static void compute(Wave *wave, const Instr *instr, uint64_t lanes, Outcome *outcome) {
  unsigned flags = flags_of(instr);
  Source sources[MAX_SOURCES];
  outcome->lanes = lanes;
  fetch_sources(wave, instr, 0, sources, &outcome->lanes);
  compute_half(wave, instr, sources, flags & ALU_REVERSED, outcome->lanes, &outcome->out);
  if (!(flags & (ALU_PACKED | ALU_PACKS))) return;
  AluOutputs high;
  if (flags & ALU_PACKED) fetch_sources(wave, instr, 1, sources, &outcome->lanes);
  compute_half(wave, instr, sources, flags & (ALU_REVERSED | ALU_PACKS), outcome->lanes, &high);
  unsigned bits = instr->definition->result_types[0].bits;
  uint64_t mask = mask64(bits);
  LaneRange range = range_of(outcome->lanes);
  FOR_RANGE (lane, range)
    outcome->out.bits[lane] = (outcome->out.bits[lane] & mask) | high.bits[lane] << bits;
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
  Operand target = instr->operands[0];
  alu_apply_index(wave, instr, &target, INDEXED_DESTINATION);
  UnusedBits unused = place_result(wave, instr, &target);
  unsigned shift = part_shift(target.part), bits = result_bits(instr);
  uint32_t part = (uint32_t)mask64(part_bits(target.part)), mask = part & (uint32_t)mask64(bits),
           kept = unused == UNUSED_PRESERVE ? ~(part << shift) : 0,
           sign = unused == UNUSED_SEXT ? part / 2 + 1 : 0;
  if (unused != UNUSED_PRESERVE) target.part = PART_DWORD;
  for (unsigned dword = 0; dword * 32 < bits; dword++) {
    uint32_t *restrict lanes = wave_write_vector(wave, &target, dword);
    // Takes each run of active lanes at once.
    for (uint64_t rest = outcome->lanes, later; rest; rest = later) {
      later = rest & (rest + (rest & -rest));
      LaneRange run = range_of(rest ^ later);
      const uint64_t *values = outcome->out.bits;
      if (mask == UINT32_MAX)
        FOR_RANGE (lane, run) lanes[lane] = (uint32_t)(values[lane] >> 32 * dword);
      else
        FOR_RANGE (lane, run)
          lanes[lane] = (lanes[lane] & kept) | ((((uint32_t)values[lane] & mask) ^ sign) - sign) << shift;
    }
  }
}

static const Operand exec_operand = {.kind = OPERAND_SCALAR, .reg = REG_EXEC};

static void commit(Wave *wave, const Instr *instr, const Outcome *outcome) {
  for (unsigned i = 0; i < instr->definition->results; i++) {
    if (instr->definition->result_types[i].kind == VALUE_LANE_BIT)
      wave_write_scalar(wave, &instr->operands[i], wave->size, outcome->out.flags);
    else
      write_vector_result(wave, instr, outcome);
  }
  if (flags_of(instr) & ALU_WRITES_EXEC)
    wave_write_scalar(wave, &exec_operand, wave->size, outcome->out.flags);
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
  outcome.out.bits[0] = 0;
  compute(wave, instr, 1, &outcome);
  unsigned flags = flags_of(instr), bits = result_bits(instr);
  uint64_t value = outcome.out.bits[0] & mask64(bits);
  bool keeps_old_exec = flags & ALU_SAVES_EXEC && !(flags & ALU_WRITES_EXEC);
  if (instr->definition->results)
    wave_write_scalar(wave, &instr->operands[0], bits, keeps_old_exec ? wave_pair(wave, REG_EXEC) : value);
  if (flags & ALU_SAVES_EXEC) wave_write_scalar(wave, &exec_operand, bits, value);
  if (instr->definition->unseen & WRITES_SCC) wave->scalar[REG_SCC] = outcome.out.flags & 1;
}
