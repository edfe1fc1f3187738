// What one path through a function has shown of its scalar conditions. That tells some paths which no
// execution can take: those that decide one test both ways, or against a constant.
#pragma once

#include "oracle/isa/effects.h"

enum { FACT_SCC, FACT_VCC, FACT_EXEC, FACT_FLAGS, FACTS_KEPT = 4 };

typedef enum { TRUTH_UNKNOWN, TRUTH_FALSE, TRUTH_TRUE } Truth;

// All zero when nothing is known.
typedef struct {
  struct {
    Truth truth;         // whether it is not zero
    const Effects *test; // that set it, while its sources stay as they were
  } flags[FACT_FLAGS];
  struct {
    const Effects *test;
    Truth truth;
  } outcomes[FACTS_KEPT];
  struct {
    const Effects *move;
    int64_t value;
  } constants[FACTS_KEPT];
} Facts;

void facts_step(Facts *facts, const Effects *effects);

// Learns from a conditional branch. Returns false if it cannot go that way.
bool facts_branch(Facts *facts, const Effects *branch, bool is_taken);

// Whether every path that `b` allows, `a` allows too.
bool facts_cover(const Facts *a, const Facts *b);
