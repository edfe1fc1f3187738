#include "backend/llc.h"

#include "support/process.h"
#include "support/text.h"

#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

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
  if (plan.output < 0 || plan.errors < 0 || pwrite(plan.input, input, size, 0) != (ssize_t)size)
    error_set(&error, "cannot hand the program to llc: %s", strerror(errno));
  else
    child = process_start(&plan, &error);
  if (child < 0) {
    result.log = arena_strdup(arena, error.message);
  } else {
    int status = 0;
    if (process_wait(child, seconds, &status)) {
      result.status = status ? COMPILE_FAILED : COMPILE_OK;
      result.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    } else {
      // An abort makes llc say which pass it was in.
      result.status = COMPILE_TIMED_OUT;
      kill(child, SIGABRT);
      if (!process_wait(child, 2, &status)) process_kill(child);
    }
    Bytes output = file_read_descriptor(arena, plan.output);
    result.output = output.data;
    result.output_size = output.size;
    result.log = file_read_descriptor(arena, plan.errors).data;
  }
  close(plan.input);
  close(plan.output);
  close(plan.errors);
  return result;
}

bool llc_version(Arena *arena, const char *llc, const char **version, Error *error) {
  StringList arguments = {0};
  VEC_PUSH(arena, arguments, llc);
  VEC_PUSH(arena, arguments, "--version");
  Compilation answer = run(arena, arguments, "", 0, COMPILE_DEFAULT_SECONDS);
  static const char marker[] = "LLVM version ";
  const char *found = strstr(answer.output, marker);
  if (!found) return FAIL(error, "%s is not an llc: --version names no LLVM version. %s", llc, answer.log);
  if (!strstr(answer.output, "amdgcn")) return FAIL(error, "%s was built without the AMDGPU target", llc);
  found += strlen(marker);
  *version = arena_strndup(arena, found, strcspn(found, " \n"));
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

Compilation llc_run(Arena *arena, const char *llc, const Case *subject, CompileOptions options) {
  static const char *const product_options[] = {
      [PRODUCT_LISTING] = "-asm-verbose=0",
      [PRODUCT_OBJECT] = "-filetype=obj",
      [PRODUCT_IR] = "-stop-before=pre-isel-intrinsic-lowering",
  };
  StringList arguments = {0}, configured = config_arguments(arena, &subject->config);
  VEC_PUSH(arena, arguments, llc);
  FOR_EACH (word, configured) VEC_PUSH(arena, arguments, *word);
  if (subject->format == FORMAT_MIR) VEC_PUSH(arena, arguments, "-x=mir");
  VEC_PUSH(arena, arguments, product_options[options.product]);
  VEC_PUSH(arena, arguments, "-o=-");
  // This limit is on the wall clock, so it leaves room for a busy machine.
  Compilation compilation = run(arena, arguments, subject->text, subject->size, 2 * options.seconds);
  if (was_rejected(&compilation)) compilation.status = COMPILE_REJECTED;
  if (compilation.status == COMPILE_OK && options.product == PRODUCT_IR) {
    compilation.output = module_in_mir(arena, compilation.output);
    compilation.output_size = strlen(compilation.output);
  }
  return compilation;
}
