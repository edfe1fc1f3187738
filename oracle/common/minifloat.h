// The floating-point formats of eight bits and fewer, which only conversions and products take.
#pragma once

#include "backend/gpu.h"
#include "oracle/common/floats.h"

typedef enum { MINI_FP8, MINI_BF8, MINI_FP8_FNUZ, MINI_BF8_FNUZ, MINI_FP6, MINI_BF6, MINI_FP4 } Minifloat;

// The format that a GPU means by the name of `format`.
Minifloat minifloat_on(const Generation *generation, Minifloat format);

FloatLayout minifloat_layout(Minifloat format);
static inline unsigned minifloat_bits(Minifloat format) { return minifloat_layout(format).bits; }

// Ignores the bits above the format's.
double minifloat_decode(Minifloat format, uint64_t bits);

// Rounds to nearest, ties to even. What is too large becomes an infinity, or failing that a NaN; with
// `saturates`, or in a format that has neither, it becomes the largest number.
uint64_t minifloat_encode(Minifloat format, double value, bool saturates);
