#include "oracle/checks/dag.h"

#include "backend/compilation.h"
#include "support/text.h"

#include <stdlib.h>

// A node is named by its address, or in a build with assertions as "t7".
static size_t name_length(const char *text) {
  size_t prefix = str_after(text, "0x") ? 2 : *text == 't',
         digits = strspn(text + prefix, "0123456789abcdef");
  return prefix && digits ? prefix + digits : 0;
}

// Returns what follows the opcode and its details, or NULL when the line is no node.
static const char *parse_node(Arena *arena, const char *line, DagNode *node) {
  size_t name = name_length(line);
  const char *equals = strstr(line, " = ");
  if (!name || !str_after(line + name, ": ") || !equals || equals < line + name + 2) return NULL;
  const char *opcode = equals + 3, *rest = opcode + strcspn(opcode, " <"), *order = strstr(rest, "[ORD=");
  *node = (DagNode){.text = line,
                    .types = arena_strndup(arena, line + name + 2, (size_t)(equals - line) - name - 2),
                    .opcode = arena_strndup(arena, opcode, (size_t)(rest - opcode)),
                    .memory = "",
                    .order = order ? (unsigned)strtoul(order + strlen("[ORD="), NULL, 10) : 0};
  const char *end = order ? order - (order[-1] == ' ') : rest + strlen(rest);
  if (str_after(rest, "<(")) node->memory = arena_strndup(arena, rest, (size_t)(end - rest));
  return rest;
}

static bool result_is_chain(const DagNode *node, unsigned long result) {
  const char *type = node->types;
  for (; result && type; result--) type = strchr(type, ',') ? strchr(type, ',') + 1 : NULL;
  return type && str_after(type, "ch");
}

static void link_operands(Arena *arena, const Map *by_name, DagNode *node) {
  for (const char *at = strstr(node->text, " = ") + 2; (at = strchr(at, ' '));) {
    size_t length = name_length(++at);
    DagNode *operand = length ? map_get(by_name, at, length) : NULL;
    if (operand)
      VEC_PUSH(arena, node->operands,
               (DagEdge){operand, result_is_chain(
                                      operand, at[length] == ':' ? strtoul(at + length + 1, NULL, 10) : 0)});
  }
}

DagList dag_parse(Arena *arena, const char *dumps) {
  DagList dags = {0};
  StringList lines = text_split(arena, dumps, "\n");
  for (size_t i = 0; i < lines.count;) {
    const char *level = str_after(lines.at[i++], DAG_HEADER);
    if (!level) continue;
    Dag dag = {.level = (int)strtol(level, NULL, 10)};
    Map by_name = {0};
    for (; i < lines.count && !str_after(lines.at[i], DAG_HEADER); i++) {
      const char *line = lines.at[i] + strspn(lines.at[i], " ");
      DagNode parsed;
      if (!parse_node(arena, line, &parsed)) continue;
      // A root that something uses is printed twice, and its last place is the one that marks it.
      DagNode *node = map_get(&by_name, line, name_length(line));
      if (!node) {
        parsed.index = dag.nodes.count;
        node = arena_copy(arena, &parsed, sizeof parsed);
        map_put(arena, &by_name, line, name_length(line), node);
      }
      VEC_PUSH(arena, dag.nodes, node);
    }
    FOR_EACH (node, dag.nodes)
      if (!(*node)->operands.count) link_operands(arena, &by_name, *node);
    if (dag.nodes.count) VEC_PUSH(arena, dags, dag);
  }
  return dags;
}

bool *dag_reach(Arena *arena, const Dag *dag, const DagNode *from, bool by_chains, bool by_values) {
  bool *reached = ARENA_NEW(arena, bool, dag->nodes.count);
  const DagNode **stack = ARENA_NEW(arena, const DagNode *, dag->nodes.count);
  size_t depth = 0;
  reached[from->index] = true;
  for (stack[depth++] = from; depth;) {
    const DagNode *node = stack[--depth];
    FOR_EACH (edge, node->operands) {
      if (reached[edge->node->index] || !(edge->is_chain ? by_chains : by_values)) continue;
      reached[edge->node->index] = true;
      stack[depth++] = edge->node;
    }
  }
  return reached;
}

const char *dag_describe(Arena *arena, const DagNode *node) {
  Text line = {.arena = arena};
  text_printf(&line, "t%zu: %s = %s%s", node->index, node->types, node->opcode, node->memory);
  FOR_EACH (edge, node->operands)
    text_printf(&line, "%st%zu%s", edge == node->operands.at ? " " : ", ", edge->node->index,
                edge->is_chain ? arena_printf(arena, " (chain: %s)", edge->node->opcode) : "");
  return text_string(&line);
}
