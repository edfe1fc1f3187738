// Joins campaigns. Every step is a union or a maximum, so order and repetition do not matter.
#pragma once

#include "triage/store/db.h"

// Expects a transaction on `target`.
void merge_findings(Db *target, Db *source);

// Copies the inputs that the target's corpus lacks. Returns false on failure.
bool merge_corpus(const char *target, const char *source, size_t *copied, Error *error);
