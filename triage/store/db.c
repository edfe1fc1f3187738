#include "triage/store/db.h"

#include "support/file.h"
#include "support/process.h"
#include "support/text.h"

#include <assert.h>
#include <sqlite3.h>
#include <stdlib.h>

enum { BUSY_MILLISECONDS = 10000 };

static void note_failure(Db *db) {
  static const struct {
    int code;
    const char *explanation;
  } causes[] = {
      {SQLITE_BUSY, "another program holds its lock"},
      {SQLITE_FULL, "the disk is full"},
      {SQLITE_READONLY, "it, or its folder, is read-only"},
      {SQLITE_CANTOPEN, "it cannot be opened; check the permissions of the file and its folder"},
      {SQLITE_CORRUPT, "it is damaged; `sqlite3 FILE .recover` may save its rows"},
      {SQLITE_NOTADB, "it is damaged, or is no SQLite database"},
      {SQLITE_IOERR, "reading or writing it failed; the disk may be full, or a file-size limit reached"},
  };
  if (db->has_failed) return;
  db->has_failed = true;
  error_set(&db->error, "%s", sqlite3_errmsg(db->handle));
  FOR_ARRAY (cause, causes)
    if (cause->code == sqlite3_errcode(db->handle))
      error_set(&db->error, "%s: %s (%s)", db->path, cause->explanation, sqlite3_errmsg(db->handle));
}

static int open_with(Db *db, const char *name, int flags, const char *first_statement) {
  sqlite3_close(db->handle);
  int status = sqlite3_open_v2(name, &db->handle, flags, NULL);
  sqlite3_busy_timeout(db->handle, BUSY_MILLISECONDS);
  if (flags & SQLITE_OPEN_READONLY) sqlite3_db_config(db->handle, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
  status = status ? status : sqlite3_exec(db->handle, first_statement, NULL, NULL, NULL);
  return status ? status : sqlite3_exec(db->handle, "SELECT count(*) FROM sqlite_master", NULL, NULL, NULL);
}

// A database in a read-only folder cannot have its side files made, but then nothing can change it either.
// If it has a log, that holds committed rows: in exclusive mode SQLite indexes it in memory.
static int open_without_side_files(Db *db) {
  bool has_log = file_exists(arena_printf(&db->arena, "%s-wal", db->path));
  Text name = {.arena = &db->arena};
  text_add(&name, "file:");
  for (const char *c = db->path; *c; c++) text_printf(&name, strchr("%?#", *c) ? "%%%02x" : "%c", *c);
  text_add(&name, has_log ? "?vfs=unix-none" : "?immutable=1");
  return open_with(db, text_string(&name), SQLITE_OPEN_READONLY | SQLITE_OPEN_URI,
                   has_log ? "PRAGMA locking_mode = EXCLUSIVE" : "");
}

bool db_open(Db *db, const char *path, DbMode mode) {
  *db = (Db){0};
  db->path = arena_strdup(&db->arena, path);
  int status = open_with(db, path, SQLITE_OPEN_READWRITE | (mode == DB_CREATE ? SQLITE_OPEN_CREATE : 0), "");
  if (mode == DB_READ && (status == SQLITE_READONLY || status == SQLITE_CANTOPEN))
    status = open_without_side_files(db);
  if (status) note_failure(db);
  return !db->has_failed;
}

// SQLite does not wait for the lock that this needs, since two that waited would block each other.
void db_use_log(Db *db) {
  enum { PAUSE = 10 };
  int status = SQLITE_BUSY;
  for (double start = process_clock();
       status == SQLITE_BUSY && process_clock() - start < BUSY_MILLISECONDS / 1000.0;)
    if ((status = sqlite3_exec(db->handle, "PRAGMA journal_mode = WAL", NULL, NULL, NULL)) == SQLITE_BUSY)
      sqlite3_sleep(PAUSE);
  if (status) note_failure(db);
}

void db_close(Db *db) {
  for (sqlite3_stmt *statement; db->handle && (statement = sqlite3_next_stmt(db->handle, NULL));)
    sqlite3_finalize(statement);
  sqlite3_close(db->handle);
  arena_free(&db->arena);
  db->handle = NULL;
}

static Row read_row(Arena *arena, sqlite3_stmt *statement, StringList names) {
  Row row = {names, ARENA_NEW(arena, Column, names.count)};
  for (int i = 0; i < (int)names.count; i++) {
    int type = sqlite3_column_type(statement, i);
    const char *text = (const char *)sqlite3_column_text(statement, i);
    row.columns[i] = (Column){text ? arena_strdup(arena, text) : "", type == SQLITE_NULL      ? COLUMN_NULL
                                                                     : type == SQLITE_INTEGER ? COLUMN_INTEGER
                                                                     : type == SQLITE_FLOAT   ? COLUMN_REAL
                                                                                              : COLUMN_TEXT};
  }
  return row;
}

static Rows collect(Db *db, Arena *arena, sqlite3_stmt *statement) {
  Rows rows = {0};
  for (int i = 0; i < sqlite3_column_count(statement); i++)
    VEC_PUSH(arena, rows.names, arena_strdup(arena, sqlite3_column_name(statement, i)));
  int status;
  while ((status = sqlite3_step(statement)) == SQLITE_ROW)
    VEC_PUSH(arena, rows, read_row(arena, statement, rows.names));
  if (status != SQLITE_DONE) note_failure(db);
  sqlite3_reset(statement);
  return rows;
}

Rows db_run_bound(Db *db, Arena *arena, const char *sql, const Bound *values, size_t count) {
  if (db->has_failed) return (Rows){0};
  sqlite3_stmt *statement = map_find(&db->statements, sql);
  if (!statement) {
    if (sqlite3_prepare_v2(db->handle, sql, -1, &statement, NULL)) return note_failure(db), (Rows){0};
    map_set(&db->arena, &db->statements, arena_strdup(&db->arena, sql), statement);
  }
  sqlite3_clear_bindings(statement);
  for (int i = 0; i < (int)count; i++) {
    if (values[i].type == COLUMN_TEXT) sqlite3_bind_text(statement, i + 1, values[i].text, -1, SQLITE_STATIC);
    if (values[i].type == COLUMN_INTEGER) sqlite3_bind_int64(statement, i + 1, values[i].integer);
    if (values[i].type == COLUMN_REAL) sqlite3_bind_double(statement, i + 1, values[i].real);
  }
  return collect(db, arena, statement);
}

void db_script(Db *db, const char *sql) {
  if (!db->has_failed && sqlite3_exec(db->handle, sql, NULL, NULL, NULL)) note_failure(db);
}

// SQLite counts ATTACH, and pragmas that set something, as reading.
static int allow_reading(void *context, int action, const char *name, const char *value, const char *schema,
                         const char *trigger) {
  (void)context, (void)schema, (void)trigger;
  bool is_query = action == SQLITE_PRAGMA &&
                  (!value || str_in_list(name, "table_info table_xinfo table_list index_list index_info "
                                               "foreign_key_list integrity_check quick_check"));
  return action == SQLITE_ATTACH || (action == SQLITE_PRAGMA && !is_query) ? SQLITE_DENY : SQLITE_OK;
}

Rows db_run_read_only(Db *db, Arena *arena, const char *sql) {
  sqlite3_stmt *statement = NULL, *second = NULL;
  const char *rest = "", *refusal = NULL;
  db_script(db, "PRAGMA query_only = ON");
  sqlite3_set_authorizer(db->handle, allow_reading, NULL);
  int status = sqlite3_prepare_v2(db->handle, sql, -1, &statement, &rest);
  if (status && status != SQLITE_AUTH) return note_failure(db), (Rows){0};
  if (status || (statement && !sqlite3_stmt_readonly(statement)))
    refusal = "query is read-only; use `gcnfuzz mark` to change a finding";
  else if (!statement)
    refusal = "the query is empty";
  else if (sqlite3_prepare_v2(db->handle, rest, -1, &second, NULL) || second)
    refusal = "query takes one statement";
  if (!refusal) return collect(db, arena, statement);
  db->has_failed = true;
  error_set(&db->error, "%s", refusal);
  return (Rows){0};
}

void db_begin(Db *db) { db_script(db, "BEGIN IMMEDIATE"); }

bool db_commit(Db *db) {
  db_script(db, "COMMIT");
  if (db->has_failed) sqlite3_exec(db->handle, "ROLLBACK", NULL, NULL, NULL);
  return !db->has_failed;
}

const char *row_text(const Row *row, const char *name) {
  size_t index = 0;
  while (index < row->names.count && !str_equal(row->names.at[index], name)) index++;
  assert(index < row->names.count);
  return row->columns[index].text;
}

int64_t row_integer(const Row *row, const char *name) { return strtoll(row_text(row, name), NULL, 10); }
int64_t rows_integer(Rows rows) { return rows.count ? strtoll(rows.at[0].columns[0].text, NULL, 10) : 0; }
