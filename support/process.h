// Child processes that never outlive their parent, and the clock that times them.
#pragma once

#include "support/arena.h"
#include "support/error.h"

#include <sys/types.h>

typedef struct {
  StringList arguments;      // the first is the program; no shell reads them
  StringList environment;    // NAME=value, on top of this process's
  int input, output, errors; // descriptors for the standard streams; 0 means /dev/null
  int inherited[4];          // further descriptors that stay open, under the same numbers
  size_t memory_limit;       // bytes of address space; 0 means no limit
  size_t file_limit;         // bytes that a file may grow to, likewise
} ProcessPlan;

// Starts a child in a process group of its own, so that Ctrl-C reaches only its parent. Returns -1 on
// failure.
pid_t process_start(const ProcessPlan *plan, Error *error);

// Waits up to `seconds` for a child. Returns whether it ended; `status` is then as waitpid gives it.
bool process_wait(pid_t child, double seconds, int *status);

// Kills a child with its process group, and reaps it.
void process_kill(pid_t child);

// Makes the calling child die with `parent`.
void process_die_with(pid_t parent);

// The path of a program on PATH, or NULL.
const char *process_find_on_path(Arena *arena, const char *name);

// The path of one of gcnfuzz's own files, which lie beside the running program, or NULL.
const char *process_find_sibling(Arena *arena, const char *name);

// Seconds on a clock that never goes back.
double process_clock(void);
