// The checks that judge a trial, one file each. Each returns whether its rules hold, and if not has added
// one finding to the trial's verdict.
#pragma once

#include "oracle/run/trial.h"

// values.c: memory and results equal the interpreter's.
bool values_check(Trial *trial);

// abi.c: a call preserves what it has to, and a kernel stays within what its descriptor asks for.
bool abi_check(Trial *trial);

// ordering.c: wait counters, and volatile and nontemporal accesses.
bool ordering_check_waits(Trial *trial);
bool ordering_check_accesses(Trial *trial);

// atomics.c: the memory model.
bool atomics_check(Trial *trial);
