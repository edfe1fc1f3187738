#include "triage/cause/reach.h"

#include "backend/options.h"
#include "oracle/ir/ir.h"
#include "triage/reduce/merits.h"

// What a bug needs that HIP, OpenCL and Triton do not give it, weighed by how few people have that.
enum { UNUSUAL = 1, RARE = 2 };

static const char usual_triple[] = "amdgcn-amd-amdhsa";
static const GenerationId current[] = {GFX942, GFX90A, GFX11, GFX12, GFX950, GFX103};

typedef struct {
  Arena *arena;
  Compiler *compiler;
  const Finding *finding;
  Case subject; // the nearest so far
  StringList needs;
  unsigned distance;
} Approach;

static bool try_move(Approach *approach, Case moved) {
  Arena scratch = {0};
  bool shows = specimen_shows(&scratch, approach->compiler, approach->finding, &moved);
  arena_free(&scratch);
  if (shows) approach->subject = moved;
  return shows;
}

static void need(Approach *approach, unsigned weight, const char *what) {
  if (str_index(what, approach->needs.at, approach->needs.count) >= 0) return;
  VEC_PUSH(approach->arena, approach->needs, what);
  approach->distance += weight;
}

static void move_selector(Approach *approach) {
  Case moved = approach->subject;
  moved.config.selector = SELECTOR_DAG;
  if (approach->subject.config.selector != SELECTOR_DAG && !try_move(approach, moved))
    need(approach, RARE, "GlobalISel");
}

static void move_gpu(Approach *approach) {
  const Gpu *own = gpu_find(approach->subject.config.cpu);
  if (own && gpu_has(gpu_generation(own), GPU_MAINSTREAM)) return;
  FOR_ARRAY (id, current) {
    const char *cpu = gpu_generations[*id].cpu;
    if (gpu_is_in_release(gpu_find(cpu), compiler_info(approach->compiler)->major) &&
        try_move(approach, case_on_gpu(approach->arena, &approach->subject, cpu)))
      return;
  }
  need(approach, own && own->generation >= GFX9 ? UNUSUAL : RARE, approach->subject.config.cpu);
}

static void move_level(Approach *approach) {
  Case moved = approach->subject;
  for (moved.config.level = 2; moved.config.level <= 3 && approach->subject.config.level < 2;
       moved.config.level++)
    try_move(approach, moved);
  if (approach->subject.config.level < 2)
    need(approach, UNUSUAL, arena_printf(approach->arena, "-O%d", approach->subject.config.level));
}

static void move_system(Approach *approach) {
  Case moved = approach->subject;
  moved.config.triple = usual_triple;
  if (config_os(&approach->subject.config) != OS_HSA && gpu_named_has(moved.config.cpu, GPU_FLAT) &&
      !try_move(approach, moved))
    need(approach, UNUSUAL, approach->subject.config.triple);
}

// The reducer has dropped all that it could. The verifier only looks, and these features are a target id's.
static void note_options(Approach *approach) {
  const Config *config = &approach->subject.config;
  StringList features = text_split(approach->arena, config->features, ",");
  FOR_EACH (option, config->options)
    if (!str_equal(*option, "-verify-machineinstrs") && !options_are_users(*option))
      need(approach, UNUSUAL, *option);
  FOR_EACH (feature, features)
    if (!str_in_list(*feature + 1, "xnack sramecc wavefrontsize64")) need(approach, UNUSUAL, *feature);
}

static void note_type(Approach *approach, const IrType *type) {
  const IrType *scalar = ir_scalar_type(type);
  if (scalar->kind == TYPE_INT &&
      (scalar->bits & (scalar->bits - 1) || (scalar->bits > 1 && scalar->bits < 8)))
    need(approach, UNUSUAL, "odd-sized integers");
}

static void note_program(Approach *approach) {
  const IrModule *module = ir_parse(approach->arena, approach->subject.text);
  FOR_EACH (entry, module->functions) {
    const IrFunction *function = *entry;
    if (function->convention == CONVENTION_GFX || function->convention == CONVENTION_SHADER)
      need(approach, UNUSUAL, "a graphics convention");
    FOR_EACH (parameter, function->parameters) {
      note_type(approach, parameter->value.type);
      if (function->convention == CONVENTION_C && parameter->attributes.flags & IR_INREG)
        need(approach, UNUSUAL, "inreg");
    }
    FOR_EACH (block, function->blocks)
      FOR_EACH (instr, (*block)->instrs) note_type(approach, instr->type);
  }
}

static void note_optimizer(Approach *approach) {
  if (merit_replay_optimized(approach->arena, approach->compiler, approach->finding, &approach->subject) ==
      REPLAY_CLEAN)
    need(approach, UNUSUAL, "unoptimised IR");
}

const Finding *reach_assess(Arena *arena, Compiler *compiler, const Specimen *reduced) {
  static void (*const steps[])(Approach *) = {move_selector, move_gpu,     move_level,    move_system,
                                              note_options,  note_program, note_optimizer};
  Approach approach = {arena, compiler, reduced->finding, reduced->subject};
  Finding *finding = arena_copy(arena, reduced->finding, sizeof *finding);
  // Each try of a hang would take its whole time limit.
  if (reduced->subject.format != FORMAT_IR || finding->kind == KIND_HANG) return finding;
  FOR_ARRAY (step, steps) (*step)(&approach);
  finding->distance = approach.distance;
  finding->severity =
      MIN(finding->severity + (approach.distance > 0) + (approach.distance > RARE), (unsigned)SEVERITY_LOW);
  finding->reach = approach.distance
                       ? arena_printf(arena, "needs %s", text_join(arena, approach.needs, ", "))
                       : arena_printf(arena, "ordinary code on %s at -O%d", approach.subject.config.cpu,
                                      approach.subject.config.level);
  return finding;
}

Spread reach_spread(Compiler *compiler, const Specimen *reduced) {
  static const GenerationId tried[] = {GFX90A, GFX950, GFX103, GFX11, GFX12, GFX1250};
  Spread spread = {0};
  Arena arena = {0};
  FOR_ARRAY (id, tried) {
    const char *cpu = gpu_generations[*id].cpu;
    if (!gpu_is_in_release(gpu_find(cpu), compiler_info(compiler)->major)) continue;
    arena_reset(&arena);
    Case moved = case_on_gpu(&arena, &reduced->subject, cpu);
    ReplayResult result = specimen_replay(&arena, compiler, reduced->finding, &moved, false, NULL);
    spread.affected |= (unsigned)(result == REPLAY_SAME) << *id;
    spread.clean |= (unsigned)(result == REPLAY_CLEAN) << *id;
  }
  arena_free(&arena);
  return spread;
}
