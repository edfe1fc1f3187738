// The features and options that an input's header can name.
#pragma once

#include "fuzz/gen/operations.h"

typedef struct {
  const char *text;
  int since; // the first release that has it
  GpuSet gpus;
  Group group; // the operations that it bears on, or GROUP_FUNCTION for any
  int until;   // the last release that has it, or 0
} Choice;

extern const size_t gen_feature_count, gen_option_count;

// NULL where the header names none.
const Choice *choice_of_feature(const InputHeader *header);
const Choice *choice_of_option(const InputHeader *header);

// NULL for no choice, and for one that the release or the GPU lacks.
const char *choice_text(const Choice *choice, int release, const char *cpu);
