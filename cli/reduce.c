#include "cli/verdict.h"
#include "support/process.h"
#include "triage/recorder.h"

#include <math.h>
#include <stdio.h>

static int reduce_file(const Arguments *arguments, Recorder *recorder, Subject *subject) {
  Arena *arena = arguments->arena;
  Specimen *specimen = &subject->specimen;
  int status = subject_judge(subject, arguments, recorder->compiler);
  if (status != STATUS_FINDING) return status;
  size_t before = specimen_instructions(arena, specimen);
  reduce_specimen(arena, recorder->compiler, specimen, recorder->limit);
  const char *out = argument(arguments, OPTION_OUT), *text = case_serialize(arena, &specimen->subject);
  Error error;
  if (out && !file_write(out, text, strlen(text), &error)) return complain(&error);
  if (argument(arguments, OPTION_JSON))
    print_json(json_pack("{so sI so}", "case_text", json_text(text), "instructions",
                         (json_int_t)specimen_instructions(arena, specimen), "evidence",
                         evidence_to_json(specimen->finding)));
  else if (!out)
    fputs(text, stdout);
  fprintf(stderr, "%s: %zu instructions, from %zu\n", kind_names[specimen->finding->kind],
          specimen_instructions(arena, specimen), before);
  return STATUS_FINDING;
}

// Returns STATUS_FINDING, or STATUS_CLEAN when the finding does not show.
static int reduce_stored(const Arguments *arguments, Recorder *recorder, Arena *arena, const Row *finding) {
  int64_t id = recorder_reduce(recorder, arena, finding);
  Rows result = DB_RUN(
      recorder->db, arena,
      "SELECT id, key, title, pass, instructions, reduced, case_text FROM findings WHERE id = ?", BIND(id));
  const char *out = argument(arguments, OPTION_OUT),
             *text = result.count ? row_text(result.at, "case_text") : "";
  Error error;
  if (!result.count)
    return fprintf(stderr, "finding %s does not reproduce on LLVM %s\n", row_text(finding, "id"),
                   compiler_info(recorder->compiler)->version),
           STATUS_CLEAN;
  if (out && !file_write(out, text, strlen(text), &error)) return complain(&error);
  if (argument(arguments, OPTION_JSON))
    print_json(row_to_json(result.at));
  else if (id != row_integer(finding, "id"))
    print_text("finding %s is a duplicate of %s\n", row_text(finding, "id"), row_text(result.at, "id"));
  else
    print_text("finding %s: %s instructions, from %s: %s\n", row_text(finding, "id"),
               row_text(result.at, "instructions"), row_text(finding, "instructions"),
               row_text(result.at, "title"));
  fflush(stdout);
  return STATUS_FINDING;
}

static int reduce_waiting(const Arguments *arguments, Recorder *recorder) {
  Db db;
  Error error;
  Arena arena = {0};
  if (argument(arguments, OPTION_OUT))
    return error_set(&error, "--out goes with one finding or file"), complain(&error);
  store_open(recorder->db = &db, argument_folder(arguments), DB_WRITE);
  Rows waiting = DB_RUN(&db, arguments->arena,
                        "SELECT id FROM findings WHERE NOT reduced AND state IN " SQL_OPEN_STATES
                        " ORDER BY severity = 'low', severity = 'medium', kind = 'hang', id");
  FOR_EACH (row, waiting) {
    arena_reset(&arena);
    const Row *finding =
        time_is_up(recorder->limit) ? NULL : store_find(&db, &arena, row_text(row, "id"), &error);
    if (finding) reduce_stored(arguments, recorder, &arena, finding);
  }
  if (!waiting.count && !db.has_failed && !argument(arguments, OPTION_JSON))
    puts("no open finding is waiting to be reduced");
  arena_free(&arena);
  recorder->db = NULL;
  return close_store(&db, STATUS_CLEAN);
}

static int reduce_one(const Arguments *arguments, Recorder *recorder) {
  Subject subject;
  Error error;
  if (!subject_load(&subject, arguments, arguments->operands.at[0], recorder->compiler, DB_WRITE, &error))
    return complain(&error);
  recorder->db = &subject.db;
  int status = subject.row ? reduce_stored(arguments, recorder, arguments->arena, subject.row)
                           : reduce_file(arguments, recorder, &subject);
  recorder->db = NULL;
  return close_store(&subject.db, status_of_work(status));
}

static int run(const Arguments *arguments) {
  Error error;
  double seconds = INFINITY;
  Recorder recorder = {.run = ""};
  if (!argument_seconds(arguments, OPTION_TIME, &seconds, &error) ||
      !known_load(arguments->arena, argument_folder(arguments), &recorder.known, &error) ||
      !(recorder.compiler = argument_compiler(arguments, &error)))
    return complain(&error);
  recorder.limit.deadline = process_clock() + seconds;
  int status = (arguments->operands.count ? reduce_one : reduce_waiting)(arguments, &recorder);
  recorder_close(&recorder);
  compiler_close(recorder.compiler);
  return status;
}

const Command command_reduce = {
    "reduce",
    "[ID|FILE]",
    "shrink a case while the same bug shows",
    "Shrinks the IR, the options and the input data. A stored finding is updated; a file's result goes to --out\n"
    "or standard output. Without an operand, reduces every open finding that is not reduced yet.\n"
    "Exits 0 when it has reduced, and 3 when there is no finding to keep.",
    TAKES(DIR) | TAKES(LLVM) | TAKES(BASELINE) | TAKES_NARROWING | TAKES_LAUNCH | TAKES(TIME) | TAKES(OUT) |
        TAKES(JSON),
    0,
    1,
    run};
