#include "oracle/common/atomic.h"

#include <math.h>

static uint64_t apply_float(AtomicOperation operation, FloatFormat format, uint64_t old, uint64_t operand) {
  double a = float_decode(format, old), b = float_decode(format, operand);
  return float_encode(format, operation == ATOMIC_FADD   ? a + b
                              : operation == ATOMIC_FSUB ? a - b
                              : operation == ATOMIC_FMAX ? fmax(a, b)
                                                         : fmin(a, b));
}

uint64_t atomic_apply(AtomicOperation operation, unsigned bits, uint64_t old, uint64_t operand,
                      uint64_t expected) {
  if (operation >= ATOMIC_FADD)
    return apply_float(operation,
                       bits == 64   ? FLOAT_DOUBLE
                       : bits == 32 ? FLOAT_SINGLE
                                    : FLOAT_HALF,
                       old, operand);
  bool signed_less = sext64(old, bits) < sext64(operand, bits);
  const uint64_t results[ATOMIC_FADD] = {
      [ATOMIC_EXCHANGE] = operand,
      [ATOMIC_ADD] = old + operand,
      [ATOMIC_SUB] = old - operand,
      [ATOMIC_AND] = old & operand,
      [ATOMIC_NAND] = ~(old & operand),
      [ATOMIC_OR] = old | operand,
      [ATOMIC_XOR] = old ^ operand,
      [ATOMIC_SMAX] = signed_less ? operand : old,
      [ATOMIC_SMIN] = signed_less ? old : operand,
      [ATOMIC_UMAX] = MAX(old, operand),
      [ATOMIC_UMIN] = MIN(old, operand),
      [ATOMIC_INC] = old >= operand ? 0 : old + 1,
      [ATOMIC_DEC] = old == 0 || old > operand ? operand : old - 1,
      [ATOMIC_SUB_IF_NO_BORROW] = old >= operand ? old - operand : old,
      [ATOMIC_SUB_SATURATING] = old >= operand ? old - operand : 0,
      [ATOMIC_COMPARE_EXCHANGE] = old == expected ? operand : old,
  };
  return results[operation] & mask64(bits);
}
