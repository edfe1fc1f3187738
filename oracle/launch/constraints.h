// Gives the operands of inline assembly registers of their own, as its constraints ask.
#pragma once

#include "oracle/ir/ir.h"
#include "oracle/isa/effects.h"
#include "oracle/target/target.h"

typedef struct {
  const IrType *type;
  const IrValue *input; // or NULL for an output
  uint64_t first_cell;  // of an output, in the result
  unsigned reg, count;  // as effects.h numbers them; a constant has none
  bool is_early;        // an output that may be written before the inputs are read
} BoundOperand;

typedef struct {
  const char *problem; // why it cannot be run, or NULL
  VEC(BoundOperand) operands;
  bool is_clobbered[REG_END];
  const char *text; // with the registers filled in
} BoundAssembly;

BoundAssembly *constraints_bind(Arena *arena, const Target *target, const IrInstr *instr);
