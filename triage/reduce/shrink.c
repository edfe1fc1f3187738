#include "triage/reduce/shrink.h"

#include "support/text.h"

#include <ctype.h>
#include <stdlib.h>

typedef struct {
  const IrFunction *function;
  const IrBlock *block;
  const IrInstr *instr;
  unsigned variant;
} Site;

// Counts from the end: what is removed there takes with it all that only it used.
static bool find_site(const IrEditor *editor, size_t index, Site *site) {
  size_t place = index / SHRINK_VARIANTS;
  for (size_t f = editor->module->functions.count; f--;) {
    const IrFunction *function = editor->module->functions.at[f];
    for (size_t b = function->blocks.count; b--; place -= function->blocks.at[b]->instrs.count) {
      const IrBlock *block = function->blocks.at[b];
      if (place < block->instrs.count)
        return *site = (Site){function, block, &block->instrs.at[block->instrs.count - 1 - place],
                              index % SHRINK_VARIANTS},
               true;
    }
  }
  return false;
}

static void replace_result(IrEditor *editor, const Site *site, const char *replacement) {
  edit_delete_line(editor, site->instr->text);
  if (site->instr->result_name.start)
    edit_rename(editor, site->function->text, span_text(editor->arena, site->instr->result_name),
                replacement);
}

static bool is_called(const IrEditor *editor, const IrFunction *function) {
  const char *name = arena_printf(editor->arena, "@%s", function->name);
  IrEditor probe = {.arena = editor->arena};
  edit_rename(&probe, (IrSpan){editor->text, strchr(editor->text, 0)}, name, "");
  return probe.edits.count > 1;
}

// Where a function's name starts, and its parameters.
static const char *name_of(const IrFunction *function) { return strchr(function->text.start, '@'); }

// ---- Debug information and other notes ----------------------------------------------------------------

static bool drop_debug_info(IrEditor *editor, size_t index) {
  static const char attachment[] = " !dbg ";
  if (index) return false;
  for (const char *line = editor->text, *end; *line; line = end + (*end == '\n')) {
    end = strchrnul(line, '\n');
    const char *start = line + strspn(line, " "),
               *note = memmem(line, (size_t)(end - line), attachment, strlen(attachment));
    if (str_after(start, "#dbg_") || str_after(start, "call void @llvm.dbg.") ||
        str_after(start, "!llvm.dbg.cu")) {
      edit_delete_line(editor, (IrSpan){start, end});
    } else if (note) {
      const char *node = note + strlen(attachment);
      edit_replace(editor,
                   (IrSpan){note - (note[-1] == ','), str_after(node, "!DI")
                                                          ? strchrnul(node, ')') + 1
                                                          : node + 1 + strspn(node + 1, "0123456789")},
                   "");
    }
  }
  return true;
}

// Named metadata, and what opt says of the file and the target, which the RUN line says too.
static bool drop_module_line(IrEditor *editor, size_t index) {
  size_t place = index / SHRINK_VARIANTS;
  for (const char *line = editor->text, *end; *line; line = end + (*end == '\n')) {
    end = strchrnul(line, '\n');
    bool is_optional = (*line == '!' && isalpha((unsigned char)line[1])) ||
                       str_after(line, "source_filename") || str_after(line, "target ");
    if (!is_optional || place--) continue;
    if (index % SHRINK_VARIANTS == 0) edit_delete_line(editor, (IrSpan){line, end});
    return true;
  }
  return false;
}

static bool drop_debug_record(IrEditor *editor, size_t index) {
  const char *record = editor->text;
  for (size_t i = 0; record && i <= index / SHRINK_VARIANTS; i++) record = strstr(record + 1, "#dbg_");
  if (record && index % SHRINK_VARIANTS == 0)
    edit_delete_line(editor, (IrSpan){record, strchrnul(record, '\n')});
  return record;
}

// ---- Effects ------------------------------------------------------------------------------------------

static bool is_removable(const IrInstr *instr) {
  return instr->opcode < OP_BRANCH && (!instr->result_name.start || !instr->is_used);
}

// Of the stores and the like, variant 0 keeps only this one, which is the commonest success.
static bool keep_one_effect(IrEditor *editor, size_t index) {
  Site site;
  if (!find_site(editor, index, &site)) return false;
  if (site.variant || (!is_removable(site.instr) && site.instr->opcode != OP_RETURN)) return true;
  FOR_INSTRS (instr, site.function)
    if (instr != site.instr && is_removable(instr)) edit_delete_line(editor, instr->text);
  return true;
}

// Without its fences a barrier orders no memory, and a reader would put the bug down to that.
static bool serves_barrier(const Site *site) {
  FOR_EACH (instr, site->block->instrs)
    if (site->instr->opcode == OP_FENCE && strstr(instr->name, ".s.barrier")) return true;
  return false;
}

static bool drop_effect(IrEditor *editor, size_t index) {
  Site site;
  if (!find_site(editor, index, &site)) return false;
  if (!site.variant && is_removable(site.instr) && !serves_barrier(&site))
    edit_delete_line(editor, site.instr->text);
  return true;
}

static void change_result(IrEditor *editor, const IrFunction *function, const char *type) {
  edit_replace(editor, (IrSpan){function->text.start, name_of(function)},
               arena_printf(editor->arena, "define %s%s%s ", function->convention_name,
                            *function->convention_name ? " " : "", type));
}

static bool drop_result(IrEditor *editor, size_t index) {
  if (index / SHRINK_VARIANTS >= editor->module->functions.count) return false;
  const IrFunction *function = editor->module->functions.at[index / SHRINK_VARIANTS];
  if (index % SHRINK_VARIANTS || function->result->kind == TYPE_VOID || is_called(editor, function))
    return true;
  change_result(editor, function, "void");
  FOR_INSTRS (instr, function)
    if (instr->opcode == OP_RETURN) edit_replace(editor, instr->text, "ret void");
  return true;
}

// Stores or returns an operand of what was stored or returned: the wrong value may be there already.
static bool output_earlier_value(IrEditor *editor, size_t index) {
  Site site;
  if (!find_site(editor, index, &site)) return false;
  const IrInstr *instr = site.instr,
                *source = instr->operands.count ? ir_definition_of(site.function, instr->operands.at) : NULL;
  if ((instr->opcode != OP_STORE && instr->opcode != OP_RETURN) || !source || source->opcode == OP_PHI ||
      site.variant >= source->operands.count)
    return true;
  const IrValue *earlier = &source->operands.at[site.variant];
  if (earlier->constant || ir_scalar_type(earlier->type)->kind == TYPE_POINTER ||
      (instr->opcode == OP_RETURN && is_called(editor, site.function)))
    return true;
  const char *keyword = instr->opcode == OP_RETURN              ? "ret"
                        : instr->attributes.flags & IR_VOLATILE ? "store volatile"
                                                                : "store";
  edit_replace(editor, (IrSpan){instr->text.start, instr->operands.at[0].text.end},
               arena_printf(editor->arena, "%s %s %s", keyword, earlier->type->name,
                            span_text(editor->arena, earlier->text)));
  if (instr->opcode == OP_RETURN) change_result(editor, site.function, earlier->type->name);
  return true;
}

// ---- Control flow -------------------------------------------------------------------------------------

static bool fold_branch(IrEditor *editor, size_t index) {
  Site site;
  if (!find_site(editor, index, &site)) return false;
  const IrInstr *instr = site.instr;
  if (instr->opcode >= OP_BRANCH && instr->blocks.count > 1 && site.variant < instr->blocks.count)
    edit_replace(editor, instr->text,
                 arena_printf(editor->arena, "br label %%%s", instr->blocks.at[site.variant]->name));
  return true;
}

static size_t count_predecessors(const IrFunction *function, const IrBlock *block) {
  size_t count = 0;
  FOR_INSTRS (instr, function)
    FOR_EACH (target, instr->blocks) count += instr->opcode >= OP_BRANCH && *target == block;
  return count;
}

static bool merge_blocks(IrEditor *editor, size_t index) {
  Site site;
  if (!find_site(editor, index, &site)) return false;
  if (site.instr->opcode != OP_BRANCH || site.instr->blocks.count != 1) return true;
  Arena *arena = editor->arena;
  const IrBlock *next = site.instr->blocks.at[0];
  const char *own_label = arena_printf(arena, "%%%s", site.block->name),
             *next_label = arena_printf(arena, "%%%s", next->name);
  if (!next->instrs.count || next == site.block) return true;
  if (site.variant == 0 && count_predecessors(site.function, next) == 1 &&
      next->instrs.at[0].opcode != OP_PHI) {
    edit_replace(editor, site.instr->text,
                 span_text(arena, (IrSpan){next->instrs.at[0].text.start, next->text.end}));
    edit_delete_line(editor, next->text);
    edit_rename(editor, site.function->text, next_label, own_label);
  } else if (site.variant == 1 && site.block->instrs.count == 1 && site.block->index &&
             next->instrs.at[0].opcode != OP_PHI) {
    edit_delete_line(editor, site.block->text);
    edit_rename(editor, site.function->text, own_label, next_label);
  }
  return true;
}

// ---- Values -------------------------------------------------------------------------------------------

// Takes an operand, or an operand's operand, in place of a result.
static bool bypass(IrEditor *editor, size_t index) {
  Site site;
  if (!find_site(editor, index, &site)) return false;
  VEC(const IrValue *) candidates = {0};
  FOR_EACH (operand, site.instr->operands) VEC_PUSH(editor->arena, candidates, operand);
  FOR_EACH (operand, site.instr->operands) {
    const IrInstr *source =
        operand->type != site.instr->type ? ir_definition_of(site.function, operand) : NULL;
    for (size_t i = 0; source && i < source->operands.count; i++)
      VEC_PUSH(editor->arena, candidates, &source->operands.at[i]);
  }
  unsigned skipped = 0;
  FOR_EACH (candidate, candidates)
    if (site.instr->result_name.start && (*candidate)->type == site.instr->type &&
        (!(*candidate)->constant || site.instr->opcode == OP_PHI) && skipped++ == site.variant)
      replace_result(editor, &site, span_text(editor->arena, (*candidate)->text));
  return true;
}

static void add_parameter(IrEditor *editor, const Site *site, const char *attribute) {
  const IrFunction *function = site->function;
  const char *end = function->parameters.count
                        ? function->parameters.at[function->parameters.count - 1].text.end
                        : strchr(name_of(function), '(') + 1;
  edit_replace(editor, (IrSpan){end, end},
               arena_printf(editor->arena, "%s%s %s%s", function->parameters.count ? ", " : "",
                            site->instr->type->name, attribute,
                            span_text(editor->arena, site->instr->result_name)));
  edit_delete_line(editor, site->instr->text);
}

// Takes a new parameter or a constant in place of a result.
static bool cut_off(IrEditor *editor, size_t index) {
  Site site;
  if (!find_site(editor, index, &site)) return false;
  const IrType *type = site.instr->type;
  if (!site.instr->result_name.start || !type->leaves || site.instr->opcode == OP_ALLOCA) return true;
  // An unusual parameter would bring bugs of its own into the case.
  unsigned bits = type->kind == TYPE_VECTOR ? type->element->bits : 8;
  bool has_pointer = ir_scalar_type(type)->kind == TYPE_POINTER, is_usual = bits >= 8 && !(bits & (bits - 1)),
       may_add = is_usual && !is_called(editor, site.function) && !(has_pointer && strchr(editor->text, '*'));
  if (site.variant == 0 && may_add) add_parameter(editor, &site, "");
  if (site.variant == 1 && may_add && site.function->convention >= CONVENTION_GFX)
    add_parameter(editor, &site, "inreg ");
  if (site.variant == 2 && !has_pointer)
    replace_result(editor, &site, type->kind == TYPE_INT ? "0" : "zeroinitializer");
  if (site.variant == 3 && type->kind == TYPE_INT) replace_result(editor, &site, "1");
  return true;
}

// ---- Signatures and words -----------------------------------------------------------------------------

// Deletes one item of a list in parentheses, with a comma.
static void delete_item(IrEditor *editor, const char *open, size_t item) {
  const char *start = open + 1, *at = start;
  for (int depth = 0; *at && (depth || *at != ')'); at++) {
    depth += (strchr("([{<", *at) != NULL) - (strchr(")]}>", *at) != NULL);
    if (depth || *at != ',') continue;
    if (!item--) return edit_replace(editor, (IrSpan){start + (*start == ','), at + 1 + (*start != ',')}, "");
    start = at;
  }
  edit_replace(editor, (IrSpan){start, at}, "");
}

static void drop_parameter(IrEditor *editor, const IrFunction *function, size_t number) {
  IrEditor probe = {.arena = editor->arena};
  edit_rename(&probe, function->text, span_text(editor->arena, function->parameters.at[number].value.text),
              "");
  if (probe.edits.count > 1) return;
  probe.edits.count = 0;
  edit_rename(&probe, (IrSpan){editor->text, strchr(editor->text, 0)},
              arena_printf(editor->arena, "@%s", function->name), "");
  FOR_EACH (mention, probe.edits)
    if (*mention->span.end == '(') delete_item(editor, mention->span.end, number);
}

static bool drop_parameters(IrEditor *editor, size_t index) {
  size_t place = index / SHRINK_VARIANTS;
  FOR_EACH (function, editor->module->functions) {
    size_t count = (*function)->parameters.count;
    if (place < count && index % SHRINK_VARIANTS == 0) drop_parameter(editor, *function, count - 1 - place);
    if (place < count) return true;
    place -= count;
  }
  return false;
}

static const char *word_end(const char *word) {
  const char *end = word;
  for (bool is_quoted = false; *end && (is_quoted || !strchr(" ,\n)", *end)); end++) is_quoted ^= *end == '"';
  return end;
}

static bool is_optional(const char *word) {
  static const char words[] =
      "amdgpu_kernel fastcc amdgpu_gfx amdgpu_cs amdgpu_ps amdgpu_vs hidden dso_local noalias inreg signext "
      "zeroext noundef nocapture readonly volatile inbounds "
      "nsw nuw exact disjoint nnan ninf nsz contract fast tail convergent optsize minsize nounwind local_unnamed_addr";
  return str_in_list(word, words) || (*word == '"' && !str_after(word, "\"target-")) ||
         (*word == '#' && isdigit((unsigned char)word[1]));
}

// Variant 0 deletes a word wherever it stands, so that a callee and its calls stay alike, and variant 1 only
// here.
static bool drop_word(IrEditor *editor, size_t index) {
  VEC(IrSpan) words = {0};
  if (index % SHRINK_VARIANTS > 1) return true;
  FOR_EACH (function, editor->module->functions) {
    for (const char *at = (*function)->text.start; (at = strchr(at, ' ')) && at < (*function)->text.end;
         at = word_end(at)) {
      IrSpan word = {at, word_end(at + 1)};
      at++;
      // Metadata may be written in place, and a function's has no comma before it.
      bool is_inline_note = str_after(at, "!") && str_after(word.end, " !{") && strchr(at, '}');
      if (is_inline_note)
        word = (IrSpan){at - 1 - (at[-2] == ','), strchr(at, '}') + 1};
      else if (*at == '!' && at[-2] == ',')
        word = (IrSpan){at - 2, word_end(word.end + 1)};
      if (*at == '!' ? *word.start == ',' || is_inline_note
                     : is_optional(span_text(editor->arena, (IrSpan){at, word.end})))
        VEC_PUSH(editor->arena, words, word);
    }
  }
  if (index / SHRINK_VARIANTS >= words.count) return false;
  const IrSpan *chosen = &words.at[index / SHRINK_VARIANTS];
  // A call that does not match its callee is undefined, and a failure to compile would not show that.
  bool binds_callers = str_in_list(span_text(editor->arena, (IrSpan){chosen->start + 1, chosen->end}),
                                   "inreg signext zeroext fastcc amdgpu_gfx");
  if (index % SHRINK_VARIANTS && binds_callers && editor->module->functions.count > 1) return true;
  FOR_EACH (word, words)
    if (word == chosen || (index % SHRINK_VARIANTS == 0 &&
                           str_equal(span_text(editor->arena, *word), span_text(editor->arena, *chosen))))
      edit_replace(editor, *word, "");
  return true;
}

// ---- Types --------------------------------------------------------------------------------------------

static unsigned long width_of(IrSpan type) { return strtoul(type.start + 1, NULL, 10); }

SpanList shrink_odd_widths(Arena *arena, const char *text) {
  SpanList types = {0};
  for (const char *at = text; (at = strchr(at, 'i')); at++) {
    IrSpan type = {at, at + 1 + strspn(at + 1, "0123456789")};
    // A digit comes before it in the name of an intrinsic on vectors.
    bool starts_word = at > text && (strchr(" (<{[.", at[-1]) || isdigit((unsigned char)at[-1]));
    if (starts_word && width_of(type) & (width_of(type) - 1)) VEC_PUSH(arena, types, type);
  }
  return types;
}

// Rounds a width up or down to a power of two, so that one which is left is part of the bug.
static bool round_width(IrEditor *editor, size_t index) {
  SpanList types = shrink_odd_widths(editor->arena, editor->text);
  if (index / SHRINK_VARIANTS >= types.count) return false;
  unsigned long width = width_of(types.at[index / SHRINK_VARIANTS]),
                lower = 1ul << (63 - __builtin_clzl(width));
  FOR_EACH (type, types)
    if (width_of(*type) == width && index % SHRINK_VARIANTS < 2)
      edit_replace(editor, *type,
                   arena_printf(editor->arena, "i%lu", index % SHRINK_VARIANTS ? lower : 2 * lower));
  return true;
}

const Shrinker shrinkers[] = {
    drop_debug_info,      keep_one_effect, drop_result,       fold_branch,      drop_effect,
    output_earlier_value, drop_word,       cut_off,           bypass,           merge_blocks,
    drop_parameters,      round_width,     drop_debug_record, drop_module_line, NULL};
