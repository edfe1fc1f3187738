// Finds, in the trace of a run that went wrong, where a lane was turned on that had no business there.
#pragma once

#include "oracle/emu/emulator.h"

// The first instruction that turns on a lane which never entered the function or the loop, or NULL.
const Statement *waking_find(const Wave *wave);
