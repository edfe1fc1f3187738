// Branches, barriers, the mode register, and registers that are named by an index.
#include "oracle/emu/wave.h"
#include "oracle/isa/hardware_register.h"

#include <stdlib.h>

void execute_nothing(Wave *wave, const Instr *instr) { (void)wave, (void)instr; }
void execute_pace(Wave *wave, const Instr *instr) { (void)wave, (void)instr; }
void execute_end_program(Wave *wave, const Instr *instr) { (void)instr, wave->state = WAVE_ENDED; }

void execute_barrier(Wave *wave, const Instr *instr) {
  (void)instr;
  MemoryEvent *event = waits_issue(wave, 0, 0);
  event->completed = event->issued;
  memory_ops_record_for_wave(wave, event);
  wave->state = WAVE_AT_BARRIER;
}

// These messages only tell something to the world outside the wave.
void execute_send_message(Wave *wave, const Instr *instr) {
  static const char *const harmless[] = {"MSG_DEALLOC_VGPRS", "MSG_INTERRUPT", "MSG_GS"};
  FOR_ARRAY (name, harmless)
    if (strstr(instr->operands[0].text, *name)) return;
  wave_unmodelled(wave, instr, "this message");
}

// The numbers are those of HSA's trap handler.
void execute_trap(Wave *wave, const Instr *instr) {
  enum { TRAP_ABORTS = 2, TRAP_FOR_DEBUGGER = 3 };
  int64_t number = instr->operands[0].integer;
  if (number == TRAP_ABORTS)
    wave_stop(wave, EMULATOR_BAD_JUMP, "it traps");
  else if (number != TRAP_FOR_DEBUGGER)
    wave_unmodelled(wave, instr, "this trap");
}

void execute_halt(Wave *wave, const Instr *instr) {
  if (instr->operands[0].integer & 1) wave_unmodelled(wave, instr, "nothing to resume the wave");
}

// ---- Branches -----------------------------------------------------------------------------------------

static void jump_to_label(Wave *wave, const Instr *instr) {
  const char *label = instr->operands[instr->operand_count - 1].text;
  Statement *target = listing_find(wave->emulator->listing, label, strlen(label));
  if (!target) return wave_unmodelled(wave, instr, "a target that is no label");
  wave->next = target;
}

void execute_branch(Wave *wave, const Instr *instr) {
  static const unsigned registers[] = {
      [BRANCH_IF_SCC] = REG_SCC, [BRANCH_IF_VCC] = REG_VCC, [BRANCH_IF_EXEC] = REG_EXEC};
  unsigned condition = instr->definition->detail, reg = registers[condition & ~BRANCH_IS_ZERO];
  if (condition != BRANCH_ALWAYS) {
    ValueType type = {VALUE_UNSIGNED, reg == REG_SCC ? 32 : wave->size, 0};
    bool is_zero = !wave_read_scalar(wave, &(Operand){.kind = OPERAND_SCALAR, .reg = reg}, type);
    if (is_zero != (condition & BRANCH_IS_ZERO)) return;
  }
  jump_to_label(wave, instr);
}

void execute_get_pc(Wave *wave, const Instr *instr) {
  wave_write_scalar(wave, &instr->operands[0], 64, wave->next->address);
}
void execute_set_pc(Wave *wave, const Instr *instr) {
  wave_jump(wave, wave_read_scalar(wave, &instr->operands[0], TYPE_U64));
}

void execute_add_pc(Wave *wave, const Instr *instr) {
  wave_jump(wave, wave->next->address +
                      wave_read_scalar(wave, &instr->operands[0], (ValueType){VALUE_SIGNED, 64, 0}));
}

void execute_swap_pc(Wave *wave, const Instr *instr) {
  uint64_t target = wave_read_scalar(wave, &instr->operands[1], TYPE_U64);
  execute_get_pc(wave, instr);
  wave_jump(wave, target);
}

void execute_call(Wave *wave, const Instr *instr) {
  execute_get_pc(wave, instr);
  jump_to_label(wave, instr);
}

// ---- Hardware registers -------------------------------------------------------------------------------

enum {
  MODE_CLAMPS_NAN = 1 << 8,
  MODE_IEEE = 1 << 9,
  MODE_SATURATES = 1 << 23,
  MODE_REPLAYS_GROUPS = 1 << 25
};

static uint32_t mode_bits(const FloatMode *mode) {
  uint32_t bits = (mode->clamps_nan ? MODE_CLAMPS_NAN : 0) | (mode->is_ieee ? MODE_IEEE : 0) |
                  (mode->saturates_overflow ? MODE_SATURATES : 0) | mode->rounding[true] |
                  mode->rounding[false] << 2;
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
  wave->mode.saturates_overflow = bits & MODE_SATURATES;
  wave->mode.rounding[true] = bits & 3;
  wave->mode.rounding[false] = bits >> 2 & 3;
  if ((bits & ~MODE_REPLAYS_GROUPS) != mode_bits(&wave->mode))
    wave_unmodelled(wave, instr, "these bits of the mode");
}

typedef struct {
  bool is_mode, is_apertures, is_flat_scratch;
  unsigned offset, width;
} HardwareField;

static HardwareField hardware_field(const Operand *operand) {
  const char *text = operand->text;
  HardwareRegister named = hardware_register_decode(text);
  return (HardwareField){named.id == HARDWARE_MODE, strstr(text, "_SH_MEM_BASES"), strstr(text, "_FLAT_SCR_"),
                         named.offset, named.width};
}

void execute_get_register(Wave *wave, const Instr *instr) {
  HardwareField field = hardware_field(&instr->operands[1]);
  if (str_equal(instr->operands[1].text, "hwreg(HW_REG_IB_STS2, 6, 4)"))
    return wave_write_scalar(wave, &instr->operands[0], 32, wave->cluster);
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

// M0 holds the offset in its low byte, and the operands that it is added to in bits 12 to 15.
void execute_set_index(Wave *wave, const Instr *instr) {
  static const char *const roles[] = {"SRC0", "SRC1", "SRC2", "DST"};
  uint32_t *m0 = &wave->scalar[REG_M0];
  unsigned detail = instr->definition->detail;
  if (detail & INDEX_SETS_OFFSET)
    *m0 = (*m0 & ~0xffu) | (uint8_t)wave_read_scalar(wave, &instr->operands[0], TYPE_U32);
  if (!(detail & INDEX_SETS_OPERANDS)) return;
  const Operand *list = &instr->operands[instr->operand_count - 1];
  unsigned operands = list->integer & 15;
  for (unsigned i = 0; i < COUNT_OF(roles); i++) operands |= (strstr(list->text, roles[i]) != NULL) << i;
  *m0 = (*m0 & ~0xf000u) | operands << 12;
  wave->is_indexing |= detail & INDEX_SETS_OFFSET;
}

void execute_stop_indexing(Wave *wave, const Instr *instr) { (void)instr, wave->is_indexing = false; }

// v_movrels and its kin: a move in which M0, or a half of it each, is added to the registers.
void execute_move_relative(Wave *wave, const Instr *instr) {
  Instr move = *instr;
  unsigned detail = instr->definition->detail;
  uint64_t m0 = wave_read_scalar(wave, &(Operand){.kind = OPERAND_SCALAR, .reg = REG_M0}, TYPE_U32);
  for (unsigned i = 0; i < 2; i++) {
    Operand *moved = &move.operands[i];
    if (!(detail & (i ? RELATIVE_SOURCE : RELATIVE_DESTINATION))) continue;
    uint64_t reg = moved->reg + (detail & RELATIVE_BY_HALVES ? m0 >> (i ? 0 : 16) & 0x3ff : m0);
    // An index out of range comes from IR whose result is poison; what it does to the registers is not
    // modelled.
    if (reg >= (moved->kind == OPERAND_VECTOR ? (wave_has(wave, GPU_VGPR_MSBS) ? FIRST_AGPR : NAMED_VGPRS)
                                              : SGPR_COUNT))
      return wave_unmodelled(wave, instr, "an index out of range");
    moved->reg = (unsigned)reg;
  }
  move.definition = isa_find(detail & RELATIVE_SWAP                       ? "v_swap_b32"
                             : instr->definition->unit == UNIT_VECTOR_ALU ? "v_mov_b32"
                             : instr->operands[0].count == 2              ? "s_mov_b64"
                                                                          : "s_mov_b32",
                             2);
  wave_execute(wave, &move);
}
