#include "oracle/target/target.h"

Target target_for(const Config *config, int release, const IrFunction *function) {
  const char *cpu = ir_attribute(function, "target-cpu"),
             *features = ir_attribute(function, "target-features");
  Target target = {.cpu = cpu ? cpu : config->cpu,
                   .release = release,
                   .os = config_os(config),
                   .selector = config->selector};
  const char *abort_mode = config_option(config, "global-isel-abort");
  target.may_fall_back = config->selector == SELECTOR_GLOBAL && abort_mode && !str_equal(abort_mode, "1");
  features = features ? features : config->features;
  const Gpu *gpu = gpu_find(target.cpu);
  if (!gpu) return target;
  target.generation = gpu_generation(gpu);
  target.wave_size = config_wave_size(target.generation, features);
  // From LLVM 23 on this is the module's to say.
  target.lacks_ecc = (config_feature(features, "sramecc") ?: config_feature(config->features, "sramecc")) < 0;
  target.has_flat_scratch =
      target_has(&target, GPU_ARCHITECTED_SCRATCH) || (target_has(&target, GPU_SCRATCH_INSTRUCTIONS) &&
                                                       (config_feature(features, "enable-flat-scratch") > 0 ||
                                                        config_option(config, "amdgpu-enable-flat-scratch")));
  target.group_spans_caches = target_has(&target, GPU_GROUP_PROCESSORS)
                                  ? config_feature(features, "cumode") <= 0
                                  : config_feature(features, "tgsplit") > 0;
  return target;
}
