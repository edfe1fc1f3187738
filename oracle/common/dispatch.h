// The one work-group that a function is run as, by the interpreter and by the emulator alike.
#pragma once

#include "support/base.h"

enum { MAX_WAVE_SIZE = 64, MAX_THREADS = 1024 };

// Where the runtime's own objects lie.
#define PACKET_ADDRESS 0x500000001000ull
#define QUEUE_ADDRESS 0x500000002000ull
#define KERNARG_ADDRESS 0x500100000000ull
#define DISPATCH_ID 0x1122334455ull

typedef struct {
  unsigned size[3], group_id[3];
  unsigned wave_size;
  uint64_t active;             // the lanes of each wave that run, where the group has them
  uint64_t watched;            // the lanes of each wave whose memory accesses are recorded
  uint64_t implicit_arguments; // their address
  unsigned groups[3];
} Dispatch;

static inline unsigned dispatch_threads(const Dispatch *dispatch) {
  return dispatch->size[0] * dispatch->size[1] * dispatch->size[2];
}

static inline unsigned dispatch_waves(const Dispatch *dispatch) {
  return (dispatch_threads(dispatch) + dispatch->wave_size - 1) / dispatch->wave_size;
}

static inline uint64_t dispatch_lanes(const Dispatch *dispatch, unsigned wave) {
  return dispatch->active &
         mask64(MIN(dispatch->wave_size, dispatch_threads(dispatch) - wave * dispatch->wave_size));
}

static inline bool dispatch_runs(const Dispatch *dispatch, unsigned thread) {
  return dispatch->active >> thread % dispatch->wave_size & 1;
}

static inline bool dispatch_watches(const Dispatch *dispatch, unsigned thread) {
  return dispatch->watched >> thread % dispatch->wave_size & 1;
}

static inline unsigned dispatch_item_id(const Dispatch *dispatch, unsigned thread, unsigned dimension) {
  for (unsigned inner = 0; inner < dimension; inner++) thread /= dispatch->size[inner];
  return thread % dispatch->size[dimension];
}

// Visits the set bits of a lane mask.
#define FOR_LANES(lane, mask)                                                                                \
  for (uint64_t rest_##lane = (mask), lane = 0; rest_##lane && (lane = __builtin_ctzll(rest_##lane), true);  \
       rest_##lane &= rest_##lane - 1)
