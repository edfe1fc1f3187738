// The block coverage of one libLLVM, in a memory file that every worker of a campaign maps.
// The file holds this header, a bitmap, and a copy of the library's code with the probes in it.
#pragma once

#include "support/error.h"

#include <stdatomic.h>

typedef struct {
  atomic_uint blocks;
  uint64_t text_size; // 0 until the first server has filled the file
} CoverageHeader;

enum { COVERAGE_HEADER_SIZE = 1 << 16 }; // a whole number of pages everywhere

// Returns the descriptor of an empty coverage file, or -1.
int coverage_create(Error *error);

// The number of blocks reached so far.
uint32_t coverage_blocks(int descriptor);
