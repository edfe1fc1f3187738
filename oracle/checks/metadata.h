// The part of the abi oracle that needs no run: a kernel's HSA metadata against the model and the descriptor.
#pragma once

#include "oracle/launch/program.h"
#include "oracle/verdict.h"

typedef struct Metadata Metadata;

// NULL when the listing has no HSA metadata.
const Metadata *metadata_parse(Arena *arena, const Listing *listing);

// Returns whether the rules hold.
bool metadata_check(Verdict *verdict, const Metadata *metadata, const Program *kernel);
