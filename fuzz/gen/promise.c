#include "fuzz/gen/promise.h"

#include "fuzz/gen/operations.h"
#include "support/hash.h"

#include <math.h>

// A record has three traits: its operation, its type, and the two together.
enum { TRAITS_OF_A_RECORD = 3 };

typedef struct {
  uint16_t slots[TRAITS_OF_A_RECORD * MAX_RECORDS];
  size_t count;
} Traits;

// Each once, however often it occurs: a second use reaches nothing that the first did not.
static Traits traits_of(const Record *records, size_t count) {
  enum { ANY = 256 };
  Traits traits = {0};
  uint8_t is_listed[PROMISE_SLOTS / 8] = {0};
  for (size_t i = 0; i < count; i++) {
    uint64_t operation = records[i].operation, type = records[i].type % TYPE_COUNT,
             hashes[TRAITS_OF_A_RECORD] = {hash_pair(operation, ANY), hash_pair(ANY, type),
                                           hash_pair(operation, type)};
    FOR_ARRAY (hash, hashes) {
      uint16_t slot = *hash % PROMISE_SLOTS;
      if (!(is_listed[slot / 8] >> slot % 8 & 1)) traits.slots[traits.count++] = slot;
      is_listed[slot / 8] |= (uint8_t)(1 << slot % 8);
    }
  }
  return traits;
}

static double predict(const Promise *promise, const Traits *traits) {
  double sum = 0;
  for (size_t i = 0; i < traits->count; i++) sum += promise->weights[traits->slots[i]];
  return sum;
}

// Means are over so many of the last cases, because yields fall all through a campaign.
enum { MEMORY = 50 };

static double follow_mean(_Atomic float *mean, double value, unsigned cases) {
  return *mean = (float)(*mean + (value - *mean) / cases);
}

void promise_learn(Promise *promise, const Record *records, size_t count, unsigned new_blocks,
                   size_t instructions) {
  // A module costs as much as this many instructions. One lucky case counts for at most so many usual ones.
  enum { MODULE_COST = 400, MOST_LUCK = 6 };
  static const double learning_rate = 0.001;
  unsigned cases = promise->cases < MEMORY ? ++promise->cases : MEMORY;
  double yield = sqrt(new_blocks) / (double)(instructions + MODULE_COST),
         usual = follow_mean(&promise->usual_yield, yield, cases),
         surplus = usual > 0 ? fmin(yield / usual, MOST_LUCK) : 0;
  Traits traits = traits_of(records, count);
  double error = surplus - follow_mean(&promise->usual_surplus, surplus, cases) - predict(promise, &traits);
  for (size_t i = 0; i < traits.count; i++) {
    _Atomic float *weight = &promise->weights[traits.slots[i]];
    *weight = (float)(*weight + learning_rate * error);
  }
}

double promise_of(const Promise *promise, const Record *records, size_t count) {
  enum { FUNCTION_COST = 4 }; // in records
  Traits traits = traits_of(records, count);
  return predict(promise, &traits) / (double)(count + FUNCTION_COST);
}
