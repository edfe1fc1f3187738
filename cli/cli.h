// What the commands share: their options, their exit statuses, and how they print.
#pragma once

#include "backend/formats/source.h"
#include "fuzz/gen/scope.h"
#include "triage/replay/evidence.h"
#include "triage/store/store.h"

typedef enum { STATUS_CLEAN, STATUS_FINDING, STATUS_BAD_INPUT, STATUS_INCONCLUSIVE } Status;

// The constant, the flag, the name of its value ("" for none), and its help.
#define OPTIONS(X)                                                                                           \
  X(DIR, "--dir", "DIR", "the campaign's folder (default gcnfuzz-out)")                                      \
  X(LLVM, "--llvm", "X", "a major version, a prefix, a libLLVM or an llc (default: the newest installed)")   \
  X(BASELINE, "--baseline", "X", "report only what this other LLVM gets right")                              \
  X(LLC_OPTION, "--llc-option", "OPTION", "give this to every compilation; may be repeated")                 \
  X(CPU, "--cpu", "A,B", "GPUs, such as gfx900, fiji or gfx90a:xnack+")                                      \
  X(LEVEL, "-O", "N", "optimisation levels, from 0 to 3")                                                    \
  X(ISEL, "--isel", "dag|global", "the instruction selector")                                                \
  X(PROFILE, "--profile", "mainstream|all",                                                                  \
    "only what HIP, OpenCL and Triton emit for gfx90a and later, or everything")                             \
  X(ENGINE, "--engine", "libfuzzer|afl", "the fuzzing engine (default libfuzzer)")                           \
  X(TIME, "--time", "T", "how long, such as 60s, 90m or 1h30m")                                              \
  X(RUNS, "--runs", "N", "stop after N cases")                                                               \
  X(JOBS, "--jobs", "N", "jobs to run side by side (default: 1 for fuzz, and every core for check)")         \
  X(SEED, "--seed", "N", "the seed of the random choices")                                                   \
  X(SEEDS, "--seeds", "DIR", "also mutate the IR, HIP, OpenCL and Triton kernels under DIR")                 \
  X(PRUNE, "--prune", "", "replay the corpus, and delete the inputs that reach nothing new")                 \
  X(NO_FEEDBACK, "--no-feedback", "", "make every input from nothing, to measure what guidance is worth")    \
  X(SUPPRESSIONS, "--suppressions", "FILE", "findings to suppress (default DIR/suppressions.txt)")           \
  X(ASM, "--asm", "FILE", "judge this listing, code object or llvm-objdump output instead of compiling")     \
  X(VERBOSE, "--verbose", "", "list the lines that were never executed, and the stores never compared")      \
  X(FUNCTION, "--function", "NAME", "only this function")                                                    \
  X(GRID, "--grid", "X[,Y,Z]", "a kernel's grid, in groups")                                                 \
  X(GROUP, "--group", "X[,Y,Z]", "the size of a group, in threads")                                          \
  X(LDS, "--lds", "BYTES", "the dynamic LDS of a group")                                                     \
  X(ARG, "--arg", "N=VALUE|N=@FILE", "parameter N, from 0: a number, or a buffer from a raw or .npy file")   \
  X(DUMP, "--dump", "DIR", "write the buffers as the IR and as the code leave them, as .npy")                \
  X(GIT_BISECT, "--git-bisect", "", "exit 125 where git bisect should skip the commit")                      \
  X(OUT, "--out", "PATH", "where to write")                                                                  \
  X(COUNT, "--count", "N", "how many cases (default 10)")                                                    \
  X(WAVE, "--wave", "32|64", "the wave size (default: the GPU's own)")                                       \
  X(TRACE, "--trace", "", "print each instruction with what it changes")                                     \
  X(KIND, "--kind", "A,B", "only these kinds")                                                               \
  X(STATE, "--state", "A,B", "only these states; \"open\" is new, confirmed, reported and regressed")        \
  X(SEVERITY, "--severity", "A,B", "only high, medium or low")                                               \
  X(PASS, "--pass", "TEXT", "only where the guilty pass's name contains TEXT")                               \
  X(SINCE, "--since", "WHEN",                                                                                \
    "only those first seen since a date, a time in UTC, or a while ago such as 12h")                         \
  X(NOTE, "--note", "TEXT", "a note, or the reason")                                                         \
  X(LINK, "--link", "URL", "the upstream report")                                                            \
  X(OF, "--of", "ID", "the finding that this one duplicates")                                                \
  X(FORMAT, "--format", "NAME", "html, summary or junit for a campaign; markdown or lit for a finding")      \
  X(CSV, "--csv", "", "print CSV")                                                                           \
  X(JSON, "--json", "", "print one JSON object on each line")

typedef enum {
#define CONSTANT(constant, flag, value, help) OPTION_##constant,
  OPTIONS(CONSTANT)
#undef CONSTANT
      OPTION_TOTAL
} Option;

#define TAKES(option) (1ull << OPTION_##option)
#define TAKES_NARROWING (TAKES(CPU) | TAKES(LEVEL) | TAKES(ISEL) | TAKES(LLC_OPTION))
#define TAKES_LAUNCH (TAKES(GRID) | TAKES(GROUP) | TAKES(LDS) | TAKES(ARG))

typedef struct {
  Arena *arena;
  StringList operands;
  StringList clang_flags;          // after "--"
  StringList values[OPTION_TOTAL]; // each time that it was given; "" for a flag
} Arguments;

typedef struct {
  const char *name, *operands, *summary, *details;
  uint64_t options;
  size_t least, most; // operands
  int (*run)(const Arguments *);
} Command;

// ---- arguments.c ----

// `words` start with the command's name. Prints help or a message when it returns false, and then sets
// `status`.
bool arguments_parse(Arguments *arguments, const Command *command, char **words, int *status);

const char *option_flag(Option option);

// The last value of an option, or NULL.
const char *argument(const Arguments *arguments, Option option);
const char *argument_folder(const Arguments *arguments);

// All values of an option, split at commas.
StringList argument_list(const Arguments *arguments, Option option);

// These leave their result as it is when the option is absent.
bool argument_number(const Arguments *arguments, Option option, uint64_t least, uint64_t most,
                     uint64_t *number, Error *error);
bool argument_seconds(const Arguments *arguments, Option option, double *seconds, Error *error);
bool argument_since(const Arguments *arguments, Db *db, const char **since, Error *error);
bool argument_scope(const Arguments *arguments, Scope *scope, Error *error);

// The LLVM of --llvm, with that of --baseline.
Compiler *argument_compiler(const Arguments *arguments, Error *error);

// Checks that `word` is among `names`, and otherwise names the nearest. Returns its position, or -1.
int choice_among(const char *what, const char *word, const char *const *names, size_t count, Error *error);

// ---- output.c ----

// Prints the message and returns STATUS_BAD_INPUT.
int complain(const Error *error);

// Prints text that came from a case or a database. Control characters do not reach the terminal.
void print_text(const char *format, ...) PRINTF_LIKE(1);

// Takes the reference.
void print_json(json_t *object);
json_t *row_to_json(const Row *row);
void print_table(Arena *arena, Rows rows);
void print_finding(Arena *arena, const char *place, const Finding *finding);

// Closes the database. Returns `status`, unless the database has failed.
int close_store(Db *db, int status);

// ---- input.c: the files that users bring ----

typedef struct {
  CaseList cases;
  const char *listing; // that came with the file, or NULL
  Scope scope;         // what is left to do of --cpu, -O and --isel; clang has already followed the first two
} Input;

// Reads IR or a source. The compiler's part is to turn other formats into text.
bool input_read(Input *input, const Arguments *arguments, Arena *arena, Compiler *compiler, const char *path,
                Bytes contents, Error *error);

// The files that the operands stand for.
bool input_list(const Arguments *arguments, StringList *paths, Error *error);

// The IR and the sources under --seeds. What cannot be read is left out.
bool input_read_seeds(const Arguments *arguments, CaseList *seeds, Error *error);

// Fails if there are flags for clang, and none of the files is a source.
bool input_uses_flags(const Arguments *arguments, StringList paths, Error *error);

// ---- subject.c: what a command works on ----

typedef struct {
  const char *name;
  Specimen specimen; // its finding is NULL for a file, until that is judged
  CaseList cases;    // one for each RUN line; the specimen starts with the first
  Scope scope;       // as in Input
  const Row *row;    // of a stored finding
  Db db;             // likewise
} Subject;

// `name` is a finding's id, a case file, or an input that an engine saved.
bool subject_load(Subject *subject, const Arguments *arguments, const char *name, Compiler *compiler,
                  DbMode mode, Error *error);

// Gives a file's specimen its first finding, in the first configuration that has one. Otherwise prints the
// verdict. Returns the status that `check` would.
int subject_judge(Subject *subject, const Arguments *arguments, Compiler *compiler);

// For commands that work on a finding: success when there was one, and inconclusive when there was none.
static inline int status_of_work(int judged) {
  return judged == STATUS_FINDING ? STATUS_CLEAN : judged == STATUS_CLEAN ? STATUS_INCONCLUSIVE : judged;
}

// What --cpu, -O and --isel make of a file's cases, each once.
CaseList subject_cases(Arena *arena, const Scope *scope, CaseList own);

// The worse of two statuses.
int status_worst(int a, int b);

extern const Command command_fuzz, command_check, command_repro, command_gen, command_run, command_list,
    command_show, command_query, command_mark, command_reduce, command_bisect, command_report,
    command_recheck, command_merge, command_doctor;
