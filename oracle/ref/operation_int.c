// Integer and pointer operations. The caller cuts each result to its width.
#include "oracle/ref/operation.h"

static i128 signed_a(const Scalars *s) { return sext128(s->a, s->bits); }
static i128 signed_b(const Scalars *s) { return sext128(s->b, s->bits); }
static u128 all_ones(const Scalars *s) { return mask128(s->bits); }
static u128 smallest(const Scalars *s) { return (u128)1 << (s->bits - 1); }
static Cell poison_if(bool is_poison, u128 bits) { return is_poison ? cell_unknown() : cell_of(bits); }

#define DEFINE(name, ...)                                                                                    \
  static Cell name(const Scalars *s) { return __VA_ARGS__; }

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

static unsigned leading_zeros(u128 value, unsigned bits) {
  unsigned length = value >> 64 ? 128 - __builtin_clzll((uint64_t)(value >> 64))
                    : value     ? 64 - __builtin_clzll((uint64_t)value)
                                : 0;
  return bits - length;
}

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
DEFINE(op_ptrmask, s->in[0].state != CELL_DEFINED ? cell_unknown() : (Cell){s->a & s->b, CELL_DEFINED, s->in[0].object})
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

// ---- AMDGPU's own intrinsics, which mean what their instructions mean ----------------------------------

static Cell bit_field(const Scalars *s, bool is_signed) {
  unsigned offset = s->b % s->bits, width = s->c % s->bits;
  // LLVM and the hardware differ on a width that does not fit the operand, and nothing says which is meant.
  if (s->c >= s->bits || s->b >= s->bits) return cell_unknown();
  u128 field = (is_signed ? (u128)(signed_a(s) >> offset) : s->a >> offset) & mask128(width);
  return cell_of(is_signed && width ? (u128)sext128(field, width) : field);
}

static Cell op_perm(const Scalars *s) {
  uint64_t bytes = (uint64_t)(s->a << 32 | s->b);
  uint32_t result = 0;
  for (unsigned at = 0; at < 32; at += 8) {
    unsigned pick = s->c >> at & 0xff;
    unsigned byte = pick < 8     ? bytes >> pick * 8 & 0xff
                    : pick < 12  ? (bytes >> ((pick - 8) * 16 + 15) & 1) * 0xff
                    : pick == 12 ? 0
                                 : 0xff;
    result |= byte << at;
  }
  return cell_of(result);
}

static u128 sum_of_differences(const Scalars *s, unsigned unit, bool skips_zero) {
  u128 sum = 0;
  for (unsigned at = 0; at < 32; at += unit) {
    u128 x = s->a >> at & mask128(unit), y = s->b >> at & mask128(unit);
    if (y || !skips_zero) sum += MAX(x, y) - MIN(x, y);
  }
  return sum;
}

static Cell op_lerp(const Scalars *s) {
  u128 result = 0;
  for (unsigned at = 0; at < 32; at += 8)
    result |= ((s->a >> at & 0xff) + (s->b >> at & 0xff) + (s->c >> at & 1)) / 2 << at;
  return cell_of(result);
}

static Cell dot_product(const Scalars *s, unsigned unit, bool is_signed) {
  i128 sum = is_signed ? sext128(s->c, 32) : (i128)s->c;
  for (unsigned at = 0; at < 32; at += unit)
    sum += is_signed ? sext128(s->a >> at, unit) * sext128(s->b >> at, unit)
                     : (i128)((s->a >> at & mask128(unit)) * (s->b >> at & mask128(unit)));
  i128 low = is_signed ? INT32_MIN : 0, high = is_signed ? INT32_MAX : (i128)UINT32_MAX;
  return cell_of((u128)(s->in[3].bits ? MIN(MAX(sum, low), high) : sum));
}

static Cell op_bitop3(const Scalars *s) {
  u128 result = 0;
  for (unsigned row = 0; row < 8; row++)
    if (s->in[3].bits >> row & 1)
      result |= (row & 4 ? s->a : ~s->a) & (row & 2 ? s->b : ~s->b) & (row & 1 ? s->c : ~s->c);
  return cell_of(result);
}

static u128 signed_product24(const Scalars *s) { return (u128)(sext128(s->a, 24) * sext128(s->b, 24)); }
static u128 product24(const Scalars *s) { return (s->a & 0xffffff) * (s->b & 0xffffff); }
static u128 without_sign(const Scalars *s) { return (signed_a(s) < 0 ? ~s->a : s->a) & all_ones(s); }

// clang-format off
DEFINE(op_ubfe, bit_field(s, false))
DEFINE(op_sbfe, bit_field(s, true))
DEFINE(op_mul_u24, cell_of(product24(s)))
DEFINE(op_mul_i24, cell_of(signed_product24(s)))
DEFINE(op_mulhi_u24, cell_of(product24(s) >> 32))
DEFINE(op_mulhi_i24, cell_of(signed_product24(s) >> 32))
DEFINE(op_sad_u8, cell_of(sum_of_differences(s, 8, false) + s->c))
DEFINE(op_msad_u8, cell_of(sum_of_differences(s, 8, true) + s->c))
DEFINE(op_sad_hi_u8, cell_of((sum_of_differences(s, 8, false) << 16) + s->c))
DEFINE(op_sad_u16, cell_of(sum_of_differences(s, 16, false) + s->c))
DEFINE(op_alignbyte, poison_if(s->c > 3, (s->a << 32 | s->b) >> s->c % 4 * 8))
DEFINE(op_sffbh, cell_of(without_sign(s) ? leading_zeros(without_sign(s), s->bits) : UINT32_MAX))
DEFINE(op_udot4, dot_product(s, 8, false))
DEFINE(op_sdot4, dot_product(s, 8, true))
DEFINE(op_udot8, dot_product(s, 4, false))
DEFINE(op_sdot8, dot_product(s, 4, true))
DEFINE(op_is_shared, cell_of(s->a >> 32 == LOCAL_APERTURE >> 32))
DEFINE(op_is_private, cell_of(s->a >> 32 == PRIVATE_APERTURE >> 32))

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
    {"amdgcn.ubfe", TAKES_INTEGERS, op_ubfe, NULL},
    {"amdgcn.sbfe", TAKES_INTEGERS, op_sbfe, NULL},
    {"amdgcn.perm", TAKES_INTEGERS, op_perm, NULL},
    {"amdgcn.mul.u24", TAKES_INTEGERS, op_mul_u24, NULL},
    {"amdgcn.mul.i24", TAKES_INTEGERS, op_mul_i24, NULL},
    {"amdgcn.mulhi.u24", TAKES_INTEGERS, op_mulhi_u24, NULL},
    {"amdgcn.mulhi.i24", TAKES_INTEGERS, op_mulhi_i24, NULL},
    {"amdgcn.sad.u8", TAKES_INTEGERS, op_sad_u8, NULL},
    {"amdgcn.msad.u8", TAKES_INTEGERS, op_msad_u8, NULL},
    {"amdgcn.sad.hi.u8", TAKES_INTEGERS, op_sad_hi_u8, NULL},
    {"amdgcn.sad.u16", TAKES_INTEGERS, op_sad_u16, NULL},
    {"amdgcn.lerp", TAKES_INTEGERS, op_lerp, NULL},
    {"amdgcn.alignbyte", TAKES_INTEGERS, op_alignbyte, NULL},
    {"amdgcn.sffbh", TAKES_INTEGERS, op_sffbh, NULL},
    {"amdgcn.udot4", TAKES_INTEGERS, op_udot4, NULL},
    {"amdgcn.sdot4", TAKES_INTEGERS, op_sdot4, NULL},
    {"amdgcn.udot8", TAKES_INTEGERS, op_udot8, NULL},
    {"amdgcn.sdot8", TAKES_INTEGERS, op_sdot8, NULL},
    {"amdgcn.bitop3", TAKES_INTEGERS, op_bitop3, NULL},
    {"amdgcn.is.shared", TAKES_POINTERS, op_is_shared, NULL},
    {"amdgcn.is.private", TAKES_POINTERS, op_is_private, NULL},
    {0},
};
// clang-format on
