// Says why LLVM turned a case down.
#include "cli/verdict.h"

#include <stdlib.h>

// The release that a file is likely to need, by who wrote it and by the line that LLVM quotes; else 0.
static long release_needed(const Case *subject, const char *log) {
  static const char *const producers[] = {"Producer: 'LLVM", "clang version "};
  static const struct {
    const char *text;
    long since;
  } novelties[] = {{"ptr ", 15},
                   {"memory(", 16},
                   {"nofpclass(", 17},
                   {" nneg ", 18},
                   {" disjoint ", 18},
                   {"splat (", 18},
                   {"dead_on_unwind", 18},
                   {" writable ", 18},
                   {"range(", 19},
                   {"#dbg_", 19},
                   {"initializes(", 19},
                   {" nusw ", 19},
                   {"trunc nuw", 19},
                   {"trunc nsw", 19},
                   {"inbounds nuw", 19},
                   {" samesign ", 20},
                   {"usub_cond", 20},
                   {"captures(", 21},
                   {"dead_on_return", 21},
                   {"errnomem", 21},
                   {"ptrtoaddr", 22},
                   {"nocreateundeforpoison", 22},
                   {"denormal_fpenv(", 23},
                   {"f0x", 23}};
  long needed = 0;
  FOR_ARRAY (producer, producers) {
    const char *found = strstr(producer == producers ? log : subject->text, *producer);
    if (found) needed = MAX(needed, strtol(found + strlen(*producer), NULL, 10));
  }
  FOR_ARRAY (novelty, novelties)
    if (strstr(log, novelty->text)) needed = MAX(needed, novelty->since);
  return needed;
}

const char *rejection_explain(const char *name, const Case *subject, const Compiler *compiler,
                              const Verdict *verdict) {
  Arena *arena = verdict->arena;
  const CompilerInfo *info = compiler_info(compiler);
  const char *log = verdict->reason, *place = strstr(log, "<stdin>"), *hint = "";
  if (verdict->compilation.status == COMPILE_UNUSABLE) return log;
  long needed = place || subject->format == FORMAT_BITCODE ? release_needed(subject, log) : 0;
  if (needed > info->major)
    hint = arena_printf(arena, "This file seems too new for LLVM %s: try --llvm %ld or later.", info->version,
                        needed);
  return arena_printf(arena, "LLVM %s does not accept %s%s%s%s%s", info->version, name, place ? "" : ": ",
                      place ? place + strlen("<stdin>") : log, !*hint || str_ends_with(log, "\n") ? "" : "\n",
                      hint);
}
