// A specimen: a case with one finding that it shows.
#pragma once

#include "oracle/judge_change.h"

typedef struct {
  Case subject;
  const Finding *finding;
  const char *listing;
  uint64_t other_rules; // that the case breaks too, one bit each; set by specimen_replay
} Specimen;

// What a compiler makes of a specimen's case.
typedef enum { REPLAY_SAME, REPLAY_CLEAN, REPLAY_OTHER, REPLAY_INCONCLUSIVE } ReplayResult;

// "affected", "clean", "other finding" and "inconclusive".
extern const char *const replay_names[REPLAY_INCONCLUSIVE + 1];

// Judges `subject`, with only the checks that the original needs. On REPLAY_SAME, fills in `again` if it is
// not NULL.
ReplayResult specimen_replay(Arena *arena, Compiler *compiler, const Finding *original, const Case *subject,
                             bool fresh, Specimen *again);

// As in JudgeOptions.
typedef struct {
  const char *function;
  bool fresh;
  double seconds;
  bool only_asks_if_same; // then the other results need not be told apart, which can save the runs
} ReplayOptions;

ReplayResult specimen_replay_with(Arena *arena, Compiler *compiler, const Finding *original,
                                  const Case *subject, ReplayOptions how, Specimen *again);

// For a caller to which all other results are the same.
bool specimen_shows(Arena *arena, Compiler *compiler, const Finding *original, const Case *subject);

// Whether `b` looks like the bug of `a`. Across releases, passes and frames may have been renamed.
bool findings_match(const Finding *a, const Finding *b);

// Across commits, a crash stays the same if only its top frame is renamed, added or inlined.
bool findings_are_one_crash(Arena *arena, const Finding *a, const Finding *b);

// Whether it shows only with -filetype=obj.
bool finding_needs_object(const Finding *finding);

// llc's command line that shows a finding, without the file. `finding` may be NULL.
const char *finding_command(Arena *arena, const Case *subject, const Finding *finding);

// Whether the check that made a finding was not available for a verdict.
bool finding_was_not_checked(const Finding *finding, const Verdict *verdict);

// Failures to compile, hazards and waits need no run, so it does not matter to them that the runs were
// inconclusive.
bool finding_is_gone_without_run(const Finding *original, const Verdict *verdict);

Specimen specimen_copy(Arena *arena, const Specimen *specimen);
size_t specimen_instructions(Arena *arena, const Specimen *specimen);

// From this on, the title of a finding speaks only of its stored case.
#define TITLE_INSTANCE_MARK " (here: "
