// An AMDGPU code object, linked or not, as a listing with its kernels' descriptors and its metadata.
#pragma once

#include "backend/compiler.h"

bool code_object_is_one(Bytes file);

// An object does not record the wave size of functions that are no kernels. Where it has no kernel,
// `features` decide.
bool code_object_read(Arena *arena, const CompilerInfo *llvm, Bytes object, const char *features,
                      const char **listing, Error *error);
