#include "oracle/checks/priming.h"

#define EVERY_REGISTER (~(u128)0)

// What one instruction does to the set of primed registers.
typedef struct {
  u128 ended, primed;
} Change;

static u128 registers_of(const RegisterUse *use) {
  return hazard_place(use->first) & (IN_SGPR | IN_VCC) ? mask128(use->count) << use->first : 0;
}

static Change mask_change(const HazardInstr *instr, bool keeps_only_last) {
  u128 displaced = keeps_only_last ? EVERY_REGISTER : 0;
  Change change = {instr->classes & IS(LITERAL) ? displaced : 0};
  FOR_USES (use, instr->effects) {
    if (use_writes(use))
      change.ended |= registers_of(use);
    else if (instr->classes & IS(VALU) && hazard_place(use->first) & IN_SCALAR & ~IN_EXEC)
      change.ended |= displaced;
    if (instr->classes & IS(VALU) && use->role == ROLE_MASK) change.primed |= registers_of(use);
  }
  return change;
}

// The record of reads is a small cache, which a run of ds_nop fills with other things.
static bool ends_flush(const Code *code, const HazardInstr *instrs, size_t index) {
  size_t needed = code->target.wave_size / 8, run = 0;
  while (run < needed && run <= index && instrs[index - run].classes & IS(DS_NOP)) run++;
  return run == needed;
}

static Change pair_change(const Code *code, const HazardInstr *instrs, size_t index) {
  const u128 even = EVERY_REGISTER / 3;
  u128 read = 0;
  if (instrs[index].classes & IS(VALU) && instrs[index].read & (IN_SGPR | IN_VCC))
    FOR_USES (use, instrs[index].effects) read |= use_writes(use) ? 0 : registers_of(use);
  return (Change){ends_flush(code, instrs, index) ? EVERY_REGISTER : 0, ((read | read >> 1) & even) * 3};
}

static Change change_at(const Code *code, const HazardInstr *instrs, HazardPriming priming, size_t position) {
  size_t index = position - code->function->first;
  return priming == PRIMING_PAIR_READ ? pair_change(code, instrs, index)
                                      : mask_change(&instrs[index], priming == PRIMING_LAST_MASK_READ);
}

// Other functions may have read anything, unless all agree to flush the record. A mask's priming is too short
// lived for that to matter.
static u128 primed_by_others(const Code *code, HazardPriming priming) {
  bool flushes = code->ir && ir_attribute(code->ir, "amdgpu-sgpr-hazard-boundary-cull");
  return priming == PRIMING_PAIR_READ && !flushes ? EVERY_REGISTER : 0;
}

const u128 *priming_find(const Code *code, const HazardInstr *instrs, HazardPriming priming) {
  const FlowFunction *function = code->function;
  u128 *at_write = ARENA_NEW(code->scratch, u128, function->end - function->first),
       *at_entry = ARENA_NEW(code->scratch, u128, function->block_count);
  bool *is_settled = ARENA_NEW(code->scratch, bool, function->block_count);
  if (function->returns || function->callers.count) at_entry[0] = primed_by_others(code, priming);
  VEC(const FlowBlock *) work = {0};
  for (size_t i = function->block_count; i-- > 0;) VEC_PUSH(code->scratch, work, &function->blocks[i]);
  while (work.count) {
    const FlowBlock *block = work.at[--work.count];
    u128 primed = at_entry[flow_index(block)];
    is_settled[flow_index(block)] = true;
    for (size_t at = block->first; at < block->end; at++) {
      Change change = change_at(code, instrs, priming, at);
      at_write[at - function->first] = priming == PRIMING_PAIR_READ ? primed | change.primed : primed;
      primed = (primed & ~change.ended) | change.primed;
    }
    if (block->exit == FLOW_CALL) primed = primed_by_others(code, priming);
    for (unsigned i = 0; i < block->successor_count; i++) {
      size_t next = flow_index(block->successors[i]);
      if (!(primed & ~at_entry[next])) continue;
      at_entry[next] |= primed;
      if (is_settled[next]) VEC_PUSH(code->scratch, work, block->successors[i]);
      is_settled[next] = false;
    }
  }
  return at_write;
}

size_t priming_witness(const Code *code, const HazardInstr *instrs, HazardPriming priming, size_t position,
                       unsigned reg) {
  bool *is_seen = ARENA_NEW(code->scratch, bool, code->function->block_count);
  VEC(size_t) ends = {0}; // of the stretches to search, nearest first
  if (priming == PRIMING_PAIR_READ && change_at(code, instrs, priming, position).primed >> reg & 1)
    return position;
  VEC_PUSH(code->scratch, ends, position);
  for (size_t next = 0; next < ends.count; next++) {
    size_t at = ends.at[next];
    const FlowBlock *block = code->flow->block_of[next ? at - 1 : at];
    Change change = {0};
    while (at > block->first && !((change.primed | change.ended) >> reg & 1))
      change = change_at(code, instrs, priming, --at);
    if (change.primed >> reg & 1) return at;
    if (change.ended >> reg & 1) continue;
    FOR_EACH (before, block->predecessors) {
      if (!is_seen[flow_index(*before)]) VEC_PUSH(code->scratch, ends, (*before)->end);
      is_seen[flow_index(*before)] = true;
    }
  }
  return SIZE_MAX;
}
