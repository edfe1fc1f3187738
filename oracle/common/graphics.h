// A shader's other inputs and outputs, made up like its images: an export is a store to a place of the
// thread's own, and a vertex parameter is a hash of what names it.
#pragma once

#include "oracle/common/dispatch.h"
#include "oracle/common/floats.h"
#include "support/hash.h"

#define EXPORT_ADDRESS 0x350000000000ull

enum {
  EXPORT_TARGETS = 64,
  EXPORT_CHANNELS = 4,
  EXPORT_TARGET_SIZE = 32, // the channels as dwords, and then the compressed ones
  EXPORT_SIZE = MAX_THREADS * EXPORT_TARGETS * EXPORT_TARGET_SIZE,
};

static inline uint64_t export_address(unsigned thread, unsigned target, unsigned channel,
                                      bool is_compressed) {
  return EXPORT_ADDRESS + ((uint64_t)thread * EXPORT_TARGETS + target % EXPORT_TARGETS) * EXPORT_TARGET_SIZE +
         (is_compressed ? 4 * EXPORT_CHANNELS + 2 * channel : 4 * channel);
}

// The first three are in the order of v_interp_mov's operand.
typedef enum { PARAMETER_P10, PARAMETER_P20, PARAMETER_P0 } Parameter;

typedef struct {
  uint32_t m0;
  unsigned attribute, channel;
} Attribute;

static inline uint32_t parameter_bits(Attribute attribute, Parameter parameter) {
  uint64_t hash = hash_pair(attribute.m0, attribute.attribute << 4 | attribute.channel << 2 | parameter);
  return (uint32_t)float_encode(FLOAT_SINGLE, (double)sext64(hash, 11) / 256);
}

// One step of an interpolation, on floats: parameter * weight + addend.
static inline uint32_t parameter_step(uint32_t parameter, uint32_t weight, uint32_t addend) {
  return (uint32_t)float_encode(FLOAT_SINGLE, float_fma(FLOAT_SINGLE, float_decode(FLOAT_SINGLE, parameter),
                                                        float_decode(FLOAT_SINGLE, weight),
                                                        float_decode(FLOAT_SINGLE, addend)));
}
