#include "oracle/judge_change.h"

#include "backend/options.h"
#include "oracle/isa/listing.h"

// ---- What differs -------------------------------------------------------------------------------------

// Without the line that names the compiler.
static bool is_same_code(const char *a, const char *b) {
  const char *in_a = strstr(a, "\t.ident\t"), *in_b = strstr(b, "\t.ident\t");
  return in_a && in_b ? in_a - a == in_b - b && !memcmp(a, b, (size_t)(in_a - a)) &&
                            str_equal(strchrnul(in_a, '\n'), strchrnul(in_b, '\n'))
                      : str_equal(a, b);
}

static size_t mnemonic_length(const char *text) { return strcspn(text, " \t"); }

// The mnemonics of what one listing has more often than the other, told apart by the first `length_of` bytes.
static StringList unbalanced(Arena *arena, const Listing *const sides[2], size_t (*length_of)(const char *)) {
  Map balances = {0}, named = {0};
  StringList mnemonics = {0};
  for (int round = 0; round < 4; round++)
    FOR_EACH (statement, sides[round % 2]->statements) {
      const char *text = statement->text;
      if (!text) continue;
      long *balance = map_get(&balances, text, length_of(text));
      if (!balance) map_put(arena, &balances, text, length_of(text), balance = ARENA_NEW(arena, long, 1));
      if (round < 2) *balance += round ? -1 : 1;
      if (round < 2 || !*balance || map_get(&named, text, mnemonic_length(text))) continue;
      map_put(arena, &named, text, mnemonic_length(text), text);
      VEC_PUSH(arena, mnemonics, arena_strndup(arena, text, mnemonic_length(text)));
    }
  return mnemonics;
}

// One instruction more or less renames the registers of many, so operands count only where the mnemonics
// agree.
static StringList changed_instructions(Arena *arena, const Compilation *now, const Compilation *before) {
  StringList changed = {0};
  bool both_compile = now->status == COMPILE_OK && before->status == COMPILE_OK;
  if (both_compile) {
    const Listing *const sides[] = {listing_parse(arena, now->output), listing_parse(arena, before->output)};
    changed = unbalanced(arena, sides, mnemonic_length);
    if (!changed.count) changed = unbalanced(arena, sides, strlen);
  }
  if (!changed.count)
    VEC_PUSH(arena, changed, both_compile ? "(order or directives)" : "(only one compiles)");
  return changed;
}

// ---- Whose fault --------------------------------------------------------------------------------------

typedef enum { BASELINE_RIGHT, BASELINE_WRONG, BASELINE_UNKNOWN } Standing;

static Standing baseline_on(const Verdict *baseline, const Finding *finding) {
  FOR_EACH (own, baseline->findings)
    if (str_equal((*own)->function, finding->function) ||
        (kind_is_failure((*own)->kind) && kind_is_failure(finding->kind)))
      return BASELINE_WRONG;
  if (baseline->compilation.status != COMPILE_OK) return BASELINE_UNKNOWN;
  RuleFamily family = rule_table[finding->rule].family;
  FOR_EACH (skip, baseline->skipped)
    if (skip->family == family && (!skip->function || str_equal(skip->function, finding->function)))
      return BASELINE_UNKNOWN;
  bool needs_run = family != FAMILY_FAILURE && family != FAMILY_HAZARDS && family != FAMILY_WAITS &&
                   family != FAMILY_CHAIN;
  FOR_EACH (function, baseline->functions)
    if (needs_run && function->outcome == OUTCOME_INCONCLUSIVE &&
        str_equal(function->name, finding->function))
      return BASELINE_UNKNOWN;
  return BASELINE_RIGHT;
}

static void keep_regressions(Verdict *verdict, const Verdict *baseline) {
  size_t kept = 0;
  const char *doubt = NULL;
  FOR_EACH (finding, verdict->findings) {
    Standing standing = baseline_on(baseline, *finding);
    if (standing == BASELINE_RIGHT) verdict->findings.at[kept++] = *finding;
    if (standing == BASELINE_WRONG) verdict->change.shared_findings++;
    if (standing == BASELINE_UNKNOWN) doubt = "a finding of which the baseline's code gives no verdict";
  }
  verdict->findings.count = kept;
  if (kept) return;
  verdict->outcome = OUTCOME_CLEAN;
  if (doubt) verdict_inconclusive(verdict, doubt);
  FOR_EACH (function, verdict->functions)
    if (function->outcome == OUTCOME_INCONCLUSIVE) verdict_inconclusive(verdict, function->reason);
}

// An option for a new pass is one that the baseline does not know.
static Compilation compile_baseline(Arena *arena, Compiler *baseline, Case *subject, CompileOptions options) {
  Compilation compiled = compiler_run(baseline, arena, subject, options);
  StringList all = subject->config.options;
  if (compiled.status != COMPILE_REJECTED) return compiled;
  subject->config.options = (StringList){0};
  FOR_EACH (option, all)
    if (!options_are_users(*option)) VEC_PUSH(arena, subject->config.options, *option);
  return subject->config.options.count < all.count ? compiler_run(baseline, arena, subject, options)
                                                   : compiled;
}

// A compiler that reads freed memory crashes in one build and hangs in the next.
static bool has_failed(const Compilation *compilation) {
  return compilation->status == COMPILE_FAILED || compilation->status == COMPILE_TIMED_OUT;
}

// Invalid MIR may crash one build and pass through the next by luck.
static bool only_seems_to_compile(Arena *arena, Compiler *compiler, Case subject, const Compilation *compiled,
                                  CompileOptions options) {
  if (compiled->status != COMPILE_OK) return false;
  config_add_option(arena, &subject.config, "-verify-machineinstrs");
  return compiler_run(compiler, arena, &subject, options).status == COMPILE_FAILED;
}

Verdict *judge_change(Arena *arena, Compiler *compiler, const Case *subject, JudgeOptions options) {
  enum { SECOND_CHANCE = 3 };
  Compiler *baseline = compiler_baseline(compiler);
  if (!baseline) return judge_case(arena, compiler, subject, options);
  Case old = *subject;
  CompileOptions wanted = {.fresh = options.fresh, .seconds = options.seconds};
  Compilation now = compiler_run(compiler, arena, subject, wanted),
              before = compile_baseline(arena, baseline, &old, wanted);
  // With a short limit, one of two that take about as long may just have missed it.
  wanted.seconds = MIN(SECOND_CHANCE * wanted.seconds, (double)COMPILE_DEFAULT_SECONDS);
  if (options.seconds && now.status == COMPILE_TIMED_OUT && before.status == COMPILE_OK)
    now = compiler_run(compiler, arena, subject, wanted);
  if (options.seconds && before.status == COMPILE_TIMED_OUT && now.status == COMPILE_OK)
    before = compiler_run(baseline, arena, &old, wanted);
  bool both_compile = now.status == COMPILE_OK && before.status == COMPILE_OK,
       both_fail =
           has_failed(&now)
               ? has_failed(&before) || only_seems_to_compile(arena, baseline, old, &before, wanted)
               : has_failed(&before) && only_seems_to_compile(arena, compiler, *subject, &now, wanted),
       is_same = both_fail || (both_compile && is_same_code(now.output, before.output));
  Verdict unrun = {
      .arena = arena, .compilation = now, .change = {.has_baseline = true, .shared_findings = both_fail}};
  if (before.status == COMPILE_UNUSABLE)
    unrun.outcome = OUTCOME_REJECTED, unrun.reason = before.log, unrun.compilation = before;
  // A listing shows neither the DAG nor the object.
  if (unrun.outcome == OUTCOME_REJECTED || both_fail ||
      (is_same && !options.checks_chains && !options.checks_object))
    return arena_copy(arena, &unrun, sizeof unrun);
  options.runs_nothing |= is_same;
  Verdict *verdict = judge_case(arena, compiler, subject, options);
  verdict->compilation.new_blocks += now.new_blocks;
  verdict->change.has_baseline = true;
  if (!is_same && verdict->outcome != OUTCOME_REJECTED)
    verdict->change.instructions = changed_instructions(arena, &now, &before);
  options.dumps = options.lists_gaps = false;
  if (verdict->findings.count) keep_regressions(verdict, judge_case(arena, baseline, &old, options));
  return verdict;
}
