// The block coverage of one libLLVM, in a memory file that every worker of a campaign maps.
// The file holds this header, a bitmap of the probes planted, and a copy of the library's code with them in
// it.
#pragma once

#include "support/file.h"

#include <stdatomic.h>

enum { COVERAGE_PROBE = 0xcc }; // int3

enum { COVERAGE_JOURNAL_SIZE = 1 << 18, COVERAGE_FUNCTIONS = 1 << 20 };

typedef struct {
  atomic_uint blocks;
  uint64_t text_size; // 0 until the first server has filled the file
} CoverageCounts;

typedef struct {
  CoverageCounts counts;
  uint32_t journal[COVERAGE_JOURNAL_SIZE]; // the offsets of the first blocks, in the order of their reaching
  bool is_planted[COVERAGE_FUNCTIONS];     // all blocks of the function with this row in the frame index
} CoverageHeader;

enum { COVERAGE_PAGE = 1 << 16, COVERAGE_HEADER_SIZE = 33 * COVERAGE_PAGE }; // whole pages everywhere
_Static_assert(sizeof(CoverageHeader) <= COVERAGE_HEADER_SIZE, "the bitmap follows it");

static inline size_t coverage_text_offset(size_t text_size) {
  return COVERAGE_HEADER_SIZE + align_up(text_size / 8, COVERAGE_PAGE);
}

// Returns the descriptor of an empty coverage file, or -1.
int coverage_create(Error *error);

// The number of blocks reached so far.
uint32_t coverage_blocks(int descriptor);

typedef VEC(uint32_t) BlockList;

// The blocks that were reached after the first `count`, as offsets in the library's code. It is empty for a
// library that counts for itself.
BlockList coverage_since(Arena *arena, int descriptor, uint32_t count);

// Forgets those, so that they are counted again. No compilation may be running.
void coverage_rewind(int descriptor, uint32_t count);

// Forgets these, while other compilations may be running. The order of reaching is lost.
void coverage_forget(int descriptor, const uint32_t *blocks, uint32_t count);

// The state of every probe. It can be restored only into a file that the same library has just filled.
Bytes coverage_save(Arena *arena, int descriptor);
bool coverage_restore(int descriptor, Bytes saved);
