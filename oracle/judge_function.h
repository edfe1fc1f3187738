// Runs one function on set after set of data, and applies the checks to each run.
#pragma once

#include "oracle/checks/tally.h"
#include "oracle/judge.h"
#include "oracle/launch/program.h"
#include "oracle/verdict.h"

// Adds at most one finding to `verdict`. `scratch` is reset for each run.
FunctionVerdict judge_function(Tally *tally, Arena *scratch, const Program *program,
                               const JudgeOptions *options);
