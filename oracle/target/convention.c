#include "oracle/target/convention.h"

#include "oracle/isa/operand.h"
#include <stdlib.h>

// The registers that a convention hands out, each as a range.
typedef struct {
  unsigned first_sgpr, sgpr_end, vgpr_end;
  bool has_stack;
  bool stacks_booleans; // it has no register for an i1, and passes it as a byte in memory
} Pool;

static const Pool argument_pools[] = {[CONVENTION_C] = {0, 30, VGPR_ITEM_IDS, true},
                                      [CONVENTION_GFX] = {4, 30, 32, true, true},
                                      [CONVENTION_SHADER] = {0, 40, 136, false}};
static const Pool result_pools[] = {[CONVENTION_C] = {0, 0, 32, false},
                                    [CONVENTION_GFX] = {0, 0, 136, false},
                                    [CONVENTION_SHADER] = {0, 44, 136, false}};

typedef struct {
  Arena *arena;
  const Target *target;
  Placement *placement;
  Pool pool;
  int64_t pixel_inputs;
  uint64_t taken_sgprs;
  unsigned next_vgpr, stack_size;
} Placer;

static void give_up(Placer *placer, const char *problem) {
  if (!placer->placement->problem) placer->placement->problem = problem;
}

static void assign(Placer *placer, PartList *parts, ValuePart part, bool wants_sgpr) {
  unsigned sgpr = (unsigned)__builtin_ctzll(~(placer->taken_sgprs | mask64(placer->pool.first_sgpr)));
  if (part.kind == PLACE_STACK) {
    part.index = placer->stack_size;
    placer->stack_size += 4;
  } else if (wants_sgpr && sgpr < placer->pool.sgpr_end) {
    placer->taken_sgprs |= 1ull << sgpr;
    part.kind = PLACE_SGPR;
    part.index = sgpr;
  } else if (wants_sgpr) {
    give_up(placer, "more scalar arguments or results than there are registers for");
  } else if (placer->next_vgpr < placer->pool.vgpr_end) {
    part.index = placer->next_vgpr++;
  } else {
    if (!placer->pool.has_stack) give_up(placer, "a result that is returned through memory");
    part.kind = PLACE_STACK;
    return assign(placer, parts, part, false);
  }
  VEC_PUSH(placer->arena, *parts, part);
}

typedef enum { IN_VGPRS, IN_SGPRS, INTEGERS_IN_SGPRS } Bank;

// Aggregates are taken apart. Each scalar then gets a register for each of its dwords, except that the
// 16-bit elements of a vector go in pairs where the GPU has 16-bit instructions.
static void place_value(Placer *placer, PartList *parts, const IrType *type, uint32_t cell, uint32_t flags,
                        Bank bank) {
  if (type->kind == TYPE_STRUCT || type->kind == TYPE_ARRAY) {
    for (uint64_t i = 0; i < type->count; i++) {
      const IrType *member = type->kind == TYPE_ARRAY ? type->element : type->fields[i];
      place_value(placer, parts, member, cell, 0, bank);
      cell += (uint32_t)member->cells;
    }
    return;
  }
  const IrType *scalar = ir_scalar_type(type);
  bool has_16_bit = target_has(placer->target, GPU_16_BIT), is_float = scalar->kind == TYPE_FLOAT;
  // The document does not say how such a GPU passes them, and the two selectors disagree.
  bool is_widened = is_float && scalar->bits == 16 && !has_16_bit && placer->target->selector == SELECTOR_DAG;
  placer->placement->widens_halves |= is_widened;
  if (is_float && scalar->bits == 16 && !has_16_bit && placer->target->may_fall_back)
    placer->placement->doubt = "a 16-bit float that either selector may have passed";
  if (is_float && scalar->format == FLOAT_BFLOAT &&
      !release_has(placer->target->release, RELEASE_BFLOAT_ARITHMETIC) &&
      placer->target->selector == SELECTOR_DAG)
    give_up(placer, "bfloat in registers before LLVM 18");
  bool is_packed = type->kind == TYPE_VECTOR && scalar->bits == 16 && has_16_bit;
  // A shader returns floats in VGPRs, but a double or a pair of bfloats is first split into integers.
  bool splits_to_integers = scalar->bits > 32 || (is_packed && scalar->format == FLOAT_BFLOAT);
  bool wants_sgpr = bank == IN_SGPRS || (bank == INTEGERS_IN_SGPRS && (!is_float || splits_to_integers));
  Extension extension = flags & IR_SIGNEXT ? EXTEND_SIGN : flags & IR_ZEROEXT ? EXTEND_ZERO : EXTEND_ANY;
  if (placer->pool.stacks_booleans && type->kind == TYPE_INT && type->bits == 1)
    return assign(placer, parts, (ValuePart){PLACE_STACK, 0, scalar, cell, 1, 0, EXTEND_ZERO}, false);
  for (uint32_t i = 0; i < type->cells; i += 1 + is_packed)
    for (unsigned shift = 0; shift < scalar->bits; shift += 32)
      assign(placer, parts,
             (ValuePart){PLACE_VGPR, 0, scalar, cell + i, is_packed && i + 1 < type->cells ? 2 : 1, shift,
                         extension, is_widened},
             wants_sgpr);
}

// ---- Kernels ------------------------------------------------------------------------------------------

static void place_kernel_arguments(Placer *placer, const IrFunction *function) {
  enum { LEGACY_HEADER = 36 };
  uint64_t start = placer->target->os == OS_NONE ? LEGACY_HEADER : 0, size = 0;
  for (size_t i = 0; i < function->parameters.count; i++) {
    const IrAttributes *attributes = &function->parameters.at[i].attributes;
    bool is_in_place = attributes->flags & IR_BYREF && attributes->pointee;
    const IrType *type = is_in_place ? attributes->pointee : function->parameters.at[i].value.type;
    if (strstr(type->name, "addrspace(7)")) give_up(placer, "a fat buffer pointer as a kernel's argument");
    if (is_in_place && function->parameters.at[i].value.type->space == SPACE_CONSTANT_32)
      give_up(placer, "an argument that is reached by a 32-bit address");
    size = align_up(size,
                    is_in_place && attributes->alignment ? attributes->alignment : MAX(type->alignment, 1u));
    placer->placement->offsets[i] = start + size;
    size += type->size;
  }
  placer->placement->explicit_end = start + size;
  placer->placement->implicit_offset = start + align_up(size, placer->target->os == OS_HSA ? 8 : 4);
}

// ---- Functions ----------------------------------------------------------------------------------------

static bool calls_or_reads_inputs(const IrFunction *function) {
  FOR_INSTRS (instr, function)
    if (instr->opcode == OP_CALL || instr->opcode == OP_UNSUPPORTED ||
        str_equal(instr->name, "addrspacecast") || str_after(instr->name, "amdgcn.workgroup") ||
        str_after(instr->name, "amdgcn.is.") || str_after(instr->name, "amdgcn.dispatch") ||
        str_ends_with(instr->name, ".ptr"))
      return true;
  return false;
}

// An inreg argument takes the first SGPR that holds no implicit input.
static void reserve_implicit_inputs(Placer *placer, const IrFunction *function) {
  static const struct {
    const char *disclaimer;
    unsigned reg, count;
  } inputs[] = {
      {"amdgpu-no-dispatch-ptr", INPUT_PACKET, 2},
      {"amdgpu-no-queue-ptr", INPUT_QUEUE, 2},
      {"amdgpu-no-implicitarg-ptr", INPUT_IMPLICIT_ARGUMENTS, 2},
      {"amdgpu-no-dispatch-id", INPUT_DISPATCH_ID, 2},
      {"amdgpu-no-workgroup-id-x", INPUT_GROUP_ID, 1},
      {"amdgpu-no-workgroup-id-y", INPUT_GROUP_ID + 1, 1},
      {"amdgpu-no-workgroup-id-z", INPUT_GROUP_ID + 2, 1},
      {"amdgpu-no-lds-kernel-id", INPUT_GROUP_ID + 3, 1},
  };
  int release = placer->target->release;
  if (!placer->target->has_flat_scratch) placer->taken_sgprs = mask64(INPUT_PACKET);
  if (release_has(release, RELEASE_INFERS_IMPLICIT_INPUTS)) {
    if (calls_or_reads_inputs(function))
      give_up(placer, "inreg arguments beside implicit inputs, on LLVM 18");
    return;
  }
  FOR_ARRAY (input, inputs)
    if (!ir_attribute(function, input->disclaimer) &&
        !(release_has(release, RELEASE_QUEUE_INPUT_IS_FREE) && input->reg == INPUT_QUEUE))
      placer->taken_sgprs |= mask64(input->count) << input->reg;
}

// The first 16 vector arguments of a pixel shader stand for hardware inputs, and only those that it asks for
// get registers. Returns a bit for each parameter that is left out.
static uint64_t skip_pixel_inputs(Placer *placer, const IrFunction *function) {
  enum { INPUTS = 16, ALL = 0xffff, PERSPECTIVE = 0xf, INTERPOLATED = 0x7f, POSITION_W = 1 << 11 };
  static const char unclear[] = "a pixel shader whose inputs cannot be told";
  const char *forced = ir_attribute(function, "InitialPSInputAddr");
  int64_t loaded = forced && (strtoll(forced, NULL, 0) & ALL) == ALL ? ALL : placer->pixel_inputs;
  uint64_t skipped = 0;
  unsigned input = 0;
  for (size_t i = 0; i < MIN(function->parameters.count, (size_t)64) && input < INPUTS; i++) {
    const IrParameter *parameter = &function->parameters.at[i];
    if (parameter->attributes.flags & IR_INREG) continue;
    if (loaded < 0 || parameter->value.type->kind > TYPE_VECTOR) placer->placement->doubt = unclear;
    if (!(loaded >> input++ & 1)) skipped |= 1ull << i;
  }
  // The hardware needs one interpolated input. The first may be there only for that, and then has two
  // registers.
  bool may_be_padding =
      (loaded & INTERPOLATED) == 1 ? loaded > 1 : (loaded & PERSPECTIVE) == 1 && loaded & POSITION_W;
  if (may_be_padding) placer->placement->doubt = unclear;
  return skipped;
}

static void place_arguments(Placer *placer, const IrFunction *function) {
  const Target *target = placer->target;
  bool is_c = function->convention == CONVENTION_C, is_shader = function->convention == CONVENTION_SHADER,
       has_inreg = false;
  FOR_EACH (parameter, function->parameters) has_inreg |= (parameter->attributes.flags & IR_INREG) != 0;
  bool heeds_inreg = !is_c || release_has(target->release, RELEASE_INREG_IN_C);
  if (is_c && has_inreg && heeds_inreg) reserve_implicit_inputs(placer, function);
  // Mesa hands a shader the address of its scratch resource first.
  if (is_shader && target->os == OS_MESA) placer->taken_sgprs = mask64(2);
  // Where neither the hardware nor PAL's table gives the base of flat scratch, that comes next.
  if (is_shader && target->has_flat_scratch && !target_has(target, GPU_ARCHITECTED_SCRATCH) &&
      target->os != OS_PAL)
    placer->taken_sgprs = placer->taken_sgprs << 2 | mask64(2);
  uint64_t skipped =
      str_equal(function->convention_name, "amdgpu_ps") ? skip_pixel_inputs(placer, function) : 0;
  for (size_t i = 0; i < function->parameters.count; i++) {
    const IrParameter *parameter = &function->parameters.at[i];
    const IrAttributes *attributes = &parameter->attributes;
    if (attributes->flags & IR_BYVAL && attributes->pointee) {
      if (!is_c) give_up(placer, "byval outside the C convention");
      uint64_t alignment = attributes->alignment ? attributes->alignment : attributes->pointee->alignment;
      placer->placement->offsets[i] = align_up(placer->stack_size, MAX(alignment, 4u));
      placer->stack_size =
          (unsigned)(placer->placement->offsets[i] + align_up(MAX(attributes->pointee->size, 4u), 4));
    } else if (i >= 64 || !(skipped >> i & 1)) {
      place_value(placer, &placer->placement->arguments, parameter->value.type, parameter->value.slot,
                  attributes->flags, attributes->flags & IR_INREG && heeds_inreg ? IN_SGPRS : IN_VGPRS);
    }
  }
  placer->placement->free_sgpr = (unsigned)__builtin_ctzll(~placer->taken_sgprs);
}

static const char *unmodelled_signature(Arena *arena, const Target *target, const IrModule *module,
                                        const IrFunction *function) {
  if (function->convention == CONVENTION_OTHER)
    return arena_printf(arena, "the convention %s", function->convention_name);
  if (function->is_variadic) return "a variadic function";
  if (function->result->kind != TYPE_VOID && !function->result->leaves)
    return arena_printf(arena, "the type %.40s", function->result->name);
  FOR_EACH (parameter, function->parameters)
    if (!parameter->value.type->leaves)
      return arena_printf(arena, "the type %.40s", parameter->value.type->name);
  if (function->convention == CONVENTION_C && !release_has(target->release, RELEASE_FIXED_FUNCTION_ABI) &&
      (ir_declares(module, "llvm.amdgcn.workitem") || calls_or_reads_inputs(function)))
    return "a function's implicit inputs before LLVM 14";
  if (str_in_list(function->convention_name, "amdgpu_hs amdgpu_gs") &&
      target_has(target, GPU_MERGED_STAGES) && !target_has(target, GPU_ARCHITECTED_SCRATCH))
    return "a merged shader stage";
  if (ir_attribute(function, "amdgpu-32bit-address-high-bits")) return "32-bit addresses with high bits";
  // Without HSA's queue, nothing tells the code where the apertures are.
  FOR_INSTRS (instr, function) {
    bool casts =
        str_equal(instr->name, "addrspacecast") && (ir_scalar_type(instr->operands.at[0].type)->bits == 32);
    if ((casts || str_after(instr->name, "amdgcn.is.")) && !target_has(target, GPU_APERTURE_REGISTERS) &&
        (target->os != OS_HSA || ir_attribute(function, "amdgpu-no-queue-ptr")))
      return "flat apertures before gfx9, without HSA's queue";
  }
  return NULL;
}

Placement convention_place(Arena *arena, const Target *target, const IrModule *module,
                           const IrFunction *function, int64_t pixel_inputs) {
  Placement placement = {.problem = unmodelled_signature(arena, target, module, function),
                         .offsets = ARENA_NEW(arena, uint64_t, function->parameters.count)};
  Placer placer = {.arena = arena, .target = target, .placement = &placement, .pixel_inputs = pixel_inputs};
  if (placement.problem) return placement;
  if (function->convention == CONVENTION_KERNEL) return place_kernel_arguments(&placer, function), placement;
  placer.pool = argument_pools[function->convention];
  place_arguments(&placer, function);
  if (placer.stack_size && !release_has(target->release, RELEASE_FIXED_FUNCTION_ABI))
    give_up(&placer, "stack arguments before LLVM 14");
  placer = (Placer){
      .arena = arena, .target = target, .placement = &placement, .pool = result_pools[function->convention]};
  bool is_shader = function->convention == CONVENTION_SHADER;
  if (function->convention == CONVENTION_GFX && function->result_attributes.flags & IR_INREG)
    give_up(&placer, "an inreg result");
  if (function->result->kind != TYPE_VOID)
    place_value(&placer, &placement.results, function->result, 0, function->result_attributes.flags,
                is_shader ? INTEGERS_IN_SGPRS : IN_VGPRS);
  if (placement.results.count > 32 &&
      (ir_attribute(function, "amdgpu-num-vgpr") || ir_attribute(function, "amdgpu-waves-per-eu")))
    placement.doubt = "a result that may be returned through memory";
  return placement;
}

// Between a 16-bit float and a float. A NaN keeps its sign and payload, as it does in hardware.
static uint32_t convert(FloatFormat from, FloatFormat to, uint32_t bits) {
  if (!(float_class(from, bits) & FLOAT_NAN)) return (uint32_t)float_encode(to, float_decode(from, bits));
  uint64_t moved = float_move_nan(from, to, bits);
  return (uint32_t)(float_class(to, moved) & FLOAT_NAN ? moved : moved | float_quiet_bit(to));
}

uint32_t convention_part_value(const ValuePart *part, const Cell *cells, uint32_t *known) {
  unsigned bits = part->scalar->bits;
  uint32_t value = 0;
  *known = 0;
  for (unsigned i = 0; i < part->cells; i++) {
    Cell cell = cells[part->cell + i];
    u128 extended = part->extension == EXTEND_SIGN ? (u128)sext128(cell.bits, bits) : cell.bits;
    value |= (uint32_t)(extended >> part->shift) << 16 * i;
    if (cell.state == CELL_DEFINED)
      *known |= (part->extension ? UINT32_MAX : (uint32_t)mask64(bits - part->shift)) << 16 * i;
  }
  if (!part->is_widened) return value;
  *known = *known ? UINT32_MAX : 0;
  return convert(part->scalar->format, FLOAT_SINGLE, (uint16_t)value);
}

uint32_t convention_part_bits(const ValuePart *part, uint32_t held) {
  if (!part->is_widened) return held;
  return part->scalar->format == FLOAT_BFLOAT ? held >> 16 : convert(FLOAT_SINGLE, FLOAT_HALF, held);
}

// ---- Saved registers ----------------------------------------------------------------------------------

bool convention_saves_sgpr(const Target *target, IrConvention convention, unsigned reg) {
  // The return address is judged by where the function returns to.
  if (reg == SGPR_RETURN_ADDRESS || reg == SGPR_RETURN_ADDRESS + 1) return false;
  if (reg >= SGPR_STACK_POINTER && reg <= SGPR_STACK_POINTER + 1) return true;
  if (convention == CONVENTION_GFX)
    return release_has(target->release, RELEASE_GFX_SAVES_SGPRS) && ((reg >= 4 && reg < 30) || reg >= 64);
  return reg > SGPR_STACK_POINTER &&
         (!release_has(target->release, RELEASE_STRIPED_SAVED_SGPRS) || reg >= 96 || reg % 16 < 8);
}

bool convention_saves_vgpr(const Target *target, unsigned reg) {
  if (reg >= FIRST_AGPR) return target_has(target, GPU_UNIFIED_AGPRS) && reg >= FIRST_AGPR + 32;
  return reg >= 40 && reg < NAMED_VGPRS && reg % 16 >= 8;
}
