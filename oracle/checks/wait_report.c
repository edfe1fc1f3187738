#include "oracle/checks/wait_report.h"

// In the title "%" stands for the kind of access, and in the explanation for the register. A row with no
// detail has that kind as its detail, as a run's finding has.
static const struct {
  const char *title, *detail, *explanation;
  Severity severity;
} wordings[CLASH_COUNT] = {
    [CLASH_READ] = {"a register is touched before the wait for its % access", NULL,
                    "the last instruction reads % while the first may still be outstanding"},
    [CLASH_WRITE] = {"a register is touched before the wait for its % access", NULL,
                     "the last instruction overwrites % while the first may still be outstanding"},
    [CLASH_RETURN] = {"a register is touched before the wait for its % access", NULL,
                      "the function hands % on while the first instruction may still be outstanding"},
    [CLASH_SECOND_LOAD] = {"two loads into one register may return out of order", "two loads",
                           "the first instruction may write % after the last has"},
    [CLASH_OTHER_HALF] =
        {"half a register is written while a load into the other half is outstanding", "half",
         "the load may put back the old value of the half of % that the last instruction writes"},
    [CLASH_SOURCE_WRITE] = {"a register is overwritten before an export or a store has read it", "source",
                            "the last instruction overwrites %, which the first may have yet to read"},
    [CLASH_BARRIER] =
        {"a barrier is reached before the wait for an earlier % access", "barrier",
         "the IR has a release fence before every barrier, but the first instruction may still be "
         "outstanding at this one"},
    [CLASH_UNPUBLISHED] =
        {"LDS is read after a barrier that did not wait for an LDS write", "barrier",
         "a barrier waits for no counter, so another wave's write may come after this read; "
         "without IR there is no telling whether the read is meant to see it",
         SEVERITY_LOW},
    [CLASH_RELEASE] =
        {"VGPRs are released while a scratch store is outstanding", "release",
         "the message gives up the wave's scratch memory too, so the store may land in another wave's"},
    [CLASH_WAVE_SYNC] = {"a GWS instruction is not followed by its wait", "GWS",
                         "s_waitcnt 0 has to come straight after it"},
    [CLASH_FIRST_FILL] = {"LDS is read before the wait for a load to it", "load to LDS",
                          "nothing but loads that may still be outstanding has put anything into LDS"},
};

Severity wait_severity(Clash clash) { return wordings[clash].severity; }

static const char *fill_in(Arena *arena, const char *pattern, const char *word) {
  const char *mark = strchr(pattern, '%');
  return mark ? arena_printf(arena, "%.*s%s%s", (int)(mark - pattern), pattern, word, mark + 1) : pattern;
}

static const char *kind_of_access(const Code *code, const Hold *hold) {
  if (hold->origin != HOLD_FROM_CALLER && code->effects[hold->origin]->pipe == PIPE_FLAT) return "vector";
  if (hold->queue == QUEUE_SCALAR || hold->queue == QUEUE_MESSAGE) return "scalar";
  return hold->queue == QUEUE_LDS || hold->queue == QUEUE_GDS || hold->queue == QUEUE_PARAMETER_LOAD
             ? "LDS"
             : "vector";
}

static bool is_on_the_way(const WaitModel *model, const FlowBlock *block, size_t at, Queue queue) {
  const Traffic *traffic = &model->traffic[at - block->function->first];
  return (at + 1 == block->end && block->exit != FLOW_NEXT) ||
         instruction_is_barrier(model->code->effects[at]) ||
         (traffic->waits && traffic->counts[queue] != NO_WAIT);
}

// Blames the two instructions, and between them the branches, the barriers and the waits that fall short.
// Returns the lines that the path runs through.
static const char *show_path(const WaitModel *model, const Witness *witness, Finding *finding) {
  const Code *code = model->code;
  const Statement *statements = code->flow->listing->statements.at;
  const Conflict *conflict = &witness->conflict;
  size_t origin = conflict->hold.origin;
  Text lines = {.arena = code->verdict->arena};
  if (origin != HOLD_FROM_CALLER) code_blame(code, finding, origin);
  for (size_t i = 0; i < witness->path.count; i++) {
    const FlowBlock *block = witness->path.at[i];
    bool is_last = i + 1 == witness->path.count;
    size_t first = block->first, last = is_last ? conflict->user : block->end - 1;
    if (!i && origin != HOLD_FROM_CALLER) first = origin >= first && origin <= last ? origin : last;
    for (size_t at = first; at < last + !is_last; at++)
      if (is_on_the_way(model, block, at, conflict->hold.queue)) code_blame(code, finding, at);
    if (!i || witness->path.at[i - 1] + 1 != block)
      text_printf(&lines, "%s%u", i ? ", " : "", statements[first].line);
    if (is_last || witness->path.at[i + 1] != block + 1) text_printf(&lines, "-%u", statements[last].line);
  }
  // A shader's last instruction may be the load itself.
  if (conflict->clash != CLASH_RETURN || conflict->user != origin) code_blame(code, finding, conflict->user);
  return text_string(&lines);
}

void wait_report(const WaitModel *model, const Witness *witness) {
  const Code *code = model->code;
  Arena *arena = code->verdict->arena;
  const Conflict *conflict = &witness->conflict;
  const Hold *hold = &conflict->hold;
  const __typeof__(*wordings) *wording = &wordings[conflict->clash];
  const char *access = kind_of_access(code, hold), *reg = effects_register_name(arena, conflict->reg);
  bool is_callers = hold->origin == HOLD_FROM_CALLER;
  Finding *finding = code_report(code, RULE_MISSING_WAIT,
                                 is_callers ? "a function does not wait for its caller's loads"
                                            : fill_in(arena, wording->title, access));
  finding->severity = wording->severity;
  finding->detail = is_callers ? "entry" : wording->detail ?: access;
  finding->explanation = arena_printf(
      arena, "%s\non the path through lines %s",
      fill_in(arena, is_callers ? "a caller's load into % may still be outstanding" : wording->explanation,
              reg),
      show_path(model, witness, finding));
  const char *counter = queues_counter_name(code->target.generation, hold->queue);
  finding->expected = conflict->clash == CLASH_UNPUBLISHED
                          ? arena_printf(arena, "a wait on %s before the barrier", counter)
                          : arena_printf(arena, "a wait on %s for at most %u", counter, hold->age);
}
