// How the releases of LLVM differ, where the generator or an oracle has to know.
#pragma once

#include "support/base.h"

// The trait, and the first and the last major version that have it; 0 leaves the end open.
// clang-format off
#define RELEASE_TRAITS(X)                                                                                    \
  /* IR */                                                                                                   \
  X(SATURATING_CONVERSIONS, 13, 0)                                                                           \
  X(ANY_FAILURE_ORDERING, 13, 0)   /* in cmpxchg */                                                          \
  X(NOUNDEF_METADATA, 14, 0)                                                                                 \
  X(OPAQUE_POINTERS, 15, 0)                                                                                  \
  X(SCHEDULING_BARRIERS, 15, 0)                                                                              \
  X(WIDE_EXPANSIONS, 16, 0)        /* divisions and conversions of more than 64 bits */                      \
  X(WRAPPING_ATOMICS, 16, 0)       /* and atomicrmw fmax */                                                  \
  X(BARE_EXPONENTIAL, 17, 0)       /* llvm.amdgcn.exp2 */ \
  X(DISJOINT_OR, 18, 0)                                                                                      \
  X(BFLOAT_ARITHMETIC, 18, 0)      /* and bfloat in registers, in SelectionDAG */                            \
  X(DEBUG_RECORDS, 19, 0)          /* and intrinsics need no declaration */                                  \
  X(OVERLOADED_LANE_READS, 19, 0)                                                                            \
  X(ANY_FAT_ACCESSES, 20, 0)       /* through a fat buffer pointer */ \
  X(ATTENTION_SCHEDULE, 19, 0)     /* llvm.amdgcn.iglp.opt has three strategies */ \
  X(WIDE_RECORD_COUNTS, 22, 0)     /* in make.buffer.rsrc */                                                 \
  X(WIDE_WAVE_REDUCTIONS, 22, 0)                                                                             \
  /* Conventions */                                                                                          \
  X(FLUSHES_BY_DEFAULT, 10, 10)    /* single-precision denormals */                                          \
  X(WAVE_OFFSET_IN_S33, 10, 10)    /* and the stack pointer includes it */                                   \
  X(FIXED_FUNCTION_ABI, 14, 0)     /* implicit inputs and stack arguments have fixed places */               \
  X(GFX_SAVES_SGPRS, 14, 0)        /* amdgpu_gfx has callee-saved SGPRs of its own */                        \
  X(INREG_IN_C, 18, 0)                                                                                       \
  X(INFERS_IMPLICIT_INPUTS, 18, 18) /* it works out for itself which of them a function needs */             \
  X(QUEUE_INPUT_IS_FREE, 19, 19)   /* its SGPRs go to inreg arguments */                                     \
  X(KERNARG_PRELOAD, 20, 0)                                                                                  \
  X(STRIPED_SAVED_SGPRS, 21, 0)    /* saved and scratch SGPRs alternate in eights up to s95 */               \
  X(TARGET_ID_FLAGS, 23, 0)        /* xnack and sramecc are flags of the module, not features */             \
  /* Memory model and MIR */                                                                                 \
  X(VOLATILE_MEMORY_MODEL, 12, 0)  /* volatile accesses get cache bits and waits */                          \
  X(CACHE_POLICY_OPERAND, 13, 0)                                                                             \
  X(BUFFER_TFE_OPERAND, 10, 15)
// clang-format on

// The last that gcnfuzz has been run with. What is known of later ones is from their documents.
enum { RELEASE_NEWEST_KNOWN = 22 };

typedef enum {
#define CONSTANT(name, first, last) RELEASE_##name,
  RELEASE_TRAITS(CONSTANT)
#undef CONSTANT
} ReleaseTrait;

static inline bool release_has(int release, ReleaseTrait trait) {
  static const struct {
    int first, last;
  } ranges[] = {
#define RANGE(name, first, last) {first, last},
      RELEASE_TRAITS(RANGE)
#undef RANGE
  };
  return release >= ranges[trait].first && (!ranges[trait].last || release <= ranges[trait].last);
}
