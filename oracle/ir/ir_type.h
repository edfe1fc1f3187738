// Makes types, laid out as amdgcn's data layout says. Equal types are one object.
#pragma once

#include "oracle/ir/ir.h"

typedef struct {
  Arena *arena;
  Map by_name;
  const IrType *small_ints[129];
} IrTypes;

const IrType *ir_type_void(IrTypes *types);
const IrType *ir_type_int(IrTypes *types, unsigned bits);
const IrType *ir_type_float(IrTypes *types, FloatFormat format);
const IrType *ir_type_pointer(IrTypes *types, AddressSpace space);
const IrType *ir_type_vector(IrTypes *types, const IrType *element, uint64_t count);
const IrType *ir_type_array(IrTypes *types, const IrType *element, uint64_t count);
const IrType *ir_type_struct(IrTypes *types, const IrType **fields, size_t count, bool packed);

// A type whose values are not modelled.
const IrType *ir_type_other(IrTypes *types, const char *name);

extern const char *const ir_float_names[4];
