// Wait counters. The emulator finishes each memory instruction at once; this file tracks what the hardware
// would still have outstanding, and notices a register that is touched too early.
#include "oracle/emu/wave.h"

// Leaves only the newest `kept` events of a queue outstanding.
static void retire_older(Wave *wave, Counter counter, size_t kept) {
  __typeof__(&wave->scoreboard.queues[0]) queue = &wave->scoreboard.queues[counter];
  // Scalar loads return in any order, so only a count of zero says anything about one of them.
  if (queue->count <= kept || (counter == COUNTER_SCALAR && kept)) return;
  size_t finished = queue->count - kept;
  for (size_t i = 0; i < finished; i++) {
    MemoryEvent *event = queue->at[i];
    event->awaits &= ~(1u << counter);
    // The export counter only says that a store has read its registers.
    if (!event->completed && !(event->awaits & ~(1u << COUNTER_EXPORT)))
      event->completed = (uint32_t)wave->trace.count;
  }
  memmove((void *)queue->at, (const void *)(queue->at + finished), kept * sizeof(MemoryEvent *));
  queue->count = kept;
}

// Waits until a counter is at most `allowed`. Before gfx10 a flat access may leave the counter that its data
// does not come through at once, ahead of earlier accesses, and so proves nothing about them.
static void wait_for(Wave *wave, Counter counter, int64_t allowed) {
  if (allowed < 0) return;
  __typeof__(&wave->scoreboard.queues[0]) queue = &wave->scoreboard.queues[counter];
  size_t kept = 0;
  for (; allowed && kept < queue->count; kept++)
    allowed -=
        wave_has(wave, GPU_FLAT_COUNTS_IN_ORDER) || queue->at[queue->count - 1 - kept]->awaits >> counter & 1;
  retire_older(wave, counter, kept);
}

// A counter cannot overflow: the wave stalls until there is room.
static size_t capacity_of(const Wave *wave, Counter counter) {
  const Generation *generation = wave->emulator->generation;
  return counter == COUNTER_EXPORT                             ? 7
         : counter == COUNTER_LDS || counter == COUNTER_SCALAR ? generation->most_lds_accesses
                                                               : generation->most_loads;
}

MemoryEvent *waits_issue(Wave *wave, unsigned counters, unsigned awaits) {
  Arena *arena = wave->emulator->arena;
  MemoryEvent *event = ARENA_NEW(arena, MemoryEvent, 1);
  *event = (MemoryEvent){.statement = wave->current, .issued = (uint32_t)wave->trace.count, .awaits = awaits};
  for (Counter counter = 0; counter < COUNTER_COUNT; counter++) {
    if (!(counters >> counter & 1)) continue;
    retire_older(wave, counter, capacity_of(wave, counter) - 1);
    VEC_PUSH(arena, wave->scoreboard.queues[counter], event);
  }
  return event;
}

void waits_report(Wave *wave, const MemoryEvent *pending, OperandKind file, unsigned reg, const char *verb) {
  MissingWait *first = &wave->emulator->missing_wait;
  // An instruction has read its sources before it starts its own event.
  if (pending->issued == wave->trace.count || first->user) return;
  *first =
      (MissingWait){wave->current, pending->statement, register_name(wave->emulator->arena, file, reg), verb};
}

void waits_check_return(Wave *wave) {
  for (unsigned reg = 0; reg < SCALAR_REGISTERS; reg++)
    waits_check(wave, wave->scoreboard.scalar[reg], OPERAND_SCALAR, reg, "returns");
  for (unsigned reg = 0; reg < VECTOR_REGISTERS; reg++)
    for (int half = 0; half < 2; half++)
      waits_check(wave, wave->scoreboard.vector[reg][half], OPERAND_VECTOR, reg, "returns");
}

// Before gfx12, LDS and scalar memory share one counter. Whatever the scalar loads do, the LDS accesses
// that are left are no more than the count.
static void wait_for_lgkm(Wave *wave, int64_t allowed) {
  wait_for(wave, COUNTER_LDS, allowed);
  wait_for(wave, COUNTER_SCALAR, allowed);
}

void execute_wait_by_modifiers(Wave *wave, const Instr *instr) {
  wait_for(wave, COUNTER_LOAD, instr->modifiers.vmcnt);
  wait_for(wave, COUNTER_EXPORT, instr->modifiers.expcnt);
  wait_for_lgkm(wave, instr->modifiers.lgkmcnt);
}

void waits_enter_function(Wave *wave) {
  for (Counter counter = 0; counter < COUNTER_COUNT; counter++)
    if (counter != COUNTER_STORE) wait_for(wave, counter, 0);
}

void execute_wait_by_number(Wave *wave, const Instr *instr) {
  if (instr->operands[0].kind != OPERAND_INTEGER) return wave_unmodelled(wave, instr, "such an operand");
  const Generation *generation = wave->emulator->generation;
  int64_t counts = instr->operands[0].integer;
  bool is_high = wave_has(wave, GPU_LOADS_COUNT_HIGH);
  if (!counts) return waits_enter_function(wave);
  // Where the count of loads is not at the top, it has its two highest bits there.
  wait_for(wave, COUNTER_LOAD,
           (is_high ? counts >> 10 : (counts & 15) | (counts >> 14 & 3) << 4) & generation->most_loads);
  wait_for(wave, COUNTER_EXPORT, counts >> (is_high ? 0 : 4) & 7);
  wait_for_lgkm(wave, counts >> (is_high ? 4 : 8) & generation->most_lds_accesses);
}

void execute_wait_for_all(Wave *wave, const Instr *instr) {
  (void)instr;
  for (Counter counter = 0; counter < COUNTER_COUNT; counter++) wait_for(wave, counter, 0);
}

static int64_t last_operand(const Instr *instr) { return instr->operands[instr->operand_count - 1].integer; }

void execute_wait_for_one(Wave *wave, const Instr *instr) {
  if (instr->definition->detail < COUNTER_COUNT)
    wait_for(wave, instr->definition->detail, last_operand(instr));
}

void execute_wait_with_lds(Wave *wave, const Instr *instr) {
  wait_for(wave, instr->definition->detail, last_operand(instr) >> 8 & 0x3f);
  wait_for(wave, COUNTER_LDS, last_operand(instr) & 0x3f);
}

void execute_wait_for_lgkm(Wave *wave, const Instr *instr) { wait_for_lgkm(wave, last_operand(instr)); }
