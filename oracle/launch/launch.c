#include "oracle/launch/launch.h"

#include "oracle/emu/wave.h"

#include <stdlib.h>

static void put(Trial *trial, uint64_t location, uint64_t value, size_t size) {
  memory_write(&trial->initial, location, &value, size, 0);
}

void launch_describe_dispatch(Trial *trial) {

  enum { PACKET_GROUP_SIZE = 4, PACKET_GRID_SIZE = 12, QUEUE_SHARED_BASE = 0x40, QUEUE_PRIVATE_BASE = 0x44 };
  enum {
    IMPLICIT_GROUP_SIZE = 12,
    IMPLICIT_REMAINDER = 18,
    IMPLICIT_GLOBAL_OFFSET = 40,
    IMPLICIT_DIMENSIONS = 64,
    IMPLICIT_DYNAMIC_LOCAL = 120,
    IMPLICIT_PRIVATE_BASE = 192,
    IMPLICIT_SHARED_BASE = 196,
    IMPLICIT_QUEUE = 200
  };
  enum { LEGACY_GRID_SIZE = 12, LEGACY_GROUP_SIZE = 24 };
  uint64_t implicit = trial->dispatch.implicit_arguments;
  for (uint64_t i = 0; i < 3; i++) {
    uint64_t size = trial->dispatch.size[i], groups = trial->dispatch.groups[i];
    put(trial, PACKET_ADDRESS + PACKET_GROUP_SIZE + 2 * i, size, 2);
    put(trial, PACKET_ADDRESS + PACKET_GRID_SIZE + 4 * i, groups * size, 4);
    put(trial, implicit + 4 * i, groups, 4);
    put(trial, implicit + IMPLICIT_GROUP_SIZE + 2 * i, size, 2);
    put(trial, implicit + IMPLICIT_REMAINDER + 2 * i, 0, 2);
    if (trial->plan.recipe) put(trial, implicit + IMPLICIT_GLOBAL_OFFSET + 8 * i, 0, 8);
    if (trial->plan.recipe && (!i || groups * size > 1)) put(trial, implicit + IMPLICIT_DIMENSIONS, i + 1, 2);
    if (trial->program->target.os != OS_NONE || trial->program->function->convention != CONVENTION_KERNEL)
      continue;
    put(trial, KERNARG_ADDRESS + 4 * i, groups, 4);
    put(trial, KERNARG_ADDRESS + LEGACY_GRID_SIZE + 4 * i, groups * size, 4);
    put(trial, KERNARG_ADDRESS + LEGACY_GROUP_SIZE + 4 * i, size, 4);
  }
  put(trial, PACKET_ADDRESS + PACKET_GROUP_SIZE + 6, 0, 2);
  put(trial, QUEUE_ADDRESS + QUEUE_SHARED_BASE, LOCAL_APERTURE >> 32, 4);
  put(trial, QUEUE_ADDRESS + QUEUE_PRIVATE_BASE, PRIVATE_APERTURE >> 32, 4);
  put(trial, implicit + IMPLICIT_SHARED_BASE, LOCAL_APERTURE >> 32, 4);
  put(trial, implicit + IMPLICIT_PRIVATE_BASE, PRIVATE_APERTURE >> 32, 4);
  put(trial, implicit + IMPLICIT_QUEUE, QUEUE_ADDRESS, 8);
  if (trial->plan.recipe) put(trial, implicit + IMPLICIT_DYNAMIC_LOCAL, trial->setup->dynamic_local, 4);
}

// ---- Shared by all conventions ------------------------------------------------------------------------

static uint32_t packed_item_ids(const Dispatch *dispatch, unsigned thread, unsigned dimensions) {
  uint32_t packed = 0;
  for (unsigned i = 0; i < dimensions; i++) packed |= dispatch_item_id(dispatch, thread, i) << 10 * i;
  return packed;
}

// In a launch by clusters the ids count those, and another register places the work-group in its cluster.
// Code has to work with and without them, unless it gives their size. Clusters of one work-group fit any
// grid.
static void place_in_cluster(const Trial *trial, Wave *wave, unsigned id[3]) {
  enum { FIELD_BITS = 4, MOST_GROUPS = 16 };
  const char *given = ir_attribute(trial->program->function, "amdgpu-cluster-dims");
  char *sizes = (char *)given;
  if (given ? !strtoul(given, NULL, 10) : wave->emulator->junk_seed & 2) return;
  uint32_t place = 0, groups = 1;
  for (unsigned i = 0; i < 3; i++) {
    unsigned long size = given ? strtoul(sizes + (*sizes == ','), &sizes, 10) : 1;
    if (size - 1 >= MOST_GROUPS) size = 1;
    place |= (id[i] % size) << FIELD_BITS * i | (size - 1) << FIELD_BITS * (3 + i);
    id[i] /= size;
    groups *= size;
  }
  wave->scalar[REG_TTMP + 6] = place | (groups - 1) % MOST_GROUPS << FIELD_BITS * 6;
  wave->cluster = 1;
}

static void set_trap_registers(const Trial *trial, Wave *wave) {
  enum { WAVE_ID_SHIFT = 25 };
  const Program *program = trial->program;
  unsigned id[3];
  memcpy(id, trial->dispatch.group_id, sizeof id);
  if (!target_has(&trial->program->target, GPU_GROUP_IDS_IN_TTMP) &&
      config_feature(trial->program->subject->config.features, "architected-sgprs") <= 0)
    return;
  if (target_has(&program->target, GPU_CLUSTERS)) place_in_cluster(trial, wave, id);
  // Hardware gives zero for a Z that the kernel does not ask for. The manuals are silent; SIISelLowering.cpp
  // says so.
  if (program->function->convention == CONVENTION_KERNEL && !program->descriptor.fields[FIELD_GROUP_Z])
    id[2] = 0;
  wave->scalar[REG_TTMP + 8] = wave->index << WAVE_ID_SHIFT;
  wave->scalar[REG_TTMP + 9] = id[0];
  wave->scalar[REG_TTMP + 7] = id[1] | id[2] << 16;
}

void launch_set_mode(const Trial *trial, Wave *wave) {
  const IrContext *licence = &trial->setup->licence;
  const IrFunction *function = trial->program->function;
  const KernelDescriptor *descriptor = &trial->program->descriptor;
  const char *ieee = ir_attribute(function, "amdgpu-ieee"),
             *clamps = ir_attribute(function, "amdgpu-dx10-clamp");
  wave->mode.is_ieee = ieee ? str_equal(ieee, "true") : function->convention != CONVENTION_SHADER;
  wave->mode.clamps_nan = !clamps || str_equal(clamps, "true");
  if (descriptor->fields[FIELD_IEEE] >= 0) wave->mode.is_ieee = descriptor->fields[FIELD_IEEE];
  if (descriptor->fields[FIELD_CLAMPS_NAN] >= 0) wave->mode.clamps_nan = descriptor->fields[FIELD_CLAMPS_NAN];
  // A GPU that has no such bit always does.
  wave->mode.clamps_nan |= !target_has(&trial->program->target, GPU_NAN_MODE_BITS);
  for (int is_single = 0; is_single < 2; is_single++) {
    int64_t bits = descriptor->fields[is_single ? FIELD_DENORMALS_32 : FIELD_DENORMALS_16_64];
    for (int going_out = 0; going_out < 2; going_out++)
      wave->mode.keeps_denormals[is_single][going_out] =
          bits >= 0 ? bits >> going_out & 1 : !function->flushes[is_single] && !licence->flushes[is_single];
  }
}

// PAL's code finds its scratch resource in a table whose address has s0 as its low half.
static void provide_pal_table(Trial *trial, const Wave *wave) {
  uint32_t words[4];
  emulator_scratch_resource(words);
  for (uint64_t at = 0; at < 2 * sizeof words; at += sizeof words)
    memory_write(&trial->initial, (CODE_ADDRESS | (wave->scalar[0] & ~3u)) + at, words, sizeof words, 0);
}

// ---- Kernels ------------------------------------------------------------------------------------------

static void write_kernel_arguments(Trial *trial) {
  const IrFunction *function = trial->program->function;
  for (size_t i = 0; i < function->parameters.count; i++) {
    const IrValue *value = &function->parameters.at[i].value;
    uint32_t flags = function->parameters.at[i].attributes.flags;
    if (flags & IR_BYREF) continue;
    uint64_t address = KERNARG_ADDRESS + trial->program->placement.offsets[i];
    const Cell *cells = trial->ref->threads[0].arguments + value->slot;
    uint8_t *bytes = arena_alloc(trial->arena, value->type->store_size + 1);
    ref_encode(value->type, cells, bytes);
    memory_write(&trial->initial, address, bytes, value->type->store_size, 0);
    // A host that extends an argument can do so only as far as its own padding goes.
    if (flags & (IR_SIGNEXT | IR_ZEROEXT) && value->type->kind == TYPE_INT &&
        value->type->size <= sizeof(u128))
      memory_write(&trial->initial, address, &(u128){cells->bits}, value->type->size, 0);
  }
}

// Firmware need not preload arguments, if the kernel starts with code that loads them.
static bool preloads(const Trial *trial) {
  const char *first = trial->program->entry->text;
  return descriptor_enables(&trial->program->descriptor, FIELD_PRELOAD_LENGTH) &&
         !(trial->plan.is_contrary && first && str_after(first, "s_load"));
}

// Returns the number of user SGPRs.
static unsigned set_user_sgprs(Trial *trial, Wave *wave) {
  enum { MAX_USER_SGPRS = 32, ALL_POINTERS = 8 };
  static const struct {
    KernelField field;
    uint64_t value;
  } pairs[] = {{FIELD_PACKET, PACKET_ADDRESS},
               {FIELD_QUEUE, QUEUE_ADDRESS},
               {FIELD_KERNARG, KERNARG_ADDRESS},
               {FIELD_DISPATCH_ID, DISPATCH_ID},
               {FIELD_FLAT_SCRATCH, 0}};
  const KernelDescriptor *descriptor = &trial->program->descriptor;
  unsigned declared = (unsigned)MIN(MAX(descriptor->fields[FIELD_USER_SGPRS], 0), MAX_USER_SGPRS), next = 0;
  if (!descriptor->names_user_sgprs) {
    // Nothing says which of the pointers are there, and without HSA only this one is of any use.
    for (; next + 1 < declared; next += 2) wave_set_pair(wave, next, KERNARG_ADDRESS);
    // Before gfx9 the apertures are read from the queue. Later on, the same count may mean flat scratch.
    if (declared == ALL_POINTERS && trial->program->target.os == OS_NONE &&
        !target_has(&trial->program->target, GPU_APERTURE_REGISTERS))
      wave_set_pair(wave, 2, QUEUE_ADDRESS);
    return declared;
  }
  if (descriptor_enables(descriptor, FIELD_SCRATCH_RESOURCE))
    emulator_scratch_resource(wave->scalar), next = 4;
  FOR_ARRAY (pair, pairs)
    if (descriptor_enables(descriptor, pair->field)) wave_set_pair(wave, next, pair->value), next += 2;
  if (descriptor_enables(descriptor, FIELD_PRIVATE_SIZE_INPUT))
    wave->scalar[next++] = (uint32_t)descriptor->fields[FIELD_PRIVATE_SIZE];
  for (int64_t i = 0; i < descriptor->fields[FIELD_PRELOAD_LENGTH] && next < MAX_USER_SGPRS; i++, next++)
    if (preloads(trial))
      memory_read(&trial->initial,
                  KERNARG_ADDRESS + 4 * (uint64_t)(descriptor->fields[FIELD_PRELOAD_OFFSET] + i),
                  &wave->scalar[next], 4);
  return MAX(next, declared);
}

// Firmware that preloads arguments starts a kernel 256 bytes in, past the code that would have loaded them.
static void skip_preload_header(Wave *wave) {
  for (Statement *at = wave->next; at->text; at++) {
    if (str_after(at->text, "s_load") || str_after(at->text, "s_waitcnt")) continue;
    if (str_after(at->text, "s_branch") || str_after(at->text, "s_trap") ||
        (at == wave->next && str_after(at->text, "s_endpgm") && at[1].text))
      wave->next = at + 1;
    return;
  }
}

static void launch_kernel_wave(Trial *trial, Wave *wave) {
  const KernelDescriptor *descriptor = &trial->program->descriptor;
  const Dispatch *dispatch = &trial->dispatch;
  unsigned next = set_user_sgprs(trial, wave),
           dimensions = 1 + (unsigned)MIN(MAX(descriptor->fields[FIELD_LAST_ITEM_ID], 0), 2);
  for (unsigned i = 0; i < 3; i++)
    if (descriptor_enables(descriptor, FIELD_GROUP_X + i)) wave->scalar[next++] = dispatch->group_id[i];
  next += descriptor_enables(descriptor, FIELD_GROUP_INFO);
  if (descriptor_enables(descriptor, FIELD_WAVE_OFFSET) &&
      !target_has(&trial->program->target, GPU_ARCHITECTED_SCRATCH))
    wave->scalar[next] = WAVE_SCRATCH_OFFSET(wave->index);
  bool is_packed = target_has(&trial->program->target, GPU_PACKED_IDS);
  FOR_LANES (lane, dispatch_lanes(dispatch, wave->index)) {
    unsigned thread = wave->index * wave->size + (unsigned)lane;
    for (unsigned i = 0; i < (is_packed ? 1 : dimensions); i++)
      wave_vector(wave, i)[lane] =
          is_packed ? packed_item_ids(dispatch, thread, dimensions) : dispatch_item_id(dispatch, thread, i);
  }
  if (preloads(trial)) skip_preload_header(wave);
}

// ---- Functions and shaders ----------------------------------------------------------------------------

static void pass_arguments(Trial *trial, Wave *wave) {
  uint64_t lanes = dispatch_lanes(&trial->dispatch, 0);
  FOR_EACH (part, trial->program->placement.arguments) {
    FOR_LANES (lane, part->kind == PLACE_SGPR ? lanes & -lanes : lanes) {
      uint32_t known, value = convention_part_value(part, trial->ref->threads[lane].arguments, &known);
      // What the convention leaves open is junk, so that code which relies on it goes wrong.
      value = (value & known) | (wave_junk(wave, part->index, (unsigned)lane) & ~known);
      if (part->kind == PLACE_STACK)
        put(trial, location_private((unsigned)lane, REF_STACK_START + part->index), value, sizeof value);
      else
        *(part->kind == PLACE_SGPR ? &wave->scalar[part->index] : &wave_vector(wave, part->index)[lane]) =
            value;
    }
  }
}

static void call_function(Trial *trial, Wave *wave) {
  const Target *target = &trial->program->target;
  if (!target->has_flat_scratch) {
    emulator_scratch_resource(&wave->scalar[INPUT_SCRATCH_RESOURCE]);
    wave->scalar[INPUT_SCRATCH_RESOURCE] += WAVE_SCRATCH_OFFSET(0);
  }
  wave_set_pair(wave, SGPR_RETURN_ADDRESS, RETURN_ADDRESS);
  wave->scalar[SGPR_STACK_POINTER] = REF_STACK_START * (target->has_flat_scratch ? 1 : wave->size);
  if (release_has(target->release, RELEASE_WAVE_OFFSET_IN_S33)) wave->scalar[SGPR_STACK_POINTER + 1] = 0;
  if (trial->program->function->convention == CONVENTION_C) {
    wave_set_pair(wave, INPUT_PACKET, PACKET_ADDRESS);
    wave_set_pair(wave, INPUT_QUEUE, QUEUE_ADDRESS);
    wave_set_pair(wave, INPUT_IMPLICIT_ARGUMENTS, trial->dispatch.implicit_arguments);
    wave_set_pair(wave, INPUT_DISPATCH_ID, DISPATCH_ID);
    memcpy(&wave->scalar[INPUT_GROUP_ID], trial->dispatch.group_id, sizeof trial->dispatch.group_id);
    FOR_LANES (lane, dispatch_lanes(&trial->dispatch, 0))
      wave_vector(wave, VGPR_ITEM_IDS)[lane] = packed_item_ids(&trial->dispatch, (unsigned)lane, 3);
  }
  // Where stores have a counter of their own, a function's prologue need not wait for its caller's.
  if (target_has(target, GPU_SPLIT_STORE_COUNTER))
    trial->callers_store = waits_issue(wave, 1u << COUNTER_STORE, 1u << COUNTER_STORE);
  pass_arguments(trial, wave);
  memcpy(trial->entry.scalar, wave->scalar, sizeof wave->scalar);
  for (unsigned reg = 0; reg < FIRST_AGPR; reg++)
    if (wave->vector[reg])
      trial->entry.vector[reg] =
          arena_copy(trial->arena, wave->vector[reg], MAX_WAVE_SIZE * sizeof(uint32_t));
}

static void start_shader(Trial *trial, Wave *wave) {
  const Program *program = trial->program;
  pass_arguments(trial, wave);
  wave->scalar[program->placement.free_sgpr] = WAVE_SCRATCH_OFFSET(0);
  if (program->target.os != OS_MESA) return;
  // A compute shader gets the first half of the resource itself, and the others its address.
  uint32_t words[4];
  emulator_scratch_resource(words);
  memory_write(&trial->initial, QUEUE_ADDRESS, words, sizeof words, 0);
  wave_set_pair(wave, 0,
                str_equal(program->function->convention_name, "amdgpu_cs")
                    ? words[0] | (uint64_t)words[1] << 32
                    : QUEUE_ADDRESS);
}

void launch_set_registers(Trial *trial) {
  static void (*const starts[])(Trial *, Wave *) = {[CONVENTION_KERNEL] = launch_kernel_wave,
                                                    [CONVENTION_C] = call_function,
                                                    [CONVENTION_GFX] = call_function,
                                                    [CONVENTION_SHADER] = start_shader};
  IrConvention convention = trial->program->function->convention;
  if (convention == CONVENTION_KERNEL) write_kernel_arguments(trial);
  for (unsigned index = 0; index < dispatch_waves(&trial->dispatch); index++) {
    Wave *wave = &trial->emulator.waves[index];
    launch_set_mode(trial, wave);
    set_trap_registers(trial, wave);
    starts[convention](trial, wave);
    if (trial->program->target.os == OS_PAL) provide_pal_table(trial, wave);
  }
}
