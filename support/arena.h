// Bump allocation. All that belongs to one case lives in one arena and goes away with it.
#pragma once

#include "support/base.h"

typedef struct {
  struct ArenaBlock *block;
  size_t used; // bytes taken from the newest block
} Arena;

// Returns zeroed memory. Running out of memory ends the process.
void *arena_alloc(Arena *arena, size_t size) __attribute__((returns_nonnull));
void *arena_copy(Arena *arena, const void *data, size_t size) __attribute__((returns_nonnull));
char *arena_strndup(Arena *arena, const char *text, size_t length) __attribute__((returns_nonnull));
char *arena_strdup(Arena *arena, const char *text) __attribute__((returns_nonnull));
char *arena_printf(Arena *arena, const char *format, ...) PRINTF_LIKE(2) __attribute__((returns_nonnull));

// Forgets every allocation, but keeps the largest block for the next few uses.
void arena_reset(Arena *arena);
void arena_free(Arena *arena);

#define ARENA_NEW(arena, Type, count) ((Type *)arena_alloc(arena, sizeof(Type) * (count)))

// A growable array in an arena. A push may move the elements.
#define VEC(Type)                                                                                            \
  struct {                                                                                                   \
    Type *at;                                                                                                \
    size_t count, capacity;                                                                                  \
  }

void *arena_grow(Arena *arena, void *elements, size_t *capacity, size_t element_size)
    __attribute__((returns_nonnull));

// Appends one element, given as an expression or a compound literal, and yields its address.
#define VEC_PUSH(arena, vec, ...)                                                                            \
  ({                                                                                                         \
    __typeof__(*(vec).at) pushed_ = (__VA_ARGS__);                                                           \
    if ((vec).count == (vec).capacity)                                                                       \
      (vec).at = (__typeof__((vec).at))arena_grow(arena, (void *)(vec).at, &(vec).capacity, sizeof pushed_); \
    (vec).at[(vec).count] = pushed_;                                                                         \
    &(vec).at[(vec).count++];                                                                                \
  })

#define FOR_EACH(item, vec)                                                                                  \
  for (__typeof__(&*(vec).at) item = (vec).at; item && item < (vec).at + (vec).count; item++)

typedef VEC(const char *) StringList;
