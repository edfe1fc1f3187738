#include "backend/coverage.h"
#include "cli/cli.h"
#include "fuzz/campaign.h"
#include "triage/cause/signature.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>
#include <unistd.h>

// Static, for the signal handler.
static Campaign campaign;
static volatile sig_atomic_t was_interrupted;

typedef struct {
  Arena *lasting, arena;
  bool is_json, is_terminal;
  Map announced; // ids
  size_t new_findings, regressions;
  double next_poll, next_status;
} Display;

static void on_interrupt(int number) {
  (void)number;
  was_interrupted = 1;
  if (campaign.board) campaign.board->stop = true;
}

static void clear_status(const Display *display) {
  if (display->is_terminal) fputs("\r\033[K", stdout);
}

// A finding that is not yet reduced may still turn out to be another, so it waits for the end.
static void announce(Display *display, bool is_last) {
  Rows rows = DB_RUN(&campaign.db, &display->arena,
                     "SELECT id, kind, severity, state, title, link FROM findings WHERE (state = 'new' AND "
                     "first_run = ?1 OR state = 'regressed') AND (?2 OR NOT instr(key, ?3)) ORDER BY id",
                     BIND(campaign.board->settings.run), BIND(is_last), BIND(PROVISIONAL_MARK));
  FOR_EACH (row, rows) {
    if (map_find(&display->announced, row_text(row, "id"))) continue;
    map_set(display->lasting, &display->announced, arena_strdup(display->lasting, row_text(row, "id")), "");
    *(str_equal(row_text(row, "state"), "new") ? &display->new_findings : &display->regressions) += 1;
    clear_status(display);
    if (display->is_json) {
      json_t *object = row_to_json(row);
      json_object_set_new(object, "event", json_string("finding"));
      print_json(object);
    } else {
      print_text("%s finding %s: %s: %s%s\n", row_text(row, "state"), row_text(row, "id"),
                 row_text(row, "kind"), row_text(row, "title"),
                 *row_text(row, "link") ? arena_printf(&display->arena, " (known: %s)", row_text(row, "link"))
                                        : "");
    }
  }
}

static void note_earlier_regressions(Display *display) {
  Rows rows = DB_RUN(&campaign.db, display->lasting, "SELECT id FROM findings WHERE state = 'regressed'");
  FOR_EACH (row, rows) map_set(display->lasting, &display->announced, row_text(row, "id"), "");
}

static const char *clock_text(Arena *arena, double seconds) {
  long whole = lround(fmax(seconds, 0));
  return arena_printf(arena, "%ld:%02ld:%02ld", whole / 3600, whole / 60 % 60, whole % 60);
}

static void print_status(Display *display, const char *event) {
  Board *board = campaign.board;
  double now = process_clock(), elapsed = now - board->settings.started, cases = (double)board->cases;
  uint32_t blocks = coverage_blocks(board->settings.coverage);
  int64_t findings = rows_integer(DB_RUN(&campaign.db, &display->arena, "SELECT count(*) FROM findings"));
  bool is_summary = str_equal(event, "summary"),
       counts_down = isfinite(board->settings.deadline) && !is_summary;
  if (display->is_json)
    return print_json(json_pack("{ss sf sI sI sI sI sI sI sI sI sI sI}", "event", event, "seconds", elapsed,
                                "cases", (json_int_t)board->cases, "functions", (json_int_t)board->functions,
                                "inconclusive", (json_int_t)board->inconclusive, "unrun",
                                (json_int_t)board->unrun, "rejected", (json_int_t)board->rejected, "blocks",
                                (json_int_t)blocks, "hits", (json_int_t)board->hits, "findings",
                                (json_int_t)findings, "new", (json_int_t)display->new_findings, "regressed",
                                (json_int_t)display->regressions));
  clear_status(display);
  printf("%s %s | %.0f cases, %.0f/s | %u blocks | %lld findings | %.1f%% inconclusive%s",
         clock_text(&display->arena, counts_down ? board->settings.deadline - now : elapsed),
         counts_down ? "left" : "run", cases, cases / elapsed, blocks, (long long)findings,
         100.0 * (double)board->inconclusive / fmax(cases, 1),
         display->is_terminal && !is_summary ? "" : "\n");
}

static void print_opening(const Display *display) {
  const CompilerInfo *llvm = &campaign.llvm;
  const CampaignPlan *plan = &campaign.plan;
  const char *refused = campaign.board->settings.refused;
  if (display->is_json)
    return print_json(json_pack("{ss ss ss so sI ss? ss? ss}", "event", "start", "llvm", llvm->version,
                                "engine", plan->engine->name, "dir", json_text(plan->folder), "seed",
                                (json_int_t)plan->seed, "no_coverage", llvm->coverage_problem,
                                "no_chain_check", llvm->dag_problem, "left_out", refused));
  print_text("fuzzing LLVM %s (%s) with %s, %u job%s, seed %llu, in %s\n", llvm->version, llvm->path,
             plan->engine->name, plan->jobs, plan->jobs == 1 ? "" : "s", (unsigned long long)plan->seed,
             plan->folder);
  if (llvm->major > RELEASE_NEWEST_KNOWN)
    print_text("LLVM %d is newer than gcnfuzz, so it was probed; left out because it refuses them: %s\n",
               llvm->major, *refused ? refused : "nothing");
  if (campaign.baseline) print_text("the baseline is LLVM %s\n", campaign.baseline);
  if (plan->seeds) print_text("%zu files under %s are seeds\n", campaign.seed_files, plan->seeds);
  if (llvm->coverage_problem)
    print_text("no block coverage: %s; the emitted instructions guide the engine alone\n",
               llvm->coverage_problem);
  if (llvm->dag_problem) print_text("not checked: chain: %s\n", llvm->dag_problem);
}

static int by_count(const void *a, const void *b) {
  const ReasonTally *x = *(const ReasonTally *const *)a, *y = *(const ReasonTally *const *)b;
  return x->count != y->count ? (x->count < y->count ? 1 : -1) : strcmp(x->text, y->text);
}

static void print_changes(Display *display) {
  enum { SHOWN = 16 };
  Arena *arena = &display->arena;
  const Board *board = campaign.board;
  VEC(const ReasonTally *) changes = {0};
  FOR_ARRAY (change, board->changes)
    if (*change->text) VEC_PUSH(arena, changes, change);
  if (changes.count) qsort((void *)changes.at, changes.count, sizeof *changes.at, by_count);
  if (display->is_json) {
    json_t *counts = json_object();
    FOR_EACH (change, changes)
      json_object_set_new(counts, (*change)->text, json_integer((json_int_t)(*change)->count));
    return print_json(json_pack("{ss so sI so}", "event", "change", "baseline", json_text(campaign.baseline),
                                "affected", (json_int_t)board->changed, "instructions", counts));
  }
  clear_status(display);
  if (!changes.count) return print_text("no case was affected by the change, so nothing is known of it\n");
  StringList named = {0};
  for (size_t i = 0; i < MIN(changes.count, (size_t)SHOWN); i++)
    VEC_PUSH(arena, named,
             arena_printf(arena, "%s (%llu)", changes.at[i]->text, (unsigned long long)changes.at[i]->count));
  if (changes.count > SHOWN)
    VEC_PUSH(arena, named, arena_printf(arena, "and %zu more", changes.count - SHOWN));
  print_text("the change affected %llu of %llu cases, in %s\n", (unsigned long long)board->changed,
             (unsigned long long)board->cases, text_join(arena, named, ", "));
}

// A gate has to fail again when it is run again, and a change that nothing reached has not passed.
static int status_of_change(Arena *arena) {
  return rows_integer(DB_RUN(
             &campaign.db, arena,
             "SELECT count(*) FROM hits, findings WHERE finding = id AND run = ? AND state IN " SQL_OPEN_STATES,
             BIND(campaign.board->settings.run)))
             ? STATUS_FINDING
         : campaign.board->changed ? STATUS_CLEAN
                                   : STATUS_INCONCLUSIVE;
}

static void print_closing(Display *display) {
  enum { REASONS_SHOWN = 5 };
  announce(display, true);
  if (campaign.baseline) print_changes(display);
  print_status(display, "summary");
  if (display->is_json) return;
  Rows reasons = DB_RUN(&campaign.db, &display->arena,
                        "SELECT * FROM inconclusive WHERE run = ? ORDER BY count DESC LIMIT ?",
                        BIND(campaign.board->settings.run), BIND(REASONS_SHOWN));
  FOR_EACH (reason, reasons)
    print_text("  inconclusive %s times: %s\n", row_text(reason, "count"), row_text(reason, "reason"));
  if (campaign.board->unrun)
    print_text(
        "  %llu cases, of MIR, with any of LLVM's intrinsics or with no code printed, were checked only for failures, hazards and waits\n",
        (unsigned long long)campaign.board->unrun);
  if (campaign.board->rejected)
    print_text("  left out %llu cases that LLVM does not take\n",
               (unsigned long long)campaign.board->rejected);
  Text folder = {.arena = &display->arena};
  text_add_shell_word(&folder, campaign.plan.folder);
  print_text("%zu new and %zu regressed findings; see them with `gcnfuzz list --dir %s`\n",
             display->new_findings, display->regressions, text_string(&folder));
}

static void watch(Display *display) {
  print_opening(display);
  while (!was_interrupted && campaign_step(&campaign)) {
    double now = process_clock(), elapsed = now - campaign.board->settings.started;
    if (now < display->next_poll) continue;
    display->next_poll = now + 0.5;
    arena_reset(&display->arena);
    announce(display, false);
    // A log gets a line every ten seconds at first, and every five minutes in the end.
    if (display->is_terminal || elapsed >= display->next_status) {
      print_status(display, "status");
      display->next_status = elapsed + fmin(fmax(elapsed / 6, 10), 300);
    }
    fflush(stdout);
  }
  campaign_stop(&campaign);
  print_closing(display);
}

static bool read_plan(const Arguments *arguments, CampaignPlan *plan, Error *error) {
  const char *names[] = {engines[0].name, engines[1].name}, *engine = argument(arguments, OPTION_ENGINE);
  int index = engine ? choice_among("engine", engine, names, COUNT_OF(names), error) : 0;
  uint32_t any_seed = (uint32_t)getpid();
  uint64_t jobs = 1;
  if (getrandom(&any_seed, sizeof any_seed, 0) < 0 || index < 0)
    return index >= 0 && FAIL(error, "cannot draw a seed; give one with --seed");
  *plan = (CampaignPlan){argument_folder(arguments),
                         argument(arguments, OPTION_LLVM),
                         argument(arguments, OPTION_SEEDS),
                         argument(arguments, OPTION_SUPPRESSIONS),
                         argument(arguments, OPTION_BASELINE),
                         .engine = &engines[index],
                         .seed = any_seed,
                         .seconds = INFINITY,
                         .is_blind = argument(arguments, OPTION_NO_FEEDBACK),
                         .prunes = argument(arguments, OPTION_PRUNE)};
  bool is_valid = argument_scope(arguments, &plan->scope, error) &&
                  argument_seconds(arguments, OPTION_TIME, &plan->seconds, error) &&
                  argument_number(arguments, OPTION_RUNS, 1, INT64_MAX, &plan->max_cases, error) &&
                  argument_number(arguments, OPTION_JOBS, 1, MAX_JOBS, &jobs, error) &&
                  argument_number(arguments, OPTION_SEED, 0, INT64_MAX, &plan->seed, error);
  plan->jobs = (unsigned)jobs;
  return is_valid && input_read_seeds(arguments, &plan->seed_cases, error);
}

static int run(const Arguments *arguments) {
  CampaignPlan plan;
  Error error;
  if (!read_plan(arguments, &plan, &error)) return complain(&error);
  const int signals[] = {SIGINT, SIGTERM, SIGHUP};
  FOR_ARRAY (number, signals) {
    struct sigaction before;
    // Under nohup, a hang-up stays ignored.
    if (!sigaction(*number, NULL, &before) && (*number != SIGHUP || before.sa_handler != SIG_IGN))
      signal(*number, on_interrupt);
  }
  bool is_json = argument(arguments, OPTION_JSON), is_open = campaign_open(&campaign, &plan, &error);
  Display display = {.lasting = arguments->arena,
                     .is_json = is_json,
                     .is_terminal = !is_json && isatty(STDOUT_FILENO),
                     .next_status = 5};
  if (is_open) note_earlier_regressions(&display), watch(&display);
  int status = !is_open                                     ? complain(&error)
               : campaign.board->has_problem                ? complain(&campaign.board->problem)
               : display.new_findings + display.regressions ? STATUS_FINDING
               : campaign.baseline                          ? status_of_change(&display.arena)
                                                            : STATUS_CLEAN;
  arena_free(&display.arena);
  campaign_close(&campaign);
  return status;
}

const Command command_fuzz = {
    "fuzz",
    "[-- CLANG-FLAG...]",
    "run a campaign",
    "Generates programs, judges them, and records findings in DIR/findings.db. It resumes from DIR/corpus, and\n"
    "runs until --time or --runs is up, or until Ctrl-C. Exits 1 when a finding is new or has come back.\n"
    "With --baseline it judges a patch: 1 for what only this LLVM gets wrong, 3 if no case was affected at all.",
    TAKES(DIR) | TAKES(LLVM) | TAKES(BASELINE) | TAKES_NARROWING | TAKES(PROFILE) | TAKES(ENGINE) |
        TAKES(TIME) | TAKES(RUNS) | TAKES(JOBS) | TAKES(SEED) | TAKES(SEEDS) | TAKES(PRUNE) |
        TAKES(NO_FEEDBACK) | TAKES(SUPPRESSIONS) | TAKES(JSON),
    0,
    0,
    run};
