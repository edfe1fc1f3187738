// A thin layer over SQLite. The first failure sticks, so a caller can run several statements and ask once.
#pragma once

#include "support/error.h"
#include "support/map.h"

typedef struct {
  struct sqlite3 *handle;
  const char *path;
  Arena arena;
  Map statements; // prepared, by their text
  bool has_failed;
  Error error;
} Db;

typedef enum { COLUMN_NULL, COLUMN_INTEGER, COLUMN_REAL, COLUMN_TEXT } ColumnType;

typedef struct {
  const char *text; // "" for NULL
  ColumnType type;
} Column;

typedef struct {
  StringList names;
  Column *columns;
} Row;

typedef struct {
  Row *at;
  size_t count, capacity;
  StringList names;
} Rows;

// A value for a statement's "?". Values never become part of its text.
typedef struct {
  ColumnType type;
  const char *text;
  int64_t integer;
  double real;
} Bound;

static inline Bound bound_text(const char *text) {
  return (Bound){text ? COLUMN_TEXT : COLUMN_NULL, .text = text};
}
static inline Bound bound_integer(int64_t integer) { return (Bound){COLUMN_INTEGER, .integer = integer}; }
static inline Bound bound_real(double real) { return (Bound){COLUMN_REAL, .real = real}; }

// Binds each argument by its C type.
#define BIND(value)                                                                                          \
  _Generic((value),                                                                                          \
      char *: bound_text,                                                                                    \
      const char *: bound_text,                                                                              \
      double: bound_real,                                                                                    \
      default: bound_integer)(value)

typedef enum { DB_READ, DB_WRITE, DB_CREATE } DbMode;

bool db_open(Db *db, const char *path, DbMode mode);
void db_close(Db *db);

// Turns the write-ahead log on, for good.
void db_use_log(Db *db);

Rows db_run_bound(Db *db, Arena *arena, const char *sql, const Bound *values, size_t count);

// Runs one statement with the BIND values that follow it, and returns its rows.
#define DB_RUN(db, arena, sql, ...)                                                                          \
  db_run_bound(db, arena, sql, (Bound[]){{0}, __VA_ARGS__} + 1, COUNT_OF(((Bound[]){{0}, __VA_ARGS__})) - 1)

// Runs statements that have neither values nor rows.
void db_script(Db *db, const char *sql);

// Runs a user's statement, and refuses one that would change anything.
Rows db_run_read_only(Db *db, Arena *arena, const char *sql);

// Transactions take the write lock at once, so they cannot deadlock. A failed one is rolled back.
void db_begin(Db *db);
bool db_commit(Db *db);

const char *row_text(const Row *row, const char *name);
int64_t row_integer(const Row *row, const char *name);

// The first column of the first row, or 0.
int64_t rows_integer(Rows rows);
