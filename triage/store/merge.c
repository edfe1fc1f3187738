#include "triage/store/merge.h"

#include "triage/store/store.h"

#include <stdlib.h>

// Inserts a row, with `first` in place of its first column if that is not NULL.
static Rows insert_row(Db *db, Arena *arena, const char *table, const Row *row, const Bound *first,
                       const char *conflict) {
  StringList marks = {0};
  Bound *values = ARENA_NEW(arena, Bound, row->names.count);
  for (size_t i = 0; i < row->names.count; i++) {
    VEC_PUSH(arena, marks, "?");
    values[i] =
        !i && first ? *first : bound_text(row->columns[i].type == COLUMN_NULL ? NULL : row->columns[i].text);
  }
  return db_run_bound(
      db, arena,
      arena_printf(arena, "INSERT INTO %s VALUES (%s) %s", table, text_join(arena, marks, ", "), conflict),
      values, row->names.count);
}

static const struct {
  const char *table, *conflict;
} finding_tables[] =
    {
        {"hits", "ON CONFLICT DO UPDATE SET count = max(count, excluded.count), last_time = max(last_time, "
                 "excluded.last_time)"},
        {"marks", "ON CONFLICT DO NOTHING"},
        {"examples", "ON CONFLICT DO UPDATE SET agreed = max(agreed, excluded.agreed), disagreed = "
                     "max(disagreed, excluded.disagreed), case_text = min(case_text, excluded.case_text)"},
        {"affects", "ON CONFLICT DO UPDATE SET result = min(result, excluded.result)"},
        {"releases", "ON CONFLICT DO UPDATE SET time = excluded.time, result = excluded.result WHERE "
                     "(excluded.time, excluded.result) > (time, result)"},
},
  run_tables[] = {
      {"runs", "ON CONFLICT DO NOTHING"},
      {"progress", "ON CONFLICT DO NOTHING"},
      {"inconclusive", "ON CONFLICT DO UPDATE SET count = max(count, excluded.count)"},
      {"generations", "ON CONFLICT DO UPDATE SET cases = max(cases, excluded.cases), inconclusive = "
                      "max(inconclusive, excluded.inconclusive)"},
};

// Takes some columns from the incoming row where `condition` prefers it. Both name its columns as "theirs.x".
static void prefer(Db *db, Arena *arena, int64_t id, const char *columns, const char *condition) {
  DB_RUN(
      db, arena,
      arena_printf(
          arena,
          "UPDATE findings AS ours SET (%s) = (SELECT %s FROM incoming) WHERE id = ? AND (SELECT %s FROM incoming theirs)",
          columns, columns, condition),
      BIND(id));
}

static int64_t merge_row(Db *target, Arena *arena, const Row *finding) {
  // A finding that was provisional when it was last merged has another key by now, on one side or the other.
  int64_t id = rows_integer(
      DB_RUN(target, arena,
             "SELECT id FROM findings WHERE key = ?1 OR first_key = ?1 OR key = ?2 ORDER BY key = ?1 DESC",
             BIND(row_text(finding, "key")), BIND(row_text(finding, "first_key"))));
  if (!id) return rows_integer(insert_row(target, arena, "findings", finding, &(Bound){0}, "RETURNING id"));
  db_script(target, "DELETE FROM incoming");
  insert_row(target, arena, "incoming", finding, NULL, "");
  prefer(target, arena, id, "key, kind", "ours.key = theirs.first_key");
  prefer(
      target, arena, id,
      "severity, title, pass, llvm, cpu, level, selector, reduced, instructions, reduce_seconds, case_text, evidence, listing",
      "(-theirs.reduced, " SQL_DISTANCE(
          "theirs.") ", theirs.instructions, length(theirs.case_text), theirs.case_text, theirs.llvm, "
                     "theirs.reduce_seconds, theirs.evidence) <"
                     " (-ours.reduced, " SQL_DISTANCE(
                         "ours.") ", ours.instructions, length(ours.case_text), ours.case_text, ours.llvm, "
                                  "ours.reduce_seconds, ours.evidence)");
  prefer(target, arena, id, "first_seen, first_run, original_text",
         "(theirs.first_seen, theirs.first_run) < (ours.first_seen, ours.first_run)");
  prefer(target, arena, id, "last_seen", "theirs.last_seen > ours.last_seen");
  prefer(target, arena, id, "flaky", "theirs.flaky > ours.flaky");
  return id;
}

void merge_findings(Db *target, Db *source) {
  Arena lasting = {0}, arena = {0};
  db_script(target, "CREATE TEMP TABLE IF NOT EXISTS incoming AS SELECT * FROM findings WHERE 0");
  // The source may be a running campaign: all is read from one moment of it.
  db_script(source, "BEGIN");
  Rows ids = DB_RUN(source, &lasting, "SELECT id FROM findings ORDER BY id");
  VEC(int64_t) merged = {0};
  FOR_EACH (row, ids) {
    arena_reset(&arena);
    int64_t theirs = row_integer(row, "id");
    Rows found = DB_RUN(source, &arena, "SELECT * FROM findings WHERE id = ?", BIND(theirs));
    if (!found.count) break;
    Bound ours = bound_integer(*VEC_PUSH(&lasting, merged, merge_row(target, &arena, found.at)));
    FOR_ARRAY (part, finding_tables) {
      Rows rows =
          DB_RUN(source, &arena, arena_printf(&arena, "SELECT * FROM %s WHERE finding = ?", part->table),
                 BIND(theirs));
      FOR_EACH (detail, rows) insert_row(target, &arena, part->table, detail, &ours, part->conflict);
    }
  }
  FOR_ARRAY (part, run_tables) {
    Rows rows = DB_RUN(source, &arena, arena_printf(&arena, "SELECT * FROM %s", part->table));
    FOR_EACH (row, rows) insert_row(target, &arena, part->table, row, NULL, part->conflict);
  }
  db_script(source, "COMMIT");
  FOR_EACH (id, merged) {
    DB_RUN(
        target, &arena,
        "UPDATE findings SET hits = (SELECT coalesce(sum(count), 0) FROM hits WHERE finding = ?1) WHERE id = ?1",
        BIND(*id));
    store_settle(target, &arena, *id);
  }
  arena_free(&arena);
  arena_free(&lasting);
}

bool merge_corpus(const char *target, const char *source, size_t *copied, Error *error) {
  Arena lasting = {0}, arena = {0};
  StringList paths = file_list(&lasting, arena_printf(&lasting, "%s/corpus", source));
  bool is_well = file_make_folders(arena_printf(&lasting, "%s/corpus", target), error);
  FOR_EACH (path, paths) {
    arena_reset(&arena);
    // An input is named by its contents.
    const char *copy = arena_printf(&arena, "%s/corpus%s", target, strrchr(*path, '/'));
    Bytes input;
    if (!is_well || file_exists(copy)) continue;
    is_well = file_read(&arena, *path, &input, error) && file_write(copy, input.data, input.size, error);
    *copied += 1;
  }
  arena_free(&arena);
  arena_free(&lasting);
  return is_well;
}
