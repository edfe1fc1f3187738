#include "fuzz/gen/config.h"

#include "fuzz/gen/choices.h"
#include "support/text.h"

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
  add_feature(arena, &config, choice_text(choice_of_feature(header), scope->release, config.cpu));
  if (gpu_named_has(config.cpu, GPU_SPLIT_GROUPS) && header->wave_size % 8 == 7)
    add_feature(arena, &config, "+tgsplit");
  const char *option = choice_text(choice_of_option(header), scope->release, config.cpu);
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

// Or a choice that few GPUs have would hardly ever be tried.
static void find_gpu_for(const Choice *choice, const Scope *scope, Rng *rng, InputHeader *header) {
  for (int tries = 32; choice && tries-- && !gpu_has(gpu_generation(&gpu_table[header->gpu]), choice->gpus);)
    header->gpu = (uint8_t)(draw_gpu(scope, rng) - gpu_table);
}

static void make_unusual(const Scope *scope, Rng *rng, InputHeader *header) {
  header->feature = rng_one_in(rng, 6) ? (uint8_t)(1 + rng_below(rng, gen_feature_count)) : 0;
  header->option = rng_one_in(rng, 4) ? (uint8_t)(1 + rng_below(rng, gen_option_count)) : 0;
  find_gpu_for(choice_of_option(header) ?: choice_of_feature(header), scope, rng, header);
  if (rng_one_in(rng, 24)) header->level |= LEVEL_SHUFFLES;
  if (!rng_one_in(rng, 4)) return;
  // Most intrinsics are for graphics, and each selector has its own code for each.
  header->level |= LEVEL_SURVEYS;
  header->selector = (uint8_t)allowed(scope->selectors, rng_one_in(rng, 2), 2);
  if (rng_one_in(rng, 3))
    header->triple = (uint8_t)(HSA_TRIPLES + rng_below(rng, COUNT_OF(triples) - HSA_TRIPLES));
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
  if (is_mainstream)
    make_mainstream(scope, rng, &header);
  else
    make_unusual(scope, rng, &header);
  header.level |= rng_one_in(rng, 8) ? LEVEL_ROWS : 0;
  if (rng_one_in(rng, header.selector == SELECTOR_DAG ? 8 : 32) && !(header.level & LEVEL_SHUFFLES))
    header.level |= LEVEL_DEBUGS;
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
