#include "backend/worker/compile.h"

#include "backend/worker/library.h"
#include "backend/worker/probes.h"
#include "support/map.h"
#include "support/text.h"

#include "backend/worker/intrinsics.h"
#include <stdio.h>
#include <stdlib.h>

// Values of LLVM's C enumerations.
enum { SEVERITY_ERROR = 0, RETURN_STATUS = 2, ASSEMBLY_FILE = 0, OBJECT_FILE = 1, TARGET_DEFAULT = 0 };

typedef struct {
  void *handle; // NULL until it is needed, and once it is let go
  const char *layout;
  uint64_t last_ask;
} Machine;

static Arena lasting;
static Map machines_by_key; // by the bytes of a MachineKey
static VEC(Machine *) machines;

void compile_initialize(void) {
  llvm.InitializeAMDGPUTargetInfo();
  llvm.InitializeAMDGPUTarget();
  llvm.InitializeAMDGPUTargetMC();
  llvm.InitializeAMDGPUAsmPrinter();
  llvm.InitializeAMDGPUAsmParser();
}

void compile_set_options(const char *lines) {
  // The C function hides a bad option; this one names it. Its later parameters, whose number differs by
  // release, are all happy with zero.
  typedef bool Parse(int, const char *const *, const char *, size_t, void *, void *, void *, void *);
  static Parse *parse;
  if (!parse) parse = (Parse *)library_find_function("_ZN4llvm2cl23ParseCommandLineOptionsE");
  if (!parse) fputs("this libLLVM does not export its option parser\n", stderr), exit(1);
  // Verbose dumps give each node's position in the IR, which the chain check needs.
  StringList words = text_split(&lasting, arena_printf(&lasting, "llc\n-dag-dump-verbose\n%s", lines), "\n");
  parse((int)words.count, words.at, "", 0, NULL, NULL, NULL, NULL);
}

static Machine *entry_for(const MachineKey *key) {
  Machine *machine = map_get(&machines_by_key, (const char *)key, sizeof *key);
  if (machine) return machine;
  machine = ARENA_NEW(&lasting, Machine, 1);
  map_put(&lasting, &machines_by_key, arena_copy(&lasting, key, sizeof *key), sizeof *key, machine);
  VEC_PUSH(&lasting, machines, machine);
  return machine;
}

static const Machine *machine_for(const MachineKey *key) {
  Machine *machine = entry_for(key);
  if (machine->handle) return machine;
  void *target;
  char *message;
  if (llvm.GetTargetFromTriple(key->triple, &target, &message)) return fprintf(stderr, "%s\n", message), NULL;
  machine->handle = llvm.CreateTargetMachine(target, key->triple, key->cpu, key->features, key->level,
                                             TARGET_DEFAULT, TARGET_DEFAULT);
  if (!machine->layout)
    machine->layout = llvm.CopyStringRepOfTargetData(llvm.CreateTargetDataLayout(machine->handle));
  return machine;
}

static void on_diagnostic(void *diagnostic, void *had_error) {
  if (llvm.GetDiagInfoSeverity(diagnostic) != SEVERITY_ERROR) return;
  char *description = llvm.GetDiagInfoDescription(diagnostic);
  fprintf(stderr, "error: %s\n", description);
  llvm.DisposeMessage(description);
  *(bool *)had_error = true;
}

static bool verify(void *module) {
  char *message = NULL;
  bool broken = llvm.VerifyModule(module, RETURN_STATUS, &message);
  if (broken) fputs(message, stderr);
  llvm.DisposeMessage(message);
  return !broken;
}

// llc hands the target's data layout to the parser, which needs it for default alignments and address
// spaces. The C API cannot, so the layout goes in front of the text, on the same line.
static void *parse_module(Arena *arena, void *context, const MachineKey *key, const char *input, size_t size,
                          bool keeps_target) {
  const Machine *machine = machine_for(key);
  if (!machine) return NULL;
  bool is_text = strlen(input) == size;
  const char *source =
      is_text ? arena_printf(arena, "target datalayout = \"%s\" %s", machine->layout, input) : input;
  void *module;
  char *message;
  void *buffer =
      llvm.CreateMemoryBufferWithMemoryRange(source, is_text ? strlen(source) : size, "<stdin>", true);
  if (llvm.ParseIRInContext(context, buffer, &module, &message)) {
    // The user should see the complaint about their own first line.
    char *plain = NULL;
    if (is_text && str_after(message, "<stdin>:1:"))
      llvm.ParseIRInContext(context, llvm.CreateMemoryBufferWithMemoryRange(input, size, "<stdin>", true),
                            &module, &plain);
    fputs(plain ? plain : message, stderr);
    llvm.DisposeMessage(plain);
    llvm.DisposeMessage(message);
    return NULL;
  }
  if (!is_text && keeps_target) return module;
  llvm.SetTarget(module, key->triple);
  llvm.SetDataLayout(module, machine->layout);
  return verify(module) ? module : NULL;
}

static CompileStatus deliver(Mailbox *mailbox, const char *output, size_t size) {
  if (size > sizeof mailbox->output) return fputs("the output is too large\n", stderr), COMPILE_BROKEN;
  memcpy(mailbox->output, output, size);
  mailbox->output_size = size;
  return COMPILE_OK;
}

static CompileStatus print_module(Mailbox *mailbox, void *module) {
  char *text = llvm.PrintModuleToString(module);
  CompileStatus status = deliver(mailbox, text, strlen(text));
  llvm.DisposeMessage(text);
  return status;
}

static CompileStatus optimize_module(Mailbox *mailbox, void *module) {
  static void *options;
  if (!options) {
    // As clang and opt have them at -O3.
    options = llvm.CreatePassBuilderOptions();
    llvm.PassBuilderOptionsSetLoopVectorization(options, true);
    llvm.PassBuilderOptionsSetSLPVectorization(options, true);
  }
  return llvm.RunPasses(module, "default<O3>", machine_for(&mailbox->machine)->handle, options) ||
                 !verify(module)
             ? COMPILE_FAILED
             : print_module(mailbox, module);
}

static CompileStatus list_intrinsics(Mailbox *mailbox, void *module) {
  return intrinsics_declare(&lasting, module, mailbox->input) ? print_module(mailbox, module)
                                                              : COMPILE_REJECTED;
}

static CompileStatus emit_module(Mailbox *mailbox, void *module) {
  void *buffer;
  char *message;
  int file_type = mailbox->wanted.product == PRODUCT_OBJECT ? OBJECT_FILE : ASSEMBLY_FILE;
  probes_capture_dags(mailbox->wanted.capture_dags);
  if (llvm.TargetMachineEmitToMemoryBuffer(machine_for(&mailbox->machine)->handle, module, file_type,
                                           &message, &buffer))
    return fprintf(stderr, "error: %s\n", message), COMPILE_FAILED;
  CompileStatus status = deliver(mailbox, llvm.GetBufferStart(buffer), llvm.GetBufferSize(buffer));
  llvm.DisposeMemoryBuffer(buffer);
  // llc verifies what the backend's IR passes made; the C API leaves that out of its pipeline.
  if (verify(module)) return status;
  fputs("LLVM ERROR: Broken function found, compilation aborted!\n", stderr);
  return COMPILE_FAILED;
}

void compile_request(Mailbox *mailbox) {
  static CompileStatus (*const makers[])(Mailbox *, void *) = {[PRODUCT_LISTING] = emit_module,
                                                               [PRODUCT_OBJECT] = emit_module,
                                                               [PRODUCT_IR] = print_module,
                                                               [PRODUCT_OPTIMIZED_IR] = optimize_module,
                                                               [PRODUCT_INTRINSICS] = list_intrinsics};
  static Arena arena;
  arena_reset(&arena);
  bool had_error = false;
  void *context = llvm.ContextCreate();
  llvm.ContextSetDiagnosticHandler(context, on_diagnostic, &had_error);
  // The status always says whom to blame should the process die now.
  mailbox->status = COMPILE_REJECTED;
  void *module = parse_module(&arena, context, &mailbox->machine, mailbox->input, mailbox->input_size,
                              mailbox->wanted.product == PRODUCT_IR);
  if (module) {
    mailbox->status = COMPILE_FAILED;
    CompileStatus status = makers[mailbox->wanted.product](mailbox, module);
    mailbox->status = had_error ? COMPILE_FAILED : status;
  }
  llvm.ContextDispose(context);
}

// A machine takes about a megabyte, and a night meets over a thousand, most of them seldom.
static void make_room_for_machine(unsigned most) {
  unsigned count = 0;
  Machine *idlest = NULL;
  FOR_EACH (entry, machines) {
    if (!(*entry)->handle) continue;
    count++;
    if (!idlest || (*entry)->last_ask < idlest->last_ask) idlest = *entry;
  }
  if (!idlest || count < most) return;
  llvm.DisposeTargetMachine(idlest->handle);
  idlest->handle = NULL;
}

void compile_warm_up(const MachineKey *key, unsigned most_machines) {
  enum { REMEMBERED_ASKS = 512 };
  static const char program[] = "define void @f() { ret void }";
  static uint64_t asks;
  Machine *machine = entry_for(key);
  bool is_asked_again = machine->last_ask && asks - machine->last_ask < REMEMBERED_ASKS;
  machine->last_ask = ++asks;
  if (machine->handle || !is_asked_again) return;
  make_room_for_machine(most_machines);
  Arena arena = {0};
  bool had_error = false;
  void *context = llvm.ContextCreate(), *buffer;
  char *message;
  llvm.ContextSetDiagnosticHandler(context, on_diagnostic, &had_error);
  void *module = parse_module(&arena, context, key, program, strlen(program), false);
  if (module && !llvm.TargetMachineEmitToMemoryBuffer(machine_for(key)->handle, module, ASSEMBLY_FILE,
                                                      &message, &buffer))
    llvm.DisposeMemoryBuffer(buffer);
  llvm.ContextDispose(context);
  arena_free(&arena);
}
