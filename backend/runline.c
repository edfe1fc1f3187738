#include "backend/runline.h"

#include "backend/options.h"
#include "support/text.h"

// What follows `keyword` when `line` is a comment that starts with it, else NULL.
static const char *directive(const char *line, const char *keyword) {
  line += strspn(line, " \t");
  size_t comment = strspn(line, ";#/");
  return comment ? str_after(line + comment + strspn(line + comment, " \t"), keyword) : NULL;
}

const char *runline_command(const char *line) { return directive(line, "RUN:"); }

typedef struct {
  const char *name, *value;
} Substitution;

typedef VEC(Substitution) Substitutions;

// Takes "%{name} = value".
static void define(Arena *arena, Substitutions *defined, const char *text) {
  text += strspn(text, " \t");
  const char *name = arena_strndup(arena, text, strcspn(text, " \t=")), *equals = strchr(text, '=');
  if (!equals || !str_after(name, "%{")) return;
  const char *value = equals + 1 + strspn(equals + 1, " \t");
  FOR_EACH (known, *defined)
    if (str_equal(known->name, name)) return (void)(known->value = value);
  VEC_PUSH(arena, *defined, (Substitution){name, value});
}

// As lit does, the latest first, so that each may use the earlier ones. Definitions can double a command
// again and again, so its length is bounded.
static const char *substitute(Arena *arena, const Substitutions *defined, const char *command) {
  enum { LONGEST = 1 << 16 };
  for (size_t i = defined->count; i--;) {
    const Substitution *known = &defined->at[i];
    if (!strstr(command, known->name)) continue;
    Text expanded = {.arena = arena};
    for (const char *found; expanded.length < LONGEST && (found = strstr(command, known->name));
         command = found + strlen(known->name))
      text_printf(&expanded, "%.*s%s", (int)(found - command), command, known->value);
    text_printf(&expanded, "%.*s", LONGEST, command);
    command = text_string(&expanded);
  }
  return command;
}

// The whole commands of a text, with their continuation lines joined and their substitutions made.
static StringList find_commands(Arena *arena, const char *text) {
  StringList commands = {0};
  Substitutions defined = {0};
  Text joined = {.arena = arena};
  for (const char *line = text; *line; line = strchrnul(line, '\n'), line += *line == '\n') {
    const char *command = runline_command(line), *rest = command ? command : directive(line, "DEFINE:");
    if (!rest && !(rest = directive(line, "REDEFINE:"))) continue;
    size_t length = strcspn(rest, "\n");
    while (length && (rest[length - 1] == ' ' || rest[length - 1] == '\t')) length--;
    bool continues = length && rest[length - 1] == '\\';
    text_add_bytes(&joined, rest, length - continues);
    if (continues) continue;
    if (command)
      VEC_PUSH(arena, commands, substitute(arena, &defined, text_string(&joined)));
    else
      define(arena, &defined, text_string(&joined));
    joined = (Text){.arena = arena};
  }
  return commands;
}

// Splits as a shell would. An unquoted operator comes out as "|" (any separator) or ">" (any redirection).
static StringList split_words(Arena *arena, const char *command) {
  StringList words = {0};
  while (*(command += strspn(command, " \t"))) {
    size_t redirection = strspn(command, "0123456789");
    if (command[redirection] == '<' || command[redirection] == '>') {
      command += redirection + strspn(command + redirection, "<>&");
      VEC_PUSH(arena, words, ">");
    } else if (strchr("|&;", *command)) {
      command += strspn(command, "|&;");
      VEC_PUSH(arena, words, "|");
    } else {
      Text word = {.arena = arena};
      for (char quote = 0; *command && (quote || !strchr(" \t|&;<>", *command)); command++) {
        if (quote ? *command == quote : *command == '"' || *command == '\'')
          quote = (char)(quote ? 0 : *command);
        else
          text_add_bytes(&word, !quote && *command == '\\' && command[1] ? ++command : command, 1);
      }
      VEC_PUSH(arena, words, text_string(&word));
    }
  }
  return words;
}

static bool is_llc(const char *word) {
  const char *slash = strrchr(word, '/');
  const char *rest = str_after(slash ? slash + 1 : word + (*word == '%'), "llc");
  // A path from Windows has lost its backslashes by now.
  if (str_ends_with(word, "llc.exe")) return true;
  return rest && (!*rest || (*rest == '-' && !rest[strspn(rest, "-0123456789")]));
}

static bool is_false(const char *value) { return str_in_list(value, "0 false False FALSE"); }

static bool apply_option(Arena *arena, Config *config, const char *name, const char *value, Error *error) {
  const char *text = value ? value : "";
  if (*name == 'O' && (!name[1] || !name[2])) {
    const char *level = name[1] ? name + 1 : text;
    if (*level < '0' || *level > '3' || level[1])
      return FAIL(error, "the RUN line has the unknown level -O%s", level);
    config->level = *level - '0';
  } else if (str_equal(name, "mtriple")) {
    config->triple = text;
  } else if (str_equal(name, "march")) {
    config->triple =
        arena_printf(arena, "%s%s", text, config->triple ? strchrnul(config->triple, '-') : "--");
  } else if (str_equal(name, "mcpu")) {
    config_set_cpu(arena, config, text);
  } else if (str_equal(name, "mattr")) {
    config_add_feature(arena, config, text);
  } else if (str_in_list(name, "amdgpu-xnack amdgpu-sramecc")) {
    config_add_feature(arena, config,
                       arena_printf(arena, "%c%s", is_false(text) ? '-' : '+', strchr(name, '-') + 1));
  } else if (str_equal(name, "global-isel")) {
    config->selector = is_false(text) ? SELECTOR_DAG : SELECTOR_GLOBAL;
  } else {
    OptionStanding standing = options_standing(arena, name, text);
    const char *option = arena_printf(arena, "-%s%s%s", name, value ? "=" : "", text);
    if (standing == OPTION_IS_ALLOWED) VEC_PUSH(arena, config->options, option);
    if (standing == OPTION_IS_UNKNOWN) VEC_PUSH(arena, config->dropped, option);
  }
  return true;
}

static bool apply_words(Arena *arena, const char **word, const char **end, Config *config, Error *error) {
  for (; word < end && !str_equal(*word, "|"); word++) {
    if (str_equal(*word, ">")) {
      word++;
    } else if (**word == '-' && (*word)[1]) {
      const char *start = *word + strspn(*word, "-"), *equals = strchrnul(start, '=');
      const char *name = arena_strndup(arena, start, (size_t)(equals - start)),
                 *value = *equals ? equals + 1 : NULL;
      if (!value && word + 1 < end && options_needs_value(name)) value = *++word;
      if (!apply_option(arena, config, name, value, error)) return false;
    }
  }
  return true;
}

bool runline_read(Arena *arena, const char *text, const Config *initial, ConfigList *configs, Error *error) {
  StringList commands = find_commands(arena, text);
  FOR_EACH (command, commands) {
    // This one works on what an earlier command wrote.
    if (configs->count && strstr(*command, "%t") && !strstr(*command, "%s")) continue;
    StringList words = split_words(arena, *command);
    if (!words.count) continue;
    const char **word = words.at, **end = words.at + words.count;
    while (word < end && !is_llc(*word)) word++;
    if (word < end && !apply_words(arena, word + 1, end, VEC_PUSH(arena, *configs, *initial), error))
      return false;
  }
  return true;
}
