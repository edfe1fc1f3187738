// One function, as IR and as machine code, with all that does not depend on its data.
#pragma once

#include "oracle/target/convention.h"
#include "oracle/target/descriptor.h"

typedef struct {
  const Case *subject;
  const IrModule *module;
  const IrFunction *function;
  Listing *listing;
  Statement *entry;
  Target target;
  Placement placement;
  KernelDescriptor descriptor; // of a kernel
  unsigned min_group_size, max_group_size;
  const CaseLaunch *launch;    // the user's, if this is a kernel; or NULL
  const unsigned *fixed_group; // the size that the user or the kernel asks for, or NULL
} Program;

// Where a function's code starts, or NULL.
Statement *program_find_entry(Arena *arena, const Listing *listing, const IrFunction *function);

// Fills in all from `target` on. Returns why the function cannot be run, or NULL.
const char *program_prepare(Arena *arena, Program *program, int release);
