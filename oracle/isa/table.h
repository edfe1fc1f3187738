// What the files that hold the table of instructions share.
#pragma once

#include "oracle/isa/isa.h"
#include "support/text.h"

// Lives as long as the table.
extern Arena isa_arena;

void isa_define(Definition definition, unsigned operand_count);

#define isa_name(...) arena_printf(&isa_arena, __VA_ARGS__)

// Visits each of the space-separated words of `list`, through the pointer `word`.
#define FOR_WORDS(word, list)                                                                                \
  for (StringList word##s = text_split(&isa_arena, list, " "); word##s.count; word##s.count = 0)             \
    FOR_EACH (word, word##s)

// Each ends with an empty row.
extern const AluRow isa_integer_rows[], isa_float_rows[];

// A comparison's `detail` has a bit each for less, equal, greater and unordered.
i128 isa_compare_integers(Alu *alu);
i128 isa_compare_floats(Alu *alu);

void isa_define_control(void);
void isa_define_memory(void);
