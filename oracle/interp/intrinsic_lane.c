// Operations across the lanes of a wave, and barriers.
#include "oracle/interp/intrinsic.h"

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

const IrIntrinsic lane_intrinsics[] = {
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
    {0},
};
