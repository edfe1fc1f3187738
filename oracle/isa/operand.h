// Registers, and the operands of an instruction.
#pragma once

#include "support/base.h"

// Named registers follow the numbered SGPRs, and AGPRs follow the VGPRs.
enum {
  SGPR_COUNT = 106,
  REG_VCC = 106,
  REG_TTMP = 108,
  REG_M0 = 124,
  REG_EXEC = 126,
  REG_FLAT_SCRATCH = 128,
  REG_SHARED_BASE = 130,
  REG_PRIVATE_BASE = 132,
  REG_SCC = 134,
  REG_NULL = 136,
  SCALAR_REGISTERS = 138,
  NAMED_VGPRS = 256, // that an instruction can name by itself
  FIRST_AGPR = 1024,
  VECTOR_REGISTERS = FIRST_AGPR + NAMED_VGPRS,
};

typedef enum {
  OPERAND_OFF,
  OPERAND_SCALAR,
  OPERAND_VECTOR,
  OPERAND_INTEGER,
  OPERAND_FLOAT,
  OPERAND_EXPRESSION
} OperandKind;

// Which part of a dword an SDWA operand, or a true16 register, names.
typedef enum {
  PART_DWORD,
  PART_BYTE_0,
  PART_BYTE_1,
  PART_BYTE_2,
  PART_BYTE_3,
  PART_WORD_0,
  PART_WORD_1
} Part;

typedef struct {
  OperandKind kind;
  unsigned reg, count;
  Part part;
  bool negate, absolute, sign_extend;
  bool is_literal; // its bits follow the instruction, since no inline constant has them or lit() says so
  bool is_long;    // lit64() says that it is a literal of 64 bits
  int64_t integer;
  double real;
  const char *text;
} Operand;

// Changes `text`, and keeps a part of it.
Operand operand_decode(char *text);
