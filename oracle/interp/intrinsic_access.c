// The target's own accesses through a pointer: atomics, and loads that go to LDS or to other lanes.
#include "oracle/interp/intrinsic_access.h"

#include "oracle/common/transpose.h"
#include "oracle/ir/ir_type.h"

static Arena type_arena;
static IrTypes types = {&type_arena};

const IrType *intrinsic_int_type(unsigned bits) { return ir_type_int(&types, bits); }
const IrType *intrinsic_float_type(FloatFormat format) { return ir_type_float(&types, format); }

bool intrinsic_read_words(const IntrinsicCall *call, size_t index, unsigned count, uint32_t *words) {
  const IrType *type = argument_type(call, index);
  const Cell *cells = argument(call, index);
  if (type->store_size != count * sizeof *words) return false;
  for (uint64_t i = 0; i < type->cells; i++)
    if (cells[i].state != CELL_DEFINED) return false;
  ref_encode(type, cells, memset(words, 0, type->store_size));
  return true;
}

Access intrinsic_access_made_up(const IntrinsicCall *call, const char *name, uint64_t start, uint64_t size,
                                uint64_t address) {
  const RefRun *run = call->machine->run;
  Cell pointer = cell_of(address);
  for (pointer.object = (uint32_t)run->objects.count - 1;
       pointer.object && run->objects.at[pointer.object].start != start;)
    pointer.object--;
  if (!pointer.object)
    pointer.object = access_add_object(call->machine, (RefObject){.name = name,
                                                                  .space = SPACE_GLOBAL,
                                                                  .start = start,
                                                                  .size = size,
                                                                  .origin = start,
                                                                  .thread = ANY_THREAD});
  return (Access){call->thread, call->instr, pointer, SPACE_GLOBAL, 0};
}

static Access through_first_argument(const IntrinsicCall *call, uint64_t alignment) {
  return (Access){call->thread, call->instr, *argument(call, 0), argument_type(call, 0)->space, alignment};
}

// ---- Atomics ------------------------------------------------------------------------------------------

void intrinsic_update(const IntrinsicCall *call, const Access *access, AtomicOperation operation,
                      size_t first_argument) {
  static const IrType *bfloats;
  const IrType *type = argument_type(call, first_argument);
  if (type != call->instr->type) return (void)machine_stop(call->machine, REF_UNSUPPORTED, "syntax");
  // Some are older than IR's bfloat, and take a pair of integers for two.
  bool hides_bfloats = operation >= ATOMIC_FADD && type->cells == 2 && type->element->kind == TYPE_INT;
  if (hides_bfloats && !bfloats) bfloats = ir_type_vector(&types, intrinsic_float_type(FLOAT_BFLOAT), 2);
  access_modify(
      call->machine, access, operation, hides_bfloats ? bfloats : type, argument(call, first_argument),
      operation == ATOMIC_COMPARE_EXCHANGE ? argument(call, first_argument + 1) : NULL, call->result);
  for (uint64_t i = 0; hides_bfloats && i < type->cells; i++)
    if (call->result[i].state != CELL_DEFINED) call->result[i] = cell_unknown();
}

static void update_through_pointer(const IntrinsicCall *call) {
  Access access = through_first_argument(call, call->instr->type->store_size);
  intrinsic_update(call, &access, call->detail, 1);
}

static void count_lanes(const IntrinsicCall *call) {
  if (!leads_wave(call)) return;
  Access access = through_first_argument(call, 4);
  FOR_LANES (lane, call->lanes)
    if (argument_in_lane(call, lane, 0)->bits != access.pointer.bits)
      return (void)machine_stop(call->machine, REF_LANES_INTERACT, "a divergent address of a counter");
  Cell count = cell_of((unsigned)__builtin_popcountll(call->lanes)), old = cell_unknown();
  access_modify(call->machine, &access, call->detail, intrinsic_int_type(32), &count, NULL, &old);
  FOR_LANES (lane, call->lanes) *result_in_lane(call, lane) = old;
}

// ---- Loads to LDS -------------------------------------------------------------------------------------

void intrinsic_load_to_lds(const IntrinsicCall *call, const Access *source, unsigned size, size_t target,
                           int32_t offset) {
  // The pointer goes into M0, so the first lane's counts. Each lane has a dword there, or four.
  Cell start = *argument_in_lane(call, (uint64_t)__builtin_ctzll(call->lanes), target);
  Access place = {call->thread, call->instr,
                  pointer_plus(start, offset + (int)lane_of(call) * (size > 4 ? 16 : 4)), SPACE_LOCAL, 4};
  Cell narrow = cell_of(0);
  if (size >= 4)
    access_copy(call->machine, &place, source, cell_of(0), size);
  else if (size && (!source || access_load(call->machine, source, intrinsic_int_type(8 * size), &narrow)))
    access_store(call->machine, &place, intrinsic_int_type(32), &narrow);
}

static void load_to_lds(const IntrinsicCall *call) {
  enum { TARGET = 1, SIZE, OFFSET };
  unsigned size = immediate(call, SIZE);
  int32_t offset = (int32_t)immediate(call, OFFSET);
  Access source = through_first_argument(call, MIN(size, 4u));
  source.pointer = pointer_plus(source.pointer, offset);
  intrinsic_load_to_lds(call, &source, size, TARGET, offset);
}

// ---- Transposing loads --------------------------------------------------------------------------------

enum { MAX_TRANSPOSED_CELLS = 8 };

// One cell of what `lane` receives, out of the smaller elements in other lanes' dwords.
static Cell gather_elements(const TransposeShape *shape, Cell (*loaded)[MAX_TRANSPOSED_CELLS], unsigned lane,
                            unsigned dword) {
  u128 bits = 0;
  for (unsigned i = 32 * dword / shape->bits; i * shape->bits < 32 * (dword + 1); i++) {
    TransposeSource source = transpose_source(shape, lane, i);
    unsigned start = source.element * shape->bits;
    const Cell *low = &loaded[source.lane][start / 32],
               *high = &loaded[source.lane][(start + shape->bits - 1) / 32];
    if (low->state != CELL_DEFINED || high->state != CELL_DEFINED) return cell_unknown();
    bits |= ((low->bits | high->bits << 32) >> start % 32 & mask64(shape->bits)) << i * shape->bits;
  }
  return cell_of((uint32_t)(bits >> 32 * dword));
}

static void load_transposed(const IntrinsicCall *call) {
  if (!leads_wave(call)) return;
  unsigned wave_size = dispatch_of(call)->wave_size;
  TransposeShape shape = transpose_shape(call->detail, wave_size);
  const IrType *type = call->instr->type, *scalar = ir_scalar_type(type);
  if (type->bits != shape.received * shape.bits || scalar->bits != (shape.bits == 16 ? 16 : 32))
    return (void)machine_stop(call->machine, REF_UNSUPPORTED, "a transposing load of this type");
  if (call->lanes != mask64(wave_size))
    return (void)machine_undefined(call->machine, "a transposing load by a part of a wave");
  Cell loaded[MAX_WAVE_SIZE][MAX_TRANSPOSED_CELLS];
  FOR_LANES (lane, mask64(shape.loading_lanes)) {
    for (unsigned part = 0; part < shape.count / shape.received; part++) {
      Access access = {&call->wave[lane], call->instr,
                       pointer_plus(*argument_in_lane(call, lane, 0), (int64_t)(part * type->store_size)),
                       argument_type(call, 0)->space, 4};
      if (!access_load(call->machine, &access, type, loaded[lane] + part * type->cells)) return;
    }
  }
  for (unsigned lane = 0; lane < wave_size; lane++) {
    Cell *result = result_in_lane(call, lane);
    for (unsigned i = 0; i < type->cells; i++) {
      TransposeSource source = transpose_source(&shape, lane, i);
      result[i] = scalar->bits == shape.bits ? loaded[source.lane][source.element]
                                             : gather_elements(&shape, loaded, lane, i);
    }
  }
}

#define UPDATE(text, operation) ALONE("amdgcn." text, update_through_pointer, 2, ATOMIC_##operation)
#define EXTREMES(before, after) UPDATE(before "fmin" after, FMIN), UPDATE(before "fmax" after, FMAX)
#define TRANSPOSING(name, gpus, intrinsic, ...)                                                              \
  WAVE("amdgcn." intrinsic, load_transposed, 1, TRANSPOSE_##name),

const IrIntrinsic access_intrinsics[] = {
    UPDATE("atomic.inc", INC),
    UPDATE("atomic.dec", DEC),
    UPDATE("atomic.cond.sub.u32", SUB_IF_NO_BORROW),
    UPDATE("global.atomic.csub", SUB_SATURATING),
    UPDATE("ds.fadd", FADD),
    UPDATE("flat.atomic.fadd", FADD),
    UPDATE("global.atomic.fadd", FADD),
    EXTREMES("ds.", ""),
    EXTREMES("flat.atomic.", ""),
    EXTREMES("flat.atomic.", ".num"),
    EXTREMES("global.atomic.", ""),
    EXTREMES("global.atomic.", ".num"),
    WAVE("amdgcn.ds.append", count_lanes, 1, ATOMIC_ADD),
    WAVE("amdgcn.ds.consume", count_lanes, 1, ATOMIC_SUB),
    WAVE("amdgcn.global.load.lds", load_to_lds, 4, 0),
    WAVE("amdgcn.load.to.lds", load_to_lds, 4, 0),
    TRANSPOSES(TRANSPOSING) NOTHING("prefetch"),
    NOTHING("amdgcn.s.prefetch.data"),
    NOTHING("amdgcn.s.buffer.prefetch.data"),
    NOTHING("amdgcn.buffer.wbinvl1"),
    NOTHING("amdgcn.buffer.wbinvl1.sc"),
    NOTHING("amdgcn.buffer.wbinvl1.vol"),
    NOTHING("amdgcn.s.dcache.inv"),
    NOTHING("amdgcn.s.dcache.inv.vol"),
    NOTHING("amdgcn.s.dcache.wb"),
    NOTHING("amdgcn.s.dcache.wb.vol"),
    {0},
};
