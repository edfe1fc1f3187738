// Invents the resources of buffers and images, since random bits seldom make a valid one.
#pragma once

#include "backend/gpu.h"
#include "oracle/ir/ir.h"

enum { RESOURCE_MAX_CELLS = 8 };

// Whether an argument of `type`, or a constant of it that `function` loads, is probably a resource.
bool resource_is_likely(const IrFunction *function, const IrType *type);

// Makes one, in the way that `function` uses the value in `slot`. `base` points to global memory.
void resource_invent(const Generation *generation, const IrFunction *function, const IrType *type,
                     uint32_t slot, Cell base, Cell *cells);
