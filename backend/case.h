// A case: a program, how to compile it, and the seed of its input data.
// On disk it is one file that plain llc runs too; docs/commands.md describes the format.
#pragma once

#include "backend/case_launch.h"
#include "backend/config.h"
#include "support/file.h"

#define IR_SUFFIXES ".ll .bc .mir .llir"

typedef enum { FORMAT_IR, FORMAT_BITCODE, FORMAT_MIR } CaseFormat;

typedef struct {
  Config config;
  CaseFormat format;
  const char *text; // followed by a zero byte; NULL where only machine code is judged
  size_t size;
  uint64_t seed;
  const CaseLaunch *launch; // or NULL
  bool assumes_gpu;         // nothing names one
  bool lacks_pipeline;      // it is MIR, and nothing says which passes it is for
} Case;

typedef VEC(Case) CaseList;

// One case for each llc RUN line. What a line leaves open comes from the module, unless that is bitcode.
bool case_parse_all(Arena *arena, Bytes contents, CaseList *parsed, Error *error);

// The first of them.
bool case_parse(Arena *arena, Bytes contents, Case *parsed, Error *error);
bool case_load(Arena *arena, const char *path, Case *loaded, Error *error);

// The file form of a textual case.
const char *case_serialize(Arena *arena, const Case *subject);

// The case for another GPU or target id. Its functions' own attributes, which llc would put first, follow.
Case case_on_gpu(Arena *arena, const Case *subject, const char *target_id);

// As config_adopt_listing.
void case_adopt_listing(Arena *arena, Case *subject, const char *listing);
