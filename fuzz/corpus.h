// A campaign's inputs on disk: DIR/corpus, and what an engine starts from.
#pragma once

#include "fuzz/board.h"

bool corpus_add(Arena *arena, const char *folder, const uint8_t *input, size_t size, Error *error);
void corpus_remove(Arena *arena, const char *folder, const uint8_t *input, size_t size);

// Fills `start` with the corpus, one fresh input, and the seeds.
bool corpus_prepare_start(const Board *board, const char *start, CaseList seeds, uint64_t seed,
                          size_t *seed_count, Error *error);

// What has been reached is saved with the identity of the LLVM, so that a campaign that resumes on the same
// one need not replay its corpus. Failing either way only costs time.
void corpus_save_reached(Board *board, uint64_t llvm_identity);
void corpus_restore_reached(Board *board, uint64_t llvm_identity);
