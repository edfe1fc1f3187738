// Reads lit's RUN lines. They are split into words here and never reach a shell.
#pragma once

#include "backend/config.h"
#include "support/error.h"

// What follows "RUN:" when `line` starts a RUN line, else NULL.
const char *runline_command(const char *line);

// Adds to `configs` what each llc command in `text` makes of `initial`.
bool runline_read(Arena *arena, const char *text, const Config *initial, ConfigList *configs, Error *error);
