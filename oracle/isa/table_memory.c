// Loads, stores and cache instructions, whose names are put together from a path and a width.
#include "oracle/isa/table_memory.h"

enum {
  GPU_D16 = GPUS_FROM(GFX9),
  GPU_D16_FORMATS = GPUS_FROM(GFX8),
  GPU_WIDE_ACCESSES = GPUS_FROM(GFX7), // of three dwords, and to LDS of four
  GPU_ODD_SCALAR_LOADS = GPUS_FROM(GFX12),
  GPU_LOADS_TO_LDS = GPUS_UNTIL(GFX103),
  GPU_WIDE_LOADS_TO_LDS = GPUS_ONLY(GFX950),
  GPU_LOAD_LDS_OPCODES = GPUS(GFX942, GFX950), // global_load_lds_dword, for a modifier
};

const MemoryRoute isa_memory_routes[] = {
    [MEMORY_SCALAR] = {"s", GPUS_ALL, UNIT_SCALAR_MEMORY, 2},
    [MEMORY_SCALAR_BUFFER] = {"s_buffer", GPUS_ALL, UNIT_SCALAR_MEMORY, 2},
    [MEMORY_FLAT] = {"flat", GPU_FLAT, UNIT_VECTOR_MEMORY, 1},
    [MEMORY_GLOBAL] = {"global", GPUS_FROM(GFX9), UNIT_VECTOR_MEMORY, 2},
    [MEMORY_SCRATCH] = {"scratch", GPU_SCRATCH_INSTRUCTIONS, UNIT_VECTOR_MEMORY, 2},
    [MEMORY_BUFFER] = {"buffer", GPUS_ALL, UNIT_VECTOR_MEMORY, 3, "idxen tfe"},
    [MEMORY_LDS] = {"ds", GPUS_ALL, UNIT_LDS, 1},
};

void isa_define_access(GpuSet gpus, const char *name, Executor executor, MemoryForm form, unsigned results,
                       unsigned data) {
  const MemoryRoute *route = &isa_memory_routes[form.path];
  bool goes_to_lds = executor == EXECUTOR_load_to_lds,
       has_address = !form.adds_lane && executor != EXECUTOR_count_lanes;
  if (!(gpus & route->gpus)) return;
  isa_define((Definition){.name = isa_name("%s%s_%s", form.is_typed ? "t" : "", route->prefix, name),
                          .gpus = gpus & route->gpus,
                          .unit = route->unit,
                          .unseen = (route->unit == UNIT_SCALAR_MEMORY ? 0 : READS_EXEC) |
                                    (goes_to_lds || !has_address ? READS_M0 : 0),
                          .executor = executor,
                          .results = results,
                          .memory = form,
                          .own_modifiers = goes_to_lds     ? "idxen lds"
                                           : form.is_typed ? "idxen format"
                                                           : route->own_modifiers},
             results + (has_address ? route->address_operands : 0) + data);
}

// Either suffix may be NULL.
static void define_pair(GpuSet gpus, const char *load, const char *store, const char *const suffixes[2],
                        Executor executor, MemoryForm form) {
  form.action = ACTION_LOAD;
  if (suffixes[0]) isa_define_access(gpus, isa_name("%s%s", load, suffixes[0]), executor, form, 1, 0);
  form.action = ACTION_STORE;
  if (suffixes[1])
    isa_define_access(gpus, isa_name("%s%s", store, suffixes[1]), executor, form, 0,
                      form.pair_stride ? 2 : 1);
}

// ---- Plain accesses -----------------------------------------------------------------------------------

// Each pair of suffixes is a load's and a store's.
// clang-format off
static const struct {
  GpuSet gpus;
  const char *older[2], *newer[2], *lds[2];
  MemoryForm form;
} widths[] = {
    {GPUS_ALL, {"ubyte", "byte"}, {"u8", "b8"}, {"u8", "b8"}, {.size = 1}},
    {GPUS_ALL, {"sbyte"}, {"i8"}, {"i8"}, {.size = 1, .is_signed = true}},
    {GPUS_ALL, {"ushort", "short"}, {"u16", "b16"}, {"u16", "b16"}, {.size = 2}},
    {GPUS_ALL, {"sshort"}, {"i16"}, {"i16"}, {.size = 2, .is_signed = true}},
    {GPUS_ALL, {"dword", "dword"}, {"b32", "b32"}, {"b32", "b32"}, {.size = 4}},
    {GPUS_ALL, {"dwordx2", "dwordx2"}, {"b64", "b64"}, {"b64", "b64"}, {.size = 8}},
    {GPUS_ALL, {"dwordx3", "dwordx3"}, {"b96", "b96"}, {"b96", "b96"}, {.size = 12}},
    {GPUS_ALL, {"dwordx4", "dwordx4"}, {"b128", "b128"}, {"b128", "b128"}, {.size = 16}},
    {GPU_D16, {"ubyte_d16"}, {"d16_u8"}, {"u8_d16"}, {.size = 1, .part = PART_WORD_0}},
    {GPU_D16, {"sbyte_d16"}, {"d16_i8"}, {"i8_d16"}, {.size = 1, .is_signed = true, .part = PART_WORD_0}},
    {GPU_D16, {"short_d16"}, {"d16_b16"}, {"u16_d16"}, {.size = 2, .part = PART_WORD_0}},
    {GPU_D16, {"ubyte_d16_hi", "byte_d16_hi"}, {"d16_hi_u8", "d16_hi_b8"}, {"u8_d16_hi", "b8_d16_hi"}, {.size = 1, .part = PART_WORD_1}},
    {GPU_D16, {"sbyte_d16_hi"}, {"d16_hi_i8"}, {"i8_d16_hi"}, {.size = 1, .is_signed = true, .part = PART_WORD_1}},
    {GPU_D16, {"short_d16_hi", "short_d16_hi"}, {"d16_hi_b16", "d16_hi_b16"}, {"u16_d16_hi", "b16_d16_hi"}, {.size = 2, .part = PART_WORD_1}},
};
// clang-format on

static void define_vector_accesses(void) {
  FOR_ARRAY (width, widths) {
    MemoryForm form = width->form;
    for (form.path = MEMORY_FLAT; form.path <= MEMORY_BUFFER; form.path++) {
      define_pair(width->gpus, "load_", "store_", width->older, EXECUTOR_access_vector, form);
      define_pair(GPU_RENAMED_MEMORY, "load_", "store_", width->newer, EXECUTOR_access_vector, form);
    }
    form.path = MEMORY_LDS;
    define_pair(form.size > 8 ? GPU_WIDE_ACCESSES : width->gpus, "read_", "write_", width->lds,
                EXECUTOR_access_vector, form);
    define_pair(GPU_RENAMED_MEMORY, "load_", "store_", width->lds, EXECUTOR_access_vector, form);
  }
}

static void define_lds_specials(void) {
  static const struct {
    GpuSet gpus;
    const char *load, *store;
    unsigned stride;
  } pairs[] = {{GPUS_ALL, "read2_", "write2_", 1},
               {GPUS_ALL, "read2st64_", "write2st64_", 64},
               {GPU_RENAMED_MEMORY, "load_2addr_", "store_2addr_", 1},
               {GPU_RENAMED_MEMORY, "load_2addr_stride64_", "store_2addr_stride64_", 64}};
  static const char *const single[] = {"b32", "b32"}, *const twice[] = {"b64", "b64"};
  FOR_ARRAY (pair, pairs)
    for (unsigned size = 4; size <= 8; size += 4)
      define_pair(pair->gpus, pair->load, pair->store, size == 4 ? single : twice, EXECUTOR_access_vector,
                  (MemoryForm){.path = MEMORY_LDS, .size = size, .pair_stride = pair->stride * size});
  MemoryForm by_lane = {.path = MEMORY_LDS, .size = 4, .adds_lane = true};
  define_pair(GPUS_FROM(GFX9), "read_addtid_", "write_addtid_", single, EXECUTOR_access_vector, by_lane);
  define_pair(GPU_RENAMED_MEMORY, "load_addtid_", "store_addtid_", single, EXECUTOR_access_vector, by_lane);
}

static void define_scalar_loads(void) {
  static const struct {
    GpuSet gpus;
    const char *name;
    unsigned size;
    bool is_signed;
  } rows[] = {
      {GPUS_ALL, "load_dword", 4},
      {GPUS_ALL, "load_dwordx2", 8},
      {GPUS_ALL, "load_dwordx4", 16},
      {GPUS_ALL, "load_dwordx8", 32},
      {GPUS_ALL, "load_dwordx16", 64},
      {GPU_RENAMED_MEMORY, "load_b32", 4},
      {GPU_RENAMED_MEMORY, "load_b64", 8},
      {GPU_RENAMED_MEMORY, "load_b128", 16},
      {GPU_RENAMED_MEMORY, "load_b256", 32},
      {GPU_RENAMED_MEMORY, "load_b512", 64},
      {GPU_ODD_SCALAR_LOADS, "load_b96", 12},
      {GPU_ODD_SCALAR_LOADS, "load_u8", 1},
      {GPU_ODD_SCALAR_LOADS, "load_i8", 1, true},
      {GPU_ODD_SCALAR_LOADS, "load_u16", 2},
      {GPU_ODD_SCALAR_LOADS, "load_i16", 2, true},
  };
  FOR_ARRAY (row, rows)
    for (MemoryPath path = MEMORY_SCALAR; path <= MEMORY_SCALAR_BUFFER; path++)
      isa_define_access(row->gpus, row->name, EXECUTOR_load_scalar,
                        (MemoryForm){ACTION_LOAD, path, row->size, row->is_signed}, 1, 0);
}

// ---- Accesses that do more than move each lane's bytes ------------------------------------------------

static void define_formatted_accesses(void) {
  static const struct {
    GpuSet gpus;
    const char *infix;
    unsigned size;
    Part part;
  } rows[] = {
      {GPUS_ALL, "format", 4},
      {GPU_D16_FORMATS, "format_d16", 2},
      {GPU_RENAMED_MEMORY, "d16_format", 2},
      {GPU_D16, "format_d16_hi", 2, PART_WORD_1},
      {GPU_RENAMED_MEMORY, "d16_hi_format", 2, PART_WORD_1},
  };
  FOR_ARRAY (row, rows) {
    for (int channels = 1; channels <= (row->part ? 1 : 4); channels++) {
      const char *suffix = isa_name("%s_%.*s", row->infix, channels, "xyzw");
      for (int is_typed = 0; is_typed <= !row->part; is_typed++)
        define_pair(row->gpus, "load_", "store_", (const char *[]){suffix, suffix}, EXECUTOR_access_formatted,
                    (MemoryForm){.path = MEMORY_BUFFER,
                                 .size = row->size,
                                 .part = row->part || row->size * channels > 2 ? row->part : PART_WORD_0,
                                 .channels = channels,
                                 .is_typed = is_typed});
    }
  }
}

static void define_loads_to_lds(void) {
  FOR_ARRAY (width, widths) {
    MemoryForm form = width->form;
    if (form.part || form.size == 8) continue;
    GpuSet gpus = form.size > 4 ? GPU_WIDE_LOADS_TO_LDS : GPU_LOADS_TO_LDS;
    const char *name = isa_name("load_%s", width->older[0]);
    form.action = ACTION_LOAD;
    form.path = MEMORY_BUFFER;
    isa_define_access(gpus, name, EXECUTOR_load_to_lds, form, 0, 0);
    form.path = MEMORY_GLOBAL;
    isa_define_access(gpus & ~GPU_LOAD_LDS_OPCODES, name, EXECUTOR_load_to_lds, form, 0, 0);
    isa_define_access(gpus & GPU_LOAD_LDS_OPCODES, isa_name("load_lds_%s", width->older[0]),
                      EXECUTOR_load_to_lds, form, 0, 0);
  }
}

static void define_transposing_loads(void) {
  static const struct {
    Transpose transpose;
    GpuSet gpus;
    const char *name;
    unsigned size;
  } rows[] = {
#define ROW(name, gpus, intrinsic, mnemonic, bits, count, group)                                             \
  {TRANSPOSE_##name, gpus, mnemonic, bits * count / 8},
      TRANSPOSES(ROW)
#undef ROW
  };
  FOR_ARRAY (row, rows)
    isa_define_access(row->gpus, strchr(row->name, '_') + 1, EXECUTOR_load_transposed,
                      (MemoryForm){.action = ACTION_LOAD,
                                   .path = str_after(row->name, "ds_") ? MEMORY_LDS : MEMORY_GLOBAL,
                                   .size = row->size,
                                   .transpose = row->transpose},
                      1, 0);
}

// ---- Caches -------------------------------------------------------------------------------------------

static void define_cache_controls(void) {
  static const struct {
    GpuSet gpus;
    const char *names;
    MemoryAction action;
    MemoryPath path;
  } rows[] = {
      {GPUS_UNTIL(GFX90A), "buffer_wbinvl1", ACTION_INVALIDATE, MEMORY_BUFFER},
      {GPUS(GFX7, GFX90A), "buffer_wbinvl1_vol", ACTION_INVALIDATE, MEMORY_BUFFER},
      {GPUS_ONLY(GFX6), "buffer_wbinvl1_sc", ACTION_INVALIDATE, MEMORY_BUFFER},
      {GPUS_ONLY(GFX90A), "buffer_invl2", ACTION_INVALIDATE, MEMORY_BUFFER},
      {GPUS(GFX942, GFX950), "buffer_inv", ACTION_INVALIDATE, MEMORY_BUFFER},
      {GPUS(GFX101, GFX11), "buffer_gl0_inv buffer_gl1_inv", ACTION_INVALIDATE, MEMORY_BUFFER},
      {GPUS_FROM(GFX12), "global_inv", ACTION_INVALIDATE, MEMORY_BUFFER},
      {GPUS(GFX90A, GFX950), "buffer_wbl2", ACTION_WRITE_BACK, MEMORY_BUFFER},
      {GPUS_FROM(GFX12), "global_wb", ACTION_WRITE_BACK, MEMORY_BUFFER},
      {GPUS_ALL, "s_dcache_inv", ACTION_INVALIDATE, MEMORY_SCALAR},
      {GPUS(GFX7, GFX950), "s_dcache_inv_vol", ACTION_INVALIDATE, MEMORY_SCALAR},
      {GPUS(GFX101, GFX11), "s_gl1_inv", ACTION_INVALIDATE, MEMORY_SCALAR},
      {GPUS(GFX8, GFX101), "s_dcache_wb", ACTION_WRITE_BACK, MEMORY_SCALAR},
      {GPUS(GFX8, GFX950), "s_dcache_wb_vol", ACTION_WRITE_BACK, MEMORY_SCALAR},
  };
  FOR_ARRAY (row, rows)
    FOR_WORDS (name, row->names)
      isa_define((Definition){.name = *name,
                              .gpus = row->gpus,
                              .unit = isa_memory_routes[row->path].unit,
                              .executor = EXECUTOR_control_cache,
                              .memory = {.action = row->action, .path = row->path}},
                 0);
}

// They change nothing that a program can see, and no counter counts them.
static void define_prefetches(void) {
  static const struct {
    const char *names;
    unsigned operands;
  } rows[] = {{"s_prefetch_data s_prefetch_inst s_buffer_prefetch_data", 4},
              {"s_prefetch_data_pc_rel s_prefetch_inst_pc_rel", 3}};
  FOR_ARRAY (row, rows)
    FOR_WORDS (name, row->names)
      isa_define((Definition){.name = *name,
                              .gpus = GPUS_FROM(GFX12),
                              .unit = UNIT_SCALAR_MEMORY,
                              .executor = EXECUTOR_nothing},
                 row->operands);
}

void isa_define_memory(void) {
  define_vector_accesses();
  define_lds_specials();
  define_scalar_loads();
  define_formatted_accesses();
  define_loads_to_lds();
  define_transposing_loads();
  define_cache_controls();
  define_prefetches();
  isa_define_atomics();
  isa_define_graphics();
  isa_define_matrices();
}
