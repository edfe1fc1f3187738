#include "triage/cause/combiner.h"

// From the last to the first.
static const struct {
  const char *pass, *option;
} combiners[] = {{"AMDGPURegBankCombiner", "-amdgpuregbankcombiner-disable-rule"},
                 {"AMDGPUPostLegalizerCombiner", "-amdgpupostlegalizercombiner-disable-rule"},
                 {"AMDGPUPreLegalizerCombiner", "-amdgpuprelegalizercombiner-disable-rule"}};

// With `rules` of one combiner off, and all rules of those after it. What the code then does is no matter: a
// case that is not reduced often holds another bug.
static bool compiles_without(Compiler *compiler, const Specimen *specimen, const char *pass,
                             const char *rules) {
  Arena arena = {0};
  Case subject = specimen->subject;
  FOR_ARRAY (combiner, combiners) {
    bool is_it = str_equal(combiner->pass, pass);
    config_add_option(&arena, &subject.config,
                      arena_printf(&arena, "%s=%s", combiner->option, is_it ? rules : "*"));
    if (is_it) break;
  }
  CompileOptions options = {.fresh = true, .seconds = 1 + compiler_quick_seconds(compiler, &subject)};
  bool compiles = compiler_run(compiler, &arena, &subject, options).status == COMPILE_OK;
  arena_free(&arena);
  return compiles;
}

const char *combiner_blame(Compiler *compiler, const Specimen *specimen) {
  const Finding *finding = specimen->finding;
  if (specimen->subject.config.selector != SELECTOR_GLOBAL || specimen->subject.format != FORMAT_IR ||
      !kind_is_failure(finding->kind) || finding->kind == KIND_HANG || finding_needs_object(finding))
    return NULL;
  FOR_ARRAY (combiner, combiners)
    if (compiles_without(compiler, specimen, combiner->pass, "*")) return combiner->pass;
  return NULL;
}

bool combiner_is_named(const char *pass) {
  FOR_ARRAY (combiner, combiners)
    if (str_equal(combiner->pass, pass)) return true;
  return false;
}

unsigned combiner_guilty_rule(Compiler *compiler, const Specimen *specimen, const char *pass) {
  enum { MOST_RULES = 1024 };
  Arena arena = {0};
  // It compiles with the first `enough` rules off, and not with the first `too_few`.
  unsigned too_few = 0, enough = MOST_RULES;
  while (enough - too_few > 1) {
    unsigned middle = (too_few + enough) / 2;
    const char *rules = middle == 1 ? "0" : arena_printf(&arena, "0-%u", middle - 1);
    *(compiles_without(compiler, specimen, pass, rules) ? &enough : &too_few) = middle;
  }
  arena_free(&arena);
  return too_few;
}
