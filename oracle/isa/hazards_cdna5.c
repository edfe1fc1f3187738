// The hazards of gfx1250, which does not watch the instructions that run beside a long one.
#include "oracle/isa/hardware_register.h"
#include "oracle/isa/hazard.h"

static bool sets_mode(const HazardPair *pair) {
  return hardware_register_of(pair->first->effects).id == HARDWARE_MODE;
}

enum { CDNA5 = GPUS_ONLY(GFX1250) };

#define CASES "CDNA 5 manual, 5.7.2"
#define PRODUCTS "CDNA 5 manual, 7.12.1" WITH_LLVM
#define PLAIN_VALU(use) {IS(VALU), IS(WMMA), use}
#define IS_XDL (IS(DENSE_XDL) | IS(SPARSE_XDL))
#define FACTOR {IS_XDL, READS_AS(AS_SOURCE, IN_VGPR)}
#define RESULT_OR_FACTOR(classes) {classes, .purposes = AS_RESULT | AS_SOURCE, .places = IN_VGPR}
#define THEN_MULTIPLIED " writes registers, and then a WMMA multiplies them or takes its index from them"
#define THEN_READ " writes registers, and then a VALU reads them"
#define THEN_WRITTEN " uses registers, and then a VALU overwrites them"
#define TRANSLATED                                                                                           \
  (IS(WAIT) | IS(SETREG) | IS(GETREG) | IS(MESSAGE) | IS(BARRIER) | IS(BRANCH) | IS(JUMP) | IS(CALL))

// clang-format off
static const Hazard rows[] = {
    {"trans-result", CDNA5, CASES, "a transcendental writes a VGPR, and then another kind of VALU reads it",
     {IS(TRANS), WRITES(IN_VGPR)}, {IS(VALU), IS(TRANS), READS(IN_VGPR)}, 1, .counts_valus = true},
    {"trans-source", CDNA5, CASES, "a transcendental reads a VGPR, and then another kind of VALU overwrites it",
     {IS(TRANS), READS(IN_VGPR)}, {IS(VALU), IS(TRANS), WRITES(IN_VGPR)}, 1, .counts_valus = true},
    {"setreg-vgpr-msb", CDNA5, CASES, "s_setreg of the mode, and then s_set_vgpr_msb",
     {IS(SETREG)}, {IS(SET_VGPR_MSB)}, 1, .holds = sets_mode},

    {"dense-wmma", CDNA5, PRODUCTS, "a WMMA" THEN_MULTIPLIED, {IS(DENSE_XDL), WRITES(IN_VGPR)}, FACTOR, .by_passes = {0, 2, 5, 9}, .counts_valus = true},
    {"dense-float-wmma", CDNA5, PRODUCTS, "a WMMA writes registers, and then a WMMA of floats multiplies them",
     {IS(DENSE_XDL), WRITES(IN_VGPR)}, {IS(WMMA), IS_XDL, READS_AS(AS_SOURCE, IN_VGPR)}, .by_passes = {0, 2, 5, 9}, .counts_valus = true,
     .dispute = "LLVM keeps this distance only before a WMMA of narrow types"},
    {"dense-read", CDNA5, PRODUCTS, "a WMMA" THEN_READ, {IS(DENSE_XDL), WRITES(IN_VGPR)}, PLAIN_VALU(READS(IN_VGPR)), .by_passes = {0, 1, 4, 8}, .counts_valus = true},
    {"dense-write", CDNA5, PRODUCTS, "a WMMA" THEN_WRITTEN, RESULT_OR_FACTOR(IS(DENSE_XDL)), PLAIN_VALU(WRITES(IN_VGPR)), .by_passes = {0, 1, 4, 8}, .counts_valus = true},
    {"sparse-wmma", CDNA5, PRODUCTS, "a sparse WMMA" THEN_MULTIPLIED, {IS(SPARSE_XDL), WRITES(IN_VGPR)}, FACTOR, .by_passes = {0, 0, 3, 5}, .counts_valus = true},
    {"sparse-read", CDNA5, PRODUCTS, "a sparse WMMA" THEN_READ, {IS(SPARSE_XDL), WRITES(IN_VGPR)}, PLAIN_VALU(READS(IN_VGPR)), .by_passes = {0, 0, 2, 4}, .counts_valus = true},
    {"sparse-write", CDNA5, PRODUCTS, "a sparse WMMA" THEN_WRITTEN, RESULT_OR_FACTOR(IS(SPARSE_XDL)), PLAIN_VALU(WRITES(IN_VGPR)), .by_passes = {0, 0, 2, 4}, .counts_valus = true},

    // A memory instruction may be replayed until its address is translated. A change between scalar and vector
    // memory waits for that, as jumps do. Any wait for a counter, and any later vector load, is taken to.
    // No source says that a prefetch or a tensor's transfer is replayed.
    {"vmem-replay", CDNA5, "LLVM's SIInsertWaitcnts", "a vector memory instruction reads a register, and then an ALU overwrites it",
     {IS_VMEM, IS(NOT_REPLAYED), READS_AS(AS_OPERAND, IN_VGPR | IN_SGPR | IN_VCC)}, {IS(VALU) | IS(SALU), TRANSLATED, WRITES(IN_VGPR | IN_SGPR | IN_VCC)},
     .cures = TRANSLATED | IS(SMEM) | IS(VMEM_LOAD), .cure = "s_wait_xcnt", .only = ONLY_XNACK},
    {"smem-replay", CDNA5, "LLVM's SIInsertWaitcnts", "a scalar load reads an SGPR, and then an ALU overwrites it",
     {IS(SMEM_LOAD), READS(IN_SGPR | IN_VCC)}, {IS(VALU) | IS(SALU), TRANSLATED, WRITES(IN_SGPR | IN_VCC)},
     .cures = TRANSLATED | IS_VMEM, .cure = "s_wait_xcnt", .only = ONLY_XNACK},
};
// clang-format on

const HazardTable hazards_of_cdna5 = {rows, COUNT_OF(rows)};
