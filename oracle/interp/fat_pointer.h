// Pointers of address space 7: a buffer resource, and an offset into it.
#pragma once

#include "oracle/interp/machine.h"

// Gives an instruction that makes such a pointer its meaning, and marks the uses that have none.
void fat_pointer_bind(IrInstr *instr);

// Makes `access` one to the global memory that `pointer` names. Returns false if it is not to be made: the
// run has stopped, or it lies outside the buffer, where loads give zero and stores are dropped.
bool fat_pointer_resolve(Machine *machine, Access *access, const Cell *pointer, uint64_t size);
