// HIP and OpenCL sources, which the clang of the chosen LLVM turns into cases.
#pragma once

#include "backend/compiler.h"

#define SOURCE_SUFFIXES ".hip .cl"

typedef struct {
  const char *path;
  StringList flags; // the user's, for clang
} Source;

// By its suffix, or by a flag such as "-x hip".
bool source_is_one(const Source *source);

// The target ids that the flags name, or else the default.
StringList source_gpus(Arena *arena, const Source *source);

// The optimisation level, likewise.
int source_level(const Source *source);

// The case has the IR that clang would hand to the backend. `remark` says what clang had to do without, or is
// NULL.
bool source_compile(Arena *arena, const CompilerInfo *llvm, const Source *source, const char *target_id,
                    int level, Case *subject, const char **remark, Error *error);
