// The operations that a record can name. Adding one takes a row in operations.c.
#pragma once

#include "fuzz/gen/builder.h"

// Operations that a program takes or leaves together.
typedef enum {
  GROUP_FUNCTION,
  GROUP_ARITHMETIC,
  GROUP_LOGIC,
  GROUP_SHIFT,
  GROUP_MULTIPLY,
  GROUP_DIVIDE,
  GROUP_CLAMP,
  GROUP_CARRY,
  GROUP_BITS,
  GROUP_CAST,
  GROUP_SELECT,
  GROUP_VECTOR,
  GROUP_TARGET,
  GROUP_FLOAT,
  GROUP_FLOAT_LIBRARY,
  GROUP_MEMORY,
  GROUP_ATOMIC,
  GROUP_LANES,
  GROUP_BRANCH,
  GROUP_LOOP,
  GROUP_CALL,
  GROUP_TILE,
  GROUP_LOCAL,
  GROUP_PERMUTE,
  GROUP_MATRIX,
  GROUP_RESOURCE,
  GROUP_SPECIAL,
  GROUP_CROWDING,
  GROUP_CHAINS,
  GROUP_SCHEDULE,
  GROUP_SURVEY,
  GROUP_COUNT
} Group;

typedef struct Operation {
  Group group;
  unsigned weight; // within its group
  void (*write)(Builder *, const struct Operation *);
  const char *names; // the record's variant picks one of these opcodes or intrinsics; a survey has patterns
  unsigned arity;
  int since;      // the first release that has it
  GpuSet gpus;    // those that have it; 0 means all
  bool is_exotic; // HIP, OpenCL and Triton do not emit it
} Operation;

static inline bool operation_is_available(const Operation *operation, int release,
                                          const Generation *generation) {
  return release >= operation->since && (!operation->gpus || gpu_has(generation, operation->gpus));
}

// By id.
extern const Operation gen_operations[];
extern const size_t gen_operation_count;

// The name that the record picks.
const char *operation_name(Builder *builder, const Operation *operation);

typedef void Writer(Builder *, const Operation *);

// integers.c
Writer write_binary, write_with_constant, write_three_input_logic, write_shift, write_division,
    write_narrowed, write_multiply_high, write_integer_intrinsic, write_count_zeros, write_byte_swap,
    write_clamp, write_overflow, write_carry_chain, write_field, write_pack, write_resize,
    write_extend_in_place, write_bitcast, write_compare, write_select, write_compare_and_select, write_freeze,
    write_target_intrinsic, write_dot, write_sum_of_products;

// vectors.c
Writer write_extract, write_insert, write_build, write_shuffle, write_reduction, write_indexed_element;

// floats.c
Writer write_float_binary, write_float_intrinsic, write_float_negation, write_float_clamp, write_float_resize,
    write_float_to_integer, write_integer_to_float, write_float_class, write_float_scale, write_float_split,
    write_scalar_float_intrinsic, write_approximation, write_fraction;

// memory.c and sync.c
Writer write_input, write_load, write_uniform_load, write_extending_load, write_store, write_access_run,
    write_twin_arms, write_memory_copy, write_buffer_access, write_pointer_query, write_pressure;
Writer write_atomic_access, write_atomic_update, write_float_update, write_fence, write_handshake,
    write_barrier, write_cross_lane, write_position, write_hint;

// flow.c and function.c
Writer write_if, write_else, write_end, write_loop, write_break, write_switch, write_early_return,
    write_uniform_loop, write_accumulation, write_assertion;
Writer write_function, write_argument, write_call;

// tiles.c, local.c and resources.c
Writer write_tile_load, write_tile_store, write_private_array, write_stack_objects;
Writer write_local_tile, write_staging, write_histogram, write_shared_variables;
Writer write_masked_buffer_access, write_fat_pointer_access, write_image_access;

// lanes.c and matrix.c
Writer write_dpp, write_shuffle_of_lanes, write_row_permutation, write_row_swap, write_lane_access,
    write_vote, write_wave_scan, write_whole_wave;
Writer write_matrix_product, write_attention, write_schedule;

// signatures.c, survey.c, oddities.c and crowding.c
Writer write_from_signature, write_surveyed_call, write_oddity, write_pin, write_live_values, write_clobber,
    write_contracted_chains;
