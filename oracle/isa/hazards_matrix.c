// The wait states around CDNA's matrix and dot products. The manuals call a product's sources A, B and C,
// which is the accumulator.
#include "oracle/isa/hazard.h"

// Some instructions have two names.
static bool same_opcode(const HazardPair *pair) {
  const Effects *first = pair->first->effects, *second = pair->second->effects;
  if (!(pair->first->classes & pair->second->classes & IS(MFMA))) return first->mnemonic == second->mnemonic;
  return first->definition->detail == second->definition->detail;
}

static bool other_opcode(const HazardPair *pair) { return !same_opcode(pair); }

static bool same_registers(const HazardPair *pair) {
  return pair->first_use->first == pair->second_use->first &&
         pair->first_use->count == pair->second_use->count;
}

// Products end in order, so one that has written the whole accumulator since is the only one that counts.
static bool has_newer_source(const HazardPair *pair) {
  const RegisterUse *wanted = pair->second_use;
  if (!pair->last_product || !(pair->last_product->classes & pair->first->classes & IS(XDL))) return false;
  FOR_USES (use, pair->last_product->effects)
    if (use_writes(use) && use->first == wanted->first && use->count == wanted->count) return true;
  return false;
}

static bool partly_overlap(const HazardPair *pair) {
  return !same_registers(pair) && !has_newer_source(pair);
}

// The accumulator goes from one product straight to the next.
static bool is_chained(const HazardPair *pair) {
  HazardClasses pipelines = IS(XDL) | IS(SGEMM) | IS_DGEMM;
  return same_registers(pair) && pair->first->passes == pair->second->passes &&
         (pair->first->classes & IS(SGEMM) ? pair->second->classes & (IS(SGEMM) | IS(XDL))
                                           : pair->first->classes & pair->second->classes & pipelines);
}

static bool is_not_chained(const HazardPair *pair) { return !is_chained(pair); }

static bool is_mixed_chain(const HazardPair *pair) { return same_registers(pair) && !is_chained(pair); }

enum {
  CDNA1 = GPUS_ONLY(GFX908),
  CDNA2 = GPUS_ONLY(GFX90A),
  CDNA3 = GPUS_ONLY(GFX942),
  CDNA4 = GPUS_ONLY(GFX950),
  UNIFIED = CDNA2 | CDNA3 | CDNA4,
};

#define MANUAL_1 "CDNA 1 manual, 7.2"
#define MANUAL_2 "CDNA 2 manual, 7.2"
#define MANUAL_3 "CDNA 3 manual, 7.5"
#define MANUAL_4 "CDNA 4 manual, 7.6"

#define IS_MEMORY (IS_VMEM | IS(LDS) | IS(EXPORT))
#define RESULT_OF(classes) {classes, WRITES(IN_VECTOR)}
#define C_OF(classes) {classes, READS_AS(AS_ACCUMULATOR, IN_VECTOR)}
#define A_OR_B {IS(MFMA), READS_AS(AS_SOURCE, IN_VECTOR)}
#define VALU_USE {IS(VALU), IS(MFMA), TOUCHES(IN_VECTOR)}
#define MEMORY_READ {IS_MEMORY, READS(IN_VECTOR)}

#define THEN_C "an MFMA writes registers, and then another takes them as its accumulator"
#define THEN_PART_OF_C "an MFMA writes registers, and then they overlap another's accumulator"
#define THEN_A_OR_B "an MFMA writes registers, and then another multiplies them"
#define THEN_VALU "an MFMA writes registers, and then a VALU reads or writes them"
#define THEN_MEMORY "an MFMA writes registers, and then a memory instruction reads them"
#define LOADS_ARE_LATE "the manuals ask for it only where a VALU writes, and a load's data comes much later"

// clang-format off
static const Hazard rows[] = {
    {"valu-mfma", UNIFIED, MANUAL_3, "a VALU writes a register, and then an MFMA reads it",
     {IS(VALU), IS(MFMA) | IS(DOT), WRITES(IN_VECTOR)}, {IS(MFMA), READS(IN_VECTOR)}, 2},
    {"valu-exec-mfma", CDNA1 | UNIFIED, MANUAL_3, "a VALU writes EXEC, and then an MFMA runs",
     {IS(VALU), WRITES(IN_EXEC)}, {IS(MFMA)}, 4},

    // gfx908, whose products work on AGPRs only
    {"valu-mfma-gfx908", CDNA1, MANUAL_1, "a VALU writes a VGPR, and then an MFMA or v_accvgpr_write reads it",
     {IS(VALU), WRITES(IN_VGPR)}, {IS(MFMA) | IS(ACC_WRITE), READS(IN_VGPR)}, 2},
    {"valu-exec-acc-write", CDNA1, MANUAL_1, "a VALU writes EXEC, and then v_accvgpr_write runs",
     {IS(VALU), WRITES(IN_EXEC)}, {IS(ACC_WRITE)}, 4},
    {"mfma-c-gfx908", CDNA1, MANUAL_1, THEN_PART_OF_C, RESULT_OF(IS(MFMA)), C_OF(IS(MFMA)), 2, .holds = partly_overlap},
    {"mfma-ab-gfx908", CDNA1, MANUAL_1, THEN_A_OR_B, RESULT_OF(IS(MFMA)), A_OR_B, 4},
    {"mfma-acc-read", CDNA1, MANUAL_1, "an MFMA writes AGPRs, and then v_accvgpr_read reads one",
     RESULT_OF(IS(MFMA)), {IS(ACC_READ), READS(IN_AGPR)}, .by_passes = {4, 0, 10, 18}},
    {"mfma-acc-write", CDNA1, MANUAL_1, "an MFMA writes AGPRs, and then v_accvgpr_write writes one",
     RESULT_OF(IS(MFMA)), RESULT_OF(IS(ACC_WRITE)), .by_passes = {1, 0, 7, 15}},
    {"c-acc-write", CDNA1, MANUAL_1, "an MFMA reads its accumulator, and then v_accvgpr_write overwrites it",
     C_OF(IS(MFMA)), RESULT_OF(IS(ACC_WRITE)), .by_passes = {0, 0, 5, 13}},
    {"acc-write-c", CDNA1, MANUAL_1, "v_accvgpr_write, and then an MFMA takes that AGPR as its accumulator",
     RESULT_OF(IS(ACC_WRITE)), C_OF(IS(MFMA)), 1},
    {"acc-write-read", CDNA1, MANUAL_1, "v_accvgpr_write, and then an MFMA multiplies that AGPR or v_accvgpr_read reads it",
     RESULT_OF(IS(ACC_WRITE)), {IS(MFMA) | IS(ACC_READ), READS_AS(AS_SOURCE, IN_AGPR)}, 3},
    {"acc-read-memory", CDNA1, BY_LLVM, "v_accvgpr_read writes a VGPR, and then a memory instruction reads it",
     RESULT_OF(IS(ACC_READ)), {IS_VMEM | IS(LDS), READS(IN_VGPR)}, 2},
    {"valu-acc-memory", CDNA1, BY_LLVM, "a VALU writes a VGPR, an AGPR is moved, and then a memory instruction reads the VGPR",
     {IS(VALU), IS(MFMA) | IS(ACC_READ), WRITES(IN_VGPR)}, {IS_VMEM | IS(LDS), READS(IN_VGPR)}, 2,
     .via = {IS(ACC_READ) | IS(ACC_WRITE)}},

    // From gfx90a on
    {"dot-factor", UNIFIED, MANUAL_3, "a dot product writes a VGPR, and then one of its kind multiplies it",
     RESULT_OF(IS(DOT)), {IS(DOT), READS_AS(AS_SOURCE, IN_VECTOR)}, 3, .holds = same_opcode},
    {"dot-other", UNIFIED, MANUAL_3, "a dot product writes a VGPR, and then another kind of instruction uses it",
     RESULT_OF(IS(DOT)), {IS(VALU) | IS_MEMORY, TOUCHES(IN_VECTOR)}, 3, .holds = other_opcode},
    {"c-valu", UNIFIED, MANUAL_3, "an MFMA reads its accumulator, and then a VALU overwrites it",
     C_OF(IS(XDL)), {IS(VALU), IS(MFMA), WRITES(IN_VECTOR)}, .by_passes = {1, 3, 7, 15}},
    {"c-load", UNIFIED, BY_LLVM, "an MFMA reads its accumulator, and then a load overwrites it",
     C_OF(IS(XDL)), RESULT_OF(IS_MEMORY), .by_passes = {1, 3, 7, 15}, .dispute = LOADS_ARE_LATE},
    {"mfma-load", UNIFIED, BY_LLVM, "an MFMA writes registers, and then a load overwrites them",
     {IS(MFMA), IS_DGEMM, WRITES(IN_VECTOR)}, RESULT_OF(IS_MEMORY), .by_passes = {4, 6, 10, 18}, .dispute = LOADS_ARE_LATE},

    // Narrow types, and on gfx90a floats too
    {"xdl-c-gfx90a", CDNA2, MANUAL_2 WITH_LLVM, THEN_PART_OF_C, RESULT_OF(IS(XDL)), C_OF(IS(XDL)), .by_passes = {2, 0, 8, 16}, .holds = partly_overlap},
    {"xdl-dgemm-c-gfx90a", CDNA2, MANUAL_2 WITH_LLVM, THEN_PART_OF_C, RESULT_OF(IS(XDL)), C_OF(IS_DGEMM), .by_passes = {3, 0, 9, 17}, .holds = partly_overlap},
    {"xdl-chain", CDNA3 | CDNA4, MANUAL_3, THEN_C, RESULT_OF(IS(XDL)), C_OF(IS(MFMA)), .by_passes = {2, 0, 0, 0}, .holds = is_chained},
    {"xdl-c", CDNA3, MANUAL_3, THEN_PART_OF_C, RESULT_OF(IS(XDL)), C_OF(IS(MFMA)), .by_passes = {3, 5, 9, 17}, .holds = partly_overlap},
    {"xdl-c-gfx950", CDNA4, MANUAL_4 WITH_LLVM, THEN_PART_OF_C, RESULT_OF(IS(XDL)), C_OF(IS(XDL)), .by_passes = {4, 6, 10, 18}, .holds = partly_overlap},
    {"xdl-gemm-c-gfx950", CDNA4, MANUAL_4 WITH_LLVM, THEN_PART_OF_C, RESULT_OF(IS(XDL)), C_OF(IS(SGEMM) | IS_DGEMM), .by_passes = {3, 6, 10, 18}, .holds = partly_overlap},
    {"xdl-mixed-chain", CDNA3 | CDNA4, MANUAL_3, "an MFMA writes registers, and then one of another kind takes them as its accumulator",
     RESULT_OF(IS(XDL)), C_OF(IS(MFMA)), .by_passes = {3, 5, 9, 17}, .holds = is_mixed_chain},
    {"xdl-ab", CDNA2 | CDNA3, MANUAL_3, THEN_A_OR_B, RESULT_OF(IS(XDL)), A_OR_B, .by_passes = {5, 7, 11, 19}},
    {"xdl-valu", CDNA2 | CDNA3, MANUAL_3, THEN_VALU, RESULT_OF(IS(XDL)), VALU_USE, .by_passes = {5, 7, 11, 19}},
    {"xdl-memory", CDNA2 | CDNA3, MANUAL_3, THEN_MEMORY, RESULT_OF(IS(XDL)), MEMORY_READ, .by_passes = {5, 7, 11, 19}},
    {"xdl-ab-gfx950", CDNA4, MANUAL_4 WITH_LLVM, THEN_A_OR_B, RESULT_OF(IS(XDL)), A_OR_B, .by_passes = {5, 8, 12, 20}},
    {"xdl-valu-gfx950", CDNA4, MANUAL_4 WITH_LLVM, THEN_VALU, RESULT_OF(IS(XDL)), VALU_USE, .by_passes = {5, 8, 12, 20}},
    {"xdl-memory-gfx950", CDNA4, MANUAL_4 WITH_LLVM, THEN_MEMORY, RESULT_OF(IS(XDL)), MEMORY_READ, .by_passes = {5, 8, 12, 20}},

    // Floats
    {"sgemm-chain", CDNA3 | CDNA4, MANUAL_4, THEN_C, RESULT_OF(IS(SGEMM)), C_OF(IS(SGEMM)), .by_passes = {2, 0, 0, 0}, .holds = is_chained},
    {"sgemm-c", CDNA3 | CDNA4, MANUAL_3, THEN_PART_OF_C, RESULT_OF(IS(SGEMM)), C_OF(IS(SGEMM) | IS_DGEMM), .by_passes = {2, 4, 8, 16}, .holds = is_not_chained},
    {"sgemm-xdl-c", CDNA3, MANUAL_3, THEN_PART_OF_C, RESULT_OF(IS(SGEMM)), C_OF(IS(XDL)), .by_passes = {2, 4, 8, 16}, .holds = is_not_chained,
     .dispute = "LLVM waits for nothing here, and nor does the CDNA 4 manual (7.6)"},
    {"sgemm-ab", CDNA3 | CDNA4, MANUAL_3, THEN_A_OR_B, RESULT_OF(IS(SGEMM)), A_OR_B, .by_passes = {4, 6, 10, 18}},
    {"sgemm-valu", CDNA3 | CDNA4, MANUAL_3, THEN_VALU, RESULT_OF(IS(SGEMM)), VALU_USE, .by_passes = {4, 6, 10, 18}},
    {"sgemm-memory", CDNA3 | CDNA4, MANUAL_3, THEN_MEMORY, RESULT_OF(IS(SGEMM)), MEMORY_READ, .by_passes = {4, 6, 10, 18}},

    // Doubles
    {"dgemm4-c", UNIFIED, MANUAL_3, THEN_C, RESULT_OF(IS(DGEMM_4)), C_OF(IS(SGEMM) | IS_DGEMM), 4},
    {"dgemm4-ab", UNIFIED, MANUAL_3, THEN_A_OR_B, RESULT_OF(IS(DGEMM_4)), A_OR_B, 6},
    {"dgemm4-valu", UNIFIED, MANUAL_4, THEN_VALU, RESULT_OF(IS(DGEMM_4)), VALU_USE, 6},
    {"dgemm4-memory", UNIFIED, MANUAL_3, THEN_MEMORY, RESULT_OF(IS(DGEMM_4)), MEMORY_READ, 9},
    {"dgemm16-c", CDNA2 | CDNA3, MANUAL_3, THEN_PART_OF_C, RESULT_OF(IS(DGEMM_16)), C_OF(IS(SGEMM) | IS_DGEMM), 9, .holds = is_not_chained},
    {"dgemm16-ab", CDNA2 | CDNA3, MANUAL_3, THEN_A_OR_B, RESULT_OF(IS(DGEMM_16)), A_OR_B, 11},
    {"dgemm16-valu", CDNA2 | CDNA3, MANUAL_2, THEN_VALU, RESULT_OF(IS(DGEMM_16)), VALU_USE, 11},
    {"dgemm16-memory", UNIFIED, MANUAL_3, THEN_MEMORY, RESULT_OF(IS(DGEMM_16)), MEMORY_READ, 18},
    {"dgemm16-c-gfx950", CDNA4, MANUAL_4, THEN_PART_OF_C, RESULT_OF(IS(DGEMM_16)), C_OF(IS(SGEMM) | IS_DGEMM), 17, .holds = is_not_chained},
    {"dgemm16-ab-gfx950", CDNA4, MANUAL_4, THEN_A_OR_B, RESULT_OF(IS(DGEMM_16)), A_OR_B, 19},
    {"dgemm16-valu-gfx950", CDNA4, MANUAL_4, THEN_VALU, RESULT_OF(IS(DGEMM_16)), VALU_USE, 19},
    {"dgemm-fma", UNIFIED, BY_LLVM, "an MFMA of doubles, and then v_fma_f64", {IS_DGEMM}, {IS(FMA_F64)}, 2},
    {"valu-dgemm-memory", CDNA2, BY_LLVM, "a VALU writes a VGPR, an MFMA of doubles runs, and then a memory instruction reads the VGPR",
     RESULT_OF(IS(VALU)), {IS_VMEM | IS(LDS), READS(IN_VECTOR)}, 2, .via = {IS_DGEMM}},
};
// clang-format on

const HazardTable hazards_of_matrices = {rows, COUNT_OF(rows)};
