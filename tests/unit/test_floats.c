// The floating-point formats, against their definitions.
#include "oracle/common/minifloat.h"
#include "tests/unit/helpers.h"

// Each number encodes to itself, and what lies between two goes to the one that the rounding names.
static void check_neighbours(FloatFormat format, uint64_t bits) {
  double low = float_decode(format, bits), high = float_decode(format, bits + 1), middle = (low + high) / 2;
  uint64_t sign = float_sign_bit(format);
  assert_true(low < high);
  assert_int_equal(float_encode(format, low), bits);
  assert_int_equal(float_encode(format, -middle), sign | (bits + bits % 2));
  assert_int_equal(float_encode(format, nextafter(middle, 0)), bits);
  assert_int_equal(float_encode(format, nextafter(middle, high)), bits + 1);
  assert_int_equal(float_encode_rounding(format, nextafter(low, high), ROUND_UP), bits + 1);
  assert_int_equal(float_encode_rounding(format, -middle, ROUND_UP), sign | bits);
  assert_int_equal(float_encode_rounding(format, -middle, ROUND_DOWN), sign | (bits + 1));
  assert_int_equal(float_encode_rounding(format, nextafter(high, 0), ROUND_TOWARD_ZERO), bits);
}

TEST(sixteen_bit_formats) {
  for (FloatFormat format = FLOAT_HALF; format <= FLOAT_BFLOAT; format++) {
    uint64_t infinity = float_infinity(format);
    for (uint64_t bits = 0; bits + 1 < infinity; bits++) check_neighbours(format, bits);
    assert_true(float_decode(format, infinity) == INFINITY && isnan(float_decode(format, infinity + 1)));
    assert_int_equal(float_encode(format, 1e300), infinity);
    assert_int_equal(float_encode_rounding(format, 1e300, ROUND_DOWN), infinity - 1);
  }
  assert_true(float_decode(FLOAT_HALF, 1) == 0x1p-24 && float_decode(FLOAT_HALF, 0xfbff) == -65504);
}

TEST(a_fused_sum_is_rounded_once) {
  // The product lies halfway between two floats, and the addend is too small for a double to show.
  double factor = 1 + 0x1p-12;
  assert_int_equal(float_encode(FLOAT_SINGLE, float_fma(FLOAT_SINGLE, factor, factor, 0x1p-90)), 0x3f801001);
  assert_int_equal(float_encode(FLOAT_SINGLE, float_fma(FLOAT_SINGLE, factor, factor, -0x1p-90)), 0x3f801000);
  assert_true(float_fma(FLOAT_SINGLE, INFINITY, 1, 1) == INFINITY);
}

TEST(minifloats) {
  static const struct {
    Minifloat format;
    double smallest, largest, overflow;
    unsigned nans;
  } facts[] = {
      {MINI_FP8, 0x1p-9, 448, NAN, 2},
      {MINI_BF8, 0x1p-16, 57344, INFINITY, 6},
      {MINI_FP8_FNUZ, 0x1p-10, 240, NAN, 1},
      {MINI_BF8_FNUZ, 0x1p-17, 57344, NAN, 1},
      {MINI_FP6, 0.125, 7.5, 7.5, 0},
      {MINI_BF6, 0.0625, 28, 28, 0},
      {MINI_FP4, 0.5, 6, 6, 0},
  };
  FOR_ARRAY (fact, facts) {
    Minifloat format = fact->format;
    unsigned nans = 0;
    for (uint64_t bits = 0; bits < 1u << minifloat_bits(format); bits++) {
      double value = minifloat_decode(format, bits);
      nans += isnan(value) != 0;
      if (!isnan(value)) assert_int_equal(minifloat_encode(format, value, false), bits);
    }
    assert_int_equal(nans, fact->nans);
    assert_true(minifloat_decode(format, 1) == fact->smallest);
    assert_true(minifloat_decode(format, minifloat_encode(format, 1e9, true)) == fact->largest);
    double overflow = minifloat_decode(format, minifloat_encode(format, 1e9, false));
    assert_true(isnan(fact->overflow) ? isnan(overflow) : overflow == fact->overflow);
  }
}

RUN_TESTS(cmocka_unit_test(sixteen_bit_formats), cmocka_unit_test(a_fused_sum_is_rounded_once),
          cmocka_unit_test(minifloats))
