// Operations on all the lanes of a wave, and barriers.
#include "oracle/interp/bytes.h"
#include "oracle/interp/intrinsic_access.h"

bool intrinsic_is_uniform(const IntrinsicCall *call, size_t index) {
  const IrValue *value = &call->instr->operands.at[index];
  const Cell *own = argument(call, index);
  FOR_LANES (lane, value->constant ? call->lanes & -call->lanes : call->lanes) {
    const Cell *theirs = argument_in_lane(call, lane, index);
    for (uint64_t i = 0; i < value->type->cells; i++)
      if (theirs[i].state || theirs[i].bits != own[i].bits) return false;
  }
  return true;
}

// For a result that is the same in all lanes, which the first has worked out.
static bool follows_leader(const IntrinsicCall *call) {
  if (leads_wave(call)) return false;
  memcpy(call->result, result_in_lane(call, (uint64_t)__builtin_ctzll(call->lanes)),
         call->instr->type->cells * sizeof(Cell));
  return true;
}

static void copy_from_lane(const IntrinsicCall *call, uint64_t lane) {
  bool takes_part = lane < MAX_WAVE_SIZE && call->lanes >> lane & 1;
  for (uint64_t i = 0; i < call->instr->type->cells; i++)
    call->result[i] = takes_part ? argument_in_lane(call, lane, 0)[i] : cell_unknown();
}

static void read_first_lane(const IntrinsicCall *call) {
  copy_from_lane(call, (uint64_t)__builtin_ctzll(call->lanes));
}

static void read_lane(const IntrinsicCall *call) {
  if (!follows_leader(call))
    copy_from_lane(call, intrinsic_is_uniform(call, 1) ? immediate(call, 1) : MAX_WAVE_SIZE);
}

static void write_lane(const IntrinsicCall *call) {
  size_t chosen = immediate(call, 1) == lane_of(call) ? 0 : 2;
  // It would change a register of a lane that has other values there.
  if (!(call->lanes >> immediate(call, 1) % dispatch_of(call)->wave_size & 1))
    machine_undefined(call->machine, "a write to a lane that is off");
  bool is_known = intrinsic_is_uniform(call, 1) && immediate(call, 1) < dispatch_of(call)->wave_size &&
                  (chosen || intrinsic_is_uniform(call, 0));
  for (uint64_t i = 0; i < call->instr->type->cells; i++)
    call->result[i] = is_known ? argument(call, chosen)[i] : cell_unknown();
}

enum { VOTES_AS_GIVEN, VOTES_ON_INTEGERS, VOTES_ON_FLOATS };

static Cell vote_of(const IntrinsicCall *call, uint64_t lane) {
  enum { LAST_FLOAT_PREDICATE = 15, FIRST_INTEGER_PREDICATE = 32, LAST_INTEGER_PREDICATE = 41 };
  if (call->detail == VOTES_AS_GIVEN) return *argument_in_lane(call, lane, 0);
  bool is_float = call->detail == VOTES_ON_FLOATS;
  IrInstr comparison = {.opcode = OP_ELEMENTWISE,
                        .name = is_float ? "fcmp" : "icmp",
                        .type = intrinsic_int_type(1),
                        .operands = {call->instr->operands.at, 2},
                        .detail = immediate(call, 2)};
  comparison.operation = operation_find_opcode(comparison.name);
  Cell vote = cell_unknown();
  if (call->instr->operands.at[0].type->cells == 1 &&
      (is_float
           ? comparison.detail && comparison.detail < LAST_FLOAT_PREDICATE
           : comparison.detail >= FIRST_INTEGER_PREDICATE && comparison.detail <= LAST_INTEGER_PREDICATE))
    operation_evaluate(&comparison, &call->wave[lane].frame->context, &vote);
  return vote;
}

static void ballot(const IntrinsicCall *call) {
  if (follows_leader(call)) return;
  uint64_t mask = 0;
  bool is_known = call->instr->type->bits >= dispatch_of(call)->wave_size;
  // Nothing documents what the older intrinsics give for a truth value in lanes that are off.
  is_known &= call->detail == VOTES_AS_GIVEN || call->instr->operands.at[0].type->bits > 1 ||
              call->lanes == mask64(dispatch_of(call)->wave_size);
  FOR_LANES (lane, call->lanes) {
    Cell vote = vote_of(call, lane);
    is_known &= !vote.state;
    mask |= (uint64_t)vote.bits << lane;
  }
  *call->result = is_known ? cell_of(mask) : cell_unknown();
}

static void inverse_ballot(const IntrinsicCall *call) {
  *call->result =
      intrinsic_is_uniform(call, 0) ? cell_of(argument(call, 0)->bits >> lane_of(call) & 1) : cell_unknown();
}

// A lane that is switched off may hold either vote.
static void vote_in_quad(const IntrinsicCall *call) {
  *call->result = cell_of(0);
  FOR_LANES (lane, 15ull << lane_of(call) / 4 * 4) {
    Cell vote = call->lanes >> lane & 1 ? *argument_in_lane(call, lane, 0) : cell_unknown();
    if (vote.state || vote.bits) *call->result = vote;
    if (!vote.state && vote.bits) return;
  }
}

static void settle_wave(const IntrinsicCall *call) {
  unsigned wave = call->thread->id / dispatch_of(call)->wave_size;
  if (leads_wave(call) && call->lanes == dispatch_lanes(dispatch_of(call), wave))
    bytes_settle_wave(call->machine, wave);
}

static void require_group_barrier(const IntrinsicCall *call) {
  if ((int16_t)immediate(call, 0) != -1) machine_stop(call->machine, REF_UNSUPPORTED, "a named barrier");
}

static void reduce_wave(const IntrinsicCall *call) {
  if (follows_leader(call)) return;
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
    LANES("readfirstlane", read_first_lane, 1, 0),
    LANES("readlane", read_lane, 2, 0),
    LANES("writelane", write_lane, 3, 0),
    LANES("ballot", ballot, 1, VOTES_AS_GIVEN),
    LANES("icmp", ballot, 3, VOTES_ON_INTEGERS),
    LANES("fcmp", ballot, 3, VOTES_ON_FLOATS),
    LANES("inverse.ballot", inverse_ballot, 1, 0),
    LANES("wqm.vote", vote_in_quad, 1, 0),
    LANES("wave.reduce.umin", reduce_wave, 1, ATOMIC_UMIN),
    LANES("wave.reduce.umax", reduce_wave, 1, ATOMIC_UMAX),
    LANES("wave.reduce.min", reduce_wave, 1, ATOMIC_SMIN),
    LANES("wave.reduce.max", reduce_wave, 1, ATOMIC_SMAX),
    LANES("wave.reduce.add", reduce_wave, 1, ATOMIC_ADD),
    LANES("wave.reduce.sub", reduce_wave, 1, ATOMIC_SUB),
    LANES("wave.reduce.and", reduce_wave, 1, ATOMIC_AND),
    LANES("wave.reduce.or", reduce_wave, 1, ATOMIC_OR),
    LANES("wave.reduce.xor", reduce_wave, 1, ATOMIC_XOR),
    {"amdgcn.wave.barrier", settle_wave, .waits = WAITS_FOR_WAVE, .is_hint = true},
    {.name = "amdgcn.s.barrier", .waits = WAITS_FOR_GROUP},
    HINT("amdgcn.s.barrier.signal", require_group_barrier, 1, 0),
    {.name = "amdgcn.s.barrier.wait", .waits = WAITS_FOR_GROUP},
    {0},
};
