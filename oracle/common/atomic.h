// Read-modify-write operations, which IR and the instruction set define alike.
#pragma once

#include "oracle/common/floats.h"

// The constant, IR's name, and the stem of the machine instructions.
#define ATOMIC_OPERATIONS(X)                                                                                 \
  X(EXCHANGE, "xchg", "swap")                                                                                \
  X(ADD, "add", "add")                                                                                       \
  X(SUB, "sub", "sub")                                                                                       \
  X(AND, "and", "and")                                                                                       \
  X(NAND, "nand", "")                                                                                        \
  X(OR, "or", "or")                                                                                          \
  X(XOR, "xor", "xor")                                                                                       \
  X(SMAX, "max", "smax")                                                                                     \
  X(SMIN, "min", "smin")                                                                                     \
  X(UMAX, "umax", "umax")                                                                                    \
  X(UMIN, "umin", "umin")                                                                                    \
  X(INC, "uinc_wrap", "inc")                                                                                 \
  X(DEC, "udec_wrap", "dec")                                                                                 \
  X(SUB_IF_NO_BORROW, "usub_cond", "cond_sub")                                                               \
  X(SUB_SATURATING, "usub_sat", "csub")                                                                      \
  X(COMPARE_EXCHANGE, "", "cmpswap")                                                                         \
  X(FADD, "fadd", "")                                                                                        \
  X(FSUB, "fsub", "")                                                                                        \
  X(FMAX, "fmax", "fmax")                                                                                    \
  X(FMIN, "fmin", "fmin")                                                                                    \
  X(FMAXIMUM, "fmaximum", "")                                                                                \
  X(FMINIMUM, "fminimum", "")

typedef enum {
#define CONSTANT(name, ir, machine) ATOMIC_##name,
  ATOMIC_OPERATIONS(CONSTANT)
#undef CONSTANT
      ATOMIC_OPERATION_COUNT
} AtomicOperation;

// The value that memory holds afterwards. Floating-point operations take their format from `bits`.
uint64_t atomic_apply(AtomicOperation operation, unsigned bits, uint64_t old, uint64_t operand,
                      uint64_t expected);

// A floating-point operation on each element of `format` in `bits`, so also on bfloats and on pairs.
uint64_t atomic_apply_float(AtomicOperation operation, FloatFormat format, unsigned bits, uint64_t old,
                            uint64_t operand);
