// A fuzz input: a header, and records of one size. Each record is one operation and names its operands by
// how far back they are, so a small change of the bytes makes a small change of the program.
#pragma once

#include "support/base.h"

// An input names rows of tables that only grow, and a number past a table's end wraps round or means nothing.
// So that it gives the same program for good, its version says how many rows each table had.
typedef struct {
  unsigned operations, gpus, generations, features, options;
  unsigned records, functions; // that an input can have
} InputVersion;

// From version 1 on. A table that has grown since the last release needs a new row here.
static const InputVersion input_versions[] = {
    // clang-format off
    {.operations = 102, .gpus = 73, .generations = 12, .features = 12, .options = 16, .records = 200, .functions = 12},
    {.operations = 163, .gpus = 75, .generations = 13, .features = 14, .options = 70, .records = 1024, .functions = 96},
    // clang-format on
};

enum { INPUT_VERSION = COUNT_OF(input_versions) };

#define INPUT_MAGIC "gcn"

typedef enum {
  LEVEL_MAINSTREAM = 1 << 2,
  LEVEL_OPTIMIZES = 1 << 3, // the program passes through -O3 first
  LEVEL_SURVEYS = 1 << 4,   // it may call any intrinsic that LLVM has
  LEVEL_SHUFFLES = 1 << 5,  // its MIR is changed before the last passes
  LEVEL_ROWS = 1 << 6,      // its threads are numbered in three dimensions
  LEVEL_DEBUGS = 1 << 7,    // it has debug information
} LevelFlag;

// What follows the header.
typedef enum { BODY_RECORDS, BODY_IR = 'I' } InputBody;

typedef struct {
  char magic[3];
  uint8_t version;
  uint8_t body;
  uint8_t gpu;   // a position in gpu_table
  uint8_t level; // in its low two bits; since version 2, the next are a LevelFlag each
  uint8_t selector, triple, wave_size, feature, option, checks;
  uint8_t seed[3];
} InputHeader;

typedef struct {
  uint8_t operation; // its id in gen_operations
  uint8_t type;      // a position in the table of types, modulo its size, which is therefore fixed
  uint8_t operands[3];
  uint8_t constant[2];
  uint8_t variant;
} Record;

enum { MAX_RECORDS = 1024, MAX_FUNCTIONS = 96, MAX_INPUT_SIZE = 1 << 18 };

// As the option of an input with IR in it: this is a seed as the user wrote it.
enum { OPTION_UNCHANGED_SEED = 0xff };

static inline bool is_unchanged_seed(const InputHeader *header) {
  return header->body == BODY_IR && header->option == OPTION_UNCHANGED_SEED;
}

static inline bool input_has(const InputHeader *header, LevelFlag flag) {
  return header->version > 1 && header->body == BODY_RECORDS && header->level & flag;
}

// A version that is not known counts as the first.
static inline const InputVersion *input_version(const InputHeader *header) {
  return &input_versions[header->version - 1u < INPUT_VERSION ? header->version - 1 : 0];
}
