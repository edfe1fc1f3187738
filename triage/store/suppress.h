// Suppressions in a text file: on each line a glob, " # ", and the reason.
#pragma once

#include "triage/store/db.h"

typedef struct {
  const char *glob, *reason;
} Suppression;

typedef VEC(Suppression) Suppressions;

// Without a `path`, reads DIR/suppressions.txt if there is one.
bool suppressions_load(Arena *arena, const char *path, const char *folder, Suppressions *loaded,
                       Error *error);

// Suppresses the open findings whose key, or whose "kind: title", a glob matches. Expects a transaction.
// With an id other than 0, only that finding is looked at.
void suppressions_apply(Db *db, Arena *arena, const Suppressions *suppressions, int64_t id);
