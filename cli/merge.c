#include "triage/store/merge.h"
#include "cli/cli.h"

#include <stdlib.h>

static bool is_same_folder(const char *a, const char *b) {
  char *first = realpath(a, NULL), *second = realpath(b, NULL);
  bool is_same = first && second && str_equal(first, second);
  free(first);
  free(second);
  return is_same;
}

static int64_t count_findings(Db *db, Arena *arena) {
  return rows_integer(DB_RUN(db, arena, "SELECT count(*) FROM findings"));
}

static int merge_one(const Arguments *arguments, Db *target, const char *folder) {
  Db source;
  Error error;
  size_t inputs = 0;
  if (!store_open(&source, folder, DB_READ)) return close_store(&source, STATUS_BAD_INPUT);
  db_begin(target);
  int64_t before = count_findings(target, arguments->arena);
  merge_findings(target, &source);
  int64_t added = count_findings(target, arguments->arena) - before;
  // Half of a damaged source is not taken.
  if (source.has_failed) return db_script(target, "ROLLBACK"), close_store(&source, STATUS_BAD_INPUT);
  db_close(&source);
  if (!db_commit(target)) return STATUS_BAD_INPUT;
  if (!merge_corpus(argument_folder(arguments), folder, &inputs, &error)) return complain(&error);
  if (argument(arguments, OPTION_JSON))
    print_json(json_pack("{so sI sI}", "source", json_text(folder), "findings_added", (json_int_t)added,
                         "inputs_added", (json_int_t)inputs));
  else
    print_text("%s: added %lld findings and %zu inputs\n", folder, (long long)added, inputs);
  return STATUS_CLEAN;
}

static int by_name(const void *a, const void *b) {
  return strverscmp(*(const char *const *)a, *(const char *const *)b);
}

static int run(const Arguments *arguments) {
  Db target;
  int status = STATUS_CLEAN;
  // Ids are handed out as findings arrive, so this makes even them independent of the order given.
  qsort((void *)arguments->operands.at, arguments->operands.count, sizeof(const char *), by_name);
  store_open(&target, argument_folder(arguments), DB_CREATE);
  FOR_EACH (folder, arguments->operands)
    if (!target.has_failed && !is_same_folder(*folder, argument_folder(arguments)))
      status = status_worst(status, merge_one(arguments, &target, *folder));
  return close_store(&target, status);
}

const Command command_merge = {
    "merge",
    "DIR...",
    "join other campaigns into this one",
    "Adds the findings, hits, marks and corpus of each DIR to --dir. Merging the same DIR again changes nothing.\n"
    "A DIR that cannot be read is reported, and the others are merged all the same.",
    TAKES(DIR) | TAKES(JSON),
    1,
    SIZE_MAX,
    run};
