// The ways in which DPP moves data between lanes.
#pragma once

#include "backend/gpu.h"

typedef struct {
  const char *name; // in assembly
  // The lane that `lane` reads, in a wave of `size`. There is none when that lies outside the wave.
  int (*source)(int lane, int argument, int size);
  GpuSet gpus;
  unsigned first_control, last_control; // its numbers in dpp_ctrl
  int first_argument;
} DppPattern;

// Each returns NULL when there is none.
const DppPattern *dpp_named(const char *name);
const DppPattern *dpp_numbered(const Generation *generation, unsigned control, int *argument);

static inline bool dpp_enables(uint64_t row_mask, uint64_t bank_mask, uint64_t lane) {
  return row_mask >> lane / 16 & bank_mask >> lane % 16 / 4 & 1;
}
