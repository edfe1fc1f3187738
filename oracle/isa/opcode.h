// What effects.c needs to know of a mnemonic, whether it is emulated or not.
#pragma once

#include "oracle/isa/effects.h"

typedef struct {
  const char *name;
  Pipe pipe;
  unsigned traits;
  const Definition *by_operands[MAX_OPERANDS + 1]; // the emulator's rows
  const Definition *any;                           // one of those, or one that stands in for them
  bool is_emulated;
} Opcode;

// NULL when no GPU has the mnemonic. It has no suffix such as _e32.
const Opcode *opcode_find(const char *mnemonic);
