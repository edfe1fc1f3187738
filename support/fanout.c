#include "support/fanout.h"

#include "support/file.h"
#include "support/process.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STREAM_COUNT = 2 };

static const int streams[STREAM_COUNT] = {STDOUT_FILENO, STDERR_FILENO};

// Sent for each task, before what it printed.
typedef struct {
  int result;
  size_t sizes[STREAM_COUNT];
} Receipt;

typedef struct {
  pid_t process;
  FILE *pipe;
} Child;

static _Noreturn void serve(const Fanout *fanout, unsigned job, FILE *pipe) {
  Arena arena = {0};
  FOR_ARRAY (stream, streams)
    if (dup2(memfd_create("gcnfuzz-output", MFD_CLOEXEC), *stream) < 0 || fcntl(*stream, F_SETFL, O_APPEND))
      _exit(1);
  for (size_t task = job; task < fanout->tasks; task += fanout->jobs) {
    Receipt receipt = {.result = fanout->run(fanout->context, task)};
    Bytes printed[STREAM_COUNT];
    fflush(stdout);
    arena_reset(&arena);
    for (size_t i = 0; i < STREAM_COUNT; i++) {
      printed[i] = file_read_descriptor(&arena, streams[i]);
      receipt.sizes[i] = printed[i].size;
      if (ftruncate(streams[i], 0)) _exit(1);
    }
    fwrite(&receipt, sizeof receipt, 1, pipe);
    FOR_ARRAY (text, printed) fwrite(text->data, 1, text->size, pipe);
    if (fflush(pipe)) _exit(1);
  }
  _exit(0);
}

static bool start_child(const Fanout *fanout, unsigned job, Child *child, Error *error) {
  int ends[2];
  pid_t parent = getpid();
  if (pipe2(ends, O_CLOEXEC)) return FAIL(error, "cannot make a pipe: %s", strerror(errno));
  child->process = fork();
  if (!child->process) {
    process_die_with(parent);
    serve(fanout, job, fdopen(ends[1], "w"));
  }
  child->pipe = fdopen(ends[0], "r");
  close(ends[1]);
  return (child->process > 0 && child->pipe) || FAIL(error, "cannot start a job: %s", strerror(errno));
}

static bool relay(Arena *arena, FILE *pipe, int *result) {
  Receipt receipt;
  if (fread(&receipt, sizeof receipt, 1, pipe) != 1) return false;
  for (size_t i = 0; i < STREAM_COUNT; i++) {
    char *text = arena_alloc(arena, receipt.sizes[i] + 1);
    if (fread(text, 1, receipt.sizes[i], pipe) != receipt.sizes[i]) return false;
    fwrite(text, 1, receipt.sizes[i], streams[i] == STDOUT_FILENO ? stdout : stderr);
    fflush(stdout);
  }
  *result = receipt.result;
  return true;
}

bool fanout_run(const Fanout *fanout, int *results, Error *error) {
  assert(fanout->jobs > 0);
  Arena lasting = {0}, arena = {0};
  Child *children = ARENA_NEW(&lasting, Child, fanout->jobs);
  bool is_well = true;
  // Or each child would print it again.
  fflush(stdout);
  for (unsigned job = 0; is_well && job < fanout->jobs; job++)
    is_well = start_child(fanout, job, &children[job], error);
  for (size_t task = 0; is_well && task < fanout->tasks; task++) {
    arena_reset(&arena);
    is_well = relay(&arena, children[task % fanout->jobs].pipe, &results[task]) ||
              FAIL(error, "a job died at number %zu of %zu", task + 1, fanout->tasks);
  }
  for (const Child *child = children; child < children + fanout->jobs; child++) {
    if (child->process > 0) kill(child->process, SIGKILL), waitpid(child->process, NULL, 0);
    if (child->pipe) fclose(child->pipe);
  }
  arena_free(&arena);
  arena_free(&lasting);
  return is_well;
}
