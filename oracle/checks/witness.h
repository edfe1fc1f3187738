// Looks for a path that shows a conflict, and that the function's own scalar tests do not rule out.
#pragma once

#include "oracle/checks/pending.h"

typedef struct {
  Conflict conflict; // its `clash` is CLASH_NONE when there is no such path
  // From the block of the outstanding instruction, or of the call that left it, to that of its user.
  VEC(const FlowBlock *) path;
} Witness;

// The witness is about the same hold and the same kind of clash, but maybe about other instructions.
Witness witness_find(const WaitModel *model, const Conflict *suspect);
