// One LLVM, ready to compile cases. Whatever LLVM does, the caller's process goes on.
#pragma once

#include "backend/compilation.h"

typedef struct Compiler Compiler;

typedef struct {
  const char *path;    // of the library or of llc
  const char *version; // such as "22.1.8"
  int major;
  const char *coverage_problem; // why there is no block coverage, or NULL
  const char *dag_problem;      // why DAGs cannot be captured, or NULL
  bool starts_for_each_case;    // it is an llc
} CompilerInfo;

// `choice` is as for install_find. `coverage` is from coverage_create, or 0 for none.
Compiler *compiler_open(const char *choice, int coverage, Error *error);
void compiler_close(Compiler *compiler);

// For one that is seldom used: it keeps nothing ready, so that its memory does not grow.
void compiler_keep_small(Compiler *compiler);

// A probe fires once, and an input that fails to compile is not kept. So its new blocks are left for a later
// one.
void compiler_forget_blocks_of_failures(Compiler *compiler);

// Gives it another LLVM to be compared with, which is closed with it. NULL gives none.
bool compiler_open_baseline(Compiler *compiler, const char *choice, Error *error);
Compiler *compiler_baseline(const Compiler *compiler);

const CompilerInfo *compiler_info(const Compiler *compiler);

Compilation compiler_run(Compiler *compiler, Arena *arena, const Case *subject, CompileOptions options);

// The time to allow a case where many are compiled: ten times what this compiler has been taking for such a
// one. A hang counts only if it also outlasts the default.
double compiler_quick_seconds(const Compiler *compiler, const Case *subject);

// As case_parse_all, but bitcode becomes text. What LLVM cannot read stays as it is, to be rejected in its
// turn.
bool compiler_read_cases(Compiler *compiler, Arena *arena, Bytes contents, CaseList *cases, Error *error);
