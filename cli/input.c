#include "backend/formats/triton.h"
#include "cli/cli.h"

#include <stdio.h>

static bool compile_source(Input *input, Arena *arena, Compiler *compiler, const Source *source,
                           Error *error) {
  Scope *scope = &input->scope;
  StringList gpus = scope->cpus.count ? scope->cpus : source_gpus(arena, source);
  FOR_EACH (gpu, gpus)
    for (unsigned levels = scope->levels ? scope->levels : 1u << source_level(source); levels;
         levels &= levels - 1) {
      const char *remark;
      Case *subject = VEC_PUSH(arena, input->cases, (Case){0});
      if (!source_compile(arena, compiler_info(compiler), source, *gpu, __builtin_ctz(levels), subject,
                          &remark, error))
        return false;
      if (remark) fprintf(stderr, "gcnfuzz: %s: %s\n", subject->config.cpu, remark);
    }
  scope->cpus.count = scope->levels = 0;
  return true;
}

bool input_read(Input *input, const Arguments *arguments, Arena *arena, Compiler *compiler, const char *path,
                Bytes contents, Error *error) {
  const Source source = {path, arguments->clang_flags};
  *input = (Input){0};
  if (!argument_scope(arguments, &input->scope, error)) return false;
  if (source_is_one(&source) ? !compile_source(input, arena, compiler, &source, error)
                             : !compiler_read_cases(compiler, arena, contents, &input->cases, error))
    return FAIL(error, "%s: %s", path, error->message);
  if (!triton_is_kernel(path)) return true;
  input->cases.count = 1;
  return triton_complete(arena, path, input->cases.at, &input->listing, error);
}

// ---- Folders ------------------------------------------------------------------------------------------

#define CODE_SUFFIXES ".s .amdgcn .hsaco .co"

// A source or a listing beside its IR is the same program, and most assembly is for other machines.
static bool is_left_out(Arena *arena, const char *path) {
  const char *suffix = strrchr(path, '.'), *text;
  if (file_has_suffix(path, IR_SUFFIXES)) return false;
  StringList suffixes = text_split(arena, IR_SUFFIXES, " ");
  FOR_EACH (other, suffixes)
    if (file_exists(arena_printf(arena, "%.*s%s", (int)(suffix - path), path, *other))) return true;
  return file_has_suffix(path, ".s") && file_read_text(arena, path, &text, &(Error){0}) &&
         !strstr(text, ".amdgcn_target");
}

static bool add_folder(Arena *arena, const char *folder, StringList *paths, Error *error) {
  static const char suffixes[] = IR_SUFFIXES " " SOURCE_SUFFIXES " " CODE_SUFFIXES;
  StringList found = file_list_tree(arena, folder, suffixes);
  size_t before = paths->count;
  Arena scratch = {0};
  FOR_EACH (path, found) {
    arena_reset(&scratch);
    if (!is_left_out(&scratch, *path)) VEC_PUSH(arena, *paths, *path);
  }
  arena_free(&scratch);
  return paths->count > before ||
         FAIL(error, "the folder %s holds no files for an AMD GPU that end in one of %s", folder, suffixes);
}

bool input_list(const Arguments *arguments, StringList *paths, Error *error) {
  FOR_EACH (operand, arguments->operands) {
    if (!file_is_folder(*operand))
      VEC_PUSH(arguments->arena, *paths, *operand);
    else if (!add_folder(arguments->arena, *operand, paths, error))
      return false;
  }
  return input_uses_flags(arguments, *paths, error);
}

bool input_uses_flags(const Arguments *arguments, StringList paths, Error *error) {
  FOR_EACH (path, paths)
    if (source_is_one(&(Source){*path, arguments->clang_flags})) return true;
  return !arguments->clang_flags.count ||
         FAIL(
             error,
             "what follows -- is for clang, and there is no .hip or .cl file; for another suffix add -x hip");
}

// ---- Seeds --------------------------------------------------------------------------------------------

// A folder of tests has some that are not for us, and they pass in silence. A source fails for want of a
// flag.
static void add_seed(const Arguments *arguments, Compiler *compiler, const char *path, CaseList *seeds) {
  bool is_source = source_is_one(&(Source){path, arguments->clang_flags});
  Bytes contents;
  Input input;
  Error error;
  if (!is_source && !file_has_suffix(path, ".ll .bc .llir")) return;
  bool is_read = file_read(arguments->arena, path, &contents, &error) &&
                 input_read(&input, arguments, arguments->arena, compiler, path, contents, &error);
  if (!is_read && is_source) complain(&error);
  for (size_t i = 0; is_read && i < (is_source ? input.cases.count : 1); i++)
    if (input.cases.at[i].format == FORMAT_IR) VEC_PUSH(arguments->arena, *seeds, input.cases.at[i]);
}

bool input_read_seeds(const Arguments *arguments, CaseList *seeds, Error *error) {
  const char *place = argument(arguments, OPTION_SEEDS);
  Arguments own = *arguments;
  StringList paths = {0};
  own.operands = (StringList){&place, place != NULL};
  if (place && !file_exists(place)) return FAIL(error, "--seeds %s: there is no such folder", place);
  if (!input_list(&own, &paths, error)) return false;
  if (!place) return true;
  Compiler *compiler = compiler_open(argument(arguments, OPTION_LLVM), 0, error);
  if (!compiler) return false;
  FOR_EACH (path, paths) add_seed(arguments, compiler, *path, seeds);
  compiler_close(compiler);
  return seeds->count ||
         FAIL(error, "--seeds %s: it holds no IR or source for an AMD GPU that can be read", place);
}
