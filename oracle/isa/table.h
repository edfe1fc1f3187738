// What the files that hold the table of instructions share.
#pragma once

#include "oracle/isa/alu_operation.h"
#include "support/text.h"

// Lives as long as the table.
extern Arena isa_arena;

void isa_define(Definition definition, unsigned operand_count);

// Defines the name that `pattern` gives for each of the row's types.
void isa_define_alu(const AluRow *row, const char *pattern, unsigned detail);

// Whether one of the space-separated patterns is the name. "*" stands for any text.
bool isa_name_matches(const char *name, const char *patterns);

// A row with no executor, for a mnemonic that isa_find does not have; or NULL.
const Definition *isa_find_unemulated(const char *mnemonic);

// The generations that may have an ALU instruction of this name.
GpuSet isa_gpus_for_name(const char *name);

#define isa_name(...) arena_printf(&isa_arena, __VA_ARGS__)

// Visits each of the space-separated words of `list`, through the pointer `word`.
#define FOR_WORDS(word, list)                                                                                \
  for (StringList word##s = text_split(&isa_arena, list, " "); word##s.count; word##s.count = 0)             \
    FOR_EACH (word, word##s)

// Each ends with an empty row.
extern const AluRow isa_integer_rows[], isa_float_rows[], isa_conversion_rows[], isa_special_rows[];

void isa_define_comparisons(void);
void isa_define_conversions(void);
void isa_define_control(void);
void isa_define_memory(void);
