#include "cli/cli.h"

#include <stdio.h>
#include <stdlib.h>

static void write_plain(FILE *stream, const char *text) {
  for (; *text; text++)
    putc_unlocked(((unsigned char)*text < ' ' && *text != '\n' && *text != '\t') || *text == 0x7f ? '?'
                                                                                                  : *text,
                  stream);
}

int complain(const Error *error) {
  fflush(stdout);
  fputs("gcnfuzz: ", stderr);
  write_plain(stderr, error->message);
  fputs(str_ends_with(error->message, "\n") ? "" : "\n", stderr);
  return STATUS_BAD_INPUT;
}

void print_text(const char *format, ...) {
  Arena arena = {0};
  Text text = {.arena = &arena};
  va_list arguments;
  va_start(arguments, format);
  text_vprintf(&text, format, arguments);
  va_end(arguments);
  write_plain(stdout, text_string(&text));
  arena_free(&arena);
}

void print_json(json_t *object) {
  json_dumpf(object, stdout, JSON_COMPACT);
  putchar('\n');
  json_decref(object);
}

json_t *row_to_json(const Row *row) {
  json_t *object = json_object();
  for (size_t i = 0; i < row->names.count; i++) {
    const Column *column = &row->columns[i];
    json_t *value = column->type == COLUMN_INTEGER ? json_integer(strtoll(column->text, NULL, 10))
                    : column->type == COLUMN_REAL  ? json_real(strtod(column->text, NULL))
                    : column->type == COLUMN_TEXT  ? json_text(column->text)
                                                   : NULL;
    json_object_set_new(object, row->names.at[i], value ? value : json_null());
  }
  return object;
}

// A table keeps each row on one line.
static const char *on_one_line(Arena *arena, const char *text) {
  return strpbrk(text, "\n\t") ? text_join(arena, text_split(arena, text, "\n\t"), " ") : text;
}

static void add_cell(Text *table, const char *text, size_t width, bool is_number, bool is_last) {
  text_printf(table, is_last ? "%*s\n" : "%*s  ", is_number ? (int)width : is_last ? 0 : -(int)width, text);
}

void print_table(Arena *arena, Rows rows) {
  enum { WIDEST = 60 };
  size_t count = rows.names.count, *widths = ARENA_NEW(arena, size_t, count);
  for (size_t i = 0; i < count; i++) {
    widths[i] = strlen(rows.names.at[i]);
    FOR_EACH (row, rows) widths[i] = MAX(widths[i], MIN(strlen(row->columns[i].text), (size_t)WIDEST));
  }
  Text table = {.arena = arena};
  for (size_t i = 0; i < count; i++)
    add_cell(&table, rows.names.at[i], widths[i], rows.count && rows.at[0].columns[i].type == COLUMN_INTEGER,
             i + 1 == count);
  FOR_EACH (row, rows)
    for (size_t i = 0; i < count; i++)
      add_cell(&table, on_one_line(arena, row->columns[i].text), widths[i],
               row->columns[i].type == COLUMN_INTEGER, i + 1 == count);
  write_plain(stdout, text_string(&table));
}

void print_finding(Arena *arena, const char *place, const Finding *finding) {
  Text evidence = {.arena = arena};
  finding_describe(finding, &evidence);
  print_text("%s: %s: %s\n%s", place, kind_names[finding->kind], finding->title, text_string(&evidence));
}

int close_store(Db *db, int status) {
  if (db->has_failed) status = complain(&db->error);
  db_close(db);
  return status;
}
