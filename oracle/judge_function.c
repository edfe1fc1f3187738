#include "oracle/judge_function.h"

#include "oracle/checks/checks.h"
#include "support/hash.h"

// A broken rule comes before a wrong value, which it may well be the cause of.
static bool apply_checks(Trial *trial, Verdict *verdict) {
  trial->verdict = verdict;
  if (trial->emulator.status == EMULATOR_BAD_JUMP) return values_check(trial);
  return ordering_check_waits(trial) && abi_check(trial) && values_check(trial) &&
         ordering_check_accesses(trial) && atomics_check(trial);
}

// What to try, from the top, while IR gives a run no meaning: tamer data, and then one lane.
static const struct {
  DataStyle style;
  bool has_one_lane;
  bool parts_lanes; // so it helps where lanes interact, and not only where the data is at fault
} attempts[] = {
    {DATA_SMALL, false, false}, {DATA_ALIGNED, false, false}, {DATA_BOUNDARY, true, true},
    {DATA_SMALL, true, false},  {DATA_ALIGNED, true, false},
};

static Trial *run_defined(Arena *scratch, const Program *program, TrialPlan plan) {
  arena_reset(scratch);
  Trial *trial = trial_run(scratch, program, plan);
  FOR_ARRAY (attempt, attempts) {
    RefStatus status = trial->ref->status;
    if (attempt->has_one_lane && plan.shape == SHAPE_SINGLE) break;
    if (status != REF_UNDEFINED && !(status == REF_LANES_INTERACT && attempt->parts_lanes)) continue;
    arena_reset(scratch);
    trial =
        trial_run(scratch, program,
                  (TrialPlan){plan.seed, attempt->has_one_lane ? SHAPE_SINGLE : plan.shape, attempt->style});
  }
  return trial;
}

// Hardware may round an approximate result either way, so a failure counts only if it shows both ways.
static bool survives_rounding(Arena *scratch, const Program *program, TrialPlan plan) {
  for (plan.rounding_bias = -1; plan.rounding_bias <= 1; plan.rounding_bias += 2) {
    Trial *trial = trial_run(scratch, program, plan);
    if (trial->problem || apply_checks(trial, &(Verdict){.arena = scratch})) return false;
  }
  return true;
}

// Runs a failed trial again, watching the lane at fault so that its loads can be shown.
static void record_failure(Verdict *verdict, Arena *scratch, const Trial *failed, const Finding *first_look,
                           unsigned data_set) {
  TrialPlan plan = failed->plan;
  if (first_look->thread >= 0)
    plan.also_watched = 1ull << (unsigned)first_look->thread % failed->dispatch.wave_size;
  if (!apply_checks(trial_run(scratch, failed->program, plan), verdict))
    verdict->findings.at[verdict->findings.count - 1]->data_set = data_set;
}

static bool has_uniform_numbers(const IrFunction *function) {
  FOR_EACH (parameter, function->parameters)
    if (parameter->value.type->kind != TYPE_POINTER &&
        (function->convention == CONVENTION_KERNEL || parameter->attributes.flags & IR_INREG))
      return true;
  return false;
}

// Whether to run data set `set`, after `finished` sets have given a result in `steps` steps.
static bool wants_set(const Program *program, unsigned data_sets, unsigned set, size_t finished,
                      size_t steps) {
  // A function that runs long gets fewer sets, so that its time is bounded whatever it does.
  enum { STEPS_PER_SET = 25000, MAX_STEPS = 3000000 };
  if (!finished) return set < data_sets + SHAPE_COUNT && steps < MAX_STEPS;
  // A uniform argument has one value in a run, not one for each lane, so it gets further runs of one lane.
  return steps < (size_t)data_sets * STEPS_PER_SET &&
         (set < data_sets || (set % SHAPE_COUNT == SHAPE_SINGLE && has_uniform_numbers(program->function)));
}

FunctionVerdict judge_function(Verdict *verdict, Arena *scratch, const Program *program, unsigned data_sets) {
  enum { MOST_SETS_FACTOR = 8 };
  FunctionVerdict result = {program->function->name, OUTCOME_INCONCLUSIVE, NULL};
  size_t finished = 0, compared = 0, left_open = 0, steps = 0;
  for (unsigned set = 0; set < data_sets * MOST_SETS_FACTOR; set++) {
    if (!wants_set(program, data_sets, set, finished, steps)) continue;
    Trial *trial =
        run_defined(scratch, program,
                    (TrialPlan){.seed = hash_pair(program->subject->seed, set), .shape = set % SHAPE_COUNT});
    steps += trial->ref->steps + (trial->emulator.waves ? 8 * trial->emulator.waves->trace.count : 0);
    if (trial->problem) {
      result.reason = arena_strdup(verdict->arena, trial->problem);
      if (trial->ref->status == REF_UNDEFINED || trial->ref->status == REF_LANES_INTERACT) continue;
      return result;
    }
    Verdict first_look = {.arena = scratch};
    if (!apply_checks(trial, &first_look)) {
      const char *doubt = program->placement.doubt ? program->placement.doubt : program->descriptor.doubt;
      if (doubt) return (FunctionVerdict){result.name, OUTCOME_INCONCLUSIVE, doubt};
      if (trial->emulator.used_approximation && !survives_rounding(scratch, program, trial->plan))
        return (FunctionVerdict){result.name, OUTCOME_INCONCLUSIVE,
                                 "a result that depends on how hardware rounds an approximation"};
      record_failure(verdict, scratch, trial, first_look.findings.at[0], set);
      return (FunctionVerdict){result.name, OUTCOME_FINDING, NULL};
    }
    finished++;
    compared += trial->compared;
    left_open += trial->left_open;
  }
  if (finished && left_open && !compared) result.reason = "IR leaves every result open";
  return finished && (compared || !left_open) ? (FunctionVerdict){result.name, OUTCOME_CLEAN, NULL} : result;
}
