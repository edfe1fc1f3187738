#include "oracle/common/atomic.h"

#include <math.h>

static double combine_floats(AtomicOperation operation, double a, double b) {
  if (operation == ATOMIC_FADD) return a + b;
  if (operation == ATOMIC_FSUB) return a - b;
  if (isnan(a) || isnan(b)) return operation >= ATOMIC_FMAXIMUM ? NAN : isnan(a) ? b : a;
  bool is_less = a < b || (a == b && signbit(a));
  return is_less == (operation == ATOMIC_FMIN || operation == ATOMIC_FMINIMUM) ? a : b;
}

uint64_t atomic_apply_float(AtomicOperation operation, FloatFormat format, unsigned bits, uint64_t old,
                            uint64_t operand) {
  unsigned width = float_layouts[format].bits;
  uint64_t result = 0;
  for (unsigned at = 0; at < bits; at += width)
    result |= float_encode(format, combine_floats(operation, float_decode(format, old >> at & mask64(width)),
                                                  float_decode(format, operand >> at & mask64(width))))
              << at;
  return result;
}

uint64_t atomic_apply(AtomicOperation operation, unsigned bits, uint64_t old, uint64_t operand,
                      uint64_t expected) {
  if (operation >= ATOMIC_FADD)
    return atomic_apply_float(operation,
                              bits == 64   ? FLOAT_DOUBLE
                              : bits == 32 ? FLOAT_SINGLE
                                           : FLOAT_HALF,
                              bits, old, operand);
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
