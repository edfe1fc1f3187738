// What a listing tells the hardware about a kernel, whichever of the four triples' formats it is in.
#pragma once

#include "oracle/isa/listing.h"
#include "oracle/target/target.h"

// The constant, the name after ".amdhsa_", and the name in amd_kernel_code_t.
#define KERNEL_FIELDS(X)                                                                                     \
  X(SCRATCH_RESOURCE, "user_sgpr_private_segment_buffer", "enable_sgpr_private_segment_buffer")              \
  X(PACKET, "user_sgpr_dispatch_ptr", "enable_sgpr_dispatch_ptr")                                            \
  X(QUEUE, "user_sgpr_queue_ptr", "enable_sgpr_queue_ptr")                                                   \
  X(KERNARG, "user_sgpr_kernarg_segment_ptr", "enable_sgpr_kernarg_segment_ptr")                             \
  X(DISPATCH_ID, "user_sgpr_dispatch_id", "enable_sgpr_dispatch_id")                                         \
  X(FLAT_SCRATCH, "user_sgpr_flat_scratch_init", "enable_sgpr_flat_scratch_init")                            \
  X(PRIVATE_SIZE_INPUT, "user_sgpr_private_segment_size", "enable_sgpr_private_segment_size")                \
  X(PRELOAD_LENGTH, "user_sgpr_kernarg_preload_length", "")                                                  \
  X(PRELOAD_OFFSET, "user_sgpr_kernarg_preload_offset", "")                                                  \
  X(USER_SGPRS, "user_sgpr_count", "user_sgpr_count")                                                        \
  X(GROUP_X, "system_sgpr_workgroup_id_x", "enable_sgpr_workgroup_id_x")                                     \
  X(GROUP_Y, "system_sgpr_workgroup_id_y", "enable_sgpr_workgroup_id_y")                                     \
  X(GROUP_Z, "system_sgpr_workgroup_id_z", "enable_sgpr_workgroup_id_z")                                     \
  X(GROUP_INFO, "system_sgpr_workgroup_info", "enable_sgpr_workgroup_info")                                  \
  X(WAVE_OFFSET, "system_sgpr_private_segment_wavefront_offset",                                             \
    "enable_sgpr_private_segment_wave_byte_offset")                                                          \
  X(HAS_SCRATCH, "enable_private_segment", "")                                                               \
  X(LAST_ITEM_ID, "system_vgpr_workitem_id", "enable_vgpr_workitem_id")                                      \
  X(WAVE32, "wavefront_size32", "")                                                                          \
  X(DENORMALS_32, "float_denorm_mode_32", "")                                                                \
  X(DENORMALS_16_64, "float_denorm_mode_16_64", "")                                                          \
  X(CLAMPS_NAN, "dx10_clamp", "enable_dx10_clamp")                                                           \
  X(IEEE, "ieee_mode", "enable_ieee_mode")                                                                   \
  X(VGPRS, "next_free_vgpr", "workitem_vgpr_count")                                                          \
  X(SGPRS, "next_free_sgpr", "wavefront_sgpr_count")                                                         \
  X(AGPR_OFFSET, "accum_offset", "")                                                                         \
  X(LOCAL_SIZE, "group_segment_fixed_size", "workgroup_group_segment_byte_size")                             \
  X(PRIVATE_SIZE, "private_segment_fixed_size", "workitem_private_segment_byte_size")                        \
  X(DYNAMIC_STACK, "uses_dynamic_stack", "is_dynamic_callstack")                                             \
  X(KERNARG_SIZE, "kernarg_size", "kernarg_segment_byte_size")

typedef enum {
#define CONSTANT(constant, hsa, legacy) FIELD_##constant,
  KERNEL_FIELDS(CONSTANT)
#undef CONSTANT
      FIELD_COUNT
} KernelField;

enum { FIELD_UNKNOWN = -1 };

typedef struct {
  const char *doubt;     // why these fields are only a guess, or NULL
  bool names_user_sgprs; // without HSA or Mesa, the listing gives only their number
  int64_t fields[FIELD_COUNT];
} KernelDescriptor;

// FIELD_UNKNOWN unless the listing gives the field by name.
int64_t descriptor_field(const Listing *listing, const char *kernel, KernelField field);

KernelDescriptor descriptor_read(const Listing *listing, const Target *target, const IrModule *module,
                                 const IrFunction *kernel);

// A configuration register of an entry point, or FIELD_UNKNOWN.
int64_t descriptor_register(const Listing *listing, const Target *target, const IrModule *module,
                            const IrFunction *function, ConfigRegister which);

static inline bool descriptor_enables(const KernelDescriptor *descriptor, KernelField field) {
  return descriptor->fields[field] > 0;
}
