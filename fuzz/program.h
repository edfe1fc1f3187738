// The case that an input stands for, with the step that takes a compiler.
#pragma once

#include "backend/compiler.h"
#include "fuzz/gen/gen.h"

// As gen_case, and then through LLVM's own -O3 if the input asks for that. The optimiser is not under test,
// so a program that it fails on stays as it is.
Case program_for_input(Arena *arena, Compiler *compiler, const Scope *scope, const uint8_t *input,
                       size_t size);
