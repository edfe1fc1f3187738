// The matrix instructions. A definition's `detail` is the number of its shape.
#include "oracle/common/matrix.h"
#include "oracle/isa/table_memory.h"

static const char *mnemonic_of(const MatrixShape *shape) {
  char *name = isa_name("v_%s", shape->name);
  for (char *dot = name; (dot = strchr(dot, '.'));) *dot = '_';
  return name;
}

void isa_define_matrices(void) {
  for (unsigned number = 0; number < matrix_shape_count; number++) {
    const MatrixShape *shape = &matrix_shapes[number];
    bool is_wmma = shape->flags & MATRIX_WMMA, is_sparse = shape->flags & MATRIX_SPARSE;
    unsigned operands = shape->flags & MATRIX_SCALED ? 6 : 4;
    Definition definition = {.name = mnemonic_of(shape),
                             .gpus = shape->gpus,
                             .unit = UNIT_VECTOR_ALU,
                             .unseen = is_sparse ? KEEPS_LANES : 0,
                             .executor = EXECUTOR_multiply_matrices,
                             .results = 1,
                             .detail = number,
                             .own_modifiers = !is_wmma    ? "cbsz abid blgp neg"
                                              : is_sparse ? "index_key"
                                                          : "matrix_a_reuse matrix_b_reuse"};
    isa_define(definition, operands);
    if (!shape->renamed) continue;
    definition.name = shape->renamed;
    definition.gpus &= GPUS_FROM(GFX942);
    isa_define(definition, operands);
  }
}
