#include "fuzz/board.h"

#include "fuzz/acceptance.h"
#include "support/text.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static Board *map_board(int descriptor) {
  void *board = mmap(NULL, sizeof(Board), PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
  return board == MAP_FAILED ? NULL : board;
}

Board *board_create(int *descriptor, Error *error) {
  *descriptor = memfd_create("gcnfuzz-board", MFD_CLOEXEC);
  Board *board = *descriptor < 0 || ftruncate(*descriptor, sizeof(Board)) ? NULL : map_board(*descriptor);
  if (!board) error_set(error, "cannot share memory between the jobs: %s", strerror(errno));
  return board;
}

Board *board_inherit(void) {
  const char *number = getenv(BOARD_VARIABLE);
  return number ? map_board((int)strtol(number, NULL, 10)) : NULL;
}

Scope board_scope(Arena *arena, const Settings *settings) {
  return (Scope){settings->release,
                 text_split(arena, settings->cpus, ","),
                 settings->levels,
                 settings->selectors,
                 settings->refused,
                 settings->lacks_old_floats,
                 .is_mainstream = settings->is_mainstream,
                 .llc_options = text_split(arena, settings->llc_options, " ")};
}

bool board_fit_to_llvm(Arena *arena, Settings *settings, Compiler *compiler, Error *error) {
  Scope scope = board_scope(arena, settings);
  if (!acceptance_probe(arena, compiler, &scope, error)) return false;
  settings->release = scope.release;
  settings->lacks_old_floats = scope.lacks_old_floats;
  memmove(settings->refused, scope.refused, strlen(scope.refused) + 1);
  return true;
}

// Finds `hash` in a table of cells that lie `stride` bytes apart, or claims a free cell for it.
static long find_or_claim(void *table, size_t stride, size_t count, uint64_t hash, bool claims) {
  enum { MAX_PROBES = 128 };
  hash = hash ? hash : 1;
  for (size_t probe = 0; probe < MAX_PROBES; probe++) {
    size_t slot = (hash_mix(hash) + probe) % count;
    atomic_uint_least64_t *cell = (atomic_uint_least64_t *)((char *)table + slot * stride);
    uint64_t held = *cell;
    if (!held && !claims) return -1;
    if ((!held && atomic_compare_exchange_strong(cell, &held, hash)) || held == hash) return (long)slot;
  }
  return -1;
}

static void count_text(ReasonTally *tallies, size_t count, const char *text) {
  long slot = find_or_claim(tallies, sizeof *tallies, count, hash_string(text), true);
  if (slot >= 0 && !tallies[slot].count++)
    snprintf(tallies[slot].text, sizeof tallies[slot].text, "%.*s", (int)strcspn(text, "\n"), text);
}

void board_count_change(Board *board, StringList mnemonics) {
  board->changed += mnemonics.count != 0;
  FOR_EACH (mnemonic, mnemonics) count_text(board->changes, CHANGE_SLOTS, *mnemonic);
}

void board_count_case(Board *board, const char *cpu, const char *doubt) {
  const Gpu *gpu = gpu_find(cpu);
  board->cases++;
  if (gpu) board->generations[gpu->generation].cases++;
  if (!doubt) return;
  board->inconclusive++;
  if (gpu) board->generations[gpu->generation].inconclusive++;
  count_text(board->reasons, REASON_SLOTS, doubt);
}

void board_report_problem(Board *board, const Error *problem) {
  if (!board->has_problem) board->problem = *problem;
  board->has_problem = board->stop = true;
}

long board_useful_slot(Board *board, uint64_t hash, bool adds) {
  return find_or_claim(board->reached.useful, sizeof(uint64_t), USEFUL_SLOTS, hash, adds);
}
