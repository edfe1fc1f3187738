// Control: frames, branches, and taking turns among threads.
#include "oracle/interp/intrinsic.h"

enum { STEPS_PER_THREAD = 40000, STEPS_PER_RUN = 2000000, MAX_CALL_DEPTH = 64 };

bool machine_stop(Machine *machine, RefStatus status, const char *reason) {
  if (machine->run->status == REF_FINISHED) {
    machine->run->status = status;
    machine->run->reason = reason;
  }
  return false;
}

static bool undefined(Machine *machine, const char *reason) {
  return machine_stop(machine, REF_UNDEFINED, reason);
}

static bool keeps_promises(Machine *machine, const IrAttributes *attributes, const IrType *type,
                           Cell *cells) {
  return operation_apply_attributes(attributes, type, cells) ||
         undefined(machine, "poison where noundef is promised");
}

// ---- Branches -----------------------------------------------------------------------------------------

static void enter_block(Machine *machine, Thread *thread, const IrBlock *target) {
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
  while (phi-- > first) memcpy(frame->cells + phi->slot, staged + phi->slot, phi->type->cells * sizeof(Cell));
}

static void branch(Machine *machine, Thread *thread, const IrInstr *instr) {
  size_t choice = 0;
  if (instr->operands.count) {
    Cell condition = *thread_operand(thread, instr, 0);
    if (condition.state != CELL_DEFINED)
      return (void)undefined(machine, "a branch on a value that IR leaves open");
    if (instr->opcode == OP_BRANCH) choice = !condition.bits;
    for (size_t i = 1; i < instr->operands.count; i++)
      if (thread_operand(thread, instr, i)->bits == condition.bits) choice = i;
  }
  enter_block(machine, thread, instr->blocks.at[choice]);
}

// ---- Calls --------------------------------------------------------------------------------------------

static Frame *new_frame(Machine *machine, Frame *caller, const IrFunction *function) {
  Frame *frame = ARENA_NEW(machine->arena, Frame, 1);
  *frame = (Frame){.caller = caller, .function = function, .depth = caller ? caller->depth + 1 : 0};
  frame->cells =
      ARENA_NEW(machine->arena, Cell, (size_t)function->cells * (function->blocks.count > 1 ? 2 : 1) + 1);
  // A callee runs in its caller's denormal mode, whatever it declares.
  const IrContext *outer = caller ? &caller->context : &machine->setup->licence;
  frame->context =
      (IrContext){frame->cells,
                  function->float_flags | machine->setup->licence.float_flags,
                  {function->flushes[0] || outer->flushes[0], function->flushes[1] || outer->flushes[1]}};
  return frame;
}

static void start_frame(Machine *machine, Thread *thread, Frame *frame) {
  FOR_EACH (parameter, frame->function->parameters) {
    Cell *cells = frame->cells + parameter->value.slot;
    keeps_promises(machine, &parameter->attributes, parameter->value.type, cells);
    if (parameter->attributes.alignment && !parameter->attributes.pointee &&
        cells->bits % parameter->attributes.alignment)
      *cells = cell_unknown();
  }
  thread->frame = frame;
  enter_block(machine, thread, frame->function->blocks.at[0]);
}

static const IrFunction *find_callee(Machine *machine, Thread *thread, const IrInstr *instr) {
  const IrModule *module = machine->setup->module;
  Cell target = *thread_operand(thread, instr, instr->operands.count - 1);
  const IrGlobal *global =
      target.object && target.object <= module->globals.count ? module->globals.at[target.object - 1] : NULL;
  const IrFunction *callee = global && target.state == CELL_PLACED ? global->function : NULL;
  if (!callee)
    return machine_stop(machine, REF_UNSUPPORTED, "a call through a pointer to no known function"), NULL;
  if (callee->is_variadic) return machine_stop(machine, REF_UNSUPPORTED, "a variadic function"), NULL;
  const uint32_t passing = IR_INREG | IR_BYVAL | IR_ZEROEXT | IR_SIGNEXT;
  bool matches = callee->result == instr->type && callee->parameters.count == instr->operands.count - 1 &&
                 callee->convention == instr->detail;
  for (size_t i = 0; matches && i < callee->parameters.count; i++) {
    const IrParameter *parameter = &callee->parameters.at[i];
    // A direct call inherits the callee's attributes; an indirect one has to repeat them.
    uint32_t given = instr->argument_attributes[i].flags & passing,
             wanted = parameter->attributes.flags & passing;
    matches = parameter->value.type == instr->operands.at[i].type && parameter->value.type->leaves &&
              (given == wanted || (!given && instr->operands.at[instr->operands.count - 1].constant));
  }
  if (!matches) return undefined(machine, "a call that does not match its callee"), NULL;
  if (thread->frame->depth >= MAX_CALL_DEPTH) return undefined(machine, "a stack overflow"), NULL;
  return callee;
}

// Only one lane's value of an inreg argument reaches the callee, so it has to be the same in all.
// Asking that it never changes at all is stricter, and simpler.
static void expect_uniform(Machine *machine, const Thread *thread, const IrValue *value) {
  const Dispatch *dispatch = &machine->setup->dispatch;
  if (value->constant ||
      (dispatch_waves(dispatch) == 1 && __builtin_popcountll(dispatch_lanes(dispatch, 0)) == 1))
    return;
  const Cell *cells = ir_cells(&thread->frame->context, value);
  FOR_EACH (seen, machine->uniform_arguments) {
    if (seen->operand != value) continue;
    for (uint64_t i = 0; i < value->type->cells; i++)
      if (cells[i].bits != seen->cells[i].bits || cells[i].state != seen->cells[i].state)
        machine_stop(machine, REF_LANES_INTERACT, "a divergent inreg argument");
    return;
  }
  VEC_PUSH(machine->arena, machine->uniform_arguments,
           (UniformArgument){value, arena_copy(machine->arena, cells, value->type->cells * sizeof(Cell))});
}

uint64_t ref_call_digest(const IrFunction *callee, const Cell *arguments) {
  uint64_t digest = hash_string(callee->name);
  FOR_EACH (parameter, callee->parameters)
    for (const Cell *cell = arguments + parameter->value.slot;
         cell < arguments + parameter->value.slot + parameter->value.type->cells; cell++)
      digest = hash_pair(hash_pair(digest, (uint64_t)cell->bits), (uint64_t)(cell->bits >> 64));
  return digest;
}

void ref_call_result(const IrFunction *callee, uint64_t digest, Cell *result) {
  for (uint64_t i = 0; callee->result->leaves && i < callee->result->cells; i++) {
    const IrType *type = callee->result->leaves[i].type;
    uint64_t bits = hash_pair(digest, i);
    result[i] = type->kind == TYPE_POINTER
                    ? cell_unknown()
                    : cell_of(type->kind == TYPE_FLOAT ? float_encode(type->format, (int8_t)bits / 4.0)
                                                       : bits & mask128(type->bits));
  }
}

// LLVM knows what the C library's functions do, and what these attributes promise.
static bool is_opaque(Machine *machine, const IrFunction *callee) {
  static const char library[] =
      "abs fabs sqrt sin cos pow exp exp2 log log2 floor ceil trunc round rint nearbyint fmin fmax copysign "
      "ldexp memcpy memset memmove memcmp strlen printf";
  const char *text =
      arena_strndup(machine->arena, callee->text.start, (size_t)(callee->text.end - callee->text.start));
  const char *stem =
      arena_strndup(machine->arena, callee->name, strlen(callee->name) - str_ends_with(callee->name, "f"));
  return !strstr(text, " returned") && !ir_attribute(callee, "noreturn") &&
         !str_in_list(callee->name, library) && !str_in_list(stem, library) &&
         !str_after(callee->name, "llvm.");
}

static void call_outside(Machine *machine, Thread *thread, const IrInstr *instr, const Frame *frame,
                         bool is_defined) {
  const IrFunction *callee = frame->function;
  Cell *result = thread->frame->cells + instr->slot;
  if (!is_opaque(machine, callee))
    return (void)machine_stop(machine, REF_UNSUPPORTED, "a call to a library function");
  uint64_t digest = ref_call_digest(callee, frame->cells);
  if (is_defined)
    VEC_PUSH(machine->arena, machine->run->threads[thread->id].outside_calls,
             (RefCall){instr, callee, digest});
  machine->run->open_calls += !is_defined;
  if (callee->result->kind == TYPE_VOID) return;
  ref_call_result(callee, digest, result);
  for (uint64_t i = 0; !is_defined && i < callee->result->cells; i++) result[i] = cell_unknown();
  keeps_promises(machine, &callee->result_attributes, instr->type, result);
  keeps_promises(machine, &instr->attributes, instr->type, result);
}

static void call(Machine *machine, Thread *thread, const IrInstr *instr) {
  const IrFunction *callee = find_callee(machine, thread, instr);
  if (!callee) return;
  Frame *frame = new_frame(machine, thread->frame, callee);
  bool is_defined = true;
  for (size_t i = 0; i < callee->parameters.count; i++) {
    const IrParameter *parameter = &callee->parameters.at[i];
    Cell *cells = frame->cells + parameter->value.slot;
    memcpy(cells, thread_operand(thread, instr, i), parameter->value.type->cells * sizeof(Cell));
    keeps_promises(machine, &instr->argument_attributes[i], parameter->value.type, cells);
    if (parameter->attributes.flags & IR_INREG) expect_uniform(machine, thread, &instr->operands.at[i]);
    for (uint64_t cell = 0; cell < parameter->value.type->cells; cell++)
      is_defined &= !cells[cell].state && !(parameter->attributes.flags & IR_BYVAL);
    if (!(parameter->attributes.flags & IR_BYVAL) || !parameter->attributes.pointee) continue;
    const IrType *pointee = parameter->attributes.pointee;
    Access source = {thread, instr, *cells, parameter->value.type->space, 0};
    *cells = access_allocate(machine, thread, pointee->size,
                             MAX(pointee->alignment, parameter->attributes.alignment));
    access_copy(machine, &(Access){thread, instr, *cells, SPACE_PRIVATE, 0}, &source, cell_of(0),
                pointee->size);
  }
  callee->blocks.count ? start_frame(machine, thread, frame)
                       : call_outside(machine, thread, instr, frame, is_defined);
}

static void leave(Machine *machine, Thread *thread, const IrInstr *instr) {
  Frame *frame = thread->frame;
  const IrType *type = frame->function->result;
  FOR_EACH (object, frame->allocas) machine->run->objects.at[*object].size = 0;
  const IrInstr *site = frame->caller ? frame->caller->next - 1 : NULL;
  if (instr->operands.count && instr->operands.at[0].type == type) {
    Cell *result =
        site ? frame->caller->cells + site->slot
             : (machine->run->threads[thread->id].result = ARENA_NEW(machine->arena, Cell, type->cells));
    memcpy(result, thread_operand(thread, instr, 0), type->cells * sizeof(Cell));
    keeps_promises(machine, &frame->function->result_attributes, type, result);
    if (site) keeps_promises(machine, &site->attributes, type, result);
  }
  thread->frame = frame->caller;
}

static void run_intrinsic(Machine *machine, Thread *thread, const IrInstr *instr, uint64_t lanes) {
  const IrIntrinsic *intrinsic = instr->intrinsic;
  Cell *result = thread->frame->cells + instr->slot;
  if (instr->operands.count < intrinsic->operands)
    return (void)machine_stop(machine, REF_UNSUPPORTED, "syntax");
  if (!intrinsic->run) return;
  Thread *wave = thread - thread->id % machine->setup->dispatch.wave_size;
  intrinsic->run(&(IntrinsicCall){machine, instr, thread, wave, lanes, intrinsic->detail, result});
  keeps_promises(machine, &instr->attributes, instr->type, result);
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
    keeps_promises(machine, &instr->attributes, instr->type, result);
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
  if (count.state || count.bits > INT32_MAX) return (void)undefined(machine, "a stack overflow");
  uint64_t size = MIN(instr->source_type->size, (uint64_t)INT32_MAX) * (uint64_t)count.bits;
  Cell pointer = access_allocate(machine, thread, size,
                                 instr->attributes.alignment ? instr->attributes.alignment
                                                             : instr->source_type->alignment);
  VEC_PUSH(machine->arena, thread->frame->allocas, pointer.object);
  thread->frame->cells[instr->slot] = pointer;
}

// ---- Threads ------------------------------------------------------------------------------------------

static void compute(Machine *machine, Thread *thread, const IrInstr *instr) {
  Cell *result = thread->frame->cells + instr->slot;
  const char *fault = operation_evaluate(instr, &thread->frame->context, result);
  if (fault) undefined(machine, fault);
  if (instr->argument_attributes) keeps_promises(machine, &instr->attributes, instr->type, result);
}

static void unsupported(Machine *machine, Thread *thread, const IrInstr *instr) {
  (void)thread;
  machine_stop(machine, REF_UNSUPPORTED, instr->name);
}

static void unreachable(Machine *machine, Thread *thread, const IrInstr *instr) {
  (void)thread, (void)instr;
  undefined(machine, "unreachable is reached");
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
      [OP_CALL] = call,
      [OP_INTRINSIC] = call_intrinsic,
      [OP_BRANCH] = branch,
      [OP_SWITCH] = branch,
      [OP_RETURN] = leave,
      [OP_UNREACHABLE] = unreachable,
  };
  while (thread->frame && !thread->is_waiting && machine->run->status == REF_FINISHED) {
    const IrBlock *block = thread->frame->block;
    if (thread->frame->next == block->instrs.at + block->instrs.count)
      return (void)machine_stop(machine, REF_UNSUPPORTED, "syntax");
    if (++thread->steps > STEPS_PER_THREAD || ++machine->run->steps > STEPS_PER_RUN)
      return (void)undefined(machine, "out of fuel");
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
  if (!together || (!in_step && is_in_loop(machine, leader->frame)))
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
    Frame *frame = new_frame(&machine, NULL, setup->function);
    FOR_EACH (parameter, setup->function->parameters)
      memcpy(frame->cells + parameter->value.slot, run->threads[id].arguments + parameter->value.slot,
             parameter->value.type->cells * sizeof(Cell));
    start_frame(&machine, &machine.threads[id], frame);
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
