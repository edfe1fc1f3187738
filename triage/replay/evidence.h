// Findings as JSON, for the database and for --json.
#pragma once

#include "oracle/verdict.h"

#include <jansson.h>

json_t *evidence_to_json(const Finding *finding);
const char *evidence_serialize(Arena *arena, const Finding *finding);

// Whatever is missing or damaged in `text` comes out empty.
Finding *evidence_parse(Arena *arena, const char *text);

// A JSON string of any bytes: those that are not UTF-8 become question marks.
json_t *json_text(const char *text);
