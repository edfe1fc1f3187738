// Instructions: what a mnemonic means, and one line of a listing, decoded.
#pragma once

#include "backend/gpu.h"
#include "oracle/common/conversion.h"
#include "oracle/common/memory.h"
#include "oracle/isa/memory_form.h"

// ---- Modifiers ----------------------------------------------------------------------------------------

// clang-format off
#define MODIFIER_FLAGS(X) \
  X(GLC, "glc") X(SLC, "slc") X(DLC, "dlc") X(SCC, "scc") X(SC0, "sc0") X(SC1, "sc1") X(NT, "nt") \
  X(CLAMP, "clamp") X(OFFEN, "offen") X(ADDR64, "addr64") X(BOUND_CTRL, "bound_ctrl") \
  X(FETCH_INACTIVE, "fi") X(NV, "nv") X(SCALE_OFFSET, "scale_offset")
// clang-format on

enum {
#define BIT(name, keyword) MOD_BIT_##name,
  MODIFIER_FLAGS(BIT)
#undef BIT
};

enum {
#define MASK(name, keyword) MOD_##name = 1 << MOD_BIT_##name,
  MODIFIER_FLAGS(MASK)
#undef MASK
};

typedef enum { UNUSED_PAD, UNUSED_SEXT, UNUSED_PRESERVE } UnusedBits;
typedef enum { CACHE_CU, CACHE_SE, CACHE_DEV, CACHE_SYS } CacheScope;
typedef enum {
  COUNTER_LOAD,
  COUNTER_STORE,
  COUNTER_LDS,
  COUNTER_SCALAR,
  COUNTER_EXPORT,
  COUNTER_SAMPLE,
  COUNTER_COUNT
} Counter;

typedef struct {
  uint32_t flags;
  int64_t offset, offset0, offset1, table;   // `table` is bitop3's
  int64_t op_sel, op_sel_hi, neg_lo, neg_hi; // one bit for each source; op_sel_hi is -1 when not given
  int64_t multiply, divide;
  bool is_sdwa;
  UnusedBits unused;
  const char *dpp; // the lane pattern's name, or NULL
  int64_t dpp_argument, row_mask, bank_mask;
  const char *temporal; // gfx12's th:, or ""
  CacheScope scope;
  int64_t vmcnt, lgkmcnt, expcnt; // -1 when not given
  StringList own;                 // those that only some instructions have, as written; see isa_modifier
} Modifiers;

// ---- Definitions --------------------------------------------------------------------------------------

typedef struct {
  enum {
    VALUE_UNSIGNED,
    VALUE_SIGNED,
    VALUE_FLOAT,
    VALUE_LANE_BIT,
    VALUE_INTEGER_PAIR,
    VALUE_FLOAT_PAIR
  } kind;
  unsigned bits;
  FloatFormat format;
} ValueType;

enum { MAX_SOURCES = 3, MAX_OPERANDS = 6 };

// The part of the GPU that an instruction goes to.
typedef enum {
  UNIT_SEQUENCER, // branches, waits, barriers and messages
  UNIT_SCALAR_ALU,
  UNIT_VECTOR_ALU,
  UNIT_SCALAR_MEMORY,
  UNIT_VECTOR_MEMORY,
  UNIT_LDS,
  UNIT_COUNT
} Unit;

// What an instruction reads and writes without an operand that shows it.
typedef enum {
  READS_EXEC = 1 << 0,
  READS_VCC = 1 << 1,
  READS_SCC = 1 << 2,
  READS_M0 = 1 << 3,
  READS_MODE = 1 << 4,
  WRITES_EXEC = 1 << 5,
  WRITES_SCC = 1 << 6,
  WRITES_M0 = 1 << 7,
  WRITES_MODE = 1 << 8,
  KEEPS_LANES = 1 << 9, // of its destination that are active, so it reads that too
} Unseen;

// The ways to execute an instruction. The emulator has a function execute_NAME for each.
// clang-format off
#define ISA_EXECUTORS(X) \
  X(scalar_alu) X(vector_alu) X(convert) X(sum_distances) \
  X(nothing) X(pace) X(end_program) X(trap) X(halt) X(call) X(send_message) X(barrier) X(branch) \
  X(add_pc) X(get_pc) X(set_pc) X(swap_pc) X(get_register) X(set_register) X(set_mode_field) \
  X(set_index) X(stop_indexing) X(move_relative) \
  X(read_lane) X(write_lane) X(swap) X(permute_rows) X(move_pair) X(permute_through_lds) \
  X(swap_rows) X(swizzle) \
  ISA_MEMORY_EXECUTORS(X) \
  X(wait_by_modifiers) X(wait_by_number) X(wait_for_one) X(wait_with_lds) X(wait_for_lgkm) X(wait_for_all)
// clang-format on

typedef enum {
#define CONSTANT(name) EXECUTOR_##name,
  ISA_EXECUTORS(CONSTANT)
#undef CONSTANT
} Executor;

// A branch's `detail`.
enum { BRANCH_ALWAYS = 0, BRANCH_IF_SCC = 2, BRANCH_IF_VCC = 4, BRANCH_IF_EXEC = 6, BRANCH_IS_ZERO = 1 };

// The `detail` of the instructions that index registers.
enum { INDEX_SETS_OFFSET = 1, INDEX_SETS_OPERANDS = 2 };
enum { RELATIVE_DESTINATION = 1, RELATIVE_SOURCE = 2, RELATIVE_BY_HALVES = 4, RELATIVE_SWAP = 8 };

enum { LANES_IN_ROW = 16, MODE_DENORMALS_SHIFT = 4 };

typedef struct AluOperation AluOperation; // see alu_operation.h

typedef enum {
  ALU_REVERSED = 1 << 0,    // takes its first two sources in the other order
  ALU_ACCUMULATES = 1 << 1, // its destination is also its last source
  ALU_SCC_NONZERO = 1 << 2,
  ALU_CARRIES = 1 << 3,   // SCC or the carry mask says whether the result did not fit its 32 bits
  ALU_SETS_FLAG = 1 << 4, // SCC or the mask gets Alu.flag
  ALU_READS_SCC = 1 << 5,
  ALU_READS_VCC = 1 << 6,
  ALU_PACKED = 1 << 7,     // works on both halves of each operand
  ALU_KEEPS_HIGH = 1 << 8, // a 16-bit result leaves the high half alone even on gfx9
  ALU_FLUSHES = 1 << 9,    // denormals, whatever the mode
  ALU_APPROXIMATE = 1 << 10,
  ALU_SATURATES = 1 << 11, // as if it had the clamp modifier
  ALU_MIXED = 1 << 12,     // op_sel_hi says which sources are halves
  ALU_WRITES_HIGH = 1 << 13,
  ALU_WRITES_EXEC = 1 << 14, // v_cmpx, and s_*_wrexec
  ALU_SAVES_EXEC = 1 << 15,  // EXEC is its last source, and gets the result
  ALU_PACKS = 1 << 16,       // converts each of its two sources, into one half of the result
  ALU_TOWARD_ZERO = 1 << 17,
  ALU_KEEPS_DENORMALS = 1 << 18, // that come in, whatever the mode
  ALU_TO_EVEN = 1 << 20,         // whatever the rounding mode
  ALU_INTERPOLATES =
      1 << 21, // its first source is that of lane `detail` of the quad; with 1, its last is lane 0's
  ALU_MIXES_BFLOATS = 1 << 22, // where ALU_MIXED has halves
} AluFlag;

// A row of one of the ops_*.c. In `names`, "%" stands for each of `types` in turn.
// `signature` lists the destinations, "=", and the sources, one letter each:
//   t the type that % stands for   u, i 32-bit   U, I 64-bit   s, S 16-bit   y, Y 8-bit (unsigned, signed)
//   h half   b bfloat   f float   d double   m one bit for each lane
//   p, H, B a pair of 16-bit integers, halves or bfloats, which op_sel and op_sel_hi pick
// `gpus` are those that have the operation under any of its names; table_gpus.c narrows them for each.
typedef struct {
  GpuSet gpus;
  const char *names, *types, *signature;
  const AluOperation *operation;
  unsigned flags, detail;
} AluRow;

typedef struct Instr Instr;

typedef struct {
  const char *name;
  GpuSet gpus;
  Unit unit;
  unsigned unseen;
  Executor executor;
  unsigned results; // how many operands, from the first, it writes
  unsigned detail;
  const AluRow *row;
  ValueType result_types[2], source_types[MAX_SOURCES];
  unsigned sources;
  MemoryForm memory;
  const char *own_modifiers; // the names of those that it takes beyond the common ones, or NULL
  const Conversion *conversion;
  const void *origin; // the row that it was made from, unless it is of memory or matrices
} Definition;

struct Instr {
  const Definition *definition; // NULL when the instruction is not modelled ...
  const char *mnemonic;         // ... and then this says what is not
  Operand operands[MAX_OPERANDS];
  unsigned operand_count;
  bool is_short; // its encoding has 32 bits, and so leaves room for a literal of 64
  Modifiers modifiers;
  const Instr *partner; // the second half of a VOPD pair
};

// A mnemonic may mean different things with different numbers of operands.
const Definition *isa_find(const char *mnemonic, unsigned operand_count);

typedef VEC(const Definition *) DefinitionList;
DefinitionList isa_definitions(void);

const Instr *isa_decode(Arena *arena, const char *text);

// What follows the colon of one of an instruction's own modifiers: "" when it has none, NULL when it is
// absent.
const char *isa_modifier(const Instr *instr, const char *name);
