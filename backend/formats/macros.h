// Hand-written assembly that only an assembler can read: with macros, or with registers named by symbols.
#pragma once

#include "backend/compiler.h"

bool macros_are_used(const char *source);

// Has llvm-mc write it out plainly. `.line` directives give each instruction its line in the source.
bool macros_expand(Arena *arena, const CompilerInfo *llvm, const Config *config, const char *source,
                   const char **listing, Error *error);
