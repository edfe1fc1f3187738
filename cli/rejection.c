// Says why LLVM turned a case down.
#include "cli/verdict.h"

#include "backend/syntax.h"

#include <stdlib.h>

// The release that a file is likely to need, by who wrote it and by the line that LLVM quotes; else 0.
static long release_needed(const Case *subject, const char *log) {
  static const char *const producers[] = {"Producer: 'LLVM", "clang version "};
  long needed = syntax_release_needed(log);
  FOR_ARRAY (producer, producers) {
    const char *found = strstr(producer == producers ? log : subject->text, *producer);
    if (found) needed = MAX(needed, strtol(found + strlen(*producer), NULL, 10));
  }
  return needed;
}

const char *rejection_explain(const char *name, const Case *subject, const Compiler *compiler,
                              const Verdict *verdict) {
  Arena *arena = verdict->arena;
  const CompilerInfo *info = compiler_info(compiler);
  const char *log = verdict->reason, *place = strstr(log, "<stdin>"), *hint = "";
  if (verdict->compilation.status == COMPILE_UNUSABLE) return log;
  // LLVM has no objection, so it is the launch that does not suit the program.
  if (verdict->compilation.status == COMPILE_OK && verdict->listing)
    return arena_printf(arena, "%s: %s", name, log);
  long needed = place || subject->format == FORMAT_BITCODE ? release_needed(subject, log) : 0;
  if (needed > info->major)
    hint = arena_printf(arena, "This file seems too new for LLVM %s: try --llvm %ld or later.", info->version,
                        needed);
  return arena_printf(arena, "LLVM %s does not accept %s%s%s%s%s", info->version, name, place ? "" : ": ",
                      place ? place + strlen("<stdin>") : log, !*hint || str_ends_with(log, "\n") ? "" : "\n",
                      hint);
}
