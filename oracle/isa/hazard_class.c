#include "oracle/isa/hazard_class.h"

#include "oracle/common/matrix.h"
#include "oracle/isa/table.h"
#include "support/map.h"

#include <ctype.h>
#include <stdlib.h>

// ---- What the mnemonic tells --------------------------------------------------------------------------

// clang-format off
static const struct {
  HazardClasses classes;
  const char *patterns;
} named_classes[] = {
    {IS(VCC_BRANCH), "s_cbranch_vcc*"},
    {IS(CALL), "s_swappc_b64 s_swap_pc_i64 s_call_*"},
    {IS(JUMP), "s_set_pc_i64 s_add_pc_i64"},
    {IS(BARRIER), "s_barrier*"},
    {IS(SET_VGPR_MSB), "s_set_vgpr_msb"},
    {IS(WMMA), "v_wmma_*x*x* v_swmmac_*"},
    {IS(SETREG), "s_setreg_*"},
    {IS(GETREG), "s_getreg_b32"},
    {IS(SETVSKIP), "s_setvskip"},
    {IS(SETHALT), "s_sethalt"},
    {IS(SETPRIO), "s_setprio"},
    {IS(RFE), "s_rfe_*"},
    {IS(DENORM_MODE), "s_denorm_mode"},
    {IS(MESSAGE), "s_sendmsg* s_ttracedata"},
    {IS(SCALAR_MOVREL), "s_movrel*"},
    {IS(V_NOP), "v_nop"},
    {IS(DIV_FMAS), "v_div_fmas_*"},
    {IS(FMA_F64), "v_fma_f64 v_fmac_f64"},
    {IS(INTERP), "v_interp_*"},
    {IS(MIX_HIGH), "v_*_mixhi_*"},
    {IS(MAKES_FP4), "v_cvt_scalef32_pk_fp4_* v_cvt_scalef32_sr_pk_fp4_*"},
    {IS(RANDOM_FP4), "v_cvt_scalef32_sr_pk_fp4_*"},
    {IS(ADDS_CARRY), "v_addc_* v_subb*"},
    {IS(ACC_READ), "v_accvgpr_read*"},
    {IS(ACC_WRITE), "v_accvgpr_write*"},
    {IS(SCALAR_BUFFER), "s_buffer_*"},
    {IS(FLOAT_ATOMIC), "*_atomic_fm* *_atomic_fcmpswap*"},
    {IS(ADDS_LANE), "ds_*_addtid_b32 buffer_store_lds_dword"},
    {IS(NOT_REPLAYED), "*_prefetch_b8 tensor_*"},
    {IS(DS_NOP), "ds_nop"},
    {IS(WAIT), "s_waitcnt s_waitcnt_*cnt s_wait_*cnt s_wait_idle"},
    {IS(DRAINS_LOADS) | IS(DRAINS_STORES) | IS(DRAINS_LGKM), "s_wait_idle"},
    {IS(VA_VDST) | IS(VA_SDST) | IS(VA_VCC) | IS(SA_SDST) | IS(VM_VSRC), "s_wait_idle"},
};
// clang-format on

static HazardClasses classes_named(const char *mnemonic) {
  static Map known;
  const void *found = map_find(&known, mnemonic);
  HazardClasses classes = 0;
  if (found) return memcpy(&classes, found, sizeof classes), classes;
  FOR_ARRAY (row, named_classes) classes |= isa_name_matches(mnemonic, row->patterns) ? row->classes : 0;
  map_set(&isa_arena, &known, mnemonic, arena_copy(&isa_arena, &classes, sizeof classes));
  return classes;
}

static HazardClasses classes_of_traits(unsigned traits) {
  static const struct {
    Trait trait;
    HazardClasses class;
  } rows[] = {
      {TRAIT_LITERAL, IS(LITERAL)},
      {TRAIT_TO_LDS, IS(TO_LDS)},
      {TRAIT_GDS, IS(GDS)},
      {TRAIT_DPP, IS(DPP)},
      {TRAIT_SHIFTS_RESULT, IS(SHIFTS_RESULT)},
      {TRAIT_TRANSCENDENTAL, IS(TRANS)},
      {TRAIT_DOT, IS(DOT)},
      {TRAIT_READS_LANE, IS(READLANE)},
      {TRAIT_WRITES_LANE, IS(WRITELANE)},
      {TRAIT_PERMUTES, IS(PERMLANE)},
      {TRAIT_BRANCH, IS(BRANCH)},
      {TRAIT_READS_ZERO_FLAG, IS(READS_ZERO_FLAG)},
      {TRAIT_READS_LDS, IS(READS_LDS)},
  };
  HazardClasses classes = 0;
  if (traits)
    FOR_ARRAY (row, rows) classes |= traits & row->trait ? row->class : 0;
  return classes;
}

// ---- Waits --------------------------------------------------------------------------------------------

static bool modifier_is_zero(const Effects *effects, const char *name) {
  const char *value = effects_modifier(effects, name);
  return value && isdigit((unsigned char)*value) && !strtoul(value, NULL, 0);
}

// A wait gives its counters by name, or as the fields of one number.
typedef struct {
  const char *name;
  unsigned bits;
  HazardClasses class;
} WaitField;

static HazardClasses zero_fields(const Effects *effects, const WaitField *fields, size_t count) {
  char *end;
  unsigned long number = strtoul(effects->operands, &end, 0);
  HazardClasses classes = 0;
  for (const WaitField *field = fields; field < fields + count; field++)
    if (end > effects->operands ? !(number & field->bits) : modifier_is_zero(effects, field->name))
      classes |= field->class;
  return classes;
}

static HazardClasses drained_by(const Generation *generation, const Effects *effects) {
  static const WaitField dependencies[] = {{"depctr_va_vdst", 0xf000, IS(VA_VDST)},
                                           {"depctr_va_sdst", 0xe00, IS(VA_SDST)},
                                           {"depctr_vm_vsrc", 0x1c, IS(VM_VSRC)},
                                           {"depctr_va_vcc", 2, IS(VA_VCC)},
                                           {"depctr_sa_sdst", 1, IS(SA_SDST)}};
  bool is_high = gpu_has(generation, GPU_LOADS_COUNT_HIGH);
  const WaitField counters[] = {{"vmcnt", is_high ? 0xfc00 : 0xc00f, IS(DRAINS_LOADS)},
                                {"lgkmcnt", is_high ? 0x3f0 : 0x3f00, IS(DRAINS_LGKM)}};
  const char *name = effects->mnemonic, *last = strrchr(effects->operands, ',');
  if (str_equal(name, "s_waitcnt")) return zero_fields(effects, counters, COUNT_OF(counters));
  if (str_in_list(name, "s_waitcnt_depctr s_wait_alu"))
    return zero_fields(effects, dependencies, COUNT_OF(dependencies));
  // The others wait for one counter, to a number plus a register.
  if (effects->use_count || strtoul(last ? last + 1 : effects->operands, NULL, 0)) return 0;
  return str_in_list(name, "s_waitcnt_vmcnt s_wait_loadcnt")    ? IS(DRAINS_LOADS)
         : str_in_list(name, "s_waitcnt_vscnt s_wait_storecnt") ? IS(DRAINS_STORES)
         : str_in_list(name, "s_waitcnt_lgkmcnt s_wait_dscnt")  ? IS(DRAINS_LGKM)
                                                                : 0;
}

static void classify_sequencer(HazardInstr *instr, const Generation *generation) {
  const Effects *effects = instr->effects;
  if (str_after(effects->mnemonic, "s_wait")) instr->classes |= drained_by(generation, effects);
  if (str_equal(effects->mnemonic, "s_nop"))
    instr->states = 1 + (strtoul(effects->operands, NULL, 0) & (gpu_has(generation, GPU_LONG_NOPS) ? 15 : 7));
  // These may issue in the same cycle as their neighbour.
  if (str_equal(effects->mnemonic, "s_delay_alu") || str_equal(effects->mnemonic, "s_version"))
    instr->states = 0;
}

// ---- Matrices and memory ------------------------------------------------------------------------------

static bool names_byte_floats(const Effects *effects, const char *modifier) {
  const char *format = effects_modifier(effects, modifier);
  return !format || strtoul(format, NULL, 0) <= ELEMENT_BF8;
}

// Each instruction's own page in the manuals gives its passes. This is the pattern in them.
static unsigned passes_of(const Generation *generation, const MatrixShape *shape, const Effects *effects) {
  MatrixElement element = shape->elements[MATRIX_A];
  if (element == ELEMENT_F64) return shape->size == 4 ? 4 : generation->id == GFX950 ? 16 : 8;
  bool is_slow = element == ELEMENT_CHOSEN
                     ? names_byte_floats(effects, "cbsz") || names_byte_floats(effects, "blgp")
                     : !gpu_has(generation, GPU_SEPARATE_XDL) || element == ELEMENT_F32 || shape->blocks > 1;
  return shape->size / (is_slow ? 2 : 4);
}

// LLVM's releases differ on the cycles of the narrowest types, and these are the fewest.
static void classify_wmma(HazardInstr *instr) {
  const Effects *effects = instr->effects;
  const char *name = effects->mnemonic;
  if (str_ends_with(name, "x4_f32")) return; // it runs on the VALU itself
  bool is_sparse = str_after(name, "v_swmmac");
  bool is_short = !is_sparse && (strstr(name, "x64_") || (strstr(effects->operands, "a_fmt:MATRIX_FMT_FP4") &&
                                                          strstr(effects->operands, "b_fmt:MATRIX_FMT_FP4")));
  instr->classes |= is_sparse ? IS(SPARSE_XDL) : IS(DENSE_XDL);
  instr->passes = str_ends_with(name, "iu8") ? 16 : is_short ? 4 : 8;
}

static void classify_matrix(HazardInstr *instr, const Generation *generation) {
  if (instr->classes & IS(WMMA)) return classify_wmma(instr);
  if (!instr->effects->definition) return;
  const MatrixShape *shape = &matrix_shapes[instr->effects->definition->detail];
  MatrixElement element = shape->elements[MATRIX_A];
  instr->passes = (uint8_t)passes_of(generation, shape, instr->effects);
  instr->classes |= IS(MFMA) | (element == ELEMENT_F64 ? (shape->size == 4 ? IS(DGEMM_4) : IS(DGEMM_16))
                                : element == ELEMENT_F32 && gpu_has(generation, GPU_SEPARATE_XDL) ? IS(SGEMM)
                                                                                                  : IS(XDL));
}

static HazardClasses classes_of_memory(const Effects *effects) {
  enum { WIDE_RESOURCE = 8, MOST_ADDRESSES_IN_A_DWORD = 5 };
  unsigned data = 0, addresses = 0, resource = 0;
  HazardClasses classes = effects->action == ACTION_STORE || effects->action == ACTION_ATOMIC ? IS(STORE) : 0;
  FOR_USES (use, effects) {
    if (use->role == ROLE_DATA) data = use->count;
    if (use->role != ROLE_ADDRESS || use->is_unseen) continue;
    addresses += use_is_vector(use);
    if (!use_is_vector(use)) resource = MAX(resource, use->count);
    if (!use_is_vector(use) && use->count == 1 && effects->pipe == PIPE_BUFFER) classes |= IS(SCALAR_OFFSET);
  }
  if (effects->traits & TRAIT_RETURNS) classes |= IS(VMEM_LOAD);
  if (data > 2 && resource < WIDE_RESOURCE) classes |= IS(WIDE_STORE);
  return classes | (addresses > MOST_ADDRESSES_IN_A_DWORD ? IS(SCATTERED_IMAGE) : 0);
}

HazardInstr hazard_classify(const Generation *generation, const Effects *effects) {
  static const HazardClasses pipes[] = {[PIPE_SEQUENCER] = IS(SEQUENCER),
                                        [PIPE_SCALAR_ALU] = IS(SALU),
                                        [PIPE_VECTOR_ALU] = IS(VALU),
                                        [PIPE_SCALAR_MEMORY] = IS(SMEM),
                                        [PIPE_BUFFER] = IS(BUFFER),
                                        [PIPE_IMAGE] = IS(IMAGE),
                                        [PIPE_FLAT] = IS(FLAT),
                                        [PIPE_GLOBAL] = IS(FLAT),
                                        [PIPE_SCRATCH] = IS(FLAT),
                                        [PIPE_LDS] = IS(LDS),
                                        [PIPE_LDS_DIRECT] = IS(LDS_DIRECT),
                                        [PIPE_EXPORT] = IS(EXPORT)};
  HazardInstr instr = {.effects = effects, .states = 1};
  if (!effects || effects->pipe == PIPE_UNKNOWN) return instr;
  instr.classes =
      pipes[effects->pipe] | classes_named(effects->mnemonic) | classes_of_traits(effects->traits);
  FOR_USES (use, effects) {
    *(use_writes(use) ? &instr.written : &instr.read) |= hazard_place(use->first);
    if (use_writes(use) && use->first == REG_VCC && use->count == 2) instr.classes |= IS(WRITES_WHOLE_VCC);
  }
  const AluRow *row = effects->definition ? effects->definition->row : NULL;
  if (row && row->flags & ALU_KEEPS_HIGH) instr.classes |= IS(KEEPS_HIGH);
  if (effects->pipe == PIPE_SEQUENCER) classify_sequencer(&instr, generation);
  if (effects->traits & TRAIT_MATRIX) classify_matrix(&instr, generation);
  if (effects->pipe == PIPE_SCALAR_MEMORY && instr.written) instr.classes |= IS(SMEM_LOAD);
  if (pipe_is_vector_memory(effects->pipe)) instr.classes |= classes_of_memory(effects);
  if (effects->pipe == PIPE_LDS_DIRECT && modifier_is_zero(effects, "wait_vm_vsrc"))
    instr.classes |= IS(VM_VSRC);
  return instr;
}

unsigned hazard_purpose(const HazardInstr *instr, const RegisterUse *use) {
  enum { ACCUMULATOR = 3 };
  static const unsigned purposes[] = {[ROLE_SOURCE] = AS_SOURCE,   [ROLE_RESULT] = AS_RESULT,
                                      [ROLE_KEPT] = AS_KEPT,       [ROLE_MASK] = AS_MASK,
                                      [ROLE_ADDRESS] = AS_ADDRESS, [ROLE_LANE_SELECT] = AS_LANE_SELECT,
                                      [ROLE_DATA] = AS_DATA};
  if (use->role == ROLE_SOURCE && use->is_unseen) return AS_STATE;
  if (!(instr->classes & (IS(MFMA) | IS(WMMA) | IS(DOT)))) return purposes[use->role];
  // A sparse product adds to its destination, and has its index where the others have their accumulator.
  bool adds_to_destination = instr->effects->uses[0].role == ROLE_KEPT;
  return use->role == ROLE_KEPT || (use->position == ACCUMULATOR && !adds_to_destination)
             ? AS_ACCUMULATOR
             : purposes[use->role];
}
