#include "oracle/judge_function.h"

#include "oracle/checks/checks.h"
#include "oracle/launch/variants.h"
#include "support/hash.h"

// A broken rule comes before a wrong value, which it may well be the cause of.
static bool apply_checks(Trial *trial, Tally *tally, Verdict *verdict) {
  trial->verdict = verdict;
  trial->tally = tally;
  if (trial->emulator.status == EMULATOR_BAD_JUMP) return values_check(trial);
  return ordering_check_waits(trial) && abi_check(trial) && values_check(trial) &&
         ordering_check_accesses(trial) && atomics_check(trial);
}

typedef struct {
  const char *reason; // or NULL
  bool is_our_limit;  // and not the program's own race
} Retreat;

// What to try, from the top, while IR gives a run no meaning: tamer data, and then one lane.
static const struct {
  DataStyle style;
  bool has_one_lane;
  bool parts_lanes; // so it helps where lanes interact, and not only where the data is at fault
} attempts[] = {
    {DATA_SMALL, false, false}, {DATA_ALIGNED, false, false}, {DATA_BOUNDARY, true, true},
    {DATA_SMALL, true, false},  {DATA_ALIGNED, true, false},
};

// Notes in `retreat` why it had to go down to one lane.
static Trial *run_defined(Arena *scratch, const Program *program, TrialPlan plan, Retreat *retreat) {
  arena_reset(scratch);
  Trial *trial = trial_run(scratch, program, plan);
  FOR_ARRAY (attempt, attempts) {
    RefStatus status = trial->ref->status;
    if (attempt->has_one_lane && plan.shape == SHAPE_SINGLE) break;
    if (status != REF_UNDEFINED && !(status == REF_LANES_INTERACT && attempt->parts_lanes)) continue;
    if (attempt->has_one_lane && trial->plan.shape != SHAPE_SINGLE)
      *retreat = (Retreat){trial->problem, trial->ref->lacks_lane_model};
    TrialPlan tamer = plan;
    tamer.shape = attempt->has_one_lane ? SHAPE_SINGLE : plan.shape;
    tamer.style = attempt->style;
    arena_reset(scratch);
    trial = trial_run(scratch, program, tamer);
  }
  return trial;
}

// Where rounding decides what a function does, its machine code need not do what the reference did. Values
// are compared with that in mind; the other rules are not.
static bool is_excused(Trial *trial) {
  return trial->verdict->findings.at[0]->rule == RULE_VALUE ? variants_met_undefined(trial)
                                                            : variants_take_other_path(trial);
}

// Hardware may round an approximate result either way, so a failure counts only if it shows both ways.
static bool survives_rounding(Tally *tally, Arena *scratch, const Program *program, TrialPlan plan) {
  for (plan.rounding_bias = -1; plan.rounding_bias <= 1; plan.rounding_bias += 2) {
    Trial *trial = trial_run(scratch, program, plan);
    if (trial->problem || apply_checks(trial, tally, &(Verdict){.arena = scratch})) return false;
  }
  return true;
}

// Runs a failed trial again, watching the lane at fault so that its loads can be shown.
static void record_failure(Tally *tally, Arena *scratch, const Trial *failed, const Finding *first_look,
                           unsigned data_set) {
  Verdict *verdict = tally->verdict;
  TrialPlan plan = failed->plan;
  if (first_look->thread >= 0)
    plan.also_watched = 1ull << (unsigned)first_look->thread % failed->dispatch.wave_size;
  if (!apply_checks(trial_run(scratch, failed->program, plan), tally, verdict))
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
  // The memory model is judged only on one lane, which costs little.
  if (set == SHAPE_SINGLE) return true;
  if (!finished) return set < data_sets + SHAPE_COUNT && steps < MAX_STEPS;
  // A uniform argument has one value in a run, not one for each lane, so it gets further runs of one lane.
  return steps < (size_t)data_sets * STEPS_PER_SET &&
         (set < data_sets || (set % SHAPE_COUNT == SHAPE_SINGLE && has_uniform_numbers(program->function)));
}

static FunctionVerdict ending(FunctionVerdict result, Outcome outcome, const char *reason) {
  result.outcome = outcome;
  result.reason = reason;
  return result;
}

static FunctionVerdict judge_failure(Tally *tally, Arena *scratch, const Trial *trial, unsigned set,
                                     FunctionVerdict result) {
  const Program *program = trial->program;
  const char *doubt = program->placement.doubt ? program->placement.doubt : program->descriptor.doubt;
  if (doubt) return ending(result, OUTCOME_INCONCLUSIVE, doubt);
  if (trial->emulator.used_approximation && !survives_rounding(tally, scratch, program, trial->plan))
    return ending(result, OUTCOME_INCONCLUSIVE,
                  "a result that depends on how hardware rounds an approximation");
  record_failure(tally, scratch, trial, trial->verdict->findings.at[0], set);
  return ending(result, OUTCOME_FINDING, NULL);
}

FunctionVerdict judge_function(Tally *tally, Arena *scratch, const Program *program, unsigned data_sets) {
  enum { MOST_SETS_FACTOR = 8 };
  Verdict *verdict = tally->verdict;
  FunctionVerdict result = {program->function->name, OUTCOME_INCONCLUSIVE, NULL};
  Retreat retreat = {0};
  size_t left_open = 0, steps = 0;
  bool had_several_lanes = false;
  const char *doubt = NULL;
  for (unsigned set = 0; set < data_sets * MOST_SETS_FACTOR; set++) {
    // A function with nothing compared yet gets the further sets of one that has not finished.
    if (!wants_set(program, data_sets, set, result.compared || !left_open ? result.runs : 0, steps)) continue;
    TrialPlan plan = {.seed = hash_pair(program->subject->seed, set),
                      .shape = set % SHAPE_COUNT,
                      .notes_authors = tally->lists_gaps};
    Trial *trial = run_defined(scratch, program, plan, &retreat);
    steps += trial->effort;
    if (trial->problem) {
      result.reason = arena_strdup(verdict->arena, trial->problem);
      if (trial->ref->status == REF_UNDEFINED || trial->ref->status == REF_LANES_INTERACT) continue;
      return result;
    }
    Verdict first_look = {.arena = scratch};
    if (!apply_checks(trial, tally, &first_look)) {
      if (!is_excused(trial)) return judge_failure(tally, scratch, trial, set, result);
      result.reason = "control flow that depends on how floating point is rounded";
      continue;
    }
    tally_add(tally, trial);
    result.runs++;
    result.compared += trial->compared;
    left_open += trial->left_open;
    doubt = doubt ? doubt : trial->doubt;
    had_several_lanes |= !trial_is_single(trial);
  }
  if (!result.runs) return result;
  if (doubt) return ending(result, OUTCOME_INCONCLUSIVE, doubt);
  if (!result.compared && (left_open || ref_has_outputs(scratch, program->module, program->function)))
    return ending(result, OUTCOME_INCONCLUSIVE,
                  left_open ? "IR leaves every result open" : "no run reached a store that can be compared");
  if (retreat.reason && !had_several_lanes) {
    if (retreat.is_our_limit) return ending(result, OUTCOME_INCONCLUSIVE, retreat.reason);
    verdict_skip(verdict, FAMILY_VALUES, result.name,
                 arena_printf(scratch, "run on one lane only, since with more: %s", retreat.reason));
  }
  return ending(result, OUTCOME_CLEAN, NULL);
}
