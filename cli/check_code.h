// `check` on machine code: with no IR, or as the listing that --asm names.
#pragma once

#include "backend/formats/code.h"
#include "cli/cli.h"

// Whether a file that starts so is a code object, or may hold some.
bool code_is_binary(Bytes contents);

// Judges each listing or code object in a file by the checks that need no IR. Returns a status.
int check_code(const Arguments *arguments, Arena *arena, Compiler *compiler, const char *path,
               Bytes contents);

// Reads the code that goes with one of `cases`, from among several if the file is a bundle.
bool code_for_cases(Arena *arena, Compiler *compiler, const char *path, CaseList cases, Code *code,
                    Error *error);

// The lines of a code object's listing mean nothing to the user, so its instructions get their addresses.
void code_add_addresses(const Code *code, Verdict *verdict);
