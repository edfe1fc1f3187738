// What makes two hits one finding. docs/triage.md gives the reasons.
#pragma once

#include "triage/cause/bisect.h"

// Whether the key can be told without reducing and bisecting the case.
bool signature_is_immediate(const Finding *finding);

// The pass to blame before any bisection, or "".
const char *signature_first_pass(const Finding *finding);

typedef struct {
  const char *key, *title;
} Signature;

// It depends on nothing but the arguments, so it is the same on every machine. An immediate one needs no
// guilty pass. Cases with different keys may still have one cause: see cause.h.
Signature signature_of(Arena *arena, const Specimen *reduced, const char *pass);

const char *signature_immediate_key(Arena *arena, const Finding *finding);

// The same, without its circumstance.
const char *signature_detailed_key(Arena *arena, const Finding *finding);

typedef enum { FLOW_STRAIGHT, FLOW_BRANCHES, FLOW_LOOPS } Flow;

Flow signature_flow(Arena *arena, const Specimen *specimen);

// Whether they have an operation in common, beyond those of nearly every program, or the first has none
// and needs no vector of odd-sized integers that the second lacks.
bool signature_may_be_related(Arena *arena, const Specimen *a, const Specimen *b);

#define PROVISIONAL_MARK "|not reduced|"

// Groups hits that there has been no time to reduce.
const char *signature_provisional_key(Arena *arena, const Specimen *hit);

// The traits of a case and of its faulty instructions, as sorted words. A hit whose traits include all those
// of a reduced case is probably the same bug. One for BISECT_USUAL_GPU stands for every GPU.
const char *signature_pattern(Arena *arena, const Specimen *specimen);
bool signature_pattern_covers(Arena *arena, const char *hit, const char *reduced);
