// The ways in which the reducer makes a module smaller.
#pragma once

#include "oracle/ir/edit.h"

// An index is a place, such as an instruction counted from the end, times this, plus a variant.
enum { SHRINK_VARIANTS = 8 };

// Makes the edits of attempt `index`, which may be none. Returns false when there is no such place.
typedef bool (*Shrinker)(IrEditor *editor, size_t index);

// Each mention of an integer type whose width is not a power of two.
typedef VEC(IrSpan) SpanList;
SpanList shrink_odd_widths(Arena *arena, const char *text);

// In the order in which they pay best. Ends with NULL.
extern const Shrinker shrinkers[];
