// Holds every path of a function to the tables of hazards.
#pragma once

#include "oracle/checks/code.h"

// Reports each row at most once, for a first instruction in the function; the second may be in a caller or a
// callee. Returns why not all paths were followed, or NULL.
const char *hazards_check(const Code *code);
