#include "oracle/judge_trial.h"

#include "oracle/checks/checks.h"
#include "oracle/launch/variants.h"

// A broken rule comes before a wrong value, which it may well be the cause of.
static bool apply_checks(Trial *trial, Tally *tally, Verdict *verdict) {
  trial->verdict = verdict;
  trial->tally = tally;
  if (trial->emulator.status != EMULATOR_FINISHED) return values_check(trial);
  return ordering_check_waits(trial) && abi_check(trial) && values_check(trial) &&
         ordering_check_accesses(trial) && atomics_check(trial);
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

// Runs a failed trial again, watching the lane at fault so that its loads and its first wrong value can be
// shown.
static void record_failure(Tally *tally, Trial *failed, unsigned data_set) {
  Verdict *verdict = tally->verdict;
  const Finding *first_look = failed->verdict->findings.at[0];
  TrialPlan plan = failed->plan;
  plan.suspect = (unsigned)(first_look->thread + 1);
  failed->verdict = verdict;
  if ((first_look->rule != RULE_VALUE || races_check(failed)) &&
      apply_checks(trial_run(failed->arena, failed->program, plan), tally, verdict))
    return;
  Finding *finding = verdict->findings.at[verdict->findings.count - 1];
  finding->data_set = data_set;
  if (!rule_has(finding->rule, KEYED_AT_ONCE)) trial_blame_waking(failed, finding);
}

void judge_decide(Judging *judging, Outcome outcome, const char *reason) {
  judging->is_decided = true;
  judging->result.outcome = outcome;
  judging->result.reason = reason ? arena_strdup(judging->tally->verdict->arena, reason) : NULL;
}

static void judge_failure(Judging *judging, Trial *trial, unsigned set) {
  const Program *program = trial->program;
  const char *doubt = program->placement.doubt ? program->placement.doubt : program->descriptor.doubt;
  if (!doubt && trial->emulator.used_approximation &&
      !survives_rounding(judging->tally, trial->arena, program, trial->plan))
    doubt = "a result that depends on how hardware rounds an approximation";
  if (!doubt) record_failure(judging->tally, trial, set);
  judge_decide(judging, doubt ? OUTCOME_INCONCLUSIVE : OUTCOME_FINDING, doubt);
}

size_t judge_trial(Judging *judging, Trial *trial, unsigned set) {
  Verdict *first_look = arena_copy(trial->arena, &(Verdict){.arena = trial->arena}, sizeof(Verdict));
  if (!trial->problem && !apply_checks(trial, judging->tally, first_look)) {
    if (!is_excused(trial)) return judge_failure(judging, trial, set), 0;
    judging->result.reason = trial->problem = "control flow that depends on how floating point is rounded";
    verdict_skip(judging->tally->verdict, FAMILY_VALUES, judging->result.name,
                 "runs whose control flow depends on how floating point is rounded");
    return 0;
  }
  if (trial->problem) {
    judge_decide(judging, OUTCOME_INCONCLUSIVE, trial->problem);
    judging->result.needs_caller = trial->needs_caller;
    // A shorter run may yet prove that the machine code does not end.
    bool is_too_long = trial->emulator.status == EMULATOR_OUT_OF_FUEL;
    if (is_too_long) judging->doubt = judging->result.reason;
    judging->is_decided =
        !is_too_long && trial->ref->status != REF_UNDEFINED && trial->ref->status != REF_LANES_INTERACT;
    return 0;
  }
  if (trial->ref->passed_barrier && judging->program->function->convention != CONVENTION_KERNEL)
    verdict_skip(judging->tally->verdict, FAMILY_RACES, judging->result.name,
                 "only a kernel is run on several waves");
  judging->result.runs++;
  judging->result.compared += trial->compared;
  judging->left_open += trial->left_open;
  judging->doubt = judging->doubt ? judging->doubt : trial->doubt;
  judging->had_several_lanes |= !trial_is_single(trial);
  return tally_add(judging->tally, trial);
}
