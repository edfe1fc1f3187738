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

// A program of the release `major`: beside `path`, which is its libLLVM or its llc or NULL, or else where the
// distribution puts it. NULL when there is none.
const char *install_find_program(Arena *arena, const char *path, int major, const char *name);

// The major versions that are installed, newest first.
StringList install_list(Arena *arena);

// The major version in a name such as libLLVM-15.so.1, libLLVM.so.22.1 or llvm-19; 0 when there is none.
int install_major_in_name(const char *path);
