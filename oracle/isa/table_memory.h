// What the files that hold the memory and matrix instructions share.
#pragma once

#include "oracle/isa/table.h"

// gfx11 renamed most memory instructions. Its assembler still takes the older names.
enum { GPU_RENAMED_MEMORY = GPUS_FROM(GFX11) };

typedef struct {
  const char *prefix;
  GpuSet gpus;
  Unit unit;
  unsigned address_operands;
  const char *own_modifiers;
} MemoryRoute;

// By MemoryPath.
extern const MemoryRoute isa_memory_routes[];

// Defines the path's prefix, "_" and `name`, for those of `gpus` that have the path. It has `results`, the
// path's address, and `data` further operands.
void isa_define_access(GpuSet gpus, const char *name, Executor executor, MemoryForm form, unsigned results,
                       unsigned data);

void isa_define_atomics(void);
void isa_define_graphics(void);
void isa_define_matrices(void);
