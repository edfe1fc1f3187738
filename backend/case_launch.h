// How a kernel is to be launched, as far as the user says. gcnfuzz chooses the rest.
#pragma once

#include "support/npy.h"
#include "support/text.h"

enum {
  LAUNCH_GROUP_LIMIT = 1024,
  LAUNCH_THREAD_LIMIT = 1 << 24,
  LAUNCH_LDS_LIMIT = 160 << 10,
  LAUNCH_BUFFER_LIMIT = 64 << 20,
};

typedef struct {
  unsigned position;  // among the parameters, from 0
  const char *number; // as it was typed, or NULL for bytes
  Bytes bytes;        // the buffer that a pointer argument names, or else the argument itself
  NpyLayout layout;   // of the .npy file that the bytes came from, if any
} LaunchArgument;

typedef struct {
  unsigned grid[3], group[3]; // in groups and in threads; all 0 when not given
  bool has_lds;
  uint32_t lds; // dynamic, in bytes
  VEC(LaunchArgument) arguments;
} CaseLaunch;

// `name` is "grid", "group", "lds" or "arg", and `value` is as after that flag, but names no file.
bool case_launch_set(Arena *arena, CaseLaunch *launch, const char *name, const char *value, Error *error);

// Takes "N=VALUE" apart. The value comes out as the argument's number.
bool case_launch_split_argument(Arena *arena, const char *text, LaunchArgument *argument, Error *error);

// Replaces the argument at the same position, if there is one. Copies of the launch stay as they are.
void case_launch_put(Arena *arena, CaseLaunch *launch, LaunchArgument argument);

// NULL when there is none at that position, or no launch.
const LaunchArgument *case_launch_find(const CaseLaunch *launch, unsigned position);

// Checks the limit that the grid and the group share.
bool case_launch_fits(const CaseLaunch *launch, Error *error);

bool case_launch_is_empty(const CaseLaunch *launch);

// A copy that shares nothing, or NULL for a launch that says nothing.
const CaseLaunch *case_launch_copy(Arena *arena, const CaseLaunch *launch);

// The launch in a case file's comments; NULL if they hold none.
bool case_launch_read(Arena *arena, const char *text, const CaseLaunch **launch, Error *error);
bool case_launch_owns_line(const char *line);

// Buffers are long, so they go after the program.
void case_launch_write_settings(Text *file, const CaseLaunch *launch);
void case_launch_write_buffers(Text *file, const CaseLaunch *launch);
