#include "oracle/checks/chain.h"

#include "oracle/checks/dag.h"

enum { AS_BUILT = 0 };

static bool mentions(const DagNode *node, const char *words) { return strstr(node->memory, words); }
static bool is_load(const DagNode *node) { return str_equal(node->opcode, "load"); }

// Nothing can change constant memory, so a load from it has no place in any order.
static bool is_constant(const DagNode *node) {
  return mentions(node, "addrspace 4") || mentions(node, "addrspace 6") || mentions(node, "invariant ");
}
static bool is_volatile(const DagNode *node) {
  // The buffer intrinsics only read or write as far as IR knows, whatever their volatile bit says.
  return mentions(node, "(volatile ") && !is_constant(node) && !str_after(node->opcode, "llvm.") &&
         !strstr(node->opcode, "BUFFER_") && !str_after(node->opcode, "intrinsic");
}

static bool is_atomic(const DagNode *node) {
  return (str_after(node->opcode, "Atomic") && !mentions(node, " unordered ") && !is_constant(node));
}

// The loads that the DAG's own lowering makes for kernel arguments stand for no IR value.
static bool is_argument_load(const DagNode *node) {
  return is_load(node) && node->order <= 1 && mentions(node, "dereferenceable invariant load") &&
         mentions(node, "addrspace 4") && !mentions(node, "%ir") && !mentions(node, " got") &&
         !mentions(node, "@");
}

static bool report(Verdict *verdict, Rule rule, const char *title, const Dag *dag, const DagNode *first,
                   const DagNode *second) {
  Finding *finding = verdict_add(verdict, rule, title);
  finding->detail = dag->level == AS_BUILT ? "as built" : "after legalisation";
  finding->pass = "AMDGPU DAG->DAG Pattern Instruction Selection";
  finding->explanation = arena_printf(
      verdict->arena, "in the DAG %s, no chain leads from the second of these nodes to the first",
      finding->detail);
  VEC_PUSH(verdict->arena, finding->culprits, (Culprit){0, dag_describe(verdict->arena, first)});
  VEC_PUSH(verdict->arena, finding->culprits, (Culprit){0, dag_describe(verdict->arena, second)});
  return false;
}

// An address is a node's second operand, after the chain; a plain store has its value there.
static const DagNode *address_of(const DagNode *node) {
  bool stores = str_equal(node->opcode, "store");
  if (node->operands.count < 2 || (!stores && !is_load(node))) return NULL;
  // A leaf that is printed in line is no operand here, so a store with two has lost its value or its address.
  return node->operands.at[stores ? node->operands.count - 1 : 1].node;
}

static bool follows_its_arguments(Verdict *verdict, const Dag *dag, bool has_noalias) {
  bool has_arguments = false;
  FOR_EACH (node, dag->nodes) has_arguments |= is_argument_load(*node);
  FOR_EACH (user, dag->nodes) {
    const DagNode *address = has_arguments ? address_of(*user) : NULL;
    if (!address || is_constant(*user) || (has_noalias && is_load(*user) && !is_volatile(*user))) continue;
    const bool *sources = dag_reach(verdict->arena, dag, address, false, true),
               *chained = dag_reach(verdict->arena, dag, *user, true, false);
    FOR_EACH (load, dag->nodes)
      if (is_argument_load(*load) && sources[(*load)->index] && !chained[(*load)->index])
        return report(verdict, RULE_ARGUMENT_CHAIN,
                      "a memory operation is not chained after the argument load that gives its address", dag,
                      *load, *user);
  }
  return true;
}

// The pieces of one split access need no order among themselves.
static bool may_be_one_access(const DagNode *a, const DagNode *b) {
  const char *first = strstr(a->memory, "%ir."), *second = strstr(b->memory, "%ir.");
  size_t length = first ? strcspn(first, " ,)") : 0;
  return str_equal(a->opcode, b->opcode) &&
         (!first || !second || (strncmp(first, second, length) == 0 && strchr(" ,)", second[length])));
}

static bool keeps_program_order(Verdict *verdict, const Dag *dag) {
  VEC(const DagNode *) ordered = {0};
  // Combining may free an atomic from accesses that it cannot alias, but never one volatile from another.
  FOR_EACH (node, dag->nodes)
    if ((*node)->order && (is_volatile(*node) || (dag->level == AS_BUILT && is_atomic(*node))))
      VEC_PUSH(verdict->arena, ordered, *node);
  FOR_EACH (later, ordered) {
    const bool *before = dag_reach(verdict->arena, dag, *later, true, dag->level != AS_BUILT);
    FOR_EACH (earlier, ordered) {
      if ((*earlier)->order >= (*later)->order || before[(*earlier)->index]) continue;
      // A combine gives its result the position of the node that it replaces, so later on only the
      // existence of an order can be told, and not its direction.
      if (dag->level != AS_BUILT && (may_be_one_access(*earlier, *later) ||
                                     dag_reach(verdict->arena, dag, *earlier, true, true)[(*later)->index]))
        continue;
      return report(verdict, RULE_CHAIN_ORDER,
                    "volatile or atomic operations are not chained in program order", dag, *earlier, *later);
    }
  }
  return true;
}

// Lowering may build a node again with another chain, and leave the first for dead.
static bool has_live_twin(const Dag *dag, const DagNode *dead, const bool *reached) {
  FOR_EACH (node, dag->nodes)
    if (reached[(*node)->index] && (*node)->order == dead->order && str_equal((*node)->memory, dead->memory))
      return true;
  return false;
}

static bool effects_reach_root(Verdict *verdict, const Dag *dag) {
  const DagNode *root = dag->nodes.at[dag->nodes.count - 1];
  const bool *reached = dag_reach(verdict->arena, dag, root, true, true);
  FOR_EACH (node, dag->nodes)
    if (!reached[(*node)->index] &&
        (is_volatile(*node) || is_atomic(*node) || str_equal((*node)->opcode, "store")) &&
        !has_live_twin(dag, *node, reached))
      return report(verdict, RULE_CHAIN_ROOT, "a side effect does not reach the root of the DAG", dag, *node,
                    root);
  return true;
}

void chain_check(Verdict *verdict, const char *dumps, bool has_noalias) {
  DagList dags = dag_parse(verdict->arena, dumps);
  FOR_EACH (dag, dags) {
    bool holds = keeps_program_order(verdict, dag) &&
                 (dag->level != AS_BUILT ||
                  (follows_its_arguments(verdict, dag, has_noalias) && effects_reach_root(verdict, dag)));
    if (!holds) return;
  }
}
