#include "support/arena.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum {
  FIRST_BLOCK_SIZE = 1 << 16,
  LARGEST_KEPT_BLOCK = 1 << 25,
  MOST_REUSES = 128, // of a block, or an arena would stay as large as its largest use has made it
  ALIGNMENT = 16,
};

struct ArenaBlock {
  struct ArenaBlock *older;
  size_t size;
  unsigned reuses;
  _Alignas(ALIGNMENT) char bytes[];
};

static void *take(Arena *arena, size_t size) {
  size = align_up(size, ALIGNMENT);
  if (!arena->block || size > arena->block->size - arena->used) {
    size_t grown = arena->block ? MIN(arena->block->size * 2, (size_t)LARGEST_KEPT_BLOCK) : FIRST_BLOCK_SIZE;
    size_t capacity = MAX(grown, size);
    struct ArenaBlock *block = malloc(sizeof *block + capacity);
    if (!block) {
      fputs("gcnfuzz: out of memory\n", stderr);
      exit(2);
    }
    *block = (struct ArenaBlock){arena->block, capacity};
    *arena = (Arena){block, 0};
  }
  arena->used += size;
  return arena->block->bytes + arena->used - size;
}

void *arena_alloc(Arena *arena, size_t size) { return memset(take(arena, size), 0, size); }

void *arena_copy(Arena *arena, const void *data, size_t size) {
  void *copy = take(arena, size);
  return size ? memcpy(copy, data, size) : copy;
}

char *arena_strndup(Arena *arena, const char *text, size_t length) {
  char *copy = take(arena, length + 1);
  if (length) memcpy(copy, text, length);
  copy[length] = 0;
  return copy;
}

char *arena_strdup(Arena *arena, const char *text) { return arena_strndup(arena, text, strlen(text)); }

char *arena_printf(Arena *arena, const char *format, ...) {
  char small[256];
  va_list arguments;
  va_start(arguments, format);
  size_t length = (size_t)vsnprintf(small, sizeof small, format, arguments);
  va_end(arguments);
  if (length < sizeof small) return arena_strndup(arena, small, length);
  char *text = take(arena, length + 1);
  va_start(arguments, format);
  vsnprintf(text, length + 1, format, arguments);
  va_end(arguments);
  return text;
}

void *arena_grow(Arena *arena, void *elements, size_t *capacity, size_t element_size) {
  size_t old_size = *capacity * element_size;
  *capacity = *capacity ? *capacity * 2 : 4;
  void *grown = take(arena, *capacity * element_size);
  return old_size ? memcpy(grown, elements, old_size) : grown;
}

void arena_reset(Arena *arena) {
  struct ArenaBlock *kept = arena->block;
  if (!kept || kept->size > LARGEST_KEPT_BLOCK || kept->reuses++ == MOST_REUSES) {
    arena_free(arena);
    return;
  }
  arena->block = kept->older;
  arena_free(arena);
  kept->older = NULL;
  arena->block = kept;
}

void arena_free(Arena *arena) {
  for (struct ArenaBlock *block = arena->block, *older; block; block = older) {
    older = block->older;
    free(block);
  }
  *arena = (Arena){0};
}
