// The record that one run of a campaign leaves in the database.
#pragma once

#include "fuzz/board.h"
#include "triage/store/db.h"

// Gives the run its id, in `settings`.
void run_begin(Db *db, Settings *settings, const char *llvm, const char *engine, uint64_t seed);

void run_note_progress(Db *db, Board *board);

// Notes it less often the longer the run, so that the rows stay few.
void run_note_progress_if_due(Db *db, Board *board);
