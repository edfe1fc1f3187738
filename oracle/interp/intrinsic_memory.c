// Copies, and the lifetimes of objects.
#include "oracle/interp/intrinsic.h"

static Access pointer_argument(const IntrinsicCall *call, size_t index) {
  return (Access){call->thread, call->instr, *argument(call, index),
                  call->instr->operands.at[index].type->space,
                  call->instr->argument_attributes[index].alignment};
}

enum { COPY_DISJOINT, COPY_OVERLAPPING, COPY_BYTE };

static void copy_memory(const IntrinsicCall *call) {
  Access target = pointer_argument(call, 0), source = pointer_argument(call, 1);
  Cell size = *argument(call, 2);
  u128 distance =
      MAX(target.pointer.bits, source.pointer.bits) - MIN(target.pointer.bits, source.pointer.bits);
  bool overlaps =
      target.pointer.object == source.pointer.object && (uint32_t)distance && (uint32_t)distance < size.bits;
  if (size.state || (call->detail == COPY_DISJOINT && overlaps))
    machine_stop(call->machine, REF_UNDEFINED, "a bad memcpy");
  else if (size.bits)
    access_copy(call->machine, &target, call->detail == COPY_BYTE ? NULL : &source, source.pointer,
                (uint64_t)size.bits);
}

// Until LLVM 22 a size comes before the pointer.
static void set_alive(const IntrinsicCall *call) {
  access_set_alive(call->machine, call->thread, *argument(call, call->instr->operands.count - 1),
                   call->detail);
}

const IrIntrinsic memory_intrinsics[] = {
    ALONE("memcpy", copy_memory, 3, COPY_DISJOINT),     ALONE("memcpy.inline", copy_memory, 3, COPY_DISJOINT),
    ALONE("memmove", copy_memory, 3, COPY_OVERLAPPING), ALONE("memset", copy_memory, 3, COPY_BYTE),
    ALONE("memset.inline", copy_memory, 3, COPY_BYTE),  HINT("lifetime.start", set_alive, 1, true),
    HINT("lifetime.end", set_alive, 1, false),          {0},
};
