// Instructions and modifiers that move data between lanes, or between two registers at once.
#include "oracle/emu/wave.h"
#include "oracle/isa/swizzle.h"

enum { ROW = LANES_IN_ROW, NO_LANE = -1 };

// ---- DPP ----------------------------------------------------------------------------------------------

// Each pattern gives the lane that `lane` reads, in a wave of `size`.
#define PATTERN(name, ...)                                                                                   \
  static int name(int lane, int n, int size) {                                                               \
    int row = lane - lane % ROW, column = lane % ROW;                                                        \
    (void)row, (void)column, (void)n, (void)size;                                                            \
    return __VA_ARGS__;                                                                                      \
  }

PATTERN(quad_perm, lane - lane % 4 + (n >> lane % 4 * 2 & 3))
PATTERN(dpp8, lane - lane % 8 + (n >> lane % 8 * 3 & 7))
PATTERN(row_shl, column + n < ROW ? lane + n : NO_LANE)
PATTERN(row_shr, column >= n ? lane - n : NO_LANE)
PATTERN(row_ror, row + (column + ROW - n % ROW) % ROW)
PATTERN(row_mirror, lane ^ 15)
PATTERN(row_half_mirror, lane ^ 7)
PATTERN(row_bcast, n == 15 ? row - 1 : lane >= 32 ? 31 : NO_LANE)
PATTERN(row_share, row + n % ROW)
PATTERN(row_xmask, lane ^ n % ROW)
PATTERN(wave_shl, lane + 1)
PATTERN(wave_shr, lane - 1)
PATTERN(wave_rol, (lane + 1) % size)
PATTERN(wave_ror, (lane + size - 1) % size)

uint64_t lanes_apply_dpp(const Wave *wave, const Modifiers *modifiers, uint64_t *values) {
#define ROW_OF(name)                                                                                         \
  {                                                                                                          \
    #name, name                                                                                              \
  }
  static const struct {
    const char *name;
    int (*source)(int lane, int argument, int size);
  } patterns[] = {
      ROW_OF(quad_perm),       ROW_OF(dpp8),      ROW_OF(row_shl),
      ROW_OF(row_shr),         ROW_OF(row_ror),   ROW_OF(row_mirror),
      ROW_OF(row_half_mirror), ROW_OF(row_bcast), ROW_OF(row_share),
      ROW_OF(row_xmask),       ROW_OF(wave_shl),  ROW_OF(wave_shr),
      ROW_OF(wave_rol),        ROW_OF(wave_ror),  {"row_newbcast", row_share},
  };
#undef ROW_OF
  size_t pattern = 0;
  while (pattern + 1 < COUNT_OF(patterns) && !str_equal(patterns[pattern].name, modifiers->dpp)) pattern++;
  uint64_t before[MAX_WAVE_SIZE], written = 0,
                                  readable = modifiers->flags & MOD_FETCH_INACTIVE ? ~0ull : wave_exec(wave);
  memcpy(before, values, wave->size * sizeof *before);
  bool reads_zero = modifiers->flags & MOD_BOUND_CTRL || patterns[pattern].source == dpp8;
  FOR_LANES (lane, wave_exec(wave)) {
    int source =
        patterns[pattern].source((int)lane, (int)(modifiers->dpp_argument & 0xffffff), (int)wave->size);
    bool is_valid = source >= 0 && source < (int)wave->size && readable >> source & 1;
    values[lane] = is_valid ? before[source] : 0;
    bool is_enabled = modifiers->row_mask >> lane / ROW & modifiers->bank_mask >> lane % ROW / 4 & 1;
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
  uint64_t exec = wave_exec(wave), span = wave_has(wave, GPU_PERMUTES_32_LANES) ? 32 : 64;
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
