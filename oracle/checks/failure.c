#include "oracle/checks/failure.h"

#include <ctype.h>
#include <signal.h>
#include <stdlib.h>

enum { KEY_FRAMES = 2, MAX_TITLE = 120, MAX_LOG_LINES = 60 };

// The rest of the line after the first `marker`, or NULL.
static const char *line_after(Arena *arena, const char *text, const char *marker) {
  const char *found = strstr(text, marker);
  return found ? arena_strndup(arena, found + strlen(marker), strcspn(found + strlen(marker), "\n")) : NULL;
}

static const char *up_to(Arena *arena, const char *text, const char *end) {
  const char *found = strstr(text, end);
  return found ? arena_strndup(arena, text, (size_t)(found - text)) : text;
}

static bool is_word_character(char c) { return isalnum((unsigned char)c) || c == '_'; }

// Takes out what differs between two hits of one bug: numbers, addresses, and the program's own names.
static const char *normalise(Arena *arena, const char *message) {
  Text clean = {.arena = arena};
  for (const char *at = message; *at && clean.length < MAX_TITLE;) {
    bool is_name = *at == '%' || *at == '@' || *at == '$';
    if (is_name || (isdigit((unsigned char)*at) && (at == message || !is_word_character(at[-1])))) {
      text_add_bytes(&clean, is_name ? at : "N", 1);
      for (at++; is_word_character(*at) || (is_name && *at == '.');) at++;
    } else {
      text_add_bytes(&clean, at++, 1);
    }
  }
  return text_string(&clean);
}

// ---- The stack ----------------------------------------------------------------------------------------

// The function in a frame such as "#3 0x7f12 llvm::f(int) (lib.so+0x12)" or "3  lib.so 0x7f12 llvm::f(int) +
// 18".
static const char *frame_function(Arena *arena, const char *line) {
  line += strspn(line, " #");
  const char *address = strstr(line, " 0x");
  if (!isdigit((unsigned char)*line) || line[strspn(line, "0123456789")] != ' ' || !address) return NULL;
  const char *name = strchrnul(address + 1, ' ');
  name += strspn(name, " ");
  Text bare = {.arena = arena};
  for (int depth = 0; *name; name++) {
    const char *rest = str_after(name, "(anonymous namespace)::");
    name = rest ? rest : name;
    if (!depth && (*name == '(' || str_after(name, " + ") || str_after(name, " /"))) break;
    depth += *name == '<';
    // What comes before a space is a template's return type.
    if (!depth && *name == ' ') bare = (Text){.arena = arena};
    if (!depth && *name != ' ' && *name) text_add_bytes(&bare, name, 1);
    depth -= depth && *name == '>';
    if (!*name) break;
  }
  return bare.length ? text_string(&bare) : NULL;
}

// Frames that report a failure, or that drive every pass, say nothing of this one.
static bool is_telling(const char *function) {
  static const char *const dull[] = {"llvm::sys::",
                                     "llvm::report_",
                                     "llvm::llvm_unreachable",
                                     "SignalHandler",
                                     "std::",
                                     "_",
                                     "llvm::SmallVector",
                                     "llvm::legacy::",
                                     "llvm::FPPassManager",
                                     "llvm::MachineFunctionPass::",
                                     "LLVMTargetMachine"};
  FOR_ARRAY (prefix, dull)
    if (str_after(function, *prefix)) return false;
  return str_after(function, "llvm::") || strstr(function, "::");
}

static StringList telling_frames(Arena *arena, StringList lines) {
  StringList frames = {0};
  FOR_EACH (line, lines) {
    const char *function = frame_function(arena, *line);
    if (!function || !is_telling(function) || frames.count == KEY_FRAMES) continue;
    function = str_after(function, "llvm::") ? function + strlen("llvm::") : function;
    if (!frames.count || !str_equal(frames.at[0], function)) VEC_PUSH(arena, frames, function);
  }
  return frames;
}

// ---- Messages that quote an instruction ---------------------------------------------------------------

// A GlobalISel type such as "s96" or "<3 x s16>", by the class that decides how it is legalised.
static const char *type_class(const char *type) {
  unsigned long bits = strtoul(type + strcspn(type, "0123456789"), NULL, 10);
  return *type == '<'   ? "a vector"
         : *type == 'p' ? "a pointer"
         : bits == 1    ? "a boolean"
         : bits <= 32   ? "up to 32 bits"
         : bits <= 64   ? "64 bits"
                        : "over 64 bits";
}

// The opcode of "%3:vgpr(s64) = nuw G_ADD ...". Loads and stores have many rules, so theirs comes with the
// class of its first type.
static const char *summarise_machine_instruction(Arena *arena, const char *text) {
  const char *equals = strstr(text, " = "), *opcode = equals ? equals : text, *open = strchr(text, '(');
  while (*opcode && !(isupper((unsigned char)*opcode) && (opcode == text || opcode[-1] == ' '))) opcode++;
  const char *name = arena_strndup(arena, opcode, strcspn(opcode, " \n")),
             *intrinsic = line_after(arena, opcode, "intrinsic(@");
  if (intrinsic) name = up_to(arena, intrinsic, ")");
  bool is_atomic = strstr(opcode, " monotonic ") || strstr(opcode, " acquire ") ||
                   strstr(opcode, " seq_cst ") || strstr(opcode, " unordered ");
  if (!str_after(opcode, "G_") || !open || !(str_ends_with(name, "LOAD") || str_ends_with(name, "STORE")))
    return name;
  return arena_printf(arena, "%s%s of %s", is_atomic ? "atomic " : "", name, type_class(open + 1));
}

// The opcode of "0x55: i32,ch = load<(...)> ...".
static const char *summarise_node(Arena *arena, const char *text) {
  const char *equals = strstr(text, " = ");
  if (!equals) return up_to(arena, text + strspn(text, "%"), " (");
  return arena_strndup(arena, equals + 3, strcspn(equals + 3, " <\n"));
}

static void read_fatal_error(Arena *arena, Finding *finding, const char *message) {
  static const struct {
    const char *prefix, *title;
    const char *pass; // since a log need not have a stack that names it
    const char *(*summarise)(Arena *, const char *);
    Severity severity;
  } quoting[] = {
      {"unable to legalize instruction: ", "unable to legalize", "Legalizer", summarise_machine_instruction,
       SEVERITY_LOW},
      {"unable to map instruction: ", "unable to map", "RegBankSelect", summarise_machine_instruction,
       SEVERITY_LOW},
      {"cannot select: ", "cannot select", "InstructionSelect", summarise_machine_instruction,
       SEVERITY_MEDIUM},
      {"instruction is not legal: ", "illegal instruction", "InstructionSelect",
       summarise_machine_instruction, SEVERITY_MEDIUM},
      {"AMDGPU RegBankLegalize: ", "no register bank rule for", "AMDGPU Register Bank Legalize",
       summarise_machine_instruction, SEVERITY_LOW},
      {"Cannot select: ", "Cannot select", "AMDGPU DAG->DAG Pattern Instruction Selection", summarise_node,
       SEVERITY_MEDIUM},
  };
  message = up_to(arena, message, " (in function");
  FOR_ARRAY (row, quoting) {
    const char *quoted = str_after(message, row->prefix);
    if (!quoted) continue;
    finding->title = arena_printf(arena, "%s %s", row->title, row->summarise(arena, quoted));
    finding->severity = row->severity;
    finding->pass = row->pass;
    return;
  }
  static const char *const cut_after[] = {"unable to translate instruction: ", "unable to lower arguments",
                                          "unable to lower function"};
  FOR_ARRAY (prefix, cut_after) {
    const char *rest = str_after(message, *prefix);
    if (!rest) continue;
    message =
        arena_strndup(arena, message, (size_t)(rest - message) + (rest[-1] == ' ' ? strcspn(rest, ": ") : 0));
    finding->severity = SEVERITY_LOW;
  }
  finding->title = normalise(arena, up_to(arena, up_to(arena, message, " in function"), " (function"));
}

// A diagnostic starts with a source location and the function's name and type.
static const char *diagnostic_message(Arena *arena, const char *line) {
  const char *function = strstr(line, "in function "), *message = function ? strstr(function, "): ") : NULL;
  if (message) return message + strlen("): ");
  const char *located = line_after(arena, line, ":0:0: ");
  return located ? located : line;
}

// Under -opt-bisect-limit, LLVM names each pass before it runs it.
static const char *without_bisection(const char *log) {
  while (str_after(log, "BISECT: ") && strchr(log, '\n')) log = strchr(log, '\n') + 1;
  return log;
}

// ---- Kinds of failure ---------------------------------------------------------------------------------

static const char *signal_name(int number) {
  return number == SIGSEGV                       ? "segmentation fault"
         : number == SIGABRT                     ? "abort"
         : number == SIGFPE                      ? "arithmetic fault"
         : number == SIGILL || number == SIGTRAP ? "trap"
         : number == SIGBUS                      ? "bus error"
                                                 : "silent failure";
}

static Finding *add_verifier_finding(Verdict *verdict, const char *log, const char *complaint) {
  Arena *arena = verdict->arena;
  const char *instruction = line_after(arena, log, "- instruction: ");
  Finding *finding = verdict_add(verdict, RULE_VERIFIER, normalise(arena, up_to(arena, complaint, " ***")));
  if (instruction) VEC_PUSH(arena, finding->culprits, (Culprit){0, instruction});
  // The verifier runs as a pass of its own, and its banner names the one before it.
  const char *after = line_after(arena, log, "# After ");
  finding->pass = after ? after : "";
  return finding;
}

static Finding *classify(Verdict *verdict, const Compilation *compilation, const char *pass,
                         StringList frames) {
  Arena *arena = verdict->arena;
  const char *log = without_bisection(compilation->log), *found, *place = *pass ? pass : "the backend";
  if (compilation->status == COMPILE_TIMED_OUT)
    return verdict_add(verdict, RULE_TIME_LIMIT, arena_printf(arena, "%s does not finish", place));
  if (strstr(log, "LLVM ERROR: out of memory") || strstr(log, "std::bad_alloc"))
    return verdict_add(verdict, RULE_MEMORY_LIMIT, arena_printf(arena, "%s runs out of memory", place));
  if ((found = line_after(arena, log, "*** Bad machine code: ")))
    return add_verifier_finding(verdict, log, found);
  if ((found = line_after(arena, log, "Assertion `")))
    return verdict_add(
        verdict, RULE_ASSERTION,
        arena_printf(arena, "assertion %.*s", 2 * MAX_TITLE, up_to(arena, found, "' failed.")));
  if ((found = strstr(log, "UNREACHABLE executed"))) {
    const char *start = found - (found > log);
    while (start > log && start[-1] != '\n') start--;
    return verdict_add(verdict, RULE_ASSERTION,
                       arena_printf(arena, "unreachable: %s", normalise(arena, up_to(arena, start, "\n"))));
  }
  const char *diagnostic = line_after(arena, log, "error: "), *fatal = line_after(arena, log, "LLVM ERROR: ");
  if (diagnostic || fatal) {
    Finding *finding = verdict_add(verdict, diagnostic ? RULE_DIAGNOSTIC : RULE_FATAL_ERROR, "");
    // The IR verifier's own complaint comes first, and says more than the error that follows it.
    bool is_broken_ir = fatal && str_after(fatal, "Broken ") && !str_after(log, "LLVM ERROR");
    read_fatal_error(arena, finding,
                     diagnostic     ? diagnostic_message(arena, diagnostic)
                     : is_broken_ir ? up_to(arena, log, "\n")
                                    : fatal);
    return finding;
  }
  Finding *finding = verdict_add(
      verdict, RULE_SIGNAL,
      arena_printf(arena, "%s in %s", signal_name(compilation->signal), frames.count ? frames.at[0] : place));
  finding->detail = text_join(arena, frames, " < ");
  return finding;
}

// The part of a log that is worth keeping. The verifier prints a whole function before its complaint, and
// below a pass's entry the stack is always the same.
static const char *log_excerpt(Arena *arena, const char *log) {
  const char *complaint = strstr(log, "*** Bad machine code");
  StringList lines = text_split(arena, complaint ? complaint : log, "\n"), kept = {0};
  FOR_EACH (line, lines) {
    if (kept.count == MAX_LOG_LINES || strstr(*line, "FPPassManager::runOnFunction")) break;
    if (!str_after(*line, "PLEASE submit") && !strstr(*line, "Program arguments:"))
      VEC_PUSH(arena, kept, *line);
  }
  return text_join(arena, kept, "\n");
}

void failure_check(Verdict *verdict, const Compilation *compilation) {
  Arena *arena = verdict->arena;
  StringList lines = text_split(arena, compilation->log, "\n");
  const char *pass = "", *function = "";
  FOR_EACH (line, lines) {
    const char *running = line_after(arena, *line, "Running pass '"),
               *name = line_after(arena, *line, "' on function '@");
    if (running) pass = up_to(arena, running, "' on ");
    if (name) function = up_to(arena, name, "'");
  }
  Finding *finding = classify(verdict, compilation, pass, telling_frames(arena, lines));
  // A diagnostic lets compilation go on, so whatever runs later is not its source.
  if (!*finding->pass && finding->rule != RULE_DIAGNOSTIC) finding->pass = pass;
  const char *quoted = line_after(arena, compilation->log, "(in function: ");
  finding->function = !*function && quoted ? up_to(arena, quoted, ")") : function;
  if (!*finding->detail) finding->detail = finding->title;
  finding->log = log_excerpt(arena, without_bisection(compilation->log));
}

bool failure_is_users_error(const char *log) {
  static const char *const refusals[] = {
      "non-compute shaders with HSA",
      "non-hsa intrinsic with hsa target",
      "unsupported hsa intrinsic",
      "intrinsic not supported on subtarget",
      "invalid addrspacecast",
      "unsupported initializer for address space",
      "nsupported expression in static initializer",
      "inline asm",
      "inline assembly",
      "for constraint '",
      "can't parse ",
      "invalid call to entry function",
      "nsupported calling convention",
      "unsupported required tail call",
      "unsupported call to variadic",
      "is only available on code object",
      "must specify exactly one of",
      "invalid register \"",
      "invalid type for register",
      "Unsupported atomic synchronization scope",
      "printf format string",
      "requested image instruction is not supported",
      "Unsupported atomic address space",
      "unsupported cmpxchg", // of a size or an alignment that would need a library
      "unsupported atomic ", // likewise
      "-regalloc not supported",
      "does not match module",
      "exceeds limit (",
      "Anonymous kernels cannot",
      "bsolute address LDS",
      "cannot mix absolute",
      "unsupported dynamic alloca",
  };
  const char *start = strstr(log, "error: ") ? strstr(log, "error: ") : strstr(log, "LLVM ERROR: ");
  FOR_ARRAY (refusal, refusals)
    if (start && memmem(start, strcspn(start, "\n"), *refusal, strlen(*refusal))) return true;
  // A shader has no stack for arguments, but neither kind of register runs out before so many parts.
  enum { SHADER_REGISTERS = 32 };
  const char *part = start ? str_after(start, "LLVM ERROR: unable to allocate function argument #") : NULL;
  return part && strtoul(part, NULL, 10) >= SHADER_REGISTERS;
}
