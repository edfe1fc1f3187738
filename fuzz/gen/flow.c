// Branches and loops. Records open and close regions; a function's end closes what is left.
#include "fuzz/gen/operations.h"

static Region *innermost(Builder *builder) {
  return builder->function.depth ? &builder->function.regions[builder->function.depth - 1] : NULL;
}

static Region *open_region(Builder *builder, RegionKind kind, bool is_divergent) {
  Function *function = &builder->function;
  function->regions[function->depth++] = (Region){kind, function->names++, function->values.count,
                                                  function->block, .is_divergent = is_divergent};
  return innermost(builder);
}

static const char *label(Builder *builder, const char *role, const Region *region) {
  return builder_format(builder, "%s%u", role, region->id);
}

static Want wanted_for_branch(const Builder *builder) {
  return builder->record->variant % 4 ? WANT_ANY : WANT_UNIFORM;
}

// A branch that leaves a loop.
static Want wanted_for_exit(const Builder *builder) {
  for (unsigned i = 0; i < builder->function.depth; i++)
    if (builder->function.regions[i].stays_uniform) return WANT_UNIFORM;
  return wanted_for_branch(builder);
}

// With an arity, the operation joins so many conditions by logic.
static Value branch_condition(Builder *builder, const Operation *operation, Want want) {
  static const char *const opcodes[] = {"and", "or", "or", "xor"};
  Value chooser = condition(builder, 0, want);
  for (unsigned i = 1; i < operation->arity; i++)
    chooser = emit_binary(builder, opcodes[builder->record->variant >> 2 * i & 3], chooser,
                          condition(builder, i, builder->record->constant[0] >> i & 1 ? want : WANT_UNIFORM));
  return chooser;
}

// The newest value in scope, as `type` if that is given.
static Value newest(Builder *builder, const Type *type, bool must_be_defined) {
  for (size_t i = builder->function.values.count; i--;) {
    Value *value = &builder->function.values.at[i];
    if (must_be_defined && value->may_be_open) continue;
    value->is_used = true;
    return type ? convert(builder, *value, *type, false) : *value;
  }
  return record_constant(builder, type ? *type : I32, 0);
}

static void leave_scope(Builder *builder, size_t first_value) {
  store_unused(builder, first_value);
  builder->function.values.count = first_value;
}

// ---- If and else --------------------------------------------------------------------------------------

void write_if(Builder *builder, const Operation *operation) {
  if (builder->function.depth == MAX_DEPTH) return;
  Value chooser = branch_condition(builder, operation, wanted_for_branch(builder));
  const Region *region = open_region(builder, REGION_THEN, !chooser.is_uniform);
  emit(builder, "br %s, label %%then%u, label %%else%u", typed(builder, chooser), region->id, region->id);
  start_block(builder, label(builder, "then", region));
}

void write_else(Builder *builder, const Operation *operation) {
  (void)operation;
  Region *region = innermost(builder);
  if (!region || region->kind != REGION_THEN) return;
  region->carried = newest(builder, NULL, false);
  leave_scope(builder, region->first_value);
  region->other_block = builder->function.block;
  region->kind = REGION_ELSE;
  emit(builder, "br label %%join%u", region->id);
  start_block(builder, label(builder, "else", region));
}

static void close_branch(Builder *builder, const Region *region) {
  write_else(builder, NULL);
  Value arms[] = {
      region->carried, newest(builder, &region->carried.type, false), {.is_uniform = !region->is_divergent}};
  leave_scope(builder, region->first_value);
  const char *second_block = builder->function.block;
  emit(builder, "br label %%join%u", region->id);
  start_block(builder, label(builder, "join", region));
  builder->function.depth--;
  push(builder, emit_value(builder, arms[0].type, arms, COUNT_OF(arms), "phi %s [%s, %%%s], [%s, %%%s]",
                           type_name(builder, arms[0].type), arms[0].name, region->other_block, arms[1].name,
                           second_block));
}

void write_early_return(Builder *builder, const Operation *operation) {
  Value chooser = branch_condition(builder, operation, wanted_for_exit(builder));
  // A condition that nearly always holds would leave the rest of the function unrun.
  if (!is_first_version(builder))
    chooser = emit_binary(builder, "and", chooser,
                          emit_cast(builder, "trunc", new_input(builder, I32, chooser.is_uniform), I1));
  unsigned id = builder->function.names++;
  emit(builder, "br %s, label %%leave%u, label %%stay%u", typed(builder, chooser), id, id);
  start_block(builder, builder_format(builder, "leave%u", id));
  Value result = record_constant(builder, I32, 0);
  function_return(builder, builder->function.values.count
                               ? &builder->function.values.at[builder->function.values.count - 1]
                               : &result);
  start_block(builder, builder_format(builder, "stay%u", id));
  builder->function.has_returned_early = true;
}

// A way out that is never taken, as that of an assertion: the product of neighbours is even.
void write_assertion(Builder *builder, const Operation *operation) {
  const char *end = operation_name(builder, operation);
  Value number = operand_of(builder, 0, I32, WANT_DEFINED | wanted_for_exit(builder)),
        one = int_constant(builder, 1);
  Value product = emit_binary(builder, "mul", number, emit_binary(builder, "add", number, one));
  unsigned id = builder->function.names++;
  emit(builder, "br %s, label %%fail%u, label %%pass%u",
       typed(builder, emit_cast(builder, "trunc", product, I1)), id, id);
  start_block(builder, builder_format(builder, "fail%u", id));
  if (str_equal(end, "trap")) emit_intrinsic(builder, VOID, end, NULL, 0);
  str_equal(end, "spin") ? emit(builder, "br label %%fail%u", id) : emit(builder, "unreachable");
  start_block(builder, builder_format(builder, "pass%u", id));
  builder->function.may_use_any_input = true;
}

void write_switch(Builder *builder, const Operation *operation) {
  (void)operation;
  static const char *const opcodes[] = {"add", "xor", "mul", "and", "sub"};
  const Record *record = builder->record;
  Value key = emit_binary(
      builder, "and", operand_of(builder, 1, I32, WANT_DEFINED | (record->variant % 4 ? 0 : WANT_UNIFORM)),
      constant_of(builder, I32, 7));
  Value value = operand(builder, 0, WANT_INTEGER);
  unsigned id = builder->function.names++, cases = 2 + record->variant / 4 % 4;
  Text targets = {.arena = builder->arena}, incoming = {.arena = builder->arena};
  for (unsigned i = 0; i < cases; i++)
    text_printf(&targets, " i32 %u, label %%case%u.%u", (record->operands[2] + i * (record->type | 1)) % 8,
                id, i);
  emit(builder, "switch %s, label %%join%u [%s ]", typed(builder, key), id, targets.data);
  text_printf(&incoming, "[%s, %%%s]", value.name, builder->function.block);
  for (unsigned i = 0; i < cases; i++) {
    start_block(builder, builder_format(builder, "case%u.%u", id, i));
    text_printf(&incoming, ", [%s, %%%s]",
                emit_binary(builder, opcodes[i], value, record_constant(builder, value.type, i)).name,
                builder->function.block);
    emit(builder, "br label %%join%u", id);
  }
  start_block(builder, builder_format(builder, "join%u", id));
  push(builder, emit_value(builder, value.type, (Value[]){key, value}, 2, "phi %s %s",
                           type_name(builder, value.type), incoming.data));
}

// ---- Loops --------------------------------------------------------------------------------------------

enum { MAX_TRIPS = 4 };

void write_loop(Builder *builder, const Operation *operation) {
  (void)operation;
  Function *function = &builder->function;
  if (function->depth == MAX_DEPTH || function->repeats >= MAX_TRIPS * MAX_TRIPS) return;
  unsigned variant = builder->record->variant % 4;
  Value last_trip = constant_of(builder, I32,
                                variant ? MAX_TRIPS - 1 : 1 + builder->record->constant[0] % (MAX_TRIPS - 1)),
        initial = operand(builder, 0, WANT_ANY);
  if (variant)
    last_trip =
        emit_binary(builder, "and",
                    operand_of(builder, 1, I32, WANT_DEFINED | (variant == 1 ? WANT_UNIFORM : 0)), last_trip);
  Region *loop = open_region(builder, REGION_LOOP, !last_trip.is_uniform);
  emit(builder, "br label %%loop%u", loop->id);
  start_block(builder, label(builder, "loop", loop));
  // The phis are written when the loop closes.
  loop->phi_line = function->lines.count;
  emit(builder, "%s", "");
  loop->initial = initial;
  loop->last_trip = last_trip;
  loop->carried = (Value){builder_format(builder, "%%carried%u", loop->id), initial.type,
                          .may_be_open = initial.may_be_open};
  push(builder, loop->carried);
  push(builder, (Value){builder_format(builder, "%%trip%u", loop->id), I32, .is_uniform = true});
  function->values.at[function->values.count - 1].is_used = true;
  function->repeats *= MAX_TRIPS;
}

// A loop that all threads make together, as one over tiles is.
void write_uniform_loop(Builder *builder, const Operation *operation) {
  const Record *record = builder->record;
  Record uniform = *record;
  uniform.variant %= 2;
  builder->record = &uniform;
  write_loop(builder, operation);
  builder->record = record;
}

static Region *innermost_loop(Builder *builder) {
  for (unsigned i = builder->function.depth; i--;)
    if (builder->function.regions[i].kind == REGION_LOOP) return &builder->function.regions[i];
  return NULL;
}

Value flow_trip(Builder *builder) {
  const Region *loop = innermost_loop(builder);
  return loop ? (Value){builder_format(builder, "%%trip%u", loop->id), I32, .is_uniform = true}
              : int_constant(builder, 0);
}

Value flow_accumulator(Builder *builder, Value initial) {
  Region *loop = innermost_loop(builder);
  if (!loop) return initial;
  Value phi = {builder_format(builder, "%%sum%u", builder->function.names++), initial.type,
               .may_be_open = true};
  VEC_PUSH(builder->arena, loop->accumulators, (Accumulator){phi, initial});
  return phi;
}

void write_accumulation(Builder *builder, const Operation *operation) {
  Value term = operand(builder, 0, WANT_ANY),
        sum = flow_accumulator(builder, record_constant(builder, term.type, 0));
  const char *opcode = operation_name(builder, operation);
  push(builder, emit_binary(builder,
                            !term.type.is_float        ? opcode
                            : str_equal(opcode, "mul") ? "fmul"
                                                       : "fadd",
                            sum, term));
}

// Each takes the last value of its type that no later one has taken. Those stay unused, and so are stored.
static const char *accumulator_phis(Builder *builder, const Region *loop) {
  const Function *function = &builder->function;
  bool *is_taken = ARENA_NEW(builder->arena, bool, function->values.count + 1);
  Text phis = {.arena = builder->arena};
  for (size_t number = loop->accumulators.count; number--;) {
    const Accumulator *sum = &loop->accumulators.at[number];
    size_t end = function->values.count;
    while (end && (is_taken[end] || !type_equal(function->values.at[end - 1].type, sum->phi.type))) end--;
    is_taken[end] = true;
    text_printf(&phis, "\n  %s = phi %s [%s, %%%s], [%s, %%%s]", sum->phi.name,
                type_name(builder, sum->phi.type), sum->initial.name, loop->entered_from,
                end ? function->values.at[end - 1].name : sum->phi.name, function->block);
  }
  return text_string(&phis);
}

void write_break(Builder *builder, const Operation *operation) {
  Region *loop = innermost(builder);
  if (!loop || loop->kind != REGION_LOOP) return;
  Value chooser = branch_condition(builder, operation, wanted_for_exit(builder));
  const char *rest = builder_format(builder, "rest%u", builder->function.names++);
  emit(builder, "br %s, label %%exit%u, label %%%s", typed(builder, chooser), loop->id, rest);
  start_block(builder, rest);
  loop->is_divergent |= !chooser.is_uniform;
  if (!loop->values_at_break) loop->values_at_break = builder->function.values.count;
}

static void close_loop(Builder *builder, const Region *loop) {
  Function *function = &builder->function;
  Value next = newest(builder, &loop->carried.type, !loop->carried.may_be_open);
  const char *more_phis = accumulator_phis(builder, loop);
  // What follows a break does not dominate the exit.
  if (loop->values_at_break) leave_scope(builder, loop->values_at_break);
  const char *next_trip = emit_named(builder, "add i32 %%trip%u, 1", loop->id);
  emit(builder, "br i1 %s, label %%exit%u, label %%loop%u",
       emit_named(builder, "icmp %s i32 %%trip%u, %s", loop->id % 2 ? "eq" : "uge", loop->id,
                  loop->last_trip.name),
       loop->id, loop->id);
  function->lines.at[loop->phi_line] = builder_format(
      builder, "  %%trip%u = phi i32 [0, %%%s], [%s, %%%s]\n  %s = phi %s [%s, %%%s], [%s, %%%s]%s", loop->id,
      loop->entered_from, next_trip, function->block, loop->carried.name, type_name(builder, next.type),
      loop->initial.name, loop->entered_from, next.name, function->block, more_phis);
  start_block(builder, label(builder, "exit", loop));
  function->repeats /= MAX_TRIPS;
  function->depth--;
  // Lanes that leave on different trips take different values with them.
  for (size_t i = loop->first_value; i < function->values.count; i++)
    function->values.at[i].is_uniform &= !loop->is_divergent;
  function->values.at[function->values.count - 1].is_used = false;
}

void write_end(Builder *builder, const Operation *operation) {
  (void)operation;
  const Region *region = innermost(builder);
  if (region) (region->kind == REGION_LOOP ? close_loop : close_branch)(builder, region);
}

void flow_close_all(Builder *builder) {
  while (builder->function.depth) write_end(builder, NULL);
}
