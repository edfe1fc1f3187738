// ds_swizzle's pattern, which is the instruction's offset.
#pragma once

#include "support/base.h"

// An offset from each of these on is of that mode; a smaller one holds an and, an or and a xor mask.
enum { SWIZZLE_QUADS = 0x8000, SWIZZLE_ROTATE = 0xc000, SWIZZLE_FFT = 0xe000 };

// Reads the assembler's macro, such as "swizzle(SWAP,16)". Returns false when it is not understood.
bool swizzle_parse(const char *text, int64_t *offset);

// The lane that `lane` reads.
unsigned swizzle_source(unsigned offset, unsigned lane);
