#include "oracle/checks/pending.h"

enum {
  // "It is possible for load-data to be written to VGPRs out-of-order" (RDNA 4, 5.7.1). RDNA 3's manual has
  // that sentence too, but LLVM and Mesa both rely on the order there, for loads of one kind.
  GPU_LOADS_WRITE_IN_ORDER = GPUS_UNTIL(GFX11),
  GPU_WAVE_SYNC_RUNS_ALONE = GPUS(GFX90A, GFX942), // CDNA 3, 11.4
  GPU_COUNTS_IMAGES_APART = GPUS_ONLY(GFX12),
  // A returning 16-bit load may put back the other half's old value. LLVM calls this d16-write-vgpr32.
  GPU_HALF_LOADS_WRITE_BOTH = GPUS_UNTIL(GFX11),
};

// ---- Sets ---------------------------------------------------------------------------------------------

static uint64_t key_of(const Hold *hold) {
  return (uint64_t)hold->first << 48 | (uint64_t)hold->count << 32 | (unsigned)hold->halves << 16 |
         (unsigned)hold->kind << 8 | hold->queue;
}

// Returns whether it is there; `place` is where it belongs.
static bool find(const Pending *pending, const Hold *hold, size_t *place) {
  size_t low = 0, high = pending->count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (key_of(&pending->at[middle]) < key_of(hold))
      low = middle + 1;
    else
      high = middle;
  }
  *place = low;
  return low < pending->count && key_of(&pending->at[low]) == key_of(hold);
}

bool pending_has(const Pending *pending, const Hold *hold) {
  size_t place;
  return find(pending, hold, &place) && pending->at[place].age <= hold->age;
}

bool pending_add(Arena *arena, Pending *pending, Hold hold) {
  size_t place;
  if (!find(pending, &hold, &place)) {
    VEC_PUSH(arena, *pending, hold);
    memmove(&pending->at[place + 1], &pending->at[place], (pending->count - 1 - place) * sizeof hold);
  } else if (pending->at[place].age <= hold.age) {
    return false;
  }
  pending->at[place] = hold;
  return true;
}

void pending_copy(Arena *arena, Pending *to, const Pending *from) {
  to->count = 0;
  FOR_EACH (hold, *from) VEC_PUSH(arena, *to, *hold);
}

#define KEEP_IF(pending, hold, condition)                                                                    \
  do {                                                                                                       \
    size_t kept = 0;                                                                                         \
    FOR_EACH (hold, *(pending))                                                                              \
      if (condition) (pending)->at[kept++] = *hold;                                                          \
    (pending)->count = kept;                                                                                 \
  } while (0)

void pending_narrow(Pending *pending, const Hold *wanted) {
  KEEP_IF(pending, hold,
          key_of(hold) == key_of(wanted) ||
              (hold->kind == HOLD_EMPTY_LDS && wanted->kind == HOLD_FIRST_FILL) ||
              (hold->kind == HOLD_LDS_WRITE && wanted->kind == HOLD_UNPUBLISHED));
}

void pending_start(const WaitModel *model, Pending *pending) {
  static const Hold callers_loads[] = {
      {0, SGPR_COUNT, HALF_BOTH, HOLD_RESULT, QUEUE_SCALAR, 0, HOLD_FROM_CALLER},
      {REG_VECTORS, VECTOR_REGISTERS, HALF_BOTH, HOLD_RESULT, QUEUE_LOAD, 0, HOLD_FROM_CALLER},
      {REG_VECTORS, VECTOR_REGISTERS, HALF_BOTH, HOLD_RESULT, QUEUE_LDS, 0, HOLD_FROM_CALLER},
      {REG_VECTORS, VECTOR_REGISTERS, HALF_BOTH, HOLD_RESULT, QUEUE_SAMPLE, 0, HOLD_FROM_CALLER},
      {REG_VECTORS, VECTOR_REGISTERS, HALF_BOTH, HOLD_RESULT, QUEUE_BVH, 0, HOLD_FROM_CALLER},
  };
  Arena *arena = model->code->scratch;
  // A hand-written fragment under a plain label need not have the whole prologue.
  if (model->follows_abi &&
      listing_declares_function(model->code->flow->listing, model->code->function->name))
    FOR_ARRAY (hold, callers_loads)
      if ((hold->queue != QUEUE_SAMPLE && hold->queue != QUEUE_BVH) ||
          target_has(&model->code->target, GPU_COUNTS_IMAGES_APART))
        pending_add(arena, pending, *hold);
  if (model->is_entry)
    pending_add(arena, pending, (Hold){.kind = HOLD_EMPTY_LDS, .origin = HOLD_FROM_CALLER});
}

// ---- Instructions -------------------------------------------------------------------------------------

// The instruction that is being passed.
typedef struct {
  const WaitModel *model;
  size_t at;
  const Effects *effects;
  const Traffic *traffic;
  const FlowBlock *ended; // the block that it is the last of, or NULL
  bool is_barrier, is_trusted;
} Step;

bool instruction_is_barrier(const Effects *effects) {
  return effects->pipe != PIPE_UNKNOWN && effects->pipe <= PIPE_SCALAR_ALU && effects->mnemonic[3] == 'a' &&
         str_in_list(effects->mnemonic, "s_barrier s_barrier_signal s_barrier_signal_isfirst");
}

bool instruction_releases_vgprs(const Effects *effects) {
  return effects->traits & TRAIT_MESSAGE && !(effects->traits & TRAIT_RETURNS) &&
         (strstr(effects->operands, "MSG_DEALLOC_VGPRS") ||
          str_in_list(effects->operands, "3 0x3 sendmsg(3)"));
}

static bool is_lds_access(const Effects *effects) {
  return effects->pipe == PIPE_LDS && effects->action && !(effects->traits & TRAIT_GDS);
}

static bool step_has(const Step *step, GpuSet trait) { return target_has(&step->model->code->target, trait); }

// ---- Conflicts ----------------------------------------------------------------------------------------

// Whether a load's result is sure to arrive after an earlier one's, or beside it.
static bool lands_behind(const Step *step, const Hold *hold, const RegisterUse *use) {
  if ((step->traffic->joins & ~QUEUES_READING_LATE) != 1 << hold->queue || hold->queue == QUEUE_SCALAR)
    return false;
  return !(QUEUES_VECTOR_LOAD >> hold->queue & 1) || step_has(step, GPU_LOADS_WRITE_IN_ORDER) ||
         !(hold->halves & use->halves);
}

static Clash clash_over_register(const Step *step, const Hold *hold, const RegisterUse *use) {
  bool shares_half = hold->halves & use->halves;
  if (!use_writes(use)) return hold->kind == HOLD_RESULT && shares_half ? CLASH_READ : CLASH_NONE;
  if (hold->kind == HOLD_SOURCE) {
    // A load's data cannot be back before the stores ahead of it have left.
    bool is_behind = hold->queue == QUEUE_DATA_READ && step->traffic->joins & 1 << QUEUE_LOAD &&
                     step_has(step, GPU_STORES_READ_LATE);
    return is_behind ? CLASH_NONE : CLASH_SOURCE_WRITE;
  }
  if (lands_behind(step, hold, use)) return CLASH_NONE;
  if (shares_half) return step->traffic->joins ? CLASH_SECOND_LOAD : CLASH_WRITE;
  return step_has(step, GPU_HALF_LOADS_WRITE_BOTH) ? CLASH_OTHER_HALF : CLASH_NONE;
}

// Whether the code that runs next takes it that nothing is outstanding.
static bool hands_over(const Step *step, const Hold *hold) {
  if (hold->kind != HOLD_RESULT && hold->kind != HOLD_SOURCE) return false;
  if (step->ended->exit == FLOW_RETURN) return step->model->follows_abi;
  return step->model->ends_in_epilog && step->ended->exit == FLOW_END && hold->kind == HOLD_RESULT &&
         !str_after(step->effects->mnemonic, "s_endpgm");
}

static Clash find_clash(const Step *step, const Hold *hold, unsigned *reg) {
  const Effects *effects = step->effects;
  bool reads_lds = effects->action == ACTION_LOAD && is_lds_access(effects) && !step->is_trusted;
  switch (hold->kind) {
  case HOLD_RESULT:
  case HOLD_SOURCE: break;
  case HOLD_FENCED: return step->is_barrier && !step->is_trusted ? CLASH_BARRIER : CLASH_NONE;
  case HOLD_SCRATCH_STORE:
    return instruction_releases_vgprs(effects) && !step->model->asks_for_release ? CLASH_RELEASE : CLASH_NONE;
  case HOLD_WAVE_SYNC: return step->traffic->waits ? CLASH_NONE : CLASH_WAVE_SYNC;
  case HOLD_FILL: return reads_lds ? CLASH_FILL : CLASH_NONE;
  case HOLD_FIRST_FILL: return reads_lds ? CLASH_FIRST_FILL : CLASH_NONE;
  case HOLD_UNPUBLISHED: return reads_lds ? CLASH_UNPUBLISHED : CLASH_NONE;
  default: return CLASH_NONE;
  }
  FOR_USES (use, effects) {
    if (use->first >= hold->first + hold->count || hold->first >= use->first + use->count) continue;
    Clash clash = clash_over_register(step, hold, use);
    if (clash) return *reg = MAX(use->first, hold->first), clash;
  }
  return CLASH_NONE;
}

// ---- What an instruction ends -------------------------------------------------------------------------

static bool outlasts_wait(const Step *step, const Hold *hold) {
  const uint8_t *counts = step->traffic->counts;
  if (hold->kind >= HOLD_EMPTY_LDS) return true;
  // A store or a GDS instruction that is complete has read its registers.
  if (hold->queue == QUEUE_DATA_READ &&
      !counts[step->model->code->effects[hold->origin]->pipe == PIPE_LDS ? QUEUE_GDS : QUEUE_LOAD])
    return false;
  return hold->age < counts[hold->queue];
}

static bool outlasts_aging(const Step *step, Hold *hold) {
  return hold->kind >= HOLD_EMPTY_LDS || !(step->traffic->ages >> hold->queue & 1) ||
         ++hold->age < queues_capacity(step->model->code->target.generation, hold->queue);
}

// Whether LDS may hold data after the instruction that no load to LDS of this wave has brought.
static bool fills_lds(const Step *step) {
  const Effects *effects = step->effects;
  return effects->pipe == PIPE_UNKNOWN || step->is_barrier ||
         ((effects->pipe == PIPE_LDS || effects->pipe == PIPE_FLAT) && effects->action > ACTION_LOAD);
}

static void pass_barrier(const Step *step, Pending *pending) {
  KEEP_IF(pending, hold, hold->kind != HOLD_UNPUBLISHED);
  size_t place;
  if (find(pending, &(Hold){.kind = HOLD_LDS_WRITE, .queue = QUEUE_LDS}, &place))
    pending_add(step->model->code->scratch, pending,
                (Hold){.kind = HOLD_UNPUBLISHED, .queue = QUEUE_LDS, .origin = pending->at[place].origin});
}

// A barrier answers a signal before it completes (LLVM pull request 157843).
static bool is_answer_of_barrier(const Step *step, const Hold *hold) {
  if (hold->kind != HOLD_RESULT) return false;
  const Effects *origin = step->model->code->effects[hold->origin];
  return str_equal(origin->mnemonic, "s_barrier_signal_isfirst") &&
         str_equal(origin->operands, step->effects->operands);
}

static void pass(const Step *step, Pending *pending) {
  const Effects *effects = step->effects;
  if (step->traffic->ages) KEEP_IF(pending, hold, outlasts_aging(step, hold));
  if (fills_lds(step)) KEEP_IF(pending, hold, hold->kind != HOLD_EMPTY_LDS && hold->kind != HOLD_FIRST_FILL);
  if (step->is_barrier) pass_barrier(step, pending);
  if (effects->pipe == PIPE_SEQUENCER && str_equal(effects->mnemonic, "s_barrier_wait"))
    KEEP_IF(pending, hold, !is_answer_of_barrier(step, hold));

  // The trap of llvm.trap does not come back.
  if (effects->pipe == PIPE_SEQUENCER && effects->operands[0] == '2' &&
      str_equal(effects->mnemonic, "s_trap"))
    pending->count = 0;
}

// A callee waits for all but stores.
static void pass_call(const Step *step, Pending *pending) {
  static const Pending nothing;
  const WaitModel *model = step->model;
  const Pending *left = model->left_by_call ? &model->left_by_call[flow_index(step->ended)] : &nothing;
  Hold own = {0};
  FOR_EACH (hold, *pending)
    if (hold->kind == HOLD_SCRATCH_STORE) own = *hold;
  pending->count = 0;
  FOR_EACH (hold, *left) {
    if (hold->origin != HOLD_FROM_CALLER)
      pending_add(model->code->scratch, pending, *hold);
    else if (own.kind)
      own.age += hold->age, pending_add(model->code->scratch, pending, own);
  }
}

// ---- What it begins -----------------------------------------------------------------------------------

static void hold_registers(const Step *step, Pending *pending, Queue queue) {
  const Effects *effects = step->effects;
  bool reads_late = QUEUES_READING_LATE >> queue & 1;
  FOR_USES (use, effects) {
    // Exports and GDS instructions read EXEC late too, and the latter their address.
    bool is_read_late =
        use->role == ROLE_DATA || (!pipe_is_vector_memory(effects->pipe) && !use_writes(use) &&
                                   (use_is_vector(use) || use->first == REG_EXEC));
    if (reads_late ? is_read_late : use_writes(use))
      pending_add(step->model->code->scratch, pending,
                  (Hold){use->first, use->count, use->halves, reads_late ? HOLD_SOURCE : HOLD_RESULT, queue,
                         .origin = (uint32_t)step->at});
  }
}

static void hold_memory(const Step *step, Pending *pending, HoldKind kind, Queue queue) {
  pending_add(step->model->code->scratch, pending,
              (Hold){.kind = kind, .queue = queue, .origin = (uint32_t)step->at});
}

static void issue(const Step *step, Pending *pending) {
  const Effects *effects = step->effects;
  const WaitModel *model = step->model;
  QueueSet joins = step->traffic->joins;
  size_t count = pending->count;
  bool is_copy = joins & QUEUES_COPYING, is_fill = is_copy || effects->traits & TRAIT_TO_LDS;
  if (is_fill) KEEP_IF(pending, hold, hold->kind != HOLD_EMPTY_LDS);
  // The waits for an asynchronous copy are written in the IR, and are not the compiler's to add.
  if (step->is_trusted || (is_copy && model->code->module)) return;
  if (pending->count < count) hold_memory(step, pending, HOLD_FIRST_FILL, (Queue)__builtin_ctz(joins));
  if (is_fill) hold_memory(step, pending, HOLD_FILL, (Queue)__builtin_ctz(joins));
  for (unsigned rest = joins; rest; rest &= rest - 1)
    hold_registers(step, pending, (Queue)__builtin_ctz(rest));
  if (model->fences_barriers && is_lds_access(effects)) hold_memory(step, pending, HOLD_FENCED, QUEUE_LDS);
  if (!model->code->module && is_lds_access(effects) && effects->action != ACTION_LOAD)
    hold_memory(step, pending, HOLD_LDS_WRITE, QUEUE_LDS);
  // Waves that share their first-level cache see each other's accesses in order.
  if (model->fences_barriers && model->code->target.group_spans_caches && effects->pipe == PIPE_GLOBAL &&
      (effects->action == ACTION_STORE || effects->action == ACTION_ATOMIC))
    hold_memory(step, pending, HOLD_FENCED, (Queue)__builtin_ctz(joins));
  if (effects->traits & TRAIT_GDS && step_has(step, GPU_WAVE_SYNC_RUNS_ALONE) &&
      str_after(effects->mnemonic, "ds_gws_"))
    hold_memory(step, pending, HOLD_WAVE_SYNC, QUEUE_GDS);
  if (effects->pipe == PIPE_SCRATCH && joins & 1 << QUEUE_STORE)
    hold_memory(step, pending, HOLD_SCRATCH_STORE, QUEUE_STORE);
}

void pending_step(const WaitModel *model, Pending *pending, size_t at, Conflicts *conflicts) {
  const Code *code = model->code;
  const FlowBlock *block = code->flow->block_of[at];
  const Traffic *traffic = &model->traffic[at - code->function->first];
  // The compiler does not look into inline assembly, whose waits are its author's business.
  Step step = {model,
               at,
               code->effects[at],
               traffic,
               at + 1 == block->end ? block : NULL,
               instruction_is_barrier(code->effects[at]),
               code->module && code->flow->listing->statements.at[at].is_inline_asm};
  if (traffic->waits) KEEP_IF(pending, hold, outlasts_wait(&step, hold));
  FOR_EACH (hold, *pending) {
    unsigned reg = hold->first;
    Clash clash = find_clash(&step, hold, &reg);
    if (clash) VEC_PUSH(code->scratch, *conflicts, (Conflict){clash, *hold, at, reg});
  }
  if (pending->count) pass(&step, pending);
  if (step.ended && block->exit == FLOW_CALL) pass_call(&step, pending);
  if (traffic->joins) issue(&step, pending);
  if (!step.ended || block->successor_count) return;
  FOR_EACH (hold, *pending)
    if (hands_over(&step, hold))
      VEC_PUSH(code->scratch, *conflicts, (Conflict){CLASH_RETURN, *hold, at, hold->first});
}
