// Vector loads, stores and atomics: their events, and moving their data between registers and memory.
#include "oracle/emu/memory_ops.h"

#include <stdlib.h>

enum {
  GPU_SAMPLE_COUNTER = GPUS_FROM(GFX12),
  GPU_REGISTER_ECC =
      GPUS(GFX908, GFX950) | GPUS_FROM(GFX1250), // unless it is off, a 16-bit load clears the other half
  GPU_FLUSHING_ATOMIC_ADD = GPUS(GFX908, GFX950) | GPUS_ONLY(GFX11), // of floats outside LDS
};

unsigned modifier_number(const Instr *instr, const char *name) {
  const char *text = isa_modifier(instr, name);
  if (!text || *text != '[') return text ? (unsigned)strtoul(text, NULL, 0) : 0;
  unsigned bits = 0;
  for (unsigned at = 0; at < 32 && (*text == '[' || *text == ','); at++)
    bits |= (unsigned)(strtoul(text + 1, (char **)&text, 0) & 1) << at;
  return bits;
}

// ---- Events -------------------------------------------------------------------------------------------

void memory_record(Wave *wave, MemoryEvent *event, uint64_t lane, uint64_t location, unsigned size) {
  if (size) event->spaces |= 1u << location_space(location);
  if (wave->emulator->dispatch->watched >> lane & 1)
    VEC_PUSH(wave->emulator->arena, wave->accesses[lane], (GcnAccess){event, location, size});
}

void memory_ops_record_for_wave(Wave *wave, MemoryEvent *event) {
  FOR_LANES (lane, wave->emulator->dispatch->watched & mask64(wave->size))
    memory_record(wave, event, lane, 0, 0);
}

bool memory_returns_data(const Instr *instr) {
  const MemoryForm *form = form_of(instr);
  if (form->path != MEMORY_BUFFER || form->action != ACTION_ATOMIC) return instr->definition->results;
  return instr->modifiers.flags & (MOD_GLC | MOD_SC0) || strstr(instr->modifiers.temporal, "RETURN");
}

// On gfx6 a store's registers must stay as they are until the export counter says that it has read them.
static MemoryEvent *issue_late_reader(Wave *wave, const Instr *instr, unsigned counters) {
  const Operand *data = memory_roles(instr).data;
  counters |= 1u << COUNTER_EXPORT;
  MemoryEvent *event = waits_issue(wave, counters, counters);
  for (unsigned i = 0; data->kind == OPERAND_VECTOR && i < data->count; i++)
    wave->scoreboard.being_stored[data->reg + i] = event;
  return event;
}

static MemoryEvent *issue(Wave *wave, const Instr *instr, const Piece *piece) {
  const MemoryForm *form = form_of(instr);
  unsigned lds = 1u << COUNTER_LDS;
  if (form->path == MEMORY_LDS) return waits_issue(wave, lds, lds);
  if ((image_takes_sampler(form->image) || form->image == IMAGE_LOAD_FRAGMENTS) &&
      wave_has(wave, GPU_SAMPLE_COUNTER))
    return waits_issue(wave, 1u << COUNTER_SAMPLE, 1u << COUNTER_SAMPLE);
  bool is_load = form->action == ACTION_LOAD;
  unsigned vector = 1u << (is_load || memory_returns_data(instr) || !wave_has(wave, GPU_SPLIT_STORE_COUNTER)
                               ? COUNTER_LOAD
                               : COUNTER_STORE);
  if (!is_load && wave_has(wave, GPU_STORES_READ_LATE)) return issue_late_reader(wave, instr, vector);
  if (form->path != MEMORY_FLAT) return waits_issue(wave, vector, vector);
  // A flat access counts on both counters, but its data comes through the one for where it went.
  unsigned awaits = 0;
  FOR_LANES (lane, piece->lanes)
    awaits |= location_space(piece->locations[lane]) == SPACE_LOCAL ? lds : vector;
  MemoryEvent *event = waits_issue(wave, vector | lds, awaits);
  if (!awaits) event->completed = event->issued;
  return event;
}

// What a load puts straight into LDS is there only once the load counter says so.
static void check_loads_to_lds(Wave *wave, const Piece *piece) {
  Emulator *emulator = wave->emulator;
  FOR_EACH (pending, wave->scoreboard.queues[COUNTER_LOAD]) {
    const Statement *load = (*pending)->statement;
    if (load->decoded->definition->executor != EXECUTOR_load_to_lds || emulator->missing_wait.user) continue;
    FOR_LANES (lane, piece->lanes) {
      uint64_t location = piece->locations[lane];
      const Page *page = memory_page(&emulator->memory, location);
      StoreNote note = {.note = page->note[location % PAGE_BYTES]};
      if (page->tag[location % PAGE_BYTES] && note.wave == wave->index &&
          note.step + 1u == (*pending)->issued)
        emulator->missing_wait = (MissingWait){wave->current, load, "its LDS", "reads"};
    }
  }
}

// ---- Memory -------------------------------------------------------------------------------------------

void memory_store(Wave *wave, uint64_t lane, uint64_t location, const void *bytes, unsigned size) {
  StoreNote note = {.step = (uint32_t)wave->trace.count - 1, .lane = (uint32_t)lane, .wave = wave->index};
  if (wave->current->decoded->definition->executor == EXECUTOR_load_to_lds)
    races_note(wave, location, size, ACTION_STORE);
  memory_write(&wave->emulator->memory, location, bytes, size, note.note);
}

static uint64_t flushed(uint64_t bits) {
  return float_class(FLOAT_SINGLE, bits) & FLOAT_DENORMAL ? bits & float_sign_bit(FLOAT_SINGLE) : bits;
}

static uint64_t updated_float(const Wave *wave, const MemoryForm *form, uint64_t location, unsigned size,
                              uint64_t old, uint64_t operand) {
  // Only its dmask says that an image atomic is of doubles.
  FloatFormat format = size == 8 && form->format == FLOAT_SINGLE ? FLOAT_DOUBLE : form->format;
  bool flushes = form->atomic == ATOMIC_FADD && format == FLOAT_SINGLE &&
                 (location_space(location) == SPACE_LOCAL ? !wave->mode.keeps_denormals[1][0]
                                                          : wave_has(wave, GPU_FLUSHING_ATOMIC_ADD));
  if (flushes) old = flushed(old), operand = flushed(operand);
  uint64_t updated = atomic_apply_float(form->atomic, format, 8 * size, old, operand);
  return flushes ? flushed(updated) : updated;
}

// `data` holds the operand, and after it the second one of a comparison. It gets the old value.
static void update_lane(Wave *wave, const MemoryForm *form, uint64_t lane, uint64_t location, unsigned size,
                        uint32_t *data) {
  uint64_t old = 0, given[2] = {0};
  memory_read(&wave->emulator->memory, location, &old, size);
  memcpy(&given[0], data, size);
  if (form->atomic == ATOMIC_COMPARE_EXCHANGE) memcpy(&given[1], data + size / 4, size);
  uint64_t updated = form->atomic >= ATOMIC_FADD
                         ? updated_float(wave, form, location, size, old, given[0])
                         : atomic_apply(form->atomic, 8 * size, old, given[form->compare_first],
                                        given[!form->compare_first]);
  memory_store(wave, lane, location, &updated, size);
  memcpy(data, &old, size);
}

static void record_piece(Wave *wave, MemoryEvent *event, bool is_flat, const Piece *piece, unsigned size) {
  // Only the lanes of a flat access may go to different spaces.
  uint64_t needed = is_flat ? UINT64_MAX : wave->emulator->dispatch->watched | (piece->lanes & -piece->lanes);
  FOR_LANES (lane, piece->lanes & needed) memory_record(wave, event, lane, piece->locations[lane], size);
}

// Most lanes share a page with the one before.
static void load_piece(Memory *memory, const Piece *piece, unsigned size, unsigned first_dword, Data *data) {
  const Page *page = NULL;
  FOR_LANES (lane, piece->lanes) {
    uint64_t location = piece->locations[lane], at = location % PAGE_BYTES;
    uint32_t *dwords = data->lanes[lane] + first_dword;
    if (!page || page->start != location - at) page = memory_page(memory, location);
    if (size == 4 && at <= PAGE_BYTES - 4)
      memcpy(dwords, page->data + at, 4);
    else if (size == 16 && at <= PAGE_BYTES - 16)
      memcpy(dwords, page->data + at, 16);
    else
      memory_read(memory, location, dwords, size);
  }
}

MemoryEvent *memory_transfer(Wave *wave, const Instr *instr, const Targets *targets, Data *data) {
  const MemoryForm *form = form_of(instr);
  MemoryEvent *event = issue(wave, instr, targets->pieces);
  unsigned size = targets->size;
  if (form->action == ACTION_LOAD) memset(data, 0, wave->size * sizeof data->lanes[0]);
  for (unsigned i = 0; i < targets->count; i++) {
    const Piece *piece = &targets->pieces[i];
    unsigned first = i * size / 4;
    record_piece(wave, event, form->path == MEMORY_FLAT, piece, size);
    if (form->action != ACTION_STORE && (form->path == MEMORY_LDS || form->path == MEMORY_FLAT))
      check_loads_to_lds(wave, piece);
    FOR_LANES (lane, wave->emulator->tracks_races ? piece->lanes : 0)
      races_note(wave, piece->locations[lane], size, form->action);
    if (form->action == ACTION_LOAD) {
      load_piece(&wave->emulator->memory, piece, size, first, data);
    } else if (form->action == ACTION_STORE) {
      FOR_LANES (lane, piece->lanes)
        memory_store(wave, lane, piece->locations[lane], data->lanes[lane] + first, size);
    } else {
      FOR_LANES (lane, piece->lanes)
        update_lane(wave, form, lane, piece->locations[lane], size, data->lanes[lane] + first);
      FOR_LANES (lane, wave_exec(wave) & ~piece->lanes) memset(data->lanes[lane] + first, 0, size);
    }
  }
  return event;
}

// ---- Registers ----------------------------------------------------------------------------------------

void memory_read_data(Wave *wave, const Operand *operand, unsigned first, unsigned dwords, unsigned at,
                      Data *data) {
  Operand source = *operand;
  Part part = form_of(wave->current->decoded)->part;
  if (part) source.part = part;
  for (unsigned dword = 0; dword < dwords; dword++) {
    const uint32_t *values = wave_read_vector(wave, &source, first + dword);
    for (unsigned lane = 0; lane < wave->size; lane++)
      data->lanes[lane][at + dword] = values[lane] >> (source.part == PART_WORD_1 ? 16 : 0);
  }
}

void memory_write_data(Wave *wave, const Instr *instr, unsigned dwords, MemoryEvent *event,
                       const Data *data) {
  const MemoryForm *form = form_of(instr);
  bool clears_rest = wave_has(wave, GPU_REGISTER_ECC) && !wave->emulator->lacks_ecc;
  Operand target = instr->operands[0];
  target.part = clears_rest ? PART_DWORD : form->part;
  unsigned shift = form->part == PART_WORD_1 ? 16 : 0;
  uint32_t written = form->part ? 0xffffu << shift : UINT32_MAX, kept = clears_rest ? 0 : ~written;
  uint64_t exec = wave_exec(wave);
  unsigned size = wave->size;
  for (unsigned dword = 0; dword < dwords; dword++) {
    uint32_t *values = wave_load_target(wave, &target, dword, event);
    if (form->size >= 4 && exec == mask64(size)) {
      for (size_t lane = 0; lane < size; lane++) values[lane] = data->lanes[lane][dword];
      continue;
    }
    FOR_LANES (lane, exec)
      values[lane] = (values[lane] & kept) | (form_extend(form, data->lanes[lane][dword]) << shift & written);
  }
  if (!isa_modifier(instr, "tfe") && !(isa_modifier(instr, "lwe") && image_takes_sampler(form->image)))
    return;
  // All memory is resident.
  target.part = PART_DWORD;
  uint32_t *status = wave_load_target(wave, &target, dwords, event);
  FOR_LANES (lane, exec) status[lane] = 0;
}

void execute_access_vector(Wave *wave, const Instr *instr) {
  const MemoryForm *form = form_of(instr);
  unsigned dwords = (form->size + 3) / 4;
  Targets targets;
  Data data;
  memory_locate(wave, instr, wave_exec(wave), form->size, &targets);
  if (form->action != ACTION_LOAD) {
    const Operand *first = memory_roles(instr).data;
    bool is_lds = form->path == MEMORY_LDS;
    memory_read_data(wave, first, 0, dwords, 0, &data);
    // The second value is another operand for LDS, and the next registers of the same operand elsewhere.
    if (form->pair_stride || (form->action == ACTION_ATOMIC && form->atomic == ATOMIC_COMPARE_EXCHANGE))
      memory_read_data(wave, first + is_lds, is_lds ? 0 : dwords, dwords, dwords, &data);
  }
  MemoryEvent *event = memory_transfer(wave, instr, &targets, &data);
  if (memory_returns_data(instr))
    memory_write_data(wave, instr, form->pair_stride ? 2 * dwords : dwords, event, &data);
}
