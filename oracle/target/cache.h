// Each generation's cache bits and cache instructions, after the memory model in LLVM's AMDGPUUsage document.
#pragma once

#include "oracle/isa/isa.h"
#include "oracle/target/target.h"

// What a vector memory instruction has to carry. Both parts may be empty.
typedef struct {
  uint32_t flags;
  CacheScope scope;
} CacheBits;

CacheBits cache_bits_for_volatile(const Target *target, MemoryAction action);
CacheBits cache_bits_for_atomic(const Target *target, MemoryAction action, IrScope scope);

bool cache_has_bits(const Instr *instr, CacheBits bits);
const char *cache_describe_bits(Arena *arena, CacheBits bits);

bool cache_is_nontemporal(const Instr *instr);

// Whether threads within `scope` can have different caches, or see global memory out of order.
bool cache_is_split(const Target *target, IrScope scope);

// A cache instruction that an ordering needs: any of `names`, with at least `bits`.
typedef struct {
  const char *names;
  CacheBits bits;
  const char *after; // that of the next cache out, which has to come first; or NULL
} CacheControl;

enum { MAX_CACHE_CONTROLS = 2 };

// What has to follow an acquire, or precede a release. Returns the number of controls.
size_t cache_controls_for(const Target *target, MemoryAction action, IrScope scope,
                          CacheControl controls[MAX_CACHE_CONTROLS]);
