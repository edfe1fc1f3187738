// How LLVM names a target from release 23 on: the GPU is in the triple, as in amdgpu9.42-amd-amdhsa, and
// xnack and sramecc are flags of the module. A configuration always has the older form, which those releases
// accept but for the two features.
#pragma once

#include "backend/case.h"

// Moves the GPU out of such a triple. A configuration that names one keeps it.
void target_id_read_triple(Arena *arena, Config *config);

// Takes the features from the module's flags, unless the configuration sets them.
void target_id_read_flags(Arena *arena, Config *config, const char *module);

// The case with xnack and sramecc where a release wants them.
Case target_id_for_release(Arena *arena, const Case *subject, int release);
