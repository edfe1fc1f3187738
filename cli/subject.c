#include "cli/verdict.h"
#include "fuzz/gen/gen.h"

// An engine's artifact is any bytes at all, so whatever is not plainly a case file is one.
static bool is_case_file(const char *name, Bytes contents) {
  const char *suffix = strrchr(name, '.');
  if (str_after(contents.data, INPUT_MAGIC)) return false;
  if ((suffix && str_in_list(suffix, ".ll .bc .mir")) || str_after(contents.data, "BC\xc0\xde")) return true;
  return strlen(contents.data) == contents.size &&
         (strstr(contents.data, "define ") || strstr(contents.data, "RUN:"));
}

static bool load_file(Subject *subject, const Arguments *arguments, int release, Error *error) {
  Bytes contents;
  Scope scope = {.release = release};
  if (!file_read(arguments->arena, subject->name, &contents, error) ||
      !argument_scope(arguments, &scope, error))
    return false;
  if (is_case_file(subject->name, contents))
    return case_parse(arguments->arena, contents, &subject->specimen.subject, error) ||
           FAIL(error, "%s: %s", subject->name, error->message);
  if (!gen_check_version((const uint8_t *)contents.data, contents.size, error))
    return FAIL(error, "%s: %s", subject->name, error->message);
  subject->specimen.subject =
      gen_case(arguments->arena, &scope, (const uint8_t *)contents.data, contents.size);
  return true;
}

bool subject_load(Subject *subject, const Arguments *arguments, const char *name, int release, DbMode mode,
                  Error *error) {
  *subject = (Subject){.name = name, .specimen.listing = ""};
  const char *digits = name + (*name == '#');
  bool is_id =
      (*digits && !digits[strspn(digits, "0123456789")]) || (strchr(name, '|') && !file_exists(name));
  // A file that is named by digits alone is meant only where there is no campaign.
  if (!is_id || (file_exists(name) &&
                 !file_exists(arena_printf(arguments->arena, "%s/findings.db", argument_folder(arguments)))))
    return load_file(subject, arguments, release, error);
  if (store_open(&subject->db, argument_folder(arguments), mode))
    subject->row = store_find(&subject->db, arguments->arena, name, error);
  if (subject->db.has_failed) *error = subject->db.error;
  if (subject->row)
    subject->name = arena_printf(arguments->arena, "finding %s", row_text(subject->row, "id"));
  if (subject->row && store_read_specimen(arguments->arena, subject->row, &subject->specimen, error))
    return true;
  db_close(&subject->db);
  return false;
}

ConfigList subject_configs(Arena *arena, const Scope *scope, const Config *own) {
  ConfigList configs = {0};
  for (size_t cpu = 0; cpu < MAX(scope->cpus.count, (size_t)1); cpu++) {
    for (unsigned levels = scope->levels ? scope->levels : 1u << own->level; levels; levels &= levels - 1) {
      for (unsigned selectors = scope->selectors ? scope->selectors : 1u << own->selector; selectors;
           selectors &= selectors - 1) {
        Config *config = VEC_PUSH(arena, configs, *own);
        if (scope->cpus.count) config_set_cpu(arena, config, scope->cpus.at[cpu]);
        config->level = __builtin_ctz(levels);
        config->selector = (Selector)__builtin_ctz(selectors);
      }
    }
  }
  return configs;
}

int subject_judge(Subject *subject, const Arguments *arguments, Compiler *compiler) {
  Arena *arena = arguments->arena;
  Case *judged = &subject->specimen.subject;
  Scope scope = {0};
  Error error;
  if (!argument_scope(arguments, &scope, &error)) return complain(&error);
  if (judged->format == FORMAT_BITCODE) {
    Compilation printed = compiler_run(compiler, arena, judged, (CompileOptions){.product = PRODUCT_IR});
    if (printed.status == COMPILE_OK)
      *judged = (Case){judged->config, FORMAT_IR, printed.output, printed.output_size, judged->seed};
  }
  ConfigList configs = subject_configs(arena, &scope, &judged->config);
  int status = STATUS_CLEAN;
  FOR_EACH (config, configs) {
    judged->config = *config;
    const Verdict *verdict = judge_case(arena, compiler, judged, judge_thoroughly);
    if (verdict->findings.count)
      return subject->specimen = (Specimen){*judged, verdict->findings.at[0], verdict->compilation.output},
             STATUS_FINDING;
    status = status_worst(status, print_verdict(arguments, subject->name, judged, compiler, verdict));
  }
  return status;
}

const char *subject_rejection(Arena *arena, const char *name, const Compiler *compiler, const char *log) {
  static const char *const signs_of_age[] = {"expected type",
                                             "expected instruction opcode",
                                             "unterminated attribute group",
                                             "Unknown attribute kind",
                                             "Producer: '",
                                             "expected ')' at end of argument list",
                                             "expected '{' in function body",
                                             "ptr type is only supported",
                                             "expected top-level entity"};
  const CompilerInfo *info = compiler_info(compiler);
  const char *place = strstr(log, "<stdin>"), *hint = "";
  FOR_ARRAY (sign, signs_of_age)
    if (strstr(log, *sign))
      hint = arena_printf(
          arena, "If a later LLVM wrote this file, it is too new for LLVM %s: choose another with --llvm.",
          info->version);
  return arena_printf(arena, "LLVM %s does not accept %s%s%s%s%s", info->version, name, place ? "" : ": ",
                      place ? place + strlen("<stdin>") : log, str_ends_with(log, "\n") ? "" : "\n", hint);
}

int status_worst(int a, int b) {
  static const int ranks[] = {
      [STATUS_CLEAN] = 0, [STATUS_INCONCLUSIVE] = 1, [STATUS_FINDING] = 2, [STATUS_BAD_INPUT] = 3};
  return ranks[a] >= ranks[b] ? a : b;
}
