#include "oracle/interp/machine.h"

#include "oracle/interp/resource.h"
#include <math.h>

// ---- Numbers ------------------------------------------------------------------------------------------

static u128 random_bits(Rng *rng) {
  u128 high = rng_next(rng);
  return high << 64 | rng_next(rng);
}

static u128 edge_of_width(Rng *rng, unsigned bits) {
  u128 smallest = (u128)1 << (bits - 1);
  const u128 edges[] = {0,
                        1,
                        2,
                        ~(u128)0,
                        ~(u128)0,
                        ~(u128)1,
                        -smallest,
                        -smallest,
                        smallest - 1,
                        1 - smallest,
                        mask128(bits),
                        smallest};
  return RNG_PICK(rng, edges);
}

static u128 boundary_integer(Machine *machine, unsigned bits) {
  static const unsigned widths[] = {8, 16, 24, 32, 64};
  static const uint8_t bytes[] = {0, 0, 1, 0x7f, 0x80, 0xff, 0xff, 0xfe};
  Rng *rng = &machine->rng;
  const IrModule *module = machine->setup->module;
  unsigned kind = rng_below(rng, 16);
  if (kind < 4) return edge_of_width(rng, bits);
  if (kind < 6) return edge_of_width(rng, RNG_PICK(rng, widths));
  if (kind < 8 && module->constants.count) {
    u128 constant = module->constants.at[rng_below(rng, module->constants.count)];
    return constant + rng_below(rng, 3) - 1;
  }
  if (kind < 9) {
    u128 power = (u128)1 << rng_below(rng, bits);
    return power - rng_below(rng, 2);
  }
  if (kind < 10) return rng_below(rng, 70);
  if (kind < 11) {
    u128 value = random_bits(rng);
    return (u128)sext128(value, 1 + rng_below(rng, bits));
  }
  u128 value = random_bits(rng);
  for (unsigned at = 0; kind < 13 && at < bits; at += 8)
    if (!rng_one_in(rng, 4)) value = (value & ~((u128)0xff << at)) | (u128)RNG_PICK(rng, bytes) << at;
  return value;
}

static u128 into_range(u128 value, unsigned bits, const IrAttributes *attributes) {
  u128 span = (attributes->range_end - attributes->range_start) & mask128(bits);
  if (attributes->has_range && span)
    value = attributes->range_start + ((value - attributes->range_start) & mask128(bits)) % span;
  return value & mask128(bits);
}

// `is_size` when it is the same for all threads.
static u128 invent_integer(Machine *machine, unsigned bits, bool is_size) {
  const DataRecipe *recipe = machine->setup->recipe;
  if (recipe && bits > 1)
    return is_size ? recipe->numbers[machine->numbers_taken++ % RECIPE_NUMBERS]
                   : recipe_integer(recipe, &machine->rng, bits, 0, false);
  Rng *rng = &machine->rng;
  DataStyle style = machine->setup->style;
  return bits == 1                ? rng_next(rng)
         : style == DATA_BOUNDARY ? boundary_integer(machine, bits)
         : style == DATA_SMALL    ? rng_below(rng, rng_one_in(rng, 2) ? 4 : 32)
                                  : 16ull * rng_below(rng, 4);
}

static uint64_t invent_float(Machine *machine, FloatFormat format) {
  Rng *rng = &machine->rng;
  const DataRecipe *recipe = machine->setup->recipe;
  if (recipe && recipe->floats != FLOATS_ANY) return recipe_float(recipe, rng, format);
  uint64_t infinity = float_infinity(format), quiet = float_quiet_bit(format), random = rng_next(rng);
  uint64_t sign = random >> 63 ? float_sign_bit(format) : 0, fraction = random & (2 * quiet - 1);
  unsigned kind = machine->setup->style == DATA_BOUNDARY ? rng_below(rng, 8) : 3 + rng_below(rng, 2);
  if (kind < 2) {
    const uint64_t edges[] = {0,
                              0,
                              1,
                              2 * quiet - 1,
                              2 * quiet,
                              fraction,
                              infinity - 1,
                              infinity,
                              infinity | quiet,
                              infinity | 1,
                              float_encode(format, 1),
                              float_encode(format, 0.5)};
    return sign | RNG_PICK(rng, edges);
  }
  if (kind < 3) return random & mask64(float_layouts[format].bits);
  if (kind < 4) return sign | float_encode(format, rng_below(rng, 17) / 2.0);
  // Exponents close together make sums round; powers of two sit at the edges of conversions.
  uint64_t power =
      float_encode(format, ldexp(1, kind < 7 ? (int)rng_below(rng, 12) - 4 : (int)rng_below(rng, 66)));
  return sign | (power == infinity ? power : kind < 7 ? power | fraction : power - rng_below(rng, 2));
}

// ---- Pointers -----------------------------------------------------------------------------------------

typedef struct {
  uint64_t first, spacing; // of buffers
  unsigned count;
  uint64_t size, origin; // the pointer lies `origin` bytes into the buffer
  uint64_t stride;       // between pointers that should differ, and
  unsigned strides;      // how many fit
} BufferPlan;

// A global buffer takes any 32-bit index. Its pointer lies just below a multiple of 2^32, so that address
// arithmetic has to carry.
static const BufferPlan buffer_plans[] = {
    [SPACE_GLOBAL] = {0x600000000000, 1ull << 39, 60, 1ull << 38, (1ull << 37) - 0x100, 0x10100, 1 << 16},
    [SPACE_LOCAL] = {REF_LOCAL_END - 0x2000, -0x2000ull, (REF_LOCAL_END - REF_LOCAL_BUFFERS_START) / 0x2000,
                     0x2000, 0x100, 64, 32},
    [SPACE_PRIVATE] = {0x400, 0x400, REF_STACK_START / 0x400 - 1, 0x400, 0x40, 64, 4},
    [SPACE_CONSTANT_32] = {1 << 26, 1 << 26, 30, 1 << 26, 1 << 20, 0x100, 1 << 12},
};

static const BufferPlan *plan_for(AddressSpace space) {
  return &buffer_plans[space == SPACE_LOCAL || space == SPACE_PRIVATE || space == SPACE_CONSTANT_32
                           ? space
                           : SPACE_GLOBAL];
}

static Cell new_buffer(Machine *machine, AddressSpace space, const char *name) {
  const BufferPlan *plan = plan_for(space);
  unsigned index = machine->buffer_count[plan - buffer_plans]++;
  uint64_t size = machine->setup->local_buffer_size;
  BufferPlan sized = {REF_LOCAL_END - size, -size, size ? (unsigned)(REF_LOCAL_END / size) : 0, size};
  if (space == SPACE_LOCAL && size) plan = &sized;
  // A kernel has no caller whose stack a pointer could name.
  bool has_caller = machine->setup->function->convention == CONVENTION_C ||
                    machine->setup->function->convention == CONVENTION_GFX;
  if (index >= plan->count || space == SPACE_REGION || (space == SPACE_PRIVATE && !has_caller))
    return cell_of(REF_LOCAL_END);
  RefObject buffer = {.name = name,
                      .space = space == SPACE_LOCAL || space == SPACE_PRIVATE ? space : SPACE_GLOBAL,
                      .start = plan->first + index * plan->spacing,
                      .size = plan->size,
                      .thread = ANY_THREAD,
                      .is_constant = space == SPACE_CONSTANT || space == SPACE_CONSTANT_32};
  buffer.origin = buffer.start + plan->origin;
  if (space == SPACE_LOCAL)
    machine->run->lowest_local_buffer = MIN(machine->run->lowest_local_buffer, (uint32_t)buffer.start);
  return cell_pointer(buffer.origin, CELL_DEFINED, access_add_object(machine, buffer));
}

static Cell invent_number(Machine *machine, const IrType *type, const IrAttributes *attributes,
                          bool is_uniform) {
  if (type->kind != TYPE_FLOAT)
    return cell_of(into_range(invent_integer(machine, type->bits, is_uniform), type->bits, attributes));
  uint64_t bits = invent_float(machine, type->format);
  unsigned excluded =
      attributes->excluded_classes | (type->bits == 16 && machine->setup->widens_halves ? FLOAT_NAN : 0);
  for (int tries = 0; tries < 50 && float_class(type->format, bits) & excluded; tries++)
    bits = invent_float(machine, type->format);
  return cell_of(bits);
}

// ---- Memory -------------------------------------------------------------------------------------------

static Cell loaded_pointer(Machine *machine, AddressSpace space) {
  enum { ROOM_FOR_TENSORS = 10 }; // as a shift of the stride
  if (space > SPACE_CONSTANT_32 || space == SPACE_FLAT) space = SPACE_GLOBAL;
  if (!machine->loaded_base[space].bits)
    machine->loaded_base[space] = new_buffer(machine, space, "(a loaded pointer's buffer)");
  Cell pointer = machine->loaded_base[space];
  const BufferPlan *plan = plan_for(space);
  unsigned shift = machine->setup->recipe && plan == &buffer_plans[SPACE_GLOBAL] ? ROOM_FOR_TENSORS : 0;
  pointer.bits += (u128)(machine->loaded_count++ % (plan->strides >> shift)) * plan->stride << shift;
  return pointer;
}

static Cell loaded_scalar(Machine *machine, const Access *access, uint64_t location, const IrType *type) {
  const DataRecipe *recipe = machine->setup->recipe;
  const IrAttributes *attributes = &access->instr->attributes;
  // What a kernel is passed in a struct.
  bool is_argument = location >= KERNARG_ADDRESS && location < machine->setup->dispatch.implicit_arguments;
  if (type->kind == TYPE_POINTER) return loaded_pointer(machine, type->space);
  if (!recipe || type->kind == TYPE_FLOAT || is_argument)
    return invent_number(machine, type, attributes, is_argument);
  u128 value =
      recipe_integer(recipe, &machine->rng, type->bits,
                     (location + buffer_plans[SPACE_GLOBAL].size - buffer_plans[SPACE_GLOBAL].origin) /
                         type->store_size % (1 << 20),
                     access->instr->is_steering);
  return cell_of(into_range(value, type->bits, attributes));
}

bool inputs_invent_loaded(Machine *machine, const Access *access, uint64_t location, uint64_t size,
                          const IrType *type, uint8_t *bytes) {
  enum { FEW_CELLS = 32 };
  const RefSetup *setup = machine->setup;
  const IrFunction *function = access->thread->frame->function;
  // What a recipe puts somewhere does not depend on which thread comes first.
  if (setup->recipe) machine->rng.state = hash_pair(setup->seed, location);
  for (uint64_t at = 0; setup->recipe && !type && at < size; at += 2)
    memcpy(bytes + at, &(u128){recipe_integer(setup->recipe, &machine->rng, 16, 0, false)},
           MIN(size - at, (uint64_t)2));
  if (!type) return setup->recipe;
  Cell few[FEW_CELLS], *cells = type->cells <= FEW_CELLS ? few : ARENA_NEW(machine->arena, Cell, type->cells);
  bool is_constant = access->space == SPACE_CONSTANT || access->space == SPACE_CONSTANT_32;
  if ((is_constant || type->kind != TYPE_VECTOR) && resource_is_likely(function, type))
    resource_invent(setup->licence.generation, function, type, access->instr->slot,
                    loaded_pointer(machine, SPACE_GLOBAL), cells);
  else
    for (uint64_t i = 0; i < type->cells; i++)
      cells[i] =
          loaded_scalar(machine, access, location + type->leaves[i].bit_offset / 8, type->leaves[i].type);
  ref_encode(type, cells, bytes);
  return true;
}

// ---- Arguments ----------------------------------------------------------------------------------------

static Cell given_buffer(Machine *machine, const RefGiven *given, const char *name) {
  RefObject buffer = {name,      SPACE_GLOBAL, given->start, given->size, (uint64_t)given->cells->bits,
                      ANY_THREAD};
  return cell_pointer(buffer.origin, CELL_DEFINED, access_add_object(machine, buffer));
}

static Cell pointer_argument(Machine *machine, const IrParameter *parameter, AddressSpace space,
                             Cell *shareable) {
  const RefSetup *setup = machine->setup;
  const IrAttributes *attributes = &parameter->attributes;
  IrSpan text = parameter->value.text;
  size_t index = (size_t)(parameter - setup->function->parameters.at);
  const char *name = text.start ? arena_strndup(machine->arena, text.start, (size_t)(text.end - text.start))
                                : arena_printf(machine->arena, "argument %zu", index + 1);
  if (setup->addresses && setup->addresses[index] && attributes->pointee) {
    uint64_t address = setup->addresses[index];
    bool is_private = space == SPACE_PRIVATE;
    RefObject object = {name,        is_private ? space : SPACE_GLOBAL,
                        address,     attributes->pointee->size,
                        address,     ANY_THREAD,
                        !is_private, false,
                        false,       false};
    return cell_pointer(address, CELL_DEFINED, access_add_object(machine, object));
  }
  // A flat pointer may name any memory, except that a kernel's arguments are known to name global memory.
  bool is_flat = space == SPACE_FLAT;
  if (is_flat || space > SPACE_CONSTANT_32) space = SPACE_GLOBAL;
  if (is_flat && setup->function->convention == CONVENTION_C && !setup->module->restricts_aliasing &&
      setup->aliases)
    space =
        RNG_PICK(&machine->rng,
                 ((const AddressSpace[]){SPACE_GLOBAL, setup->lacks_local_memory ? SPACE_GLOBAL : SPACE_LOCAL,
                                         SPACE_PRIVATE}));
  bool may_alias =
      setup->aliases && !setup->module->restricts_aliasing && !(attributes->flags & (IR_NOALIAS | IR_SRET));
  bool shares = may_alias && shareable[space].bits && !rng_one_in(&machine->rng, 3);
  const RefGiven *given = setup->given ? &setup->given[index] : NULL;
  Cell pointer = given && given->size ? given_buffer(machine, given, name)
                 : shares             ? shareable[space]
                                      : new_buffer(machine, space, name);
  if (may_alias) shareable[space] = pointer;
  machine->run->objects.at[pointer.object].is_noalias =
      attributes->flags & IR_NOALIAS || setup->module->restricts_aliasing;
  if (is_flat)
    pointer.bits |= space == SPACE_LOCAL ? LOCAL_APERTURE : space == SPACE_PRIVATE ? PRIVATE_APERTURE : 0;
  return pointer;
}

// Fills in one scalar of a parameter, for every thread.
static void invent_leaf(Machine *machine, const IrParameter *parameter, uint64_t leaf, Cell *shareable) {
  const RefSetup *setup = machine->setup;
  const IrType *type = parameter->value.type->leaves[leaf].type;
  bool is_uniform =
      setup->function->convention == CONVENTION_KERNEL || parameter->attributes.flags & IR_INREG;
  bool is_pointer = type->kind == TYPE_POINTER;
  Cell value = is_pointer ? pointer_argument(machine, parameter, type->space, shareable)
                          : invent_number(machine, type, &parameter->attributes, is_uniform);
  // Nothing says whether a host fills the padding of such an argument with its sign or with zeros.
  if (setup->function->convention == CONVENTION_KERNEL && parameter->attributes.flags & IR_SIGNEXT &&
      type->bits < 8 * type->size && !parameter->attributes.has_range)
    value.bits &= mask128(type->bits - 1);
  // Each lane gets a part of a global buffer to itself. The other memories are too small for that.
  bool spreads = is_pointer && !is_uniform && machine->run->objects.at[value.object].space == SPACE_GLOBAL &&
                 value.object;
  const RefGiven *given = setup->given ? &setup->given[parameter - setup->function->parameters.at] : NULL;
  if (given && given->cells && !given->size) value = given->cells[leaf];
  for (unsigned thread = 0; thread < dispatch_threads(&setup->dispatch); thread++) {
    machine->run->threads[thread].arguments[parameter->value.slot + leaf] = value;
    if (spreads) value.bits += plan_for(type->space)->stride;
    if (!is_pointer && !is_uniform) value = invent_number(machine, type, &parameter->attributes, false);
  }
}

static void invent_resource(Machine *machine, const IrParameter *parameter) {
  const RefSetup *setup = machine->setup;
  const IrValue *value = &parameter->value;
  Cell cells[RESOURCE_MAX_CELLS];
  resource_invent(setup->licence.generation, setup->function, value->type, value->slot,
                  new_buffer(machine, SPACE_GLOBAL, "(a resource's buffer)"), cells);
  for (unsigned thread = 0; thread < dispatch_threads(&setup->dispatch); thread++)
    memcpy(machine->run->threads[thread].arguments + value->slot, cells, value->type->cells * sizeof(Cell));
}

void inputs_invent_arguments(Machine *machine) {
  const IrFunction *function = machine->setup->function;
  size_t cells = 0;
  FOR_EACH (parameter, function->parameters) {
    const IrType *type = parameter->value.type;
    if (!type->leaves) {
      machine_stop(machine, REF_UNSUPPORTED, arena_printf(machine->arena, "the type %.40s", type->name));
      return;
    }
    cells = MAX(cells, parameter->value.slot + type->cells);
  }
  for (unsigned thread = 0; thread < dispatch_threads(&machine->setup->dispatch); thread++)
    machine->run->threads[thread].arguments = ARENA_NEW(machine->arena, Cell, cells);
  Cell shareable[SPACE_CONSTANT_32 + 1] = {0};
  FOR_EACH (parameter, function->parameters) {
    const RefGiven *given = machine->setup->given;
    if (resource_is_likely(function, parameter->value.type) &&
        !(given && given[parameter - function->parameters.at].cells))
      invent_resource(machine, parameter);
    else
      for (uint64_t leaf = 0; leaf < parameter->value.type->cells; leaf++)
        invent_leaf(machine, parameter, leaf, shareable);
  }
}
