// Builds the one table of instructions from the rows in the other files.
#include "oracle/isa/table.h"
#include "support/map.h"

#include <stdlib.h>

Arena isa_arena;
static Map definitions; // by the mnemonic, followed by the operand count

void isa_define(Definition definition, unsigned operand_count) {
  map_set(&isa_arena, &definitions, isa_name("%s%u", definition.name, operand_count),
          arena_copy(&isa_arena, &definition, sizeof definition));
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
  return type_named(letter == 't' ? suffix : names[(int)letter]);
}

static unsigned unseen_by_alu(const AluRow *row, bool is_scalar) {
  static const struct {
    unsigned flags, unseen;
  } implied[] = {{ALU_READS_SCC, READS_SCC},
                 {ALU_READS_VCC, READS_VCC},
                 {ALU_WRITES_EXEC, WRITES_EXEC},
                 {ALU_SAVES_EXEC, READS_EXEC | WRITES_EXEC}};
  unsigned unseen = (row->real ? READS_MODE : 0) |
                    (!is_scalar                                                     ? READS_EXEC
                     : row->flags & (ALU_SCC_NONZERO | ALU_CARRIES | ALU_SETS_FLAG) ? WRITES_SCC
                                                                                    : 0);
  FOR_ARRAY (rule, implied) unseen |= row->flags & rule->flags ? rule->unseen : 0;
  return unseen;
}

static void define_alu(const AluRow *row, const char *pattern, const char *suffix) {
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
      .detail = row->detail,
  };
  const char *letter = row->signature;
  for (; *letter != '='; letter++)
    definition.result_types[definition.results++] = type_for_letter(*letter, suffix);
  for (letter++; *letter; letter++)
    definition.source_types[definition.sources++] = type_for_letter(*letter, suffix);
  isa_define(definition, definition.results + definition.sources -
                             (row->flags & (ALU_ACCUMULATES | ALU_SAVES_EXEC) ? 1 : 0));
}

static void define_row(const AluRow *row) {
  FOR_WORDS (pattern, row->names)
    FOR_WORDS (suffix, *row->types ? row->types : "-") define_alu(row, *pattern, *suffix);
}

static void define_comparison(const char *prefix, const char *predicate, unsigned outcomes, const char *types,
                              const char *signature, unsigned flags) {
  AluRow row = {GPUS_ALL,
                isa_name("%s_%s_%%", prefix, predicate),
                types,
                signature,
                *types == 'f' ? isa_compare_floats : isa_compare_integers,
                NULL,
                flags,
                outcomes};
  define_row(arena_copy(&isa_arena, &row, sizeof row));
}

static void define_comparisons(void) {
  static const char *const for_floats[16] = {"f", "lt",  "eq",  "le",  "gt",  "lg",  "ge",  "o",
                                             "u", "nge", "nlg", "ngt", "nle", "neq", "nlt", "tru"};
  static const char *const for_integers[8] = {"f", "lt", "eq", "le", "gt", "ne", "ge", "t"};
  for (unsigned outcomes = 0; outcomes < 16; outcomes++) {
    for (int is_float = outcomes >= 8; is_float < 2; is_float++) {
      const char *predicate = is_float ? for_floats[outcomes] : for_integers[outcomes];
      const char *types = is_float ? "f16 f32 f64" : "i16 u16 i32 u32 i64 u64";
      define_comparison("v_cmp", predicate, outcomes, types, "m=tt", 0);
      define_comparison("v_cmpx", predicate, outcomes, types, "m=tt", ALU_WRITES_EXEC);
      define_comparison("v_cmpx", predicate, outcomes, types, "=tt", ALU_WRITES_EXEC);
      define_comparison("s_cmp", for_floats[outcomes], outcomes, types, "=tt", ALU_SCC_NONZERO);
    }
    if (outcomes >= 8) continue;
    define_comparison("s_cmpk", for_floats[outcomes], outcomes, "i32", "=tS", ALU_SCC_NONZERO);
    define_comparison("s_cmpk", for_floats[outcomes], outcomes, "u32", "=ts", ALU_SCC_NONZERO);
  }
}

const Definition *isa_find(const char *mnemonic, unsigned operand_count) {
  if (!definitions.count) {
    for (const AluRow *row = isa_integer_rows; row->names; row++) define_row(row);
    for (const AluRow *row = isa_float_rows; row->names; row++) define_row(row);
    define_comparisons();
    isa_define_control();
    isa_define_memory();
  }
  char key[64];
  size_t length = strlen(mnemonic);
  if (length >= sizeof key) return NULL;
  *(char *)mempcpy(key, mnemonic, length) = (char)('0' + operand_count);
  return map_get(&definitions, key, length + 1);
}
