#include "backend/syntax.h"
#include "backend/target_id.h"
#include "cli/check_code.h"
#include "cli/launch.h"
#include "cli/verdict.h"
#include "support/fanout.h"
#include "support/hash.h"

#include <sched.h>
#include <stdio.h>

// Each job has to load LLVM, which pays only with several files.
enum { OBJECT_SAMPLE = 16, FILES_PER_JOB = 8, MOST_JOBS = 256 };

typedef struct {
  const Arguments *arguments;
  Compiler *compiler;
  CaseLaunch launch;
  StringList paths;
  Arena arena;
} Checker;

// LLVM still verifies the IR. If that is from a newer release, so is the listing.
static Verdict *judge_given(Compiler *compiler, Arena *arena, const Case *subject, const char *listing,
                            JudgeOptions options) {
  const CompileOptions verifying = {.product = PRODUCT_IR};
  int own_release = compiler_info(compiler)->major, release = own_release;
  Compilation printed = compiler_run(compiler, arena, subject, verifying);
  if (printed.status != COMPILE_OK && subject->format == FORMAT_IR) {
    Case older = *subject;
    older.text = syntax_downgrade(arena, subject->text, own_release, &release);
    older.size = strlen(older.text);
    // It may not know the GPU either, and any will do for this.
    older.config = (Config){subject->config.triple, "gfx900", ""};
    printed = compiler_run(compiler, arena, &older, verifying);
  }
  if (printed.status != COMPILE_OK)
    return arena_copy(
        arena,
        &(Verdict){
            .arena = arena, .outcome = OUTCOME_REJECTED, .reason = printed.log, .compilation = printed},
        sizeof(Verdict));
  if (release > own_release)
    fprintf(stderr,
            "gcnfuzz: the IR is from LLVM %d or later, so LLVM %d verified it without its newer attributes\n",
            release, own_release);
  Case textual = *subject;
  if (subject->format == FORMAT_MIR) textual.text = printed.output;
  return judge_listing(arena, &textual, listing, release, options);
}

// A listing is the output of one RUN line: the first that names its GPU, or else the first of all.
static Case case_for_listing(Arena *arena, CaseList cases, const char *listing) {
  Case chosen = cases.at[0];
  for (size_t i = cases.count; i--;) {
    Config adopted = cases.at[i].config;
    config_adopt_listing(arena, &adopted, listing);
    if (str_equal(adopted.cpu, cases.at[i].config.cpu)) chosen = cases.at[i];
  }
  case_adopt_listing(arena, &chosen, listing);
  return chosen;
}

static int check_program(const Checker *checker, Arena *arena, const char *path, Bytes contents) {
  const Arguments *arguments = checker->arguments;
  const char *given = argument(arguments, OPTION_ASM);
  Input input;
  Error error;
  if (!input_read(&input, arguments, arena, checker->compiler, path, contents, &error))
    return complain(&error);
  CaseList cases = input.cases;
  if (!launch_override(arena, &checker->launch, cases, &error))
    return error_set(&error, "%s: %s", path, error.message), complain(&error);
  // A listing that came with the file is for one configuration, so any other has to be compiled.
  const Scope *scope = &input.scope;
  Code code = {scope->cpus.count || scope->levels || scope->selectors || scope->llc_options.count ||
                       compiler_baseline(checker->compiler)
                   ? NULL
                   : input.listing};
  if (given &&
      !code_for_cases(arena, checker->compiler, given, subject_cases(arena, scope, cases), &code, &error))
    return complain(&error);
  const char *listing = code.listing;
  if (given) cases.at[0] = case_for_listing(arena, cases, listing), cases.count = 1;
  JudgeOptions options = judge_thoroughly;
  // The object takes two more compilations, so among many files it is checked for a sample.
  options.checks_object = checker->paths.count <= OBJECT_SAMPLE ||
                          hash_bytes(cases.at->text, cases.at->size) % OBJECT_SAMPLE == 0;
  options.function = argument(arguments, OPTION_FUNCTION);
  options.lists_gaps = argument(arguments, OPTION_VERBOSE);
  options.dumps = argument(arguments, OPTION_DUMP);
  cases = subject_cases(arena, scope, cases);
  int status = STATUS_CLEAN;
  FOR_EACH (subject, cases) {
    if (!argument_number(arguments, OPTION_SEED, 0, UINT64_MAX, &subject->seed, &error))
      return complain(&error);
    *subject = target_id_for_release(arena, subject, compiler_info(checker->compiler)->major);
    progress_start(&options);
    Verdict *verdict = listing ? judge_given(checker->compiler, arena, subject, listing, options)
                               : judge_change(arena, checker->compiler, subject, options);
    progress_end();
    code_add_addresses(&code, verdict);
    if (verdict->listing && !verdict->functions.count && options.function && !verdict_is_unchanged(verdict))
      return error_set(&error, "%s defines no function @%s", path, options.function), complain(&error);
    status = status_worst(status, print_verdict(arguments, path, subject, checker->compiler, verdict));
    status = status_worst(status, dump_buffers(arguments, cases, subject, verdict));
  }
  return status;
}

static int check_file(const Checker *checker, Arena *arena, const char *path) {
  // A library may be far larger than any program, so it is not read in.
  Bytes mapped = file_map(path), contents = mapped;
  Error error;
  int status = !code_is_binary(mapped) && !file_read(arena, path, &contents, &error) ? complain(&error)
               : code_is_binary(contents) || code_is_text(path, contents.data)
                   ? check_code(checker->arguments, arena, checker->compiler, path, contents)
                   : check_program(checker, arena, path, contents);
  file_unmap(mapped);
  return status;
}

static bool list_files(const Arguments *arguments, StringList *paths, Error *error) {
  if (argument(arguments, OPTION_ASM) && argument(arguments, OPTION_BASELINE))
    return FAIL(error, "--baseline compares two compilers, and --asm needs none");
  if (!input_list(arguments, paths, error)) return false;
  if (paths->count == 1) return true;
  return (!argument(arguments, OPTION_ASM) || FAIL(error, "--asm goes with one IR file")) &&
         (!argument(arguments, OPTION_DUMP) || FAIL(error, "--dump goes with one file"));
}

static int check_numbered(void *context, size_t number) {
  Checker *checker = context;
  Error error;
  if (!checker->compiler && !(checker->compiler = argument_compiler(checker->arguments, &error)))
    return complain(&error);
  arena_reset(&checker->arena);
  return check_file(checker, &checker->arena, checker->paths.at[number]);
}

static uint64_t usual_jobs(size_t files) {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) ? 1
                                                    : MIN((size_t)CPU_COUNT(&cores), files / FILES_PER_JOB);
}

static int check_all(Checker *checker, uint64_t jobs) {
  size_t count = checker->paths.count;
  int status = STATUS_CLEAN, *results = ARENA_NEW(checker->arguments->arena, int, count);
  Error error;
  if (jobs > 1) {
    compiler_close(checker->compiler);
    checker->compiler = NULL;
    if (!fanout_run(&(Fanout){(unsigned)jobs, count, checker, check_numbered}, results, &error))
      return complain(&error);
  }
  for (size_t i = 0; i < count; i++)
    status = status_worst(status, jobs > 1 ? results[i] : check_numbered(checker, i));
  return status;
}

static int run(const Arguments *arguments) {
  Checker checker = {.arguments = arguments};
  uint64_t jobs = 0;
  Error error;
  if (!argument_scope(arguments, &(Scope){0}, &error) ||
      !argument_number(arguments, OPTION_JOBS, 1, MOST_JOBS, &jobs, &error) ||
      !list_files(arguments, &checker.paths, &error) ||
      !launch_from_flags(arguments, &checker.launch, &error) ||
      !(checker.compiler = argument_compiler(arguments, &error)))
    return complain(&error);
  int status = check_all(&checker, jobs ? MIN(jobs, checker.paths.count) : usual_jobs(checker.paths.count));
  arena_free(&checker.arena);
  compiler_close(checker.compiler);
  return status;
}

const Command command_check = {
    "check",
    "FILE... [-- CLANG-FLAG...]",
    "judge IR, HIP or OpenCL kernels, Triton's cache, or machine code",
    "Compiles each .ll, .bc, .mir, .hip or .cl file and judges every function in it. Each llc RUN line of a file\n"
    "is a configuration, unless --cpu, -O or --isel say otherwise. Triton's .llir is judged against its .amdgcn.\n"
    "A listing, a code object or a library with offload bundles gets the checks that need no IR.\n"
    "A folder stands for the files under it, and - for standard input.",
    TAKES(LLVM) | TAKES(BASELINE) | TAKES_NARROWING | TAKES_LAUNCH | TAKES(DUMP) | TAKES(ASM) |
        TAKES(FUNCTION) | TAKES(SEED) | TAKES(JOBS) | TAKES(VERBOSE) | TAKES(JSON),
    1,
    SIZE_MAX,
    run};
