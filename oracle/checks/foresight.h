// What a path knows of its next branch. Structured control flow sets a mask to a constant in one block and
// branches on it in the next, and runs at least one arm of a divergent branch, so that some paths of the
// graph are no paths of the program.
#pragma once

#include "oracle/isa/effects.h"

typedef struct {
  RegisterUse mask; // the last that was set to a constant; its count is 0 if there is none
  bool is_full, vcc_is_zero;
  enum { LANES_UNKNOWN, LANES_NONE, LANES_SOME } lanes; // that are on
} Foresight;

void foresight_pass(Foresight *foresight, const Effects *effects);

// Takes a path past a branch. Returns false if it cannot go that way.
bool foresight_branch(Foresight *foresight, const Effects *branch, bool is_taken);

// Equal for paths that know the same.
static inline size_t foresight_key(const Foresight *foresight) {
  size_t mask = foresight->mask.count ? 2 + foresight->mask.first * 2u + foresight->is_full : 0;
  return mask << 3 | foresight->lanes << 1 | foresight->vcc_is_zero;
}
