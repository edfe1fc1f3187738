// A hash table from strings to pointers, in an arena. It keeps the key's address, not a copy.
#pragma once

#include "support/arena.h"

typedef struct {
  struct MapEntry *entries;
  size_t count, capacity;
} Map;

void *map_get(const Map *map, const char *key, size_t length);
void map_put(Arena *arena, Map *map, const char *key, size_t length, const void *value);

static inline void *map_find(const Map *map, const char *key) { return map_get(map, key, strlen(key)); }
static inline void map_set(Arena *arena, Map *map, const char *key, const void *value) {
  map_put(arena, map, key, strlen(key), value);
}
