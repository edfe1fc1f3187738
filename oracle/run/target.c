#include "oracle/run/target.h"

Target target_for(Arena *arena, const Config *config, int release, const IrFunction *function) {
  const char *cpu = ir_function_attribute(arena, function, "target-cpu"),
             *features = ir_function_attribute(arena, function, "target-features");
  Target target = {.cpu = cpu ? cpu : config->cpu,
                   .release = release,
                   .os = config_os(config),
                   .selector = config->selector};
  features = features ? features : config->features;
  const Gpu *gpu = gpu_find(target.cpu);
  if (!gpu) return target;
  target.generation = gpu_generation(gpu);
  int major = target.generation->major;
  target.wave_size = major < 10 || config_feature(features, "wavefrontsize64") > 0 ? 64 : 32;
  target.has_flat_scratch = target_has(&target, GPU_ARCHITECTED_SCRATCH) ||
                            (major >= 9 && (config_feature(features, "enable-flat-scratch") > 0 ||
                                            config_option(config, "amdgpu-enable-flat-scratch")));
  target.group_spans_caches =
      major >= 10 ? config_feature(features, "cumode") <= 0 : config_feature(features, "tgsplit") > 0;
  return target;
}
