// What the intrinsics for buffers, images and matrices share.
#pragma once

#include "oracle/common/image.h"
#include "oracle/interp/intrinsic.h"

// Families whose names are put together from parts. Each fills in the row for one of its own names.
bool buffer_intrinsic_named(const char *name, IrIntrinsic *row);
bool image_intrinsic_named(const char *name, IrIntrinsic *row);
bool matrix_intrinsic_named(const char *name, IrIntrinsic *row);

// Returns false if `instr` is no image intrinsic.
bool image_intrinsic_dimension(const IrInstr *instr, ImageDimension *dimension);

static inline const IrType *argument_type(const IntrinsicCall *call, size_t index) {
  return call->instr->operands.at[index].type;
}

static inline Cell pointer_plus(Cell pointer, int64_t bytes) {
  pointer.bits = (uint64_t)(pointer.bits + (uint64_t)bytes);
  return pointer;
}

// By what follows "atomic." in the name of a buffer or image intrinsic.
bool intrinsic_atomic_named(const char *name, AtomicOperation *operation);

// ---- intrinsic_access.c ----

// Types that a module may not have.
const IrType *intrinsic_int_type(unsigned bits);
const IrType *intrinsic_float_type(FloatFormat format);

// An argument of `count` dwords. Returns false unless it is that long, and all known.
bool intrinsic_read_words(const IntrinsicCall *call, size_t index, unsigned count, uint32_t *words);

// An access to the object that stands for something other than memory, which is made on first use.
Access intrinsic_access_made_up(const IntrinsicCall *call, const char *name, uint64_t start, uint64_t size,
                                uint64_t address);

// Updates memory with the first argument, and compares with the second if the operation does.
void intrinsic_update(const IntrinsicCall *call, const Access *access, AtomicOperation operation,
                      size_t first_argument);

// Loads this lane's `size` bytes into its place in LDS, which starts at the argument `target`, plus `offset`.
// Without a source they are zeros.
void intrinsic_load_to_lds(const IntrinsicCall *call, const Access *source, unsigned size, size_t target,
                           int32_t offset);
