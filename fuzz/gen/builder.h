// The state of a program that is being written, and what the operations write it with.
#pragma once

#include "fuzz/gen/input.h"
#include "oracle/target/target.h"
#include "support/hash.h"
#include "support/text.h"

// ---- Types and values ---------------------------------------------------------------------------------

typedef struct {
  uint8_t bits;  // of a scalar
  uint8_t lanes; // 0 for a scalar
  bool is_float, is_bfloat;
} Type;

static const Type I1 = {.bits = 1}, I8 = {.bits = 8}, I16 = {.bits = 16}, I32 = {.bits = 32},
                  I64 = {.bits = 64}, F32 = {.bits = 32, .is_float = true},
                  F16 = {.bits = 16, .is_float = true}, VOID = {0};

static inline bool type_equal(Type a, Type b) { return memcmp(&a, &b, sizeof a) == 0; }
static inline unsigned type_lanes(Type type) { return type.lanes ? type.lanes : 1; }
static inline unsigned type_bits(Type type) { return type.bits * type_lanes(type); }
static inline Type type_integer(Type shape, unsigned bits) {
  return (Type){.bits = (uint8_t)bits, .lanes = shape.lanes};
}
static inline Type type_with_lanes(Type type, unsigned lanes) { return type.lanes = (uint8_t)lanes, type; }

typedef struct {
  const char *name; // or a constant's text
  Type type;
  bool is_used;
  bool may_be_open; // it may be poison or otherwise unknown, so nothing may branch on it
  bool is_uniform;
} Value;

typedef enum {
  REACH_SHARED, // a large buffer at the same address in every lane
  REACH_OWN,    // a large buffer of the lane's own
  REACH_LOCAL,  // a slot for each lane, and a part that all only read
  REACH_SLOT,   // SLOT_SIZE bytes
} Reach;

enum { SLOT_SIZE = 32 };

typedef struct {
  const char *name;
  AddressSpace space;
  Reach reach;
  bool is_variable; // as opposed to a buffer with input in it
} Pointer;

// ---- Functions ----------------------------------------------------------------------------------------

enum { MAX_MEMBERS = 3 };

// A parameter's or a result's type: nothing, one value, or a struct of several.
typedef struct {
  Type members[MAX_MEMBERS];
  unsigned count;
  const char *attributes;
} Shape;

typedef struct {
  Shape shape;
  Pointer pointer; // where `pointer.name` is set
} Parameter;

typedef struct {
  const char *name, *convention_name;
  IrConvention convention;
  Shape result;
  VEC(Parameter) parameters;
  uint64_t cost; // an estimate of the steps of one run
  bool is_convergent, may_be_open;
  bool may_race; // so it may have to be judged on one lane
} Prototype;

typedef enum { REGION_THEN, REGION_ELSE, REGION_LOOP } RegionKind;

// A further value that a loop carries.
typedef struct {
  Value phi, initial;
} Accumulator;

typedef struct {
  RegionKind kind;
  unsigned id;
  size_t first_value;
  const char *entered_from; // a block
  bool is_divergent;
  Value carried;            // a loop's phi, or what the first arm ends with
  Value initial, last_trip; // of a loop
  size_t phi_line, values_at_break;
  const char *other_block; // where the first arm ends
  VEC(Accumulator) accumulators;
  bool stays_uniform; // something in it needs all lanes in each trip
} Region;

enum { MAX_DEPTH = 4, POINTER_SOURCES = 18, GROUP_LIMIT = 256 };

typedef struct {
  Prototype prototype;
  Record record; // the one that opened it
  StringList parameters, prologue, lines;
  VEC(Value) values; // those in scope, oldest first
  Region regions[MAX_DEPTH];
  unsigned depth, names, input_size, output_size, calls, vgprs, sgprs, repeats;
  const char *block;
  Pointer pointers[POINTER_SOURCES]; // made on first use
  Value lane;                        // likewise
  bool is_in_prologue, is_crowded, has_stack_objects, has_returned_early;
  bool needs_whole_waves, needs_many_registers, has_schedule, has_dynamic_local, may_use_any_input;
  const char *register_limit;      // an attribute, or NULL
  unsigned tile_rows, local_bytes; // that are taken
  bool is_finished;                // it has returned on every path, and takes no more records
} Function;

typedef struct {
  Arena *arena;
  const Config *config;
  const InputVersion *version;
  const Generation *generation;
  int release;
  bool lacks_old_floats; // as in Scope
  bool is_mainstream, has_rows, has_debug_info, has_shared_variables;
  const struct Catalogue *catalogue; // or NULL
  unsigned wave_size;
  Text module;
  Map declared;
  Text declarations;
  VEC(Prototype) callees;
  Function function;
  unsigned functions, tried_calls;
  const Record *record; // the one being written
} Builder;

static inline bool is_first_version(const Builder *builder) {
  return builder->version->operations == input_versions[0].operations;
}

// ---- builder.c: text ----

const char *builder_format(Builder *builder, const char *format, ...) PRINTF_LIKE(2);
const char *type_name(Builder *builder, Type type);
const char *pointer_type_name(Builder *builder, AddressSpace space);

// A value with its type, as an operand.
const char *typed(Builder *builder, Value value);

void emit(Builder *builder, const char *format, ...) PRINTF_LIKE(2);

// Writes an instruction, and returns the name of its result.
const char *emit_named(Builder *builder, const char *format, ...) PRINTF_LIKE(2);

// The same for a value that depends on the `count` values in `sources`. It is not yet in scope.
Value emit_value(Builder *builder, Type type, const Value *sources, size_t count, const char *format, ...)
    PRINTF_LIKE(5);
Value emit_binary(Builder *builder, const char *opcode, Value a, Value b);
Value emit_cast(Builder *builder, const char *opcode, Value value, Type type);
Value emit_compare(Builder *builder, const char *predicate, Value a, Value b);
Value emit_select(Builder *builder, Value condition, Value a, Value b);

// Declares an intrinsic, and calls it. `name` is without "llvm.".
const char *emit_intrinsic_call(Builder *builder, const char *result, const char *name, StringList types,
                                StringList arguments);

// Arguments of any type, pointers too.
typedef struct {
  StringList types, names;
} Arguments;

void arguments_add(Builder *builder, Arguments *arguments, Value value);
void arguments_add_text(Builder *builder, Arguments *arguments, const char *type, const char *name);

// A call of llvm.amdgcn.NAME, whose result may be open.
Value emit_amdgcn_with(Builder *builder, Type result, const char *name, Arguments arguments);

Value emit_intrinsic(Builder *builder, Type type, const char *name, const Value *arguments, size_t count);

// A call of llvm.amdgcn.NAME with the arguments that follow.
#define EMIT_AMDGCN(builder, type, name, ...)                                                                \
  emit_intrinsic(builder, type, builder_format(builder, "amdgcn.%s", name), (Value[]){__VA_ARGS__},          \
                 sizeof((Value[]){__VA_ARGS__}) / sizeof(Value))

// An intrinsic's name with the suffix for `type`.
const char *mangled(Builder *builder, const char *name, Type type);

// The same for an intrinsic that moves a value between lanes, which older releases have only for dwords.
const char *mangled_lane_move(Builder *builder, const char *name, Type type);

void start_block(Builder *builder, const char *name);

// A work-group that is split over compute units has none.
static inline bool has_local_memory(const Builder *builder) {
  return config_feature(builder->config->features, "tgsplit") <= 0;
}

// Whether all lanes that entered the function are sure to be here.
bool is_convergent_here(const Builder *builder);

// The same, but inside uniform loops too, which then have to stay uniform.
bool claim_all_lanes(Builder *builder);

// For an operation that makes more choices than its record has bytes.
static inline Rng record_rng(const Builder *builder) {
  return (Rng){hash_bytes(builder->record, sizeof(Record))};
}

// ---- values.c: types, constants and operands ----

// The table starts with the usual integers, and ends with the floats.
enum { COMMON_TYPE_COUNT = 23, INTEGER_TYPE_COUNT = 72, TYPE_COUNT = 96 };

Type type_numbered(const Builder *builder, uint8_t number);

// As in the name of an intrinsic, such as "v2f16".
Type type_spelt(const char *word);

FloatFormat type_format(Type type);
Value constant_of(Builder *builder, Type type, u128 bits);
Value float_constant_of(Builder *builder, Type type, double number);

static inline Value int_constant(Builder *builder, uint32_t number) {
  return constant_of(builder, I32, number);
}

// A vector of one small constant, but for one element.
Value nearly_uniform_constant(Builder *builder, Type type, Rng *rng);

// Whether HIP, OpenCL or Triton have the type.
bool type_is_mainstream(uint8_t number);

// The constant that the record describes; `salt` gives further ones.
Value record_constant(Builder *builder, Type type, unsigned salt);

// Bounds such as "i32 0, i32 256" that the record describes, or NULL for a type that takes none.
const char *record_range(Builder *builder, Type type);

void push(Builder *builder, Value value);
Value convert(Builder *builder, Value value, Type type, bool is_signed);

typedef enum {
  WANT_ANY = 0,
  WANT_INTEGER = 1,
  WANT_FLOAT = 2,
  WANT_VECTOR = 4,
  WANT_DEFINED = 8,
  WANT_UNIFORM = 16
} Want;

// The value that the record's operand `index` names. The first takes any type that fits, and is never a
// constant; the second has the given type.
Value operand(Builder *builder, unsigned index, Want want);
Value operand_of(Builder *builder, unsigned index, Type type, Want want);

// An i1 that is safe to branch on.
Value condition(Builder *builder, unsigned index, Want want);

// ---- address.c and memory.c ----

Value lane_number(Builder *builder);
Value lane_in_wave(Builder *builder);

// A fresh input, loaded or passed.
Value new_input(Builder *builder, Type type, bool is_uniform);

// Stores what nothing has used, from value `first` on, so that all that is computed is compared.
void store_unused(Builder *builder, size_t first);

// What a caller passes for a pointer parameter.
const char *pointer_for_callee(Builder *builder, const Pointer *parameter);

// ---- resources.c ----

// A resource for a buffer that starts at the pointer `base`.
const char *resource_for_buffer(Builder *builder, const char *base, unsigned stride);

// The words of a resource that is among the function's inputs.
Value resource_words(Builder *builder, unsigned count);

// ---- sync.c ----

// With its fences.
void emit_barrier(Builder *builder);

// ---- debug.c: each gives nothing unless the program has debug information ----

// What ends an instruction to give it a place in the source.
const char *debug_place(Builder *builder);
void debug_note_value(Builder *builder, Value value);

// What ends the head of the function.
const char *debug_describe_function(Builder *builder);

// ---- oddities.c: only for surveys ----

const char *oddity_shader(Builder *builder, const Record *record);
void oddity_add_attributes(Builder *builder, Text *text);
void oddity_add_definitions(Builder *builder);

// ---- flow.c and function.c ----

void flow_close_all(Builder *builder);

// The number of the trip that the innermost loop is in, or the constant 0.
Value flow_trip(Builder *builder);

// Inside a loop, a value that starts as the constant `initial` and then is the last of its type in the trip
// before. Elsewhere `initial`.
Value flow_accumulator(Builder *builder, Value initial);

void function_open(Builder *builder, const Record *record);
void function_close(Builder *builder);
void function_return(Builder *builder, const Value *result);
Value function_add_argument(Builder *builder, Type type, bool is_uniform);
void function_add_pointer(Builder *builder, Pointer *pointer, const char *attributes);
