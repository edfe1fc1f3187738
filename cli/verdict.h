// Prints verdicts, for `check` and `repro`.
#pragma once

#include "cli/cli.h"

// Returns the exit status that the verdict stands for. `compiler` is NULL for a listing that the user gave.
int print_verdict(const Arguments *arguments, const char *name, const Case *subject, const Compiler *compiler,
                  const Verdict *verdict);
