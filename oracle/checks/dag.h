// SelectionDAG dumps, as graphs.
#pragma once

#include "support/map.h"

typedef struct DagNode DagNode;

typedef struct {
  DagNode *node;
  bool is_chain;
} DagEdge;

struct DagNode {
  size_t index;
  const char *text;  // its line of the dump
  const char *types; // of its results, such as "i32,ch"
  const char *opcode;
  const char *memory;    // its memory operand, or ""
  unsigned order;        // of the IR instruction that it came from
  VEC(DagEdge) operands; // without the leaves that a dump prints in line
};

typedef struct {
  int level;
  VEC(DagNode *) nodes; // the root is the last
} Dag;

typedef VEC(Dag) DagList;

DagList dag_parse(Arena *arena, const char *dumps);

// Marks, by index, each node that `from` depends on, and `from` itself.
bool *dag_reach(Arena *arena, const Dag *dag, const DagNode *from, bool by_chains, bool by_values);

// A node's line, with addresses replaced by short names.
const char *dag_describe(Arena *arena, const DagNode *node);
