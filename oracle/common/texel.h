// The formats that a formatted buffer access converts between memory and registers.
#pragma once

#include "backend/gpu.h"

enum { GPU_UNIFIED_FORMATS = GPUS_FROM(GFX101) }; // one number stands for the layout and the kind of number

enum { TEXEL_CHANNELS = 4, TEXEL_MAX_SIZE = 16 };

// The selects that leave each channel in its place.
enum { TEXEL_IDENTITY = 4 | 5 << 3 | 6 << 6 | 7 << 9 };

typedef enum {
  NUMBER_UNORM,
  NUMBER_SNORM,
  NUMBER_USCALED,
  NUMBER_SSCALED,
  NUMBER_UINT,
  NUMBER_SINT,
  NUMBER_FLOAT = 7
} TexelNumber;

typedef struct {
  unsigned size;                // in bytes; 0 for a format that is not valid
  uint8_t bits[TEXEL_CHANNELS]; // from the lowest; 0 for a channel that it lacks
  TexelNumber number;
} TexelFormat;

// By its number, as a typed intrinsic gives it.
TexelFormat texel_format(const Generation *generation, unsigned number);
unsigned texel_four_floats(const Generation *generation);

// By what follows "format:" in a listing; NULL stands for the default.
TexelFormat texel_format_named(const Generation *generation, const char *text);

// A channel's value has `width` bits in a register: 16 or 32.
void texel_decode(const TexelFormat *format, unsigned selects, unsigned width, const void *bytes,
                  uint32_t values[TEXEL_CHANNELS]);
void texel_encode(const TexelFormat *format, unsigned width, const uint32_t values[TEXEL_CHANNELS],
                  void *bytes);
