// What the files of the IR parser share: scan.c reads tokens, parse_value.c types and values,
// parse_attribute.c attributes, parse_instr.c instructions, and parse_module.c the rest.
#pragma once

#include "oracle/ir/ir_type.h"

typedef struct {
  uint32_t slot;
  bool is_used;
} IrLocal;

typedef struct {
  Arena *arena;
  const char *at;        // the next token; white space and comments are always behind it
  const char *token_end; // of the last token taken
  const char *problem;   // the first thing not understood, since the caller last cleared it
  unsigned depth;
  IrTypes types;
  IrModule *module;
  Map globals;     // name -> IrGlobal
  Map definitions; // "%type", "#group" or "!node" -> the text after its "="
  Map named_types; // "%type" -> IrType

  IrFunction *function;
  Map locals, blocks;   // name -> IrLocal, IrBlock
  unsigned next_number; // of the next unnamed value
} Parser;

// ---- scan.c ----

void scan_move_to(Parser *parser, const char *position);
void scan_fail(Parser *parser, const char *problem);

// The keyword, number or sigilled name that comes next; empty when it is punctuation.
IrSpan scan_peek_word(const Parser *parser);
IrSpan scan_word(Parser *parser);

// Takes a keyword or a piece of punctuation if it comes next.
bool scan_accept(Parser *parser, const char *token);
void scan_expect(Parser *parser, const char *token);

u128 scan_integer(Parser *parser);

// A string in quotes, with its escapes undone.
const char *scan_string(Parser *parser);

// Skips one token, or one whole group in brackets.
void scan_skip(Parser *parser);

// Whether the next token is on the same line as the last.
bool scan_on_same_line(const Parser *parser);

static inline size_t span_length(IrSpan span) { return (size_t)(span.end - span.start); }
static inline bool span_is(IrSpan span, const char *word) {
  return *span.start == *word && span_length(span) == strlen(word) && str_after(span.start, word);
}

bool span_in_list(IrSpan word, const char *list);

// A name without its sigil and quotes.
IrSpan span_bare_name(IrSpan name);

// ---- parse_value.c ----

bool parse_starts_type(const Parser *parser);
const IrType *parse_type(Parser *parser);
IrValue parse_value(Parser *parser, const IrType *type);
IrValue parse_typed_value(Parser *parser);
IrLocal *parse_local(Parser *parser, IrSpan name, const IrType *type);

// ---- parse_attribute.c ----

// The flag that a keyword stands for, or 0.
uint32_t parse_flag(IrSpan word);
uint32_t parse_promise(IrSpan word);

// Adds a word to the annotations of the function that is being read.
void parse_note_annotation(Parser *parser, IrSpan word);

// The promises among the attributes of a function or a call.
uint32_t parse_function_promises(const Map *attributes);

// Reads attributes and other keywords up to a type, a value or punctuation.
// Returns the calling convention among them, or "".
const char *parse_attributes(Parser *parser, IrAttributes *attributes);

// Reads one attribute of a function or a call, or a whole group of them, or else skips a token.
void parse_function_attribute(Parser *parser, Map *attributes);

// ---- parse_instr.c ----

IrConvention parse_convention(const char *name);
IrBlock *parse_block_named(Parser *parser, IrSpan name);

// Reads an instruction from its opcode on. A constant expression has its operands in parentheses.
void parse_instruction(Parser *parser, IrInstr *instr, bool is_constant);

// The constants of a metadata node such as !{i32 0, i32 8}. Returns how many there were.
size_t parse_metadata_numbers(Parser *parser, u128 *numbers, size_t capacity);
