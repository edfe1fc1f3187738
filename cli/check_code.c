#include "cli/check_code.h"

#include "backend/formats/bundle.h"
#include "backend/formats/code_object.h"
#include "cli/launch.h"
#include "cli/verdict.h"

typedef struct {
  const Arguments *arguments;
  Compiler *compiler;
  StringList cpus; // from --cpu
} Request;

bool code_is_binary(Bytes contents) { return bundle_may_be_in(contents); }

static bool is_bundled(Bytes contents) { return bundle_may_be_in(contents) && !code_object_is_one(contents); }

static Config config_for(Arena *arena, const char *target_id) {
  Config config = code_config(arena, "");
  if (target_id) config_set_cpu(arena, &config, target_id);
  return config;
}

// A feature that either side leaves open does not stand in the way.
static bool is_for(Arena *arena, const char *target_id, const Config *wanted) {
  Config own = config_for(arena, target_id);
  const Gpu *gpu = gpu_find(wanted->cpu);
  return str_equal(own.cpu, gpu ? gpu->name : wanted->cpu) &&
         config_feature(own.features, "xnack") * config_feature(wanted->features, "xnack") >= 0 &&
         config_feature(own.features, "sramecc") * config_feature(wanted->features, "sramecc") >= 0;
}

static bool refuse_targets(Arena *arena, BundleEntries entries, const char *wanted, Error *error) {
  StringList targets = {0};
  FOR_EACH (entry, entries)
    if (str_index(entry->target, targets.at, targets.count) < 0) VEC_PUSH(arena, targets, entry->target);
  return FAIL(error, "it holds no code for %s, but for %s", wanted, text_join(arena, targets, ", "));
}

void code_add_addresses(const Code *code, Verdict *verdict) {
  if (!code->is_from_object || (!verdict->findings.count && !verdict->unexecuted.count)) return;
  StringList addresses = code_addresses(verdict->arena, code);
  VEC(Culprit *) places = {0};
  FOR_EACH (finding, verdict->findings)
    FOR_EACH (culprit, (*finding)->culprits) VEC_PUSH(verdict->arena, places, culprit);
  FOR_EACH (line, verdict->unexecuted) VEC_PUSH(verdict->arena, places, line);
  FOR_EACH (place, places)
    if ((*place)->line < addresses.count && addresses.at[(*place)->line])
      (*place)->text =
          arena_printf(verdict->arena, "%s ; at %s", (*place)->text, addresses.at[(*place)->line]);
}

// ---- With no IR ---------------------------------------------------------------------------------------

static int refuse(const char *name, Error *error) {
  return error_set(error, "%s: %s", name, error->message), complain(error);
}

// A finding's line numbers are those of this listing.
static bool dump_listing(const Arguments *arguments, Arena *arena, const char *name, const Code *code,
                         Error *error) {
  const char *folder = argument(arguments, OPTION_DUMP);
  if (!folder) return true;
  const char *path = arena_printf(arena, "%s/%s.s", folder, dump_file_name(arena, name));
  if (!file_write(path, code->listing, strlen(code->listing), error)) return false;
  if (!argument(arguments, OPTION_JSON)) print_text("wrote %s\n", path);
  return true;
}

// `target_id` is the user's, or NULL.
static int check_one(const Request *request, Arena *arena, const char *name, Bytes contents,
                     const char *target_id) {
  const Config wanted = config_for(arena, target_id);
  JudgeOptions options = judge_thoroughly;
  Code code;
  Error error;
  if (!code_read(arena, compiler_info(request->compiler), contents, &wanted, &code, &error) ||
      !dump_listing(request->arguments, arena, name, &code, &error))
    return refuse(name, &error);
  Case subject = {code_config(arena, code.listing)};
  if (code.is_from_object && target_id && !is_for(arena, subject.config.cpu, &wanted))
    return error_set(&error, "it is code for %s, not for %s", subject.config.cpu, target_id),
           refuse(name, &error);
  if (target_id) config_set_cpu(arena, &subject.config, target_id);
  if (!subject.config.cpu)
    return error_set(&error, "it names no GPU; give one with --cpu"), refuse(name, &error);
  options.function = argument(request->arguments, OPTION_FUNCTION);
  Verdict *verdict = judge_code(arena, &subject.config, code.listing, options);
  if (options.function && !verdict->functions.count)
    return error_set(&error, "it defines no function @%s", options.function), refuse(name, &error);
  code_add_addresses(&code, verdict);
  return print_verdict(request->arguments, name, &subject, request->compiler, verdict);
}

static bool is_wanted(const Request *request, Arena *arena, const BundleEntry *entry) {
  FOR_EACH (cpu, request->cpus) {
    Config wanted = config_for(arena, *cpu);
    if (is_for(arena, entry->target, &wanted)) return true;
  }
  return !request->cpus.count;
}

static int check_entry(const Request *request, const char *path, const BundleEntry *entry,
                       bool has_many_bundles) {
  Arena arena = {0};
  Bytes object;
  Error error;
  const char *name = has_many_bundles ? arena_printf(&arena, "%s(%u/%s)", path, entry->bundle, entry->target)
                                      : arena_printf(&arena, "%s(%s)", path, entry->target),
             *function = argument(request->arguments, OPTION_FUNCTION);
  int status = -1;
  if (!bundle_extract(&arena, compiler_info(request->compiler), entry, &object, &error))
    status = refuse(name, &error);
  else if (!function || memmem(object.data, object.size, function, strlen(function) + 1))
    status = check_one(request, &arena, name, object, NULL);
  arena_free(&arena);
  return status;
}

static int check_bundles(const Request *request, Arena *arena, const char *path, Bytes contents) {
  BundleEntries entries;
  Error error;
  if (!bundle_list(arena, compiler_info(request->compiler), contents, &entries, &error))
    return refuse(path, &error);
  int status = STATUS_CLEAN;
  size_t wanted = 0, judged = 0;
  FOR_EACH (entry, entries) {
    if (!is_wanted(request, arena, entry)) continue;
    int own = check_entry(request, path, entry, entries.at[entries.count - 1].bundle > 1);
    wanted++;
    if (own >= 0) judged++, status = status_worst(status, own);
  }
  if (judged) return status;
  if (wanted)
    error_set(&error, "it defines no function @%s", argument(request->arguments, OPTION_FUNCTION));
  else
    refuse_targets(arena, entries, text_join(arena, request->cpus, ", "), &error);
  return refuse(path, &error);
}

int check_code(const Arguments *arguments, Arena *arena, Compiler *compiler, const char *path,
               Bytes contents) {
  static const Option need_ir[] = {OPTION_ASM,   OPTION_BASELINE, OPTION_GRID,
                                   OPTION_GROUP, OPTION_LDS,      OPTION_ARG};
  const Request request = {arguments, compiler, argument_list(arguments, OPTION_CPU)};
  Error error;
  FOR_ARRAY (option, need_ir)
    if (argument(arguments, *option))
      return error_set(&error, "%s needs the IR, as in `gcnfuzz check --asm %s FILE.ll`",
                       option_flag(*option), path),
             refuse(path, &error);
  if (is_bundled(contents)) return check_bundles(&request, arena, path, contents);
  int status = request.cpus.count ? STATUS_CLEAN : check_one(&request, arena, path, contents, NULL);
  FOR_EACH (cpu, request.cpus)
    status = status_worst(status, check_one(&request, arena, path, contents, *cpu));
  return status;
}

// ---- With IR ------------------------------------------------------------------------------------------

static bool choose_object(Arena *arena, Compiler *compiler, CaseList cases, Bytes *contents, Error *error) {
  BundleEntries entries, fitting = {0};
  if (!bundle_list(arena, compiler_info(compiler), *contents, &entries, error)) return false;
  FOR_EACH (subject, cases)
    for (size_t i = 0, earlier = fitting.count; !earlier && i < entries.count; i++)
      if (is_for(arena, entries.at[i].target, &subject->config) ||
          (subject->assumes_gpu && entries.count == 1))
        VEC_PUSH(arena, fitting, entries.at[i]);
  if (!fitting.count) return refuse_targets(arena, entries, cases.at->config.cpu, error);
  if (fitting.count > 1)
    return FAIL(
        error,
        "%zu of its code objects are for that GPU, and --asm takes one; name a target id such as %s with --cpu, or an object file",
        fitting.count, fitting.at->target);
  return bundle_extract(arena, compiler_info(compiler), fitting.at, contents, error);
}

bool code_for_cases(Arena *arena, Compiler *compiler, const char *path, CaseList cases, Code *code,
                    Error *error) {
  Bytes contents;
  if (!file_read(arena, path, &contents, error)) return false;
  return ((!is_bundled(contents) || choose_object(arena, compiler, cases, &contents, error)) &&
          code_read(arena, compiler_info(compiler), contents, &cases.at->config, code, error)) ||
         FAIL(error, "%s: %s", path, error->message);
}
