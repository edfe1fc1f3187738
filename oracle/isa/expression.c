// The assembler's expressions, which relocations and, since LLVM 20, resource counts are written in.
#include "oracle/isa/listing.h"

#include <ctype.h>
#include <stdlib.h>

enum { MAX_DEPTH = 200, MAX_TERMS = 100000 };

typedef struct {
  const Listing *listing;
  SymbolResolver *resolver;
  void *context;
  const char *at;
  unsigned depth, terms;
  bool failed;
} Evaluation;

static uint64_t evaluate_binary(Evaluation *e, int least_precedence);

static uint64_t fail(Evaluation *e) { return e->failed = true; }

static bool accept(Evaluation *e, const char *token) {
  const char *rest = str_after(e->at + strspn(e->at, " \t"), token);
  if (rest) e->at = rest;
  return rest;
}

static uint64_t evaluate_call(Evaluation *e, const char *name) {
  uint64_t first = evaluate_binary(e, 0), last = first, largest = first, any = first;
  while (!e->failed && accept(e, ",")) {
    last = evaluate_binary(e, 0);
    largest = MAX(largest, last);
    any |= last;
  }
  if (!accept(e, ")")) return fail(e);
  if (str_equal(name, "max")) return largest;
  if (str_equal(name, "or")) return any;
  if (str_equal(name, "alignto") && last) return align_up(first, last);
  // These two depend on the GPU. The counts that they feed are checked as lower bounds, so each gives the
  // value that makes its count the largest: AGPRs after the VGPRs, and no SGPRs held back.
  if (str_equal(name, "totalnumvgprs")) return first ? align_up(last, 4) + first : last;
  if (str_equal(name, "extrasgprs")) return 0;
  return fail(e);
}

static uint64_t evaluate_symbol(Evaluation *e) {
  Arena *arena = e->listing->arena;
  bool is_quoted = *e->at == '"';
  const char *start = e->at + is_quoted, *end = start;
  while (is_quoted ? *end && *end != '"'
                   : isalnum((unsigned char)*end) || *end == '_' || *end == '.' || *end == '$')
    end++;
  if (start == end) return fail(e);
  const char *name = arena_strndup(arena, start, (size_t)(end - start));
  e->at = end + (is_quoted && *end);
  if (accept(e, "(")) return evaluate_call(e, name);
  const char *variant = arena_strndup(arena, e->at, *e->at == '@' ? strcspn(e->at, "+-) ") : 0);
  e->at += strlen(variant);
  const char *assigned = *variant ? NULL : map_find(&e->listing->assignments, name);
  if (assigned) {
    const char *resume = e->at;
    e->at = assigned;
    uint64_t value = evaluate_binary(e, 0);
    e->at = resume;
    return value;
  }
  const Statement *labelled = *variant ? NULL : listing_find(e->listing, name, strlen(name));
  if (labelled) return labelled->address;
  // A relocation adds before it takes the high or the low half.
  int64_t addend = *variant && (*e->at == '+' || *e->at == '-') ? strtoll(e->at, (char **)&e->at, 0) : 0,
          value = 0;
  return e->resolver && e->resolver(e->context, name, variant, addend, &value) ? (uint64_t)value : fail(e);
}

static uint64_t evaluate_term(Evaluation *e) {
  if (e->failed || ++e->terms > MAX_TERMS || e->depth > MAX_DEPTH) return fail(e);
  e->depth++;
  uint64_t value;
  if (accept(e, "(")) {
    value = evaluate_binary(e, 0);
    if (!accept(e, ")")) fail(e);
  } else if (accept(e, "-")) {
    value = -evaluate_term(e);
  } else if (accept(e, "~")) {
    value = ~evaluate_term(e);
  } else {
    e->at += strspn(e->at, " \t");
    value = isdigit((unsigned char)*e->at) ? strtoull(e->at, (char **)&e->at, 0) : evaluate_symbol(e);
  }
  e->depth--;
  return value;
}

static uint64_t apply(Evaluation *e, const char *symbol, uint64_t a, uint64_t b) {
  if (str_equal(symbol, "<<")) return a << b % 64;
  if (str_equal(symbol, ">>")) return (uint64_t)((int64_t)a >> b % 64);
  switch (*symbol) {
  case '+': return a + b;
  case '-': return a - b;
  case '*': return a * b;
  case '/': return b ? a / b : fail(e);
  case '&': return symbol[1] ? a && b : a & b;
  case '|': return symbol[1] ? a || b : a | b;
  default: return (int64_t)a > (int64_t)b;
  }
}

static uint64_t evaluate_binary(Evaluation *e, int least_precedence) {
  static const struct {
    const char *symbol;
    int precedence;
  } operators[] = {{"||", 0}, {"&&", 1}, {"<<", 5}, {">>", 5}, {">", 2}, {"+", 3},
                   {"-", 3},  {"|", 4},  {"&", 4},  {"*", 5},  {"/", 5}};
  uint64_t value = evaluate_term(e);
  for (size_t i = 0; i < COUNT_OF(operators) && !e->failed; i++) {
    if (!str_after(e->at + strspn(e->at, " \t"), operators[i].symbol)) continue;
    if (operators[i].precedence < least_precedence) break;
    accept(e, operators[i].symbol);
    value = apply(e, operators[i].symbol, value, evaluate_binary(e, operators[i].precedence + 1));
    i = (size_t)-1;
  }
  return value;
}

bool listing_evaluate(const Listing *listing, const char *expression, SymbolResolver *resolver, void *context,
                      int64_t *value) {
  Evaluation e = {.listing = listing, .resolver = resolver, .context = context, .at = expression};
  *value = (int64_t)evaluate_binary(&e, 0);
  return !e.failed && !e.at[strspn(e.at, " \t")];
}
