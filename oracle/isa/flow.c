#include "oracle/isa/flow.h"

#include <ctype.h>
#include <stdlib.h>

#define NOWHERE SIZE_MAX

// Where control goes from one statement.
typedef struct {
  FlowExit exit;
  bool is_indirect;
  bool starts_function, starts_block;
  int spans; // how many more branches pass over the gap before it than over the gap before the last
  size_t target;
} Step;

static const char *text_at(const Listing *listing, size_t at) {
  return listing->statements.at[at].text ? listing->statements.at[at].text : "";
}

// The text from an instruction's operand `position` on.
static const char *operand_of(const char *text, unsigned position) {
  text += strcspn(text, " \t");
  for (; position && *text; position--) text += strcspn(text, ","), text += *text == ',';
  return text + strspn(text, " \t");
}

// The number of "s4" or "s[4:5]", or -1 for another register.
static long sgpr_of(const char *operand) {
  if (*operand != 's') return -1;
  operand += 1 + (operand[1] == '[');
  return isdigit((unsigned char)*operand) ? strtol(operand, NULL, 10) : -1;
}

static size_t position_of(const Listing *listing, const Statement *statement) {
  return statement ? (size_t)(statement - listing->statements.at) : NOWHERE;
}

static size_t find_symbol(const Listing *listing, const char *text) {
  text += strspn(text, "(");
  if (*text == '"') return position_of(listing, listing_find(listing, text + 1, strcspn(text + 1, "\"")));
  return position_of(listing, listing_find(listing, text, strcspn(text, "@+-) \t")));
}

// What is added to the program counter is a symbol's distance.
static size_t find_sum(const Listing *listing, const char *addition) {
  const char *term = operand_of(addition, 2), *subtracted = strstr(term, ")-");
  return find_symbol(listing, str_after(addition, "s_sub") && subtracted ? subtracted + 2 : term);
}

// Follows a pair of registers back to its s_getpc_b64. Returns whether there is one.
static bool trace_address(const Listing *listing, Step *steps, size_t at, const char *pair) {
  enum { REACH = 64 };
  const char *addition = NULL;
  for (size_t back = at; back-- > 0 && at - back < REACH && !steps[back + 1].starts_block;) {
    const char *text = text_at(listing, back), *result = operand_of(text, 0);
    if (sgpr_of(result) != sgpr_of(pair) || (sgpr_of(pair) < 0 && strncmp(result, pair, 3) != 0) ||
        str_after(text, "s_swap") || str_after(text, "s_cmp") || strstr(text, "_hi,"))
      continue;
    if (str_after(text, "s_getpc") || str_after(text, "s_get_pc")) {
      if (addition) steps[at].target = find_sum(listing, addition);
      return true;
    }
    // A load takes the address from the table of them, which is reached by the same symbol.
    if (addition || !(str_after(text, "s_add") || str_after(text, "s_sub") || str_after(text, "s_load")))
      return false;
    if (!str_after(text, "s_load")) addition = text;
  }
  return false;
}

static void read_direct_exit(const Listing *listing, Step *steps, size_t at) {
  static const struct {
    const char *prefix;
    FlowExit exit;
    int target; // the operand that names it, or -1
  } rows[] = {
      {"s_branch", FLOW_JUMP, 0},      {"s_cbranch_i_fork", FLOW_BRANCH, 1},
      {"s_cbranch_", FLOW_BRANCH, 0},  {"s_subvector_loop_", FLOW_BRANCH, 1},
      {"s_call_", FLOW_CALL, 1},       {"s_swap_pc", FLOW_CALL, -1},
      {"s_set_pc", FLOW_JUMP, -1},     {"s_add_pc", FLOW_JUMP, 0},
      {"s_swappc_b64", FLOW_CALL, -1}, {"s_setpc_b64", FLOW_JUMP, -1},
      {"s_endpgm", FLOW_END, -1},      {"s_rfe_", FLOW_END, -1},
      {"s_code_end", FLOW_END, -1},
  };
  const char *text = text_at(listing, at);
  Step *step = &steps[at];
  step->target = NOWHERE;
  if (!*text) step->starts_function = steps[at + 1].starts_function = steps[at + 1].starts_block = true;
  if (*text != 's') return;
  FOR_ARRAY (row, rows) {
    if (text[1] != '_' || text[2] != row->prefix[2] || !str_after(text, row->prefix)) continue;
    step->exit = row->exit;
    step->is_indirect = row->target < 0 && row->exit != FLOW_END;
    if (row->target >= 0) step->target = find_symbol(listing, operand_of(text, (unsigned)row->target));
    if (step->target != NOWHERE) steps[step->target].starts_block = true;
    return;
  }
}

static void read_indirect_exit(const Listing *listing, Step *steps, size_t at) {
  enum { RETURN_ADDRESS = 30 };
  Step *step = &steps[at];
  const char *pair = operand_of(text_at(listing, at), step->exit == FLOW_CALL);
  bool is_computed = trace_address(listing, steps, at, pair);
  if (step->exit == FLOW_JUMP && step->target == NOWHERE)
    step->exit = !is_computed && sgpr_of(pair) == RETURN_ADDRESS ? FLOW_RETURN : FLOW_TAIL_CALL;
}

static bool falls_through(FlowExit exit) {
  return exit == FLOW_NEXT || exit == FLOW_BRANCH || exit == FLOW_CALL;
}

// A symbol that is not declared as a function may be a mere label. It starts a function if no branch
// passes it and nothing runs into it.
static void find_functions(const Listing *listing, Step *steps) {
  size_t count = listing->statements.count;
  for (size_t at = 0; at < count; at++) {
    size_t target = steps[at].target;
    if (steps[at].exit == FLOW_CALL || target == NOWHERE ||
        (steps[at].is_indirect && listing->statements.at[target].symbol))
      continue;
    steps[MIN(at, target) + 1].spans++;
    steps[MAX(at, target) + 1].spans--;
  }
  int spans = 0;
  for (size_t at = 0; at < count; at++) {
    const char *symbol = listing->statements.at[at].symbol;
    spans += steps[at].spans;
    steps[at].starts_function |= !at || (symbol && (listing_declares_function(listing, symbol) ||
                                                    (!spans && !falls_through(steps[at - 1].exit))));
  }
}

static void add_function(Arena *arena, Flow *flow, const Step *steps, size_t first, size_t end) {
  const char *name = flow->listing->statements.at[first].symbol;
  FlowFunction function = {name ? name : "", first, end};
  for (size_t at = first; at < end; at++) function.block_count += steps[at].starts_block;
  function.blocks = ARENA_NEW(arena, FlowBlock, function.block_count);
  FlowBlock *next = function.blocks, *block = next;
  for (size_t at = first; at < end; at++) {
    if (steps[at].starts_block) block = next++, block->first = at;
    block->end = at + 1;
    block->exit = steps[at].exit;
    flow->block_of[at] = block;
  }
  VEC_PUSH(arena, flow->functions, function);
}

static void add_edge(Arena *arena, FlowBlock *from, FlowBlock *to) {
  from->successors[from->successor_count++] = to;
  VEC_PUSH(arena, to->predecessors, from);
}

static void connect(Arena *arena, Flow *flow, FlowFunction *function, FlowBlock *block, const Step *step) {
  FlowBlock *target = step->target == NOWHERE ? NULL : flow->block_of[step->target];
  bool is_last = block->end == function->end, is_within = target && target->function == function,
       is_entry = target && target == target->function->blocks;
  if (block->exit == FLOW_JUMP && is_entry && (!is_within || (step->is_indirect && function->returns)))
    block->exit = FLOW_TAIL_CALL;
  if ((block->exit == FLOW_CALL || block->exit == FLOW_TAIL_CALL) && is_entry) {
    block->callee = target->function;
    VEC_PUSH(arena, flow->functions.at[block->callee - flow->functions.at].callers, block);
  }
  if ((block->exit == FLOW_JUMP || block->exit == FLOW_BRANCH) && is_within) {
    add_edge(arena, block, target);
  } else if (block->exit == FLOW_JUMP || block->exit == FLOW_BRANCH) {
    // A branch to the end of the function is how a shader leaves, or a path that cannot be taken.
    if (step->target != function->end) function->lost = &flow->listing->statements.at[block->end - 1];
    block->exit = block->exit == FLOW_JUMP ? FLOW_END : FLOW_NEXT;
  }
  if (falls_through(block->exit) && !is_last) add_edge(arena, block, block + 1);
  if (block->exit == FLOW_NEXT && is_last) block->exit = FLOW_END;
}

static Step *read_steps(Arena *arena, const Listing *listing) {
  size_t count = listing->statements.count;
  Step *steps = ARENA_NEW(arena, Step, count + 1);
  for (size_t at = 0; at < count; at++) read_direct_exit(listing, steps, at);
  for (size_t at = 0; at < count; at++)
    if (steps[at].is_indirect) read_indirect_exit(listing, steps, at);
  find_functions(listing, steps);
  for (size_t at = 0; at < count; at++) {
    steps[at].starts_block |= steps[at].starts_function || (at && steps[at - 1].exit != FLOW_NEXT);
    if (steps[at].target != NOWHERE) steps[steps[at].target].starts_block = true;
  }
  return steps;
}

Flow *flow_build(Arena *arena, const Listing *listing) {
  size_t count = listing->statements.count;
  Flow *flow = ARENA_NEW(arena, Flow, 1);
  *flow = (Flow){listing, .block_of = ARENA_NEW(arena, FlowBlock *, count)};
  const Step *steps = read_steps(arena, listing);
  for (size_t first = 0, end = 1; end < count; end++) {
    if (!steps[end].starts_function) continue;
    if (listing->statements.at[first].text) add_function(arena, flow, steps, first, end);
    first = end;
  }
  FOR_EACH (function, flow->functions)
    FOR_BLOCKS (block, function) block->function = function, function->returns |= block->exit == FLOW_RETURN;
  FOR_EACH (function, flow->functions)
    FOR_BLOCKS (block, function) connect(arena, flow, function, block, &steps[block->end - 1]);
  return flow;
}
