// How a kernel is to be launched, as far as the user says. gcnfuzz chooses the rest.
#pragma once

#include "support/file.h"

typedef struct {
  unsigned position;  // among the parameters, from 0
  const char *number; // as it was typed, or NULL for bytes
  Bytes bytes;        // the buffer that a pointer argument names, or else the argument itself
} LaunchArgument;

typedef struct {
  unsigned grid[3], group[3]; // in groups and in threads; all 0 when not given
  bool has_lds;
  uint32_t lds; // dynamic, in bytes
  VEC(LaunchArgument) arguments;
} CaseLaunch;
