#include "cli/check_code.h"
#include "cli/launch.h"
#include "cli/verdict.h"
#include "fuzz/program.h"

// An engine's artifact is any bytes at all, so whatever is not plainly a case file is one.
static bool is_case_file(const char *name, Bytes contents) {
  if (str_after(contents.data, INPUT_MAGIC)) return false;
  if (file_has_suffix(name, IR_SUFFIXES) || str_after(contents.data, "BC\xc0\xde")) return true;
  return strlen(contents.data) == contents.size &&
         (strstr(contents.data, "define ") || strstr(contents.data, "RUN:"));
}

static bool load_file(Subject *subject, const Arguments *arguments, Compiler *compiler, Error *error) {
  Bytes contents;
  Scope scope = subject->scope;
  scope.release = compiler_info(compiler)->major;
  if (!file_read(arguments->arena, subject->name, &contents, error)) return false;
  if (is_case_file(subject->name, contents) ||
      source_is_one(&(Source){subject->name, arguments->clang_flags})) {
    Input input;
    return input_read(&input, arguments, arguments->arena, compiler, subject->name, contents, error) &&
           (subject->cases = input.cases, subject->scope = input.scope, true);
  }
  if (code_is_binary(contents) || code_is_text(subject->name, contents.data))
    return FAIL(error, "%s is machine code, which only `gcnfuzz check` takes", subject->name);
  if (!gen_check_version((const uint8_t *)contents.data, contents.size, error))
    return FAIL(error, "%s: %s", subject->name, error->message);
  VEC_PUSH(
      arguments->arena, subject->cases,
      program_for_input(arguments->arena, compiler, &scope, (const uint8_t *)contents.data, contents.size));
  return true;
}

static bool load(Subject *subject, const Arguments *arguments, const char *name, Compiler *compiler,
                 DbMode mode, Error *error) {
  *subject = (Subject){.name = name, .specimen.listing = ""};
  if (!argument_scope(arguments, &subject->scope, error) ||
      !input_uses_flags(arguments, (StringList){&name, 1}, error))
    return false;
  const char *digits = name + (*name == '#');
  bool is_id =
      (*digits && !digits[strspn(digits, "0123456789")]) || (strchr(name, '|') && !file_exists(name));
  // A file that is named by digits alone is meant only where there is no campaign.
  if (!is_id || (file_exists(name) &&
                 !file_exists(arena_printf(arguments->arena, "%s/findings.db", argument_folder(arguments)))))
    return load_file(subject, arguments, compiler, error);
  if (store_open(&subject->db, argument_folder(arguments), mode))
    subject->row = store_find(&subject->db, arguments->arena, name, error);
  if (subject->db.has_failed) *error = subject->db.error;
  if (subject->row)
    subject->name = arena_printf(arguments->arena, "finding %s", row_text(subject->row, "id"));
  if (subject->row && store_read_specimen(arguments->arena, subject->row, &subject->specimen, error))
    return VEC_PUSH(arguments->arena, subject->cases, subject->specimen.subject);
  db_close(&subject->db);
  return false;
}

bool subject_load(Subject *subject, const Arguments *arguments, const char *name, Compiler *compiler,
                  DbMode mode, Error *error) {
  CaseLaunch flags;
  if (!launch_from_flags(arguments, &flags, error) || !load(subject, arguments, name, compiler, mode, error))
    return false;
  // What is stored of a finding has to stay true of its own launch.
  bool is_usable =
      subject->row && mode != DB_READ && !case_launch_is_empty(&flags)
          ? FAIL(error, "a stored finding keeps its launch; `gcnfuzz show --out` writes its case as a file")
          : launch_override(arguments->arena, &flags, subject->cases, error);
  subject->specimen.subject = subject->cases.at[0];
  if (!is_usable) db_close(&subject->db);
  return is_usable;
}

static void add_variants(Arena *arena, const Scope *scope, Case subject, Map *seen, CaseList *cases) {
  scope_add_llc_options(arena, scope, &subject.config);
  unsigned all_selectors = scope->selectors ? scope->selectors : 1u << subject.config.selector;
  for (unsigned levels = scope->levels ? scope->levels : 1u << subject.config.level; levels;
       levels &= levels - 1) {
    for (unsigned selectors = all_selectors; selectors; selectors &= selectors - 1) {
      subject.config.level = __builtin_ctz(levels);
      subject.config.selector = (Selector)__builtin_ctz(selectors);
      const char *key = arena_printf(arena, "%s %s", config_command(arena, &subject.config),
                                     text_join(arena, subject.config.dropped, " "));
      if (!map_find(seen, key)) map_set(arena, seen, key, VEC_PUSH(arena, *cases, subject));
    }
  }
}

CaseList subject_cases(Arena *arena, const Scope *scope, CaseList own) {
  CaseList cases = {0};
  Map seen = {0};
  FOR_EACH (subject, own) {
    if (!scope->cpus.count) add_variants(arena, scope, *subject, &seen, &cases);
    FOR_EACH (cpu, scope->cpus) add_variants(arena, scope, case_on_gpu(arena, subject, *cpu), &seen, &cases);
  }
  return cases;
}

int subject_judge(Subject *subject, const Arguments *arguments, Compiler *compiler) {
  Arena *arena = arguments->arena;
  CaseList cases = subject_cases(arena, &subject->scope, subject->cases);
  int status = STATUS_CLEAN;
  FOR_EACH (judged, cases) {
    JudgeOptions options = judge_thoroughly;
    progress_start(&options);
    const Verdict *verdict = judge_change(arena, compiler, judged, options);
    progress_end();
    if (verdict->findings.count)
      return subject->specimen = (Specimen){*judged, verdict->findings.at[0], verdict->compilation.output},
             STATUS_FINDING;
    status = status_worst(status, print_verdict(arguments, subject->name, judged, compiler, verdict));
  }
  return status;
}

int status_worst(int a, int b) {
  static const int ranks[] = {
      [STATUS_CLEAN] = 0, [STATUS_INCONCLUSIVE] = 1, [STATUS_FINDING] = 2, [STATUS_BAD_INPUT] = 3};
  return ranks[a] >= ranks[b] ? a : b;
}
