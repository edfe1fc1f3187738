// Wait counters, on every path of a function.
#pragma once

#include "oracle/checks/code.h"

// Reports the function's first missing wait.
void waits_check_paths(const Code *code);
