#include "oracle/checks/static.h"

#include "oracle/checks/code.h"
#include "oracle/checks/hazards.h"
#include "oracle/checks/limits.h"
#include "oracle/checks/operands.h"
#include "oracle/checks/waits.h"

static const char *without_private_prefix(const char *symbol) {
  return str_after(symbol, ".L") ? symbol + 2 : symbol;
}

static void find_target(Code *code, const StaticSubject *subject) {
  static const IrFunction plain = {0};
  const IrFunction *function = code->ir ? code->ir : &plain;
  const char *features = ir_attribute(function, "target-features");
  code->features = features ? features : subject->config->features;
  code->target = target_for(subject->config, subject->release, function);
  if (code->ir || !code->target.generation || !target_has(&code->target, GPU_WAVE32)) return;
  int64_t is_wave32 = descriptor_field(code->flow->listing, code->function->name, FIELD_WAVE32);
  if (is_wave32 != FIELD_UNKNOWN) code->target.wave_size = is_wave32 ? 32 : 64;
}

// Returns why the function cannot be checked in full, or NULL.
static const char *find_problem(const Code *code) {
  Arena *arena = code->verdict->arena;
  if (!code->target.generation) return arena_printf(arena, "the GPU %s", code->target.cpu);
  for (size_t at = code->function->first; at < code->function->end; at++)
    if (code->effects[at]->pipe == PIPE_UNKNOWN)
      return arena_printf(arena, "the instruction %s", code->effects[at]->mnemonic);
  if (!code->function->lost) return NULL;
  return arena_printf(arena, "a branch whose target is unknown: %s", code->function->lost->text);
}

static void check_function(const Code *code, FunctionVerdict *result) {
  Verdict *verdict = code->verdict;
  size_t known = verdict->findings.count;
  const char *problem = find_problem(code);
  if (code->target.generation) {
    if (!code->module) limits_check(code);
    waits_check_paths(code);
    operands_check(code);
    problem = hazards_check(code) ?: problem;
  }
  if (problem) {
    verdict_skip(verdict, FAMILY_WAITS, result->name, problem);
    verdict_skip(verdict, FAMILY_HAZARDS, result->name, problem);
    verdict_inconclusive(verdict, problem);
    if (result->outcome == OUTCOME_CLEAN) result->outcome = OUTCOME_INCONCLUSIVE, result->reason = problem;
  }
  if (verdict->findings.count > known) result->outcome = OUTCOME_FINDING, result->reason = NULL;
}

// These intrinsics become flat instructions whatever their pointer is.
static bool asks_for_narrow_flats(const IrModule *module) {
  FOR_EACH (function, module->functions)
    FOR_INSTRS (instr, *function)
      if (str_after(instr->name, "amdgcn.flat.") && instr->operands.count &&
          instr->operands.at[0].type->space != SPACE_FLAT)
        return true;
  return false;
}

static Code *prepare(Arena *scratch, Verdict *verdict, const StaticSubject *subject, const Flow *flow) {
  const Listing *listing = flow->listing;
  const Effects **effects = ARENA_NEW(scratch, const Effects *, listing->statements.count);
  bool has_narrow_flats =
      subject->has_narrow_flats || (subject->module && asks_for_narrow_flats(subject->module));
  Map sources = {0};
  if (subject->module)
    FOR_EACH (function, subject->module->functions) map_set(scratch, &sources, (*function)->name, *function);
  Code *codes = ARENA_NEW(scratch, Code, flow->functions.count), *code = codes;
  FOR_EACH (function, flow->functions) {
    *code = (Code){verdict,
                   scratch,
                   flow,
                   function,
                   effects,
                   .module = subject->module,
                   .has_narrow_flats = has_narrow_flats,
                   .ir = map_find(&sources, without_private_prefix(function->name))};
    find_target(code, subject);
    for (size_t at = function->first; at < function->end && code->target.generation; at++)
      effects[at] = effects_decode(scratch, code->target.generation, code->target.wave_size,
                                   listing->statements.at[at].text);
    code++;
  }
  return codes;
}

void static_check(Verdict *verdict, const StaticSubject *subject) {
  static Arena scratch; // kept between cases, so that its memory is mapped only once
  arena_reset(&scratch);
  const Flow *flow = flow_build(&scratch, verdict->listing);
  const Code *codes = prepare(&scratch, verdict, subject, flow);
  Map results = {0};
  if (subject->module)
    FOR_EACH (result, verdict->functions) map_set(&scratch, &results, result->name, result);
  for (const Code *code = codes; code < codes + flow->functions.count; code++) {
    FunctionVerdict fresh = {code->ir ? code->ir->name : code->function->name};
    if (subject->function && !str_equal(subject->function, fresh.name)) continue;
    FunctionVerdict *known = map_find(&results, fresh.name);
    check_function(code, known ? known : &fresh);
    if (subject->module) continue;
    VEC_PUSH(verdict->arena, verdict->functions, fresh);
    verdict->instructions += code->function->end - code->function->first;
  }
}
