// The board: memory that a campaign's supervisor, its jobs and AFL++'s mutator all map.
#pragma once

#include "backend/compiler.h"
#include "fuzz/gen/mutate.h"

#include <limits.h>

// Names the inherited descriptor. Without it, a fuzz target is running by itself.
#define BOARD_VARIABLE "GCNFUZZ_BOARD"
#define JOB_VARIABLE "GCNFUZZ_JOB"

enum {
  MAX_JOBS = 256,
  USEFUL_SLOTS = 1 << 17,
  EMITTED_COUNTERS = 1 << 16,
  REASON_SLOTS = 128,
  CHANGE_SLOTS = 4096
};

// Fixed before any job starts. An empty string means the default.
typedef struct {
  char folder[PATH_MAX], llvm[PATH_MAX], baseline[PATH_MAX], suppressions[PATH_MAX], cpus[1024], run[32];
  char refused[SCOPE_REFUSED_SIZE];
  bool lacks_old_floats;
  char llc_options[1024]; // with spaces between
  unsigned levels, selectors, jobs;
  bool is_mainstream;
  int release, coverage;
  uint64_t max_cases;       // 0 for no limit
  double started, deadline; // on process_clock
  bool is_blind;            // every input is made from nothing
  bool prunes;              // inputs of the corpus that reach nothing new are deleted
} Settings;

// What the campaign has reached. It holds as long as LLVM is the same, so it is kept between runs.
typedef struct {
  atomic_uint_least64_t useful[USEFUL_SLOTS]; // hashes of the inputs that reached something first
  atomic_bool emitted[EMITTED_COUNTERS];
  Steering steering;
} Reached;

typedef struct {
  atomic_uint_least64_t hash, count;
  char text[120];
} ReasonTally;

typedef struct {
  atomic_uint_least64_t cases, inconclusive;
} GenerationTally;

// What a job is judging, for its successor to find should it die.
typedef struct {
  bool is_unfinished;
  size_t size;
  uint8_t bytes[MAX_INPUT_SIZE];
} InputInHand;

typedef struct {
  Settings settings;
  Reached reached;
  atomic_uint_least64_t started_cases, cases, functions, inconclusive, rejected, hits;
  atomic_uint_least64_t unrun; // cases that are meant for the checks that need no run, and got only those
  ReasonTally reasons[REASON_SLOTS];
  atomic_uint_least64_t changed;     // cases whose code differs from the baseline's,
  ReasonTally changes[CHANGE_SLOTS]; // and in how many each mnemonic does
  GenerationTally generations[GENERATION_COUNT];
  atomic_bool stop, has_problem;
  atomic_uint parked_jobs; // that have seen `stop`
  Error problem;           // which ends the campaign
  double next_sample;      // when progress is to be noted again, in seconds of the run
  InputInHand in_hand[MAX_JOBS];
} Board;

Board *board_create(int *descriptor, Error *error);

// The supervisor's board, or NULL.
Board *board_inherit(void);

Scope board_scope(Arena *arena, const Settings *settings);

// Sets the release, and what it refuses.
bool board_fit_to_llvm(Arena *arena, Settings *settings, Compiler *compiler, Error *error);

// `doubt` is why the case was inconclusive, or NULL.
void board_count_case(Board *board, const char *cpu, const char *doubt);
void board_count_change(Board *board, StringList mnemonics);
void board_report_problem(Board *board, const Error *problem);

// The slot of a useful input, or -1. With `adds`, an input that has none gets one while there is room.
long board_useful_slot(Board *board, uint64_t hash, bool adds);
