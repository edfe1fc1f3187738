// The other results that IR allows. Where floating point leaves a choice, a trial's reference has made the
// likeliest one. If the machine code differs from that, the function is run again with other choices, and
// with errors beyond what is allowed. Only what all those runs agree on can be wrong.
#pragma once

#include "oracle/launch/trial.h"

// Each makes only as many runs as it takes to find one that differs.
bool variants_differ_at(Trial *trial, uint64_t location);
bool variants_differ_in_result(Trial *trial, unsigned thread, unsigned cell, u128 bits);

// Whether one takes other branches, makes other accesses or calls, or is undefined.
bool variants_take_other_path(Trial *trial);

// Whether one of the runs so far was undefined.
bool variants_met_undefined(const Trial *trial);
