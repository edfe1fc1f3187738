// Applies the checks to one trial after another, and keeps count for their function.
#pragma once

#include "oracle/checks/tally.h"

typedef struct {
  Tally *tally;
  const Program *program;
  FunctionVerdict result;
  bool is_decided; // by a finding, or by something that is not modelled
  size_t left_open;
  bool had_several_lanes;
  const char *doubt; // that of the first trial with one
} Judging;

// `set` numbers the trial, for a finding. Returns how many instructions it was the first to execute.
size_t judge_trial(Judging *judging, Trial *trial, unsigned set);

void judge_decide(Judging *judging, Outcome outcome, const char *reason);
