// The DAGs that an llc with assertions prints under -debug-only=isel.
#pragma once

#include "support/arena.h"

// Picks them from its log, in the form of a Compilation's `dags`.
const char *debug_dags_read(Arena *arena, const char *log);
