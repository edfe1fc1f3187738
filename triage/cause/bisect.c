#include "triage/cause/bisect.h"

#include "oracle/checks/mir.h"
#include "oracle/isa/listing.h"
#include "triage/cause/combiner.h"

#include <strings.h>

static const char dag_selection[] = "AMDGPU DAG->DAG Pattern Instruction Selection",
                  global_selection[] = "GlobalISel", shared_selection[] = "what both selectors share",
                  control_lowering[] = "the lowering of divergent control flow",
                  whole_wave_lowering[] = "SI Whole Quad Mode", sgpr_spills[] = "si-lower-sgpr-spills",
                  lds_lowering[] = "amdgpu-lower-module-lds";

static const char *selection_stage(const Config *config) {
  return config->selector == SELECTOR_DAG ? dag_selection : global_selection;
}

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
    if (compilation.status == COMPILE_OK)
      mir_compare(&verdict, &stopped.config, compiler_info(compiler)->major, "", compilation.output,
                  stop->is_legalised);
    FOR_EACH (finding, verdict.findings)
      if ((*finding)->rule == specimen->finding->rule) return stop->stage;
  }
  return NULL;
}

// The passes that -opt-bisect-limit can skip, in the order of their numbers.
static StringList optional_passes(Arena *arena, Compiler *compiler, const Case *subject) {
  Case unlimited = with_option(arena, subject, "-opt-bisect-limit=1000000");
  StringList lines = text_split(
                 arena, compiler_run(compiler, arena, &unlimited, (CompileOptions){.fresh = true}).log, "\n"),
             passes = {0};
  FOR_EACH (line, lines) {
    const char *name = str_after(*line, "BISECT: running pass (") ? strstr(*line, ") ") : NULL, *end = NULL;
    for (const char *on = name; on && (on = strstr(on + 1, " on "));) end = on;
    if (end) VEC_PUSH(arena, passes, arena_strndup(arena, name + 2, (size_t)(end - name - 2)));
  }
  return passes;
}

static bool shows_within(Compiler *compiler, const Specimen *specimen, size_t limit) {
  Arena arena = {0};
  Case limited =
      with_option(&arena, &specimen->subject, arena_printf(&arena, "-opt-bisect-limit=%zu", limit));
  // A pass may hang on what a skipped one would have prepared.
  ReplayOptions brief = {
      .fresh = true, .seconds = 1 + compiler_quick_seconds(compiler, &limited), .only_asks_if_same = true};
  bool shows =
      specimen_replay_with(&arena, compiler, specimen->finding, &limited, brief, NULL) == REPLAY_SAME;
  arena_free(&arena);
  return shows;
}

bool bisect_is_portable(Arena *arena, Compiler *compiler, const Specimen *specimen) {
  Case moved = case_on_gpu(arena, &specimen->subject, BISECT_USUAL_GPU);
  return specimen_shows(arena, compiler, specimen->finding, &moved);
}

static ReplayResult replay_in_other_selector(Arena *arena, Compiler *compiler, const Specimen *specimen) {
  Case other = specimen->subject;
  other.config.selector = other.config.selector == SELECTOR_DAG ? SELECTOR_GLOBAL : SELECTOR_DAG;
  return specimen_replay(arena, compiler, specimen->finding, &other, false, NULL);
}

static bool has_instruction(Arena *arena, const char *listing, const char *patterns) {
  const Listing *parsed = listing_parse(arena, listing);
  FOR_EACH (statement, parsed->statements)
    if (statement->text &&
        str_in_patterns(arena_strndup(arena, statement->text, strcspn(statement->text, " \t")), patterns))
      return true;
  return false;
}

static bool needs_whole_waves(const Specimen *reduced) {
  const char *text = reduced->subject.text;
  return rule_has(reduced->finding->rule, ABOUT_LANES) && (strstr(text, ".wwm") || strstr(text, ".wqm"));
}

// An instruction that reads other lanes goes wrong by no fault of its own if one of them was left out.
static bool may_lack_lanes(const Specimen *reduced) {
  const Culprit *wrong = finding_first_wrong(reduced->finding);
  return needs_whole_waves(reduced) &&
         (!wrong || strstr(wrong->text, "_dpp ") ||
          str_in_patterns(wrong->text, "v_permlane* v_readlane* ds_permute* ds_bpermute* ds_swizzle*"));
}

// The selectors share patterns, and the passes that cannot be skipped. Of those, the ones that decide which
// lanes are on answer for a reduced case that still needs them, and in which no instruction computes wrongly.
static const char *shared_stage(Arena *arena, const Specimen *specimen) {
  const Finding *finding = specimen->finding;
  if (!rule_has(finding->rule, ABOUT_LANES)) return shared_selection;
  if (needs_whole_waves(specimen)) return whole_wave_lowering;
  return !finding->first_wrong && has_instruction(arena, specimen->listing, "s_cbranch_exec* s_and_saveexec*")
             ? control_lowering
             : shared_selection;
}

static const char *guilty_selector(Arena *arena, Compiler *compiler, const Specimen *specimen) {
  if (may_lack_lanes(specimen)) return whole_wave_lowering;
  bool is_shared = replay_in_other_selector(arena, compiler, specimen) == REPLAY_SAME;
  return is_shared ? shared_stage(arena, specimen) : selection_stage(&specimen->subject.config);
}

bool bisect_is_blind(const char *pass) {
  static const char *const parts_of_names[] = {control_lowering, whole_wave_lowering, sgpr_spills,
                                               lds_lowering,     "Scheduler",         "VOPD"};
  FOR_ARRAY (part, parts_of_names)
    if (strstr(pass, *part)) return true;
  return false;
}

bool bisect_is_selector(const char *pass) {
  return str_equal(pass, dag_selection) || str_equal(pass, global_selection) ||
         str_equal(pass, shared_selection);
}

// The stage that answers for a bug which shows with every optional pass skipped.
static const char *required_stage(Arena *arena, Compiler *compiler, const Specimen *specimen) {
  const Finding *finding = specimen->finding;
  const char *combiner = combiner_blame(compiler, specimen);
  if (combiner) return combiner;
  const char *stage = rule_table[finding->rule].stage ? rule_table[finding->rule].stage : finding->pass;
  return *stage ? stage : guilty_selector(arena, compiler, specimen);
}

static bool is_selection(const char *pass) {
  return str_equal(pass, dag_selection) ||
         str_in_list(pass, "amdgpu-isel InstructionSelect instruction-select");
}

static bool starts_selection(const char *pass) {
  return is_selection(pass) || !strcasecmp(pass, "irtranslator");
}

static bool is_scheduler(const char *pass) { return strcasestr(pass, "scheduler"); }

// Whether a pass is first run before the first of those that `is_later` picks out.
static bool comes_before(StringList passes, const char *pass, bool (*is_later)(const char *)) {
  FOR_EACH (earlier, passes)
    if (is_later(*earlier) || str_equal(*earlier, pass)) return !is_later(*earlier);
  return false;
}

// These passes cannot be skipped, but can be made to work otherwise. They are tried first, since the limit
// would name whichever pass changes the number of registers or variables.
static const char *guilty_by_other_means(Arena *arena, Compiler *compiler, const Specimen *specimen) {
  static const struct {
    const char *pass, *option, *trace_in_listing;
  } alternatives[] = {
      {sgpr_spills, "-amdgpu-spill-sgpr-to-vgpr=0", "v_writelane_b32"},
      {lds_lowering, "-amdgpu-lower-module-lds-strategy=module", "llvm.amdgcn.lds.offset.table"}};
  FOR_ARRAY (other, alternatives) {
    Case subject = with_option(arena, &specimen->subject, other->option);
    if (!rule_has(specimen->finding->rule, KEYED_AT_ONCE) &&
        strstr(specimen->listing, other->trace_in_listing) &&
        specimen_replay(arena, compiler, specimen->finding, &subject, true, NULL) == REPLAY_CLEAN)
      return other->pass;
  }
  return NULL;
}

// IR that one selector compiles well was right, so its pass only gave the other's bug a chance.
static bool is_cleared_as_ir_pass(Arena *arena, Compiler *compiler, const Specimen *specimen) {
  return specimen->finding->kind == KIND_WRONG_CODE &&
         replay_in_other_selector(arena, compiler, specimen) == REPLAY_CLEAN;
}

// NULL if the finding shows without any.
static const char *first_bad_pass(Compiler *compiler, const Specimen *specimen, StringList passes) {
  // The finding shows with `bad` passes and not with `good`.
  size_t good = 0, bad = passes.count;
  if (!bad || shows_within(compiler, specimen, 0)) return NULL;
  while (bad - good > 1)
    *(shows_within(compiler, specimen, (good + bad) / 2) ? &bad : &good) = (good + bad) / 2;
  return passes.at[bad - 1];
}

// IR has no masks to get wrong, and a selector leaves them to a later stage.
static const char *waker_of_lanes(Arena *arena, Compiler *compiler, const Specimen *specimen) {
  StringList passes = optional_passes(arena, compiler, &specimen->subject);
  const char *first_bad = first_bad_pass(compiler, specimen, passes);
  return !first_bad || starts_selection(first_bad) || comes_before(passes, first_bad, starts_selection)
             ? control_lowering
             : first_bad;
}

const char *bisect_pass(Arena *arena, Compiler *compiler, const Specimen *specimen) {
  const Finding *finding = specimen->finding;
  if (rule_has(finding->rule, NOT_BISECTED) || specimen->subject.format == FORMAT_MIR) return finding->pass;
  const char *stage = rule_has(finding->rule, SEEN_IN_MIR) ? stage_in_mir(arena, compiler, specimen)
                                                           : guilty_by_other_means(arena, compiler, specimen);
  if (stage) return stage;
  if (finding_wakes_lanes(finding)) return waker_of_lanes(arena, compiler, specimen);
  if (rule_has(finding->rule, STAGE_IS_CERTAIN)) return rule_table[finding->rule].stage;
  StringList passes = optional_passes(arena, compiler, &specimen->subject);
  const char *first_bad = first_bad_pass(compiler, specimen, passes);
  if (!first_bad) return required_stage(arena, compiler, specimen);
  // Until that pass, whole-wave mode is only a mark on a copy.
  if (may_lack_lanes(specimen) && comes_before(passes, first_bad, is_scheduler)) return whole_wave_lowering;
  bool is_ir_pass = comes_before(passes, first_bad, starts_selection);
  // IR that compiles without a combiner was sound.
  const char *combiner = is_ir_pass ? combiner_blame(compiler, specimen) : NULL;
  if (combiner) return combiner;
  if (starts_selection(first_bad) || (is_ir_pass && is_cleared_as_ir_pass(arena, compiler, specimen)))
    return guilty_selector(arena, compiler, specimen);
  return first_bad;
}

ConfigResults bisect_configs(Arena *arena, Compiler *compiler, const Specimen *specimen) {
  ConfigResults results = {0};
  Arena scratch = {0};
  const Gpu *own = gpu_find(specimen->subject.config.cpu);
  FOR_ARRAY (generation, gpu_generations) {
    Case subject = specimen->subject;
    if (!gpu_is_in_release(gpu_find(generation->cpu), compiler_info(compiler)->major)) continue;
    if (!own || own->generation != generation->id) subject = case_on_gpu(arena, &subject, generation->cpu);
    if (!gpu_has(generation, GPU_FLAT) && config_os(&subject.config) == OS_HSA)
      subject.config.triple = "amdgcn--";
    for (int i = 0; i < 8; i++) {
      arena_reset(&scratch);
      subject.config.selector = (Selector)(i / 4);
      subject.config.level = i % 4;
      VEC_PUSH(arena, results,
               (ConfigResult){subject.config,
                              specimen_replay(&scratch, compiler, specimen->finding, &subject, false, NULL)});
    }
  }
  arena_free(&scratch);
  return results;
}

void release_range_add(ReleaseRange *range, const char *llvm, ReplayResult result) {
  range->was_clean_before |= result == REPLAY_CLEAN && !range->first_bad;
  if (result == REPLAY_SAME)
    *range = (ReleaseRange){range->first_bad ? range->first_bad : llvm, NULL, range->was_clean_before};
  if (result == REPLAY_CLEAN && range->first_bad && !range->first_fixed) range->first_fixed = llvm;
}

const char *release_range_describe(Arena *arena, ReleaseRange range) {
  if (!range.first_bad) return "";
  return arena_printf(arena, "first bad in %s%s, %s%s", range.first_bad,
                      range.was_clean_before ? "" : " or earlier",
                      range.first_fixed ? "first fixed in " : "not fixed in any release tried",
                      range.first_fixed ? range.first_fixed : "");
}
