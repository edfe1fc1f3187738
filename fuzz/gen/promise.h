// Learns which operations and types still lead to new blocks of LLVM, so that functions are drawn from those.
// Changing an input that reached something finds less than making a new one, since a block counts only once;
// this is how feedback helps with the new ones.
#pragma once

#include "fuzz/gen/input.h"

#include <stdatomic.h>

enum { PROMISE_SLOTS = 1 << 14 };

// A linear model of what a case yields. Jobs share one in memory, and an update that is lost does no harm.
typedef struct {
  _Atomic float weights[PROMISE_SLOTS];
  _Atomic float usual_yield, usual_surplus;
  atomic_uint cases;
} Promise;

// `instructions` is the length of the listing, which stands for the case's cost.
void promise_learn(Promise *promise, const Record *records, size_t count, unsigned new_blocks,
                   size_t instructions);

// Above zero when these records should yield more than usual for their number.
double promise_of(const Promise *promise, const Record *records, size_t count);
