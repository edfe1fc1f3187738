#include "backend/gpu.h"

#include <strings.h>

const Generation gpu_generations[GENERATION_COUNT] = {
    {GFX6, "gfx6", "gfx600", 15, 15},        {GFX7, "gfx7", "gfx700", 15, 15},
    {GFX8, "gfx8", "gfx803", 15, 15},        {GFX9, "gfx9", "gfx900", 63, 15},
    {GFX908, "gfx908", "gfx908", 63, 15},    {GFX90A, "gfx90a", "gfx90a", 63, 15},
    {GFX942, "gfx942", "gfx942", 63, 15},    {GFX950, "gfx950", "gfx950", 63, 15},
    {GFX101, "gfx10.1", "gfx1010", 63, 63},  {GFX103, "gfx10.3", "gfx1030", 63, 63},
    {GFX11, "gfx11", "gfx1100", 63, 63},     {GFX12, "gfx12", "gfx1200", 63, 63},
    {GFX1250, "gfx12.5", "gfx1250", 63, 63},
};

// clang-format off
const Gpu gpu_table[] = {
    {"gfx600", GFX6, 0},     {"gfx601", GFX6, 0},     {"gfx602", GFX6, 12},    {"tahiti", GFX6, 0},
    {"pitcairn", GFX6, 0},   {"verde", GFX6, 0},      {"oland", GFX6, 0},      {"hainan", GFX6, 0},
    {"generic", GFX6, 0},
    {"gfx700", GFX7, 0},     {"gfx701", GFX7, 0},     {"gfx702", GFX7, 0},     {"gfx703", GFX7, 0},
    {"gfx704", GFX7, 0},     {"gfx705", GFX7, 12},    {"kaveri", GFX7, 0},     {"hawaii", GFX7, 0},
    {"kabini", GFX7, 0},     {"mullins", GFX7, 0},    {"bonaire", GFX7, 0},    {"generic-hsa", GFX7, 0},
    {"gfx801", GFX8, 0},     {"gfx802", GFX8, 0},     {"gfx803", GFX8, 0},     {"gfx805", GFX8, 12},
    {"gfx810", GFX8, 0},     {"carrizo", GFX8, 0},    {"iceland", GFX8, 0},    {"tonga", GFX8, 0},
    {"fiji", GFX8, 0},       {"polaris10", GFX8, 0},  {"polaris11", GFX8, 0},  {"tongapro", GFX8, 12},
    {"stoney", GFX8, 0},
    {"gfx900", GFX9, 0},     {"gfx902", GFX9, 0},     {"gfx904", GFX9, 0},     {"gfx906", GFX9, 0},
    {"gfx909", GFX9, 0},     {"gfx90c", GFX9, 12},    {"gfx9-generic", GFX9, 19},
    {"gfx908", GFX908, 0},   {"gfx90a", GFX90A, 13},
    {"gfx940", GFX942, 15, 20}, {"gfx941", GFX942, 17, 20}, {"gfx942", GFX942, 17},  {"gfx9-4-generic", GFX942, 20},
    {"gfx950", GFX950, 20},
    {"gfx1010", GFX101, 0},  {"gfx1011", GFX101, 0},  {"gfx1012", GFX101, 0},  {"gfx1013", GFX101, 13},
    {"gfx10-1-generic", GFX101, 19},
    {"gfx1030", GFX103, 11}, {"gfx1031", GFX103, 12}, {"gfx1032", GFX103, 12}, {"gfx1033", GFX103, 12},
    {"gfx1034", GFX103, 13}, {"gfx1035", GFX103, 13}, {"gfx1036", GFX103, 15}, {"gfx10-3-generic", GFX103, 19},
    {"gfx1100", GFX11, 15},  {"gfx1101", GFX11, 15},  {"gfx1102", GFX11, 15},  {"gfx1103", GFX11, 15},
    {"gfx1150", GFX11, 17},  {"gfx1151", GFX11, 17},  {"gfx1152", GFX11, 19},  {"gfx1153", GFX11, 20},
    {"gfx11-generic", GFX11, 19},
    {"gfx1200", GFX12, 18},  {"gfx1201", GFX12, 18},  {"gfx12-generic", GFX12, 19},
    {"gfx1250", GFX1250, 22}, {"gfx1251", GFX1250, 22},
};
// clang-format on

const size_t gpu_count = COUNT_OF(gpu_table);

const Gpu *gpu_find(const char *name) {
  FOR_ARRAY (gpu, gpu_table)
    if (strcasecmp(gpu->name, name) == 0) return gpu;
  return NULL;
}

bool gpu_is_in_release(const Gpu *gpu, int release) {
  return gpu->since <= release && (!gpu->until || release <= gpu->until);
}

bool gpu_has_quirk(const char *name, GpuQuirk quirk) {
  static const struct {
    GpuSet generations;
    const char *others;
  } quirks[] = {
      [QUIRK_XNACK] = {GPUS(GFX9, GFX101) | GPUS_FROM(GFX1250), "gfx801 gfx810 carrizo stoney"},
      [QUIRK_EARLY_FORWARDING] = {0, "gfx1100 gfx1101 gfx1102 gfx1103 gfx11-generic"},
  };
  const Gpu *gpu = gpu_find(name);
  return gpu && (gpu_has(gpu_generation(gpu), quirks[quirk].generations) ||
                 str_in_list(gpu->name, quirks[quirk].others));
}
