// The rules that can be judged on MIR, from its memory operands alone.
#pragma once

#include "backend/compiler.h"
#include "oracle/verdict.h"

// Judges a MIR case that has compiled.
void mir_check(Verdict *verdict, Compiler *compiler, const Case *subject);

// Judges what passes made of `input`, which may be empty. `is_legalised` says that the memory legalizer was
// among them.
void mir_compare(Verdict *verdict, const Config *config, int release, const char *input, const char *output,
                 bool is_legalised);
