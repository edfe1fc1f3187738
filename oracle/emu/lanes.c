// Instructions and modifiers that move data between lanes, or between two registers at once.
#include "oracle/common/dpp.h"
#include "oracle/emu/wave.h"
#include "oracle/isa/swizzle.h"

enum { ROW = LANES_IN_ROW };

// ---- DPP ----------------------------------------------------------------------------------------------

uint64_t lanes_apply_dpp(const Wave *wave, const Modifiers *modifiers, uint64_t *values) {
  const DppPattern *pattern = dpp_named(modifiers->dpp);
  if (!pattern) return 0;
  uint64_t before[MAX_WAVE_SIZE], written = 0,
                                  readable = modifiers->flags & MOD_FETCH_INACTIVE ? ~0ull : wave_exec(wave);
  memcpy(before, values, wave->size * sizeof *before);
  bool reads_zero = modifiers->flags & MOD_BOUND_CTRL || str_equal(pattern->name, "dpp8");
  FOR_LANES (lane, wave_exec(wave)) {
    int source = pattern->source((int)lane, (int)(modifiers->dpp_argument & 0xffffff), (int)wave->size);
    bool is_valid = source >= 0 && source < (int)wave->size && readable >> source & 1;
    values[lane] = is_valid ? before[source] : 0;
    bool is_enabled = dpp_enables((uint64_t)modifiers->row_mask, (uint64_t)modifiers->bank_mask, lane);
    written |= (uint64_t)(is_enabled && (is_valid || reads_zero)) << lane;
  }
  return written;
}

// ---- Instructions -------------------------------------------------------------------------------------

static unsigned lane_operand(Wave *wave, const Instr *instr) {
  return (unsigned)wave_read_scalar(wave, &instr->operands[2], TYPE_U32) % wave->size;
}

void execute_read_lane(Wave *wave, const Instr *instr) {
  uint64_t exec = wave_exec(wave);
  unsigned lane = instr->operand_count == 3 ? lane_operand(wave, instr)
                  : exec                    ? (unsigned)__builtin_ctzll(exec)
                                            : 0;
  wave_write_scalar(wave, &instr->operands[0], 32, wave_read_vector(wave, &instr->operands[1], 0)[lane]);
}

void execute_write_lane(Wave *wave, const Instr *instr) {
  uint32_t value = (uint32_t)wave_read_scalar(wave, &instr->operands[1], TYPE_U32);
  wave_write_vector(wave, &instr->operands[0], 0)[lane_operand(wave, instr)] = value;
}

void execute_swap(Wave *wave, const Instr *instr) {
  const Operand *operands = instr->operands;
  uint32_t *first = wave_write_vector(wave, &operands[0], 0),
           *second = wave_write_vector(wave, &operands[1], 0);
  uint32_t mask = (uint32_t)mask64(instr->definition->detail);
  unsigned first_shift = operands[0].part == PART_WORD_1 ? 16 : 0,
           second_shift = operands[1].part == PART_WORD_1 ? 16 : 0;
  FOR_LANES (lane, wave_exec(wave)) {
    uint32_t difference = (first[lane] >> first_shift ^ second[lane] >> second_shift) & mask;
    first[lane] ^= difference << first_shift;
    second[lane] ^= difference << second_shift;
  }
}

// `detail` flips the row that each lane reads from: none, the next one, or the other half of the wave.
void execute_permute_rows(Wave *wave, const Instr *instr) {
  enum { FETCHES_INACTIVE = 1, READS_ZERO = 2 };
  uint64_t picks = 0xfedcba9876543210, exec = wave_exec(wave);
  int64_t controls = instr->operand_count > 2 ? instr->modifiers.op_sel : FETCHES_INACTIVE;
  if (instr->definition->detail >= wave->size) return;
  if (instr->operand_count == 4)
    picks = wave_read_scalar(wave, &instr->operands[2], TYPE_U32) |
            wave_read_scalar(wave, &instr->operands[3], TYPE_U32) << 32;
  // With three operands each lane brings its own pick.
  const uint32_t *own = instr->operand_count == 3 ? wave_read_vector(wave, &instr->operands[2], 0) : NULL;
  uint32_t before[MAX_WAVE_SIZE];
  memcpy(before, wave_read_vector(wave, &instr->operands[1], 0), sizeof before);
  uint32_t *target = wave_write_vector(wave, &instr->operands[0], 0);
  FOR_LANES (lane, exec) {
    uint64_t source = ((lane - lane % ROW) ^ instr->definition->detail) +
                      ((own ? own[lane] : picks >> lane % ROW * 4) & 15);
    if (exec >> source & 1 || controls & FETCHES_INACTIVE)
      target[lane] = before[source];
    else if (controls & READS_ZERO)
      target[lane] = 0;
  }
}

// Swaps the lanes of the first operand that have the bit `detail` with those of the second that lack it.
void execute_swap_rows(Wave *wave, const Instr *instr) {
  uint32_t *first = wave_write_vector(wave, &instr->operands[0], 0),
           *second = wave_write_vector(wave, &instr->operands[1], 0);
  uint64_t exec = wave_exec(wave), distance = instr->definition->detail;
  FOR_LANES (lane, exec) {
    // The manual does not say what becomes of a lane whose partner is off.
    if (!(exec >> (lane ^ distance) & 1)) return wave_unmodelled(wave, instr, "an inactive partner");
    if (lane & distance) continue;
    uint32_t kept = second[lane];
    second[lane] = first[lane + distance];
    first[lane + distance] = kept;
  }
}

void execute_move_pair(Wave *wave, const Instr *instr) {
  uint32_t halves[2][MAX_WAVE_SIZE];
  for (unsigned half = 0; half < 2; half++) {
    const Operand *source = &instr->operands[1 + half];
    unsigned pick = instr->modifiers.op_sel >> half & 1;
    if (source->kind == OPERAND_VECTOR) {
      memcpy(halves[half], wave_read_vector(wave, source, pick), sizeof halves[half]);
      continue;
    }
    uint32_t value = source->kind == OPERAND_SCALAR
                         ? (uint32_t)(wave_read_scalar(wave, source, TYPE_U64) >> 32 * pick)
                         : (uint32_t)wave_read_scalar(wave, source, TYPE_U32);
    if (pick) wave_check_high_half(wave, instr, source);
    for (unsigned lane = 0; lane < MAX_WAVE_SIZE; lane++) halves[half][lane] = value;
  }
  for (unsigned half = 0; half < 2; half++) {
    uint32_t *target = wave_write_vector(wave, &instr->operands[0], half);
    FOR_LANES (lane, wave_exec(wave)) target[lane] = halves[half][lane];
  }
}

static void return_from_lds(Wave *wave, const Instr *instr, const uint32_t *moved) {
  uint32_t *target =
      wave_load_target(wave, &instr->operands[0], 0, waits_issue(wave, 1u << COUNTER_LDS, 1u << COUNTER_LDS));
  FOR_LANES (lane, wave_exec(wave)) target[lane] = moved[lane];
}

void execute_swizzle(Wave *wave, const Instr *instr) {
  unsigned offset = instr->modifiers.offset & 0xffff;
  if (offset >= SWIZZLE_ROTATE && !wave_has(wave, GPU_SWIZZLE_ROTATES))
    return wave_unmodelled(wave, instr, "this mode");
  const uint32_t *values = wave_read_vector(wave, &instr->operands[1], 0);
  uint32_t moved[MAX_WAVE_SIZE] = {0};
  FOR_LANES (lane, wave_exec(wave)) {
    unsigned source = swizzle_source(offset, (unsigned)lane);
    if (wave_exec(wave) >> source & 1) moved[lane] = values[source];
  }
  return_from_lds(wave, instr, moved);
}

void execute_permute_through_lds(Wave *wave, const Instr *instr) {
  const uint32_t *addresses = wave_read_vector(wave, &instr->operands[1], 0),
                 *values = wave_read_vector(wave, &instr->operands[2], 0);
  uint64_t exec = wave_exec(wave), span = wave_has(wave, GPU_PERMUTES_32_LANES) ? 32 : wave->size;
  uint32_t moved[MAX_WAVE_SIZE] = {0};
  FOR_LANES (lane, exec) {
    uint64_t other = lane - lane % span + (addresses[lane] + (uint64_t)instr->modifiers.offset) / 4 % span;
    if (instr->definition->detail)
      moved[lane] = exec >> other & 1 ? values[other] : 0;
    else
      moved[other] = values[lane];
  }
  return_from_lds(wave, instr, moved);
}
