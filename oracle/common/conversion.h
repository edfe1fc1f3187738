// The conversions to and from minifloats, and those that scale or round stochastically. Each is an
// instruction, v_cvt_NAME, and an intrinsic, llvm.amdgcn.cvt.NAME with dots for its underscores.
#pragma once

#include "oracle/common/minifloat.h"

typedef struct {
  const char *name;
  unsigned bits;
  bool is_mini;
  FloatFormat format;
  Minifloat mini;
} ElementFormat;

typedef struct {
  GpuSet gpus;
  const char *prefix;
  unsigned to, from;             // sets of formats
  unsigned count;                // of elements
  unsigned sources;              // that hold them; two take turns
  bool is_stochastic, is_scaled; // each adds an operand, in this order
} ConversionRow;

typedef struct {
  char name[32];
  const ConversionRow *row;
  const ElementFormat *to, *from;
} Conversion;

enum { MAX_CONVERSIONS = 64, MAX_CONVERTED = 32 };

// Ends with one that has no row.
const Conversion *conversion_list(void);

typedef struct {
  const Generation *generation;
  uint32_t seed, scale; // the scale is a float, of which only the exponent counts
  bool saturates;
} ConversionControls;

// Converts the bits of each element in place.
void conversion_run(const Conversion *conversion, ConversionControls controls, uint32_t *elements);

// Elements lie end to end in dwords. The dword after the last is read and written too.
static inline uint32_t conversion_field(const uint32_t *dwords, unsigned at, unsigned bits) {
  return (uint32_t)((dwords[at / 32] | (uint64_t)dwords[at / 32 + 1] << 32) >> at % 32 & mask64(bits));
}
static inline void conversion_set_field(uint32_t *dwords, unsigned at, unsigned bits, uint32_t value) {
  uint64_t changed = ((conversion_field(dwords, at, bits) ^ value) & mask64(bits)) << at % 32;
  dwords[at / 32] ^= (uint32_t)changed;
  dwords[at / 32 + 1] ^= (uint32_t)(changed >> 32);
}

// Elements that do not fill a dword come from, or go to, a part of one, which the caller chooses.
static inline unsigned conversion_source_bits(const Conversion *conversion) {
  return conversion->row->count / conversion->row->sources * conversion->from->bits;
}
static inline unsigned conversion_result_bits(const Conversion *conversion) {
  return conversion->row->count * conversion->to->bits;
}
