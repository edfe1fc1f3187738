// What an instruction leaves outstanding, and what it waits for.
//
// The instructions of one queue complete in order. Several queues may share a counter, and then a wait for a
// count of N still says of each that no more than its last N instructions are outstanding.
#pragma once

#include "oracle/isa/effects.h"

typedef enum {
  QUEUE_LOAD, // before gfx10, stores too
  QUEUE_SAMPLE,
  QUEUE_BVH,
  QUEUE_STORE,
  QUEUE_LDS,
  QUEUE_GDS,
  QUEUE_SCALAR,  // it has no order, so nothing in it ever gets older
  QUEUE_MESSAGE, // s_sendmsg_rtn
  QUEUE_PARAMETER_LOAD,
  QUEUE_ASYNC_LOAD, // to LDS
  QUEUE_TENSOR,
  QUEUE_COLOUR_EXPORT,
  QUEUE_POSITION_EXPORT,
  QUEUE_PARAMETER_EXPORT,
  QUEUE_PRIMITIVE_EXPORT,
  QUEUE_BLEND_EXPORT,
  QUEUE_DATA_READ, // GDS instructions and gfx6's stores, until they have read their registers
  QUEUE_COUNT
} Queue;

typedef uint32_t QueueSet;

enum {
  QUEUES_VECTOR_LOAD = 1 << QUEUE_LOAD | 1 << QUEUE_SAMPLE | 1 << QUEUE_BVH,
  QUEUES_COPYING = 1 << QUEUE_ASYNC_LOAD | 1 << QUEUE_TENSOR,
  QUEUES_READING_LATE = (2 << QUEUE_DATA_READ) - (1 << QUEUE_COLOUR_EXPORT),
  NO_WAIT = UINT8_MAX,
};

typedef struct {
  QueueSet joins; // where the instruction is outstanding
  QueueSet ages;  // where it has to complete after all that came before
  bool waits;
  uint8_t counts[QUEUE_COUNT]; // if so, how many it leaves outstanding, or NO_WAIT
} Traffic;

// `may_reach_lds` says whether a flat instruction may.
Traffic queues_traffic(const Generation *generation, const Effects *effects, bool may_reach_lds);

// How many instructions a queue's counter holds. Hardware stalls one more until the oldest is complete.
unsigned queues_capacity(const Generation *generation, Queue queue);

// As a wait names it, such as "vmcnt" or "s_wait_dscnt".
const char *queues_counter_name(const Generation *generation, Queue queue);
