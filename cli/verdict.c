#include "cli/verdict.h"

#include <inttypes.h>
#include <stdio.h>

static const char *command_of(const Case *subject, const Verdict *verdict) {
  return finding_command(verdict->arena, subject, verdict->findings.count ? verdict->findings.at[0] : NULL);
}

static json_t *skips_to_json(const Verdict *verdict) {
  json_t *skips = json_array();
  FOR_EACH (skip, verdict->skipped)
    for (Rule rule = 0; rule < RULE_UNKNOWN; rule++)
      if (rule_table[rule].family == skip->family)
        json_array_append_new(skips, json_pack("{ss so so}", "rule", rule_name(rule), "reason",
                                               json_text(skip->reason), "function",
                                               skip->function ? json_text(skip->function) : json_null()));
  return skips;
}

static json_t *lines_to_json(const Culprit *lines, size_t count) {
  json_t *array = json_array();
  for (size_t i = 0; i < count; i++)
    json_array_append_new(array,
                          json_pack("{si so}", "line", lines[i].line, "text", json_text(lines[i].text)));
  return array;
}

static json_t *change_to_json(const Verdict *verdict) {
  json_t *instructions = json_array();
  FOR_EACH (mnemonic, verdict->change.instructions) json_array_append_new(instructions, json_text(*mnemonic));
  return json_pack("{sb so si}", "changed", !verdict_is_unchanged(verdict), "instructions", instructions,
                   "shared_findings", (int)verdict->change.shared_findings);
}

static json_t *verdict_to_json(const char *name, const Case *subject, const Compiler *compiler,
                               const Verdict *verdict, bool is_verbose) {
  Arena *arena = verdict->arena;
  json_t *findings = json_array(), *functions = json_array(), *unavailable = json_array(),
         *dropped = json_array();
  FOR_EACH (finding, verdict->findings) json_array_append_new(findings, evidence_to_json(*finding));
  FOR_EACH (option, subject->config.dropped) json_array_append_new(dropped, json_text(*option));
  FOR_EACH (skip, verdict->skipped)
    if (!skip->function)
      json_array_append_new(
          unavailable, json_text(arena_printf(arena, "%s: %s", family_names[skip->family], skip->reason)));
  FOR_EACH (function, verdict->functions)
    json_array_append_new(
        functions,
        json_pack("{so ss so sI sI}", "name", json_text(function->name), "verdict",
                  outcome_names[function->outcome], "reason",
                  function->outcome == OUTCOME_INCONCLUSIVE ? json_text(function->reason) : json_null(),
                  "runs", (json_int_t)function->runs, "compared", (json_int_t)function->compared));
  bool has_reason = verdict->outcome == OUTCOME_INCONCLUSIVE || verdict->outcome == OUTCOME_REJECTED;
  return json_pack(
      "{so ss so ss so so so so sI sI sI sI so so so* so* so*}", "case", json_text(name), "verdict",
      outcome_names[verdict->outcome], "reason", has_reason ? json_text(verdict->reason) : json_null(),
      "llvm", compiler_info(compiler)->version, "command",
      subject->text ? json_text(command_of(subject, verdict)) : json_null(), "findings", findings,
      "functions", functions, "unavailable", unavailable, "runs", (json_int_t)verdict->runs, "compared",
      (json_int_t)verdict->compared, "executed", (json_int_t)verdict->executed, "instructions",
      (json_int_t)verdict->instructions, "skipped", skips_to_json(verdict), "dropped", dropped, "unexecuted",
      is_verbose ? lines_to_json(verdict->unexecuted.at, verdict->unexecuted.count) : NULL, "uncompared",
      is_verbose ? lines_to_json(verdict->uncompared.at, verdict->uncompared.count) : NULL, "baseline",
      verdict->change.has_baseline ? change_to_json(verdict) : NULL);
}

// Families that are skipped for one reason share a line.
static void print_skips(const char *name, const Verdict *verdict) {
  StringList families = {0};
  FOR_EACH (skip, verdict->skipped) {
    const Skip *next = skip + 1 < verdict->skipped.at + verdict->skipped.count ? skip + 1 : NULL;
    VEC_PUSH(verdict->arena, families, family_names[skip->family]);
    if (next && next->function == skip->function && str_equal(next->reason, skip->reason)) continue;
    print_text("%s: not checked: %s%s%s: %s\n", name, text_join(verdict->arena, families, ", "),
               skip->function ? " in @" : "", skip->function ? skip->function : "", skip->reason);
    families.count = 0;
  }
}

static void print_gaps(const char *name, const Case *subject, const Verdict *verdict) {
  FOR_EACH (option, subject->config.dropped)
    print_text("%s: dropped %s, which is not known to be harmless\n", name, *option);
  print_skips(name, verdict);
  FOR_EACH (line, verdict->unexecuted)
    print_text("%s: never executed: line %u of the listing: %s\n", name, line->line, line->text);
  FOR_EACH (line, verdict->uncompared)
    print_text("%s: never compared: line %u: %s\n", name, line->line, line->text);
}

static void print_for_people(const char *name, const Case *subject, const Compiler *compiler,
                             const Verdict *verdict) {
  Arena *arena = verdict->arena;
  const Config *config = &subject->config;
  size_t counts[OUTCOME_REJECTED] = {0};
  FOR_EACH (finding, verdict->findings) print_finding(arena, name, *finding);
  if (verdict->findings.count && subject->text)
    print_text("  %-9s %s   (LLVM %s)\n", "command", command_of(subject, verdict),
               compiler_info(compiler)->version);
  FOR_EACH (function, verdict->functions) {
    counts[function->outcome]++;
    if (function->outcome == OUTCOME_INCONCLUSIVE)
      print_text("%s: @%s is inconclusive: %s\n", name, function->name, function->reason);
  }
  print_gaps(name, subject, verdict);
  if (verdict->change.instructions.count)
    print_text("%s: differs from the baseline in %s\n", name,
               text_join(arena, verdict->change.instructions, ", "));
  if (verdict->change.shared_findings)
    print_text("%s: findings left out, since the baseline has them too: %u\n", name,
               verdict->change.shared_findings);
  if (verdict->outcome == OUTCOME_FINDING) return;
  if (verdict->outcome == OUTCOME_CLEAN && (verdict_is_unchanged(verdict) || verdict->change.shared_findings))
    return print_text("%s: %s (%s -O%d %s)\n", name,
                      verdict_is_unchanged(verdict)
                          ? "not affected: the baseline gives the same, so nothing was run"
                          : "no worse than the baseline",
                      config->cpu, config->level, selector_names[config->selector]);
  const char *tally =
      verdict->outcome == OUTCOME_INCONCLUSIVE && !counts[OUTCOME_INCONCLUSIVE] ? verdict->reason
      : subject->format == FORMAT_MIR                                           ? "MIR"
                                      : arena_printf(arena, "%zu of %zu functions clean",
                                                     counts[OUTCOME_CLEAN], verdict->functions.count);
  print_text("%s: %s (%s; %s", name, outcome_names[verdict->outcome], tally, config->cpu);
  if (subject->text)
    print_text(" -O%d %s)", config->level, selector_names[config->selector]);
  else
    print_text("): %" PRIu64 " instructions read, none executed", verdict->instructions);
  if (verdict->runs)
    print_text(": %" PRIu64 " runs, %" PRIu64 " bytes compared, %" PRIu64 " of %" PRIu64
               " instructions executed",
               verdict->runs, verdict->compared, verdict->executed, verdict->instructions);
  print_text("\n");
}

int print_verdict(const Arguments *arguments, const char *name, const Case *subject, const Compiler *compiler,
                  const Verdict *verdict) {
  static const Status statuses[] = {[OUTCOME_CLEAN] = STATUS_CLEAN,
                                    [OUTCOME_INCONCLUSIVE] = STATUS_INCONCLUSIVE,
                                    [OUTCOME_FINDING] = STATUS_FINDING,
                                    [OUTCOME_REJECTED] = STATUS_BAD_INPUT};
  Error error;
  if (argument(arguments, OPTION_JSON))
    print_json(verdict_to_json(name, subject, compiler, verdict, argument(arguments, OPTION_VERBOSE)));
  else if (verdict->outcome != OUTCOME_REJECTED)
    print_for_people(name, subject, compiler, verdict);
  if (verdict->outcome == OUTCOME_REJECTED)
    error_set(&error, "%s", rejection_explain(name, subject, compiler, verdict)), complain(&error);
  fflush(stdout);
  return (int)statuses[verdict->outcome];
}
