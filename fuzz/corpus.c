#include "fuzz/corpus.h"

#include "backend/coverage.h"
#include "fuzz/gen/mutate_ir.h"
#include "support/text.h"

#include <inttypes.h>
#include <unistd.h>

static const char *named_by_contents(Arena *arena, const char *folder, const void *input, size_t size) {
  return arena_printf(arena, "%s/%016" PRIx64, folder, hash_bytes(input, size));
}

bool corpus_add(Arena *arena, const char *folder, const uint8_t *input, size_t size, Error *error) {
  const char *path = named_by_contents(arena, arena_printf(arena, "%s/corpus", folder), input, size);
  return file_exists(path) || file_write(path, input, size, error);
}

void corpus_remove(Arena *arena, const char *folder, const uint8_t *input, size_t size) {
  unlink(named_by_contents(arena, arena_printf(arena, "%s/corpus", folder), input, size));
}

static bool add_seeds(const char *start, CaseList seeds, const atomic_bool *stop, size_t *count,
                      Error *error) {
  Arena arena = {0};
  bool is_well = true;
  FOR_EACH (seed, seeds) {
    if (!is_well || *stop) break;
    arena_reset(&arena);
    InputList inputs = seeds_from_case(&arena, seed);
    FOR_EACH (input, inputs)
      is_well = is_well && file_write(named_by_contents(&arena, start, input->data, input->size), input->data,
                                      input->size, error);
    *count += inputs.count != 0;
  }
  arena_free(&arena);
  return is_well;
}

bool corpus_prepare_start(const Board *board, const char *start, CaseList seeds, uint64_t seed,
                          size_t *seed_count, Error *error) {
  Arena arena = {0};
  const char *corpus = arena_printf(&arena, "%s/corpus", board->settings.folder);
  Scope scope = board_scope(&arena, &board->settings);
  uint8_t fresh[sizeof(InputHeader) + MAX_RECORDS * sizeof(Record)];
  size_t size = mutate_fresh(&(Mutator){.scope = &scope, .rng = {seed}}, fresh, sizeof fresh);
  bool is_well = file_make_folders(corpus, error) && file_make_folders(start, error) &&
                 file_write(named_by_contents(&arena, start, fresh, size), fresh, size, error);
  StringList paths = file_list(&arena, corpus);
  FOR_EACH (path, paths) {
    const char *copy = arena_printf(&arena, "%s%s", start, strrchr(*path, '/'));
    Bytes input;
    if (is_well && link(*path, copy) && !file_exists(copy))
      is_well = file_read(&arena, *path, &input, error) && file_write(copy, input.data, input.size, error);
  }
  arena_free(&arena);
  return is_well && add_seeds(start, seeds, &board->stop, seed_count, error);
}

// ---- What has been reached ----------------------------------------------------------------------------

// An input means another program in a campaign that is narrowed otherwise.
static uint64_t stamp_of(const Settings *settings, uint64_t llvm_identity) {
  return hash_pair(
      hash_pair(llvm_identity, hash_pair(hash_string(settings->cpus), hash_string(settings->llc_options))),
      (uint64_t)sizeof(Reached) << 32 | INPUT_VERSION << 16 | settings->levels << 8 | settings->selectors);
}

void corpus_save_reached(Board *board, uint64_t llvm_identity) {
  Arena arena = {0};
  Text file = {.arena = &arena};
  uint64_t stamp = stamp_of(&board->settings, llvm_identity);
  Bytes blocks = coverage_save(&arena, board->settings.coverage);
  text_add_bytes(&file, (const char *)&stamp, sizeof stamp);
  text_add_bytes(&file, (const char *)&board->reached, sizeof board->reached);
  text_add_bytes(&file, blocks.data, blocks.size);
  file_write(arena_printf(&arena, "%s/coverage.cache", board->settings.folder), file.data, file.length,
             &(Error){0});
  arena_free(&arena);
}

void corpus_restore_reached(Board *board, uint64_t llvm_identity) {
  Arena arena = {0};
  uint64_t stamp = stamp_of(&board->settings, llvm_identity);
  size_t fixed = sizeof stamp + sizeof board->reached;
  Bytes file;
  bool has_corpus = file_list(&arena, arena_printf(&arena, "%s/corpus", board->settings.folder)).count;
  if (has_corpus &&
      file_read(&arena, arena_printf(&arena, "%s/coverage.cache", board->settings.folder), &file,
                &(Error){0}) &&
      file.size >= fixed && !memcmp(file.data, &stamp, sizeof stamp) &&
      coverage_restore(board->settings.coverage, (Bytes){file.data + fixed, file.size - fixed}))
    memcpy((void *)&board->reached, file.data + sizeof stamp, sizeof board->reached);
  arena_free(&arena);
}
