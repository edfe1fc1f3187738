// The record that one run of a campaign leaves in the database.
#pragma once

#include "fuzz/board.h"
#include "triage/db.h"

// Gives the run its id, in `settings`.
void run_begin(Db *db, Settings *settings, const char *llvm, const char *engine, uint64_t seed);

void run_note_progress(Db *db, Board *board, uint32_t blocks);
