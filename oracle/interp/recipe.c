#include "oracle/interp/recipe.h"

uint64_t recipe_float(const DataRecipe *recipe, Rng *rng, FloatFormat format) {
  uint64_t random = rng_next(rng);
  uint64_t sign = random >> 63 && recipe->floats != FLOATS_POSITIVE ? float_sign_bit(format) : 0;
  if (recipe->floats == FLOATS_DYADIC) return sign | float_encode(format, rng_below(rng, 17) / 4.0);
  int reach = recipe->floats == FLOATS_WIDE ? MIN(float_layouts[format].bias - 1, 2 << rng_below(rng, 5)) : 2;
  int exponent = (int)rng_below(rng, 2 * (uint64_t)reach) - reach;
  return sign | float_encode(format, float_power_of_two(exponent)) |
         (random & mask64(float_layouts[format].fraction_bits));
}

u128 recipe_integer(const DataRecipe *recipe, Rng *rng, unsigned bits, uint64_t position, bool is_steering) {
  // Words from this one on, with either sign, are tame as halves, as bfloats and at the top of floats.
  enum { FIRST_TAME_WORD = 0x3c00, TAME_WORDS = 0x500, SIGN = 0x8000 };
  if (is_steering && recipe->indices_ascend)
    return position * (1 + recipe->index_limit % 3) % (16ull * recipe->index_limit);
  if (is_steering || recipe->payload == PAYLOAD_INDICES) return rng_below(rng, recipe->index_limit);
  u128 value = 0;
  for (unsigned at = 0; at < bits; at += 16) {
    uint16_t word = (uint16_t)rng_next(rng);
    if (recipe->payload == PAYLOAD_FLOATS)
      word = (recipe->floats == FLOATS_POSITIVE ? 0 : word & SIGN) | (FIRST_TAME_WORD + word % TAME_WORDS);
    value |= (u128)word << at;
  }
  return value;
}
