// Finds out what a release that is newer than gcnfuzz takes of all that the generator writes.
#pragma once

#include "backend/compiler.h"
#include "fuzz/gen/scope.h"

// Sets the scope's release, and for an unknown one its `refused` and `lacks_old_floats`. Fails if next to
// nothing is left.
bool acceptance_probe(Arena *arena, Compiler *compiler, Scope *scope, Error *error);

// Whether a case is free of what the release refuses.
bool acceptance_allows(Arena *arena, const Scope *scope, const Case *subject);
