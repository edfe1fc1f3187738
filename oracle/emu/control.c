// Branches, barriers, the mode register, and registers that are named by an index.
#include "oracle/emu/wave.h"

#include <stdlib.h>

void execute_nothing(Wave *wave, const Instr *instr) { (void)wave, (void)instr; }
void execute_end_program(Wave *wave, const Instr *instr) { (void)instr, wave->state = WAVE_ENDED; }

void execute_barrier(Wave *wave, const Instr *instr) {
  (void)instr;
  MemoryEvent *event = waits_issue(wave, 0, 0);
  event->completed = event->issued;
  memory_ops_record_for_wave(wave, event);
  wave->state = WAVE_AT_BARRIER;
}

void execute_send_message(Wave *wave, const Instr *instr) {
  if (!strstr(instr->operands[0].text, "MSG_DEALLOC_VGPRS")) wave_unmodelled(wave, instr, "this message");
}

// ---- Branches -----------------------------------------------------------------------------------------

void execute_branch(Wave *wave, const Instr *instr) {
  static const unsigned registers[] = {
      [BRANCH_IF_SCC] = REG_SCC, [BRANCH_IF_VCC] = REG_VCC, [BRANCH_IF_EXEC] = REG_EXEC};
  unsigned condition = instr->definition->detail, reg = registers[condition & ~BRANCH_IS_ZERO];
  if (condition != BRANCH_ALWAYS) {
    ValueType type = {VALUE_UNSIGNED, reg == REG_SCC ? 32 : wave->size, 0};
    bool is_zero = !wave_read_scalar(wave, &(Operand){.kind = OPERAND_SCALAR, .reg = reg}, type);
    if (is_zero != (condition & BRANCH_IS_ZERO)) return;
  }
  const char *label = instr->operands[0].text;
  Statement *target = listing_find(wave->emulator->listing, label, strlen(label));
  if (!target) return wave_unmodelled(wave, instr, "a target that is no label");
  wave->next = target;
}

void execute_get_pc(Wave *wave, const Instr *instr) {
  wave_write_scalar(wave, &instr->operands[0], 64, wave->next->address);
}
void execute_set_pc(Wave *wave, const Instr *instr) {
  wave_jump(wave, wave_read_scalar(wave, &instr->operands[0], TYPE_U64));
}

void execute_swap_pc(Wave *wave, const Instr *instr) {
  uint64_t target = wave_read_scalar(wave, &instr->operands[1], TYPE_U64);
  execute_get_pc(wave, instr);
  wave_jump(wave, target);
}

// ---- Hardware registers -------------------------------------------------------------------------------

enum { MODE_CLAMPS_NAN = 1 << 8, MODE_IEEE = 1 << 9 };

static uint32_t mode_bits(const FloatMode *mode) {
  uint32_t bits = (mode->clamps_nan ? MODE_CLAMPS_NAN : 0) | (mode->is_ieee ? MODE_IEEE : 0);
  for (unsigned i = 0; i < 4; i++)
    bits |= (uint32_t)mode->keeps_denormals[i < 2][i % 2] << (MODE_DENORMALS_SHIFT + i);
  return bits;
}

static void change_mode(Wave *wave, const Instr *instr, unsigned offset, unsigned width, uint64_t value) {
  uint32_t mask = (uint32_t)(mask64(width) << offset),
           bits = (mode_bits(&wave->mode) & ~mask) | ((uint32_t)(value << offset) & mask);
  for (unsigned i = 0; i < 4; i++)
    wave->mode.keeps_denormals[i < 2][i % 2] = bits >> (MODE_DENORMALS_SHIFT + i) & 1;
  wave->mode.clamps_nan = bits & MODE_CLAMPS_NAN;
  wave->mode.is_ieee = bits & MODE_IEEE;
  if (bits != mode_bits(&wave->mode)) wave_unmodelled(wave, instr, "a directed rounding mode");
}

typedef struct {
  bool is_mode, is_apertures, is_flat_scratch;
  unsigned offset, width;
} HardwareField;

static HardwareField hardware_field(const Operand *operand) {
  const char *text = operand->text, *comma = strchr(text, ',');
  HardwareField field = {strstr(text, "_MODE"), strstr(text, "_SH_MEM_BASES"), strstr(text, "_FLAT_SCR_"), 0,
                         32};
  if (comma) field.offset = (unsigned)strtoul(comma + 1, (char **)&comma, 0) % 32;
  if (comma && *comma == ',') field.width = MIN((unsigned)strtoul(comma + 1, NULL, 0), 32u);
  return field;
}

void execute_get_register(Wave *wave, const Instr *instr) {
  HardwareField field = hardware_field(&instr->operands[1]);
  if (!field.is_mode && !field.is_apertures) return wave_unmodelled(wave, instr, "this hardware register");
  uint32_t whole = field.is_mode ? mode_bits(&wave->mode)
                                 : (uint32_t)(LOCAL_APERTURE >> 48 << 16 | PRIVATE_APERTURE >> 48);
  wave_write_scalar(wave, &instr->operands[0], 32, whole >> field.offset & mask64(field.width));
}

void execute_set_register(Wave *wave, const Instr *instr) {
  HardwareField field = hardware_field(&instr->operands[0]);
  uint64_t value = wave_read_scalar(wave, &instr->operands[1], TYPE_U32);
  if (field.is_mode)
    change_mode(wave, instr, field.offset, field.width, value);
  else if (!field.is_flat_scratch)
    wave_unmodelled(wave, instr, "this hardware register");
}

void execute_set_mode_field(Wave *wave, const Instr *instr) {
  change_mode(wave, instr, instr->definition->detail, 4,
              wave_read_scalar(wave, &instr->operands[0], TYPE_U32));
}

// ---- Indexed registers --------------------------------------------------------------------------------

void execute_start_indexing(Wave *wave, const Instr *instr) {
  static const char *const roles[] = {"SRC0", "SRC1", "SRC2", "DST"};
  wave->scalar[REG_M0] = (uint8_t)wave_read_scalar(wave, &instr->operands[0], TYPE_U32);
  wave->indexed_operands = (unsigned)instr->operands[1].integer;
  for (unsigned i = 0; i < COUNT_OF(roles); i++)
    wave->indexed_operands |= (strstr(instr->operands[1].text, roles[i]) != NULL) << i;
}

void execute_stop_indexing(Wave *wave, const Instr *instr) { (void)instr, wave->indexed_operands = 0; }

// v_movrels and its kin: a move in which M0 is added to the register that `detail` picks.
void execute_move_relative(Wave *wave, const Instr *instr) {
  Instr move = *instr;
  Operand *moved = &move.operands[instr->definition->detail];
  uint64_t reg =
      moved->reg + wave_read_scalar(wave, &(Operand){.kind = OPERAND_SCALAR, .reg = REG_M0}, TYPE_U32);
  // An index out of range comes from IR whose result is poison; what it does to the registers is not
  // modelled.
  if (reg >= (moved->kind == OPERAND_VECTOR ? FIRST_AGPR : SGPR_COUNT))
    return wave_unmodelled(wave, instr, "an index out of range");
  moved->reg = (unsigned)reg;
  move.definition = isa_find(*instr->mnemonic == 'v'                ? "v_mov_b32"
                             : str_ends_with(instr->mnemonic, "64") ? "s_mov_b64"
                                                                    : "s_mov_b32",
                             2);
  wave_execute(wave, &move);
}
