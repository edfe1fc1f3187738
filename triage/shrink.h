// The ways in which the reducer makes a module smaller.
#pragma once

#include "oracle/ref/edit.h"

// An index is a place, such as an instruction counted from the end, times this, plus a variant.
enum { SHRINK_VARIANTS = 8 };

// Makes the edits of attempt `index`, which may be none. Returns false when there is no such place.
typedef bool (*Shrinker)(IrEditor *editor, size_t index);

// In the order in which they pay best. Ends with NULL.
extern const Shrinker shrinkers[];
