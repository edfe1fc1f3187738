// A breadth-first search from the function's entry, so that the path is a short one.
#include "oracle/checks/witness.h"

#include "oracle/isa/facts.h"

// Further paths into a block forget what they know, which lets more paths through and bounds the search.
enum { DISTINCT_VISITS = 12 };

typedef struct Visit {
  const FlowBlock *block;
  Pending pending; // at the start of the block
  Facts facts;
  const struct Visit *from, *other; // the one before it on its path, and the last of the same block
} Visit;

typedef struct {
  const WaitModel *model;
  const Conflict *suspect;
  VEC(const Visit *) queue;
  const Visit **latest; // for each block
  Pending pending;
  Conflicts conflicts;
} Search;

static bool covers(const Visit *earlier, const Pending *pending, const Facts *facts) {
  FOR_EACH (hold, *pending)
    if (!pending_has(&earlier->pending, hold)) return false;
  return facts_cover(&earlier->facts, facts);
}

static void enter(Search *search, const FlowBlock *block, const Facts *facts, const Visit *from) {
  Arena *arena = search->model->code->scratch;
  const Visit **latest = &search->latest[flow_index(block)];
  unsigned visits = 0;
  for (const Visit *earlier = *latest; earlier; earlier = earlier->other, visits++)
    if (covers(earlier, &search->pending, facts)) return;
  Visit *visit = ARENA_NEW(arena, Visit, 1);
  *visit = (Visit){block, .from = from, .other = *latest};
  if (visits < DISTINCT_VISITS) visit->facts = *facts;
  pending_copy(arena, &visit->pending, &search->pending);
  VEC_PUSH(arena, search->queue, *latest = visit);
}

// Returns the conflict that is looked for, or else goes on to the block's successors.
static const Conflict *walk(Search *search, const Visit *visit) {
  const Code *code = search->model->code;
  const FlowBlock *block = visit->block;
  Facts facts = visit->facts;
  pending_copy(code->scratch, &search->pending, &visit->pending);
  for (size_t at = block->first; at < block->end; at++) {
    search->conflicts.count = 0;
    pending_step(search->model, &search->pending, at, &search->conflicts);
    FOR_EACH (conflict, search->conflicts)
      if (conflict->clash == search->suspect->clash) return conflict;
    pending_narrow(&search->pending, &search->suspect->hold);
    facts_step(&facts, code->effects[at]);
  }
  if (block->exit == FLOW_CALL) facts = (Facts){0};
  for (unsigned i = 0; i < block->successor_count; i++) {
    Facts learnt = facts;
    if (block->exit != FLOW_BRANCH || facts_branch(&learnt, code->effects[block->end - 1], i == 0))
      enter(search, block->successors[i], &learnt, visit);
  }
  return NULL;
}

static bool comes_from_before(const Visit *visit, const Conflict *conflict, bool is_last) {
  size_t origin = conflict->hold.origin,
         end = is_last && conflict->clash != CLASH_RETURN ? conflict->user : visit->block->end;
  if (!visit->from || (origin >= visit->block->first && origin < end)) return false;
  FOR_EACH (hold, visit->pending)
    if (hold->origin == origin) return true;
  return false;
}

static Witness trace_back(Arena *arena, const Visit *last, const Conflict *conflict) {
  Witness witness = {*conflict};
  for (const Visit *visit = last; visit;
       visit = comes_from_before(visit, conflict, visit == last) ? visit->from : NULL)
    VEC_PUSH(arena, witness.path, visit->block);
  for (size_t low = 0, high = witness.path.count; low + 1 < high; low++, high--) {
    const FlowBlock *block = witness.path.at[low];
    witness.path.at[low] = witness.path.at[high - 1], witness.path.at[high - 1] = block;
  }
  return witness;
}

Witness witness_find(const WaitModel *model, const Conflict *suspect) {
  const Code *code = model->code;
  Search search = {model, suspect,
                   .latest = ARENA_NEW(code->scratch, const Visit *, code->function->block_count)};
  pending_start(model, &search.pending);
  pending_narrow(&search.pending, &suspect->hold);
  enter(&search, code->function->blocks, &(Facts){0}, NULL);
  for (size_t next = 0; next < search.queue.count; next++) {
    const Visit *visit = search.queue.at[next];
    const Conflict *conflict = walk(&search, visit);
    if (conflict) return trace_back(code->scratch, visit, conflict);
  }
  return (Witness){0};
}
