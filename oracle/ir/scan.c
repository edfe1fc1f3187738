#include "oracle/ir/parser.h"

#include <ctype.h>
#include <stdlib.h>

static bool is_word_character(char c) {
  return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || (c >= 'A' && c <= 'Z') || c == '_' || c == '.' ||
         c == '-' || c == '$' || c == '+';
}

void scan_move_to(Parser *parser, const char *position) {
  parser->token_end = position;
  for (;; position++) {
    if (*position == ';') position = strchrnul(position, '\n');
    if (*position != ' ' && *position != '\n' && *position != '\t' && *position != '\r') break;
  }
  parser->at = position;
}

void scan_fail(Parser *parser, const char *problem) {
  if (!parser->problem) parser->problem = problem;
}

IrSpan scan_peek_word(const Parser *parser) {
  const char *end = parser->at;
  if (*end == '%' || *end == '@' || *end == '!' || *end == '#' || (*end == 'c' && end[1] == '"')) end++;
  if (*end == '"') {
    end = strchrnul(end + 1, '"');
    return (IrSpan){parser->at, end + (*end == '"')};
  }
  while (is_word_character(*end)) end++;
  return (IrSpan){parser->at, end};
}

IrSpan scan_word(Parser *parser) {
  IrSpan word = scan_peek_word(parser);
  if (word.start == word.end)
    scan_fail(parser, "syntax");
  else
    scan_move_to(parser, word.end);
  return word;
}

bool scan_accept(Parser *parser, const char *token) {
  const char *end = *parser->at == *token ? str_after(parser->at, token) : NULL;
  if (!end || (is_word_character(end[-1]) && (is_word_character(*end) || *end == ':'))) return false;
  scan_move_to(parser, end);
  return true;
}

void scan_expect(Parser *parser, const char *token) {
  if (!scan_accept(parser, token)) scan_fail(parser, "syntax");
}

const char *scan_string(Parser *parser) {
  if (*parser->at != '"') return scan_fail(parser, "syntax"), "";
  IrSpan quoted = scan_word(parser);
  char *string = arena_alloc(parser->arena, span_length(quoted)), *end = string;
  for (const char *at = quoted.start + 1; at < quoted.end - 1; at++) {
    bool is_code = *at == '\\' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2]);
    *end++ = is_code ? (char)strtol((char[]){at[1], at[2], 0}, NULL, 16) : *at;
    at += is_code ? 2 : *at == '\\' && at[1] == '\\';
  }
  return string;
}

u128 scan_integer(Parser *parser) {
  IrSpan word = scan_word(parser);
  const char *digit = word.start + (*word.start == '-');
  bool is_hexadecimal = str_after(digit, "u0x");
  u128 value = 0;
  for (digit += is_hexadecimal ? 3 : 0; digit < word.end; digit++) {
    unsigned number = *digit <= '9' ? (unsigned)(*digit - '0') : (unsigned)((*digit | 0x20) - 'a' + 10);
    if (number >= (is_hexadecimal ? 16 : 10)) scan_fail(parser, "syntax");
    value = value * (is_hexadecimal ? 16 : 10) + number;
  }
  return *word.start == '-' ? -value : value;
}

void scan_skip(Parser *parser) {
  int open = 0;
  do {
    IrSpan word = scan_peek_word(parser);
    char first = *parser->at;
    if (!first) return;
    open += (strchr("([{<", first) != NULL) - (strchr(")]}>", first) != NULL);
    scan_move_to(parser, word.end + (word.start == word.end));
  } while (open > 0);
}

bool scan_on_same_line(const Parser *parser) {
  return *parser->at && !memchr(parser->token_end, '\n', (size_t)(parser->at - parser->token_end));
}

IrSpan span_bare_name(IrSpan name) {
  if (name.start < name.end && (*name.start == '%' || *name.start == '@')) name.start++;
  return span_length(name) >= 2 && *name.start == '"' ? (IrSpan){name.start + 1, name.end - 1} : name;
}

bool span_in_list(IrSpan word, const char *list) {
  char copy[32];
  if (span_length(word) >= sizeof copy) return false;
  *(char *)mempcpy(copy, word.start, span_length(word)) = 0;
  return str_in_list(copy, list);
}

const char *span_text(Arena *arena, IrSpan span) {
  return span.start ? arena_strndup(arena, span.start, (size_t)(span.end - span.start)) : "";
}
