// Integer and pointer operations. The caller cuts each result to its width.
#include "oracle/interp/operation.h"

static i128 signed_b(const Scalars *s) { return sext128(s->b, s->bits); }
static u128 smallest(const Scalars *s) { return (u128)1 << (s->bits - 1); }

// Defines unsigned_NAME_overflows and signed_NAME_overflows.
#define DEFINE_OVERFLOWS(name)                                                                               \
  static Cell unsigned_##name##_overflows(const Scalars *s) {                                                \
    u128 result;                                                                                             \
    return cell_of(__builtin_##name##_overflow(s->a, s->b, &result) || result > all_ones(s));                \
  }                                                                                                          \
  static Cell signed_##name##_overflows(const Scalars *s) {                                                  \
    i128 result;                                                                                             \
    return cell_of(__builtin_##name##_overflow(signed_a(s), signed_b(s), &result) ||                         \
                   result != sext128((u128)result, s->bits));                                                \
  }                                                                                                          \
  static bool name##_breaks_flags(const Scalars *s) {                                                        \
    return (s->flags & IR_NUW && unsigned_##name##_overflows(s).bits) ||                                     \
           (s->flags & IR_NSW && signed_##name##_overflows(s).bits);                                         \
  }

DEFINE_OVERFLOWS(add)
DEFINE_OVERFLOWS(sub)
DEFINE_OVERFLOWS(mul)

static bool shift_is_too_far(const Scalars *s) { return s->b >= s->bits; }
static bool shl_loses_unsigned(const Scalars *s) { return (s->a << s->b & all_ones(s)) >> s->b != s->a; }
static bool shl_loses_signed(const Scalars *s) {
  return sext128(s->a << s->b, s->bits) >> s->b != signed_a(s);
}
static bool shr_is_inexact(const Scalars *s) { return s->flags & IR_EXACT && s->a & mask128((unsigned)s->b); }
static u128 signed_limit(const Scalars *s) { return signed_a(s) < 0 ? smallest(s) : smallest(s) - 1; }

static unsigned ones(u128 value) {
  return __builtin_popcountll((uint64_t)value) + __builtin_popcountll((uint64_t)(value >> 64));
}

static u128 reverse(u128 value, unsigned bits, unsigned unit) {
  u128 reversed = 0;
  for (unsigned at = 0; at < bits; at += unit) reversed = reversed << unit | (value >> at & mask128(unit));
  return reversed;
}

// The high half of a:b shifted left by `count`, from 0 to the width.
static u128 funnel(const Scalars *s, unsigned count) {
  return count == 0 ? s->a : count == s->bits ? s->b : s->a << count | s->b >> (s->bits - count);
}

// clang-format off
DEFINE(op_add, poison_if(add_breaks_flags(s), s->a + s->b))
DEFINE(op_sub, poison_if(sub_breaks_flags(s), s->a - s->b))
DEFINE(op_mul, poison_if(mul_breaks_flags(s), s->a * s->b))
DEFINE(op_udiv, poison_if(s->flags & IR_EXACT && s->a % s->b, s->a / s->b))
DEFINE(op_sdiv, poison_if(s->flags & IR_EXACT && signed_a(s) % signed_b(s), (u128)(signed_a(s) / signed_b(s))))
DEFINE(op_urem, cell_of(s->a % s->b))
DEFINE(op_srem, cell_of((u128)(signed_a(s) % signed_b(s))))
DEFINE(op_and, cell_of(s->a & s->b))
DEFINE(op_or, poison_if(s->flags & IR_DISJOINT && s->a & s->b, s->a | s->b))
DEFINE(op_xor, cell_of(s->a ^ s->b))
DEFINE(op_shl, shift_is_too_far(s) ? cell_unknown()
       : poison_if((s->flags & IR_NUW && shl_loses_unsigned(s)) || (s->flags & IR_NSW && shl_loses_signed(s)), s->a << s->b))
DEFINE(op_lshr, shift_is_too_far(s) ? cell_unknown() : poison_if(shr_is_inexact(s), s->a >> s->b))
DEFINE(op_ashr, shift_is_too_far(s) ? cell_unknown() : poison_if(shr_is_inexact(s), (u128)(signed_a(s) >> s->b)))
DEFINE(op_trunc, poison_if((s->flags & IR_NUW && s->a > mask128(s->result->bits)) ||
                           (s->flags & IR_NSW && sext128(s->a, s->result->bits) != signed_a(s)), s->a))
DEFINE(op_zext, poison_if(s->flags & IR_NNEG && signed_a(s) < 0, s->a))
DEFINE(op_sext, cell_of((u128)signed_a(s)))
DEFINE(op_bits, cell_of(s->a))
DEFINE(op_same, s->in[0])

DEFINE(op_smin, cell_of(signed_a(s) < signed_b(s) ? s->a : s->b))
DEFINE(op_smax, cell_of(signed_a(s) > signed_b(s) ? s->a : s->b))
DEFINE(op_umin, cell_of(MIN(s->a, s->b)))
DEFINE(op_umax, cell_of(MAX(s->a, s->b)))
DEFINE(op_abs, poison_if(s->b && s->a == smallest(s), signed_a(s) < 0 ? -s->a : s->a))
DEFINE(op_ucmp, cell_of((u128)((s->a > s->b) - (s->a < s->b))))
DEFINE(op_scmp, cell_of((u128)((signed_a(s) > signed_b(s)) - (signed_a(s) < signed_b(s)))))
DEFINE(op_ctpop, cell_of(ones(s->a)))
DEFINE(op_ctlz, poison_if(s->b && !s->a, leading_zeros(s->a, s->bits)))
DEFINE(op_cttz, poison_if(s->b && !s->a, ones((s->a - 1) & ~s->a & all_ones(s))))
DEFINE(op_bswap, cell_of(reverse(s->a, s->bits, 8)))
DEFINE(op_bitreverse, cell_of(reverse(s->a, s->bits, 1)))
DEFINE(op_fshl, cell_of(funnel(s, (unsigned)(s->c % s->bits))))
DEFINE(op_fshr, cell_of(funnel(s, s->bits - (unsigned)(s->c % s->bits))))
DEFINE(op_uadd_sat, cell_of(unsigned_add_overflows(s).bits ? all_ones(s) : s->a + s->b))
DEFINE(op_usub_sat, cell_of(s->a < s->b ? 0 : s->a - s->b))
DEFINE(op_sadd_sat, cell_of(signed_add_overflows(s).bits ? signed_limit(s) : s->a + s->b))
DEFINE(op_ssub_sat, cell_of(signed_sub_overflows(s).bits ? signed_limit(s) : s->a - s->b))
DEFINE(op_ushl_sat, shift_is_too_far(s) ? cell_unknown() : cell_of(shl_loses_unsigned(s) ? all_ones(s) : s->a << s->b))
DEFINE(op_sshl_sat, shift_is_too_far(s) ? cell_unknown() : cell_of(shl_loses_signed(s) ? signed_limit(s) : s->a << s->b))
DEFINE(op_ptrmask, s->in[0].state != CELL_DEFINED ? cell_unknown() : cell_pointer(s->a & s->b, CELL_DEFINED, s->in[0].object))
// clang-format on

static Cell op_icmp(const Scalars *s) {
  enum { EQUAL = 32, NOT_EQUAL, UNSIGNED_GREATER, SIGNED_GREATER = 38 };
  // Addresses that the compiler chooses can be compared only within one object.
  bool is_placed = s->in[0].state == CELL_PLACED || s->in[1].state == CELL_PLACED;
  if (is_placed && (s->in[0].object != s->in[1].object || s->detail > NOT_EQUAL)) return cell_unknown();
  if (s->flags & IR_SAMESIGN && (s->a ^ s->b) & smallest(s)) return cell_unknown();
  if (s->detail <= NOT_EQUAL) return cell_of((s->a == s->b) == (s->detail == EQUAL));
  bool less = s->detail >= SIGNED_GREATER ? signed_a(s) < signed_b(s) : s->a < s->b, equal = s->a == s->b;
  const bool outcomes[] = {!less && !equal, !less, less, less || equal};
  return cell_of(outcomes[(s->detail - UNSIGNED_GREATER) % 4]);
}

static uint64_t aperture(AddressSpace space) {
  return space == SPACE_LOCAL ? LOCAL_APERTURE : space == SPACE_PRIVATE ? PRIVATE_APERTURE : 0;
}

// The null pointer of the local and private spaces is all ones, and a cast keeps null null.
static Cell op_addrspacecast(const Scalars *s) {
  AddressSpace from = s->type->space, to = s->result->space;
  Cell pointer = s->in[0];
  if (from == SPACE_REGION || to == SPACE_REGION || MAX(from, to) > SPACE_CONSTANT_32) return cell_unknown();
  if (aperture(from) && to == SPACE_FLAT) {
    pointer.bits = pointer.bits == UINT32_MAX ? 0 : pointer.bits | aperture(from);
    return pointer;
  }
  if (aperture(to) && from == SPACE_FLAT && !pointer.bits) return cell_of(UINT32_MAX);
  uint64_t high = (uint64_t)pointer.bits >> 32 << 32;
  bool is_in_aperture = high == LOCAL_APERTURE || high == PRIVATE_APERTURE;
  bool fits = !aperture(from) && (aperture(to)              ? high == aperture(to)
                                  : to == SPACE_CONSTANT_32 ? !high
                                                            : !is_in_aperture);
  return fits ? pointer : cell_unknown();
}

// clang-format off
const IrOperation int_opcodes[] = {
    {"add", TAKES_INTEGERS, op_add, NULL},
    {"sub", TAKES_INTEGERS, op_sub, NULL},
    {"mul", TAKES_INTEGERS, op_mul, NULL},
    {"and", TAKES_INTEGERS, op_and, NULL},
    {"or", TAKES_INTEGERS, op_or, NULL},
    {"xor", TAKES_INTEGERS, op_xor, NULL},
    {"shl", TAKES_INTEGERS, op_shl, NULL},
    {"lshr", TAKES_INTEGERS, op_lshr, NULL},
    {"ashr", TAKES_INTEGERS, op_ashr, NULL},
    {"udiv", DIVIDES, op_udiv, NULL},
    {"urem", DIVIDES, op_urem, NULL},
    {"sdiv", DIVIDES_SIGNED, op_sdiv, NULL},
    {"srem", DIVIDES_SIGNED, op_srem, NULL},
    {"trunc", TAKES_INTEGERS, op_trunc, NULL},
    {"zext", TAKES_INTEGERS, op_zext, NULL},
    {"sext", TAKES_INTEGERS, op_sext, NULL},
    {"ptrtoint", TAKES_INTEGERS, op_bits, NULL},
    {"inttoptr", TAKES_INTEGERS, op_bits, NULL},
    {"icmp", TAKES_POINTERS, op_icmp, NULL},
    {"addrspacecast", TAKES_POINTERS, op_addrspacecast, NULL},
    {"freeze", TAKES_POINTERS, op_same, NULL},
    {0},
};

const IrOperation int_intrinsics[] = {
    {"smin", TAKES_INTEGERS, op_smin, NULL},
    {"smax", TAKES_INTEGERS, op_smax, NULL},
    {"umin", TAKES_INTEGERS, op_umin, NULL},
    {"umax", TAKES_INTEGERS, op_umax, NULL},
    {"abs", TAKES_INTEGERS, op_abs, NULL},
    {"ucmp", TAKES_INTEGERS, op_ucmp, NULL},
    {"scmp", TAKES_INTEGERS, op_scmp, NULL},
    {"ctpop", TAKES_INTEGERS, op_ctpop, NULL},
    {"ctlz", TAKES_INTEGERS, op_ctlz, NULL},
    {"cttz", TAKES_INTEGERS, op_cttz, NULL},
    {"bswap", TAKES_INTEGERS, op_bswap, NULL},
    {"bitreverse", TAKES_INTEGERS, op_bitreverse, NULL},
    {"fshl", TAKES_INTEGERS, op_fshl, NULL},
    {"fshr", TAKES_INTEGERS, op_fshr, NULL},
    {"uadd.sat", TAKES_INTEGERS, op_uadd_sat, NULL},
    {"usub.sat", TAKES_INTEGERS, op_usub_sat, NULL},
    {"sadd.sat", TAKES_INTEGERS, op_sadd_sat, NULL},
    {"ssub.sat", TAKES_INTEGERS, op_ssub_sat, NULL},
    {"ushl.sat", TAKES_INTEGERS, op_ushl_sat, NULL},
    {"sshl.sat", TAKES_INTEGERS, op_sshl_sat, NULL},
    {"uadd.with.overflow", TAKES_INTEGERS, op_add, unsigned_add_overflows},
    {"sadd.with.overflow", TAKES_INTEGERS, op_add, signed_add_overflows},
    {"usub.with.overflow", TAKES_INTEGERS, op_sub, unsigned_sub_overflows},
    {"ssub.with.overflow", TAKES_INTEGERS, op_sub, signed_sub_overflows},
    {"umul.with.overflow", TAKES_INTEGERS, op_mul, unsigned_mul_overflows},
    {"smul.with.overflow", TAKES_INTEGERS, op_mul, signed_mul_overflows},
    {"expect", TAKES_INTEGERS, op_bits, NULL},
    {"ptrmask", TAKES_POINTERS, op_ptrmask, NULL},
    {0},
};
// clang-format on
