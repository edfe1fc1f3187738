// gcnfuzz-worker: the server that loads a libLLVM, and the workers that it forks to compile.
// LLVM's options are process-wide, so there is one worker for each set of them. A worker that dies costs
// one fork. Started by backend/compiler.c as: gcnfuzz-worker LIBRARY warm|cold SOCKET MAILBOX COVERAGE
#include "backend/worker/compile.h"
#include "backend/worker/crash.h"
#include "backend/worker/library.h"
#include "backend/worker/probes.h"
#include "backend/worker/sancov.h"
#include "support/process.h"

#include <errno.h>
#include <malloc.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
  WORKER_COUNT = 8,
  MACHINES_FOR_FUZZING = 72,
  MACHINES_OTHERWISE = 32,
  MOST_GROWTH = 64 << 20, // of a worker's heap, by target machines and by what LLVM leaks
  LONGEST_LIFE = 1024, // in the server's requests; a later fork shares the machines that it has built since
  IDLE_SECONDS = 3,    // after which a worker goes, so that memory follows the present load and not the past
  WALL_CLOCK_FACTOR = 20, // the limit on a worker that hangs without using CPU time
};

typedef struct {
  pid_t process; // 0 when the slot is free
  int socket;
  uint64_t first_use, last_use;
  double idle_since;
  char options[MAILBOX_OPTIONS];
} Worker;

static Mailbox *mailbox;
static Worker workers[WORKER_COUNT];
static uint64_t requests;

static bool receive(int socket) {
  char token;
  return TEMP_FAILURE_RETRY(read(socket, &token, 1)) == 1;
}

static bool hand_over(int socket) { return send(socket, "", 1, MSG_NOSIGNAL) == 1; }

static void work(int socket) {
  const char *inherited_heap_end = sbrk(0);
  for (bool is_first = true; receive(socket); is_first = false) {
    if (is_first) {
      mailbox->status = COMPILE_REJECTED;
      mailbox->needs_llc = true;
      compile_set_options(mailbox->options);
      mailbox->needs_llc = false;
    }
    crash_limit_time(mailbox->wanted.seconds);
    compile_request(mailbox);
    crash_limit_time(0);
    mailbox->new_blocks += sancov_count_new();
    mailbox->is_worn_out = (const char *)sbrk(0) - inherited_heap_end > MOST_GROWTH;
    hand_over(socket);
  }
  _exit(0);
}

// Returns the worker's wait status.
static int retire(Worker *worker) {
  int status = 0;
  if (!worker->process) return status;
  kill(worker->process, SIGKILL);
  TEMP_FAILURE_RETRY(waitpid(worker->process, &status, 0));
  close(worker->socket);
  worker->process = 0;
  worker->last_use = 0;
  return status;
}

static bool await_request(int client) {
  for (;;) {
    bool has_workers = false;
    FOR_ARRAY (worker, workers) {
      if (process_clock() - worker->idle_since >= IDLE_SECONDS) retire(worker);
      has_workers |= worker->process != 0;
    }
    struct pollfd request = {.fd = client, .events = POLLIN};
    if (!has_workers || TEMP_FAILURE_RETRY(poll(&request, 1, IDLE_SECONDS * 1000))) return receive(client);
  }
}

static Worker *worker_for(const char *options) {
  FOR_ARRAY (worker, workers)
    if (requests - worker->first_use > LONGEST_LIFE) retire(worker);
  Worker *oldest = workers;
  FOR_ARRAY (worker, workers) {
    if (worker->process && str_equal(worker->options, options) && !mailbox->wanted.fresh) return worker;
    if (worker->last_use < oldest->last_use) oldest = worker;
  }
  retire(oldest);
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends)) return NULL;
  pid_t server = getpid(), process = fork();
  if (process == 0) {
    process_die_with(server);
    work(ends[1]);
  }
  close(ends[1]);
  if (process < 0) return close(ends[0]), NULL;
  *oldest = (Worker){.process = process, .socket = ends[0], .first_use = requests};
  memcpy(oldest->options, options, sizeof oldest->options);
  return oldest;
}

static void serve(unsigned warm_machines) {
  mailbox->status = COMPILE_BROKEN;
  mailbox->needs_llc = false;
  mailbox->signal = mailbox->frame_count = 0;
  mailbox->new_blocks = mailbox->fired_count = 0;
  mailbox->output_size = mailbox->dags_size = 0;
  Worker *worker = worker_for(mailbox->options);
  if (!worker) {
    fprintf(stderr, "cannot start a worker: %s\n", strerror(errno));
    return;
  }
  worker->last_use = ++requests;
  hand_over(worker->socket);
  struct pollfd answer = {.fd = worker->socket, .events = POLLIN};
  bool in_time =
      TEMP_FAILURE_RETRY(poll(&answer, 1, (int)(mailbox->wanted.seconds * 1000 * WALL_CLOCK_FACTOR))) > 0;
  if (in_time && receive(worker->socket)) {
    worker->idle_since = process_clock();
    if (mailbox->is_worn_out || mailbox->wanted.fresh) retire(worker);
    // Only a machine that has just worked is safe to build in the server.
    bool machine_works = mailbox->status == COMPILE_OK && mailbox->wanted.product < PRODUCT_IR;
    if (warm_machines && machine_works && mailbox->is_usual_machine)
      compile_warm_up(&mailbox->machine, warm_machines);
    return;
  }
  int status = retire(worker);
  if (!in_time) {
    mailbox->status = COMPILE_TIMED_OUT;
  } else if (!mailbox->signal && WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL) {
    mailbox->status = COMPILE_BROKEN;
    fputs("the compile worker was killed from outside\n", stderr);
  } else if (mailbox->status == COMPILE_OK) {
    mailbox->status = COMPILE_FAILED; // while it freed the module
  }
  if (!mailbox->signal && WIFSIGNALED(status)) mailbox->signal = WTERMSIG(status);
  crash_log_frames(mailbox);
}

int main(int argc, char **argv) {
  if (argc != 6) return fputs("gcnfuzz-worker is started by gcnfuzz, not by hand\n", stderr), 2;
  int client = (int)strtol(argv[3], NULL, 10), mailbox_file = (int)strtol(argv[4], NULL, 10);
  mailbox = mmap(NULL, sizeof *mailbox, PROT_READ | PROT_WRITE, MAP_SHARED, mailbox_file, 0);
  if (mailbox == MAP_FAILED) return 2;
  if (!library_load(argv[1], mailbox->version, sizeof mailbox->version, &mailbox->start_problem)) return 2;
  // Memory that is given back after one compilation would be faulted in again by the next.
  mallopt(M_TRIM_THRESHOLD, 128 << 20);
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  compile_initialize();
  compile_set_options("");
  // As it crashes, LLVM puts back the signal handlers that it found, and the probes' must be among them.
  probes_claim_signal();
  crash_install_handlers(mailbox);
  int coverage_file = (int)strtol(argv[5], NULL, 10);
  probes_install(mailbox, coverage_file);
  // So few that a campaign has them all within minutes, and its memory then stays level.
  unsigned warm_machines = !str_equal(argv[2], "warm") ? 0
                           : coverage_file             ? MACHINES_FOR_FUZZING
                                                       : MACHINES_OTHERWISE;
  while (hand_over(client) && await_request(client)) serve(warm_machines);
  _exit(0);
}
