#include "oracle/ir/edit.h"

#include "support/text.h"

#include <ctype.h>
#include <stdlib.h>

IrEditor edit_start(Arena *arena, const char *text) {
  return (IrEditor){.arena = arena, .text = text, .module = ir_parse(arena, text)};
}

void edit_replace(IrEditor *editor, IrSpan span, const char *replacement) {
  if (span.start && span.start <= span.end)
    VEC_PUSH(editor->arena, editor->edits, (IrEdit){span, replacement});
}

void edit_delete_line(IrEditor *editor, IrSpan span) {
  while (span.start > editor->text && (span.start[-1] == ' ' || span.start[-1] == '\t')) span.start--;
  span.end += strspn(span.end, " \t");
  span.end += *span.end == '\n';
  edit_replace(editor, span, "");
}

static bool is_name_character(char c) { return isalnum((unsigned char)c) || (c && strchr("_.$-", c)); }

IrSpan span_next_name(IrSpan within, const char *sigils) {
  for (const char *at = within.start; at && at < within.end; at++) {
    if (!strchr(sigils, *at)) continue;
    const char *end = at + 1;
    if (*end == '"' && *at != '!') end = strchrnul(end + 1, '"'), end += *end != 0;
    while (is_name_character(*end)) end++;
    if (end > at + 1) return (IrSpan){at, end};
  }
  return (IrSpan){0};
}

#define FOR_NAMES(name, span, sigils)                                                                        \
  for (IrSpan name = span_next_name(span, sigils); name.start;                                               \
       name = span_next_name((IrSpan){name.end, (span).end}, sigils))

static size_t length_of(IrSpan span) { return (size_t)(span.end - span.start); }

void edit_rename(IrEditor *editor, IrSpan within, const char *name, const char *replacement) {
  FOR_NAMES (found, within, "%@")
    if (length_of(found) == strlen(name) && str_after(found.start, name))
      edit_replace(editor, found, replacement);
}

static int by_position(const void *first, const void *second) {
  const IrSpan *a = first, *b = second;
  // At one place, an insertion comes first, and then the longest edit.
  if (a->start != b->start) return a->start < b->start ? -1 : 1;
  return !length_of(*a) != !length_of(*b) ? (length_of(*a) ? 1 : -1) : (a->end < b->end) - (a->end > b->end);
}

const char *edit_finish(IrEditor *editor) {
  if (!editor->edits.count) return editor->text;
  qsort(editor->edits.at, editor->edits.count, sizeof(IrEdit), by_position);
  Text result = {.arena = editor->arena};
  const char *done = editor->text;
  FOR_EACH (edit, editor->edits) {
    if (edit->span.start < done) continue;
    text_add_bytes(&result, done, (size_t)(edit->span.start - done));
    text_add(&result, edit->replacement);
    done = edit->span.end;
  }
  text_add(&result, done);
  editor->edits.count = 0;
  return text_string(&result);
}

size_t ir_count_instructions(const IrModule *module) {
  size_t count = 0;
  FOR_EACH (function, module->functions)
    FOR_EACH (block, (*function)->blocks) count += (*block)->instrs.count;
  return count;
}

// ---- Normal form --------------------------------------------------------------------------------------

static const char *without_comments(Arena *arena, const char *text) {
  Text clean = {.arena = arena};
  for (const char *line = text; *line; line = strchrnul(line, '\n'), line += *line == '\n') {
    const char *end = line;
    for (bool is_quoted = false; *end && *end != '\n' && (is_quoted || *end != ';'); end++)
      is_quoted ^= *end == '"';
    while (end > line && isspace((unsigned char)end[-1])) end--;
    if (end > line) text_printf(&clean, "%.*s\n%s", (int)(end - line), line, *line == '}' ? "\n" : "");
  }
  return text_string(&clean);
}

const char *edit_normalise(Arena *arena, const char *text) {
  IrEditor editor = edit_start(arena, without_comments(arena, text));
  FOR_EACH (entry, editor.module->functions) {
    const IrFunction *function = *entry;
    const char *brace = function->text.end - 1;
    if (*brace == '}' && brace[-1] != '\n') edit_replace(&editor, (IrSpan){brace, brace}, "\n");
    unsigned number = 0;
    FOR_EACH (parameter, function->parameters) {
      IrSpan name = parameter->value.text;
      if (!name.start)
        edit_replace(&editor, (IrSpan){parameter->text.end, parameter->text.end},
                     arena_printf(arena, " %%n.%u", number));
      number += !name.start || isdigit((unsigned char)name.start[1]);
    }
    FOR_EACH (block, function->blocks) {
      const char *start = (*block)->text.start;
      if (!isdigit((unsigned char)*(*block)->name)) continue;
      edit_replace(&editor, (IrSpan){start, start},
                   isdigit((unsigned char)*start) ? "n." : arena_printf(arena, "n.%s:\n  ", (*block)->name));
    }
    FOR_NAMES (name, function->text, "%")
      if (isdigit((unsigned char)name.start[1]))
        edit_replace(&editor, (IrSpan){name.start + 1, name.start + 1}, "n.");
  }
  return edit_finish(&editor);
}

// ---- Dead code ----------------------------------------------------------------------------------------

static const IrInstr *terminator_of(const IrBlock *block) {
  return block->instrs.count ? &block->instrs.at[block->instrs.count - 1] : NULL;
}

static void mark_reachable(const IrBlock *block, bool *is_reachable) {
  if (!block->instrs.count || is_reachable[block->index]) return;
  is_reachable[block->index] = true;
  FOR_EACH (next, terminator_of(block)->blocks) mark_reachable(*next, is_reachable);
}

static size_t count_block(const IrInstr *instr, const IrBlock *block, size_t before) {
  size_t count = 0;
  for (size_t i = 0; instr && i < MIN(instr->blocks.count, before); i++)
    count += instr->blocks.at[i] == block;
  return count;
}

// Leaves a phi with one entry for each edge that is left.
static void trim_phi(IrEditor *editor, const IrBlock *block, const IrInstr *phi, const bool *is_reachable) {
  StringList entries = {0};
  for (size_t i = 0; i < phi->blocks.count; i++) {
    const IrBlock *source = phi->blocks.at[i];
    if (is_reachable[source->index] &&
        count_block(phi, source, i) < count_block(terminator_of(source), block, SIZE_MAX))
      VEC_PUSH(editor->arena, entries,
               arena_printf(editor->arena, "[%s, %%%s]", span_text(editor->arena, phi->operands.at[i].text),
                            source->name));
  }
  if (entries.count < phi->blocks.count)
    edit_replace(
        editor,
        (IrSpan){memrchr(phi->text.start, '[', (size_t)(phi->operands.at[0].text.start - phi->text.start)),
                 phi->text.end},
        text_join(editor->arena, entries, ", "));
}

static void sweep_blocks(IrEditor *editor, const IrFunction *function) {
  bool *is_reachable = ARENA_NEW(editor->arena, bool, function->blocks.count + 1);
  // A terminator that the parser does not know may lead anywhere.
  FOR_EACH (block, function->blocks)
    if (!terminator_of(*block) || terminator_of(*block)->opcode < OP_BRANCH) return;
  if (function->blocks.count) mark_reachable(function->blocks.at[0], is_reachable);
  FOR_EACH (block, function->blocks) {
    if (!is_reachable[(*block)->index]) edit_delete_line(editor, (*block)->text);
    FOR_EACH (instr, (*block)->instrs)
      if (instr->opcode == OP_PHI) trim_phi(editor, *block, instr, is_reachable);
  }
}

static bool has_effect(const IrInstr *instr) {
  if (instr->opcode == OP_LOAD) return instr->attributes.flags & (IR_VOLATILE | IR_ATOMIC);
  // An intrinsic that has a result and an effect too is one of the target's that reach memory or the wave.
  static const char *const marks[] = {".atomic.", ".ds.", ".s."};
  FOR_ARRAY (mark, marks)
    if (instr->opcode == OP_INTRINSIC && strstr(instr->name, *mark)) return true;
  return instr->opcode == OP_UNSUPPORTED || !instr->result_name.start ||
         (instr->opcode > OP_ALLOCA && instr->opcode != OP_INTRINSIC);
}

typedef struct {
  IrSpan text;
  bool is_live;
} Definition;

static void mark_live(const Map *definitions, Definition *definition, const char *sigils) {
  if (!definition || definition->is_live) return;
  definition->is_live = true;
  FOR_NAMES (name, definition->text, sigils)
    mark_live(definitions, map_get(definitions, name.start, length_of(name)), sigils);
}

typedef struct {
  Map by_name;
  VEC(Definition *) all, roots;
} Definitions;

static void define(Arena *arena, Definitions *definitions, IrSpan name, IrSpan text, bool is_root) {
  Definition *definition = arena_copy(arena, &(Definition){text, false}, sizeof *definition);
  if (name.start) map_put(arena, &definitions->by_name, name.start, length_of(name), definition);
  VEC_PUSH(arena, definitions->all, definition);
  if (is_root) VEC_PUSH(arena, definitions->roots, definition);
}

static void delete_unreferenced(IrEditor *editor, const Definitions *definitions, const char *sigils) {
  FOR_EACH (root, definitions->roots) mark_live(&definitions->by_name, *root, sigils);
  FOR_EACH (definition, definitions->all)
    if (!(*definition)->is_live) edit_delete_line(editor, (*definition)->text);
}

// A debug record keeps no value alive, and goes with its own.
static void sweep_debug_records(IrEditor *editor, const IrFunction *function,
                                const Definitions *definitions) {
  for (const char *at = function->text.start; (at = strstr(at + 1, "#dbg_")) && at < function->text.end;) {
    IrSpan record = {at, strchrnul(at, '\n')};
    FOR_NAMES (name, record, "%") {
      const Definition *definition = map_get(&definitions->by_name, name.start, length_of(name));
      if (!definition || !definition->is_live) edit_delete_line(editor, record);
    }
  }
}

const char *edit_sweep_code(Arena *arena, const char *text) {
  IrEditor editor = edit_start(arena, text);
  FOR_EACH (function, editor.module->functions) sweep_blocks(&editor, *function);
  if (editor.edits.count) editor = edit_start(arena, edit_finish(&editor));
  FOR_EACH (function, editor.module->functions) {
    Definitions definitions = {0};
    FOR_INSTRS (instr, *function)
      define(arena, &definitions, instr->result_name, instr->text, has_effect(instr));
    FOR_EACH (parameter, (*function)->parameters)
      define(arena, &definitions, parameter->value.text, parameter->value.text, true);
    delete_unreferenced(&editor, &definitions, "%");
    sweep_debug_records(&editor, *function, &definitions);
  }
  return edit_finish(&editor);
}

// Needs no parse: in normal form, what is defined at the top level starts its line, and a body ends with "}".
const char *edit_keep_only(Arena *arena, const char *text, StringList functions) {
  IrEditor editor = {.arena = arena, .text = text};
  Definitions definitions = {0};
  for (const char *line = text, *end; *line; line = end + (*end == '\n')) {
    end = strchrnul(line, '\n');
    bool is_function = str_after(line, "define ") || str_after(line, "declare "), is_root = false;
    const char *body_end = str_after(line, "define ") && end[-1] != '}' ? strstr(line, "\n}") : NULL;
    if (body_end) end = strchrnul(body_end + 1, '\n'), end += str_after(end, "\n\n") != NULL;
    IrSpan name = span_next_name((IrSpan){line, end}, is_function ? "@" : "@#!%");
    FOR_EACH (function, functions)
      is_root |= name.start && str_equal(span_text(arena, (IrSpan){name.start + 1, name.end}), *function);
    bool is_named_metadata = *line == '!' && !isdigit((unsigned char)line[1]);
    if (is_function || str_after(line, "attributes ") || strchr("@!%", *line))
      define(arena, &definitions, name, (IrSpan){line, end}, is_root || is_named_metadata);
  }
  delete_unreferenced(&editor, &definitions, "@#!%");
  return edit_finish(&editor);
}
