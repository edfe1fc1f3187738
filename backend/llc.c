#include "backend/llc.h"

#include "backend/debug_dags.h"
#include "backend/install.h"
#include "support/process.h"
#include "support/text.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

// Every descendant of llc holds the pipe open.
static bool left_a_process(int pipe_end) {
  enum { GRACE_MILLISECONDS = 2000 };
  return !TEMP_FAILURE_RETRY(poll(&(struct pollfd){.fd = pipe_end}, 1, GRACE_MILLISECONDS));
}

static Compilation unusable(Arena *arena, const char *llc, const char *fault, const char *log) {
  return (Compilation){
      .status = COMPILE_UNUSABLE,
      .output = "",
      .dags = "",
      .log = arena_printf(arena, "%s is broken: it %s%s%.300s", llc, fault, *log ? ": " : "", log)};
}

static void await(pid_t child, double seconds, Compilation *result) {
  int status = 0;
  if (process_wait(child, seconds, &status)) {
    result->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    result->status = result->signal == SIGKILL ? COMPILE_BROKEN : status ? COMPILE_FAILED : COMPILE_OK;
    return;
  }
  // An abort makes llc say which pass it was in.
  result->status = COMPILE_TIMED_OUT;
  kill(-child, SIGABRT);
  if (!process_wait(child, 2, &status)) process_kill(child);
}

static Compilation run(Arena *arena, StringList arguments, const char *input, size_t size, double seconds) {
  Compilation result = {.status = COMPILE_BROKEN, .output = "", .dags = ""};
  ProcessPlan plan = {.arguments = arguments,
                      .input = memfd_create("input", MFD_CLOEXEC),
                      .output = memfd_create("output", MFD_CLOEXEC),
                      .errors = memfd_create("errors", MFD_CLOEXEC)};
  // llvm-symbolizer takes seconds for each crash; the exported names are enough.
  VEC_PUSH(arena, plan.environment, "LLVM_DISABLE_SYMBOLIZATION=1");
  Error error;
  pid_t child = -1;
  int life[2] = {-1, -1};
  if (plan.output < 0 || plan.errors < 0 || pwrite(plan.input, input, size, 0) != (ssize_t)size ||
      pipe2(life, O_CLOEXEC))
    error_set(&error, "cannot hand the program to llc: %s", strerror(errno));
  else
    plan.inherited[0] = life[1], child = process_start(&plan, &error);
  close(life[1]);
  if (child < 0) {
    result.log = arena_strdup(arena, error.message);
    if (access(arguments.at[0], X_OK)) result.status = COMPILE_UNUSABLE;
  } else {
    await(child, seconds, &result);
    Bytes output = file_read_descriptor(arena, plan.output);
    result.output = output.data;
    result.output_size = output.size;
    result.log = result.status == COMPILE_BROKEN ? "llc was killed from outside"
                                                 : file_read_descriptor(arena, plan.errors).data;
    if (left_a_process(life[0])) {
      kill(-child, SIGKILL);
      if (result.status <= COMPILE_FAILED)
        result = unusable(arena, arguments.at[0], "leaves a process running", "");
    }
  }
  close(life[0]);
  close(plan.input);
  close(plan.output);
  close(plan.errors);
  return result;
}

bool llc_inspect(Arena *arena, Llc *inspected, Error *error) {
  const char *llc = inspected->path;
  StringList arguments = {0};
  VEC_PUSH(arena, arguments, llc);
  VEC_PUSH(arena, arguments, "--version");
  Compilation answer = run(arena, arguments, "", 0, COMPILE_DEFAULT_SECONDS);
  if (answer.status == COMPILE_UNUSABLE) return FAIL(error, "%s", answer.log);
  static const char marker[] = "LLVM version ";
  const char *found = strstr(answer.output, marker);
  if (!found) return FAIL(error, "%s is not an llc: --version names no LLVM version. %s", llc, answer.log);
  if (!strstr(answer.output, "amdgcn") && !strstr(answer.output, " amdgpu "))
    return FAIL(error, "%s was built without the AMDGPU target", llc);
  found += strlen(marker);
  inspected->has_assertions = strstr(found, "with assertions");
  inspected->version = arena_strndup(arena, found, strcspn(found, " \n"));
  return true;
}

// Whether llc turned the input down before the backend saw it.
static bool was_rejected(const Compilation *compilation) {
  static const char *const signs[] = {
      "Unknown command line argument", " option: ",          "input module cannot be verified",
      "input module is broken",        "error: <stdin>:",    "<stdin>: error: ",
      "pass is not registered",        "is not registered.", "run-pass is for .mir file only",
  };
  if (compilation->status != COMPILE_FAILED || strstr(compilation->log, "Running pass")) return false;
  FOR_ARRAY (sign, signs)
    if (strstr(compilation->log, *sign)) return true;
  return !compilation->signal && strstr(compilation->log, "<stdin>:");
}

// llc prints a module only as the first document of a MIR file, indented by two.
static const char *module_in_mir(Arena *arena, const char *mir) {
  Text module = {.arena = arena};
  for (const char *line = strchrnul(mir, '\n'); *line && !str_after(line, "\n...");) {
    line += 1 + MIN(strspn(line + 1, " "), (size_t)2);
    const char *end = strchrnul(line, '\n');
    text_printf(&module, "%.*s\n", (int)(end - line), line);
    line = end;
  }
  return text_string(&module);
}

static Compilation compile(Arena *arena, const char *llc, const Case *subject, CompileOptions options) {
  static const char *const product_options[] = {
      [PRODUCT_LISTING] = "-asm-verbose=0",
      [PRODUCT_OBJECT] = "-filetype=obj",
      [PRODUCT_IR] = "-stop-before=pre-isel-intrinsic-lowering",
  };
  StringList arguments = {0}, configured = config_arguments(arena, &subject->config);
  VEC_PUSH(arena, arguments, llc);
  // The first words are the triple and the GPU, which would replace those of the bitcode.
  if (subject->format == FORMAT_BITCODE && options.product == PRODUCT_IR)
    configured.at[0] = "-march=amdgcn", configured.at[1] = "-mcpu=";
  FOR_EACH (word, configured) VEC_PUSH(arena, arguments, *word);
  if (subject->format == FORMAT_MIR) VEC_PUSH(arena, arguments, "-x=mir");
  VEC_PUSH(arena, arguments, product_options[options.product]);
  if (str_index(LLC_FALLBACK_OPTION, configured.at, configured.count) >= 0)
    VEC_PUSH(arena, arguments, "-pass-remarks-missed=gisel|regbanklegalize");
  if (options.capture_dags) {
    VEC_PUSH(arena, arguments, "-debug-only=isel");
    VEC_PUSH(arena, arguments, "-dag-dump-verbose");
  }
  VEC_PUSH(arena, arguments, "-o=-");
  // This limit is on the wall clock, so it leaves room for a busy machine.
  return run(arena, arguments, subject->text, subject->size, 2 * options.seconds);
}

static bool is_llcs_output(const Compilation *compilation, Product product) {
  const char *output = compilation->output;
  if (product == PRODUCT_OBJECT) return str_after(output, "\177ELF");
  return str_after(output, "---") || strstr(output, "\t.text") || strstr(output, "\t.section");
}

// A failure is the case's only if llc can compile something.
static Compilation confirm_failure(Arena *arena, const char *llc, Compilation failure) {
  static const char program[] = "define void @f() { ret void }\n";
  Case trivial = {{"amdgcn-amd-amdhsa", "gfx900", ""}, FORMAT_IR, program, strlen(program)};
  Compilation probe = compile(arena, llc, &trivial, (CompileOptions){.seconds = COMPILE_DEFAULT_SECONDS});
  if (probe.status == COMPILE_OK && !is_llcs_output(&probe, PRODUCT_LISTING))
    return unusable(arena, llc, "prints something that is no code", probe.output);
  return probe.status == COMPILE_OK || probe.status == COMPILE_BROKEN
             ? failure
             : unusable(arena, llc, "fails even on an empty function", probe.log);
}

// Whether MIR fails because it cannot be read, before any pass runs.
static bool is_unreadable(Arena *arena, const char *llc, const Case *subject, CompileOptions options) {
  Case bare = *subject;
  bare.config.options = (StringList){0};
  config_add_option(arena, &bare.config, "-run-pass=none");
  Compilation read = compile(arena, llc, &bare, options);
  return read.status == COMPILE_FAILED && !read.signal && !strstr(read.log, "Bad machine code");
}

// The log of a failure has to be free of debug output, so that is compiled again without.
static Compilation compile_with_dags(Arena *arena, const char *llc, const Case *subject,
                                     CompileOptions options) {
  Compilation debugged = compile(arena, llc, subject, options);
  debugged.dags = debug_dags_read(arena, debugged.log);
  options.capture_dags = false;
  if (debugged.status == COMPILE_OK) return debugged;
  Compilation plain = compile(arena, llc, subject, options);
  plain.dags = debugged.dags;
  return plain;
}

// By the opt of llc's own build or release.
static Compilation optimize(Arena *arena, const Llc *llc, const Case *subject, double seconds) {
  StringList arguments = {0}, configured = config_arguments(arena, &subject->config);
  const char *opt =
      install_find_program(arena, llc->path, llc->version ? (int)strtol(llc->version, NULL, 10) : 0, "opt");
  if (!opt)
    return (Compilation){COMPILE_REJECTED, .output = "", .log = "there is no opt beside llc", .dags = ""};
  VEC_PUSH(arena, arguments, opt);
  FOR_EACH (word, configured)
    if (str_after(*word, "-m")) VEC_PUSH(arena, arguments, *word);
  VEC_PUSH(arena, arguments, "-O3");
  VEC_PUSH(arena, arguments, "-S");
  return run(arena, arguments, subject->text, subject->size, 2 * seconds);
}

Compilation llc_run(Arena *arena, Llc *program, const Case *subject, CompileOptions options) {
  const char *llc = program->path;
  if (options.product == PRODUCT_OPTIMIZED_IR) return optimize(arena, program, subject, options.seconds);
  if (options.product == PRODUCT_INTRINSICS)
    return (Compilation){COMPILE_REJECTED, .output = "", .log = "an llc does not list its intrinsics",
                         .dags = ""};
  options.capture_dags &= program->has_assertions;
  Compilation compilation =
      (options.capture_dags ? compile_with_dags : compile)(arena, llc, subject, options);
  if (compilation.status == COMPILE_OK && !is_llcs_output(&compilation, options.product)) {
    // MIR without a function gives no output at all.
    if (subject->format != FORMAT_MIR)
      compilation.status = COMPILE_REJECTED, compilation.log = "with these options llc prints no code",
      compilation.prints_no_code = true;
    return confirm_failure(arena, llc, compilation);
  }
  bool has_failed = compilation.status == COMPILE_FAILED;
  if (was_rejected(&compilation) || (has_failed && subject->format == FORMAT_MIR && !compilation.signal &&
                                     is_unreadable(arena, llc, subject, options)))
    compilation.status = COMPILE_REJECTED;
  program->has_worked |= compilation.status == COMPILE_OK;
  // This saves a process where it is plain that LLVM ran.
  if (has_failed && program->has_worked &&
      (strstr(compilation.log, "LLVM ERROR: ") || strstr(compilation.log, "Running pass '")))
    return compilation;
  if (has_failed || (compilation.status == COMPILE_TIMED_OUT && options.seconds >= COMPILE_DEFAULT_SECONDS))
    return confirm_failure(arena, llc, compilation);
  if (compilation.status == COMPILE_OK && options.product == PRODUCT_IR) {
    compilation.output = module_in_mir(arena, compilation.output);
    compilation.output_size = strlen(compilation.output);
  }
  return compilation;
}
