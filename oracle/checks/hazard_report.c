#include "oracle/checks/hazard_report.h"

static const char *amount(Arena *arena, const Hazard *row, unsigned count) {
  return arena_printf(arena, "%u %s%s", count, row->counts_valus ? "VALU instruction" : "wait state",
                      count == 1 ? "" : "s");
}

// Of a long path only the turns are shown, and of very many turns the first ones.
static void blame_path(const Code *code, Finding *finding, const HazardLeg *path) {
  enum { MOST_SHOWN = 30 };
  VEC(const HazardLeg *) legs = {0};
  size_t length = 0;
  for (const HazardLeg *leg = path; leg; leg = leg->before) {
    length += leg->end - leg->first;
    VEC_PUSH(code->scratch, legs, leg);
  }
  for (size_t i = legs.count, shown = 0; i-- > 0;) {
    const HazardLeg *leg = legs.at[i];
    bool turns = i && legs.at[i - 1]->first != leg->end;
    for (size_t at = leg->first; at < leg->end; at++)
      if (length <= MOST_SHOWN || !shown || (at + 1 == leg->end && (!i || (turns && shown < MOST_SHOWN))))
        code_blame(code, finding, at), shown++;
  }
}

static const char *explain(Arena *arena, const Hazard *row, const HazardPair *pair, size_t primer) {
  Text text = {.arena = arena};
  text_printf(&text, "Hazard %s", row->name);
  if (pair->first_use)
    text_printf(&text, ", on %s",
                effects_register_name(arena, MAX(pair->first_use->first, pair->second_use->first)));
  text_printf(&text, " (source: %s).", row->source);
  if (row->priming && primer == SIZE_MAX)
    text_add(&text, " A caller or a callee may have made the first read.");
  if (row->only & ONLY_XNACK)
    text_add(&text, " It matters only with XNACK, which this code does not rule out.");
  if (row->dispute) text_printf(&text, " It is not certain: %s.", row->dispute);
  return text_string(&text);
}

// A compiler has one way to measure distances for all its hazards, and these are where that gets hard.
static const char *circumstance_of(const Code *code, const HazardLeg *path, bool is_counted) {
  const Statement *statements = code->flow->listing->statements.at;
  const FlowFunction *function = code->flow->block_of[path->first]->function;
  bool branches = false;
  for (const HazardLeg *leg = path; leg; leg = leg->before) {
    branches |= leg != path && code->flow->block_of[leg->first]->exit == FLOW_BRANCH;
    if (code->flow->block_of[leg->first]->function != function) return "";
    for (size_t at = leg->first + !leg->before; at < leg->end; at++)
      if (statements[at].follows_empty_asm) return "across empty inline assembly";
  }
  return branches && is_counted ? "across a branch" : "";
}

void hazard_report(const Code *code, const Hazard *row, const HazardPair *pair, const HazardLeg *path,
                   size_t primer) {
  Arena *arena = code->verdict->arena;
  Finding *finding = code_report(code, RULE_HAZARD, row->what);
  unsigned needed = hazard_states_needed(row, pair->first);
  finding->detail = row->name;
  if (row->dispute) finding->severity = SEVERITY_LOW;
  finding->explanation = explain(arena, row, pair, primer);
  finding->expected = !row->cure ? arena_printf(arena, "%s between them", amount(arena, row, needed))
                      : needed == HAZARD_LASTS ? arena_printf(arena, "between them %s", row->cure)
                                               : arena_printf(arena, "%s between them, or %s",
                                                              amount(arena, row, needed), row->cure);
  finding->actual = needed == HAZARD_LASTS ? "none on this path" : amount(arena, row, pair->found);
  const HazardLeg *start = path;
  while (start->before) start = start->before;
  const Statement *statements = code->flow->listing->statements.at;
  if (statements[start->first].is_inline_asm || statements[path->end - 1].is_inline_asm) {
    finding->detail = arena_printf(arena, "%s in inline assembly", row->name);
    finding->explanation = arena_printf(
        arena, "%s LLVM does not look into inline assembly: its author has to keep the distance.",
        finding->explanation);
  } else {
    finding->circumstance = circumstance_of(code, path, needed != HAZARD_LASTS && !row->counts_valus);
  }
  if (primer != SIZE_MAX && primer != start->first) code_blame(code, finding, primer);
  blame_path(code, finding, path);
}
