// Intrinsics that move values between lanes by a pattern or by an index.
#include "oracle/common/dpp.h"
#include "oracle/interp/intrinsic.h"
#include "oracle/isa/swizzle.h"

enum { ROW = 16 };

static bool takes_part(const IntrinsicCall *call, uint64_t lane) {
  return lane < MAX_WAVE_SIZE && call->lanes >> lane & 1;
}

static void fill(const IntrinsicCall *call, Cell value) {
  fill_cells(call->result, call->instr->type->cells, value);
}

// A lane that takes no part has no value in IR.
static void take(const IntrinsicCall *call, uint64_t lane, size_t index) {
  if (!takes_part(call, lane) || call->instr->operands.at[index].type != call->instr->type)
    return fill(call, cell_unknown());
  memcpy(call->result, argument_in_lane(call, lane, index), call->instr->type->cells * sizeof(Cell));
}

// ---- DPP ----------------------------------------------------------------------------------------------

// `detail` is the position of the source, which comes after the old value if there is one.
static void move_by_dpp(const IntrinsicCall *call) {
  enum { CONTROL = 1, ROW_MASK, BANK_MASK, READS_ZERO };
  unsigned at = call->detail, lane = lane_of(call);
  int amount;
  const DppPattern *pattern = dpp_numbered(generation_of(call), immediate(call, at + CONTROL), &amount);
  if (!pattern) return (void)machine_stop(call->machine, REF_UNSUPPORTED, "a DPP pattern that the GPU lacks");
  uint64_t source = (uint64_t)pattern->source((int)lane, amount, (int)dispatch_of(call)->wave_size);
  bool is_enabled = dpp_enables(immediate(call, at + ROW_MASK), immediate(call, at + BANK_MASK), lane);
  if (is_enabled && takes_part(call, source))
    take(call, source, at);
  else if (is_enabled && immediate(call, at + READS_ZERO))
    fill(call, cell_of(0));
  else
    take(call, at ? lane : MAX_WAVE_SIZE, 0);
}

static void move_by_dpp8(const IntrinsicCall *call) {
  take(call, lane_of(call) / 8 * 8 + (immediate(call, 1) >> lane_of(call) % 8 * 3 & 7), 0);
}

// ---- Rows ---------------------------------------------------------------------------------------------

// `controls` is the position of the two flags. `detail` flips the row that is read.
static void permute_row(const IntrinsicCall *call, unsigned column, size_t controls) {
  unsigned lane = lane_of(call), source = ((lane - lane % ROW) ^ call->detail) + column % ROW;
  if (takes_part(call, source) || immediate(call, controls))
    take(call, source, 1);
  else if (immediate(call, controls + 1))
    fill(call, cell_of(0));
  else
    take(call, lane, 0);
}

static void permute_row_by_list(const IntrinsicCall *call) {
  size_t list = 2 + lane_of(call) % ROW / 8;
  intrinsic_is_uniform(call, list) ? permute_row(call, immediate(call, list) >> lane_of(call) % 8 * 4, 4)
                                   : fill(call, cell_unknown());
}

static void permute_row_by_lane(const IntrinsicCall *call) {
  argument(call, 2)->state ? fill(call, cell_unknown()) : permute_row(call, immediate(call, 2), 3);
}

static void swap_halves(const IntrinsicCall *call) { take(call, lane_of(call) ^ 32, 0); }

// The lanes of the first operand that have the bit `detail` trade with those of the second that lack it.
static void swap_rows(const IntrinsicCall *call) {
  unsigned lane = lane_of(call), partner = lane ^ call->detail, moved = !(lane & call->detail);
  // The manual does not say what becomes of a lane whose partner is off.
  if (!takes_part(call, partner) || call->instr->type->cells != 2)
    return (void)machine_undefined(call->machine, "a swap of rows with a lane that is off");
  call->result[moved] = *argument_in_lane(call, partner, !moved);
  call->result[!moved] = *argument(call, !moved);
}

// ---- Through LDS --------------------------------------------------------------------------------------

static void swizzle(const IntrinsicCall *call) {
  unsigned pattern = immediate(call, 1) & 0xffff;
  if (pattern >= SWIZZLE_ROTATE && !gpu_has(generation_of(call), GPU_SWIZZLE_ROTATES))
    return (void)machine_stop(call->machine, REF_UNSUPPORTED, "a swizzle that the GPU lacks");
  take(call, swizzle_source(pattern, lane_of(call)), 0);
}

// The lane that another addresses, or MAX_WAVE_SIZE.
static uint64_t addressed_by(const IntrinsicCall *call, uint64_t lane) {
  Cell address = *argument_in_lane(call, lane, 0);
  uint64_t span = gpu_has(generation_of(call), GPU_PERMUTES_32_LANES) ? 32 : dispatch_of(call)->wave_size;
  return address.state ? MAX_WAVE_SIZE : lane - lane % span + (uint64_t)address.bits / 4 % span;
}

static void pull(const IntrinsicCall *call) { take(call, addressed_by(call, lane_of(call)), 1); }

static void push(const IntrinsicCall *call) {
  fill(call, cell_of(0));
  FOR_LANES (lane, call->lanes) {
    uint64_t target = addressed_by(call, lane);
    if (target == MAX_WAVE_SIZE) return fill(call, cell_unknown());
    if (target == lane_of(call)) take(call, lane, 1);
  }
}

const IrIntrinsic permute_intrinsics[] = {
    LANES("mov.dpp", move_by_dpp, 5, 0),
    LANES("update.dpp", move_by_dpp, 6, 1),
    LANES("mov.dpp8", move_by_dpp8, 2, 0),
    LANES("permlane16", permute_row_by_list, 6, 0),
    LANES("permlanex16", permute_row_by_list, 6, ROW),
    LANES("permlane16.var", permute_row_by_lane, 5, 0),
    LANES("permlanex16.var", permute_row_by_lane, 5, ROW),
    LANES("permlane64", swap_halves, 1, 0),
    LANES("permlane16.swap", swap_rows, 2, ROW),
    LANES("permlane32.swap", swap_rows, 2, 2 * ROW),
    LANES("ds.swizzle", swizzle, 2, 0),
    LANES("ds.bpermute", pull, 2, 0),
    LANES("ds.bpermute.fi.b32", pull, 2, 0),
    LANES("ds.permute", push, 2, 0),
    {0},
};
