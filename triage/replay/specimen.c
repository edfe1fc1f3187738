#include "triage/replay/specimen.h"

#include "oracle/ir/edit.h"
#include "triage/replay/evidence.h"

const char *const replay_names[REPLAY_INCONCLUSIVE + 1] = {"affected", "clean", "other finding",
                                                           "inconclusive"};

bool findings_match(const Finding *a, const Finding *b) {
  // A result that is never written looks like a wrong one for as long as something else uses its register.
  if (a->rule == RULE_VALUE && b->rule == RULE_RESULT_MISSING) return true;
  if (a->rule != b->rule) return false;
  return str_equal(a->detail, b->detail) || (a->rule == RULE_SIGNAL && str_equal(a->title, b->title));
}

bool findings_are_one_crash(Arena *arena, const Finding *a, const Finding *b) {
  StringList ours = text_split(arena, a->detail, " <"), theirs = text_split(arena, b->detail, " <");
  if (a->rule != RULE_SIGNAL || b->rule != RULE_SIGNAL) return false;
  // Without a frame, the detail is the title.
  if (str_equal(a->detail, a->title) || str_equal(b->detail, b->title))
    return *a->pass && str_equal(a->pass, b->pass);
  FOR_EACH (frame, ours)
    if (str_index(*frame, theirs.at, theirs.count) >= 0) return true;
  return false;
}

bool finding_needs_object(const Finding *finding) {
  return finding->rule == RULE_OBJECT || strstr(finding->explanation, "-filetype=obj");
}

const char *finding_command(Arena *arena, const Case *subject, const Finding *finding) {
  return arena_printf(arena, "%s%s%s", config_command(arena, &subject->config),
                      subject->format == FORMAT_MIR ? " -x mir" : "",
                      finding && finding_needs_object(finding) ? " -filetype=obj" : "");
}

bool finding_was_not_checked(const Finding *finding, const Verdict *verdict) {
  FOR_EACH (skip, verdict->skipped)
    if (!skip->function && skip->family == rule_table[finding->rule].family) return true;
  return false;
}

bool finding_is_gone_without_run(const Finding *original, const Verdict *verdict) {
  RuleFamily family = rule_table[original->rule].family;
  FOR_EACH (skip, verdict->skipped)
    if (skip->family == family || (skip->family == FAMILY_OBJECT && finding_needs_object(original)))
      return false;
  if (verdict->findings.count || verdict->outcome == OUTCOME_REJECTED) return false;
  if (family == FAMILY_FAILURE) return verdict->compilation.status == COMPILE_OK;
  return (family == FAMILY_HAZARDS || family == FAMILY_WAITS) && verdict->listing && verdict->functions.count;
}

// A hazard is found without a run, and so hides no wrong value. Some releases have one in most listings.
static bool computes_well(const Finding *original, const Verdict *verdict) {
  FOR_EACH (finding, verdict->findings)
    if ((*finding)->kind != KIND_HAZARD) return false;
  return rule_has(original->rule, ABOUT_VALUES) && verdict->compared && !verdict->reason;
}

// Most of a reduction's tries are clean, and the thorough number would search for launches in each of them.
static unsigned data_sets_to_show(const Finding *finding) {
  if (kind_is_failure(finding->kind)) return 1;
  if (finding->kind == KIND_HAZARD || finding->kind == KIND_CHAIN) return JUDGE_QUICK_DATA_SETS;
  return finding->data_set < JUDGE_THOROUGH_DATA_SETS ? JUDGE_THOROUGH_DATA_SETS - 1
                                                      : JUDGE_THOROUGH_DATA_SETS;
}

ReplayResult specimen_replay(Arena *arena, Compiler *compiler, const Finding *original, const Case *subject,
                             bool fresh, Specimen *again) {
  return specimen_replay_with(arena, compiler, original, subject, (ReplayOptions){.fresh = fresh}, again);
}

bool specimen_shows(Arena *arena, Compiler *compiler, const Finding *original, const Case *subject) {
  ReplayOptions how = {.only_asks_if_same = true};
  return specimen_replay_with(arena, compiler, original, subject, how, NULL) == REPLAY_SAME;
}

ReplayResult specimen_replay_with(Arena *arena, Compiler *compiler, const Finding *original,
                                  const Case *subject, ReplayOptions how, Specimen *again) {
  bool is_thorough = how.fresh && !how.only_asks_if_same;
  JudgeOptions options = {.data_sets = is_thorough ? JUDGE_THOROUGH_DATA_SETS : data_sets_to_show(original),
                          .checks_chains = original->kind == KIND_CHAIN,
                          .checks_object = finding_needs_object(original),
                          .fresh = how.fresh,
                          .function = how.function,
                          .runs_nothing = how.only_asks_if_same && kind_is_failure(original->kind),
                          // Many of a reduction's tries have an endless loop.
                          .is_hurried = !is_thorough && original->data_set < JUDGE_THOROUGH_DATA_SETS,
                          .seconds = how.fresh || how.seconds ? how.seconds
                                                              : compiler_quick_seconds(compiler, subject)};
  const Verdict *verdict = judge_change(arena, compiler, subject, options);
  _Static_assert(RULE_UNKNOWN < 64, "a mask holds the rules");
  uint64_t other_rules = 0;
  FOR_EACH (finding, verdict->findings)
    if ((*finding)->rule != original->rule && !findings_match(original, *finding))
      other_rules |= 1ull << (*finding)->rule;
  FOR_EACH (finding, verdict->findings) {
    if (!findings_match(original, *finding)) continue;
    if (again) *again = (Specimen){*subject, *finding, verdict->compilation.output, other_rules};
    return REPLAY_SAME;
  }
  if (verdict->findings.count) return computes_well(original, verdict) ? REPLAY_CLEAN : REPLAY_OTHER;
  return (verdict->outcome == OUTCOME_CLEAN && !finding_was_not_checked(original, verdict)) ||
                 finding_is_gone_without_run(original, verdict)
             ? REPLAY_CLEAN
             : REPLAY_INCONCLUSIVE;
}

Specimen specimen_copy(Arena *arena, const Specimen *specimen) {
  Specimen copy = {specimen->subject, evidence_parse(arena, evidence_serialize(arena, specimen->finding)),
                   arena_strdup(arena, specimen->listing), specimen->other_rules};
  Config *config = &copy.subject.config;
  copy.subject.text = arena_copy(arena, copy.subject.text, copy.subject.size + 1);
  copy.subject.launch = case_launch_copy(arena, copy.subject.launch);
  *config = (Config){arena_strdup(arena, config->triple),
                     arena_strdup(arena, config->cpu),
                     arena_strdup(arena, config->features),
                     config->level,
                     config->selector,
                     {0}};
  FOR_EACH (option, specimen->subject.config.options)
    VEC_PUSH(arena, config->options, arena_strdup(arena, *option));
  return copy;
}

size_t specimen_instructions(Arena *arena, const Specimen *specimen) {
  return ir_count_instructions(ir_parse(arena, specimen->subject.text));
}
