// Loads, stores, atomics and cache instructions, on every path to memory.
#include "oracle/gcn/wave.h"

// Where each lane's access goes. A lane that is missing from `lanes` is out of range: it stores nothing, and
// loads zero.
typedef struct {
  uint64_t locations[MAX_WAVE_SIZE];
  uint64_t lanes;
} Targets;

// The operands of a vector memory instruction by their roles, whose order differs by path.
typedef struct {
  const Operand *result, *address, *data, *base;
} Roles;

static const MemoryForm *form_of(const Instr *instr) { return &instr->definition->memory; }
static unsigned thread_of(const Wave *wave, uint64_t lane) {
  return wave->index * wave->size + (unsigned)lane;
}

static void record(Wave *wave, MemoryEvent *event, uint64_t lane, uint64_t location, unsigned size) {
  if (size) event->spaces |= 1u << location_space(location);
  if (wave->emulator->dispatch->watched >> lane & 1)
    VEC_PUSH(wave->emulator->arena, wave->accesses[lane], (GcnAccess){event, location, size});
}

void memory_ops_record_for_wave(Wave *wave, MemoryEvent *event) {
  FOR_LANES (lane, wave->emulator->dispatch->watched & mask64(wave->size)) record(wave, event, lane, 0, 0);
}

static void read_resource(Wave *wave, const Operand *operand, uint32_t words[4]) {
  for (unsigned i = 0; i < 4; i++)
    words[i] = (uint32_t)wave_read_scalar(
        wave, &(Operand){.kind = operand->kind, .reg = operand->reg + i, .text = ""}, TYPE_U32);
}

static uint64_t resource_base(const uint32_t words[4]) {
  return words[0] | (uint64_t)(words[1] & 0xffff) << 32;
}

static uint32_t extended(const MemoryForm *form, uint32_t value) {
  return form->is_signed ? (uint32_t)sext64(value, 8 * form->size) : value;
}

// ---- Scalar loads -------------------------------------------------------------------------------------

static void load_scalar(Wave *wave, const Instr *instr) {
  const MemoryForm *form = form_of(instr);
  const Operand *offset_operand = &instr->operands[2];
  uint64_t offset = offset_operand->kind == OPERAND_INTEGER
                        ? (uint64_t)offset_operand->integer * (wave_major(wave) < 8 ? 4 : 1)
                        : wave_read_scalar(wave, offset_operand, TYPE_U32);
  uint32_t words[16] = {0};
  if (form->path == MEMORY_SCALAR_BUFFER) read_resource(wave, &instr->operands[1], words);
  uint64_t base = form->path == MEMORY_SCALAR_BUFFER ? resource_base(words)
                                                     : wave_read_scalar(wave, &instr->operands[1], TYPE_U64);
  // The hardware drops the low bits of a misaligned address.
  uint64_t address =
      (base + offset + (uint64_t)instr->modifiers.offset) & ~(uint64_t)(MIN(form->size, 4u) - 1);
  memset(words, 0, sizeof words);
  memory_read(&wave->emulator->memory, address, words, form->size);
  MemoryEvent *event = waits_issue(wave, 1u << COUNTER_SCALAR, 1u << COUNTER_SCALAR);
  FOR_LANES (lane, wave_exec(wave) & wave->emulator->dispatch->watched)
    record(wave, event, lane, address, form->size);
  for (unsigned i = 0; i * 4 < form->size; i++) {
    Operand target = instr->operands[0];
    target.reg += i;
    wave_write_scalar(wave, &target, 32, extended(form, words[i]));
    if (target.reg < REG_NULL) wave->scoreboard.scalar[target.reg] = event;
  }
}

// ---- Addresses ----------------------------------------------------------------------------------------

// Adds a vector operand, of one or two dwords, to each lane's location.
static void add_vector(Wave *wave, const Operand *operand, Targets *targets) {
  for (unsigned dword = 0; operand->kind == OPERAND_VECTOR && dword < MIN(operand->count, 2u); dword++) {
    const uint32_t *values = wave_read_vector(wave, operand, dword);
    FOR_LANES (lane, targets->lanes) targets->locations[lane] += (uint64_t)values[lane] << 32 * dword;
  }
}

static void locate_in_buffer(Wave *wave, const Instr *instr, const Roles *roles, Targets *targets) {
  uint32_t words[4];
  read_resource(wave, roles->base, words);
  uint64_t base = resource_base(words) + wave_read_scalar(wave, roles->base + 1, TYPE_U32);
  // Scratch is swizzled: what the base and the scalar offset add counts for the whole wave.
  int64_t into_scratch = (int64_t)(base - SCRATCH_ADDRESS - WAVE_SCRATCH_OFFSET(wave->index));
  bool is_swizzled = words[1] >> 31,
       is_scratch = is_swizzled && into_scratch >= 0 && into_scratch < WAVE_SCRATCH_OFFSET(0);
  FOR_LANES (lane, targets->lanes) {
    uint64_t *location = &targets->locations[lane];
    if (is_scratch)
      *location = location_private(thread_of(wave, lane),
                                   (uint32_t)(*location + (uint64_t)into_scratch / wave->size));
    else if (instr->modifiers.flags & MOD_ADDR64)
      *location = (*location + base) & mask64(48);
    else if ((uint64_t)(uint32_t)*location + form_of(instr)->size > words[2])
      targets->lanes &= ~(1ull << lane);
    else
      *location = base + (uint32_t)*location;
  }
}

static void locate(Wave *wave, const Instr *instr, const Roles *roles, int64_t offset, Targets *targets) {
  MemoryPath path = form_of(instr)->path;
  bool has_scalar_base =
      (path == MEMORY_GLOBAL || path == MEMORY_SCRATCH) && roles->base->kind != OPERAND_OFF;
  uint64_t start =
      (uint64_t)offset +
      (has_scalar_base ? wave_read_scalar(wave, roles->base, path == MEMORY_GLOBAL ? TYPE_U64 : TYPE_U32)
                       : 0);
  targets->lanes = wave_exec(wave);
  FOR_LANES (lane, targets->lanes) targets->locations[lane] = start;
  add_vector(wave, roles->address, targets);
  if (path == MEMORY_BUFFER) return locate_in_buffer(wave, instr, roles, targets);
  FOR_LANES (lane, targets->lanes) {
    uint64_t *location = &targets->locations[lane];
    // Before gfx9, M0 bounds local memory.
    if (path == MEMORY_LDS && wave_major(wave) < 9 && (uint32_t)*location >= wave->scalar[REG_M0])
      targets->lanes &= ~(1ull << lane);
    // A global instruction knows no apertures: what it does with such an address is as good as lost.
    *location = path == MEMORY_LDS       ? location_local((uint32_t)*location)
                : path == MEMORY_SCRATCH ? location_private(thread_of(wave, lane), (uint32_t)*location)
                : path == MEMORY_FLAT    ? location_flat(thread_of(wave, lane), *location)
                                         : *location & mask64(56);
  }
}

// ---- Vector memory ------------------------------------------------------------------------------------

static bool returns_data(const Instr *instr) {
  const MemoryForm *form = form_of(instr);
  if (form->path != MEMORY_BUFFER || form->action != ACTION_ATOMIC) return instr->definition->results;
  return instr->modifiers.flags & (MOD_GLC | MOD_SC0) || strstr(instr->modifiers.temporal, "RETURN");
}

static Roles assign_roles(const Instr *instr) {
  const Operand *operands = instr->operands;
  if (form_of(instr)->path == MEMORY_BUFFER)
    return (Roles){&operands[0], &operands[1], &operands[0], &operands[2]};
  const Operand *address = operands + instr->definition->results;
  return (Roles){operands, address, address + 1, &operands[instr->operand_count - 1]};
}

static MemoryEvent *issue(Wave *wave, const Instr *instr, const Targets *targets) {
  MemoryPath path = form_of(instr)->path;
  unsigned vector = 1u << (returns_data(instr) || wave_major(wave) < 10 ? COUNTER_LOAD : COUNTER_STORE),
           lds = 1u << COUNTER_LDS;
  // On gfx6 a store reads its registers late, and the export counter says when.
  if (wave_major(wave) == 6 && form_of(instr)->action != ACTION_LOAD) vector |= 1u << COUNTER_EXPORT;
  if (path != MEMORY_FLAT)
    return path == MEMORY_LDS ? waits_issue(wave, lds, lds) : waits_issue(wave, vector, vector);
  // A flat access counts on both counters, but its data comes through the one for where it went.
  unsigned awaits = 0;
  FOR_LANES (lane, targets->lanes)
    awaits |= location_space(targets->locations[lane]) == SPACE_LOCAL ? lds : vector;
  MemoryEvent *event = waits_issue(wave, vector | lds, awaits);
  if (!awaits) event->completed = event->issued;
  return event;
}

typedef struct {
  uint32_t lanes[MAX_WAVE_SIZE][4];
} Data;

static void read_data(Wave *wave, const Operand *operand, Part part, unsigned first_dword, unsigned size,
                      Data *data) {
  Operand source = *operand;
  if (part) source.part = part;
  for (unsigned dword = 0; dword * 4 < size; dword++) {
    const uint32_t *values = wave_read_vector(wave, &source, first_dword + dword);
    FOR_LANES (lane, wave_exec(wave))
      data->lanes[lane][dword] = values[lane] >> (source.part == PART_WORD_1 ? 16 : 0);
  }
}

static void write_data(Wave *wave, const MemoryForm *form, const Operand *operand, unsigned first_dword,
                       MemoryEvent *event, const Data *data) {
  Operand target = *operand;
  target.part = form->part;
  unsigned shift = form->part == PART_WORD_1 ? 16 : 0;
  uint32_t mask = form->part ? 0xffffu << shift : UINT32_MAX;
  for (unsigned dword = 0; dword * 4 < form->size; dword++) {
    uint32_t *values = wave_load_target(wave, &target, first_dword + dword, event);
    FOR_LANES (lane, wave_exec(wave))
      values[lane] = (values[lane] & ~mask) | (extended(form, data->lanes[lane][dword]) << shift & mask);
  }
}

static void store_bytes(Wave *wave, uint64_t lane, uint64_t location, const void *bytes, unsigned size) {
  StoreNote note = {.step = (uint32_t)wave->trace.count - 1, .lane = (uint32_t)lane, .wave = wave->index};
  memory_write(&wave->emulator->memory, location, bytes, size, note.note);
}

static void update_lane(Wave *wave, const MemoryForm *form, uint64_t lane, uint64_t location,
                        const uint32_t *first, const uint32_t *second, uint32_t *result) {
  uint64_t old = 0, operand = 0, expected = 0;
  memory_read(&wave->emulator->memory, location, &old, form->size);
  memcpy(&operand, form->compare_first ? second : first, form->size);
  if (form->atomic == ATOMIC_COMPARE_EXCHANGE)
    memcpy(&expected, form->compare_first ? first : second, form->size);
  uint64_t updated = atomic_apply(form->atomic, 8 * form->size, old, operand, expected);
  store_bytes(wave, lane, location, &updated, form->size);
  memcpy(result, &old, form->size);
}

static void access_vector(Wave *wave, const Instr *instr) {
  const MemoryForm *form = form_of(instr);
  Roles roles = assign_roles(instr);
  unsigned parts = form->pair_stride ? 2 : 1, dwords = (form->size + 3) / 4;
  Targets targets[2];
  Data sent[2], received[2];
  for (unsigned part = 0; part < parts; part++) {
    int64_t index = part ? instr->modifiers.offset1 : instr->modifiers.offset0;
    locate(wave, instr, &roles, form->pair_stride ? index * form->pair_stride : instr->modifiers.offset,
           &targets[part]);
  }
  // The second value is another operand for LDS, and the next registers of the same operand elsewhere.
  bool has_second =
           form->pair_stride || (form->action == ACTION_ATOMIC && form->atomic == ATOMIC_COMPARE_EXCHANGE),
       is_lds = form->path == MEMORY_LDS;
  for (unsigned i = 0; form->action != ACTION_LOAD && i <= has_second; i++)
    read_data(wave, roles.data + (is_lds ? i : 0), form->part, is_lds ? 0 : i * dwords, form->size, &sent[i]);
  MemoryEvent *event = issue(wave, instr, &targets[0]);
  for (unsigned i = 0;
       event->awaits & 1u << COUNTER_EXPORT && roles.data->kind == OPERAND_VECTOR && i < roles.data->count;
       i++)
    wave->scoreboard.being_stored[roles.data->reg + i] = event;
  for (unsigned part = 0; part < parts; part++) {
    FOR_LANES (lane, wave_exec(wave))
      memset(received[part].lanes[lane], 0, sizeof received[part].lanes[lane]);
    FOR_LANES (lane, targets[part].lanes) {
      uint64_t location = targets[part].locations[lane];
      record(wave, event, lane, location, form->size);
      if (form->action == ACTION_LOAD)
        memory_read(&wave->emulator->memory, location, received[part].lanes[lane], form->size);
      if (form->action == ACTION_STORE) store_bytes(wave, lane, location, sent[part].lanes[lane], form->size);
      if (form->action == ACTION_ATOMIC)
        update_lane(wave, form, lane, location, sent[0].lanes[lane], sent[1].lanes[lane],
                    received[0].lanes[lane]);
    }
    if (returns_data(instr)) write_data(wave, form, roles.result, part * dwords, event, &received[part]);
  }
}

static void permute_through_lds(Wave *wave, const Instr *instr) {
  const uint32_t *addresses = wave_read_vector(wave, &instr->operands[1], 0),
                 *values = wave_read_vector(wave, &instr->operands[2], 0);
  // From gfx10 on, the two halves of a wave64 permute separately.
  uint64_t exec = wave_exec(wave), span = wave_major(wave) >= 10 ? 32 : 64;
  Data moved = {0};
  FOR_LANES (lane, exec) {
    uint64_t other = lane - lane % span + (addresses[lane] + (uint64_t)instr->modifiers.offset) / 4 % span;
    if (instr->definition->detail)
      moved.lanes[lane][0] = exec >> other & 1 ? values[other] : 0;
    else
      moved.lanes[other][0] = values[lane];
  }
  write_data(wave, &(MemoryForm){.size = 4}, &instr->operands[0], 0,
             waits_issue(wave, 1u << COUNTER_LDS, 1u << COUNTER_LDS), &moved);
}

static void control_cache(Wave *wave, const Instr *instr) {
  const MemoryForm *form = form_of(instr);
  bool counts_as_store = form->action == ACTION_WRITE_BACK && wave_major(wave) >= 10;
  unsigned counter = 1u << (form->path == MEMORY_SCALAR ? COUNTER_SCALAR
                            : counts_as_store           ? COUNTER_STORE
                                                        : COUNTER_LOAD);
  memory_ops_record_for_wave(wave, waits_issue(wave, counter, counter));
}

// ---- Names --------------------------------------------------------------------------------------------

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

static void define(const char *name, MemoryForm form, unsigned results, unsigned operands) {
  isa_define((Definition){.name = name,
                          .execute = form.path <= MEMORY_SCALAR_BUFFER ? load_scalar : access_vector,
                          .results = results,
                          .memory = form},
             operands);
}

// Calls `body` with `word` set to each of the space-separated words of `list`.
#define FOR_WORDS(word, list, ...)                                                                           \
  for (const char *rest_ = (list); *rest_; rest_ += strspn(rest_, " ")) {                                    \
    const char *word = isa_name("%.*s", (int)strcspn(rest_, " "), rest_);                                    \
    rest_ += strlen(word);                                                                                   \
    __VA_ARGS__                                                                                              \
  }

static void define_loads_and_stores(void) {
  FOR_ARRAY (width, widths) {
    FOR_WORDS(
        suffix, width->names, FOR_ARRAY (path, paths) {
          MemoryForm form = {.action = ACTION_LOAD,
                             .path = path->path,
                             .size = width->size,
                             .is_signed = width->is_signed,
                             .part = width->part};
          if (path->store && width->size > 16) continue;
          define(isa_name("%s_%s_%s", path->prefix, path->load, suffix), form, 1, 1 + path->address_operands);
          form.action = ACTION_STORE;
          if (path->store)
            define(isa_name("%s_%s_%s", path->prefix, path->store, suffix), form, 0,
                   1 + path->address_operands);
        })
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
      FOR_WORDS(stem, row->stems, {
        form.compare_first = str_equal(stem, "cmpst");
        define_vector_atomic(isa_name("%s_%c%u", stem, row->letter, 8 * size), form);
        define(isa_name("ds_%s_%c%u", stem, row->letter, 8 * size), form, 0, operands);
        define(isa_name("ds_%s_rtn_%c%u", stem, row->letter, 8 * size), form, 1, 1 + operands);
      })
    }
  }
}

static void define_cache_control(const char *names, MemoryAction action, MemoryPath path) {
  FOR_WORDS(
      name, names,
      isa_define(
          (Definition){.name = name, .execute = control_cache, .memory = {.action = action, .path = path}},
          0);)
}

void memory_ops_define_all(void) {
  define_loads_and_stores();
  define_atomics();
  define_cache_control(
      "buffer_wbinvl1 buffer_wbinvl1_vol buffer_invl2 buffer_inv buffer_gl0_inv buffer_gl1_inv global_inv",
      ACTION_INVALIDATE, MEMORY_BUFFER);
  define_cache_control("buffer_wbl2 global_wb", ACTION_WRITE_BACK, MEMORY_BUFFER);
  define_cache_control("s_dcache_inv s_dcache_inv_vol", ACTION_INVALIDATE, MEMORY_SCALAR);
  isa_define(
      (Definition){.name = "ds_permute_b32", .execute = permute_through_lds, .results = 1, .detail = 0}, 3);
  isa_define(
      (Definition){.name = "ds_bpermute_b32", .execute = permute_through_lds, .results = 1, .detail = 1}, 3);
}
