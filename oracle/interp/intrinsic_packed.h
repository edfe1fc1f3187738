// The intrinsics that are functions of their operands alone, but not element by element.
#pragma once

#include "oracle/interp/intrinsic.h"

// Each takes a name without "llvm.", and returns NULL for a stranger. The first includes the second, which
// has those of oracle/common/conversion.c.
const IrIntrinsic *intrinsic_find_packed(const char *name);
const IrIntrinsic *intrinsic_find_conversion(const char *name);

// Whether a cell is a number or a NaN that the function's denormal mode leaves as it is.
static inline bool is_settled_float(const IntrinsicCall *call, FloatFormat format, Cell cell) {
  bool may_flush = call->thread->frame->context.flushes[format == FLOAT_SINGLE];
  return (cell.state == CELL_DEFINED || cell.state == CELL_ANY_NAN) &&
         !(may_flush && float_class(format, (uint64_t)cell.bits) & FLOAT_DENORMAL);
}

static inline Cell float_result(const IntrinsicCall *call, FloatFormat format, uint64_t bits) {
  Cell cell = {.bits = bits, .state = float_class(format, bits) & FLOAT_NAN ? CELL_ANY_NAN : CELL_DEFINED};
  return is_settled_float(call, format, cell) ? cell : cell_unknown();
}
