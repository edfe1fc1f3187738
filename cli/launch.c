#include "cli/launch.h"

#include "support/hash.h"
#include "support/process.h"

#include <ctype.h>
#include <stdio.h>
#include <unistd.h>

// ---- Flags --------------------------------------------------------------------------------------------

static bool read_buffer(Arena *arena, const char *path, LaunchArgument *argument, Error *error) {
  static const char other_formats[] = ".npz .pt .pth .pkl .safetensors .csv .txt .json";
  Bytes file;
  if (file_has_suffix(path, other_formats))
    return FAIL(error, "a %s file is not read; write the array with numpy.save, or as raw bytes",
                strrchr(path, '.'));
  if (!file_read_up_to(arena, path, LAUNCH_BUFFER_LIMIT + NPY_HEADER_LIMIT, &file, error)) return false;
  argument->number = NULL;
  argument->bytes = file;
  if ((npy_has_magic(file) || file_has_suffix(path, ".npy")) &&
      !npy_read(file, &argument->layout, &argument->bytes, error))
    return false;
  if (argument->bytes.size > LAUNCH_BUFFER_LIMIT)
    return FAIL(error, "the limit for a buffer is %d MiB", LAUNCH_BUFFER_LIMIT >> 20);
  return argument->bytes.size || FAIL(error, "it holds no data");
}

static bool take_flag(Arena *arena, CaseLaunch *launch, const char *name, const char *value, Error *error) {
  LaunchArgument argument;
  if (!str_equal(name, "arg") || !case_launch_split_argument(arena, value, &argument, error) ||
      *argument.number != '@')
    return case_launch_set(arena, launch, name, value, error);
  if (!read_buffer(arena, argument.number + 1, &argument, error)) return false;
  case_launch_put(arena, launch, argument);
  return true;
}

bool launch_from_flags(const Arguments *arguments, CaseLaunch *launch, Error *error) {
  static const struct {
    Option option;
    const char *name;
  } flags[] = {{OPTION_GRID, "grid"}, {OPTION_GROUP, "group"}, {OPTION_LDS, "lds"}, {OPTION_ARG, "arg"}};
  *launch = (CaseLaunch){0};
  FOR_ARRAY (flag, flags)
    FOR_EACH (value, arguments->values[flag->option])
      if (!take_flag(arguments->arena, launch, flag->name, *value, error))
        return FAIL(error, "--%s %s: %s", flag->name, *value, error->message);
  const char *folder = argument(arguments, OPTION_DUMP);
  return case_launch_fits(launch, error) && (!folder || file_make_folders(folder, error));
}

bool launch_override(Arena *arena, const CaseLaunch *flags, CaseList cases, Error *error) {
  if (case_launch_is_empty(flags)) return true;
  FOR_EACH (subject, cases) {
    CaseLaunch launch = subject->launch ? *subject->launch : (CaseLaunch){0};
    if (*flags->grid) memcpy(launch.grid, flags->grid, sizeof launch.grid);
    if (*flags->group) memcpy(launch.group, flags->group, sizeof launch.group);
    if (flags->has_lds) launch.has_lds = true, launch.lds = flags->lds;
    FOR_EACH (given, flags->arguments) case_launch_put(arena, &launch, *given);
    if (!case_launch_fits(&launch, error)) return false;
    subject->launch = arena_copy(arena, &launch, sizeof launch);
  }
  return true;
}

// ---- Progress -----------------------------------------------------------------------------------------

static const double PATIENCE_SECONDS = 2, REDRAW_SECONDS = 0.2;
static const char erase_line[] = "\r\33[K";

static struct {
  double next_time;
  bool is_shown;
} progress;

// The name is cut, since a line that wraps cannot be erased.
static void show_progress(const char *function, double share_done) {
  char name[56] = "";
  if (process_clock() < progress.next_time) return;
  progress.next_time = process_clock() + REDRAW_SECONDS;
  progress.is_shown = true;
  for (size_t i = 0; function[i] && i + 1 < sizeof name; i++)
    name[i] = isprint((unsigned char)function[i]) ? function[i] : (char)'?';
  fprintf(stderr, "%srunning @%s: %.0f%%", erase_line, name, 100 * share_done);
}

void progress_start(JudgeOptions *options) {
  progress.next_time = process_clock() + PATIENCE_SECONDS;
  options->progress = isatty(STDERR_FILENO) ? show_progress : NULL;
}

void progress_end(void) {
  if (progress.is_shown) fputs(erase_line, stderr);
  progress.is_shown = false;
}

// ---- Dumps --------------------------------------------------------------------------------------------

const char *dump_file_name(Arena *arena, const char *text) {
  enum { LONGEST = 160 };
  char *name = arena_strndup(arena, text, strnlen(text, LONGEST));
  for (char *c = name; *c; c++) *c = isalnum((unsigned char)*c) ? *c : (char)'_';
  return *name && str_equal(name, text) ? name
                                        : arena_printf(arena, "%s-%08x", name, (unsigned)hash_string(text));
}

static NpyLayout layout_of(const Case *subject, const DumpedBuffer *buffer) {
  // NumPy has no bfloat, so its bits are given.
  static const struct {
    const char *element;
    NpyLayout layout;
  } rows[] = {{"half", {'f', 2}}, {"float", {'f', 4}}, {"double", {'f', 8}}, {"bfloat", {'u', 2}},
              {"i16", {'i', 2}},  {"i32", {'i', 4}},   {"i64", {'i', 8}}};
  const LaunchArgument *given = case_launch_find(subject->launch, buffer->position);
  if (given && given->layout.kind) return given->layout;
  FOR_ARRAY (row, rows)
    if (buffer->element && str_equal(row->element, buffer->element)) return row->layout;
  return (NpyLayout){0};
}

static bool write_array(const char *stem, const char *side, NpyLayout layout, Bytes data, Error *error) {
  Arena arena = {0};
  Bytes file = npy_write(&arena, layout, data);
  bool is_written = file_write(arena_printf(&arena, "%s.%s.npy", stem, side), file.data, file.size, error);
  arena_free(&arena);
  return is_written;
}

int dump_buffers(const Arguments *arguments, CaseList cases, const Case *subject, const Verdict *verdict) {
  Arena *arena = verdict->arena;
  const char *folder = argument(arguments, OPTION_DUMP);
  Error error;
  if (!folder || verdict->outcome == OUTCOME_REJECTED) return STATUS_CLEAN;
  if (cases.count > 1) folder = arena_printf(arena, "%s/%td", folder, subject - cases.at + 1);
  if (!verdict->buffers.count)
    return fputs("gcnfuzz: nothing is dumped, since no kernel with a buffer ran to its end\n", stderr),
           STATUS_CLEAN;
  if (!file_make_folders(folder, &error)) return complain(&error);
  FOR_EACH (buffer, verdict->buffers) {
    const char *stem =
        arena_printf(arena, "%s/%s.%u", folder, dump_file_name(arena, buffer->function), buffer->position);
    NpyLayout layout = layout_of(subject, buffer);
    if (!write_array(stem, "ir", layout, buffer->by_ir, &error) ||
        !write_array(stem, "code", layout, buffer->by_code, &error))
      return complain(&error);
    if (!argument(arguments, OPTION_JSON)) print_text("wrote %s.ir.npy and %s.code.npy\n", stem, stem);
  }
  return STATUS_CLEAN;
}
