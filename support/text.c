#include "support/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>

static void reserve(Text *text, size_t more) {
  if (text->length + more < text->capacity) return;
  text->capacity = MAX((size_t)256, (text->length + more) * 2);
  char *grown = arena_alloc(text->arena, text->capacity);
  if (text->data) memcpy(grown, text->data, text->length);
  text->data = grown;
}

void text_add_bytes(Text *text, const char *bytes, size_t length) {
  reserve(text, length);
  memcpy(text->data + text->length, bytes, length);
  text->length += length;
  text->data[text->length] = 0;
}

void text_add(Text *text, const char *string) { text_add_bytes(text, string, strlen(string)); }

void text_vprintf(Text *text, const char *format, va_list arguments) {
  va_list again;
  va_copy(again, arguments);
  reserve(text, 128);
  size_t room = text->capacity - text->length;
  size_t length = (size_t)vsnprintf(text->data + text->length, room, format, arguments);
  if (length >= room) {
    reserve(text, length);
    vsnprintf(text->data + text->length, length + 1, format, again);
  }
  va_end(again);
  text->length += length;
}

void text_printf(Text *text, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  text_vprintf(text, format, arguments);
  va_end(arguments);
}

void text_add_shell_word(Text *text, const char *word) {
  static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-+=_.,:/@";
  if (*word && !word[strspn(word, plain)]) {
    text_add(text, word);
    return;
  }
  text_add(text, "'");
  for (; *word; word++) {
    if (*word == '\'')
      text_add(text, "'\\''");
    else
      text_add_bytes(text, word, 1);
  }
  text_add(text, "'");
}

StringList text_split(Arena *arena, const char *string, const char *separators) {
  StringList pieces = {0};
  while (*(string += strspn(string, separators))) {
    size_t length = strcspn(string, separators);
    VEC_PUSH(arena, pieces, arena_strndup(arena, string, length));
    string += length;
  }
  return pieces;
}

const char *text_join(Arena *arena, StringList pieces, const char *separator) {
  Text joined = {.arena = arena};
  FOR_EACH (piece, pieces) {
    if (piece != pieces.at) text_add(&joined, separator);
    text_add(&joined, *piece);
  }
  return text_string(&joined);
}

const char *text_hex(Arena *arena, u128 value) {
  uint64_t high = (uint64_t)(value >> 64), low = (uint64_t)value;
  return high ? arena_printf(arena, "0x%" PRIx64 "%016" PRIx64, high, low)
              : arena_printf(arena, "0x%" PRIx64, low);
}

// The edit distance, in which swapping two neighbours is one edit and case does not count.
static size_t distance_between(const char *a, const char *b) {
  enum { LONGEST = 40 };
  size_t rows = MIN(strlen(a), (size_t)LONGEST), columns = MIN(strlen(b), (size_t)LONGEST),
         cost[LONGEST + 1][LONGEST + 1];
  for (size_t i = 0; i <= rows; i++) {
    for (size_t j = 0; j <= columns; j++) {
      cost[i][j] = i + j;
      if (i && j)
        cost[i][j] =
            MIN(MIN(cost[i - 1][j], cost[i][j - 1]) + 1,
                cost[i - 1][j - 1] + (tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1])));
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        cost[i][j] = MIN(cost[i][j], cost[i - 2][j - 2] + 1);
    }
  }
  return cost[rows][columns];
}

const char *text_nearest(const char *word, StringList candidates) {
  const char *nearest = "";
  FOR_EACH (candidate, candidates)
    if (!*nearest || distance_between(word, *candidate) < distance_between(word, nearest))
      nearest = *candidate;
  return nearest;
}
