// The generator: any bytes give a valid program that terminates.
#pragma once

#include "fuzz/gen/config.h"

Case gen_case(Arena *arena, const Scope *scope, const uint8_t *input, size_t size);

// Fails for an input that a later version of the generator wrote, which would give another program here.
bool gen_check_version(const uint8_t *input, size_t size, Error *error);

// The header of any input; missing bytes count as zero.
InputHeader gen_header(const uint8_t *input, size_t size);

// Its records, each with the id of an operation. Returns their number.
size_t gen_records(const uint8_t *input, size_t size, Record records[MAX_RECORDS]);
