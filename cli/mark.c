#include "cli/cli.h"

static bool complete_mark(const Arguments *arguments, Db *db, const Row *finding, Mark *mark, Error *error) {
  const char *other = argument(arguments, OPTION_OF);
  bool is_duplicate = str_equal(mark->state, "duplicate");
  if (str_equal(mark->state, "reported") && !mark->link && !*row_text(finding, "link"))
    return FAIL(error, "a reported finding needs --link URL");
  if (str_equal(mark->state, "suppressed") && !mark->note)
    return FAIL(error, "a suppressed finding needs its reason, as --note TEXT");
  if (other && !is_duplicate) return FAIL(error, "--of goes only with the state duplicate");
  const Row *original = other ? store_find(db, arguments->arena, other, error) : NULL;
  if (other && !original) return false;
  if (original && (row_integer(original, "id") == row_integer(finding, "id") ||
                   row_integer(original, "duplicate_of") == row_integer(finding, "id")))
    return FAIL(error, "finding %s would be a duplicate of itself", row_text(finding, "id"));
  mark->duplicate_key = original ? row_text(original, "key") : NULL;
  return true;
}

static int run(const Arguments *arguments) {
  Mark mark = {arguments->operands.at[1], argument(arguments, OPTION_NOTE), argument(arguments, OPTION_LINK),
               NULL, NULL};
  Error error;
  Db db;
  if (choice_among("state", mark.state, state_names, COUNT_OF(state_names), &error) < 0)
    return complain(&error);
  if (!store_open(&db, argument_folder(arguments), DB_WRITE)) return close_store(&db, STATUS_BAD_INPUT);
  const Row *finding = store_find(&db, arguments->arena, arguments->operands.at[0], &error);
  if (!finding || !complete_mark(arguments, &db, finding, &mark, &error))
    return db_close(&db), complain(&error);
  db_begin(&db);
  store_mark(&db, arguments->arena, row_integer(finding, "id"), mark);
  Rows marked =
      DB_RUN(&db, arguments->arena, "SELECT * FROM summary WHERE id = ?", BIND(row_integer(finding, "id")));
  if (db_commit(&db) && marked.count)
    argument(arguments, OPTION_JSON) ? print_json(row_to_json(marked.at))
                                     : print_text("finding %s is %s\n", row_text(finding, "id"), mark.state);
  return close_store(&db, STATUS_CLEAN);
}

const Command command_mark = {
    "mark",
    "ID STATE",
    "set a finding's state",
    "STATE is new, confirmed, reported (with --link), fixed, regressed, duplicate (with --of), invalid, or\n"
    "suppressed (with the reason as --note). Earlier marks are kept, in the table marks.",
    TAKES(DIR) | TAKES(NOTE) | TAKES(LINK) | TAKES(OF) | TAKES(JSON),
    2,
    2,
    run};
