// Gives a parsed module its meaning: finds each operation's row, and works out the constant expressions.
#include "oracle/interp/fat_pointer.h"
#include "oracle/interp/intrinsic_packed.h"
#include "oracle/interp/marks.h"

static const IrIntrinsic *find_intrinsic(const char *name) {
  const IrIntrinsic *found = intrinsic_find(name);
  return found ? found : intrinsic_find_packed(name);
}

// LLVM takes any suffix, so hand-written IR has some that it would not print itself.
static bool is_type_suffix(const char *word) {
  return str_in_list(word, "half float double bfloat ptr") ||
         (strchr("iufpvbsa", *word) && strpbrk(word, "0123456789"));
}

// Overloaded intrinsics end in their types, so the name is shortened until a table has it.
static void bind_intrinsic(Arena *arena, IrInstr *instr) {
  char *stem = arena_strdup(arena, instr->name);
  const char *reduced = str_after(stem, "vector.reduce.");
  for (;;) {
    instr->name = stem;
    instr->operation = reduced ? operation_find_reduction(reduced) : operation_find_intrinsic(stem);
    instr->intrinsic = find_intrinsic(stem);
    instr->opcode = instr->intrinsic ? OP_INTRINSIC : reduced ? OP_REDUCE : OP_ELEMENTWISE;
    if (instr->operation || instr->intrinsic) return;
    // Only a type may be cut off; anything else makes it another intrinsic.
    char *last = strrchr(stem, '.');
    if (!last || last == str_after(stem, "amdgcn") || !is_type_suffix(last + 1)) break;
    *last = 0;
  }
  instr->opcode = OP_UNSUPPORTED;
  instr->name = arena_printf(arena, "llvm.%s", stem);
}

// A constrained operation is the plain one while rounding is to nearest, which is how a function starts and
// what nothing that is modelled changes. Its flags and traps are not observed.
static bool bind_constrained(Arena *arena, IrInstr *instr) {
  const char *rest = str_after(instr->name, "experimental.constrained.");
  if (!rest) return false;
  const char *name = arena_strndup(arena, rest, strcspn(rest, "."));
  const IrOperation *operation = operation_find_opcode(name);
  size_t values = instr->operands.count;
  for (; values && !instr->operands.at[values - 1].type->cells; values--)
    if (!str_in_list(
            span_text(arena, instr->operands.at[values - 1].text),
            "!\"round.tonearest\" !\"round.dynamic\" !\"fpexcept.ignore\" !\"fpexcept.maytrap\" !\"fpexcept.strict\""))
      return false;
  if (!operation && !(operation = operation_find_intrinsic(name))) return false;
  instr->opcode = OP_ELEMENTWISE;
  instr->name = name;
  instr->operation = operation;
  instr->operands.count = values;
  return true;
}

static void bind(Arena *arena, IrInstr *instr) {
  if (instr->opcode == OP_ELEMENTWISE) instr->operation = operation_find_opcode(instr->name);
  if (instr->opcode == OP_INTRINSIC && !bind_constrained(arena, instr)) bind_intrinsic(arena, instr);
}

const IrModule *ref_parse(Arena *arena, const char *text) {
  IrModule *module = ir_parse(arena, text);
  FOR_EACH (expression, module->expressions) {
    bind(arena, &expression->instr);
    fat_pointer_bind(&expression->instr);
    // One that is undefined stays unknown.
    if (expression->instr.opcode != OP_UNSUPPORTED && expression->instr.opcode <= OP_LAST_PURE)
      operation_evaluate(&expression->instr, &(IrContext){.latitude = &(Latitude){0}}, expression->cells);
  }
  FOR_EACH (function, module->functions) {
    FOR_INSTRS (instr, *function) bind(arena, instr), fat_pointer_bind(instr);
    ir_find_loops(arena, *function);
    marks_add(arena, *function);
  }
  return module;
}
