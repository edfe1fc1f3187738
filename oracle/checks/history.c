#include "oracle/checks/history.h"

bool history_check_each(Trial *trial, bool (*check)(const History *)) {
  static const RefAccess no_ir;
  static const GcnAccess no_machine;
  for (unsigned wave = 0; wave < dispatch_waves(&trial->dispatch); wave++) {
    FOR_LANES (lane, dispatch_lanes(&trial->dispatch, wave) & trial->dispatch.watched) {
      unsigned thread = wave * trial->dispatch.wave_size + (unsigned)lane;
      const RefThread *ir = &trial->ref->threads[thread];
      const GcnAccessList *machine = &trial->emulator.waves[wave].accesses[lane];
      History history = {trial,
                         thread,
                         ir->accesses.at ? ir->accesses.at : &no_ir,
                         NULL,
                         machine->at ? machine->at : &no_machine,
                         NULL,
                         &(uint64_t){0}};
      history.ir_end = history.ir + ir->accesses.count;
      history.machine_end = history.machine + machine->count;
      if (!check(&history)) return false;
    }
  }
  return true;
}

Finding *history_report(const History *history, Rule rule, const char *title, const RefAccess *ir,
                        const GcnAccess *first, const GcnAccess *second) {
  Trial *trial = history->trial;
  Finding *finding = trial_report(trial, rule, title, (int)history->thread);
  finding->explanation = trial_quote(trial, ir->instr);
  if (ir->size)
    finding->explanation = trial_text(trial, "%s, at %s", finding->explanation,
                                      ref_describe_location(trial->arena, trial->ref, ir->location));
  if (first) trial_blame(trial, finding, first->event->statement);
  if (second) trial_blame(trial, finding, second->event->statement);
  return finding;
}

bool history_afford(const History *history, uint64_t comparisons, unsigned share) {
  enum { ALLOWED = 1 << 22 };
  return (*history->work += comparisons) <= (uint64_t)ALLOWED * share;
}

void *byte_table_at(ByteTable *table, uint64_t location) {
  uint64_t number = location / PAGE_BYTES;
  if (!table->recent || table->recent_number != number) {
    table->recent_number = number;
    table->recent = map_get(&table->pages, (const char *)&number, sizeof number);
  }
  if (!table->recent) {
    table->recent = arena_alloc(table->arena, PAGE_BYTES * table->entry_size);
    map_put(table->arena, &table->pages, arena_copy(table->arena, &number, sizeof number), sizeof number,
            table->recent);
  }
  return table->recent + location % PAGE_BYTES * table->entry_size;
}
