#include "oracle/ir/parser.h"

#include <ctype.h>
#include <stdlib.h>

// Variables in global memory get real addresses, which the emulator is told. All else is the compiler's to
// place.
#define VARIABLES_ADDRESS 0x400000000000ull
#define VARIABLE_SPACING (1ull << 32)
enum { PLACED_ADDRESS = 1 << 24, PLACED_SPACING = 1 << 18 };

const IrInstr *ir_definition_of(const IrFunction *function, const IrValue *value) {
  FOR_INSTRS (instr, function)
    if (!value->constant && instr->result_name.start && instr->slot == value->slot) return instr;
  return NULL;
}

bool ir_declares(const IrModule *module, const char *prefix) {
  FOR_EACH (global, module->globals)
    if (str_after((*global)->name, prefix)) return true;
  return false;
}

unsigned ir_line(const IrModule *module, const IrInstr *instr) {
  unsigned line = 1;
  for (const char *at = module->text; at < instr->text.start; at++) line += *at == '\n';
  return line;
}

IrFunction *ir_function_at(const IrModule *module, const Cell *pointer) {
  bool is_global = pointer && pointer->state == CELL_PLACED && pointer->object - 1u < module->globals.count;
  return is_global ? module->globals.at[pointer->object - 1]->function : NULL;
}

static IrGlobal *declare_global(Parser *parser, IrSpan name, const char *start) {
  name = span_bare_name(name);
  IrGlobal *global = ARENA_NEW(parser->arena, IrGlobal, 1);
  VEC_PUSH(parser->arena, parser->module->globals, global);
  global->name = arena_strndup(parser->arena, name.start, span_length(name));
  uint32_t object = (uint32_t)parser->module->globals.count;
  global->address = cell_pointer(PLACED_ADDRESS + object * PLACED_SPACING, CELL_PLACED, object);
  global->text.start = start;
  map_set(parser->arena, &parser->globals, global->name, global);
  return global;
}

// Reads up to a variable's type. Returns false for an alias.
static bool parse_variable_keywords(Parser *parser, IrGlobal *global) {
  while (scan_on_same_line(parser) && !scan_accept(parser, "global")) {
    if ((global->is_constant = scan_accept(parser, "constant"))) return true;
    if (scan_accept(parser, "alias") || scan_accept(parser, "ifunc")) return false;
    if (str_after(parser->at, "addrspace("))
      global->space = (AddressSpace)strtoul(parser->at + strlen("addrspace("), NULL, 10);
    scan_skip(parser);
  }
  return true;
}

// IR may use a name before it defines it, so every top-level name is noted first.
static void index_line(Parser *parser) {
  const char *start = parser->at;
  if (!strchr("%@!ad", *start)) return;
  if (scan_accept(parser, "define") || scan_accept(parser, "declare")) {
    while (*parser->at && *parser->at != '@') scan_skip(parser);
    IrGlobal *global = declare_global(parser, scan_peek_word(parser), start);
    global->function = ARENA_NEW(parser->arena, IrFunction, 1);
    global->function->name = global->name;
    return;
  }
  scan_accept(parser, "attributes");
  IrSpan name = scan_word(parser);
  if (!scan_accept(parser, "=")) return;
  if (*name.start == '@') {
    IrGlobal probe = {0};
    if (!parse_variable_keywords(parser, &probe)) return;
    IrGlobal *global = declare_global(parser, name, start);
    if (probe.space == SPACE_FLAT || probe.space == SPACE_GLOBAL || probe.space == SPACE_CONSTANT)
      global->address = cell_pointer(VARIABLES_ADDRESS + global->address.object * VARIABLE_SPACING,
                                     CELL_DEFINED, global->address.object);
  } else if (*name.start != '%' || str_after(parser->at, "type")) {
    map_put(parser->arena, &parser->definitions, name.start, span_length(name), parser->at);
  }
}

static void parse_variable(Parser *parser, IrGlobal *global) {
  scan_word(parser);
  scan_expect(parser, "=");
  parse_variable_keywords(parser, global);
  global->type = parse_type(parser);
  global->is_constant |=
      global->space == SPACE_CONSTANT &&
      !strstr(arena_strndup(parser->arena, global->text.start, (size_t)(parser->at - global->text.start)),
              "externally_initialized");
  bool is_open = !scan_on_same_line(parser) || *parser->at == ',' || *parser->at == '#' ||
                 (!global->is_constant && (scan_accept(parser, "undef") || scan_accept(parser, "poison")));
  // A variable that may change could hold anything when a function starts.
  if (!is_open && global->is_constant) global->initial = parse_value(parser, global->type).constant;
  global->is_modelled = !parser->problem && global->type->kind != TYPE_OTHER;
  global->text.end = strchrnul(parser->token_end, '\n');
}

// The name of the next local value: the one given, or else the next number.
static IrSpan local_name(Parser *parser, IrSpan given) {
  if (given.start != given.end) {
    IrSpan bare = span_bare_name(given);
    if (isdigit((unsigned char)*bare.start))
      parser->next_number = (unsigned)strtoul(bare.start, NULL, 10) + 1;
    return given;
  }
  const char *number = arena_printf(parser->arena, "%u", parser->next_number++);
  return (IrSpan){number, strchr(number, 0)};
}

static void parse_parameters(Parser *parser, IrFunction *function) {
  scan_expect(parser, "(");
  while (!parser->problem && !scan_accept(parser, ")")) {
    if ((function->is_variadic = scan_accept(parser, "..."))) continue;
    IrParameter parameter = {.text.start = parser->at, .value.type = parse_type(parser)};
    parse_attributes(parser, &parameter.attributes);
    if (*parser->at == '%') parameter.value.text = scan_word(parser);
    parameter.value.slot =
        parse_local(parser, local_name(parser, parameter.value.text), parameter.value.type)->slot;
    parameter.text.end = parser->token_end;
    VEC_PUSH(parser->arena, function->parameters, parameter);
    scan_accept(parser, ",");
  }
}

// Takes the text in denormal_fpenv(...): a mode or a pair of them, and maybe another after "float:".
static void apply_denormal_environment(IrFunction *function, const char *modes) {
  bool has_override = false;
  for (const char *at = modes; *(at += strspn(at, " |,:")); at += strcspn(at, " |,:")) {
    if (str_after(at, "float"))
      has_override = true, function->flushes[1] = false;
    else if (!str_after(at, "ieee"))
      function->flushes[1] = function->flushes[has_override] = true;
  }
}

static void apply_float_attributes(IrFunction *function) {
  static const struct {
    const char *name;
    uint32_t flags;
  } promises[] = {
      {"unsafe-fp-math", IR_FAST},         {"no-nans-fp-math", IR_NNAN},    {"no-infs-fp-math", IR_NINF},
      {"no-signed-zeros-fp-math", IR_NSZ}, {"approx-func-fp-math", IR_AFN},
  };
  FOR_ARRAY (promise, promises) {
    const char *value = ir_attribute(function, promise->name);
    if (value && str_equal(value, "true")) function->float_flags |= promise->flags;
  }
  const char *general = ir_attribute(function, "denormal-fp-math");
  const char *single = ir_attribute(function, "denormal-fp-math-f32");
  const char *modes[] = {general, single ? single : general};
  for (int i = 0; i < 2; i++) function->flushes[i] = modes[i] && !str_in_list(modes[i], "ieee ieee,ieee");
  apply_denormal_environment(function, ir_attribute(function, "denormal_fpenv") ?: "");
}

static void parse_function_attributes(Parser *parser, IrFunction *function, bool has_body) {
  while (has_body ? *parser->at && *parser->at != '{' : scan_on_same_line(parser)) {
    IrSpan word = scan_peek_word(parser);
    parse_function_attribute(parser, &function->attributes);
    u128 size[3] = {0};
    if (*word.start == '!' && parse_metadata_numbers(parser, size, 3) == 3 &&
        span_is(word, "!reqd_work_group_size"))
      for (int i = 0; i < 3; i++) function->required_size[i] = (unsigned)size[i];
  }
  apply_float_attributes(function);
  function->promises = parse_function_promises(&function->attributes);
  function->may_lack_effect |= (function->promises & PROMISE_NO_WRITES) != 0;
}

typedef struct {
  IrBlock *block;
  size_t index;
  const IrLocal *local;
} Definition;

// Returns the local that the instruction defines, if any.
static const IrLocal *parse_statement(Parser *parser, IrBlock *block) {
  IrInstr instr = {.text.start = parser->at};
  if (*parser->at == '%') {
    instr.result_name = scan_word(parser);
    scan_expect(parser, "=");
  }
  parse_instruction(parser, &instr, false);
  const IrLocal *local = NULL;
  if (instr.result_name.start || instr.type->kind != TYPE_VOID) {
    local = parse_local(parser, local_name(parser, instr.result_name), instr.type);
    instr.slot = local->slot;
  }
  if (parser->problem) {
    instr = (IrInstr){.opcode = OP_UNSUPPORTED,
                      .name = parser->problem,
                      .type = ir_type_void(&parser->types),
                      .text = instr.text};
    scan_move_to(parser, strchrnul(MAX(parser->token_end, instr.text.start), '\n'));
    parser->problem = NULL;
  }
  instr.text.end = parser->token_end;
  instr.number = parser->module->instr_count++;
  VEC_PUSH(parser->arena, block->instrs, instr);
  block->text.end = instr.text.end;
  return local;
}

// An alloca that has a lifetime.start is dead before it.
static void mark_late_starters(IrFunction *function) {
  FOR_INSTRS (marker, function) {
    if (marker->opcode != OP_INTRINSIC || !str_after(marker->name, "lifetime.start") ||
        !marker->operands.count)
      continue;
    const IrValue *pointer = &marker->operands.at[marker->operands.count - 1];
    FOR_EACH (instr, function->blocks.at[0]->instrs)
      if (instr->opcode == OP_ALLOCA && !pointer->constant && instr->slot == pointer->slot)
        instr->detail = true;
  }
}

static void parse_body(Parser *parser, IrFunction *function) {
  VEC(Definition) definitions = {0};
  IrBlock *block = NULL;
  while (*parser->at && !scan_accept(parser, "}")) {
    IrSpan label = scan_peek_word(parser);
    bool has_label = *label.end == ':' && label.start != label.end;
    if (str_after(parser->at, "#dbg_") || str_after(parser->at, "uselistorder")) {
      scan_move_to(parser, strchrnul(parser->at, '\n'));
    } else if (has_label || !block ||
               (block->instrs.count && block->instrs.at[block->instrs.count - 1].opcode >= OP_BRANCH)) {
      block = parse_block_named(parser, local_name(parser, has_label ? label : (IrSpan){0}));
      block->index = (unsigned)function->blocks.count;
      block->instrs.count = 0;
      block->text = (IrSpan){parser->at, parser->at};
      VEC_PUSH(parser->arena, function->blocks, block);
      if (has_label) scan_move_to(parser, label.end + 1);
    } else {
      const IrLocal *local = parse_statement(parser, block);
      if (local) VEC_PUSH(parser->arena, definitions, (Definition){block, block->instrs.count - 1, local});
    }
  }
  FOR_EACH (definition, definitions)
    definition->block->instrs.at[definition->index].is_used = definition->local->is_used;
}

static void parse_function(Parser *parser, IrGlobal *global) {
  IrFunction *function = parser->function = global->function;
  parser->locals = parser->blocks = (Map){0};
  parser->next_number = 0;
  bool has_body = span_is(scan_word(parser), "define");
  function->is_internal = str_after(parser->at, "internal ") || str_after(parser->at, "private ");
  bool is_emitted = !str_after(parser->at, "available_externally ");
  while (*parser->at == '!') scan_word(parser);
  function->convention_name = parse_attributes(parser, &function->result_attributes);
  function->convention = parse_convention(function->convention_name);
  function->result = parse_type(parser);
  scan_word(parser);
  parse_parameters(parser, function);
  if (parser->problem) function->convention = CONVENTION_OTHER;
  parser->problem = NULL;
  parse_function_attributes(parser, function, has_body);
  if (has_body && is_emitted && scan_accept(parser, "{")) {
    parse_body(parser, function);
    mark_late_starters(function);
    VEC_PUSH(parser->arena, parser->module->functions, function);
  }
  global->text.end = parser->token_end;
  function->text = global->text;
  parser->function = NULL;
}

IrModule *ir_parse(Arena *arena, const char *text) {
  Parser parser = {.arena = arena, .types.arena = arena, .module = ARENA_NEW(arena, IrModule, 1)};
  parser.module->text = text;
  for (scan_move_to(&parser, text); *parser.at;) {
    const char *line_end = strchrnul(parser.at, '\n');
    index_line(&parser);
    scan_move_to(&parser, line_end);
  }
  FOR_EACH (global, parser.module->globals) {
    parser.problem = NULL;
    scan_move_to(&parser, (*global)->text.start);
    ((*global)->function ? parse_function : parse_variable)(&parser, *global);
  }
  return parser.module;
}
