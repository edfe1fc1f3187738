// Turns hits into findings: counts those that are known, and reduces the rest as far as its time allows.
#pragma once

#include "triage/known.h"
#include "triage/peers.h"
#include "triage/reduce/reduce.h"
#include "triage/store/store.h"
#include "triage/store/suppress.h"

typedef struct {
  // Set by the caller.
  Db *db;
  Compiler *compiler; // one without coverage, so that reduction does not use up the engines' novelty
  const char *run;
  Suppressions suppressions;
  KnownCases known;
  TimeLimit limit;
  double started;   // the campaign; 0 where there is none
  double allowance; // the seconds that it may use before its share of the time applies

  Tracer tracer;
  Peers peers;
  double spent, spent_on_failures; // the former on all else
  unsigned analyses, slow_compilations;
} Recorder;

typedef enum { HIT_KNOWN, HIT_NEW, HIT_NOT_CONFIRMED } HitResult;

HitResult recorder_add(Recorder *recorder, Arena *arena, const Specimen *hit);

// Reduces one stored finding that is still waiting for it, if there is time. `job` and `jobs` share them out.
void recorder_catch_up(Recorder *recorder, Arena *arena, unsigned job, unsigned jobs);

// Near the deadline, reduces all that waits under a provisional key, since each may be any bug or none new.
void recorder_wind_up(Recorder *recorder, Arena *arena, unsigned job, unsigned jobs);

// Reduces and bisects a stored finding. Returns the id that holds the result, which is another if it turns
// out to be a duplicate, or 0 when it does not reproduce.
int64_t recorder_reduce(Recorder *recorder, Arena *arena, const Row *finding);

// Frees what it has made for itself.
void recorder_close(Recorder *recorder);
