// A bug's trail: the blocks of libLLVM that its reduced case reaches, and that no passing case one step
// smaller does. Cases of one bug share much of it, whatever their programs look like.
#pragma once

#include "backend/coverage.h"
#include "triage/replay/specimen.h"

// A second copy of an LLVM, with probes. It is opened on first use.
typedef struct {
  bool is_tried;
  int coverage;
  Compiler *compiler; // NULL if this LLVM cannot be probed
  uint32_t common_blocks;
} Tracer;

void tracer_close(Tracer *tracer);

// Sorted. It is empty where it cannot be told, and holds only for this build.
BlockList trail_of(Arena *arena, Tracer *tracer, const Compiler *llvm, const Specimen *reduced);

// How many blocks are in both.
size_t trail_shared(BlockList a, BlockList b);
