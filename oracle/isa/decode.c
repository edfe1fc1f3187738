// Reads the text of one instruction.
#include "oracle/isa/isa.h"
#include "oracle/isa/swizzle.h"

#include <ctype.h>
#include <stdlib.h>

// ---- Modifiers ----------------------------------------------------------------------------------------

// A number, or a list such as [1,0,1] with `bits` bits for each entry.
static int64_t modifier_value(const char *text, unsigned bits) {
  if (*text != '[') return strtoll(text, NULL, 0);
  int64_t packed = 0;
  for (unsigned at = 0; at < 32 && (*text == '[' || *text == ','); at += bits)
    packed |= (strtoll(text + 1, (char **)&text, 0) & 7) << at;
  return packed;
}

static bool decode_choice(Instr *instr, const char *name, const char *value, Part *selects) {
  static const char *const parts[] = {"DWORD", "BYTE_0", "BYTE_1", "BYTE_2", "BYTE_3", "WORD_0", "WORD_1"};
  static const char *const targets[] = {"dst_sel", "src0_sel", "src1_sel"};
  static const char *const unused[] = {"UNUSED_PAD", "UNUSED_SEXT", "UNUSED_PRESERVE"};
  static const char *const scopes[] = {"SCOPE_CU", "SCOPE_SE", "SCOPE_DEV", "SCOPE_SYS"};
  int target = str_index(name, targets, COUNT_OF(targets)), choice = -1;
  if (target >= 0 && (choice = str_index(value, parts, COUNT_OF(parts))) >= 0) selects[target] = (Part)choice;
  if (str_equal(name, "dst_unused") && (choice = str_index(value, unused, COUNT_OF(unused))) >= 0)
    instr->modifiers.unused = (UnusedBits)choice;
  if (str_equal(name, "scope") && (choice = str_index(value, scopes, COUNT_OF(scopes))) >= 0)
    instr->modifiers.scope = (CacheScope)choice;
  return choice >= 0;
}

// Returns false when `word` is no modifier that is modelled.
static bool decode_modifier(Arena *arena, Instr *instr, const char *word, Part *selects) {
  static const char *const flags[] = {
#define KEYWORD(name, keyword) keyword,
      MODIFIER_FLAGS(KEYWORD)
#undef KEYWORD
  };
#define FIELD(name, field)                                                                                   \
  {                                                                                                          \
    name, offsetof(Modifiers, field)                                                                         \
  }
  static const struct {
    const char *name;
    size_t offset;
  } numbers[] = {
      FIELD("offset", offset), FIELD("vmcnt", vmcnt),         FIELD("lgkmcnt", lgkmcnt),
      FIELD("expcnt", expcnt), FIELD("offset0", offset0),     FIELD("offset1", offset1),
      FIELD("op_sel", op_sel), FIELD("op_sel_hi", op_sel_hi), FIELD("neg_lo", neg_lo),
      FIELD("neg_hi", neg_hi), FIELD("mul", multiply),        FIELD("div", divide),
      FIELD("bitop3", table),  FIELD("row_mask", row_mask),   FIELD("bank_mask", bank_mask),
  };
#undef FIELD
  static const char lane_patterns[] =
      "quad_perm dpp8 row_shl row_shr row_ror row_mirror row_half_mirror row_bcast "
      "row_newbcast row_share row_xmask wave_shl wave_shr wave_rol wave_ror";
  Modifiers *modifiers = &instr->modifiers;
  const char *name = arena_strndup(arena, word, strcspn(word, ":(")), *value = word + strlen(name);
  value += *value != 0;
  if (str_after(word, "offset:swizzle(")) return swizzle_parse(value, &modifiers->offset);
  FOR_ARRAY (number, numbers) {
    if (!str_equal(name, number->name)) continue;
    *(int64_t *)((char *)modifiers + number->offset) = modifier_value(value, 1);
    return !isalpha((unsigned char)*value);
  }
  int flag = str_index(name, flags, COUNT_OF(flags));
  if (flag >= 0) {
    // For historical reasons "bound_ctrl:0" also means that it is on.
    if (!str_equal(word, "fi:0")) modifiers->flags |= 1u << flag;
  } else if (str_in_list(name, lane_patterns)) {
    modifiers->dpp = name;
    modifiers->dpp_argument = modifier_value(value, *name == 'q' ? 2 : 3);
  } else if (str_equal(name, "th")) {
    modifiers->temporal = value;
  } else {
    return decode_choice(instr, name, value, selects);
  }
  return true;
}

// ---- Instructions -------------------------------------------------------------------------------------

// Cuts off the next word. Brackets keep their spaces and commas.
static char *next_word(char **text, bool *comma_follows) {
  char *word = *text + strspn(*text, " \t&"), *end = word;
  for (int open = 0; *end && (open > 0 || !strchr(" \t,", *end)); end++)
    open += (*end == '(' || *end == '[') - (*end == ')' || *end == ']');
  char *rest = end + strspn(end, " \t");
  *comma_follows = *rest == ',';
  *text = rest + *comma_follows;
  *end = 0;
  return word;
}

static bool strip_suffix(char *mnemonic, const char *suffix) {
  bool has_it = str_ends_with(mnemonic, suffix);
  if (has_it) mnemonic[strlen(mnemonic) - strlen(suffix)] = 0;
  return has_it;
}

static Instr *decode_one(Arena *arena, char *text) {
  Instr *instr = ARENA_NEW(arena, Instr, 1);
  instr->modifiers = (Modifiers){.op_sel_hi = -1,
                                 .row_mask = 15,
                                 .bank_mask = 15,
                                 .temporal = "",
                                 .vmcnt = -1,
                                 .lgkmcnt = -1,
                                 .expcnt = -1};
  bool wants_operand;
  char *mnemonic = next_word(&text, &wants_operand);
  instr->modifiers.is_sdwa = strip_suffix(mnemonic, "_sdwa");
  bool is_dpp = strip_suffix(mnemonic, "_dpp") || strstr(text, "row_mask:");
  instr->is_short = strip_suffix(mnemonic, "_e32") || *mnemonic == 's' || str_ends_with(mnemonic, "k_f64");
  strip_suffix(mnemonic, "_e64");
  bool is_dual = str_after(mnemonic, "v_dual_");
  if (is_dual) *(mnemonic += strlen("_dual")) = 'v';
  instr->mnemonic = mnemonic;
  instr->definition = isa_find(mnemonic, 0);
  if (instr->definition && instr->definition->executor == EXECUTOR_pace) return instr;
  Part selects[3] = {0};
  wants_operand = true;
  for (bool is_first = true; *(text += strspn(text, " \t")); is_first = false) {
    bool is_operand = wants_operand;
    char *word = next_word(&text, &wants_operand);
    // No comma follows an export's target.
    wants_operand |= is_first && str_in_list(mnemonic, "exp export");
    // An instruction may have modifiers and no operands.
    if (is_first && !wants_operand && decode_modifier(arena, instr, word, selects)) continue;
    if (is_operand && instr->operand_count < MAX_OPERANDS) {
      instr->operands[instr->operand_count++] = operand_decode(word);
    } else if (!decode_modifier(arena, instr, word, selects)) {
      VEC_PUSH(arena, instr->modifiers.own, word);
    }
  }
  if (is_dual && str_equal(mnemonic, "v_cndmask_b32") && instr->operand_count == 3)
    instr->operands[instr->operand_count++] = (Operand){.kind = OPERAND_SCALAR, .reg = REG_VCC, .count = 1};
  // From gfx1250 on a flat access may end with a scalar base, as a global one does.
  bool has_flat_base = str_after(mnemonic, "flat_") && instr->operand_count > 2 &&
                       instr->operands[instr->operand_count - 1].kind == OPERAND_SCALAR;
  instr->definition = isa_find(mnemonic, instr->operand_count - has_flat_base);
  FOR_EACH (word, instr->modifiers.own) {
    const char *name = arena_strndup(arena, *word, strcspn(*word, ":("));
    if (instr->definition && instr->definition->own_modifiers &&
        str_in_list(name, instr->definition->own_modifiers))
      continue;
    instr->mnemonic = arena_printf(arena, "%s with %s", mnemonic, name);
    instr->definition = NULL;
    return instr;
  }
  if (is_dpp && !instr->modifiers.dpp) {
    instr->mnemonic = arena_printf(arena, "%s with no lane pattern", mnemonic);
    instr->definition = NULL;
  }
  instr->modifiers.is_sdwa |= selects[0] || selects[1] || selects[2];
  if (instr->definition && instr->modifiers.is_sdwa) {
    unsigned first_source = instr->definition->results;
    if (first_source) instr->operands[0].part = selects[0];
    instr->operands[first_source].part = selects[1];
    instr->operands[first_source + 1].part = selects[2];
  }
  return instr;
}

const Instr *isa_decode(Arena *arena, const char *text) {
  char *copy = arena_strdup(arena, text);
  // A disassembler remarks on operands in C's comments.
  for (char *start = copy, *end; (start = strstr(start, "/*")) && (end = strstr(start + 2, "*/"));)
    memset(start, ' ', (size_t)(end + 2 - start));
  char *second = strstr(copy, "::");
  if (second) *second = 0;
  Instr *instr = decode_one(arena, copy);
  if (!second) return instr;
  instr->partner = decode_one(arena, second + 2);
  if (instr->partner->definition && instr->partner->definition->row && instr->definition &&
      instr->definition->row)
    return instr;
  instr->mnemonic = instr->definition ? instr->partner->mnemonic : instr->mnemonic;
  instr->definition = NULL;
  return instr;
}

const char *isa_modifier(const Instr *instr, const char *name) {
  FOR_EACH (word, instr->modifiers.own) {
    const char *rest = str_after(*word, name);
    if (rest && (!*rest || *rest == ':')) return rest + (*rest != 0);
  }
  return NULL;
}
