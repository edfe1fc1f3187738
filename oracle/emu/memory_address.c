// Where the lanes of a vector memory instruction go, on each path.
#include "oracle/emu/memory_ops.h"

Roles memory_roles(const Instr *instr) {
  static const Operand none = {.kind = OPERAND_OFF};
  const Operand *operands = instr->operands, *last = &operands[instr->operand_count - 1];
  if (form_of(instr)->path == MEMORY_BUFFER) return (Roles){operands, last - 2, operands, last - 1};
  const Operand *address = operands + instr->definition->results;
  return form_of(instr)->adds_lane ? (Roles){operands, &none, address, &none}
                                   : (Roles){operands, address, address + 1, last};
}

void memory_read_words(Wave *wave, const Operand *operand, unsigned count, uint32_t *words) {
  for (unsigned i = 0; i < count; i++)
    words[i] = (uint32_t)wave_read_scalar(
        wave, &(Operand){.kind = operand->kind, .reg = operand->reg + i, .text = ""}, TYPE_U32);
}

BufferResource memory_read_resource(Wave *wave, const Operand *operand) {
  uint32_t words[BUFFER_WORDS];
  memory_read_words(wave, operand, BUFFER_WORDS, words);
  return buffer_decode(wave->emulator->generation, words);
}

// Sets each lane's location to `start` plus a vector operand of one or two dwords, if there is one.
static void add_vector(Wave *wave, const Operand *operand, uint64_t start, Piece *piece) {
  static const uint32_t zeros[MAX_WAVE_SIZE];
  bool is_there = operand->kind == OPERAND_VECTOR;
  const uint32_t *low = is_there ? wave_read_vector(wave, operand, 0) : zeros,
                 *high = is_there && operand->count > 1 ? wave_read_vector(wave, operand, 1) : zeros;
  for (unsigned lane = 0; lane < MAX_WAVE_SIZE; lane++)
    piece->locations[lane] = start + (low[lane] | (uint64_t)high[lane] << 32);
}

// ---- Buffers ------------------------------------------------------------------------------------------

// `piece` holds what add_vector makes of the address operand alone.
static BufferPlace place_in_buffer(const Instr *instr, BufferPlace common, const Piece *piece,
                                   uint64_t lane) {
  uint64_t operand = piece->locations[lane];
  common.lane = (unsigned)lane;
  common.index = common.has_index ? (uint32_t)operand : 0;
  common.offset =
      (uint32_t)((common.has_index ? operand >> 32 : operand) + (uint64_t)instr->modifiers.offset);
  return common;
}

static void split_into_dwords(const Instr *instr, const BufferResource *resource, BufferPlace common,
                              const Piece *operands, Targets *targets) {
  targets->count = targets->size / 4;
  targets->size = 4;
  for (unsigned dword = 0; dword < targets->count; dword++) {
    Piece *piece = &targets->pieces[dword];
    piece->lanes = 0;
    FOR_LANES (lane, operands->lanes) {
      BufferPlace place = buffer_advance(place_in_buffer(instr, common, operands, lane), 4 * dword);
      piece->locations[lane] = buffer_address(resource, place);
      piece->lanes |= (uint64_t)buffer_is_in_range(resource, place, 4) << lane;
    }
  }
}

static void locate_in_buffer(Wave *wave, const Instr *instr, const Roles *roles, Targets *targets) {
  BufferResource resource = memory_read_resource(wave, roles->base);
  BufferPlace common = {.has_index = isa_modifier(instr, "idxen"),
                        .scalar_offset = (uint32_t)wave_read_scalar(wave, roles->base + 1, TYPE_U32)};
  Piece *piece = targets->pieces, operands;
  operands.lanes = piece->lanes;
  add_vector(wave, roles->address, 0, &operands);
  uint64_t base = resource.base + common.scalar_offset, offset = (uint64_t)instr->modifiers.offset;
  // Scratch is swizzled: what the base and the scalar offset add counts for the whole wave.
  uint64_t into_scratch = base - SCRATCH_ADDRESS - WAVE_SCRATCH_OFFSET(wave->index);
  if (resource.element_size && into_scratch < WAVE_SCRATCH_OFFSET(0)) {
    offset += into_scratch / wave->size;
    FOR_LANES (lane, piece->lanes)
      piece->locations[lane] =
          location_private(memory_thread(wave, lane), (uint32_t)(operands.locations[lane] + offset));
    return;
  }
  if (instr->modifiers.flags & MOD_ADDR64) {
    FOR_LANES (lane, piece->lanes)
      piece->locations[lane] = (base + operands.locations[lane] + offset) & mask64(48);
    return;
  }
  bool is_whole = form_of(instr)->channels || form_of(instr)->action == ACTION_ATOMIC;
  uint64_t plain_end = common.has_index ? 0 : buffer_plain_end(&resource, common.scalar_offset);
  FOR_LANES (lane, operands.lanes) {
    uint64_t plain_offset = (uint32_t)(operands.locations[lane] + offset);
    piece->locations[lane] = base + plain_offset;
    if (plain_offset + targets->size <= plain_end) continue;
    BufferPlace place = place_in_buffer(instr, common, &operands, lane);
    if (buffer_is_in_doubt(&resource, place)) wave_unmodelled(wave, instr, "a scalar offset that wraps");
    BufferSpan span = !is_whole ? buffer_span(&resource, place, targets->size)
                      : buffer_is_in_range(&resource, place, targets->size) ? BUFFER_INSIDE
                                                                            : BUFFER_OUTSIDE;
    if (span == BUFFER_BY_DWORDS) return split_into_dwords(instr, &resource, common, &operands, targets);
    if (span == BUFFER_OUTSIDE) piece->lanes &= ~(1ull << lane);
    piece->locations[lane] = buffer_address(&resource, place);
  }
}

// ---- The other paths ----------------------------------------------------------------------------------

static void locate_in_lds(Wave *wave, const Instr *instr, const Roles *roles, int64_t offset, Piece *piece) {
  uint32_t m0 = wave->scalar[REG_M0];
  add_vector(wave, roles->address, (uint64_t)offset, piece);
  if (form_of(instr)->adds_lane)
    FOR_LANES (lane, piece->lanes) piece->locations[lane] += (uint16_t)m0 + 4 * lane;
  if (wave_has(wave, GPU_LDS_BOUND_IN_M0))
    FOR_LANES (lane, piece->lanes)
      piece->lanes &= ~((uint64_t)((uint32_t)piece->locations[lane] >= m0) << lane);
  for (unsigned lane = 0; lane < MAX_WAVE_SIZE; lane++)
    piece->locations[lane] = location_local((uint32_t)piece->locations[lane]);
}

enum { GPU_APERTURE_BEFORE_OFFSET = GPUS_UNTIL(GFX12) }; // so the offset must not lead into another one
enum { GPU_SCALED_OFFSETS = GPUS_FROM(GFX1250) };        // which are signed too

// IR lets no thread reach another's scratch, so whichever lane an address names is taken for the one that has
// it.
static uint64_t without_lane(uint64_t address) {
  enum { LANE_SHIFT = 52, APERTURE_SHIFT = 57 };
  return address >> APERTURE_SHIFT == PRIVATE_APERTURE >> APERTURE_SHIFT
             ? PRIVATE_APERTURE | (address & mask64(LANE_SHIFT))
             : address;
}

static void locate_by_pointer(Wave *wave, const Instr *instr, const Roles *roles, Piece *piece) {
  MemoryPath path = form_of(instr)->path;
  uint64_t start = (uint64_t)instr->modifiers.offset;
  if (roles->base->kind != OPERAND_OFF && roles->base->kind != OPERAND_VECTOR)
    start += wave_read_scalar(wave, roles->base, path == MEMORY_SCRATCH ? TYPE_U32 : TYPE_U64);
  add_vector(wave, roles->address, start, piece);
  if (wave_has(wave, GPU_SCALED_OFFSETS) && roles->address->count == 1) {
    int64_t scale = instr->modifiers.flags & MOD_SCALE_OFFSET ? form_of(instr)->size : 1;
    FOR_LANES (lane, piece->lanes)
      piece->locations[lane] = start + (uint64_t)((int32_t)(piece->locations[lane] - start) * scale);
  }
  bool names_lanes = path == MEMORY_FLAT && wave_has(wave, GPU_SHARED_SCRATCH);
  FOR_LANES (lane, piece->lanes) {
    uint64_t *location = &piece->locations[lane];
    if (names_lanes) *location = without_lane(*location);
    if (path == MEMORY_FLAT && wave_has(wave, GPU_APERTURE_BEFORE_OFFSET) &&
        location_space(*location - (uint64_t)instr->modifiers.offset) != location_space(*location))
      *location = LOST_ADDRESS;
    // A global instruction knows no apertures: what it does with such an address is as good as lost.
    *location = path == MEMORY_GLOBAL ? *location & mask64(56)
                : path == MEMORY_FLAT ? location_flat(memory_thread(wave, lane), *location)
                                      : location_private(memory_thread(wave, lane), (uint32_t)*location);
  }
}

void memory_locate(Wave *wave, const Instr *instr, uint64_t lanes, unsigned size, Targets *targets) {
  const MemoryForm *form = form_of(instr);
  const Modifiers *modifiers = &instr->modifiers;
  Roles roles = memory_roles(instr);
  targets->count = form->pair_stride ? 2 : 1;
  targets->size = size;
  targets->pieces[0].lanes = targets->pieces[1].lanes = lanes;
  if (form->path == MEMORY_BUFFER) return locate_in_buffer(wave, instr, &roles, targets);
  if (form->path != MEMORY_LDS) return locate_by_pointer(wave, instr, &roles, targets->pieces);
  if (!form->pair_stride) return locate_in_lds(wave, instr, &roles, modifiers->offset, targets->pieces);
  locate_in_lds(wave, instr, &roles, modifiers->offset0 * form->pair_stride, &targets->pieces[0]);
  locate_in_lds(wave, instr, &roles, modifiers->offset1 * form->pair_stride, &targets->pieces[1]);
}
