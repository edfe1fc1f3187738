#include "oracle/checks/foresight.h"

static bool leaves_no_lane(const Foresight *foresight, const Effects *effects) {
  const RegisterUse *mask = &foresight->mask;
  if (!mask->count ||
      !str_in_patterns(effects->mnemonic, foresight->is_full ? "s_andn2_b* s_and_not1_b*" : "s_and_b*"))
    return false;
  FOR_USES (use, effects)
    if (!use->is_unseen && use->position == 2 && use->first == mask->first && use->count == mask->count)
      return true;
  return false;
}

void foresight_pass(Foresight *foresight, const Effects *effects) {
  static const RegisterUse vcc = {REG_VCC, 2}, exec = {REG_EXEC, 2};
  bool is_scalar = effects->pipe == PIPE_SCALAR_ALU, clears = is_scalar && leaves_no_lane(foresight, effects),
       moves = is_scalar && str_after(effects->mnemonic, "s_mov_b"),
       fills = moves && str_ends_with(effects->operands, ", -1");
  FOR_USES (use, effects) {
    if (!use_writes(use)) continue;
    if (uses_overlap(use, &exec))
      foresight->lanes = foresight->lanes == LANES_NONE &&
                                 str_in_patterns(effects->mnemonic, "s_andn2_saveexec* s_and_not1_saveexec*")
                             ? LANES_SOME
                             : LANES_UNKNOWN;
    if (uses_overlap(use, &vcc)) foresight->vcc_is_zero = clears && use->first == REG_VCC;
    if (foresight->mask.count && uses_overlap(use, &foresight->mask)) foresight->mask.count = 0;
    if (fills || (moves && str_ends_with(effects->operands, ", 0")))
      foresight->mask = *use, foresight->is_full = fills;
  }
}

bool foresight_branch(Foresight *foresight, const Effects *branch, bool is_taken) {
  if (!str_equal(branch->mnemonic, is_taken ? "s_cbranch_execz" : "s_cbranch_execnz"))
    return !foresight->vcc_is_zero ||
           !str_equal(branch->mnemonic, is_taken ? "s_cbranch_vccnz" : "s_cbranch_vccz");
  bool is_possible = foresight->lanes != LANES_SOME;
  foresight->lanes = LANES_NONE;
  return is_possible;
}
