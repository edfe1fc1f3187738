// The memory-model part of the ordering oracle. It asks what the executed sequence guarantees: a wait that
// nothing needs may be missing. Only waves of one lane are judged, since one lane may act for a whole wave.
#include "oracle/checks/checks.h"
#include "oracle/checks/history.h"
#include "oracle/target/cache.h"

#include <assert.h>

// The IR accesses that touch some bytes.
typedef struct {
  const RefAccess *first, *last; // NULL when there are none
  bool is_unshared;              // for one of them, so no order is asked of it
} Span;

typedef struct {
  Span reads, writes;
  const GcnAccess *first, *last;
} ByteUse;

// An atomic access or a barrier: a point at which threads can synchronise.
typedef struct {
  const RefAccess *ir;
  const GcnAccess *first, *last; // its instruction; they differ for a compare-exchange loop
  AddressSpace space;
  IrScope scope;
} SyncPoint;

typedef struct {
  const History *history;
  const Target *target;
  ByteTable bytes;
  Span *origins;                   // for each machine access, what it may stand for
  VEC(const GcnAccess *) controls; // the cache instructions
  VEC(SyncPoint) points;
} Model;

// One half of a synchronisation: `cause` asks for an order around `point`.
typedef struct {
  const RefAccess *cause;
  const SyncPoint *point;
  IrScope scope;
  bool one_space;
} Edge;

static bool is_barrier(const RefAccess *access) {
  return access->kind == ACCESS_FENCE && access->instr->opcode == OP_INTRINSIC;
}
static bool is_fence(const RefAccess *access) { return access->instr->opcode == OP_FENCE; }
static bool is_atomic(const RefAccess *access) {
  return access->size && access->instr->ordering >= ORDER_MONOTONIC;
}
static bool is_constant(const RefAccess *access) {
  return access->declared == SPACE_CONSTANT || access->declared == SPACE_CONSTANT_32;
}
static bool acquires(IrOrdering ordering) { return ordering == ORDER_ACQUIRE || ordering >= ORDER_ACQ_REL; }

// Whether a compare-exchange fails is not known when it is compiled.
static bool access_acquires(const RefAccess *access) {
  return acquires(access->instr->ordering) || acquires(access->instr->failure_ordering);
}

static IrScope scope_of(const Model *model, const RefAccess *access) {
  const Program *program = model->history->trial->program;
  IrScope scope = is_barrier(access) ? SCOPE_GROUP : access->instr->scope;
  if (access->size && location_space(access->location) == SPACE_LOCAL) scope = MIN(scope, SCOPE_GROUP);
  // A work-group of one wave has nobody else to synchronise with.
  return scope == SCOPE_GROUP && program->max_group_size <= program->target.wave_size ? SCOPE_WAVE : scope;
}

// ---- Finding the instructions -------------------------------------------------------------------------

static void join(Span *span, Span other) {
  if (!other.first) return;
  span->first = span->first ? MIN(span->first, other.first) : other.first;
  span->last = span->last ? MAX(span->last, other.last) : other.last;
  span->is_unshared |= other.is_unshared;
}

static void index_accesses(Model *model) {
  const History *history = model->history;
  Arena *arena = history->trial->arena;
  model->bytes = (ByteTable){arena, sizeof(ByteUse)};
  for (const RefAccess *ir = history->ir; ir < history->ir_end; ir++) {
    Span own = {ir, ir, ir->is_unshared || location_space(ir->location) == SPACE_PRIVATE};
    for (uint64_t i = 0; i < ir->size && !ir->is_placed; i++) {
      ByteUse *use = byte_table_at(&model->bytes, ir->location + i);
      if (ir->kind & ACCESS_READS) join(&use->reads, own);
      if (ir->kind & ACCESS_WRITES) join(&use->writes, own);
    }
  }
  model->origins = ARENA_NEW(arena, Span, (size_t)(history->machine_end - history->machine) + 1);
  for (const GcnAccess *machine = history->machine; machine < history->machine_end; machine++) {
    if (!machine->size) VEC_PUSH(arena, model->controls, machine);
    for (uint64_t i = 0; i < machine->size; i++) {
      ByteUse *use = byte_table_at(&model->bytes, machine->location + i);
      use->last = machine, use->first = use->first ? use->first : machine;
      if (machine_kind(machine) & ACCESS_READS) join(&model->origins[machine - history->machine], use->reads);
      if (machine_kind(machine) & ACCESS_WRITES)
        join(&model->origins[machine - history->machine], use->writes);
    }
  }
}

// Finds the instructions of an atomic access. Returns why they cannot be told from others, or NULL.
static const char *locate(Model *model, SyncPoint *point) {
  const RefAccess *ir = point->ir;
  if (ir->is_placed) return "an atomic on a variable that the compiler places";
  Span users = {0};
  for (uint64_t at = ir->location / 4 * 4; at < align_up(ir->location + ir->size, 4); at++) {
    const ByteUse *use = byte_table_at(&model->bytes, at);
    join(&users, use->reads), join(&users, use->writes);
    if (at - ir->location >= ir->size || !use->first) continue;
    point->first = point->first ? MIN(point->first, use->first) : use->first;
    point->last = point->last ? MAX(point->last, use->last) : use->last;
  }
  if (users.first != users.last) return "an atomic whose dword is accessed more than once";
  return point->last ? NULL : "an atomic that has no instruction of its own";
}

static bool report(const Model *model, Rule rule, const char *title, const RefAccess *ir,
                   const GcnAccess *first, const GcnAccess *second, const char *expected) {
  Finding *finding = history_report(model->history, rule, title, ir, first, second);
  // A late acquire is noticed at its invalidate or at the next access, whichever comes first.
  finding->detail = rule == RULE_ACQUIRE_WAIT ? "" : title;
  finding->expected = expected;
  return false;
}

static bool access_is_right(const Model *model, const SyncPoint *point) {
  const RefAccess *ir = point->ir;
  const GcnAccess *machine = point->last;
  if (point->scope < SCOPE_GROUP) return true;
  if (machine_is_scalar(machine))
    return report(model, RULE_ATOMIC_SCALAR, "an atomic load goes through the scalar cache", ir, machine,
                  NULL, "");
  if (machine->size < ir->size)
    return report(model, RULE_ATOMIC_SPLIT, "an atomic access is split", ir, machine, NULL, "");
  // An update that changes nothing may become a load, and one that ignores the old value a store.
  if (point->first != machine && machine_action(machine) == ACTION_STORE)
    return report(model, RULE_ATOMIC_SPLIT, "an atomic update is a separate load and store", ir, point->first,
                  machine, "");
  CacheBits bits = cache_bits_for_atomic(model->target, machine_action(machine), point->scope);
  return point->space == SPACE_LOCAL || cache_has_bits(machine_instr(machine), bits) ||
         report(model, RULE_ATOMIC_BITS, "an atomic access lacks the cache bits of its scope", ir, machine,
                NULL, cache_describe_bits(model->history->trial->verdict->arena, bits));
}

static void find_points(Model *model) {
  const History *history = model->history;
  const GcnAccess *barrier = history->machine;
  assert(barrier);
  for (const RefAccess *ir = history->ir; ir < history->ir_end; ir++) {
    if (!is_atomic(ir) && !is_barrier(ir)) continue;
    SyncPoint point = {ir, NULL, NULL, is_barrier(ir) ? SPACE_LOCAL : location_space(ir->location),
                       scope_of(model, ir)};
    if (is_barrier(ir)) {
      while (barrier < history->machine_end && machine_action(barrier) != ACTION_NONE) barrier++;
      if (barrier < history->machine_end) point.first = point.last = barrier++;
    } else if (point.space != SPACE_PRIVATE && !is_constant(ir)) {
      const char *problem = locate(model, &point);
      if (problem && point.scope >= SCOPE_GROUP)
        trial_skip(history->trial, FAMILY_ATOMICS, ir->instr, problem);
      if (problem) continue;
    }
    if (point.last) VEC_PUSH(history->trial->arena, model->points, point);
  }
}

// The IR access that a machine access stands for, provided that all candidates lie on one side of `cause`.
static const RefAccess *origin_of(const Model *model, const GcnAccess *machine, const RefAccess *cause,
                                  bool before) {
  const Span *span = &model->origins[machine - model->history->machine];
  return span->first && !span->is_unshared && (before ? span->last < cause : span->first > cause) ? span->last
                                                                                                  : NULL;
}

// ---- Orders -------------------------------------------------------------------------------------------

// Whether an access in one space has to complete before one in another starts. Within one cache, accesses
// to the same memory stay in order, and global ones are visible as soon as they are issued.
static bool needs_wait(const Model *model, const Edge *edge, AddressSpace earlier, AddressSpace later) {
  bool has_two_ports = edge->scope == SCOPE_GROUP && target_has(model->target, GPU_TWO_CACHE_PORTS);
  return earlier == SPACE_GLOBAL ? has_two_ports || cache_is_split(model->target, edge->scope)
                                 : later == SPACE_GLOBAL;
}

static bool is_ordered_with(const Edge *edge, const GcnAccess *machine) {
  return !edge->one_space || location_space(machine->location) == edge->point->space;
}

// A function's caller may store to global memory before the call, and load from it afterwards.
static bool orders_caller(const Model *model, const Edge *edge) {
  IrConvention convention = model->history->trial->program->function->convention;
  return (convention == CONVENTION_C || convention == CONVENTION_GFX) &&
         (!edge->one_space || edge->point->space == SPACE_GLOBAL);
}

static bool overtakes_caller(const Model *model, const Edge *edge) {
  const GcnAccess store = {.event = model->history->trial->callers_store};
  return store.event && orders_caller(model, edge) &&
         needs_wait(model, edge, SPACE_GLOBAL, edge->point->space) &&
         !machine_completes_by(&store, edge->point->last->event->issued);
}

// Returns the cache instruction that is issued between two steps, or NULL.
static const GcnAccess *find_control(const Model *model, const CacheControl *control, uint32_t after,
                                     uint32_t before) {
  FOR_EACH (entry, model->controls) {
    const GcnAccess *machine = *entry;
    if (machine->event->issued > after && machine->event->issued < before &&
        str_in_list(machine_instr(machine)->mnemonic, control->names) &&
        cache_has_bits(machine_instr(machine), control->bits))
      return machine;
  }
  return NULL;
}

static const char *describe_control(const Model *model, const CacheControl *control) {
  Trial *trial = model->history->trial;
  return trial_text(trial, "%.*s %s", (int)strcspn(control->names, " "), control->names,
                    cache_describe_bits(trial->arena, control->bits));
}

static bool release_holds(const Model *model, const Edge *edge) {
  const History *history = model->history;
  const GcnAccess *signal = edge->point->last;
  uint32_t deadline = signal->event->issued, last_store = 0;
  for (const GcnAccess *machine = history->machine; machine < history->machine_end; machine++) {
    if (!origin_of(model, machine, edge->cause, true) || !is_ordered_with(edge, machine)) continue;
    AddressSpace space = location_space(machine->location);
    // A load may be delayed to where its value is used: that takes a store, which LLVM would see, to notice.
    bool is_store = machine_kind(machine) & ACCESS_WRITES;
    if (machine->event->issued > deadline && is_store)
      return report(model, RULE_RELEASE_ORDER, "a store is moved past a release", edge->cause, signal,
                    machine, "");
    if (machine->event->issued > deadline || machine_is_scalar(machine)) continue;
    if (needs_wait(model, edge, space, edge->point->space) && !machine_completes_by(machine, deadline))
      return report(model, RULE_RELEASE_WAIT, "a release does not wait for an earlier access", edge->cause,
                    machine, signal, "a wait between the two");
    if (is_store && space == SPACE_GLOBAL) last_store = MAX(last_store, machine->event->issued);
  }
  if (overtakes_caller(model, edge))
    return report(model, RULE_RELEASE_WAIT, "a release does not wait for an earlier access", edge->cause,
                  signal, NULL, "a wait for the caller's stores");
  CacheControl controls[MAX_CACHE_CONTROLS];
  size_t count = last_store || orders_caller(model, edge)
                     ? cache_controls_for(model->target, ACTION_WRITE_BACK, edge->scope, controls)
                     : 0;
  for (const CacheControl *control = controls; control < controls + count; control++) {
    const GcnAccess *write_back = find_control(model, control, last_store, deadline);
    if (!write_back)
      return report(model, RULE_RELEASE_WRITE_BACK, "a release does not write the cache back", edge->cause,
                    signal, NULL, describe_control(model, control));
    if (!machine_completes_by(write_back, deadline))
      return report(model, RULE_RELEASE_WAIT, "a release does not wait for its cache write-back", edge->cause,
                    write_back, signal, "a wait between the two");
  }
  return true;
}

static bool caches_are_fresh(const Model *model, const Edge *edge, const GcnAccess *load, uint32_t deadline) {
  const GcnAccess *signal = edge->point->last;
  CacheControl controls[MAX_CACHE_CONTROLS];
  size_t count = cache_controls_for(model->target, ACTION_INVALIDATE, edge->scope, controls);
  for (const CacheControl *control = controls; control < controls + count; control++) {
    const GcnAccess *early = find_control(model, control, signal->event->issued, deadline);
    if (!early)
      return report(model, RULE_ACQUIRE_INVALIDATE, "an acquire does not invalidate the cache", edge->cause,
                    signal, load, describe_control(model, control));
    if (!signal->event->completed || !find_control(model, control, signal->event->completed, deadline))
      return report(model, RULE_ACQUIRE_WAIT,
                    "an acquire invalidates the cache before its atomic has completed", edge->cause, signal,
                    early, "a wait between the two");
    const GcnAccess *outer = control->after ? find_control(model, &(CacheControl){control->after},
                                                           signal->event->completed, deadline)
                                            : NULL;
    if (outer && edge->scope >= SCOPE_AGENT && !find_control(model, control, outer->event->issued, deadline))
      return report(model, RULE_ACQUIRE_INVALIDATE,
                    "an acquire invalidates the inner cache before the outer one", edge->cause, early, outer,
                    "the other order, so that stale lines cannot come back");
  }
  return true;
}

static bool acquire_holds(const Model *model, const Edge *edge) {
  const History *history = model->history;
  const GcnAccess *signal = edge->point->last;
  bool are_fresh = false;
  for (const GcnAccess *machine = history->machine; machine < history->machine_end; machine++) {
    const RefAccess *origin = origin_of(model, machine, edge->cause, false);
    if (!origin || !is_ordered_with(edge, machine)) continue;
    AddressSpace space = location_space(machine->location);
    // Within a work-group all waves run this code, and LLVM keeps a load scalar only if no store can reach
    // it.
    if (machine_is_scalar(machine) && edge->scope < SCOPE_AGENT) continue;
    if (machine_is_scalar(machine))
      return report(model, RULE_ACQUIRE_SCALAR,
                    "a load after an acquire goes through the scalar cache, which is not invalidated",
                    edge->cause, signal, machine, "a vector load");
    if (machine->event->issued < signal->event->issued)
      return report(model, RULE_ACQUIRE_ORDER, "an access is moved above an acquire", edge->cause, machine,
                    signal, "");
    if (needs_wait(model, edge, edge->point->space, space) &&
        !machine_completes_by(signal, machine->event->issued))
      return report(model, RULE_ACQUIRE_WAIT, "an access does not wait for the acquire before it",
                    edge->cause, signal, machine, "a wait between the two");
    bool may_hit = machine_action(machine) == ACTION_LOAD && space == SPACE_GLOBAL && !is_atomic(origin) &&
                   !(origin->instr->attributes.flags & IR_VOLATILE);
    if (may_hit && !are_fresh && !caches_are_fresh(model, edge, machine, machine->event->issued))
      return false;
    are_fresh |= may_hit;
  }
  return !orders_caller(model, edge) || caches_are_fresh(model, edge, NULL, UINT32_MAX);
}

// Sequential consistency also orders a store before a later load.
static bool total_order_holds(const Model *model, const SyncPoint *load) {
  static const char title[] = "a seq_cst load does not wait for an earlier seq_cst access";
  if (overtakes_caller(model, &(Edge){load->ir, load, load->scope, load->ir->instr->one_address_space}))
    return report(model, RULE_SEQ_CST_WAIT, title, load->ir, load->last, NULL,
                  "a wait for the caller's stores");
  for (const SyncPoint *earlier = model->points.at; earlier < load; earlier++) {
    Edge edge = {load->ir, load, MIN(earlier->scope, load->scope),
                 load->ir->instr->one_address_space || earlier->ir->instr->one_address_space};
    if (earlier->ir->instr->ordering != ORDER_SEQ_CST || edge.scope < SCOPE_GROUP ||
        !is_ordered_with(&edge, earlier->last))
      continue;
    if (needs_wait(model, &edge, earlier->space, load->space) &&
        !machine_completes_by(earlier->last, load->last->event->issued))
      return report(model, RULE_SEQ_CST_WAIT, title, load->ir, earlier->last, load->last,
                    "a wait between the two");
  }
  return true;
}

// A fence takes effect through the atomics and barriers around it; an atomic is its own point.
static bool orders_hold(const Model *model, const RefAccess *cause) {
  enum { SHARE_OF_A_FIRST_LOOK = 16 };
  const History *history = model->history;
  IrOrdering ordering = cause->instr->ordering;
  // In a long loop the later turns give way to instructions that have not been judged at all.
  bool is_repeated = history->trial->tally->instrs[cause->instr->number].judged >> FAMILY_ATOMICS & 1;
  uint64_t cost =
      (uint64_t)(history->machine_end - history->machine) * (is_fence(cause) ? model->points.count : 1);
  if (is_repeated && !history_afford(history, 0, 1)) return true;
  if (!history_afford(history, cost, SHARE_OF_A_FIRST_LOOK))
    return trial_skip(history->trial, FAMILY_ATOMICS, cause->instr, "too many accesses");
  if (is_fence(cause)) trial_judge(history->trial, FAMILY_ATOMICS, cause->instr);
  FOR_EACH (point, model->points) {
    if (point->ir == cause) trial_judge(history->trial, FAMILY_ATOMICS, cause->instr);
    if (point->ir != cause && !is_fence(cause)) continue;
    Edge edge = {cause, point, MIN(scope_of(model, cause), point->scope),
                 cause->instr->one_address_space || point->ir->instr->one_address_space};
    if (edge.scope < SCOPE_GROUP) continue;
    AccessKind kind = is_barrier(point->ir) ? ACCESS_UPDATES : point->ir->kind;
    if (ordering >= ORDER_RELEASE && kind & ACCESS_WRITES && point->ir >= cause &&
        !release_holds(model, &edge))
      return false;
    if (access_acquires(cause) && kind & ACCESS_READS && point->ir <= cause && !acquire_holds(model, &edge))
      return false;
    if (ordering == ORDER_SEQ_CST && point->ir == cause && kind == ACCESS_READS &&
        !total_order_holds(model, point))
      return false;
  }
  return true;
}

static bool asks_for_order(const RefAccess *access) {
  return access->instr->ordering >= ORDER_RELEASE || access_acquires(access);
}

static bool history_is_right(const History *history) {
  Trial *trial = history->trial;
  Model model = {.history = history, .target = &trial->program->target};
  bool has_work = false;
  for (const RefAccess *ir = history->ir; ir < history->ir_end; ir++) {
    if (!is_atomic(ir) && !asks_for_order(ir)) continue;
    has_work = trial_is_single(trial);
    if (!has_work && is_atomic(ir) && scope_of(&model, ir) >= SCOPE_GROUP &&
        location_space(ir->location) != SPACE_PRIVATE && !is_constant(ir))
      trial_skip(trial, FAMILY_ATOMICS, ir->instr, "an atomic that no run of one lane reached");
  }
  if (!has_work) return true;
  index_accesses(&model);
  find_points(&model);
  FOR_EACH (point, model.points) {
    if (point->ir->size && !access_is_right(&model, point)) return false;
    if (!asks_for_order(point->ir)) trial_judge(trial, FAMILY_ATOMICS, point->ir->instr);
  }
  for (const RefAccess *cause = history->ir; cause < history->ir_end && model.points.count; cause++)
    if (asks_for_order(cause) && !orders_hold(&model, cause)) return false;
  return true;
}

bool atomics_check(Trial *trial) { return history_check_each(trial, history_is_right); }
