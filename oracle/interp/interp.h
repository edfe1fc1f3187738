// The reference: runs a function as IR defines it, for every thread of a work-group.
// It invents its input as it goes. An argument, or a byte of memory on its first read, gets a value that
// suits its type, so any function can be run with no description of its buffers.
#pragma once

#include "oracle/common/dispatch.h"
#include "oracle/interp/operation.h"
#include "oracle/interp/recipe.h"

// In private memory, pointer arguments of a function point below this; its own stack starts here.
enum { REF_STACK_START = 0x2000 };

// Local memory from here up is handed out to pointer arguments.
enum { REF_LOCAL_BUFFERS_START = 0x4000, REF_LOCAL_END = 0x10000, REF_LOCAL_LIMIT = 1 << 18 };

typedef enum {
  DATA_BOUNDARY, // leans on the edges of each type, and on the program's own constants
  DATA_SMALL,    // makes indices and trip counts harmless
  DATA_ALIGNED,  // makes byte offsets harmless too
} DataStyle;

// An argument that is not invented.
typedef struct {
  const Cell *cells;    // or NULL
  uint64_t start, size; // of the buffer that a pointer names, if any
} RefGiven;

// One execution of inline assembly, by some lanes of a wave.
typedef struct {
  const IrInstr *instr;
  uint64_t lanes;
  const IrContext *contexts[MAX_WAVE_SIZE];
  Cell *results[MAX_WAVE_SIZE];
} AssemblyCall;

// Two accesses that nothing orders.
typedef struct {
  uint64_t location;
  unsigned thread;       // that made the second
  const IrInstr *second; // or NULL when there is no race
  const IrInstr *first;  // known only to a run whose setup names the race
  bool second_writes;
} RefRace;

typedef struct {
  const IrModule *module;
  const IrFunction *function;
  Dispatch dispatch;
  uint64_t seed;
  DataStyle style;
  bool aliases;              // pointer arguments that may alias do
  IrContext licence;         // what the configuration leaves open in floating point
  const uint64_t *addresses; // for each parameter, where the convention puts a byval or byref object, else 0
  bool widens_halves;        // the convention passes them as floats, which keeps no NaN as it is
  bool lacks_local_memory;   // as in a work-group that is split over compute units
  Memory *initial;           // memory as the function finds it; the interpreter adds what it invents
  bool notes_authors;
  unsigned noted_thread; // whose values the run keeps, plus one; or 0
  unsigned
      variant; // see latitude.h. Only the first invents input; the others take `initial` as they find it.
  const DataRecipe *recipe;   // takes the place of `style`, or NULL
  const RefGiven *given;      // for each parameter, or NULL
  uint32_t dynamic_local;     // the size of a local array that the launch sizes
  uint32_t local_buffer_size; // that of a local argument's buffer, or 0 for the usual one
  uint64_t fuel;              // steps of all threads, or 0 for the usual number
  const RefRace *race;        // that an earlier run met, or NULL
  // Returns NULL, or what it cannot run.
  const char *(*run_assembly)(void *context, const AssemblyCall *call);
  void *assembly_context;
} RefSetup;

typedef enum {
  REF_FINISHED,
  REF_UNDEFINED,      // with this input; another may do
  REF_LANES_INTERACT, // in a way that IR leaves open; one thread alone may do
  REF_UNSUPPORTED,
} RefStatus;

// What a byte of the final memory is known to hold, as its tag.
enum {
  BYTE_UNTOUCHED,
  BYTE_INPUT,
  BYTE_WRITTEN,
  BYTE_UNKNOWN,
  BYTE_PLACED,          // part of a pointer that the compiler chooses
  BYTE_NAN_REST,        // part of a NaN ...
  BYTE_NAN,             // ... that starts at a byte with this tag plus its FloatFormat
  BYTE_LOW_BITS = 16,   // plus the number of its bits that were written
  BYTE_COMBINED = 32,   // plus the commutative AtomicOperation that is all that has changed it
  BYTE_INVARIANT = 128, // a flag: it was loaded with a promise that it never changes
};

// A barrier is recorded as a fence too.
typedef enum { ACCESS_FENCE = 0, ACCESS_READS = 1, ACCESS_WRITES = 2, ACCESS_UPDATES = 3 } AccessKind;

typedef struct {
  const IrInstr *instr;
  uint64_t location;
  uint32_t size;
  AccessKind kind;
  AddressSpace declared; // the pointer's address space, which may be flat
  bool is_placed;        // so the machine code uses another location
  bool is_unshared;      // the memory is constant, or a noalias argument's, so no other thread writes it
} RefAccess;

// A call to a function that the module only declares.
typedef struct {
  const IrInstr *instr;
  const IrFunction *callee;
  uint64_t digest; // of its arguments
  bool is_open;    // IR leaves one of them open
} RefCall;

typedef struct {
  VEC(RefCall) outside_calls;
  Cell *arguments; // by each parameter's slot
  Cell *result;
  VEC(RefAccess) accesses; // if the dispatch watches this thread
  uint64_t work;           // the weights of the instructions that it ran, and the bytes that it copied
  uint64_t lone_work;      // the part of that for which machine code may loop over the lanes
  uint64_t route;          // a hash of its branches
} RefThread;

typedef struct {
  RefStatus status;
  const char *reason;
  const IrInstr *stopped_at; // or NULL
  RefRace race;
  RefThread *threads;
  Memory memory;
  Memory authors; // if the setup asks: each byte's note is the number of the instruction that stored it
  Map values;     // if the setup asks: see ref_has_value
  uint64_t steps, input_bytes;
  Latitude latitude;
  uint64_t path; // a hash of where its threads went, what they accessed, and what they passed outside
  bool uses_placed_local, uses_dynamic_local; // local variables, and one whose size the launch decides
  bool is_out_of_fuel, passed_barrier;
  bool lacks_lane_model; // lanes interact in a way that has a meaning, but is not modelled
  uint32_t lowest_local_buffer;
  VEC(struct RefObject) objects;
} RefRun;

// Parses a module, and binds it for ref_run. An intrinsic without a meaning becomes OP_UNSUPPORTED.
const IrModule *ref_parse(Arena *arena, const char *text);

RefRun *ref_run(Arena *arena, const RefSetup *setup);

// Whether a function, or one that it calls, returns something or has an effect beyond its own stack.
bool ref_has_outputs(Arena *arena, const IrModule *module, const IrFunction *function);
bool ref_is_store(const IrInstr *instr);
bool ref_multiplies_matrices(const IrFunction *function);

static inline bool ref_byte_is_open(unsigned tag) { return tag == BYTE_UNKNOWN || tag == BYTE_PLACED; }

// A location as a person would name it, such as "%out + 12".
const char *ref_describe_location(Arena *arena, const RefRun *run, uint64_t location);

// Whether a register that holds `word` may stand for a value that the noted thread had. With `is_narrow`, its
// high half does not count.
bool ref_has_value(const RefRun *run, uint32_t word, bool is_narrow);

// A thread that stored to a location.
unsigned ref_writer(const RefRun *run, uint64_t location);

// Whether a location belongs to an object that the compiler places.
bool ref_is_placed(uint64_t location);

// Lays a value out as memory holds it. `bytes` has room for its type's store size, and starts zeroed.
void ref_encode(const IrType *type, const Cell *cells, uint8_t *bytes);

// What a declared function is taken to return: a hash of its arguments, which are given by their slots.
uint64_t ref_call_digest(const IrFunction *callee, const Cell *arguments);
void ref_call_result(const IrFunction *callee, uint64_t digest, Cell *result);
