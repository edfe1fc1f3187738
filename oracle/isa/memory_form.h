// What the table says of an instruction that reaches memory.
#pragma once

#include "oracle/common/atomic.h"
#include "oracle/isa/operand.h"

#define ISA_MEMORY_EXECUTORS(X) X(load_scalar) X(access_vector) X(control_cache)

typedef enum {
  MEMORY_SCALAR,
  MEMORY_SCALAR_BUFFER,
  MEMORY_FLAT,
  MEMORY_GLOBAL,
  MEMORY_SCRATCH,
  MEMORY_BUFFER,
  MEMORY_LDS
} MemoryPath;
typedef enum {
  ACTION_NONE,
  ACTION_LOAD,
  ACTION_STORE,
  ACTION_ATOMIC,
  ACTION_INVALIDATE,
  ACTION_WRITE_BACK
} MemoryAction;

typedef struct {
  MemoryAction action;
  MemoryPath path;
  unsigned size; // in bytes
  bool is_signed;
  Part part;            // of the register, for the d16 forms
  unsigned pair_stride; // in bytes, for ds_read2 and ds_write2; else 0
  AtomicOperation atomic;
  bool compare_first; // ds_cmpst takes its operands the other way round
} MemoryForm;
