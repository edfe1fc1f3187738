// The supervisor of a campaign: starts the engines, restarts those that die, and stops them in time.
#pragma once

#include "backend/compiler.h"
#include "fuzz/board.h"
#include "fuzz/engine.h"
#include "triage/store/db.h"

typedef struct {
  const char *folder, *llvm, *seeds, *suppressions, *baseline; // all but the first may be NULL
  Scope scope;                                                 // without its release
  CaseList seed_cases;                                         // that were read from `seeds`
  const Engine *engine;
  unsigned jobs;
  uint64_t seed, max_cases;
  double seconds;
  bool is_blind, prunes;
} CampaignPlan;

typedef struct {
  Arena arena;
  CampaignPlan plan;
  Board *board;
  Db db;
  CompilerInfo llvm;
  const char *baseline; // its version and path, or NULL
  size_t seed_files;

  int board_file, lock_file, log_file;
  uint64_t llvm_identity;
  const char *work;
  pid_t processes[MAX_JOBS];
  unsigned restarts, failures;
  double last_restart;
} Campaign;

// Does all that can fail before an engine starts. Call campaign_close whatever it returns.
bool campaign_open(Campaign *campaign, const CampaignPlan *plan, Error *error);

// Starts the engines if need be, and waits a moment. Returns false when the campaign is over; the board
// then says whether that was for a problem.
bool campaign_step(Campaign *campaign);

// Stops the engines, and saves what has been reached.
void campaign_stop(Campaign *campaign);
void campaign_close(Campaign *campaign);
