#include "fuzz/gen/mutate_ir.h"

#include "fuzz/gen/gen.h"
#include "oracle/ir/edit.h"
#include "support/text.h"

// ---- Seeds --------------------------------------------------------------------------------------------

static Bytes join_input(Arena *arena, const InputHeader *header, const char *text) {
  Text input = {.arena = arena};
  text_add_bytes(&input, (const char *)header, sizeof *header);
  text_add(&input, text);
  return (Bytes){input.data, input.length};
}

InputList seeds_from_case(Arena *arena, const Case *seed) {
  enum { CHUNK_SIZE = 2500, MAX_SEED_SIZE = 1 << 16, MAX_MODULE_SIZE = 1 << 20 };
  InputList inputs = {0};
  const char *text = edit_normalise(arena, seed->text);
  if (strlen(text) > MAX_MODULE_SIZE) return inputs;
  const IrModule *module = ir_parse(arena, text);
  InputHeader header = gen_header_for(&seed->config);
  header.body = BODY_IR;
  header.option = OPTION_UNCHANGED_SEED;
  StringList names = {0};
  size_t size = 0;
  for (size_t i = 0; i < module->functions.count; i++) {
    const IrFunction *function = module->functions.at[i];
    VEC_PUSH(arena, names, function->name);
    size += (size_t)(function->text.end - function->text.start);
    if (size < CHUNK_SIZE && i + 1 < module->functions.count) continue;
    const char *chunk = edit_keep_only(arena, text, names);
    if (strlen(chunk) <= MAX_SEED_SIZE) VEC_PUSH(arena, inputs, join_input(arena, &header, chunk));
    names = (StringList){0};
    size = 0;
  }
  return inputs;
}

// ---- Mutation -----------------------------------------------------------------------------------------

typedef struct {
  IrEditor *editor;
  Rng *rng;
  const IrFunction *function;
  const IrBlock *block;
  const IrInstr *instr;
} Site;

static const char *random_constant(const Site *site, const IrType *type) {
  static const char *const integers[] = {"0",  "1",  "-1", "2",  "7",   "8",
                                         "16", "24", "31", "64", "127", "-128"};
  static const char *const wide[] = {"255",    "256",      "4095",       "65535",
                                     "-65536", "16777215", "2147483647", "-2147483648"};
  static const char *const reals[] = {
      "0.0", "-0.0", "1.0", "-1.0", "0.5", "2.0", "4.0", "3.0", "0x7FF0000000000000"};
  const IrType *scalar = ir_scalar_type(type);
  StringList lanes = {0};
  for (uint64_t i = 0; i < (type->kind == TYPE_VECTOR ? type->count : 1); i++) {
    const char *lane = scalar->kind == TYPE_FLOAT                       ? RNG_PICK(site->rng, reals)
                       : scalar->bits < 8                               ? integers[rng_below(site->rng, 2)]
                       : scalar->bits >= 32 && rng_one_in(site->rng, 2) ? RNG_PICK(site->rng, wide)
                                                                        : RNG_PICK(site->rng, integers);
    if (type->kind != TYPE_VECTOR) return lane;
    VEC_PUSH(site->editor->arena, lanes, arena_printf(site->editor->arena, "%s %s", scalar->name, lane));
  }
  return arena_printf(site->editor->arena, "<%s>", text_join(site->editor->arena, lanes, ", "));
}

static bool is_number(const IrType *type) {
  return type->leaves && type->cells <= 64 &&
         (ir_scalar_type(type)->kind == TYPE_INT || ir_scalar_type(type)->kind == TYPE_FLOAT);
}

// A value of the type that is sure to dominate the site, or a constant.
static const char *random_value(const Site *site, const IrType *type) {
  Arena *arena = site->editor->arena;
  StringList names = {0};
  FOR_EACH (parameter, site->function->parameters)
    if (parameter->value.type == type) VEC_PUSH(arena, names, span_text(arena, parameter->value.text));
  for (const IrInstr *instr = site->block->instrs.at; instr < site->instr; instr++)
    if (instr->type == type && instr->result_name.start)
      VEC_PUSH(arena, names, span_text(arena, instr->result_name));
  return names.count && !rng_one_in(site->rng, 3) ? names.at[rng_below(site->rng, names.count)]
                                                  : random_constant(site, type);
}

// The target's own intrinsics take only certain operands, and anything else is the user's error.
static const IrValue *random_operand(const Site *site) {
  const IrInstr *instr = site->instr;
  bool is_free = instr->opcode == OP_ELEMENTWISE || instr->opcode == OP_SELECT || instr->opcode == OP_STORE ||
                 instr->opcode == OP_RETURN || instr->opcode == OP_BITCAST || instr->opcode == OP_RMW ||
                 instr->opcode == OP_INSERT_ELEMENT || instr->opcode == OP_EXTRACT_ELEMENT ||
                 (instr->opcode == OP_INTRINSIC && is_number(instr->type));
  if (!is_free || !instr->operands.count || str_after(instr->name, "amdgcn.")) return NULL;
  const IrValue *operand = &instr->operands.at[rng_below(site->rng, instr->operands.count)];
  return is_number(operand->type) &&
                 !(instr->argument_attributes && operand->constant && operand->type->kind == TYPE_INT)
             ? operand
             : NULL;
}

static void change_operand(const Site *site) {
  const IrValue *operand = random_operand(site);
  if (operand) edit_replace(site->editor, operand->text, random_value(site, operand->type));
}

static void insert_operation(const Site *site) {
  static const char *const integers[] = {"add", "sub", "mul", "and", "or", "xor", "shl", "lshr", "ashr"},
                           *const reals[] = {"fadd", "fsub", "fmul"};
  const IrValue *operand = random_operand(site);
  if (!operand) return;
  Arena *arena = site->editor->arena;
  const char *name = arena_printf(arena, "%%m.%x", (unsigned)rng_next(site->rng)),
             *old = span_text(arena, operand->text), *other = random_value(site, operand->type);
  const char *opcode = ir_scalar_type(operand->type)->kind == TYPE_FLOAT ? RNG_PICK(site->rng, reals)
                                                                         : RNG_PICK(site->rng, integers);
  edit_replace(site->editor, (IrSpan){site->instr->text.start, site->instr->text.start},
               arena_printf(arena, "%s = %s %s %s, %s\n  ", name, opcode, operand->type->name, old, other));
  edit_replace(site->editor, operand->text, name);
}

// Words that can stand for each other.
static void swap_word(const Site *site) {
  static const char *const families[] = {"add sub mul and or xor",
                                         "shl lshr ashr",
                                         "udiv sdiv urem srem",
                                         "zext sext",
                                         "fadd fsub fmul fdiv",
                                         "fptoui fptosi",
                                         "uitofp sitofp",
                                         "eq ne slt sle sgt sge",
                                         "oeq one olt ole ogt oge ord uno ueq une",
                                         "monotonic seq_cst",
                                         "acquire seq_cst",
                                         "release seq_cst"};
  Arena *arena = site->editor->arena;
  const char *text = span_text(arena, site->instr->text);
  StringList words = text_split(arena, text, " ,");
  FOR_EACH (word, words) {
    FOR_ARRAY (family, families) {
      const char *found =
          str_in_list(*word, *family) ? strstr(text, arena_printf(arena, " %s", *word)) : NULL;
      if (!found || rng_one_in(site->rng, 4)) continue;
      StringList choices = text_split(arena, *family, " ");
      const char *start = site->instr->text.start + (found - text) + 1;
      return edit_replace(site->editor, (IrSpan){start, start + strlen(*word)},
                          choices.at[rng_below(site->rng, choices.count)]);
    }
  }
}

static void change_access(const Site *site) {
  const IrInstr *instr = site->instr;
  if ((instr->opcode != OP_LOAD && instr->opcode != OP_STORE) ||
      instr->attributes.flags & (IR_VOLATILE | IR_ATOMIC))
    return insert_operation(site);
  const char *keyword =
      strstr(instr->result_name.end ? instr->result_name.end : instr->text.start, instr->name) +
      strlen(instr->name);
  if (!instr->attributes.alignment && *instr->text.end == '\n' && !instr->attributes.flags &&
      rng_one_in(site->rng, 2))
    edit_replace(site->editor, (IrSpan){instr->text.end, instr->text.end},
                 arena_printf(site->editor->arena, ", align %u", 1u << rng_below(site->rng, 4)));
  else
    edit_replace(site->editor, (IrSpan){keyword, keyword}, " volatile");
}

static void change_instructions(IrEditor *editor, Rng *rng, const IrFunction *function) {
  static void (*const changes[])(const Site *) = {change_operand, insert_operation, insert_operation,
                                                  swap_word, change_access};
  for (unsigned edits = 2 + rng_below(rng, 4); edits--;) {
    const IrBlock *block = function->blocks.at[rng_below(rng, function->blocks.count)];
    if (block->instrs.count)
      RNG_PICK(rng, changes)(
          &(Site){editor, rng, function, block, &block->instrs.at[rng_below(rng, block->instrs.count)]});
  }
}

// ---- Whole functions ----------------------------------------------------------------------------------

static bool is_called(const IrEditor *editor, const IrFunction *function) {
  const char *name = arena_printf(editor->arena, "@%s", function->name), *first = strstr(editor->text, name);
  return !first || strstr(first + 1, name);
}

// Uniform and divergent values take different ways through most of the backend.
static void change_uniformity(IrEditor *editor, Rng *rng, const IrFunction *function) {
  static const char kernel[] = "amdgpu_kernel";
  const char *keyword = strstr(function->text.start, kernel);
  if (function->convention == CONVENTION_KERNEL && keyword && keyword < function->text.end)
    return edit_replace(editor, (IrSpan){keyword, keyword + strlen(kernel)}, "");
  FOR_EACH (parameter, function->parameters)
    if (!parameter->attributes.flags && parameter->value.text.start && rng_one_in(rng, 2))
      edit_replace(editor, (IrSpan){parameter->value.text.start, parameter->value.text.start}, "inreg ");
}

// Whether the instruction is as valid with another scalar type in place of `type`.
static bool takes_any_width(const IrInstr *instr, const char *text, const char *type) {
  return !strstr(text, type) || !(strchr(text, '@') || strstr(text, " to ") || strstr(text, "0x") ||
                                  instr->attributes.flags & IR_ATOMIC || instr->opcode == OP_RMW);
}

// The same function on another scalar type. Returns whether it could be made.
static bool change_type(IrEditor *editor, Rng *rng, const IrFunction *function) {
  static const char *const families[] = {"i8 i16 i32 i64 i128", "half bfloat float double"};
  Arena *arena = editor->arena;
  StringList types = text_split(arena, RNG_PICK(rng, families), " ");
  const char *old = types.at[rng_below(rng, types.count)], *fresh = types.at[rng_below(rng, types.count)];
  FOR_EACH (block, function->blocks)
    FOR_EACH (instr, (*block)->instrs)
      if (!takes_any_width(instr, span_text(arena, instr->text), old)) return false;
  size_t before = editor->edits.count;
  for (const char *at = function->text.start;
       old != fresh && (at = strstr(at + 1, old)) && at < function->text.end;)
    if (strchr(" ([{", at[-1]) && strchr(" ,)]}>\n", at[strlen(old)]))
      edit_replace(editor, (IrSpan){at, at + strlen(old)}, fresh);
  return editor->edits.count > before;
}

static void change_function(IrEditor *editor, Rng *rng, const IrFunction *function) {
  bool is_free = !is_called(editor, function);
  if (is_free && rng_one_in(rng, 3)) change_uniformity(editor, rng, function);
  if (!is_free || !change_type(editor, rng, function)) change_instructions(editor, rng, function);
}

size_t mutate_ir(Mutator *mutator, uint8_t *input, size_t size, size_t capacity) {
  Rng *rng = &mutator->rng;
  Arena arena = {0};
  InputHeader header = gen_header(input, size), drawn = gen_random_header(mutator->scope, rng);
  IrEditor editor =
      edit_start(&arena, arena_strndup(&arena, (const char *)input + sizeof header, size - sizeof header));
  FOR_EACH (function, editor.module->functions)
    if ((*function)->blocks.count) change_function(&editor, rng, *function);
  // The GPU and the triple stay: a program may use what only they have.
  header.option = drawn.option;
  if (rng_one_in(rng, 4)) header.level = drawn.level;
  memcpy(header.seed, drawn.seed, sizeof header.seed);
  Bytes changed = join_input(&arena, &header, edit_finish(&editor));
  if (changed.size <= capacity) memcpy(input, changed.data, changed.size);
  arena_free(&arena);
  return changed.size <= capacity ? changed.size : mutate_fresh(mutator, input, capacity);
}
