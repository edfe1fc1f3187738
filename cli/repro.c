#include "cli/launch.h"
#include "cli/verdict.h"

enum { GIT_BISECT_SKIP = 125 };

static bool shows_finding(const Verdict *verdict, const Finding *original) {
  FOR_EACH (finding, verdict->findings)
    if (findings_match(original, *finding) || findings_are_one_crash(verdict->arena, original, *finding))
      return true;
  return false;
}

static int replay(const Arguments *arguments, Compiler *compiler, const Subject *subject) {
  CaseList cases = subject_cases(arguments->arena, &subject->scope, subject->cases);
  JudgeOptions options = judge_thoroughly;
  options.fresh = true;
  options.dumps = argument(arguments, OPTION_DUMP);
  int status = STATUS_CLEAN;
  FOR_EACH (replayed, cases) {
    progress_start(&options);
    const Verdict *verdict = judge_case(arguments->arena, compiler, replayed, options);
    progress_end();
    int own = print_verdict(arguments, subject->name, replayed, compiler, verdict);
    status = status_worst(status, dump_buffers(arguments, cases, replayed, verdict));
    const Finding *original = subject->specimen.finding;
    if (own == STATUS_INCONCLUSIVE && original && finding_is_gone_without_run(original, verdict)) {
      if (!argument(arguments, OPTION_JSON))
        print_text("%s: it needs no run, and is gone. It was: %s\n", subject->name, original->title);
      own = STATUS_CLEAN;
    }
    // Another bug in the way says nothing of this one, and nor does a check that could not be made.
    bool is_other = own == STATUS_FINDING && original && !shows_finding(verdict, original),
         is_unchecked = own == STATUS_CLEAN && original &&
                        (replayed->config.dropped.count || finding_was_not_checked(original, verdict));
    if (is_other && !argument(arguments, OPTION_JSON))
      print_text("%s: this is not the stored finding, which was: %s\n", subject->name, original->title);
    status = status_worst(status, is_unchecked || (is_other && argument(arguments, OPTION_GIT_BISECT))
                                      ? STATUS_INCONCLUSIVE
                                      : own);
  }
  return status;
}

static int run(const Arguments *arguments) {
  enum { GIT_BISECT_ABORT = 128 };
  bool is_for_git = argument(arguments, OPTION_GIT_BISECT);
  Scope scope = {0};
  Subject subject;
  Error error;
  if (!argument_scope(arguments, &scope, &error)) return complain(&error);
  Compiler *compiler = argument_compiler(arguments, &error);
  // A commit that did not build is one to skip, but a finding that is not there would fail at every commit.
  if (!compiler) return complain(&error), is_for_git ? GIT_BISECT_SKIP : STATUS_BAD_INPUT;
  bool is_loaded = subject_load(&subject, arguments, arguments->operands.at[0], compiler, DB_READ, &error);
  int status = is_loaded ? close_store(&subject.db, replay(arguments, compiler, &subject)) : complain(&error);
  compiler_close(compiler);
  return !is_for_git || status <= STATUS_FINDING ? status : is_loaded ? GIT_BISECT_SKIP : GIT_BISECT_ABORT;
}

const Command command_repro = {
    "repro",
    "ID|FILE",
    "replay a finding or an engine's artifact, and explain it",
    "Judges a stored finding, a case file, or an input that libFuzzer or AFL++ saved, in a fresh compiler.\n"
    "With --git-bisect it suits `git bisect run`: 0 good, 1 bad, 125 where it cannot tell.",
    TAKES(DIR) | TAKES(LLVM) | TAKES_NARROWING | TAKES_LAUNCH | TAKES(DUMP) | TAKES(GIT_BISECT) | TAKES(JSON),
    1,
    1,
    run};
