#include "fuzz/harness.h"

#include "backend/coverage.h"
#include "fuzz/acceptance.h"
#include "fuzz/bulk.h"
#include "fuzz/corpus.h"
#include "fuzz/gen/gen.h"
#include "fuzz/gen/mutate_ir.h"
#include "fuzz/program.h"
#include "fuzz/run.h"
#include "oracle/isa/listing.h"
#include "support/process.h"
#include "triage/recorder.h"

#include <ctype.h>
#include <inttypes.h>
#include <malloc.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

// The engines call plain functions, so there is one of these in a process.
static struct {
  Arena lasting, arena;
  Board *board;
  Scope scope;
  Compiler *compiler;
  Db db;
  Recorder recorder;
  Feedback *feedback;
  unsigned job;
  bool is_alone, replays;
  // AFL++ runs an input several times in a row to calibrate it.
  uint64_t last_hash;
  VEC(uint32_t) last_counters;
} harness;

Board *harness_board(void) { return harness.board; }

static _Noreturn void park(void) {
  harness.board->parked_jobs++;
  for (;;) pause();
}

static _Noreturn void give_up(const Error *error) {
  if (harness.is_alone) fprintf(stderr, "gcnfuzz: %s\n", error->message), _exit(2);
  board_report_problem(harness.board, error);
  park();
}

// ---- Starting -----------------------------------------------------------------------------------------

static const char *variable(const char *name, const char *otherwise) {
  return getenv(name) ? getenv(name) : otherwise;
}

static bool read_environment(Error *error) {
  int descriptor;
  if (!(harness.board = board_create(&descriptor, error))) return false;
  Settings *settings = &harness.board->settings;
  *settings = (Settings){
      .jobs = 1, .coverage = coverage_create(error), .started = process_clock(), .deadline = INFINITY};
  snprintf(settings->folder, sizeof settings->folder, "%s", variable("GCNFUZZ_DIR", "gcnfuzz-out"));
  snprintf(settings->llvm, sizeof settings->llvm, "%s", variable("GCNFUZZ_LLVM", ""));
  snprintf(settings->cpus, sizeof settings->cpus, "%s", variable("GCNFUZZ_CPU", ""));
  return settings->coverage >= 0 &&
         scope_parse_profile(variable("GCNFUZZ_PROFILE", "all"), &settings->is_mainstream, error) &&
         scope_parse_levels(variable("GCNFUZZ_LEVEL", ""), &settings->levels, error) &&
         scope_parse_selectors(variable("GCNFUZZ_ISEL", ""), &settings->selectors, error);
}

// The death may have been a bug of our own, which must not pass unseen.
static bool keep_unfinished_input(Error *error) {
  InputInHand *held = &harness.board->in_hand[harness.job];
  if (!held->is_unfinished) return true;
  held->is_unfinished = false;
  InputHeader header = gen_header(held->bytes, held->size);
  board_count_case(harness.board, gen_config(&harness.lasting, &harness.scope, &header).cpu,
                   "the engine died during the case; the campaign's folder has the last as unfinished-input");
  return file_write(arena_printf(&harness.lasting, "%s/unfinished-input", harness.board->settings.folder),
                    held->bytes, held->size, error);
}

static bool start(Error *error) {
  enum { MOST_ALLOWANCE = 40 };
  signal(SIGXFSZ, SIG_IGN);
  if (harness.is_alone && !read_environment(error)) return false;
  Settings *settings = &harness.board->settings;
  const char *llvm = *settings->llvm ? settings->llvm : NULL;
  Recorder *recorder = &harness.recorder;
  *recorder = (Recorder){.db = &harness.db,
                         .run = settings->run,
                         .limit = {settings->deadline, &harness.board->stop},
                         .started = settings->started,
                         .allowance = fmin(MOST_ALLOWANCE, (settings->deadline - settings->started) / 12)};
  if (!(harness.compiler = compiler_open(llvm, settings->coverage, error)) ||
      !(recorder->compiler = compiler_open(llvm, 0, error)))
    return false;
  compiler_forget_blocks_of_failures(harness.compiler);
  const char *baseline = *settings->baseline ? settings->baseline : NULL;
  if (!compiler_open_baseline(harness.compiler, baseline, error) ||
      !compiler_open_baseline(recorder->compiler, baseline, error))
    return false;
  if (harness.is_alone && !board_fit_to_llvm(&harness.lasting, settings, recorder->compiler, error))
    return false;
  harness.scope = board_scope(&harness.lasting, settings);
  harness.job = (unsigned)strtoul(variable(JOB_VARIABLE, "0"), NULL, 10) % MAX_JOBS;
  if (store_open(&harness.db, settings->folder, DB_CREATE) && harness.is_alone)
    run_begin(&harness.db, settings, compiler_info(harness.compiler)->version, "standalone", 0);
  if (harness.db.has_failed) return *error = harness.db.error, false;
  return scope_check(&harness.scope, error) && keep_unfinished_input(error) &&
         known_load(&harness.lasting, settings->folder, &recorder->known, error) &&
         suppressions_load(&harness.lasting, *settings->suppressions ? settings->suppressions : NULL,
                           settings->folder, &recorder->suppressions, error);
}

// Without a supervisor, nothing else would tell how many cases could not be judged.
static void sum_up(void) {
  run_note_progress(&harness.db, harness.board);
  fprintf(stderr, "gcnfuzz: %" PRIu64 " cases, %" PRIu64 " inconclusive\n", (uint64_t)harness.board->cases,
          (uint64_t)harness.board->inconclusive);
}

void harness_start(Feedback *feedback, bool replays) {
  harness.feedback = feedback;
  harness.replays = replays;
  harness.board = board_inherit();
  harness.is_alone = !harness.board;
  Error error;
  if (!start(&error)) give_up(&error);
  if (harness.is_alone) atexit(sum_up);
}

// ---- Feedback -----------------------------------------------------------------------------------------

static void raise_counter(size_t counter) {
  VEC_PUSH(&harness.lasting, harness.last_counters, (uint32_t)counter);
  harness.feedback(counter);
}

// The mnemonic and the names of the modifiers.
static uint64_t hash_form(const char *text) {
  size_t length = strcspn(text, " \t");
  uint64_t hash = hash_bytes(text, length);
  for (const char *at = text + length; (at = strchr(at, ' ')); at++)
    if (at > text + length && at[-1] != ',' && islower((unsigned char)at[1]))
      hash = hash_pair(hash, hash_bytes(at, 1 + strcspn(at + 1, " :(")));
  return hash;
}

static const Listing *listing_of(const Verdict *verdict) {
  return verdict->listing ?: listing_parse(verdict->arena, verdict->compilation.output);
}

// Returns whether it is the first time in the campaign.
static bool count_form(size_t counter) {
  raise_counter(USEFUL_SLOTS + counter);
  return !harness.board->reached.emitted[counter] &&
         !atomic_exchange(&harness.board->reached.emitted[counter], true);
}

// Returns how many were the first of their kind in the campaign.
static unsigned count_emitted(const Verdict *verdict, const Case *subject) {
  const Gpu *gpu = gpu_find(subject->config.cpu);
  // MIR goes to an llc, which has no probes. Without counters of its own, no corpus would hold any.
  uint64_t source = subject->format == FORMAT_MIR ? GENERATION_COUNT : gpu ? gpu->generation : 0;
  uint8_t *is_counted = arena_alloc(&harness.arena, EMITTED_COUNTERS / 8);
  unsigned novel = 0;
  const Listing *listing = listing_of(verdict);
  FOR_EACH (statement, listing->statements) {
    if (!statement->text) continue;
    size_t counter = hash_pair(hash_form(statement->text), source) % EMITTED_COUNTERS;
    if (is_counted[counter / 8] >> counter % 8 & 1) continue;
    is_counted[counter / 8] |= (uint8_t)(1 << counter % 8);
    novel += count_form(counter);
  }
  return novel;
}

// How much a case has reached that others like it should be tried for.
static unsigned yield_of(const Verdict *verdict, const Case *subject, bool *is_useful) {
  enum { KEPT_CHANGES = 256 };
  const CompilerInfo *llvm = compiler_info(harness.compiler);
  if (verdict->change.has_baseline) {
    // Between two releases nearly every case differs, so ever fewer are kept.
    bool differs = verdict->change.instructions.count;
    *is_useful = differs && !verdict->findings.count &&
                 harness.last_hash % (1 + harness.board->changed / KEPT_CHANGES) == 0;
    return differs;
  }
  // Such a case leaves neither blocks nor instructions to tell by, so one is kept for each configuration.
  if (verdict->compilation.prints_no_code)
    return *is_useful =
               count_form(hash_string(config_command(&harness.arena, &subject->config)) % EMITTED_COUNTERS);
  // An input that hits a bug would have descendants that hit it too, so only new blocks earn it a place.
  // Among the many functions that an llc is given, one is nearly sure to hit a bug, and few are passed on.
  bool has_compiled = verdict->compilation.status == COMPILE_OK,
       counts_forms = has_compiled && (!verdict->findings.count || llvm->starts_for_each_case);
  unsigned new_forms = counts_forms ? count_emitted(verdict, subject) : 0;
  *is_useful = has_compiled && (verdict->compilation.new_blocks || new_forms);
  return llvm->coverage_problem ? new_forms : verdict->compilation.new_blocks;
}

static void give_feedback(const Verdict *verdict, const Case *subject, const uint8_t *input, size_t size) {
  const Settings *settings = &harness.board->settings;
  bool is_useful;
  unsigned yield = yield_of(verdict, subject, &is_useful);
  if (verdict->compilation.status == COMPILE_OK)
    steering_reward(&harness.board->reached.steering, subject->config.selector, input, size, yield,
                    listing_of(verdict)->statements.count);
  // A seed that reaches nothing new may still have mutants that do.
  InputHeader header = gen_header(input, size);
  is_useful |= is_unchanged_seed(&header);
  long slot = is_useful ? board_useful_slot(harness.board, harness.last_hash, true) : -1;
  if (slot >= 0) raise_counter((size_t)slot);
  Error error;
  if (!harness.is_alone && slot >= 0 && !corpus_add(&harness.arena, settings->folder, input, size, &error))
    give_up(&error);
  if (settings->prunes && !is_useful && !*settings->baseline)
    corpus_remove(&harness.arena, settings->folder, input, size);
}

// ---- One input ----------------------------------------------------------------------------------------

// The engine saves the input as an artifact.
static void abort_with(const Finding *finding) {
  Text text = {.arena = &harness.arena};
  finding_describe(finding, &text);
  fprintf(stderr, "gcnfuzz: %s: %s\n%s", kind_names[finding->kind], finding->title, text_string(&text));
  sum_up();
  abort();
}

// Returns whether all of them were confirmed.
static bool record_hits(Specimens hits) {
  bool is_confirmed = true;
  FOR_EACH (hit, hits) {
    HitResult result = recorder_add(&harness.recorder, &harness.arena, hit);
    if (harness.db.has_failed) give_up(&harness.db.error);
    is_confirmed &= result != HIT_NOT_CONFIRMED;
    harness.board->hits += result != HIT_NOT_CONFIRMED;
    if (harness.is_alone &&
        (harness.replays ? result != HIT_NOT_CONFIRMED : result == HIT_NEW && !getenv("GCNFUZZ_KEEP_GOING")))
      abort_with(hit->finding);
  }
  return is_confirmed;
}

// A user's own program may be meant to fail, or be for another GPU than the campaign's. Changed MIR may be
// invalid.
static bool is_unfit(const InputHeader *header, const Case *subject, const Verdict *verdict) {
  bool is_rejected = verdict->outcome == OUTCOME_REJECTED,
       has_compiled = verdict->compilation.status == COMPILE_OK;
  if (subject->format == FORMAT_MIR) return is_rejected || !has_compiled;
  return header->body == BODY_IR &&
         (is_rejected || (!has_compiled && !verdict->change.has_baseline && is_unchanged_seed(header)));
}

static void judge_input(const uint8_t *input, size_t size) {
  enum { HANG_COST = 16, SEED_LAUNCHES = 2 };
  Board *board = harness.board;
  InputHeader header = gen_header(input, size);
  Error error;
  if (!gen_check_version(input, size, &error))
    return harness.replays ? give_up(&error)
                           : board_count_case(board, "", "an input of a later generator version");
  // The optimiser runs in the compiler that has no probes, since its blocks are not the backend's.
  double started = process_clock();
  Case subject = program_for_input(&harness.arena, harness.recorder.compiler, &harness.scope, input, size);
  if (!acceptance_allows(&harness.arena, &harness.scope, &subject)) return (void)board->rejected++;
  JudgeOptions options = {JUDGE_QUICK_DATA_SETS, gen_checks_chains(&header) || harness.replays,
                          gen_checks_object(&header),
                          .seconds = compiler_quick_seconds(harness.compiler, &subject)};
  // A user's kernel does little on hard data. The input's seed picks these launches.
  options.launches = header.body == BODY_IR ? SEED_LAUNCHES : 0;
  // A wrong value would prove nothing, since a constant that was drawn blindly may be out of its range.
  options.is_static =
      input_has(&header, LEVEL_SURVEYS) && !compiler_info(harness.compiler)->starts_for_each_case;
  bool is_bulky = compiler_info(harness.compiler)->starts_for_each_case && header.body == BODY_RECORDS &&
                  subject.format == FORMAT_IR;
  // A failure that is a regression can be told only from the two compilers' own verdicts.
  bool falls_back = is_bulky && !*board->settings.baseline;
  const Case strict = subject;
  if (falls_back) subject = bulk_with_fallback(&harness.arena, &strict);
  const Verdict *verdict = judge_change(&harness.arena, harness.compiler, &subject, options);
  bool has_compiled = verdict->compilation.status == COMPILE_OK;
  if (is_bulky)
    bulk_adjust(&board->reached.steering, subject.config.selector, has_compiled, process_clock() - started);
  if (verdict->compilation.status == COMPILE_UNUSABLE)
    error_set(&error, "%s", verdict->reason), give_up(&error);
  if (is_unfit(&header, &subject, verdict)) return (void)board->rejected++;
  give_feedback(verdict, &subject, input, size);
  Specimens hits = falls_back && has_compiled
                       ? bulk_failures(&harness.arena, &strict, verdict->compilation.log)
                       : (Specimens){0};
  FOR_EACH (finding, verdict->findings)
    VEC_PUSH(&harness.arena, hits, (Specimen){subject, *finding, verdict->compilation.output});
  bool is_confirmed = record_hits(hits);
  const char *doubt = verdict->outcome == OUTCOME_REJECTED       ? "LLVM rejected a generated program"
                      : verdict->outcome == OUTCOME_INCONCLUSIVE ? verdict->reason
                      : !is_confirmed                            ? "a slow compilation"
                                                                 : NULL;
  bool is_unrun = verdict->compilation.prints_no_code ||
                  (has_compiled && (subject.format == FORMAT_MIR ? !doubt : options.is_static));
  board->unrun += is_unrun;
  board_count_case(board, subject.config.cpu, is_unrun ? NULL : doubt);
  board_count_change(board, verdict->change.instructions);
  FOR_EACH (function, verdict->functions) board->functions += function->outcome != OUTCOME_INCONCLUSIVE;
  const Finding *hit =
      hits.count ? hits.at[hits.count - MAX(verdict->findings.count, (size_t)1)].finding : NULL;
  steering_learn(&board->reached.steering, subject.config.selector, input, size, hit ? hit->function : NULL,
                 hit && hit->kind == KIND_HANG ? HANG_COST : 1);
}

void harness_run(const uint8_t *input, size_t size) {
  enum { CASES_BETWEEN_TRIMS = 16, SECONDS_BETWEEN_REDUCTIONS = 1 };
  static unsigned cases;
  static double next_catching_up;
  Board *board = harness.board;
  uint64_t hash = hash_bytes(input, size);
  if (board->stop) park();
  if (hash == harness.last_hash) {
    FOR_EACH (counter, harness.last_counters) harness.feedback(*counter);
    return;
  }
  harness.last_hash = hash;
  harness.last_counters.count = 0;
  // AFL++ takes an input that raises no counter for a broken target.
  raise_counter(USEFUL_SLOTS);
  // Another job, or an earlier run on this LLVM, has judged it already.
  long slot = board_useful_slot(board, hash, false);
  if (slot >= 0) return raise_counter((size_t)slot);
  if (board->settings.max_cases && board->started_cases++ >= board->settings.max_cases + board->rejected)
    park();
  arena_reset(&harness.arena);
  InputInHand *held = &board->in_hand[harness.job];
  held->size = MIN(size, sizeof held->bytes);
  memcpy(held->bytes, input, held->size);
  held->is_unfinished = true;
  judge_input(input, size);
  held->is_unfinished = false;
  recorder_wind_up(&harness.recorder, &harness.arena, harness.job, board->settings.jobs);
  if (!harness.replays && process_clock() > next_catching_up) {
    recorder_catch_up(&harness.recorder, &harness.arena, harness.job, board->settings.jobs);
    next_catching_up = process_clock() + SECONDS_BETWEEN_REDUCTIONS;
  }
  if (++cases % CASES_BETWEEN_TRIMS == 0) {
    // Or the heap would stay as large as the largest case so far has made it.
    arena_free(&harness.arena);
    malloc_trim(0);
  }
  if (harness.is_alone) run_note_progress_if_due(&harness.db, board);
  if (harness.db.has_failed) give_up(&harness.db.error);
}
