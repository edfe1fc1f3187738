// The memory instructions that may be outstanding at one place in a function, and what each instruction
// does to them.
#pragma once

#include "oracle/checks/code.h"
#include "oracle/isa/queues.h"

// Why an outstanding instruction matters.
typedef enum {
  HOLD_RESULT,        // it has yet to write its registers
  HOLD_SOURCE,        // it has yet to read them
  HOLD_FENCED,        // a fence in the IR wants it complete at each barrier
  HOLD_LDS_WRITE,     // nothing says whether a barrier is meant to cover it
  HOLD_SCRATCH_STORE, // whose memory goes with the VGPRs
  HOLD_WAVE_SYNC,     // nothing may be issued behind it
  HOLD_FILL,          // a load to LDS
  HOLD_FIRST_FILL,    // one that found LDS empty, so that an LDS read can only be meant for its data
  // No wait ends these.
  HOLD_EMPTY_LDS,   // no instruction: nothing has been put into LDS since the kernel began
  HOLD_UNPUBLISHED, // a HOLD_LDS_WRITE that was outstanding at the last barrier
} HoldKind;

#define HOLD_FROM_CALLER UINT32_MAX

typedef struct {
  uint16_t first, count; // its registers
  uint8_t halves;
  uint8_t kind, queue;
  uint8_t age;     // how many have joined its queue since, on the path where that is fewest
  uint32_t origin; // the position of the instruction on that path, or HOLD_FROM_CALLER
} Hold;

// In a fixed order, and with no two that differ only in age and origin.
typedef VEC(Hold) Pending;

// What the rules are in one function.
typedef struct {
  const Code *code;
  Traffic *traffic;      // for each of its instructions
  Pending *left_by_call; // for each of its blocks; NULL when it cannot matter
  bool is_entry;         // hardware starts it
  bool follows_abi;      // it waits for its caller's loads, and its caller does not wait for its own
  bool ends_in_epilog;   // it is a shader that leaves its results to the code that follows it
  bool asks_for_release; // its IR sends messages, so a release of VGPRs may be its author's doing
  bool fences_barriers;
} WaitModel;

typedef enum {
  CLASH_NONE,
  CLASH_READ,
  CLASH_WRITE,
  CLASH_SECOND_LOAD,
  CLASH_OTHER_HALF,
  CLASH_SOURCE_WRITE,
  CLASH_RETURN,
  CLASH_BARRIER,
  CLASH_UNPUBLISHED,
  CLASH_RELEASE,
  CLASH_WAVE_SYNC,
  CLASH_FIRST_FILL,
  CLASH_FILL, // only the addresses could tell
  CLASH_COUNT
} Clash;

// An instruction that comes too early.
typedef struct {
  Clash clash;
  Hold hold;
  size_t user;
  unsigned reg;
} Conflict;

typedef VEC(Conflict) Conflicts;

void pending_start(const WaitModel *model, Pending *pending);

// Takes `pending` past the instruction at a position, and adds that one's conflicts with it.
void pending_step(const WaitModel *model, Pending *pending, size_t at, Conflicts *conflicts);

// Returns whether that changed anything.
bool pending_add(Arena *arena, Pending *pending, Hold hold);

// Whether `pending` has the hold, and no older.
bool pending_has(const Pending *pending, const Hold *hold);

void pending_copy(Arena *arena, Pending *to, const Pending *from);

// Drops the holds that can never become `wanted`.
void pending_narrow(Pending *pending, const Hold *wanted);

bool instruction_is_barrier(const Effects *effects);
bool instruction_releases_vgprs(const Effects *effects);
