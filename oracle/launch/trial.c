#include "oracle/launch/trial.h"

#include "oracle/launch/assembly.h"
#include "oracle/launch/external.h"
#include "oracle/launch/given.h"
#include "oracle/launch/launch.h"
#include "oracle/launch/strays.h"
#include "support/hash.h"

// ---- The work-group -----------------------------------------------------------------------------------

static void choose_kernel_size(const Program *program, TrialShape shape, Rng *rng, Dispatch *dispatch) {
  const IrModule *module = program->module;
  if (program->fixed_group) {
    memcpy(dispatch->size, program->fixed_group, sizeof dispatch->size);
    return;
  }
  unsigned wave = dispatch->wave_size, waves = ir_declares(module, "llvm.amdgcn.s.barrier") ? 2 : 1;
  unsigned threads = shape == SHAPE_SINGLE ? 1
                     : shape == SHAPE_FULL ? waves * wave
                                           : (waves - 1) * wave + 2 + rng_below(rng, wave / 4);
  dispatch->size[0] = threads = MIN(MAX(threads, program->min_group_size), program->max_group_size);
  bool has_rows =
      ir_declares(module, "llvm.amdgcn.workitem.id.y") || ir_declares(module, "llvm.amdgcn.workitem.id.z");
  if (has_rows && threads % 8 == 0)
    memcpy(dispatch->size, (unsigned[]){threads / 8, 4, 2}, sizeof dispatch->size);
}

static Dispatch choose_dispatch(const Program *program, const TrialPlan *plan) {
  enum { GROUPS = 8 };
  Rng rng = {hash_pair(plan->seed, 1)};
  unsigned wave = program->target.wave_size;
  Dispatch dispatch = {.size = {MIN(wave, program->max_group_size), 1, 1},
                       .wave_size = wave,
                       .active = mask64(wave),
                       .implicit_arguments = KERNARG_ADDRESS + program->placement.implicit_offset,
                       .groups = {GROUPS, GROUPS, GROUPS}};
  FOR_ARRAY (id, dispatch.group_id) *id = plan->shape == SHAPE_FULL ? 0 : rng_below(&rng, GROUPS);
  if (plan->recipe) {
    memcpy(dispatch.size, plan->recipe->size, sizeof dispatch.size);
    memcpy(dispatch.groups, plan->recipe->groups, sizeof dispatch.groups);
    memcpy(dispatch.group_id, plan->recipe->group_id, sizeof dispatch.group_id);
  } else if (program->function->convention == CONVENTION_KERNEL) {
    choose_kernel_size(program, plan->shape, &rng, &dispatch);
    if (plan->shape == SHAPE_SINGLE) dispatch.active = 1;
  } else if (plan->shape != SHAPE_FULL) {
    dispatch.active = 1ull << rng_below(&rng, dispatch.size[0]);
    if (plan->shape == SHAPE_PARTIAL)
      for (unsigned i = 0; i < wave / 6; i++) dispatch.active |= 1ull << rng_below(&rng, dispatch.size[0]);
  }
  uint64_t lanes = dispatch_lanes(&dispatch, 0);
  dispatch.watched = (plan->suspect ? 1ull << (plan->suspect - 1) % wave : 0) | (lanes & -lanes) |
                     1ull << (63 - __builtin_clzll(lanes));
  return dispatch;
}

// ---- Running ------------------------------------------------------------------------------------------

// What llc's options allow in floating point, for every function.
static IrContext licence_of(const Config *config) {
  static const struct {
    const char *option;
    uint32_t flags;
  } options[] = {{"enable-unsafe-fp-math", IR_FAST},     {"enable-no-nans-fp-math", IR_NNAN},
                 {"enable-no-infs-fp-math", IR_NINF},    {"enable-no-signed-zeros-fp-math", IR_NSZ},
                 {"enable-approx-func-fp-math", IR_AFN}, {"fp-contract", IR_CONTRACT}};
  IrContext licence = {0};
  FOR_ARRAY (row, options)
    if (config_option(config, row->option)) licence.float_flags |= row->flags;
  const char *general = config_option(config, "denormal-fp-math"),
             *single = config_option(config, "denormal-fp-math-f32");
  licence.flushes[0] = general && !str_equal(general, "ieee");
  licence.flushes[1] = single ? !str_equal(single, "ieee") : licence.flushes[0];
  return licence;
}

// Where the user does not say, an array that the launch sizes gets what leaves room for the rest.
static void size_local_memory(const Trial *trial, RefSetup *setup) {
  enum { CAUTIOUS = 4 << 10, GENEROUS = 48 << 10, ALIGNMENT = 256 };
  const CaseLaunch *launch = trial->program->launch;
  bool has_buffers = false;
  FOR_EACH (parameter, trial->program->function->parameters)
    has_buffers |= parameter->value.type->kind == TYPE_POINTER && parameter->value.type->space == SPACE_LOCAL;
  setup->dynamic_local = launch && launch->has_lds            ? launch->lds
                         : trial->plan.recipe && !has_buffers ? GENEROUS
                                                              : CAUTIOUS;
  if (launch && launch->has_lds) setup->local_buffer_size = (uint32_t)align_up(launch->lds + 1, ALIGNMENT);
}

static RefSetup *describe_run(Trial *trial) {
  const Program *program = trial->program;
  const IrFunction *function = program->function;
  uint64_t *addresses = ARENA_NEW(trial->arena, uint64_t, function->parameters.count);
  bool is_kernel = function->convention == CONVENTION_KERNEL;
  for (size_t i = 0; i < function->parameters.count; i++)
    if (function->parameters.at[i].attributes.flags & (is_kernel ? IR_BYREF : IR_BYVAL))
      addresses[i] = (is_kernel ? KERNARG_ADDRESS : REF_STACK_START) + program->placement.offsets[i];
  RefSetup setup = {program->module,
                    function,
                    trial->dispatch,
                    trial->plan.seed,
                    trial->plan.style,
                    trial->plan.shape != SHAPE_FULL,
                    licence_of(&program->subject->config),
                    addresses,
                    program->placement.widens_halves,
                    program->target.group_spans_caches && !target_has(&program->target, GPU_GROUP_PROCESSORS),
                    &trial->initial,
                    trial->plan.notes_authors,
                    trial->plan.suspect,
                    .recipe = trial->plan.recipe ? &trial->plan.recipe->data : NULL,
                    .given = trial->plan.given ? trial->plan.given->arguments : NULL,
                    .fuel = trial->plan.fuel,
                    .run_assembly = assembly_run,
                    .assembly_context = trial};
  size_local_memory(trial, &setup);
  setup.licence.generation = program->target.generation;
  setup.licence.flushes[1] |= release_has(program->target.release, RELEASE_FLUSHES_BY_DEFAULT);
  return arena_copy(trial->arena, &setup, sizeof setup);
}

// Local variables lie from address 0 up, and must end below the buffers of pointer arguments.
static const char *local_memory_problem(Trial *trial) {
  const Program *program = trial->program;
  if (!trial->ref->uses_placed_local && program->descriptor.fields[FIELD_LOCAL_SIZE] <= 0) return NULL;
  trial->needs_caller =
      program->function->convention == CONVENTION_C || program->function->convention == CONVENTION_GFX;
  if (trial->needs_caller) return "a local variable, which only a calling kernel can place";
  uint64_t size = 0;
  FOR_EACH (global, program->module->globals)
    if ((*global)->space == SPACE_LOCAL && (*global)->type) size += (*global)->type->size + 64;
  if (program->descriptor.fields[FIELD_LOCAL_SIZE] > 0)
    size = (uint64_t)program->descriptor.fields[FIELD_LOCAL_SIZE];
  size += trial->ref->uses_dynamic_local ? trial->setup->dynamic_local : 0;
  return size > trial->ref->lowest_local_buffer ? "more local memory than fits beside the arguments' buffers"
                                                : NULL;
}

// More instructions than any translation takes of what one wave did: unoptimised, and with its lanes parting.
static uint64_t fuel_for(Trial *trial) {
  enum { BASE = 50000, FOR_LONGEST_LANE = 400, FOR_EACH_LANE = 48, WORK_PER_STEP = 8 };
  uint64_t most = 0, total = 0;
  for (unsigned wave = 0; wave < dispatch_waves(&trial->dispatch); wave++) {
    uint64_t longest = 0, sum = 0;
    const RefThread *previous = NULL;
    FOR_LANES (lane, dispatch_lanes(&trial->dispatch, wave)) {
      const RefThread *thread = &trial->ref->threads[(uint64_t)wave * trial->dispatch.wave_size + lane];
      // Lanes that take one route mostly take it together.
      sum += previous && previous->route == thread->route ? thread->lone_work : thread->work;
      longest = MAX(longest, thread->work);
      total += thread->work;
      previous = thread;
    }
    most = MAX(most, FOR_LONGEST_LANE * longest + FOR_EACH_LANE * sum);
  }
  trial->effort += MIN(total, WORK_PER_STEP * trial->ref->steps) / 2;
  return BASE + most;
}

Trial *trial_run(Arena *arena, const Program *program, TrialPlan plan) {
  enum { EFFORT_PER_INSTRUCTION = 8 };
  Trial *trial = ARENA_NEW(arena, Trial, 1);
  trial->arena = arena;
  trial->program = program;
  trial->plan = plan;
  trial->dispatch = choose_dispatch(program, &plan);
  trial->initial = (Memory){.arena = arena, .junk_seed = hash_pair(plan.seed, 2)};
  if (dispatch_threads(&trial->dispatch) > MAX_THREADS)
    trial->dispatch.size[0] = trial->dispatch.size[1] = trial->dispatch.size[2] = 1;
  trial->setup = describe_run(trial);
  launch_describe_dispatch(trial);
  if (plan.given) given_provide(plan.given, &trial->initial);
  trial->ref = ref_run(arena, trial->setup);
  trial->effort = trial->ref->steps;
  uint64_t fuel = fuel_for(trial);
  trial->problem = trial->ref->status == REF_FINISHED ? local_memory_problem(trial) : trial->ref->reason;
  if (trial->problem) return trial;
  Emulator *emulator = &trial->emulator;
  *emulator =
      (Emulator){.arena = arena,
                 .listing = program->listing,
                 .generation = program->target.generation,
                 .dispatch = &trial->dispatch,
                 .memory = {.arena = arena, .below = &trial->initial, .junk_seed = trial->initial.junk_seed},
                 .junk_seed = hash_pair(plan.seed, 3) | 1,
                 .fuel = fuel,
                 .runs_first_wave_first = plan.is_contrary,
                 .tracks_races = plan.tracks_races,
                 .rounding_bias = plan.rounding_bias,
                 .cpu = program->target.cpu,
                 .lacks_ecc = program->target.lacks_ecc,
                 .returns_at_end = program->function->convention == CONVENTION_SHADER &&
                                   program->function->result->kind != TYPE_VOID};
  FOR_EACH (global, program->module->globals)
    if ((*global)->address.state == CELL_DEFINED)
      map_set(arena, &emulator->variables, (*global)->name, (const void *)(uintptr_t)(*global)->address.bits);
  external_install(trial);
  if (plan.suspect) strays_install(trial);
  emulator_prepare(emulator, program->entry);
  launch_set_registers(trial);
  emulator_run(emulator);
  for (unsigned wave = 0; wave < dispatch_waves(&trial->dispatch); wave++)
    trial->effort += EFFORT_PER_INSTRUCTION * emulator->waves[wave].trace.count;
  if (emulator->status == EMULATOR_UNMODELLED ||
      (emulator->status == EMULATOR_OUT_OF_FUEL && fuel > MAX_WAVE_STEPS))
    trial->problem = emulator->reason;
  return trial;
}

static const char *place_of(const Trial *trial, const IrInstr *instr) {
  enum { LONGEST = 120 };
  return arena_printf(trial->arena, "line %u, `%.*s`", ir_line(trial->program->module, instr),
                      (int)MIN(instr->text.end - instr->text.start, (ptrdiff_t)LONGEST), instr->text.start);
}

const char *trial_explain_problem(const Trial *trial) {
  const RefRun *run = trial->ref;
  if (run->status == REF_FINISHED || !run->stopped_at) return trial->problem;
  if (!run->race.second)
    return arena_printf(trial->arena, "%s at %s", trial->problem, place_of(trial, run->stopped_at));
  // Only a second run knows which byte to watch.
  RefSetup setup = *trial->setup;
  setup.race = &run->race;
  const IrInstr *first = ref_run(trial->arena, &setup)->race.first;
  return arena_printf(trial->arena, "the IR's threads race on %s: nothing orders %s and %s",
                      ref_describe_location(trial->arena, run, run->race.location),
                      place_of(trial, first ? first : run->race.second), place_of(trial, run->race.second));
}
