#include "backend/syntax.h"

#include "support/text.h"

#include <ctype.h>

// A word that ends in "(" has an argument. `older` stands in for it, or is NULL where nothing can.
static const struct Novelty {
  const char *text;
  int since;
  const char *older;
} novelties[] = {
    {"ptr ", 15},
    {"memory(", 16, ""},
    {"nofpclass(", 17, ""},
    {"nneg ", 18, ""},
    {"disjoint ", 18, ""},
    {"splat (", 18},
    {"dead_on_unwind", 18, ""},
    {"writable ", 18, ""},
    {"range(", 19, ""},
    {"#dbg_", 19, ""},
    {"initializes(", 19, ""},
    {"nusw nuw ", 19, ""},
    {"nusw ", 19, ""},
    {"trunc nuw nsw ", 19, "trunc "},
    {"trunc nuw ", 19, "trunc "},
    {"trunc nsw ", 19, "trunc "},
    {"inbounds nuw ", 19, "inbounds "},
    {"getelementptr nuw ", 19, "getelementptr "},
    {"samesign ", 20, ""},
    {"usub_cond", 20},
    {"captures(", 21, ""},
    {"dead_on_return", 21, ""},
    // Its last parameter has grown. An intrinsic that a release does not know may have any type.
    {"@llvm.amdgcn.make.buffer.rsrc.p8.p", 21, "@llvm.newer.make.buffer.rsrc.p8.p"},
    {"errnomem", 21},
    {"ptrtoaddr", 22},
    {"nocreateundeforpoison", 22, ""},
    {"denormal_fpenv(", 23, "\"denormal-fp-math\"=\"dynamic\""},
    {"nooutline", 23, "\"nooutline\""},
    {"noipa", 23, "\"noipa\""},
};

static bool is_in_name(char c) { return isalnum((unsigned char)c) || (c && strchr("_.$-%@!", c)); }

// The end of a float that only LLVM 23 reads, or NULL. That release also rounds a decimal number that is not
// exact, so all of those count.
static const char *end_of_float(const char *at) {
  static const char *const signed_words[] = {"inf", "qnan", "nan(", "snan("};
  const char *end = at + strspn(at, "+-0123456789abcdefABCDEFxXpP."), *rest;
  if (str_after(at, "f0x") ||
      (memchr(at, '.', (size_t)(end - at)) && isdigit((unsigned char)at[*at == '+' || *at == '-'])))
    return is_in_name(*end) || *end == ':' ? NULL : end;
  FOR_ARRAY (word, signed_words)
    if ((*at == '+' || *at == '-') && (rest = str_after(at + 1, *word)))
      return rest[-1] == '(' ? rest + strcspn(rest, ")\n") + (rest[strcspn(rest, ")\n")] == ')') : rest;
  return NULL;
}

static bool is_decimal(const char *at) {
  return isdigit((unsigned char)at[*at == '+' || *at == '-']) && !memchr(at, 'x', strcspn(at, "."));
}

static const struct Novelty new_float = {"", 23, "0.0"};

static const struct Novelty *novelty_at(const char *text, const char *at) {
  if (at > text && (is_in_name(at[-1]) || at[-1] == '+')) return NULL;
  if (end_of_float(at)) return &new_float;
  FOR_ARRAY (novelty, novelties)
    if (*at == *novelty->text && str_after(at, novelty->text)) return novelty;
  return NULL;
}

int syntax_release_needed(const char *text) {
  int needed = 0;
  for (const char *at = text; *at; at++) {
    const struct Novelty *novelty = novelty_at(text, at);
    if (novelty && !is_decimal(at)) needed = MAX(needed, novelty->since);
  }
  return needed;
}

static const char *end_of(const char *at, const struct Novelty *novelty) {
  if (novelty == &new_float) return end_of_float(at);
  if (*at == '#') return strchrnul(at, '\n');
  at += strlen(novelty->text);
  for (int depth = at[-1] == '('; depth && *at && *at != '\n'; at++) depth += (*at == '(') - (*at == ')');
  return at;
}

const char *syntax_downgrade(Arena *arena, const char *text, int release, int *needed) {
  Text older = {.arena = arena};
  *needed = release;
  for (const char *at = text, *end; *at; at = end) {
    const struct Novelty *novelty = novelty_at(text, at);
    if (novelty && novelty->older && novelty->since > release) {
      if (!is_decimal(at)) *needed = MAX(*needed, novelty->since);
      text_add(&older, novelty->older);
      end = end_of(at, novelty);
      continue;
    }
    end = *at == ';' ? strchrnul(at, '\n') : *at == '"' ? strchrnul(at + 1, '"') : at;
    end += *end != 0;
    text_add_bytes(&older, at, (size_t)(end - at));
  }
  return text_string(&older);
}
