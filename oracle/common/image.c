// The layout of an address is that of RDNA 3 §10.2 to §10.4.
#include "oracle/common/image.h"

#include "support/hash.h"

const ImageGeometry image_geometries[IMAGE_DIMENSIONS] = {
    [IMAGE_1D] = {"1d", "SQ_RSRC_IMG_1D", 1, 1},
    [IMAGE_2D] = {"2d", "SQ_RSRC_IMG_2D", 2, 2},
    [IMAGE_3D] = {"3d", "SQ_RSRC_IMG_3D", 3, 3},
    [IMAGE_CUBE] = {"cube", "SQ_RSRC_IMG_CUBE", 3, 2, true},
    [IMAGE_1D_ARRAY] = {"1darray", "SQ_RSRC_IMG_1D_ARRAY", 2, 1, true},
    [IMAGE_2D_ARRAY] = {"2darray", "SQ_RSRC_IMG_2D_ARRAY", 3, 2, true},
    [IMAGE_2D_MSAA] = {"2dmsaa", "SQ_RSRC_IMG_2D_MSAA", 3, 2},
    [IMAGE_2D_MSAA_ARRAY] = {"2darraymsaa", "SQ_RSRC_IMG_2D_MSAA_ARRAY", 4, 2, true},
};

const char *image_read_suffixes(const char *text, unsigned *features) {
  static const struct {
    const char *name;
    unsigned features;
  } suffixes[] = {{"o", IMAGE_OFFSET},
                  {"b", IMAGE_BIAS},
                  {"c", IMAGE_COMPARE},
                  {"d", IMAGE_GRADIENTS},
                  {"cd", IMAGE_GRADIENTS | IMAGE_COARSE},
                  {"l", IMAGE_LEVEL},
                  {"mip", IMAGE_LEVEL},
                  {"lz", IMAGE_LEVEL_ZERO},
                  {"cl", IMAGE_CLAMP},
                  {"g16", IMAGE_SHORT_GRADIENTS}};
  FOR_ARRAY (suffix, suffixes) {
    const char *rest = *text == '.' || *text == '_' ? str_after(text + 1, suffix->name) : NULL;
    if (!rest || (*rest && *rest != *text)) continue;
    *features |= suffix->features;
    return image_read_suffixes(rest, features);
  }
  return text;
}

unsigned image_fields(const ImageAccess *access, bool is_a16, ImageField fields[IMAGE_MAX_FIELDS]) {
  const ImageGeometry *geometry = &image_geometries[access->dimension];
  unsigned features = access->features, width = is_a16 ? 16 : 32,
           gradients = features & IMAGE_GRADIENTS ? geometry->gradients : 0,
           gradient_width = features & IMAGE_SHORT_GRADIENTS ? 16 : 32;
  // Each group starts in a new register.
  const struct {
    unsigned count, bits;
    bool last_may_be_absent;
  } groups[] = {
      {(features & IMAGE_OFFSET) != 0, 32, true},
      {(features & IMAGE_BIAS) != 0, width, true},
      {(features & IMAGE_COMPARE) != 0, 32},
      {gradients, gradient_width},
      {gradients, gradient_width},
      {access->action == IMAGE_GET_SIZE
           ? 1
           : geometry->coordinates + ((features & (IMAGE_LEVEL | IMAGE_CLAMP)) != 0),
       width, (features & IMAGE_LEVEL) != 0},
  };
  unsigned count = 0, start = 0;
  FOR_ARRAY (group, groups) {
    start = (unsigned)align_up(start, 32);
    for (unsigned i = 1; i <= group->count; i++, start += group->bits)
      fields[count++] = (ImageField){start, group->bits, group->last_may_be_absent && i == group->count};
  }
  return count;
}

// A texel has room for this many fragments, which a key holds in its low bits.
enum { FRAGMENTS = 4, TEXEL_SIZE = 4 * IMAGE_CHANNELS };

uint64_t image_key(const ImageAccess *access, const ImageField *fields, unsigned count,
                   const uint32_t *values) {
  bool has_sampler = image_takes_sampler(access->action), is_texel = image_reaches_memory(access->action);
  uint64_t key = hash_pair(hash_bytes(access->resource, sizeof access->resource), access->dimension),
           fragment = 0;
  if (!is_texel) key = hash_pair(key, access->action);
  if (has_sampler) {
    unsigned mode = access->features & (IMAGE_COMPARE | IMAGE_GRADIENTS | IMAGE_COARSE | IMAGE_CLAMP);
    if (access->features & (IMAGE_LEVEL | IMAGE_LEVEL_ZERO)) mode |= IMAGE_LEVEL;
    key = hash_pair(key + hash_bytes(access->sampler, sizeof access->sampler),
                    2 * mode + access->is_unnormalised);
  }
  for (unsigned i = 0; i < count; i++) {
    uint64_t value = values[i], sign = 1ull << (fields[i].bits - 1);
    bool is_float = has_sampler && !(i == 0 && access->features & IMAGE_OFFSET), is_last = i + 1 == count;
    // No level is finer than 0.
    if (fields[i].zero_is_absent && (!value || (is_float && (is_last ? value >= sign : value == sign))))
      continue;
    if (is_texel && is_last && access->dimension >= IMAGE_2D_MSAA)
      fragment = value % FRAGMENTS, value /= FRAGMENTS;
    key = hash_pair(key, value);
  }
  return key * FRAGMENTS + fragment;
}

static bool has_one_channel(const ImageAccess *access) {
  return access->action == IMAGE_GATHER || access->action == IMAGE_LOAD_FRAGMENTS;
}

unsigned image_data_count(const ImageAccess *access) {
  return has_one_channel(access) && access->dmask ? IMAGE_CHANNELS
                                                  : (unsigned)__builtin_popcount(access->dmask);
}

static unsigned channel_of(const ImageAccess *access, unsigned index) {
  unsigned rest = access->dmask;
  for (; index && !has_one_channel(access); index--) rest &= rest - 1;
  return (unsigned)__builtin_ctz(rest | 1 << IMAGE_CHANNELS) % IMAGE_CHANNELS;
}

uint64_t image_address(const ImageAccess *access, uint64_t key, unsigned index) {
  if (access->action == IMAGE_LOAD_FRAGMENTS) key = key - key % FRAGMENTS + index;
  return TEXTURE_ADDRESS + key * TEXEL_SIZE % TEXTURE_SIZE +
         (access->action == IMAGE_ATOMIC ? 0 : 4 * channel_of(access, index));
}

uint32_t image_sample(const ImageAccess *access, uint64_t key, unsigned index, unsigned bits) {
  uint64_t hash =
      hash_pair(key, channel_of(access, index) + (has_one_channel(access) ? IMAGE_CHANNELS * index : 0));
  return (uint32_t)float_encode(bits == 16 ? FLOAT_HALF : FLOAT_SINGLE, (double)sext64(hash, 11) / 256);
}
