// What a path knows of its next branch. Structured control flow sets a mask to a constant in one block and
// branches on it in the next, so that some paths of the graph are no paths of the program.
#pragma once

#include "oracle/isa/effects.h"

typedef struct {
  RegisterUse mask; // the last that was set to a constant; its count is 0 if there is none
  bool is_full, vcc_is_zero;
} Foresight;

void foresight_pass(Foresight *foresight, const Effects *effects);

// Whether this branch cannot go that way.
bool foresight_rules_out(const Foresight *foresight, const Effects *branch, bool is_taken);

// Equal for paths that know the same.
static inline size_t foresight_key(const Foresight *foresight) {
  return (foresight->mask.count ? 4 + foresight->mask.first * 4u + foresight->is_full * 2u : 0) +
         foresight->vcc_is_zero;
}
