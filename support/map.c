#include "support/map.h"

#include "support/hash.h"

struct MapEntry {
  const char *key;
  uint32_t length, hash;
  const void *value;
};

static struct MapEntry *probe(const Map *map, const char *key, size_t length, uint32_t hash) {
  for (size_t at = hash;; at++) {
    struct MapEntry *entry = &map->entries[at & (map->capacity - 1)];
    if (!entry->key) return entry;
    if (entry->hash == hash && entry->length == length && !memcmp(entry->key, key, length)) return entry;
  }
}

static uint32_t hash_key(const char *key, size_t length) {
  return (uint32_t)hash_mix(hash_bytes(key, length));
}

void *map_get(const Map *map, const char *key, size_t length) {
  return map->count ? (void *)probe(map, key, length, hash_key(key, length))->value : NULL;
}

void map_put(Arena *arena, Map *map, const char *key, size_t length, const void *value) {
  if (map->count * 2 >= map->capacity) {
    Map old = *map;
    map->capacity = old.capacity ? old.capacity * 4 : 32;
    map->entries = ARENA_NEW(arena, struct MapEntry, map->capacity);
    for (size_t i = 0; i < old.capacity; i++) {
      const struct MapEntry *moved = &old.entries[i];
      if (moved->key) *probe(map, moved->key, moved->length, moved->hash) = *moved;
    }
  }
  uint32_t hash = hash_key(key, length);
  struct MapEntry *entry = probe(map, key, length, hash);
  map->count += !entry->key;
  *entry = (struct MapEntry){key, (uint32_t)length, hash, value};
}
