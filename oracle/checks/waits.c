// Data flow over all paths names the suspects quickly; each is reported only with a path that shows it.
#include "oracle/checks/waits.h"

#include "oracle/checks/wait_report.h"

enum {
  GPU_FLAT_IS_GENERIC = GPUS_FROM(GFX9), // earlier ones reach global memory by flat instructions too
  MOST_SEARCHES = 64,
  DEEPEST_CALL = 16,
};

// ---- The rules of one function ------------------------------------------------------------------------

static bool has_instruction(const Code *code, bool (*is_wanted)(const Effects *)) {
  for (size_t at = code->function->first; at < code->function->end; at++)
    if (is_wanted(code->effects[at])) return true;
  return false;
}

static bool mentions(const IrInstr *instr, const char *word) {
  return memmem(instr->text.start, (size_t)(instr->text.end - instr->text.start), word, strlen(word));
}

// Nothing ties a listing's barrier to one of the IR, so all of those have to follow a release.
static bool fences_every_barrier(const Code *code) {
  bool has_barrier = false;
  FOR_EACH (block, code->ir->blocks) {
    bool is_released = false;
    FOR_EACH (instr, (*block)->instrs) {
      if (instr->opcode == OP_FENCE) {
        is_released |=
            instr->ordering >= ORDER_RELEASE && instr->scope >= SCOPE_GROUP && !instr->one_address_space;
      } else if (mentions(instr, "@llvm.amdgcn.s.barrier(") ||
                 mentions(instr, "@llvm.amdgcn.s.barrier.signal")) {
        if (!is_released) return false;
        has_barrier = true;
      } else if (instr->opcode > OP_LAST_PURE || instr->opcode == OP_UNSUPPORTED) {
        is_released = false;
      }
      // llc brings in such a callee's barriers.
      const IrFunction *callee =
          instr->opcode == OP_CALL && instr->operands.count
              ? ir_function_at(code->module, instr->operands.at[instr->operands.count - 1].constant)
              : NULL;
      if (callee && ir_attribute(callee, "alwaysinline")) return false;
    }
  }
  return has_barrier;
}

static bool flats_are_generic(const Code *code) {
  return target_has(&code->target, GPU_FLAT_IS_GENERIC) && !code->has_narrow_flats;
}

static bool sends_messages(const IrFunction *ir) {
  FOR_INSTRS (instr, ir)
    if (instr->type->kind == TYPE_VOID && mentions(instr, "@llvm.amdgcn.s.sendmsg")) return true;
  return false;
}

static WaitModel model_for(const Code *code) {
  const FlowFunction *function = code->function;
  const IrFunction *ir = code->ir;
  WaitModel model = {code, ARENA_NEW(code->scratch, Traffic, function->end - function->first)};
  bool may_reach_lds = flats_are_generic(code) && config_feature(code->features, "tgsplit") <= 0;
  for (size_t at = function->first; at < function->end; at++)
    model.traffic[at - function->first] =
        queues_traffic(code->target.generation, code->effects[at], may_reach_lds);
  if (ir) {
    model.follows_abi = ir->convention == CONVENTION_C || ir->convention == CONVENTION_GFX;
    model.is_entry = ir->convention == CONVENTION_KERNEL || ir->convention == CONVENTION_SHADER;
    model.ends_in_epilog = ir->convention == CONVENTION_SHADER && ir->result->kind != TYPE_VOID;
    model.asks_for_release = has_instruction(code, instruction_releases_vgprs) && sends_messages(ir);
    model.fences_barriers = has_instruction(code, instruction_is_barrier) && fences_every_barrier(code);
  } else {
    // A subroutine under a plain label keeps to whatever its author has in mind.
    model.follows_abi = function->returns && listing_declares_function(code->flow->listing, function->name);
    model.is_entry = !function->returns && !function->callers.count;
  }
  return model;
}

// ---- Data flow ----------------------------------------------------------------------------------------

typedef struct {
  Conflicts suspects; // one for each hold and kind of clash
  Pending seen[CLASH_COUNT];
  Pending at_returns;
} Solution;

static void note_suspects(Arena *arena, Solution *solution, const Conflicts *conflicts) {
  FOR_EACH (conflict, *conflicts) {
    Hold ageless = conflict->hold;
    ageless.age = 0;
    if (pending_add(arena, &solution->seen[conflict->clash], ageless))
      VEC_PUSH(arena, solution->suspects, *conflict);
  }
}

static bool merge(Arena *arena, Pending *into, const Pending *from) {
  bool has_grown = false;
  FOR_EACH (hold, *from) has_grown |= pending_add(arena, into, *hold);
  return has_grown;
}

// Holds are only added or made younger, so a conflict that shows on the way is there in the end too.
static Solution solve(const WaitModel *model, Pending at_entry) {
  enum { UNREACHED, STALE, CURRENT };
  const FlowFunction *function = model->code->function;
  Arena *arena = model->code->scratch;
  size_t count = function->block_count;
  Pending *at_start = ARENA_NEW(arena, Pending, count), pending = {0};
  char *states = ARENA_NEW(arena, char, count);
  Conflicts conflicts = {0};
  Solution solution = {0};
  at_start[0] = at_entry, states[0] = STALE;
  for (char *state = states; state;
       state = memchr(state, STALE, (size_t)(states + count - state)) ?: memchr(states, STALE, count)) {
    const FlowBlock *block = &function->blocks[state - states];
    *state = CURRENT;
    pending_copy(arena, &pending, &at_start[state - states]);
    for (size_t at = block->first; at < block->end; at++, conflicts.count = 0) {
      pending_step(model, &pending, at, &conflicts);
      note_suspects(arena, &solution, &conflicts);
    }
    if (block->exit == FLOW_RETURN) merge(arena, &solution.at_returns, &pending);
    for (unsigned i = 0; i < block->successor_count; i++) {
      size_t next = flow_index(block->successors[i]);
      if (merge(arena, &at_start[next], &pending) || states[next] == UNREACHED) states[next] = STALE;
    }
  }
  return solution;
}

// ---- Calls --------------------------------------------------------------------------------------------

static void follow_calls(WaitModel *model, Map *summaries, unsigned depth);

// The scratch stores that may be outstanding when a callee returns. One from HOLD_FROM_CALLER stands for
// those that were when it began.
static Pending summarise(const Code *caller, const FlowFunction *callee, Map *summaries, unsigned depth) {
  Arena *arena = caller->scratch;
  Pending *summary = map_find(summaries, callee->name), at_entry = {0};
  if (summary) return *summary;
  map_set(arena, summaries, callee->name, summary = ARENA_NEW(arena, Pending, 1));
  if (!caller->effects[callee->first] || depth > DEEPEST_CALL) return *summary;
  Code code = *caller;
  code.function = callee, code.ir = NULL;
  WaitModel model = model_for(&code);
  follow_calls(&model, summaries, depth + 1);
  pending_add(arena, &at_entry,
              (Hold){.kind = HOLD_SCRATCH_STORE, .queue = QUEUE_STORE, .origin = HOLD_FROM_CALLER});
  Solution solution = solve(&model, at_entry);
  FOR_EACH (hold, solution.at_returns)
    if (hold->kind == HOLD_SCRATCH_STORE) pending_add(arena, summary, *hold);
  return *summary;
}

static void follow_calls(WaitModel *model, Map *summaries, unsigned depth) {
  const Code *code = model->code;
  model->left_by_call = ARENA_NEW(code->scratch, Pending, code->function->block_count);
  FOR_BLOCKS (block, code->function)
    if (block->exit == FLOW_CALL && block->callee)
      model->left_by_call[flow_index(block)] = summarise(code, block->callee, summaries, depth);
}

// ---- The check ----------------------------------------------------------------------------------------

// Said once for the listing, since it would go for most functions of a library.
static void skip(const Code *code, const char *reason) {
  verdict_skip(code->verdict, FAMILY_WAITS, NULL, reason);
}

static bool is_flat_load(const Effects *effects) {
  return effects->pipe == PIPE_FLAT && effects->traits & TRAIT_RETURNS;
}

// With IR a run sees to these.
static void say_what_needs_ir(const Code *code, const Solution *solution) {
  if (solution->seen[CLASH_FILL].count)
    skip(code, "only addresses could tell whether an LDS read needs an outstanding load to LDS");
  if (has_instruction(code, instruction_is_barrier))
    skip(code, "only IR could tell whether a barrier is meant to cover LDS reads and global accesses");
  if (!flats_are_generic(code) && has_instruction(code, is_flat_load))
    skip(code, "the listing does not say which flat loads may reach LDS");
  FOR_BLOCKS (block, code->function)
    if (block->exit == FLOW_CALL && block->callee &&
        !listing_declares_function(code->flow->listing, block->callee->name))
      return skip(
          code,
          "what is outstanding is not followed through a subroutine that is not declared as a function");
}

// Returns whether there is a finding, or an end to looking for one.
static bool report_first(const WaitModel *model, const Conflicts *suspects, Severity severity) {
  unsigned searches = 0;
  FOR_EACH (suspect, *suspects) {
    if (suspect->clash == CLASH_FILL || wait_severity(suspect->clash) != severity) continue;
    if (++searches > MOST_SEARCHES) {
      static const char reason[] = "too many missing waits on paths that cannot be taken";
      return skip(model->code, reason), verdict_inconclusive(model->code->verdict, reason), true;
    }
    Witness witness = witness_find(model, suspect);
    if (witness.conflict.clash) return wait_report(model, &witness), true;
  }
  return false;
}

// A run that has found a wait missing has shown more than a path can.
static bool is_known_to_lack_wait(const Code *code) {
  if (code->ir)
    FOR_EACH (finding, code->verdict->findings)
      if (rule_has((*finding)->rule, ABOUT_WAITS) && str_equal((*finding)->function, code->ir->name))
        return true;
  return false;
}

void waits_check_paths(const Code *code) {
  WaitModel model = model_for(code);
  if (has_instruction(code, instruction_releases_vgprs)) follow_calls(&model, &(Map){0}, 0);
  Pending at_entry = {0};
  pending_start(&model, &at_entry);
  Solution solution = solve(&model, at_entry);
  if (!code->module) say_what_needs_ir(code, &solution);
  if (!solution.suspects.count || is_known_to_lack_wait(code)) return;
  if (!report_first(&model, &solution.suspects, SEVERITY_HIGH))
    report_first(&model, &solution.suspects, SEVERITY_LOW);
}
