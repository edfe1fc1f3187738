// gcnfuzz-alarms: applies the static checks alone to generated cases, and keeps the first few of each kind of
// alarm to be read. It is about three times as fast as a campaign.
// usage: gcnfuzz-alarms FIRST COUNT LLVM FOLDER
#include "fuzz/gen/mutate.h"
#include "fuzz/program.h"
#include "oracle/judge.h"
#include "support/map.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
  const char *text;
  unsigned count;
} Alarm;

typedef struct {
  Arena lasting;
  Compiler *compiler;
  Scope scope;
  Steering steering;
  const char *folder;
  Map by_text;
  VEC(Alarm *) alarms;
} Survey;

static void note_alarm(Survey *survey, Arena *arena, const Finding *finding, const Case *subject,
                       uint64_t number) {
  enum { KEPT = 3 };
  const char *text = arena_printf(arena, "%s: %s", rule_name(finding->rule), finding->detail);
  Alarm *alarm = map_find(&survey->by_text, text);
  if (!alarm) {
    alarm = arena_copy(&survey->lasting, &(Alarm){arena_strdup(&survey->lasting, text)}, sizeof *alarm);
    map_set(&survey->lasting, &survey->by_text, alarm->text, alarm);
    VEC_PUSH(&survey->lasting, survey->alarms, alarm);
  }
  if (alarm->count++ >= KEPT) return;
  const char *path = arena_printf(arena, "%s/%" PRIu64 ".ll", survey->folder, number),
             *file = case_serialize(arena, subject);
  Error error;
  printf("%s: %s\n", file_write(path, file, strlen(file), &error) ? path : error.message, text);
}

// Returns whether the case compiled.
static bool check_case(Survey *survey, Arena *arena, uint64_t number) {
  enum { FAILURE_COST = 4 };
  uint8_t input[sizeof(InputHeader) + MAX_RECORDS * sizeof(Record)];
  size_t size =
      mutate_fresh(&(Mutator){&survey->scope, &survey->steering, {number}, true}, input, sizeof input);
  Case subject = program_for_input(arena, survey->compiler, &survey->scope, input, size);
  JudgeOptions options = {.is_static = true, .seconds = compiler_quick_seconds(survey->compiler, &subject)};
  const Verdict *verdict = judge_case(arena, survey->compiler, &subject, options);
  bool has_compiled = verdict->compilation.status == COMPILE_OK;
  steering_learn(&survey->steering, subject.config.selector, input, size,
                 !has_compiled && verdict->findings.count ? verdict->findings.at[0]->function : NULL,
                 FAILURE_COST);
  FOR_EACH (finding, verdict->findings)
    if (has_compiled) note_alarm(survey, arena, *finding, &subject, number);
  return has_compiled;
}

int main(int argc, char **argv) {
  static Survey survey;
  Error error = {"usage: gcnfuzz-alarms FIRST COUNT LLVM FOLDER"};
  if (argc != 5 || !(survey.compiler = compiler_open(argv[3], 0, &error)) ||
      !file_make_folders(survey.folder = argv[4], &error))
    return fprintf(stderr, "%s\n", error.message), 2;
  setlinebuf(stdout);
  survey.scope.release = compiler_info(survey.compiler)->major;
  uint64_t number = strtoull(argv[1], NULL, 10), count = strtoull(argv[2], NULL, 10);
  Arena arena = {0};
  for (uint64_t checked = 0; checked < count; arena_reset(&arena))
    if (check_case(&survey, &arena, number++) && ++checked % 1000 == 0)
      printf("%" PRIu64 " cases\n", checked);
  FOR_EACH (alarm, survey.alarms) printf("%8u  %s\n", (*alarm)->count, (*alarm)->text);
  compiler_close(survey.compiler);
  arena_free(&arena);
  return 0;
}
