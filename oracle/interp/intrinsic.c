#include "oracle/interp/intrinsic.h"

// One table for each intrinsic_*.c. Each ends with an empty row.
extern const IrIntrinsic thread_intrinsics[], memory_intrinsics[], buffer_intrinsics[], lane_intrinsics[];

const IrIntrinsic *intrinsic_find(const char *name) {
  static const IrIntrinsic *const tables[] = {thread_intrinsics, memory_intrinsics, buffer_intrinsics,
                                              lane_intrinsics};
  FOR_ARRAY (table, tables)
    for (const IrIntrinsic *row = *table; row->name; row++)
      if (str_equal(row->name, name)) return row;
  return NULL;
}
