#include "triage/cause/title.h"

#include "oracle/interp/interp.h"
#include "oracle/ir/edit.h"

bool title_is_plumbing(const char *operation) {
  return str_in_patterns(
      operation,
      "load store getelementptr ret br phi amdgcn.workitem.id.* amdgcn.mbcnt.* amdgcn.dispatch.ptr");
}

// A compiler can fail on what has no result, or no meaning for the interpreter.
static bool names_operation(const IrInstr *instr, bool is_failure) {
  if (instr->opcode == OP_UNSUPPORTED) return is_failure && str_after(instr->name, "llvm.");
  return !title_is_plumbing(instr->name) && (is_failure || instr->type->kind != TYPE_VOID);
}

// The last few operations of the function at fault, or else the last value that it moves.
static const char *describe_operations(Arena *arena, const Specimen *reduced, size_t most) {
  const IrModule *module = ref_parse(arena, reduced->subject.text);
  VEC(const IrInstr *) instrs = {0};
  const char *moved = "a call", *at_fault = reduced->finding->function;
  bool is_failure = kind_is_failure(reduced->finding->kind);
  FOR_EACH (function, module->functions)
    FOR_INSTRS (instr, *function) {
      if (*at_fault && !str_equal((*function)->name, at_fault)) continue;
      if (names_operation(instr, is_failure)) VEC_PUSH(arena, instrs, instr);
      if (instr->opcode == OP_LOAD && is_failure) moved = arena_printf(arena, "%s load", instr->type->name);
      if (is_failure && (*function)->parameters.count && ir_count_instructions(module) == 1)
        moved = arena_printf(arena, "%s parameter", (*function)->parameters.at->value.type->name);
      if ((instr->opcode == OP_STORE || instr->opcode == OP_RETURN) && instr->operands.count)
        moved = arena_printf(arena, "%s %s", instr->operands.at[0].type->name, instr->name);
    }
  StringList names = {0};
  for (size_t i = instrs.count; i-- && names.count < most;)
    if (str_index(instrs.at[i]->name, names.at, names.count) < 0) VEC_PUSH(arena, names, instrs.at[i]->name);
  if (!names.count) return moved;
  Text text = {.arena = arena};
  const IrType *type = instrs.at[instrs.count - 1]->type;
  if (type && type->kind != TYPE_VOID) text_printf(&text, "%s ", type->name);
  FOR_EACH (name, names)
    text_printf(&text, "%s%s", name == names.at ? "" : name == names.at + 1 ? " after " : ", ", *name);
  return text_string(&text);
}

static const char *mnemonic_of(Arena *arena, const Culprit *culprit) {
  return arena_strndup(arena, culprit->text, strcspn(culprit->text, " \t"));
}

enum { MOST_OPERATIONS = 3 };

const char *title_instruction(Arena *arena, const Finding *finding) {
  const Culprit *wrong = finding_first_wrong(finding);
  char *mnemonic = wrong ? arena_strdup(arena, mnemonic_of(arena, wrong)) : NULL;
  if (mnemonic && (str_ends_with(mnemonic, "_e32") || str_ends_with(mnemonic, "_e64")))
    *strrchr(mnemonic, '_') = 0;
  return mnemonic;
}

const char *title_instruction_family(Arena *arena, const Finding *finding) {
  const char *mnemonic = title_instruction(arena, finding);
  if (mnemonic && str_after(mnemonic, "v_dual_"))
    return arena_printf(arena, "v_%s", str_after(mnemonic, "v_dual_"));
  return mnemonic && str_ends_with(mnemonic, "_sdwa")
             ? arena_strndup(arena, mnemonic, strlen(mnemonic) - strlen("_sdwa"))
             : mnemonic;
}

const char *title_gist(Arena *arena, const Specimen *reduced) {
  const char *instruction = title_instruction(arena, reduced->finding);
  return instruction ? arena_printf(arena, "%s: %s", describe_operations(arena, reduced, 1), instruction)
                     : describe_operations(arena, reduced, MOST_OPERATIONS);
}

const char *title_of(Arena *arena, const Specimen *reduced) {
  static const char movers[] =
      "global_* flat_* buffer_* scratch_* ds_store* ds_write* s_load* s_wait* s_setpc* s_set_pc* "
      "s_endpgm v_mov* s_mov* v_dual_mov* v_accvgpr*";
  const Finding *finding = reduced->finding;
  const char *operations = describe_operations(arena, reduced, MOST_OPERATIONS);
  const Culprit *wrong = finding_first_wrong(finding);
  if (finding_wakes_lanes(finding))
    return arena_printf(arena, "%s: %s turns on a lane that never entered", operations,
                        mnemonic_of(arena, wrong));
  if (wrong) return arena_printf(arena, "%s: %s gives a wrong value", operations, mnemonic_of(arena, wrong));
  for (size_t i = finding->culprits.count; i--;) {
    const char *mnemonic = mnemonic_of(arena, &finding->culprits.at[i]);
    if (!str_in_patterns(mnemonic, movers))
      return arena_printf(arena, "%s: %s, after %s", operations, finding->title, mnemonic);
  }
  return arena_printf(arena, "%s: %s", operations, finding->title);
}

// The ends of the path. A return only says where the rule was checked, and a DAG's nodes have no mnemonic.
static const char *describe_culprits(Arena *arena, const Finding *finding) {
  StringList names = {0};
  FOR_EACH (culprit, finding->culprits) {
    const char *mnemonic = mnemonic_of(arena, culprit);
    if (culprit->line && !str_in_patterns(mnemonic, "s_setpc* s_set_pc* s_endpgm"))
      VEC_PUSH(arena, names, mnemonic);
  }
  if (!names.count) return NULL;
  const char *last = names.at[names.count - 1];
  return str_equal(names.at[0], last) ? last : arena_printf(arena, "%s, then %s", names.at[0], last);
}

const char *title_with_instance(Arena *arena, const char *words, const Specimen *reduced) {
  const char *instance =
      rule_has(reduced->finding->rule, ABOUT_VALUES) ? NULL : describe_culprits(arena, reduced->finding);
  if (!instance && reduced->subject.format != FORMAT_IR) return words;
  return arena_printf(arena, "%s" TITLE_INSTANCE_MARK "%s)", words,
                      instance ?: describe_operations(arena, reduced, 2));
}
