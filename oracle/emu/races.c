// Which waves have touched each byte of LDS since the last barrier.
#include "oracle/emu/wave.h"

enum { LDS_BYTES = 1 << 18 };

typedef struct {
  const Statement *statement;
  unsigned wave, barriers;
} LdsTouch;

// Waves take turns from barrier to barrier, so the first of each kind is the one that can be another wave's.
typedef struct LdsByte {
  LdsTouch load, update, store;
} LdsByte;

static bool is_recent(const Emulator *emulator, const LdsTouch *touch) {
  return touch->statement && touch->barriers == emulator->barriers;
}

void races_note(Wave *wave, uint64_t location, unsigned size, MemoryAction action) {
  Emulator *emulator = wave->emulator;
  if (!emulator->tracks_races || emulator->race.first || location_space(location) != SPACE_LOCAL) return;
  if (!emulator->lds_bytes) emulator->lds_bytes = ARENA_NEW(emulator->arena, LdsByte, LDS_BYTES);
  for (uint32_t address = (uint32_t)location; address - (uint32_t)location < size && address < LDS_BYTES;
       address++) {
    LdsByte *byte = &emulator->lds_bytes[address];
    LdsTouch *own = action == ACTION_LOAD     ? &byte->load
                    : action == ACTION_ATOMIC ? &byte->update
                                              : &byte->store,
             *kinds[] = {&byte->load, &byte->update, &byte->store};
    FOR_ARRAY (other, kinds)
      if ((*other != own || own == &byte->store) && is_recent(emulator, *other) &&
          (*other)->wave != wave->index)
        emulator->race = (LdsRace){(*other)->statement, wave->current, (*other)->wave, wave->index, address};
    if (!is_recent(emulator, own)) *own = (LdsTouch){wave->current, wave->index, emulator->barriers};
  }
}
