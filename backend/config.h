// How a program is compiled: llc's command line, taken apart.
#pragma once

#include "backend/gpu.h"
#include "backend/release.h"
#include "support/arena.h"

typedef enum { SELECTOR_DAG, SELECTOR_GLOBAL } Selector;
typedef enum { OS_NONE, OS_HSA, OS_PAL, OS_MESA } TargetOs;

typedef struct {
  const char *triple, *cpu, *features;
  int level;
  Selector selector;
  StringList options; // llc's other options, each one word
  StringList dropped; // those of its RUN line that are not known to be harmless
  const char
      *features_in_module; // the names of those that llc is not given, since the module has them; or NULL
} Config;

typedef VEC(Config) ConfigList;

extern const char *const selector_names[2];

// Sets the GPU from a name or a target id such as "gfx90a:xnack+".
void config_set_cpu(Arena *arena, Config *config, const char *target_id);

// Takes the GPU and the wave size from a listing that names them. Returns whether it names the GPU.
bool config_adopt_listing(Arena *arena, Config *config, const char *listing);

// Takes one with its sign, or several with commas.
void config_add_feature(Arena *arena, Config *config, const char *feature);

// The features that llc is given.
const char *config_llc_features(Arena *arena, const Config *config);

// llc's arguments for a configuration, and the same as a command for a shell.
StringList config_arguments(Arena *arena, const Config *config);
const char *config_command(Arena *arena, const Config *config);

// These leave the list that other copies of the configuration share as it is.
void config_add_option(Arena *arena, Config *config, const char *option);
void config_remove_option(Arena *arena, Config *config, const char *name);

// The text after "=" of an option such as "verify-machineinstrs": "" when it has none, NULL when it is
// absent.
const char *config_option(const Config *config, const char *name);

// +1 or -1 when the feature string turns `name` on or off, else 0.
int config_feature(const char *features, const char *name);

TargetOs config_os(const Config *config);

unsigned config_wave_size(const Generation *generation, const char *features);
