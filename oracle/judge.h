// Compiles a case and applies every oracle to the result.
#pragma once

#include "backend/compiler.h"
#include "oracle/verdict.h"

enum { JUDGE_QUICK_DATA_SETS = 3, JUDGE_THOROUGH_DATA_SETS = 24 };

typedef struct {
  unsigned data_sets;   // for each function; the first few of a larger number are those of a smaller
  bool checks_chains;   // capturing the DAGs about doubles the time of a compilation
  bool checks_object;   // and so does this
  bool fresh;           // as in CompileOptions
  double seconds;       // likewise
  const char *function; // the only one to run, or NULL for all
  bool runs_nothing;    // only the DAGs and the object are checked
  bool is_static;       // nor is anything run, but the static checks are made
  bool is_hurried;      // a function is given up at the first run that does not end
  unsigned launches;    // of a kernel to search for, where the sets are too few to have it search for all
  bool lists_gaps;      // fills in the verdict's `unexecuted` and `uncompared`
  bool dumps;           // and its `buffers`
  void (*progress)(const char *function, double share_done); // called now and then, if it is set
} JudgeOptions;

// Everything there is, as `check` and `repro` use it.
static const JudgeOptions judge_thoroughly = {
    .data_sets = JUDGE_THOROUGH_DATA_SETS, .checks_chains = true, .checks_object = true};

Verdict *judge_case(Arena *arena, Compiler *compiler, const Case *subject, JudgeOptions options);

// Judges a listing that has no IR, by the static checks and the descriptors' limits.
// `config` gives the GPU and its features; a kernel's descriptor has the last word on its wave size.
Verdict *judge_code(Arena *arena, const Config *config, const char *listing, JudgeOptions options);

// Judges a listing that the caller has, as LLVM `release` would have to write it. The case is IR text.
Verdict *judge_listing(Arena *arena, const Case *subject, const char *listing, int release,
                       JudgeOptions options);
