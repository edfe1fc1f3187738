// The forms in which each finding has been seen. They let a hit be counted without the work of reducing it.
#pragma once

#include "triage/store/store.h"

// NULL for an entry that is no example.
const char *examples_pattern(Arena *arena, Compiler *compiler, const Entry *entry);

// The pattern that stands for every hit with this key.
const char *examples_key_pattern(Arena *arena, const char *key);

// Does nothing without a pattern.
void examples_remember(Db *db, Arena *arena, int64_t id, const Entry *entry, const char *pattern);

// The example that a hit most resembles, among those that have not proved misleading, or NULL. A resemblance
// is not enough to say that a fixed bug is back.
const Row *examples_resembling(Db *db, Arena *arena, const Specimen *hit);

// The finding that took in an earlier hit with this key, unless it is fixed; or 0.
int64_t examples_holder_of_key(Db *db, Arena *arena, const char *key);

// Notes whether a hit that resembled the example turned out to be its finding.
void examples_score(Db *db, Arena *arena, const Row *example, int64_t actual_finding);
