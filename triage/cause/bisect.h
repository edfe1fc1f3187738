// Which pass holds a bug, and which configurations and releases have it.
#pragma once

#include "triage/replay/specimen.h"

// The GPU on which a bug is tried, to tell whether it is one of every generation.
#define BISECT_USUAL_GPU "gfx900"

bool bisect_is_portable(Arena *arena, Compiler *compiler, const Specimen *specimen);

// The pass, or the stage where no pass can be skipped.
const char *bisect_pass(Arena *arena, Compiler *compiler, const Specimen *specimen);

// Whether a pass is one of the selectors, or what they share.
bool bisect_is_selector(const char *pass);

// Whether it moves, pairs or masks instructions whatever they compute. A case's operations then say nothing
// of its bug.
bool bisect_is_blind(const char *pass);

typedef struct {
  Config config;
  ReplayResult result;
} ConfigResult;

typedef VEC(ConfigResult) ConfigResults;

// Tries each generation that the compiler knows: for each, both selectors, and for each of those, every
// level.
ConfigResults bisect_configs(Arena *arena, Compiler *compiler, const Specimen *specimen);

// Where a bug begins and ends among releases, which are added from the oldest on.
typedef struct {
  const char *first_bad, *first_fixed; // or NULL
  bool was_clean_before;
} ReleaseRange;

void release_range_add(ReleaseRange *range, const char *llvm, ReplayResult result);

// Such as "first bad in 18.1.8, first fixed in 20.1.8", or "" when no release is bad.
const char *release_range_describe(Arena *arena, ReleaseRange range);
