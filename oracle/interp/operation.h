// The IR operations that depend on nothing but their operands.
#pragma once

#include "backend/gpu.h"
#include "oracle/interp/latitude.h"
#include "oracle/ir/ir.h"

typedef struct {
  const Cell *frame;    // the local values; NULL for a constant expression
  uint32_t float_flags; // as in IrFunction
  bool flushes[2];
  const Generation *generation; // for the intrinsics that differ by GPU; NULL for a constant expression
  Latitude *latitude;
} IrContext;

static inline const Cell *ir_cells(const IrContext *context, const IrValue *value) {
  return value->constant ? value->constant : context->frame + value->slot;
}

// Evaluates an instruction up to OP_LAST_PURE. Returns NULL, or what undefined behaviour it has.
const char *operation_evaluate(const IrInstr *instr, const IrContext *context, Cell *result);

const struct IrOperation *operation_find_opcode(const char *name);
const struct IrOperation *operation_find_intrinsic(const char *name);
const struct IrOperation *operation_find_reduction(const char *name);

// Makes poison of what breaks the promises in `attributes`. Returns false if that breaks noundef in turn.
bool operation_apply_attributes(const IrAttributes *attributes, const IrType *type, Cell *cells);

// ---- For the tables in operation_*.c ----

enum { MAX_SCALAR_OPERANDS = 6 };

// One element of each operand.
typedef struct {
  Cell in[MAX_SCALAR_OPERANDS];
  u128 a, b, c;                // the bits of the first three
  unsigned bits;               // the width of the first
  const IrType *type, *result; // of the first operand and of the result
  uint32_t flags;
  unsigned detail;
  const IrContext *context;
} Scalars;

typedef enum {
  TAKES_INTEGERS, // its result is unknown unless every operand is defined
  TAKES_POINTERS, // it sees placed pointers too
  TAKES_FLOATS,   // it sees NaNs of unknown payload too, and obeys fast-math flags
  DIVIDES,        // like TAKES_INTEGERS, with undefined behaviour for some divisors
  DIVIDES_SIGNED,
} OperationKind;

typedef struct IrOperation {
  const char *name;
  OperationKind kind;
  Cell (*compute)(const Scalars *);
  Cell (*second)(const Scalars *); // the other field of a pair, as in uadd.with.overflow
} IrOperation;

#define DEFINE(name, ...)                                                                                    \
  static Cell name(const Scalars *s) { return __VA_ARGS__; }

static inline i128 signed_a(const Scalars *s) { return sext128(s->a, s->bits); }
static inline u128 all_ones(const Scalars *s) { return mask128(s->bits); }
static inline Cell poison_if(bool is_poison, u128 bits) { return is_poison ? cell_unknown() : cell_of(bits); }

static inline unsigned leading_zeros(u128 value, unsigned bits) {
  unsigned length = value >> 64 ? 128 - __builtin_clzll((uint64_t)(value >> 64))
                    : value     ? 64 - __builtin_clzll((uint64_t)value)
                                : 0;
  return bits - length;
}

// The result of a TAKES_FLOATS operation, after what its flags and the denormal mode leave open.
void operation_float_compute(Cell (*compute)(const Scalars *), Scalars *s, const IrInstr *instr,
                             Cell *result);
