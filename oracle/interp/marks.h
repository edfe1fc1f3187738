// What the interpreter notes of each instruction before it runs any.
#pragma once

#include "oracle/ir/ir.h"

// `is_steering`: an integer that reaches an address or a branch. Such data has to be small to be of any use.
// `is_whole_wave`: a value that reaches whole-wave or whole-quad mode, and so is computed by idle lanes too.
// `may_part_lanes`: its machine code may loop over the lanes.
// `weight`: its size in scalar operations, for a bound on what its machine code may take.
void marks_add(Arena *arena, IrFunction *function);
