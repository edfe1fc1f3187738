// Branches, barriers, the mode register, and registers that are named by an index.
#include "oracle/gcn/wave.h"

#include <stdlib.h>

static void do_nothing(Wave *wave, const Instr *instr) { (void)wave, (void)instr; }
static void end_program(Wave *wave, const Instr *instr) { (void)instr, wave->state = WAVE_ENDED; }

static void barrier(Wave *wave, const Instr *instr) {
  (void)instr;
  MemoryEvent *event = waits_issue(wave, 0, 0);
  event->completed = event->issued;
  memory_ops_record_for_wave(wave, event);
  wave->state = WAVE_AT_BARRIER;
}

static void send_message(Wave *wave, const Instr *instr) {
  if (!strstr(instr->operands[0].text, "MSG_DEALLOC_VGPRS")) wave_unmodelled(wave, instr, "this message");
}

// ---- Branches -----------------------------------------------------------------------------------------

enum { ALWAYS = 0, IF_SCC = 2, IF_VCC = 4, IF_EXEC = 6, IS_ZERO = 1 };

static void branch(Wave *wave, const Instr *instr) {
  static const unsigned registers[] = {[IF_SCC] = REG_SCC, [IF_VCC] = REG_VCC, [IF_EXEC] = REG_EXEC};
  unsigned condition = instr->definition->detail, reg = registers[condition & ~IS_ZERO];
  if (condition != ALWAYS) {
    ValueType type = {VALUE_UNSIGNED, reg == REG_SCC ? 32 : wave->size, 0};
    bool is_zero = !wave_read_scalar(wave, &(Operand){.kind = OPERAND_SCALAR, .reg = reg}, type);
    if (is_zero != (condition & IS_ZERO)) return;
  }
  const char *label = instr->operands[0].text;
  Statement *target = listing_find(wave->emulator->listing, label, strlen(label));
  if (!target) return wave_unmodelled(wave, instr, "a target that is no label");
  wave->next = target;
}

static void get_pc(Wave *wave, const Instr *instr) {
  wave_write_scalar(wave, &instr->operands[0], 64, wave->next->address);
}
static void set_pc(Wave *wave, const Instr *instr) {
  wave_jump(wave, wave_read_scalar(wave, &instr->operands[0], TYPE_U64));
}

static void swap_pc(Wave *wave, const Instr *instr) {
  uint64_t target = wave_read_scalar(wave, &instr->operands[1], TYPE_U64);
  get_pc(wave, instr);
  wave_jump(wave, target);
}

// ---- Hardware registers -------------------------------------------------------------------------------

enum { MODE_DENORMALS_SHIFT = 4, MODE_CLAMPS_NAN = 1 << 8, MODE_IEEE = 1 << 9 };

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

static void get_register(Wave *wave, const Instr *instr) {
  HardwareField field = hardware_field(&instr->operands[1]);
  if (!field.is_mode && !field.is_apertures) return wave_unmodelled(wave, instr, "this hardware register");
  uint32_t whole = field.is_mode ? mode_bits(&wave->mode)
                                 : (uint32_t)(LOCAL_APERTURE >> 48 << 16 | PRIVATE_APERTURE >> 48);
  wave_write_scalar(wave, &instr->operands[0], 32, whole >> field.offset & mask64(field.width));
}

static void set_register(Wave *wave, const Instr *instr) {
  HardwareField field = hardware_field(&instr->operands[0]);
  uint64_t value = wave_read_scalar(wave, &instr->operands[1], TYPE_U32);
  if (field.is_mode)
    change_mode(wave, instr, field.offset, field.width, value);
  else if (!field.is_flat_scratch)
    wave_unmodelled(wave, instr, "this hardware register");
}

static void set_mode_field(Wave *wave, const Instr *instr) {
  change_mode(wave, instr, instr->definition->detail, 4,
              wave_read_scalar(wave, &instr->operands[0], TYPE_U32));
}

// ---- Indexed registers --------------------------------------------------------------------------------

static void start_indexing(Wave *wave, const Instr *instr) {
  static const char *const roles[] = {"SRC0", "SRC1", "SRC2", "DST"};
  wave->scalar[REG_M0] = (uint8_t)wave_read_scalar(wave, &instr->operands[0], TYPE_U32);
  wave->indexed_operands = (unsigned)instr->operands[1].integer;
  for (unsigned i = 0; i < COUNT_OF(roles); i++)
    wave->indexed_operands |= (strstr(instr->operands[1].text, roles[i]) != NULL) << i;
}

static void stop_indexing(Wave *wave, const Instr *instr) { (void)instr, wave->indexed_operands = 0; }

// v_movrels and its kin: a move in which M0 is added to the register that `detail` picks.
static void move_relative(Wave *wave, const Instr *instr) {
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
  move.definition->execute(wave, &move);
}

void control_define_all(void) {
  static const struct {
    const char *name;
    void (*execute)(Wave *, const Instr *);
    unsigned results, operands, detail;
  } rows[] = {
      {"s_nop", do_nothing, 0, 0, 0},
      {"s_endpgm", end_program, 0, 0, 0},
      {"s_sendmsg", send_message, 0, 1, 0},
      {"s_barrier", barrier, 0, 0, 0},
      {"s_barrier_signal", do_nothing, 0, 1, 0},
      {"s_barrier_wait", barrier, 0, 1, 0},
      {"s_branch", branch, 0, 1, ALWAYS},
      {"s_cbranch_scc0", branch, 0, 1, IF_SCC | IS_ZERO},
      {"s_cbranch_scc1", branch, 0, 1, IF_SCC},
      {"s_cbranch_vccz", branch, 0, 1, IF_VCC | IS_ZERO},
      {"s_cbranch_vccnz", branch, 0, 1, IF_VCC},
      {"s_cbranch_execz", branch, 0, 1, IF_EXEC | IS_ZERO},
      {"s_cbranch_execnz", branch, 0, 1, IF_EXEC},
      {"s_getpc_b64", get_pc, 1, 1, 0},
      {"s_setpc_b64", set_pc, 0, 1, 0},
      {"s_swappc_b64", swap_pc, 1, 2, 0},
      {"s_getreg_b32", get_register, 1, 2, 0},
      {"s_setreg_b32", set_register, 0, 2, 0},
      {"s_setreg_imm32_b32", set_register, 0, 2, 0},
      {"s_round_mode", set_mode_field, 0, 1, 0},
      {"s_denorm_mode", set_mode_field, 0, 1, MODE_DENORMALS_SHIFT},
      {"s_set_gpr_idx_on", start_indexing, 0, 2, 0},
      {"s_set_gpr_idx_off", stop_indexing, 0, 0, 0},
      {"v_movreld_b32", move_relative, 1, 2, 0},
      {"v_movrels_b32", move_relative, 1, 2, 1},
      {"s_movreld_b32", move_relative, 1, 2, 0},
      {"s_movrels_b32", move_relative, 1, 2, 1},
      {"s_movreld_b64", move_relative, 1, 2, 0},
      {"s_movrels_b64", move_relative, 1, 2, 1},
  };
  FOR_ARRAY (row, rows)
    isa_define(
        (Definition){
            .name = row->name, .execute = row->execute, .results = row->results, .detail = row->detail},
        row->operands);
}
