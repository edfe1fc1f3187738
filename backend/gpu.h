// The GPUs that gcnfuzz knows, and how their generations differ.
#pragma once

#include "support/base.h"

typedef enum {
  GFX6,
  GFX7,
  GFX8,
  GFX9,
  GFX908,
  GFX90A,
  GFX942,
  GFX950,
  GFX101,
  GFX103,
  GFX11,
  GFX12,
  GENERATION_COUNT
} GenerationId;

typedef enum {
  GPU_AGPRS = 1 << 0,               // accumulation registers
  GPU_UNIFIED_AGPRS = 1 << 1,       // ... which share one file, and one count, with the VGPRs
  GPU_PACKED_IDS = 1 << 2,          // a kernel gets its three work-item ids in v0
  GPU_ARCHITECTED_SCRATCH = 1 << 3, // hardware sets up scratch; the stack pointer counts one lane's bytes
  GPU_GROUP_IDS_IN_TTMP = 1 << 4,   // work-group ids arrive in trap registers
  GPU_DOT = 1 << 5,                 // the integer dot products
  GPU_KERNARG_PRELOAD = 1 << 6,
} GpuFeature;

typedef struct {
  GenerationId id;
  const char *name;
  const char *cpu; // the member that campaigns use
  int major;
  unsigned features;
} Generation;

typedef struct {
  const char *name;
  GenerationId generation;
  int since; // the first LLVM release that has it, where that is later than 10
} Gpu;

extern const Generation gpu_generations[GENERATION_COUNT];

// Takes a gfx name or a marketing name, in either case. NULL when the GPU is not modelled.
const Gpu *gpu_find(const char *name);

bool gpu_is_in_release(const Gpu *gpu, int release);

// The table of GPUs. Fuzz inputs hold positions in it, so new rows go at its end.
extern const Gpu gpu_table[];
extern const size_t gpu_count;

static inline const Generation *gpu_generation(const Gpu *gpu) { return &gpu_generations[gpu->generation]; }
