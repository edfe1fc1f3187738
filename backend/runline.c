#include "backend/runline.h"

#include "support/text.h"

const char *runline_command(const char *line) {
  line += strspn(line, " \t");
  size_t comment = strspn(line, ";#/");
  return comment ? str_after(line + comment + strspn(line + comment, " \t"), "RUN:") : NULL;
}

// The whole commands of a text, with their continuation lines joined.
static StringList find_commands(Arena *arena, const char *text) {
  StringList commands = {0};
  Text joined = {.arena = arena};
  for (const char *line = text; *line; line = strchrnul(line, '\n'), line += *line == '\n') {
    const char *command = runline_command(line);
    if (!command) continue;
    size_t length = strcspn(command, "\n");
    while (length && (command[length - 1] == ' ' || command[length - 1] == '\t')) length--;
    bool continues = length && command[length - 1] == '\\';
    text_add_bytes(&joined, command, length - continues);
    if (continues) continue;
    VEC_PUSH(arena, commands, text_string(&joined));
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
  return rest && (!*rest || (*rest == '-' && !rest[strspn(rest, "-0123456789")]));
}

// Options whose value may be the next word.
static const char valued_options[] =
    "mtriple march mcpu mattr O o x filetype run-pass start-before start-after "
    "stop-before stop-after passes relocation-model debug-only";

// Options that only choose what llc prints or where. Those that name a file are dropped for safety too:
// reading a case must not write anywhere.
static bool is_dropped(const char *name) {
  static const char *const prefixes[] = {"debug", "print-", "pass-remarks", "time-",
                                         "stats", "view-",  "load"};
  FOR_ARRAY (prefix, prefixes)
    if (str_after(name, *prefix)) return true;
  return str_in_list(name, "o x filetype show-mc-encoding show-mc-inst asm-verbose asm-show-inst") ||
         strstr(name, "output") || str_ends_with(name, "-file") || strstr(name, "-dir");
}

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
    config->features = arena_printf(arena, "%s%s%s", config->features, *config->features ? "," : "", text);
  } else if (str_equal(name, "global-isel")) {
    config->selector = str_in_list(text, "0 false False FALSE") ? SELECTOR_DAG : SELECTOR_GLOBAL;
  } else if (!is_dropped(name)) {
    VEC_PUSH(arena, config->options, arena_printf(arena, "-%s%s%s", name, value ? "=" : "", text));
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
      if (!value && word + 1 < end && str_in_list(name, valued_options)) value = *++word;
      if (!apply_option(arena, config, name, value, error)) return false;
    }
  }
  return true;
}

bool runline_apply(Arena *arena, const char *text, Config *config, Error *error) {
  StringList commands = find_commands(arena, text);
  Config initial = *config;
  bool found = false;
  FOR_EACH (command, commands) {
    StringList words = split_words(arena, *command);
    FOR_EACH (word, words) {
      if (!is_llc(*word)) continue;
      Config candidate = initial;
      if (!apply_words(arena, word + 1, words.at + words.count, &candidate, error)) return false;
      bool is_ours = !candidate.triple || str_after(candidate.triple, "amdgcn");
      // A command for another target stands only if there is none for ours, so that the error can name it.
      if (is_ours || !found) *config = candidate;
      if (is_ours) return true;
      found = true;
    }
  }
  return true;
}
