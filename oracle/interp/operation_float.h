// What the tables of floating-point operations share.
#pragma once

#include "oracle/interp/operation.h"

static inline FloatFormat format_of(const Scalars *s) { return s->type->format; }

static inline double number(const Scalars *s, int index) {
  return float_decode(format_of(s), (uint64_t)s->in[index].bits);
}

static inline double in_format(const Scalars *s, double value) {
  return float_decode(format_of(s), float_encode(format_of(s), value));
}

static inline Cell rounded(const Scalars *s, double value) {
  return (Cell){.bits = float_encode(s->result->format, value),
                .state = isnan(value) ? CELL_ANY_NAN : CELL_DEFINED};
}

// For an instruction that flushes denormals, where LLVM's own folding of it does not.
static inline Cell unless_denormal(const Scalars *s, int operands, double value) {
  bool is_open = float_class(format_of(s), float_encode(format_of(s), value)) & FLOAT_DENORMAL;
  for (int i = 0; i < operands; i++)
    is_open |= (float_class(format_of(s), (uint64_t)s->in[i].bits) & FLOAT_DENORMAL) != 0;
  return is_open ? cell_unknown() : rounded(s, value);
}
