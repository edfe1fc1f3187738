#include "backend/case.h"

#include "backend/runline.h"
#include "backend/target_id.h"
#include "support/text.h"

#include <inttypes.h>
#include <stdlib.h>

static const char seed_marker[] = "; gcnfuzz-seed: ";

// ---- The module's text --------------------------------------------------------------------------------

// The next `token` that is in no comment and no longer string, or NULL.
static const char *find_token(const char *at, const char *token) {
  for (; *at; at += *at != 0) {
    if (*at == *token && str_after(at, token)) return at;
    if (*at == ';' || str_after(at, "# ")) at = strchrnul(at, '\n');
    if (*at == '"') at += 1 + strcspn(at + 1, "\"\n");
    if (str_after(at, "/*") && strstr(at, "*/")) at = strstr(at, "*/");
  }
  return NULL;
}

// As in `"target-cpu" = "gfx900"`. All is NULL when there is none.
typedef struct {
  const char *start, *value, *end; // the end is that of the value, at its closing quote
} Setting;

static Setting find_setting(const char *at, const char *name) {
  for (; (at = find_token(at, name)); at += strlen(name)) {
    const char *equals = at + strlen(name) + strspn(at + strlen(name), " \t"),
               *quote = *equals == '=' ? equals + 1 + strspn(equals + 1, " \t") : "";
    const char *end = *quote == '"' ? quote + 1 + strcspn(quote + 1, "\"\n") : "";
    if (*end == '"') return (Setting){at, quote + 1, end};
  }
  return (Setting){0};
}

static const char *setting_value(Arena *arena, Setting setting) {
  return setting.value < setting.end
             ? arena_strndup(arena, setting.value, (size_t)(setting.end - setting.value))
             : NULL;
}

static const char cpu_attribute[] = "\"target-cpu\"", features_attribute[] = "\"target-features\"";

static const char *with_value(Arena *arena, const char *line, Setting setting, const char *value) {
  return arena_printf(arena, "%.*s%s%s", (int)(setting.value - line), line, value, setting.end);
}

// The features were those of the other GPU. Only the wave size is a choice that the code may depend on.
static const char *line_on_gpu(Arena *arena, const char *line, const Config *config) {
  Setting cpu = find_setting(line, cpu_attribute);
  if (!setting_value(arena, cpu) || str_equal(setting_value(arena, cpu), config->cpu)) return line;
  line = with_value(arena, line, cpu, config->cpu);
  Setting features = find_setting(line, features_attribute);
  if (!setting_value(arena, features)) return line;
  bool is_wide = config_feature(setting_value(arena, features), "wavefrontsize64") > 0;
  return with_value(arena, line, features,
                    arena_printf(arena, "%s%s%s", is_wide ? "+wavefrontsize64" : "",
                                 is_wide && *config->features ? "," : "", config->features));
}

Case case_on_gpu(Arena *arena, const Case *subject, const char *target_id) {
  Case moved = *subject;
  config_set_cpu(arena, &moved.config, target_id);
  moved.assumes_gpu = false;
  if (moved.format == FORMAT_BITCODE || !strstr(moved.text, cpu_attribute)) return moved;
  Text text = {.arena = arena};
  for (const char *line = subject->text, *end; *line; line = end) {
    end = strchrnul(line, '\n');
    end += *end == '\n';
    text_add(&text, line_on_gpu(arena, arena_strndup(arena, line, (size_t)(end - line)), &moved.config));
  }
  moved.text = text_string(&text);
  moved.size = text.length;
  return moved;
}

void case_adopt_listing(Arena *arena, Case *subject, const char *listing) {
  subject->assumes_gpu &= !config_adopt_listing(arena, &subject->config, listing);
}

// ---- Reading ------------------------------------------------------------------------------------------

static CaseFormat detect_format(Bytes contents) {
  if (str_after(contents.data, "BC\xc0\xde") || str_after(contents.data, "\xde\xc0\x17\x0b"))
    return FORMAT_BITCODE;
  // YAML's first document needs no marker, and IR has no comments of this kind.
  bool is_yaml =
      str_after(contents.data, "---") || strstr(contents.data, "\n---") || str_after(contents.data, "# ");
  return is_yaml ? FORMAT_MIR : FORMAT_IR;
}

static const char *own_triple(Arena *arena, const char *text) {
  const char *triple = setting_value(arena, find_setting(text, "triple"));
  // HSA has no graphics conventions.
  static const char *const graphics[] = {"amdgpu_ps ", "amdgpu_vs ", "amdgpu_cs ",
                                         "amdgpu_gs ", "amdgpu_hs ", "amdgpu_gfx "};
  FOR_ARRAY (convention, graphics)
    if (!triple && strstr(text, *convention) && find_token(text, *convention)) triple = "amdgcn-amd-amdpal";
  return triple ? triple : "amdgcn-amd-amdhsa";
}

static void choose_stages(Arena *arena, Case *parsed, bool has_run_line) {
  Config *config = &parsed->config;
  if (parsed->format != FORMAT_MIR) {
    // A test may look at one stage, but the oracles need the code at the end.
    config_remove_option(arena, config, "stop-after");
    config_remove_option(arena, config, "stop-before");
    return;
  }
  // The whole pipeline would start with instruction selection, which MIR is already past.
  parsed->lacks_pipeline = !has_run_line;
  FOR_EACH (option, config->dropped)
    parsed->lacks_pipeline |= str_after(*option, "-run-pass=") || str_after(*option, "-passes=");
  if (parsed->lacks_pipeline && !config_option(config, "run-pass"))
    config_add_option(arena, config, "-run-pass=none");
  if (!config_option(config, "verify-machineinstrs"))
    config_add_option(arena, config, "-verify-machineinstrs");
}

static bool complete(Arena *arena, Case *parsed, bool has_run_line, Error *error) {
  Config *config = &parsed->config;
  const char *text = parsed->format == FORMAT_BITCODE ? "" : parsed->text;
  bool names_target = config->triple || config->cpu;
  choose_stages(arena, parsed, has_run_line);
  if (!config->triple) config->triple = own_triple(arena, text);
  if (!config->cpu) config->cpu = setting_value(arena, find_setting(text, cpu_attribute));
  target_id_read_triple(arena, config);
  target_id_read_flags(arena, config, text);
  if (!str_after(config->triple, "amdgcn"))
    return FAIL(error, "the program is for the target '%s'; gcnfuzz judges amdgcn only", config->triple);
  parsed->assumes_gpu = !config->cpu;
  // A RUN line without -mcpu means what it means to llc.
  if (!config->cpu)
    config->cpu = !names_target ? "gfx900" : config_os(config) == OS_HSA ? "generic-hsa" : "generic";
  return true;
}

bool case_parse_all(Arena *arena, Bytes contents, CaseList *parsed, Error *error) {
  Case common = {.config = {.features = "", .level = 2}, .format = detect_format(contents), .seed = 1};
  ConfigList configs = {0};
  if (common.format != FORMAT_BITCODE) {
    if (memchr(contents.data, 0, contents.size))
      return FAIL(error, "this is neither UTF-8 text nor bitcode: it holds zero bytes");
    contents = file_normalise_text(arena, contents);
    common.format = detect_format(contents);
    // What a failed compiler leaves behind must not pass for clean.
    if (!contents.data[strspn(contents.data, " \t\n")]) return FAIL(error, "this file is empty");
    if (!runline_read(arena, contents.data, &common.config, &configs, error)) return false;
    const char *seed = strstr(contents.data, seed_marker);
    if (seed) common.seed = strtoull(seed + strlen(seed_marker), NULL, 0);
    if (!case_launch_read(arena, contents.data, &common.launch, error)) return false;
  }
  common.text = contents.data;
  common.size = contents.size;
  *parsed = (CaseList){0};
  // A line for another target counts only if there is none for ours, so that the error can name it.
  for (size_t i = 0; i < MAX(configs.count, (size_t)1); i++) {
    Case one = common;
    if (configs.count) one.config = configs.at[i];
    if (complete(arena, &one, configs.count, error)) VEC_PUSH(arena, *parsed, one);
  }
  return parsed->count;
}

bool case_parse(Arena *arena, Bytes contents, Case *parsed, Error *error) {
  CaseList all;
  if (!case_parse_all(arena, contents, &all, error)) return false;
  *parsed = all.at[0];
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
  const CaseLaunch *launch = is_mir ? NULL : subject->launch;
  if (launch) case_launch_write_settings(&file, launch);
  for (const char *line = subject->text, *end; *line; line = end) {
    end = strchrnul(line, '\n');
    end += *end == '\n';
    if (!runline_command(line) && !str_after(line, seed_marker) && !case_launch_owns_line(line))
      text_add_bytes(&file, line, (size_t)(end - line));
  }
  if (launch) case_launch_write_buffers(&file, launch);
  return text_string(&file);
}
