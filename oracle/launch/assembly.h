// Runs the IR's inline assembly for the interpreter, on an emulator of its own.
#pragma once

#include "oracle/launch/trial.h"

// As RefSetup's run_assembly, with a Trial as its context.
const char *assembly_run(void *context, const AssemblyCall *call);
