#include "triage/bisect.h"

#include "oracle/mir.h"

#include <stdlib.h>

static const char dag_selection[] = "AMDGPU DAG->DAG Pattern Instruction Selection";

static const char *selection_stage(const Config *config) { return config->selector == SELECTOR_DAG ? dag_selection : "GlobalISel"; }

static Case with_option(Arena *arena, const Case *subject, const char *option) {
  Case changed = *subject;
  config_add_option(arena, &changed.config, option);
  return changed;
}

// Where a rule can be seen in MIR, the first stage that breaks it holds the bug. Skipping passes would name
// the one that merely gave it the chance.
static const char *stage_in_mir(Arena *arena, Compiler *compiler, const Specimen *specimen) {
  const struct {
    const char *option, *stage;
    bool is_legalised;
  } stops[] = {{"-stop-after=finalize-isel", selection_stage(&specimen->subject.config), false},
               {"-stop-before=si-memory-legalizer", NULL, false},
               {"-stop-after=si-memory-legalizer", "SI Memory Legalizer", true}};
  FOR_ARRAY (stop, stops) {
    Case stopped = with_option(arena, &specimen->subject, stop->option);
    Compilation compilation = compiler_run(compiler, arena, &stopped, (CompileOptions){.fresh = true});
    Verdict verdict = {.arena = arena};
    if (compilation.status == COMPILE_OK) mir_compare(&verdict, &stopped.config, compiler_info(compiler)->major, "", compilation.output, stop->is_legalised);
    FOR_EACH (finding, verdict.findings)
      if (str_equal((*finding)->rule, specimen->finding->rule)) return stop->stage;
  }
  return NULL;
}

// The passes that -opt-bisect-limit can skip, in the order of their numbers.
static StringList optional_passes(Arena *arena, Compiler *compiler, const Case *subject) {
  Case unlimited = with_option(arena, subject, "-opt-bisect-limit=1000000");
  StringList lines = text_split(arena, compiler_run(compiler, arena, &unlimited, (CompileOptions){.fresh = true}).log, "\n"), passes = {0};
  FOR_EACH (line, lines) {
    const char *name = str_after(*line, "BISECT: running pass (") ? strstr(*line, ") ") : NULL, *end = NULL;
    for (const char *on = name; on && (on = strstr(on + 1, " on "));) end = on;
    if (end) VEC_PUSH(arena, passes, arena_strndup(arena, name + 2, (size_t)(end - name - 2)));
  }
  return passes;
}

static bool shows_within(Compiler *compiler, const Specimen *specimen, size_t limit) {
  Arena arena = {0};
  Case limited = with_option(&arena, &specimen->subject, arena_printf(&arena, "-opt-bisect-limit=%zu", limit));
  bool shows = specimen_replay(&arena, compiler, specimen->finding, &limited, true, NULL) == REPLAY_SAME;
  arena_free(&arena);
  return shows;
}

const char *bisect_pass(Arena *arena, Compiler *compiler, const Specimen *specimen) {
  const Finding *finding = specimen->finding;
  if (finding->kind == KIND_CHAIN || finding->kind == KIND_HANG || str_equal(finding->rule, "object") || specimen->subject.format == FORMAT_MIR) return finding->pass;
  const char *stage = str_in_list(finding->rule, "nontemporal volatile-scalar volatile-bits") ? stage_in_mir(arena, compiler, specimen) : NULL;
  if (stage) return stage;
  // These rules are about what one pass adds, however the code before it came about.
  if (str_after(finding->rule, "atomic-bits") || str_in_list(finding->rule, "acquire-invalidate release-write-back")) return "SI Memory Legalizer";
  StringList passes = optional_passes(arena, compiler, &specimen->subject);
  // The finding shows with `bad` passes and not with `good`.
  size_t good = 0, bad = passes.count;
  if (!bad || shows_within(compiler, specimen, 0)) return *finding->pass ? finding->pass : finding->kind == KIND_ORDERING ? "(no pass that can be skipped)" : selection_stage(&specimen->subject.config);
  while (bad - good > 1) *(shows_within(compiler, specimen, (good + bad) / 2) ? &bad : &good) = (good + bad) / 2;
  return passes.at[bad - 1];
}

ConfigResults bisect_configs(Arena *arena, Compiler *compiler, const Specimen *specimen) {
  ConfigResults results = {0};
  Arena scratch = {0};
  const Gpu *own = gpu_find(specimen->subject.config.cpu);
  FOR_ARRAY (generation, gpu_generations) {
    Case subject = specimen->subject;
    if (!gpu_is_in_release(gpu_find(generation->cpu), compiler_info(compiler)->major)) continue;
    if (!own || own->generation != generation->id) subject.config.cpu = generation->cpu;
    // HSA needs flat addressing, which gfx6 lacks.
    if (generation->id == GFX6 && config_os(&subject.config) == OS_HSA) subject.config.triple = "amdgcn--";
    for (int i = 0; i < 8; i++) {
      arena_reset(&scratch);
      subject.config.selector = (Selector)(i / 4);
      subject.config.level = i % 4;
      VEC_PUSH(arena, results, (ConfigResult){subject.config, specimen_replay(&scratch, compiler, specimen->finding, &subject, false, NULL)});
    }
  }
  arena_free(&scratch);
  return results;
}

void release_range_add(ReleaseRange *range, const char *llvm, ReplayResult result) {
  range->was_clean_before |= result == REPLAY_CLEAN && !range->first_bad;
  if (result == REPLAY_SAME) *range = (ReleaseRange){range->first_bad ? range->first_bad : llvm, NULL, range->was_clean_before};
  if (result == REPLAY_CLEAN && range->first_bad && !range->first_fixed) range->first_fixed = llvm;
}

const char *release_range_describe(Arena *arena, ReleaseRange range) {
  if (!range.first_bad) return "";
  return arena_printf(arena, "first bad in %s%s, %s%s", range.first_bad, range.was_clean_before ? "" : " or earlier",
                      range.first_fixed ? "first fixed in " : "not fixed in any release tried", range.first_fixed ? range.first_fixed : "");
}
