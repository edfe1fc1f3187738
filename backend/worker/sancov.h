// Coverage of a libLLVM that was built with SanitizerCoverage, by its own counters or guards.
#pragma once

#include "support/error.h"

// Whether the loaded library has registered any.
bool sancov_is_present(void);

// `coverage_file` is from coverage_create. Its bitmap notes the counters that have been seen.
bool sancov_install(int coverage_file, Error *problem);

// The number of counters that are raised now, and never were before in the campaign.
uint32_t sancov_count_new(void);
