// Hashing, and seeded random numbers.
#pragma once

#include "support/base.h"

// The finaliser of SplitMix64: every input bit affects every output bit.
static inline uint64_t hash_mix(uint64_t value) {
  value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9;
  value = (value ^ value >> 27) * 0x94d049bb133111eb;
  return value ^ value >> 31;
}

static inline uint64_t hash_pair(uint64_t a, uint64_t b) {
  return hash_mix(hash_mix(a + 0x9e3779b97f4a7c15) + b);
}

// FNV-1a. Databases hold these hashes, so the function is part of their format.
static inline uint64_t hash_bytes(const void *data, size_t size) {
  uint64_t hash = 0xcbf29ce484222325;
  for (size_t i = 0; i < size; i++) hash = (hash ^ ((const uint8_t *)data)[i]) * 0x100000001b3;
  return hash;
}

static inline uint64_t hash_string(const char *string) { return hash_bytes(string, strlen(string)); }

typedef struct {
  uint64_t state;
} Rng;

static inline uint64_t rng_next(Rng *rng) { return hash_mix(rng->state += 0x9e3779b97f4a7c15); }

static inline uint32_t rng_below(Rng *rng, uint64_t bound) {
  return (uint32_t)((rng_next(rng) >> 32) * bound >> 32);
}

static inline bool rng_one_in(Rng *rng, uint32_t odds) { return rng_below(rng, odds) == 0; }

#define RNG_PICK(rng, array) ((array)[rng_below(rng, COUNT_OF(array))])
