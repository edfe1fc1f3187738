#include "backend/formats/triton.h"

#include <jansson.h>

static const char suffix[] = ".llir";

bool triton_is_kernel(const char *path) { return str_ends_with(path, suffix); }

// Some releases keep the GPU and its wave size only under "target".
static const json_t *setting(const json_t *settings, const char *name) {
  const json_t *own = json_object_get(settings, name);
  return own ? own : json_object_get(json_object_get(settings, "target"), name);
}

static bool read_count(const json_t *settings, const char *name, json_int_t *count, Error *error) {
  const json_t *value = setting(settings, name);
  if (!value || json_is_null(value)) return true;
  *count = json_integer_value(value);
  return (json_is_integer(value) && *count >= 0 && *count <= INT32_MAX) ||
         FAIL(error, "\"%s\" is not a whole number from 0 to %d", name, INT32_MAX);
}

static bool set_count(Arena *arena, CaseLaunch *launch, const char *name, const char *source,
                      json_int_t count, Error *error) {
  return case_launch_set(arena, launch, name, arena_printf(arena, "%lld", (long long)count), error) ||
         FAIL(error, "%s is %lld: %s", source, (long long)count, error->message);
}

static bool apply(Arena *arena, const json_t *settings, Case *subject, Error *error) {
  Config *config = &subject->config;
  const char *cpu = json_string_value(setting(settings, "arch"));
  const json_t *fuses = setting(settings, "enable_fp_fusion");
  json_int_t waves = 0, wave_size = 0, lds = -1;
  if (!json_is_object(settings)) return FAIL(error, "it is not an object");
  if (fuses && !json_is_boolean(fuses)) return FAIL(error, "\"enable_fp_fusion\" is neither true nor false");
  if (!read_count(settings, "num_warps", &waves, error) ||
      !read_count(settings, "warp_size", &wave_size, error) || !read_count(settings, "shared", &lds, error))
    return false;
  if (cpu) config_set_cpu(arena, config, cpu), subject->assumes_gpu = false;
  if (wave_size == 64 && gpu_named_has(config->cpu, GPU_WAVE32))
    config_set_cpu(arena, config, arena_printf(arena, "%s:wavefrontsize64+", config->cpu));
  config->level = 3;
  if (!json_is_false(fuses)) config_add_option(arena, config, "-fp-contract=fast");
  CaseLaunch launch = subject->launch ? *subject->launch : (CaseLaunch){0};
  if ((waves && wave_size &&
       !set_count(arena, &launch, "group", "num_warps times warp_size", waves * wave_size, error)) ||
      (lds >= 0 && !set_count(arena, &launch, "lds", "\"shared\"", lds, error)))
    return false;
  subject->launch = case_launch_copy(arena, &launch);
  return true;
}

bool triton_apply_settings(Arena *arena, const char *json, Case *subject, Error *error) {
  json_error_t problem;
  json_t *settings = json_loads(json, 0, &problem);
  bool is_read = settings ? apply(arena, settings, subject, error)
                          : FAIL(error, "line %d: %s", problem.line, problem.text);
  json_decref(settings);
  return is_read;
}

static const char *neighbour(Arena *arena, const char *path, const char *own_suffix) {
  return arena_printf(arena, "%.*s%s", (int)(strlen(path) - strlen(suffix)), path, own_suffix);
}

bool triton_complete(Arena *arena, const char *path, Case *subject, const char **listing, Error *error) {
  const char *settings_path = neighbour(arena, path, ".json"), *settings = "{}",
             *listing_path = neighbour(arena, path, ".amdgcn");
  *listing = NULL;
  if ((file_exists(listing_path) && !file_read_text(arena, listing_path, listing, error)) ||
      (file_exists(settings_path) && !file_read_text(arena, settings_path, &settings, error)))
    return false;
  if (*listing && !strstr(*listing, ".amdgcn_target"))
    return FAIL(error, "%s is not a listing of Triton's: it has no .amdgcn_target", listing_path);
  if (!triton_apply_settings(arena, settings, subject, error))
    return FAIL(error, "%s: %s", settings_path, error->message);
  if (*listing) case_adopt_listing(arena, subject, *listing);
  return true;
}
