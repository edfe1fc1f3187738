#include "fuzz/bulk.h"

#include "backend/llc.h"
#include "oracle/checks/failure.h"

Case bulk_with_fallback(Arena *arena, const Case *subject) {
  Case lenient = *subject;
  if (subject->config.selector == SELECTOR_GLOBAL && !config_option(&subject->config, "global-isel-abort"))
    config_add_option(arena, &lenient.config, LLC_FALLBACK_OPTION);
  return lenient;
}

Specimens bulk_failures(Arena *arena, const Case *subject, const char *log) {
  Specimens failures = {0};
  StringList lines = text_split(arena, log, "\n");
  FOR_EACH (line, lines) {
    const char *message = str_after(*line, "remark: <unknown>:0:0: ");
    if (!message) continue;
    Verdict verdict = {.arena = arena};
    failure_check(&verdict,
                  &(Compilation){COMPILE_FAILED, .log = arena_printf(arena, "LLVM ERROR: %s\n", message)});
    VEC_PUSH(arena, failures, (Specimen){*subject, verdict.findings.at[0], ""});
  }
  return failures;
}

void bulk_adjust(Steering *steering, Selector selector, bool has_compiled, double seconds) {
  enum { LEAST = 8, MOST = 80, STEP = 6, LONGEST_SECONDS = 4 };
  unsigned old = MAX(steering->bulk[selector], (unsigned)LEAST);
  steering->bulk[selector] =
      has_compiled && seconds < LONGEST_SECONDS ? MIN(old + STEP, (unsigned)MOST) : old - old / 4;
}
