#include "backend/config.h"

#include "support/text.h"

#include <ctype.h>

const char *const selector_names[2] = {[SELECTOR_DAG] = "dag", [SELECTOR_GLOBAL] = "global"};

void config_add_feature(Arena *arena, Config *config, const char *feature) {
  config->features = arena_printf(arena, "%s%s%s", config->features, *config->features ? "," : "", feature);
}

const char *config_llc_features(Arena *arena, const Config *config) {
  if (!config->features_in_module) return config->features;
  StringList all = text_split(arena, config->features, ","), given = {0};
  FOR_EACH (feature, all)
    if (!str_in_list(*feature + strspn(*feature, "+-"), config->features_in_module))
      VEC_PUSH(arena, given, *feature);
  return text_join(arena, given, ",");
}

void config_set_cpu(Arena *arena, Config *config, const char *target_id) {
  char *lower = arena_strdup(arena, target_id);
  for (char *c = lower; *c; c++) *c = (char)tolower((unsigned char)*c);
  StringList parts = text_split(arena, lower, ":");
  config->cpu = parts.count ? parts.at[0] : "";
  for (size_t i = 1; i < parts.count; i++) {
    int length = (int)strlen(parts.at[i]) - 1;
    config->features = arena_printf(arena, "%s%s%c%.*s", config->features, *config->features ? "," : "",
                                    parts.at[i][length], length, parts.at[i]);
  }
}

StringList config_arguments(Arena *arena, const Config *config) {
  StringList words = {0};
  VEC_PUSH(arena, words, arena_printf(arena, "-mtriple=%s", config->triple));
  VEC_PUSH(arena, words, arena_printf(arena, "-mcpu=%s", config->cpu));
  const char *features = config_llc_features(arena, config);
  if (*features) VEC_PUSH(arena, words, arena_printf(arena, "-mattr=%s", features));
  VEC_PUSH(arena, words, arena_printf(arena, "-O%d", config->level));
  if (config->selector == SELECTOR_GLOBAL) VEC_PUSH(arena, words, "-global-isel");
  FOR_EACH (option, config->options) VEC_PUSH(arena, words, *option);
  return words;
}

const char *config_command(Arena *arena, const Config *config) {
  Text command = {.arena = arena};
  text_add(&command, "llc");
  StringList words = config_arguments(arena, config);
  FOR_EACH (word, words) {
    text_add(&command, " ");
    text_add_shell_word(&command, *word);
  }
  return text_string(&command);
}

void config_add_option(Arena *arena, Config *config, const char *option) {
  config->options.capacity = config->options.count;
  VEC_PUSH(arena, config->options, option);
}

static const char *option_value(const char *option, const char *name) {
  const char *rest = str_after(option + 1, name);
  return !rest || (*rest && *rest != '=') ? NULL : rest + (*rest != 0);
}

void config_remove_option(Arena *arena, Config *config, const char *name) {
  StringList kept = {0};
  FOR_EACH (option, config->options)
    if (!option_value(*option, name)) VEC_PUSH(arena, kept, *option);
  config->options = kept;
}

const char *config_option(const Config *config, const char *name) {
  const char *value = NULL;
  FOR_EACH (option, config->options)
    if (option_value(*option, name)) value = option_value(*option, name);
  return value;
}

int config_feature(const char *features, const char *name) {
  int state = 0;
  for (const char *at = features; *at; at += strspn(at, ",")) {
    size_t length = strcspn(at, ",");
    bool has_sign = *at == '+' || *at == '-';
    if (length - has_sign == strlen(name) && str_after(at + has_sign, name)) state = *at == '-' ? -1 : 1;
    at += length;
  }
  return state;
}

unsigned config_wave_size(const Generation *generation, const char *features) {
  bool is_wide = gpu_has(generation, GPU_WAVE64) && config_feature(features, "wavefrontsize64") > 0;
  return gpu_has(generation, GPU_WAVE32) && !is_wide ? 32 : 64;
}

TargetOs config_os(const Config *config) {
  static const char *const names[] = {[OS_HSA] = "amdhsa", [OS_PAL] = "amdpal", [OS_MESA] = "mesa3d"};
  // llc does not normalise a triple, so the system counts only as its third part.
  const char *vendor = strchr(config->triple, '-'), *system = vendor ? strchr(vendor + 1, '-') : NULL;
  for (TargetOs os = OS_HSA; system && os <= OS_MESA; os++)
    if (str_after(system + 1, names[os])) return os;
  return OS_NONE;
}

bool config_adopt_listing(Arena *arena, Config *config, const char *listing) {
  static const char marker[] = ".amdgcn_target \"";
  const char *target = strstr(listing, marker), *cpu = target ? strstr(target, "-gfx") : NULL;
  bool names_gpu = cpu && cpu < strchrnul(target, '\n');
  if (names_gpu) config_set_cpu(arena, config, arena_strndup(arena, cpu + 1, strcspn(cpu + 1, "\"\n")));
  if (strstr(listing, ".amdhsa_wavefront_size32 0") && !config_feature(config->features, "wavefrontsize64"))
    config_set_cpu(arena, config, arena_printf(arena, "%s:wavefrontsize64+", config->cpu));
  return names_gpu;
}
