// Machine code in any of the forms that people have it in, as a listing such as llc writes.
#pragma once

#include "backend/compiler.h"

typedef struct {
  const char *listing;
  bool is_from_object; // so its lines are not the user's, and each instruction has its address in a comment
} Code;

// Whether a file is meant as assembly or a disassembly, by its name or else by its text.
bool code_is_text(const char *path, const char *text);

// `contents` are a code object, assembly, or what llvm-objdump printed. `config` is for code that names no
// GPU; its GPU may be NULL.
bool code_read(Arena *arena, const CompilerInfo *llvm, Bytes contents, const Config *config, Code *code,
               Error *error);

// The configuration that a listing names. Its GPU is NULL if there is none.
Config code_config(Arena *arena, const char *listing);

// For a listing from an object: the address of the instruction on each line, from line 1 at index 1, or NULL.
StringList code_addresses(Arena *arena, const Code *code);
