// AMDGPU's own integer intrinsics, which mean what their instructions mean.
#include "oracle/common/gpu_math.h"
#include "oracle/interp/operation.h"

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

static u128 differences(u128 fields, u128 references, unsigned unit, bool skips_zero) {
  u128 sum = 0;
  for (unsigned at = 0; at < 32; at += unit) {
    u128 x = fields >> at & mask128(unit), y = references >> at & mask128(unit);
    if (y || !skips_zero) sum += MAX(x, y) - MIN(x, y);
  }
  return sum;
}

static Cell sliding_differences(const Scalars *s, bool skips_zero) {
  u128 result = 0;
  for (unsigned i = 0; i < 4; i++)
    result |= ((differences(s->a >> 8 * i, s->b, 8, skips_zero) + (s->c >> 16 * i)) & 0xffff) << 16 * i;
  return cell_of(result);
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

// Before each factor comes whether it is signed.
static Cell mixed_dot_product(const Scalars *s, unsigned unit) {
  i128 sum = sext128(s->in[4].bits, 32);
  for (unsigned at = 0; at < 32; at += unit) {
    i128 product = 1;
    for (const Cell *factor = &s->in[1]; factor < &s->in[4]; factor += 2)
      product *=
          factor[-1].bits ? sext128(factor->bits >> at, unit) : (i128)(factor->bits >> at & mask128(unit));
    sum += product;
  }
  return cell_of((u128)(s->in[5].bits ? MIN(MAX(sum, INT32_MIN), INT32_MAX) : sum));
}

static Cell shift_into_bytes(const Scalars *s, int lowest) {
  u128 result = 0;
  for (unsigned i = 0; i < 2; i++) {
    i128 value = sext128(s->in[i].bits, 32) >> s->c % 32;
    result |= (u128)(uint8_t)MIN(MAX(value, lowest), lowest + UINT8_MAX) << 8 * i;
  }
  return cell_of(result);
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
DEFINE(op_sad_u8, cell_of(differences(s->a, s->b, 8, false) + s->c))
DEFINE(op_msad_u8, cell_of(differences(s->a, s->b, 8, true) + s->c))
DEFINE(op_sad_hi_u8, cell_of((differences(s->a, s->b, 8, false) << 16) + s->c))
DEFINE(op_sad_u16, cell_of(differences(s->a, s->b, 16, false) + s->c))
DEFINE(op_alignbyte, poison_if(s->c > 3, (s->a << 32 | s->b) >> s->c % 4 * 8))
DEFINE(op_sffbh, cell_of(without_sign(s) ? leading_zeros(without_sign(s), s->bits) : UINT32_MAX))
DEFINE(op_udot4, dot_product(s, 8, false))
DEFINE(op_sdot4, dot_product(s, 8, true))
DEFINE(op_udot8, dot_product(s, 4, false))
DEFINE(op_sdot8, dot_product(s, 4, true))
DEFINE(op_sudot4, mixed_dot_product(s, 8))
DEFINE(op_sudot8, mixed_dot_product(s, 4))
DEFINE(op_qsad, sliding_differences(s, false))
DEFINE(op_mqsad, sliding_differences(s, true))
DEFINE(op_ashr_pk_i8, shift_into_bytes(s, INT8_MIN))
DEFINE(op_ashr_pk_u8, shift_into_bytes(s, 0))
DEFINE(op_prng, cell_of(gpu_math_random((uint32_t)s->a)))
DEFINE(op_is_shared, cell_of(s->a >> 32 == LOCAL_APERTURE >> 32))
DEFINE(op_is_private, cell_of(s->a >> 32 == PRIVATE_APERTURE >> 32))

const IrOperation amdgcn_operations[] = {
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
    {"amdgcn.sudot4", TAKES_INTEGERS, op_sudot4, NULL},
    {"amdgcn.sudot8", TAKES_INTEGERS, op_sudot8, NULL},
    {"amdgcn.qsad.pk.u16.u8", TAKES_INTEGERS, op_qsad, NULL},
    {"amdgcn.mqsad.pk.u16.u8", TAKES_INTEGERS, op_mqsad, NULL},
    {"amdgcn.ashr.pk.i8.i32", TAKES_INTEGERS, op_ashr_pk_i8, NULL},
    {"amdgcn.ashr.pk.u8.i32", TAKES_INTEGERS, op_ashr_pk_u8, NULL},
    {"amdgcn.prng.b32", TAKES_INTEGERS, op_prng, NULL},
    {"amdgcn.bitop3", TAKES_INTEGERS, op_bitop3, NULL},
    {"amdgcn.is.shared", TAKES_POINTERS, op_is_shared, NULL},
    {"amdgcn.is.private", TAKES_POINTERS, op_is_private, NULL},
    {0},
};
// clang-format on
