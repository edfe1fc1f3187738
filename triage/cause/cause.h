// Whether two reduced cases show one bug, by what the compiler at hand does with them.
#pragma once

#include "triage/cause/bisect.h"
#include "triage/cause/trail.h"

// A case as it shows on that compiler. The rest is slow to find out, and waits until a comparison needs it.
typedef struct {
  Arena *arena; // for that
  Specimen specimen;
  const char *pass, *key; // or NULL
  bool is_traced;
  BlockList trail;
} Cause;

typedef enum {
  CAUSES_DIFFER,
  CAUSES_MAY_AGREE, // one pass is guilty of both, and nothing tells them apart
  CAUSES_AGREE,
} Likeness;

Likeness cause_compare(Compiler *compiler, Tracer *tracer, Cause *a, Cause *b);
