// The hazards of gfx10 and later. Few of them end with time: most need an instruction that cures them.
#include "oracle/isa/hardware_register.h"
#include "oracle/isa/hazard.h"

#include <stdlib.h>

static unsigned modifier_number(const HazardInstr *instr, const char *name, unsigned otherwise) {
  const char *value = effects_modifier(instr->effects, name);
  return value ? (unsigned)strtoul(value, NULL, 0) : otherwise;
}

static bool offset_has_bit_1_or_2(const HazardPair *pair) {
  return modifier_number(pair->second, "offset", 0) & 6;
}

static bool hides_its_result(const HazardPair *pair) { return pair->second_use->is_unseen; }
static bool names_its_result(const HazardPair *pair) { return !hides_its_result(pair); }

static bool gets_state(const HazardPair *pair) {
  uint64_t id = hardware_register_of(pair->second->effects).id;
  return id == HARDWARE_STATE_PRIV || (id == HARDWARE_STATUS && pair->first->classes & IS(SETHALT));
}

static unsigned transcendentals_between(const HazardPair *pair) {
  unsigned count = 0;
  for (unsigned i = 0; i < pair->found; i++) count += (pair->valus[i]->classes & IS(TRANS)) != 0;
  return count;
}

static bool at_most_one_transcendental_between(const HazardPair *pair) {
  return transcendentals_between(pair) <= 1;
}

// The load waits until no more than so many VALU instructions are unfinished. Transcendentals finish out of
// turn, so among them only 0 tells anything.
static bool may_overtake_valu(const HazardPair *pair) {
  unsigned unfinished =
      modifier_number(pair->second, "wait_vdst", modifier_number(pair->second, "wait_va_vdst", 0));
  return unfinished &&
         (unfinished > pair->found || pair->first->classes & IS(TRANS) || transcendentals_between(pair));
}

static bool does_not_wait_for_sources(const HazardPair *pair) {
  return !(pair->second->classes & IS(VM_VSRC));
}

// Of the second instruction's other sources, the last one to be written came just after the change of EXEC.
static bool other_source_follows_exec(const HazardPair *pair) {
  enum { MOST_BEFORE = 2, MOST_AFTER = 4 };
  unsigned last = 0;
  for (unsigned i = 0; i < pair->found; i++) {
    if (hazard_uses(pair->valus[i], AS_RESULT, pair->second_use)) return false;
    FOR_USES (use, pair->valus[i]->effects)
      if (use_writes(use) && use_is_vector(use) && hazard_uses(pair->second, AS_INPUT, use)) last = i + 1;
  }
  return last > pair->before_via && last - 1 <= MOST_BEFORE && pair->found - last <= MOST_AFTER;
}

enum {
  RDNA1 = GPUS_ONLY(GFX101),
  RDNA3 = GPUS_ONLY(GFX11),
  RDNA4 = GPUS_ONLY(GFX12),
  IN_PAIRS = IN_SGPR | IN_VCC
};

#define MANUAL_4 "RDNA 4 manual, 5.7"
#define IS_SCALAR (IS(SALU) | IS(SEQUENCER))
#define DRAINS_MEMORY (IS(DRAINS_LOADS) | IS(DRAINS_STORES) | IS(DRAINS_LGKM))
// By LLVM, these start only when the VALU's results are written, and those when all scalar results are.
#define DRAINS_VALU (IS(VA_VDST) | IS_VMEM | IS(LDS) | IS(EXPORT))
#define DRAINS_SCALARS (IS(SMEM) | IS(BUFFER) | IS(IMAGE))

// clang-format off
static const Hazard rows[] = {
    // gfx10, whose manuals know of no hazard
    {"vmem-scalar-write", RDNA1, BY_MESA, "a vector memory or LDS instruction reads a scalar, and then the scalar unit overwrites it",
     {IS_VMEM | IS(LDS), READS(IN_SCALAR)}, {IS(SALU) | IS(SMEM), WRITES(IN_SCALAR)},
     .cures = IS(VALU) | IS(VM_VSRC) | DRAINS_MEMORY, .cure = "a VALU instruction, or a wait for vm_vsrc(0)", .holds = names_its_result},
    {"vmem-saveexec", RDNA1, BY_MESA, "a vector memory or LDS instruction, and then s_*_saveexec overwrites EXEC",
     {IS_VMEM | IS(LDS), READS(IN_EXEC)}, {IS(SALU), WRITES(IN_EXEC)},
     .cures = IS(VALU) | IS(VM_VSRC) | DRAINS_MEMORY, .cure = "a VALU instruction, or a wait for vm_vsrc(0)", .holds = hides_its_result,
     .dispute = "the RDNA manual (4.5) knows of no hazard, and LLVM cures this one only where an operand names EXEC"},
    {"smem-valu-write", RDNA1, BY_MESA, "a scalar load reads an SGPR, and then a VALU overwrites it",
     {IS(SMEM), READS(IN_SCALAR)}, {IS(VALU), WRITES(IN_SCALAR)},
     .cures = IS(DRAINS_LGKM), .cured_by = {IS(SALU), IS(SETVSKIP)}, .cure = "a SALU instruction, or a wait for lgkmcnt(0)"},
    {"exec-read-cmpx", RDNA1, BY_MESA, "an instruction that is no VALU reads EXEC, and then a VALU overwrites it",
     {IS_ANY, IS(VALU), READS(IN_EXEC)}, {IS(VALU), WRITES(IN_EXEC)},
     .cures = IS(SA_SDST), .cured_by = {IS(VALU), WRITES(IN_SCALAR)}, .cure = "a VALU that writes an SGPR, or a wait for sa_sdst(0)"},
    {"lds-branch-vmem", RDNA1, BY_MESA, "an LDS instruction, a branch, and then a vector memory instruction",
     {IS(LDS)}, {IS_VMEM, IS(TO_LDS)}, .via = {IS(BRANCH)}, .cures = IS(DRAINS_STORES) | IS_VMEM, .cure = "s_waitcnt_vscnt null, 0"},
    {"vmem-branch-lds", RDNA1, BY_MESA, "a vector memory instruction, a branch, and then an LDS instruction",
     {IS_VMEM, IS(TO_LDS)}, {IS(LDS)}, .via = {IS(BRANCH)}, .cures = IS(DRAINS_STORES) | IS(LDS) | IS(TO_LDS), .cure = "s_waitcnt_vscnt null, 0"},
    {"image-buffer", RDNA1, BY_LLVM, "an image instruction with six scattered addresses or more, and then a buffer instruction",
     {IS(SCATTERED_IMAGE)}, {IS(BUFFER)}, 1, .holds = offset_has_bit_1_or_2},
    {"atomic-denorm-mode", GPUS(GFX101, GFX103), BY_LLVM, "a floating-point atomic, and then s_denorm_mode",
     {IS(FLOAT_ATOMIC)}, {IS(DENORM_MODE)}, 3, .cures = IS(VALU) | IS(WAIT), .cure = "a VALU instruction, or a wait"},
    {"cmpx-permlane", RDNA1 | GPUS_FROM(GFX11), BY_MESA, "v_cmpx, and then v_permlane",
     {IS(VALU), WRITES(IN_EXEC)}, {IS(PERMLANE)}, .cured_by = {IS(VALU), IS(V_NOP)}, .cure = "a VALU instruction other than v_nop"},

    // From gfx11 on
    {"wmma-ab", GPUS_FROM(GFX11), "RDNA 3 manual, 7.9; RDNA 4 manual, 7.12.1", "a WMMA writes registers, and then another multiplies them or takes its index from them",
     {IS(WMMA), WRITES(IN_VGPR)}, {IS(WMMA), READS_AS(AS_SOURCE, IN_VGPR)}, 1, .counts_valus = true},
    {"valu-lds-direct", RDNA3 | RDNA4, "RDNA 3 manual, 12.2.1.2", "a VALU uses a VGPR, and then a parameter load overwrites it",
     {IS(VALU), TOUCHES(IN_VGPR)}, {IS(LDS_DIRECT), WRITES(IN_VGPR)}, 15, .counts_valus = true,
     .cures = DRAINS_VALU, .cure = "a smaller wait_vdst on the load", .holds = may_overtake_valu},
    {"vmem-lds-direct", RDNA3 | RDNA4, "RDNA 3 manual, 12.2.1.2", "a memory instruction reads a VGPR, and then a parameter load overwrites it",
     {IS_VMEM | IS(LDS), READS(IN_VGPR)}, {IS(LDS_DIRECT), WRITES(IN_VGPR)},
     .cures = IS(VALU) | IS(EXPORT) | IS(VM_VSRC) | DRAINS_MEMORY, .cure = "a VALU instruction, an export, or a wait for vm_vsrc(0)",
     .holds = does_not_wait_for_sources},

    // gfx11
    {"trans-use", RDNA3, BY_MESA, "a transcendental writes a VGPR, and then a VALU reads it",
     {IS(TRANS), WRITES(IN_VGPR)}, {IS(VALU), READS(IN_VGPR)}, 6, .counts_valus = true,
     .cures = DRAINS_VALU, .cure = "a wait for va_vdst(0)", .only = ONLY_EARLY_FORWARDING, .holds = at_most_one_transcendental_between},
    {"partial-forwarding", RDNA3, BY_MESA, "the SALU changes EXEC between the writes of two VGPRs, and then a VALU reads both",
     {IS(VALU), WRITES(IN_VGPR)}, {IS(VALU), READS(IN_VGPR)}, 8, .counts_valus = true, .via = {IS(SALU), WRITES(IN_EXEC)},
     .cures = DRAINS_VALU, .cure = "a wait for va_vdst(0)", .only = ONLY_WAVE64, .holds = other_source_follows_exec},
    {"mask-salu-write", RDNA3, BY_MESA, "a VALU reads a lane mask, the SALU overwrites it, and then it is read again",
     {IS(SALU), IS(CALL), WRITES(IN_PAIRS)}, {IS_SCALAR | IS(VALU), READS(IN_PAIRS)}, .priming = PRIMING_LAST_MASK_READ,
     .cures = IS(SA_SDST), .cure = "a wait for sa_sdst(0)", .only = ONLY_WAVE64},
    {"mask-valu-write", RDNA3, BY_LLVM, "a VALU reads a lane mask, a VALU overwrites it, and then a VALU reads it again",
     {IS(VALU), WRITES(IN_SGPR)}, {IS(VALU), READS(IN_SGPR)}, .priming = PRIMING_MASK_READ,
     .cures = IS(VA_SDST), .cured_by = {IS_SCALAR, READS(IN_SGPR)}, .cure = "a wait for va_sdst(0)", .only = ONLY_WAVE64},
    {"mask-valu-write-vcc", RDNA3, BY_LLVM, "a VALU reads VCC as a lane mask, a VALU overwrites it, and then a VALU reads it again",
     {IS(VALU), WRITES(IN_VCC)}, {IS(VALU), READS(IN_VCC)}, .priming = PRIMING_MASK_READ,
     .cures = IS(VA_VCC), .cured_by = {IS_SCALAR, READS(IN_VCC)}, .cure = "a wait for va_vcc(0)", .only = ONLY_WAVE64},

    // gfx12. A call's own write is exempt here and above, since its jump empties the pipeline.
    {"sgpr-salu-write", RDNA4, MANUAL_4, "a VALU reads an SGPR, the SALU overwrites it, and then it is read again",
     {IS(SALU), IS(CALL), WRITES(IN_PAIRS)}, {IS_SCALAR | IS(VALU), READS(IN_PAIRS)}, .priming = PRIMING_PAIR_READ,
     .cures = IS(SA_SDST) | DRAINS_SCALARS, .cure = "s_wait_alu for sa_sdst(0)"},
    {"sgpr-valu-write", RDNA4, MANUAL_4, "a VALU reads an SGPR, a VALU overwrites it, and then a VALU reads it again",
     {IS(VALU), WRITES(IN_SGPR)}, {IS(VALU), READS(IN_SGPR)}, .priming = PRIMING_PAIR_READ,
     .cures = IS(VA_SDST) | DRAINS_SCALARS, .cured_by = {IS_SCALAR, READS(IN_SGPR)}, .cure = "s_wait_alu for va_sdst(0)"},
    {"vcc-valu-write", RDNA4, MANUAL_4, "a VALU reads VCC, a VALU overwrites it, and then a VALU reads it again",
     {IS(VALU), WRITES(IN_VCC)}, {IS(VALU), READS(IN_VCC)}, .priming = PRIMING_PAIR_READ,
     .cures = IS(VA_VCC) | DRAINS_SCALARS, .cured_by = {IS_SCALAR, READS(IN_VCC)}, .cure = "s_wait_alu for va_vcc(0)"},
    {"state-getreg", GPUS_FROM(GFX12), "RDNA 4 manual, 5.7.2", "s_sethalt or s_setprio, and then s_getreg of what it set",
     {IS(SETHALT) | IS(SETPRIO)}, {IS(GETREG)}, 1, .holds = gets_state},
};
// clang-format on

const HazardTable hazards_of_rdna = {rows, COUNT_OF(rows)};
