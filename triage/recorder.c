#include "triage/recorder.h"

#include "support/hash.h"
#include "support/process.h"
#include "triage/cause/bisect.h"
#include "triage/cause/combiner.h"
#include "triage/cause/reach.h"
#include "triage/cause/signature.h"
#include "triage/examples.h"

#include <inttypes.h>
#include <math.h>

// A job is done only while all triage has had less than its share of the campaign's time, so the shares are
// also priorities: a hit like no other comes first, above all with the selector and on a GPU that people use,
// and a second look at a proven example last.
static const double ORDINARY_SHARE = 0.5, CATCHING_UP_SHARE = 0.35, UNKNOWN_SHARE = 0.25,
                    PROBATION_SHARE = 0.2, SAMPLING_SHARE = 0.06;

// A failure to compile has its key without a reduction, and would always lose to wrong values. So failures
// have a share of their own, of which those of low severity leave the most to the others.
static const double FAILURES_SHARE = 0.12, LOW_FAILURES_SHARE = 0.05, FAILURES_ALLOWANCE = 5;

// The most of a campaign's end that goes to what is still waiting.
static const double WINDING_UP_SHARE = 0.25;

enum {
  SECONDS_PER_REDUCTION = 20,
  SECONDS_IN_HASTE = 4,
  SECONDS_FOR_KEY = 2,
  SECONDS_FOR_NEW_FAILURE = 1,
  PROBATION = 4
};

static bool has_time(const Recorder *recorder, double share, double allowance) {
  return !time_is_up(recorder->limit) &&
         recorder->spent < allowance + share * (process_clock() - recorder->started);
}

static bool has_time_for_failure(const Recorder *recorder, double share) {
  return !time_is_up(recorder->limit) &&
         recorder->spent_on_failures < FAILURES_ALLOWANCE + share * (process_clock() - recorder->started);
}

static void charge(Recorder *recorder, const Finding *finding, double start) {
  *(kind_is_failure(finding->kind) ? &recorder->spent_on_failures : &recorder->spent) +=
      process_clock() - start;
}

// Most reductions take a second or two, and a young campaign would spend all its time on the few others.
static double seconds_for_reduction(const Recorder *recorder) {
  enum { PARTS_OF_AGE = 40 };
  if (!recorder->started) return SECONDS_PER_REDUCTION;
  return fmin(SECONDS_IN_HASTE + (process_clock() - recorder->started) / PARTS_OF_AGE, SECONDS_PER_REDUCTION);
}

static bool is_ordinary(const Config *config) {
  return config->selector == SELECTOR_DAG && gpu_named_has(config->cpu, GPU_MAINSTREAM);
}

static const char *llvm_of(const Recorder *recorder) { return compiler_info(recorder->compiler)->version; }

static Entry unreduced_entry(const Recorder *recorder, const Specimen *specimen, const char *key) {
  return (Entry){
      *specimen, key, specimen->finding->title, signature_first_pass(specimen->finding), llvm_of(recorder),
      false,     0};
}

static int64_t id_for_key(Db *db, Arena *arena, const char *key) {
  return rows_integer(DB_RUN(db, arena, "SELECT id FROM findings WHERE key = ?", BIND(key)));
}

// Bisects a reduced case, and gives it its key, title and rank.
static void assess(Recorder *recorder, Arena *arena, Entry *entry) {
  entry->is_reduced = true;
  entry->pass = bisect_pass(arena, recorder->compiler, &entry->specimen);
  Signature signature = signature_of(arena, &entry->specimen, entry->pass);
  entry->key = signature.key;
  entry->title = signature.title;
  entry->specimen.finding = reach_assess(arena, recorder->compiler, &entry->specimen);
}

// If the campaign's time runs out, the entry has the smaller case but is not marked as reduced.
static Entry analyse(Recorder *recorder, Arena *arena, const Specimen *hit, double seconds) {
  double start = process_clock();
  recorder->analyses += !kind_is_failure(hit->finding->kind);
  Specimen specimen = *hit;
  // A case that is only fairly small is worth more with a key than a smaller one without.
  double left = recorder->limit.deadline - start;
  if (left > 2 * SECONDS_FOR_KEY) left -= SECONDS_FOR_KEY;
  TimeLimit limit = {start + fmin(left, seconds), recorder->limit.stop};
  reduce_specimen(arena, recorder->compiler, &specimen, limit);
  Entry entry = unreduced_entry(recorder, &specimen, NULL);
  entry.reduce_seconds = process_clock() - start;
  if (!time_is_up(recorder->limit)) assess(recorder, arena, &entry);
  charge(recorder, hit->finding, start);
  return entry;
}

static HitResult count_hit(Recorder *recorder, Arena *arena, int64_t id, const Specimen *hit) {
  db_begin(recorder->db);
  store_count_hit(recorder->db, arena, id, recorder->run, &hit->subject.config, llvm_of(recorder));
  db_commit(recorder->db);
  return HIT_KNOWN;
}

// An entry whose key is new takes that of a finding with the same cause. Where there is none, returns the
// known case that has it, if any.
static const KnownCase *recognise(Recorder *recorder, Arena *arena, Entry *entry) {
  if (strstr(entry->key, PROVISIONAL_MARK) || time_is_up(recorder->limit)) return NULL;
  double start = process_clock();
  Cause cause = {arena, entry->specimen, entry->pass, entry->key};
  const char *peer = id_for_key(recorder->db, arena, entry->key)
                         ? NULL
                         : peers_find(&recorder->peers, recorder->db, arena, recorder->compiler,
                                      &recorder->tracer, &cause, recorder->limit);
  const KnownCase *match =
      peer ? NULL : known_find(&recorder->known, arena, recorder->compiler, &recorder->tracer, &cause);
  // Two forms of a bug may each resemble its known case, and not each other. But one case can break several
  // rules for different reasons.
  if (match && !signature_is_immediate(cause.specimen.finding) &&
      !id_for_key(recorder->db, arena, entry->key))
    peer = known_holder(recorder->db, arena, match);
  entry->key = peer ?: entry->key;
  charge(recorder, entry->specimen.finding, start);
  return peer ? NULL : match;
}

// Stores an entry under its key, and counts the hit.
static HitResult file_entry(Recorder *recorder, Arena *arena, Entry *entry, const Specimen *hit) {
  Db *db = recorder->db;
  const char *own_key = entry->key;
  const KnownCase *match = id_for_key(db, arena, entry->key) ? NULL : recognise(recorder, arena, entry);
  // A worker that has compiled thousands of cases is not quite llc, so a new finding has to show in a fresh
  // one.
  ReplayOptions fresh = {.fresh = true, .only_asks_if_same = true};
  bool is_flaky = !id_for_key(db, arena, entry->key) &&
                  specimen_replay_with(arena, recorder->compiler, entry->specimen.finding,
                                       &entry->specimen.subject, fresh, NULL) != REPLAY_SAME;
  if (is_flaky && hit->finding->kind == KIND_HANG) return HIT_NOT_CONFIRMED;
  const char *pattern = signature_is_immediate(hit->finding) && !str_equal(entry->key, own_key)
                            ? examples_key_pattern(arena, own_key)
                            : examples_pattern(arena, recorder->compiler, entry);
  db_begin(db);
  int64_t known = id_for_key(db, arena, entry->key),
          id = known ? known : store_insert(db, arena, entry, &hit->subject, recorder->run);
  if (known) store_offer(db, arena, id, entry);
  if (is_flaky) DB_RUN(db, arena, "UPDATE findings SET flaky = 1 WHERE id = ?", BIND(id));
  store_count_hit(db, arena, id, recorder->run, &hit->subject.config, llvm_of(recorder));
  examples_remember(db, arena, id, entry, pattern);
  if (match) known_note(db, arena, id, match);
  if (!known) suppressions_apply(db, arena, &recorder->suppressions, id);
  db_commit(db);
  return known ? HIT_KNOWN : HIT_NEW;
}

static Entry isolate(Recorder *recorder, Arena *arena, const Specimen *hit, const char *key) {
  Specimen isolated = *hit;
  double start = process_clock();
  reduce_to_function(arena, recorder->compiler, &isolated);
  charge(recorder, hit->finding, start);
  return unreduced_entry(recorder, &isolated, key);
}

static HitResult file_provisionally(Recorder *recorder, Arena *arena, const Specimen *hit) {
  const char *group = signature_provisional_key(arena, hit);
  Rows waiting = DB_RUN(recorder->db, arena,
                        "SELECT id FROM findings WHERE key > ?1 AND key < ?1 || '~' AND state != 'duplicate'",
                        BIND(group));
  if (waiting.count) return count_hit(recorder, arena, rows_integer(waiting), hit);
  Entry entry = isolate(recorder, arena, hit,
                        arena_printf(arena, "%s %016" PRIx64, group, hash_string(hit->subject.text)));
  return file_entry(recorder, arena, &entry, hit);
}

// Confirming a hang takes the whole time limit, which a short campaign can spare only if they keep coming.
static bool may_confirm_hang(Recorder *recorder, const Config *config) {
  enum { INSISTENCE = 8 };
  double allowance = config->selector == SELECTOR_DAG ? recorder->allowance : 0;
  return has_time(recorder, PROBATION_SHARE, allowance - COMPILE_DEFAULT_SECONDS) ||
         ++recorder->slow_compilations % INSISTENCE == 0;
}

// What is known to be incomplete can wait, and each try of a hang takes seconds.
static bool is_worth_reducing(const Finding *failure) {
  return failure->severity != SEVERITY_LOW && failure->kind != KIND_HANG;
}

// Behind a failure, a whole case often holds another bug, which would hide that this one is fixed. Most of it
// goes in the first second, and recorder_catch_up does the rest.
static HitResult add_failure(Recorder *recorder, Arena *arena, const Specimen *hit, const char *key) {
  if (hit->finding->kind == KIND_HANG && !may_confirm_hang(recorder, &hit->subject.config))
    return HIT_NOT_CONFIRMED;
  Entry entry = isolate(recorder, arena, hit, key);
  double start = process_clock();
  TimeLimit brief = {fmin(start + SECONDS_FOR_NEW_FAILURE, recorder->limit.deadline), recorder->limit.stop};
  if (is_worth_reducing(hit->finding) && has_time_for_failure(recorder, FAILURES_SHARE) &&
      reduce_specimen(arena, recorder->compiler, &entry.specimen, brief)) {
    entry.reduce_seconds = process_clock() - start;
    assess(recorder, arena, &entry);
  } else {
    entry.pass = combiner_blame(recorder->compiler, &entry.specimen) ?: entry.pass;
  }
  charge(recorder, hit->finding, start);
  // The reducer lets a crash's second frame change.
  entry.key = key;
  return file_entry(recorder, arena, &entry, hit);
}

// Broken rules are few, and a whole case often holds another bug. But one that depends on its registers loses
// little after the first seconds, however long it is tried.
static HitResult add_broken_rule(Recorder *recorder, Arena *arena, const Specimen *hit, const char *key) {
  bool is_hasty = !has_time(recorder, UNKNOWN_SHARE, recorder->allowance);
  Entry entry = analyse(recorder, arena, hit, is_hasty ? SECONDS_IN_HASTE : seconds_for_reduction(recorder));
  // Its circumstance may have been chance.
  entry.key = *hit->finding->circumstance ? signature_immediate_key(arena, entry.specimen.finding) : key;
  return file_entry(recorder, arena, &entry, hit);
}

// A first case may be MIR, or too tangled to reduce, and then holds other bugs that outlive its fix. So later
// hits get a try, ever more rarely.
static bool wants_better_case(Recorder *recorder, Arena *arena, int64_t id, const Specimen *hit) {
  enum { SMALL_ENOUGH = 16 };
  bool may_try = kind_is_failure(hit->finding->kind)
                     ? is_worth_reducing(hit->finding) && has_time_for_failure(recorder, FAILURES_SHARE)
                     : has_time(recorder, ORDINARY_SHARE, recorder->allowance);
  return may_try && hit->subject.format == FORMAT_IR &&
         DB_RUN(
             recorder->db, arena,
             "SELECT 1 FROM findings WHERE id = ? AND hits & (hits - 1) = 0 AND instructions NOT BETWEEN 1 AND ?",
             BIND(id), BIND(SMALL_ENOUGH))
             .count;
}

// For a hit whose key needs no reduction.
static HitResult add_by_key(Recorder *recorder, Arena *arena, const Specimen *hit) {
  Db *db = recorder->db;
  const char *key = signature_immediate_key(arena, hit->finding);
  int64_t id =
      *hit->finding->circumstance ? id_for_key(db, arena, signature_detailed_key(arena, hit->finding)) : 0;
  id = id ?: id_for_key(db, arena, key) ?: examples_holder_of_key(db, arena, key);
  if (id && !wants_better_case(recorder, arena, id, hit)) return count_hit(recorder, arena, id, hit);
  return (kind_is_failure(hit->finding->kind) ? add_failure : add_broken_rule)(recorder, arena, hit, key);
}

HitResult recorder_add(Recorder *recorder, Arena *arena, const Specimen *hit) {
  Db *db = recorder->db;
  if (signature_is_immediate(hit->finding)) return add_by_key(recorder, arena, hit);
  const Row *example = examples_resembling(db, arena, hit);
  bool may_reduce = has_time(recorder, is_ordinary(&hit->subject.config) ? ORDINARY_SHARE : UNKNOWN_SHARE,
                             recorder->allowance);
  if (example) {
    // A pattern is looked at again the less often the more it has proved right.
    int64_t agreed = row_integer(example, "agreed");
    bool is_due = agreed < PROBATION ? has_time(recorder, PROBATION_SHARE, recorder->allowance / 2)
                                     : has_time(recorder, SAMPLING_SHARE, 0) &&
                                           hash_string(hit->subject.text) % (uint64_t)agreed == 0;
    if (!is_due) return count_hit(recorder, arena, row_integer(example, "finding"), hit);
  } else if (!may_reduce) {
    return file_provisionally(recorder, arena, hit);
  }
  Entry entry = analyse(recorder, arena, hit, seconds_for_reduction(recorder));
  if (!entry.is_reduced)
    return example ? count_hit(recorder, arena, row_integer(example, "finding"), hit)
                   : file_provisionally(recorder, arena, &entry.specimen);
  HitResult result = file_entry(recorder, arena, &entry, hit);
  if (example) examples_score(db, arena, example, id_for_key(db, arena, entry.key));
  return result;
}

// A row of the current run has not been announced yet, and can go. An older one stays, as a duplicate.
static void fold(Recorder *recorder, Arena *arena, const Row *finding, int64_t into, const char *key) {
  Db *db = recorder->db;
  int64_t id = row_integer(finding, "id");
  if (!str_equal(row_text(finding, "first_run"), recorder->run) ||
      !str_equal(row_text(finding, "state"), "new")) {
    DB_RUN(db, arena, "UPDATE findings SET reduced = 1 WHERE id = ?", BIND(id));
    return store_mark(db, arena, id, (Mark){.state = "duplicate", .duplicate_key = key});
  }
  DB_RUN(
      db, arena,
      "INSERT INTO hits SELECT ?1, run, day, cpu, level, selector, llvm, count, last_time FROM hits WHERE finding = ?2"
      " ON CONFLICT DO UPDATE SET count = count + excluded.count, last_time = max(last_time, excluded.last_time)",
      BIND(into), BIND(id));
  DB_RUN(db, arena,
         "UPDATE findings SET hits = hits + (SELECT hits FROM findings WHERE id = ?2) WHERE id = ?1",
         BIND(into), BIND(id));
  DB_RUN(db, arena, "DELETE FROM hits WHERE finding = ?", BIND(id));
  DB_RUN(db, arena, "DELETE FROM findings WHERE id = ?", BIND(id));
  store_settle(db, arena, into);
}

int64_t recorder_reduce(Recorder *recorder, Arena *arena, const Row *finding) {
  Db *db = recorder->db;
  Specimen specimen;
  Error error;
  if (!store_read_specimen(arena, finding, &specimen, &error) ||
      specimen_replay(arena, recorder->compiler, specimen.finding, &specimen.subject, false, &specimen) !=
          REPLAY_SAME)
    return 0;
  Entry entry = analyse(recorder, arena, &specimen, seconds_for_reduction(recorder));
  int64_t id = row_integer(finding, "id");
  const char *pattern = examples_pattern(arena, recorder->compiler, &entry);
  const KnownCase *match = entry.is_reduced ? recognise(recorder, arena, &entry) : NULL;
  db_begin(db);
  // Only a provisional key changes: users and other databases know the finding by any other.
  if (entry.is_reduced && strstr(row_text(finding, "key"), PROVISIONAL_MARK)) {
    int64_t holder = id_for_key(db, arena, entry.key);
    if (holder && holder != id) fold(recorder, arena, finding, holder, entry.key);
    if (!holder)
      DB_RUN(db, arena,
             "UPDATE findings SET key = ?1, kind = substr(?1, 1, instr(?1, '|') - 1) WHERE id = ?2",
             BIND(entry.key), BIND(id));
    id = holder ? holder : id;
  }
  store_offer(db, arena, id, &entry);
  examples_remember(db, arena, id, &entry, pattern);
  if (match) known_note(db, arena, id, match);
  suppressions_apply(db, arena, &recorder->suppressions, id);
  db_commit(db);
  return id;
}

// This job's findings that are not reduced, the most urgent first. A hang costs seconds for each try, and is
// left to `gcnfuzz reduce`.
static Rows waiting_findings(Recorder *recorder, Arena *arena, unsigned job, unsigned jobs) {
  return DB_RUN(
      recorder->db, arena,
      "SELECT id, rule, severity, instr(key, ?4) AS is_provisional FROM findings WHERE NOT reduced AND NOT flaky "
      "AND kind != 'hang' AND llvm = ?1 AND id % ?2 = ?3 AND state IN " SQL_OPEN_STATES
      " ORDER BY NOT is_provisional, severity = 'low', selector != 'dag', hits DESC",
      BIND(llvm_of(recorder)), BIND(jobs), BIND(job), BIND(PROVISIONAL_MARK));
}

static void reduce_waiting(Recorder *recorder, Arena *arena, const Row *waiting) {
  int64_t id = row_integer(waiting, "id");
  Rows rows = DB_RUN(recorder->db, arena, "SELECT * FROM findings WHERE id = ?", BIND(id));
  if (rows.count && !recorder_reduce(recorder, arena, rows.at))
    DB_RUN(recorder->db, arena, "UPDATE findings SET flaky = 1 WHERE id = ?", BIND(id));
}

void recorder_catch_up(Recorder *recorder, Arena *arena, unsigned job, unsigned jobs) {
  // What is left unreduced lumps later hits together, so with any time to spare it goes before new cases.
  bool may_catch_up = has_time(recorder, CATCHING_UP_SHARE, recorder->allowance);
  if (!may_catch_up && !has_time_for_failure(recorder, FAILURES_SHARE)) return;
  Rows waiting = waiting_findings(recorder, arena, job, jobs);
  FOR_EACH (row, waiting) {
    double share = str_equal(row_text(row, "severity"), "low") ? LOW_FAILURES_SHARE : FAILURES_SHARE;
    bool is_due = kind_is_failure(rule_table[rule_named(row_text(row, "rule"))].kind)
                      ? has_time_for_failure(recorder, share)
                      : may_catch_up;
    if (is_due) return reduce_waiting(recorder, arena, row);
  }
}

void recorder_wind_up(Recorder *recorder, Arena *arena, unsigned job, unsigned jobs) {
  double left = recorder->limit.deadline - process_clock();
  if (!isfinite(left) || left > WINDING_UP_SHARE * (recorder->limit.deadline - recorder->started)) return;
  Rows waiting = waiting_findings(recorder, arena, job, jobs);
  size_t count = 0;
  while (count < waiting.count && row_integer(&waiting.at[count], "is_provisional")) count++;
  // A few take ten times as long as the rest.
  if (left > seconds_for_reduction(recorder) + (double)count * recorder->spent / MAX(recorder->analyses, 1u))
    return;
  for (size_t i = 0; i < count && !time_is_up(recorder->limit); i++)
    reduce_waiting(recorder, arena, &waiting.at[i]);
}

void recorder_close(Recorder *recorder) {
  tracer_close(&recorder->tracer);
  arena_free(&recorder->peers.arena);
}
