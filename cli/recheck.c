#include "cli/cli.h"

#include <stdio.h>

enum { TRIES = 3 };

typedef struct {
  ReplayResult result;
  bool is_flaky;
} Recheck;

// A change of state rests on several runs, and a finding that shows in only some of them is flaky.
static Recheck replay_repeatedly(Arena *arena, Compiler *compiler, const Specimen *specimen) {
  unsigned shown = 0, tries = specimen->finding->kind == KIND_HANG ? 1 : TRIES;
  ReplayResult other = REPLAY_CLEAN;
  for (unsigned i = 0; i < tries; i++) {
    ReplayResult result = specimen_replay(arena, compiler, specimen->finding, &specimen->subject, true, NULL);
    shown += result == REPLAY_SAME;
    other = MAX(other, result == REPLAY_CLEAN && specimen->subject.config.dropped.count ? REPLAY_INCONCLUSIVE
                                                                                        : result);
  }
  return (Recheck){shown ? REPLAY_SAME : other, shown && shown < tries};
}

// Returns the state to move to, or NULL. A release from before the finding's, or before its fix, moves
// nothing.
static const char *next_state(const Row *finding, Recheck recheck, int release) {
  const char *state = row_text(finding, "state");
  if (str_equal(state, "fixed"))
    return recheck.result == REPLAY_SAME && release >= row_integer(finding, "fixed_in") ? "regressed" : NULL;
  bool is_open = str_in_list(state, "new confirmed reported regressed");
  return is_open && recheck.result == REPLAY_CLEAN && !row_integer(finding, "flaky") &&
                 release >= row_integer(finding, "llvm")
             ? "fixed"
             : NULL;
}

typedef enum { FATE_FIXED, FATE_REMAINS, FATE_CAME_BACK, FATE_UNDECIDED, FATE_STAYS_FIXED, FATE_COUNT } Fate;

static Fate fate_of(const char *before, const char *state, ReplayResult result) {
  if (state) return str_equal(state, "fixed") ? FATE_FIXED : FATE_CAME_BACK;
  if (str_equal(before, "fixed")) return result == REPLAY_CLEAN ? FATE_STAYS_FIXED : FATE_UNDECIDED;
  return result == REPLAY_SAME ? FATE_REMAINS : FATE_UNDECIDED;
}

static const char *const fate_names[FATE_COUNT] = {"fixed", "remains", "came back", "undecided",
                                                   "stays fixed"};

static Fate recheck_one(const Arguments *arguments, Db *db, Compiler *compiler, Arena *arena,
                        const Row *finding) {
  const CompilerInfo *llvm = compiler_info(compiler);
  int64_t id = row_integer(finding, "id");
  Specimen specimen;
  Error error;
  Recheck recheck = store_read_specimen(arena, finding, &specimen, &error)
                        ? replay_repeatedly(arena, compiler, &specimen)
                        : (Recheck){REPLAY_INCONCLUSIVE, false};
  const char *state = next_state(finding, recheck, llvm->major), *before = row_text(finding, "state");
  db_begin(db);
  store_note_release(db, arena, id, llvm->version, recheck.result);
  if (recheck.is_flaky) DB_RUN(db, arena, "UPDATE findings SET flaky = 1 WHERE id = ?", BIND(id));
  if (state) store_mark(db, arena, id, (Mark){.state = state, .llvm = llvm->version});
  if (!db_commit(db)) return FATE_UNDECIDED;
  Fate fate = fate_of(before, state, recheck.result);
  if (argument(arguments, OPTION_JSON))
    print_json(json_pack("{sI ss so ss ss ss sb ss}", "id", (json_int_t)id, "kind", row_text(finding, "kind"),
                         "title", json_text(row_text(finding, "title")), "result",
                         replay_names[recheck.result], "was", before, "state", state ? state : before,
                         "flaky", recheck.is_flaky, "fate", fate_names[fate]));
  else
    print_text("finding %s: %s%s; %s%s%s: %s\n", row_text(finding, "id"), replay_names[recheck.result],
               recheck.is_flaky ? " in some runs only" : "", before, state ? " -> " : "", state ? state : "",
               row_text(finding, "title"));
  fflush(stdout);
  return fate;
}

static int run(const Arguments *arguments) {
  Error error;
  Db db;
  Compiler *compiler = argument_compiler(arguments, &error);
  if (!compiler) return complain(&error);
  store_open(&db, argument_folder(arguments), DB_WRITE);
  Rows ids =
      DB_RUN(&db, arguments->arena,
             "SELECT id FROM findings WHERE state IN " SQL_OPEN_STATES " OR state = 'fixed' ORDER BY id");
  Arena arena = {0};
  StringList fates[FATE_COUNT] = {0};
  FOR_EACH (row, ids) {
    arena_reset(&arena);
    Rows found = DB_RUN(&db, &arena,
                        "SELECT *, (SELECT llvm FROM marks WHERE finding = id ORDER BY time DESC) AS "
                        "fixed_in FROM findings WHERE id = ?",
                        BIND(row_integer(row, "id")));
    Fate fate = found.count ? recheck_one(arguments, &db, compiler, &arena, found.at) : FATE_UNDECIDED;
    VEC_PUSH(arguments->arena, fates[fate], row_text(row, "id"));
  }
  size_t regressed = fates[FATE_CAME_BACK].count;
  if (!db.has_failed && !argument(arguments, OPTION_JSON)) {
    printf("%zu findings on LLVM %s: %zu fixed, %zu regressed\n", ids.count, compiler_info(compiler)->version,
           fates[FATE_FIXED].count, regressed);
    for (Fate fate = 0; fate < FATE_COUNT; fate++)
      if (fates[fate].count) printf("  %-11s %s\n", fate_names[fate], text_join(&arena, fates[fate], " "));
  }
  arena_free(&arena);
  compiler_close(compiler);
  return close_store(&db, regressed ? STATUS_FINDING : STATUS_CLEAN);
}

const Command command_recheck = {
    "recheck",
    "",
    "replay the findings on another LLVM, and move their states",
    "Replays every open or fixed finding. An open one that is now clean becomes fixed, and a fixed one that\n"
    "shows again becomes regressed. Exits 1 when one has regressed.",
    TAKES(DIR) | TAKES(LLVM) | TAKES(LLC_OPTION) | TAKES(JSON),
    0,
    0,
    run};
