#include "cli/cli.h"
#include "fuzz/gen/input.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>

static const Command *const commands[] = {&command_fuzz,    &command_check,  &command_repro,  &command_gen,
                                          &command_run,     &command_list,   &command_show,   &command_query,
                                          &command_mark,    &command_reduce, &command_bisect, &command_report,
                                          &command_recheck, &command_merge,  &command_doctor};

static void print_usage(FILE *stream) {
  fputs(
      "usage: gcnfuzz COMMAND [OPTION...]\n\nA differential fuzzer and verifier for LLVM's AMDGPU backend.\n\n",
      stream);
  FOR_ARRAY (command, commands) fprintf(stream, "  %-8s %s\n", (*command)->name, (*command)->summary);
  fputs("\n`gcnfuzz COMMAND --help` says more; `gcnfuzz --version` prints the version.\n"
        "Exit status: 0 clean, 1 a finding, 2 bad usage or input, 3 inconclusive.\n",
        stream);
}

static int run_command(Arena *arena, char **words) {
  static char *help_words[] = {"help", "--help", NULL};
  const char *names[COUNT_OF(commands)];
  for (size_t i = 0; i < COUNT_OF(commands); i++) names[i] = commands[i]->name;
  bool asks_help = str_in_list(*words, "help --help -h");
  if (asks_help && !words[1]) return print_usage(stdout), STATUS_CLEAN;
  if (str_in_list(*words, "--version version"))
    return printf("gcnfuzz " GCNFUZZ_VERSION " (generator %d)\n", INPUT_VERSION), STATUS_CLEAN;
  Error error;
  int index = choice_among("command", words[asks_help], names, COUNT_OF(names), &error), status;
  if (index < 0) return complain(&error);
  Arguments arguments = {.arena = arena};
  return arguments_parse(&arguments, commands[index], asks_help ? help_words : words, &status)
             ? commands[index]->run(&arguments)
             : status;
}

int main(int argc, char **argv) {
  if (argc < 2) return print_usage(stderr), STATUS_BAD_INPUT;
  // A write past a file-size limit then fails, with a message.
  signal(SIGXFSZ, SIG_IGN);
  Arena arena = {0};
  int status = run_command(&arena, argv + 1);
  arena_free(&arena);
  if (!fflush(stdout) && !ferror(stdout)) return status;
  fprintf(stderr, "gcnfuzz: cannot write the output: %s\n", strerror(errno));
  return STATUS_BAD_INPUT;
}
