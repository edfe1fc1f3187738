// Runs the programs that come with an LLVM, such as clang and llvm-objdump.
#pragma once

#include "backend/compiler.h"

// A command for the program `name` of the compiler's own release. The error names the package to install.
bool tool_of_release(Arena *arena, const CompilerInfo *llvm, const char *name, StringList *command,
                     Error *error);

// The same, but that of another release will do.
bool tool_of_any_release(Arena *arena, const CompilerInfo *llvm, const char *name, StringList *command,
                         Error *error);

// Adds space-separated words, none of them a user's.
void tool_add_words(Arena *arena, StringList *command, const char *words);

// Runs a command with `input` as its standard input. When it fails, the error is what it said.
bool tool_run(Arena *arena, StringList command, Bytes input, Bytes *output, Error *error);
