// The arguments that the user gives a kernel, and its buffers as the groups of a grid change them in turn.
#pragma once

#include "oracle/launch/trial.h"

typedef struct {
  unsigned position;
  uint64_t size; // that the user gave, or else as far as it has been touched
  bool is_given;
  uint8_t *by_ir;      // its region holds what the machine code has made of it
  const char *element; // or NULL
} GivenBuffer;

typedef struct Given {
  Arena *arena;
  const Program *program;
  RefGiven *arguments;
  FlatRegions regions;
  VEC(GivenBuffer) buffers; // one for each region
} Given;

// Fails if the program's launch does not suit its function.
bool given_read(Arena *arena, const Program *program, Given *given, Error *error);

void given_provide(const Given *given, Memory *initial);

// Takes over what a group has read and stored, so that the next one finds it.
void given_carry(Given *given, const Trial *trial);
