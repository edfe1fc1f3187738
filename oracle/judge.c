#include "oracle/judge.h"

#include "oracle/checks/chain.h"
#include "oracle/checks/failure.h"
#include "oracle/checks/metadata.h"
#include "oracle/checks/mir.h"
#include "oracle/checks/object.h"
#include "oracle/checks/static.h"
#include "oracle/checks/unknowns.h"
#include "oracle/interp/interp.h"
#include "oracle/judge_function.h"

static void run_functions(Verdict *verdict, const Case *subject, const IrModule *module, Listing *listing,
                          int release, JudgeOptions options) {
  static Arena scratch; // kept between cases, so that its memory is mapped only once
  const Metadata *metadata = metadata_parse(verdict->arena, listing);
  Tally tally = tally_start(verdict, module, options.lists_gaps);
  Program only = {0};
  // LLVM removes a function that uses what its GPU lacks, and its callers then call null.
  bool lacks_function = false;
  FOR_EACH (function, module->functions)
    lacks_function |= !(*function)->is_internal && ir_attribute(*function, "target-features") &&
                      !program_find_entry(verdict->arena, listing, *function);
  FOR_EACH (function, module->functions) {
    Program program = {subject, module, *function, listing,
                       .entry = program_find_entry(verdict->arena, listing, *function)};
    // An internal function may have been inlined away.
    if ((options.function && !str_equal(options.function, (*function)->name)) ||
        (!program.entry && (*function)->is_internal))
      continue;
    if (options.function) only = program;
    FunctionVerdict result = {(*function)->name, OUTCOME_INCONCLUSIVE,
                              program.entry && !lacks_function
                                  ? program_prepare(verdict->arena, &program, release)
                                  : "a function that is not in the listing"};
    if (options.is_static) result.reason = "it was not run";
    if (!result.reason && metadata && (*function)->convention == CONVENTION_KERNEL &&
        !metadata_check(verdict, metadata, &program))
      result.outcome = OUTCOME_FINDING;
    else if (!result.reason)
      result = judge_function(&tally, &scratch, &program, &options);
    if (result.needs_caller && (*function)->is_internal) {
      verdict_skip(verdict, FAMILY_ABI, result.name,
                   "it uses a local variable, so it is run only as its kernels call it");
      continue;
    }
    if (result.outcome == OUTCOME_REJECTED) {
      verdict->outcome = OUTCOME_REJECTED;
      verdict->reason = result.reason;
      verdict->findings.count = 0;
      return;
    }
    if (result.outcome == OUTCOME_INCONCLUSIVE) verdict_inconclusive(verdict, result.reason);
    VEC_PUSH(verdict->arena, verdict->functions, result);
    tally_end_function(&tally, *function);
  }
  if (!verdict->functions.count) verdict_inconclusive(verdict, "there is no function to judge");
  tally_finish(&tally, only.function, only.entry);
  static_check(verdict, &(StaticSubject){&subject->config, release, module, options.function});
  unknowns_withdraw_findings(verdict, module);
}

static Verdict *new_verdict(Arena *arena) {
  return arena_copy(arena, &(Verdict){.arena = arena, .compilation = {.output = "", .log = "", .dags = ""}},
                    sizeof(Verdict));
}

Verdict *judge_code(Arena *arena, const Config *config, const char *listing, JudgeOptions options) {
  Verdict *verdict = new_verdict(arena);
  verdict->compilation.output = listing;
  verdict->listing = listing_parse(arena, listing);
  for (RuleFamily family = 0; family < FAMILY_COUNT; family++)
    if (family != FAMILY_WAITS && family != FAMILY_HAZARDS && family != FAMILY_ABI)
      verdict_skip(verdict, family, NULL, "there is no IR");
  verdict_skip(verdict, FAMILY_ABI, NULL, "there is no IR, so only the descriptors' registers are checked");
  static_check(verdict, &(StaticSubject){config, .function = options.function});
  unknowns_withdraw_findings(verdict, NULL);
  if (!verdict->functions.count) verdict_inconclusive(verdict, "there is no function to judge");
  return verdict;
}

Verdict *judge_listing(Arena *arena, const Case *subject, const char *listing, int release,
                       JudgeOptions options) {
  Verdict *verdict = new_verdict(arena);
  Listing *parsed = listing_parse(arena, listing);
  verdict->compilation.output = listing;
  verdict->listing = parsed;
  if (options.checks_chains) verdict_skip(verdict, FAMILY_CHAIN, NULL, "a listing has no DAG");
  if (options.checks_object) verdict_skip(verdict, FAMILY_OBJECT, NULL, "a listing has no object");
  run_functions(verdict, subject, ref_parse(arena, subject->text), parsed, release, options);
  return verdict;
}

// Returns whether there is output to judge.
static bool accept_compilation(Verdict *verdict, const Compilation *compilation) {
  bool is_users_error = compilation->status == COMPILE_FAILED && failure_is_users_error(compilation->log);
  if ((compilation->status == COMPILE_FAILED && !is_users_error) || compilation->status == COMPILE_TIMED_OUT)
    failure_check(verdict, compilation);
  if (compilation->status == COMPILE_BROKEN) verdict_inconclusive(verdict, compilation->log);
  if (compilation->status == COMPILE_REJECTED || compilation->status == COMPILE_UNUSABLE || is_users_error)
    verdict->outcome = OUTCOME_REJECTED, verdict->reason = compilation->log;
  return compilation->status == COMPILE_OK;
}

// Where the GPU is only our guess, a failure that a later one does not have is no finding.
static bool needs_later_gpu(Verdict *verdict, Compiler *compiler, const Case *subject) {
  const Gpu *own = gpu_find(subject->config.cpu);
  const char *log = verdict->compilation.log;
  if (!subject->assumes_gpu || !own || verdict->compilation.status != COMPILE_FAILED ||
      (!strstr(log, "LLVM ERROR") && !strstr(log, "error: ")))
    return false;
  for (GenerationId id = own->generation + 1; id < GENERATION_COUNT; id++) {
    Case later = case_on_gpu(verdict->arena, subject, gpu_generations[id].cpu);
    if (compiler_run(compiler, verdict->arena, &later, (CompileOptions){0}).status != COMPILE_OK) continue;
    verdict->outcome = OUTCOME_REJECTED;
    verdict->reason = arena_printf(
        verdict->arena,
        "it names no GPU, and compiles for %s but not for the default, %s; choose one with --cpu",
        later.config.cpu, own->name);
    return true;
  }
  return false;
}

static bool has_constant_arguments(const IrModule *module) {
  FOR_EACH (function, module->functions)
    FOR_EACH (parameter, (*function)->parameters)
      if (parameter->attributes.flags & IR_NOALIAS && parameter->attributes.promises & PROMISE_NO_WRITES)
        return true;
  return false;
}

Verdict *judge_case(Arena *arena, Compiler *compiler, const Case *subject, JudgeOptions options) {
  Verdict *verdict = new_verdict(arena);
  const CompilerInfo *info = compiler_info(compiler);
  bool wants_dags =
      options.checks_chains && subject->config.selector == SELECTOR_DAG && subject->format != FORMAT_MIR;
  if (wants_dags && info->dag_problem) verdict_skip(verdict, FAMILY_CHAIN, NULL, info->dag_problem);
  CompileOptions wanted = {PRODUCT_LISTING, wants_dags && !info->dag_problem, options.fresh, options.seconds};
  verdict->compilation = compiler_run(compiler, arena, subject, wanted);
  if (needs_later_gpu(verdict, compiler, subject)) return verdict;
  bool is_compiled = accept_compilation(verdict, &verdict->compilation);
  if (subject->format == FORMAT_MIR) return mir_check(verdict, compiler, subject), verdict;
  if (!is_compiled) return verdict;
  const IrModule *module = ref_parse(arena, subject->text);
  if (wanted.capture_dags) chain_check(verdict, verdict->compilation.dags, has_constant_arguments(module));
  Listing *listing = listing_parse(arena, verdict->compilation.output);
  verdict->listing = listing;
  if (!options.runs_nothing) run_functions(verdict, subject, module, listing, info->major, options);
  if (!options.checks_object)
    verdict_skip(verdict, FAMILY_OBJECT, NULL, "among many cases it is checked for a sample");
  if (options.checks_object && !verdict->findings.count)
    object_check(verdict, compiler, subject, module, verdict->compilation.output, options.seconds);
  return verdict;
}
