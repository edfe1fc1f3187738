#include "oracle/ir/parser.h"

#include <ctype.h>
#include <stdlib.h>

uint32_t parse_flag(IrSpan word) {
  static const char *const keywords[] = {
#define KEYWORD(name, keyword) keyword,
      IR_FLAGS(KEYWORD)
#undef KEYWORD
  };
  FOR_ARRAY (keyword, keywords)
    if (span_is(word, *keyword)) return 1u << (keyword - keywords);
  return 0;
}

static const struct {
  const char *keyword;
  uint32_t promises;
} promises[] = {
    {"nonnull", PROMISE_NOT_NULL},         {"!nonnull", PROMISE_NOT_NULL},
    {"returned", PROMISE_RETURNED},        {"readonly", PROMISE_NO_WRITES},
    {"writeonly", PROMISE_NO_READS},       {"readnone", PROMISE_NO_READS | PROMISE_NO_WRITES},
    {"noreturn", PROMISE_NO_RETURN},       {"norecurse", PROMISE_NO_RECURSION},
    {"dereferenceable", PROMISE_NOT_NULL}, {"!dereferenceable", PROMISE_NOT_NULL},
};

uint32_t parse_promise(IrSpan word) {
  FOR_ARRAY (row, promises)
    if (span_is(word, row->keyword)) return row->promises;
  return 0;
}

void parse_note_annotation(Parser *parser, IrSpan word) {
  bool is_name = *word.start == '"' || isalpha((unsigned char)word.start[*word.start == '!']);
  if (parser->function && is_name && !parse_flag(word))
    VEC_PUSH(parser->arena, parser->function->annotations, word);
}

uint32_t parse_function_promises(const Map *attributes) {
  const char *memory = map_find(attributes, "memory");
  uint32_t found = !memory ? 0
                           : (strstr(memory, "read") ? 0 : PROMISE_NO_READS) |
                                 (strstr(memory, "write") ? 0 : PROMISE_NO_WRITES);
  FOR_ARRAY (row, promises) found |= map_find(attributes, row->keyword) ? row->promises : 0;
  return found;
}

static unsigned parse_float_classes(Parser *parser) {
  static const struct {
    const char *name;
    unsigned mask;
  } classes[] = {
      {"all", 0x3ff},  {"nan", 0x3},    {"snan", 0x1},   {"qnan", 0x2},    {"inf", 0x204}, {"ninf", 0x4},
      {"pinf", 0x200}, {"norm", 0x108}, {"nnorm", 0x8},  {"pnorm", 0x100}, {"sub", 0x90},  {"nsub", 0x10},
      {"psub", 0x80},  {"zero", 0x60},  {"nzero", 0x20}, {"pzero", 0x40},
  };
  unsigned mask = 0;
  while (!parser->problem && *parser->at != ')') {
    IrSpan word = scan_word(parser);
    mask |= (unsigned)strtoul(word.start, NULL, 10);
    FOR_ARRAY (row, classes) mask |= span_is(word, row->name) ? row->mask : 0;
  }
  return mask;
}

static void parse_attribute_argument(Parser *parser, IrSpan word, IrAttributes *attributes) {
  const char *open = parser->token_end;
  scan_expect(parser, "(");
  if (span_is(word, "range")) {
    u128 mask = mask128(parse_type(parser)->bits);
    attributes->has_range = true;
    attributes->range_start = scan_integer(parser) & mask;
    scan_expect(parser, ",");
    attributes->range_end = scan_integer(parser) & mask;
  } else if (span_is(word, "align")) {
    attributes->alignment = attributes->value_alignment = (uint64_t)scan_integer(parser);
  } else if (span_is(word, "nofpclass")) {
    attributes->excluded_classes = parse_float_classes(parser);
  } else if (parse_flag(word) & (IR_BYVAL | IR_BYREF | IR_SRET)) {
    attributes->pointee = parse_type(parser);
  }
  scan_move_to(parser, open);
  scan_skip(parser);
}

const char *parse_attributes(Parser *parser, IrAttributes *attributes) {
  static const char values[] =
      "true false null undef poison zeroinitializer splat none asm getelementptr bitcast "
      "addrspacecast inttoptr ptrtoint trunc zext sext add sub mul shl xor and or icmp select";
  const char *convention = "";
  while (!parser->problem && (islower((unsigned char)*parser->at) || *parser->at == '"') &&
         !parse_starts_type(parser)) {
    IrSpan word = scan_peek_word(parser);
    if (span_in_list(word, values) || str_after(word.start, "c\"") || str_after(word.start, "u0x") ||
        str_after(word.start, "f0x"))
      break;
    scan_word(parser);
    attributes->flags |= parse_flag(word);
    attributes->promises |= parse_promise(word);
    if (*parser->at == '(')
      parse_attribute_argument(parser, word, attributes);
    else if (span_is(word, "align"))
      attributes->alignment = attributes->value_alignment = (uint64_t)scan_integer(parser);
    else if (scan_accept(parser, "="))
      scan_word(parser);
    else if (span_is(word, "cc"))
      word.end = scan_word(parser).end;
    if (str_after(word.start, "amdgpu_") || str_after(word.start, "spir_") || str_after(word.start, "cc") ||
        str_after(word.end - 2, "cc"))
      convention = arena_strndup(parser->arena, word.start, span_length(word));
    else
      parse_note_annotation(parser, word);
  }
  return convention;
}

static void parse_one_attribute(Parser *parser, Map *attributes) {
  IrSpan name = span_bare_name(scan_peek_word(parser)), value = {0};
  parse_note_annotation(parser, scan_peek_word(parser));
  scan_skip(parser);
  if (scan_accept(parser, "=") || (*parser->at == '"' && span_in_list(name, "section partition gc"))) {
    value = span_bare_name(scan_peek_word(parser));
    scan_skip(parser);
  } else if (*parser->at == '(') {
    value.start = parser->at + 1;
    scan_skip(parser);
    value.end = MAX(value.start, parser->token_end - 1);
  }
  map_put(parser->arena, attributes, name.start, span_length(name), span_text(parser->arena, value));
}

void parse_function_attribute(Parser *parser, Map *attributes) {
  IrSpan word = scan_peek_word(parser);
  const char *group =
      *word.start == '#' ? map_get(&parser->definitions, word.start, span_length(word)) : NULL;
  if (!group) return parse_one_attribute(parser, attributes);
  scan_move_to(parser, group + (*group == '{'));
  while (*parser->at && *parser->at != '}') parse_one_attribute(parser, attributes);
  scan_move_to(parser, word.end);
}
