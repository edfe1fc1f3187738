// What the table says of an instruction that reaches memory.
#pragma once

#include "oracle/common/atomic.h"
#include "oracle/common/image.h"
#include "oracle/common/transpose.h"
#include "oracle/isa/operand.h"

// clang-format off
#define ISA_MEMORY_EXECUTORS(X) \
  X(load_scalar) X(control_cache) X(access_vector) X(access_formatted) X(load_to_lds) X(load_transposed) \
  X(count_lanes) X(multiply_matrices) X(access_image) X(export) X(interpolate)
// clang-format on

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
  unsigned size; // in bytes; of a formatted access, one channel's in a register
  bool is_signed;
  Part part;            // of the register, for the d16 forms
  unsigned pair_stride; // in bytes, for ds_read2 and ds_write2; else 0
  AtomicOperation atomic;
  FloatFormat format; // of a floating-point atomic's elements
  bool compare_first; // ds_cmpst takes its operands the other way round
  bool adds_lane;     // the address is M0 plus four times the lane
  unsigned channels;  // of a formatted access
  bool is_typed;      // the instruction gives the format, not the resource
  Transpose transpose;
  ImageAction image; // an image instruction takes the path of buffers
  unsigned image_features;
} MemoryForm;
