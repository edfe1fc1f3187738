#include "fuzz/engine.h"

#include "fuzz/harness.h"
#include "support/text.h"

static void add_words(Arena *arena, StringList *list, const char *words) {
  StringList split = text_split(arena, words, " ");
  FOR_EACH (word, split) VEC_PUSH(arena, *list, *word);
}

// The engines take 0 to mean "any".
static unsigned seed_of(const EngineJob *job) {
  return (unsigned)(hash_pair(job->seed, job->job) % INT32_MAX) + 1;
}

// The harness limits time and memory itself, and an input may take a while when it is reduced.
static void plan_libfuzzer(Arena *arena, const EngineJob *job, const char *driver, const char *target,
                           ProcessPlan *plan) {
  (void)driver;
  VEC_PUSH(arena, plan->arguments, target);
  add_words(arena, &plan->arguments,
            arena_printf(
                arena,
                "-seed=%u -max_len=%d -len_control=0 -mutate_depth=1 -entropic=0 -reduce_inputs=0 -timeout=0 "
                "-rss_limit_mb=0 -verbosity=0 -reload=5 -handle_xfsz=0",
                seed_of(job), MAX_INPUT_SIZE));
  VEC_PUSH(arena, plan->arguments, arena_printf(arena, "-artifact_prefix=%s/", job->work));
  VEC_PUSH(arena, plan->arguments, arena_printf(arena, "%s/queue", job->work));
  VEC_PUSH(arena, plan->arguments, job->start);
}

static void plan_afl(Arena *arena, const EngineJob *job, const char *driver, const char *target,
                     ProcessPlan *plan) {
  const char *words[] = {driver, "-i", job->start, "-o", arena_printf(arena, "%s/queue", job->work)};
  FOR_ARRAY (word, words) VEC_PUSH(arena, plan->arguments, *word);
  add_words(arena, &plan->arguments,
            arena_printf(arena, "-%c job%u -s %u -t 600000 -m none -p explore --", job->job ? 'S' : 'M',
                         job->job, seed_of(job)));
  VEC_PUSH(arena, plan->arguments, target);
  add_words(arena, &plan->environment,
            "AFL_NO_UI=1 AFL_QUIET=1 AFL_NO_AFFINITY=1 AFL_SKIP_CPUFREQ=1 "
            "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES=1 AFL_DISABLE_TRIM=1 AFL_FAST_CAL=1 "
            "AFL_CUSTOM_MUTATOR_ONLY=1 AFL_SYNC_TIME=1 AFL_AUTORESUME=1");
  VEC_PUSH(arena, plan->environment, arena_printf(arena, "AFL_CUSTOM_MUTATOR_LIBRARY=%s-mutator.so", target));
}

const Engine engines[2] = {{"libfuzzer", "gcnfuzz-libfuzzer", NULL, plan_libfuzzer},
                           {"afl", "gcnfuzz-afl", "afl-fuzz", plan_afl}};

bool engine_plan(Arena *arena, const Engine *engine, const EngineJob *job, ProcessPlan *plan, Error *error) {
  const char *target = process_find_sibling(arena, engine->target),
             *driver = engine->driver ? process_find_on_path(arena, engine->driver) : "";
  if (!driver) return FAIL(error, "%s is not on PATH; install AFL++ (the package afl++)", engine->driver);
  if (!target)
    return FAIL(error,
                "%s was not built, because its engine was not installed; run scripts/setup and scripts/build",
                engine->target);
  engine->plan(arena, job, driver, target, plan);
  return true;
}
