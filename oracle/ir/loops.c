// Natural loops, which say where the lanes of a wave come together again.
#include "oracle/ir/ir.h"

typedef VEC(IrBlock *) Blocks;

// Also notes each block's predecessors, by its index.
static Blocks postorder(Arena *arena, const IrFunction *function, Blocks *predecessors) {
  typedef struct {
    IrBlock *block;
    size_t next;
  } Visit;
  VEC(Visit) path = {0};
  Blocks finished = {0};
  bool *is_seen = ARENA_NEW(arena, bool, function->blocks.count);
  IrBlock *entry = function->blocks.at[0];
  is_seen[entry->index] = true;
  if (entry->instrs.count) VEC_PUSH(arena, path, (Visit){entry, 0});
  while (path.count) {
    Visit *visit = &path.at[path.count - 1];
    const IrInstr *last = &visit->block->instrs.at[visit->block->instrs.count - 1];
    if (visit->next == last->blocks.count) {
      VEC_PUSH(arena, finished, visit->block);
      path.count--;
      continue;
    }
    IrBlock *target = last->blocks.at[visit->next++];
    if (!target->instrs.count) continue;
    VEC_PUSH(arena, predecessors[target->index], visit->block);
    if (!is_seen[target->index]) VEC_PUSH(arena, path, (Visit){target, 0});
    is_seen[target->index] = true;
  }
  return finished;
}

// Walks back from a header's latches. The loops inside it are known, and count as one block each.
// Returns false if the loop has another way in.
static bool claim_blocks(Arena *arena, IrBlock *header, const Blocks *predecessors) {
  Blocks work = {0};
  FOR_EACH (latch, predecessors[header->index])
    if ((*latch)->order >= header->order) VEC_PUSH(arena, work, *latch);
  if (work.count) header->loop = header;
  while (work.count) {
    IrBlock *block = work.at[--work.count];
    if (block->order < header->order) return false;
    if (block->loop) {
      for (block = block->loop; block->outer;) block = block->outer;
      if (block == header) continue;
      block->outer = header;
    } else {
      block->loop = header;
    }
    FOR_EACH (earlier, predecessors[block->index]) VEC_PUSH(arena, work, *earlier);
  }
  return true;
}

void ir_find_loops(Arena *arena, IrFunction *function) {
  if (!function->blocks.count) return;
  Blocks *predecessors = ARENA_NEW(arena, Blocks, function->blocks.count);
  Blocks blocks = postorder(arena, function, predecessors);
  for (size_t i = 0; i < blocks.count; i++) blocks.at[i]->order = (unsigned)(blocks.count - i);
  FOR_EACH (block, blocks) function->is_irreducible |= !claim_blocks(arena, *block, predecessors);
  for (size_t i = blocks.count; i--;) {
    IrBlock *block = blocks.at[i];
    if (block->loop == block) block->depth = 1 + (block->outer ? block->outer->depth : 0);
    function->loop_depth = MAX(function->loop_depth, block->depth);
  }
}
