// Reads lit's RUN lines. They are split into words here and never reach a shell.
#pragma once

#include "backend/case.h"

// What follows "RUN:" when `line` starts a RUN line, else NULL.
const char *runline_command(const char *line);

// Applies the first llc command for amdgcn in `text` to `config`. A text without one changes nothing.
bool runline_apply(Arena *arena, const char *text, Config *config, Error *error);
