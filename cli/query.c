#include "cli/cli.h"

#include <stdio.h>

static void print_csv_field(const char *text, bool is_text, bool is_last) {
  // A spreadsheet would run a text that starts like a formula.
  bool looks_like_formula = is_text && *text && strchr("=+-@\t\r", *text),
       needs_quotes = looks_like_formula || strpbrk(text, ",\"\r\n");
  fputs(looks_like_formula ? "\"'" : needs_quotes ? "\"" : "", stdout);
  for (; *text; text++) *text == '"' ? fputs("\"\"", stdout) : putchar(*text);
  fputs(needs_quotes ? "\"" : "", stdout);
  putchar(is_last ? '\n' : ',');
}

static void print_csv(Rows rows) {
  size_t count = rows.names.count;
  for (size_t i = 0; i < count; i++) print_csv_field(rows.names.at[i], true, i + 1 == count);
  FOR_EACH (row, rows)
    for (size_t i = 0; i < count; i++)
      print_csv_field(row->columns[i].text, row->columns[i].type == COLUMN_TEXT, i + 1 == count);
}

static int run(const Arguments *arguments) {
  bool is_json = argument(arguments, OPTION_JSON), is_csv = argument(arguments, OPTION_CSV);
  const char *sql = arguments->operands.at[0];
  Error error;
  Bytes input;
  Db db;
  if (is_json && is_csv) return error_set(&error, "choose one of --json and --csv"), complain(&error);
  if (str_equal(sql, "-")) {
    if (!file_read(arguments->arena, sql, &input, &error)) return complain(&error);
    sql = file_normalise_text(arguments->arena, input).data;
  }
  if (!store_open(&db, argument_folder(arguments), DB_READ)) return close_store(&db, STATUS_BAD_INPUT);
  Rows rows = db_run_read_only(&db, arguments->arena, sql);
  if (db.has_failed) return close_store(&db, STATUS_BAD_INPUT);
  FOR_EACH (row, rows)
    if (is_json) print_json(row_to_json(row));
  if (!is_json) is_csv ? print_csv(rows) : print_table(arguments->arena, rows);
  return close_store(&db, STATUS_CLEAN);
}

const Command command_query = {"query",
                               "SQL",
                               "run a read-only SQL query on the findings",
                               "Runs one statement, or with - the one on standard input. The tables are "
                               "findings, hits, marks, examples,\n"
                               "affects, releases, runs, progress and inconclusive; the views are summary, "
                               "new_since_last_run, regressions,\n"
                               "by_pass and hits_per_day.",
                               TAKES(DIR) | TAKES(JSON) | TAKES(CSV),
                               1,
                               1,
                               run};
