// Reads only the registers of an instruction, which is several times faster than decoding all of it.
#include "oracle/isa/effects.h"

#include "oracle/isa/opcode.h"
#include "support/text.h"

#include <ctype.h>
#include <stdlib.h>

enum { MAX_WORD = 64, MAX_REGISTER_OPERANDS = 24, MAX_USES = 3 * MAX_REGISTER_OPERANDS, MAX_LITERALS = 4 };

// One instruction, or a half of a pair.
typedef struct {
  const Opcode *opcode;
  const Definition *definition;
  const char *modifiers, *end;
  unsigned operand_count, register_count;
  RegisterUse registers[MAX_REGISTER_OPERANDS];
} Half;

typedef struct {
  Effects effects;
  const Generation *generation;
  unsigned mask_registers; // that a bit for each lane takes
  bool is_second;
  RegisterUse uses[MAX_USES];
  uint64_t literals[MAX_LITERALS];
} Reader;

// ---- Words --------------------------------------------------------------------------------------------

static const char *skip_blanks(const char *text) {
  for (;;) {
    while (*text == ' ' || *text == '\t') text++;
    const char *close = text[0] == '/' && text[1] == '*' ? strstr(text + 2, "*/") : NULL;
    if (!close) return text;
    text = close + 2;
  }
}

// Brackets keep their spaces and commas.
static const char *word_end(const char *text, const char *end) {
  for (int open = 0; text < end && (open > 0 || (*text != ' ' && *text != '\t' && *text != ',')); text++) {
    if (text[0] == '/' && text[1] == '*') break;
    open += (*text == '(' || *text == '[') - (*text == ')' || *text == ']');
  }
  return text;
}

static const char *find_modifier(const char *text, const char *end, const char *name) {
  size_t length = strlen(name);
  for (const char *at = text; at < end && (at = memmem(at, (size_t)(end - at), name, length)); at += length) {
    char after = at[length];
    if ((at == text || strchr(" \t,&|", at[-1])) && strchr(" \t,:(", after))
      return at + length + (after == ':' || after == '(');
  }
  return NULL;
}

static const char *modifier_of(const Half *half, const char *name) {
  return find_modifier(half->modifiers, half->end, name);
}

const char *effects_modifier(const Effects *effects, const char *name) {
  return find_modifier(effects->operands, strchr(effects->operands, 0), name);
}

// ---- Operands -----------------------------------------------------------------------------------------

// Hand-written code may give an inline constant by its bits.
static bool is_inline(const Operand *operand) {
  static const double reals[] = {0, 0.5, 1, 2, 4};
  static const uint64_t patterns[] = {0x3800,     0x3c00,     0x4000,     0x4400,    0x3118,
                                      0x3f00,     0x3f80,     0x4080,     0x3e22,    0x3f000000,
                                      0x3f800000, 0x40000000, 0x40800000, 0x3e22f983};
  if (operand->kind == OPERAND_FLOAT) {
    double size = operand->real < 0 ? -operand->real : operand->real;
    FOR_ARRAY (real, reals)
      if (size == *real) return true;
    return size > 0.159 && size < 0.1592; // 1 / 2 pi
  }
  uint64_t bits = (uint64_t)operand->integer;
  FOR_ARRAY (pattern, patterns)
    if ((bits & ~(*pattern > 0xffff ? 0x80000000ull : 0x8000)) == *pattern) return true;
  return !operand->is_literal || (bits | 15) == 0xffffffff || (bits | 15) == 0xffff ||
         (bits > 0xffffffff && !(uint32_t)bits);
}

// A 16-bit operand reads the low half of the one literal, and the listing shows only that.
static bool may_be_one_literal(const char *mnemonic, uint64_t a, uint64_t b) {
  return a == b ||
         ((strstr(mnemonic, "16") || str_after(mnemonic, "v_align")) && MIN(a, b) == (uint16_t)MAX(a, b));
}

static void note_literal(Reader *reader, const Half *half, uint64_t value) {
  Effects *effects = &reader->effects;
  effects->traits |= TRAIT_LITERAL;
  for (unsigned i = 0; i < effects->literal_count; i++)
    if (may_be_one_literal(half->opcode->name, reader->literals[i], value)) return;
  if (effects->literal_count < MAX_LITERALS) reader->literals[effects->literal_count++] = value;
}

static void read_constant(Reader *reader, const Half *half, const Operand *operand) {
  if (half->opcode->pipe != PIPE_VECTOR_ALU) return;
  const char *name = str_after(operand->text, "src_") ?: operand->text;
  if (operand->kind == OPERAND_FLOAT && !is_inline(operand)) {
    float single = (float)operand->real;
    uint32_t bits;
    memcpy(&bits, &single, sizeof bits);
    note_literal(reader, half, bits);
  } else if (operand->kind == OPERAND_INTEGER && !is_inline(operand)) {
    note_literal(reader, half, (uint32_t)operand->integer);
  } else if (operand->kind == OPERAND_EXPRESSION) {
    if (strchr(name, '@')) note_literal(reader, half, UINT64_MAX);
    if (str_in_list(name, "vccz execz")) reader->effects.traits |= TRAIT_READS_ZERO_FLAG;
    if (str_equal(name, "lds_direct")) reader->effects.traits |= TRAIT_READS_LDS;
  }
}

// Returns false for registers that are not given by their numbers.
static bool read_operand(Reader *reader, Half *half, const char *start, const char *end) {
  char word[MAX_WORD];
  if (end - start >= MAX_WORD) return true;
  *(char *)mempcpy(word, start, (size_t)(end - start)) = 0;
  Operand operand = operand_decode(word);
  if (operand.kind != OPERAND_SCALAR && operand.kind != OPERAND_VECTOR) {
    read_constant(reader, half, &operand);
    return operand.kind != OPERAND_EXPRESSION || !strchr(operand.text, '[');
  }
  if (operand.kind == OPERAND_SCALAR && operand.reg == REG_NULL) return true;
  if (half->register_count == MAX_REGISTER_OPERANDS || operand.count > UINT8_MAX) return false;
  half->registers[half->register_count++] =
      (RegisterUse){.first = (uint16_t)(operand.reg + (operand.kind == OPERAND_VECTOR ? REG_VECTORS : 0)),
                    .count = (uint8_t)operand.count,
                    .halves = operand.part == PART_WORD_0   ? HALF_LOW
                              : operand.part == PART_WORD_1 ? HALF_HIGH
                                                            : HALF_BOTH,
                    .position = (uint8_t)half->operand_count};
  return true;
}

// An image's addresses may be a list, as in [v4, v[0:1]].
static bool read_list(Reader *reader, Half *half, const char *text, const char *end) {
  for (text = skip_blanks(text); text < end; text = skip_blanks(text + (*text == ','))) {
    const char *start = text;
    if (!read_operand(reader, half, start, text = word_end(text, end))) return false;
    if (text == start && *text != ',') return false;
    text = skip_blanks(text);
  }
  return true;
}

static bool is_named_modifier(const char *word) {
  while (isalnum((unsigned char)*word) || *word == '_') word++;
  return *word == ':';
}

static bool read_operands(Reader *reader, Half *half, const char *text) {
  for (bool follows = true; follows && (text = skip_blanks(text)) < half->end && !is_named_modifier(text);) {
    const char *end = word_end(text, half->end);
    if (half->operand_count == MAX_REGISTER_OPERANDS ||
        !(*text == '[' ? read_list(reader, half, text + 1, end - 1) : read_operand(reader, half, text, end)))
      return false;
    text = skip_blanks(end);
    // No comma follows an export's target.
    follows = *text == ',' || (half->opcode->pipe == PIPE_EXPORT && !half->operand_count);
    text += *text == ',';
    half->operand_count++;
  }
  half->modifiers = text;
  return true;
}

// ---- Roles --------------------------------------------------------------------------------------------

static void add_use(Reader *reader, RegisterUse use, Role role) {
  use.role = role;
  use.is_second = reader->is_second;
  if (reader->effects.use_count < MAX_USES) reader->uses[reader->effects.use_count++] = use;
}

static void add_unseen(Reader *reader, unsigned reg, Role role) {
  unsigned count = reg == REG_EXEC || reg == REG_VCC ? reader->mask_registers
                   : reg == REG_FLAT_SCRATCH         ? 2
                                                     : 1;
  add_use(
      reader,
      (RegisterUse){.first = (uint16_t)reg, .count = (uint8_t)count, .halves = HALF_BOTH, .is_unseen = true},
      role);
}

static void add_all_unseen(Reader *reader, unsigned unseen) {
  static const struct {
    Unseen flag;
    unsigned reg;
    Role role;
  } rows[] = {{READS_EXEC, REG_EXEC, ROLE_SOURCE}, {READS_VCC, REG_VCC, ROLE_MASK},
              {READS_SCC, REG_SCC, ROLE_SOURCE},   {READS_M0, REG_M0, ROLE_SOURCE},
              {READS_MODE, REG_MODE, ROLE_SOURCE}, {WRITES_EXEC, REG_EXEC, ROLE_RESULT},
              {WRITES_SCC, REG_SCC, ROLE_RESULT},  {WRITES_M0, REG_M0, ROLE_RESULT},
              {WRITES_MODE, REG_MODE, ROLE_RESULT}};
  FOR_ARRAY (row, rows)
    if (unseen & row->flag) add_unseen(reader, row->reg, row->role);
}

static bool is_mask_at(const Definition *definition, unsigned position) {
  if (!definition->row || position >= definition->results + definition->sources) return false;
  return (position < definition->results ? definition->result_types[position]
                                         : definition->source_types[position - definition->results])
             .kind == VALUE_LANE_BIT;
}

// The short encodings may leave out their masks, which are then VCC. Returns whether they are left out.
static bool choose_definition(const Reader *reader, Half *half) {
  const Definition *const *rows = half->opcode->by_operands;
  unsigned count = half->operand_count;
  half->definition = !half->opcode->is_emulated ? half->opcode->any
                     : count <= MAX_OPERANDS    ? rows[count]
                                                : NULL;
  if (half->definition && gpu_has(reader->generation, half->definition->gpus)) return false;
  for (unsigned more = 1; more <= 2 && count + more <= MAX_OPERANDS; more++) {
    const Definition *longer = rows[count + more];
    unsigned masks = 0;
    for (unsigned position = 0; longer && position < count + more; position++)
      masks += is_mask_at(longer, position);
    if (masks == more) return half->definition = longer, true;
  }
  return false;
}

// Whether SDWA or op_sel says that the result is not at the bottom of its register, or does not fill it.
static bool shifts_result(const Half *half) {
  const Definition *definition = half->definition;
  const char *part = modifier_of(half, "dst_sel"), *list = modifier_of(half, "op_sel");
  if (part) return !str_after(part, "DWORD");
  unsigned first = MAX(definition->sources, half->operand_count - definition->results);
  if (definition->conversion && conversion_result_bits(definition->conversion) <= 8)
    first = 2; // two bits pick a byte
  for (unsigned index = 0; list && (*list == '[' || *list == ','); index++)
    if (strtol(list + 1, (char **)&list, 0) && index >= first) return true;
  return false;
}

// Returns whether a part of the destination stays.
static bool read_vector_modifiers(Reader *reader, const Half *half) {
  static const char *const lane_patterns[] = {"quad_perm:", "row_", "wave_", "dpp8:"};
  unsigned *traits = &reader->effects.traits;
  if (half->modifiers >= half->end) return false;
  FOR_ARRAY (pattern, lane_patterns) *traits |= strstr(half->modifiers, *pattern) ? TRAIT_DPP : 0;
  if (modifier_of(half, "dst_sel") || modifier_of(half, "src0_sel") || modifier_of(half, "src1_sel"))
    *traits |= TRAIT_SDWA;
  if (!shifts_result(half)) return false;
  *traits |= TRAIT_SHIFTS_RESULT;
  const char *unused = modifier_of(half, "dst_unused");
  return *traits & TRAIT_SDWA && (!unused || str_after(unused, "UNUSED_PRESERVE"));
}

static bool add_alu_uses(Reader *reader, Half *half) {
  bool omits_masks = choose_definition(reader, half), is_vector = half->opcode->pipe == PIPE_VECTOR_ALU;
  if (!half->definition && half->opcode->pipe == PIPE_SEQUENCER) half->definition = half->opcode->any;
  const Definition *definition = half->definition;
  if (!definition) return false;
  bool keeps = (is_vector && read_vector_modifiers(reader, half)) || definition->unseen & KEEPS_LANES ||
               (definition->row && definition->row->flags & ALU_ACCUMULATES);
  unsigned results = definition->results;
  if (omits_masks && results && is_mask_at(definition, results - 1))
    results--, add_unseen(reader, REG_VCC, ROLE_RESULT);
  if (omits_masks && is_mask_at(definition, definition->results + definition->sources - 1))
    add_unseen(reader, REG_VCC, ROLE_MASK);
  for (const RegisterUse *use = half->registers; use < half->registers + half->register_count; use++) {
    bool selects_lane = half->opcode->traits & (TRAIT_READS_LANE | TRAIT_WRITES_LANE) && use->position == 2;
    if (use->position < results && keeps) add_use(reader, *use, ROLE_KEPT);
    add_use(reader, *use,
            use->position < results                                 ? ROLE_RESULT
            : selects_lane                                          ? ROLE_LANE_SELECT
            : !omits_masks && is_mask_at(definition, use->position) ? ROLE_MASK
                                                                    : ROLE_SOURCE);
  }
  add_all_unseen(reader, definition->unseen | (reader->effects.traits & TRAIT_READS_LDS ? READS_M0 : 0));
  return true;
}

static bool atomic_returns(const Half *half) {
  const char *hint = modifier_of(half, "th");
  if (hint) return memmem(hint, (size_t)(word_end(hint, half->end) - hint), "RETURN", strlen("RETURN"));
  return modifier_of(half, "glc") || modifier_of(half, "sc0");
}

// Of the register that a load fills or a store sends.
static uint8_t halves_accessed(const MemoryForm *form, const RegisterUse *use) {
  if (form->part) return form->part == PART_WORD_1 ? HALF_HIGH : HALF_LOW;
  return form->action == ACTION_STORE && form->size && form->size <= 2 && !form->channels &&
                 use->halves == HALF_BOTH
             ? HALF_LOW
             : use->halves;
}

static unsigned unseen_by_memory(const Reader *reader, const Definition *definition) {
  const Effects *effects = &reader->effects;
  bool is_bounded =
      effects->pipe == PIPE_LDS && effects->action && gpu_has(reader->generation, GPU_LDS_BOUND_IN_M0);
  return definition->unseen | (is_bounded || effects->traits & (TRAIT_TO_LDS | TRAIT_GDS) ? READS_M0 : 0);
}

static void add_memory_uses(Reader *reader, Half *half) {
  Effects *effects = &reader->effects;
  const Definition *exact =
      half->operand_count <= MAX_OPERANDS ? half->opcode->by_operands[half->operand_count] : NULL;
  const Definition *definition = half->definition = exact ?: half->opcode->any;
  const MemoryForm *form = &definition->memory;
  Pipe pipe = effects->pipe;
  bool is_atomic = form->action == ACTION_ATOMIC;
  effects->action = form->action;
  if (form->action == ACTION_LOAD && modifier_of(half, "lds")) effects->traits |= TRAIT_TO_LDS;
  if (pipe == PIPE_LDS && modifier_of(half, "gds")) effects->traits |= TRAIT_GDS;
  // Some name their data first, and then an atomic's result takes its place.
  bool has_data_first = pipe == PIPE_BUFFER || pipe == PIPE_IMAGE || pipe == PIPE_SCALAR_MEMORY;
  unsigned results = pipe != PIPE_LDS && is_atomic    ? atomic_returns(half)
                     : effects->traits & TRAIT_TO_LDS ? 0
                     : pipe_is_vector_memory(pipe)    ? form->action == ACTION_LOAD
                                                      : definition->results;
  bool sends = is_atomic || form->action == ACTION_STORE;
  if (results) effects->traits |= TRAIT_RETURNS;
  // Up to LLVM 14 a load to LDS names a register that it does not use.
  bool names_unused = effects->traits & TRAIT_TO_LDS && half->operand_count == (pipe == PIPE_BUFFER ? 4 : 3);
  for (RegisterUse *use = half->registers; use < half->registers + half->register_count; use++) {
    bool is_result = use->position < results;
    bool is_data =
        pipe == PIPE_EXPORT ||
        (has_data_first ? sends && !use->position && (use_is_vector(use) || pipe == PIPE_SCALAR_MEMORY)
                        : use_is_vector(use) && use->position >= results + !form->adds_lane);
    if (names_unused && !use->position) continue;
    if (is_result || is_data) use->halves = halves_accessed(form, use);
    // The second result of ds_bvh_stack is its address, moved on.
    if (is_result && use->position) add_use(reader, *use, ROLE_ADDRESS);
    if (is_data || !is_result) add_use(reader, *use, is_data ? ROLE_DATA : ROLE_ADDRESS);
    if (is_data && form->atomic == ATOMIC_COMPARE_EXCHANGE && is_atomic) use->count = (use->count + 1) / 2;
    if (is_result) add_use(reader, *use, ROLE_RESULT);
  }
  add_all_unseen(reader, unseen_by_memory(reader, definition));
  if ((pipe == PIPE_FLAT || pipe == PIPE_SCRATCH) && !gpu_has(reader->generation, GPU_ARCHITECTED_SCRATCH))
    add_unseen(reader, REG_FLAT_SCRATCH, ROLE_ADDRESS);
}

// ---- Instructions -------------------------------------------------------------------------------------

static const Opcode *read_mnemonic(Reader *reader, const char *start, const char *end) {
  static const struct {
    const char *text;
    unsigned traits;
  } suffixes[] = {{"_sdwa", TRAIT_SDWA}, {"_dpp", TRAIT_DPP}, {"_e32", 0}, {"_e64", 0}};
  char word[MAX_WORD], *name = word;
  size_t length = (size_t)(end - start);
  if (length >= MAX_WORD) return NULL;
  for (size_t i = 0; i < length; i++)
    word[i] = (char)(start[i] >= 'A' && start[i] <= 'Z' ? start[i] | 0x20 : start[i]);
  FOR_ARRAY (suffix, suffixes) {
    size_t tail = strlen(suffix->text);
    if (length <= tail || memcmp(word + length - tail, suffix->text, tail) != 0) continue;
    length -= tail;
    reader->effects.traits |= suffix->traits;
  }
  word[length] = 0;
  if (str_after(name, "v_dual_")) *(name += strlen("_dual")) = 'v';
  return opcode_find(name);
}

static bool read_half(Reader *reader, const char *text, const char *end) {
  Effects *effects = &reader->effects;
  Half half;
  const char *rest = word_end(text = skip_blanks(text), end);
  half.end = end, half.operand_count = half.register_count = 0;
  if (!(half.opcode = read_mnemonic(reader, text, rest)) || !read_operands(reader, &half, rest)) return false;
  if (reader->is_second && (effects->pipe != PIPE_VECTOR_ALU || half.opcode->pipe != PIPE_VECTOR_ALU))
    return false;
  effects->pipe = half.opcode->pipe;
  effects->traits |= half.opcode->traits;
  if (effects->pipe >= PIPE_SCALAR_MEMORY)
    add_memory_uses(reader, &half);
  else if (!add_alu_uses(reader, &half))
    return false;
  const Definition *definition = half.opcode->is_emulated ? half.definition : NULL;
  if (reader->is_second) return effects->second_definition = definition, true;
  effects->mnemonic = half.opcode->name;
  effects->operands = skip_blanks(rest);
  effects->definition = definition;
  return true;
}

const Effects *effects_decode(Arena *arena, const Generation *generation, unsigned wave_size,
                              const char *text) {
  Reader reader;
  reader.effects = (Effects){0};
  reader.generation = generation, reader.mask_registers = wave_size / 32, reader.is_second = false;
  const char *end = strchr(text, 0), *second = strstr(text, "::");
  bool is_known = read_half(&reader, text, second ?: end);
  if (is_known && second) {
    reader.is_second = true;
    reader.effects.traits |= TRAIT_DUAL;
    is_known = read_half(&reader, second + 2, end);
  }
  Effects *effects = ARENA_NEW(arena, Effects, 1);
  if (is_known) {
    *effects = reader.effects;
    effects->uses = arena_copy(arena, reader.uses, effects->use_count * sizeof *reader.uses);
  } else {
    effects->operands = text + strcspn(text, " \t");
    effects->mnemonic = arena_strndup(arena, text, (size_t)(effects->operands - text));
  }
  return effects;
}

const char *effects_register_name(Arena *arena, unsigned reg) {
  static const char *const names[REG_MODE + 1] = {[REG_VCC] = "vcc_lo",
                                                  [REG_VCC + 1] = "vcc_hi",
                                                  [REG_M0] = "m0",
                                                  [REG_EXEC] = "exec_lo",
                                                  [REG_EXEC + 1] = "exec_hi",
                                                  [REG_FLAT_SCRATCH] = "flat_scratch_lo",
                                                  [REG_FLAT_SCRATCH + 1] = "flat_scratch_hi",
                                                  [REG_SCC] = "scc",
                                                  [REG_MODE] = "mode"};
  if (reg >= REG_VECTORS + FIRST_AGPR) return arena_printf(arena, "a%u", reg - REG_VECTORS - FIRST_AGPR);
  if (reg >= REG_VECTORS) return arena_printf(arena, "v%u", reg - REG_VECTORS);
  if (reg < SGPR_COUNT) return arena_printf(arena, "s%u", reg);
  if (reg >= REG_TTMP && reg < REG_M0) return arena_printf(arena, "ttmp%u", reg - REG_TTMP);
  return (reg <= REG_MODE ? names[reg] : NULL) ?: "an aperture";
}
