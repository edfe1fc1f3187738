// Runs each thread until it has to wait for others.
#include "oracle/interp/fat_pointer.h"
#include "oracle/interp/intrinsic.h"

// One thread may take a share of the fuel, so that an endless loop is given up early.
enum { USUAL_FUEL = 500000, THREADS_PER_FUEL = 12 };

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
  if (target->loop == target)
    frame->trips[target->depth] =
        source && source->order >= target->order ? frame->trips[target->depth] + 1 : 0;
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
  uint64_t *route = &machine->run->threads[thread->id].route;
  if (instr->operands.count) *route = hash_pair(*route, choice);
  machine_enter_block(machine, thread, instr->blocks.at[choice]);
}

// ---- Intrinsics ---------------------------------------------------------------------------------------

void machine_run_intrinsic(Machine *machine, Thread *thread, const IrInstr *instr, uint64_t lanes) {
  const IrIntrinsic *intrinsic = instr->intrinsic;
  Cell *result = thread->frame->cells + instr->slot;
  if (instr->operands.count < intrinsic->operands)
    return (void)machine_stop(machine, REF_UNSUPPORTED, "syntax");
  if (!intrinsic->run) return;
  Thread *wave = thread - thread->id % machine->setup->dispatch.wave_size;
  // Lanes that are switched off take part in it too, with values that are not known yet.
  if (instr->is_whole_wave && intrinsic->role == LANES_ANY && lanes &&
      lanes != mask64(machine->setup->dispatch.wave_size))
    return fill_cells(result, instr->type->cells, cell_unknown());
  intrinsic->run(&(IntrinsicCall){machine, instr, thread, wave, lanes, intrinsic->detail, result});
  machine_keep_promises(machine, &instr->attributes, instr->type, result);
}

static void call_intrinsic(Machine *machine, Thread *thread, const IrInstr *instr) {
  thread->is_waiting = instr->intrinsic->waits != WAITS_FOR_NOBODY;
  if (instr->intrinsic->waits == WAITS_FOR_GROUP) access_fence(machine, thread, instr);
  if (!thread->is_waiting) machine_run_intrinsic(machine, thread, instr, 0);
}

// ---- Memory -------------------------------------------------------------------------------------------

// Returns false if the access is not to be made.
static bool prepare_access(Machine *machine, Thread *thread, const IrInstr *instr, size_t pointer,
                           const IrType *type, Access *access) {
  uint64_t natural =
      instr->opcode == OP_LOAD || instr->opcode == OP_STORE ? type->alignment : type->store_size;
  const Cell *cells = thread_operand(thread, instr, pointer);
  *access = (Access){thread, instr, *cells, instr->operands.at[pointer].type->space,
                     instr->attributes.alignment ? instr->attributes.alignment : natural};
  return access->space != SPACE_FAT_BUFFER || fat_pointer_resolve(machine, access, cells, type->store_size);
}

static void load(Machine *machine, Thread *thread, const IrInstr *instr) {
  Access access;
  Cell *result = thread->frame->cells + instr->slot;
  if (!prepare_access(machine, thread, instr, 0, instr->type, &access))
    fill_cells(result, instr->type->cells, cell_of(0));
  else if (!access_load(machine, &access, instr->type, result))
    return;
  machine_keep_promises(machine, &instr->attributes, instr->type, result);
}

static void store(Machine *machine, Thread *thread, const IrInstr *instr) {
  Access access;
  if (prepare_access(machine, thread, instr, 1, instr->operands.at[0].type, &access))
    access_store(machine, &access, instr->operands.at[0].type, thread_operand(thread, instr, 0));
}

static void update(Machine *machine, Thread *thread, const IrInstr *instr) {
  Access access;
  Cell *result = thread->frame->cells + instr->slot;
  if (prepare_access(machine, thread, instr, 0, instr->operands.at[1].type, &access))
    access_update(machine, &access, result);
  else
    fill_cells(result, instr->type->cells, cell_unknown());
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
  // A fat pointer may leave its buffer, whose range check then takes over.
  for (uint64_t i = 0;
       instr->attributes.flags & IR_INBOUNDS && !ir_is_fat_pointer(instr->type) && i < instr->type->cells;
       i++)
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
  uint64_t fuel = machine->setup->fuel ? machine->setup->fuel : USUAL_FUEL;
  while (thread->frame && !thread->is_waiting && machine->run->status == REF_FINISHED) {
    const IrBlock *block = thread->frame->block;
    if (thread->frame->next == block->instrs.at + block->instrs.count)
      return (void)machine_stop(machine, REF_UNSUPPORTED, "syntax");
    if (++thread->steps * THREADS_PER_FUEL > fuel || ++machine->run->steps > fuel) {
      machine->run->is_out_of_fuel = true;
      return (void)machine_undefined(machine, "out of fuel");
    }
    const IrInstr *instr = machine->run->stopped_at = thread->frame->next++;
    machine->run->threads[thread->id].work += instr->weight;
    machine->run->threads[thread->id].lone_work += instr->may_part_lanes ? instr->weight : 0;
    if (machine->setup->noted_thread == thread->id + 1) memento_note_operands(machine, thread, instr);
    steps[instr->opcode](machine, thread, instr);
  }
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
                  .lowest_local_buffer = REF_LOCAL_LIMIT};
  Machine machine = {.arena = arena,
                     .setup = setup,
                     .run = run,
                     .threads = ARENA_NEW(arena, Thread, count),
                     .rng = {setup->seed}};
  if (!setup->function->blocks.count) machine_stop(&machine, REF_UNSUPPORTED, "syntax");
  if (ir_declares(setup->module, "llvm.amdgcn.wave.barrier"))
    machine.unsettled = arena_alloc(arena, dispatch_waves(dispatch) * sizeof *machine.unsettled);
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
      moved |= meeting_in_wave(&machine, wave);
    moved = moved || (run->status == REF_FINISHED && meeting_in_group(&machine));
  }
  require_uniform_constant_32(&machine, count);
  return run;
}
