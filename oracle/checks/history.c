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
                         NULL};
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
