// What an instruction does to registers, and where it goes: all that the static checks need. It is known for
// the instructions that are not emulated too.
#pragma once

#include "oracle/isa/isa.h"

// One numbering for all registers: those of operand.h's scalars, the mode, and then the VGPRs and the AGPRs.
enum { REG_MODE = SCALAR_REGISTERS, REG_VECTORS = 256, REG_END = REG_VECTORS + VECTOR_REGISTERS };

typedef enum {
  ROLE_SOURCE,      // of an ALU instruction, and whatever has no other role
  ROLE_RESULT,      // the only role that writes
  ROLE_KEPT,        // a destination that is read too: an accumulator, or one of which lanes or bytes stay
  ROLE_MASK,        // a source with a bit for each lane: a carry, or a select's condition
  ROLE_LANE_SELECT, // of v_readlane and v_writelane
  ROLE_ADDRESS,     // with offsets, resources and samplers
  ROLE_DATA,        // that a store, an atomic or an export sends
} Role;

enum { HALF_LOW = 1, HALF_HIGH = 2, HALF_BOTH = 3 };

// Consecutive registers that an instruction reads or writes. `null` and constants have none.
typedef struct {
  uint16_t first;
  uint8_t count;
  uint8_t role;     // a Role
  uint8_t halves;   // of each register: one alone for v0.l and v0.h, and for the data of a d16 access
  uint8_t position; // among the operands, from 0
  bool is_unseen;   // no operand shows it, so it has no position
  bool is_second;   // of the second half of a VOPD pair
} RegisterUse;

// Finer than a Unit.
typedef enum {
  PIPE_UNKNOWN, // nothing else of the instruction is known then, but its mnemonic
  PIPE_SEQUENCER,
  PIPE_SCALAR_ALU,
  PIPE_VECTOR_ALU,
  PIPE_SCALAR_MEMORY, // s_memtime and the scalar cache's instructions too
  PIPE_BUFFER,
  PIPE_IMAGE,
  PIPE_FLAT,
  PIPE_GLOBAL,
  PIPE_SCRATCH,
  PIPE_LDS,        // every ds_ instruction but the next; see TRAIT_GDS
  PIPE_LDS_DIRECT, // lds_param_load and lds_direct_load under all their names
  PIPE_EXPORT,
} Pipe;

typedef enum {
  TRAIT_RETURNS = 1 << 0,   // a memory instruction or a message whose results arrive later
  TRAIT_TO_LDS = 1 << 1,    // a load whose data goes to LDS, not to registers
  TRAIT_GDS = 1 << 2,       // with `gds`, or of the global wave sync
  TRAIT_SAMPLER = 1 << 3,   // an image instruction that takes a sampler
  TRAIT_MSAA_LOAD = 1 << 4, // image_msaa_load
  TRAIT_BVH = 1 << 5,       // image_bvh*
  TRAIT_MESSAGE = 1 << 6,   // s_sendmsg*
  TRAIT_INDEXED = 1 << 7,   // M0 moves its registers, so they are not all those that are listed
  TRAIT_DUAL = 1 << 8,      // a VOPD pair
  TRAIT_DPP = 1 << 9,
  TRAIT_SDWA = 1 << 10,
  TRAIT_LITERAL = 1 << 11,        // has a constant that is not inline
  TRAIT_SHIFTS_RESULT = 1 << 12,  // SDWA or op_sel puts its result into a part of the register
  TRAIT_TRANSCENDENTAL = 1 << 13, // goes to that pipeline
  TRAIT_DOT = 1 << 14,
  TRAIT_MATRIX = 1 << 15,
  TRAIT_READS_LANE = 1 << 16, // v_readlane and v_readfirstlane
  TRAIT_WRITES_LANE = 1 << 17,
  TRAIT_PERMUTES = 1 << 18,        // v_permlane*
  TRAIT_BRANCH = 1 << 19,          // with a label, whether it is conditional or not
  TRAIT_READS_ZERO_FLAG = 1 << 20, // has execz or vccz as a source
  TRAIT_READS_LDS = 1 << 21,       // has lds_direct as a source, or interpolates from LDS
  TRAIT_UNCOUNTED = 1 << 22, // by the counters of loads, stores and LDS: a prefetch, or an asynchronous copy
} Trait;

typedef struct {
  const char *mnemonic; // without _e32 and its kin; of a pair, the first half's, without "dual_"
  const char *operands; // the rest of the text
  // Its row in the emulator's table, or NULL. The row may be that for another number of operands.
  const Definition *definition, *second_definition;
  Pipe pipe;
  MemoryAction action; // ACTION_NONE for ds_swizzle, ds_bpermute, s_memtime, prefetches and the like
  unsigned traits;
  unsigned literal_count; // of different values, in a vector ALU instruction
  unsigned use_count;
  const RegisterUse *uses;
} Effects;

// Never NULL. The result may point into `text`.
const Effects *effects_decode(Arena *arena, const Generation *generation, unsigned wave_size,
                              const char *text);

#define FOR_USES(use, effects)                                                                               \
  for (const RegisterUse *use = (effects)->uses; use < (effects)->uses + (effects)->use_count; use++)

static inline bool use_writes(const RegisterUse *use) { return use->role == ROLE_RESULT; }
static inline bool use_is_vector(const RegisterUse *use) { return use->first >= REG_VECTORS; }

// Whether they share a register, whichever its halves.
static inline bool uses_overlap(const RegisterUse *a, const RegisterUse *b) {
  return a->first < b->first + b->count && b->first < a->first + a->count;
}

static inline bool pipe_is_vector_memory(Pipe pipe) { return pipe >= PIPE_BUFFER && pipe <= PIPE_SCRATCH; }

// What follows the name of a modifier such as "offset:16" or "vmcnt(0)" and that colon or bracket: "" or a
// blank when it has no value, NULL when it is absent.
const char *effects_modifier(const Effects *effects, const char *name);

// As a listing has it: "v3", "a0", "vcc_lo".
const char *effects_register_name(Arena *arena, unsigned reg);
