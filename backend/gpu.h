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
  GFX1250,
  GENERATION_COUNT
} GenerationId;

// Some generations, one bit each. A new generation goes at the end, and so has all that is open-ended.
typedef uint32_t GpuSet;

#define GPUS(first, last) ((2 << (last)) - (1 << (first)))
#define GPUS_FROM(first) GPUS(first, GENERATION_COUNT - 1)
#define GPUS_UNTIL(last) GPUS(GFX6, last)
#define GPUS_ONLY(generation) (1 << (generation))
#define GPUS_ALL GPUS_FROM(GFX6)

// A trait is the set of generations that have it.
enum {
  GPU_MAINSTREAM = GPUS(GFX90A, GFX950) | GPUS_FROM(GFX103), // what ROCm's users have

  // Registers
  GPU_AGPRS = GPUS(GFX908, GFX950),         // accumulation registers
  GPU_UNIFIED_AGPRS = GPUS(GFX90A, GFX950), // ... which share one file, and one count, with the VGPRs
  GPU_EVEN_TUPLES =
      GPUS(GFX90A, GFX950) | GPUS_FROM(GFX1250), // an operand of several VGPRs starts at an even one
  GPU_VGPR_MSBS = GPUS_FROM(GFX1250),            // 1024 VGPRs, of which s_set_vgpr_msb chooses a quarter
  GPU_WAVE32 = GPUS_FROM(GFX101),                // and that is its default
  GPU_WAVE64 = GPUS_UNTIL(GFX12),
  GPU_APERTURE_REGISTERS = GPUS_FROM(GFX9), // without them, the apertures are read from HSA's queue
  GPU_NAN_MODE_BITS = GPUS_UNTIL(GFX11),    // the mode register says whether a clamp makes zero of a NaN

  // Arithmetic
  GPU_16_BIT = GPUS_FROM(GFX8),
  GPU_HALF_MEDIAN = GPUS_FROM(GFX9),
  GPU_KEEPS_HIGH_HALF = GPUS_FROM(GFX101),            // of the register that a 16-bit result goes to
  GPU_MAY_KEEP_HIGH_HALF = GPUS(GFX9, GFX950),        // ... in some instructions only
  GPU_DOT = GPUS(GFX908, GFX950) | GPUS_FROM(GFX103), // the integer dot products
  GPU_MIXED_SIGN_DOT = GPUS_FROM(GFX11),              // which takes the place of the signed ones
  GPU_FNUZ_FLOATS = GPUS_ONLY(GFX942),    // its 8-bit floats have no infinity and no -0; later ones are OCP's
  GPU_DOT_FLUSHES = GPUS(GFX90A, GFX950), // denormals in v_dot2, whatever the mode
  GPU_SWIZZLE_ROTATES = GPUS_FROM(GFX9),  // ds_swizzle has the rotating and FFT modes
  GPU_OMOD_IN_ANY_MODE = GPUS_FROM(GFX12), // the others ignore omod in IEEE mode and with output denormals
  GPU_PERMUTES_32_LANES = GPUS(GFX101, GFX11), // so the halves of a wave64 permute separately

  // Memory
  GPU_FLAT = GPUS_FROM(GFX7), // HSA needs it
  GPU_SCALAR_BYTE_OFFSETS = GPUS_FROM(GFX8),
  GPU_LDS_BOUND_IN_M0 = GPUS_UNTIL(GFX8),
  GPU_SCRATCH_INSTRUCTIONS = GPUS_FROM(GFX9),
  // Hardware sets up scratch; the stack pointer counts one lane's bytes.
  GPU_ARCHITECTED_SCRATCH = GPUS(GFX942, GFX950) | GPUS_FROM(GFX11),
  GPU_SCOPE_BITS = GPUS(GFX942, GFX950),      // sc0, sc1 and nt in place of glc, scc and slc
  GPU_SCOPE_FIELD = GPUS_FROM(GFX12),         // scope: and th: in place of all of them
  GPU_SPLIT_GROUPS = GPUS(GFX90A, GFX950),    // the tgsplit mode
  GPU_GROUP_PROCESSORS = GPUS(GFX101, GFX12), // a work-group runs on two compute units, unless in cumode
  GPU_TWO_CACHE_PORTS = GPUS_FROM(GFX1250), // a work-group has one cache, but not one order of accesses to it
  GPU_SHARED_SCRATCH = GPUS_FROM(GFX1250),  // a flat address in scratch says whose it is
  GPU_WIDE_RESOURCES = GPUS_FROM(GFX1250),  // a buffer has a base of 57 bits and a size of 45

  // Wait counters
  GPU_STORES_READ_LATE = GPUS_ONLY(GFX6), // and the export counter says when a store has read its registers
  GPU_SPLIT_STORE_COUNTER = GPUS_FROM(GFX101),
  GPU_LOADS_COUNT_HIGH = GPUS_FROM(GFX11),      // in the top bits of s_waitcnt's number
  GPU_FLAT_COUNTS_IN_ORDER = GPUS_FROM(GFX101), // on both of its counters

  // Hazards
  GPU_LONG_NOPS = GPUS_FROM(GFX8),            // s_nop repeats up to 16 times, not 8
  GPU_SEPARATE_XDL = GPUS(GFX942, GFX950),    // matrices of narrow types have a faster pipeline than floats
  GPU_TWO_SCALAR_SOURCES = GPUS_FROM(GFX101), // in a VALU instruction; the others may have one
  GPU_PAIRS_SHARE_SOURCES = GPUS_FROM(GFX12), // both halves of a VOPD pair may read one VGPR

  // Launch
  GPU_PACKED_IDS = GPUS(GFX90A, GFX950) | GPUS_FROM(GFX11), // a kernel gets its three work-item ids in v0
  GPU_GROUP_IDS_IN_TTMP = GPUS_FROM(GFX12),                 // work-group ids arrive in trap registers
  GPU_CLUSTERS = GPUS_FROM(GFX1250),                        // of work-groups
  GPU_KERNARG_PRELOAD = GPUS(GFX90A, GFX950) | GPUS_FROM(GFX1250),
  GPU_MERGED_STAGES = GPUS_FROM(GFX9), // hull and geometry shaders start with system registers
};

typedef struct {
  GenerationId id;
  const char *name;
  const char *cpu;                        // the member that campaigns use
  unsigned most_loads, most_lds_accesses; // that the wait counters hold
} Generation;

static inline bool gpu_has(const Generation *generation, GpuSet trait) { return trait >> generation->id & 1; }

// What only some members of a generation have.
typedef enum {
  QUIRK_XNACK,            // can replay memory instructions after a page fault
  QUIRK_EARLY_FORWARDING, // of a transcendental's result, and within a 64-bit multiply-add
} GpuQuirk;

typedef struct {
  const char *name;
  GenerationId generation;
  int since, until; // the first and the last LLVM release that have it; 0 is open
} Gpu;

extern const Generation gpu_generations[GENERATION_COUNT];

// Takes a gfx name or a marketing name, in either case. NULL when the GPU is not modelled.
const Gpu *gpu_find(const char *name);

bool gpu_has_quirk(const char *name, GpuQuirk quirk);

bool gpu_is_in_release(const Gpu *gpu, int release);

// The table of GPUs. Fuzz inputs hold positions in it, so new rows go at its end.
extern const Gpu gpu_table[];
extern const size_t gpu_count;

static inline const Generation *gpu_generation(const Gpu *gpu) { return &gpu_generations[gpu->generation]; }

// False for a GPU that is not modelled.
static inline bool gpu_named_has(const char *name, GpuSet trait) {
  const Gpu *gpu = gpu_find(name);
  return gpu && gpu_has(gpu_generation(gpu), trait);
}
