// What the files that execute instructions share.
#pragma once

#include "oracle/emu/emulator.h"

// ---- emulator.c ----

// The one exit for an instruction that cannot go on.
void wave_stop(Wave *wave, EmulatorStatus status, const char *reason);
void wave_unmodelled(Wave *wave, const Instr *instr, const char *what);

// Returns whether an operand of a packed 32-bit instruction has a high half of its own. The manuals do not
// say what a constant's is, so only 0 and -1 are modelled, which are the same in both halves by any reading.
bool wave_check_high_half(Wave *wave, const Instr *instr, const Operand *operand);

void wave_jump(Wave *wave, uint64_t address);

// An operand that is the same for all lanes, as `type` reads it.
uint64_t wave_read_scalar(Wave *wave, const Operand *operand, ValueType type);
void wave_write_scalar(Wave *wave, const Operand *operand, unsigned bits, uint64_t value);

// Dword `index` of a vector operand; also notes the use of the register, and checks that it is ready.
const uint32_t *wave_read_vector(Wave *wave, const Operand *operand, unsigned index);
uint32_t *wave_write_vector(Wave *wave, const Operand *operand, unsigned index);

// The same for a load's destination, which an earlier load from the same queue may still be waiting to fill.
uint32_t *wave_load_target(Wave *wave, const Operand *operand, unsigned index, MemoryEvent *load);

static const ValueType TYPE_U32 = {VALUE_UNSIGNED, 32, FLOAT_SINGLE},
                       TYPE_U64 = {VALUE_UNSIGNED, 64, FLOAT_DOUBLE};

static inline bool wave_has(const Wave *wave, GpuSet trait) {
  return gpu_has(wave->emulator->generation, trait);
}

void wave_execute(Wave *wave, const Instr *instr);

#define DECLARE(name) void execute_##name(Wave *wave, const Instr *instr);
ISA_EXECUTORS(DECLARE)
#undef DECLARE

// ---- lanes.c ----

// Moves `values` between lanes as the DPP modifiers say. Returns the lanes that are to be written.
uint64_t lanes_apply_dpp(const Wave *wave, const Modifiers *modifiers, uint64_t *values);

// ---- memory_ops.c ----

// Adds an event that has no address to the accesses of every watched lane.
void memory_ops_record_for_wave(Wave *wave, MemoryEvent *event);

// ---- races.c ----

void races_note(Wave *wave, uint64_t location, unsigned size, MemoryAction action);

// ---- waits.c ----

// Starts an event on the queues of `counters`; those of `awaits` are the ones that can prove it complete.
MemoryEvent *waits_issue(Wave *wave, unsigned counters, unsigned awaits);

void waits_report(Wave *wave, const MemoryEvent *pending, OperandKind file, unsigned reg, const char *verb);

// Reports a missing wait if `pending` has not completed.
static inline void waits_check(Wave *wave, const MemoryEvent *pending, OperandKind file, unsigned reg,
                               const char *verb) {
  if (pending && !pending->completed) waits_report(wave, pending, file, reg, verb);
}

// A function starts by waiting for all but stores.
void waits_enter_function(Wave *wave);

// Checks that a function leaves no load for its caller to wait for.
void waits_check_return(Wave *wave);
