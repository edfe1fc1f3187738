// Finds the LLVM that --llvm names.
#pragma once

#include "support/arena.h"
#include "support/error.h"

typedef struct {
  const char *library; // libLLVM, or NULL when compilation has to go through llc
  const char *llc;     // or NULL
} Install;

// `choice` is a major version, a prefix, a libLLVM or an llc; NULL means the newest installed.
bool install_find(Arena *arena, const char *choice, Install *install, Error *error);

// The major versions that are installed, newest first.
StringList install_list(Arena *arena);

// The major version in a name such as libLLVM-15.so.1, libLLVM.so.22.1 or llvm-19; 0 when there is none.
int install_major_in_name(const char *path);
