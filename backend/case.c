#include "backend/case.h"

#include "backend/runline.h"
#include "support/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

const char *const selector_names[2] = {[SELECTOR_DAG] = "dag", [SELECTOR_GLOBAL] = "global"};

static const char seed_marker[] = "; gcnfuzz-seed: ";

static const char *quoted_after(Arena *arena, const char *text, const char *marker) {
  const char *found = strstr(text, marker);
  if (!found) return NULL;
  found += strlen(marker);
  return arena_strndup(arena, found, strcspn(found, "\"\n"));
}

static CaseFormat detect_format(Bytes contents) {
  if (str_after(contents.data, "BC\xc0\xde") || str_after(contents.data, "\xde\xc0\x17\x0b"))
    return FORMAT_BITCODE;
  return str_after(contents.data, "---") || strstr(contents.data, "\n---") ? FORMAT_MIR : FORMAT_IR;
}

bool case_parse(Arena *arena, Bytes contents, Case *parsed, Error *error) {
  *parsed = (Case){.config = {.features = "", .level = 2}, .format = detect_format(contents), .seed = 1};
  Config *config = &parsed->config;
  if (parsed->format != FORMAT_BITCODE) {
    if (memchr(contents.data, 0, contents.size))
      return FAIL(error, "this is neither UTF-8 text nor bitcode: it holds zero bytes");
    contents = file_normalise_text(arena, contents);
    // What a failed compiler leaves behind must not pass for clean.
    if (!contents.data[strspn(contents.data, " \t\n")]) return FAIL(error, "this file is empty");
    if (!runline_apply(arena, contents.data, config, error)) return false;
    const char *seed = strstr(contents.data, seed_marker);
    if (seed) parsed->seed = strtoull(seed + strlen(seed_marker), NULL, 0);
  }
  if (parsed->format != FORMAT_MIR) {
    // A test may look at one stage, but the oracles need the code at the end.
    config_remove_option(arena, config, "stop-after");
    config_remove_option(arena, config, "stop-before");
  } else if (!config_option(config, "verify-machineinstrs")) {
    config_add_option(arena, config, "-verify-machineinstrs");
  }
  parsed->text = contents.data;
  parsed->size = contents.size;
  bool has_run_line = config->triple || config->cpu;
  if (!config->triple) config->triple = quoted_after(arena, contents.data, "target triple = \"");
  // HSA has no graphics conventions.
  static const char *const graphics[] = {"amdgpu_ps ", "amdgpu_vs ", "amdgpu_cs ",
                                         "amdgpu_gs ", "amdgpu_hs ", "amdgpu_gfx "};
  FOR_ARRAY (convention, graphics)
    if (!config->triple && strstr(contents.data, *convention)) config->triple = "amdgcn-amd-amdpal";
  if (!config->triple) config->triple = "amdgcn-amd-amdhsa";
  if (!str_after(config->triple, "amdgcn"))
    return FAIL(error, "the program is for the target '%s'; gcnfuzz judges amdgcn only", config->triple);
  if (!config->cpu) config->cpu = quoted_after(arena, contents.data, "\"target-cpu\"=\"");
  // A RUN line without -mcpu means what it means to llc.
  if (!config->cpu)
    config->cpu = !has_run_line ? "gfx900" : config_os(config) == OS_HSA ? "generic-hsa" : "generic";
  return true;
}

bool case_load(Arena *arena, const char *path, Case *loaded, Error *error) {
  Bytes contents;
  if (!file_read(arena, path, &contents, error)) return false;
  return case_parse(arena, contents, loaded, error) || FAIL(error, "%s: %s", path, error->message);
}

const char *case_serialize(Arena *arena, const Case *subject) {
  Text file = {.arena = arena};
  bool is_mir = subject->format == FORMAT_MIR;
  text_printf(&file, "%c RUN: %s%s < %%s\n", is_mir ? '#' : ';', config_command(arena, &subject->config),
              is_mir ? " -x mir" : "");
  if (!is_mir) text_printf(&file, "%s%" PRIu64 "\n", seed_marker, subject->seed);
  for (const char *line = subject->text, *end; *line; line = end) {
    end = strchrnul(line, '\n');
    end += *end == '\n';
    if (!runline_command(line) && !str_after(line, seed_marker))
      text_add_bytes(&file, line, (size_t)(end - line));
  }
  return text_string(&file);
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
  if (*config->features) VEC_PUSH(arena, words, arena_printf(arena, "-mattr=%s", config->features));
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
  return gpu_has(generation, GPU_WAVE32) && config_feature(features, "wavefrontsize64") <= 0 ? 32 : 64;
}

TargetOs config_os(const Config *config) {
  static const char *const names[] = {[OS_HSA] = "amdhsa", [OS_PAL] = "amdpal", [OS_MESA] = "mesa3d"};
  // llc does not normalise a triple, so the system counts only as its third part.
  const char *vendor = strchr(config->triple, '-'), *system = vendor ? strchr(vendor + 1, '-') : NULL;
  for (TargetOs os = OS_HSA; system && os <= OS_MESA; os++)
    if (str_after(system + 1, names[os])) return os;
  return OS_NONE;
}

void config_adopt_listing(Arena *arena, Config *config, const char *listing) {
  static const char marker[] = ".amdgcn_target \"";
  const char *target = strstr(listing, marker), *cpu = target ? strstr(target, "-gfx") : NULL;
  if (cpu && cpu < strchrnul(target, '\n'))
    config_set_cpu(arena, config, arena_strndup(arena, cpu + 1, strcspn(cpu + 1, "\"\n")));
  if (strstr(listing, ".amdhsa_wavefront_size32 0") && !config_feature(config->features, "wavefrontsize64"))
    config_set_cpu(arena, config, arena_printf(arena, "%s:wavefrontsize64+", config->cpu));
}
