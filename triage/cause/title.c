#include "triage/cause/title.h"

#include "oracle/interp/interp.h"

bool title_is_plumbing(const char *operation) {
  return str_in_patterns(
      operation,
      "load store getelementptr ret br phi amdgcn.workitem.id.* amdgcn.mbcnt.* amdgcn.dispatch.ptr");
}

// The last few operations of the function at fault, or else the last value that it moves.
static const char *describe_operations(Arena *arena, const Specimen *reduced, size_t most) {
  const IrModule *module = ref_parse(arena, reduced->subject.text);
  VEC(const IrInstr *) instrs = {0};
  const char *moved = "a call";
  FOR_EACH (function, module->functions)
    FOR_INSTRS (instr, *function) {
      if (!str_equal((*function)->name, reduced->finding->function) || instr->opcode == OP_UNSUPPORTED)
        continue;
      if (instr->type->kind != TYPE_VOID && !title_is_plumbing(instr->name)) VEC_PUSH(arena, instrs, instr);
      if ((instr->opcode == OP_STORE || instr->opcode == OP_RETURN) && instr->operands.count)
        moved = arena_printf(arena, "%s %s", instr->operands.at[0].type->name, instr->name);
    }
  StringList names = {0};
  for (size_t i = instrs.count; i-- && names.count < most;)
    if (str_index(instrs.at[i]->name, names.at, names.count) < 0) VEC_PUSH(arena, names, instrs.at[i]->name);
  Text text = {.arena = arena};
  FOR_EACH (name, names)
    name == names.at ? text_printf(&text, "%s %s", instrs.at[instrs.count - 1]->type->name, *name)
                     : text_printf(&text, name == names.at + 1 ? " after %s" : ", %s", *name);
  return names.count ? text_string(&text) : moved;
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
