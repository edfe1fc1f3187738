// The block coverage of one libLLVM, in a memory file that every worker of a campaign maps.
// The file holds this header, a bitmap of the probes planted, and a copy of the library's code with them in
// it.
#pragma once

#include "support/file.h"

#include <stdatomic.h>

typedef struct {
  atomic_uint blocks;
  uint64_t text_size; // 0 until the first server has filled the file
} CoverageHeader;

enum { COVERAGE_HEADER_SIZE = 1 << 16 }; // a whole number of pages everywhere

static inline size_t coverage_text_offset(size_t text_size) {
  return COVERAGE_HEADER_SIZE + align_up(text_size / 8, COVERAGE_HEADER_SIZE);
}

// Returns the descriptor of an empty coverage file, or -1.
int coverage_create(Error *error);

// The number of blocks reached so far.
uint32_t coverage_blocks(int descriptor);

// The state of every probe. It can be restored only into a file that the same library has just filled.
Bytes coverage_save(Arena *arena, int descriptor);
bool coverage_restore(int descriptor, Bytes saved);
