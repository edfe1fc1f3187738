// The static checks on MIR after register allocation, by way of the listing that LLVM makes of it.
#pragma once

#include "backend/compiler.h"
#include "oracle/verdict.h"

// The verdict's compilation is that of the case. Returns whether any code was checked.
bool mir_code_check(Verdict *verdict, Compiler *compiler, const Case *subject);
