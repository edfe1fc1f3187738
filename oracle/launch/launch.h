// Plays the runtime, the hardware and the caller: puts a function's inputs where its convention says.
#pragma once

#include "oracle/launch/trial.h"

// Writes the dispatch packet, the queue and the implicit arguments, which IR can read too.
void launch_describe_dispatch(Trial *trial);

// Hands the emulator the arguments that the interpreter invented.
void launch_set_registers(Trial *trial);

// The floating-point mode that the function starts in.
void launch_set_mode(const Trial *trial, Wave *wave);
