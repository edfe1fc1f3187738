#include "oracle/common/conversion.h"

#include "oracle/common/gpu_math.h"

#include <assert.h>
#include <stdio.h>

static const ElementFormat formats[] = {
    {"f32", 32, .format = FLOAT_SINGLE},  {"f16", 16, .format = FLOAT_HALF},
    {"bf16", 16, .format = FLOAT_BFLOAT}, {"fp8", 8, true, .mini = MINI_FP8},
    {"bf8", 8, true, .mini = MINI_BF8},   {"fp6", 6, true, .mini = MINI_FP6},
    {"bf6", 6, true, .mini = MINI_BF6},   {"fp4", 4, true, .mini = MINI_FP4},
};

// Sets of those, by position.
enum { F32 = 0x1, F16 = 0x2, ANY_16 = 0x6, ANY_8 = 0x18, ANY_6 = 0x60, FP4 = 0x80 };

enum { WITH_FP8 = GPUS(GFX942, GFX950) | GPUS_FROM(GFX12), WITH_SCALES = GPUS_ONLY(GFX950) };

static const ConversionRow rows[] = {
    {WITH_FP8, "", F32, ANY_8, 1, 1},
    {WITH_FP8, "pk_", F32, ANY_8, 2, 1},
    {WITH_FP8, "pk_", ANY_8, F32, 2, 2},
    {WITH_FP8, "sr_", ANY_8, F32, 1, 1, .is_stochastic = true},
    {WITH_SCALES, "sr_", ANY_16, F32, 1, 1, .is_stochastic = true},
    {WITH_SCALES, "", F32 | F16, ANY_8, 1, 1, .is_scaled = true},
    {WITH_SCALES, "pk_", F32 | ANY_16, ANY_8 | FP4, 2, 1, .is_scaled = true},
    {WITH_SCALES, "pk32_", F32 | ANY_16, ANY_6, 32, 1, .is_scaled = true},
    {WITH_SCALES, "pk_", ANY_8 | FP4, F32, 2, 2, .is_scaled = true},
    {WITH_SCALES, "pk_", ANY_8 | FP4, ANY_16, 2, 1, .is_scaled = true},
    {WITH_SCALES, "2xpk16_", ANY_6, F32, 32, 2, .is_scaled = true},
    {WITH_SCALES, "pk32_", ANY_6, ANY_16, 32, 1, .is_scaled = true},
    {WITH_SCALES, "sr_", ANY_8, F32 | ANY_16, 1, 1, .is_stochastic = true, .is_scaled = true},
    {WITH_SCALES, "sr_pk_", FP4, F32 | ANY_16, 2, 1, .is_stochastic = true, .is_scaled = true},
    {WITH_SCALES, "sr_pk32_", ANY_6, F32 | ANY_16, 32, 1, .is_stochastic = true, .is_scaled = true},
};

const Conversion *conversion_list(void) {
  static Conversion list[MAX_CONVERSIONS];
  if (list->row) return list;
  Conversion *next = list;
  FOR_ARRAY (row, rows)
    FOR_ARRAY (to, formats)
      FOR_ARRAY (from, formats) {
        if (!(row->to >> (to - formats) & row->from >> (from - formats) & 1)) continue;
        assert(next + 1 < list + COUNT_OF(list));
        *next = (Conversion){.row = row, .to = to, .from = from};
        snprintf(next++->name, sizeof next->name, "%s%s%s_%s", row->is_scaled ? "scalef32_" : "", row->prefix,
                 to->name, from->name);
      }
  return list;
}

// Adds the seed, as a fraction of the last place, and truncates.
static double round_stochastically(FloatLayout layout, double value, uint32_t seed) {
  if (!isfinite(value) || value == 0) return value;
  double place = float_power_of_two(MAX(ilogb(value), 1 - layout.bias) - (int)layout.fraction_bits);
  return copysign(floor(fabs(value) / place + seed * 0x1p-32) * place, value);
}

void conversion_run(const Conversion *conversion, ConversionControls controls, uint32_t *elements) {
  const ElementFormat *from = conversion->from, *to = conversion->to;
  Minifloat from_mini = minifloat_on(controls.generation, from->mini),
            to_mini = minifloat_on(controls.generation, to->mini);
  int exponent = conversion->row->is_scaled ? (int)(controls.scale >> 23 & 0xff) - 127 : 0;
  // A minifloat stands for its own value times the scale.
  double factor = exponent == 128 ? NAN : float_power_of_two(from->is_mini ? exponent : -exponent);
  for (uint32_t *element = elements; element < elements + conversion->row->count; element++) {
    double value = factor * (from->is_mini ? minifloat_decode(from_mini, *element)
                                           : float_decode(from->format, *element));
    if (conversion->row->is_stochastic)
      value = round_stochastically(to->is_mini ? minifloat_layout(to_mini) : float_layouts[to->format], value,
                                   controls.seed);
    controls.seed = gpu_math_random(controls.seed);
    // The manuals do not say which NaN comes out, so none depends on the one that went in.
    if (isnan(value)) value = NAN;
    *element = (uint32_t)(to->is_mini ? minifloat_encode(to_mini, value, controls.saturates)
                                      : float_encode(to->format, value));
  }
}
