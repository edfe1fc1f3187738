// Turns what llvm-objdump prints into a listing such as llc writes: with functions, with labels for branch
// targets, and with symbols for the addresses that code computes from its own.
#pragma once

#include "support/text.h"

typedef enum {
  SYMBOL_LABEL,
  SYMBOL_FUNCTION,
  SYMBOL_DATA,
  SYMBOL_SLOT, // of the global offset table; it has the name of what it points to
} SymbolKind;

typedef struct {
  SymbolKind kind;
  const char *name;
  const char *section; // NULL for the data of a linked object, whose address says it all
  uint64_t address, size;
} CodeSymbol;

typedef VEC(CodeSymbol) CodeSymbols;

#define DISASSEMBLY_ADDRESS_MARK " ; at "

bool disassembly_is_one(const char *text);

// Adds the listing. With the object's `symbols`, each instruction has its address in a comment. With NULL,
// the symbols come from the text, and `.line` directives give each instruction its line there.
void disassembly_add_listing(Text *listing, const char *text, const CodeSymbols *symbols);

// A symbol as the assembler would read it.
const char *disassembly_spell(Arena *arena, const char *name);
