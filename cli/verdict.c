#include "cli/verdict.h"

#include <stdio.h>

static json_t *verdict_to_json(const char *name, const Case *subject, const Compiler *compiler,
                               const Verdict *verdict) {
  json_t *findings = json_array(), *functions = json_array(), *unavailable = json_array();
  FOR_EACH (finding, verdict->findings) json_array_append_new(findings, evidence_to_json(*finding));
  FOR_EACH (check, verdict->unavailable) json_array_append_new(unavailable, json_text(*check));
  FOR_EACH (function, verdict->functions)
    json_array_append_new(
        functions,
        json_pack("{so ss so}", "name", json_text(function->name), "verdict",
                  outcome_names[function->outcome], "reason",
                  function->outcome == OUTCOME_INCONCLUSIVE ? json_text(function->reason) : json_null()));
  bool has_reason = verdict->outcome == OUTCOME_INCONCLUSIVE || verdict->outcome == OUTCOME_REJECTED;
  return json_pack("{so ss so ss? so so so so}", "case", json_text(name), "verdict",
                   outcome_names[verdict->outcome], "reason",
                   has_reason ? json_text(verdict->reason) : json_null(), "llvm",
                   compiler ? compiler_info(compiler)->version : NULL, "command",
                   json_text(config_command(verdict->arena, &subject->config)), "findings", findings,
                   "functions", functions, "unavailable", unavailable);
}

static void print_for_people(const char *name, const Case *subject, const Compiler *compiler,
                             const Verdict *verdict) {
  Arena *arena = verdict->arena;
  const Config *config = &subject->config;
  size_t counts[OUTCOME_REJECTED] = {0};
  FOR_EACH (finding, verdict->findings) print_finding(arena, name, *finding);
  if (verdict->findings.count && compiler)
    print_text("  %-9s %s   (LLVM %s)\n", "command", config_command(arena, config),
               compiler_info(compiler)->version);
  FOR_EACH (function, verdict->functions) {
    counts[function->outcome]++;
    if (function->outcome == OUTCOME_INCONCLUSIVE)
      print_text("%s: @%s is inconclusive: %s\n", name, function->name, function->reason);
  }
  FOR_EACH (check, verdict->unavailable) print_text("%s: not checked: %s\n", name, *check);
  if (verdict->outcome == OUTCOME_FINDING) return;
  const char *tally =
      verdict->outcome == OUTCOME_INCONCLUSIVE && !counts[OUTCOME_INCONCLUSIVE] ? verdict->reason
      : subject->format == FORMAT_MIR                                           ? "MIR"
                                      : arena_printf(arena, "%zu of %zu functions clean",
                                                     counts[OUTCOME_CLEAN], verdict->functions.count);
  print_text("%s: %s (%s; %s -O%d %s)\n", name, outcome_names[verdict->outcome], tally, config->cpu,
             config->level, selector_names[config->selector]);
}

int print_verdict(const Arguments *arguments, const char *name, const Case *subject, const Compiler *compiler,
                  const Verdict *verdict) {
  static const Status statuses[] = {[OUTCOME_CLEAN] = STATUS_CLEAN,
                                    [OUTCOME_INCONCLUSIVE] = STATUS_INCONCLUSIVE,
                                    [OUTCOME_FINDING] = STATUS_FINDING,
                                    [OUTCOME_REJECTED] = STATUS_BAD_INPUT};
  Error error;
  if (argument(arguments, OPTION_JSON))
    print_json(verdict_to_json(name, subject, compiler, verdict));
  else if (verdict->outcome != OUTCOME_REJECTED)
    print_for_people(name, subject, compiler, verdict);
  if (verdict->outcome == OUTCOME_REJECTED)
    error_set(&error, "%s", subject_rejection(verdict->arena, name, compiler, verdict->reason)),
        complain(&error);
  fflush(stdout);
  return (int)statuses[verdict->outcome];
}
