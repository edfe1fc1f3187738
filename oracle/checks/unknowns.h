// Words of a later LLVM may change what a program means, so nothing that holds one is blamed on the compiler.
#pragma once

#include "oracle/ir/ir.h"
#include "oracle/verdict.h"

// Turns the findings about such code into inconclusive verdicts that name the word. `module` may be NULL.
void unknowns_withdraw_findings(Verdict *verdict, const IrModule *module);
