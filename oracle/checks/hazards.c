// From each instruction that is the first of a row, every path is walked until the hazard is over. Most are
// over after a few wait states. Those that last until a cure share their walks, so that no stretch of code is
// walked twice for one register.
#include "oracle/checks/hazards.h"

#include "oracle/checks/foresight.h"
#include "oracle/checks/hazard_report.h"
#include "oracle/checks/priming.h"

enum { ANY_REGISTER = REG_END, STEPS_FOR_EACH_INSTRUCTION = 2000, STEPS_TO_SPARE = 1000000 };

// The calls that a path has entered.
typedef struct Call {
  const FlowBlock *site;
  const struct Call *outer;
} Call;

// How far one path has come.
typedef struct {
  size_t at;
  const HazardLeg *path; // up to `at`
  const Call *calls;
  bool has_passed_via;
  Foresight foresight;
  HazardPair pair;
} Front;

typedef struct {
  const Code *code;
  HazardInstr *instrs; // the function's own
  Map others;          // those of its callers and callees, as far as walks have come
  const u128 *primed[PRIMING_COUNT];
  Map marks;
  VEC(Front) fronts;
  int64_t steps_left;

  // The present walk
  const Hazard *row;
  size_t start;
  unsigned reg, needed;
} Search;

// ---- Matching -----------------------------------------------------------------------------------------

static const HazardInstr *instr_at(Search *search, size_t at) {
  const Code *code = search->code;
  if (at >= code->function->first && at < code->function->end)
    return &search->instrs[at - code->function->first];
  const char *key = (const char *)&code->effects[at];
  HazardInstr *instr = map_get(&search->others, key, sizeof(void *));
  if (instr) return instr;
  *(instr = ARENA_NEW(code->scratch, HazardInstr, 1)) =
      hazard_classify(code->target.generation, code->effects[at]);
  map_put(code->scratch, &search->others, key, sizeof(void *), instr);
  return instr;
}

static inline bool may_be(const HazardInstr *instr, const HazardSide *side) {
  unsigned places =
      (side->purposes & AS_RESULT ? instr->written : 0) | (side->purposes & AS_INPUT ? instr->read : 0);
  return instr->classes & side->classes && !(instr->classes & side->except) &&
         (!side->places || places & side->places);
}

static bool use_fits(const HazardInstr *instr, const RegisterUse *use, const HazardSide *side, unsigned reg) {
  return (reg == ANY_REGISTER || reg - use->first < use->count) && hazard_place(use->first) & side->places &&
         hazard_purpose(instr, use) & side->purposes;
}

static bool is_like(const HazardInstr *instr, const HazardSide *side, unsigned reg) {
  if (!may_be(instr, side)) return false;
  FOR_USES (use, instr->effects)
    if (use_fits(instr, use, side, reg)) return true;
  return !side->places;
}

static bool shares_register(const Hazard *row) { return row->first.places && row->second.places; }

static bool completes(const Search *search, HazardPair *pair) {
  const Hazard *row = search->row;
  if (!may_be(pair->second, &row->second)) return false;
  if (!shares_register(row))
    return is_like(pair->second, &row->second, ANY_REGISTER) && (!row->holds || row->holds(pair));
  FOR_USES (first, pair->first->effects) {
    if (!use_fits(pair->first, first, &row->first, search->reg)) continue;
    FOR_USES (second, pair->second->effects) {
      if (!uses_overlap(first, second) || !(first->halves & second->halves) ||
          !use_fits(pair->second, second, &row->second, search->reg))
        continue;
      pair->first_use = first, pair->second_use = second;
      if (!row->holds || row->holds(pair)) return true;
    }
  }
  return false;
}

// A lasting hazard also ends where the next one of its row begins, or where the value that it is about is
// gone.
static bool ends_hazard(const Search *search, const HazardInstr *instr) {
  static const HazardSide writer = {IS_ANY, WRITES(IN_SCALAR)};
  const Hazard *row = search->row;
  return instr->classes & row->cures || is_like(instr, &row->cured_by, ANY_REGISTER) ||
         (search->needed == HAZARD_LASTS &&
          is_like(instr, row->priming ? &writer : &row->first, search->reg));
}

// ---- Walking ------------------------------------------------------------------------------------------

// Whether no walk of this kind has come to the place before, or none with so few wait states.
static bool is_news(Search *search, const void *place, const Front *front) {
  Arena *scratch = search->code->scratch;
  size_t key[] = {(size_t)search->row, (size_t)place,
                  search->needed == HAZARD_LASTS ? search->reg : search->start, front->has_passed_via,
                  foresight_key(&front->foresight)};
  unsigned *fewest = map_get(&search->marks, (const char *)key, sizeof key);
  if (fewest && *fewest <= front->pair.found) return false;
  if (!fewest)
    map_put(scratch, &search->marks, arena_copy(scratch, key, sizeof key), sizeof key,
            fewest = ARENA_NEW(scratch, unsigned, 1));
  *fewest = front->pair.found;
  return true;
}

static void enter(Search *search, const FlowBlock *block, const Front *front, const Call *calls) {
  search->steps_left--;
  if ((block->predecessors.count > 1 || !flow_index(block) || block[-1].exit == FLOW_CALL) &&
      !is_news(search, block, front))
    return;
  Front *next = VEC_PUSH(search->code->scratch, search->fronts, *front);
  next->at = block->first, next->calls = calls;
}

// Goes on after every known call of the function, and after those of the functions that end by jumping to it.
static void return_to_callers(Search *search, const FlowFunction *function, const Front *front) {
  VEC(const FlowFunction *) left = {0};
  VEC_PUSH(search->code->scratch, left, function);
  while (left.count) {
    function = left.at[--left.count];
    if (!function->callers.count || !is_news(search, function, front)) continue;
    FOR_EACH (site, function->callers)
      if ((*site)->exit == FLOW_TAIL_CALL)
        VEC_PUSH(search->code->scratch, left, (*site)->function);
      else if ((*site)->successor_count)
        enter(search, (*site)->successors[0], front, NULL);
  }
}

static void leave(Search *search, const FlowBlock *block, const Front *front) {
  const Call *calls = front->calls;
  if (block->exit == FLOW_CALL || block->exit == FLOW_TAIL_CALL) {
    if (!block->callee) return; // which is taken to last long enough
    if (block->exit == FLOW_CALL)
      calls = arena_copy(search->code->scratch, &(Call){block, calls}, sizeof(Call));
    enter(search, block->callee->blocks, front, calls);
  } else if (block->exit != FLOW_RETURN) {
    for (unsigned i = 0; i < block->successor_count; i++) {
      Front next = *front;
      if (search->needed == HAZARD_LASTS ||
          foresight_branch(&next.foresight, search->code->effects[block->end - 1], i == 0))
        enter(search, block->successors[i], &next, calls);
    }
  } else if (!calls) {
    return_to_callers(search, block->function, front);
  } else if (calls->site->successor_count) {
    enter(search, calls->site->successors[0], front, calls->outer);
  }
}

// Takes a front over an instruction. Returns whether the hazard is still there after it.
static bool pass(const Search *search, Front *front, const HazardInstr *instr) {
  const Hazard *row = search->row;
  HazardPair *pair = &front->pair;
  if (ends_hazard(search, instr)) return false;
  if (!front->has_passed_via && is_like(instr, &row->via, ANY_REGISTER))
    front->has_passed_via = true, pair->before_via = pair->found;
  // Those walks are shared, so they cannot depend on their paths.
  if (search->needed == HAZARD_LASTS) return true;
  foresight_pass(&front->foresight, instr->effects);
  if (instr->classes & IS(MFMA)) pair->last_product = instr;
  if (!row->counts_valus)
    pair->found += instr->states;
  else if (instr->classes & IS(VALU))
    pair->valus[pair->found++] = instr;
  return pair->found < search->needed;
}

// Takes a front to the end of its block. Returns whether it found the hazard.
static bool advance(Search *search, Front *front) {
  const Code *code = search->code;
  const FlowBlock *block = code->flow->block_of[front->at];
  HazardLeg leg = {front->at, block->end, front->path};
  for (size_t at = front->at + !front->path; at < block->end; at++, search->steps_left--) {
    front->pair.second = instr_at(search, at);
    if (front->has_passed_via && completes(search, &front->pair)) {
      HazardPriming priming = search->row->priming;
      leg.end = at + 1;
      hazard_report(code, search->row, &front->pair, &leg,
                    priming ? priming_witness(code, search->instrs, priming, search->start, search->reg)
                            : SIZE_MAX);
      return true;
    }
    if (!pass(search, front, front->pair.second)) return false;
  }
  front->path = arena_copy(code->scratch, &leg, sizeof leg);
  leave(search, block, front);
  return false;
}

static bool walk(Search *search, unsigned reg) {
  Front front = {search->start, .has_passed_via = !search->row->via.classes,
                 .pair.first = instr_at(search, search->start)};
  search->reg = reg;
  search->fronts.count = 0;
  while (!advance(search, &front)) {
    if (!search->fronts.count || search->steps_left < 0) return false;
    front = search->fronts.at[--search->fronts.count];
  }
  return true;
}

static bool is_primed(Search *search, unsigned reg) {
  HazardPriming priming = search->row->priming;
  if (!priming) return true;
  if (!search->primed[priming]) search->primed[priming] = priming_find(search->code, search->instrs, priming);
  return reg < REG_M0 && search->primed[priming][search->start - search->code->function->first] >> reg & 1;
}

static bool walk_from(Search *search, const HazardInstr *first) {
  const Hazard *row = search->row;
  if (!(search->needed = hazard_states_needed(row, first))) return false;
  if (search->needed != HAZARD_LASTS || !shares_register(row))
    return is_like(first, &row->first, ANY_REGISTER) && walk(search, ANY_REGISTER);
  FOR_USES (use, first->effects)
    for (unsigned reg = use->first; reg < use->first + use->count && use_fits(first, use, &row->first, reg);
         reg++)
      if (is_primed(search, reg) && walk(search, reg)) return true;
  return false;
}

// ---- Rows ---------------------------------------------------------------------------------------------

static unsigned conditions_of(const Code *code) {
  const char *cpu = code->target.cpu;
  bool replays = gpu_has_quirk(cpu, QUIRK_XNACK) && config_feature(code->features, "xnack") >= 0;
  return (code->target.wave_size == 64 ? ONLY_WAVE64 : 0) | (replays ? ONLY_XNACK : 0) |
         (gpu_has_quirk(cpu, QUIRK_EARLY_FORWARDING) ? ONLY_EARLY_FORWARDING : 0);
}

static void check_row(Search *search, const Hazard *row) {
  const FlowFunction *function = search->code->function;
  search->row = row;
  for (size_t at = function->first; at < function->end && search->steps_left >= 0; at++) {
    const HazardInstr *first = &search->instrs[at - function->first];
    if (may_be(first, &row->first) && (search->start = at, walk_from(search, first))) return;
  }
}

const char *hazards_check(const Code *code) {
  const FlowFunction *function = code->function;
  size_t count = function->end - function->first;
  Search search = {code, ARENA_NEW(code->scratch, HazardInstr, count),
                   .steps_left = STEPS_FOR_EACH_INSTRUCTION * (int64_t)count + STEPS_TO_SPARE};
  HazardClasses present = 0;
  for (size_t i = 0; i < count; i++) {
    search.instrs[i] = hazard_classify(code->target.generation, code->effects[function->first + i]);
    present |= search.instrs[i].classes;
  }
  HazardClasses reached = function->callers.count ? IS_ANY : present;
  FOR_BLOCKS (block, function) reached |= block->callee ? IS_ANY : 0;
  unsigned conditions = conditions_of(code);
  FOR_HAZARDS (row)
    if (target_has(&code->target, row->gpus) && !(row->only & ~conditions) && row->first.classes & present &&
        row->second.classes & reached)
      check_row(&search, row);
  return search.steps_left < 0 ? "too many paths between hazards" : NULL;
}
