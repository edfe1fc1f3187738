// What the oracles say of a case.
#pragma once

#include "backend/compilation.h"
#include "support/text.h"

// The constant, the name that users see, and the usual severity.
// clang-format off
#define FINDING_KINDS(X) \
  X(WRONG_CODE, "wrong-code", HIGH) \
  X(ABI, "abi", HIGH) \
  X(ORDERING, "ordering", HIGH) \
  X(CHAIN, "chain", MEDIUM) \
  X(CRASH, "crash", MEDIUM) \
  X(HANG, "hang", MEDIUM) \
  X(VERIFIER, "verifier", MEDIUM) \
  X(FATAL_ERROR, "fatal-error", MEDIUM)
// clang-format on

typedef enum {
#define CONSTANT(constant, name, severity) KIND_##constant,
  FINDING_KINDS(CONSTANT)
#undef CONSTANT
      KIND_COUNT
} FindingKind;

typedef enum { SEVERITY_HIGH, SEVERITY_MEDIUM, SEVERITY_LOW, SEVERITY_COUNT } Severity;
typedef enum { OUTCOME_CLEAN, OUTCOME_INCONCLUSIVE, OUTCOME_FINDING, OUTCOME_REJECTED } Outcome;

extern const char *const kind_names[KIND_COUNT];
extern const char *const severity_names[SEVERITY_COUNT];
extern const char *const outcome_names[OUTCOME_REJECTED + 1];

// A line of the listing, or with the number 0 a node of a DAG.
typedef struct {
  unsigned line;
  const char *text;
} Culprit;

// Every string is set; those that do not apply are empty.
typedef struct {
  FindingKind kind;
  Severity severity;
  const char *rule;   // as docs/oracles.md names it
  const char *detail; // tells bugs under one rule apart; it holds no names, numbers or addresses
  const char *title;
  const char *function, *pass;
  const char *explanation, *expected, *actual, *inputs;
  const char *log; // LLVM's own words, with the stack
  int thread;      // in the work-group, or -1
  unsigned data_set;
  VEC(Culprit) culprits;
} Finding;

typedef struct {
  const char *name;
  Outcome outcome;
  const char *reason; // why it is inconclusive
} FunctionVerdict;

typedef struct {
  Arena *arena;
  Outcome outcome;
  const char *reason; // why it is inconclusive or rejected
  VEC(Finding *) findings;
  VEC(FunctionVerdict) functions;
  StringList unavailable; // checks that this LLVM cannot support, each with the reason
  Compilation compilation;
  const struct Listing *listing; // NULL when nothing was compiled
} Verdict;

Finding *verdict_add(Verdict *verdict, FindingKind kind, const char *rule, const char *title);
void verdict_inconclusive(Verdict *verdict, const char *reason);

// Whether the kind is one in which LLVM gave no code.
static inline bool kind_is_failure(FindingKind kind) { return kind >= KIND_CRASH; }

// Adds the evidence, as indented lines for a person to read.
void finding_describe(const Finding *finding, Text *text);
