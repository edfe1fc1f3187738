// The intrinsics that need more than their operands: the thread's place, memory, or other lanes.
#pragma once

#include "oracle/ref/machine.h"

// One call, by one thread or by all the lanes of a wave together.
typedef struct {
  Machine *machine;
  const IrInstr *instr;
  Thread *thread;
  Thread *wave;   // its first thread
  uint64_t lanes; // that take part
  unsigned detail;
  Cell *result;
} IntrinsicCall;

typedef enum { WAITS_FOR_NOBODY, WAITS_FOR_WAVE, WAITS_FOR_GROUP } IntrinsicWait;

typedef struct IrIntrinsic {
  const char *name;
  void (*run)(const IntrinsicCall *); // NULL when it does nothing
  unsigned operands;                  // the least that it needs
  unsigned detail;
  IntrinsicWait waits;
  bool ignores_arguments; // they may be metadata
} IrIntrinsic;

const IrIntrinsic *intrinsic_find(const char *name);
