// The thread's place in the launch, and hints that change no value.
#include "oracle/interp/intrinsic.h"

// An attribute such as "amdgpu-no-queue-ptr" promises that the intrinsic of that name is never reached.
static bool is_disclaimed(const IntrinsicCall *call) {
  char name[48] = "amdgpu-no";
  const char *own = call->instr->name + strlen("amdgcn");
  for (size_t at = strlen(name); *own && at < sizeof name - 1; own++)
    name[at++] = (char)(*own == '.' ? '-' : *own);
  for (const Frame *frame = call->thread->frame; frame; frame = frame->caller)
    // A kernel always has the ids of the first dimension, so LLVM disclaims those whether it reads them or
    // not.
    if (ir_attribute(frame->function, name) &&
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

static void wave_id(const IntrinsicCall *call) {
  if (has_kernel_inputs(call))
    *call->result = gpu_has(generation_of(call), GPU_GROUP_IDS_IN_TTMP)
                        ? cell_of(call->thread->id / dispatch_of(call)->wave_size)
                        : cell_unknown();
}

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
  for (size_t i = 1; i < call->instr->operands.count; i++) {
    const IrType *type = call->instr->operands.at[i].type;
    Cell value = *argument(call, i);
    if (type->cells == 1)
      machine_keep_promises(call->machine, &call->instr->argument_attributes[i], type, &value);
  }
}

static void trap(const IntrinsicCall *call) {
  machine_stop(call->machine, REF_UNDEFINED, "the program traps");
}

const IrIntrinsic thread_intrinsics[] = {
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
    ALONE("amdgcn.wave.id", wave_id, 0, 0),
    ALONE("amdgcn.wavefrontsize", wave_size, 0, 0),
    {"amdgcn.mbcnt.lo", count_lower_lanes, 2, 0, .role = LANES_ANY},
    {"amdgcn.mbcnt.hi", count_lower_lanes, 2, 32, .role = LANES_ANY},
    HINT("assume", assume, 1, 0),
    HINT("trap", trap, 0, 0),

    NOTHING("amdgcn.sched.barrier"),
    NOTHING("amdgcn.sched.group.barrier"),
    NOTHING("amdgcn.iglp.opt"),
    NOTHING("amdgcn.s.sleep"),
    NOTHING("amdgcn.s.nop"),
    NOTHING("amdgcn.s.setprio"),
    NOTHING("amdgcn.s.waitcnt"),
    NOTHING("amdgcn.s.wait.loadcnt"),
    NOTHING("amdgcn.s.wait.storecnt"),
    NOTHING("amdgcn.s.wait.dscnt"),
    NOTHING("amdgcn.s.wait.kmcnt"),
    NOTHING("amdgcn.s.wait.expcnt"),
    NOTHING("amdgcn.s.wait.samplecnt"),
    NOTHING("amdgcn.s.wait.bvhcnt"),
    NOTHING("amdgcn.s.sleep.var"),
    NOTHING("amdgcn.s.incperflevel"),
    NOTHING("amdgcn.s.decperflevel"),
    NOTHING("amdgcn.s.ttracedata"),
    NOTHING("amdgcn.s.ttracedata.imm"),
    NOTHING("fake.use"),
    NOTHING("dbg.value"),
    NOTHING("dbg.declare"),
    NOTHING("dbg.label"),
    NOTHING("experimental.noalias.scope.decl"),
    NOTHING("donothing"),
    NOTHING("sideeffect"),
    {0},
};
