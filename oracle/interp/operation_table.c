#include "oracle/interp/operation.h"

// One table for each operation_*.c. Each ends with an empty row.
extern const IrOperation int_opcodes[], int_intrinsics[], float_opcodes[], float_intrinsics[],
    rounding_opcodes[], rounding_intrinsics[], amdgcn_operations[], amdgcn_float_operations[];

static const IrOperation *find(const IrOperation *const *tables, const char *name) {
  for (; *tables; tables++)
    for (const IrOperation *row = *tables; row->name; row++)
      if (*row->name == *name && str_equal(row->name, name)) return row;
  return NULL;
}

#define TABLES(...) ((const IrOperation *const[]){__VA_ARGS__, NULL})

const IrOperation *operation_find_opcode(const char *name) {
  return find(TABLES(int_opcodes, float_opcodes, rounding_opcodes), name);
}

const IrOperation *operation_find_intrinsic(const char *name) {
  return find(TABLES(int_intrinsics, float_intrinsics, rounding_intrinsics, amdgcn_operations,
                     amdgcn_float_operations),
              name);
}

const IrOperation *operation_find_reduction(const char *name) {
  return find(TABLES(int_opcodes, int_intrinsics), name);
}
