// The crash, fatal-error, hang and verifier oracles: they read what LLVM said as it failed.
#pragma once

#include "oracle/verdict.h"

// Adds the finding for a compilation that failed or timed out.
void failure_check(Verdict *verdict, const Compilation *compilation);

// Whether LLVM turned the program down on purpose, for something that the target does not allow.
bool failure_is_users_error(const char *log);
