#include "oracle/launch/assembly.h"

#include "oracle/launch/constraints.h"
#include "oracle/launch/launch.h"

typedef struct {
  const BoundAssembly *bound;
  const char *problem;
  Listing *listing;
  bool is_defined[REG_END]; // at its end
  bool crosses_lanes;
} Assembly;

// ---- What it may do -----------------------------------------------------------------------------------

static const BoundOperand *operand_in(const BoundAssembly *bound, unsigned reg, bool is_input) {
  FOR_EACH (operand, bound->operands)
    if ((operand->input != NULL) == is_input && reg - operand->reg < operand->count) return operand;
  return NULL;
}

// Assembly that breaks its own constraints is the user's error: the compiler may then do anything.
static const char *check_uses(Assembly *assembly, const Effects *effects, bool *has_late_output) {
  const BoundAssembly *bound = assembly->bound;
  FOR_USES (use, effects) {
    for (unsigned reg = use->first; !use_writes(use) && reg < use->first + use->count; reg++) {
      if (!assembly->is_defined[reg] && reg != REG_MODE && reg / 2 != REG_EXEC / 2 && use->role != ROLE_KEPT)
        return "inline assembly that reads a register which is no input";
      if (*has_late_output && operand_in(bound, reg, true) && !operand_in(bound, reg, false))
        return "inline assembly that reads an input after it writes an output that lacks \"&\"";
    }
  }
  FOR_USES (use, effects) {
    for (unsigned reg = use->first; use_writes(use) && reg < use->first + use->count; reg++) {
      const BoundOperand *output = operand_in(bound, reg, false);
      if (!output && !bound->is_clobbered[reg])
        return "inline assembly that writes a register which it does not declare";
      assembly->is_defined[reg] = true;
      *has_late_output |= output && !output->is_early && !operand_in(bound, reg, true);
    }
  }
  return NULL;
}

static const char *check_statements(const Trial *trial, Assembly *assembly) {
  enum { CROSSES_LANES = TRAIT_DPP | TRAIT_MATRIX | TRAIT_READS_LANE | TRAIT_WRITES_LANE | TRAIT_PERMUTES };
  const Target *target = &trial->program->target;
  bool has_late_output = false;
  for (unsigned reg = 0; reg < REG_END; reg++)
    assembly->is_defined[reg] = operand_in(assembly->bound, reg, true);
  FOR_EACH (statement, assembly->listing->statements) {
    if (!statement->text) continue;
    const Effects *effects =
        effects_decode(trial->arena, target->generation, target->wave_size, statement->text);
    bool only_waits = effects->pipe == PIPE_SEQUENCER &&
                      (str_after(effects->mnemonic, "s_wait") ||
                       str_in_list(effects->mnemonic, "s_nop s_sleep s_setprio s_delay_alu"));
    if (only_waits) continue;
    if (effects->pipe == PIPE_UNKNOWN || effects->pipe == PIPE_SEQUENCER || effects->action != ACTION_NONE ||
        effects->traits & TRAIT_INDEXED || (effects->pipe > PIPE_VECTOR_ALU && effects->pipe != PIPE_LDS))
      return arena_printf(trial->arena, "inline assembly with %.40s", effects->mnemonic);
    assembly->crosses_lanes |= effects->traits & CROSSES_LANES || effects->pipe == PIPE_LDS;
    const char *problem = check_uses(assembly, effects, &has_late_output);
    if (problem) return problem;
  }
  return NULL;
}

static const Assembly *assembly_of(Trial *trial, const IrInstr *instr) {
  const char *key = (const char *)&instr->number;
  const Assembly *known = map_get(&trial->assemblies, key, sizeof instr->number);
  if (known) return known;
  Assembly *assembly = ARENA_NEW(trial->arena, Assembly, 1);
  assembly->bound = constraints_bind(trial->arena, &trial->program->target, instr);
  assembly->problem = assembly->bound->problem;
  if (!assembly->problem) {
    assembly->listing = listing_parse(trial->arena, assembly->bound->text);
    assembly->problem = check_statements(trial, assembly);
  }
  map_put(trial->arena, &trial->assemblies, key, sizeof instr->number, assembly);
  return assembly;
}

// ---- Running it ---------------------------------------------------------------------------------------

static uint32_t *register_at(Wave *wave, unsigned reg, uint64_t lane) {
  return reg < REG_VECTORS ? &wave->scalar[reg] : &wave_vector(wave, reg - REG_VECTORS)[lane];
}

static uint32_t *bit_at(Wave *wave, const BoundOperand *operand, uint64_t lane, uint64_t *bit) {
  if (operand->type->bits == 1 && operand->reg < REG_VECTORS) *bit = lane;
  return register_at(wave, operand->reg + (unsigned)(*bit / 32), lane);
}

// The bits of a register that a value does not fill keep their junk. Returns the lanes whose value is open.
static uint64_t pass_input(Wave *wave, const AssemblyCall *call, const BoundOperand *operand) {
  const IrType *type = operand->type;
  const Cell *first = ir_cells(call->contexts[__builtin_ctzll(call->lanes)], operand->input);
  uint64_t open = 0;
  FOR_LANES (lane, operand->count ? call->lanes : 0) {
    const Cell *cells = ir_cells(call->contexts[lane], operand->input);
    for (uint64_t i = 0; i < type->cells; i++) {
      if (operand->reg < REG_VECTORS && type->bits > 1 && cells[i].bits != first[i].bits) return UINT64_MAX;
      open |= (uint64_t)(cells[i].state != CELL_DEFINED) << lane;
      for (unsigned done = 0, width; done < type->leaves[i].type->bits; done += width) {
        uint64_t bit = type->leaves[i].bit_offset + done;
        uint32_t *word = bit_at(wave, operand, lane, &bit);
        width = MIN(32 - (unsigned)bit % 32, type->leaves[i].type->bits - done);
        *word ^= (uint32_t)((*word >> bit % 32 ^ (uint32_t)(cells[i].bits >> done)) & mask64(width))
                 << bit % 32;
      }
    }
  }
  return open;
}

static u128 read_output(Wave *wave, const BoundOperand *operand, uint64_t lane, uint64_t cell) {
  const IrLeaf *leaf = &operand->type->leaves[cell];
  u128 bits = 0;
  for (unsigned done = 0, width; done < leaf->type->bits; done += width) {
    uint64_t bit = leaf->bit_offset + done;
    const uint32_t *word = bit_at(wave, operand, lane, &bit);
    width = MIN(32 - (unsigned)bit % 32, leaf->type->bits - done);
    bits |= (u128)(*word >> bit % 32 & mask64(width)) << done;
  }
  return bits;
}

// The second run has every bit of junk the other way round.
static void invert_junk(Wave *wave, const BoundAssembly *bound) {
  bool is_done[REG_END] = {false};
  FOR_EACH (operand, bound->operands) {
    for (unsigned reg = operand->reg; reg < operand->reg + operand->count; is_done[reg++] = true)
      for (unsigned lane = 0; !is_done[reg] && reg != REG_SCC && lane < (reg < REG_VECTORS ? 1 : wave->size);
           lane++)
        *register_at(wave, reg, lane) ^= UINT32_MAX;
  }
}

static Wave *run_once(Arena *arena, const Trial *trial, const Assembly *assembly, const AssemblyCall *call,
                      bool is_second, uint64_t *open) {
  enum { FUEL = 1 << 16 };
  const Target *target = &trial->program->target;
  Dispatch dispatch = {
      .size = {target->wave_size, 1, 1}, .wave_size = target->wave_size, .active = call->lanes};
  Emulator fresh = {.arena = arena,
                    .listing = assembly->listing,
                    .generation = target->generation,
                    .cpu = target->cpu,
                    .dispatch = arena_copy(arena, &dispatch, sizeof dispatch),
                    .memory = {.arena = arena},
                    .junk_seed = 1,
                    .fuel = FUEL,
                    .rounding_bias = trial->plan.rounding_bias,
                    .is_bare = true};
  Emulator *emulator = arena_copy(arena, &fresh, sizeof fresh);
  emulator_prepare(emulator, assembly->listing->statements.at);
  launch_set_mode(trial, emulator->waves);
  if (is_second) invert_junk(emulator->waves, assembly->bound);
  FOR_EACH (operand, assembly->bound->operands)
    if (operand->input) *open |= pass_input(emulator->waves, call, operand);
  if (assembly->listing->statements.count) emulator_run(emulator);
  return emulator->waves;
}

const char *assembly_run(void *context, const AssemblyCall *call) {
  static Arena scratch;
  Trial *trial = context;
  const Assembly *assembly = assembly_of(trial, call->instr);
  if (assembly->problem || !call->instr->type->cells) return assembly->problem;
  arena_reset(&scratch);
  // It may read lanes that are off.
  uint64_t open = assembly->crosses_lanes ? mask64(trial->dispatch.wave_size) & ~call->lanes : 0;
  Wave *first = run_once(&scratch, trial, assembly, call, false, &open),
       *second = run_once(&scratch, trial, assembly, call, true, &open);
  if (first->emulator->status != EMULATOR_FINISHED)
    return arena_strdup(trial->arena, first->emulator->reason);
  FOR_EACH (operand, assembly->bound->operands) {
    bool is_shared = assembly->crosses_lanes || operand->reg < REG_VECTORS;
    FOR_LANES (lane, operand->input ? 0 : call->lanes) {
      bool is_open = (is_shared ? open : open >> lane & 1) || !assembly->is_defined[operand->reg];
      for (uint64_t i = 0; i < operand->type->cells; i++) {
        u128 bits = read_output(first, operand, lane, i);
        call->results[lane][operand->first_cell + i] =
            is_open || bits != read_output(second, operand, lane, i) ? cell_unknown() : cell_of(bits);
      }
    }
  }
  return NULL;
}
