// Bugs that have a report already: the cases of corpus/findings with an "upstream:" line, and the user's own.
#pragma once

#include "triage/cause/cause.h"
#include "triage/store/store.h"

typedef struct {
  const char *name, *link;
  const char *kind; // of its finding, if it says; or NULL
  Case subject;
  // Worked out on first need, since they depend on the LLVM.
  bool is_judged;
  VEC(Cause) causes; // one for each of its findings
} KnownCase;

typedef struct {
  Arena *arena;
  VEC(KnownCase) cases;
} KnownCases;

// The user's are the .ll and .mir files under DIR/known.
bool known_load(Arena *arena, const char *folder, KnownCases *known, Error *error);

// The case that has this cause with this compiler, or NULL.
const KnownCase *known_find(KnownCases *known, Arena *scratch, Compiler *compiler, Tracer *tracer,
                            Cause *cause);

// The key of an open finding that is already taken for the case's bug, or NULL.
const char *known_holder(Db *db, Arena *arena, const KnownCase *match);

// Gives a finding the case's link, unless it has one. Expects a transaction.
void known_note(Db *db, Arena *arena, int64_t id, const KnownCase *match);
