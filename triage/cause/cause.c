#include "triage/cause/cause.h"

#include "triage/cause/signature.h"
#include "triage/cause/title.h"

#include <math.h>

// Measured on planted faults, which should each be one finding, and on corpus/findings, which should not.
// A selector is large, and its cases share much that is incidental, so there more has to be in common.
static const double SHARE_IN_SELECTOR = 0.3, SHARE_IN_PASS = 0.2;
enum { LEAST_SHARED = 8, TELLING_TRAIL = 32 };

static const char *pass_of(Compiler *compiler, Cause *cause) {
  if (cause->pass) return cause->pass;
  Arena scratch = {0};
  bool needs_none = signature_is_immediate(cause->specimen.finding);
  cause->pass =
      needs_none ? "" : arena_strdup(cause->arena, bisect_pass(&scratch, compiler, &cause->specimen));
  arena_free(&scratch);
  return cause->pass;
}

static const char *key_of(Compiler *compiler, Cause *cause) {
  if (cause->key) return cause->key;
  Arena scratch = {0};
  cause->key =
      arena_strdup(cause->arena, signature_of(&scratch, &cause->specimen, pass_of(compiler, cause)).key);
  arena_free(&scratch);
  return cause->key;
}

static BlockList trail_for(Compiler *compiler, Tracer *tracer, Cause *cause) {
  if (!cause->is_traced) cause->trail = trail_of(cause->arena, tracer, compiler, &cause->specimen);
  cause->is_traced = true;
  return cause->trail;
}

// Whatever is computed inside it, a bug of control flow needs the same loop or branch, and no instruction
// computes wrongly.
static bool need_same_flow(const Cause *a, const Cause *b) {
  Arena scratch = {0};
  Flow flow = signature_flow(&scratch, &a->specimen);
  bool is_same = flow != FLOW_STRAIGHT && flow == signature_flow(&scratch, &b->specimen);
  arena_free(&scratch);
  return is_same && !a->specimen.finding->first_wrong && !b->specimen.finding->first_wrong;
}

static bool share_an_operation(const Cause *a, const Cause *b) {
  Arena scratch = {0};
  bool do_share = signature_may_be_related(&scratch, &a->specimen, &b->specimen) ||
                  signature_may_be_related(&scratch, &b->specimen, &a->specimen);
  arena_free(&scratch);
  return do_share;
}

// Moves, masks and loads are in the way of any wrong value.
static bool blame_one_instruction(const Cause *a, const Cause *b) {
  Arena scratch = {0};
  const char *ours = title_instruction_family(&scratch, a->specimen.finding),
             *theirs = title_instruction_family(&scratch, b->specimen.finding);
  bool is_same = ours && theirs && str_equal(ours, theirs) &&
                 !str_in_patterns(ours, "?_mov_* ?_and_* ?_or_* v_cndmask_* *load* ds_read*");
  arena_free(&scratch);
  return is_same;
}

Likeness cause_compare(Compiler *compiler, Tracer *tracer, Cause *a, Cause *b) {
  const Finding *first = a->specimen.finding, *second = b->specimen.finding;
  if (signature_is_immediate(first) || signature_is_immediate(second))
    return first->rule == second->rule && str_equal(key_of(compiler, a), key_of(compiler, b)) ? CAUSES_AGREE
                                                                                              : CAUSES_DIFFER;
  if (str_equal(key_of(compiler, a), key_of(compiler, b))) return CAUSES_AGREE;
  if (bisect_is_blind(a->pass) && str_equal(a->pass, b->pass)) return CAUSES_MAY_AGREE;
  // A rule that is not about values says in its own words what is wrong, so its key is to be believed.
  if (!rule_has(first->rule, ABOUT_VALUES) && !rule_has(second->rule, ABOUT_VALUES)) return CAUSES_DIFFER;
  // Whether the other selector has a bug too depends on the program, and a pass may only have given it a
  // chance.
  bool in_selector = bisect_is_selector(a->pass) && bisect_is_selector(b->pass);
  bool in_one_pass = !in_selector && str_equal(a->pass, b->pass),
       has_one_culprit = blame_one_instruction(a, b);
  if (!in_selector && !in_one_pass && !has_one_culprit) return CAUSES_DIFFER;
  // A pass takes all its work through the same few functions, so its bugs have much of their trails in
  // common.
  if (!share_an_operation(a, b)) return CAUSES_DIFFER;
  BlockList one = trail_for(compiler, tracer, a), other = trail_for(compiler, tracer, b);
  double shared = (double)trail_shared(one, other), shorter = (double)MIN(one.count, other.count),
         needed = in_one_pass ? SHARE_IN_PASS * shorter
                              : SHARE_IN_SELECTOR * sqrt((double)one.count * (double)other.count);
  if (shared >= fmax(needed, LEAST_SHARED)) return CAUSES_AGREE;
  if (!in_selector && !in_one_pass) return CAUSES_DIFFER;
  if (has_one_culprit && shared >= LEAST_SHARED) return CAUSES_MAY_AGREE;
  bool is_untold = in_selector ? need_same_flow(a, b) : tracer->compiler && shorter < TELLING_TRAIL;
  return is_untold && first->kind == second->kind ? CAUSES_MAY_AGREE : CAUSES_DIFFER;
}
