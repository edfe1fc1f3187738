// Stands in for a function that the module only declares. Any function at all may be linked in, so this is
// one that touches no memory, makes its result from its arguments, and overwrites every register that it may.
// That judges the caller's side of the convention against the model.
#pragma once

#include "oracle/launch/trial.h"

// Gives each declared function an address.
void external_install(Trial *trial);
