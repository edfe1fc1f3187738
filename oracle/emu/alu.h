// What the files that execute ALU instructions share. Each step is a loop over the wave, so that an
// instruction's modifiers and types are looked at once, and not for every lane.
#pragma once

#include "oracle/emu/wave.h"
#include "oracle/isa/alu_operation.h"

enum { INDEXED_DESTINATION = 1 << 3 };

// One source, for every lane.
typedef struct {
  uint64_t values[MAX_WAVE_SIZE];
  double reals[MAX_WAVE_SIZE]; // if it is a float
  ValueType type;
} Source;

// The lanes from `first` up to `end`.
typedef struct {
  unsigned first, end;
} LaneRange;

#define FOR_RANGE(lane, range) for (size_t lane = (range).first; lane < (range).end; lane++)

// Runs `statement` with `known` a constant equal to `format`, which gives each format a loop of its own.
#define FOR_EACH_FORMAT(known, format, statement)                                                            \
  switch (format) {                                                                                          \
    FORMAT_CASE(known, FLOAT_HALF, statement)                                                                \
    FORMAT_CASE(known, FLOAT_BFLOAT, statement)                                                              \
    FORMAT_CASE(known, FLOAT_SINGLE, statement)                                                              \
    FORMAT_CASE(known, FLOAT_DOUBLE, statement)                                                              \
  }
#define FORMAT_CASE(known, constant, statement)                                                              \
  case constant: {                                                                                           \
    const FloatFormat known = constant;                                                                      \
    statement;                                                                                               \
  } break;

static inline unsigned flags_of(const Instr *instr) { return instr->definition->row->flags; }
static inline unsigned part_shift(Part part) {
  return part >= PART_WORD_0 ? 16 * (part - PART_WORD_0) : part ? 8 * (part - PART_BYTE_0) : 0;
}
static inline unsigned part_bits(Part part) { return part >= PART_WORD_0 ? 16 : part ? 8 : 32; }

static inline bool alu_keeps_denormals(const Wave *wave, const Instr *instr, FloatFormat format,
                                       bool going_out) {
  if (format == FLOAT_BFLOAT || (flags_of(instr) & ALU_KEEPS_DENORMALS && !going_out)) return true;
  // The mixed forms flush only their single-precision values.
  bool always_flushes =
      flags_of(instr) & ALU_FLUSHES && (format == FLOAT_SINGLE || !(flags_of(instr) & ALU_MIXED));
  return !always_flushes && wave->mode.keeps_denormals[format == FLOAT_SINGLE][going_out];
}

// ---- alu_sources.c ----

// Adds the index of s_set_gpr_idx_on to an operand, if that is on for its `role`: a bit for each source, or
// INDEXED_DESTINATION.
void alu_apply_index(Wave *wave, const Instr *instr, Operand *operand, unsigned role);

// Fetches the bits of source `index` for the low (0) or high (1) half of a packed instruction, or for all of
// another.
void alu_fetch_source(Wave *wave, const Instr *instr, unsigned index, unsigned half, LaneRange range,
                      Source *source);

// Fills in the `reals` of a float.
void alu_decode_source(const Wave *wave, const Instr *instr, LaneRange range, Source *source);

// ---- alu_reals.c ----

// Runs an operation whose result is a float for `lanes`, and leaves the results in `out->bits`.
void alu_compute_reals(Wave *wave, const Instr *instr, const Source *const *sources, uint64_t lanes,
                       AluInputs *in, AluOutputs *out);
