#include "triage/reduce/merits.h"

#include "oracle/common/floats.h"

#include <stdlib.h>

bool merit_is_visible(const Finding *finding) {
  static const FloatFormat formats[] = {FLOAT_HALF, FLOAT_SINGLE, FLOAT_DOUBLE};
  if (finding->rule != RULE_VALUE) return true;
  char *rest;
  uint64_t expected = strtoull(finding->expected, &rest, 16), actual = strtoull(finding->actual, NULL, 16);
  FOR_ARRAY (format, formats) {
    unsigned classes = float_class(*format, expected) | float_class(*format, actual);
    if ((expected | actual) <= mask64(float_layouts[*format].bits) &&
        (!(classes & ~FLOAT_NAN) || !(classes & ~FLOAT_ZERO)))
      return false;
  }
  return !*rest;
}

ReplayResult merit_replay_optimized(Arena *arena, Compiler *compiler, const Finding *finding,
                                    const Case *subject) {
  Case moved = *subject, plain = moved;
  plain.config.options = (StringList){0};
  Compilation compilation = compiler_run(compiler, arena, &plain, (CompileOptions){PRODUCT_OPTIMIZED_IR});
  if (compilation.status != COMPILE_OK) return REPLAY_INCONCLUSIVE;
  moved.text = compilation.output, moved.size = compilation.output_size;
  return specimen_shows(arena, compiler, finding, &moved) ? REPLAY_SAME : REPLAY_CLEAN;
}

bool merit_wants_caller(Arena *arena, const Specimen *reduced) {
  static const char moves[] =
      "load store getelementptr ret zext sext trunc bitcast fpext extractelement insertelement "
      "extractvalue insertvalue";
  const IrModule *module = ir_parse(arena, reduced->subject.text);
  if (module->functions.count != 1 || !rule_has(reduced->finding->rule, ABOUT_VALUES)) return false;
  FOR_INSTRS (instr, module->functions.at[0])
    if (!str_in_list(instr->name, moves)) return false;
  return true;
}

static bool may_change_in_loop(const IrFunction *function, const IrValue *value, unsigned depth) {
  const IrInstr *source = ir_definition_of(function, value);
  if (!source) return false;
  if (source->opcode == OP_PHI || source->opcode == OP_LOAD || !depth) return true;
  FOR_EACH (operand, source->operands)
    if (may_change_in_loop(function, operand, depth - 1)) return true;
  return false;
}

static bool may_repeat_for_ever(const IrFunction *function, const IrBlock *block) {
  enum { DEEPEST = 4 };
  const IrInstr *last = block->instrs.count ? &block->instrs.at[block->instrs.count - 1] : NULL;
  if (!last || last->opcode != OP_BRANCH || !last->operands.count || last->operands.at->constant)
    return false;
  FOR_EACH (target, last->blocks)
    if ((*target)->index <= block->index) return !may_change_in_loop(function, last->operands.at, DEEPEST);
  return false;
}

bool merit_loops_end(const IrModule *module) {
  FOR_EACH (function, module->functions)
    FOR_EACH (block, (*function)->blocks)
      if (may_repeat_for_ever(*function, *block)) return false;
  return true;
}
