#include "oracle/isa/operand.h"

#include <ctype.h>
#include <stdlib.h>

static bool decode_named_register(const char *text, Operand *operand) {
  static const struct {
    const char *name;
    unsigned reg, count;
  } names[] = {
      {"vcc", REG_VCC, 2},
      {"exec", REG_EXEC, 2},
      {"flat_scratch", REG_FLAT_SCRATCH, 2},
      {"m0", REG_M0, 1},
      {"null", REG_NULL, 2},
      {"src_shared_base", REG_SHARED_BASE, 2},
      {"src_scc", REG_SCC, 1},
      {"scc", REG_SCC, 1},
      {"src_private_base", REG_PRIVATE_BASE, 2},
      {"src_flat_scratch_base", REG_PRIVATE_BASE, 2},
  };
  FOR_ARRAY (row, names) {
    const char *rest = *text == *row->name ? str_after(text, row->name) : NULL;
    if (!rest || (*rest && !str_in_list(rest, "_lo _hi"))) continue;
    operand->kind = OPERAND_SCALAR;
    operand->reg = row->reg + str_equal(rest, "_hi");
    operand->count = *rest ? 1 : row->count;
    return true;
  }
  return false;
}

static bool decode_register(const char *text, Operand *operand) {
  static const struct {
    const char *prefix;
    OperandKind kind;
    unsigned first, count;
  } files[] = {
      {"v", OPERAND_VECTOR, 0, FIRST_AGPR},
      {"s", OPERAND_SCALAR, 0, SGPR_COUNT},
      {"a", OPERAND_VECTOR, FIRST_AGPR, VECTOR_REGISTERS - FIRST_AGPR},
      {"ttmp", OPERAND_SCALAR, REG_TTMP, REG_M0 - REG_TTMP},
  };
  FOR_ARRAY (file, files) {
    char *at = (char *)str_after(text, file->prefix);
    bool is_range = at && *at == '[';
    if (!at || !isdigit((unsigned char)at[is_range])) continue;
    unsigned long first = strtoul(at + is_range, &at, 10),
                  last = *at == ':' ? strtoul(at + 1, &at, 10) : first;
    at += is_range && *at == ']';
    if (last < first || last >= file->count || (*at && !str_in_list(at, ".l .h"))) return false;
    operand->kind = file->kind;
    operand->reg = file->first + (unsigned)first;
    operand->count = (unsigned)(last - first + 1);
    operand->part = !*at ? PART_DWORD : at[1] == 'l' ? PART_WORD_0 : PART_WORD_1;
    return true;
  }
  return decode_named_register(text, operand);
}

// Strips `open` and the last character from around the text, if it starts so.
static bool unwrap(char **text, const char *open) {
  char *inner = (char *)str_after(*text, open);
  if (!inner || !*inner) return false;
  inner[strlen(inner) - 1] = 0;
  *text = inner;
  return true;
}

Operand operand_decode(char *text) {
  Operand operand = {.kind = OPERAND_EXPRESSION};
  operand.sign_extend = unwrap(&text, "sext(");
  if (*text == '-' && !isdigit((unsigned char)text[1]) && text[1] != '(') operand.negate = *text++;
  operand.negate |= unwrap(&text, "neg(");
  operand.absolute = unwrap(&text, "|") || unwrap(&text, "abs(");
  operand.is_long = unwrap(&text, "lit64(");
  operand.is_literal = operand.is_long || unwrap(&text, "lit(");
  operand.text = text;
  char *end = text;
  if (isdigit((unsigned char)text[*text == '-'])) {
    operand.integer = (int64_t)strtoull(text, &end, 0);
    operand.is_literal |= operand.integer < -16 || operand.integer > 64;
    if (*end == '.') operand.real = strtod(text, &end);
    if (!*end) operand.kind = strchr(text, '.') ? OPERAND_FLOAT : OPERAND_INTEGER;
  } else if (str_equal(text, "off")) {
    operand.kind = OPERAND_OFF;
  } else {
    decode_register(text, &operand);
  }
  return operand;
}
