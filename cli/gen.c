#include "fuzz/gen/gen.h"
#include "cli/cli.h"
#include "fuzz/acceptance.h"
#include "fuzz/gen/mutate.h"
#include "fuzz/program.h"

#include <stdio.h>

typedef struct {
  const char *out;
  Scope scope;
  Compiler *compiler;
  Arena arena; // for one case
  size_t written;
} Output;

static bool write_case(Output *output, const char *name, const Case *made, Error *error) {
  const char *text = case_serialize(&output->arena, made);
  bool is_written = file_write(
      arena_printf(&output->arena, "%s/%s.%s", output->out, name, made->format == FORMAT_MIR ? "mir" : "ll"),
      text, strlen(text), error);
  output->written += is_written;
  return is_written;
}

static bool write_random(Output *output, uint64_t count, uint64_t seed, Error *error) {
  uint8_t input[sizeof(InputHeader) + MAX_RECORDS * sizeof(Record)];
  for (uint64_t i = 0; output->written < count; i++) {
    arena_reset(&output->arena);
    size_t size =
        mutate_fresh(&(Mutator){.scope = &output->scope, .rng = {hash_pair(seed, i)}}, input, sizeof input);
    Case made = program_for_input(&output->arena, output->compiler, &output->scope, input, size);
    if (acceptance_allows(&output->arena, &output->scope, &made) &&
        !write_case(output, arena_printf(&output->arena, "case-%05zu", output->written), &made, error))
      return false;
  }
  return true;
}

static bool write_given(Output *output, const Arguments *arguments, Error *error) {
  Map names = {0};
  FOR_EACH (operand, arguments->operands) {
    StringList paths =
        file_is_folder(*operand) ? file_list(arguments->arena, *operand) : (StringList){operand, 1, 1};
    FOR_EACH (path, paths) {
      arena_reset(&output->arena);
      const char *name = str_equal(*path, "-") ? "stdin"
                         : strrchr(*path, '/') ? strrchr(*path, '/') + 1
                                               : *path;
      // Inputs from two folders may share a name.
      if (map_find(&names, name)) name = arena_printf(arguments->arena, "%s-%zu", name, output->written);
      map_set(arguments->arena, &names, name, name);
      Bytes input;
      if (!file_read(&output->arena, *path, &input, error)) return false;
      if (!gen_check_version((const uint8_t *)input.data, input.size, error))
        return FAIL(error, "%s: %s", *path, error->message);
      Case made = program_for_input(&output->arena, output->compiler, &output->scope,
                                    (const uint8_t *)input.data, input.size);
      if (!write_case(output, name, &made, error)) return false;
    }
  }
  return true;
}

static bool generate(Output *output, const Arguments *arguments, Error *error) {
  enum { MAX_COUNT = 10000000 };
  uint64_t count = 10, seed = 1;
  if (!output->out) return FAIL(error, "gen needs --out DIR");
  if (arguments->operands.count && (argument(arguments, OPTION_COUNT) || argument(arguments, OPTION_SEED)))
    return FAIL(error, "gen takes either inputs, or --count and --seed");
  if (!argument_number(arguments, OPTION_COUNT, 1, MAX_COUNT, &count, error) ||
      !argument_number(arguments, OPTION_SEED, 0, UINT64_MAX, &seed, error) ||
      !argument_scope(arguments, &output->scope, error))
    return false;
  // Programs use only what the release has.
  if (!(output->compiler = argument_compiler(arguments, error))) return false;
  bool is_fit = acceptance_probe(arguments->arena, output->compiler, &output->scope, error);
  if (is_fit && output->scope.refused && *output->scope.refused)
    fprintf(stderr, "gcnfuzz: left out because this LLVM refuses them: %s\n", output->scope.refused);
  return is_fit && file_make_folders(output->out, error) &&
         (arguments->operands.count ? write_given(output, arguments, error)
                                    : write_random(output, count, seed, error));
}

static int run(const Arguments *arguments) {
  Output output = {.out = argument(arguments, OPTION_OUT)};
  Error error;
  bool is_done = generate(&output, arguments, &error);
  compiler_close(output.compiler);
  arena_free(&output.arena);
  if (!is_done) return complain(&error);
  if (argument(arguments, OPTION_JSON))
    print_json(json_pack("{so sI}", "out", json_text(output.out), "cases", (json_int_t)output.written));
  else
    print_text("wrote %zu cases to %s\n", output.written, output.out);
  return STATUS_CLEAN;
}

const Command command_gen = {
    "gen",
    "[INPUT...]",
    "write generated cases as .ll files",
    "Writes --count random cases to the folder --out, or the case that each INPUT stands for. An INPUT is a\n"
    "file of any bytes, or a folder of them such as a corpus. Plain llc runs each case, by its RUN line.",
    TAKES(OUT) | TAKES(COUNT) | TAKES(SEED) | TAKES(LLVM) | TAKES_NARROWING | TAKES(PROFILE) | TAKES(JSON),
    0,
    SIZE_MAX,
    run};
