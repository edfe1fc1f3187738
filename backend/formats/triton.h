// Triton's cache: beside each kernel's .llir lie its listing, .amdgcn, and its settings, .json.
#pragma once

#include "backend/case.h"

bool triton_is_kernel(const char *path);

// Gives the case of a .llir what Triton compiled and launches it with. Either neighbour may be missing:
// `listing` is then NULL, or Triton's defaults count.
bool triton_complete(Arena *arena, const char *path, Case *subject, const char **listing, Error *error);

// The part of that which reads the text of a .json.
bool triton_apply_settings(Arena *arena, const char *json, Case *subject, Error *error);
