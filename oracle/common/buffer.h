// Buffer resources: where an access through one goes, and whether it is in range.
#pragma once

#include "backend/gpu.h"

enum { BUFFER_WORDS = 4 };

// The first four are the values of OOB_SELECT. Before gfx10 the instruction and the stride decide, and on
// gfx1250 the size counts bytes whatever the stride.
typedef enum {
  CHECK_RECORD,
  CHECK_INDEX,
  CHECK_NOT_EMPTY,
  CHECK_BYTES,
  CHECK_BY_ACCESS,
  CHECK_ADDRESS
} BufferCheck;

typedef struct {
  uint64_t base;
  uint32_t stride, records;
  unsigned format, selects;            // for texel.h
  unsigned element_size, index_stride; // the former is 0 unless it is swizzled
  BufferCheck check;
  bool adds_lane, is_bound;
} BufferResource;

// One lane's operands.
typedef struct {
  bool has_index;
  uint32_t index, offset, scalar_offset;
  unsigned lane;
} BufferPlace;

BufferResource buffer_decode(const Generation *generation, const uint32_t words[BUFFER_WORDS]);

// As llvm.amdgcn.make.buffer.rsrc puts its arguments together.
u128 buffer_pack(const Generation *generation, u128 base, u128 stride, u128 records, u128 flags);

// An unswizzled resource of four floats to a texel, which takes any offset, or with a stride any index, that
// is not negative.
void buffer_encode(const Generation *generation, uint64_t base, uint32_t stride,
                   uint32_t words[BUFFER_WORDS]);

uint64_t buffer_address(const BufferResource *resource, BufferPlace place);

// For what is checked as a whole: an atomic, a texel, or one dword of a plain access.
bool buffer_is_in_range(const BufferResource *resource, BufferPlace place, unsigned size);

// Whether the scalar offset carries one that is in range past 2^32. The manuals do not say if that wraps.
bool buffer_is_in_doubt(const BufferResource *resource, BufferPlace place);

typedef enum { BUFFER_INSIDE, BUFFER_OUTSIDE, BUFFER_BY_DWORDS } BufferSpan;

// Whether the dwords of a plain access lie in a row and all fare alike, and if so how.
BufferSpan buffer_span(const BufferResource *resource, BufferPlace place, unsigned size);

// An access without an index that ends at or before this offset is inside, and lies at that offset from the
// base and the scalar offset. It may be less than the most for which that holds.
uint32_t buffer_plain_end(const BufferResource *resource, uint32_t scalar_offset);

// The bytes that a scalar load may read.
static inline uint64_t buffer_scalar_size(const BufferResource *resource) {
  return (uint64_t)MAX(resource->stride, 1u) * resource->records;
}

static inline BufferPlace buffer_advance(BufferPlace place, uint32_t bytes) {
  place.offset += bytes;
  return place;
}
