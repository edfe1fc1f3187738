// Whole-wave and whole-quad mode. The active lanes have run up to the intrinsic as usual, and have left open
// what depends on the others. Its operand is now computed again, by stand-ins for all the lanes of the mode.
#include "oracle/interp/intrinsic.h"

enum { MODE_WAVE, MODE_QUADS, MODE_AS_IT_COMES };

typedef struct {
  const IntrinsicCall *call;
  Thread *threads;
  uint64_t lanes;
  bool *is_computed; // by slot
} StandIns;

static StandIns new_stand_ins(Arena *arena, const IntrinsicCall *call, uint64_t lanes) {
  const Frame *real = call->thread->frame;
  StandIns all = {call, ARENA_NEW(arena, Thread, MAX_WAVE_SIZE), lanes,
                  ARENA_NEW(arena, bool, real->function->cells + 1)};
  FOR_LANES (lane, lanes) {
    Frame *frame = arena_copy(arena, real, sizeof *real);
    frame->context.frame = frame->cells = ARENA_NEW(arena, Cell, real->function->cells + 1);
    all.threads[lane] = (Thread){.id = call->thread->id - lane_of(call) + (unsigned)lane, .frame = frame};
  }
  return all;
}

static bool is_uniform_parameter(const IrFunction *function, const IrValue *value) {
  FOR_EACH (parameter, function->parameters)
    if (parameter->value.slot == value->slot)
      return function->convention == CONVENTION_KERNEL || parameter->attributes.flags & IR_INREG;
  return false;
}

// Gives the stand-ins a value that they have not computed, as far as real lanes have it.
static void import(const StandIns *all, const IrValue *value) {
  if (value->constant || !value->type->cells || all->is_computed[value->slot]) return;
  const IntrinsicCall *call = all->call;
  bool is_uniform = is_uniform_parameter(call->thread->frame->function, value);
  FOR_LANES (lane, all->lanes) {
    const Thread *real = call->lanes >> lane & 1 ? &call->wave[lane] : is_uniform ? call->thread : NULL;
    for (uint64_t i = value->slot; i < value->slot + value->type->cells; i++)
      all->threads[lane].frame->cells[i] = real ? real->frame->cells[i] : cell_unknown();
  }
}

static void compute_in(const StandIns *all, const IrInstr *instr, uint64_t lane) {
  Thread *thread = &all->threads[lane];
  Cell *result = thread->frame->cells + instr->slot;
  const IrIntrinsic *intrinsic = instr->opcode == OP_INTRINSIC ? instr->intrinsic : NULL;
  if (!intrinsic) {
    if (operation_evaluate(instr, &thread->frame->context, result))
      fill_cells(result, instr->type->cells, cell_unknown());
  } else if (intrinsic->role == LANES_FILLED) {
    memcpy(result, thread_operand(thread, instr, !(all->call->lanes >> lane & 1)),
           instr->type->cells * sizeof(Cell));
  } else {
    intrinsic->run(&(IntrinsicCall){all->call->machine, instr, thread, all->threads, all->lanes,
                                    intrinsic->detail, result});
  }
}

static bool can_be_repeated(const IrInstr *instr) {
  if (instr->opcode != OP_INTRINSIC) return instr->opcode != OP_UNSUPPORTED && instr->opcode <= OP_LAST_PURE;
  return instr->intrinsic->role == LANES_ANY || instr->intrinsic->role == LANES_FILLED;
}

static void keep_own(const IntrinsicCall *call) {
  memcpy(call->result, argument(call, 0), call->instr->type->cells * sizeof(Cell));
}

static void widen(const IntrinsicCall *call) {
  static Arena scratch;
  uint64_t lanes = mask64(dispatch_of(call)->wave_size);
  if (call->lanes == lanes || call->detail == MODE_AS_IT_COMES) return keep_own(call);
  if (!leads_wave(call)) return;
  for (unsigned quad = 0; call->detail == MODE_QUADS && quad < MAX_WAVE_SIZE; quad += 4)
    if (!(call->lanes >> quad & 15)) lanes &= ~(15ull << quad);
  arena_reset(&scratch);
  StandIns all = new_stand_ins(&scratch, call, lanes);
  for (const IrInstr *instr = call->thread->frame->block->instrs.at; instr < call->instr; instr++) {
    if (!instr->is_whole_wave || !can_be_repeated(instr)) continue;
    FOR_EACH (operand, instr->operands) import(&all, operand);
    FOR_LANES (lane, lanes) compute_in(&all, instr, lane);
    all.is_computed[instr->slot] = true;
    call->machine->run->steps += MAX_WAVE_SIZE;
  }
  import(&all, &call->instr->operands.at[0]);
  FOR_LANES (lane, call->lanes)
    memcpy(result_in_lane(call, lane), thread_operand(&all.threads[lane], call->instr, 0),
           call->instr->type->cells * sizeof(Cell));
}

#define MODE(name, mode) {"amdgcn." name, widen, 1, mode, WAITS_FOR_WAVE, .role = LANES_WIDENED}

const IrIntrinsic whole_wave_intrinsics[] = {
    {"amdgcn.set.inactive", keep_own, 2, .role = LANES_FILLED},
    MODE("wwm", MODE_WAVE),
    MODE("strict.wwm", MODE_WAVE),
    MODE("strict.wqm", MODE_QUADS),
    // Outside pixel shaders these switch no lane on, and inside them IR does not say which are.
    MODE("wqm", MODE_AS_IT_COMES),
    MODE("softwqm", MODE_AS_IT_COMES),
    {0},
};
