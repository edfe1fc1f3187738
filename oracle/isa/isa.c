// Builds the one table of instructions from the rows in the other files.
#include "oracle/isa/table.h"
#include "support/map.h"

#include <stdlib.h>

Arena isa_arena;
static Map definitions; // by the mnemonic, followed by the operand count
static DefinitionList in_order;

void isa_define(Definition definition, unsigned operand_count) {
  const Definition *kept = arena_copy(&isa_arena, &definition, sizeof definition);
  map_set(&isa_arena, &definitions, isa_name("%s%u", definition.name, operand_count), kept);
  VEC_PUSH(&isa_arena, in_order, kept);
}

static ValueType type_named(const char *name) {
  unsigned bits = (unsigned)strtoul(name + strcspn(name, "0123456789"), NULL, 10);
  if (str_equal(name, "bf16")) return (ValueType){VALUE_FLOAT, 16, FLOAT_BFLOAT};
  FloatFormat format = bits == 16 ? FLOAT_HALF : bits == 32 ? FLOAT_SINGLE : FLOAT_DOUBLE;
  return (ValueType){*name == 'f'   ? VALUE_FLOAT
                     : *name == 'i' ? VALUE_SIGNED
                     : *name == 'm' ? VALUE_LANE_BIT
                                    : VALUE_UNSIGNED,
                     bits, format};
}

static ValueType type_for_letter(char letter, const char *suffix) {
  static const char *const names[128] = {
      ['u'] = "u32", ['i'] = "i32", ['U'] = "u64",  ['I'] = "i64", ['s'] = "u16", ['S'] = "i16", ['y'] = "u8",
      ['Y'] = "i8",  ['h'] = "f16", ['b'] = "bf16", ['f'] = "f32", ['d'] = "f64", ['m'] = "m1",
  };
  if (letter == 'p') return (ValueType){VALUE_INTEGER_PAIR, 32, FLOAT_SINGLE};
  if (letter == 'H' || letter == 'B')
    return (ValueType){VALUE_FLOAT_PAIR, 32, letter == 'H' ? FLOAT_HALF : FLOAT_BFLOAT};
  return type_named(letter == 't' ? suffix : names[(int)letter]);
}

static unsigned unseen_by_alu(const AluRow *row, bool is_scalar) {
  static const struct {
    unsigned flags, unseen;
  } implied[] = {{ALU_READS_SCC, READS_SCC},
                 {ALU_READS_VCC, READS_VCC},
                 {ALU_WRITES_EXEC, WRITES_EXEC},
                 {ALU_SAVES_EXEC, READS_EXEC | WRITES_EXEC}};
  unsigned unseen = (row->operation->is_real ? READS_MODE : 0) |
                    (!is_scalar                                                     ? READS_EXEC
                     : row->flags & (ALU_SCC_NONZERO | ALU_CARRIES | ALU_SETS_FLAG) ? WRITES_SCC
                                                                                    : 0);
  FOR_ARRAY (rule, implied) unseen |= row->flags & rule->flags ? rule->unseen : 0;
  return unseen;
}

static void define_alu(const AluRow *row, const char *pattern, const char *suffix, unsigned detail) {
  const char *mark = strchrnul(pattern, '%');
  // The v_s_ instructions are the vector unit's, but work on scalars.
  bool is_scalar = *pattern == 's' || str_after(pattern, "v_s_");
  Definition definition = {
      .name =
          isa_name("%.*s%s%s", (int)(mark - pattern), pattern, *mark ? suffix : "", *mark ? mark + 1 : ""),
      .gpus = row->gpus,
      .unit = *pattern == 's' ? UNIT_SCALAR_ALU : UNIT_VECTOR_ALU,
      .unseen = unseen_by_alu(row, is_scalar),
      .executor = is_scalar ? EXECUTOR_scalar_alu : EXECUTOR_vector_alu,
      .row = row,
      .detail = detail,
      .own_modifiers = row->flags & ALU_INTERPOLATES ? "wait_exp" : NULL,
      .origin = row,
  };
  if (!(definition.gpus &= isa_gpus_for_name(definition.name))) return;
  const char *letter = row->signature;
  for (; *letter != '='; letter++)
    definition.result_types[definition.results++] = type_for_letter(*letter, suffix);
  for (letter++; *letter; letter++)
    definition.source_types[definition.sources++] = type_for_letter(*letter, suffix);
  isa_define(definition, definition.results + definition.sources -
                             (row->flags & (ALU_ACCUMULATES | ALU_SAVES_EXEC) ? 1 : 0));
}

void isa_define_alu(const AluRow *row, const char *pattern, unsigned detail) {
  FOR_WORDS (suffix, *row->types ? row->types : "-") define_alu(row, pattern, *suffix, detail);
}

DefinitionList isa_definitions(void) {
  static const AluRow *const tables[] = {isa_integer_rows, isa_float_rows, isa_conversion_rows,
                                         isa_special_rows};
  if (in_order.count) return in_order;
  FOR_ARRAY (table, tables)
    for (const AluRow *row = *table; row->names; row++)
      FOR_WORDS (pattern, row->names) isa_define_alu(row, *pattern, row->detail);
  isa_define_comparisons();
  isa_define_conversions();
  isa_define_control();
  isa_define_memory();
  return in_order;
}

const Definition *isa_find(const char *mnemonic, unsigned operand_count) {
  isa_definitions();
  char key[64];
  size_t length = strlen(mnemonic);
  if (length >= sizeof key) return NULL;
  *(char *)mempcpy(key, mnemonic, length) = (char)('0' + operand_count);
  return map_get(&definitions, key, length + 1);
}
