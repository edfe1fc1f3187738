#include "triage/reduce/reduce.h"

#include "backend/options.h"
#include "support/hash.h"
#include "support/process.h"
#include "triage/reduce/merits.h"
#include "triage/reduce/shrink.h"

bool time_is_up(TimeLimit limit) { return (limit.stop && *limit.stop) || process_clock() >= limit.deadline; }

typedef struct {
  Compiler *compiler;
  TimeLimit limit;
  const Finding *original;
  Arena lasting, kept, scratch; // `kept` holds only the best specimen
  Specimen best;
  Map tried;
  const char *caller;      // if it is set, the bug has to show in this function
  bool survives_optimizer; // and so must every smaller case
} Reducer;

static bool survives_optimizer(Reducer *reducer, const Case *subject) {
  return merit_replay_optimized(&reducer->scratch, reducer->compiler, reducer->original, subject) ==
         REPLAY_SAME;
}

// A smaller case may break no further rule, which would outlive the fix, and may lose no merit.
static bool is_as_good(Reducer *reducer, const Specimen *shown) {
  const Specimen *best = &reducer->best;
  if (shown->other_rules & ~best->other_rules) return false;
  if (str_equal(shown->subject.text, best->subject.text) && shown->subject.seed == best->subject.seed)
    return true;
  return (merit_is_visible(shown->finding) || !merit_is_visible(best->finding)) &&
         (!reducer->survives_optimizer || survives_optimizer(reducer, &shown->subject));
}

static bool try_case(Reducer *reducer, Case candidate) {
  Arena *scratch = &reducer->scratch;
  candidate.size = strlen(candidate.text);
  uint64_t hash = hash_string(case_serialize(scratch, &candidate));
  if (time_is_up(reducer->limit) || map_get(&reducer->tried, (const char *)&hash, sizeof hash)) return false;
  map_put(&reducer->lasting, &reducer->tried, arena_copy(&reducer->lasting, &hash, sizeof hash), sizeof hash,
          reducer);
  Specimen shown;
  if (specimen_replay_with(scratch, reducer->compiler, reducer->original, &candidate,
                           (ReplayOptions){.function = reducer->caller, .only_asks_if_same = true},
                           &shown) != REPLAY_SAME ||
      !is_as_good(reducer, &shown))
    return false;
  Arena old = reducer->kept;
  reducer->kept = (Arena){0};
  reducer->best = specimen_copy(&reducer->kept, &shown);
  arena_free(&old);
  return true;
}

static bool try_text(Reducer *reducer, const char *text) {
  Case candidate = reducer->best.subject;
  candidate.text = text;
  return try_case(reducer, candidate);
}

// ---- The program --------------------------------------------------------------------------------------

static StringList function_names(Arena *arena, const char *text) {
  const IrModule *module = ir_parse(arena, text);
  StringList names = {0};
  FOR_EACH (function, module->functions) VEC_PUSH(arena, names, (*function)->name);
  return names;
}

// An internal function goes with its last call. Some releases crash on one that is left behind.
static StringList entry_points(Arena *arena, const char *text, const char *at_fault) {
  const IrModule *module = ir_parse(arena, text);
  StringList names = {0};
  FOR_EACH (function, module->functions)
    if (!(*function)->is_internal || !*at_fault || str_equal((*function)->name, at_fault))
      VEC_PUSH(arena, names, (*function)->name);
  return names;
}

static bool try_only(Reducer *reducer, const char *function) {
  return try_text(
      reducer, edit_keep_only(&reducer->scratch, reducer->best.subject.text, (StringList){&function, 1, 1}));
}

static void drop_functions(Reducer *reducer) {
  if (*reducer->best.finding->function) try_only(reducer, reducer->best.finding->function);
  StringList names = function_names(&reducer->lasting, reducer->best.subject.text);
  FOR_EACH (name, names)
    if (names.count > 1 && !str_equal(*name, reducer->best.finding->function) && try_only(reducer, *name))
      return;
}

static size_t weight_of(Arena *arena, const IrModule *module, const char *text) {
  return ir_count_instructions(module) * 1000 + shrink_odd_widths(arena, text).count * 100 + strlen(text);
}

static const IrFunction *kernel_named(const IrModule *module, const char *name) {
  FOR_EACH (function, module->functions)
    if ((*function)->convention == CONVENTION_KERNEL && str_equal((*function)->name, name)) return *function;
  return NULL;
}

// A launch holds for a kernel only, and gives its arguments by their positions.
static bool keeps_launch(Arena *arena, const Specimen *best, const IrModule *before, const IrModule *after) {
  const CaseLaunch *launch = best->subject.launch;
  const IrFunction *old = launch ? kernel_named(before, best->finding->function) : NULL,
                   *new = old ? kernel_named(after, old->name) : NULL;
  if (!new) return !old;
  FOR_EACH (argument, launch->arguments) {
    size_t i = argument->position;
    if (i >= MIN(old->parameters.count, new->parameters.count) ||
        !str_equal(span_text(arena, old->parameters.at[i].text),
                   span_text(arena, new->parameters.at[i].text)))
      return false;
  }
  return true;
}

static bool apply_everywhere(Reducer *reducer, const Shrinker *shrinker) {
  Arena *scratch = &reducer->scratch;
  bool progressed = false;
  for (size_t index = 0; !time_is_up(reducer->limit);) {
    arena_reset(scratch);
    IrEditor editor = edit_start(scratch, reducer->best.subject.text);
    size_t weight = weight_of(scratch, editor.module, editor.text);
    // One parse serves until a candidate is made.
    for (; !editor.edits.count; index++)
      if (!(*shrinker)(&editor, index)) return progressed;
    const char *text = edit_sweep_code(scratch, edit_finish(&editor));
    text = edit_keep_only(scratch, text, entry_points(scratch, text, reducer->best.finding->function));
    const IrModule *module = ir_parse(scratch, text);
    if (weight_of(scratch, module, text) >= weight ||
        (rule_has(reducer->original->rule, ABOUT_VALUES) && !merit_loops_end(module) &&
         merit_loops_end(editor.module)) ||
        !keeps_launch(scratch, &reducer->best, editor.module, module) || !try_text(reducer, text))
      continue;
    progressed = true;
    index -= 1 + (index - 1) % SHRINK_VARIANTS;
  }
  return progressed;
}

// ---- The configuration and the data -------------------------------------------------------------------

static bool try_config(Reducer *reducer, Config config) {
  Case candidate = reducer->best.subject;
  candidate.config = config;
  return try_case(reducer, candidate);
}

static void simplify_config(Reducer *reducer) {
  static const char usual_triple[] = "amdgcn-amd-amdhsa";
  Arena *arena = &reducer->lasting;
  const Config *best = &reducer->best.subject.config;
  for (size_t i = best->options.count; i--;) {
    Config config = *best;
    if (options_are_users(best->options.at[i])) continue;
    config_remove_option(
        arena, &config, arena_strndup(arena, best->options.at[i] + 1, strcspn(best->options.at[i] + 1, "=")));
    if (try_config(reducer, config)) i = MIN(i, best->options.count);
  }
  for (size_t i = text_split(arena, best->features, ",").count; i--;) {
    Config config = *best;
    StringList features = text_split(arena, best->features, ",");
    features.at[i] = features.at[--features.count];
    config.features = text_join(arena, features, ",");
    try_config(reducer, config);
  }
  // At one level, the hits of one bug blame one pass.
  Config config = *best;
  config.level = 2;
  try_config(reducer, config);
  config = *best;
  config.triple = usual_triple;
  if (reducer->best.subject.format == FORMAT_IR && gpu_named_has(config.cpu, GPU_FLAT) &&
      !strstr(reducer->best.subject.text, "amdgpu_gfx"))
    try_config(reducer, config);
}

// Some releases have a bug that nearly every listing of one GPU shows, and the case would outlive its own
// fix.
static void escape_other_bugs(Reducer *reducer) {
  // This matters most for a case that there was no time to finish.
  TimeLimit limit = reducer->limit;
  reducer->limit.deadline += 1;
  for (GenerationId id = GENERATION_COUNT; id-- && reducer->best.other_rules;) {
    const char *cpu = gpu_generations[id].cpu;
    arena_reset(&reducer->scratch);
    Case moved = case_on_gpu(&reducer->scratch, &reducer->best.subject, cpu);
    uint64_t others = reducer->best.other_rules;
    reducer->best.other_rules = 0;
    if (!gpu_is_in_release(gpu_find(cpu), compiler_info(reducer->compiler)->major) ||
        !gpu_named_has(cpu, GPU_MAINSTREAM) || !try_case(reducer, moved))
      reducer->best.other_rules = others;
  }
  reducer->limit = limit;
}

static void try_launch(Reducer *reducer, CaseLaunch launch) {
  Case candidate = reducer->best.subject;
  candidate.launch = case_launch_is_empty(&launch) ? NULL : &launch;
  arena_reset(&reducer->scratch);
  try_case(reducer, candidate);
}

// Every try runs the whole grid, and a case holds its buffers whole. The user's numbers stay.
static void simplify_launch(Reducer *reducer) {
  const CaseLaunch *const *best = &reducer->best.subject.launch;
  for (unsigned axis = 3; *best && axis--;) {
    for (unsigned size = 1; size < (*best)->grid[axis]; size *= 2) {
      CaseLaunch smaller = **best;
      smaller.grid[axis] = size;
      try_launch(reducer, smaller);
    }
  }
  for (size_t i = *best ? (*best)->arguments.count : 0; *best && i--;) {
    CaseLaunch fewer = *case_launch_copy(&reducer->lasting, *best);
    if (fewer.arguments.at[i].number) continue;
    memmove(fewer.arguments.at + i, fewer.arguments.at + i + 1,
            (--fewer.arguments.count - i) * sizeof *fewer.arguments.at);
    try_launch(reducer, fewer);
  }
}

// Above all, the data should show where things first go wrong.
static size_t data_weight(const Finding *finding) {
  enum { UNEXPLAINED = 1 << 16 };
  return (finding_wakes_lanes(finding) ? 0 : UNEXPLAINED) + strlen(finding->inputs) +
         strlen(finding->expected) + finding->data_set;
}

// Looks for the seed with which the plainest numbers show the bug. This needs no compilation.
static void simplify_data(Reducer *reducer) {
  enum { SEEDS = 24 };
  Case candidate = reducer->best.subject;
  uint64_t best_seed = candidate.seed;
  size_t least = data_weight(reducer->best.finding) + 1;
  for (candidate.seed = 1; candidate.seed <= SEEDS && !time_is_up(reducer->limit) && *reducer->best.listing;
       candidate.seed++) {
    arena_reset(&reducer->scratch);
    const Verdict *verdict = judge_listing(&reducer->scratch, &candidate, reducer->best.listing,
                                           compiler_info(reducer->compiler)->major,
                                           (JudgeOptions){.data_sets = JUDGE_QUICK_DATA_SETS});
    FOR_EACH (finding, verdict->findings)
      if (findings_match(reducer->original, *finding) && data_weight(*finding) < least)
        least = data_weight(*finding), best_seed = candidate.seed;
  }
  candidate.seed = best_seed;
  try_case(reducer, candidate);
}

static void shrink(Reducer *reducer) {
  drop_functions(reducer);
  // This tells which other rules are broken.
  if (!kind_is_failure(reducer->original->kind)) try_case(reducer, reducer->best.subject);
  simplify_launch(reducer);
  simplify_config(reducer);
  reducer->survives_optimizer =
      reducer->original->kind != KIND_HANG && survives_optimizer(reducer, &reducer->best.subject);

  for (bool progressed = true; progressed;) {
    progressed = false;
    for (const Shrinker *shrinker = shrinkers; *shrinker; shrinker++)
      progressed |= apply_everywhere(reducer, shrinker);
    drop_functions(reducer);
  }
  simplify_launch(reducer);
  simplify_config(reducer);
  if (!kind_is_failure(reducer->original->kind)) escape_other_bugs(reducer);
  simplify_data(reducer);
}

// The first function that calls the best case's, in `whole`, and shows the bug too. It becomes the best case.
static bool go_back_to_caller(Reducer *reducer, const Specimen *whole) {
  Arena *arena = &reducer->lasting;
  const char *callee = arena_strdup(arena, reducer->best.finding->function),
             *call = arena_printf(arena, "@%s(", callee);
  StringList names = function_names(arena, whole->subject.text);
  reducer->survives_optimizer = false;
  reducer->best.other_rules = UINT64_MAX;
  FOR_EACH (name, names) {
    Case candidate = whole->subject;
    candidate.text = edit_keep_only(arena, candidate.text, (StringList){name, 1, 1});
    reducer->caller = *name;
    reducer->tried = (Map){0};
    if (!str_equal(*name, callee) && strstr(candidate.text, call) && try_case(reducer, candidate))
      return true;
  }
  return false;
}

static void shrink_to_convince(Reducer *reducer) {
  Specimen whole = reducer->best;
  shrink(reducer);
  if (merit_wants_caller(&reducer->lasting, &reducer->best) && go_back_to_caller(reducer, &whole))
    shrink(reducer);
}

static void run_reducer(Arena *arena, Compiler *compiler, Specimen *specimen, TimeLimit limit,
                        void (*work)(Reducer *)) {
  Reducer reducer = {.compiler = compiler, .limit = limit, .original = specimen->finding, .best = *specimen};
  reducer.best.other_rules = UINT64_MAX;
  if (specimen->subject.format == FORMAT_MIR) {
    simplify_config(&reducer);
  } else {
    reducer.best.subject.text = edit_normalise(&reducer.lasting, specimen->subject.text);
    work(&reducer);
  }
  if (reducer.kept.block) *specimen = specimen_copy(arena, &reducer.best);
  arena_free(&reducer.lasting);
  arena_free(&reducer.kept);
  arena_free(&reducer.scratch);
}

bool reduce_specimen(Arena *arena, Compiler *compiler, Specimen *specimen, TimeLimit limit) {
  run_reducer(arena, compiler, specimen, limit, shrink_to_convince);
  return !time_is_up(limit);
}

void reduce_to_function(Arena *arena, Compiler *compiler, Specimen *specimen) {
  run_reducer(arena, compiler, specimen, (TimeLimit){process_clock() + COMPILE_DEFAULT_SECONDS, NULL},
              drop_functions);
}
