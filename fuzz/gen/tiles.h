// Where a kernel's tiles lie in global memory.
#pragma once

#include "fuzz/gen/address.h"

// The record's type if one access can move it, and otherwise four dwords.
Type tile_type(Builder *builder);

// The lane's byte offset in a row of its own, among the tiles that are written. Each trip has another row.
Value tile_claim_row(Builder *builder, Type type, bool is_shared);
