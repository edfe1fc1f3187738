#include "oracle/judge.h"

#include "oracle/chain.h"
#include "oracle/checks.h"
#include "oracle/failure.h"
#include "oracle/metadata.h"
#include "oracle/mir.h"
#include "oracle/object.h"
#include "support/hash.h"

#include <stdlib.h>

// ---- One function -------------------------------------------------------------------------------------

// A broken rule comes before a wrong value, which it may well be the cause of.
static bool apply_checks(Trial *trial, Verdict *verdict) {
  trial->verdict = verdict;
  if (trial->emulator.status == EMULATOR_BAD_JUMP) return values_check(trial);
  return ordering_check_waits(trial) && abi_check(trial) && values_check(trial) &&
         ordering_check_accesses(trial) && atomics_check(trial);
}

// Tries tamer data while the program's behaviour is undefined, and one lane when lanes interact.
static Trial *run_defined(Arena *scratch, const Program *program, TrialPlan plan) {
  for (;;) {
    arena_reset(scratch);
    Trial *trial = trial_run(scratch, program, plan);
    RefStatus status = trial->ref->status;
    if (status == REF_UNDEFINED && plan.style < DATA_ALIGNED)
      plan.style++;
    else if ((status == REF_UNDEFINED || status == REF_LANES_INTERACT) && plan.shape != SHAPE_SINGLE)
      plan = (TrialPlan){.seed = plan.seed, .shape = SHAPE_SINGLE};
    else
      return trial;
  }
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

static FunctionVerdict run_function(Verdict *verdict, Arena *scratch, const Program *program,
                                    unsigned data_sets) {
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

static void read_group_sizes(Arena *arena, Program *program) {
  const char *sizes = ir_function_attribute(arena, program->function, "amdgpu-flat-work-group-size");
  char *comma = NULL;
  unsigned long least = sizes ? strtoul(sizes, &comma, 10) : 1,
                most = comma && *comma == ',' ? strtoul(comma + 1, NULL, 10) : MAX_THREADS;
  bool is_valid = least && least <= most && most <= MAX_THREADS;
  program->min_group_size = is_valid ? (unsigned)least : 1;
  program->max_group_size = is_valid ? (unsigned)most : MAX_THREADS;
  const unsigned *required = program->function->required_size;
  if (required[0] && required[1] && required[2])
    program->max_group_size = MIN(required[0] * required[1] * required[2], program->max_group_size);
}

// Returns why the function cannot be run, or NULL.
static const char *prepare_program(Arena *arena, Program *program, int release) {
  program->target = target_for(arena, &program->subject->config, release, program->function);
  if (!program->target.generation) return arena_printf(arena, "the GPU %s", program->target.cpu);
  read_group_sizes(arena, program);
  int64_t pixel_inputs = descriptor_register(program->listing, &program->target, program->module,
                                             program->function, REGISTER_PIXEL_INPUTS);
  program->placement =
      convention_place(arena, &program->target, program->module, program->function, pixel_inputs);
  FOR_ARRAY (field, program->descriptor.fields) *field = FIELD_UNKNOWN;
  if (program->placement.problem || program->function->convention != CONVENTION_KERNEL)
    return program->placement.problem;
  program->descriptor =
      descriptor_read(program->listing, &program->target, program->module, program->function);
  return NULL;
}

// ---- A module -----------------------------------------------------------------------------------------

static Statement *find_entry(Arena *arena, const Listing *listing, const IrFunction *function) {
  Statement *entry = listing_find(listing, function->name, strlen(function->name));
  const char *private_name = arena_printf(arena, ".L%s", function->name);
  return entry ? entry : listing_find(listing, private_name, strlen(private_name));
}

static void run_functions(Verdict *verdict, const Case *subject, const IrModule *module, Listing *listing,
                          int release, JudgeOptions options) {
  static Arena scratch; // kept between cases, so that its memory is mapped only once
  const Metadata *metadata = metadata_parse(verdict->arena, listing);
  // LLVM removes a function that uses what its GPU lacks, and its callers then call null.
  bool lacks_function = false;
  FOR_EACH (function, module->functions)
    lacks_function |= !(*function)->is_internal && !find_entry(verdict->arena, listing, *function);
  FOR_EACH (function, module->functions) {
    Program program = {subject, module, *function, listing,
                       .entry = find_entry(verdict->arena, listing, *function)};
    // An internal function may have been inlined away.
    if ((options.function && !str_equal(options.function, (*function)->name)) ||
        (!program.entry && (*function)->is_internal))
      continue;
    FunctionVerdict result = {(*function)->name, OUTCOME_INCONCLUSIVE,
                              program.entry && !(lacks_function && strstr(subject->text, "target-features"))
                                  ? prepare_program(verdict->arena, &program, release)
                                  : "a function that is not in the listing"};
    if (!result.reason && metadata && (*function)->convention == CONVENTION_KERNEL &&
        !metadata_check(verdict, metadata, &program))
      result.outcome = OUTCOME_FINDING;
    else if (!result.reason)
      result = run_function(verdict, &scratch, &program, options.data_sets);
    if (result.outcome == OUTCOME_INCONCLUSIVE) verdict_inconclusive(verdict, result.reason);
    VEC_PUSH(verdict->arena, verdict->functions, result);
  }
}

static Verdict *new_verdict(Arena *arena) {
  return arena_copy(arena, &(Verdict){.arena = arena, .compilation = {.output = "", .log = "", .dags = ""}},
                    sizeof(Verdict));
}

Verdict *judge_listing(Arena *arena, const Case *subject, const char *listing, int release,
                       JudgeOptions options) {
  Verdict *verdict = new_verdict(arena);
  Listing *parsed = listing_parse(arena, listing);
  verdict->compilation.output = listing;
  verdict->listing = parsed;
  run_functions(verdict, subject, ir_parse(arena, subject->text), parsed, release, options);
  return verdict;
}

// Returns whether there is output to judge.
static bool accept_compilation(Verdict *verdict, const Compilation *compilation) {
  bool is_users_error = compilation->status == COMPILE_FAILED && failure_is_users_error(compilation->log);
  if ((compilation->status == COMPILE_FAILED && !is_users_error) || compilation->status == COMPILE_TIMED_OUT)
    failure_check(verdict, compilation);
  if (compilation->status == COMPILE_BROKEN) verdict_inconclusive(verdict, compilation->log);
  if (compilation->status == COMPILE_REJECTED || is_users_error)
    verdict->outcome = OUTCOME_REJECTED, verdict->reason = compilation->log;
  return compilation->status == COMPILE_OK;
}

Verdict *judge_case(Arena *arena, Compiler *compiler, const Case *subject, JudgeOptions options) {
  Verdict *verdict = new_verdict(arena);
  const CompilerInfo *info = compiler_info(compiler);
  bool wants_dags =
      options.checks_chains && subject->config.selector == SELECTOR_DAG && subject->format != FORMAT_MIR;
  if (wants_dags && info->dag_problem)
    VEC_PUSH(arena, verdict->unavailable, arena_printf(arena, "chain: %s", info->dag_problem));
  CompileOptions wanted = {PRODUCT_LISTING, wants_dags && !info->dag_problem, options.fresh, options.seconds};
  verdict->compilation = compiler_run(compiler, arena, subject, wanted);
  if (!accept_compilation(verdict, &verdict->compilation)) return verdict;
  if (subject->format == FORMAT_MIR) return mir_check(verdict, compiler, subject), verdict;
  const char *text = subject->text;
  if (subject->format == FORMAT_BITCODE) {
    Compilation printed = compiler_run(compiler, arena, subject, (CompileOptions){.product = PRODUCT_IR});
    if (!accept_compilation(verdict, &printed)) return verdict;
    text = printed.output;
  }
  if (wanted.capture_dags)
    chain_check(verdict, verdict->compilation.dags, strstr(text, "noalias") && strstr(text, "readonly"));
  Listing *listing = listing_parse(arena, verdict->compilation.output);
  verdict->listing = listing;
  run_functions(verdict, subject, ir_parse(arena, text), listing, info->major, options);
  if (options.checks_object && !verdict->findings.count)
    object_check(verdict, compiler, subject, verdict->compilation.output, options.seconds);
  return verdict;
}
