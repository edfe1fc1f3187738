#include "oracle/ir/parser.h"

#include <ctype.h>
#include <stdlib.h>

enum { MAX_NESTING = 200, MAX_REMEMBERED_CONSTANTS = 256 };

// ---- Types --------------------------------------------------------------------------------------------

static const char other_types[] =
    "label metadata token fp128 x86_fp80 ppc_fp128 x86_mmx x86_amx opaque target";

bool parse_starts_type(const Parser *parser) {
  const char *at = parser->at;
  if (*at == '<' || *at == '[' || *at == '{' || *at == '%' || (*at == 'i' && isdigit((unsigned char)at[1])))
    return true;
  IrSpan word = scan_peek_word(parser);
  return span_in_list(word, "ptr void half bfloat float double") || span_in_list(word, other_types);
}

static AddressSpace parse_address_space(Parser *parser) {
  if (!scan_accept(parser, "addrspace")) return SPACE_FLAT;
  scan_expect(parser, "(");
  AddressSpace space = (AddressSpace)scan_integer(parser);
  scan_expect(parser, ")");
  return space;
}

static const IrType *parse_struct_type(Parser *parser, bool packed) {
  VEC(const IrType *) fields = {0};
  while (!parser->problem && !scan_accept(parser, "}")) {
    VEC_PUSH(parser->arena, fields, parse_type(parser));
    scan_accept(parser, ",");
  }
  if (packed) scan_expect(parser, ">");
  return ir_type_struct(&parser->types, fields.at, fields.count, packed);
}

static const IrType *parse_sequence_type(Parser *parser, bool is_vector) {
  uint64_t count = (uint64_t)scan_integer(parser);
  scan_expect(parser, "x");
  const IrType *element = parse_type(parser);
  scan_expect(parser, is_vector ? ">" : "]");
  return (is_vector ? ir_type_vector : ir_type_array)(&parser->types, element, count);
}

static const IrType *resolve_named_type(Parser *parser, IrSpan name) {
  const IrType *type = map_get(&parser->named_types, name.start, span_length(name));
  if (type) return type;
  // A type can mention itself only behind a typed pointer, where this stand-in does no harm.
  type = ir_type_other(&parser->types, "opaque");
  map_put(parser->arena, &parser->named_types, name.start, span_length(name), type);
  const char *definition = map_get(&parser->definitions, name.start, span_length(name));
  if (!definition) return type;
  scan_move_to(parser, definition);
  scan_expect(parser, "type");
  type = parse_type(parser);
  scan_move_to(parser, name.end);
  map_put(parser->arena, &parser->named_types, name.start, span_length(name), type);
  return type;
}

// Where a type belongs, this may also be a flag that a later LLVM has added.
static void fail_at_word(Parser *parser, IrSpan word) {
  scan_fail(parser, arena_printf(parser->arena, "the unknown word %.40s", span_text(parser->arena, word)));
}

static const IrType *parse_base_type(Parser *parser) {
  IrTypes *types = &parser->types;
  if (scan_accept(parser, "<"))
    return scan_accept(parser, "{") ? parse_struct_type(parser, true) : parse_sequence_type(parser, true);
  if (scan_accept(parser, "[")) return parse_sequence_type(parser, false);
  if (scan_accept(parser, "{")) return parse_struct_type(parser, false);
  IrSpan word = scan_word(parser);
  if (*word.start == 'i' && isdigit((unsigned char)word.start[1]))
    return ir_type_int(types, (unsigned)strtoul(word.start + 1, NULL, 10));
  if (*word.start == '%') return resolve_named_type(parser, word);
  if (span_is(word, "ptr")) return ir_type_pointer(types, parse_address_space(parser));
  if (span_is(word, "void")) return ir_type_void(types);
  for (FloatFormat format = FLOAT_HALF; format <= FLOAT_DOUBLE; format++)
    if (span_is(word, ir_float_names[format])) return ir_type_float(types, format);
  if (!span_in_list(word, other_types)) fail_at_word(parser, word);
  return ir_type_other(types, arena_strndup(parser->arena, word.start, span_length(word)));
}

const IrType *parse_type(Parser *parser) {
  if (parser->depth >= MAX_NESTING) return scan_fail(parser, "deep nesting"), ir_type_void(&parser->types);
  parser->depth++;
  const IrType *type = parse_base_type(parser);
  while (!parser->problem) {
    // A function type counts as its result, which is all that a call needs of it.
    if (*parser->at == '(') {
      scan_skip(parser);
      continue;
    }
    if (*parser->at != '*' && !str_after(parser->at, "addrspace(")) break;
    Parser before = *parser;
    AddressSpace space = parse_address_space(parser);
    if (!scan_accept(parser, "*")) {
      scan_move_to(parser, before.token_end);
      break;
    }
    type = ir_type_pointer(&parser->types, space);
  }
  parser->depth--;
  return type;
}

// ---- Values -------------------------------------------------------------------------------------------

IrLocal *parse_local(Parser *parser, IrSpan name, const IrType *type) {
  name = span_bare_name(name);
  // The type is part of the key, so that even ill-typed text cannot reach outside a frame.
  char key[128];
  size_t length = span_length(name) + sizeof type->cells;
  char *bytes = length <= sizeof key ? key : arena_alloc(parser->arena, length);
  memcpy(mempcpy(bytes, name.start, span_length(name)), &type->cells, sizeof type->cells);
  IrLocal *local = map_get(&parser->locals, bytes, length);
  if (local) return local;
  local = ARENA_NEW(parser->arena, IrLocal, 1);
  local->slot = parser->function->cells;
  if (type->leaves) parser->function->cells += (uint32_t)type->cells;
  map_put(parser->arena, &parser->locals, arena_copy(parser->arena, bytes, length), length, local);
  return local;
}

static Cell float_cell(FloatFormat format, uint64_t bits) {
  // LLVM folds the usual NaN into one that an operation makes, whose sign is the hardware's choice.
  return (Cell){bits,
                bits == (float_infinity(format) | float_quiet_bit(format)) ? CELL_ANY_NAN : CELL_DEFINED};
}

// The bits of a double, which is how releases up to 22 give a float too.
static Cell float_from_double_bits(FloatFormat format, uint64_t bits) {
  if (!(float_class(FLOAT_DOUBLE, bits) & FLOAT_NAN))
    return cell_of(float_encode(format, float_decode(FLOAT_DOUBLE, bits)));
  uint64_t payload = (bits & mask64(52)) >> (52 - float_layouts[format].fraction_bits);
  return float_cell(format, (bits >> 63 ? float_sign_bit(format) : 0) | float_infinity(format) | payload);
}

// +inf, -qnan, +nan(0x1) or +snan(0x1). The payload is without the quiet bit.
static Cell parse_named_float(Parser *parser, FloatFormat format, IrSpan word) {
  IrSpan name = {word.start + 1, word.end};
  uint64_t quiet = float_quiet_bit(format),
           bits = (*word.start == '-' ? float_sign_bit(format) : 0) | float_infinity(format);
  if (!span_in_list(name, "inf qnan nan snan")) fail_at_word(parser, word);
  if (span_in_list(name, "qnan nan")) bits |= quiet;
  if (span_in_list(name, "nan snan")) {
    scan_expect(parser, "(");
    bits |= strtoull(scan_word(parser).start, NULL, 16) & (quiet - 1);
    scan_expect(parser, ")");
  }
  return float_cell(format, bits);
}

static Cell parse_float(Parser *parser, FloatFormat format) {
  IrSpan word = scan_word(parser);
  const char *digits = str_after(word.start, "f0x");
  if (digits) return float_cell(format, strtoull(digits, NULL, 16) & (2 * float_sign_bit(format) - 1));
  if (!isdigit((unsigned char)word.start[*word.start == '-' || *word.start == '+']))
    return parse_named_float(parser, format, word);
  if (!(digits = str_after(word.start, "0x")) || memchr(word.start, '.', span_length(word)))
    return cell_of(
        float_encode(format, format == FLOAT_SINGLE ? strtof(word.start, NULL) : strtod(word.start, NULL)));
  if (*digits == 'H' || *digits == 'R') return cell_of(strtoull(digits + 1, NULL, 16) & 0xffff);
  return float_from_double_bits(format, strtoull(digits, NULL, 16));
}

static void parse_string(Parser *parser, const IrType *type, Cell *cells) {
  IrSpan word = scan_word(parser);
  const char *at = word.start + 2;
  for (uint64_t i = 0; i < type->cells && at < word.end - 1; i++) {
    bool is_hex = *at == '\\' && at[1] != '\\' && at + 2 < word.end;
    cells[i] = cell_of(is_hex ? strtoul((char[]){at[1], at[2], 0}, NULL, 16) : (uint8_t)*at);
    at += is_hex ? 3 : *at == '\\' ? 2 : 1;
  }
}

static void parse_nested_constant(Parser *parser, const IrType *type, Cell *cells);

static void parse_aggregate(Parser *parser, const IrType *type, Cell *cells) {
  bool packed = scan_accept(parser, "<{");
  if (!packed) scan_move_to(parser, parser->at + 1);
  uint64_t filled = 0;
  for (uint64_t i = 0; i < type->count && !parser->problem; i++) {
    const IrType *part = parse_type(parser);
    if (!part->leaves || filled + part->cells > type->cells) return scan_fail(parser, "syntax");
    parse_nested_constant(parser, part, cells + filled);
    filled += part->cells;
    scan_accept(parser, ",");
  }
  scan_expect(parser, type->kind == TYPE_VECTOR ? ">" : type->kind == TYPE_ARRAY ? "]" : "}");
  if (packed) scan_expect(parser, ">");
}

static void fill(Cell *cells, const IrType *type, Cell value) {
  for (uint64_t i = 0; i < type->cells; i++) cells[i] = value;
}

static void parse_expression(Parser *parser, const IrType *type, Cell *cells) {
  IrInstr instr = {0};
  parse_instruction(parser, &instr, true);
  bool is_foldable = instr.opcode != OP_UNSUPPORTED && instr.opcode <= OP_LAST_PURE && instr.type == type;
  FOR_EACH (operand, instr.operands) is_foldable &= operand->constant != NULL;
  fill(cells, type, cell_unknown());
  if (parser->problem || !is_foldable) return scan_fail(parser, "a constant expression");
  VEC_PUSH(parser->arena, parser->module->expressions, (IrExpression){instr, cells});
}

static void parse_constant(Parser *parser, const IrType *type, Cell *cells) {
  char first = *parser->at;
  bool is_number = isdigit((unsigned char)first) || first == '-' || first == '+' ||
                   str_after(parser->at, "u0x") || str_after(parser->at, "f0x");
  if (is_number && type->kind == TYPE_INT) {
    cells[0] = cell_of(scan_integer(parser) & mask128(type->bits));
    if (parser->module->constants.count < MAX_REMEMBERED_CONSTANTS && cells[0].bits > 1)
      VEC_PUSH(parser->arena, parser->module->constants, cells[0].bits);
  } else if (is_number && type->kind == TYPE_FLOAT) {
    cells[0] = parse_float(parser, type->format);
  } else if (first == '@' && type->kind == TYPE_POINTER) {
    IrSpan name = span_bare_name(scan_word(parser));
    const IrGlobal *global = map_get(&parser->globals, name.start, span_length(name));
    if (!global) return scan_fail(parser, "an alias");
    cells[0] = global->address;
  } else if (first == '<' || first == '[' || first == '{') {
    parse_aggregate(parser, type, cells);
  } else if (str_after(parser->at, "c\"")) {
    parse_string(parser, type, cells);
  } else if (scan_accept(parser, "undef") || scan_accept(parser, "poison")) {
    fill(cells, type, cell_unknown());
  } else if (scan_accept(parser, "true")) {
    fill(cells, type, cell_of(1));
  } else if (scan_accept(parser, "splat")) {
    scan_expect(parser, "(");
    IrValue element = parse_typed_value(parser);
    scan_expect(parser, ")");
    if (element.constant) fill(cells, type, element.constant[0]);
  } else if (!scan_accept(parser, "zeroinitializer") && !scan_accept(parser, "null") &&
             !scan_accept(parser, "false")) {
    parse_expression(parser, type, cells);
  }
}

static void parse_nested_constant(Parser *parser, const IrType *type, Cell *cells) {
  if (parser->depth >= MAX_NESTING) return scan_fail(parser, "deep nesting");
  parser->depth++;
  parse_constant(parser, type, cells);
  parser->depth--;
}

IrValue parse_value(Parser *parser, const IrType *type) {
  IrValue value = {.type = type, .text.start = parser->at};
  if (!type->leaves) {
    scan_fail(parser, arena_printf(parser->arena, "the type %.40s", type->name));

  } else if (*parser->at == '%' && parser->function) {
    IrLocal *local = parse_local(parser, scan_word(parser), type);
    local->is_used = true;
    value.slot = local->slot;
  } else {
    Cell *cells = ARENA_NEW(parser->arena, Cell, type->cells + 1);
    parse_nested_constant(parser, type, cells);
    value.constant = cells;
  }
  value.text.end = parser->token_end;
  return value;
}

IrValue parse_typed_value(Parser *parser) { return parse_value(parser, parse_type(parser)); }
