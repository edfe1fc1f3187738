#include "oracle/checks/tally.h"

Tally tally_start(Verdict *verdict, const IrModule *module, bool lists_gaps) {
  return (Tally){verdict, module, lists_gaps,
                 ARENA_NEW(verdict->arena, bool, verdict->listing->statements.count),
                 ARENA_NEW(verdict->arena, InstrTally, module->instr_count + 1)};
}

static void add_authors(Tally *tally, const RefRun *run) {
  FOR_EACH (entry, run->authors.pages) {
    const Page *authors = *entry, *values = memory_find_page(&run->memory, authors->start);
    for (unsigned at = page_next_set(authors, 0); values && at < PAGE_BYTES;
         at = page_next_set(authors, at + 1)) {
      InstrTally *instr = &tally->instrs[authors->note[at]];
      instr->stores_placed |= ref_is_placed(authors->start);
      instr->is_compared |= !ref_is_placed(authors->start) && !ref_byte_is_open(values->tag[at]);
    }
  }
}

size_t tally_add(Tally *tally, const Trial *trial) {
  size_t fresh = 0;
  for (unsigned wave = 0; wave < dispatch_waves(&trial->dispatch); wave++) {
    FOR_EACH (step, trial->emulator.waves[wave].trace) {
      bool *is_executed = &tally->is_executed[step->statement - trial->program->listing->statements.at];
      const Definition *definition = step->statement->decoded->definition;
      // A vector instruction that ran for no lane has shown nothing.
      if (*is_executed ||
          (!step->exec && definition->unseen & READS_EXEC && definition->unit > UNIT_SCALAR_ALU))
        continue;
      *is_executed = true;
      fresh++;
    }
  }
  add_authors(tally, trial->ref);
  return fresh;
}

bool tally_is_complete(const Tally *tally, const Statement *entry) {
  while (entry->text && tally->is_executed[entry - tally->verdict->listing->statements.at]) entry++;
  return !entry->text;
}

void tally_end_function(Tally *tally, const IrFunction *function) {
  for (InstrTally *instr = tally->instrs; instr < tally->instrs + tally->module->instr_count; instr++) {
    if (instr->excuse && !(instr->judged >> instr->family & 1))
      verdict_skip(tally->verdict, instr->family, function->name, instr->excuse);
    instr->excuse = NULL;
  }
}

static void count_code(Tally *tally, const Statement *first, const Statement *end, bool counts_unreached) {
  Verdict *verdict = tally->verdict;
  const bool *is_executed = tally->is_executed + (first - verdict->listing->statements.at);
  size_t count = (size_t)(end - first), executed = 0;
  for (size_t i = 0; i < count; i++) executed += is_executed[i];
  if (!executed && !counts_unreached) return;
  verdict->executed += executed;
  verdict->instructions += count;
  for (size_t i = 0; i < count && tally->lists_gaps; i++)
    if (!is_executed[i])
      VEC_PUSH(verdict->arena, verdict->unexecuted, (Culprit){first[i].line, first[i].text});
}

static void list_uncompared(Tally *tally, const IrFunction *only) {
  Arena *arena = tally->verdict->arena;
  const char *counted = tally->module->text;
  unsigned line = 1;
  FOR_EACH (function, tally->module->functions) {
    FOR_INSTRS (instr, *function) {
      const InstrTally *known = &tally->instrs[instr->number];
      if ((only && *function != only) || !ref_is_store(instr) || known->is_compared || known->stores_placed)
        continue;
      for (; counted < instr->text.start; counted++) line += *counted == '\n';
      VEC_PUSH(arena, tally->verdict->uncompared, (Culprit){line, span_text(arena, instr->text)});
    }
  }
}

void tally_finish(Tally *tally, const IrFunction *only, const Statement *entry) {
  Verdict *verdict = tally->verdict;
  FOR_EACH (function, verdict->functions)
    verdict->runs += function->runs, verdict->compared += function->compared;
  const Statement *first = verdict->listing->statements.at;
  FOR_EACH (end, verdict->listing->statements) {
    if (end->text) continue;
    count_code(tally, first, end, !only || (entry >= first && entry < end));
    first = end + 1;
  }
  if (tally->lists_gaps) list_uncompared(tally, only);
}
