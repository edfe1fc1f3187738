// Compiles by running an llc binary: for static builds, old releases, MIR, and llc's own options.
#pragma once

#include "backend/compilation.h"

// With it, the log has a remark for each function that GlobalISel gives up on.
#define LLC_FALLBACK_OPTION "-global-isel-abort=2"

typedef struct {
  const char *path;
  const char *version; // such as "22.1.8"; this and the next are set by llc_inspect
  bool has_assertions;
  bool has_worked;
} Llc;

// Also checks that it has the AMDGPU target.
bool llc_inspect(Arena *arena, Llc *llc, Error *error);

Compilation llc_run(Arena *arena, Llc *llc, const Case *subject, CompileOptions options);
