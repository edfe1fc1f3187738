// Prints verdicts, for `check` and `repro`.
#pragma once

#include "cli/cli.h"

// Returns the exit status that the verdict stands for.
int print_verdict(const Arguments *arguments, const char *name, const Case *subject, const Compiler *compiler,
                  const Verdict *verdict);

// rejection.c
const char *rejection_explain(const char *name, const Case *subject, const Compiler *compiler,
                              const Verdict *verdict);
