#include "oracle/launch/search.h"

enum { PLENTY = 16 << 10 }; // bytes
enum { BUDGET = 8000000, FIRST_FUEL = 1 << 20, LAST_FUEL = 1 << 25, TILE = 16, FAR_GRID_BITS = 31 };

static unsigned threads_of(const Recipe *recipe) {
  return recipe->size[0] * recipe->size[1] * recipe->size[2];
}

// ---- The parts of a recipe ----------------------------------------------------------------------------

// A kernel that bounds its group is most likely written for just that size.
static void vary_group(Search *search, Recipe *recipe) {
  const Program *program = search->program;
  Rng *rng = &search->rng;
  unsigned wave = program->target.wave_size, *size = recipe->size;
  if (program->fixed_group) return (void)memcpy(size, program->fixed_group, sizeof recipe->size);
  const unsigned usual[] = {wave, wave, 2 * wave, 256, 256, 256, 100, MAX_THREADS},
                 widths[] = {8, 16, 16, 32, 32, 64};
  unsigned threads = program->function->convention != CONVENTION_KERNEL             ? wave
                     : program->max_group_size < MAX_THREADS && !rng_one_in(rng, 8) ? program->max_group_size
                                                                                    : RNG_PICK(rng, usual);
  // Any other function is run as one wave, whatever group it is in.
  if (program->function->convention == CONVENTION_KERNEL) threads = MAX(threads, program->min_group_size);
  size[0] = MIN(threads, program->max_group_size);
  size[1] = size[2] = 1;
  unsigned width = RNG_PICK(rng, widths);
  if (ir_declares(program->module, "llvm.amdgcn.workitem.id.y") && size[0] % width == 0)
    size[1] = size[0] / width, size[0] = width;
  unsigned *longer = &size[size[1] > 1];
  if (ir_declares(program->module, "llvm.amdgcn.workitem.id.z") && *longer % 2 == 0)
    size[2] = 2, *longer /= 2;
}

static void vary_grid(Search *search, Recipe *recipe) {
  const CaseLaunch *launch = search->program->launch;
  const unsigned counts[] = {1, 2, 2, 3, 8};
  for (unsigned i = 0; i < 3; i++) {
    recipe->groups[i] = launch && launch->grid[0] ? launch->grid[i] : RNG_PICK(&search->rng, counts);
    recipe->group_id[i] =
        rng_one_in(&search->rng, 3) ? 0 : rng_below(&search->rng, MIN(recipe->groups[i], 3u));
  }
  // Far into a large grid, indices need all their bits.
  if (search->has_best && !(launch && launch->grid[0]) &&
      !ir_attribute(search->program->function, "amdgpu-max-num-workgroups") && rng_one_in(&search->rng, 10)) {
    recipe->groups[0] = (1u << (FAR_GRID_BITS - rng_below(&search->rng, 4))) / MAX_THREADS;
    recipe->group_id[0] = rng_below(&search->rng, recipe->groups[0]);
  }
}

// Sizes are mostly whole tiles, or else end inside one of this group's.
static uint64_t invent_size(Rng *rng, const Recipe *recipe) {
  uint64_t tile = threads_of(recipe) << (rng_one_in(rng, 2) ? 0 : rng_below(rng, 4)),
           reach = tile * (recipe->group_id[0] + 1);
  uint64_t random = rng_next(rng);
  const uint64_t sizes[] = {
      TILE * (1 + random % 4),
      TILE * (1 + random % 8),
      TILE * (1 + random % 8),
      32ull << random % 5,
      1 + random % 4,
      random % 40,
      33 + random % 100,
      reach,
      reach - TILE * (random % (1 + tile / TILE / 2)),
      reach - random % tile,
      reach + tile * recipe->groups[0] * (1 + random % 2) - random % tile,
  };
  uint64_t size = RNG_PICK(rng, sizes);
  return !rng_one_in(rng, 8) ? size : rng_one_in(rng, 3) ? -size : random >> rng_below(rng, 64);
}

static void vary_sizes(Search *search, Recipe *recipe) {
  uint64_t common = invent_size(&search->rng, recipe);
  bool is_square = rng_one_in(&search->rng, 3);
  FOR_ARRAY (number, recipe->data.numbers) *number = is_square ? common : invent_size(&search->rng, recipe);
}

static void vary_some_sizes(Search *search, Recipe *recipe) {
  FOR_ARRAY (number, recipe->data.numbers)
    if (rng_one_in(&search->rng, 3)) *number = invent_size(&search->rng, recipe);
}

static void vary_data(Search *search, Recipe *recipe) {
  static const FloatFlavour floats[] = {FLOATS_TAME,   FLOATS_TAME, FLOATS_POSITIVE, FLOATS_POSITIVE,
                                        FLOATS_DYADIC, FLOATS_WIDE, FLOATS_WIDE,     FLOATS_ANY};
  static const PayloadFlavour payloads[] = {PAYLOAD_FLOATS, PAYLOAD_FLOATS, PAYLOAD_RANDOM, PAYLOAD_RANDOM,
                                            PAYLOAD_INDICES};
  static const unsigned limits[] = {2, 4, 16, 32, 64, 256};
  recipe->data.floats = RNG_PICK(&search->rng, floats);
  recipe->data.payload = RNG_PICK(&search->rng, payloads);
  recipe->data.index_limit = RNG_PICK(&search->rng, limits);
  recipe->data.indices_ascend = rng_one_in(&search->rng, 3);
}

// Tame data, and sizes that end near the end of the second group.
static void make_typical(const Search *search, Recipe *recipe) {
  const CaseLaunch *launch = search->program->launch;
  if (!launch || !launch->grid[0]) recipe->groups[0] = 2;
  recipe->group_id[0] = recipe->groups[0] > 1;
  recipe->data.floats = FLOATS_TAME;
  recipe->data.payload = PAYLOAD_FLOATS;
  FOR_ARRAY (number, recipe->data.numbers) *number = MAX(2 * threads_of(recipe), 2u * TILE) - TILE;
}

// Every size ends inside a tile, where a kernel's bounds checks matter.
static void make_ragged(Search *search, Recipe *recipe) {
  *recipe = search->best;
  FOR_ARRAY (number, recipe->data.numbers)
    if (*number % TILE == 0 && *number) *number -= 1 + rng_below(&search->rng, TILE / 2);
  search->was_ragged = true;
}

static void shrink_sizes(Search *search, Recipe *recipe) {
  uint64_t largest = 0;
  FOR_ARRAY (number, recipe->data.numbers) largest = MAX(largest, *number);
  uint64_t limit = MIN(largest / 4, (uint64_t)TILE << rng_below(&search->rng, 4));
  FOR_ARRAY (number, recipe->data.numbers)
    if (*number > limit) *number = limit > TILE ? limit / TILE * TILE : MAX(limit, (uint64_t)1);
}

// ---- The search ---------------------------------------------------------------------------------------

Search search_start(const Program *program) {
  return (Search){program, {hash_pair(program->subject->seed, hash_string("search"))}, .fuel = FIRST_FUEL};
}

// Effort is in steps of the interpreter, so that a search goes the same way on any machine.
static bool is_over(const Search *search, bool is_complete) {
  enum { ENOUGH_RUNS = 8, FEWEST_RUNS = 4, PATIENCE = 32, MOST_TRIES = 150, LAST_BUDGET = 3 * LAST_FUEL };
  if (search->tried >= MOST_TRIES || search->effort > LAST_BUDGET) return true;
  // Code that has not been reached is worth more time.
  if (search->effort > (is_complete ? BUDGET : 4 * BUDGET) && !search->needs_less)
    return search->productive >= FEWEST_RUNS || search->stale >= PATIENCE;
  // Runs that cost little are worth a few more.
  unsigned enough =
      search->effort < BUDGET / 16 && search->most_bytes < PLENTY / 8 ? 2 * ENOUGH_RUNS : ENOUGH_RUNS;
  return (is_complete && search->productive >= enough) || search->stale >= PATIENCE;
}

bool search_next(Search *search, bool is_complete) {
  static void (*const parts[])(Search *, Recipe *) = {vary_group, vary_grid, vary_sizes, vary_data};
  static void (*const changes[])(Search *, Recipe *) = {
      vary_group, vary_grid, vary_grid, vary_sizes, vary_some_sizes, vary_some_sizes, vary_data, vary_data};
  Recipe *recipe = &search->current;
  if (is_over(search, is_complete)) return false;
  if (search->needs_less) {
    shrink_sizes(search, recipe);
  } else if (search->needs_tamer) {
    recipe->data.floats = FLOATS_POSITIVE;
    recipe->data.payload = PAYLOAD_INDICES;
  } else if (search->has_best && !search->was_ragged) {
    make_ragged(search, recipe);
  } else if (search->has_best && !rng_one_in(&search->rng, 4)) {
    *recipe = search->best;
    for (int i = 0; i < 2; i++) RNG_PICK(&search->rng, changes)(search, recipe);
  } else {
    FOR_ARRAY (part, parts) (*part)(search, recipe);
    if (!search->tried) make_typical(search, recipe);
  }
  recipe->seed = rng_next(&search->rng);
  return true;
}

void search_learn(Search *search, const Trial *trial, size_t fresh) {
  // An instruction shows its faults only if it gets data and its result is stored, so a run has to read and
  // compare a fair share.
  size_t bytes = trial->problem || !trial->compared
                     ? 0
                     : MIN(trial->compared, (size_t)PLENTY) + MIN(trial->ref->input_bytes, (size_t)PLENTY);
  bool is_richer = bytes > search->most_bytes + search->most_bytes / 2,
       is_productive = bytes > search->most_bytes / 4;
  if (is_richer) search->most_bytes = bytes, search->productive /= 2;
  // A kernel that is long even on small sizes gets more fuel.
  if (trial->ref->is_out_of_fuel && search->needs_less && !search->has_best)
    search->fuel = MIN(4 * search->fuel, (uint64_t)LAST_FUEL);
  search->needs_less =
      (trial->ref->is_out_of_fuel || trial->emulator.status == EMULATOR_OUT_OF_FUEL) && !search->needs_less;
  // Sums of large integers overflow into poison, and roots of negative floats are NaNs.
  search->needs_tamer = !trial->problem && trial->left_open > (fresh || is_richer ? 0 : trial->compared) &&
                        search->current.data.payload != PAYLOAD_INDICES;
  search->tried++;
  search->productive += is_productive;
  search->stale = fresh || is_richer ? 0 : search->stale + 1;
  search->effort += trial->effort;
  if (!bytes || !(fresh || is_richer)) return;
  search->best = search->current;
  search->has_best = true;
}

double search_share_done(const Search *search) {
  return (double)search->effort / (double)(search->effort + BUDGET);
}

Recipe search_first(const Program *program) {
  Search search = search_start(program);
  search_next(&search, false);
  return search.current;
}
