// What a finding is called, once its case is reduced.
#pragma once

#include "triage/replay/specimen.h"

// For a wrong value, such as "i64 add after mul, and: v_mad_u64_u32 gives a wrong value".
const char *title_of(Arena *arena, const Specimen *reduced);

// For all else: its words, and in brackets the instructions at fault or else the case's operations.
const char *title_with_instance(Arena *arena, const char *words, const Specimen *reduced);

// Whether an operation is in nearly every program, and so tells nothing of a bug.
bool title_is_plumbing(const char *operation);

// The mnemonic at fault without its encoding, or NULL.
const char *title_instruction(Arena *arena, const Finding *finding);

// The same, whether or not a later pass has made it SDWA or half of a pair.
const char *title_instruction_family(Arena *arena, const Finding *finding);

// The part of the title that goes into a key.
const char *title_gist(Arena *arena, const Specimen *reduced);
