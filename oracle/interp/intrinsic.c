#include "oracle/interp/intrinsic_access.h"

// One table for each intrinsic_*.c. Each ends with an empty row.
extern const IrIntrinsic thread_intrinsics[], memory_intrinsics[], access_intrinsics[], buffer_intrinsics[],
    graphics_intrinsics[], lane_intrinsics[], permute_intrinsics[], whole_wave_intrinsics[],
    assembly_intrinsics[];

// The rows of the families are made when they are first asked for, and last as long as the tables.
static const IrIntrinsic *find_in_families(const char *name) {
  static bool (*const families[])(const char *, IrIntrinsic *) = {
      buffer_intrinsic_named, image_intrinsic_named, matrix_intrinsic_named};
  static Arena arena;
  static Map rows;
  const IrIntrinsic *known = map_find(&rows, name);
  if (known) return known;
  FOR_ARRAY (family, families) {
    IrIntrinsic row = {0};
    if (!(*family)(name, &row)) continue;
    row.name = arena_strdup(&arena, name);
    known = arena_copy(&arena, &row, sizeof row);
    map_set(&arena, &rows, row.name, known);
    return known;
  }
  return NULL;
}

const IrIntrinsic *intrinsic_find(const char *name) {
  static const IrIntrinsic *const tables[] = {thread_intrinsics,  memory_intrinsics,     access_intrinsics,
                                              buffer_intrinsics,  graphics_intrinsics,   lane_intrinsics,
                                              permute_intrinsics, whole_wave_intrinsics, assembly_intrinsics};
  FOR_ARRAY (table, tables)
    for (const IrIntrinsic *row = *table; row->name; row++)
      if (str_equal(row->name, name)) return row;
  return find_in_families(name);
}
