#include "triage/cause/cause.h"

#include "triage/cause/combiner.h"
#include "triage/cause/ingredients.h"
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
  if (signature_is_immediate(cause->specimen.finding))
    return cause->key = signature_immediate_key(cause->arena, cause->specimen.finding);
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
static const char *telling_culprit(Cause *cause) {
  const char *family = title_instruction_family(cause->arena, cause->specimen.finding);
  if (!family || strstr(family, "load")) return "";
  return str_in_patterns(family, "v_mov_* s_mov_* v_and_* s_and_* v_or_* s_or_* v_cndmask_* ds_read*")
             ? ""
             : family;
}

static void look_closer(Cause *cause) {
  if (cause->culprit) return;
  Arena scratch = {0};
  StringList ingredients = ingredients_of(&scratch, &cause->specimen);
  FOR_EACH (ingredient, ingredients)
    VEC_PUSH(cause->arena, cause->ingredients, arena_strdup(cause->arena, *ingredient));
  cause->culprit = telling_culprit(cause);
  arena_free(&scratch);
}

static bool blame_one_instruction(Cause *a, Cause *b) {
  look_closer(a);
  look_closer(b);
  return *a->culprit && str_equal(a->culprit, b->culprit);
}

static Spread spread_for(Compiler *compiler, Cause *cause) {
  if (!cause->has_spread) cause->spread = reach_spread(compiler, &cause->specimen);
  cause->has_spread = true;
  return cause->spread;
}

static bool are_about_values(const Cause *a, const Cause *b) {
  return rule_has(a->specimen.finding->rule, ABOUT_VALUES) ||
         rule_has(b->specimen.finding->rule, ABOUT_VALUES);
}

// Whether the other selector has a bug too depends on the program, so the selectors count as one.
static bool are_in_selector(const Cause *a, const Cause *b) {
  return bisect_is_selector(a->pass) && bisect_is_selector(b->pass);
}

static bool are_in_one_stage(const Cause *a, const Cause *b) {
  return are_in_selector(a, b) || str_equal(a->pass, b->pass);
}

bool cause_is_same(Compiler *compiler, Tracer *tracer, Cause *a, Cause *b) {
  const Finding *first = a->specimen.finding, *second = b->specimen.finding;
  if (signature_is_immediate(first) || signature_is_immediate(second))
    return first->rule == second->rule && str_equal(key_of(compiler, a), key_of(compiler, b));
  if (str_equal(key_of(compiler, a), key_of(compiler, b))) return true;
  // A rule that is not about values says in its own words what is wrong, so its key is to be believed.
  if (!are_about_values(a, b)) return false;
  // Such a pass does the same for every case, so its trails prove nothing.
  if (bisect_is_blind(a->pass) && str_equal(a->pass, b->pass)) return false;
  // A pass may only have given a bug its chance. And it takes all its work through the same few functions, so
  // its bugs have much of their trails in common.
  if ((!are_in_one_stage(a, b) && !blame_one_instruction(a, b)) || !share_an_operation(a, b)) return false;
  BlockList one = trail_for(compiler, tracer, a), other = trail_for(compiler, tracer, b);
  double needed = are_in_one_stage(a, b) && !are_in_selector(a, b)
                      ? SHARE_IN_PASS * (double)MIN(one.count, other.count)
                      : SHARE_IN_SELECTOR * sqrt((double)one.count * (double)other.count);
  return (double)trail_shared(one, other) >= fmax(needed, LEAST_SHARED);
}

// ---- What is only likely --------------------------------------------------------------------------------

static bool share_much(BlockList one, BlockList other) {
  static const double MUCH = 0.3;
  return (double)trail_shared(one, other) > MUCH * (double)MIN(one.count, other.count);
}

static bool nothing_tells_apart(Compiler *compiler, Tracer *tracer, Cause *a, Cause *b) {
  if (!share_an_operation(a, b)) return false;
  BlockList one = trail_for(compiler, tracer, a), other = trail_for(compiler, tracer, b);
  if (blame_one_instruction(a, b) && share_much(one, other)) return true;
  return a->specimen.finding->kind == b->specimen.finding->kind &&
         (are_in_selector(a, b) ? need_same_flow(a, b)
                                : tracer->compiler && MIN(one.count, other.count) < TELLING_TRAIL);
}

static bool need_the_same(Cause *a, Cause *b) {
  look_closer(a);
  look_closer(b);
  return (!*a->culprit || !*b->culprit || str_equal(a->culprit, b->culprit)) &&
         ingredients_nest(a->ingredients, b->ingredients);
}

static bool hit_same_generations(Compiler *compiler, Cause *a, Cause *b) {
  Spread ours = spread_for(compiler, a), theirs = spread_for(compiler, b);
  return !(ours.affected & theirs.clean) && !(ours.clean & theirs.affected);
}

static bool is_of_one_generation(Compiler *compiler, Cause *cause) {
  Spread spread = spread_for(compiler, cause);
  return __builtin_popcount(spread.affected) == 1 && __builtin_popcount(spread.clean) > 1;
}

// A bug that lies between two things leaves a short trail, since each has a passing neighbour that reaches
// it, and is laid to any pass that brings them together. But few such bugs are one generation's alone.
static bool are_one_generations_quirk(Compiler *compiler, Tracer *tracer, Cause *a, Cause *b) {
  if (!is_of_one_generation(compiler, a) || !is_of_one_generation(compiler, b) ||
      a->spread.affected != b->spread.affected)
    return false;
  look_closer(a);
  look_closer(b);
  bool share_rare = ingredients_share_rare(a->ingredients, b->ingredients);
  bool is_one_pass = str_equal(a->pass, b->pass);
  if (share_rare && is_one_pass) return true;
  BlockList one = trail_for(compiler, tracer, a), other = trail_for(compiler, tracer, b);
  if (!tracer->compiler) return false;
  if (MAX(one.count, other.count) >= TELLING_TRAIL)
    return is_one_pass && !are_in_selector(a, b) && share_much(one, other);
  return share_rare || share_much(one, other);
}

static unsigned guilty_rule_for(Compiler *compiler, Cause *cause) {
  if (!cause->has_rule) cause->rule = combiner_guilty_rule(compiler, &cause->specimen, cause->pass);
  cause->has_rule = true;
  return cause->rule;
}

// A rule that makes what no later stage can handle does so for many opcodes and types. It is only likely,
// since the rule may merely have prepared both cases.
static bool blame_one_combiner_rule(Compiler *compiler, Cause *a, Cause *b) {
  return combiner_is_named(pass_of(compiler, a)) && str_equal(a->pass, pass_of(compiler, b)) &&
         guilty_rule_for(compiler, a) == guilty_rule_for(compiler, b);
}

bool cause_is_likely_same(Compiler *compiler, Tracer *tracer, Cause *a, Cause *b) {
  if (signature_is_immediate(a->specimen.finding) || signature_is_immediate(b->specimen.finding))
    return blame_one_combiner_rule(compiler, a, b);
  if (str_equal(pass_of(compiler, a), pass_of(compiler, b)) && bisect_is_blind(a->pass)) return true;
  // Which lanes come on is chance, so any pass that changes a mask's register can seem to be guilty.
  if (finding_wakes_lanes(a->specimen.finding) && finding_wakes_lanes(b->specimen.finding)) return true;
  if (!are_about_values(a, b)) return false;
  // Without a trail to prove it, the two selectors do not count as one.
  bool is_one_stage =
      are_in_one_stage(a, b) && (str_equal(a->pass, b->pass) ||
                                 a->specimen.subject.config.selector == b->specimen.subject.config.selector);
  bool is_one_use = blame_one_instruction(a, b) && ingredients_share_rare(a->ingredients, b->ingredients);
  if ((is_one_use ||
       (is_one_stage && (need_the_same(a, b) || nothing_tells_apart(compiler, tracer, a, b)))) &&
      hit_same_generations(compiler, a, b))
    return true;
  return are_one_generations_quirk(compiler, tracer, a, b);
}
