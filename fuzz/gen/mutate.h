// Makes and changes inputs with knowledge of their structure, for both engines.
#pragma once

#include "fuzz/gen/config.h"
#include "fuzz/gen/promise.h"

#include <stdatomic.h>

// How often each choice has been in a function, and how often that function hit a known bug. The mutator
// draws less of what keeps hitting them. Jobs share one in memory.
typedef struct {
  atomic_uint uses, hits;
} Tally;

typedef struct {
  Tally all, operations[256], types[256];
} SelectorTallies;

typedef struct {
  SelectorTallies by_selector[2];
  Promise promises[2];
  atomic_uint bulk[2]; // the functions that a case should have, by selector, where the usual few are too few
} Steering;

// `blamed` is the name of the function that hit a known bug, or NULL when none did. `cost` is what the hit
// wasted, in ordinary cases.
void steering_learn(Steering *steering, Selector selector, const uint8_t *input, size_t size,
                    const char *blamed, unsigned cost);

// Tells what an input that compiled has reached, and how many instructions it came to.
void steering_reward(Steering *steering, Selector selector, const uint8_t *input, size_t size,
                     unsigned new_blocks, size_t instructions);

typedef struct {
  const Scope *scope;
  const Steering *steering; // may be NULL
  Rng rng;
  bool is_blind; // it takes nothing from earlier inputs
} Mutator;

// Each returns the new size, which is at most `capacity`.
size_t mutate_fresh(Mutator *mutator, uint8_t *input, size_t capacity);
size_t mutate_input(Mutator *mutator, uint8_t *input, size_t size, size_t capacity);
size_t mutate_cross(Mutator *mutator, uint8_t *input, size_t size, const uint8_t *other, size_t other_size,
                    size_t capacity);
