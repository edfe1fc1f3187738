#include "support/process.h"

#include "support/file.h"
#include "support/text.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

void process_die_with(pid_t parent) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(1);
}

static void become(const ProcessPlan *plan) {
  setpgid(0, 0);
  int null = open("/dev/null", O_RDWR | O_CLOEXEC);
  const int streams[] = {plan->input, plan->output, plan->errors};
  for (int stream = 0; stream < 3; stream++) {
    int source = streams[stream] ? streams[stream] : null;
    if (source >= 0) dup2(source, stream);
  }
  FOR_ARRAY (descriptor, plan->inherited)
    if (*descriptor) fcntl(*descriptor, F_SETFD, 0);
  FOR_EACH (setting, plan->environment) putenv((char *)*setting);
  Arena arena = {0};
  char **arguments = ARENA_NEW(&arena, char *, plan->arguments.count + 1);
  memcpy((void *)arguments, (const void *)plan->arguments.at, plan->arguments.count * sizeof *arguments);
  // Nothing may be allocated from here on: the parent may be past the limit already.
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  if (plan->memory_limit) setrlimit(RLIMIT_AS, &(struct rlimit){plan->memory_limit, plan->memory_limit});
  if (plan->file_limit) setrlimit(RLIMIT_FSIZE, &(struct rlimit){plan->file_limit, plan->file_limit});
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, NULL);
  execv(arguments[0], arguments);
}

pid_t process_start(const ProcessPlan *plan, Error *error) {
  // A failed exec sends its errno through this pipe; a successful one closes it.
  int report[2];
  if (pipe2(report, O_CLOEXEC)) return error_set(error, "cannot make a pipe: %s", strerror(errno)), -1;
  pid_t parent = getpid(), child = fork();
  int problem = errno;
  if (child == 0) {
    process_die_with(parent);
    become(plan);
    problem = errno;
    _exit(write(report[1], &problem, sizeof problem) < 0 ? 126 : 127);
  }
  close(report[1]);
  bool started = child > 0 && TEMP_FAILURE_RETRY(read(report[0], &problem, sizeof problem)) == 0;
  close(report[0]);
  if (started) return child;
  if (child > 0) process_kill(child);
  error_set(error, "cannot run %s: %s", plan->arguments.at[0], strerror(problem));
  return -1;
}

bool process_wait(pid_t child, double seconds, int *status) {
  double start = process_clock();
  for (;;) {
    if (waitpid(child, status, WNOHANG) == child) return true;
    double waited = process_clock() - start;
    if (waited >= seconds) return false;
    // Polling at a twentieth of the time so far adds at most that share to a child's run.
    usleep((useconds_t)(MIN(waited / 20, 0.02) * 1e6) + 200);
  }
}

void process_kill(pid_t child) {
  kill(-child, SIGKILL);
  kill(child, SIGKILL);
  TEMP_FAILURE_RETRY(waitpid(child, NULL, 0));
}

const char *process_find_on_path(Arena *arena, const char *name) {
  const char *variable = getenv("PATH");
  StringList folders = text_split(arena, variable ? variable : "/usr/bin", ":");
  FOR_EACH (folder, folders) {
    const char *path = arena_printf(arena, "%s/%s", *folder, name);
    if (access(path, X_OK) == 0 && !file_is_folder(path)) return path;
  }
  return NULL;
}

const char *process_find_sibling(Arena *arena, const char *name) {
  char self[PATH_MAX] = "";
  char *slash = readlink("/proc/self/exe", self, sizeof self - 1) > 0 ? strrchr(self, '/') : NULL;
  if (!slash) return NULL;
  const char *path = arena_printf(arena, "%.*s/%s", (int)(slash - self), self, name);
  return file_exists(path) ? path : NULL;
}

double process_clock(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}
