// The wait states of gfx6 to gfx950, but for those of matrices.
#include "oracle/isa/hardware_register.h"
#include "oracle/isa/hazard.h"

#include <stdlib.h>

static bool same_hardware_register(const HazardPair *pair) {
  return hardware_register_of(pair->first->effects).id == hardware_register_of(pair->second->effects).id;
}

static bool gets_mode(const HazardPair *pair) {
  return hardware_register_of(pair->second->effects).id == HARDWARE_MODE;
}

static bool sets_trap_status(const HazardPair *pair) {
  return hardware_register_of(pair->first->effects).id == HARDWARE_TRAPSTS;
}

// A write of the whole mode is taken to leave the bit at 0, unless its constant shows otherwise.
static bool sets_vskip(const HazardPair *pair) {
  enum { VSKIP = 28 };
  const Effects *effects = pair->first->effects;
  HardwareRegister field = hardware_register_of(effects);
  const char *value = strrchr(effects->operands, ',');
  return field.id == HARDWARE_MODE && field.offset <= VSKIP && VSKIP < field.offset + field.width &&
         (field.width == 1 || (value && strtoul(value + 1, NULL, 0) >> (VSKIP - field.offset) & 1));
}

static bool overwrites_own_source(const HazardInstr *instr) {
  FOR_USES (use, instr->effects)
    if (use_writes(use) && hazard_uses(instr, AS_INPUT, use)) return true;
  return false;
}

static bool clause_loses_own_source(const HazardPair *pair) {
  return overwrites_own_source(pair->first) || overwrites_own_source(pair->second);
}

static bool has_scalar_offset(const HazardPair *pair) { return pair->first->classes & IS(SCALAR_OFFSET); }

enum {
  GCN = GPUS_UNTIL(GFX950),
  GCN3 = GPUS(GFX8, GFX950),
  GCN5 = GPUS(GFX9, GFX950),
  CDNA3 = GPUS(GFX942, GFX950),
  REPLAYING = GPUS(GFX8, GFX101),
};

#define VEGA "Vega manual, 4.5"
#define CDNA3_MANUAL "CDNA 3 manual, 4.5"
#define CDNA4_MANUAL "CDNA 4 manual, 4.5"
#define BREAK "an instruction of another kind"
#define IS_VECTOR (IS(VALU) | IS_VMEM | IS(LDS) | IS(EXPORT))

// clang-format off
static const Hazard rows[] = {
    // Hardware registers
    {"setreg-getreg", GCN, VEGA, "s_setreg, and then s_getreg of that register",
     {IS(SETREG)}, {IS(GETREG)}, 2, .holds = same_hardware_register},
    {"setreg-setreg", GCN3, VEGA, "s_setreg, and then s_setreg of that register",
     {IS(SETREG)}, {IS(SETREG)}, 2, .holds = same_hardware_register},
    {"setreg-setreg-gfx6", GPUS_UNTIL(GFX7), BY_LLVM, "s_setreg, and then s_setreg of that register",
     {IS(SETREG)}, {IS(SETREG)}, 1, .holds = same_hardware_register},
    {"setvskip-getreg", GCN, VEGA, "s_setvskip, and then s_getreg of the mode",
     {IS(SETVSKIP)}, {IS(GETREG)}, 2, .holds = gets_mode},
    {"vskip-vector", GCN, VEGA, "s_setreg of the mode's VSKIP, and then a vector instruction",
     {IS(SETREG)}, {IS_VECTOR}, 2, .holds = sets_vskip},
    {"trapsts-rfe", GCN3, VEGA, "s_setreg of TRAPSTS, and then s_rfe",
     {IS(SETREG)}, {IS(RFE)}, 1, .holds = sets_trap_status},

    // Scalars that a VALU wrote
    {"valu-zero-flag", GCN, VEGA, "a VALU writes VCC or EXEC, and then a VALU reads vccz or execz",
     {IS(VALU), WRITES(IN_VCC | IN_EXEC)}, {IS(READS_ZERO_FLAG)}, 5},
    {"valu-lane-select", GCN, VEGA, "a VALU writes an SGPR, and then that selects the lane to read or write",
     {IS(VALU), WRITES(IN_SCALAR)}, {IS(VALU), READS_AS(AS_LANE_SELECT, IN_SCALAR)}, 4},
    {"valu-div-fmas", GCN, VEGA, "a VALU writes VCC, and then v_div_fmas reads it",
     {IS(VALU), WRITES(IN_VCC)}, {IS(DIV_FMAS)}, 4},
    {"valu-sgpr-vmem", GCN3, VEGA, "a VALU writes an SGPR, and then a vector memory instruction reads it",
     {IS(VALU), WRITES(IN_SCALAR)}, {IS_VMEM, READS(IN_SCALAR)}, 5},
    {"valu-sgpr-smem", GPUS_ONLY(GFX6), BY_LLVM, "a VALU writes an SGPR, and then a scalar load reads it",
     {IS(VALU), WRITES(IN_SCALAR)}, {IS(SMEM), READS(IN_SCALAR)}, 4},
    {"valu-exec-dpp", GCN3, VEGA, "a VALU writes EXEC, and then DPP is used",
     {IS(VALU), WRITES(IN_EXEC)}, {IS(DPP)}, 5},
    {"valu-sgpr-constant", CDNA3, CDNA3_MANUAL, "a VALU writes an SGPR, and then a VALU reads it as a constant",
     {IS(VALU), WRITES(IN_SCALAR)}, {IS(VALU), READS_AS(AS_SOURCE, IN_SCALAR)}, 2},
    {"valu-sgpr-select", CDNA3, BY_LLVM, "a VALU writes an SGPR, and then v_cndmask selects by it",
     {IS(VALU), WRITES(IN_SCALAR)}, {IS(VALU), IS(ADDS_CARRY) | IS(DIV_FMAS), READS_AS(AS_MASK, IN_SCALAR)}, 2,
     .dispute = "the CDNA 3 manual (4.5) asks 2 states for a constant and none for a carry, and does not say which of them a select's mask is"},
    {"valu-exec-lane", CDNA3, CDNA3_MANUAL WITH_LLVM, "a VALU writes EXEC, and then one lane is read or written",
     {IS(VALU), WRITES(IN_EXEC)}, {IS(READLANE) | IS(WRITELANE)}, 4},
    {"valu-exec-permlane", GPUS_ONLY(GFX950), CDNA4_MANUAL, "v_cmpx, and then v_permlane",
     {IS(VALU), WRITES(IN_EXEC)}, {IS(PERMLANE)}, 4},

    // Scalars that the scalar unit wrote
    {"m0-message", GCN3, VEGA, "the SALU writes M0, and then a message, a trace or GDS reads it",
     {IS(SALU), WRITES(IN_M0)}, {IS(MESSAGE) | IS(GDS)}, 1},
    {"m0-lds", GCN5, VEGA, "the SALU writes M0, and then an access to LDS takes its address from it",
     {IS(SALU), WRITES(IN_M0)}, {IS(ADDS_LANE) | IS(TO_LDS) | IS(READS_LDS)}, 1},
    {"m0-movrel", GCN5, VEGA, "the SALU writes M0, and then s_movrel reads it",
     {IS(SALU), WRITES(IN_M0)}, {IS(SCALAR_MOVREL)}, 1},
    {"salu-scalar-buffer", GPUS_ONLY(GFX6), BY_LLVM, "the SALU writes an SGPR, and then s_buffer_load reads it",
     {IS(SALU), WRITES(IN_SCALAR)}, {IS(SCALAR_BUFFER), READS(IN_SCALAR)}, 4},
    {"smem-vccz", GPUS_UNTIL(GFX7), BY_MESA, "a scalar load spoils vccz, and then a branch tests it",
     {IS(SMEM)}, {IS(VCC_BRANCH)}, .cures = IS(WRITES_WHOLE_VCC), .cure = "a write of VCC"},
    {"half-vcc-vccz", GCN, "LLVM's SIInsertWaitcnts", "one half of VCC is written, and then a branch tests vccz",
     {IS_ANY, IS(WRITES_WHOLE_VCC), WRITES(IN_VCC)}, {IS(VCC_BRANCH)},
     .cures = IS(WRITES_WHOLE_VCC), .cure = "a write of all of VCC"},

    // VGPRs that are not forwarded
    {"valu-dpp", GCN3, VEGA, "a VALU writes a VGPR, and then DPP reads it",
     {IS(VALU), WRITES(IN_VGPR)}, {IS(DPP), READS(IN_VGPR)}, 2},
    {"interp-readlane", GPUS_ONLY(GFX6), BY_MESA, "v_interp writes a VGPR, and then one lane of it is read",
     {IS(INTERP), WRITES(IN_VGPR)}, {IS(READLANE), READS(IN_VGPR)}, 1},
    {"valu-readlane", CDNA3, CDNA3_MANUAL, "a VALU writes a VGPR, and then one lane of it is read",
     {IS(VALU), WRITES(IN_VGPR)}, {IS(READLANE), READS(IN_VGPR)}, 1},
    {"valu-permlane", GPUS_ONLY(GFX950), CDNA4_MANUAL, "a VALU writes a VGPR, and then v_permlane reads it",
     {IS(VALU), WRITES(IN_VGPR)}, {IS(PERMLANE), READS(IN_VGPR)}, 2},
    {"trans-valu", CDNA3, CDNA3_MANUAL WITH_LLVM, "a transcendental writes a VGPR, and then another kind of VALU reads it",
     {IS(TRANS), WRITES(IN_VGPR)}, {IS(VALU), IS(TRANS), READS(IN_VGPR)}, 1},
    {"partial-write", CDNA3, CDNA3_MANUAL, "SDWA or op_sel writes a part of a VGPR, and then a VALU reads it",
     {IS(SHIFTS_RESULT), WRITES(IN_VGPR)}, {IS(VALU), READS(IN_VGPR)}, 1},
    {"partial-writes", CDNA3, BY_LLVM, "SDWA or op_sel writes a part of a VGPR, and then a VALU writes another",
     {IS(SHIFTS_RESULT), WRITES(IN_VGPR)},
     {IS(SHIFTS_RESULT) | IS(MIX_HIGH) | IS(KEEPS_HIGH) | IS(MAKES_FP4), WRITES(IN_VGPR)}, 1},
    {"partial-write-fp4", GPUS_ONLY(GFX950), BY_LLVM, "a stochastic conversion to FP4 writes a byte, and then a VALU uses it",
     {IS(RANDOM_FP4), IS(SHIFTS_RESULT), WRITES(IN_VGPR)}, {IS(VALU), TOUCHES(IN_VGPR)}, 1},
    {"partial-write-mix", CDNA3, BY_NEW_LLVM, "v_fma_mixhi writes half of a VGPR, and then a VALU reads it",
     {IS(MIX_HIGH), WRITES(IN_VGPR)}, {IS(VALU), READS(IN_VGPR)}, 1,
     .dispute = "the CDNA 3 manual (4.5) names only op_sel and SDWA as ways to move a result"},

    // Stores read all but their first two dwords late
    {"wide-store", GPUS(GFX7, GFX90A), VEGA, "a store of more than 64 bits, and then a VALU overwrites its data",
     {IS(WIDE_STORE), IS(SCALAR_OFFSET), READS_AS(AS_DATA, IN_VECTOR)}, {IS(VALU), WRITES(IN_VECTOR)}, 1},
    {"wide-store-gfx942", CDNA3, CDNA3_MANUAL, "a store of more than 64 bits, and then a VALU overwrites its data",
     {IS(WIDE_STORE), IS(SCALAR_OFFSET), READS_AS(AS_DATA, IN_VECTOR)}, {IS(VALU), WRITES(IN_VECTOR)}, 2},
    {"wide-store-scalar-offset", CDNA3, BY_NEW_LLVM,
     "a buffer store of more than 64 bits with an SGPR offset, and then a VALU overwrites its data",
     {IS(WIDE_STORE), READS_AS(AS_DATA, IN_VECTOR)}, {IS(VALU), WRITES(IN_VECTOR)}, 1, .holds = has_scalar_offset,
     .dispute = "the CDNA 3 manual (4.5) exempts these stores, but LLVM's authors measured the hazard on gfx950"},

    // With XNACK a page fault replays a whole run of memory instructions
    {"smem-clause", REPLAYING, "CDNA 3 manual, 8.2", "a scalar load overwrites a source of one before it in its clause",
     {IS(SMEM_LOAD), READS(IN_SCALAR)}, {IS(SMEM), WRITES(IN_SCALAR)},
     .cured_by = {IS_ANY, IS(SMEM)}, .cure = BREAK, .only = ONLY_XNACK},
    {"smem-clause-own", REPLAYING, "CDNA 3 manual, 8.2", "a scalar load overwrites its own source, in a clause with another",
     {IS(SMEM_LOAD)}, {IS(SMEM)}, .cures = IS_ANY, .cure = BREAK, .only = ONLY_XNACK, .holds = clause_loses_own_source},
    {"vmem-clause", GCN3, BY_LLVM, "a vector load overwrites a source of one before it in its clause",
     {IS(VMEM_LOAD), READS(IN_VECTOR)}, {IS_VMEM, WRITES(IN_VECTOR)},
     .cured_by = {IS_ANY, IS_VMEM}, .cure = BREAK, .only = ONLY_XNACK},
    {"vmem-clause-own", GCN3, BY_LLVM, "a vector load overwrites its own source, in a clause with another",
     {IS(VMEM_LOAD)}, {IS_VMEM}, .cures = IS_ANY, .cure = BREAK, .only = ONLY_XNACK, .holds = clause_loses_own_source},
    {"vmem-clause-store", GCN3, BY_LLVM, "a store follows a load in its clause, so that a replay could load what it stored",
     {IS(VMEM_LOAD)}, {IS(STORE)}, .cured_by = {IS_ANY, IS_VMEM}, .cure = BREAK, .only = ONLY_XNACK,
     .dispute = "it does no harm if their addresses differ, which the listing does not tell"},
};
// clang-format on

const HazardTable hazards_of_gcn = {rows, COUNT_OF(rows)};
