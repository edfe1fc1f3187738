// Races on LDS. The interpreter has found none in the IR, so one in the machine code is the compiler's. It
// counts only where it changes the result, since a widened load may race on bytes that it then ignores.
#include "oracle/checks/checks.h"

static bool stores_the_same(const Memory *one, const Memory *other) {
  FOR_EACH (entry, one->pages) {
    const Page *page = *entry, *theirs = memory_find_page(other, page->start);
    if (location_space(page->start) == SPACE_GLOBAL && page_next_set(page, 0) < PAGE_BYTES &&
        (!theirs || memcmp(page->data, theirs->data, PAGE_BYTES) != 0))
      return false;
  }
  return true;
}

bool races_check(Trial *failed) {
  if (dispatch_waves(&failed->dispatch) == 1) return true;
  TrialPlan plan = failed->plan;
  plan.is_contrary = !plan.is_contrary;
  plan.tracks_races = true;
  const Trial *other = trial_run(failed->arena, failed->program, plan);
  const LdsRace *race = &other->emulator.race;
  if (!race->first || (stores_the_same(&failed->emulator.memory, &other->emulator.memory) &&
                       stores_the_same(&other->emulator.memory, &failed->emulator.memory)))
    return true;
  Finding *finding =
      trial_report(failed, RULE_LDS_RACE, "two waves race on LDS, with no barrier between them", -1);
  finding->explanation = trial_text(
      failed,
      "wave %u runs the first instruction and wave %u the second on LDS address 0x%x, and the result depends on their order; the IR has no race",
      race->first_wave, race->second_wave, race->address);
  trial_blame(failed, finding, race->first);
  trial_blame(failed, finding, race->second);
  return false;
}
