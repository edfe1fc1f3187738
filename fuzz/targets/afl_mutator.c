// gcnfuzz-afl-mutator.so: the structure-aware mutator, for AFL_CUSTOM_MUTATOR_LIBRARY.
#include "fuzz/board.h"

#include <stdlib.h>

typedef struct {
  Arena arena;
  Scope scope;
  Mutator mutator;
  uint8_t buffer[MAX_INPUT_SIZE];
} State;

void *afl_custom_init(void *afl, unsigned seed) {
  (void)afl;
  State *state = calloc(1, sizeof *state);
  const Board *board = board_inherit();
  if (!state) return NULL;
  // By itself it knows of no LLVM, and the target puts right a choice that its own lacks.
  state->scope = board ? board_scope(&state->arena, &board->settings) : (Scope){.release = INT_MAX};
  state->mutator = (Mutator){
      &state->scope, board ? &board->reached.steering : NULL, {seed}, board && board->settings.is_blind};
  return state;
}

// A case takes milliseconds, so AFL++'s hundreds of mutations for each entry would never get round the queue.
unsigned afl_custom_fuzz_count(void *data, const uint8_t *input, size_t size) {
  (void)data, (void)input, (void)size;
  return 4;
}

size_t afl_custom_fuzz(void *data, const uint8_t *input, size_t size, uint8_t **output, const uint8_t *other,
                       size_t other_size, size_t max_size) {
  State *state = data;
  size_t capacity = MIN(max_size, sizeof state->buffer);
  size = MIN(size, capacity);
  *output = memcpy(state->buffer, input, size);
  return other && rng_one_in(&state->mutator.rng, 2)
             ? mutate_cross(&state->mutator, state->buffer, size, other, other_size, capacity)
             : mutate_input(&state->mutator, state->buffer, size, capacity);
}

void afl_custom_deinit(void *data) {
  arena_free(&((State *)data)->arena);
  free(data);
}
