#include "fuzz/gen/mutate.h"

#include "fuzz/gen/choices.h"
#include "fuzz/gen/gen.h"
#include "fuzz/gen/mutate_ir.h"
#include "fuzz/gen/operations.h"

#include <ctype.h>
#include <stdlib.h>

enum { OPEN_FUNCTION = 0, MAX_PALETTE = 4, USUAL_RECORDS = 96 };

typedef struct {
  InputHeader header;
  Record records[MAX_RECORDS];
  size_t count;
} Draft;

static bool opens_function(const Record *record) { return record->operation == OPEN_FUNCTION; }

static Draft read_draft(const uint8_t *input, size_t size) {
  Draft draft = {.header = gen_header(input, size)};
  draft.count = gen_records(input, size, draft.records);
  return draft;
}

static size_t write_draft(const Draft *draft, uint8_t *input, size_t capacity) {
  size_t size = MIN(offsetof(Draft, records) + draft->count * sizeof(Record), capacity);
  memcpy(input, draft, size);
  return size;
}

// ---- Steering -----------------------------------------------------------------------------------------

void steering_learn(Steering *steering, Selector selector, const uint8_t *input, size_t size,
                    const char *blamed, unsigned cost) {
  Draft draft = read_draft(input, size);
  SelectorTallies *tallies = &steering->by_selector[selector];
  long function = 0,
       guilty = blamed && *blamed && isdigit((unsigned char)blamed[1]) ? strtol(blamed + 1, NULL, 10) : -1;
  for (size_t i = 0; i < draft.count && draft.header.body == BODY_RECORDS; i++) {
    const Record *record = &draft.records[i];
    function += i && opens_function(record);
    Tally *touched[] = {&tallies->all, &tallies->operations[record->operation],
                        &tallies->types[record->type % TYPE_COUNT]};
    FOR_ARRAY (tally, touched) {
      (*tally)->uses++;
      if (function == guilty) (*tally)->hits += cost;
    }
  }
}

void steering_reward(Steering *steering, Selector selector, const uint8_t *input, size_t size,
                     unsigned new_blocks, size_t instructions) {
  Draft draft = read_draft(input, size);
  if (draft.header.body == BODY_RECORDS)
    promise_learn(&steering->promises[selector], draft.records, draft.count, new_blocks, instructions);
}

// A choice is never given up altogether: a known bug may have neighbours.
static bool is_welcome(Mutator *mutator, const Tally *all, const Tally *tally) {
  enum { RAREST = 8, PRIOR_USES = 200 };
  double usual = (all->hits + 1.0) / (all->uses + PRIOR_USES),
         rate = (tally->hits + usual * PRIOR_USES) / (tally->uses + PRIOR_USES);
  double odds = (usual + 0.004) / (rate + 0.004);
  return rng_below(&mutator->rng, 1000) < 1000 * MAX(odds * odds * odds, 1.0 / RAREST);
}

// ---- Drawing records ----------------------------------------------------------------------------------

// The features that one function draws on. A few at a time meet each other far more often than all would.
typedef struct {
  unsigned weights[GROUP_COUNT];
  uint8_t types[MAX_PALETTE], constants[MAX_PALETTE][2];
  unsigned type_count;
  const SelectorTallies *tallies;
  const Generation *generation;
  bool is_mainstream;
} Swarm;

static Swarm draw_swarm(Mutator *mutator, const InputHeader *header) {
  // In hundredths: how often a function has the group at all, in general and where it is shaped like a
  // kernel.
  // clang-format off
  static const uint8_t presence[GROUP_COUNT][2] = {
      [GROUP_ARITHMETIC] = {55, 50}, [GROUP_LOGIC] = {55, 40}, [GROUP_SHIFT] = {40, 35}, [GROUP_MULTIPLY] = {25, 25},
      [GROUP_DIVIDE] = {8, 6}, [GROUP_CLAMP] = {18, 15}, [GROUP_CARRY] = {12, 6}, [GROUP_BITS] = {10, 6},
      [GROUP_CAST] = {45, 35}, [GROUP_SELECT] = {28, 28}, [GROUP_VECTOR] = {22, 22}, [GROUP_TARGET] = {8, 6},
      [GROUP_FLOAT] = {18, 30}, [GROUP_FLOAT_LIBRARY] = {6, 8}, [GROUP_MEMORY] = {35, 15}, [GROUP_ATOMIC] = {12, 8},
      [GROUP_LANES] = {8, 8}, [GROUP_BRANCH] = {20, 28}, [GROUP_LOOP] = {14, 28}, [GROUP_CALL] = {18, 12},
      [GROUP_TILE] = {4, 45}, [GROUP_LOCAL] = {2, 22}, [GROUP_PERMUTE] = {14, 22}, [GROUP_MATRIX] = {2, 26},
      [GROUP_RESOURCE] = {10, 10}, [GROUP_SPECIAL] = {5, 12}, [GROUP_CROWDING] = {3, 8}, [GROUP_CHAINS] = {3, 20},
      [GROUP_SCHEDULE] = {0, 8}};
  // clang-format on
  Rng *rng = &mutator->rng;
  Swarm swarm = {.type_count = 1 + rng_below(rng, MAX_PALETTE),
                 .tallies = mutator->steering ? &mutator->steering->by_selector[header->selector % 2] : NULL,
                 .generation = gpu_generation(&gpu_table[header->gpu % gpu_count]),
                 .is_mainstream = input_has(header, LEVEL_MAINSTREAM)};
  // Kernels are compiled in unusual ways too.
  bool is_like_kernel = swarm.is_mainstream || rng_one_in(rng, 4);
  for (unsigned total = 0; !total;)
    for (Group group = 0; group < GROUP_COUNT; group++)
      total += swarm.weights[group] =
          rng_below(rng, 100) < presence[group][is_like_kernel] ? 1 + rng_below(rng, 4) : 0;
  if (input_has(header, LEVEL_SURVEYS)) swarm.weights[GROUP_SURVEY] = 4;
  const Choice *const choices[] = {choice_of_feature(header), choice_of_option(header)};
  FOR_ARRAY (choice, choices)
    if (*choice && !rng_one_in(rng, 4)) swarm.weights[(*choice)->group] = 4;
  for (unsigned i = 0; i < MAX_PALETTE; i++) {
    do
      swarm.types[i] =
          (uint8_t)rng_below(rng, rng_one_in(rng, 3) ? COMMON_TYPE_COUNT
                                  : swarm.weights[GROUP_FLOAT] || swarm.is_mainstream || rng_one_in(rng, 4)
                                      ? TYPE_COUNT
                                      : INTEGER_TYPE_COUNT);
    while (
        (swarm.is_mainstream && !type_is_mainstream(swarm.types[i])) ||
        (swarm.tallies && !is_welcome(mutator, &swarm.tallies->all, &swarm.tallies->types[swarm.types[i]])));
    memcpy(swarm.constants[i], &(uint64_t){rng_next(rng)}, sizeof swarm.constants[i]);
  }
  return swarm;
}

static uint8_t draw_operation(Mutator *mutator, const Swarm *swarm) {
  static unsigned group_weights[GROUP_COUNT];
  for (size_t i = 0, is_first = !group_weights[0]; is_first && i < gen_operation_count; i++)
    group_weights[gen_operations[i].group] += gen_operations[i].weight;
  for (unsigned tries = 0;; tries++) {
    enum { TRIES_IN_SWARM = 500 }; // whose groups may all be of no use on this GPU
    Group group = rng_below(&mutator->rng, GROUP_COUNT);
    if (group == GROUP_FUNCTION ||
        (rng_below(&mutator->rng, 4) >= swarm->weights[group] && tries < TRIES_IN_SWARM))
      continue;
    unsigned left = rng_below(&mutator->rng, group_weights[group]), index = 0;
    for (; gen_operations[index].group != group || left >= gen_operations[index].weight; index++)
      left -= gen_operations[index].group == group ? gen_operations[index].weight : 0;
    if (!operation_is_available(&gen_operations[index], mutator->scope->release, swarm->generation) ||
        (swarm->is_mainstream && gen_operations[index].is_exotic))
      continue;
    if (!swarm->tallies || is_welcome(mutator, &swarm->tallies->all, &swarm->tallies->operations[index]))
      return (uint8_t)index;
  }
}

static Record draw_record(Mutator *mutator, const Swarm *swarm, uint8_t operation) {
  Rng *rng = &mutator->rng;
  Record record;
  memcpy(&record, &(uint64_t){rng_next(rng)}, sizeof record);
  record.operation = operation;
  // Writers read further choices from what the table of types leaves of the byte.
  record.type = swarm->types[rng_below(rng, swarm->type_count)];
  Group group = gen_operations[operation].group;
  if (group == GROUP_ATOMIC || (group == GROUP_CAST && rng_one_in(rng, 2)))
    record.type = (uint8_t)rng_below(rng, group == GROUP_CAST ? COMMON_TYPE_COUNT : 256);
  if (rng_one_in(rng, 3)) memcpy(record.constant, RNG_PICK(rng, swarm->constants), sizeof record.constant);
  return record;
}

static void insert(Draft *draft, size_t at, const Record *records, size_t count) {
  count = MIN(count, MAX_RECORDS - draft->count);
  Record copies[MAX_RECORDS];
  memcpy(copies, records, count * sizeof(Record));
  memmove(&draft->records[at + count], &draft->records[at], (draft->count - at) * sizeof(Record));
  memcpy(&draft->records[at], copies, count * sizeof(Record));
  draft->count += count;
}

static void erase(Draft *draft, size_t at, size_t count) {
  memmove(&draft->records[at], &draft->records[at + count], (draft->count - at - count) * sizeof(Record));
  draft->count -= count;
}

enum { LONGEST_DRAWN = 31 };

static size_t draw_function(Mutator *mutator, const InputHeader *header, const Swarm *shared,
                            Record *records) {
  Swarm swarm = shared ? *shared : draw_swarm(mutator, header);
  size_t length = 2 + rng_below(&mutator->rng,
                                rng_below(&mutator->rng, 3) <= swarm.is_mainstream ? LONGEST_DRAWN - 1 : 10);
  for (size_t i = 0; i < length; i++)
    records[i] = draw_record(mutator, &swarm, i ? draw_operation(mutator, &swarm) : OPEN_FUNCTION);
  return length;
}

// The most promising of several. Some are taken as they come, since well-trodden code has bugs too.
static void append_function(Mutator *mutator, Draft *draft, const Swarm *shared) {
  enum { CANDIDATES = 12 };
  const Promise *promise = mutator->steering && !mutator->is_blind && !rng_one_in(&mutator->rng, 3)
                               ? &mutator->steering->promises[draft->header.selector % 2]
                               : NULL;
  Record best[LONGEST_DRAWN], other[LONGEST_DRAWN];
  size_t length = draw_function(mutator, &draft->header, shared, best);
  double best_promise = promise ? promise_of(promise, best, length) : 0;
  for (unsigned i = 1; promise && i < CANDIDATES; i++) {
    size_t other_length = draw_function(mutator, &draft->header, shared, other);
    double other_promise = promise_of(promise, other, other_length);
    if (other_promise <= best_promise) continue;
    best_promise = other_promise;
    length = other_length;
    memcpy(best, other, length * sizeof(Record));
  }
  insert(draft, draft->count, best, length);
}

static void add_bulk(Mutator *mutator, Draft *draft) {
  size_t count = 0, wanted = mutator->steering ? mutator->steering->bulk[draft->header.selector % 2] : 0;
  for (size_t i = 0; i < draft->count; i++) count += opens_function(&draft->records[i]);
  for (; count < wanted && draft->count + LONGEST_DRAWN <= MAX_RECORDS; count++)
    append_function(mutator, draft, NULL);
}

// Some limits are met only in a long function: of registers, of offsets, and of how far a pass looks.
static void join_functions(Draft *draft) {
  for (size_t i = draft->count; i-- > 1;)
    if (opens_function(&draft->records[i])) erase(draft, i, 1);
}

size_t mutate_fresh(Mutator *mutator, uint8_t *input, size_t capacity) {
  Draft draft = {.header = gen_random_header(mutator->scope, &mutator->rng)};
  // What functions share, such as variables and callees, shows only if they use the same features.
  Swarm theme = draw_swarm(mutator, &draft.header);
  const Swarm *shared = rng_one_in(&mutator->rng, 3) ? &theme : NULL;
  // Much of a compilation's cost is for the module, but one failure loses all of its functions.
  for (unsigned i = 0,
                count = 2 + rng_below(&mutator->rng, input_has(&draft.header, LEVEL_MAINSTREAM) ? 3 : 5);
       i < count; i++)
    append_function(mutator, &draft, shared);
  if (rng_one_in(&mutator->rng, 12)) join_functions(&draft);
  add_bulk(mutator, &draft);
  return write_draft(&draft, input, capacity);
}

// ---- Changing inputs ----------------------------------------------------------------------------------

static size_t function_end(const Draft *draft, size_t start) {
  size_t end = start + 1;
  while (end < draft->count && !opens_function(&draft->records[end])) end++;
  return MIN(end, draft->count);
}

static void edit_function(Mutator *mutator, Draft *draft, size_t start, const Swarm *swarm) {
  Rng *rng = &mutator->rng;
  size_t length = function_end(draft, start) - start, at = start + rng_below(rng, length);
  Record *record = &draft->records[at], drawn = draw_record(mutator, swarm, draw_operation(mutator, swarm));
  size_t byte = 1 + rng_below(rng, sizeof drawn - 1),
         run = 1 + rng_below(rng, MIN(start + length - at, (size_t)3));
  switch (rng_below(rng, at == start ? 5 : 10)) {
  case 0 ... 2: ((uint8_t *)record)[byte] = ((uint8_t *)&drawn)[byte]; break;
  case 3: insert(draft, at + 1, &drawn, 1); break;
  case 4:
    // The same program on another type.
    for (size_t i = start, old = record->type; i < start + length; i++)
      draft->records[i].type = draft->records[i].type == old ? drawn.type : draft->records[i].type;
    break;
  case 5: record->operation = drawn.operation; break;
  case 6: *record = drawn; break;
  case 7: insert(draft, start + 1 + rng_below(rng, length), record, run); break;
  default: erase(draft, at, run); break;
  }
}

static size_t function_at_random(Mutator *mutator, const Draft *draft) {
  size_t at = rng_below(&mutator->rng, draft->count);
  while (at && !opens_function(&draft->records[at])) at--;
  return at;
}

// The same operations on the same types, wired otherwise.
static void redraw_operands(Mutator *mutator, Draft *draft, const Swarm *swarm, size_t start) {
  for (size_t i = start, end = function_end(draft, start); i < end; i++) {
    Record *record = &draft->records[i], drawn = draw_record(mutator, swarm, record->operation);
    drawn.type = record->type;
    if (rng_one_in(&mutator->rng, 2)) *record = drawn;
  }
}

// An unchanged function would be compiled for nothing, so each one is edited.
static size_t edit_all(Mutator *mutator, Draft *draft, uint8_t *input, size_t capacity) {
  while (draft->count > USUAL_RECORDS) {
    size_t start = function_at_random(mutator, draft);
    erase(draft, start, function_end(draft, start) - start);
  }
  for (size_t start = 0; start < draft->count; start = function_end(draft, start)) {
    Swarm swarm = draw_swarm(mutator, &draft->header);
    if (!rng_one_in(&mutator->rng, 4)) redraw_operands(mutator, draft, &swarm, start);
    for (unsigned edits = 1 + rng_below(&mutator->rng, 4); edits--;)
      edit_function(mutator, draft, start, &swarm);
  }
  if (draft->count < USUAL_RECORDS / 4) append_function(mutator, draft, NULL);
  gen_mutate_header(mutator->scope, &mutator->rng, &draft->header);
  add_bulk(mutator, draft);
  return write_draft(draft, input, capacity);
}

// A user's program is worth more changes than one of our own, which is as easily made anew.
static bool starts_afresh(Mutator *mutator, const Draft *draft) {
  bool is_outside = mutator->scope->is_mainstream && draft->header.body == BODY_RECORDS &&
                    !input_has(&draft->header, LEVEL_MAINSTREAM);
  return !draft->count || mutator->is_blind || is_outside ||
         rng_below(&mutator->rng, 4) < (draft->header.body == BODY_IR ? 2 : 3);
}

size_t mutate_input(Mutator *mutator, uint8_t *input, size_t size, size_t capacity) {
  Draft draft = read_draft(input, size);
  if (starts_afresh(mutator, &draft)) return mutate_fresh(mutator, input, capacity);
  return draft.header.body == BODY_IR ? mutate_ir(mutator, input, size, capacity)
                                      : edit_all(mutator, &draft, input, capacity);
}

size_t mutate_cross(Mutator *mutator, uint8_t *input, size_t size, const uint8_t *other, size_t other_size,
                    size_t capacity) {
  Draft draft = read_draft(input, size), donor = read_draft(other, other_size);
  if (!donor.count ||
      input_has(&draft.header, LEVEL_MAINSTREAM) != input_has(&donor.header, LEVEL_MAINSTREAM) ||
      draft.header.body == BODY_IR || donor.header.body == BODY_IR)
    return mutate_input(mutator, input, size, capacity);
  if (starts_afresh(mutator, &draft)) return mutate_fresh(mutator, input, capacity);
  // Either a whole function, or the end of one function after the start of another.
  size_t from = function_at_random(mutator, &donor), end = function_end(&donor, from),
         start = function_at_random(mutator, &draft), at = function_end(&draft, start);
  if (end - from > 1 && rng_one_in(&mutator->rng, 2)) {
    from += 1 + rng_below(&mutator->rng, end - from - 1);
    size_t kept = 1 + rng_below(&mutator->rng, at - start);
    erase(&draft, start + kept, at - start - kept);
    at = start + kept;
  }
  insert(&draft, at, &donor.records[from], end - from);
  return edit_all(mutator, &draft, input, capacity);
}
