// The stored findings, as causes that a new case is compared with. Each is worked out again from its case, so
// it does not matter which release of gcnfuzz gave it its key.
#pragma once

#include "support/map.h"
#include "triage/cause/cause.h"
#include "triage/reduce/reduce.h"
#include "triage/store/store.h"

typedef struct {
  Arena arena;
  Map by_case; // a Cause, whose finding is NULL if this compiler does not have the bug
} Peers;

// The key of the finding that has this cause, or NULL.
const char *peers_find(Peers *peers, Db *db, Arena *scratch, Compiler *compiler, Tracer *tracer, Cause *cause,
                       TimeLimit limit);
