#include "backend/formats/tool.h"

#include "backend/install.h"
#include "support/process.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TOOL_SECONDS = 300, OUTPUT_LIMIT = 1 << 30 };

static bool start_command(Arena *arena, const CompilerInfo *llvm, const char *name, const char *path,
                          StringList *command, Error *error) {
  const char *package = str_equal(name, "clang")    ? "clang"
                        : str_after(name, "clang-") ? "clang-tools"
                                                    : "llvm";
  *command = (StringList){0};
  return path ? VEC_PUSH(arena, *command, path) != NULL
              : FAIL(error, "it needs %s, and LLVM %s has none; on Debian it is in the package %s-%d", name,
                     llvm->version, package, llvm->major);
}

bool tool_of_release(Arena *arena, const CompilerInfo *llvm, const char *name, StringList *command,
                     Error *error) {
  return start_command(arena, llvm, name, install_find_program(arena, llvm->path, llvm->major, name), command,
                       error);
}

bool tool_of_any_release(Arena *arena, const CompilerInfo *llvm, const char *name, StringList *command,
                         Error *error) {
  const char *path = install_find_program(arena, llvm->path, llvm->major, name);
  StringList majors = path ? (StringList){0} : install_list(arena);
  FOR_EACH (major, majors)
    if (!path) path = install_find_program(arena, NULL, (int)strtol(*major, NULL, 10), name);
  return start_command(arena, llvm, name, path ? path : process_find_on_path(arena, name), command, error);
}

void tool_add_words(Arena *arena, StringList *command, const char *words) {
  StringList split = text_split(arena, words, " ");
  FOR_EACH (word, split) VEC_PUSH(arena, *command, *word);
}

// The room is taken at once, since a disassembly can be large.
static bool take_output(Arena *arena, const char *name, int file, Bytes *output, Error *error) {
  off_t size = lseek(file, 0, SEEK_END);
  if (size < 0 || size > OUTPUT_LIMIT)
    return FAIL(error, "%s prints more than the limit of %d MiB", name, OUTPUT_LIMIT >> 20);
  *output = (Bytes){arena_alloc(arena, (size_t)size + 1), (size_t)size};
  return pread(file, output->data, output->size, 0) == size ||
         FAIL(error, "cannot read what %s prints: %s", name, strerror(errno));
}

static bool run_plan(Arena *arena, const ProcessPlan *plan, Bytes input, Bytes *output, Error *error) {
  const char *path = plan->arguments.at[0], *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
  if (plan->output < 0 || plan->errors < 0 ||
      pwrite(plan->input, input.data, input.size, 0) != (ssize_t)input.size)
    return FAIL(error, "cannot hand it to %s: %s", name, strerror(errno));
  pid_t child = process_start(plan, error);
  int status;
  if (child < 0) return false;
  if (!process_wait(child, TOOL_SECONDS, &status))
    return process_kill(child), FAIL(error, "%s takes more than the limit of %d seconds", name, TOOL_SECONDS);
  if (!status || lseek(plan->output, 0, SEEK_END) > OUTPUT_LIMIT)
    return take_output(arena, name, plan->output, output, error);
  return FAIL(error, "%s %s:\n%s", name, WIFSIGNALED(status) ? "crashes on it" : "does not accept it",
              file_read_descriptor(arena, plan->errors).data);
}

bool tool_run(Arena *arena, StringList command, Bytes input, Bytes *output, Error *error) {
  ProcessPlan plan = {.arguments = command,
                      .input = memfd_create("input", MFD_CLOEXEC),
                      .output = memfd_create("output", MFD_CLOEXEC),
                      .errors = memfd_create("errors", MFD_CLOEXEC),
                      .memory_limit = COMPILE_MEMORY_LIMIT,
                      .file_limit = OUTPUT_LIMIT + 1};
  VEC_PUSH(arena, plan.environment, "LLVM_DISABLE_SYMBOLIZATION=1");
  bool has_run = run_plan(arena, &plan, input, output, error);
  close(plan.input);
  close(plan.output);
  close(plan.errors);
  return has_run;
}
