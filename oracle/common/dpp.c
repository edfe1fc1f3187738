#include "oracle/common/dpp.h"

enum { ROW = 16, NO_LANE = -1 };

#define PATTERN(name, ...)                                                                                   \
  static int name(int lane, int n, int size) {                                                               \
    int row = lane - lane % ROW, column = lane % ROW;                                                        \
    (void)row, (void)column, (void)n, (void)size;                                                            \
    return __VA_ARGS__;                                                                                      \
  }

PATTERN(quad_perm, lane - lane % 4 + (n >> lane % 4 * 2 & 3))
PATTERN(dpp8, lane - lane % 8 + (n >> lane % 8 * 3 & 7))
PATTERN(row_shl, column + n < ROW ? lane + n : NO_LANE)
PATTERN(row_shr, column >= n ? lane - n : NO_LANE)
PATTERN(row_ror, row + (column + ROW - n % ROW) % ROW)
PATTERN(row_mirror, lane ^ 15)
PATTERN(row_half_mirror, lane ^ 7)
PATTERN(row_bcast, n == 15 ? row - 1 : lane >= 32 ? 31 : NO_LANE)
PATTERN(row_share, row + n % ROW)
PATTERN(row_xmask, lane ^ n % ROW)
PATTERN(wave_shl, lane + 1)
PATTERN(wave_shr, lane - 1)
PATTERN(wave_rol, (lane + 1) % size)
PATTERN(wave_ror, (lane + size - 1) % size)

enum { GPU_CROSSES_ROWS = GPUS(GFX8, GFX950) };

// clang-format off
static const DppPattern patterns[] = {
    {"quad_perm", quad_perm, GPUS_FROM(GFX8), 0, 0xff, 0},
    {"row_shl", row_shl, GPUS_FROM(GFX8), 0x101, 0x10f, 1},
    {"row_shr", row_shr, GPUS_FROM(GFX8), 0x111, 0x11f, 1},
    {"row_ror", row_ror, GPUS_FROM(GFX8), 0x121, 0x12f, 1},
    {"wave_shl", wave_shl, GPU_CROSSES_ROWS, 0x130, 0x130, 1},
    {"wave_rol", wave_rol, GPU_CROSSES_ROWS, 0x134, 0x134, 1},
    {"wave_shr", wave_shr, GPU_CROSSES_ROWS, 0x138, 0x138, 1},
    {"wave_ror", wave_ror, GPU_CROSSES_ROWS, 0x13c, 0x13c, 1},
    {"row_mirror", row_mirror, GPUS_FROM(GFX8), 0x140, 0x140, 0},
    {"row_half_mirror", row_half_mirror, GPUS_FROM(GFX8), 0x141, 0x141, 0},
    {"row_bcast", row_bcast, GPU_CROSSES_ROWS, 0x142, 0x142, 15},
    {"row_bcast", row_bcast, GPU_CROSSES_ROWS, 0x143, 0x143, 31},
    {"row_newbcast", row_share, GPUS(GFX90A, GFX950), 0x150, 0x15f, 0},
    {"row_share", row_share, GPUS_FROM(GFX101), 0x150, 0x15f, 0},
    {"row_xmask", row_xmask, GPUS_FROM(GFX101), 0x160, 0x16f, 0},
    {"dpp8", dpp8, 0, 0, 0, 0}, // an encoding of its own
};
// clang-format on

const DppPattern *dpp_named(const char *name) {
  FOR_ARRAY (pattern, patterns)
    if (str_equal(pattern->name, name)) return pattern;
  return NULL;
}

const DppPattern *dpp_numbered(const Generation *generation, unsigned control, int *argument) {
  FOR_ARRAY (pattern, patterns) {
    *argument = pattern->first_argument + (int)(control - pattern->first_control);
    if (control >= pattern->first_control && control <= pattern->last_control &&
        gpu_has(generation, pattern->gpus))
      return pattern;
  }
  return NULL;
}
