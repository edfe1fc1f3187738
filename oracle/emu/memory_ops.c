// Loads, stores, atomics and cache instructions, on every path to memory.
#include "oracle/emu/wave.h"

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

void execute_load_scalar(Wave *wave, const Instr *instr) {
  const MemoryForm *form = form_of(instr);
  const Operand *offset_operand = &instr->operands[2];
  uint64_t offset =
      offset_operand->kind == OPERAND_INTEGER
          ? (uint64_t)offset_operand->integer * (wave_has(wave, GPU_SCALAR_BYTE_OFFSETS) ? 1 : 4)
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
    if (path == MEMORY_LDS && wave_has(wave, GPU_LDS_BOUND_IN_M0) &&
        (uint32_t)*location >= wave->scalar[REG_M0])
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
  unsigned vector = 1u << (returns_data(instr) || !wave_has(wave, GPU_SPLIT_STORE_COUNTER) ? COUNTER_LOAD
                                                                                           : COUNTER_STORE),
           lds = 1u << COUNTER_LDS;
  if (wave_has(wave, GPU_STORES_READ_LATE) && form_of(instr)->action != ACTION_LOAD)
    vector |= 1u << COUNTER_EXPORT;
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

void execute_access_vector(Wave *wave, const Instr *instr) {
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

void execute_control_cache(Wave *wave, const Instr *instr) {
  const MemoryForm *form = form_of(instr);
  bool counts_as_store = form->action == ACTION_WRITE_BACK && wave_has(wave, GPU_SPLIT_STORE_COUNTER);
  unsigned counter = 1u << (form->path == MEMORY_SCALAR ? COUNTER_SCALAR
                            : counts_as_store           ? COUNTER_STORE
                                                        : COUNTER_LOAD);
  memory_ops_record_for_wave(wave, waits_issue(wave, counter, counter));
}
