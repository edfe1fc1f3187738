// Instructions: what a mnemonic means, and one line of a listing, decoded.
#pragma once

#include "backend/gpu.h"
#include "oracle/common/atomic.h"
#include "oracle/common/memory.h"

// ---- Operands -----------------------------------------------------------------------------------------

// Named registers follow the numbered SGPRs, and AGPRs follow the VGPRs.
enum {
  SGPR_COUNT = 106,
  REG_VCC = 106,
  REG_TTMP = 108,
  REG_M0 = 124,
  REG_EXEC = 126,
  REG_FLAT_SCRATCH = 128,
  REG_SHARED_BASE = 130,
  REG_PRIVATE_BASE = 132,
  REG_SCC = 134,
  REG_NULL = 136,
  SCALAR_REGISTERS = 138,
  FIRST_AGPR = 256,
  VECTOR_REGISTERS = 512,
};

typedef enum {
  OPERAND_OFF,
  OPERAND_SCALAR,
  OPERAND_VECTOR,
  OPERAND_INTEGER,
  OPERAND_FLOAT,
  OPERAND_EXPRESSION
} OperandKind;

// Which part of a dword an SDWA operand, or a true16 register, names.
typedef enum {
  PART_DWORD,
  PART_BYTE_0,
  PART_BYTE_1,
  PART_BYTE_2,
  PART_BYTE_3,
  PART_WORD_0,
  PART_WORD_1
} Part;

typedef struct {
  OperandKind kind;
  unsigned reg, count;
  Part part;
  bool negate, absolute, sign_extend;
  int64_t integer;
  double real;
  const char *text;
} Operand;

// ---- Modifiers ----------------------------------------------------------------------------------------

// clang-format off
#define MODIFIER_FLAGS(X) \
  X(GLC, "glc") X(SLC, "slc") X(DLC, "dlc") X(SCC, "scc") X(SC0, "sc0") X(SC1, "sc1") X(NT, "nt") \
  X(CLAMP, "clamp") X(OFFEN, "offen") X(ADDR64, "addr64") X(BOUND_CTRL, "bound_ctrl") \
  X(FETCH_INACTIVE, "fi") X(NV, "nv")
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
} Modifiers;

// ---- Definitions --------------------------------------------------------------------------------------

typedef struct {
  enum { VALUE_UNSIGNED, VALUE_SIGNED, VALUE_FLOAT, VALUE_LANE_BIT } kind;
  unsigned bits;
  FloatFormat format;
} ValueType;

enum { MAX_SOURCES = 3, MAX_OPERANDS = 6 };

// The inputs of an ALU operation for one lane. Integers are extended as their type says.
typedef struct {
  i128 a, b, c;
  double x, y, z;            // the same sources, where they are floats
  uint64_t raw[MAX_SOURCES]; // and their bits
  unsigned bits;             // of the first source
  FloatFormat format;        // of the first source
  unsigned lane, detail;
  bool flag; // SCC or the lane's VCC bit coming in; an operation may set it to go out
  bool is_ieee_mode;
  const Modifiers *modifiers;
} Alu;

typedef enum {
  ALU_REVERSED = 1 << 0,    // takes its first two sources in the other order
  ALU_ACCUMULATES = 1 << 1, // its destination is also its last source
  ALU_SCC_NONZERO = 1 << 2,
  ALU_CARRIES = 1 << 3,   // SCC or the carry mask says whether the exact result did not fit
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
  ALU_WRITES_EXEC = 1 << 14, // v_cmpx
  ALU_SAVES_EXEC = 1 << 15,  // s_*_saveexec
  ALU_PACKS = 1 << 16,       // converts each of its two sources, into one half of the result
  ALU_TOWARD_ZERO = 1 << 17,
  ALU_KEEPS_DENORMALS = 1 << 18, // that come in, whatever the mode
} AluFlag;

// A row of ops_int.c or ops_float.c. In `names`, "%" stands for each of `types` in turn.
// `signature` lists the destinations, "=", and the sources, one letter each:
//   t the type that % stands for   u, i 32-bit   U, I 64-bit   s, S 16-bit   y, Y 8-bit (unsigned, signed)
//   h half   b bfloat   f float   d double   m one bit for each lane
typedef struct {
  const char *names, *types, *signature;
  i128 (*integer)(Alu *);
  double (*real)(Alu *);
  unsigned flags, detail;
} AluRow;

typedef enum {
  MEMORY_SCALAR,
  MEMORY_SCALAR_BUFFER,
  MEMORY_FLAT,
  MEMORY_GLOBAL,
  MEMORY_SCRATCH,
  MEMORY_BUFFER,
  MEMORY_LDS
} MemoryPath;
typedef enum {
  ACTION_NONE,
  ACTION_LOAD,
  ACTION_STORE,
  ACTION_ATOMIC,
  ACTION_INVALIDATE,
  ACTION_WRITE_BACK
} MemoryAction;

typedef struct {
  MemoryAction action;
  MemoryPath path;
  unsigned size; // in bytes
  bool is_signed;
  Part part;            // of the register, for the d16 forms
  unsigned pair_stride; // in bytes, for ds_read2 and ds_write2; else 0
  AtomicOperation atomic;
  bool compare_first; // ds_cmpst takes its operands the other way round
} MemoryForm;

typedef struct Wave Wave;
typedef struct Instr Instr;

typedef struct {
  const char *name;
  void (*execute)(Wave *, const Instr *);
  unsigned results; // how many operands, from the first, it writes
  unsigned detail;
  const AluRow *row;
  ValueType result_types[2], source_types[MAX_SOURCES];
  unsigned sources;
  MemoryForm memory;
} Definition;

struct Instr {
  const Definition *definition; // NULL when the instruction is not modelled ...
  const char *mnemonic;         // ... and then this says what is not
  Operand operands[MAX_OPERANDS];
  unsigned operand_count;
  Modifiers modifiers;
  const Instr *partner; // the second half of a VOPD pair
};

// A mnemonic may mean different things with different numbers of operands.
const Definition *isa_find(const char *mnemonic, unsigned operand_count);

const Instr *isa_decode(Arena *arena, const char *text);

// ---- For the files that hold the tables ----

void isa_define(Definition definition, unsigned operand_count);
const char *isa_name(const char *format, ...) PRINTF_LIKE(1);

// Each ends with an empty row.
extern const AluRow isa_integer_rows[], isa_float_rows[];

// A comparison's `detail` has a bit each for less, equal, greater and unordered.
i128 isa_compare_integers(Alu *alu);
i128 isa_compare_floats(Alu *alu);

void control_define_all(void);
void lanes_define_all(void);
void memory_ops_define_all(void);
void waits_define_all(void);
