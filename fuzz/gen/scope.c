#include "fuzz/gen/scope.h"

#include "backend/options.h"
#include "support/text.h"

#include <stdio.h>
#include <strings.h>

static bool parse_choices(const char *text, const char *what, const char *const *names, size_t count,
                          unsigned *mask, Error *error) {
  for (; *text; text += *text == ',') {
    size_t length = strcspn(text, ","), i = 0;
    while (i < count && (strlen(names[i]) != length || strncasecmp(text, names[i], length) != 0)) i++;
    if (i == count) return FAIL(error, "'%.*s' is not %s", (int)length, text, what);
    *mask |= 1u << i;
    text += length;
  }
  return true;
}

bool scope_parse_levels(const char *text, unsigned *levels, Error *error) {
  static const char *const names[] = {"0", "1", "2", "3"};
  return parse_choices(text, "an optimisation level; use 0, 1, 2 or 3", names, COUNT_OF(names), levels,
                       error);
}

bool scope_parse_selectors(const char *text, unsigned *selectors, Error *error) {
  return parse_choices(text, "an instruction selector; use dag or global", selector_names,
                       COUNT_OF(selector_names), selectors, error);
}

bool scope_parse_profile(const char *text, bool *is_mainstream, Error *error) {
  *is_mainstream = !strcasecmp(text, "mainstream");
  return *is_mainstream || !strcasecmp(text, "all") ||
         FAIL(error, "'%s' is not a profile; use mainstream or all", text);
}

const Gpu *scope_gpu(const char *target_id) {
  char name[32];
  snprintf(name, sizeof name, "%.*s", (int)strcspn(target_id, ":"), target_id);
  return gpu_find(name);
}

bool scope_check_target_id(const char *target_id, Error *error) {
  for (const char *colon = strchr(target_id, ':'); colon; colon = strchr(colon + 1, ':')) {
    size_t length = strcspn(colon + 1, ":");
    if (length < 2 || !strchr("+-", colon[length]))
      return FAIL(error, "in the GPU '%s', each feature has to end in + or -, as in gfx90a:xnack+",
                  target_id);
  }
  if (scope_gpu(target_id)) return true;
  Arena arena = {0};
  StringList names = {0};
  for (size_t i = 0; i < gpu_count; i++) VEC_PUSH(&arena, names, gpu_table[i].name);
  error_set(error, "gcnfuzz does not model the GPU '%s'; the nearest name is %s", target_id,
            text_nearest(arena_strndup(&arena, target_id, strcspn(target_id, ":")), names));
  arena_free(&arena);
  return false;
}

bool scope_check(const Scope *scope, Error *error) {
  FOR_EACH (cpu, scope->cpus) {
    if (!scope_check_target_id(*cpu, error)) return false;
    if (!gpu_is_in_release(scope_gpu(*cpu), scope->release))
      return FAIL(error, "LLVM %d does not know the GPU '%s'", scope->release, *cpu);
  }
  return true;
}

static const char *option_name(Arena *arena, const char *option) {
  return arena_strndup(arena, option + 1, strcspn(option + 1, "="));
}

bool scope_parse_llc_option(Arena *arena, const char **option, Error *error) {
  const char *typed = *option,
             *name = option_name(arena, *option = arena_printf(arena, "-%s", typed + strspn(typed, "-")));
  if (!*name || strpbrk(typed, " \t\n") || str_ends_with(typed, "="))
    return FAIL(error, "--llc-option %s: expected one word, such as -amdgpu-early-ifcvt or -name=value",
                typed);
  if (str_in_list(name, "mtriple march mcpu global-isel O O0 O1 O2 O3"))
    return FAIL(error, "--llc-option %s: the target, the level and the selector are for --cpu, -O and --isel",
                typed);
  if (options_standing(arena, name, "") == OPTION_ONLY_PRINTS ||
      str_in_list(name, "stop-after stop-before run-pass"))
    return FAIL(error, "--llc-option %s: gcnfuzz has to choose what llc prints", typed);
  return true;
}

void scope_add_llc_options(Arena *arena, const Scope *scope, Config *config) {
  FOR_EACH (option, scope->llc_options) config_remove_option(arena, config, option_name(arena, *option));
  FOR_EACH (option, scope->llc_options) {
    const char *features = str_after(*option, "-mattr=");
    features ? config_add_feature(arena, config, features) : config_add_option(arena, config, *option);
  }
}
