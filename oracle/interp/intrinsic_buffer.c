// Memory that is reached through a buffer resource.
#include "oracle/interp/intrinsic.h"

static void make_resource(const IntrinsicCall *call) {
  Cell base = *argument(call, 0), stride = *argument(call, 1), records = *argument(call, 2),
       flags = *argument(call, 3);
  bool is_known =
      !base.state && !stride.state && !records.state && !flags.state && call->instr->type->bits == 128;
  *call->result = is_known ? cell_of((base.bits & mask64(48)) | stride.bits << 48 |
                                     (records.bits & UINT32_MAX) << 64 | flags.bits << 96)
                           : cell_unknown();
}

// Only plain buffers are modelled, and only within their bounds: what lies beyond differs by generation.
static void access_buffer(const IntrinsicCall *call) {
  enum { SWIZZLED = 1 << 3, ADDS_THREAD_ID = 1 << 23 };
  size_t first = call->detail; // a store's value comes before the resource
  const IrValue *resource = &call->instr->operands.at[first];
  const IrType *type = first ? call->instr->operands.at[0].type : call->instr->type;
  Cell offset = *argument(call, first + 1), scalar_offset = *argument(call, first + 2);
  uint32_t words[4] = {0};
  bool is_known = resource->type->store_size == sizeof words && !offset.state && !scalar_offset.state;
  for (uint64_t i = 0; i < resource->type->cells; i++) is_known &= !argument(call, first)[i].state;
  if (is_known) ref_encode(resource->type, argument(call, first), (uint8_t *)words);
  u128 start = offset.bits + scalar_offset.bits;
  if (!is_known || words[1] >> 16 || words[3] & ADDS_THREAD_ID ||
      argument(call, first + 3)->bits & SWIZZLED ||
      start + type->store_size > MIN(words[2], (uint32_t)INT32_MAX)) {
    machine_stop(call->machine, REF_UNDEFINED, "a buffer access that is swizzled or out of range");
    return;
  }
  Access access = {call->thread, call->instr, cell_of((words[0] | (uint64_t)words[1] << 32) + start),
                   SPACE_GLOBAL, MIN(type->alignment, 4u)};
  if (first)
    access_store(call->machine, &access, type, argument(call, 0));
  else
    access_load(call->machine, &access, type, call->result);
}

const IrIntrinsic buffer_intrinsics[] = {
    ALONE("amdgcn.make.buffer.rsrc", make_resource, 4, 0),
    ALONE("amdgcn.raw.buffer.load", access_buffer, 4, 0),
    ALONE("amdgcn.raw.ptr.buffer.load", access_buffer, 4, 0),
    ALONE("amdgcn.raw.buffer.store", access_buffer, 5, 1),
    ALONE("amdgcn.raw.ptr.buffer.store", access_buffer, 5, 1),
    {0},
};
