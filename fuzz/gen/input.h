// A fuzz input: a header, and records of one size. Each record is one operation and names its operands by
// how far back they are, so a small change of the bytes makes a small change of the program.
#pragma once

#include "support/base.h"

// Raised whenever a released input would give another program.
enum { INPUT_VERSION = 1 };

#define INPUT_MAGIC "gcn"

// What follows the header.
typedef enum { BODY_RECORDS, BODY_IR = 'I' } InputBody;

typedef struct {
  char magic[3];
  uint8_t version;
  uint8_t body;
  uint8_t gpu;   // a position in gpu_table
  uint8_t level; // in its low two bits
  uint8_t selector, triple, wave_size, feature, option, checks;
  uint8_t seed[3];
} InputHeader;

typedef struct {
  uint8_t operation; // a position in gen_operations
  uint8_t type;      // a position in the table of types
  uint8_t operands[3];
  uint8_t constant[2];
  uint8_t variant;
} Record;

enum { MAX_RECORDS = 200, MAX_INPUT_SIZE = 1 << 18 };
