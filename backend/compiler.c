#include "backend/compiler.h"

#include "backend/coverage.h"
#include "backend/install.h"
#include "backend/llc.h"
#include "backend/mailbox.h"
#include "backend/target_id.h"
#include "support/map.h"
#include "support/process.h"
#include "support/text.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

// A warm server keeps target machines ready for its workers. Some options are read only once per process,
// so cases with unusual ones go to a cold server, which never compiles anything itself.
typedef enum { SERVER_WARM, SERVER_COLD, SERVER_KINDS } ServerKind;

static const char options_read_every_time[] = "-verify-machineinstrs -amdgpu-ir-lower-kernel-arguments=0";

// Generous, since the first cases run into every probe.
static const double FIRST_PACE = 0.02;

typedef struct {
  pid_t process; // 0 when it is not running
  int socket;
} Server;

struct Compiler {
  Arena arena;
  Install install;
  Llc llc;
  Compiler *baseline;
  CompilerInfo info;
  Mailbox *mailbox;
  int mailbox_file, log_file, coverage_file;
  Server servers[SERVER_KINDS];
  Map unknown_gpus;
  bool is_seldom_used, forgets_failures;
  double pace; // a running mean of the seconds for a unit of effort
};

static void stop_server(Server *server) {
  if (!server->process) return;
  close(server->socket);
  process_kill(server->process);
  server->process = 0;
}

static bool await_server(Server *server) {
  char token;
  if (TEMP_FAILURE_RETRY(read(server->socket, &token, 1)) == 1) return true;
  stop_server(server);
  return false;
}

static bool spawn_server(Compiler *compiler, Arena *arena, ServerKind kind, Error *error) {
  const char *program = process_find_sibling(arena, "gcnfuzz-worker");
  if (!program) return FAIL(error, "gcnfuzz-worker is missing from the folder of this program");
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
    return FAIL(error, "cannot make a socket: %s", strerror(errno));
  ProcessPlan plan = {.errors = compiler->log_file,
                      .inherited = {ends[1], compiler->mailbox_file, compiler->coverage_file},
                      .memory_limit = COMPILE_MEMORY_LIMIT};
  VEC_PUSH(arena, plan.arguments, program);
  VEC_PUSH(arena, plan.arguments, compiler->install.library);
  VEC_PUSH(arena, plan.arguments, kind == SERVER_WARM ? "warm" : "cold");
  for (int i = 0; i < 3; i++) VEC_PUSH(arena, plan.arguments, arena_printf(arena, "%d", plan.inherited[i]));
  pid_t process = process_start(&plan, error);
  close(ends[1]);
  if (process < 0) return close(ends[0]), false;
  compiler->servers[kind] = (Server){process, ends[0]};
  return true;
}

// A server that dies without a word may have been killed from outside, so it gets further tries.
static bool start_server(Compiler *compiler, Arena *arena, ServerKind kind, Error *error) {
  enum { TRIES = 3 };
  const char *problem = compiler->mailbox->start_problem.message;
  for (unsigned tries = 0; tries < TRIES; tries++) {
    if (!spawn_server(compiler, arena, kind, error)) return false;
    if (await_server(&compiler->servers[kind])) return true;
    if (*problem) break;
  }
  return FAIL(error, "cannot use %s: %s", compiler->install.library,
              *problem ? problem : "it crashed as it loaded");
}

static const char *problem_or_null(Compiler *compiler, const Error *problem) {
  return *problem->message ? arena_strdup(&compiler->arena, problem->message) : NULL;
}

static bool open_library(Compiler *compiler, Error *error) {
  struct rlimit limit;
  if (!getrlimit(RLIMIT_FSIZE, &limit) && limit.rlim_cur < sizeof(Mailbox))
    return FAIL(
        error,
        "the file-size limit (ulimit -f) is %llu MiB, and the memory that is shared with LLVM counts as a file of %zu MiB",
        (unsigned long long)limit.rlim_cur >> 20, (sizeof(Mailbox) >> 20) + 1);
  compiler->mailbox_file = memfd_create("gcnfuzz-mailbox", MFD_CLOEXEC);
  compiler->log_file = memfd_create("gcnfuzz-log", MFD_CLOEXEC);
  void *mailbox = MAP_FAILED;
  if (compiler->mailbox_file > 0 && compiler->log_file > 0 && !fcntl(compiler->log_file, F_SETFL, O_APPEND) &&
      !ftruncate(compiler->mailbox_file, sizeof(Mailbox)))
    mailbox = mmap(NULL, sizeof(Mailbox), PROT_READ | PROT_WRITE, MAP_SHARED, compiler->mailbox_file, 0);
  if (mailbox == MAP_FAILED) return FAIL(error, "cannot share memory with the worker: %s", strerror(errno));
  compiler->mailbox = mailbox;
  if (!start_server(compiler, &compiler->arena, SERVER_WARM, error)) return false;
  compiler->info = (CompilerInfo){
      .path = compiler->install.library,
      .version = arena_strdup(&compiler->arena, compiler->mailbox->version),
      .coverage_problem = problem_or_null(compiler, &compiler->mailbox->coverage_problem),
      .dag_problem = problem_or_null(compiler, &compiler->mailbox->dag_problem),
  };
  return true;
}

static bool open_llc(Compiler *compiler, Error *error) {
  if (!llc_inspect(&compiler->arena, &compiler->llc, error)) return false;
  compiler->info = (CompilerInfo){
      .path = compiler->llc.path,
      .version = compiler->llc.version,
      .coverage_problem = "llc runs as a separate program, which cannot be probed",
      .dag_problem =
          compiler->llc.has_assertions ? NULL : "an llc prints its DAGs only if it is built with assertions",
      .starts_for_each_case = true};
  return true;
}

Compiler *compiler_open(const char *choice, int coverage, Error *error) {
  Arena arena = {0};
  Compiler *compiler = ARENA_NEW(&arena, Compiler, 1);
  *compiler = (Compiler){.arena = arena, .coverage_file = coverage, .pace = FIRST_PACE};
  bool is_found = install_find(&compiler->arena, choice, &compiler->install, error);
  compiler->llc.path = compiler->install.llc;
  if (!is_found || !(compiler->install.library ? open_library : open_llc)(compiler, error)) {
    compiler_close(compiler);
    return NULL;
  }
  compiler->info.major = (int)strtol(compiler->info.version, NULL, 10);
  return compiler;
}

bool compiler_open_baseline(Compiler *compiler, const char *choice, Error *error) {
  return !choice || (compiler->baseline = compiler_open(choice, 0, error)) ||
         FAIL(error, "the baseline: %s", error->message);
}

void compiler_keep_small(Compiler *compiler) { compiler->is_seldom_used = true; }

void compiler_forget_blocks_of_failures(Compiler *compiler) { compiler->forgets_failures = true; }

Compiler *compiler_baseline(const Compiler *compiler) { return compiler->baseline; }

void compiler_close(Compiler *compiler) {
  if (!compiler) return;
  compiler_close(compiler->baseline);
  FOR_ARRAY (server, compiler->servers) stop_server(server);
  if (compiler->mailbox) munmap(compiler->mailbox, sizeof(Mailbox));
  if (compiler->mailbox_file > 0) close(compiler->mailbox_file);
  if (compiler->log_file > 0) close(compiler->log_file);
  Arena arena = compiler->arena;
  arena_free(&arena);
}

const CompilerInfo *compiler_info(const Compiler *compiler) { return &compiler->info; }

static Compilation no_compilation(CompileStatus status, const char *message) {
  return (Compilation){.status = status, .output = "", .log = message, .dags = ""};
}

// The rest of the field is zeroed, because the worker compares keys as bytes.
static bool set_field(char *field, size_t size, const char *value) {
  if (strlen(value) >= size) return false;
  strncpy(field, value, size);
  return true;
}

static bool post_request(Mailbox *mailbox, Arena *arena, const Case *subject, CompileOptions options) {
  const Config *config = &subject->config;
  MachineKey *machine = &mailbox->machine;
  const char *llvm_options =
      arena_printf(arena, "%s\n%s", config->selector == SELECTOR_GLOBAL ? "-global-isel" : "",
                   text_join(arena, config->options, "\n"));
  if (subject->size > FILE_SIZE_LIMIT) return false;
  const Gpu *gpu = gpu_find(config->cpu);
  mailbox->is_usual_machine = gpu && str_equal(gpu_generation(gpu)->cpu, config->cpu) &&
                              (!*config->features || str_equal(config->features, "+wavefrontsize64"));
  machine->level = config->level;
  mailbox->wanted = options;
  mailbox->input_size = subject->size;
  memcpy(mailbox->input, subject->text, subject->size + 1);
  return set_field(machine->triple, sizeof machine->triple, config->triple) &&
         set_field(machine->cpu, sizeof machine->cpu, config->cpu) &&
         set_field(machine->features, sizeof machine->features, config_llc_features(arena, config)) &&
         set_field(mailbox->options, sizeof mailbox->options, llvm_options);
}

static Compilation run_in_worker(Compiler *compiler, Arena *arena, const Case *subject,
                                 CompileOptions options) {
  ServerKind kind = options.fresh ? SERVER_COLD : SERVER_WARM;
  FOR_EACH (option, subject->config.options)
    if (!str_in_list(*option, options_read_every_time)) kind = SERVER_COLD;
  Server *server = &compiler->servers[kind];
  Mailbox *mailbox = compiler->mailbox;
  Error error;
  if (!server->process && !start_server(compiler, arena, kind, &error))
    return no_compilation(COMPILE_BROKEN, arena_strdup(arena, error.message));
  if (!post_request(mailbox, arena, subject, options))
    return no_compilation(COMPILE_REJECTED, "the program or its options are too long");
  mailbox->is_usual_machine &= !compiler->is_seldom_used;
  if (ftruncate(compiler->log_file, 0) || send(server->socket, "", 1, MSG_NOSIGNAL) != 1 ||
      !await_server(server)) {
    stop_server(server);
    return no_compilation(COMPILE_BROKEN, "the compile server was killed");
  }
  if (compiler->forgets_failures && mailbox->status != COMPILE_OK)
    coverage_forget(compiler->coverage_file, mailbox->fired,
                    MIN(mailbox->fired_count, (uint32_t)MAILBOX_PROBES));
  return (Compilation){
      .status = mailbox->status,
      .signal = mailbox->signal,
      .output = arena_strndup(arena, mailbox->output, mailbox->output_size),
      .output_size = mailbox->output_size,
      .log = file_read_descriptor(arena, compiler->log_file).data,
      .dags = arena_strndup(arena, mailbox->dags, mailbox->dags_size),
      .new_blocks = mailbox->new_blocks,
  };
}

// A module costs as much as four kilobytes of its text, and an option such as the verifier may double it all.
static double effort_of(const Case *subject) {
  return (4 + (double)subject->size / 1000) * (subject->config.options.count ? 2 : 1);
}

double compiler_quick_seconds(const Compiler *compiler, const Case *subject) {
  // An llc gets twice as long on the wall clock, and its many functions average out.
  return fmin(
      fmax((compiler->info.starts_for_each_case ? 2.5 : 10) * compiler->pace * effort_of(subject), 0.15),
      COMPILE_DEFAULT_SECONDS);
}

Compilation compiler_run(Compiler *compiler, Arena *arena, const Case *subject, CompileOptions options) {
  double start = process_clock();
  const Case adapted = target_id_for_release(arena, subject, compiler->info.major);
  subject = &adapted;
  if (options.seconds <= 0) options.seconds = COMPILE_DEFAULT_SECONDS;
  Compilation compilation = no_compilation(COMPILE_REJECTED, "MIR needs an llc, and this LLVM has none");
  // The C API cannot read MIR.
  bool needs_llc = !compiler->install.library || subject->format == FORMAT_MIR;
  if (!needs_llc) {
    compilation = run_in_worker(compiler, arena, subject, options);
    needs_llc = compilation.status == COMPILE_REJECTED && compiler->mailbox->needs_llc;
  }
  if (needs_llc && compiler->install.llc) compilation = llc_run(arena, &compiler->llc, subject, options);
  if (compilation.status == COMPILE_OK && options.product < PRODUCT_IR)
    compiler->pace += ((process_clock() - start) / effort_of(subject) - compiler->pace) / 16;
  // LLVM only warns of an unknown GPU, the first time, and then compiles for no GPU at all.
  const char *cpu = subject->config.cpu;
  if (strstr(compilation.log, arena_printf(arena, "'%s' is not a recognized processor", cpu)))
    map_set(&compiler->arena, &compiler->unknown_gpus, arena_strdup(&compiler->arena, cpu), "");
  if (map_find(&compiler->unknown_gpus, cpu) || strstr(compilation.log, "is not a recognized processor"))
    return no_compilation(COMPILE_REJECTED, arena_printf(arena, "LLVM %s does not know the GPU '%s'",
                                                         compiler->info.version, cpu));
  return compilation;
}

bool compiler_read_cases(Compiler *compiler, Arena *arena, Bytes contents, CaseList *cases, Error *error) {
  if (!case_parse_all(arena, contents, cases, error)) return false;
  if (cases->at->format != FORMAT_BITCODE) return true;
  Compilation printed = compiler_run(compiler, arena, cases->at, (CompileOptions){.product = PRODUCT_IR});
  return printed.status != COMPILE_OK ||
         case_parse_all(arena, (Bytes){(char *)printed.output, printed.output_size}, cases, error);
}
