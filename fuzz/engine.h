// How each fuzzing engine is started on our target.
#pragma once

#include "support/process.h"

typedef struct {
  const char *start, *work; // folders: the first inputs, and the engine's own
  unsigned job;
  uint64_t seed;
} EngineJob;

typedef struct {
  const char *name, *target;
  const char *driver; // a program on PATH that it needs, or NULL
  void (*plan)(Arena *, const EngineJob *, const char *driver, const char *target, ProcessPlan *);
} Engine;

extern const Engine engines[2];

// Fills in the arguments and the environment. Fails when a part of the engine is not installed.
bool engine_plan(Arena *arena, const Engine *engine, const EngineJob *job, ProcessPlan *plan, Error *error);
