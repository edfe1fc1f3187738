#include "backend/worker/crash.h"

#include "backend/worker/library.h"

#include <execinfo.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>
#include <unistd.h>

static const int fatal_signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT};

static Mailbox *mailbox;
static struct sigaction llvm_action; // prints the pass that is running

static void on_fatal_signal(int number, siginfo_t *info, void *context) {
  // A crash inside malloc can leave LLVM's handler waiting for a lock.
  alarm(2);
  mailbox->signal = number;
  mailbox->frame_count = backtrace(mailbox->frames, MAILBOX_FRAMES);
  if (llvm_action.sa_flags & SA_SIGINFO)
    llvm_action.sa_sigaction(number, info, context);
  else
    llvm_action.sa_handler(number);
  _exit(1);
}

static void on_time_limit(int number) {
  (void)number;
  mailbox->status = COMPILE_TIMED_OUT;
  abort();
}

static void on_fatal_error(const char *reason) {
  fprintf(stderr, "LLVM ERROR: %s\n", reason);
  abort();
}

void crash_install_handlers(Mailbox *shared) {
  mailbox = shared;
  // The first backtrace loads the unwinder, which a signal handler must not do.
  void *frame;
  backtrace(&frame, 1);
  // A stack overflow is a finding too, and needs a stack to be reported on.
  static char spare_stack[1 << 18];
  sigaltstack(&(stack_t){.ss_sp = spare_stack, .ss_size = sizeof spare_stack}, NULL);
  llvm.InstallFatalErrorHandler(on_fatal_error);
  llvm.EnablePrettyStackTrace();
  FOR_ARRAY (number, fatal_signals)
    sigaction(*number,
              &(struct sigaction){.sa_sigaction = on_fatal_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK},
              &llvm_action);
  signal(SIGPROF, on_time_limit);
}

void crash_limit_time(double seconds) {
  long microseconds = (long)(seconds * 1e6);
  setitimer(ITIMER_PROF, &(struct itimerval){.it_value = {microseconds / 1000000, microseconds % 1000000}},
            NULL);
}

void crash_log_frames(const Mailbox *dead) {
  int logged = 0;
  for (int i = 0; i < dead->frame_count; i++) {
    const uint8_t *address = dead->frames[i];
    if ((size_t)(address - library.text) >= library.text_size) continue;
    // A return address may lie just past the function that made the call.
    char *name = library_function_name(address - 1);
    fprintf(stderr, "#%d %p %s%s(%s+0x%zx)\n", logged++, (const void *)address, name ? name : "",
            name ? " " : "", strrchr(library.path, '/') + 1, (size_t)(address - library.base));
    free(name);
  }
}
