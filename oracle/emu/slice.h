// Finds the instructions that a wrong value came from.
#pragma once

#include "oracle/emu/emulator.h"

typedef struct {
  VEC(const Statement *) statements; // in program order
  // The first from which only values that the IR does not have lead to the end, or NULL.
  const Statement *first_stray;
} Slice;

// The instructions that computed what `lane` held in a register just before step `step` of the wave.
// It follows registers, not memory.
Slice slice_register(Arena *arena, const Wave *wave, size_t step, unsigned lane, OperandKind file,
                     unsigned reg);

// The same for the data that step `step` stored, with that store.
Slice slice_store(Arena *arena, const Wave *wave, size_t step, unsigned lane);
