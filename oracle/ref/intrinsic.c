#include "oracle/ref/intrinsic.h"

static const Dispatch *dispatch_of(const IntrinsicCall *call) { return &call->machine->setup->dispatch; }
static const Cell *argument(const IntrinsicCall *call, size_t index) {
  return thread_operand(call->thread, call->instr, index);
}
static unsigned lane_of(const IntrinsicCall *call) { return call->thread->id % dispatch_of(call)->wave_size; }

static const Cell *argument_in_lane(const IntrinsicCall *call, uint64_t lane, size_t index) {
  return thread_operand(&call->wave[lane], call->instr, index);
}

// ---- The thread's place -------------------------------------------------------------------------------

// An attribute such as "amdgpu-no-queue-ptr" promises that the intrinsic of that name is never reached.
static bool is_disclaimed(const IntrinsicCall *call) {
  char name[48] = "\"amdgpu-no";
  const char *own = call->instr->name + strlen("amdgcn");
  for (size_t at = strlen(name); *own && at < sizeof name - 1; own++)
    name[at++] = (char)(*own == '.' ? '-' : *own);
  for (const Frame *frame = call->thread->frame; frame; frame = frame->caller)
    // A kernel always has the ids of the first dimension, so LLVM disclaims those whether it reads them or
    // not.
    if (strstr(frame->function->attributes, name) &&
        !(frame->function->convention == CONVENTION_KERNEL && str_ends_with(name, "-id-x")))
      return true;
  return false;
}

static bool has_kernel_inputs(const IntrinsicCall *call) {
  IrConvention convention = call->machine->setup->function->convention;
  if (is_disclaimed(call))
    return machine_stop(call->machine, REF_UNDEFINED, "an input that an attribute disclaims");
  return convention == CONVENTION_KERNEL || convention == CONVENTION_C ||
         machine_stop(call->machine, REF_UNSUPPORTED, "a kernel's inputs in graphics code");
}

static void item_id(const IntrinsicCall *call) {
  if (has_kernel_inputs(call))
    *call->result = cell_of(dispatch_item_id(dispatch_of(call), call->thread->id, call->detail));
}

static void group_id(const IntrinsicCall *call) {
  if (has_kernel_inputs(call)) *call->result = cell_of(dispatch_of(call)->group_id[call->detail]);
}

enum { INPUT_PACKET, INPUT_QUEUE, INPUT_KERNARG, INPUT_IMPLICIT, INPUT_DISPATCH_ID };

static void runtime_input(const IntrinsicCall *call) {
  const uint64_t values[] = {PACKET_ADDRESS, QUEUE_ADDRESS, KERNARG_ADDRESS,
                             dispatch_of(call)->implicit_arguments, DISPATCH_ID};
  if (call->detail == INPUT_KERNARG && call->thread->frame->function->convention != CONVENTION_KERNEL)
    machine_stop(call->machine, REF_UNDEFINED, "the kernarg pointer outside a kernel");
  if (has_kernel_inputs(call)) *call->result = cell_of(values[call->detail]);
}

static void wave_size(const IntrinsicCall *call) { *call->result = cell_of(dispatch_of(call)->wave_size); }

static void count_lower_lanes(const IntrinsicCall *call) {
  Cell mask = *argument(call, 0), addend = *argument(call, 1);
  uint64_t lower = mask64(lane_of(call)) >> call->detail & (uint64_t)mask.bits;
  *call->result = mask.state || addend.state
                      ? cell_unknown()
                      : cell_of((uint32_t)(addend.bits + (unsigned)__builtin_popcountll(lower)));
}

static void assume(const IntrinsicCall *call) {
  if (argument(call, 0)->state || !argument(call, 0)->bits)
    machine_stop(call->machine, REF_UNDEFINED, "a false assumption");
}

static void trap(const IntrinsicCall *call) {
  machine_stop(call->machine, REF_UNDEFINED, "the program traps");
}

// ---- Memory -------------------------------------------------------------------------------------------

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

// ---- Across lanes -------------------------------------------------------------------------------------

static void copy_from_lane(const IntrinsicCall *call, uint64_t lane) {
  bool takes_part = lane < MAX_WAVE_SIZE && call->lanes >> lane & 1;
  for (uint64_t i = 0; i < call->instr->type->cells; i++)
    call->result[i] = takes_part ? argument_in_lane(call, lane, 0)[i] : cell_unknown();
}

static void read_first_lane(const IntrinsicCall *call) {
  copy_from_lane(call, (uint64_t)__builtin_ctzll(call->lanes));
}

static void read_lane(const IntrinsicCall *call) {
  Cell index = *argument(call, 1);
  // The index has to be uniform.
  FOR_LANES (lane, call->lanes) {
    const Cell *theirs = argument_in_lane(call, lane, 1);
    if (theirs->state || theirs->bits != index.bits) index.bits = MAX_WAVE_SIZE;
  }
  copy_from_lane(call, (uint64_t)index.bits);
}

static void ballot(const IntrinsicCall *call) {
  uint64_t mask = 0;
  bool is_known = call->instr->type->bits >= dispatch_of(call)->wave_size;
  FOR_LANES (lane, call->lanes) {
    is_known &= !argument_in_lane(call, lane, 0)->state;
    mask |= (uint64_t)argument_in_lane(call, lane, 0)->bits << lane;
  }
  *call->result = is_known ? cell_of(mask) : cell_unknown();
}

static void reduce_wave(const IntrinsicCall *call) {
  unsigned first = (unsigned)__builtin_ctzll(call->lanes);
  Cell total = *argument_in_lane(call, first, 0);
  // A subtraction takes every lane from zero.
  if (call->detail == ATOMIC_SUB) total.bits = -total.bits & mask128(call->instr->type->bits);
  FOR_LANES (lane, call->lanes & (call->lanes - 1)) {
    Cell next = *argument_in_lane(call, lane, 0);
    total.bits =
        atomic_apply(call->detail, call->instr->type->bits, (uint64_t)total.bits, (uint64_t)next.bits, 0);
    total.state = MAX(total.state, next.state);
  }
  *call->result = total.state || call->instr->type->kind != TYPE_INT ? cell_unknown() : total;
}

#define NOTHING(text) {.name = (text), .ignores_arguments = true}
#define ALONE(text, function, count, number)                                                                 \
  {.name = (text), .run = (function), .operands = (count), .detail = (number)}
#define WAVE(text, function, count, number)                                                                  \
  {.name = (text), .run = (function), .operands = (count), .detail = (number), .waits = WAITS_FOR_WAVE}

static const IrIntrinsic intrinsics[] = {
    ALONE("amdgcn.workitem.id.x", item_id, 0, 0),
    ALONE("amdgcn.workitem.id.y", item_id, 0, 1),
    ALONE("amdgcn.workitem.id.z", item_id, 0, 2),
    ALONE("amdgcn.workgroup.id.x", group_id, 0, 0),
    ALONE("amdgcn.workgroup.id.y", group_id, 0, 1),
    ALONE("amdgcn.workgroup.id.z", group_id, 0, 2),
    ALONE("amdgcn.dispatch.ptr", runtime_input, 0, INPUT_PACKET),
    ALONE("amdgcn.queue.ptr", runtime_input, 0, INPUT_QUEUE),
    ALONE("amdgcn.kernarg.segment.ptr", runtime_input, 0, INPUT_KERNARG),
    ALONE("amdgcn.implicitarg.ptr", runtime_input, 0, INPUT_IMPLICIT),
    ALONE("amdgcn.dispatch.id", runtime_input, 0, INPUT_DISPATCH_ID),
    ALONE("amdgcn.wavefrontsize", wave_size, 0, 0),
    ALONE("amdgcn.mbcnt.lo", count_lower_lanes, 2, 0),
    ALONE("amdgcn.mbcnt.hi", count_lower_lanes, 2, 32),
    ALONE("assume", assume, 1, 0),
    ALONE("trap", trap, 0, 0),
    ALONE("memcpy", copy_memory, 3, COPY_DISJOINT),
    ALONE("memcpy.inline", copy_memory, 3, COPY_DISJOINT),
    ALONE("memmove", copy_memory, 3, COPY_OVERLAPPING),
    ALONE("memset", copy_memory, 3, COPY_BYTE),
    ALONE("memset.inline", copy_memory, 3, COPY_BYTE),
    ALONE("amdgcn.make.buffer.rsrc", make_resource, 4, 0),
    ALONE("amdgcn.raw.buffer.load", access_buffer, 4, 0),
    ALONE("amdgcn.raw.ptr.buffer.load", access_buffer, 4, 0),
    ALONE("amdgcn.raw.buffer.store", access_buffer, 5, 1),
    ALONE("amdgcn.raw.ptr.buffer.store", access_buffer, 5, 1),
    WAVE("amdgcn.readfirstlane", read_first_lane, 1, 0),
    WAVE("amdgcn.readlane", read_lane, 2, 0),
    WAVE("amdgcn.ballot", ballot, 1, 0),
    WAVE("amdgcn.wave.reduce.umin", reduce_wave, 1, ATOMIC_UMIN),
    WAVE("amdgcn.wave.reduce.umax", reduce_wave, 1, ATOMIC_UMAX),
    WAVE("amdgcn.wave.reduce.min", reduce_wave, 1, ATOMIC_SMIN),
    WAVE("amdgcn.wave.reduce.max", reduce_wave, 1, ATOMIC_SMAX),
    WAVE("amdgcn.wave.reduce.add", reduce_wave, 1, ATOMIC_ADD),
    WAVE("amdgcn.wave.reduce.sub", reduce_wave, 1, ATOMIC_SUB),
    WAVE("amdgcn.wave.reduce.and", reduce_wave, 1, ATOMIC_AND),
    WAVE("amdgcn.wave.reduce.or", reduce_wave, 1, ATOMIC_OR),
    WAVE("amdgcn.wave.reduce.xor", reduce_wave, 1, ATOMIC_XOR),
    {.name = "amdgcn.s.barrier", .waits = WAITS_FOR_GROUP},
    NOTHING("amdgcn.wave.barrier"),
    NOTHING("amdgcn.sched.barrier"),
    NOTHING("amdgcn.sched.group.barrier"),
    NOTHING("amdgcn.iglp.opt"),
    NOTHING("amdgcn.s.sleep"),
    NOTHING("amdgcn.s.nop"),
    NOTHING("amdgcn.s.setprio"),
    NOTHING("amdgcn.s.waitcnt"),
    NOTHING("lifetime.start"),
    NOTHING("lifetime.end"),
    NOTHING("dbg.value"),
    NOTHING("dbg.declare"),
    NOTHING("dbg.label"),
    NOTHING("experimental.noalias.scope.decl"),
    NOTHING("donothing"),
    NOTHING("sideeffect"),
};

const IrIntrinsic *intrinsic_find(const char *name) {
  FOR_ARRAY (intrinsic, intrinsics)
    if (str_equal(intrinsic->name, name)) return intrinsic;
  return NULL;
}
