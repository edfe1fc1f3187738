// The words in which the hazard tables speak of an instruction and of its operands.
#pragma once

#include "oracle/isa/effects.h"

// clang-format off
#define HAZARD_CLASSES(X) \
  /* Pipes; FLAT takes in global and scratch */ \
  X(SEQUENCER) X(SALU) X(VALU) X(SMEM) X(BUFFER) X(IMAGE) X(FLAT) X(LDS) X(LDS_DIRECT) X(EXPORT) \
  /* Control */ \
  X(BRANCH) X(CALL) X(JUMP) X(VCC_BRANCH) X(SETREG) X(GETREG) X(SETVSKIP) X(SETHALT) X(SETPRIO) X(RFE) X(DENORM_MODE) \
  X(MESSAGE) X(BARRIER) X(SET_VGPR_MSB) X(SCALAR_MOVREL) \
  /* Vector ALU */ \
  X(V_NOP) X(DPP) X(TRANS) X(DOT) X(DIV_FMAS) X(FMA_F64) X(READLANE) X(WRITELANE) X(PERMLANE) X(INTERP) \
  X(READS_ZERO_FLAG) X(READS_LDS) X(LITERAL) X(SHIFTS_RESULT) X(MIX_HIGH) X(KEEPS_HIGH) X(MAKES_FP4) \
  X(RANDOM_FP4) X(ADDS_CARRY) \
  /* Matrices. An MFMA is also one of XDL, SGEMM, DGEMM_4 and DGEMM_16. */ \
  X(MFMA) X(XDL) X(SGEMM) X(DGEMM_4) X(DGEMM_16) X(ACC_READ) X(ACC_WRITE) X(WMMA) X(DENSE_XDL) X(SPARSE_XDL) \
  /* Memory; a LOAD is whatever returns something to registers */ \
  X(SMEM_LOAD) X(VMEM_LOAD) X(STORE) X(WIDE_STORE) X(SCALAR_OFFSET) X(SCALAR_BUFFER) X(FLOAT_ATOMIC) X(TO_LDS) X(GDS) \
  X(ADDS_LANE) X(DS_NOP) X(SCATTERED_IMAGE) X(NOT_REPLAYED) \
  /* Any wait for a memory counter, and those that leave one at 0 */ \
  X(WAIT) X(DRAINS_LOADS) X(DRAINS_STORES) X(DRAINS_LGKM) \
  /* Waits that leave one of the ALUs' dependency counters at 0 */ \
  X(VA_VDST) X(VA_SDST) X(VA_VCC) X(SA_SDST) X(VM_VSRC) \
  X(WRITES_WHOLE_VCC)
// clang-format on

enum {
#define CONSTANT(name) HAZARD_CLASS_##name,
  HAZARD_CLASSES(CONSTANT)
#undef CONSTANT
};

typedef u128 HazardClasses;

#define IS(name) ((HazardClasses)1 << HAZARD_CLASS_##name)
#define IS_VMEM (IS(BUFFER) | IS(IMAGE) | IS(FLAT))
#define IS_DGEMM (IS(DGEMM_4) | IS(DGEMM_16))
#define IS_ANY (~(HazardClasses)0)

// Where a register is.
enum {
  IN_SGPR = 1 << 0, // the trap registers too
  IN_VCC = 1 << 1,
  IN_EXEC = 1 << 2,
  IN_M0 = 1 << 3,
  IN_FLAT_SCRATCH = 1 << 4,
  IN_VGPR = 1 << 5,
  IN_AGPR = 1 << 6,
  IN_SCALAR = IN_SGPR | IN_VCC | IN_EXEC | IN_M0 | IN_FLAT_SCRATCH,
  IN_VECTOR = IN_VGPR | IN_AGPR,
};

// What is done with it. Each use is one of these.
enum {
  AS_RESULT = 1 << 0,
  AS_SOURCE = 1 << 1,      // of a matrix or dot product: all but the accumulator
  AS_ACCUMULATOR = 1 << 2, // of a matrix or dot product
  AS_KEPT = 1 << 3,
  AS_MASK = 1 << 4,
  AS_LANE_SELECT = 1 << 5,
  AS_ADDRESS = 1 << 6,
  AS_DATA = 1 << 7,
  AS_STATE = 1 << 8, // EXEC or M0, where no operand names it
  AS_OPERAND = AS_SOURCE | AS_ACCUMULATOR | AS_KEPT | AS_MASK | AS_LANE_SELECT | AS_ADDRESS | AS_DATA,
  AS_INPUT = AS_OPERAND | AS_STATE,
};

typedef struct {
  HazardClasses classes;
  const Effects *effects;
  uint8_t states;        // the wait states that it gives to the instructions around it
  uint8_t passes;        // of an MFMA; the cycles of gfx1250's WMMA
  uint8_t written, read; // IN_ bits
} HazardInstr;

HazardInstr hazard_classify(const Generation *generation, const Effects *effects);

// The IN_ bit of a register, or 0.
static inline unsigned hazard_place(unsigned reg) {
  if (reg >= REG_VECTORS) return reg >= REG_VECTORS + FIRST_AGPR ? IN_AGPR : IN_VGPR;
  if (reg < REG_M0) return reg / 2 == REG_VCC / 2 ? IN_VCC : IN_SGPR;
  return reg == REG_M0                     ? IN_M0
         : reg / 2 == REG_EXEC / 2         ? IN_EXEC
         : reg / 2 == REG_FLAT_SCRATCH / 2 ? IN_FLAT_SCRATCH
                                           : 0;
}

// The AS_ bit of one of an instruction's uses.
unsigned hazard_purpose(const HazardInstr *instr, const RegisterUse *use);
