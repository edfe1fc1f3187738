// One thread's memory accesses, as IR made them and as the machine code did.
#pragma once

#include "oracle/checks/checks.h"

typedef struct {
  Trial *trial;
  unsigned thread;
  const RefAccess *ir, *ir_end;
  const GcnAccess *machine, *machine_end;
  uint64_t *work; // that has gone into comparing accesses with each other
} History;

// Adds to the work, and returns whether it is still within `share` times what a history is allowed.
bool history_afford(const History *history, uint64_t comparisons, unsigned share);

// What a check has noted about each byte, so that it need not compare each access with every other.
typedef struct {
  Arena *arena;
  size_t entry_size;
  Map pages;
  uint64_t recent_number;
  char *recent;
} ByteTable;

// An entry starts as zero.
void *byte_table_at(ByteTable *table, uint64_t location);

// Calls `check` for each thread that the trial watched, until one fails.
bool history_check_each(Trial *trial, bool (*check)(const History *));

static inline const Instr *machine_instr(const GcnAccess *access) {
  return access->event->statement->decoded;
}
static inline MemoryAction machine_action(const GcnAccess *access) {
  return machine_instr(access)->definition->memory.action;
}
static inline bool machine_is_scalar(const GcnAccess *access) {
  return machine_instr(access)->definition->memory.path <= MEMORY_SCALAR_BUFFER;
}

// ACCESS_FENCE for what has no address.
static inline AccessKind machine_kind(const GcnAccess *access) {
  return !access->size                            ? ACCESS_FENCE
         : machine_action(access) == ACTION_LOAD  ? ACCESS_READS
         : machine_action(access) == ACTION_STORE ? ACCESS_WRITES
                                                  : ACCESS_UPDATES;
}

static inline bool accesses_overlap(const RefAccess *ir, const GcnAccess *machine) {
  return !ir->is_placed && ir->location < machine->location + machine->size &&
         machine->location < ir->location + ir->size;
}

// Whether a wait had proved `access` complete by the time of a step.
static inline bool machine_completes_by(const GcnAccess *access, uint32_t step) {
  return access->event->completed && access->event->completed <= step;
}

// Reports that the machine code for an IR access breaks an ordering rule. The culprits may be NULL.
Finding *history_report(const History *history, Rule rule, const char *title, const RefAccess *ir,
                        const GcnAccess *first, const GcnAccess *second);
