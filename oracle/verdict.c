#include "oracle/verdict.h"

const char *const outcome_names[OUTCOME_REJECTED + 1] = {"clean", "inconclusive", "finding", "rejected"};

Finding *verdict_add(Verdict *verdict, Rule rule, const char *title) {
  Finding *finding = ARENA_NEW(verdict->arena, Finding, 1);
  *finding = (Finding){.kind = rule_table[rule].kind,
                       .severity = rule_table[rule].severity,
                       .rule = rule,
                       .title = title,
                       .thread = -1};
  finding->detail = finding->circumstance = finding->function = finding->pass = finding->explanation = "";
  finding->expected = finding->actual = finding->inputs = finding->log = finding->reach = "";
  VEC_PUSH(verdict->arena, verdict->findings, finding);
  verdict->outcome = OUTCOME_FINDING;
  return finding;
}

void verdict_inconclusive(Verdict *verdict, const char *reason) {
  if (verdict->outcome != OUTCOME_CLEAN) return;
  verdict->outcome = OUTCOME_INCONCLUSIVE;
  verdict->reason = reason;
}

void verdict_skip(Verdict *verdict, RuleFamily family, const char *function, const char *reason) {
  FOR_EACH (skip, verdict->skipped)
    if (skip->family == family && skip->function == function && str_equal(skip->reason, reason)) return;
  VEC_PUSH(verdict->arena, verdict->skipped, (Skip){family, arena_strdup(verdict->arena, reason), function});
}

// Further lines of `value` line up under its first.
static void add_field(Text *text, const char *label, const char *value) {
  for (; *value; label = "") {
    int length = (int)strcspn(value, "\n");
    text_printf(text, "  %-9s %.*s\n", label, length, value);
    value += length + (value[length] != 0);
  }
}

const Culprit *finding_first_wrong(const Finding *finding) {
  FOR_EACH (culprit, finding->culprits)
    if (culprit->line && culprit->line == finding->first_wrong) return culprit;
  return NULL;
}

bool finding_wakes_lanes(const Finding *finding) {
  const Culprit *wrong = finding_first_wrong(finding);
  return wrong && str_after(wrong->text, "s_or_") &&
         (strstr(wrong->text, " exec") == strchr(wrong->text, ' ') || strstr(wrong->text, "saveexec"));
}

void finding_describe(const Finding *finding, Text *text) {
  enum { MAX_CULPRITS = 40 };
  Arena *arena = text->arena;
  add_field(text, "rule", rule_name(finding->rule));
  add_field(text, "function", *finding->function ? arena_printf(arena, "@%s", finding->function) : "");
  add_field(text, "pass", finding->pass);
  add_field(text, "reach", finding->reach);
  add_field(text, "what", finding->explanation);
  add_field(text, "lane", finding->thread >= 0 ? arena_printf(arena, "%d", finding->thread) : "");
  add_field(text, "expected", finding->expected);
  add_field(text, "actual", finding->actual);
  add_field(text, "inputs", finding->inputs);
  size_t first = finding->culprits.count > MAX_CULPRITS ? finding->culprits.count - MAX_CULPRITS : 0;
  const Culprit *wrong = finding_first_wrong(finding);
  const char *label = wrong ? "all steps" : "at fault";
  if (wrong) add_field(text, "at fault", arena_printf(arena, "line %u: %s", wrong->line, wrong->text));
  if (first) add_field(text, label, arena_printf(arena, "(%zu earlier instructions)", first));
  for (size_t i = first; i < finding->culprits.count; i++) {
    const Culprit *culprit = &finding->culprits.at[i];
    add_field(text, i ? "" : label,
              culprit->line ? arena_printf(arena, "line %u: %s", culprit->line, culprit->text)
                            : culprit->text);
  }
  add_field(text, "log", finding->log);
}
