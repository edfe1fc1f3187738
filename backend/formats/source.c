#include "backend/formats/source.h"

#include "backend/formats/tool.h"

#include <glob.h>
#include <stdlib.h>

static const char default_gpu[] = "gfx90a";

// ---- The user's flags ---------------------------------------------------------------------------------

static const char *language_of(const Source *source) {
  const char *language = file_has_suffix(source->path, ".hip")  ? "hip"
                         : file_has_suffix(source->path, ".cl") ? "cl"
                                                                : NULL;
  if (file_has_suffix(source->path, IR_SUFFIXES)) return NULL;
  FOR_EACH (flag, source->flags) {
    const char *named = str_after(*flag, "-x");
    if (named && !*named && flag + 1 < source->flags.at + source->flags.count) named = flag[1];
    if (named && str_in_list(named, "hip cl clcpp")) language = named;
  }
  return language;
}

bool source_is_one(const Source *source) { return language_of(source); }

static const char *gpus_in_flag(const char *flag) {
  static const char *const names[] = {"--offload-arch=", "--cuda-gpu-arch=", "--amdgpu-target=", "-mcpu="};
  FOR_ARRAY (name, names)
    if (str_after(flag, *name)) return str_after(flag, *name);
  return NULL;
}

StringList source_gpus(Arena *arena, const Source *source) {
  StringList lists = {0};
  FOR_EACH (flag, source->flags)
    if (gpus_in_flag(*flag)) VEC_PUSH(arena, lists, gpus_in_flag(*flag));
  return text_split(arena, lists.count ? text_join(arena, lists, ",") : default_gpu, ",");
}

// The backend's level for a flag such as -Os, or -1.
static int level_in_flag(const char *flag) {
  static const char *const levels[] = {"-O0 -cl-opt-disable", "-O -O1 -Og", "-O2 -Os -Oz", "-O3 -O4 -Ofast"};
  FOR_ARRAY (names, levels)
    if (str_in_list(flag, *names)) return (int)(names - levels);
  return -1;
}

int source_level(const Source *source) {
  int level = 3; // as hipcc has it
  FOR_EACH (flag, source->flags)
    if (level_in_flag(*flag) >= 0) level = level_in_flag(*flag);
  return level;
}

// People paste the flags of their build, which say what to make and where to put it.
static void add_flags(Arena *arena, StringList *command, const Source *source, int level) {
  for (size_t i = 0; i < source->flags.count; i++) {
    const char *flag = source->flags.at[i];
    if (str_in_list(flag, "-o -MF -MT"))
      i++;
    else if (!gpus_in_flag(flag) && !str_in_list(flag, "-c -MD -MMD") &&
             (level_in_flag(flag) < 0 || level_in_flag(flag) == level))
      VEC_PUSH(arena, *command, flag);
  }
}

// What the flags tell the backend past the IR, as a RUN line, so that it goes by the rules for one.
static const char *run_line(Arena *arena, const Source *source, const char *target_id, int level) {
  Text line = {.arena = arena};
  bool fuses = false;
  Config config = {.features = ""};
  config_set_cpu(arena, &config, target_id);
  text_printf(&line, "; RUN: llc -mtriple=amdgcn-amd-amdhsa -mattr=%s -O%d", config.features, level);
  // For a name such as "fiji", the IR has the proper one.
  if (str_after(config.cpu, "gfx")) text_printf(&line, " -mcpu=%s", config.cpu);
  FOR_EACH (flag, source->flags) {
    const char *option =
        flag > source->flags.at && str_equal(flag[-1], "-mllvm") ? *flag : str_after(*flag, "-mllvm=");
    if (option) text_add(&line, " "), text_add_shell_word(&line, option);
    if (str_after(*flag, "-ffp-contract=")) fuses = str_ends_with(*flag, "=fast");
  }
  text_printf(&line, "%s < %%s\n", fuses ? " -fp-contract=fast" : "");
  return text_string(&line);
}

// ---- Running clang ------------------------------------------------------------------------------------

// clang looks for ROCm's device libraries where AMD installs them, and Debian has another place.
static const char *library_folder(Arena *arena) {
  glob_t found;
  const char *folder =
      glob("/usr/lib/*/amdgcn/bitcode", 0, NULL, &found) ? NULL : arena_strdup(arena, found.gl_pathv[0]);
  globfree(&found);
  return folder;
}

// Flags, one on each line, that link libraries older than the GPU as if for the last one before it that they
// know.
static const char *older_library_flags(Arena *arena, const char *folder, const char *cpu,
                                       unsigned wave_size) {
  StringList files = file_list(arena, folder);
  const char *nearest = NULL, *stem = arena_printf(arena, "%s/oclc_isa_version_", folder);
  long best = 0, own = str_after(cpu, "gfx") ? strtol(cpu + strlen("gfx"), NULL, 16) : 0;
  FOR_EACH (file, files) {
    long version = str_after(*file, stem) ? strtol(str_after(*file, stem), NULL, 16) : 0;
    if (version > best && version <= own) best = version, nearest = *file;
  }
  if (!nearest) return NULL;
  StringList names = text_split(
      arena,
      arena_printf(
          arena,
          "opencl hip ocml ockl oclc_daz_opt_off oclc_finite_only_off oclc_unsafe_math_off oclc_correctly_rounded_sqrt_on "
          "oclc_abi_version_500 oclc_wavefrontsize64_%s oclc_isa_version_%lx",
          wave_size == 64 ? "on" : "off", best),
      " ");
  Text flags = {.arena = arena};
  text_add(&flags, "-nogpulib\n-mcode-object-version=5");
  FOR_EACH (name, names) {
    const char *path = arena_printf(arena, "%s/%s.bc", folder, *name);
    if (file_exists(path)) text_printf(&flags, "\n-Xclang\n-mlink-builtin-bitcode\n-Xclang\n%s", path);
  }
  return text_string(&flags);
}

typedef struct {
  const char *complaint;
  const char *flags; // one on each line; NULL once it has been tried, or if it cannot be
  const char *remark;
} Remedy;

// A kernel may need little of ROCm, so clang is helped over what is missing or older than it expects.
static bool run_clang(Arena *arena, StringList command, const char *cpu, unsigned wave_size, Bytes *ir,
                      const char **remark, Error *error) {
  const char *folder = library_folder(arena);
  Remedy remedies[] = {
      {"cannot find HIP runtime", "-nogpuinc"},
      {"identifier '__AMDGCN_WAVEFRONT_SIZE'",
       arena_printf(arena, "-D__AMDGCN_WAVEFRONT_SIZE=%u", wave_size)},
      {"identifier '__AMDGCN_WAVEFRONT_SIZE__'",
       arena_printf(arena, "-D__AMDGCN_WAVEFRONT_SIZE__=%u", wave_size)},
      {"cannot find ROCm device library;",
       folder ? arena_printf(arena, "--rocm-device-lib-path=%s", folder) : NULL},
      {"cannot find ROCm device library for ABI version", "-mcode-object-version=5"},
      {"cannot find ROCm device library for gfx",
       folder ? older_library_flags(arena, folder, cpu, wave_size) : NULL,
       "ROCm's device library does not know this GPU, so it is linked as for an earlier one"},
      {"cannot find ROCm device library", "-nogpulib",
       "clang finds no ROCm device library, so none is linked; name one after -- with --rocm-path"},
  };
  while (!tool_run(arena, command, (Bytes){0}, ir, error)) {
    Remedy *chosen = NULL;
    FOR_ARRAY (remedy, remedies)
      if (!chosen && remedy->flags && strstr(error->message, remedy->complaint)) chosen = remedy;
    if (!chosen && !remedies->flags)
      return FAIL(error,
                  "%.800sclang finds no HIP headers; if it needs them, name them after -- with --rocm-path",
                  error->message);
    if (!chosen) return false;
    StringList flags = text_split(arena, chosen->flags, "\n");
    FOR_EACH (flag, flags) VEC_PUSH(arena, command, *flag);
    chosen->flags = NULL;
    if (chosen->remark) *remark = chosen->remark;
  }
  return true;
}

bool source_compile(Arena *arena, const CompilerInfo *llvm, const Source *source, const char *target_id,
                    int level, Case *subject, const char **remark, Error *error) {
  const char *language = language_of(source), *text;
  bool is_hip = str_equal(language, "hip");
  StringList command;
  Bytes ir;
  const char *features = strchrnul(target_id, ':'),
             *cpu = arena_strndup(arena, target_id, (size_t)(features - target_id));
  if (gpu_find(cpu)) cpu = gpu_find(cpu)->name;
  target_id = arena_printf(arena, "%s%s", cpu, features);
  *remark = NULL;
  if (str_equal(source->path, "-")) return FAIL(error, "a source has to be a file, for its includes");
  if (!file_read_text(arena, source->path, &text, error) ||
      !tool_of_release(arena, llvm, "clang", &command, error))
    return false;
  tool_add_words(arena, &command,
                 arena_printf(arena, "-x %s -O%d -w -fno-crash-diagnostics", language, level));
  tool_add_words(arena, &command,
                 is_hip ? "--cuda-device-only -fuse-cuid=none" : "-target amdgcn-amd-amdhsa");
  VEC_PUSH(arena, command, arena_printf(arena, is_hip ? "--offload-arch=%s" : "-mcpu=%s", target_id));
  add_flags(arena, &command, source, level);
  tool_add_words(arena, &command, "-S -emit-llvm -o -");
  VEC_PUSH(arena, command,
           strchr("-@", *source->path) ? arena_printf(arena, "./%s", source->path) : source->path);
  bool is_narrow = gpu_named_has(cpu, GPU_WAVE32) &&
                   str_index("-mwavefrontsize64", source->flags.at, source->flags.count) < 0;
  if (!run_clang(arena, command, cpu, is_narrow ? 32 : 64, &ir, remark, error)) return false;
  char *file = arena_printf(arena, "%s%s", run_line(arena, source, target_id, level), ir.data);
  return case_parse(arena, (Bytes){file, strlen(file)}, subject, error) &&
         case_launch_read(arena, text, &subject->launch, error);
}
