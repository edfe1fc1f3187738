#include "fuzz/run.h"

#include "backend/coverage.h"
#include "support/process.h"
#include "triage/store/store.h"

#include <stdio.h>

void run_begin(Db *db, Settings *settings, const char *llvm, const char *engine, uint64_t seed) {
  Arena arena = {0};
  // Random, so that runs on different machines never share one.
  Rows made = DB_RUN(
      db, &arena, "INSERT INTO runs VALUES (lower(hex(randomblob(8))), " SQL_NOW ", ?, ?, ?, ?) RETURNING id",
      BIND(llvm), BIND(engine), BIND((int64_t)seed), BIND(settings->jobs));
  if (made.count) snprintf(settings->run, sizeof settings->run, "%s", row_text(made.at, "id"));
  arena_free(&arena);
}

void run_note_progress(Db *db, Board *board) {
  Arena arena = {0};
  const char *run = board->settings.run;
  db_begin(db);
  DB_RUN(db, &arena,
         "INSERT OR REPLACE INTO progress VALUES (?, round(?, 1), ?, ?, ?, (SELECT count(*) FROM findings))",
         BIND(run), BIND(process_clock() - board->settings.started), BIND((int64_t)board->cases),
         BIND((int64_t)board->inconclusive), BIND(coverage_blocks(board->settings.coverage)));
  FOR_ARRAY (reason, board->reasons)
    if (*reason->text)
      DB_RUN(db, &arena, "INSERT OR REPLACE INTO inconclusive VALUES (?, ?, ?)", BIND(run),
             BIND(reason->text), BIND((int64_t)reason->count));
  FOR_ARRAY (generation, gpu_generations) {
    const GenerationTally *tally = &board->generations[generation->id];
    if (tally->cases)
      DB_RUN(db, &arena, "INSERT OR REPLACE INTO generations VALUES (?, ?, ?, ?)", BIND(run),
             BIND(generation->name), BIND((int64_t)tally->cases), BIND((int64_t)tally->inconclusive));
  }
  db_commit(db);
  arena_free(&arena);
}

void run_note_progress_if_due(Db *db, Board *board) {
  double elapsed = process_clock() - board->settings.started;
  if (elapsed < board->next_sample) return;
  run_note_progress(db, board);
  board->next_sample = elapsed + MAX(2, elapsed / 30);
}
