#include "fuzz/gen/config.h"

#include "support/text.h"

// A feature or an option, for the releases from `since` on. Inputs hold positions in these tables, so new
// rows go at their ends.
typedef struct {
  const char *text;
  int since;
  GpuSet gpus;
  int until; // the last release that has it, or 0
} Choice;

static const Choice features[] = {
    {"+enable-flat-scratch", 14, GPUS(GFX9, GFX103)},
    {"+cumode", 0, GPU_GROUP_PROCESSORS},
    {"+unaligned-access-mode", 12, GPUS_FROM(GFX8)},
    {"-unaligned-access-mode", 12, GPUS_FROM(GFX8)},
    {"-flat-for-global", 0, GPUS_ONLY(GFX7)},
    {"-promote-alloca", 0, GPUS_ALL},
    {"+real-true16", 21, GPUS(GFX11, GFX12)},
    {"-real-true16", 21, GPUS_FROM(GFX11)},
    {"+max-private-element-size-16", 0, GPUS(GFX6, GFX103)},
    {"+enable-ds128", 0, GPUS_FROM(GFX7)},
    {"-xnack", 0, GPUS(GFX9, GFX950)},
    {"+precise-memory", 19, GPUS_ALL},
};

// Each has a worker of its own, which starts cold, so they are drawn rarely.
static const Choice options[] = {
    {"-amdgpu-scalarize-global-loads=0", 0, GPUS_ALL},
    {"-amdgpu-load-store-vectorizer=0", 0, GPUS_ALL},
    {"-amdgpu-codegenprepare-widen-constant-loads", 0, GPUS_ALL},
    {"-amdgpu-codegenprepare-expand-div64", 11, GPUS_ALL},
    {"-amdgpu-early-ifcvt", 0, GPUS_ALL},
    {"-amdgpu-atomic-optimizer-strategy=DPP", 17, GPUS_FROM(GFX8)},
    {"-amdgpu-atomic-optimizer-strategy=None", 17, GPUS_ALL},
    {"-amdgpu-spill-sgpr-to-vgpr=0", 0, GPUS_ALL},
    {"-amdgpu-use-divergent-register-indexing", 0, GPUS_ALL},
    {"-amdgpu-vgpr-index-mode", 0, GPUS(GFX8, GFX950)},
    {"-amdgpu-sched-strategy=max-ilp", 20, GPUS_ALL},
    {"-amdgpu-sched-strategy=max-memory-clause", 20, GPUS_ALL},
    {"-amdgpu-sched-strategy=iterative-minreg", 21, GPUS_ALL},
    {"-amdgpu-s-branch-bits=5", 0, GPUS_ALL},
    {"-amdgpu-codegenprepare-force-break-large-phis", 17, GPUS_ALL},
    {"-amdgpu-scalar-ir-passes=0", 0, GPUS_ALL},
    {"-misched=si", 0, GPUS_ALL},
    {"-misched=gcn-iterative-minreg", 16, GPUS_ALL},
    {"-misched=gcn-iterative-ilp", 16, GPUS_ALL},
    {"-misched=gcn-iterative-max-occupancy-experimental", 16, GPUS_ALL},
    {"-amdgpu-enable-max-ilp-scheduling-strategy", 16, GPUS_ALL, 19},
    {"-amdgpu-igrouplp-exact-solver-cutoff=8", 16, GPUS_FROM(GFX908)},
    {"-amdgpu-schedule-relaxed-occupancy", 17, GPUS_ALL},
    {"-amdgpu-use-amdgpu-trackers", 20, GPUS_ALL},
    {"-amdgpu-enable-power-sched", 15, GPU_AGPRS, 19},
    {"-enable-misched=0", 0, GPUS_ALL},
    {"-enable-post-misched=0", 0, GPUS_ALL},
    {"-amdgpu-set-wave-priority", 15, GPUS_ALL},
    {"-amdgpu-lower-module-lds-strategy=table", 17, GPUS_FROM(GFX7)},
    {"-amdgpu-lower-module-lds-strategy=module", 17, GPUS_ALL},
    {"-amdgpu-mfma-vgpr-form", 22, GPU_UNIFIED_AGPRS},
    {"-amdgpu-mfma-padding-ratio=50", 15, GPU_AGPRS},
    {"-amdgpu-spill-vgpr-to-agpr=0", 11, GPU_AGPRS},
    {"-amdgpu-prealloc-sgpr-spill-vgprs", 18, GPUS_ALL},
    {"-amdgpu-loop-prefetch", 18, GPUS_FROM(GFX12)},
    {"-amdgpu-nsa-threshold=2", 16, GPUS_FROM(GFX101)},
    {"-amdgpu-function-calls=0", 11, GPUS_ALL},
    {"-enable-ipra", 0, GPUS_ALL},
    {"-regbankselect-greedy", 0, GPUS_ALL},
    {"-structurizecfg-skip-uniform-regions", 0, GPUS_ALL},
    {"-disable-promote-alloca-to-vector", 0, GPUS_ALL},
    {"-amdgpu-codegenprepare-disable-idiv-expansion", 11, GPUS_ALL},
    {"-amdgpu-codegenprepare-disable-fdiv-expansion", 17, GPUS_ALL},
    {"-amdgpu-codegenprepare-mul24=0", 11, GPUS_ALL},
    {"-amdgpu-opt-vgpr-liverange=0", 13, GPUS_ALL},
    {"-amdgpu-enable-single-use-vdst", 18, GPUS(GFX11, GFX12), 19},
    {"-early-live-intervals", 0, GPUS_ALL},
    {"-fp-contract=fast", 0, GPUS_ALL},
    {"-amdgpu-early-ifcvt -stress-early-ifcvt", 0, GPUS_ALL},
    {"-amdgpu-igrouplp-exact-solver -amdgpu-igrouplp-exact-solver-max-branches=200", 16, GPUS_FROM(GFX908)},
    {"-amdgpu-set-wave-priority -amdgpu-set-wave-priority-valu-insts-threshold=4", 16, GPUS_ALL},
    {"-amdgpu-s-branch-bits=4 -amdgpu-long-branch-factor=0", 17, GPUS_ALL},
    {"-vgpr-regalloc=basic -sgpr-regalloc=basic", 14, GPUS_ALL},
    {"-amdhsa-code-object-version=4", 15, GPUS_ALL},
    {"-amdgpu-stress-function-calls", 0, GPUS_ALL},
    {"-amdgpu-waitcnt-forcezero", 0, GPUS_UNTIL(GFX12)},
};

const size_t gen_feature_count = COUNT_OF(features), gen_option_count = COUNT_OF(options);

enum { HSA_TRIPLES = 5 };
static const char *const triples[] = {"amdgcn-amd-amdhsa",  "amdgcn-amd-amdhsa", "amdgcn-amd-amdhsa",
                                      "amdgcn-amd-amdhsa",  "amdgcn-amd-amdhsa", "amdgcn-amd-amdpal",
                                      "amdgcn-mesa-mesa3d", "amdgcn--"};

static bool gpu_is_known(const Gpu *gpu, int release) {
  return gpu_is_in_release(gpu, release) && !strstr(gpu->name, "generic");
}

static const Gpu *usual_gpu(int release, unsigned number, unsigned generations) {
  for (;; number++) {
    const Gpu *gpu = gpu_find(gpu_generations[number % generations].cpu);
    if (gpu_is_known(gpu, release)) return gpu;
  }
}

static const char *choose_cpu(const Scope *scope, const InputHeader *header) {
  uint8_t byte = header->gpu;
  const Gpu *named = byte < input_version(header)->gpus && gpu_is_known(&gpu_table[byte], scope->release)
                         ? &gpu_table[byte]
                         : usual_gpu(scope->release, byte, input_version(header)->generations);
  FOR_EACH (cpu, scope->cpus)
    if (scope_gpu(*cpu) == named) return *cpu;
  return scope->cpus.count ? scope->cpus.at[byte % scope->cpus.count] : named->name;
}

// `wish` if the mask allows it, else the next that it does.
static unsigned allowed(unsigned mask, unsigned wish, unsigned count) {
  while (mask && !(mask >> wish % count & 1)) wish++;
  return wish % count;
}

static const char *choice_for(const Choice *choices, size_t count, size_t index, int release,
                              const char *cpu) {
  return index < count && release >= choices[index].since &&
                 (!choices[index].until || release <= choices[index].until) &&
                 gpu_named_has(cpu, choices[index].gpus)
             ? choices[index].text
             : NULL;
}

static void add_feature(Arena *arena, Config *config, const char *feature) {
  if (feature && !config_feature(config->features, feature + 1)) config_add_feature(arena, config, feature);
}

enum { CHECK_DAG_ARGUMENTS = 0x03, CHECK_VERIFIER = 0x3c };

static bool lowers_arguments_in_dag(const InputHeader *header) {
  return (header->checks & CHECK_DAG_ARGUMENTS) == CHECK_DAG_ARGUMENTS;
}
static unsigned sample_number(const InputHeader *header) {
  return header->seed[0] ^ header->seed[1] ^ header->seed[2];
}
bool gen_checks_chains(const InputHeader *header) {
  return sample_number(header) % (lowers_arguments_in_dag(header) ? 4 : 64) == 1;
}
bool gen_checks_object(const InputHeader *header) { return sample_number(header) % 128 == 2; }

Config gen_config(Arena *arena, const Scope *scope, const InputHeader *header) {
  Config config = {.triple = triples[header->triple % COUNT_OF(triples)],
                   .features = "",
                   .level = (int)allowed(scope->levels, header->level, 4),
                   .selector = allowed(scope->selectors, header->selector, 2)};
  config_set_cpu(arena, &config, choose_cpu(scope, header));
  if (gpu_named_has(config.cpu, ~GPU_FLAT) && config_os(&config) == OS_HSA)
    config.triple = triples[COUNT_OF(triples) - 1 - header->triple % 3];
  if (gpu_named_has(config.cpu, GPU_WAVE32 & GPU_WAVE64) && header->wave_size % 4 == 3)
    add_feature(arena, &config, "+wavefrontsize64");
  add_feature(arena, &config,
              choice_for(features, input_version(header)->features, header->feature - 1u, scope->release,
                         config.cpu));
  if (gpu_named_has(config.cpu, GPU_SPLIT_GROUPS) && header->wave_size % 8 == 7)
    add_feature(arena, &config, "+tgsplit");
  const char *option =
      choice_for(options, input_version(header)->options, header->option - 1u, scope->release, config.cpu);
  config.options = text_split(arena, option ?: "", " ");
  if (lowers_arguments_in_dag(header)) VEC_PUSH(arena, config.options, "-amdgpu-ir-lower-kernel-arguments=0");
  if ((header->checks & CHECK_VERIFIER) == CHECK_VERIFIER)
    VEC_PUSH(arena, config.options, "-verify-machineinstrs");
  scope_add_llc_options(arena, scope, &config);
  return config;
}

InputHeader gen_header_for(const Config *config) {
  const Gpu *gpu = gpu_find(config->cpu);
  if (!gpu || str_after(gpu->name, "generic"))
    gpu = gpu_find(gpu_generations[gpu ? gpu->generation : GFX9].cpu);
  InputHeader header = {.magic = {'g', 'c', 'n'},
                        .version = INPUT_VERSION,
                        .gpu = (uint8_t)(gpu - gpu_table),
                        .level = (uint8_t)config->level,
                        .selector = config->selector,
                        .wave_size = config_feature(config->features, "wavefrontsize64") > 0 ? 3 : 0};
  while (config_os(&(Config){.triple = triples[header.triple]}) != config_os(config)) header.triple++;
  return header;
}

static const Gpu *draw_gpu(const Scope *scope, Rng *rng) {
  const Gpu *gpu = scope->cpus.count ? scope_gpu(scope->cpus.at[rng_below(rng, scope->cpus.count)]) : NULL;
  while (!gpu || (!scope->cpus.count && !gpu_is_known(gpu, scope->release)))
    gpu = gpu_find(gpu_generations[rng_below(rng, GENERATION_COUNT)].cpu);
  // The members of a generation differ in a few features and errata. Each starts a target machine cold.
  for (int tries = !scope->cpus.count && rng_one_in(rng, 8) ? 32 : 0; tries--;) {
    const Gpu *sibling = &gpu_table[rng_below(rng, gpu_count)];
    if (sibling->generation == gpu->generation && str_after(sibling->name, "gfx") &&
        gpu_is_known(sibling, scope->release))
      return sibling;
  }
  return gpu;
}

// As users' toolchains call LLVM, where the scope leaves the choice.
static void make_mainstream(const Scope *scope, Rng *rng, InputHeader *header) {
  // An old release may know none of them.
  for (int tries = 0;
       tries < 50 && !scope->cpus.count && !gpu_has(gpu_generation(&gpu_table[header->gpu]), GPU_MAINSTREAM);
       tries++)
    header->gpu = (uint8_t)(draw_gpu(scope, rng) - gpu_table);
  header->level = (uint8_t)(allowed(scope->levels, 2 + rng_below(rng, 2), 4) | LEVEL_MAINSTREAM);
  if (rng_one_in(rng, 4)) header->level |= LEVEL_OPTIMIZES;
  header->selector = (uint8_t)allowed(scope->selectors, SELECTOR_DAG, 2);
  header->triple = header->feature = header->option = 0;
  header->wave_size = rng_one_in(rng, 8) ? 3 : 0;
  header->checks &= (uint8_t)~CHECK_DAG_ARGUMENTS;
}

static InputHeader draw_header(const Scope *scope, Rng *rng, bool is_mainstream) {
  static const uint8_t levels[] = {0, 1, 2, 2, 2, 2, 3, 3};
  InputHeader header = {.magic = {'g', 'c', 'n'}, .version = INPUT_VERSION};
  for (size_t at = offsetof(InputHeader, triple); at < sizeof header; at++)
    ((uint8_t *)&header)[at] = (uint8_t)rng_next(rng);
  // The choices are written as they resolve, so that an input means the same outside its campaign.
  header.gpu = (uint8_t)(draw_gpu(scope, rng) - gpu_table);
  header.level = (uint8_t)allowed(scope->levels, RNG_PICK(rng, levels), 4);
  header.selector = (uint8_t)allowed(scope->selectors, rng_one_in(rng, 3), 2);
  // Most users compile for HSA, and what the other triples change is soon reached.
  if (rng_one_in(rng, 2)) header.triple = (uint8_t)rng_below(rng, HSA_TRIPLES);
  header.feature = rng_one_in(rng, 6) ? (uint8_t)(1 + rng_below(rng, COUNT_OF(features))) : 0;
  header.option = rng_one_in(rng, 8) ? (uint8_t)(1 + rng_below(rng, COUNT_OF(options))) : 0;
  if (is_mainstream)
    make_mainstream(scope, rng, &header);
  else
    header.level |= rng_one_in(rng, 6) ? LEVEL_SURVEYS : 0;
  header.level |= rng_one_in(rng, 8) ? LEVEL_ROWS : 0;
  header.level |= !is_mainstream && rng_one_in(rng, 24) ? LEVEL_SHUFFLES : 0;
  return header;
}

InputHeader gen_random_header(const Scope *scope, Rng *rng) {
  return draw_header(scope, rng, scope->is_mainstream || rng_one_in(rng, 2));
}

void gen_mutate_header(const Scope *scope, Rng *rng, InputHeader *header) {
  InputHeader drawn = draw_header(scope, rng, scope->is_mainstream || input_has(header, LEVEL_MAINSTREAM));
  // The first version's level has no flags.
  if (header->version < 2) header->level %= 4;

  size_t at =
      offsetof(InputHeader, gpu) + rng_below(rng, offsetof(InputHeader, seed) - offsetof(InputHeader, gpu));
  if (rng_one_in(rng, 2)) ((uint8_t *)header)[at] = ((uint8_t *)&drawn)[at];
  if (rng_one_in(rng, 4)) header->gpu = drawn.gpu;
  // What slows a case down is not passed on to all of its descendants.
  if (rng_one_in(rng, 2)) header->option = drawn.option;
  header->level = (uint8_t)((header->level & ~LEVEL_SHUFFLES) | (drawn.level & LEVEL_SHUFFLES));
  header->checks = (uint8_t)((header->checks & ~CHECK_VERIFIER) | (drawn.checks & CHECK_VERIFIER));
  memcpy(header->seed, drawn.seed, sizeof drawn.seed);
  memcpy(header, &drawn, offsetof(InputHeader, body));
}
