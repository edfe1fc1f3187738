// Judges what a change of LLVM does to a case: the compiler against its baseline.
#pragma once

#include "oracle/judge.h"

// As judge_case. If the compiler has a baseline, the verdict keeps only the findings that the baseline does
// not have, and code that is the baseline's is not run.
Verdict *judge_change(Arena *arena, Compiler *compiler, const Case *subject, JudgeOptions options);
