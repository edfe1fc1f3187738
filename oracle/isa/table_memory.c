// Loads, stores, atomics and cache instructions, whose names are put together from a path and a width.
#include "oracle/isa/table.h"

static const struct {
  const char *names; // before gfx11, in LDS instructions before gfx11, and since
  unsigned size;
  bool is_signed;
  Part part;
} widths[] = {
    {"ubyte byte u8 b8", 1, false, PART_DWORD},
    {"sbyte i8", 1, true, PART_DWORD},
    {"ushort short u16 b16", 2, false, PART_DWORD},
    {"sshort i16", 2, true, PART_DWORD},
    {"dword b32", 4, false, PART_DWORD},
    {"dwordx2 b64", 8, false, PART_DWORD},
    {"dwordx3 b96", 12, false, PART_DWORD},
    {"dwordx4 b128", 16, false, PART_DWORD},
    {"dwordx8 b256", 32, false, PART_DWORD},
    {"dwordx16 b512", 64, false, PART_DWORD},
    {"ubyte_d16 u8_d16 d16_u8", 1, false, PART_WORD_0},
    {"sbyte_d16 i8_d16 d16_i8", 1, true, PART_WORD_0},
    {"short_d16 u16_d16 d16_b16", 2, false, PART_WORD_0},
    {"ubyte_d16_hi byte_d16_hi u8_d16_hi b8_d16_hi d16_hi_u8 d16_hi_b8", 1, false, PART_WORD_1},
    {"sbyte_d16_hi i8_d16_hi d16_hi_i8", 1, true, PART_WORD_1},
    {"short_d16_hi u16_d16_hi b16_d16_hi d16_hi_b16", 2, false, PART_WORD_1},
};

static const struct {
  const char *prefix, *load, *store;
  MemoryPath path;
  unsigned address_operands;
} paths[] = {
    {"flat", "load", "store", MEMORY_FLAT, 1},       {"global", "load", "store", MEMORY_GLOBAL, 2},
    {"scratch", "load", "store", MEMORY_SCRATCH, 2}, {"buffer", "load", "store", MEMORY_BUFFER, 3},
    {"ds", "read", "write", MEMORY_LDS, 1},          {"ds", "load", "store", MEMORY_LDS, 1},
    {"s", "load", NULL, MEMORY_SCALAR, 2},           {"s_buffer", "load", NULL, MEMORY_SCALAR_BUFFER, 2},
};

static const struct {
  GpuSet gpus;
  Unit unit;
} routes[] = {
    [MEMORY_SCALAR] = {GPUS_ALL, UNIT_SCALAR_MEMORY},
    [MEMORY_SCALAR_BUFFER] = {GPUS_ALL, UNIT_SCALAR_MEMORY},
    [MEMORY_FLAT] = {GPU_FLAT, UNIT_VECTOR_MEMORY},
    [MEMORY_GLOBAL] = {GPUS_FROM(GFX9), UNIT_VECTOR_MEMORY},
    [MEMORY_SCRATCH] = {GPU_SCRATCH_INSTRUCTIONS, UNIT_VECTOR_MEMORY},
    [MEMORY_BUFFER] = {GPUS_ALL, UNIT_VECTOR_MEMORY},
    [MEMORY_LDS] = {GPUS_ALL, UNIT_LDS},
};

static void define(const char *name, MemoryForm form, unsigned results, unsigned operands) {
  Unit unit = routes[form.path].unit;
  isa_define(
      (Definition){.name = name,
                   .gpus = routes[form.path].gpus & (form.part ? GPUS_FROM(GFX9) : GPUS_ALL),
                   .unit = unit,
                   .unseen = unit == UNIT_SCALAR_MEMORY ? 0 : READS_EXEC,
                   .executor = unit == UNIT_SCALAR_MEMORY ? EXECUTOR_load_scalar : EXECUTOR_access_vector,
                   .results = results,
                   .memory = form},
      operands);
}

static void define_loads_and_stores(void) {
  FOR_ARRAY (width, widths) {
    FOR_WORDS (suffix, width->names) {
      FOR_ARRAY (path, paths) {
        MemoryForm form = {.action = ACTION_LOAD,
                           .path = path->path,
                           .size = width->size,
                           .is_signed = width->is_signed,
                           .part = width->part};
        if (path->store && width->size > 16) continue;
        define(isa_name("%s_%s_%s", path->prefix, path->load, *suffix), form, 1, 1 + path->address_operands);
        form.action = ACTION_STORE;
        if (path->store)
          define(isa_name("%s_%s_%s", path->prefix, path->store, *suffix), form, 0,
                 1 + path->address_operands);
      }
    }
  }
  static const struct {
    const char *load, *store;
    unsigned stride;
  } pairs[] = {{"read2", "write2", 1},
               {"load_2addr", "store_2addr", 1},
               {"read2st64", "write2st64", 64},
               {"load_2addr_stride64", "store_2addr_stride64", 64}};
  FOR_ARRAY (pair, pairs) {
    for (unsigned size = 4; size <= 8; size += 4) {
      MemoryForm form = {
          .action = ACTION_LOAD, .path = MEMORY_LDS, .size = size, .pair_stride = pair->stride * size};
      define(isa_name("ds_%s_b%u", pair->load, 8 * size), form, 1, 2);
      form.action = ACTION_STORE;
      define(isa_name("ds_%s_b%u", pair->store, 8 * size), form, 0, 3);
    }
  }
}

static void define_vector_atomic(const char *suffix, MemoryForm form) {
  FOR_ARRAY (path, paths) {
    if (path->path != MEMORY_FLAT && path->path != MEMORY_GLOBAL && path->path != MEMORY_BUFFER) continue;
    form.path = path->path;
    const char *name = isa_name("%s_atomic_%s", path->prefix, suffix);
    define(name, form, 0, 1 + path->address_operands);
    if (path->path != MEMORY_BUFFER) define(name, form, 1, 2 + path->address_operands);
  }
}

static void define_atomics(void) {
  // Since gfx11, and in LDS instructions, a name is a stem, a type letter and the width.
  static const struct {
    AtomicOperation operation;
    char letter;
    const char *stems;
  } typed[] = {
      {ATOMIC_EXCHANGE, 'b', "swap wrxchg storexchg"},
      {ATOMIC_ADD, 'u', "add"},
      {ATOMIC_SUB, 'u', "sub"},
      {ATOMIC_AND, 'b', "and"},
      {ATOMIC_OR, 'b', "or"},
      {ATOMIC_XOR, 'b', "xor"},
      {ATOMIC_SMAX, 'i', "max"},
      {ATOMIC_SMIN, 'i', "min"},
      {ATOMIC_UMAX, 'u', "max"},
      {ATOMIC_UMIN, 'u', "min"},
      {ATOMIC_INC, 'u', "inc"},
      {ATOMIC_DEC, 'u', "dec"},
      {ATOMIC_SUB_IF_NO_BORROW, 'u', "cond_sub"},
      {ATOMIC_SUB_SATURATING, 'u', "csub sub_clamp"},
      {ATOMIC_COMPARE_EXCHANGE, 'b', "cmpswap cmpst cmpstore"},
      {ATOMIC_FADD, 'f', "add"},
      {ATOMIC_FMAX, 'f', "max max_num"},
      {ATOMIC_FMIN, 'f', "min min_num"},
  };
  static const char *const older_stems[] = {
#define STEM(constant, ir, machine) machine,
      ATOMIC_OPERATIONS(STEM)
#undef STEM
  };
  for (unsigned size = 4; size <= 8; size += 4) {
    FOR_ARRAY (row, typed) {
      MemoryForm form = {.action = ACTION_ATOMIC, .path = MEMORY_LDS, .size = size, .atomic = row->operation};
      unsigned operands = row->operation == ATOMIC_COMPARE_EXCHANGE ? 3 : 2;
      if (*older_stems[row->operation])
        define_vector_atomic(isa_name("%s%s", older_stems[row->operation], size == 8 ? "_x2" : ""), form);
      FOR_WORDS (stem, row->stems) {
        form.compare_first = str_equal(*stem, "cmpst");
        define_vector_atomic(isa_name("%s_%c%u", *stem, row->letter, 8 * size), form);
        define(isa_name("ds_%s_%c%u", *stem, row->letter, 8 * size), form, 0, operands);
        define(isa_name("ds_%s_rtn_%c%u", *stem, row->letter, 8 * size), form, 1, 1 + operands);
      }
    }
  }
}

static void define_cache_controls(void) {
  static const struct {
    GpuSet gpus;
    const char *names;
    MemoryAction action;
    MemoryPath path;
  } rows[] = {
      {GPUS_UNTIL(GFX950), "buffer_wbinvl1 buffer_wbinvl1_vol", ACTION_INVALIDATE, MEMORY_BUFFER},
      {GPUS_ONLY(GFX90A), "buffer_invl2", ACTION_INVALIDATE, MEMORY_BUFFER},
      {GPUS(GFX942, GFX950), "buffer_inv", ACTION_INVALIDATE, MEMORY_BUFFER},
      {GPUS(GFX101, GFX11), "buffer_gl0_inv buffer_gl1_inv", ACTION_INVALIDATE, MEMORY_BUFFER},
      {GPUS_FROM(GFX12), "global_inv", ACTION_INVALIDATE, MEMORY_BUFFER},
      {GPUS(GFX90A, GFX950), "buffer_wbl2", ACTION_WRITE_BACK, MEMORY_BUFFER},
      {GPUS_FROM(GFX12), "global_wb", ACTION_WRITE_BACK, MEMORY_BUFFER},
      {GPUS_ALL, "s_dcache_inv s_dcache_inv_vol", ACTION_INVALIDATE, MEMORY_SCALAR},
  };
  FOR_ARRAY (row, rows)
    FOR_WORDS (name, row->names)
      isa_define((Definition){.name = *name,
                              .gpus = row->gpus,
                              .unit = routes[row->path].unit,
                              .executor = EXECUTOR_control_cache,
                              .memory = {.action = row->action, .path = row->path}},
                 0);
}

void isa_define_memory(void) {
  define_loads_and_stores();
  define_atomics();
  define_cache_controls();
}
