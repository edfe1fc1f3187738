// Integer and bitwise instructions.
#include "oracle/common/gpu_math.h"
#include "oracle/isa/table.h"

static unsigned shift_count(const Alu *s, i128 count) { return (unsigned)count & (s->bits - 1); }
static i128 shifted_left(i128 value, unsigned count) { return (i128)((u128)value << count); }
static i128 distance(i128 a, i128 b) { return a > b ? a - b : b - a; }

// The low 24 bits, extended as the operand's type is.
static i128 low24(const Alu *s, i128 value) {
  return s->detail ? sext128((u128)value, 24) : value & 0xffffff;
}

static i128 bit_field(const Alu *s, unsigned offset, unsigned width) {
  i128 field = s->a >> offset;
  if (width >= s->bits) return field;
  return !width ? 0 : s->detail ? sext128((u128)field, width) : field & (i128)mask128(width);
}

INTEGER_OPERATION(reverse_bits) {
  uint64_t reversed = 0;
  for (unsigned i = 0; i < s->bits; i++) reversed = reversed << 1 | (s->raw[0] >> i & 1);
  return reversed;
}

// Counts from the top down to the first bit that differs from the sign, which for unsigned types is zero.
INTEGER_OPERATION(find_high_bit) {
  uint64_t different = (uint64_t)(s->a < 0 ? ~s->a : s->a);
  return different ? __builtin_clzll(different) - (64 - (int)s->bits) : -1;
}

INTEGER_OPERATION(permute_bytes) {
  uint64_t data = s->raw[0] << 32 | s->raw[1], result = 0;
  for (int byte = 3; byte >= 0; byte--) {
    unsigned selector = s->raw[2] >> 8 * byte & 0xff;
    bool is_sign = selector >= 8 && selector < 12;
    bool all_ones = is_sign ? data >> (16 * (selector - 7) - 1) & 1 : selector > 12;
    result = result << 8 | (selector < 8 ? data >> 8 * selector & 0xff : all_ones ? 0xff : 0);
  }
  return result;
}

// The sum always saturates, and the clamp modifier makes zero of a negative result.
INTEGER_OPERATION(bounded_sum) {
  i128 lowest = s->is_signed ? -((i128)1 << (s->bits - 1)) : 0;
  i128 sum = MIN(MAX(s->a + s->b, lowest), lowest + (i128)mask128(s->bits));
  i128 result = s->detail ? MAX(sum, s->c) : MIN(sum, s->c);
  return s->modifiers->flags & MOD_CLAMP ? MAX(result, 0) : result;
}

INTEGER_OPERATION(truth_table) {
  uint64_t result = 0;
  for (unsigned bit = 0; bit < s->bits; bit++) {
    unsigned row = (s->raw[0] >> bit & 1) << 2 | (s->raw[1] >> bit & 1) << 1 | (s->raw[2] >> bit & 1);
    result |= (uint64_t)(s->modifiers->table >> row & 1) << bit;
  }
  return result;
}

static i128 field(uint64_t word, unsigned index, unsigned bits, bool is_signed) {
  return is_signed ? (i128)sext64(word >> index * bits, bits) : (i128)(word >> index * bits & mask64(bits));
}

enum { FIELD_BITS = 0xff, SIGNED = 0x100, SIGNED_BY_NEG = 0x200, SKIPS_ZERO = 0x400, TO_HIGH_HALF = 0x800 };

INTEGER_OPERATION(dot_product) {
  unsigned bits = s->detail & FIELD_BITS;
  int64_t signs = s->detail & SIGNED ? 3 : s->detail & SIGNED_BY_NEG ? s->modifiers->neg_lo : 0;
  i128 sum = s->c;
  for (unsigned i = 0; i < 32 / bits; i++)
    sum += field(s->raw[0], i, bits, signs & 1) * field(s->raw[1], i, bits, signs & 2);
  return sum;
}

static i128 distances(uint64_t fields, uint64_t references, unsigned detail) {
  unsigned bits = detail & FIELD_BITS;
  i128 sum = 0;
  for (unsigned i = 0; i < 32 / bits; i++) {
    i128 reference = field(references, i, bits, false);
    if (reference || !(detail & SKIPS_ZERO)) sum += distance(field(fields, i, bits, false), reference);
  }
  return sum;
}

INTEGER_OPERATION(sum_of_distances) {
  return shifted_left(distances(s->raw[0], s->raw[1], s->detail), s->detail & TO_HIGH_HALF ? 16 : 0) + s->c;
}

// Four sums, each from one byte further on.
INTEGER_OPERATION(sliding_distances) {
  uint64_t result = 0;
  for (unsigned i = 0; i < 4; i++) {
    i128 sum = distances(s->raw[0] >> 8 * i, s->raw[1], s->detail) + field(s->raw[2], i, 16, false);
    result |= (uint64_t)(s->modifiers->flags & MOD_CLAMP ? MIN(sum, 0xffff) : sum & 0xffff) << 16 * i;
  }
  return result;
}

INTEGER_OPERATION(average_bytes) {
  i128 result = 0;
  for (unsigned i = 0; i < 4; i++)
    result |= (field(s->raw[0], i, 8, false) + field(s->raw[1], i, 8, false) +
               (field(s->raw[2], i, 8, false) & 1)) >>
              1 << 8 * i;
  return result;
}

INTEGER_OPERATION(saturate_bytes) {
  i128 low = field(s->raw[0], 0, 16, true), high = field(s->raw[0], 1, 16, true);
  return MIN(MAX(low, 0), 255) | MIN(MAX(high, 0), 255) << 8;
}

INTEGER_OPERATION(replicate_bits) {
  uint64_t result = 0;
  for (unsigned i = 0; i < 32; i++) result |= (s->raw[0] >> i & 1) * 3 << 2 * i;
  return result;
}

INTEGER_OPERATION(whole_quads) {
  uint64_t result = 0;
  for (unsigned quad = 0; quad < s->bits; quad += 4) result |= s->raw[0] >> quad & 15 ? 15ull << quad : 0;
  return result;
}

INTEGER_OPERATION(bit_for_each_quad) {
  uint64_t result = 0;
  for (unsigned quad = 0; quad < s->bits / 4; quad++)
    result |= (uint64_t)((s->raw[0] >> 4 * quad & 15) != 0) << quad;
  return result;
}

// The carry is bit 64, which for signed operands is the sign.
INTEGER_OPERATION(multiply_wide) {
  i128 sum = s->a * s->b + s->c;
  s->flag = sum >> 64 & 1;
  return sum;
}

INTEGER_OPERATION(absolute_difference) {
  i128 wrapped = sext128((u128)(s->a - s->b), 32);
  return distance(wrapped, 0);
}

// clang-format off
INTEGER(move, s->a)
INTEGER(add, s->a + s->b + s->c)
INTEGER(add_with_scc, s->a + s->b + s->flag)
INTEGER(subtract, s->a - s->b - s->c)
INTEGER(subtract_with_scc, s->a - s->b - s->flag)
INTEGER(multiply, (i128)((u128)s->a * (u128)s->b) + s->c)
INTEGER(multiply_high, s->a * s->b >> 32)
INTEGER(multiply24, low24(s, s->a) * low24(s, s->b) + s->c)
INTEGER(multiply24_high, low24(s, s->a) * low24(s, s->b) >> 32)
INTEGER(absolute, distance(s->a, 0))
INTEGER(minimum, s->flag = s->a < s->b, MIN(s->a, s->b))
INTEGER(maximum, s->flag = s->a > s->b, MAX(s->a, s->b))
INTEGER(minimum3, MIN(MIN(s->a, s->b), s->c))
INTEGER(maximum3, MAX(MAX(s->a, s->b), s->c))
INTEGER(median, MAX(MIN(s->a, s->b), MIN(MAX(s->a, s->b), s->c)))
INTEGER(min_then_max, MAX(MIN(s->a, s->b), s->c))
INTEGER(max_then_min, MIN(MAX(s->a, s->b), s->c))
INTEGER(bit_and, s->a & s->b)
INTEGER(bit_or, s->a | s->b | s->c)
INTEGER(bit_xor, s->a ^ s->b ^ s->c)
INTEGER(bit_not, ~s->a)
INTEGER(and_not, s->a & ~s->b)
INTEGER(or_not, s->a | ~s->b)
INTEGER(not_and, ~s->a & s->b)
INTEGER(not_or, ~s->a | s->b)
INTEGER(nand, ~(s->a & s->b))
INTEGER(nor, ~(s->a | s->b))
INTEGER(xnor, ~(s->a ^ s->b))
INTEGER(and_or, (s->a & s->b) | s->c)
INTEGER(xor_add, (s->a ^ s->b) + s->c)
INTEGER(bit_select, (s->a & s->b) | (~s->a & s->c))
INTEGER(shift_left, shifted_left(s->a, shift_count(s, s->b)))
INTEGER(shift_right, s->a >> shift_count(s, s->b))
INTEGER(shift_add, shifted_left(s->a, shift_count(s, s->b)) + s->c)
INTEGER(shift_add64, shifted_left(s->a, (s->b & 7) > 4 ? 0 : s->b & 7) + s->c)
INTEGER(fixed_shift_add, shifted_left(s->a, s->detail) + s->b)
INTEGER(shift_or, shifted_left(s->a, shift_count(s, s->b)) | s->c)
INTEGER(add_shift, shifted_left(s->a + s->b, shift_count(s, s->c)))
INTEGER(shift_right_by_third, s->a >> shift_count(s, s->c))
INTEGER(align_bits, (s->a << 32 | s->b) >> (s->c & 31))
INTEGER(align_bytes, (s->a << 32 | s->b) >> (s->c & 3) * 8)
INTEGER(vector_field, bit_field(s, s->b & 31, s->c & 31))
INTEGER(scalar_field, bit_field(s, shift_count(s, s->b), s->b >> 16 & 0x7f))
INTEGER(field_mask, shifted_left((i128)mask64((unsigned)s->a & (s->detail - 1)), (unsigned)s->b & (s->detail - 1)))
INTEGER(count_ones, __builtin_popcountll(s->raw[0]) + s->b)
INTEGER(count_zeros, s->bits - (unsigned)__builtin_popcountll(s->raw[0]))
INTEGER(count_lower_lanes, __builtin_popcountll(s->raw[0] & mask64(s->lane) >> s->detail) + s->b)
INTEGER(find_low_bit, s->raw[0] ? __builtin_ctzll(s->raw[0]) : -1)
INTEGER(find_low_zero, ~s->raw[0] & mask64(s->bits) ? __builtin_ctzll(~s->raw[0]) : -1)
INTEGER(next_random, gpu_math_random((uint32_t)s->a))
INTEGER(test_bit, (s->a >> shift_count(s, s->b) & 1) == s->detail)
INTEGER(set_bit, s->b | shifted_left(1, (unsigned)s->a & (s->detail - 1)))
INTEGER(clear_bit, s->b & ~shifted_left(1, (unsigned)s->a & (s->detail - 1)))
INTEGER(select_by_scc, s->flag ? s->a : s->b)
INTEGER(select_by_mask, s->c ? s->b : s->a)
INTEGER(pack_halves, field(s->raw[0], s->detail & 1, 16, false) | field(s->raw[1], s->detail >> 1, 16, false) << 16)

#define ROW ALU_ROW
#define LOGIC(gpus, name, function) ROW(gpus, name, "b32 b64", "t=tt", function, ALU_SCC_NONZERO, 0)
#define SAVE_EXEC(gpus, name, function) ROW(gpus, name, "b32 b64", "t=tt", function, ALU_SCC_NONZERO | ALU_SAVES_EXEC, 0)
// Before gfx9 these have the names that the forms without a carry-out have later.
#define WITH_CARRY_OUT(stem, function, flags)                                                                \
  ROW(GPUS_UNTIL(GFX7), stem "_i32", "", "um=uu", function, ALU_CARRIES | (flags), 0),                       \
  ROW(GPUS_ONLY(GFX8), stem "_u32", "", "um=uu", function, ALU_CARRIES | (flags), 0),                        \
  ROW(GPUS_UNTIL(GFX7) | GPUS_FROM(GFX9), stem "_co_u32", "", "um=uu", function, ALU_CARRIES | (flags), 0)

const AluRow isa_integer_rows[] = {
    // Scalar
    ROW(GPUS_ALL, "s_mov_%", "b32 b64", "t=t", move, 0, 0),
    ROW(GPUS_ALL, "s_movk_i32 s_sext_i32_i16", "", "i=S", move, 0, 0),
    ROW(GPUS_ALL, "s_sext_i32_i8", "", "i=Y", move, 0, 0),
    ROW(GPUS_ALL, "s_cmov_%", "b32 b64", "t=tt", select_by_scc, ALU_READS_SCC | ALU_ACCUMULATES, 0),
    ROW(GPUS_ALL, "s_cmovk_i32", "", "i=Si", select_by_scc, ALU_READS_SCC | ALU_ACCUMULATES, 0),
    ROW(GPUS_ALL, "s_cselect_%", "b32 b64", "t=tt", select_by_scc, ALU_READS_SCC, 0),
    ROW(GPUS_ALL, "s_add_% s_add_co_%", "u32 i32", "t=tt", add, ALU_CARRIES, 0),
    ROW(GPUS_ALL, "s_sub_% s_sub_co_%", "u32 i32", "t=tt", subtract, ALU_CARRIES, 0),
    ROW(GPUS_ALL, "s_addc_u32 s_add_co_ci_u32", "", "u=uu", add_with_scc, ALU_READS_SCC | ALU_CARRIES, 0),
    ROW(GPUS_ALL, "s_subb_u32 s_sub_co_ci_u32", "", "u=uu", subtract_with_scc, ALU_READS_SCC | ALU_CARRIES, 0),
    ROW(GPUS_ALL, "s_addk_i32 s_addk_co_i32", "", "i=Si", add, ALU_ACCUMULATES | ALU_CARRIES, 0),
    ROW(GPUS_FROM(GFX12), "s_add_nc_u64", "", "U=UU", add, 0, 0),
    ROW(GPUS_FROM(GFX12), "s_sub_nc_u64", "", "U=UU", subtract, 0, 0),
    ROW(GPUS_ALL, "s_mul_%", "i32 u64", "t=tt", multiply, 0, 0),
    ROW(GPUS_ALL, "s_mulk_i32", "", "i=Si", multiply, ALU_ACCUMULATES, 0),
    ROW(GPUS_ALL, "s_mul_hi_% v_mul_hi_%", "u32 i32", "t=tt", multiply_high, 0, 0),
    ROW(GPUS_ALL, "s_min_%", "u32 i32", "t=tt", minimum, ALU_SETS_FLAG, 0),
    ROW(GPUS_ALL, "s_max_%", "u32 i32", "t=tt", maximum, ALU_SETS_FLAG, 0),
    ROW(GPUS_ALL, "s_abs_i32", "", "i=i", absolute, ALU_SCC_NONZERO, 0),
    ROW(GPUS_ALL, "s_absdiff_i32", "", "i=ii", absolute_difference, ALU_SCC_NONZERO, 0),
    LOGIC(GPUS_ALL, "s_and_%", bit_and),
    LOGIC(GPUS_ALL, "s_or_%", bit_or),
    LOGIC(GPUS_ALL, "s_xor_%", bit_xor),
    LOGIC(GPUS_ALL, "s_andn2_% s_and_not1_%", and_not),
    LOGIC(GPUS_ALL, "s_orn2_% s_or_not1_%", or_not),
    LOGIC(GPUS_ALL, "s_nand_%", nand),
    LOGIC(GPUS_ALL, "s_nor_%", nor),
    LOGIC(GPUS_ALL, "s_xnor_%", xnor),
    SAVE_EXEC(GPUS_ALL, "s_and_saveexec_%", bit_and),
    SAVE_EXEC(GPUS_ALL, "s_or_saveexec_%", bit_or),
    SAVE_EXEC(GPUS_ALL, "s_xor_saveexec_%", bit_xor),
    SAVE_EXEC(GPUS_ALL, "s_andn2_saveexec_% s_and_not1_saveexec_%", and_not),
    SAVE_EXEC(GPUS_ALL, "s_orn2_saveexec_% s_or_not1_saveexec_%", or_not),
    SAVE_EXEC(GPUS_FROM(GFX9), "s_andn1_saveexec_% s_and_not0_saveexec_%", not_and),
    SAVE_EXEC(GPUS_FROM(GFX9), "s_orn1_saveexec_% s_or_not0_saveexec_%", not_or),
    SAVE_EXEC(GPUS_ALL, "s_nand_saveexec_%", nand),
    SAVE_EXEC(GPUS_ALL, "s_nor_saveexec_%", nor),
    SAVE_EXEC(GPUS_ALL, "s_xnor_saveexec_%", xnor),
    ROW(GPUS_FROM(GFX9), "s_andn1_wrexec_% s_and_not0_wrexec_%", "b32 b64", "t=tt", not_and, ALU_SCC_NONZERO | ALU_SAVES_EXEC | ALU_WRITES_EXEC, 0),
    ROW(GPUS_FROM(GFX9), "s_andn2_wrexec_% s_and_not1_wrexec_%", "b32 b64", "t=tt", and_not, ALU_SCC_NONZERO | ALU_SAVES_EXEC | ALU_WRITES_EXEC, 0),
    ROW(GPUS_ALL, "s_not_%", "b32 b64", "t=t", bit_not, ALU_SCC_NONZERO, 0),
    ROW(GPUS_ALL, "s_wqm_%", "b32 b64", "t=t", whole_quads, ALU_SCC_NONZERO, 0),
    ROW(GPUS_ALL, "s_quadmask_%", "b32 b64", "t=t", bit_for_each_quad, ALU_SCC_NONZERO, 0),
    ROW(GPUS_ALL, "s_lshl_%", "b32 b64", "t=tu", shift_left, ALU_SCC_NONZERO, 0),
    ROW(GPUS_ALL, "s_lshr_%", "b32 b64", "t=tu", shift_right, ALU_SCC_NONZERO, 0),
    ROW(GPUS_ALL, "s_ashr_%", "i32 i64", "t=tu", shift_right, ALU_SCC_NONZERO, 0),
    ROW(GPUS_FROM(GFX9), "s_lshl1_add_u32", "", "u=uu", fixed_shift_add, ALU_CARRIES, 1),
    ROW(GPUS_FROM(GFX9), "s_lshl2_add_u32", "", "u=uu", fixed_shift_add, ALU_CARRIES, 2),
    ROW(GPUS_FROM(GFX9), "s_lshl3_add_u32", "", "u=uu", fixed_shift_add, ALU_CARRIES, 3),
    ROW(GPUS_FROM(GFX9), "s_lshl4_add_u32", "", "u=uu", fixed_shift_add, ALU_CARRIES, 4),
    ROW(GPUS_ALL, "s_bfe_%", "u32 u64", "t=tu", scalar_field, ALU_SCC_NONZERO, false),
    ROW(GPUS_ALL, "s_bfe_%", "i32 i64", "t=tu", scalar_field, ALU_SCC_NONZERO, true),
    ROW(GPUS_ALL, "s_bfm_b32 v_bfm_b32", "", "u=uu", field_mask, 0, 32),
    ROW(GPUS_ALL, "s_bfm_b64", "", "U=uu", field_mask, 0, 64),
    ROW(GPUS_ALL, "s_brev_% v_bfrev_%", "b32 b64", "t=t", reverse_bits, 0, 0),
    ROW(GPUS_ALL, "s_bcnt1_i32_%", "b32 b64", "i=t", count_ones, ALU_SCC_NONZERO, 0),
    ROW(GPUS_ALL, "s_bcnt0_i32_%", "b32 b64", "i=t", count_zeros, ALU_SCC_NONZERO, 0),
    ROW(GPUS_ALL, "s_ff1_i32_% s_ctz_i32_% v_ffbl_% v_ctz_i32_%", "b32 b64", "i=t", find_low_bit, 0, 0),
    ROW(GPUS_UNTIL(GFX103), "s_ff0_i32_%", "b32 b64", "i=t", find_low_zero, 0, 0),
    ROW(GPUS_ALL, "s_flbit_i32_%", "b32 b64 i64", "i=t", find_high_bit, 0, 0),
    ROW(GPUS_ALL, "s_clz_i32_% v_clz_i32_% v_ffbh_%", "u32 u64", "i=t", find_high_bit, 0, 0),
    ROW(GPUS_ALL, "s_flbit_i32 s_cls_i32 v_ffbh_i32 v_cls_i32", "", "i=i", find_high_bit, 0, 0),
    ROW(GPUS_FROM(GFX11), "s_cls_i32_i64", "", "i=I", find_high_bit, 0, 0),
    ROW(GPUS_ALL, "s_bitcmp0_%", "b32 b64", "=tu", test_bit, ALU_SCC_NONZERO, 0),
    ROW(GPUS_ALL, "s_bitcmp1_%", "b32 b64", "=tu", test_bit, ALU_SCC_NONZERO, 1),
    ROW(GPUS_ALL, "s_bitset0_b32", "", "u=uu", clear_bit, ALU_ACCUMULATES, 32),
    ROW(GPUS_ALL, "s_bitset1_b32", "", "u=uu", set_bit, ALU_ACCUMULATES, 32),
    ROW(GPUS_ALL, "s_bitset0_b64", "", "U=uU", clear_bit, ALU_ACCUMULATES, 64),
    ROW(GPUS_ALL, "s_bitset1_b64", "", "U=uU", set_bit, ALU_ACCUMULATES, 64),
    ROW(GPUS_FROM(GFX9), "s_bitreplicate_b64_b32", "", "U=u", replicate_bits, 0, 0),
    ROW(GPUS_FROM(GFX9), "s_pack_ll_b32_b16", "", "u=uu", pack_halves, 0, 0),
    ROW(GPUS_FROM(GFX11), "s_pack_hl_b32_b16", "", "u=uu", pack_halves, 0, 1),
    ROW(GPUS_FROM(GFX9), "s_pack_lh_b32_b16", "", "u=uu", pack_halves, 0, 2),
    ROW(GPUS_FROM(GFX9), "s_pack_hh_b32_b16", "", "u=uu", pack_halves, 0, 3),

    // Vector
    ROW(GPUS_ALL, "v_mov_%", "b16 b32 b64", "t=t", move, 0, 0),
    ROW(GPUS(GFX908, GFX950), "v_accvgpr_read_b32 v_accvgpr_write_b32 v_accvgpr_mov_b32 v_accvgpr_read v_accvgpr_write", "", "u=u", move, 0, 0),
    ROW(GPUS_ALL, "v_cndmask_%", "b16 b32", "t=ttm", select_by_mask, 0, 0),
    ROW(GPUS_FROM(GFX8), "v_add_u16 v_add_nc_u16", "", "s=ss", add, 0, 0),
    ROW(GPUS_FROM(GFX9), "v_add_% v_add_nc_%", "u32 i32", "t=tt", add, 0, 0),
    ROW(GPUS_FROM(GFX8), "v_sub_u16 v_sub_nc_u16", "", "s=ss", subtract, 0, 0),
    ROW(GPUS_FROM(GFX9), "v_sub_% v_sub_nc_%", "u32 i32", "t=tt", subtract, 0, 0),
    ROW(GPUS_FROM(GFX9), "v_add_i16 v_add_nc_i16", "", "S=SS", add, ALU_KEEPS_HIGH, 0),
    ROW(GPUS_FROM(GFX9), "v_sub_i16 v_sub_nc_i16", "", "S=SS", subtract, ALU_KEEPS_HIGH, 0),
    ROW(GPUS(GFX8, GFX950), "v_subrev_u16", "", "s=ss", subtract, ALU_REVERSED, 0),
    ROW(GPUS_FROM(GFX9), "v_subrev_u32 v_subrev_nc_u32", "", "u=uu", subtract, ALU_REVERSED, 0),
    WITH_CARRY_OUT("v_add", add, 0),
    WITH_CARRY_OUT("v_sub", subtract, 0),
    WITH_CARRY_OUT("v_subrev", subtract, ALU_REVERSED),
    ROW(GPUS_ALL, "v_addc_u32 v_addc_co_u32 v_add_co_ci_u32", "", "um=uum", add, ALU_CARRIES, 0),
    ROW(GPUS_ALL, "v_subb_u32 v_subb_co_u32 v_sub_co_ci_u32", "", "um=uum", subtract, ALU_CARRIES, 0),
    ROW(GPUS_ALL, "v_subbrev_u32 v_subbrev_co_u32 v_subrev_co_ci_u32", "", "um=uum", subtract, ALU_CARRIES | ALU_REVERSED, 0),
    ROW(GPUS_FROM(GFX9), "v_add3_u32", "", "u=uuu", add, 0, 0),
    ROW(GPUS_ALL, "v_mul_lo_%", "u16 u32 i32", "t=tt", multiply, 0, 0),
    ROW(GPUS_FROM(GFX8), "v_mad_%", "u16 i16", "t=ttt", multiply, ALU_KEEPS_HIGH, 0),
    ROW(GPUS(GFX9, GFX950), "v_mad_legacy_%", "u16 i16", "t=ttt", multiply, 0, 0),
    ROW(GPUS_FROM(GFX9), "v_mad_u32_u16", "", "u=ssu", multiply, 0, 0),
    ROW(GPUS_FROM(GFX9), "v_mad_i32_i16", "", "i=SSi", multiply, 0, 0),
    ROW(GPUS_FROM(GFX7), "v_mad_u64_u32 v_mad_co_u64_u32", "", "Um=uuU", multiply_wide, ALU_SETS_FLAG, 0),
    ROW(GPUS_FROM(GFX7), "v_mad_i64_i32 v_mad_co_i64_i32", "", "Im=iiI", multiply_wide, ALU_SETS_FLAG, 0),
    ROW(GPUS_FROM(GFX1250), "v_add_nc_u64", "", "U=UU", add, 0, 0),
    ROW(GPUS_FROM(GFX1250), "v_sub_nc_u64", "", "U=UU", subtract, 0, 0),
    ROW(GPUS_FROM(GFX1250), "v_mul_u64", "", "U=UU", multiply, 0, 0),
    ROW(GPUS_FROM(GFX1250), "v_mad_u32", "", "u=uuu", multiply, 0, 0),
    ROW(GPUS_FROM(GFX1250), "v_mad_nc_u64_u32", "", "U=uuU", multiply, 0, 0),
    ROW(GPUS_FROM(GFX1250), "v_mad_nc_i64_i32", "", "I=iiI", multiply, 0, 0),
    ROW(GPUS_FROM(GFX1250), "v_min_%", "u64 i64", "t=tt", minimum, 0, 0),
    ROW(GPUS_FROM(GFX1250), "v_max_%", "u64 i64", "t=tt", maximum, 0, 0),
    ROW(GPUS_FROM(GFX1250), "v_add_min_%", "u32 i32", "t=ttt", bounded_sum, 0, false),
    ROW(GPUS_FROM(GFX1250), "v_add_max_%", "u32 i32", "t=ttt", bounded_sum, 0, true),
    ROW(GPUS_ALL, "v_mul_u32_u24", "", "u=uu", multiply24, 0, false),
    ROW(GPUS_ALL, "v_mul_i32_i24", "", "i=ii", multiply24, 0, true),
    ROW(GPUS_ALL, "v_mad_u32_u24", "", "u=uuu", multiply24, 0, false),
    ROW(GPUS_ALL, "v_mad_i32_i24", "", "i=iii", multiply24, 0, true),
    ROW(GPUS_ALL, "v_mul_hi_u32_u24", "", "u=uu", multiply24_high, 0, false),
    ROW(GPUS_ALL, "v_mul_hi_i32_i24", "", "i=ii", multiply24_high, 0, true),
    ROW(GPUS_ALL, "v_min_%", "u16 i16 u32 i32", "t=tt", minimum, 0, 0),
    ROW(GPUS_ALL, "v_max_%", "u16 i16 u32 i32", "t=tt", maximum, 0, 0),
    ROW(GPUS_ALL, "v_min3_%", "u16 i16 u32 i32", "t=ttt", minimum3, ALU_KEEPS_HIGH, 0),
    ROW(GPUS_ALL, "v_max3_%", "u16 i16 u32 i32", "t=ttt", maximum3, ALU_KEEPS_HIGH, 0),
    ROW(GPUS_ALL, "v_med3_%", "u16 i16 u32 i32", "t=ttt", median, ALU_KEEPS_HIGH, 0),
    ROW(GPUS_FROM(GFX11), "v_minmax_%", "u32 i32", "t=ttt", min_then_max, 0, 0),
    ROW(GPUS_FROM(GFX11), "v_maxmin_%", "u32 i32", "t=ttt", max_then_min, 0, 0),
    ROW(GPUS_ALL, "v_and_%", "b16 b32", "t=tt", bit_and, 0, 0),
    ROW(GPUS_ALL, "v_or_%", "b16 b32", "t=tt", bit_or, 0, 0),
    ROW(GPUS_ALL, "v_xor_%", "b16 b32", "t=tt", bit_xor, 0, 0),
    ROW(GPUS_ALL, "v_not_%", "b16 b32", "t=t", bit_not, 0, 0),
    ROW(GPUS_FROM(GFX9), "v_xnor_b32", "", "u=uu", xnor, 0, 0),
    ROW(GPUS_FROM(GFX9), "v_or3_b32", "", "u=uuu", bit_or, 0, 0),
    ROW(GPUS_FROM(GFX101), "v_xor3_b32", "", "u=uuu", bit_xor, 0, 0),
    ROW(GPUS_FROM(GFX9), "v_and_or_b32", "", "u=uuu", and_or, 0, 0),
    ROW(GPUS_FROM(GFX9), "v_xad_u32", "", "u=uuu", xor_add, 0, 0),
    ROW(GPUS_ALL, "v_bfi_b32", "", "u=uuu", bit_select, 0, 0),
    ROW(GPUS_ONLY(GFX950) | GPUS_FROM(GFX1250), "v_bitop3_%", "b16 b32", "t=ttt", truth_table, ALU_KEEPS_HIGH, 0),
    ROW(GPUS_FROM(GFX1250), "v_bitop2_b32", "", "u=uu", truth_table, 0, 0), // only as a half of a pair
    ROW(GPUS_UNTIL(GFX7), "v_lshl_%", "b32 b64", "t=tu", shift_left, 0, 0),
    ROW(GPUS_UNTIL(GFX7), "v_lshr_%", "b32 b64", "t=tu", shift_right, 0, 0),
    ROW(GPUS_UNTIL(GFX7), "v_ashr_%", "i32 i64", "t=tu", shift_right, 0, 0),
    ROW(GPUS_ALL, "v_lshlrev_%", "b32 b64", "t=ut", shift_left, ALU_REVERSED, 0),
    ROW(GPUS_ALL, "v_lshrrev_%", "b32 b64", "t=ut", shift_right, ALU_REVERSED, 0),
    ROW(GPUS_ALL, "v_ashrrev_%", "i32 i64", "t=ut", shift_right, ALU_REVERSED, 0),
    ROW(GPUS_FROM(GFX8), "v_lshlrev_b16", "", "s=ss", shift_left, ALU_REVERSED, 0),
    ROW(GPUS_FROM(GFX8), "v_lshrrev_b16", "", "s=ss", shift_right, ALU_REVERSED, 0),
    ROW(GPUS_FROM(GFX8), "v_ashrrev_i16", "", "S=sS", shift_right, ALU_REVERSED, 0),
    ROW(GPUS_FROM(GFX9), "v_lshl_add_u32", "", "u=uuu", shift_add, 0, 0),
    ROW(GPUS(GFX942, GFX950) | GPUS_FROM(GFX1250), "v_lshl_add_u64", "", "U=UuU", shift_add64, 0, 0),
    ROW(GPUS_FROM(GFX9), "v_lshl_or_b32", "", "u=uuu", shift_or, 0, 0),
    ROW(GPUS_FROM(GFX9), "v_add_lshl_u32", "", "u=uuu", add_shift, 0, 0),
    ROW(GPUS_ONLY(GFX950) | GPUS_FROM(GFX1250), "v_ashr_pk_i8_i32", "", "Y=iiu", shift_right_by_third, ALU_PACKS | ALU_SATURATES | ALU_KEEPS_HIGH, 0),
    ROW(GPUS_ONLY(GFX950) | GPUS_FROM(GFX1250), "v_ashr_pk_u8_i32", "", "y=iiu", shift_right_by_third, ALU_PACKS | ALU_SATURATES | ALU_KEEPS_HIGH, 0),
    ROW(GPUS_ALL, "v_alignbit_b32", "", "u=uuu", align_bits, 0, 0),
    ROW(GPUS_ALL, "v_alignbyte_b32", "", "u=uuu", align_bytes, 0, 0),
    ROW(GPUS_FROM(GFX8), "v_perm_b32", "", "u=uuu", permute_bytes, 0, 0),
    ROW(GPUS_ALL, "v_bfe_u32", "", "u=uuu", vector_field, 0, false),
    ROW(GPUS_ALL, "v_bfe_i32", "", "i=iuu", vector_field, 0, true),
    ROW(GPUS_ALL, "v_bcnt_u32_b32", "", "u=uu", count_ones, 0, 0),
    ROW(GPUS_ALL, "v_mbcnt_lo_u32_b32", "", "u=uu", count_lower_lanes, 0, 0),
    ROW(GPUS_ALL, "v_mbcnt_hi_u32_b32", "", "u=uu", count_lower_lanes, 0, 32),
    ROW(GPUS_FROM(GFX11), "v_cvt_u32_u16", "", "u=s", move, 0, 0),
    ROW(GPUS_FROM(GFX11), "v_cvt_i32_i16", "", "i=S", move, 0, 0),
    ROW(GPUS_ALL, "v_cvt_pk_u16_u32", "", "s=uu", move, ALU_PACKS | ALU_SATURATES, 0),
    ROW(GPUS_ALL, "v_cvt_pk_i16_i32", "", "S=ii", move, ALU_PACKS | ALU_SATURATES, 0),
    ROW(GPUS_FROM(GFX9), "v_sat_pk_u8_i16", "", "s=u", saturate_bytes, 0, 0),
    ROW(GPUS_ALL, "v_lerp_u8", "", "u=uuu", average_bytes, 0, 0),
    ROW(GPUS_ALL, "v_sad_u8", "", "u=uuu", sum_of_distances, 0, 8),
    ROW(GPUS_ALL, "v_sad_u16", "", "u=uuu", sum_of_distances, 0, 16),
    ROW(GPUS_ALL, "v_sad_u32", "", "u=uuu", sum_of_distances, 0, 32),
    ROW(GPUS_ALL, "v_sad_hi_u8", "", "u=uuu", sum_of_distances, 0, 8 | TO_HIGH_HALF),
    ROW(GPUS_ALL, "v_msad_u8", "", "u=uuu", sum_of_distances, 0, 8 | SKIPS_ZERO),
    ROW(GPUS_FROM(GFX7), "v_qsad_pk_u16_u8", "", "U=UuU", sliding_distances, 0, 8),
    ROW(GPUS_ALL, "v_mqsad_pk_u16_u8", "", "U=UuU", sliding_distances, 0, 8 | SKIPS_ZERO),
    ROW(GPUS_ONLY(GFX950) | GPUS_FROM(GFX1250), "v_prng_b32", "", "u=u", next_random, 0, 0),
    ROW(GPUS(GFX9, GFX103), "v_dot2_u32_u16", "", "u=ppu", dot_product, 0, 16),
    ROW(GPUS_FROM(GFX9), "v_dot4_u32_u8", "", "u=uuu", dot_product, 0, 8),
    ROW(GPUS_FROM(GFX9), "v_dot8_u32_u4", "", "u=uuu", dot_product, 0, 4),
    ROW(GPUS(GFX9, GFX103), "v_dot2_i32_i16", "", "i=ppi", dot_product, 0, 16 | SIGNED),
    ROW(GPUS(GFX9, GFX103), "v_dot4_i32_i8", "", "i=uui", dot_product, 0, 8 | SIGNED),
    ROW(GPUS(GFX9, GFX103), "v_dot8_i32_i4", "", "i=uui", dot_product, 0, 4 | SIGNED),
    ROW(GPUS(GFX908, GFX950), "v_dot2c_i32_i16", "", "i=uui", dot_product, ALU_ACCUMULATES, 16 | SIGNED),
    ROW(GPUS(GFX908, GFX103), "v_dot4c_i32_i8", "", "i=uui", dot_product, ALU_ACCUMULATES, 8 | SIGNED),
    ROW(GPUS(GFX908, GFX950), "v_dot8c_i32_i4", "", "i=uui", dot_product, ALU_ACCUMULATES, 4 | SIGNED),
    ROW(GPUS_FROM(GFX11), "v_dot4_i32_iu8", "", "i=uui", dot_product, 0, 8 | SIGNED_BY_NEG),
    ROW(GPUS_FROM(GFX11), "v_dot8_i32_iu4", "", "i=uui", dot_product, 0, 4 | SIGNED_BY_NEG),

    // Packed
    ROW(GPUS_FROM(GFX9), "v_pk_add_%", "u16 i16", "t=tt", add, ALU_PACKED, 0),
    ROW(GPUS_FROM(GFX9), "v_pk_sub_%", "u16 i16", "t=tt", subtract, ALU_PACKED, 0),
    ROW(GPUS_FROM(GFX9), "v_pk_mul_lo_u16", "", "s=ss", multiply, ALU_PACKED, 0),
    ROW(GPUS_FROM(GFX9), "v_pk_mad_%", "u16 i16", "t=ttt", multiply, ALU_PACKED, 0),
    ROW(GPUS_FROM(GFX9), "v_pk_min_%", "u16 i16", "t=tt", minimum, ALU_PACKED, 0),
    ROW(GPUS_FROM(GFX9), "v_pk_max_%", "u16 i16", "t=tt", maximum, ALU_PACKED, 0),
    ROW(GPUS_FROM(GFX1250), "v_pk_min3_%", "u16 i16", "t=ttt", minimum3, ALU_PACKED, 0),
    ROW(GPUS_FROM(GFX1250), "v_pk_max3_%", "u16 i16", "t=ttt", maximum3, ALU_PACKED, 0),
    ROW(GPUS_FROM(GFX1250), "v_pk_add_min_%", "u16 i16", "t=ttt", bounded_sum, ALU_PACKED, false),
    ROW(GPUS_FROM(GFX1250), "v_pk_add_max_%", "u16 i16", "t=ttt", bounded_sum, ALU_PACKED, true),
    ROW(GPUS_FROM(GFX9), "v_pk_lshlrev_b16", "", "s=ss", shift_left, ALU_PACKED | ALU_REVERSED, 0),
    ROW(GPUS_FROM(GFX9), "v_pk_lshrrev_b16", "", "s=ss", shift_right, ALU_PACKED | ALU_REVERSED, 0),
    ROW(GPUS_FROM(GFX9), "v_pk_ashrrev_i16", "", "S=sS", shift_right, ALU_PACKED | ALU_REVERSED, 0),
    {0},
};
// clang-format on
