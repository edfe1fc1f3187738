// What a campaign may use, as the user narrows it.
#pragma once

#include "backend/case.h"

// Each list is empty where the user has not narrowed it.
typedef struct {
  int release;
  StringList cpus;            // target ids
  unsigned levels, selectors; // one bit each
  // What probing has shown of a release that is newer than gcnfuzz.
  const char *refused;    // words of programs and of llc's command line, with spaces between; or NULL
  bool lacks_old_floats;  // so they are written as f0x3C00
  bool is_mainstream;     // only that profile is drawn
  StringList llc_options; // for every compilation
  const struct Catalogue *catalogue; // of the intrinsics that this LLVM has, or NULL
} Scope;

enum { SCOPE_REFUSED_SIZE = 2048 };

// Each takes a list with commas, and adds to its mask.
bool scope_parse_levels(const char *text, unsigned *levels, Error *error);
bool scope_parse_selectors(const char *text, unsigned *selectors, Error *error);

bool scope_parse_profile(const char *text, bool *is_mainstream, Error *error);

// Checks one of `llc_options`, and writes it with one dash.
bool scope_parse_llc_option(Arena *arena, const char **option, Error *error);

// They replace any of the same names.
void scope_add_llc_options(Arena *arena, const Scope *scope, Config *config);

// Checks that every GPU is modelled, and known to the release.
bool scope_check(const Scope *scope, Error *error);

// The GPU in a name such as "gfx90a:xnack+", or NULL.
const Gpu *scope_gpu(const char *target_id);

// Checks the form of a target id, and that its GPU is modelled.
bool scope_check_target_id(const char *target_id, Error *error);
