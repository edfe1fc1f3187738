// Finds the instructions that a wrong value came from.
#pragma once

#include "oracle/emu/emulator.h"

typedef VEC(const Statement *) StatementList;

// The instructions that computed what `lane` held in a register just before step `step` of the wave, in
// program order. It follows registers, not memory.
StatementList slice_register(Arena *arena, const Wave *wave, size_t step, unsigned lane, OperandKind file,
                             unsigned reg);

// The same for the data that step `step` stored, with that store.
StatementList slice_store(Arena *arena, const Wave *wave, size_t step, unsigned lane);
