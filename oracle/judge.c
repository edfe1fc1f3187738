#include "oracle/judge.h"

#include "oracle/checks/chain.h"
#include "oracle/checks/failure.h"
#include "oracle/checks/metadata.h"
#include "oracle/checks/mir.h"
#include "oracle/checks/object.h"
#include "oracle/interp/interp.h"
#include "oracle/judge_function.h"

static void run_functions(Verdict *verdict, const Case *subject, const IrModule *module, Listing *listing,
                          int release, JudgeOptions options) {
  static Arena scratch; // kept between cases, so that its memory is mapped only once
  const Metadata *metadata = metadata_parse(verdict->arena, listing);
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
    FunctionVerdict result = {(*function)->name, OUTCOME_INCONCLUSIVE,
                              program.entry && !lacks_function
                                  ? program_prepare(verdict->arena, &program, release)
                                  : "a function that is not in the listing"};
    if (!result.reason && metadata && (*function)->convention == CONVENTION_KERNEL &&
        !metadata_check(verdict, metadata, &program))
      result.outcome = OUTCOME_FINDING;
    else if (!result.reason)
      result = judge_function(verdict, &scratch, &program, options.data_sets);
    if (result.outcome == OUTCOME_INCONCLUSIVE) verdict_inconclusive(verdict, result.reason);
    VEC_PUSH(verdict->arena, verdict->functions, result);
  }
}

static Verdict *new_verdict(Arena *arena) {
  return arena_copy(arena, &(Verdict){.arena = arena, .compilation = {.output = "", .log = "", .dags = ""}},
                    sizeof(Verdict));
}

Verdict *judge_listing(Arena *arena, const Case *subject, const char *listing, int release,
                       JudgeOptions options) {
  Verdict *verdict = new_verdict(arena);
  Listing *parsed = listing_parse(arena, listing);
  verdict->compilation.output = listing;
  verdict->listing = parsed;
  run_functions(verdict, subject, ref_parse(arena, subject->text), parsed, release, options);
  return verdict;
}

// Returns whether there is output to judge.
static bool accept_compilation(Verdict *verdict, const Compilation *compilation) {
  bool is_users_error = compilation->status == COMPILE_FAILED && failure_is_users_error(compilation->log);
  if ((compilation->status == COMPILE_FAILED && !is_users_error) || compilation->status == COMPILE_TIMED_OUT)
    failure_check(verdict, compilation);
  if (compilation->status == COMPILE_BROKEN) verdict_inconclusive(verdict, compilation->log);
  if (compilation->status == COMPILE_REJECTED || is_users_error)
    verdict->outcome = OUTCOME_REJECTED, verdict->reason = compilation->log;
  return compilation->status == COMPILE_OK;
}

static bool has_constant_arguments(const IrModule *module) {
  FOR_EACH (function, module->functions)
    FOR_EACH (parameter, (*function)->parameters)
      if (parameter->attributes.flags & IR_NOALIAS && parameter->attributes.flags & IR_READONLY) return true;
  return false;
}

Verdict *judge_case(Arena *arena, Compiler *compiler, const Case *subject, JudgeOptions options) {
  Verdict *verdict = new_verdict(arena);
  const CompilerInfo *info = compiler_info(compiler);
  bool wants_dags =
      options.checks_chains && subject->config.selector == SELECTOR_DAG && subject->format != FORMAT_MIR;
  if (wants_dags && info->dag_problem)
    VEC_PUSH(arena, verdict->unavailable, arena_printf(arena, "chain: %s", info->dag_problem));
  CompileOptions wanted = {PRODUCT_LISTING, wants_dags && !info->dag_problem, options.fresh, options.seconds};
  verdict->compilation = compiler_run(compiler, arena, subject, wanted);
  if (!accept_compilation(verdict, &verdict->compilation)) return verdict;
  if (subject->format == FORMAT_MIR) return mir_check(verdict, compiler, subject), verdict;
  const char *text = subject->text;
  if (subject->format == FORMAT_BITCODE) {
    Compilation printed = compiler_run(compiler, arena, subject, (CompileOptions){.product = PRODUCT_IR});
    if (!accept_compilation(verdict, &printed)) return verdict;
    text = printed.output;
  }
  const IrModule *module = ref_parse(arena, text);
  if (wanted.capture_dags) chain_check(verdict, verdict->compilation.dags, has_constant_arguments(module));
  Listing *listing = listing_parse(arena, verdict->compilation.output);
  verdict->listing = listing;
  run_functions(verdict, subject, module, listing, info->major, options);
  if (options.checks_object && !verdict->findings.count)
    object_check(verdict, compiler, subject, verdict->compilation.output, options.seconds);
  return verdict;
}
