#include "backend/target_id.h"

#include "support/text.h"

static const char *const flagged_features[] = {"xnack", "sramecc"};

// "9.0a" is gfx90a. One digit less, or none after the major version, stands for a whole family.
static const char *gpu_of_subarch(Arena *arena, const char *subarch) {
  static const struct {
    const char *subarch, *gpu;
  } families[] = {{"6", "gfx600"},
                  {"7", "gfx700"},
                  {"8", "gfx803"},
                  {"9.5", "gfx9-4-generic"},
                  {"10", "gfx10-1-generic"}};
  FOR_ARRAY (family, families)
    if (str_equal(subarch, family->subarch)) return family->gpu;
  int major = (int)strcspn(subarch, ".");
  const char *minor = subarch + major + (subarch[major] == '.');
  return strlen(minor) > 1
             ? arena_printf(arena, "gfx%.*s%s", major, subarch, minor)
             : arena_printf(arena, "gfx%.*s%s%s-generic", major, subarch, *minor ? "-" : "", minor);
}

void target_id_read_triple(Arena *arena, Config *config) {
  const char *subarch = str_after(config->triple, "amdgpu");
  if (!subarch) return;
  size_t length = strcspn(subarch, "-");
  if (length && !config->cpu) config->cpu = gpu_of_subarch(arena, arena_strndup(arena, subarch, length));
  config->triple = arena_printf(arena, "amdgcn%s", subarch + length);
}

// The digit that is a flag's value, or NULL.
static const char *find_flag(Arena *arena, const char *module, const char *feature) {
  const char *start = arena_printf(arena, "!\"amdgpu.%s\", i32 ", feature);
  for (const char *at = module; (at = strstr(at, start)); at++) {
    const char *line = at, *value = at + strlen(start);
    while (line > module && line[-1] != '\n') line--;
    if (line[strspn(line, " \t")] == '!' && (*value == '0' || *value == '1')) return value;
  }
  return NULL;
}

void target_id_read_flags(Arena *arena, Config *config, const char *module) {
  FOR_ARRAY (feature, flagged_features) {
    const char *value = find_flag(arena, module, *feature);
    if (value && !config_feature(config->features, *feature))
      config_add_feature(arena, config, arena_printf(arena, "%c%s", *value == '1' ? '+' : '-', *feature));
  }
}

static const char *with_flag(Arena *arena, const char *module, const char *feature, bool is_on) {
  const char *value = find_flag(arena, module, feature);
  if (value) return arena_printf(arena, "%.*s%d%s", (int)(value - module), module, is_on, value + 1);
  unsigned node = 1;
  while (strstr(module, arena_printf(arena, "!%u ", node)) ||
         strstr(module, arena_printf(arena, "!%u=", node)))
    node = 10 * node + 1;
  // LLVM joins the lists of one name.
  return arena_printf(arena, "%s\n!llvm.module.flags = !{!%u}\n!%u = !{i32 1, !\"amdgpu.%s\", i32 %d}\n",
                      module, node, node, feature, is_on);
}

Case target_id_for_release(Arena *arena, const Case *subject, int release) {
  Case adapted = *subject;
  Config *config = &adapted.config;
  config->features_in_module = NULL;
  if (!release_has(release, RELEASE_TARGET_ID_FLAGS)) return adapted;
  FOR_ARRAY (feature, flagged_features) {
    int state = config_feature(config->features, *feature);
    if (!state) continue;
    config->features_in_module = "xnack sramecc";
    // MIR and bitcode cannot be added to, so they get the options that override the flags.
    if (subject->format == FORMAT_IR)
      adapted.text = with_flag(arena, adapted.text, *feature, state > 0), adapted.size = strlen(adapted.text);
    else
      config_add_option(arena, config, arena_printf(arena, "-amdgpu-%s=%d", *feature, state > 0));
  }
  return adapted;
}
