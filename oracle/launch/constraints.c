#include "oracle/launch/constraints.h"

#include "support/text.h"

#include <ctype.h>
#include <stdlib.h>

typedef struct {
  Arena *arena;
  const Target *target;
  const IrInstr *instr;
  BoundAssembly *bound;
  bool is_taken[REG_END];
  size_t inputs, outputs;
} Binder;

static const struct {
  char letter;
  unsigned first, end;
} files[] = {{'s', 0, SGPR_COUNT},
             {'r', 0, SGPR_COUNT},
             {'v', REG_VECTORS, REG_VECTORS + FIRST_AGPR},
             {'a', REG_VECTORS + FIRST_AGPR, REG_END}};

// Reads a register in braces, such as "{v[2:3]}". Returns how many that names, or 0.
static unsigned named_register(const char *constraint, unsigned *first) {
  static const struct {
    const char *name;
    unsigned first, count;
  } special[] = {{"{vcc}", REG_VCC, 2},
                 {"{vcc_lo}", REG_VCC, 1},
                 {"{vcc_hi}", REG_VCC + 1, 1},
                 {"{m0}", REG_M0, 1},
                 {"{scc}", REG_SCC, 1}};
  FOR_ARRAY (row, special)
    if (!strcasecmp(constraint, row->name)) return *first = row->first, row->count;
  FOR_ARRAY (file, files) {
    if (*constraint != '{' || constraint[1] != file->letter) continue;
    char *end;
    const char *digits = constraint + 2 + (constraint[2] == '[');
    unsigned long low = strtoul(digits, &end, 10), high = *end == ':' ? strtoul(end + 1, NULL, 10) : low;
    *first = file->first + (unsigned)low;
    return isdigit((unsigned char)*digits) && low <= high && high < file->end - file->first
               ? (unsigned)(high - low + 1)
               : 0;
  }
  return 0;
}

// From the top down, away from the registers that the text is likely to name.
static bool allocate(Binder *binder, char letter, BoundOperand *operand) {
  FOR_ARRAY (file, files) {
    for (unsigned reg = file->end & ~3u; file->letter == letter && reg > file->first;) {
      reg -= 4;
      if (reg + operand->count > file->end || memchr(binder->is_taken + reg, true, operand->count)) continue;
      memset(binder->is_taken + reg, true, operand->count);
      operand->reg = reg;
      return true;
    }
  }
  return false;
}

static bool place(Binder *binder, const char *constraint, BoundOperand *operand) {
  const IrType *type = operand->type;
  if (!type->leaves || type->kind > TYPE_VECTOR) return false;
  // A truth value is a mask of lanes.
  operand->count = type->bits == 1 ? binder->target->wave_size / 32 : (type->bits + 31) / 32;
  if (isdigit((unsigned char)*constraint)) {
    size_t tied = strtoul(constraint, NULL, 10);
    operand->reg = tied < binder->outputs ? binder->bound->operands.at[tied].reg : 0;
    return tied < binder->outputs && binder->bound->operands.at[tied].count == operand->count;
  }
  if (*constraint == '{') return named_register(constraint, &operand->reg) >= operand->count;
  if (operand->input && operand->input->constant && type->kind == TYPE_INT && type->bits <= 64 &&
      strpbrk(constraint, "inIJABC"))
    return operand->count = 0, true;
  return allocate(binder, constraint[strspn(constraint, "^V")] == 'A' ? 'v' : *constraint, operand);
}

static bool bind_operand(Binder *binder, const char *constraint) {
  const IrInstr *instr = binder->instr;
  BoundOperand operand = {0};
  if (*constraint == '=') {
    bool is_field = instr->type->kind == TYPE_STRUCT;
    if (binder->inputs || binder->outputs >= (is_field ? instr->type->count : 1)) return false;
    operand.type = is_field ? instr->type->fields[binder->outputs] : instr->type;
    FOR_EACH (earlier, binder->bound->operands) operand.first_cell += earlier->type->cells;
    operand.is_early = constraint[1] == '&';
    constraint += 1 + operand.is_early;
    binder->outputs++;
  } else if (binder->inputs < instr->operands.count) {
    operand.input = &instr->operands.at[binder->inputs++];
    operand.type = operand.input->type;
  }
  if (!operand.type || !place(binder, constraint, &operand)) return false;
  VEC_PUSH(binder->arena, binder->bound->operands, operand);
  return true;
}

static void add_operand(Text *text, const BoundOperand *operand) {
  if (!operand->count)
    return text_printf(text, "%lld", (long long)sext128(operand->input->constant->bits, operand->type->bits));
  const char *name = effects_register_name(text->arena, operand->reg);
  if (operand->count == 1) return text_add(text, name);
  unsigned number = (unsigned)strtoul(name + 1, NULL, 10);
  operand->reg == REG_VCC ? text_add(text, "vcc")
                          : text_printf(text, "%c[%u:%u]", *name, number, number + operand->count - 1);
}

static const char *fill_in(const Binder *binder) {
  Text text = {.arena = binder->arena};
  for (const char *at = binder->instr->assembly; *at; at++) {
    const char *digits = at + 1 + (at[1] == '{');
    if (*at != '$' || !isdigit((unsigned char)*digits)) {
      text_add_bytes(&text, at, 1);
      at += *at == '$' && at[1] == '$';
      continue;
    }
    char *end;
    size_t number = strtoul(digits, &end, 10);
    if (number >= binder->bound->operands.count || (at[1] == '{' && *end != '}')) return NULL;
    add_operand(&text, &binder->bound->operands.at[number]);
    at = end - (at[1] != '{');
  }
  text_add(&text, "\n");
  return text_string(&text);
}

BoundAssembly *constraints_bind(Arena *arena, const Target *target, const IrInstr *instr) {
  BoundAssembly *bound = ARENA_NEW(arena, BoundAssembly, 1);
  Binder binder = {arena, target, instr, bound};
  StringList constraints = text_split(arena, instr->constraints, ",");
  FOR_EACH (constraint, constraints) {
    unsigned first = 0, count = named_register(strchrnul(*constraint, '{'), &first);
    memset(binder.is_taken + first, true, count);
    if (**constraint == '~') memset(bound->is_clobbered + first, true, count);
  }
  FOR_EACH (constraint, constraints)
    if (**constraint != '~' && !bound->problem && !bind_operand(&binder, *constraint))
      bound->problem = "inline assembly with such a constraint";
  if (!bound->problem && !(bound->text = fill_in(&binder)))
    bound->problem = "inline assembly with such an operand";
  return bound;
}
