// What a reduced case could not do without: its operations, or the types that it passes if it computes
// nothing.
#pragma once

#include "triage/replay/specimen.h"

StringList ingredients_of(Arena *arena, const Specimen *reduced);

// Whether one case has all that the other needs, and that is too particular to be chance.
bool ingredients_nest(StringList a, StringList b);

// Whether both need something that few programs have.
bool ingredients_share_rare(StringList a, StringList b);
