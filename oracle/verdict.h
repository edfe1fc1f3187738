// What the oracles say of a case.
#pragma once

#include "backend/compilation.h"
#include "oracle/rule.h"
#include "support/text.h"

typedef enum { OUTCOME_CLEAN, OUTCOME_INCONCLUSIVE, OUTCOME_FINDING, OUTCOME_REJECTED } Outcome;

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
  Rule rule;
  const char *detail;       // tells bugs under one rule apart; it holds no names, numbers or addresses
  const char *circumstance; // under which one bug may break the rule in many details; in a few words
  const char *title;
  const char *function, *pass;
  const char *explanation, *expected, *actual, *inputs;
  const char *log; // LLVM's own words, with the stack
  int thread;      // in the work-group, or -1
  unsigned data_set;
  VEC(Culprit) culprits;
  unsigned first_wrong; // the line of the first of them whose result no value of the IR explains, or 0
  const char *reach;    // what it takes to hit the bug, once triage has tried;
  unsigned distance;    // and how far that is from ordinary code
} Finding;

// Rules that were not applied, or not in full.
typedef struct {
  RuleFamily family;
  const char *reason;
  const char *function; // NULL when it holds for the whole case
} Skip;

typedef struct {
  const char *name;
  Outcome outcome;
  const char *reason; // why it is inconclusive
  uint64_t runs, compared;
  bool needs_caller; // it can only be run as part of a kernel
} FunctionVerdict;

// What a pointer argument's buffer holds after a launch.
typedef struct {
  const char *function;
  unsigned position;
  const char *element; // the IR type that it is mostly accessed as, such as "float" or "i32"
  Bytes by_ir, by_code;
} DumpedBuffer;

typedef struct Verdict {
  Arena *arena;
  Outcome outcome;
  const char *reason; // why it is inconclusive or rejected
  VEC(Finding *) findings;
  VEC(FunctionVerdict) functions;
  VEC(Skip) skipped;
  uint64_t runs, compared;         // the latter in bytes
  uint64_t executed, instructions; // of the listing
  // If the options ask for them: the lines of the listing that never ran, and of the IR whose stores were
  // never compared.
  VEC(Culprit) unexecuted, uncompared;
  VEC(DumpedBuffer) buffers; // likewise
  struct {
    bool has_baseline;
    StringList instructions;  // mnemonics in which its code differs; none if it is the same
    unsigned shared_findings; // that are left out, since it has them too
  } change;
  Compilation compilation;
  const struct Listing *listing; // NULL when nothing was compiled
} Verdict;

// Whether its code is the baseline's, and so was not run.
static inline bool verdict_is_unchanged(const Verdict *verdict) {
  return verdict->change.has_baseline && !verdict->change.instructions.count;
}

Finding *verdict_add(Verdict *verdict, Rule rule, const char *title);
void verdict_inconclusive(Verdict *verdict, const char *reason);

// `function` is as in Skip. A skip that the verdict has already is not added again.
void verdict_skip(Verdict *verdict, RuleFamily family, const char *function, const char *reason);

// The culprit on the line `first_wrong`, or NULL.
const Culprit *finding_first_wrong(const Finding *finding);

// Whether that one turns on a lane that never entered the function or the loop.
bool finding_wakes_lanes(const Finding *finding);

// Adds the evidence, as indented lines for a person to read.
void finding_describe(const Finding *finding, Text *text);
