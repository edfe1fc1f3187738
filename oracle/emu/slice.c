#include "oracle/emu/slice.h"

#include <stdlib.h>

typedef struct {
  bool scalar[SCALAR_REGISTERS], vector[VECTOR_REGISTERS];
  uint64_t slots[NAMED_VGPRS]; // of a live VGPR that is only read lane by lane, as one that holds SGPRs is
} LiveSet;

static bool *live_flag(LiveSet *live, const Operand *operand, unsigned index) {
  unsigned reg = operand->reg + index;
  if (operand->kind == OPERAND_VECTOR) return &live->vector[reg];
  return operand->kind == OPERAND_SCALAR && reg < REG_NULL ? &live->scalar[reg] : NULL;
}

static void make_live(LiveSet *live, const Operand *operand) {
  for (unsigned i = 0; i < operand->count; i++) {
    bool *flag = live_flag(live, operand, i);
    if (flag) *flag = true;
    if (operand->kind == OPERAND_VECTOR && operand->reg + i < NAMED_VGPRS) live->slots[operand->reg + i] = 0;
  }
}

// The lane that an instruction of this name has as a constant, as a mask; else 0.
static uint64_t slot_of(const Instr *instr, const char *mnemonic, const Operand *vector, unsigned lanes) {
  if (!str_equal(instr->mnemonic, mnemonic) || instr->operands[2].kind != OPERAND_INTEGER ||
      vector->kind != OPERAND_VECTOR || vector->reg >= NAMED_VGPRS)
    return 0;
  return 1ull << (uint64_t)instr->operands[2].integer % lanes;
}

static unsigned alu_flags(const Instr *instr) {
  return instr->definition->row ? instr->definition->row->flags : 0;
}

// Whether the instruction leaves part of its destination as it was.
static bool merges(const Instr *instr) {
  const Definition *definition = instr->definition;
  return alu_flags(instr) & (ALU_ACCUMULATES | ALU_WRITES_HIGH) || definition->memory.part ||
         instr->modifiers.dpp ||
         (instr->operands[0].part &&
          (!instr->modifiers.is_sdwa || instr->modifiers.unused == UNUSED_PRESERVE)) ||
         definition->unseen & KEEPS_LANES;
}

// Takes what the instruction defines out of the live set. Returns whether any of that was live.
static bool kill_results(LiveSet *live, const Instr *instr, bool lane_is_active) {
  bool is_needed = false, sets_scc = instr->definition->unseen & WRITES_SCC;
  if (sets_scc) is_needed = live->scalar[REG_SCC], live->scalar[REG_SCC] = false;
  for (const Operand *result = instr->operands; result < instr->operands + instr->definition->results;
       result++) {
    for (unsigned i = 0; i < result->count && (lane_is_active || result->kind != OPERAND_VECTOR); i++) {
      bool *flag = live_flag(live, result, i);
      if (!flag || !*flag) continue;
      is_needed = true;
      *flag = merges(instr);
    }
  }
  return is_needed;
}

static void add_sources(LiveSet *live, const Instr *instr) {
  // How a load found its address says little about a wrong value.
  if (instr->definition->memory.action == ACTION_LOAD) return;
  for (unsigned i = instr->definition->unseen & KEEPS_LANES ? 0 : instr->definition->results;
       i < instr->operand_count; i++)
    make_live(live, &instr->operands[i]);
  live->scalar[REG_SCC] |= (instr->definition->unseen & READS_SCC) != 0;
}

// As step_back, for a move between an SGPR and one lane. Returns false if the step is no such thing.
static bool step_back_by_slot(LiveSet *live, const Instr *instr, unsigned lanes, bool follows,
                              bool *is_needed) {
  const Operand *result = instr->operands, *source = result + 1;
  uint64_t read = slot_of(instr, "v_readlane_b32", source, lanes),
           written = slot_of(instr, "v_writelane_b32", result, lanes);
  if (read && (!live->vector[source->reg] || live->slots[source->reg])) {
    if ((*is_needed = kill_results(live, instr, true)) && follows) {
      live->slots[source->reg] = (live->vector[source->reg] ? live->slots[source->reg] : 0) | read;
      live->vector[source->reg] = true;
    }
    return true;
  }
  if (!written || !live->vector[result->reg] || !live->slots[result->reg]) return false;
  *is_needed = live->slots[result->reg] & written;
  live->vector[result->reg] = (live->slots[result->reg] &= ~written) != 0;
  if (*is_needed && follows) make_live(live, source);
  return true;
}

static int by_line(const void *a, const void *b) {
  return (int)(*(const Statement *const *)a)->line - (int)(*(const Statement *const *)b)->line;
}

// Returns whether the step made anything that was live. Its sources then are, if `follows`.
static bool step_back(LiveSet *live, const TraceStep *taken, unsigned lane, unsigned lanes, bool follows) {
  const Instr *halves[] = {taken->statement->decoded, taken->statement->decoded->partner};
  bool is_needed[2] = {false, false};
  if (step_back_by_slot(live, halves[0], lanes, follows, is_needed)) return is_needed[0];
  for (int i = 0; i < 2; i++)
    is_needed[i] = halves[i] && kill_results(live, halves[i], taken->exec >> lane & 1);
  for (int i = 0; i < 2; i++)
    if (is_needed[i] && follows) add_sources(live, halves[i]);
  return is_needed[0] || is_needed[1];
}

static Slice walk_back(Arena *arena, const Wave *wave, size_t step, unsigned lane, LiveSet *live,
                       Slice slice) {
  const Listing *listing = wave->emulator->listing;
  bool *is_listed = ARENA_NEW(arena, bool, listing->statements.count);
  LiveSet straying = *live;
  FOR_EACH (statement, slice.statements) is_listed[*statement - listing->statements.at] = true;
  while (step--) {
    const TraceStep *taken = &wave->trace.at[step];
    bool *listed = &is_listed[taken->statement - listing->statements.at],
         strays = step < wave->strays.count && wave->strays.at[step];
    if (step_back(live, taken, lane, wave->size, true) && !*listed)
      *listed = VEC_PUSH(arena, slice.statements, taken->statement);
    if (step_back(&straying, taken, lane, wave->size, strays) && strays) slice.first_stray = taken->statement;
  }
  if (slice.statements.count)
    qsort((void *)slice.statements.at, slice.statements.count, sizeof(const Statement *), by_line);
  return slice;
}

Slice slice_register(Arena *arena, const Wave *wave, size_t step, unsigned lane, OperandKind file,
                     unsigned reg) {
  LiveSet live = {0};
  make_live(&live, &(Operand){.kind = file, .reg = reg, .count = 1});
  return walk_back(arena, wave, step, lane, &live, (Slice){0});
}

Slice slice_store(Arena *arena, const Wave *wave, size_t step, unsigned lane) {
  const Statement *store = wave->trace.at[step].statement;
  const Instr *instr = store->decoded;
  LiveSet live = {0};
  unsigned data = instr->definition->memory.path == MEMORY_BUFFER ? 0 : instr->definition->results + 1;
  make_live(&live, &instr->operands[data]);
  if (instr->definition->memory.pair_stride) make_live(&live, &instr->operands[data + 1]);
  Slice slice = {0};
  VEC_PUSH(arena, slice.statements, store);
  return walk_back(arena, wave, step, lane, &live, slice);
}
