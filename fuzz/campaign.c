#include "fuzz/campaign.h"

#include "backend/coverage.h"
#include "fuzz/corpus.h"
#include "fuzz/run.h"
#include "support/text.h"
#include "triage/known.h"
#include "triage/store/store.h"
#include "triage/store/suppress.h"
#include "triage/store/trust.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

// ---- Opening ------------------------------------------------------------------------------------------

// Changes whenever the file is replaced or rewritten.
static uint64_t file_identity(const char *path) {
  struct stat status;
  if (stat(path, &status)) return 0;
  return hash_pair(hash_pair(hash_string(path), (uint64_t)status.st_size),
                   hash_pair(status.st_ino, (uint64_t)status.st_mtim.tv_sec * 1000000000 +
                                                (uint64_t)status.st_mtim.tv_nsec));
}

// The kernel drops the lock when the supervisor dies, however it dies.
static bool lock_folder(Campaign *campaign, Error *error) {
  const char *folder = campaign->plan.folder;
  if (!file_make_folders(folder, error)) return false;
  campaign->lock_file =
      open(arena_printf(&campaign->arena, "%s/campaign.lock", folder), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (campaign->lock_file < 0)
    return FAIL(error, "cannot write to the folder %s: %s", folder, strerror(errno));
  return !flock(campaign->lock_file, LOCK_EX | LOCK_NB) || errno != EWOULDBLOCK ||
         FAIL(error, "another campaign is running in %s; give this one its own --dir, and merge them later",
              folder);
}

// Otherwise every case would be rejected.
static bool takes_options(Arena *arena, Compiler *compiler, const Scope *scope, Error *error) {
  static const char program[] = "define amdgpu_kernel void @k() { ret void }\n";
  Case trivial = {{"amdgcn-amd-amdhsa", "gfx900", "", 2}, FORMAT_IR, program, strlen(program)};
  if (!scope->llc_options.count) return true;
  scope_add_llc_options(arena, scope, &trivial.config);
  Compilation compiled = compiler_run(compiler, arena, &trivial, (CompileOptions){0});
  return (compiled.status != COMPILE_REJECTED && !strstr(compiled.log, "is not a recognized feature")) ||
         FAIL(error, "LLVM %s does not take that --llc-option: %s", compiler_info(compiler)->version,
              compiled.log);
}

static bool inspect_llvm(Campaign *campaign, Error *error) {
  Settings *settings = &campaign->board->settings;
  Arena *arena = &campaign->arena;
  Compiler *compiler = (settings->coverage = coverage_create(error)) < 0
                           ? NULL
                           : compiler_open(campaign->plan.llvm, settings->coverage, error);
  if (!compiler) return false;
  const CompilerInfo *info = compiler_info(compiler);
  campaign->llvm =
      (CompilerInfo){arena_strdup(arena, info->path), arena_strdup(arena, info->version), info->major,
                     info->coverage_problem ? arena_strdup(arena, info->coverage_problem) : NULL,
                     info->dag_problem ? arena_strdup(arena, info->dag_problem) : NULL};
  bool is_usable = takes_options(arena, compiler, &campaign->plan.scope, error) &&
                   compiler_open_baseline(compiler, campaign->plan.baseline, error);
  const CompilerInfo *old = compiler_baseline(compiler) ? compiler_info(compiler_baseline(compiler)) : NULL;
  if (old) campaign->baseline = arena_printf(arena, "%s (%s)", old->version, old->path);
  compiler_close(compiler);
  if (!is_usable) return false;
  campaign->llvm_identity = file_identity(campaign->llvm.path);
  settings->release = campaign->plan.scope.release = campaign->llvm.major;
  if (settings->release <= RELEASE_NEWEST_KNOWN) return scope_check(&campaign->plan.scope, error);
  // What probing reaches is not the campaign's coverage, and its time is not the campaign's either.
  double start = process_clock();
  bool is_fit = (compiler = compiler_open(campaign->plan.llvm, 0, error)) &&
                board_fit_to_llvm(arena, settings, compiler, error);
  compiler_close(compiler);
  double spent = process_clock() - start;
  settings->started += spent, settings->deadline += spent;
  return is_fit;
}

static void write_settings(Campaign *campaign, double started) {
  const CampaignPlan *plan = &campaign->plan;
  Settings *settings = &campaign->board->settings;
  *settings = (Settings){.levels = plan->scope.levels,
                         .selectors = plan->scope.selectors,
                         .is_mainstream = plan->scope.is_mainstream,
                         .jobs = plan->jobs,
                         .max_cases = plan->max_cases,
                         .started = started,
                         .deadline = started + plan->seconds,
                         .is_blind = plan->is_blind,
                         .prunes = plan->prunes};
  snprintf(settings->folder, sizeof settings->folder, "%s", plan->folder);
  snprintf(settings->llvm, sizeof settings->llvm, "%s", plan->llvm ? plan->llvm : "");
  snprintf(settings->baseline, sizeof settings->baseline, "%s", plan->baseline ?: "");
  snprintf(settings->llc_options, sizeof settings->llc_options, "%s",
           text_join(&campaign->arena, plan->scope.llc_options, " "));
  snprintf(settings->suppressions, sizeof settings->suppressions, "%s",
           plan->suppressions ? plan->suppressions : "");
  snprintf(settings->cpus, sizeof settings->cpus, "%s", text_join(&campaign->arena, plan->scope.cpus, ","));
}

static bool open_database(Campaign *campaign, Error *error) {
  Suppressions suppressions;
  // The jobs load the known cases too, but a damaged one should be reported before they start.
  if (!known_load(&campaign->arena, campaign->plan.folder, &(KnownCases){0}, error) ||
      !suppressions_load(&campaign->arena, campaign->plan.suppressions, campaign->plan.folder, &suppressions,
                         error))
    return false;
  store_open(&campaign->db, campaign->plan.folder, DB_CREATE);
  db_begin(&campaign->db);
  suppressions_apply(&campaign->db, &campaign->arena, &suppressions, 0);
  run_begin(&campaign->db, &campaign->board->settings, campaign->llvm.version, campaign->plan.engine->name,
            campaign->plan.seed);
  return db_commit(&campaign->db) || (*error = campaign->db.error, false);
}

bool campaign_open(Campaign *campaign, const CampaignPlan *plan, Error *error) {
  double started = process_clock();
  campaign->plan = *plan;
  Arena *arena = &campaign->arena;
  if (!engine_plan(arena, plan->engine, &(EngineJob){"", "", 0, 0}, &(ProcessPlan){0}, error) ||
      !(campaign->board = board_create(&campaign->board_file, error)))
    return false;
  write_settings(campaign, started);
  if (!inspect_llvm(campaign, error) || !lock_folder(campaign, error) ||
      !trust_remember(plan->folder, plan->scope.llc_options, error) || !open_database(campaign, error))
    return false;
  campaign->work = arena_printf(arena, "%s/work", plan->folder);
  file_remove_tree(campaign->work);
  // What was judged against a baseline was not judged in full, and the other way round.
  if (!plan->prunes && !plan->baseline) corpus_restore_reached(campaign->board, campaign->llvm_identity);
  if (!corpus_prepare_start(campaign->board, arena_printf(arena, "%s/start", campaign->work),
                            plan->seed_cases, plan->seed, &campaign->seed_files, error) ||
      !file_make_folders(arena_printf(arena, "%s/queue", campaign->work), error))
    return false;
  campaign->log_file = open(arena_printf(arena, "%s/engine.log", plan->folder),
                            O_RDWR | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0666);
  return campaign->log_file >= 0 ||
         FAIL(error, "cannot write %s/engine.log: %s", plan->folder, strerror(errno));
}

// ---- Running ------------------------------------------------------------------------------------------

static bool start_job(Campaign *campaign, unsigned job, Error *error) {
  Arena *arena = &campaign->arena;
  ProcessPlan plan = {.output = campaign->log_file,
                      .errors = campaign->log_file,
                      .inherited = {campaign->board_file, campaign->board->settings.coverage}};
  VEC_PUSH(arena, plan.environment, arena_printf(arena, BOARD_VARIABLE "=%d", campaign->board_file));
  VEC_PUSH(arena, plan.environment, arena_printf(arena, JOB_VARIABLE "=%u", job));
  // A resumed campaign with the same seed should not repeat the inputs that it has had.
  uint64_t earlier_runs =
      (uint64_t)rows_integer(DB_RUN(&campaign->db, arena, "SELECT count(*) - 1 FROM runs"));
  EngineJob settings = {arena_printf(arena, "%s/start", campaign->work), campaign->work, job,
                        hash_pair(campaign->plan.seed, earlier_runs << 32 | campaign->restarts)};
  return engine_plan(arena, campaign->plan.engine, &settings, &plan, error) &&
         (campaign->processes[job] = process_start(&plan, error)) > 0;
}

static bool keep_jobs_running(Campaign *campaign, Error *error) {
  enum { QUICK_RESTARTS = 4 };
  for (unsigned job = 0; job < campaign->plan.jobs; job++) {
    int status;
    if (campaign->processes[job] > 0 && !process_wait(campaign->processes[job], 0, &status)) continue;
    if (campaign->processes[job] > 0) {
      // One that was killed is worth starting again; one that keeps ending by itself is not.
      bool was_killed = WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL;
      campaign->processes[job] = 0;
      campaign->restarts++;
      campaign->failures =
          was_killed || process_clock() - campaign->last_restart > 60 ? 0 : campaign->failures + 1;
      campaign->last_restart = process_clock();
      if (campaign->failures >= QUICK_RESTARTS)
        return FAIL(error, "the engine keeps stopping; %s/engine.log has its last words",
                    campaign->plan.folder);
    }
    if (!start_job(campaign, job, error)) return false;
  }
  return true;
}

static bool tend(Campaign *campaign, Error *error) {
  enum { LOG_LIMIT = 1 << 20 };
  if (file_identity(campaign->llvm.path) != campaign->llvm_identity)
    return FAIL(
        error,
        "%s was replaced or removed during the campaign; what was found so far is kept, so start it again",
        campaign->llvm.path);
  if (lseek(campaign->log_file, 0, SEEK_END) > LOG_LIMIT && ftruncate(campaign->log_file, 0))
    return FAIL(error, "cannot shorten engine.log: %s", strerror(errno));
  run_note_progress_if_due(&campaign->db, campaign->board);
  if (campaign->db.has_failed) return *error = campaign->db.error, false;
  return keep_jobs_running(campaign, error);
}

bool campaign_step(Campaign *campaign) {
  enum { STEP_MICROSECONDS = 50000 };
  Board *board = campaign->board;
  Error error;
  bool has_had_enough = board->settings.max_cases && board->parked_jobs >= campaign->plan.jobs;
  if (board->stop || has_had_enough || process_clock() >= board->settings.deadline) return false;
  if (!tend(campaign, &error)) board_report_problem(board, &error);
  usleep(STEP_MICROSECONDS);
  return true;
}

void campaign_stop(Campaign *campaign) {
  // The database is safe against a kill at any moment, so this wait only saves the case in hand.
  static const double GRACE_SECONDS = 0.5;
  Board *board = campaign->board;
  board->stop = true;
  for (double end = process_clock() + GRACE_SECONDS;
       board->parked_jobs < campaign->plan.jobs && process_clock() < end;)
    usleep(5000);
  for (unsigned job = 0; job < campaign->plan.jobs; job++) {
    // AFL++ has shared memory to give back.
    int status;
    if (campaign->processes[job] <= 0) continue;
    if (!campaign->plan.engine->driver || kill(campaign->processes[job], SIGTERM) ||
        !process_wait(campaign->processes[job], GRACE_SECONDS / campaign->plan.jobs, &status))
      process_kill(campaign->processes[job]);
  }
  run_note_progress(&campaign->db, board);
  if (campaign->db.has_failed) board_report_problem(board, &campaign->db.error);
  if (!board->has_problem && !campaign->plan.baseline) corpus_save_reached(board, campaign->llvm_identity);
}

void campaign_close(Campaign *campaign) {
  if (campaign->work) file_remove_tree(campaign->work);
  db_close(&campaign->db);
  if (campaign->lock_file > 0) close(campaign->lock_file);
  if (campaign->log_file > 0) close(campaign->log_file);
  arena_free(&campaign->arena);
}
