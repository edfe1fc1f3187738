// The run loop, and access to registers.
#include "oracle/emu/wave.h"
#include "support/hash.h"

enum { GPU_LONG_LITERALS = GPUS_FROM(GFX1250) };

#define GOT_ADDRESS 0x310000000000ull
#define TABLES_ADDRESS 0x318000000000ull

// ---- Registers ----------------------------------------------------------------------------------------

const char *register_name(Arena *arena, OperandKind file, unsigned reg) {
  static const char *const names[SCALAR_REGISTERS] = {
      [REG_VCC] = "vcc_lo",
      [REG_VCC + 1] = "vcc_hi",
      [REG_M0] = "m0",
      [REG_EXEC] = "exec_lo",
      [REG_EXEC + 1] = "exec_hi",
      [REG_SCC] = "scc",
      [REG_FLAT_SCRATCH] = "flat_scratch_lo",
      [REG_FLAT_SCRATCH + 1] = "flat_scratch_hi",
  };
  if (file == OPERAND_VECTOR)
    return arena_printf(arena, "%c%u", reg < FIRST_AGPR ? 'v' : 'a', reg % FIRST_AGPR);
  if (names[reg]) return names[reg];
  return reg < REG_TTMP ? arena_printf(arena, "s%u", reg) : arena_printf(arena, "ttmp%u", reg - REG_TTMP);
}

uint32_t wave_junk(const Wave *wave, unsigned reg, unsigned lane) {
  uint64_t seed = wave->emulator->junk_seed;
  return seed ? (uint32_t)hash_mix(seed + ((uint64_t)wave->index << 32 | reg << 8 | lane)) : 0;
}

uint32_t *wave_vector(Wave *wave, unsigned reg) {
  if (!wave->vector[reg]) {
    wave->vector[reg] = ARENA_NEW(wave->emulator->arena, uint32_t, MAX_WAVE_SIZE);
    for (unsigned lane = 0; lane < wave->size; lane++) wave->vector[reg][lane] = wave_junk(wave, reg, lane);
  }
  return wave->vector[reg];
}

static void note_use(unsigned *count, const Statement **user, unsigned number, const Wave *wave) {
  if (number < *count) return;
  *count = number + 1;
  *user = wave->current;
}

// Returns the register's number. A malformed operand stops the wave, and then stands for v0.
static unsigned use_vector(Wave *wave, const Operand *operand, unsigned index) {
  unsigned reg = operand->reg + index;
  if (operand->kind != OPERAND_VECTOR || index >= operand->count || reg >= VECTOR_REGISTERS)
    return wave_unmodelled(wave, wave->current->decoded, "such an operand"), 0;
  RegisterUsage *usage = &wave->emulator->usage;
  if (reg < FIRST_AGPR)
    note_use(&usage->vgprs, &usage->vgpr_user, reg, wave);
  else
    note_use(&usage->agprs, &usage->agpr_user, reg - FIRST_AGPR, wave);
  return reg;
}

static bool covers_half(const Operand *operand, unsigned half) {
  return operand->part != (half ? PART_WORD_0 : PART_WORD_1);
}

const uint32_t *wave_read_vector(Wave *wave, const Operand *operand, unsigned index) {
  unsigned reg = use_vector(wave, operand, index);
  for (unsigned half = 0; half < 2; half++)
    if (covers_half(operand, half))
      waits_check(wave, wave->scoreboard.vector[reg][half], OPERAND_VECTOR, reg, "reads");
  return wave_vector(wave, reg);
}

uint32_t *wave_load_target(Wave *wave, const Operand *operand, unsigned index, MemoryEvent *load) {
  unsigned reg = use_vector(wave, operand, index);
  for (unsigned half = 0; half < 2; half++) {
    if (!covers_half(operand, half)) continue;
    MemoryEvent **pending = &wave->scoreboard.vector[reg][half];
    // Loads on one queue return in order, so the later one wins.
    bool is_behind = load && *pending && !((*pending)->awaits & ~load->awaits);
    if (!is_behind) waits_check(wave, *pending, OPERAND_VECTOR, reg, "overwrites");
    *pending = load;
  }
  const MemoryEvent *store = wave->scoreboard.being_stored[reg];
  if (store && !load && store->awaits & 1u << COUNTER_EXPORT)
    waits_check(wave, store, OPERAND_VECTOR, reg, "overwrites");
  return wave_vector(wave, reg);
}

uint32_t *wave_write_vector(Wave *wave, const Operand *operand, unsigned index) {
  return wave_load_target(wave, operand, index, NULL);
}

static uint32_t *use_scalar(Wave *wave, unsigned reg, const char *verb) {
  if (reg >= SCALAR_REGISTERS)
    return wave_unmodelled(wave, wave->current->decoded, "such an operand"), wave->scalar;
  RegisterUsage *usage = &wave->emulator->usage;
  if (reg < SGPR_COUNT) note_use(&usage->sgprs, &usage->sgpr_user, reg, wave);
  waits_check(wave, wave->scoreboard.scalar[reg], OPERAND_SCALAR, reg, verb);
  return &wave->scalar[reg];
}

void wave_write_scalar(Wave *wave, const Operand *operand, unsigned bits, uint64_t value) {
  if (operand->kind != OPERAND_SCALAR)
    return wave_unmodelled(wave, wave->current->decoded, "such an operand");
  if (operand->reg == REG_NULL) return;
  *use_scalar(wave, operand->reg, "overwrites") = (uint32_t)value;
  if (bits > 32) *use_scalar(wave, operand->reg + 1, "overwrites") = (uint32_t)(value >> 32);
}

// ---- Symbols ------------------------------------------------------------------------------------------

void emulator_scratch_resource(uint32_t words[4]) {
  enum { SWIZZLED = 1u << 31, ADDS_THREAD_ID = 1 << 23 };
  memcpy(words, (uint32_t[]){0, SCRATCH_ADDRESS >> 32 | SWIZZLED, UINT32_MAX, ADDS_THREAD_ID},
         4 * sizeof *words);
}

// A slot of the global offset table that holds `address`.
static uint64_t got_entry(Emulator *emulator, uint64_t address) {
  uint64_t entry = GOT_ADDRESS + 8ull * emulator->got_entries++;
  memcpy(memory_page(&emulator->memory, entry)->data + entry % PAGE_BYTES, &address, sizeof address);
  return entry;
}

// Puts a table that the compiler has made into memory. Returns its address, or 0.
static uint64_t place_table(Emulator *emulator, const char *name) {
  enum { LARGEST = 1 << 20 };
  const DataList *data = map_find(&emulator->listing->tables, name);
  if (!data) return 0;
  uint64_t start = TABLES_ADDRESS + (uint64_t)LARGEST * emulator->tables++, at = start;
  FOR_EACH (datum, *data) {
    int64_t value = 0;
    if (datum->size > start + LARGEST - at ||
        (datum->value && !listing_evaluate(emulator->listing, datum->value, NULL, NULL, &value)))
      return 0;
    for (uint64_t i = 0; i < datum->size; i++, at++, value >>= 8)
      memory_page(&emulator->memory, at)->data[at % PAGE_BYTES] = (uint8_t)value;
  }
  map_set(emulator->arena, &emulator->variables, arena_strdup(emulator->arena, name), (const void *)start);
  return start;
}

static bool resolve_symbol(void *context, const char *name, const char *variant, int64_t addend,
                           int64_t *value) {
  Wave *wave = context;
  Emulator *emulator = wave->emulator;
  if (str_in_list(name, "SCRATCH_RSRC_DWORD0 SCRATCH_RSRC_DWORD1")) {
    uint32_t words[4];
    emulator_scratch_resource(words);
    *value = words[str_ends_with(name, "1")];
    return true;
  }
  uint64_t address = (uint64_t)map_find(&emulator->variables, name);
  if (!address) address = place_table(emulator, name);
  const Statement *code = listing_find(emulator->listing, name, strlen(name));
  if (!address && code && code->text) address = code->address;
  if (!address) return false;
  if (str_after(variant, "@gotpcrel")) {
    const char *key = arena_printf(emulator->arena, "%s@got", name);
    if (!map_find(&emulator->variables, key))
      map_set(emulator->arena, &emulator->variables, key, (const void *)got_entry(emulator, address));
    address = (uint64_t)map_find(&emulator->variables, key);
  }
  address += (uint64_t)addend;
  // A relative symbol counts from its literal, which is the instruction's second dword.
  if (strstr(variant, "rel")) address -= wave->current->address + 4;
  if (str_in_list(variant, "@gotpcrel @rel64 @abs64")) return *value = (int64_t)address, true;
  *value = (uint32_t)(str_ends_with(variant, "@hi") ? address >> 32 : address);
  return str_ends_with(variant, "@hi") || str_ends_with(variant, "@lo");
}

// A literal has 32 bits, however many the listing shows. A double's are its high half.
static uint64_t widen_literal(ValueType type, uint64_t shown) {
  if (type.kind == VALUE_FLOAT)
    return shown > UINT32_MAX && (int64_t)shown != (int32_t)shown ? shown >> 32 << 32 : shown << 32;
  return type.kind == VALUE_SIGNED ? (uint64_t)sext64(shown, 32) : (uint32_t)shown;
}

// The listing shows a double by its high half if that is all of it.
static bool is_long_literal(const Wave *wave, const Operand *operand, ValueType type) {
  return operand->is_long || (wave_has(wave, GPU_LONG_LITERALS) && wave->current->decoded->is_short &&
                              (type.kind != VALUE_FLOAT || (uint64_t)operand->integer > UINT32_MAX));
}

uint64_t wave_read_scalar(Wave *wave, const Operand *operand, ValueType type) {
  int64_t value = operand->integer;
  switch (operand->kind) {
  case OPERAND_SCALAR:
    value = *use_scalar(wave, operand->reg, "reads");
    return (uint64_t)value |
           (type.bits > 32 ? (uint64_t)*use_scalar(wave, operand->reg + 1, "reads") << 32 : 0);
  case OPERAND_FLOAT:
    // A 16-bit integer operand sees the constant's single-precision bits.
    return float_encode(type.kind != VALUE_FLOAT && type.bits < 32 ? FLOAT_SINGLE : type.format,
                        operand->real);
  case OPERAND_INTEGER:
    if (type.bits == 64 && operand->is_literal && !is_long_literal(wave, operand, type))
      return widen_literal(type, (uint64_t)value);
    return (uint64_t)value & mask64(MAX(type.bits, 32u));
  case OPERAND_EXPRESSION:
    if (listing_evaluate(wave->emulator->listing, operand->text, resolve_symbol, wave, &value))
      return (uint64_t)value & mask64(MAX(type.bits, 32u));
    wave_stop(wave, EMULATOR_UNMODELLED, "a symbol that the linker places");
    return 0;
  default: return wave_unmodelled(wave, wave->current->decoded, "such an operand"), 0;
  }
}

// ---- Running ------------------------------------------------------------------------------------------

void wave_stop(Wave *wave, EmulatorStatus status, const char *reason) {
  Emulator *emulator = wave->emulator;
  if (emulator->status != EMULATOR_FINISHED) return;
  emulator->status = status;
  emulator->reason = reason;
  emulator->stopped_at = wave->current;
}

void wave_unmodelled(Wave *wave, const Instr *instr, const char *what) {
  wave_stop(wave, EMULATOR_UNMODELLED,
            arena_printf(wave->emulator->arena, "%s with %s", instr->mnemonic, what));
}

void wave_jump(Wave *wave, uint64_t address) {
  if (address == RETURN_ADDRESS) {
    waits_check_return(wave);
    wave->state = WAVE_RETURNED;
  } else if (address - OUTSIDE_ADDRESS < OUTSIDE_SIZE && address % OUTSIDE_SPACING == 0 &&
             wave->emulator->call_outside) {
    wave->emulator->call_outside(wave, (address - OUTSIDE_ADDRESS) / OUTSIDE_SPACING,
                                 wave->emulator->context);
  } else if (!address && wave->emulator->is_bare) {
    wave->state = WAVE_RETURNED;
  } else if (!(wave->next = listing_at(wave->emulator->listing, address))) {
    wave_stop(wave, EMULATOR_BAD_JUMP, "it jumps to an address that holds no code");
  }
}

void emulator_prepare(Emulator *emulator, Statement *entry) {
  const Dispatch *dispatch = emulator->dispatch;
  emulator->waves = ARENA_NEW(emulator->arena, Wave, dispatch_waves(dispatch));
  for (unsigned index = 0; index < dispatch_waves(dispatch); index++) {
    Wave *wave = &emulator->waves[index];
    wave->emulator = emulator;
    wave->index = index;
    wave->size = dispatch->wave_size;
    wave->current = wave->next = entry;
    wave->mode = (FloatMode){{{true, true}, {true, true}}, true, true};
    for (unsigned reg = 0; reg < REG_M0; reg++) wave->scalar[reg] = wave_junk(wave, VECTOR_REGISTERS, reg);
    wave->scalar[REG_SCC] = wave_junk(wave, VECTOR_REGISTERS, REG_SCC) & 1;
    wave_set_pair(wave, REG_EXEC, dispatch_lanes(dispatch, index));
    wave_set_pair(wave, REG_SHARED_BASE, LOCAL_APERTURE);
    wave_set_pair(wave, REG_PRIVATE_BASE, PRIVATE_APERTURE);
  }
}

void wave_execute(Wave *wave, const Instr *instr) {
  static void (*const executors[])(Wave *, const Instr *) = {
#define FUNCTION(name) execute_##name,
      ISA_EXECUTORS(FUNCTION)
#undef FUNCTION
  };
  executors[instr->definition->executor](wave, instr);
}

static void step(Wave *wave) {
  Emulator *emulator = wave->emulator;
  Statement *statement = wave->next++;
  if (!statement->text && emulator->is_bare) return (void)(wave->state = WAVE_ENDED);
  if (!statement->text && emulator->returns_at_end) return wave_jump(wave, RETURN_ADDRESS);
  if (!statement->text) return wave_stop(wave, EMULATOR_BAD_JUMP, "it runs past the end of the function");
  wave->current = statement;
  if (wave->trace.count >= MIN(emulator->fuel, (uint64_t)MAX_WAVE_STEPS))
    return wave_stop(wave, EMULATOR_OUT_OF_FUEL, "the machine code ran out of fuel");
  if (!statement->decoded) statement->decoded = isa_decode(emulator->listing->arena, statement->text);
  const Instr *instr = statement->decoded;
  if (!instr->definition) return wave_stop(wave, EMULATOR_UNMODELLED, instr->mnemonic);
  if (!wave_has(wave, instr->definition->gpus))
    return wave_stop(
        wave, EMULATOR_UNMODELLED,
        arena_printf(emulator->arena, "%s, which %s lacks", instr->mnemonic, emulator->generation->name));
  VEC_PUSH(emulator->arena, wave->trace, (TraceStep){statement, wave_exec(wave)});
  wave_execute(wave, instr);
  if (emulator->after_step) emulator->after_step(wave);
}

void emulator_run(Emulator *emulator) {
  unsigned count = dispatch_waves(emulator->dispatch);
  for (bool any_waits = true; any_waits && emulator->status == EMULATOR_FINISHED; emulator->barriers++) {
    any_waits = false;
    // The interpreter takes threads in ascending order, so the other one is likelier to show a dependence.
    for (unsigned turn = 0; turn < count; turn++) {
      Wave *wave = &emulator->waves[emulator->runs_first_wave_first ? turn : count - 1 - turn];
      if (wave->state == WAVE_AT_BARRIER) wave->state = WAVE_RUNNING;
      while (wave->state == WAVE_RUNNING && emulator->status == EMULATOR_FINISHED) step(wave);
      any_waits |= wave->state == WAVE_AT_BARRIER;
    }
  }
}

bool wave_check_high_half(Wave *wave, const Instr *instr, const Operand *operand) {
  if (operand->kind == OPERAND_VECTOR || operand->kind == OPERAND_SCALAR) return true;
  if (operand->kind != OPERAND_INTEGER || operand->integer < -1 || operand->integer > 0)
    wave_unmodelled(wave, instr, "the high half of a constant");
  return false;
}
