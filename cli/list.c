#include "cli/cli.h"

#include <stdio.h>

// A list as "|a|b|", which SQL can search for a whole word, or NULL when the option is absent.
static bool read_words(const Arguments *arguments, Option option, const char *what, const char *const *names,
                       size_t count, const char **list, Error *error) {
  StringList words = argument_list(arguments, option);
  FOR_EACH (word, words) {
    if (option == OPTION_STATE && str_equal(*word, "open"))
      *word = "new|confirmed|reported|regressed";
    else if (choice_among(what, *word, names, count, error) < 0)
      return false;
  }
  *list =
      words.count ? arena_printf(arguments->arena, "|%s|", text_join(arguments->arena, words, "|")) : NULL;
  return true;
}

// Every name of the GPUs' generations, since a campaign runs one member of each.
static bool read_gpus(const Arguments *arguments, const char **list, Error *error) {
  Scope scope = {0};
  if (!argument_scope(arguments, &scope, error)) return false;
  StringList names = {0};
  FOR_EACH (cpu, scope.cpus)
    for (const Gpu *gpu = gpu_table; gpu < gpu_table + gpu_count; gpu++)
      if (gpu->generation == scope_gpu(*cpu)->generation) VEC_PUSH(arguments->arena, names, gpu->name);
  *list =
      names.count ? arena_printf(arguments->arena, "|%s|", text_join(arguments->arena, names, "|")) : NULL;
  return true;
}

#define FILTERED                                                                                                                                                 \
  " FROM summary s JOIN (SELECT id, evidence FROM findings) USING (id) WHERE (?1 IS NULL OR instr(?1, '|' || kind || '|')) AND (?2 IS NULL OR instr(?2, '|' || " \
  "state || '|')) AND (?3 IS NULL OR instr(?3, '|' || severity || '|'))"                                                                                         \
  " AND (?4 IS NULL OR instr(lower(pass), lower(?4))) AND (?5 IS NULL OR first_seen >= ?5)"                                                                      \
  " AND (?6 IS NULL OR instr(?6, '|' || s.cpu || '|') OR EXISTS (SELECT 1 FROM hits h WHERE h.finding = "                                                        \
  "s.id AND instr(?6, '|' || h.cpu || '|'))"                                                                                                                     \
  "   OR EXISTS (SELECT 1 FROM affects a WHERE a.finding = s.id AND a.result = 'affected' AND instr(?6, "                                                        \
  "'|' || a.cpu || '|')))"                                                                                                                                       \
  " ORDER BY state NOT IN " SQL_OPEN_STATES ", " SQL_RANK

static int run(const Arguments *arguments) {
  const char *kinds, *states, *severities, *gpus, *since = NULL;
  bool is_json = argument(arguments, OPTION_JSON);
  Error error;
  Db db;
  if (!read_words(arguments, OPTION_KIND, "kind", kind_names, KIND_COUNT, &kinds, &error) ||
      !read_words(arguments, OPTION_STATE, "state", state_names, COUNT_OF(state_names), &states, &error) ||
      !read_words(arguments, OPTION_SEVERITY, "severity", severity_names, SEVERITY_COUNT, &severities,
                  &error) ||
      !read_gpus(arguments, &gpus, &error))
    return complain(&error);
  if (!store_open(&db, argument_folder(arguments), DB_READ)) return close_store(&db, STATUS_BAD_INPUT);
  if (!argument_since(arguments, &db, &since, &error)) return close_store(&db, complain(&error));
  Rows rows = DB_RUN(
      &db, arguments->arena,
      is_json ? "SELECT s.*, " SQL_REACH " AS reach" FILTERED
              : "SELECT id, kind, severity, state || iif(flaky, ', flaky', '') AS state, hits, " SQL_REACH
                " AS reach,"
                " title || iif(pass = '', '', ' [' || pass || ']') || iif(reduced, '', ' (not reduced)')"
                " || iif(" SQL_IS_KNOWN ", ' (known: ' || link || ')', '') AS title" FILTERED,
      BIND(kinds), BIND(states), BIND(severities), BIND(argument(arguments, OPTION_PASS)), BIND(since),
      BIND(gpus));
  FOR_EACH (row, rows)
    if (is_json) print_json(row_to_json(row));
  if (!is_json && !db.has_failed)
    rows.count ? print_table(arguments->arena, rows) : (void)puts("no findings");
  return close_store(&db, STATUS_CLEAN);
}

const Command command_list = {"list",
                              "",
                              "list a campaign's findings",
                              "Lists findings: the open ones first, and of those the worst. --cpu stands for "
                              "the GPU's whole generation.",
                              TAKES(DIR) | TAKES(KIND) | TAKES(STATE) | TAKES(SEVERITY) | TAKES(CPU) |
                                  TAKES(PASS) | TAKES(SINCE) | TAKES(JSON),
                              0,
                              0,
                              run};
