// Compiles by running an llc binary: for static builds, old releases, MIR, and llc's own options.
#pragma once

#include "backend/compilation.h"

// Also checks that this llc has the AMDGPU target.
bool llc_version(Arena *arena, const char *llc, const char **version, Error *error);

Compilation llc_run(Arena *arena, const char *llc, const Case *subject, CompileOptions options);
