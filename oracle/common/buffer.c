// See CDNA 4 §9.1.5 and §9.1.8, and RDNA 3 and RDNA 4 §9.4 and §9.6.
#include "oracle/common/buffer.h"

#include "oracle/common/texel.h"

enum {
  GPU_ELEMENT_SIZE_FIELD = GPUS_UNTIL(GFX8),
  GPU_CHECK_FIELD = GPUS_FROM(GFX101),
  GPU_TWO_SWIZZLE_BITS = GPUS_FROM(GFX11), // and a format of six bits
  GPU_STRIDE_SCALE = GPUS_FROM(GFX12),
};

enum { FORMAT_SHIFT = 12, CHECK_SHIFT = 28 };
enum { WIDE_SIZE_SHIFT = 57, WIDE_SIZE_BITS = 45, WIDE_STRIDE_SHIFT = 108, WIDE_FLAGS_SHIFT = 124 };

static unsigned field(uint32_t word, unsigned first, unsigned bits) { return word >> first & mask64(bits); }

static const unsigned stride_scales[] = {1, 4, 8, 32};

// See CDNA 5 §9.6. No offset reaches past 32 bits, so nor need the size.
static BufferResource decode_wide(const uint32_t words[BUFFER_WORDS]) {
  u128 bits;
  memcpy(&bits, words, sizeof bits);
  uint64_t records = (uint64_t)(bits >> WIDE_SIZE_SHIFT) & mask64(WIDE_SIZE_BITS);
  return (BufferResource){.base = (uint64_t)bits & mask64(WIDE_SIZE_SHIFT),
                          .stride = field(words[3], WIDE_STRIDE_SHIFT % 32, 14) *
                                    stride_scales[field(words[3], 26, 2)],
                          .records = (uint32_t)MIN(records, UINT32_MAX),
                          .check = CHECK_ADDRESS,
                          .is_bound = true};
}

BufferResource buffer_decode(const Generation *generation, const uint32_t words[BUFFER_WORDS]) {
  static const unsigned element_sizes[] = {0, 4, 8, 16};
  if (gpu_has(generation, GPU_WIDE_RESOURCES)) return decode_wide(words);
  uint32_t flags = words[3];
  BufferResource resource = {
      .base = words[0] | (uint64_t)field(words[1], 0, 16) << 32,
      .stride = field(words[1], 16, 14),
      .records = words[2],
      .format = field(flags, FORMAT_SHIFT, gpu_has(generation, GPU_TWO_SWIZZLE_BITS) ? 6 : 7),
      .selects = field(flags, 0, FORMAT_SHIFT),
      .element_size = gpu_has(generation, GPU_TWO_SWIZZLE_BITS)     ? element_sizes[words[1] >> 30]
                      : !(words[1] >> 31)                           ? 0
                      : gpu_has(generation, GPU_ELEMENT_SIZE_FIELD) ? 2u << field(flags, 19, 2)
                                                                    : 4,
      .index_stride = 8u << field(flags, 21, 2),
      .check = gpu_has(generation, GPU_CHECK_FIELD) ? field(flags, CHECK_SHIFT, 2) : CHECK_BY_ACCESS,
      .adds_lane = field(flags, 23, 1)};
  if (gpu_has(generation, GPU_STRIDE_SCALE)) resource.stride *= stride_scales[field(flags, 18, 2)];
  unsigned layout = resource.format;
  if (!gpu_has(generation, GPU_UNIFIED_FORMATS))
    layout >>= 3, resource.format = layout | field(flags, FORMAT_SHIFT, 3) << 4;
  resource.is_bound = layout || resource.adds_lane;
  return resource;
}

u128 buffer_pack(const Generation *generation, u128 base, u128 stride, u128 records, u128 flags) {
  if (!gpu_has(generation, GPU_WIDE_RESOURCES))
    return (base & mask64(48)) | stride << 48 | (records & UINT32_MAX) << 64 | flags << 96;
  return base | records << WIDE_SIZE_SHIFT | stride << WIDE_STRIDE_SHIFT | flags << WIDE_FLAGS_SHIFT;
}

void buffer_encode(const Generation *generation, uint64_t base, uint32_t stride,
                   uint32_t words[BUFFER_WORDS]) {
  if (gpu_has(generation, GPU_WIDE_RESOURCES)) {
    u128 bits = buffer_pack(generation, base, stride, INT32_MAX, 0);
    memcpy(words, &bits, sizeof bits);
    return;
  }
  unsigned format = texel_four_floats(generation);
  if (!gpu_has(generation, GPU_UNIFIED_FORMATS)) format = format >> 4 | field(format, 0, 4) << 3;
  words[0] = (uint32_t)base;
  words[1] = (uint32_t)(base >> 32) | stride << 16;
  words[2] = INT32_MAX;
  words[3] = TEXEL_IDENTITY | format << FORMAT_SHIFT;
  if (gpu_has(generation, GPU_CHECK_FIELD)) words[3] |= (stride ? CHECK_INDEX : CHECK_BYTES) << CHECK_SHIFT;
}

static uint32_t index_of(const BufferResource *resource, BufferPlace place) {
  return place.index + (resource->adds_lane ? place.lane : 0);
}

uint64_t buffer_address(const BufferResource *resource, BufferPlace place) {
  uint32_t index = index_of(resource, place), element = resource->element_size,
           group = resource->index_stride;
  uint32_t offset = !element ? index * resource->stride + place.offset
                             : (index / group * resource->stride + place.offset / element * element) * group +
                                   index % group * element + place.offset % element;
  return resource->base + place.scalar_offset + offset;
}

bool buffer_is_in_range(const BufferResource *resource, BufferPlace place, unsigned size) {
  uint64_t end = (uint64_t)place.offset + size;
  bool has_record = index_of(resource, place) < resource->records;
  if (!resource->is_bound) return false;
  switch (resource->check) {
  case CHECK_BY_ACCESS:
    if (resource->adds_lane && !place.has_index) return true;
    return place.has_index && resource->stride ? has_record : place.offset < resource->records;
  case CHECK_ADDRESS:
    return (uint64_t)place.index * resource->stride + end + place.scalar_offset <= resource->records;
  case CHECK_INDEX: return has_record;
  case CHECK_NOT_EMPTY: return resource->records;
  case CHECK_BYTES:
    if (!resource->element_size || !resource->stride) return end + place.scalar_offset <= resource->records;
    return has_record && end <= resource->stride;
  default: return has_record && end <= resource->stride;
  }
}

bool buffer_is_in_doubt(const BufferResource *resource, BufferPlace place) {
  bool carries = place.offset + place.scalar_offset < place.offset;
  place.scalar_offset = 0;
  return carries && buffer_is_in_range(resource, place, 1);
}

BufferSpan buffer_span(const BufferResource *resource, BufferPlace place, unsigned size) {
  bool is_inside = buffer_is_in_range(resource, place, MIN(size, 4u));
  BufferPlace last = buffer_advance(place, (size - 1) & ~3u);
  if (size > 4 && (resource->element_size || is_inside != buffer_is_in_range(resource, last, 4) ||
                   buffer_address(resource, last) < buffer_address(resource, place)))
    return BUFFER_BY_DWORDS;
  return is_inside ? BUFFER_INSIDE : BUFFER_OUTSIDE;
}

uint32_t buffer_plain_end(const BufferResource *resource, uint32_t scalar_offset) {
  bool is_plain =
      resource->is_bound && !resource->element_size && !resource->adds_lane && resource->check >= CHECK_BYTES;
  return is_plain && scalar_offset < resource->records ? resource->records - scalar_offset : 0;
}
