// Runs a listing on one work-group. The caller sets up each wave's registers, as a convention says.
#pragma once

#include "oracle/common/dispatch.h"
#include "oracle/isa/isa.h"
#include "oracle/isa/listing.h"

// A wave's scratch memory starts here, plus its wave offset.
#define SCRATCH_ADDRESS 0x200000000000ull
#define WAVE_SCRATCH_OFFSET(wave) (((wave) + 1u) << 26)

// Where an access goes that the manuals call undefined.
#define LOST_ADDRESS 0x2f0000000000ull

// A jump here ends the wave: it is the return address of a function that is run alone.
#define RETURN_ADDRESS 0x2ffff0000000ull

// Functions that are not in the listing lie here, each by its number.
#define OUTSIDE_ADDRESS 0x320000000000ull
enum { OUTSIDE_SPACING = 256, OUTSIDE_SIZE = 1 << 30 };

// One memory or cache instruction, from its issue until a wait proves it complete.
typedef struct {
  const Statement *statement;
  uint32_t issued, completed; // steps of its wave; `completed` is 0 until then
  unsigned awaits;            // the counters, one bit each, that have yet to prove it
  unsigned spaces;            // 1 << SPACE_GLOBAL, SPACE_LOCAL or SPACE_PRIVATE for each that it touched
} MemoryEvent;

typedef struct {
  const MemoryEvent *event;
  uint64_t location;
  uint32_t size; // 0 for a cache instruction or a barrier
} GcnAccess;

typedef VEC(GcnAccess) GcnAccessList;

typedef struct {
  const Statement *statement;
  uint64_t exec; // before it ran
} TraceStep;

typedef enum { WAVE_RUNNING, WAVE_AT_BARRIER, WAVE_ENDED, WAVE_RETURNED } WaveState;

typedef struct {
  bool keeps_denormals[2][2]; // [0 for half and double, 1 for float][0 coming in, 1 going out]
  bool is_ieee, clamps_nan;
  bool saturates_overflow; // of halves and minifloats
  Rounding rounding[2];    // [0 for half and double, 1 for float]
} FloatMode;

// The registers that wait for memory, and the queues that the wait counters count.
typedef struct {
  MemoryEvent *scalar[SCALAR_REGISTERS];
  MemoryEvent *vector[VECTOR_REGISTERS][2]; // each half
  MemoryEvent *being_stored[VECTOR_REGISTERS];
  VEC(MemoryEvent *) queues[COUNTER_COUNT];
} Scoreboard;

typedef struct Wave {
  struct Emulator *emulator;
  unsigned index, size;
  WaveState state;
  Statement *current, *next;
  uint32_t scalar[SCALAR_REGISTERS];
  unsigned cluster;                   // the hardware's number for it; 0 in a launch without clusters
  uint32_t *vector[VECTOR_REGISTERS]; // made on first use: see wave_vector
  FloatMode mode;
  bool is_indexing; // after s_set_gpr_idx_on
  Scoreboard scoreboard;
  VEC(TraceStep) trace;
  VEC(bool)
  strays; // for each step, whether its result is no value of the IR; empty unless the caller marks them
  GcnAccessList accesses[MAX_WAVE_SIZE]; // of the lanes that the dispatch watches
} Wave;

typedef enum {
  EMULATOR_FINISHED,
  EMULATOR_UNMODELLED,
  EMULATOR_OUT_OF_FUEL,
  EMULATOR_BAD_JUMP
} EmulatorStatus;

// A register that was touched before a wait covered the memory instruction that it belongs to.
typedef struct {
  const Statement *user, *owner;
  const char *reg, *verb;
} MissingWait;

typedef struct {
  unsigned sgprs, vgprs, agprs;
  const Statement *sgpr_user, *vgpr_user, *agpr_user;
} RegisterUsage;

// Two waves' accesses to one byte of LDS, of which one stores, with no barrier between them.
typedef struct {
  const Statement *first, *second; // NULL when there is none
  unsigned first_wave, second_wave;
  uint32_t address;
} LdsRace;

typedef struct Emulator {
  // Set by the caller.
  Arena *arena;
  Listing *listing;
  const Generation *generation;
  const char *cpu; // as the configuration names it, for where members of a generation differ; may be NULL
  const Dispatch *dispatch;
  Memory memory;
  Map variables;       // name -> address, of what the loader would place
  uint64_t junk_seed;  // what registers start as; 0 means zero
  uint64_t fuel;       // instructions, for each wave
  int rounding_bias;   // an approximate result is the neighbour below (-1), the nearest (0) or the one above
                       // (1)
  bool returns_at_end; // as a shader does, whose results go to an epilog that is appended later
  bool is_bare; // no convention holds: the code may just end, or return to address 0, with loads outstanding
  bool lacks_ecc; // sramecc is off, so a 16-bit load keeps the other half of its register
  bool runs_first_wave_first, tracks_races;
  void (*after_step)(Wave *wave);
  void *step_context;
  void (*call_outside)(Wave *wave, uint64_t number, void *context);
  void *context;

  Wave *waves;
  EmulatorStatus status;
  const char *reason;
  const Statement *stopped_at;
  MissingWait missing_wait; // the first; `user` is NULL when there is none
  LdsRace race;             // the first, if it tracks them
  struct LdsByte *lds_bytes;
  unsigned barriers; // that the group has passed
  RegisterUsage usage;
  bool used_approximation;
  unsigned got_entries, tables;
} Emulator;

// Makes the waves, with junk in their registers and their lanes in EXEC.
void emulator_prepare(Emulator *emulator, Statement *entry);
void emulator_run(Emulator *emulator);

// A vector register, one dword for each lane.
uint32_t *wave_vector(Wave *wave, unsigned reg);

// What a vector register held at the start, unless the caller set it.
uint32_t wave_junk(const Wave *wave, unsigned reg, unsigned lane);

// A stored byte's note in memory says who stored it.
typedef union {
  struct {
    uint32_t step : 21, lane : 6, wave : 5;
  };
  uint32_t note;
} StoreNote;

enum { MAX_WAVE_STEPS = (1 << 21) - 1 };

static inline uint64_t wave_pair(const Wave *wave, unsigned reg) {
  return wave->scalar[reg] | (uint64_t)wave->scalar[reg + 1] << 32;
}
static inline uint64_t wave_exec(const Wave *wave) { return wave_pair(wave, REG_EXEC) & mask64(wave->size); }

static inline void wave_set_pair(Wave *wave, unsigned reg, uint64_t value) {
  wave->scalar[reg] = (uint32_t)value;
  wave->scalar[reg + 1] = (uint32_t)(value >> 32);
}

// Such as "s4", "v7" or "vcc_lo".
const char *register_name(Arena *arena, OperandKind file, unsigned reg);

// The descriptor of scratch memory, without a wave's offset.
void emulator_scratch_resource(uint32_t words[4]);
