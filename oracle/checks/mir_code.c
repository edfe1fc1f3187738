#include "oracle/checks/mir_code.h"

#include "oracle/checks/static.h"
#include "oracle/isa/listing.h"

#define WAIT_PASS "si-insert-waitcnts"
#define HAZARD_PASS "post-RA-hazard-rec"
#define SGPR_HAZARD_PASS "amdgpu-wait-sgpr-hazards"

// How to get a listing, and what that has to keep.
typedef struct {
  const char
      *resumption; // the option that takes the passes' output on from where they left it; NULL if none ran
  bool has_waits, has_hazard_cures;
  bool has_given_operands; // no pass has chosen them, so their limits are not its to keep
} Plan;

static bool has_final_waits(const char *mir) {
  for (const char *at = mir; (at = strstr(at, " S_WAIT")); at++)
    if (!str_after(at + 1 + strcspn(at + 1, " \n") - strlen("_soft"), "_soft")) return true;
  return false;
}

static bool has_narrow_flats(const char *mir) {
  for (const char *at = mir; (at = strstr(at, " FLAT_")); at++)
    if (memmem(at, strcspn(at, "\n"), "addrspace", strlen("addrspace")) ||
        memmem(at, strcspn(at, "\n"), "%ir.", strlen("%ir.")))
      return true;
  return false;
}

static Plan plan_for_passes(const char *passes, const char *output) {
  if (strstr(passes, HAZARD_PASS))
    return (Plan){"-start-after=" HAZARD_PASS, strstr(passes, WAIT_PASS), true, true};
  if (strstr(passes, WAIT_PASS)) return (Plan){"-start-after=" WAIT_PASS, true, true, true};
  // MIR that has its waits, and that no pass is asked for, is finished code.
  if (str_equal(passes, "none") && has_final_waits(output))
    return (Plan){"-start-after=branch-relaxation", true, true};
  return (Plan){"-start-before=postrapseudos", true, true};
}

// A pipeline that starts behind the pass that inserts something leaves that to the input.
static Plan plan_for_pipeline(const Case *subject) {
  enum { WAITS, HAZARDS = 5 };
  static const char *const late_passes[] = {[WAITS] = WAIT_PASS,       "si-mode-register",
                                            "si-insert-hard-clauses",  "si-late-branch-lowering",
                                            "si-pre-emit-peephole",    [HAZARDS] = HAZARD_PASS,
                                            SGPR_HAZARD_PASS,          "amdgpu-lower-vgpr-encoding",
                                            "amdgpu-insert-delay-alu", "branch-relaxation",
                                            "livedebugvalues",         "machine-sanmd"};
  const char *after = config_option(&subject->config, "start-after"),
             *start = after ?: config_option(&subject->config, "start-before");
  int first = start ? str_index(start, late_passes, COUNT_OF(late_passes)) : -1;
  if (first >= 0 && after) first++;
  return (Plan){NULL, first <= WAITS, first <= HAZARDS,
                first >= 0 || (start && str_equal(start, "si-memory-legalizer"))};
}

static const char *finish(Verdict *verdict, Compiler *compiler, const Case *subject, const Plan *plan) {
  static const char *const stage_options[] = {"run-pass", "passes", "stop-before", "stop-after",
                                              "verify-machineinstrs"};
  const Compilation *own = &verdict->compilation;
  if (!str_after(own->output, "---")) return own->output;
  Case rest = *subject;
  FOR_ARRAY (option, stage_options) config_remove_option(verdict->arena, &rest.config, *option);
  if (plan->resumption) {
    rest.text = own->output, rest.size = strlen(own->output);
    config_add_option(verdict->arena, &rest.config, plan->resumption);
  }
  Compilation compilation = compiler_run(compiler, verdict->arena, &rest, (CompileOptions){0});
  return compilation.status == COMPILE_OK ? compilation.output : NULL;
}

static bool skip_both(Verdict *verdict, const char *reason) {
  verdict_skip(verdict, FAMILY_WAITS, NULL, reason);
  verdict_skip(verdict, FAMILY_HAZARDS, NULL, reason);
  return false;
}

static bool is_due(const Plan *plan, Rule rule) {
  RuleFamily family = rule_table[rule].family;
  if (rule == RULE_OPERAND_LIMIT) return !plan->has_given_operands;
  return family == FAMILY_WAITS ? plan->has_waits : family == FAMILY_HAZARDS && plan->has_hazard_cures;
}

static void take_over(Verdict *verdict, const Verdict *of_listing, const Plan *plan) {
  FOR_EACH (finding, of_listing->findings) {
    if (!is_due(plan, (*finding)->rule)) continue;
    *verdict_add(verdict, (*finding)->rule, "") = **finding;
    // The finding's lines are the listing's.
    verdict->compilation.output = of_listing->compilation.output;
  }
  FOR_EACH (skip, of_listing->skipped) verdict_skip(verdict, skip->family, skip->function, skip->reason);
  if (of_listing->reason) verdict_inconclusive(verdict, of_listing->reason);
  if (!plan->has_waits) verdict_skip(verdict, FAMILY_WAITS, NULL, "these options leave out " WAIT_PASS);
  if (!plan->has_hazard_cures)
    verdict_skip(verdict, FAMILY_HAZARDS, NULL, "these options leave out " HAZARD_PASS);
}

bool mir_code_check(Verdict *verdict, Compiler *compiler, const Case *subject) {
  const char *output = verdict->compilation.output,
             *passes =
                 config_option(&subject->config, "run-pass") ?: config_option(&subject->config, "passes");
  if (str_after(output, "---") && strstr(output, ", class: "))
    return skip_both(verdict, "the MIR has virtual registers");
  if (subject->lacks_pipeline && !has_final_waits(output)) return false;
  Plan plan = passes ? plan_for_passes(passes, output) : plan_for_pipeline(subject);
  const char *listing = finish(verdict, compiler, subject, &plan);
  if (!listing) return skip_both(verdict, "LLVM makes no listing of this MIR");
  Verdict of_listing = {verdict->arena, .compilation = {.output = listing},
                        .listing = listing_parse(verdict->arena, listing)};
  static_check(&of_listing, &(StaticSubject){&subject->config, compiler_info(compiler)->major,
                                             .has_narrow_flats = has_narrow_flats(subject->text)});
  take_over(verdict, &of_listing, &plan);
  return of_listing.functions.count;
}
