#include "backend/options.h"
#include "cli/cli.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

static const struct {
  const char *flag, *value, *help;
} options[OPTION_TOTAL] = {
#define ROW(constant, flag, value, help) {flag, value, help},
    OPTIONS(ROW)
#undef ROW
};

const char *option_flag(Option option) { return options[option].flag; }

int choice_among(const char *what, const char *word, const char *const *names, size_t count, Error *error) {
  int index = str_index(word, names, count);
  if (index < 0)
    error_set(error, "unknown %s '%s'; did you mean '%s'?", what, word,
              text_nearest(word, (StringList){(const char **)names, count, count}));
  return index;
}

static void print_help(Arena *arena, const Command *command) {
  printf("usage: gcnfuzz %s [OPTION...] %s\n\n%s\n\n", command->name, command->operands, command->details);
  for (Option option = 0; option < OPTION_TOTAL; option++)
    if (command->options >> option & 1)
      printf("  %-24s %s\n", arena_printf(arena, "%s %s", options[option].flag, options[option].value),
             options[option].help);
}

// What getopt_long returns for a word that is no option, and for the first of our long options.
enum { OPERAND = 1, FIRST_OPTION = 256 };

static bool refuse_unknown(Arena *arena, const Command *command, const char *flag, Error *error) {
  StringList known = {0};
  VEC_PUSH(arena, known, "--help");
  for (Option option = 0; option < OPTION_TOTAL; option++)
    if (command->options >> option & 1) VEC_PUSH(arena, known, options[option].flag);
  return choice_among("option", flag, known.at, known.count, error) >= 0;
}

// `code` is getopt_long's answer to `word`.
static bool take_word(Arguments *arguments, const Command *command, int code, const char *word,
                      Error *error) {
  Arena *arena = arguments->arena;
  // A query may start with an SQL comment.
  if (code == OPERAND || str_after(word, "-- ")) return VEC_PUSH(arena, arguments->operands, word);
  if (code == '?' || code == ':') code = optopt;
  Option option = code == 'O'            ? OPTION_LEVEL
                  : code >= FIRST_OPTION ? (Option)(code - FIRST_OPTION)
                                         : OPTION_TOTAL;
  const char *flag = code == 'O' ? "-O" : arena_strndup(arena, word, strcspn(word, "="));
  // An abbreviation is refused, since a later option could make it ambiguous.
  if (option == OPTION_TOTAL || !str_equal(flag, options[option].flag))
    return refuse_unknown(arena, command, flag, error);
  if (!(command->options >> option & 1))
    return FAIL(error, "%s takes no %s; see `gcnfuzz %s --help`", command->name, flag, command->name);
  if (!*options[option].value && strchr(word, '=')) return FAIL(error, "%s takes no value", flag);
  const char *value = optarg ? optarg + (code == 'O' && *optarg == '=') : "";
  if (*options[option].value && !*value)
    return FAIL(error, "%s needs a value: %s", flag, options[option].value);
  if (option == OPTION_LLC_OPTION) {
    if (!scope_parse_llc_option(arena, &value, error)) return false;
    options_add_users(value);
  }
  return VEC_PUSH(arena, arguments->values[option], value);
}

bool arguments_parse(Arguments *arguments, const Command *command, char **words, int *status) {
  struct option long_options[OPTION_TOTAL + 2] = {{"help", no_argument, NULL, 'h'}}, *next = long_options + 1;
  for (Option option = 0; option < OPTION_TOTAL; option++)
    if (str_after(options[option].flag, "--"))
      *next++ =
          (struct option){options[option].flag + 2, *options[option].value ? required_argument : no_argument,
                          NULL, FIRST_OPTION + (int)option};
  int word_count = 0;
  while (words[word_count]) word_count++;
  Error error;
  for (int at = 1, code; (code = getopt_long(word_count, words, "-:hO:", long_options, NULL)) != -1;
       at = optind) {
    if (code == 'h') return print_help(arguments->arena, command), *status = STATUS_CLEAN, false;
    if (!take_word(arguments, command, code, words[at], &error)) return *status = complain(&error), false;
  }
  // "--" also has its usual meaning, of ending the options before a file with an odd name.
  bool has_flags =
      ((command->options & TAKES(GRID) && arguments->operands.count) || argument(arguments, OPTION_SEEDS)) &&
      optind < word_count && *words[optind] == '-' && words[optind][1] && !file_exists(words[optind]);
  StringList *rest = has_flags ? &arguments->clang_flags : &arguments->operands;
  while (optind < word_count) VEC_PUSH(arguments->arena, *rest, words[optind++]);
  size_t count = arguments->operands.count;
  if (count >= command->least && count <= command->most) return true;
  if (count > command->most)
    error_set(&error, "%s does not expect '%s'; see `gcnfuzz %s --help`", command->name,
              arguments->operands.at[command->most], command->name);
  else
    error_set(&error, "%s needs %s; see `gcnfuzz %s --help`", command->name, command->operands,
              command->name);
  return *status = complain(&error), false;
}

const char *argument(const Arguments *arguments, Option option) {
  StringList values = arguments->values[option];
  return values.count ? values.at[values.count - 1] : NULL;
}

const char *argument_folder(const Arguments *arguments) {
  return argument(arguments, OPTION_DIR) ? argument(arguments, OPTION_DIR) : "gcnfuzz-out";
}

StringList argument_list(const Arguments *arguments, Option option) {
  return text_split(arguments->arena, text_join(arguments->arena, arguments->values[option], ","), ", ");
}

bool argument_number(const Arguments *arguments, Option option, uint64_t least, uint64_t most,
                     uint64_t *number, Error *error) {
  const char *text = argument(arguments, option);
  if (!text) return true;
  char *end;
  errno = 0;
  *number = strtoull(text, &end, str_after(text, "0x") ? 16 : 10);
  return (isdigit((unsigned char)*text) && !*end && !errno && *number >= least && *number <= most) ||
         FAIL(error, "%s %s: expected a whole number from %llu to %llu", options[option].flag, text,
              (unsigned long long)least, (unsigned long long)most);
}

bool argument_seconds(const Arguments *arguments, Option option, double *seconds, Error *error) {
  static const struct {
    const char *names;
    double seconds;
  } units[] = {{"s sec secs second seconds", 1},
               {"m min mins minute minutes", 60},
               {"h hr hrs hour hours", 3600},
               {"d day days", 86400},
               {"w week weeks", 604800}};
  const char *text = argument(arguments, option), *at = text;
  if (!text) return true;
  for (*seconds = 0; isdigit((unsigned char)*at); at += strspn(at, " ")) {
    size_t digits = strspn(at, "0123456789.");
    char *end, *number = arena_strndup(arguments->arena, at, digits);
    double count = strtod(number, &end), unit = at == text && !at[digits] ? 1 : 0;
    at += digits + strspn(at + digits, " ");
    char *name = arena_strndup(arguments->arena, at, strcspn(at, "0123456789 "));
    for (char *c = name; *c; c++) *c = (char)tolower((unsigned char)*c);
    FOR_ARRAY (row, units) unit = str_in_list(name, row->names) ? row->seconds : unit;
    if (*end || unit == 0)
      return FAIL(error, "%s %s: expected a time such as 60s, 90m or 1h30m", options[option].flag, text);
    at += strlen(name);
    *seconds += count * unit;
  }
  return (!*at && *seconds > 0) || FAIL(error, "%s %s: expected a time above zero, such as 60s, 90m or 1h30m",
                                        options[option].flag, text);
}

bool argument_scope(const Arguments *arguments, Scope *scope, Error *error) {
  scope->llc_options = arguments->values[OPTION_LLC_OPTION];
  scope->cpus = argument_list(arguments, OPTION_CPU);
  FOR_EACH (cpu, scope->cpus)
    if (!scope_check_target_id(*cpu, error)) return false;
  const char *profile = argument(arguments, OPTION_PROFILE);
  return scope_parse_profile(profile ? profile : "all", &scope->is_mainstream, error) &&
         scope_parse_levels(text_join(arguments->arena, argument_list(arguments, OPTION_LEVEL), ","),
                            &scope->levels, error) &&
         scope_parse_selectors(text_join(arguments->arena, argument_list(arguments, OPTION_ISEL), ","),
                               &scope->selectors, error);
}

Compiler *argument_compiler(const Arguments *arguments, Error *error) {
  Compiler *compiler = compiler_open(argument(arguments, OPTION_LLVM), 0, error);
  if (!compiler || compiler_open_baseline(compiler, argument(arguments, OPTION_BASELINE), error))
    return compiler;
  compiler_close(compiler);
  return NULL;
}

bool argument_since(const Arguments *arguments, Db *db, const char **since, Error *error) {
  const char *text = argument(arguments, OPTION_SINCE);
  double seconds = 0;
  if (!text) return true;
  bool is_date = strspn(text, "0123456789") == 4 && text[4] == '-';
  if (!is_date && !argument_seconds(arguments, OPTION_SINCE, &seconds, error))
    return FAIL(error, "--since %s: expected a date such as 2026-01-31, or a while such as 12h", text);
  Rows time =
      DB_RUN(db, arguments->arena, "SELECT strftime('%Y-%m-%d %H:%M:%f', ?, -? || ' seconds') AS time",
             BIND(is_date ? text : "now"), BIND(seconds));
  *since = time.count ? row_text(time.at, "time") : "";
  return **since || db->has_failed || FAIL(error, "--since %s: there is no such date", text);
}
