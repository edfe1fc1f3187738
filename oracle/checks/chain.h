// The chain oracle: the order that a SelectionDAG gives its memory operations.
#pragma once

#include "oracle/verdict.h"

// `has_noalias` says that the module has read-only noalias arguments, whose memory LLVM may take for
// constant.
void chain_check(Verdict *verdict, const char *dumps, bool has_noalias);
