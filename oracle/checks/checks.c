#include "oracle/checks/checks.h"

#include "oracle/emu/waking.h"

const char *trial_text(Trial *trial, const char *format, ...) {
  Text text = {.arena = trial->verdict->arena};
  va_list arguments;
  va_start(arguments, format);
  text_vprintf(&text, format, arguments);
  va_end(arguments);
  return text_string(&text);
}

const char *trial_quote(Trial *trial, const IrInstr *instr) {
  return trial_text(trial, "`%.*s`", (int)(instr->text.end - instr->text.start), instr->text.start);
}

enum { MAX_SHOWN = 16 };

static void describe_launch(const Recipe *recipe, Text *text) {
  const unsigned *id = recipe->group_id, *grid = recipe->groups, *size = recipe->size;
  text_printf(text, "group %u,%u,%u of --grid %u,%u,%u --group %u,%u,%u\n", id[0], id[1], id[2], grid[0],
              grid[1], grid[2], size[0], size[1], size[2]);
}

static void describe_arguments(const Trial *trial, unsigned thread, Text *text) {
  FOR_EACH (parameter, trial->program->function->parameters) {
    const IrValue *value = &parameter->value;
    if (value->type->kind == TYPE_POINTER || !value->text.start) continue;
    text_printf(text, "%.*s =", (int)(value->text.end - value->text.start), value->text.start);
    for (uint64_t i = 0; i < MIN(value->type->cells, (uint64_t)MAX_SHOWN); i++)
      text_printf(text, " %s",
                  text_hex(text->arena, trial->ref->threads[thread].arguments[value->slot + i].bits));
    text_add(text, "\n");
  }
}

static void describe_loads(Trial *trial, unsigned thread, Text *text) {
  unsigned shown = 0;
  FOR_EACH (access, trial->ref->threads[thread].accesses) {
    const Page *page = memory_find_page(&trial->initial, access->location);
    if (!(access->kind & ACCESS_READS) || !page || !page->tag[access->location % PAGE_BYTES] ||
        shown++ >= MAX_SHOWN)
      continue;
    text_printf(text, "[%s] =", ref_describe_location(text->arena, trial->ref, access->location));
    unsigned unit = MAX(ir_scalar_type(access->instr->type)->store_size, (uint64_t)1);
    if (unit > sizeof(u128) || access->size % unit) unit = 1;
    for (unsigned at = 0; at < MIN(access->size, MAX_SHOWN * unit); at += unit) {
      u128 value = 0;
      memory_read(&trial->initial, access->location + at, &value, unit);
      text_printf(text, " %s", text_hex(text->arena, value));
    }
    text_add(text, "\n");
  }
}

Finding *trial_report(Trial *trial, Rule rule, const char *title, int thread) {
  Finding *finding = verdict_add(trial->verdict, rule, title);
  finding->function = trial->program->function->name;
  finding->thread = thread;
  if (thread < 0) return finding;
  Text inputs = {.arena = trial->verdict->arena};
  if (trial->plan.recipe && trial->program->function->convention == CONVENTION_KERNEL)
    describe_launch(trial->plan.recipe, &inputs);
  describe_arguments(trial, (unsigned)thread, &inputs);
  describe_loads(trial, (unsigned)thread, &inputs);
  finding->inputs = text_string(&inputs);
  return finding;
}

void trial_blame(Trial *trial, Finding *finding, const Statement *statement) {
  if (statement && statement->text)
    VEC_PUSH(trial->verdict->arena, finding->culprits, (Culprit){statement->line, statement->text});
}

void trial_blame_waking(Trial *trial, Finding *finding) {
  const Statement *waking = NULL;
  for (size_t i = 0; i < dispatch_waves(&trial->dispatch) && !waking; i++)
    waking = waking_find(&trial->emulator.waves[i]);
  if (!waking) return;
  finding->first_wrong = waking->line;
  if (!finding_first_wrong(finding)) trial_blame(trial, finding, waking);
}

void trial_blame_all(Trial *trial, Finding *finding, Slice slice) {
  FOR_EACH (statement, slice.statements) trial_blame(trial, finding, *statement);
  if (slice.first_stray && rule_has(finding->rule, ABOUT_VALUES))
    finding->first_wrong = slice.first_stray->line;
}

bool trial_skip(Trial *trial, RuleFamily family, const IrInstr *instr, const char *reason) {
  InstrTally *known = &trial->tally->instrs[instr->number];
  // A run of one lane has the last word, since other runs are passed over for their lanes alone.
  if (!(known->judged >> family & 1) && (!known->excuse || trial_is_single(trial)))
    known->family = family, known->excuse = reason;
  return true;
}

bool trial_judge(Trial *trial, RuleFamily family, const IrInstr *instr) {
  trial->tally->instrs[instr->number].judged |= 1u << family;
  return true;
}
