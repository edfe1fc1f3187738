// Atomics, fences, barriers, and what lanes know of each other.
#include "fuzz/gen/address.h"
#include "fuzz/gen/operations.h"

// A scope and an ordering, as they end an atomic instruction.
static const char *ordering_of(Builder *builder, bool may_acquire, bool may_release, bool may_be_monotonic) {
  static const char *const scopes[] = {"",
                                       "",
                                       "agent",
                                       "agent",
                                       "agent",
                                       "workgroup",
                                       "workgroup",
                                       "wavefront",
                                       "one-as",
                                       "agent-one-as",
                                       "workgroup-one-as",
                                       "singlethread"};
  const char *scope = scopes[builder->record->operands[2] % COUNT_OF(scopes)];
  const char *orderings[] = {may_be_monotonic ? "monotonic" : "acq_rel", may_acquire ? "acquire" : "release",
                             may_release ? "release" : "acquire", "seq_cst",
                             may_acquire && may_release ? "acq_rel"
                             : may_acquire              ? "acquire"
                                                        : "release"};
  const char *ordering = orderings[builder->record->operands[2] / COUNT_OF(scopes) % COUNT_OF(orderings)];
  return *scope ? builder_format(builder, "syncscope(\"%s\") %s", scope, ordering) : ordering;
}

static Address atomic_address(Builder *builder, Type type) {
  const Pointer *pointer = pointer_numbered(builder, builder->record->operands[1], true);
  // Atomics on a variable would be the same address in all lanes, and on the stack they are no atomics.
  if (pointer->reach == REACH_SLOT && pointer->space != SPACE_FLAT)
    pointer = pointer_numbered(builder, 0, true);
  return address_in(builder, pointer, builder->record->type >> 6 == 3 ? PLACE_COMMON : PLACE_LANE_SLOT,
                    padded_size(type), padded_size(type));
}

static const char *volatility(const Builder *builder) {
  return builder->record->variant >> 5 == 7 ? "volatile " : "";
}

void write_atomic_access(Builder *builder, const Operation *operation) {
  (void)operation;
  const Type types[] = {I32, I32, I32, I64, I64, I16, I8, F32};
  Type type = types[builder->record->type % COUNT_OF(types)];
  bool stores = builder->record->variant & 1;
  Value value = stores ? operand_of(builder, 0, type, WANT_ANY) : (Value){.may_be_open = true};
  Address address = atomic_address(builder, type);
  const char *rest =
      builder_format(builder, "%s %s, align %u", address_operand(builder, address, type_name(builder, type)),
                     ordering_of(builder, !stores, stores, true), padded_size(type));
  if (stores) return emit(builder, "store atomic %s%s, %s", volatility(builder), typed(builder, value), rest);
  push(builder, emit_value(builder, type, &value, 1, "load atomic %s%s, %s", volatility(builder),
                           type_name(builder, type), rest));
}

void write_atomic_update(Builder *builder, const Operation *operation) {
  const Type types[] = {I32, I32, I32, I32, I64, I64, I16, I8};
  const Record *record = builder->record;
  const char *name = operation_name(builder, operation);
  if (!release_has(builder->release, RELEASE_WRAPPING_ATOMICS) &&
      (strstr(name, "wrap") || str_equal(name, "fmax")))
    name = "add";
  Type type = *name == 'f' ? (Type){.bits = record->type % 4 ? 32 : 64, .is_float = true}
                           : types[record->type % COUNT_OF(types)];
  Value value = record->operands[0] >> 6 == 3 ? record_constant(builder, type, 1)
                                              : operand_of(builder, 0, type, WANT_DEFINED),
        unknown = {.may_be_open = true}, old;
  const char *pointer = address_operand(builder, atomic_address(builder, type), type_name(builder, type)),
             *ordering = ordering_of(builder, true, true, true);
  if (str_equal(name, "cmpxchg")) {
    static const char *const on_failure[] = {"monotonic", "acquire", "seq_cst"};
    // Before LLVM 13 it could be no stronger than the ordering on success.
    unsigned failure = release_has(builder->release, RELEASE_ANY_FAILURE_ORDERING)
                           ? record->constant[1] / 8 % COUNT_OF(on_failure)
                           : 0;
    const char *pair = emit_named(builder, "cmpxchg %s%s, %s, %s %s %s", volatility(builder), pointer,
                                  typed(builder, record_constant(builder, type, 0)), typed(builder, value),
                                  ordering, on_failure[failure]);
    old = emit_value(builder, record->variant & 16 ? I1 : type, &unknown, 1, "extractvalue {%s, i1} %s, %d",
                     type_name(builder, type), pair, record->variant >> 4 & 1);
  } else {
    // Without these, many updates become compare-exchange loops.
    const char *promises =
        record->constant[1] & 8 ? ", !amdgpu.no.fine.grained.memory !{}, !amdgpu.no.remote.memory !{}" : "";
    old = emit_value(builder, type, &unknown, 1, "atomicrmw %s%s %s, %s %s%s", volatility(builder), name,
                     pointer, typed(builder, value), ordering, promises);
  }
  if (record->constant[1] & 6) push(builder, old);
}

// Each GPU has instructions for some of these, and the rest become loops.
void write_float_update(Builder *builder, const Operation *operation) {
  static const char *const types[] = {"f32", "f32", "f32", "f64", "f64", "v2f16", "v2f16", "f16"};
  static const char *const promises[] = {
      "", ", !amdgpu.no.fine.grained.memory !{}", ", !amdgpu.no.remote.memory !{}",
      ", !amdgpu.no.fine.grained.memory !{}, !amdgpu.ignore.denormal.mode !{}"};
  Rng rng = record_rng(builder);
  Type type = type_spelt(RNG_PICK(&rng, types));
  type.is_bfloat = type.bits == 16 && builder->config->selector == SELECTOR_DAG && rng_one_in(&rng, 3);
  Value value = operand_of(builder, 0, type, WANT_ANY);
  const char *pointer = address_operand(builder, atomic_address(builder, type), "");
  const char *old =
      emit_named(builder, "atomicrmw %s %s, %s %s%s", operation_name(builder, operation), pointer,
                 typed(builder, value), ordering_of(builder, true, true, true), RNG_PICK(&rng, promises));
  if (rng_one_in(&rng, 2)) push(builder, (Value){old, type, .may_be_open = true});
}

void write_fence(Builder *builder, const Operation *operation) {
  (void)operation;
  emit(builder, "fence %s", ordering_of(builder, true, true, false));
}

// A store, two atomics of one scope and ordering, and a load: what each half of a synchronisation has to
// order.
void write_handshake(Builder *builder, const Operation *operation) {
  enum { ANY_OFFSET = 0x40, STORES = 1 };
  const Record *record = builder->record;
  Record step = {.operands = {record->operands[0], record->operands[1], record->operands[2]}};
  builder->record = &step;
  for (unsigned i = 0; i < 4; i++) {
    bool is_atomic = i == 1 || i == 2, stores = (i == 1) == (record->variant & 1);
    step.constant[0] = (uint8_t)(ANY_OFFSET + 4 + i);
    step.operands[1] = is_atomic ? record->operands[1] : record->constant[i / 3];
    step.variant = record->variant & 2 && stores ? record->variant >> 2 & 1 : stores * STORES;
    step.constant[1] = record->constant[1];
    if (is_atomic && stores && record->variant & 2)
      write_atomic_update(builder, operation);
    else if (is_atomic)
      write_atomic_access(builder, operation);
    else if (!i)
      emit_store(builder, operand_of(builder, 0, I32, WANT_ANY), atomic_address(builder, I32), "", "");
    else
      push(builder, emit_load(builder, I32, atomic_address(builder, I32), "", ""));
  }
  builder->record = record;
}

void emit_barrier(Builder *builder) {
  emit(builder, "fence syncscope(\"workgroup\") release");
  emit_intrinsic(builder, (Type){0}, "amdgcn.s.barrier", NULL, 0);
  emit(builder, "fence syncscope(\"workgroup\") acquire");
}

// Each lane hands a value to another, which may be in another wave.
void write_barrier(Builder *builder, const Operation *operation) {
  (void)operation;
  const Pointer *pointer = pointer_numbered(builder, builder->record->operands[1], true);
  if (builder->function.prototype.convention != CONVENTION_KERNEL || !is_convergent_here(builder) ||
      pointer->reach == REACH_SLOT)
    return;
  Value lane = lane_number(builder),
        partner = emit_binary(
            builder, "xor", lane,
            constant_of(builder, I32,
                        builder->record->variant & 1 ? builder->wave_size : 1 + builder->record->type % 63));
  emit_store(builder, operand_of(builder, 0, I32, WANT_ANY), address_of_slot(builder, pointer, lane), "", "");
  emit_barrier(builder);
  push(builder, emit_load(builder, I32, address_of_slot(builder, pointer, partner), "", ""));
  emit_barrier(builder);
}

void write_cross_lane(Builder *builder, const Operation *operation) {
  if (!is_convergent_here(builder)) return;
  const char *name = builder_format(builder, "amdgcn.%s", operation_name(builder, operation));
  Type mask = {.bits = (uint8_t)builder->wave_size},
       type = release_has(builder->release, RELEASE_WIDE_WAVE_REDUCTIONS) && builder->record->type % 4 == 0
                  ? I64
                  : I32;
  bool is_ballot = strstr(name, "ballot"), reduces = strstr(name, "reduce");
  Value arguments[] = {is_ballot ? condition(builder, 0, WANT_ANY) : operand_of(builder, 0, type, WANT_ANY),
                       constant_of(builder, I32, reduces ? 0 : builder->record->constant[0] % 4)};
  name = is_ballot ? mangled(builder, name, mask)
         : reduces ? mangled(builder, name, type)
                   : mangled_lane_move(builder, name, type);
  Value result = emit_intrinsic(builder, is_ballot ? mask : type, name, arguments,
                                reduces || strstr(name, "readlane") ? 2 : 1);
  result.may_be_open |= strstr(name, "readlane") != NULL;
  result.is_uniform = builder->function.prototype.is_convergent = true;
  push(builder, result);
}

void write_position(Builder *builder, const Operation *operation) {
  (void)operation;
  static const char *const names[] = {"amdgcn.workgroup.id.x", "amdgcn.workgroup.id.y",
                                      "amdgcn.workgroup.id.z"};
  unsigned variant = builder->record->variant % 6;
  if (variant == 3) {
    Value count = emit_intrinsic(
        builder, I32, "amdgcn.mbcnt.lo",
        (Value[]){operand_of(builder, 0, I32, WANT_ANY), operand_of(builder, 1, I32, WANT_ANY)}, 2);
    count.is_uniform = false;
    return push(builder, count);
  }
  if (variant > 3 || builder->function.prototype.convention > CONVENTION_KERNEL)
    return push(builder, lane_number(builder));
  push(builder, emit_intrinsic(builder, I32, names[variant], NULL, 0));
}

// These change how code is scheduled, and not what it does.
void write_hint(Builder *builder, const Operation *operation) {
  (void)operation;
  Value mask = constant_of(builder, I32, builder->record->constant[0] & 0x3f);
  bool takes_mask =
      builder->record->variant & 1 && release_has(builder->release, RELEASE_SCHEDULING_BARRIERS);
  emit_intrinsic(builder, (Type){0}, takes_mask ? "amdgcn.sched.barrier" : "amdgcn.wave.barrier", &mask,
                 takes_mask);
  builder->function.prototype.is_convergent = true;
}
