// Frames, calls and returns, and what their attributes promise.
#include "oracle/interp/machine.h"

enum { MAX_CALL_DEPTH = 64 };

static Frame *new_frame(Machine *machine, Frame *caller, const IrFunction *function) {
  Frame *frame = ARENA_NEW(machine->arena, Frame, 1);
  *frame = (Frame){.caller = caller, .function = function, .depth = caller ? caller->depth + 1 : 0};
  frame->cells =
      ARENA_NEW(machine->arena, Cell, (size_t)function->cells * (function->blocks.count > 1 ? 2 : 1) + 1);
  frame->trips = ARENA_NEW(machine->arena, uint32_t, function->loop_depth + 1);
  // A callee runs in its caller's denormal mode, whatever it declares.
  const IrContext *outer = caller ? &caller->context : &machine->setup->licence;
  frame->context =
      (IrContext){frame->cells,
                  function->float_flags | machine->setup->licence.float_flags,
                  {function->flushes[0] || outer->flushes[0], function->flushes[1] || outer->flushes[1]},
                  outer->generation,
                  &machine->run->latitude};
  if (caller) frame->limits = caller->limits, frame->limits.capacity = frame->limits.count;
  return frame;
}

static AccessKind forbidden_by(uint32_t promises) {
  return (promises & PROMISE_NO_READS ? ACCESS_READS : 0) |
         (promises & PROMISE_NO_WRITES ? ACCESS_WRITES : 0);
}

// Pointers that lie further apart are taken to name different arrays of one buffer.
static bool are_near(Cell a, Cell b) {
  enum { FAR = 1 << 24 };
  // A flat pointer has an aperture above the address that a local or a private one has.
  uint64_t x = (uint64_t)a.bits & mask64(48), y = (uint64_t)b.bits & mask64(48);
  return MAX(x, y) - MIN(x, y) < FAR;
}

// Pointers do not record which argument they came from, so only the object can be watched.
static void limit_argument(Machine *machine, Frame *frame, const IrParameter *parameter,
                           const IrAttributes *given) {
  uint32_t object = frame->cells[parameter->value.slot].object;
  bool is_shared = object <= machine->setup->module->globals.count, may_overlap = is_shared;
  FOR_EACH (other, frame->function->parameters) {
    for (uint64_t i = 0; other != parameter && i < other->value.type->cells; i++) {
      Cell pointer = frame->cells[other->value.slot + i];
      if (other->value.type->leaves[i].type->kind != TYPE_POINTER || pointer.object != object) continue;
      is_shared = true;
      may_overlap |= are_near(pointer, frame->cells[parameter->value.slot]);
    }
  }
  AccessLimit limit = {object, object + 1, forbidden_by(parameter->attributes.promises | given->promises),
                       "an access that its argument's attributes rule out"};
  if (is_shared)
    limit = (AccessLimit){
        object, object + 1,
        may_overlap && (parameter->attributes.flags | given->flags) & IR_NOALIAS ? ACCESS_WRITES : 0,
        "a store to a noalias argument that may overlap another"};
  if (object && limit.forbidden) VEC_PUSH(machine->arena, frame->limits, limit);
}

// `site` is NULL for the function that the run is about.
static void start_frame(Machine *machine, Thread *thread, Frame *frame, const IrInstr *site) {
  const IrFunction *function = frame->function;
  FOR_EACH (parameter, function->parameters) {
    machine_keep_promises(machine, &parameter->attributes, parameter->value.type,
                          frame->cells + parameter->value.slot);
    if (parameter->value.type->kind == TYPE_POINTER && !(parameter->attributes.flags & IR_BYVAL))
      limit_argument(machine, frame, parameter,
                     site ? &site->argument_attributes[parameter - function->parameters.at]
                          : &parameter->attributes);
  }
  AccessKind forbidden = forbidden_by(function->promises | (site ? site->attributes.promises : 0));
  if (forbidden)
    VEC_PUSH(machine->arena, frame->limits,
             (AccessLimit){0, (uint32_t)machine->run->objects.count, forbidden,
                           "an access that its function's attributes rule out"});
  for (const Frame *outer = frame->caller; outer && function->promises & PROMISE_NO_RECURSION;
       outer = outer->caller)
    if (outer->function == function) machine_undefined(machine, "a norecurse function recurses");
  thread->frame = frame;
  machine_enter_block(machine, thread, function->blocks.at[0]);
}

void call_start_thread(Machine *machine, Thread *thread) {
  Frame *frame = new_frame(machine, NULL, machine->setup->function);
  FOR_EACH (parameter, frame->function->parameters)
    memcpy(frame->cells + parameter->value.slot,
           machine->run->threads[thread->id].arguments + parameter->value.slot,
           parameter->value.type->cells * sizeof(Cell));
  start_frame(machine, thread, frame, NULL);
}

static const IrFunction *find_callee(Machine *machine, Thread *thread, const IrInstr *instr) {
  const IrFunction *callee =
      ir_function_at(machine->setup->module, thread_operand(thread, instr, instr->operands.count - 1));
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
  if (!matches) return machine_undefined(machine, "a call that does not match its callee"), NULL;
  if (thread->frame->depth >= MAX_CALL_DEPTH) return machine_undefined(machine, "a stack overflow"), NULL;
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
  FOR_EACH (parameter, callee->parameters)
    if (parameter->attributes.promises & PROMISE_RETURNED) return false;
  const char *stem =
      arena_strndup(machine->arena, callee->name, strlen(callee->name) - str_ends_with(callee->name, "f"));
  return !(callee->promises & PROMISE_NO_RETURN) && !str_in_list(callee->name, library) &&
         !str_in_list(stem, library) && !str_after(callee->name, "llvm.");
}

static void call_outside(Machine *machine, Thread *thread, const IrInstr *instr, const Frame *frame,
                         bool is_defined) {
  const IrFunction *callee = frame->function;
  Cell *result = thread->frame->cells + instr->slot;
  if (!is_opaque(machine, callee) || instr->attributes.promises & PROMISE_NO_RETURN)
    return (void)machine_stop(machine, REF_UNSUPPORTED, "a call to a library function");
  uint64_t digest = ref_call_digest(callee, frame->cells);
  machine_note_path(machine, digest);
  VEC_PUSH(machine->arena, machine->run->threads[thread->id].outside_calls,
           (RefCall){instr, callee, digest, !is_defined});
  if (callee->result->kind == TYPE_VOID) return;
  ref_call_result(callee, digest, result);
  for (uint64_t i = 0; !is_defined && i < callee->result->cells; i++) result[i] = cell_unknown();
  machine_keep_promises(machine, &callee->result_attributes, instr->type, result);
  machine_keep_promises(machine, &instr->attributes, instr->type, result);
}

// Where the convention widens 16-bit floats, it keeps no NaN as it is.
static bool arrives_unchanged(const Machine *machine, const IrType *type, Cell cell) {
  bool is_widened = type->kind == TYPE_FLOAT && type->bits == 16 &&
                    !gpu_has(machine->setup->licence.generation, GPU_16_BIT);
  return !cell.state && !(is_widened && float_class(type->format, (uint64_t)cell.bits) & FLOAT_NAN);
}

void call_function(Machine *machine, Thread *thread, const IrInstr *instr) {
  const IrFunction *callee = find_callee(machine, thread, instr);
  if (!callee) return;
  Frame *frame = new_frame(machine, thread->frame, callee);
  bool is_defined = true;
  for (size_t i = 0; i < callee->parameters.count; i++) {
    const IrParameter *parameter = &callee->parameters.at[i];
    Cell *cells = frame->cells + parameter->value.slot;
    memcpy(cells, thread_operand(thread, instr, i), parameter->value.type->cells * sizeof(Cell));
    machine_keep_promises(machine, &instr->argument_attributes[i], parameter->value.type, cells);
    if (parameter->attributes.flags & IR_INREG) expect_uniform(machine, thread, &instr->operands.at[i]);
    for (uint64_t cell = 0; cell < parameter->value.type->cells; cell++)
      is_defined &= arrives_unchanged(machine, parameter->value.type->leaves[cell].type, cells[cell]) &&
                    !(parameter->attributes.flags & IR_BYVAL);
    if (!(parameter->attributes.flags & IR_BYVAL) || !parameter->attributes.pointee) continue;
    const IrType *pointee = parameter->attributes.pointee;
    Access source = {thread, instr, *cells, parameter->value.type->space, 0};
    *cells = access_allocate(machine, thread, pointee->size,
                             MAX(pointee->alignment, parameter->attributes.alignment));
    access_copy(machine, &(Access){thread, instr, *cells, SPACE_PRIVATE, 0}, &source, cell_of(0),
                pointee->size);
  }
  callee->blocks.count ? start_frame(machine, thread, frame, instr)
                       : call_outside(machine, thread, instr, frame, is_defined);
}

static bool returns_as_promised(const Frame *frame, const Cell *result) {
  FOR_EACH (parameter, frame->function->parameters)
    for (uint64_t i = 0; parameter->attributes.promises & PROMISE_RETURNED &&
                         i < MIN(parameter->value.type->cells, frame->function->result->cells);
         i++)
      if (frame->cells[parameter->value.slot + i].bits != result[i].bits) return false;
  return true;
}

void call_return(Machine *machine, Thread *thread, const IrInstr *instr) {
  Frame *frame = thread->frame;
  const IrType *type = frame->function->result;
  FOR_EACH (object, frame->allocas) machine->run->objects.at[*object].size = 0;
  const IrInstr *site = frame->caller ? frame->caller->next - 1 : NULL;
  if ((frame->function->promises | (site ? site->attributes.promises : 0)) & PROMISE_NO_RETURN)
    machine_undefined(machine, "a noreturn function returns");
  if (instr->operands.count && instr->operands.at[0].type == type) {
    Cell *result =
        site ? frame->caller->cells + site->slot
             : (machine->run->threads[thread->id].result = ARENA_NEW(machine->arena, Cell, type->cells));
    memcpy(result, thread_operand(thread, instr, 0), type->cells * sizeof(Cell));
    if (!returns_as_promised(frame, result))
      machine_undefined(machine, "a result that is not the returned argument");
    machine_keep_promises(machine, &frame->function->result_attributes, type, result);
    if (site) machine_keep_promises(machine, &site->attributes, type, result);
  }
  thread->frame = frame->caller;
}
