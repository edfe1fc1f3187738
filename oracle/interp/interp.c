// Control: frames, branches, and taking turns among threads.
#include "oracle/interp/intrinsic.h"

enum { STEPS_PER_THREAD = 40000, STEPS_PER_RUN = 2000000 };

bool machine_stop(Machine *machine, RefStatus status, const char *reason) {
  if (machine->run->status == REF_FINISHED) {
    machine->run->status = status;
    machine->run->reason = reason;
  }
  return false;
}

// ---- Branches -----------------------------------------------------------------------------------------

void machine_enter_block(Machine *machine, Thread *thread, const IrBlock *target) {
  Frame *frame = thread->frame;
  const IrBlock *source = frame->block;
  if (!target->instrs.count) return (void)machine_stop(machine, REF_UNSUPPORTED, "syntax");
  thread->backward_branches += source && target->index <= source->index;
  frame->block = target;
  // All phis read their inputs before any of them changes. The second half of the frame holds the values
  // meanwhile.
  Cell *staged = frame->cells + frame->function->cells;
  const IrInstr *first = target->instrs.at, *end = first + target->instrs.count, *phi;
  for (phi = first; phi < end && phi->opcode == OP_PHI; phi++)
    for (size_t i = 0; i < phi->blocks.count; i++)
      if (phi->blocks.at[i] == source)
        memcpy(staged + phi->slot, thread_operand(thread, phi, i), phi->type->cells * sizeof(Cell));
  frame->next = phi;
  while (phi-- > first) {
    memcpy(frame->cells + phi->slot, staged + phi->slot, phi->type->cells * sizeof(Cell));
    if (phi->attributes.flags)
      operation_apply_attributes(&phi->attributes, phi->type, frame->cells + phi->slot);
  }
}

static void branch(Machine *machine, Thread *thread, const IrInstr *instr) {
  size_t choice = 0;
  if (instr->operands.count) {
    Cell condition = *thread_operand(thread, instr, 0);
    if (condition.state != CELL_DEFINED)
      return (void)machine_undefined(machine, "a branch on a value that IR leaves open");
    if (instr->opcode == OP_BRANCH) choice = !condition.bits;
    for (size_t i = 1; i < instr->operands.count; i++)
      if (thread_operand(thread, instr, i)->bits == condition.bits) choice = i;
  }
  machine_note_path(machine, choice);
  machine_enter_block(machine, thread, instr->blocks.at[choice]);
}

// ---- Intrinsics ---------------------------------------------------------------------------------------

static void run_intrinsic(Machine *machine, Thread *thread, const IrInstr *instr, uint64_t lanes) {
  const IrIntrinsic *intrinsic = instr->intrinsic;
  Cell *result = thread->frame->cells + instr->slot;
  if (instr->operands.count < intrinsic->operands)
    return (void)machine_stop(machine, REF_UNSUPPORTED, "syntax");
  if (!intrinsic->run) return;
  Thread *wave = thread - thread->id % machine->setup->dispatch.wave_size;
  intrinsic->run(&(IntrinsicCall){machine, instr, thread, wave, lanes, intrinsic->detail, result});
  machine_keep_promises(machine, &instr->attributes, instr->type, result);
}

static void call_intrinsic(Machine *machine, Thread *thread, const IrInstr *instr) {
  thread->is_waiting = instr->intrinsic->waits != WAITS_FOR_NOBODY;
  if (instr->intrinsic->waits == WAITS_FOR_GROUP) access_fence(machine, thread, instr);
  if (!thread->is_waiting) run_intrinsic(machine, thread, instr, 0);
}

// ---- Memory -------------------------------------------------------------------------------------------

static Access access_by(Thread *thread, const IrInstr *instr, size_t pointer, const IrType *type) {
  uint64_t natural =
      instr->opcode == OP_LOAD || instr->opcode == OP_STORE ? type->alignment : type->store_size;
  return (Access){thread, instr, *thread_operand(thread, instr, pointer),
                  instr->operands.at[pointer].type->space,
                  instr->attributes.alignment ? instr->attributes.alignment : natural};
}

static void load(Machine *machine, Thread *thread, const IrInstr *instr) {
  Access access = access_by(thread, instr, 0, instr->type);
  Cell *result = thread->frame->cells + instr->slot;
  if (access_load(machine, &access, instr->type, result))
    machine_keep_promises(machine, &instr->attributes, instr->type, result);
}

static void store(Machine *machine, Thread *thread, const IrInstr *instr) {
  Access access = access_by(thread, instr, 1, instr->operands.at[0].type);
  access_store(machine, &access, instr->operands.at[0].type, thread_operand(thread, instr, 0));
}

static void update(Machine *machine, Thread *thread, const IrInstr *instr) {
  Access access = access_by(thread, instr, 0, instr->operands.at[1].type);
  access_update(machine, &access, thread->frame->cells + instr->slot);
}

static void allocate(Machine *machine, Thread *thread, const IrInstr *instr) {
  Cell count = instr->operands.count ? *thread_operand(thread, instr, 0) : cell_of(1);
  if (count.state || count.bits > INT32_MAX) return (void)machine_undefined(machine, "a stack overflow");
  uint64_t size = MIN(instr->source_type->size, (uint64_t)INT32_MAX) * (uint64_t)count.bits;
  Cell pointer = access_allocate(machine, thread, size,
                                 instr->attributes.alignment ? instr->attributes.alignment
                                                             : instr->source_type->alignment);
  VEC_PUSH(machine->arena, thread->frame->allocas, pointer.object);
  machine->run->objects.at[pointer.object].is_dead = pointer.object && instr->detail;
  thread->frame->cells[instr->slot] = pointer;
}

// ---- Threads ------------------------------------------------------------------------------------------

static void compute(Machine *machine, Thread *thread, const IrInstr *instr) {
  Cell *result = thread->frame->cells + instr->slot;
  const char *fault = operation_evaluate(instr, &thread->frame->context, result);
  if (fault) machine_undefined(machine, fault);
  for (uint64_t i = 0; instr->attributes.flags & IR_INBOUNDS && i < instr->type->cells; i++)
    if (!access_is_in_bounds(machine, result[i])) result[i] = cell_unknown();
  if (instr->argument_attributes) machine_keep_promises(machine, &instr->attributes, instr->type, result);
}

static void unsupported(Machine *machine, Thread *thread, const IrInstr *instr) {
  (void)thread;
  machine_stop(machine, REF_UNSUPPORTED, instr->name);
}

static void unreachable(Machine *machine, Thread *thread, const IrInstr *instr) {
  (void)thread, (void)instr;
  machine_undefined(machine, "unreachable is reached");
}

static void run_until_blocked(Machine *machine, Thread *thread) {
  static void (*const steps[])(Machine *, Thread *, const IrInstr *) = {
      [OP_UNSUPPORTED] = unsupported,
      [OP_ELEMENTWISE... OP_LAST_PURE] = compute,
      [OP_PHI] = unsupported,
      [OP_ALLOCA] = allocate,
      [OP_LOAD] = load,
      [OP_STORE] = store,
      [OP_RMW] = update,
      [OP_CMPXCHG] = update,
      [OP_FENCE] = access_fence,
      [OP_CALL] = call_function,
      [OP_INTRINSIC] = call_intrinsic,
      [OP_BRANCH] = branch,
      [OP_SWITCH] = branch,
      [OP_RETURN] = call_return,
      [OP_UNREACHABLE] = unreachable,
  };
  while (thread->frame && !thread->is_waiting && machine->run->status == REF_FINISHED) {
    const IrBlock *block = thread->frame->block;
    if (thread->frame->next == block->instrs.at + block->instrs.count)
      return (void)machine_stop(machine, REF_UNSUPPORTED, "syntax");
    if (++thread->steps > STEPS_PER_THREAD || ++machine->run->steps > STEPS_PER_RUN)
      return (void)machine_undefined(machine, "out of fuel");
    const IrInstr *instr = thread->frame->next++;
    steps[instr->opcode](machine, thread, instr);
  }
}

static bool reaches(const IrBlock *from, const IrBlock *target, bool *seen) {
  if (!from->instrs.count) return false;
  FOR_EACH (next, from->instrs.at[from->instrs.count - 1].blocks) {
    if (*next == target) return true;
    if (seen[(*next)->index]) continue;
    seen[(*next)->index] = true;
    if (reaches(*next, target, seen)) return true;
  }
  return false;
}

static bool is_in_loop(Machine *machine, const Frame *frame) {
  for (; frame; frame = frame->caller)
    if (reaches(frame->block, frame->block, ARENA_NEW(machine->arena, bool, frame->function->blocks.count)))
      return true;
  return false;
}

// Whether two threads wait at the same instruction, reached through the same calls.
static bool wait_together(const Thread *a, const Thread *b) {
  const Frame *x = a->frame, *y = b->frame;
  for (; x && y && x->next == y->next; x = x->caller) y = y->caller;
  return a->is_waiting && b->is_waiting && !x && !y;
}

static IntrinsicWait waits_for(const Thread *thread) {
  return thread->is_waiting ? thread->frame->next[-1].intrinsic->waits : WAITS_FOR_NOBODY;
}

// IR does not say which lanes meet at a cross-lane operation under divergent control flow, so only a
// meeting of the whole wave is modelled. Returns whether there was one.
static bool meet_in_wave(Machine *machine, unsigned index) {
  const Dispatch *dispatch = &machine->setup->dispatch;
  Thread *wave = machine->threads + (size_t)index * dispatch->wave_size, *leader = NULL;
  uint64_t lanes = dispatch_lanes(dispatch, index);
  FOR_LANES (lane, lanes)
    if (waits_for(&wave[lane]) == WAITS_FOR_WAVE) leader = &wave[lane];
  if (!leader) return false;
  bool together = true, in_step = true;
  FOR_LANES (lane, lanes) {
    together &= wait_together(&wave[lane], leader);
    in_step &= wave[lane].backward_branches == leader->backward_branches;
  }
  machine->run->lacks_lane_model = !together || (!in_step && is_in_loop(machine, leader->frame));
  if (machine->run->lacks_lane_model)
    return machine_stop(machine, REF_LANES_INTERACT, "a cross-lane operation under divergent control flow");
  FOR_LANES (lane, lanes) {
    run_intrinsic(machine, &wave[lane], leader->frame->next - 1, lanes);
    wave[lane].is_waiting = false;
  }
  return true;
}

// Returns whether threads passed a barrier.
static bool meet_in_group(Machine *machine) {
  const Dispatch *dispatch = &machine->setup->dispatch;
  Thread *end = machine->threads + dispatch_threads(dispatch), *leader = machine->threads;
  while (leader < end && !leader->is_waiting) leader++;
  if (leader == end) return false;
  bool orders_memory = true;
  for (Thread *thread = machine->threads; thread < end; thread++) {
    if (!dispatch_runs(dispatch, thread->id)) continue;
    if (!wait_together(thread, leader))
      return machine_stop(machine, REF_LANES_INTERACT, "a barrier under divergent control flow");
    orders_memory &= thread->has_released;
  }
  for (Thread *thread = machine->threads; thread < end; thread++) thread->is_waiting = false;
  // A barrier without fences orders execution, but not memory.
  machine->epoch += orders_memory;
  return true;
}

// The backend has only scalar loads for the 32-bit constant space, and takes its addresses to be uniform.
static void require_uniform_constant_32(Machine *machine, unsigned count) {
  uint64_t first = 0;
  for (unsigned id = 0; id < count; id++) {
    uint64_t trail = machine->threads[id].constant_32_trail;
    if (trail && first && trail != first)
      machine_stop(machine, REF_LANES_INTERACT, "a divergent address in 32-bit constant memory");
    first = first ? first : trail;
  }
}

RefRun *ref_run(Arena *arena, const RefSetup *setup) {
  const Dispatch *dispatch = &setup->dispatch;
  unsigned count = dispatch_threads(dispatch);
  RefRun *run = ARENA_NEW(arena, RefRun, 1);
  *run = (RefRun){.threads = ARENA_NEW(arena, RefThread, count),
                  .memory = {.arena = arena},
                  .authors = {.arena = arena},
                  .latitude = {setup->variant, {hash_pair(setup->seed, setup->variant)}},
                  .lowest_local_buffer = REF_LOCAL_END};
  Machine machine = {.arena = arena,
                     .setup = setup,
                     .run = run,
                     .threads = ARENA_NEW(arena, Thread, count),
                     .rng = {setup->seed}};
  if (!setup->function->blocks.count) machine_stop(&machine, REF_UNSUPPORTED, "syntax");
  access_add_globals(&machine);
  inputs_invent_arguments(&machine);
  for (unsigned id = 0; id < count && run->status == REF_FINISHED; id++) {
    machine.threads[id].id = id;
    if (!dispatch_runs(dispatch, id)) continue;
    call_start_thread(&machine, &machine.threads[id]);
  }
  for (bool moved = true; moved && run->status == REF_FINISHED;) {
    for (unsigned id = 0; id < count; id++) run_until_blocked(&machine, &machine.threads[id]);
    moved = false;
    for (unsigned wave = 0; wave < dispatch_waves(dispatch) && run->status == REF_FINISHED; wave++)
      moved |= meet_in_wave(&machine, wave);
    moved = moved || (run->status == REF_FINISHED && meet_in_group(&machine));
  }
  require_uniform_constant_32(&machine, count);
  return run;
}
