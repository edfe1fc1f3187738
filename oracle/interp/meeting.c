// Where threads meet. Lanes that have parted come together as early as they can: at the same instruction, in
// the same trip of each loop around it. That is what the backend's structurizer makes of reducible control
// flow.
#include "oracle/interp/bytes.h"
#include "oracle/interp/intrinsic.h"

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static unsigned depth_of(const IrBlock *loop) { return loop ? loop->depth : 0; }

// Which of two frames of one call is further on.
static int compare_places(const Frame *x, const Frame *y) {
  if (x->function != y->function) return COMPARE(x->function->text.start, y->function->text.start);
  // A loop that holds only one of them stands where its header does.
  const IrBlock *places[2] = {x->block, y->block}, *loops[2] = {x->block->loop, y->block->loop};
  while (loops[0] != loops[1]) {
    bool deeper = !loops[0] || depth_of(loops[1]) > depth_of(loops[0]);
    places[deeper] = loops[deeper];
    loops[deeper] = loops[deeper]->outer;
  }
  for (unsigned depth = 1; depth <= depth_of(loops[0]); depth++)
    if (x->trips[depth] != y->trips[depth]) return COMPARE(x->trips[depth], y->trips[depth]);
  return places[0] != places[1] ? COMPARE(places[0]->order, places[1]->order) : COMPARE(x->next, y->next);
}

// The outermost frames that differ decide.
static int compare_progress(const Frame *x, const Frame *y) {
  int order = COMPARE(x->depth, y->depth);
  while (x->depth > y->depth) x = x->caller;
  while (y->depth > x->depth) y = y->caller;
  for (; x && y; x = x->caller, y = y->caller) {
    int here = compare_places(x, y);
    order = here ? here : order;
  }
  return order;
}

static bool is_irreducible(const Frame *frame) {
  while (frame && !frame->function->is_irreducible) frame = frame->caller;
  return frame;
}

static const IrInstr *waits_at(const Thread *thread) { return thread->frame->next - 1; }

bool meeting_in_wave(Machine *machine, unsigned index) {
  const Dispatch *dispatch = &machine->setup->dispatch;
  Thread *wave = machine->threads + (size_t)index * dispatch->wave_size;
  const Thread *last = NULL;
  uint64_t waiting = 0, lanes = 0;
  FOR_LANES (lane, dispatch_lanes(dispatch, index)) {
    if (!wave[lane].is_waiting) continue;
    int order = last ? compare_progress(wave[lane].frame, last->frame) : -1;
    if (order < 0) last = &wave[lane], lanes = 0;
    lanes |= (uint64_t)(order <= 0) << lane;
    waiting |= 1ull << lane;
  }
  if (!last) return false;
  const IrInstr *instr = machine->run->stopped_at = waits_at(last);
  if (is_irreducible(last->frame) && __builtin_popcountll(dispatch_lanes(dispatch, index)) > 1) {
    machine->run->lacks_lane_model = true;
    return machine_stop(machine, REF_LANES_INTERACT, "lanes that meet in irreducible control flow");
  }
  if (instr->intrinsic->waits == WAITS_FOR_GROUP)
    return lanes != waiting &&
           machine_stop(machine, REF_LANES_INTERACT, "a barrier under divergent control flow");
  FOR_LANES (lane, lanes) {
    machine_run_intrinsic(machine, &wave[lane], instr, lanes);
    wave[lane].is_waiting = false;
  }
  return true;
}

// A wave's accesses to local memory happen in order, so any barrier orders those. The others need a fence.
// A thread that has returned may have done what it did last after the barrier.
bool meeting_in_group(Machine *machine) {
  Thread *end = machine->threads + dispatch_threads(&machine->setup->dispatch);
  bool any_waits = false, orders[SHARED_COUNT] = {true, true};
  for (Thread *thread = machine->threads; thread < end; thread++) {
    any_waits |= thread->is_waiting;
    orders[SHARED_GLOBAL] &= !thread->is_waiting || thread->has_released;
    for (SharedMemory memory = 0; memory < SHARED_COUNT; memory++) {
      orders[memory] &= thread->is_waiting || !thread->has_touched[memory];
      thread->has_touched[memory] &= !thread->is_waiting;
    }
    thread->is_waiting = false;
  }
  for (SharedMemory memory = 0; memory < SHARED_COUNT; memory++)
    if (any_waits && orders[memory]) bytes_start_epoch(machine, memory);
  machine->run->passed_barrier |= any_waits;
  return any_waits;
}
