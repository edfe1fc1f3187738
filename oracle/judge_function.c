// Chooses a function's trials: sets of hard data first, then a search for launches that reach all its code,
// or else the launch that the user gave.
#include "oracle/judge_function.h"

#include "oracle/judge_trial.h"
#include "oracle/launch/given.h"
#include "oracle/launch/search.h"
#include <limits.h>

enum { MOST_SETS_FACTOR = 8, FIRST_SEARCHED_SET = JUDGE_THOROUGH_DATA_SETS * MOST_SETS_FACTOR };

typedef struct {
  Judging judging;
  Arena *scratch;
  const JudgeOptions *options;
  // Why it had to go down to one lane, or NULL.
  const char *retreat;
  bool retreat_decides; // since that is our own limit, or a race in a kernel that is written for a group
} Runner;

static void show_progress(const Runner *runner, double share) {
  if (runner->options->progress) runner->options->progress(runner->judging.result.name, MIN(share, 1.0));
}

// ---- Data sets ----------------------------------------------------------------------------------------

// What to try, from the top, while IR gives a run no meaning: tamer data, and then one lane.
static const struct {
  DataStyle style;
  bool has_one_lane;
  bool parts_lanes; // so it helps where lanes interact, and not only where the data is at fault
} attempts[] = {
    {DATA_SMALL, false, false}, {DATA_ALIGNED, false, false}, {DATA_BOUNDARY, true, true},
    {DATA_SMALL, true, false},  {DATA_ALIGNED, true, false},
};

static void note_retreat(Runner *runner, const Trial *trial) {
  const RefRun *run = trial->ref;
  const Program *program = trial->program;
  if (runner->retreat || runner->judging.had_several_lanes) return;
  bool explains = run->race.second && runner->options->data_sets >= JUDGE_THOROUGH_DATA_SETS;
  runner->retreat = arena_strdup(runner->judging.tally->verdict->arena,
                                 explains ? trial_explain_problem(trial) : trial->problem);
  runner->retreat_decides =
      run->lacks_lane_model ||
      (explains && location_space(run->race.location) == SPACE_LOCAL && !run->race.second->ordering &&
       program->function->convention == CONVENTION_KERNEL &&
       ir_declares(program->module, "llvm.amdgcn.workitem.id"));
}

static bool gives_up(const Runner *runner, const Trial *trial) {
  return runner->options->is_hurried && trial->ref->is_out_of_fuel;
}

// The trial's effort includes that of the attempts before it.
static Trial *run_defined(Runner *runner, TrialPlan plan) {
  const Program *program = runner->judging.program;
  arena_reset(runner->scratch);
  Trial *trial = trial_run(runner->scratch, program, plan);
  FOR_ARRAY (attempt, attempts) {
    RefStatus status = trial->ref->status;
    if ((attempt->has_one_lane && plan.shape == SHAPE_SINGLE) || gives_up(runner, trial)) break;
    if (status != REF_UNDEFINED && !(status == REF_LANES_INTERACT && attempt->parts_lanes)) continue;
    if (attempt->has_one_lane && trial->plan.shape != SHAPE_SINGLE) note_retreat(runner, trial);
    TrialPlan tamer = plan;
    tamer.shape = attempt->has_one_lane ? SHAPE_SINGLE : plan.shape;
    tamer.style = attempt->style;
    uint64_t effort = trial->effort;
    arena_reset(runner->scratch);
    trial = trial_run(runner->scratch, program, tamer);
    trial->effort += effort;
  }
  return trial;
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

static void run_data_sets(Runner *runner) {
  Judging *judging = &runner->judging;
  unsigned data_sets = runner->options->data_sets;
  size_t steps = 0;
  // One NaN among hard data spoils a whole row of a product.
  bool multiplies_matrices = ref_multiplies_matrices(judging->program->function);
  for (unsigned set = 0; set < data_sets * MOST_SETS_FACTOR && !judging->is_decided; set++) {
    // A function with nothing compared yet gets the further sets of one that has not finished.
    size_t finished = judging->result.compared || !judging->left_open ? judging->result.runs : 0;
    if (!wants_set(judging->program, data_sets, set, finished, steps)) continue;
    Trial *trial = run_defined(
        runner, (TrialPlan){.seed = hash_pair(judging->program->subject->seed, set),
                            .shape = set % SHAPE_COUNT,
                            .style = multiplies_matrices && set % 2 == 0 ? DATA_SMALL : DATA_BOUNDARY,
                            .notes_authors = judging->tally->lists_gaps,
                            .is_contrary = set % 2});
    judge_trial(judging, trial, set);
    if (gives_up(runner, trial)) judge_decide(judging, OUTCOME_INCONCLUSIVE, trial->problem);

    steps += trial->effort;
  }
}

// ---- Launches -----------------------------------------------------------------------------------------

static Trial *run_recipe(Runner *runner, const Recipe *recipe, const Given *given, uint64_t fuel,
                         bool is_contrary) {
  arena_reset(runner->scratch);
  return trial_run(runner->scratch, runner->judging.program,
                   (TrialPlan){.seed = recipe->seed,
                               .notes_authors = runner->judging.tally->lists_gaps,
                               .recipe = recipe,
                               .given = given,
                               .fuel = fuel,
                               .is_contrary = is_contrary});
}

// With `wants_one`, it stops at the first launch that compares anything.
static Recipe search_launches(Runner *runner, const Given *given, bool wants_one) {
  Judging *judging = &runner->judging;
  Search search = search_start(judging->program);
  unsigned most = runner->options->launches ?: UINT_MAX;
  while (!judging->is_decided && !(wants_one && search.has_best) && search.tried < most &&
         search_next(&search, tally_is_complete(judging->tally, judging->program->entry))) {
    Trial *trial = run_recipe(runner, &search.current, given, search.fuel, search.productive % 2);
    if (trial->ref->status == REF_LANES_INTERACT) note_retreat(runner, trial);
    search_learn(&search, trial, judge_trial(judging, trial, FIRST_SEARCHED_SET + search.tried));
    show_progress(runner, search_share_done(&search));
  }
  return search.has_best ? search.best : search.current;
}

static void dump_buffers(const Given *given, Verdict *verdict) {
  FOR_EACH (buffer, given->buffers) {
    const FlatRegion *region = &given->regions.at[buffer - given->buffers.at];
    if (buffer->size)
      VEC_PUSH(verdict->arena, verdict->buffers,
               (DumpedBuffer){given->program->function->name,
                              buffer->position,
                              buffer->element,
                              {(char *)buffer->by_ir, buffer->size},
                              {(char *)region->data, buffer->size}});
  }
}

// Runs the groups one after the other. For a dump that goes on past a finding.
static void run_grid(Runner *runner, Given *given, Recipe recipe) {
  enum { FUEL = 1 << 27 };
  Judging *judging = &runner->judging;
  uint64_t count = (uint64_t)recipe.groups[0] * recipe.groups[1] * recipe.groups[2];
  for (uint64_t group = 0; group < count; group++) {
    if (judging->is_decided && !(runner->options->dumps && judging->result.outcome == OUTCOME_FINDING))
      return;
    for (uint64_t i = 0, rest = group; i < 3; rest /= recipe.groups[i++])
      recipe.group_id[i] = (unsigned)(rest % recipe.groups[i]);
    Trial *trial = run_recipe(runner, &recipe, given, FUEL, group % 2);
    if (!judging->is_decided) judge_trial(judging, trial, FIRST_SEARCHED_SET);
    if (trial->problem && judging->result.outcome != OUTCOME_FINDING)
      judge_decide(judging, OUTCOME_INCONCLUSIVE,
                   arena_printf(trial->arena, "in group %u,%u,%u of this launch: %s", recipe.group_id[0],
                                recipe.group_id[1], recipe.group_id[2], trial_explain_problem(trial)));
    if (trial->problem) return;
    given_carry(given, trial);
    show_progress(runner, (double)group / (double)count);
  }
  if (runner->options->dumps) dump_buffers(given, judging->tally->verdict);
}

static bool leaves_a_choice(const Program *program) {
  for (unsigned i = 0; i < program->function->parameters.count; i++)
    if (!case_launch_find(program->launch, i)) return true;
  return !program->fixed_group;
}

static void run_trials(Runner *runner) {
  Judging *judging = &runner->judging;
  const Program *program = judging->program;
  const CaseLaunch *launch = program->launch;
  bool is_kernel = program->function->convention == CONVENTION_KERNEL;
  bool has_grid = is_kernel && (runner->options->dumps || (launch && launch->grid[0])),
       is_given = has_grid || (launch && launch->arguments.count);
  Given given;
  Error error;
  if ((launch || is_given) && !given_read(judging->tally->verdict->arena, program, &given, &error))
    return judge_decide(judging, OUTCOME_REJECTED,
                        arena_printf(runner->scratch, "the launch does not suit @%s: %s",
                                     judging->result.name, error.message));
  if (!is_given) {
    run_data_sets(runner);
    bool is_enough =
        !is_kernel && judging->result.compared && tally_is_complete(judging->tally, program->entry);
    if ((runner->options->data_sets >= JUDGE_THOROUGH_DATA_SETS && !is_enough) ||
        (runner->options->launches && is_kernel))
      search_launches(runner, NULL, false);
  } else if (!has_grid) {
    search_launches(runner, &given, false);
  } else {
    run_grid(runner, &given,
             leaves_a_choice(program) ? search_launches(runner, &given, true) : search_first(program));
  }
}

// ---- The verdict --------------------------------------------------------------------------------------

// Why a function whose checks have held is not clean, or NULL.
static const char *reservation(const Runner *runner) {
  const Judging *judging = &runner->judging;
  const Program *program = judging->program;
  if (runner->retreat && runner->retreat_decides && !judging->had_several_lanes) return runner->retreat;
  if (!judging->result.runs) return judging->result.reason;
  if (judging->doubt || judging->result.compared) return judging->doubt;
  if (judging->left_open) return "IR leaves every result open";
  return ref_has_outputs(runner->scratch, program->module, program->function)
             ? "no run reached a store that can be compared"
             : NULL;
}

FunctionVerdict judge_function(Tally *tally, Arena *scratch, const Program *program,
                               const JudgeOptions *options) {
  Runner runner = {{tally, program, {program->function->name}}, scratch, options};
  Judging *judging = &runner.judging;
  run_trials(&runner);
  if (judging->is_decided) return judging->result;
  const char *reason = reservation(&runner);
  judge_decide(judging, reason ? OUTCOME_INCONCLUSIVE : OUTCOME_CLEAN, reason);
  if (!reason && runner.retreat && !judging->had_several_lanes)
    verdict_skip(tally->verdict, FAMILY_VALUES, judging->result.name,
                 arena_printf(scratch, "run on one lane only, since with more: %s", runner.retreat));
  return judging->result;
}
