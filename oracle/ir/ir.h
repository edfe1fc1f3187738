// LLVM IR, as far as the interpreter needs it. The parser is our own, so that the reference shares no code
// with the compiler that it judges, and reads the IR of every release alike.
#pragma once

#include "oracle/common/atomic.h"
#include "oracle/common/memory.h"
#include "support/map.h"

// ---- Types and values ---------------------------------------------------------------------------------

typedef enum {
  TYPE_VOID,
  TYPE_INT,
  TYPE_FLOAT,
  TYPE_POINTER,
  TYPE_VECTOR,
  TYPE_ARRAY,
  TYPE_STRUCT,
  TYPE_OTHER
} IrTypeKind;

// One scalar of a type, and where it lies in memory.
typedef struct {
  const struct IrType *type;
  uint64_t bit_offset;
} IrLeaf;

typedef struct IrType {
  IrTypeKind kind;
  const char *name; // as IR spells it
  unsigned bits;    // of a scalar, or of a whole vector
  FloatFormat format;
  AddressSpace space;
  uint64_t count; // of elements or fields
  const struct IrType *element, **fields;
  uint64_t *field_offsets;
  uint64_t store_size, size, alignment; // in bytes; `size` includes the padding that an array would have
  uint64_t cells;                       // the number of scalars in it
  const IrLeaf *leaves;                 // NULL when values of this type are not modelled
} IrType;

// The cells of a fat buffer pointer, whose kind is TYPE_STRUCT.
enum { FAT_RESOURCE, FAT_OFFSET };

static inline bool ir_is_fat_pointer(const IrType *type) { return type->space == SPACE_FAT_BUFFER; }

typedef enum {
  CELL_DEFINED,
  CELL_ANY_NAN, // a NaN whose sign and payload IR leaves open
  CELL_PLACED,  // a pointer to an object that the compiler places: usable, but its bits mean nothing
  CELL_UNKNOWN, // poison, undef, or otherwise left open. Treating them alike can only lose comparisons.
} CellState;

typedef u128 CellBits __attribute__((aligned(8)));

// One scalar. A value is an array of cells.
typedef struct {
  CellBits bits;
  CellState state;
  union {
    uint32_t object; // what a pointer points into; 0 when that must be found from the address
    float lost; // what rounding took from a product that may be fused, as a share of its leading power of two
  };
} Cell;

static inline Cell cell_of(u128 bits) { return (Cell){.bits = bits}; }
static inline Cell cell_pointer(u128 address, CellState state, uint32_t object) {
  return (Cell){.bits = address, .state = state, .object = object};
}
static inline Cell cell_unknown(void) { return (Cell){.state = CELL_UNKNOWN}; }

// A stretch of the module's text.
typedef struct {
  const char *start, *end;
} IrSpan;

const char *span_text(Arena *arena, IrSpan span);

typedef struct {
  const IrType *type;
  const Cell *constant; // or NULL for a local value
  uint32_t slot;        // of a local value's first cell in its frame
  IrSpan text;          // of the value, without its type
} IrValue;

// ---- Attributes and flags -----------------------------------------------------------------------------

// The constant and the keyword. Instruction flags, parameter attributes and metadata share one mask.
// clang-format off
#define IR_FLAGS(X) \
  X(NUW, "nuw") X(NSW, "nsw") X(NUSW, "nusw") X(EXACT, "exact") X(DISJOINT, "disjoint") X(NNEG, "nneg") \
  X(SAMESIGN, "samesign") X(INBOUNDS, "inbounds") X(VOLATILE, "volatile") X(ATOMIC, "atomic") \
  X(WEAK, "weak") X(NNAN, "nnan") X(NINF, "ninf") X(NSZ, "nsz") X(ARCP, "arcp") X(CONTRACT, "contract") \
  X(AFN, "afn") X(REASSOC, "reassoc") X(FAST, "fast") X(ZEROEXT, "zeroext") X(SIGNEXT, "signext") \
  X(INREG, "inreg") X(NOALIAS, "noalias") X(NOUNDEF, "noundef") X(BYVAL, "byval") X(BYREF, "byref") \
  X(SRET, "sret")  X(NONTEMPORAL, "!nontemporal") X(INVARIANT, "!invariant.load") X(FPMATH, "!fpmath")
// clang-format on

enum {
#define BIT(name, keyword) IR_BIT_##name,
  IR_FLAGS(BIT)
#undef BIT
};

enum {
#define MASK(name, keyword) IR_##name = 1 << IR_BIT_##name,
  IR_FLAGS(MASK)
#undef MASK
};

// Further promises about a pointer, or about what a function does.
typedef enum {
  PROMISE_NOT_NULL = 1 << 0,
  PROMISE_RETURNED = 1 << 1,
  PROMISE_NO_READS = 1 << 2,
  PROMISE_NO_WRITES = 1 << 3,
  PROMISE_NO_RETURN = 1 << 4,
  PROMISE_NO_RECURSION = 1 << 5,
} IrPromise;

// What is promised of a parameter, a result or a loaded value.
typedef struct {
  uint32_t flags, promises;
  uint64_t alignment;        // 0 when none is given
  uint64_t value_alignment;  // the same where it is about the value, and not about an access
  const IrType *pointee;     // of byval, byref and sret
  unsigned excluded_classes; // nofpclass
  bool has_range;
  CellBits range_start, range_end;
} IrAttributes;

typedef enum {
  ORDER_NONE,
  ORDER_UNORDERED,
  ORDER_MONOTONIC,
  ORDER_ACQUIRE,
  ORDER_RELEASE,
  ORDER_ACQ_REL,
  ORDER_SEQ_CST
} IrOrdering;
typedef enum { SCOPE_THREAD, SCOPE_WAVE, SCOPE_GROUP, SCOPE_AGENT, SCOPE_SYSTEM } IrScope;

extern const char *const ir_ordering_names[ORDER_SEQ_CST + 1];
extern const char *const ir_scope_names[SCOPE_SYSTEM + 1];

// ---- Instructions, functions and modules --------------------------------------------------------------

typedef enum {
  OP_UNSUPPORTED,
  OP_ELEMENTWISE, // arithmetic, comparisons, most casts, and once they are bound most intrinsics
  OP_BITCAST,
  OP_SELECT,
  OP_GEP,
  OP_EXTRACT_ELEMENT,
  OP_INSERT_ELEMENT,
  OP_SHUFFLE,
  OP_EXTRACT_VALUE,
  OP_INSERT_VALUE,
  OP_REDUCE,
  OP_LAST_PURE = OP_REDUCE,
  OP_PHI,
  OP_ALLOCA,
  OP_LOAD,
  OP_STORE,
  OP_RMW,
  OP_CMPXCHG,
  OP_FENCE,
  OP_CALL,
  OP_INTRINSIC,
  OP_BRANCH,
  OP_SWITCH,
  OP_RETURN,
  OP_UNREACHABLE,
} IrOpcode;

typedef struct IrBlock IrBlock;
typedef struct IrFunction IrFunction;

typedef struct {
  IrOpcode opcode;
  // The opcode as IR spells it, or the intrinsic without "llvm.", and once it is bound without its types. For
  // OP_UNSUPPORTED, the reason.
  const char *name;
  const IrType *type; // of the result
  uint32_t slot;
  VEC(IrValue) operands;   // of a call: the arguments, then the callee
  VEC(IrBlock *) blocks;   // a branch's targets, a switch's default and cases, a phi's predecessors
  IrAttributes attributes; // the flags, the alignment of an access, and promises about the result
  IrAttributes *argument_attributes;
  const IrType *source_type;           // what a GEP steps through, or what an alloca holds
  const struct IrOperation *operation; // the interpreter binds this for OP_ELEMENTWISE and OP_REDUCE,
  const struct IrIntrinsic *intrinsic; // and this for OP_INTRINSIC
  unsigned detail; // a predicate, an AtomicOperation, an aggregate's first cell, an IrConvention; whether an
                   // alloca starts dead
  IrOrdering ordering, failure_ordering;
  IrScope scope;
  bool one_address_space; // the scope orders only the address space that the instruction touches
  bool is_used;
  uint32_t weight;
  bool is_steering, is_whole_wave, may_part_lanes; // the interpreter marks these: see marks.h
  const char *assembly, *constraints;              // of inline assembly, which is the intrinsic "asm"
  uint32_t number;                                 // among the module's instructions
  IrSpan text, result_name;
} IrInstr;

struct IrBlock {
  const char *name;
  unsigned index;
  VEC(IrInstr) instrs;
  IrSpan text; // with its label
  // ir_find_loops sets the rest.
  unsigned order; // in reverse postorder, from 1
  IrBlock *loop;  // the header of the innermost loop that holds it, or NULL
  IrBlock *outer; // of a header: that of the next loop out,
  unsigned depth; // and the number of loops that hold it
};

typedef struct {
  IrValue value;
  IrAttributes attributes;
  IrSpan text;
} IrParameter;

typedef enum {
  CONVENTION_C,
  CONVENTION_KERNEL,
  CONVENTION_GFX,
  CONVENTION_SHADER,
  CONVENTION_OTHER
} IrConvention;

// A variable or a function. Its place in IrModule.globals, plus one, is its object number.
typedef struct {
  const char *name;
  const IrType *type;
  AddressSpace space;
  Cell address;
  const Cell *initial;           // NULL when the contents are open
  bool is_constant, is_modelled; // the latter: its type and contents could be read
  IrFunction *function;
  IrSpan text;
} IrGlobal;

struct IrFunction {
  const char *name, *convention_name;
  IrConvention convention;
  const IrType *result;
  IrAttributes result_attributes;
  VEC(IrParameter) parameters;
  bool is_variadic, is_internal;
  uint32_t promises;
  bool may_lack_effect;    // it, or a call to it, promises to write no memory
  Map attributes;          // the function's own and its groups'; see ir_attribute
  VEC(IrSpan) annotations; // the names of all attributes and metadata in it, but for IR_FLAGS and conventions
  unsigned required_size[3]; // from !reqd_work_group_size, else zero
  uint32_t float_flags;      // fast-math flags that its attributes put on every operation
  bool flushes[2];           // denormals of half and double [0], and of float and bfloat [1]
  VEC(IrBlock *) blocks;     // none for a declaration
  uint32_t cells;            // in a frame
  unsigned loop_depth;       // the greatest
  bool is_irreducible;
  IrSpan text;
};

// A constant expression. Its cells are unknown until the interpreter has bound the module.
typedef struct {
  IrInstr instr;
  Cell *cells;
} IrExpression;

typedef struct {
  const char *text;
  uint32_t instr_count;
  VEC(IrExpression) expressions; // each after those that it uses
  VEC(IrGlobal *) globals;
  VEC(IrFunction *) functions; // the definitions
  VEC(CellBits) constants;     // integer constants of the code, which make good input data
  bool restricts_aliasing;     // some metadata promises that accesses do not alias
} IrModule;

// `text` should have passed LLVM's verifier. What the parser does not understand becomes OP_UNSUPPORTED.
IrModule *ir_parse(Arena *arena, const char *text);

// Finds a function's natural loops.
void ir_find_loops(Arena *arena, IrFunction *function);

// The number of the line that an instruction starts on.
unsigned ir_line(const IrModule *module, const IrInstr *instr);

// Visits each instruction of a function. `break` leaves only the block.
#define FOR_INSTRS(instr, function)                                                                          \
  FOR_EACH (block_##instr, (function)->blocks)                                                               \
    FOR_EACH (instr, (*block_##instr)->instrs)

// NULL for a constant or a parameter.
const IrInstr *ir_definition_of(const IrFunction *function, const IrValue *value);

// The function that a pointer names, or NULL. `pointer` may be NULL.
IrFunction *ir_function_at(const IrModule *module, const Cell *pointer);

// Whether the module declares a function whose name starts with `prefix`.
bool ir_declares(const IrModule *module, const char *prefix);

// A string attribute's value, what a keyword such as memory(none) has in parentheses, or "". NULL when the
// function lacks the attribute.
static inline const char *ir_attribute(const IrFunction *function, const char *name) {
  return map_find(&function->attributes, name);
}

static inline const IrType *ir_scalar_type(const IrType *type) {
  return type->kind == TYPE_VECTOR ? type->element : type;
}
