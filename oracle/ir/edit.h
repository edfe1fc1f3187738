// Changes a module as text, by the spans that the parser noted. The reducer and the mutator of IR use it.
// An edit may well give invalid IR: LLVM's verifier is the judge of that.
#pragma once

#include "oracle/ir/ir.h"

typedef struct {
  IrSpan span;
  const char *replacement;
} IrEdit;

typedef struct {
  Arena *arena;
  const char *text;
  const IrModule *module;
  VEC(IrEdit) edits;
} IrEditor;

IrEditor edit_start(Arena *arena, const char *text);

// Of edits that overlap, the one that starts first is made.
void edit_replace(IrEditor *editor, IrSpan span, const char *replacement);
void edit_delete_line(IrEditor *editor, IrSpan span);

// Replaces a name such as "%x" wherever it occurs within a span.
void edit_rename(IrEditor *editor, IrSpan within, const char *name, const char *replacement);

const char *edit_finish(IrEditor *editor);

// The next name in a span that starts with one of `sigils`. Its start is NULL when there is none.
IrSpan span_next_name(IrSpan within, const char *sigils);

// Drops comments, and gives every value and block a name, so that edits need not renumber.
const char *edit_normalise(Arena *arena, const char *text);

// Drops unreachable blocks, and instructions that have neither a use nor an effect.
const char *edit_sweep_code(Arena *arena, const char *text);

// Drops the functions, variables, attribute groups and metadata that the named functions do not need.
const char *edit_keep_only(Arena *arena, const char *text, StringList functions);

size_t ir_count_instructions(const IrModule *module);
