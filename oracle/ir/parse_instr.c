#include "oracle/ir/parser.h"

const char *const ir_ordering_names[ORDER_SEQ_CST + 1] = {"",        "unordered", "monotonic", "acquire",
                                                          "release", "acq_rel",   "seq_cst"};
const char *const ir_scope_names[SCOPE_SYSTEM + 1] = {"singlethread", "wavefront", "workgroup", "agent",
                                                      "system"};

IrConvention parse_convention(const char *name) {
  static const char *const names[] = {
      [CONVENTION_C] = "ccc fastcc coldcc",
      [CONVENTION_KERNEL] = "amdgpu_kernel spir_kernel",
      [CONVENTION_GFX] = "amdgpu_gfx",
      [CONVENTION_SHADER] = "amdgpu_vs amdgpu_gs amdgpu_ps amdgpu_cs amdgpu_hs amdgpu_ls amdgpu_es",
  };
  IrConvention convention = CONVENTION_C;
  while (*name && convention < CONVENTION_OTHER && !str_in_list(name, names[convention])) convention++;
  return convention;
}

IrBlock *parse_block_named(Parser *parser, IrSpan name) {
  name = span_bare_name(name);
  IrBlock *block = map_get(&parser->blocks, name.start, span_length(name));
  if (block) return block;
  block = ARENA_NEW(parser->arena, IrBlock, 1);
  block->name = arena_strndup(parser->arena, name.start, span_length(name));
  map_set(parser->arena, &parser->blocks, block->name, block);
  return block;
}

size_t parse_metadata_numbers(Parser *parser, u128 *numbers, size_t capacity) {
  const char *start = parser->at;
  IrSpan name = scan_word(parser);
  const char *node = map_get(&parser->definitions, name.start, span_length(name));
  if (span_length(name) == 1) scan_skip(parser);
  const char *resume = parser->token_end;
  scan_move_to(parser, node ? node : start);
  size_t count = 0;
  if (scan_accept(parser, "!{")) {
    for (; count < capacity && *parser->at == 'i' && !parser->problem; scan_accept(parser, ",")) {
      unsigned bits = parse_type(parser)->bits;
      numbers[count++] = scan_integer(parser) & mask128(bits);
    }
  }
  scan_move_to(parser, resume);
  return count;
}

// ---- Pieces of instructions ---------------------------------------------------------------------------

static const IrType *add_operand(Parser *parser, IrInstr *instr, const IrType *type) {
  return VEC_PUSH(parser->arena, instr->operands, parse_value(parser, type ? type : parse_type(parser)))
      ->type;
}

// Whether a comma comes next that another operand follows, rather than an alignment or metadata.
static bool accept_operand_comma(Parser *parser) {
  const char *before = parser->token_end;
  if (parser->problem || !scan_accept(parser, ",")) return false;
  if (*parser->at != '!' && !str_after(parser->at, "align ") && !str_after(parser->at, "addrspace("))
    return true;
  scan_move_to(parser, before);
  return false;
}

// Reads typed operands, and fails unless there are `count` of them. Returns the type of the first.
static const IrType *add_operands(Parser *parser, IrInstr *instr, size_t count) {
  const IrType *first = add_operand(parser, instr, NULL);
  for (size_t i = 1; i < count; i++) {
    scan_expect(parser, ",");
    add_operand(parser, instr, NULL);
  }
  return first;
}

static void add_target(Parser *parser, IrInstr *instr) {
  scan_accept(parser, "label");
  VEC_PUSH(parser->arena, instr->blocks, parse_block_named(parser, scan_word(parser)));
}

static const IrType *shaped_like(Parser *parser, const IrType *shape, const IrType *element) {
  return shape->kind == TYPE_VECTOR ? ir_type_vector(&parser->types, element, shape->count) : element;
}

static IrOrdering parse_ordering(Parser *parser) {
  for (IrOrdering ordering = ORDER_UNORDERED; ordering <= ORDER_SEQ_CST; ordering++)
    if (scan_accept(parser, ir_ordering_names[ordering])) return ordering;
  return ORDER_NONE;
}

static void parse_synchronisation(Parser *parser, IrInstr *instr) {
  instr->scope = SCOPE_SYSTEM;
  if (scan_accept(parser, "syncscope")) {
    scan_expect(parser, "(");
    IrSpan name = span_bare_name(scan_word(parser));
    scan_expect(parser, ")");
    instr->one_address_space = span_length(name) >= 6 && str_after(name.end - 6, "one-as");
    for (IrScope scope = SCOPE_THREAD; scope < SCOPE_SYSTEM; scope++)
      if (str_after(name.start, ir_scope_names[scope])) instr->scope = scope;
    if (str_after(name.start, "cluster")) instr->scope = SCOPE_AGENT;
    if (instr->scope == SCOPE_SYSTEM && span_length(name) && !span_is(name, "one-as"))
      scan_fail(parser, arena_printf(parser->arena, "the scope %s", span_text(parser->arena, name)));
  }
  instr->ordering = parse_ordering(parser);
  instr->failure_ordering = parse_ordering(parser);
}

static void parse_metadata(Parser *parser, IrInstr *instr) {
  IrSpan kind = scan_word(parser);
  parse_note_annotation(parser, kind);
  IrAttributes *attributes = &instr->attributes;
  attributes->flags |= parse_flag(kind) | (span_is(kind, "!noundef") ? IR_NOUNDEF : 0);
  attributes->promises |= parse_promise(kind);
  parser->module->restricts_aliasing |= span_is(kind, "!tbaa") || span_is(kind, "!noalias") ||
                                        span_is(kind, "!noalias.addrspace") ||
                                        span_is(kind, "!amdgpu.noclobber");
  // Relaxation annotations narrow what a fence orders; it is then held to the least.
  if (span_is(kind, "!mmra")) instr->scope = SCOPE_THREAD;
  u128 bounds[2];
  // Of several ranges the first is kept: values in the others then count as poison, which is safe.
  size_t count = parse_metadata_numbers(parser, bounds, 2);
  if (count == 1 && span_is(kind, "!align")) attributes->value_alignment = (uint64_t)bounds[0];
  if (count == 1 && span_is(kind, "!nofpclass")) attributes->excluded_classes = (unsigned)bounds[0];
  if (count == 2 && span_is(kind, "!range")) {
    attributes->has_range = true;
    attributes->range_start = bounds[0];
    attributes->range_end = bounds[1];
  }
  if (*parser->at == '(') scan_skip(parser);
}

static void parse_trailer(Parser *parser, IrInstr *instr) {
  while (!parser->problem && scan_accept(parser, ",")) {
    if (scan_accept(parser, "align")) {
      instr->attributes.alignment = (uint64_t)scan_integer(parser);
    } else if (scan_accept(parser, "addrspace")) {
      scan_skip(parser);
    } else {
      parse_metadata(parser, instr);
    }
  }
}

// ---- One function for each form of instruction --------------------------------------------------------

static void parse_unary(Parser *parser, IrInstr *instr) { instr->type = add_operand(parser, instr, NULL); }

static void parse_binary(Parser *parser, IrInstr *instr) {
  instr->type = add_operand(parser, instr, NULL);
  scan_expect(parser, ",");
  // Only a constant expression repeats the type.
  bool repeats_type = *parser->at == 'i' && parse_starts_type(parser);
  add_operand(parser, instr, repeats_type ? NULL : instr->type);
}

// LLVM's number for a comparison predicate, or -1.
static int predicate_number(bool is_float, const char *name, size_t length) {
  enum { FIRST_INTEGER = 32 };
  static const char *const names[] = {
      "false",
      "oeq",
      "ogt",
      "oge",
      "olt",
      "ole",
      "one",
      "ord",
      "uno",
      "ueq",
      "ugt",
      "uge",
      "ult",
      "ule",
      "une",
      "true",
      [FIRST_INTEGER] = "eq",
      "ne",
      "ugt",
      "uge",
      "ult",
      "ule",
      "sgt",
      "sge",
      "slt",
      "sle",
  };
  for (size_t i = is_float ? 0 : FIRST_INTEGER; i < COUNT_OF(names) && names[i]; i++)
    if (strlen(names[i]) == length && !memcmp(names[i], name, length)) return (int)i;
  return -1;
}

static void parse_comparison(Parser *parser, IrInstr *instr) {
  IrSpan predicate = scan_word(parser);
  int number = predicate_number(*instr->name == 'f', predicate.start, span_length(predicate));
  if (number < 0) scan_fail(parser, "syntax");
  instr->detail = (unsigned)number;
  parse_binary(parser, instr);
  instr->type = shaped_like(parser, instr->type, ir_type_int(&parser->types, 1));
}

static void parse_cast(Parser *parser, IrInstr *instr) {
  add_operand(parser, instr, NULL);
  scan_expect(parser, "to");
  instr->type = parse_type(parser);
}

static void parse_select(Parser *parser, IrInstr *instr) {
  add_operands(parser, instr, 3);
  instr->type = instr->operands.at[1].type;
}

static void parse_gep(Parser *parser, IrInstr *instr) {
  instr->source_type = parse_type(parser);
  if (instr->source_type->kind == TYPE_OTHER) scan_fail(parser, "a getelementptr over an opaque type");
  scan_expect(parser, ",");
  instr->type = add_operand(parser, instr, NULL);
  while (accept_operand_comma(parser)) {
    const IrType *index = add_operand(parser, instr, NULL);
    if (index->kind == TYPE_VECTOR) instr->type = shaped_like(parser, index, ir_scalar_type(instr->type));
  }
}

static void parse_extract_element(Parser *parser, IrInstr *instr) {
  instr->type = ir_scalar_type(add_operands(parser, instr, 2));
}

static void parse_insert_element(Parser *parser, IrInstr *instr) {
  instr->type = add_operands(parser, instr, 3);
}

static void parse_shuffle(Parser *parser, IrInstr *instr) {
  const IrType *source = add_operands(parser, instr, 3);
  instr->type = shaped_like(parser, instr->operands.at[2].type, ir_scalar_type(source));
}

static void parse_aggregate_access(Parser *parser, IrInstr *instr) {
  bool inserts = instr->opcode == OP_INSERT_VALUE;
  const IrType *whole = add_operands(parser, instr, 1 + inserts), *part = whole;
  while (accept_operand_comma(parser)) {
    uint64_t index = (uint64_t)scan_integer(parser);
    if (index >= part->count) return scan_fail(parser, "syntax");
    for (uint64_t i = 0; i < index; i++)
      instr->detail += (unsigned)(part->fields ? part->fields[i] : part->element)->cells;
    part = part->fields ? part->fields[index] : part->element;
  }
  if (inserts && instr->operands.at[1].type != part) scan_fail(parser, "syntax");
  instr->type = inserts ? whole : part;
}

static void parse_phi(Parser *parser, IrInstr *instr) {
  instr->type = parse_type(parser);
  do {
    scan_expect(parser, "[");
    add_operand(parser, instr, instr->type);
    scan_expect(parser, ",");
    add_target(parser, instr);
    scan_expect(parser, "]");
  } while (accept_operand_comma(parser));
}

static void parse_alloca(Parser *parser, IrInstr *instr) {
  instr->source_type = parse_type(parser);
  if (instr->source_type->kind == TYPE_OTHER) scan_fail(parser, "an alloca of an opaque type");
  if (accept_operand_comma(parser)) add_operand(parser, instr, NULL);
  instr->type = ir_type_pointer(&parser->types, SPACE_PRIVATE);
}

static void parse_load(Parser *parser, IrInstr *instr) {
  instr->type = parse_type(parser);
  scan_expect(parser, ",");
  add_operand(parser, instr, NULL);
  parse_synchronisation(parser, instr);
}

static void parse_store(Parser *parser, IrInstr *instr) {
  add_operands(parser, instr, 2);
  parse_synchronisation(parser, instr);
}

static void parse_rmw(Parser *parser, IrInstr *instr) {
  static const char *const names[] = {
#define NAME(constant, ir, machine) ir,
      ATOMIC_OPERATIONS(NAME)
#undef NAME
  };
  IrSpan word = scan_word(parser);
  while (instr->detail < COUNT_OF(names) && !span_is(word, names[instr->detail])) instr->detail++;
  if (instr->detail == COUNT_OF(names)) scan_fail(parser, "this atomicrmw operation");
  parse_store(parser, instr);
  instr->type = instr->operands.at[1].type;
}

static void parse_cmpxchg(Parser *parser, IrInstr *instr) {
  add_operands(parser, instr, 3);
  parse_synchronisation(parser, instr);
  instr->detail = ATOMIC_COMPARE_EXCHANGE;
  const IrType *fields[] = {instr->operands.at[1].type, ir_type_int(&parser->types, 1)};
  instr->type = ir_type_struct(
      &parser->types, (const IrType **)arena_copy(parser->arena, (void *)fields, sizeof fields), 2, false);
}

static void parse_branch(Parser *parser, IrInstr *instr) {
  if (!str_after(parser->at, "label")) {
    add_operand(parser, instr, NULL);
    scan_expect(parser, ",");
    add_target(parser, instr);
    scan_expect(parser, ",");
  }
  add_target(parser, instr);
}

static void parse_switch(Parser *parser, IrInstr *instr) {
  add_operand(parser, instr, NULL);
  scan_expect(parser, ",");
  add_target(parser, instr);
  scan_expect(parser, "[");
  while (!parser->problem && !scan_accept(parser, "]")) {
    add_operand(parser, instr, NULL);
    scan_expect(parser, ",");
    add_target(parser, instr);
  }
}

static void parse_return(Parser *parser, IrInstr *instr) {
  if (!scan_accept(parser, "void")) add_operand(parser, instr, NULL);
}

static void parse_nothing(Parser *parser, IrInstr *instr) { (void)parser, (void)instr; }

static void parse_argument(Parser *parser, IrInstr *instr, IrAttributes *attributes) {
  if (!scan_accept(parser, "metadata")) {
    const IrType *type = parse_type(parser);
    parse_attributes(parser, attributes);
    add_operand(parser, instr, type);
    return;
  }
  // It is kept as text, in an operand without cells.
  IrValue metadata = {.type = ir_type_void(&parser->types), .text.start = parser->at};
  while (*parser->at && *parser->at != ',' && *parser->at != ')') scan_skip(parser);
  metadata.text.end = parser->token_end;
  VEC_PUSH(parser->arena, instr->operands, metadata);
}

// An assumption in a bundle becomes a further argument, with the attribute that says the same.
static void parse_assumption(Parser *parser, IrInstr *instr, IrAttributes *attributes) {
  IrSpan tag = span_bare_name(scan_word(parser));
  scan_expect(parser, "(");
  add_operand(parser, instr, NULL);
  *attributes = (IrAttributes){.flags = IR_NOUNDEF, .promises = parse_promise(tag)};
  IrValue amount = scan_accept(parser, ",") ? parse_typed_value(parser) : (IrValue){0};
  if (span_is(tag, "align") && amount.constant) attributes->value_alignment = (uint64_t)amount.constant->bits;
  if (!scan_accept(parser, ")") ||
      !(attributes->value_alignment || attributes->promises || span_is(tag, "noundef")))
    scan_fail(parser, "an assumption of this kind");
}

static void parse_call(Parser *parser, IrInstr *instr) {
  instr->detail = parse_convention(parse_attributes(parser, &instr->attributes));
  instr->type = parse_type(parser);
  IrValue callee = {0};
  if (scan_accept(parser, "asm")) {
    while (!parser->problem && *parser->at != '"') scan_word(parser);
    instr->opcode = OP_INTRINSIC;
    instr->name = "asm";
    instr->assembly = scan_string(parser);
    scan_expect(parser, ",");
    instr->constraints = scan_string(parser);
  } else if (str_after(parser->at, "@llvm.")) {
    IrSpan name = scan_word(parser);
    instr->opcode = OP_INTRINSIC;
    instr->name = span_text(parser->arena, (IrSpan){name.start + strlen("@llvm."), name.end});
  } else {
    callee = parse_value(parser, ir_type_pointer(&parser->types, SPACE_FLAT));
  }
  VEC(IrAttributes) attributes = {0};
  scan_expect(parser, "(");
  while (!parser->problem && !scan_accept(parser, ")")) {
    parse_argument(parser, instr, VEC_PUSH(parser->arena, attributes, (IrAttributes){0}));
    scan_accept(parser, ",");
  }
  Map given = {0};
  while (!parser->problem && scan_on_same_line(parser) && *parser->at != ',' && *parser->at != '}') {
    if (!str_equal(instr->name, "assume") || !scan_accept(parser, "[")) {
      parse_function_attribute(parser, &given);
      continue;
    }
    for (; !parser->problem && !scan_accept(parser, "]"); scan_accept(parser, ","))
      parse_assumption(parser, instr, VEC_PUSH(parser->arena, attributes, (IrAttributes){0}));
  }
  instr->attributes.promises |= given.count ? parse_function_promises(&given) : 0;
  instr->argument_attributes = attributes.at;
  if (callee.type) VEC_PUSH(parser->arena, instr->operands, callee);
  IrFunction *target = ir_function_at(parser->module, callee.constant);
  if (target && instr->attributes.promises & PROMISE_NO_WRITES) target->may_lack_effect = true;
}

static const struct {
  const char *names;
  IrOpcode opcode;
  void (*parse)(Parser *, IrInstr *);
} forms[] = {
    {"add sub mul udiv sdiv urem srem shl lshr ashr and or xor fadd fsub fmul fdiv frem", OP_ELEMENTWISE,
     parse_binary},
    {"trunc zext sext fptrunc fpext fptoui fptosi uitofp sitofp ptrtoint inttoptr addrspacecast",
     OP_ELEMENTWISE, parse_cast},
    {"getelementptr", OP_GEP, parse_gep},
    {"load", OP_LOAD, parse_load},
    {"store", OP_STORE, parse_store},
    {"call", OP_CALL, parse_call},
    {"icmp fcmp", OP_ELEMENTWISE, parse_comparison},
    {"br", OP_BRANCH, parse_branch},
    {"phi", OP_PHI, parse_phi},
    {"select", OP_SELECT, parse_select},
    {"bitcast", OP_BITCAST, parse_cast},
    {"fneg freeze", OP_ELEMENTWISE, parse_unary},
    {"extractelement", OP_EXTRACT_ELEMENT, parse_extract_element},
    {"insertelement", OP_INSERT_ELEMENT, parse_insert_element},
    {"shufflevector", OP_SHUFFLE, parse_shuffle},
    {"extractvalue", OP_EXTRACT_VALUE, parse_aggregate_access},
    {"insertvalue", OP_INSERT_VALUE, parse_aggregate_access},
    {"ret", OP_RETURN, parse_return},
    {"alloca", OP_ALLOCA, parse_alloca},
    {"atomicrmw", OP_RMW, parse_rmw},
    {"cmpxchg", OP_CMPXCHG, parse_cmpxchg},
    {"fence", OP_FENCE, parse_synchronisation},
    {"switch", OP_SWITCH, parse_switch},
    {"unreachable", OP_UNREACHABLE, parse_nothing},
};

void parse_instruction(Parser *parser, IrInstr *instr, bool is_constant) {
  (void)(scan_accept(parser, "tail") || scan_accept(parser, "musttail") || scan_accept(parser, "notail"));
  IrSpan word = scan_word(parser);
  instr->name = arena_strndup(parser->arena, word.start, span_length(word));
  instr->type = ir_type_void(&parser->types);
  FOR_ARRAY (form, forms) {
    if (!str_in_list(instr->name, form->names)) continue;
    if (is_constant && form->opcode > OP_LAST_PURE) break;
    instr->opcode = form->opcode;

    for (uint32_t flag; (flag = parse_flag(scan_peek_word(parser))); scan_word(parser))
      instr->attributes.flags |= flag;
    if (is_constant) scan_expect(parser, "(");
    form->parse(parser, instr);
    if (is_constant)
      scan_expect(parser, ")");
    else
      parse_trailer(parser, instr);
    if (!instr->type->leaves)
      scan_fail(parser, arena_printf(parser->arena, "the type %.40s", instr->type->name));
    return;
  }
  scan_fail(parser, instr->name);
}
