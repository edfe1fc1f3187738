// What each release of LLVM added to the IR's syntax.
#pragma once

#include "support/arena.h"

// The release that the newest word in `text` needs, or 0.
int syntax_release_needed(const char *text);

// A module without the promises and the debug records that `release` does not know, and with zero for each
// float that it may not read. That changes nothing that a verifier could object to, so that release can vouch
// for the rest. `needed` gets the release that knows them all.
const char *syntax_downgrade(Arena *arena, const char *text, int release, int *needed);
