#include "triage/cause/bisect.h"
#include "cli/verdict.h"
#include "support/process.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef VEC(Compiler *) CompilerList;

typedef struct {
  const char *llvm;
  ReplayResult result;
} ReleaseResult;

typedef struct {
  Compiler *compiler; // the newest that shows the finding, or NULL
  const char *pass;
  VEC(ReleaseResult) releases;
  ConfigResults configs;
} Bisection;

static int by_version(const void *a, const void *b) {
  return strverscmp(compiler_info(*(Compiler *const *)a)->version,
                    compiler_info(*(Compiler *const *)b)->version);
}

static bool open_compilers(const Arguments *arguments, CompilerList *compilers, Error *error) {
  StringList choices = {0};
  FOR_EACH (value, arguments->values[OPTION_LLVM]) {
    StringList parts =
        file_exists(*value) ? (StringList){value, 1, 1} : text_split(arguments->arena, *value, ",");
    FOR_EACH (part, parts) VEC_PUSH(arguments->arena, choices, *part);
  }
  if (!choices.count) VEC_PUSH(arguments->arena, choices, NULL);
  FOR_EACH (choice, choices) {
    Compiler *compiler = compiler_open(*choice, 0, error);
    if (!compiler) return false;
    VEC_PUSH(arguments->arena, *compilers, compiler);
  }
  if (compilers->count) qsort((void *)compilers->at, compilers->count, sizeof(Compiler *), by_version);
  return true;
}

static Bisection bisect(Arena *arena, CompilerList compilers, const Specimen *specimen) {
  Bisection bisection = {.pass = ""};
  FOR_EACH (compiler, compilers) {
    ReplayResult result =
        specimen_replay(arena, *compiler, specimen->finding, &specimen->subject, true, NULL);
    VEC_PUSH(arena, bisection.releases, (ReleaseResult){compiler_info(*compiler)->version, result});
    if (result == REPLAY_SAME) bisection.compiler = *compiler;
  }
  if (!bisection.compiler) return bisection;
  bisection.pass = bisect_pass(arena, bisection.compiler, specimen);
  bisection.configs = bisect_configs(arena, bisection.compiler, specimen);
  return bisection;
}

static void save(Db *db, Arena *arena, int64_t id, const Bisection *bisection) {
  db_begin(db);
  if (*bisection->pass)
    DB_RUN(db, arena, "UPDATE findings SET pass = ? WHERE id = ?", BIND(bisection->pass), BIND(id));
  FOR_EACH (release, bisection->releases) store_note_release(db, arena, id, release->llvm, release->result);
  FOR_EACH (tried, bisection->configs)
    DB_RUN(db, arena, "INSERT OR REPLACE INTO affects VALUES (?, ?, ?, ?, ?)", BIND(id),
           BIND(tried->config.cpu), BIND(tried->config.level), BIND(selector_names[tried->config.selector]),
           BIND(replay_names[tried->result]));
  db_commit(db);
}

static ReleaseRange range_of(const Bisection *bisection) {
  ReleaseRange range = {0};
  FOR_EACH (release, bisection->releases) release_range_add(&range, release->llvm, release->result);
  return range;
}

static void print_as_json(const Subject *subject, const Bisection *bisection) {
  json_t *releases = json_object(), *configs = json_array();
  ReleaseRange range = range_of(bisection);
  FOR_EACH (release, bisection->releases)
    json_object_set_new(releases, release->llvm, json_string(replay_names[release->result]));
  FOR_EACH (tried, bisection->configs)
    json_array_append_new(configs,
                          json_pack("{ss si ss ss}", "cpu", tried->config.cpu, "level", tried->config.level,
                                    "selector", selector_names[tried->config.selector], "result",
                                    replay_names[tried->result]));
  print_json(json_pack("{so so so ss? ss? so so}", "id",
                       subject->row ? json_integer(row_integer(subject->row, "id")) : json_null(), "case",
                       json_text(subject->name), "pass", json_text(bisection->pass), "first_bad",
                       range.first_bad, "first_fixed", range.first_fixed, "releases", releases,
                       "configurations", configs));
}

static void print_for_people(Arena *arena, const Subject *subject, const Bisection *bisection) {
  static const char marks[] = {
      [REPLAY_SAME] = 'X', [REPLAY_CLEAN] = '.', [REPLAY_OTHER] = 'o', [REPLAY_INCONCLUSIVE] = '?'};
  enum { PER_GPU = 8 };
  print_text("%s: %s: %s\n", subject->name, kind_names[subject->specimen.finding->kind],
             subject->specimen.finding->title);
  if (bisection->compiler) print_text("  pass      %s\n", bisection->pass);
  FOR_EACH (release, bisection->releases)
    print_text("  LLVM      %-10s %s\n", release->llvm, replay_names[release->result]);
  if (!bisection->compiler) return;
  if (bisection->releases.count > 1)
    print_text("  releases  %s\n", release_range_describe(arena, range_of(bisection)));
  print_text("\n  %-9s dag      global\n  %-9s 0 1 2 3  0 1 2 3", "", "-O");
  for (size_t i = 0; i < bisection->configs.count; i++) {
    if (i % PER_GPU == 0) print_text("\n  %-8s", bisection->configs.at[i].config.cpu);
    print_text("%s%c", i % 4 ? " " : "  ", marks[bisection->configs.at[i].result]);
  }
  print_text("\n  X affected, . clean, o another finding, ? inconclusive\n");
}

static int bisect_named(const Arguments *arguments, CompilerList compilers, const char *name) {
  Arena arena = {0};
  Subject subject;
  Error error;
  if (!subject_load(&subject, arguments, name, compilers.at[compilers.count - 1], DB_WRITE, &error))
    return complain(&error);
  // A file's finding is the one that the newest compiler to have any shows.
  for (size_t i = compilers.count; i-- && !subject.specimen.finding;) {
    const Verdict *verdict =
        i ? judge_case(arguments->arena, compilers.at[i], &subject.specimen.subject, judge_thoroughly) : NULL;
    int status = verdict && !verdict->findings.count ? STATUS_FINDING
                                                     : subject_judge(&subject, arguments, compilers.at[i]);
    if (status != STATUS_FINDING) return status_of_work(status);
  }
  Bisection bisection = bisect(&arena, compilers, &subject.specimen);
  if (subject.row) save(&subject.db, &arena, row_integer(subject.row, "id"), &bisection);
  argument(arguments, OPTION_JSON) ? print_as_json(&subject, &bisection)
                                   : print_for_people(&arena, &subject, &bisection);
  fflush(stdout);
  arena_free(&arena);
  return close_store(&subject.db, bisection.compiler ? STATUS_CLEAN : STATUS_INCONCLUSIVE);
}

static int bisect_waiting(const Arguments *arguments, CompilerList compilers, double deadline) {
  Db db;
  store_open(&db, argument_folder(arguments), DB_READ);
  // Each try of a hang would take its whole time limit.
  Rows waiting = DB_RUN(&db, arguments->arena,
                        "SELECT id FROM findings WHERE state IN " SQL_OPEN_STATES
                        " AND kind != 'hang' AND id NOT IN (SELECT finding FROM affects)"
                        " ORDER BY severity = 'low', severity = 'medium', id");
  int status = close_store(&db, STATUS_CLEAN);
  FOR_EACH (row, waiting)
    if (status == STATUS_CLEAN && process_clock() < deadline &&
        bisect_named(arguments, compilers, row_text(row, "id")) == STATUS_BAD_INPUT)
      status = STATUS_BAD_INPUT;
  return status;
}

static int run(const Arguments *arguments) {
  CompilerList compilers = {0};
  Error error;
  double seconds = INFINITY;
  int status = !argument_seconds(arguments, OPTION_TIME, &seconds, &error) ||
                       !open_compilers(arguments, &compilers, &error)
                   ? complain(&error)
               : arguments->operands.count ? bisect_named(arguments, compilers, arguments->operands.at[0])
                                           : bisect_waiting(arguments, compilers, process_clock() + seconds);
  FOR_EACH (compiler, compilers) compiler_close(*compiler);
  return status;
}

const Command command_bisect = {
    "bisect",
    "[ID|FILE]",
    "find the guilty pass, and the GPUs and releases affected",
    "Names the pass or stage that holds the bug, tries every generation, level and selector, and with several\n"
    "LLVMs (--llvm 18,19,22) names the first bad and the first fixed. Without an operand, bisects every open\n"
    "finding that has not been. Exits 0 when it has bisected, and 3 when no LLVM shows the finding.",
    TAKES(DIR) | TAKES(LLVM) | TAKES_NARROWING | TAKES_LAUNCH | TAKES(TIME) | TAKES(JSON),
    0,
    1,
    run};
