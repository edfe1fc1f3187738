#include "cli/cli.h"

static void print_field(const char *label, const char *value) {
  if (*value) print_text("  %-9s %s\n", label, value);
}

static void print_as_json(Db *db, Arena *arena, const Row *row, const Specimen *specimen) {
  json_t *object = row_to_json(row), *releases = json_object();
  Rows tried = store_releases(db, arena, row_integer(row, "id"));
  FOR_EACH (release, tried)
    json_object_set_new(releases, row_text(release, "llvm"), json_text(row_text(release, "result")));
  json_object_set_new(object, "evidence", evidence_to_json(specimen->finding));
  json_object_set_new(object, "releases", releases);
  print_json(object);
}

static void print_for_people(Db *db, Arena *arena, const Row *row, const Specimen *specimen) {
  int64_t id = row_integer(row, "id");
  Finding finding = *specimen->finding;
  finding.title = row_text(row, "title");
  finding.pass = row_text(row, "pass");
  finding.kind = (FindingKind)MAX(str_index(row_text(row, "kind"), kind_names, KIND_COUNT), 0);
  print_finding(arena, arena_printf(arena, "finding %s", row_text(row, "id")), &finding);
  print_field("command", finding_command(arena, &specimen->subject, &finding));
  print_text("\n");
  print_field("state",
              arena_printf(arena, "%s%s%s%s", row_text(row, "state"),
                           *row_text(row, "duplicate_of") ? " of " : "", row_text(row, "duplicate_of"),
                           row_integer(row, "flaky") ? ", flaky" : ""));
  print_field("severity", row_text(row, "severity"));
  print_field("note", row_text(row, "note"));
  print_field("link", row_text(row, "link"));
  print_field("key", row_text(row, "key"));
  print_field("hits", arena_printf(arena, "%s, from %.19s to %.19s UTC", row_text(row, "hits"),
                                   row_text(row, "first_seen"), row_text(row, "last_seen")));
  print_field("seen on", store_describe_configs(db, arena, id));
  print_field("LLVM", row_text(row, "llvm"));
  print_field("releases", store_describe_releases(arena, store_releases(db, arena, id)));
  print_field("case", arena_printf(arena, "%s instructions, %s", row_text(row, "instructions"),
                                   row_integer(row, "reduced") ? "reduced" : "not reduced"));
  print_text("\n%s", row_text(row, "case_text"));
}

static int run(const Arguments *arguments) {
  Db db;
  Error error;
  Specimen specimen;
  if (!store_open(&db, argument_folder(arguments), DB_READ)) return close_store(&db, STATUS_BAD_INPUT);
  const Row *row = store_find(&db, arguments->arena, arguments->operands.at[0], &error);
  if (!row || !store_read_specimen(arguments->arena, row, &specimen, &error))
    return db_close(&db), complain(&error);
  const char *out = argument(arguments, OPTION_OUT), *text = row_text(row, "case_text");
  if (out && !file_write(out, text, strlen(text), &error)) return close_store(&db, complain(&error));
  (argument(arguments, OPTION_JSON) ? print_as_json : print_for_people)(&db, arguments->arena, row,
                                                                        &specimen);
  return close_store(&db, STATUS_CLEAN);
}

const Command command_show = {
    "show",
    "ID",
    "show one finding with its evidence and its case",
    "Prints what is stored of a finding, without compiling anything. --out also writes its case to a file.",
    TAKES(DIR) | TAKES(OUT) | TAKES(JSON),
    1,
    1,
    run};
