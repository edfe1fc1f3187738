// The shared memory through which a client talks to gcnfuzz-worker. It outlives a crashed compile.
// One byte on a socket hands it over, each way.
#pragma once

#include "backend/compilation.h"

enum { MAILBOX_WORD = 256, MAILBOX_OPTIONS = 8192, MAILBOX_FRAMES = 48, MAILBOX_PROBES = 1 << 17 };

typedef struct {
  char triple[MAILBOX_WORD], cpu[MAILBOX_WORD], features[4 * MAILBOX_WORD];
  int level;
} MachineKey;

typedef struct {
  // Written by the server as it starts.
  char version[MAILBOX_WORD];
  Error start_problem, coverage_problem, dag_problem; // empty when all is well

  // The request.
  MachineKey machine;
  bool is_usual_machine;         // and so worth the memory, which every fork has to map
  char options[MAILBOX_OPTIONS]; // LLVM's process-wide options, one to a line
  CompileOptions wanted;
  size_t input_size;

  // The answer.
  CompileStatus status;
  bool needs_llc;   // an option is one that only llc itself knows
  bool is_worn_out; // the worker has grown, and should be replaced
  int signal;
  uint32_t new_blocks, fired_count;
  int frame_count;
  void *frames[MAILBOX_FRAMES];
  size_t output_size, dags_size;

  uint32_t fired[MAILBOX_PROBES]; // the offsets of the new blocks, if probes counted them
  char input[FILE_SIZE_LIMIT + 1], output[2 * FILE_SIZE_LIMIT], dags[FILE_SIZE_LIMIT];
} Mailbox;
