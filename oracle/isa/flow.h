// The control-flow graph of a listing.
#pragma once

#include "oracle/isa/listing.h"

// How a block ends.
typedef enum {
  FLOW_NEXT,      // it runs into the next block
  FLOW_JUMP,      // s_branch, or a long branch through s_setpc_b64
  FLOW_BRANCH,    // on a condition: the first successor is the target, and the second the next block
  FLOW_CALL,      // its successor is where the callee returns to
  FLOW_TAIL_CALL, // any other jump out of the function
  FLOW_RETURN,
  FLOW_END, // s_endpgm, or the end of the function's code
} FlowExit;

typedef struct FlowBlock {
  size_t first, end; // positions among the listing's statements; a block is never empty
  FlowExit exit;
  const struct FlowFunction *function;
  const struct FlowFunction *callee; // of a call or a tail call; NULL when it is unknown or elsewhere
  // Both stay within the function.
  struct FlowBlock *successors[2];
  unsigned successor_count;
  VEC(struct FlowBlock *) predecessors;
} FlowBlock;

typedef struct FlowFunction {
  const char *name; // "" for code that no symbol names
  size_t first, end;
  FlowBlock *blocks; // in the listing's order, from the entry on
  size_t block_count;
  VEC(const FlowBlock *) callers; // the blocks that are known to call it, tail calls included
  bool returns;                   // so it is no kernel and no shader
  const Statement *lost; // a branch whose target is unknown, so that the graph lacks an edge; or NULL
} FlowFunction;

typedef struct {
  const Listing *listing;
  VEC(FlowFunction) functions;
  FlowBlock **block_of; // for each statement; NULL for one that marks the end of a function
} Flow;

Flow *flow_build(Arena *arena, const Listing *listing);

#define FOR_BLOCKS(block, function)                                                                          \
  for (FlowBlock *block = (function)->blocks; block < (function)->blocks + (function)->block_count; block++)

static inline size_t flow_index(const FlowBlock *block) { return (size_t)(block - block->function->blocks); }
