#include "oracle/launch/variants.h"

// A value that real code gets by a hair is reached by nearly half of the random variants, so missing it with
// all of them has odds of about one in ten million.
enum { VARIANT_COUNT = 32 };

typedef struct Variants {
  unsigned made;
  Memory differing;  // its bytes that are set
  CellBits *results; // for each thread and cell, the bytes that differ
  bool has_other_path, has_undefined;
} Variants;

static bool is_written(const Page *page, unsigned at) {
  return page && (page->tag[at] & ~BYTE_INVARIANT) > BYTE_INPUT;
}

// Marks the bytes that `one` has written, and `other` has not or has differently.
static void mark_differences(Variants *variants, const Memory *one, const Memory *other) {
  FOR_EACH (entry, one->pages) {
    if (ref_is_placed((*entry)->start)) continue;
    const Page *page = *entry, *theirs = memory_find_page(other, page->start);
    for (unsigned at = page_next_set(page, 0); at < PAGE_BYTES; at = page_next_set(page, at + 1))
      if (is_written(page, at) &&
          (!theirs || theirs->tag[at] != page->tag[at] || theirs->data[at] != page->data[at]))
        memory_page(&variants->differing, page->start)->tag[at] = 1;
  }
}

static u128 differing_bytes(Cell a, Cell b) {
  u128 bytes = 0;
  for (u128 byte = 0xff; byte; byte <<= 8) bytes |= a.state != b.state || (a.bits ^ b.bits) & byte ? byte : 0;
  return bytes;
}

static Variants *variants_of(Trial *trial) {
  if (!trial->variants) {
    size_t cells = trial->program->function->result->cells * dispatch_threads(&trial->dispatch);
    Variants fresh = {1, {.arena = trial->arena}, ARENA_NEW(trial->arena, CellBits, cells), false, false};
    trial->variants = arena_copy(trial->arena, &fresh, sizeof fresh);
  }
  return trial->variants;
}

// Returns false when there is none left to run.
static bool run_another(Trial *trial) {
  static Arena scratch;
  Variants *variants = variants_of(trial);
  if (!trial->ref->latitude.was_used || variants->made == VARIANT_COUNT) return false;
  arena_reset(&scratch);
  RefSetup setup = *trial->setup;
  setup.variant = variants->made++;
  setup.notes_authors = false;
  setup.noted_thread = 0;
  setup.initial =
      &(Memory){.arena = &scratch, .below = &trial->initial, .junk_seed = trial->initial.junk_seed};
  const RefRun *run = ref_run(&scratch, &setup);
  trial->effort += run->steps;
  variants->has_undefined |= run->status != REF_FINISHED;
  variants->has_other_path |= run->path != trial->ref->path || variants->has_undefined;
  if (run->status != REF_FINISHED) return true;
  mark_differences(variants, &run->memory, &trial->ref->memory);
  if (run->path != trial->ref->path) mark_differences(variants, &trial->ref->memory, &run->memory);
  size_t cells = trial->program->function->result->cells;
  for (unsigned thread = 0; thread < dispatch_threads(&trial->dispatch); thread++) {
    const Cell *ours = trial->ref->threads[thread].result, *theirs = run->threads[thread].result;
    for (size_t i = 0; ours && theirs && i < cells; i++)
      variants->results[thread * cells + i] |= differing_bytes(ours[i], theirs[i]);
  }
  return true;
}

bool variants_differ_at(Trial *trial, uint64_t location) {
  do {
    const Page *page = memory_find_page(&variants_of(trial)->differing, location);
    if (page && page->tag[location % PAGE_BYTES]) return true;
  } while (run_another(trial));
  return false;
}

bool variants_differ_in_result(Trial *trial, unsigned thread, unsigned cell, u128 bits) {
  const CellBits *differing =
      &variants_of(trial)->results[thread * trial->program->function->result->cells + cell];
  while (bits & ~*differing && run_another(trial)) {
  }
  return !(bits & ~*differing);
}

bool variants_take_other_path(Trial *trial) {
  while (!variants_of(trial)->has_other_path && run_another(trial)) {
  }
  return trial->variants->has_other_path;
}

bool variants_met_undefined(const Trial *trial) { return trial->variants && trial->variants->has_undefined; }
