// See RDNA 3 §9.3 and §10.7.
#include "oracle/common/texel.h"

#include "oracle/common/floats.h"

#include <stdlib.h>

// ---- Numbers and names --------------------------------------------------------------------------------

enum { GPU_FEWER_FORMATS = GPUS_FROM(GFX11) };

// Kinds of number, one bit each.
enum {
  NORMALISED = 1 << NUMBER_UNORM | 1 << NUMBER_SNORM,
  INTEGERS = 1 << NUMBER_UINT | 1 << NUMBER_SINT,
  FIXED = NORMALISED | INTEGERS | 1 << NUMBER_USCALED | 1 << NUMBER_SSCALED,
  FLOATS = 1 << NUMBER_FLOAT,
};

// In the order of their numbers, from 1. The unified formats count through each layout's kinds in turn.
static const struct {
  const char *name;
  uint8_t bits[TEXEL_CHANNELS];
  unsigned kinds, dropped; // `dropped` with GPU_FEWER_FORMATS
} layouts[] = {
    {"8", {8}, FIXED},
    {"16", {16}, FIXED | FLOATS},
    {"8_8", {8, 8}, FIXED},
    {"32", {32}, INTEGERS | FLOATS},
    {"16_16", {16, 16}, FIXED | FLOATS},
    {"10_11_11", {11, 11, 10}, FIXED | FLOATS, FIXED},
    {"11_11_10", {10, 11, 11}, FIXED | FLOATS, FIXED},
    {"10_10_10_2", {2, 10, 10, 10}, FIXED, FIXED & ~(NORMALISED | INTEGERS)},
    {"2_10_10_10", {10, 10, 10, 2}, FIXED},
    {"8_8_8_8", {8, 8, 8, 8}, FIXED},
    {"32_32", {32, 32}, INTEGERS | FLOATS},
    {"16_16_16_16", {16, 16, 16, 16}, FIXED | FLOATS},
    {"32_32_32", {32, 32, 32}, INTEGERS | FLOATS},
    {"32_32_32_32", {32, 32, 32, 32}, INTEGERS | FLOATS},
};

static const char *const number_names[] = {"UNORM", "SNORM", "USCALED", "SSCALED",
                                           "UINT",  "SINT",  "",        "FLOAT"};

// Channels of 32 bits are not converted, so they take any kind of number.
static TexelFormat combine(size_t layout, unsigned number) {
  TexelFormat format = {.number = number};
  if (layout >= COUNT_OF(layouts) || number > NUMBER_FLOAT ||
      !((layouts[layout].kinds | FIXED) >> number & 1))
    return format;
  memcpy(format.bits, layouts[layout].bits, sizeof format.bits);
  format.size = (format.bits[0] + format.bits[1] + format.bits[2] + format.bits[3]) / 8u;
  return format;
}

static unsigned kinds_of(const Generation *generation, size_t layout) {
  return layouts[layout].kinds & ~(gpu_has(generation, GPU_FEWER_FORMATS) ? layouts[layout].dropped : 0);
}

TexelFormat texel_format(const Generation *generation, unsigned number) {
  if (!gpu_has(generation, GPU_UNIFIED_FORMATS)) return combine(number % 16 - 1, number / 16);
  for (size_t layout = 0; layout < COUNT_OF(layouts); layout++)
    for (unsigned kinds = kinds_of(generation, layout); kinds; kinds &= kinds - 1)
      if (!--number) return combine(layout, (unsigned)__builtin_ctz(kinds));
  return (TexelFormat){0};
}

unsigned texel_four_floats(const Generation *generation) {
  if (!gpu_has(generation, GPU_UNIFIED_FORMATS)) return COUNT_OF(layouts) | NUMBER_FLOAT << 4;
  unsigned last = 0;
  for (size_t layout = 0; layout < COUNT_OF(layouts); layout++)
    last += (unsigned)__builtin_popcount(kinds_of(generation, layout));
  return last;
}

static bool skip(const char **text, const char *prefix) {
  const char *rest = str_after(*text, prefix);
  if (rest) *text = rest;
  return rest;
}

// Such as "[BUF_FMT_16_16_UINT]" or "[BUF_DATA_FORMAT_16_16,BUF_NUM_FORMAT_UINT]", which may lack either
// part.
TexelFormat texel_format_named(const Generation *generation, const char *text) {
  if (!text) return combine(0, NUMBER_UNORM);
  if (!skip(&text, "[")) return texel_format(generation, (unsigned)strtoul(text, NULL, 0));
  size_t layout = 0;
  unsigned number = NUMBER_UNORM;
  if (skip(&text, "BUF_FMT_") || skip(&text, "BUF_DATA_FORMAT_")) {
    // Of the names that start alike, the longer come later.
    layout = COUNT_OF(layouts) - 1;
    while (layout < COUNT_OF(layouts) && !skip(&text, layouts[layout].name)) layout--;
  }
  skip(&text, ",");
  if (skip(&text, "_") || skip(&text, "BUF_NUM_FORMAT_"))
    while (number <= NUMBER_FLOAT && !(*number_names[number] && skip(&text, number_names[number]))) number++;
  return str_equal(text, "]") ? combine(layout, number) : (TexelFormat){0};
}

// ---- Conversion ---------------------------------------------------------------------------------------

static bool is_integer(TexelNumber number) { return INTEGERS >> number & 1; }
static bool is_signed(TexelNumber number) { return number != NUMBER_FLOAT && number % 2; }
static FloatFormat float_of(unsigned width) { return width == 32 ? FLOAT_SINGLE : FLOAT_HALF; }

// The floats of 10 and 11 bits are halves without a sign, and with fewer bits of fraction.
static unsigned missing_fraction(unsigned bits) { return bits < 16 ? 15 - bits : 0; }

static double largest(TexelNumber number, unsigned bits) { return (double)mask64(bits - is_signed(number)); }

static uint32_t decode_channel(TexelNumber number, unsigned bits, unsigned width, uint32_t stored) {
  if (bits == 32 && width == 32) return stored;
  int64_t integer = is_signed(number) ? sext64(stored, bits) : stored;
  if (is_integer(number)) return (uint32_t)(integer & mask64(width));
  if (bits == 32)
    return (uint32_t)float_encode_rounding(FLOAT_HALF, float_decode(FLOAT_SINGLE, stored), ROUND_TOWARD_ZERO);
  double value = number == NUMBER_FLOAT     ? float_decode(FLOAT_HALF, stored << missing_fraction(bits))
                 : NORMALISED >> number & 1 ? fmax((double)integer / largest(number, bits), -1)
                                            : (double)integer;
  return (uint32_t)float_encode(float_of(width), value);
}

static uint32_t encode_channel(TexelNumber number, unsigned bits, unsigned width, uint32_t given) {
  if (bits == 32 && width == 32) return given;
  double value = !is_integer(number) ? float_decode(float_of(width), given)
                 : is_signed(number) ? (double)sext64(given, width)
                                     : given;
  if (!is_integer(number) && bits == 32) return (uint32_t)float_encode(FLOAT_SINGLE, value);
  if (number == NUMBER_FLOAT)
    return (uint32_t)float_encode(FLOAT_HALF, bits < 16 && signbit(value) ? 0 : value) >>
           missing_fraction(bits);
  double most = largest(number, bits), least = !is_signed(number) ? 0 : -most - (number != NUMBER_SNORM);
  if (NORMALISED >> number & 1) value *= most;
  return isnan(value) ? 0 : (uint32_t)((int64_t)nearbyint(fmin(fmax(value, least), most)) & mask64(bits));
}

void texel_decode(const TexelFormat *format, unsigned selects, unsigned width, const void *bytes,
                  uint32_t values[TEXEL_CHANNELS]) {
  enum { SELECT_ONE = 1, FIRST_CHANNEL = 4 };
  uint32_t choices[FIRST_CHANNEL + TEXEL_CHANNELS] = {
      [SELECT_ONE] = is_integer(format->number) ? 1 : (uint32_t)float_encode(float_of(width), 1)};
  u128 rest = 0;
  memcpy(&rest, bytes, format->size);
  for (unsigned i = 0; i < TEXEL_CHANNELS && format->bits[i]; rest >>= format->bits[i++])
    choices[FIRST_CHANNEL + i] =
        decode_channel(format->number, format->bits[i], width, (uint32_t)(rest & mask64(format->bits[i])));
  for (unsigned i = 0; i < TEXEL_CHANNELS; i++) values[i] = choices[selects >> 3 * i & 7];
}

void texel_encode(const TexelFormat *format, unsigned width, const uint32_t values[TEXEL_CHANNELS],
                  void *bytes) {
  u128 stored = 0;
  for (unsigned i = 0, at = 0; i < TEXEL_CHANNELS && format->bits[i]; at += format->bits[i++])
    stored |= (u128)encode_channel(format->number, format->bits[i], width, values[i]) << at;
  memcpy(bytes, &stored, format->size);
}
