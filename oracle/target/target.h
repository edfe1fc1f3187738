// What one function is compiled for.
#pragma once

#include "backend/case.h"
#include "oracle/ir/ir.h"

typedef struct {
  const Generation *generation; // NULL when the GPU is not modelled
  const char *cpu;
  int release; // of LLVM
  TargetOs os;
  Selector selector;
  bool may_fall_back; // from GlobalISel on SelectionDAG
  unsigned wave_size;
  bool has_flat_scratch;   // scratch is reached without a buffer resource, and the stack pointer counts one
                           // lane's bytes
  bool group_spans_caches; // the waves of one work-group may have different first-level caches
  bool lacks_ecc;          // sramecc is turned off
} Target;

// A function's own attributes take the place of the configuration's GPU and features.
Target target_for(const Config *config, int release, const IrFunction *function);

static inline bool target_has(const Target *target, GpuSet trait) {
  return gpu_has(target->generation, trait);
}
