// From an input's header to the way that its program is compiled.
#pragma once

#include "fuzz/gen/input.h"
#include "fuzz/gen/scope.h"
#include "support/hash.h"

Config gen_config(Arena *arena, const Scope *scope, const InputHeader *header);

// Whether the input asks for a sampled check.
bool gen_checks_chains(const InputHeader *header);
bool gen_checks_object(const InputHeader *header);

// The header that comes closest to a configuration.
InputHeader gen_header_for(const Config *config);

InputHeader gen_random_header(const Scope *scope, Rng *rng);

// Draws one of the header's choices again.
void gen_mutate_header(const Scope *scope, Rng *rng, InputHeader *header);
