// Types and one-line helpers that every folder uses.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef unsigned __int128 u128;
typedef __int128 i128;

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

// Visits each element of an array through the pointer `item`.
#define FOR_ARRAY(item, array)                                                                               \
  for (__typeof__(&(array)[0]) item = (array); item < (array) + COUNT_OF(array); item++)

static inline bool str_equal(const char *a, const char *b) { return strcmp(a, b) == 0; }

// Returns what follows `prefix` in `text`, or NULL when `text` does not start with it.
static inline const char *str_after(const char *text, const char *prefix) {
  size_t length = strlen(prefix);
  return strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

static inline bool str_ends_with(const char *text, const char *suffix) {
  size_t length = strlen(text), tail = strlen(suffix);
  return length >= tail && str_equal(text + length - tail, suffix);
}

// Whether `word` is one of the space-separated words of `list`.
static inline bool str_in_list(const char *word, const char *list) {
  size_t length = strlen(word);
  for (const char *at = list; length && (at = strstr(at, word)); at++)
    if ((at == list || at[-1] == ' ') && (at[length] == ' ' || !at[length])) return true;
  return false;
}

// The position of `word` among `words`, or -1.
static inline int str_index(const char *word, const char *const *words, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (str_equal(word, words[i])) return (int)i;
  return -1;
}

static inline uint64_t align_up(uint64_t value, uint64_t alignment) {
  return (value + alignment - 1) / alignment * alignment;
}

static inline u128 mask128(unsigned bits) { return bits >= 128 ? ~(u128)0 : ((u128)1 << bits) - 1; }
static inline uint64_t mask64(unsigned bits) { return bits >= 64 ? ~0ull : (1ull << bits) - 1; }

// `bits` is at least 1.
static inline i128 sext128(u128 value, unsigned bits) {
  return (i128)(value << (128 - bits)) >> (128 - bits);
}
static inline int64_t sext64(uint64_t value, unsigned bits) {
  unsigned spare = (64 - bits) % 64;
  return (int64_t)(value << spare) >> spare;
}

// The same, where a word that ends in "*" is a prefix.
static inline bool str_in_patterns(const char *name, const char *members) {
  for (const char *member = members; *member; member += strspn(member, " ")) {
    size_t length = strcspn(member, " *");
    if (strncmp(name, member, length) == 0 && (member[length] == '*' || !name[length])) return true;
    member += strcspn(member, " ");
  }
  return false;
}
