// The intrinsics that an LLVM says it has. Nothing says which GPUs, types and constants each is meant for, so
// a call is used only if the same call compiles by itself.
#pragma once

#include "backend/case.h"
#include "oracle/ir/ir.h"

typedef VEC(const IrFunction *) IntrinsicFamily;

typedef struct Catalogue {
  VEC(IntrinsicFamily) families; // by the start of their names, since half of all are for images
  bool (*compiles)(void *context, Arena *arena, const Case *probe);
  void *context;
} Catalogue;

// The text to ask for PRODUCT_INTRINSICS with.
extern const char catalogue_request[];

// `declarations` is the answer, and has to last.
void catalogue_read(Arena *arena, const char *declarations, Catalogue *catalogue);
