// Shares numbered tasks among child processes, and passes on what they print in the order of the tasks.
#pragma once

#include "support/error.h"

#include <stddef.h>

typedef struct {
  unsigned jobs;
  size_t tasks;
  void *context;
  // Runs in a child, which has its own copy of the context. It may print, and returns a result.
  int (*run)(void *context, size_t task);
} Fanout;

// `results` gets one entry for each task. Returns false when a child cannot be started, or dies.
bool fanout_run(const Fanout *fanout, int *results, Error *error);
