// The user's side of a launch: its flags, the progress of a long run, and the buffers afterwards.
#pragma once

#include "cli/cli.h"

// Reads --grid, --group, --lds and --arg, and makes the folder of --dump.
bool launch_from_flags(const Arguments *arguments, CaseLaunch *launch, Error *error);

// What the flags give replaces what a case has.
bool launch_override(Arena *arena, const CaseLaunch *flags, CaseList cases, Error *error);

// Until progress_end, a run that has taken two seconds shows how far it is, if there is a terminal.
void progress_start(JudgeOptions *options);
void progress_end(void);

// A file's name for any text of any length. Where the text cannot be kept, its hash tells it from others.
const char *dump_file_name(Arena *arena, const char *text);

// Writes a verdict's buffers if --dump asks for that. `subject` is among `cases`, and each of several gets a
// numbered folder. Returns a status.
int dump_buffers(const Arguments *arguments, CaseList cases, const Case *subject, const Verdict *verdict);
