// The atomic instructions.
#include "oracle/isa/table_memory.h"

enum {
  NEWER = GPU_RENAMED_MEMORY,
  CDNA1 = GPUS(GFX908, GFX950),
  CDNA2 = GPUS(GFX90A, GFX950),
  CDNA3 = GPUS(GFX942, GFX950),
  RDNA4 = GPUS_FROM(GFX12),
  CDNA5 = GPUS_FROM(GFX1250),
  FLOAT_EXTREMES = GPUS_UNTIL(GFX7) | GPUS(GFX101, GFX103),
};

// Paths, one bit each.
enum {
  FLAT = 1 << MEMORY_FLAT,
  GLOBAL = 1 << MEMORY_GLOBAL,
  BUFFER = 1 << MEMORY_BUFFER,
  VECTOR = FLAT | GLOBAL | BUFFER,
  LDS = 1 << MEMORY_LDS,
};

typedef struct {
  GpuSet gpus;
  unsigned paths;
  const char *stem, *type; // an LDS instruction that returns has "_rtn" between them
  AtomicOperation operation;
  unsigned size;
  FloatFormat format;
} Row;

static void define_row(const Row *row) {
  bool compares = row->operation == ATOMIC_COMPARE_EXCHANGE;
  MemoryForm form = {.action = ACTION_ATOMIC,
                     .size = row->size,
                     .atomic = row->operation,
                     .format = row->format,
                     .compare_first = str_equal(row->stem, "cmpst")};
  for (form.path = MEMORY_FLAT; form.path <= MEMORY_LDS; form.path++) {
    if (!(row->paths >> form.path & 1)) continue;
    bool is_lds = form.path == MEMORY_LDS;
    const char *name = isa_name("%s%s%s", is_lds ? "" : "atomic_", row->stem, row->type);
    if (!is_lds || row->operation != ATOMIC_EXCHANGE)
      isa_define_access(row->gpus, name, EXECUTOR_access_vector, form, 0, 1 + (is_lds && compares));
    // A buffer's returns into its data, if a modifier says so.
    if (form.path != MEMORY_BUFFER)
      isa_define_access(row->gpus, is_lds ? isa_name("%s_rtn%s", row->stem, row->type) : name,
                        EXECUTOR_access_vector, form, 1, 1 + (is_lds && compares));
  }
}

static void define_common_integers(void) {
  static const struct {
    AtomicOperation operation;
    char letter;
    const char *older, *newer, *older_lds, *newer_lds; // the last two where they are not `newer`
  } rows[] = {
      {ATOMIC_EXCHANGE, 'b', "swap", "swap", "wrxchg", "storexchg"},
      {ATOMIC_COMPARE_EXCHANGE, 'b', "cmpswap", "cmpswap", "cmpst", "cmpstore"},
      {ATOMIC_ADD, 'u', "add", "add"},
      {ATOMIC_SUB, 'u', "sub", "sub"},
      {ATOMIC_AND, 'b', "and", "and"},
      {ATOMIC_OR, 'b', "or", "or"},
      {ATOMIC_XOR, 'b', "xor", "xor"},
      {ATOMIC_SMAX, 'i', "smax", "max"},
      {ATOMIC_SMIN, 'i', "smin", "min"},
      {ATOMIC_UMAX, 'u', "umax", "max"},
      {ATOMIC_UMIN, 'u', "umin", "min"},
      {ATOMIC_INC, 'u', "inc", "inc"},
      {ATOMIC_DEC, 'u', "dec", "dec"},
  };
  FOR_ARRAY (row, rows) {
    for (unsigned size = 4; size <= 8; size += 4) {
      const char *type = isa_name("_%c%u", row->letter, 8 * size);
      // ds_cmpst is no other name for ds_cmpstore, whose operands are in another order.
      GpuSet older_lds = row->operation == ATOMIC_COMPARE_EXCHANGE ? GPUS_ALL & ~NEWER : GPUS_ALL;
      define_row(&(Row){GPUS_ALL, VECTOR, row->older, size == 8 ? "_x2" : "", row->operation, size});
      define_row(&(Row){NEWER, VECTOR, row->newer, type, row->operation, size});
      define_row(
          &(Row){older_lds, LDS, row->older_lds ? row->older_lds : row->newer, type, row->operation, size});
      if (row->newer_lds) define_row(&(Row){NEWER, LDS, row->newer_lds, type, row->operation, size});
    }
  }
}

// clang-format off
#define EXTREMES(gpus, paths, before, after, type, size, format) \
  {gpus, paths, before "min" after, type, ATOMIC_FMIN, size, format}, \
  {gpus, paths, before "max" after, type, ATOMIC_FMAX, size, format}

static const Row others[] = {
    {GPUS_FROM(GFX103), GLOBAL | BUFFER, "csub", "", ATOMIC_SUB_SATURATING, 4},
    {NEWER, GLOBAL | BUFFER, "csub", "_u32", ATOMIC_SUB_SATURATING, 4},
    {RDNA4, VECTOR | LDS, "sub_clamp", "_u32", ATOMIC_SUB_SATURATING, 4},
    {RDNA4, VECTOR | LDS, "cond_sub", "_u32", ATOMIC_SUB_IF_NO_BORROW, 4},

    {CDNA1 | NEWER, GLOBAL | BUFFER, "add", "_f32", ATOMIC_FADD, 4, FLOAT_SINGLE},
    {CDNA3 | NEWER, FLAT, "add", "_f32", ATOMIC_FADD, 4, FLOAT_SINGLE},
    {GPUS_FROM(GFX8), LDS, "add", "_f32", ATOMIC_FADD, 4, FLOAT_SINGLE},
    {CDNA2 | CDNA5, VECTOR | LDS, "add", "_f64", ATOMIC_FADD, 8, FLOAT_DOUBLE},
    {CDNA1 | RDNA4, GLOBAL | BUFFER, "pk_add", "_f16", ATOMIC_FADD, 4, FLOAT_HALF},
    {CDNA3 | RDNA4, FLAT | LDS, "pk_add", "_f16", ATOMIC_FADD, 4, FLOAT_HALF},
    {CDNA3 | RDNA4, FLAT | GLOBAL | LDS, "pk_add", "_bf16", ATOMIC_FADD, 4, FLOAT_BFLOAT},
    {GPUS_ONLY(GFX950) | RDNA4, BUFFER, "pk_add", "_bf16", ATOMIC_FADD, 4, FLOAT_BFLOAT},

    EXTREMES(FLOAT_EXTREMES | NEWER, VECTOR, "f", "", "", 4, FLOAT_SINGLE),
    EXTREMES(FLOAT_EXTREMES, VECTOR, "f", "", "_x2", 8, FLOAT_DOUBLE),
    EXTREMES(NEWER, VECTOR, "", "", "_f32", 4, FLOAT_SINGLE),
    EXTREMES(CDNA2, VECTOR, "", "", "_f64", 8, FLOAT_DOUBLE),
    EXTREMES(GPUS_ALL, LDS, "", "", "_f32", 4, FLOAT_SINGLE),
    EXTREMES(GPUS_ALL, LDS, "", "", "_f64", 8, FLOAT_DOUBLE),
    EXTREMES(RDNA4, VECTOR | LDS, "", "_num", "_f32", 4, FLOAT_SINGLE),
    EXTREMES(CDNA5, VECTOR, "", "_num", "_f64", 8, FLOAT_DOUBLE),
    EXTREMES(RDNA4, LDS, "", "_num", "_f64", 8, FLOAT_DOUBLE),
};
// clang-format on

static void define_lds_specials(void) {
  static const struct {
    GpuSet gpus;
    const char *stem;
    unsigned stride;
  } pairs[] = {{GPUS_ALL, "wrxchg2", 1},
               {GPUS_ALL, "wrxchg2st64", 64},
               {NEWER, "storexchg_2addr", 1},
               {NEWER, "storexchg_2addr_stride64", 64}};
  MemoryForm form = {.action = ACTION_ATOMIC, .path = MEMORY_LDS, .atomic = ATOMIC_EXCHANGE};
  FOR_ARRAY (pair, pairs) {
    for (form.size = 4; form.size <= 8; form.size += 4) {
      form.pair_stride = pair->stride * form.size;
      isa_define_access(pair->gpus, isa_name("%s_rtn_b%u", pair->stem, 8 * form.size), EXECUTOR_access_vector,
                        form, 1, 2);
    }
  }
  form = (MemoryForm){.action = ACTION_ATOMIC, .path = MEMORY_LDS, .size = 4, .atomic = ATOMIC_ADD};
  isa_define_access(GPUS_ALL, "append", EXECUTOR_count_lanes, form, 1, 0);
  form.atomic = ATOMIC_SUB;
  isa_define_access(GPUS_ALL, "consume", EXECUTOR_count_lanes, form, 1, 0);
}

void isa_define_atomics(void) {
  define_common_integers();
  FOR_ARRAY (row, others) define_row(row);
  define_lds_specials();
}
