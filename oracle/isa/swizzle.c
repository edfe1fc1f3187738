#include "oracle/isa/swizzle.h"

#include <stdlib.h>

enum { GROUP_MASK = 31, OR_SHIFT = 5, XOR_SHIFT = 10, ROTATES_RIGHT = 1 << 10 };

static unsigned masks(unsigned kept, unsigned set, unsigned flipped) {
  return (kept & GROUP_MASK) | (set & GROUP_MASK) << OR_SHIFT | (flipped & GROUP_MASK) << XOR_SHIFT;
}

// A letter for each bit of the lane's number, from the top: 0, 1, p to preserve it or i to invert it.
static bool parse_letters(const char *letters, int64_t *offset) {
  if (strspn(letters, "01pi") != 5) return false;
  *offset = 0;
  for (const char *at = letters; at < letters + 5; at++)
    *offset = *offset << 1 | masks(*at == 'p' || *at == 'i', *at == '1', *at == 'i');
  return true;
}

bool swizzle_parse(const char *text, int64_t *offset) {
  const char *mode = str_after(text, "swizzle("), *at = strchr(text, ',');
  if (!mode || !at) return false;
  if (str_after(mode, "BITMASK_PERM")) return parse_letters(at + strspn(at, ", \""), offset);
  unsigned n[4] = {0};
  for (unsigned i = 0; i < COUNT_OF(n) && *at == ','; i++) n[i] = (unsigned)strtoul(at + 1, (char **)&at, 0);
  const struct {
    const char *name;
    unsigned offset;
  } modes[] = {
      {"QUAD_PERM", SWIZZLE_QUADS | n[0] % 4 | n[1] % 4 << 2 | n[2] % 4 << 4 | n[3] % 4 << 6},
      {"BROADCAST", masks(-n[0], n[1], 0)},
      {"SWAP", masks(GROUP_MASK, 0, n[0])},
      {"REVERSE", masks(GROUP_MASK, 0, n[0] - 1)},
      {"ROTATE", SWIZZLE_ROTATE | (n[0] ? ROTATES_RIGHT : 0) | masks(0, n[1], 0)},
      {"FFT", SWIZZLE_FFT | masks(n[0], 0, 0)},
  };
  FOR_ARRAY (row, modes)
    if (str_after(mode, row->name)) return *offset = row->offset, *at == ')';
  return false;
}

static unsigned source_in_group(unsigned offset, unsigned lane) {
  unsigned mask = offset & GROUP_MASK, amount = offset >> OR_SHIFT & GROUP_MASK;
  if (offset >= SWIZZLE_FFT) {
    unsigned reversed = 0;
    for (unsigned bit = 0; bit < 5; bit++) reversed = reversed << 1 | (lane >> bit & 1);
    return reversed >> __builtin_popcount(mask) | (lane & mask);
  }
  if (offset >= SWIZZLE_ROTATE)
    return (lane & mask) | ((offset & ROTATES_RIGHT ? lane - amount : lane + amount) & ~mask);
  if (offset >= SWIZZLE_QUADS) return (lane & ~3u) | (offset >> lane % 4 * 2 & 3);
  return ((lane & mask) | amount) ^ offset >> XOR_SHIFT;
}

unsigned swizzle_source(unsigned offset, unsigned lane) {
  return (lane & ~GROUP_MASK) | (source_in_group(offset, lane) & GROUP_MASK);
}
