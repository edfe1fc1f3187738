// Marks instructions by what their values go on to do.
#pragma once

#include "oracle/ir/ir.h"

// `is_steering`: an integer that reaches an address or a branch. Such data has to be small to be of any use.
// `is_whole_wave`: a value that reaches whole-wave or whole-quad mode, and so is computed by idle lanes too.
void marks_add(Arena *arena, IrFunction *function);
