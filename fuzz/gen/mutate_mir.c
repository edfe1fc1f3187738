#include "fuzz/gen/mutate_mir.h"

#include "support/text.h"

#include <ctype.h>
#include <stdlib.h>

// The lines of one function, from its first block on.
typedef struct {
  Arena *arena;
  Rng *rng;
  StringList lines;
  unsigned blocks;
} Body;

static const char instruction_indent[] = "    ";

static bool has_any(const char *line, const char *const *parts) {
  while (*parts && !strstr(line, *parts)) parts++;
  return *parts;
}

// Control flow, calls and what a later pass lowers stay where they are. So do fences and writes to LDS, or
// the program itself would race at a barrier.
static bool is_movable(const char *line) {
  static const char *const fixed[] = {"successors:", "liveins:",  "BRANCH",       "SI_",
                                      "S_ENDPGM",    "_term",     "PC_",          "BUNDLE",
                                      "}",           "S_BARRIER", "S_SETREG",     "S_SET_",
                                      "INLINEASM",   "S_SENDMSG", "S_TRAP",       "target-flags",
                                      "-symbol",     "%bb.",      "ATOMIC_FENCE", NULL};
  return str_after(line, instruction_indent) && line[strlen(instruction_indent)] != ' ' &&
         !has_any(line, fixed) && !(strstr(line, "DS_") && strstr(line, "store "));
}

static size_t movable_at_random(const Body *body) {
  enum { TRIES = 20 };
  for (unsigned i = 0; i < TRIES; i++) {
    size_t at = rng_below(body->rng, body->lines.count);
    if (is_movable(body->lines.at[at])) return at;
  }
  return 0;
}

static void insert_line(Body *body, size_t at, const char *line) {
  VEC_PUSH(body->arena, body->lines, line);
  memmove((void *)&body->lines.at[at + 1], (void *)&body->lines.at[at],
          (body->lines.count - 1 - at) * sizeof line);
  body->lines.at[at] = line;
}

// ---- Changes ------------------------------------------------------------------------------------------

static void swap_with_near(Body *body, size_t at) {
  size_t other = at + 1 + rng_below(body->rng, 3);
  if (other >= body->lines.count || !is_movable(body->lines.at[other])) return;
  const char *line = body->lines.at[at];
  body->lines.at[at] = body->lines.at[other];
  body->lines.at[other] = line;
}

static void drop(Body *body, size_t at) { body->lines.at[at] = ""; }

static void copy_here(Body *body, size_t at) {
  size_t from = movable_at_random(body);
  if (from) insert_line(body, at, body->lines.at[from]);
}

// The last register of a file that a line names alone, and not in a tuple, or with `is_first` the first.
static const char *find_register(const char *line, const char *file, bool is_first) {
  const char *found = NULL, *end = strstr(line, "implicit") ?: strchr(line, 0);
  for (const char *at = line; (at = strstr(at, file)) && at < end && !(found && is_first); at++) {
    const char *number = at + strlen(file);
    if (isdigit((unsigned char)*number) && number[strspn(number, "0123456789")] != '_') found = at;
  }
  return found;
}

// Makes an instruction read or write a register of the one before it.
static void tie_to_previous(Body *body, size_t at) {
  const char *file = rng_one_in(body->rng, 3) ? "$sgpr" : "$vgpr", *line = body->lines.at[at];
  size_t before = at - 1 - rng_below(body->rng, MIN(at, (size_t)2));
  const char *new = is_movable(body->lines.at[before])
                        ? find_register(body->lines.at[before], file, rng_one_in(body->rng, 2))
                        : NULL,
             *old = find_register(line, file, rng_one_in(body->rng, 2));
  // The halves of a pair have to keep to their banks.
  if (!new || !old || strstr(line, "V_DUAL")) return;
  size_t length = strlen(file) + strspn(old + strlen(file), "0123456789");
  Text text = {.arena = body->arena};
  // Every mention changes, since operands may be tied.
  for (const char *rest = line; *rest;) {
    bool is_mention =
        !strncmp(rest, old, length) && !isalnum((unsigned char)rest[length]) && rest[length] != '_';
    text_add_bytes(&text, is_mention ? new : rest,
                   is_mention ? strlen(file) + strspn(new + strlen(file), "0123456789") : 1);
    rest += is_mention ? length : 1;
  }
  body->lines.at[at] = text_string(&text);
}

// The second half gets the block's successors.
static void split_block(Body *body, size_t at) {
  size_t start = at;
  while (!str_after(body->lines.at[start], "  bb.")) start--;
  bool has_successors = strstr(body->lines.at[start + 1], "successors:");
  const char *successors = has_successors ? body->lines.at[start + 1] : "";
  unsigned number = body->blocks++;
  insert_line(body, at, arena_printf(body->arena, "  bb.%u:", number));
  insert_line(body, at + 1, successors);
  const char *onward = arena_printf(body->arena, "%ssuccessors: %%bb.%u", instruction_indent, number);
  if (has_successors)
    body->lines.at[start + 1] = onward;
  else
    insert_line(body, start + 1, onward);
}

static void change_body(Body *body) {
  static void (*const changes[])(Body *, size_t) = {swap_with_near,
                                                    swap_with_near,
                                                    drop,
                                                    drop,
                                                    copy_here,
                                                    copy_here,
                                                    tie_to_previous,
                                                    tie_to_previous,
                                                    tie_to_previous,
                                                    tie_to_previous,
                                                    split_block};
  for (size_t count = 2 + body->lines.count / 3; count--;) {
    size_t at = movable_at_random(body);
    if (at) RNG_PICK(body->rng, changes)(body, at);
  }
}

// ---- The file -----------------------------------------------------------------------------------------

// Without liveness any order of instructions is valid. The rest is what LLVM prints and cannot read back.
static const char *loosened(Arena *arena, const char *line) {
  static const struct {
    const char *old, *new;
  } replacements[] = {{"tracksRegLiveness: true", "tracksRegLiveness: false"},
                      {"renamable ", ""},
                      {"killed ", ""},
                      {"dead $", "$"},
                      {"scavengeFI:", "#"},
                      {"implicit $vcc_lo", "implicit $vcc"},
                      {"implicit-def $vcc_lo", "implicit-def $vcc"},
                      {"implicit undef $vcc_lo", "implicit $vcc"}};
  FOR_ARRAY (replacement, replacements)
    for (const char *at; (at = strstr(line, replacement->old));)
      line = arena_printf(arena, "%.*s%s%s", (int)(at - line), line, replacement->new,
                          at + strlen(replacement->old));
  return line;
}

const char *mutate_mir(Arena *arena, const char *mir, Rng *rng) {
  Text changed = {.arena = arena};
  Body body = {arena, rng};
  StringList lines = text_split(arena, mir, "\n");
  FOR_EACH (line, lines) {
    *line = loosened(arena, *line);
    const char *block = str_after(*line, "  bb.");
    if (block) body.blocks = MAX(body.blocks, (unsigned)strtoul(block, NULL, 10) + 1);
    if (body.blocks && **line == ' ') {
      VEC_PUSH(arena, body.lines, *line);
      continue;
    }
    if (body.blocks) change_body(&body);
    FOR_EACH (kept, body.lines) text_printf(&changed, "%s\n", *kept);
    body = (Body){arena, rng};
    text_printf(&changed, "%s\n", *line);
  }
  return text_string(&changed);
}
