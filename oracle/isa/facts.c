#include "oracle/isa/facts.h"

#include <stdlib.h>

static const unsigned flag_registers[FACT_FLAGS] = {REG_SCC, REG_VCC, REG_EXEC};

static Truth truth_of(bool value) { return value ? TRUTH_TRUE : TRUTH_FALSE; }
static Truth opposite(Truth truth) { return truth ? truth_of(truth == TRUTH_FALSE) : TRUTH_UNKNOWN; }

// ---- Forgetting ---------------------------------------------------------------------------------------

static bool changes(const RegisterUse *written, const Effects *earlier, bool its_results) {
  if (earlier)
    FOR_USES (use, earlier)
      if (use_writes(use) == its_results && uses_overlap(use, written)) return true;
  return false;
}

static void forget(Facts *facts, const RegisterUse *written) {
  for (int flag = 0; flag < FACT_FLAGS; flag++) {
    RegisterUse whole = {.first = (uint16_t)flag_registers[flag], .count = flag == FACT_SCC ? 1 : 2};
    bool is_written = uses_overlap(&whole, written);
    if (is_written) facts->flags[flag].truth = TRUTH_UNKNOWN;
    if (is_written || changes(written, facts->flags[flag].test, false)) facts->flags[flag].test = NULL;
  }
  FOR_ARRAY (outcome, facts->outcomes)
    if (changes(written, outcome->test, false)) outcome->test = NULL;
  FOR_ARRAY (constant, facts->constants)
    if (changes(written, constant->move, true)) constant->move = NULL;
}

// Frees the first element of an array of facts, at the cost of a forgotten one or else of the oldest.
#define MAKE_ROOM(array, member)                                                                             \
  do {                                                                                                       \
    size_t moved = 0;                                                                                        \
    while (moved < FACTS_KEPT - 1 && (array)[moved].member) moved++;                                         \
    memmove((array) + 1, array, moved * sizeof *(array));                                                    \
  } while (0)

// ---- Tests --------------------------------------------------------------------------------------------

static const char *operand_text(const Effects *effects, unsigned position) {
  const char *text = effects->operands;
  for (; position && *text; position--) text += strcspn(text, ","), text += *text == ',';
  return text + strspn(text, " \t");
}

static bool value_of(const Facts *facts, const Effects *effects, unsigned position, int64_t *value) {
  FOR_USES (use, effects) {
    if (use->is_unseen || use->position != position) continue;
    FOR_ARRAY (constant, facts->constants)
      if (constant->move && constant->move->uses->first == use->first &&
          constant->move->uses->count == use->count)
        return *value = constant->value, true;
    return false;
  }
  const char *text = operand_text(effects, position);
  char *end;
  *value = strtoll(text, &end, 0);
  return end != text && (!*end || *end == ',') && *value >= -1 && *value <= INT16_MAX;
}

// Whether two tests ask the same question, or if `is_opposite` opposite ones.
static bool are_related(const Effects *a, const Effects *b, bool is_opposite) {
  static const char *const pairs[] = {"s_cmp_eq_", "s_cmp_lg_", "s_cmp_lt_", "s_cmp_ge_",
                                      "s_cmp_gt_", "s_cmp_le_", "s_bitcmp0", "s_bitcmp1"};
  if (!str_equal(a->operands, b->operands)) return false;
  if (!is_opposite) return str_equal(a->mnemonic, b->mnemonic);
  for (size_t i = 0; i < COUNT_OF(pairs); i++) {
    const char *type = str_after(a->mnemonic, pairs[i]), *other = str_after(b->mnemonic, pairs[i ^ 1]);
    // A NaN fails a comparison of floats and its opposite too.
    if (type && other && *type != 'f' && str_equal(type, other)) return true;
  }
  return false;
}

static Truth recall(const Facts *facts, const Effects *test) {
  FOR_ARRAY (outcome, facts->outcomes) {
    if (outcome->test && are_related(outcome->test, test, false)) return outcome->truth;
    if (outcome->test && are_related(outcome->test, test, true)) return opposite(outcome->truth);
  }
  return TRUTH_UNKNOWN;
}

static Truth compare(const Facts *facts, const Effects *test) {
  bool wants_equal = str_after(test->mnemonic, "s_cmp_eq_"), is_integer = !strstr(test->mnemonic, "_f");
  int64_t a, b;
  if ((wants_equal || str_after(test->mnemonic, "s_cmp_lg_")) && is_integer && value_of(facts, test, 0, &a) &&
      value_of(facts, test, 1, &b))
    return truth_of((a == b) == wants_equal);
  return recall(facts, test);
}

// A uniform condition in a lane mask is tested by `s_and vcc, exec, mask` or by s_andn2. With no lane active
// both give zero, so a set mask decides nothing unless EXEC is known.
static Truth test_mask(const Facts *facts, const Effects *test) {
  int64_t mask;
  if (!value_of(facts, test, 2, &mask)) return recall(facts, test);
  if (!str_after(test->mnemonic, "s_and_b")) mask = ~mask;
  return !mask ? TRUTH_FALSE : mask == -1 ? facts->flags[FACT_EXEC].truth : TRUTH_UNKNOWN;
}

static bool is_mask_test(const Effects *effects) {
  const char *name = effects->mnemonic;
  return (str_after(name, "s_and_b") || str_after(name, "s_andn2_b") || str_after(name, "s_and_not1_b")) &&
         str_after(effects->operands, "vcc") && !str_after(effects->operands, "vcc_hi") &&
         str_after(operand_text(effects, 1), "exec") && !str_after(operand_text(effects, 2), "vcc") &&
         // VCCZ is about the wave's own lanes, which are those that an operation of its width writes.
         !str_after(operand_text(effects, 1), "exec_hi");
}

void facts_step(Facts *facts, const Effects *effects) {
  const char *name = effects->mnemonic;
  if (effects->pipe == PIPE_UNKNOWN || effects->traits & TRAIT_INDEXED) *facts = (Facts){0};
  FOR_USES (use, effects)
    if (use_writes(use) && !use_is_vector(use)) forget(facts, use);
  if (effects->pipe != PIPE_SCALAR_ALU) return;
  int64_t value;
  if (str_after(name, "s_cmp") || str_after(name, "s_bitcmp")) {
    facts->flags[FACT_SCC].truth = compare(facts, effects), facts->flags[FACT_SCC].test = effects;
  } else if (is_mask_test(effects)) {
    facts->flags[FACT_VCC].truth = test_mask(facts, effects), facts->flags[FACT_VCC].test = effects;
  } else if (str_after(name, "s_mov_b") && effects->use_count && use_writes(effects->uses) &&
             value_of(facts, effects, 1, &value)) {
    MAKE_ROOM(facts->constants, move);
    facts->constants[0].move = effects, facts->constants[0].value = value;
  }
}

bool facts_branch(Facts *facts, const Effects *branch, bool is_taken) {
  static const char *const conditions[2 * FACT_FLAGS] = {"s_cbranch_scc0",  "s_cbranch_scc1",
                                                         "s_cbranch_vccz",  "s_cbranch_vccnz",
                                                         "s_cbranch_execz", "s_cbranch_execnz"};
  int condition = str_index(branch->mnemonic, conditions, COUNT_OF(conditions));
  if (condition < 0) return true;
  __typeof__(&facts->flags[0]) flag = &facts->flags[condition / 2];
  Truth truth = truth_of(is_taken == condition % 2);
  if (flag->truth) return flag->truth == truth;
  flag->truth = truth;
  if (flag->test) {
    MAKE_ROOM(facts->outcomes, test);
    facts->outcomes[0].test = flag->test, facts->outcomes[0].truth = truth;
  }
  return true;
}

bool facts_cover(const Facts *a, const Facts *b) {
  for (int flag = 0; flag < FACT_FLAGS; flag++)
    if ((a->flags[flag].truth && a->flags[flag].truth != b->flags[flag].truth) ||
        (a->flags[flag].test && a->flags[flag].test != b->flags[flag].test))
      return false;
  FOR_ARRAY (outcome, a->outcomes)
    if (outcome->test && recall(b, outcome->test) != outcome->truth) return false;
  FOR_ARRAY (constant, a->constants) {
    bool is_shared = !constant->move;
    FOR_ARRAY (other, b->constants)
      is_shared |= other->move == constant->move && other->value == constant->value;
    if (!is_shared) return false;
  }
  return true;
}
