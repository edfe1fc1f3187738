// Looks for launches that reach all of a function's code, by varying the last one that reached something new.
#pragma once

#include "oracle/launch/trial.h"

typedef struct {
  const Program *program;
  Rng rng;
  Recipe current, best;
  bool has_best, was_ragged;
  bool needs_less;                   // after a run out of fuel
  bool needs_tamer;                  // after a run that left results open
  unsigned tried, productive, stale; // runs: in all, that compared something, and since the last that was new
  uint64_t effort, fuel;
  size_t most_bytes; // that one run has read and compared, roughly
} Search;

Search search_start(const Program *program);

// Sets `current`. Returns false when it is time to stop. `is_complete` says that all the code has been
// executed.
bool search_next(Search *search, bool is_complete);

double search_share_done(const Search *search);

// The recipe that a search starts with.
Recipe search_first(const Program *program);

// `fresh` is the number of instructions that the trial was the first to execute.
void search_learn(Search *search, const Trial *trial, size_t fresh);
