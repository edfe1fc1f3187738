// Building and splitting strings, in an arena.
#pragma once

#include "support/arena.h"

#include <stdarg.h>

typedef struct {
  Arena *arena;
  char *data;
  size_t length, capacity;
} Text;

void text_add_bytes(Text *text, const char *bytes, size_t length);
void text_add(Text *text, const char *string);
void text_printf(Text *text, const char *format, ...) PRINTF_LIKE(2);
void text_vprintf(Text *text, const char *format, va_list arguments) __attribute__((format(printf, 2, 0)));

// Adds `word` so that a POSIX shell reads it as one word.
void text_add_shell_word(Text *text, const char *word);

static inline const char *text_string(const Text *text) { return text->data ? text->data : ""; }

// Copies the pieces of `string` between any of `separators`, leaving out empty ones.
StringList text_split(Arena *arena, const char *string, const char *separators);
const char *text_join(Arena *arena, StringList pieces, const char *separator);

// The candidate that a mistyped word is most like.
const char *text_nearest(const char *word, StringList candidates);

// "0x" and the hexadecimal digits of `value`.
const char *text_hex(Arena *arena, u128 value);
