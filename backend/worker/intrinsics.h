// What PRODUCT_INTRINSICS asks for.
#pragma once

#include "support/arena.h"

// `names` has further intrinsics, with spaces between. Returns false if this libLLVM does not tell.
bool intrinsics_declare(Arena *arena, void *module, const char *names);
