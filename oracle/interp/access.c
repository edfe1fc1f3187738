// Loads, stores and updates of values.
#include "oracle/interp/bytes.h"

// ---- Values as bytes ----------------------------------------------------------------------------------

static void put_bits(uint8_t *bytes, uint64_t start, unsigned count, u128 bits) {
  if (start % 8 == 0 && count % 8 == 0) {
    for (unsigned i = 0; i < count / 8; i++, bits >>= 8) bytes[start / 8 + i] = (uint8_t)bits;
    return;
  }
  for (unsigned i = 0; i < count; i++)
    bytes[(start + i) / 8] |= (uint8_t)((bits >> i & 1) << (start + i) % 8);
}

static u128 get_bits(const uint8_t *bytes, uint64_t start, unsigned count) {
  u128 bits = 0;
  if (start % 8 == 0 && count % 8 == 0)
    for (unsigned i = count / 8; i--;) bits = bits << 8 | bytes[start / 8 + i];
  else
    for (unsigned i = 0; i < count; i++) bits |= (u128)(bytes[(start + i) / 8] >> (start + i) % 8 & 1) << i;
  return bits;
}

void ref_encode(const IrType *type, const Cell *cells, uint8_t *bytes) {
  for (uint64_t i = 0; i < type->cells; i++)
    put_bits(bytes, type->leaves[i].bit_offset, type->leaves[i].type->bits, cells[i].bits);
}

static void encode_tags(const IrType *type, const Cell *cells, uint64_t size, uint8_t *tags) {
  for (uint64_t i = 0; i < type->cells; i++) {
    const IrLeaf *leaf = &type->leaves[i];
    uint64_t end = leaf->bit_offset + leaf->type->bits;
    for (uint64_t at = leaf->bit_offset / 8; at * 8 < end; at++) {
      const uint8_t by_state[] = {
          [CELL_DEFINED] = (at + 1) * 8 <= end ? BYTE_WRITTEN : BYTE_LOW_BITS + end % 8,
          [CELL_ANY_NAN] = at * 8 == leaf->bit_offset ? BYTE_NAN + leaf->type->format : BYTE_NAN_REST,
          [CELL_PLACED] = BYTE_PLACED,
          [CELL_UNKNOWN] = BYTE_UNKNOWN,
      };
      if (tags[at] != BYTE_UNKNOWN) tags[at] = by_state[cells[i].state];
    }
  }
  // Padding, and a vector of odd elements of which one is poison.
  bool is_packed_vector = type->kind == TYPE_VECTOR && type->element->bits % 8;
  bool any_unknown = is_packed_vector && memchr(tags, BYTE_UNKNOWN, size);
  for (uint64_t at = 0; at < size; at++)
    if (tags[at] == BYTE_UNTOUCHED || any_unknown) tags[at] = BYTE_UNKNOWN;
}

static CellState decode_state(const IrLeaf *leaf, ByteString bytes, uint64_t value_end) {
  uint64_t first = leaf->bit_offset / 8, end = leaf->bit_offset + leaf->type->bits;
  CellState state = bytes.tags[first] == BYTE_PLACED && leaf->type->kind == TYPE_POINTER ? CELL_PLACED
                    : bytes.tags[first] == BYTE_NAN + leaf->type->format && leaf->type->kind == TYPE_FLOAT
                        ? CELL_ANY_NAN
                        : CELL_DEFINED;
  for (uint64_t at = first + (state != CELL_DEFINED); at * 8 < end; at++) {
    unsigned tag = bytes.tags[at], width = at * 8 + 8 <= value_end ? 8 : value_end % 8;
    // A value that ends inside a byte can be loaded only where the rest of the byte is as a store leaves it.
    bool is_whole = width == 8
                        ? tag == BYTE_WRITTEN
                        : tag == BYTE_LOW_BITS + width || (tag == BYTE_WRITTEN && !(bytes.data[at] >> width));
    if (state == CELL_DEFINED ? !is_whole : tag != (state == CELL_PLACED ? BYTE_PLACED : BYTE_NAN_REST))
      return CELL_UNKNOWN;
  }
  return state;
}

static void decode(Machine *machine, const Thread *thread, const IrType *type, ByteString bytes,
                   Cell *cells) {
  for (uint64_t i = 0; i < type->cells; i++) {
    const IrLeaf *leaf = &type->leaves[i];
    uint64_t value_end = type->kind == TYPE_VECTOR ? type->bits : leaf->bit_offset + leaf->type->bits;
    cells[i] = (Cell){get_bits(bytes.data, leaf->bit_offset, leaf->type->bits),
                      decode_state(leaf, bytes, value_end)};
    if (leaf->type->kind == TYPE_POINTER && leaf->type->bits <= 64)
      cells[i].object =
          access_find_object(machine->run, access_location(leaf->type->space, thread->id, cells[i].bits));
  }
}

// ---- Instructions -------------------------------------------------------------------------------------

static bool load_at(Machine *machine, const Access *access, uint64_t location, const IrType *type,
                    Cell *result) {
  uint8_t room[2 * SMALL_STRING];
  ByteString bytes = type->store_size <= SMALL_STRING ? (ByteString){room, room + SMALL_STRING}
                                                      : bytes_new(machine, room, type->store_size);
  if (!bytes_read(machine, access, location, type->store_size, bytes)) return false;
  decode(machine, access->thread, type, bytes, result);
  return true;
}

static bool store_at(Machine *machine, const Access *access, uint64_t location, const IrType *type,
                     const Cell *value) {
  uint8_t room[2 * SMALL_STRING];
  ByteString bytes = bytes_new(machine, room, type->store_size);
  ref_encode(type, value, bytes.data);
  encode_tags(type, value, type->store_size, bytes.tags);
  return bytes_write(machine, access, location, type->store_size, bytes);
}

// As `admit`, for an access that reads a value of `type`, or raw bytes.
static bool admit_read(Machine *machine, const Access *access, const IrType *type, uint64_t size,
                       AccessKind kind, uint64_t *location) {
  const RefObject *object = access_admit(machine, access, size, kind, location);
  if (object && !object->is_uninitialised) bytes_invent(machine, access, *location, size, type);
  return object;
}

bool access_load(Machine *machine, const Access *access, const IrType *type, Cell *result) {
  uint64_t location;
  return admit_read(machine, access, type, type->store_size, ACCESS_READS, &location) &&
         load_at(machine, access, location, type, result);
}

bool access_store(Machine *machine, const Access *access, const IrType *type, const Cell *value) {
  uint64_t location;
  return access_admit(machine, access, type->store_size, ACCESS_WRITES, &location) &&
         store_at(machine, access, location, type, value);
}

static Cell updated_value(AtomicOperation operation, const IrType *type, Cell old, Cell operand,
                          Cell expected) {
  if (operation == ATOMIC_EXCHANGE) return operand;
  if (old.state || operand.state || expected.state) return cell_unknown();
  if (operation < ATOMIC_FADD)
    return cell_of(atomic_apply(operation, type->bits, (uint64_t)old.bits, (uint64_t)operand.bits,
                                (uint64_t)expected.bits));
  uint64_t bits =
      atomic_apply_float(operation, type->format, type->bits, (uint64_t)old.bits, (uint64_t)operand.bits);
  // Atomics need not follow the function's floating-point mode.
  unsigned classes = float_class(type->format, (uint64_t)old.bits) |
                     float_class(type->format, (uint64_t)operand.bits) | float_class(type->format, bits);
  return classes & (FLOAT_NAN | FLOAT_DENORMAL | FLOAT_ZERO) ? cell_unknown() : cell_of(bits);
}

// Any order of a sum's terms is allowed, so each addition may be off by what another order loses.
static Cell reordered_sum(Latitude *latitude, const IrType *type, uint64_t old, uint64_t operand) {
  FloatFormat format = ir_scalar_type(type)->format;
  unsigned width = float_layouts[format].bits;
  uint64_t bits = 0;
  for (unsigned at = 0; at < type->bits; at += width) {
    uint64_t x = old >> at & mask64(width), y = operand >> at & mask64(width);
    double a = float_decode(format, x), b = float_decode(format, y), size = fmax(fabs(a), fabs(b));
    uint64_t sum = float_encode(format, latitude_shift(a + b, latitude_error(latitude, format, size, 2)));
    if ((float_class(format, x) | float_class(format, y) | float_class(format, sum)) & FLOAT_DENORMAL ||
        a + b == 0 || !(size < float_power_of_two(float_layouts[format].bias - 4)) || isnan(a + b))
      return cell_unknown();
    bits |= sum << at;
  }
  return cell_of(bits);
}

// Updates whose results nobody reads and whose order does not matter may come from many threads at once.
// Returns whether this was one.
static bool combine(Machine *machine, const Access *access, uint64_t location, AtomicOperation operation,
                    const IrType *type, const Cell *operand) {
  bool is_sum = operation == ATOMIC_FADD, is_extreme = operation == ATOMIC_FMIN || operation == ATOMIC_FMAX;
  bool commutes =
      is_sum ||
      (type->cells == 1 &&
       (is_extreme || (operation >= ATOMIC_ADD && operation <= ATOMIC_UMIN && operation != ATOMIC_NAND)));
  Cell old, given = cell_of(0);
  if (access->instr->is_used || !commutes ||
      !bytes_can_combine(machine, location, type->store_size, operation, &old))
    return false;
  ref_encode(type, operand, (uint8_t *)&given.bits);
  for (uint64_t i = 0; i < type->cells; i++) given.state = MAX(given.state, operand[i].state);
  Cell updated = !is_sum ? updated_value(operation, type, old, given, cell_of(0))
                 : old.state || given.state
                     ? cell_unknown()
                     : reordered_sum(&machine->run->latitude, type, (uint64_t)old.bits, (uint64_t)given.bits);
  bytes_combine(machine, access->thread, location, type->store_size, operation, updated);
  return true;
}

bool access_modify(Machine *machine, const Access *access, AtomicOperation operation, const IrType *type,
                   const Cell *operand, const Cell *expected, Cell *old) {
  Cell updated[4];
  if (type->cells > COUNT_OF(updated) || type->bits > 64 || type->bits % 8 || (expected && type->cells != 1))
    return machine_stop(machine, REF_UNSUPPORTED, "an atomic of this type");
  uint64_t location;
  if (!admit_read(machine, access, type, type->store_size, ACCESS_UPDATES, &location)) return false;
  if (combine(machine, access, location, operation, type, operand)) return true;
  if (!load_at(machine, access, location, type, old)) return false;
  for (uint64_t i = 0; i < type->cells; i++)
    updated[i] =
        updated_value(operation, ir_scalar_type(type), old[i], operand[i], expected ? *expected : cell_of(0));
  return store_at(machine, access, location, type, updated);
}

bool access_update(Machine *machine, const Access *access, Cell *result) {
  const IrInstr *instr = access->instr;
  const Cell *expected = instr->opcode == OP_CMPXCHG ? thread_operand(access->thread, instr, 1) : NULL;
  if (!access_modify(machine, access, instr->detail, instr->operands.at[1].type,
                     thread_operand(access->thread, instr, expected ? 2 : 1), expected, result))
    return false;
  if (expected)
    result[1] = result->state || expected->state ? cell_unknown() : cell_of(result->bits == expected->bits);
  return true;
}

void access_fence(Machine *machine, Thread *thread, const IrInstr *instr) {
  thread->has_released |=
      instr->ordering >= ORDER_RELEASE && instr->scope >= SCOPE_GROUP && !instr->one_address_space;
  if (dispatch_watches(&machine->setup->dispatch, thread->id))
    VEC_PUSH(machine->arena, machine->run->threads[thread->id].accesses,
             (RefAccess){.instr = instr, .kind = ACCESS_FENCE});
}

bool access_copy(Machine *machine, const Access *target, const Access *source, Cell byte, uint64_t size) {
  uint64_t from = 0, to;
  machine->run->threads[target->thread->id].work += size;
  machine->run->threads[target->thread->id].lone_work += size;
  if (source && !admit_read(machine, source, NULL, size, ACCESS_READS, &from)) return false;
  if (!access_admit(machine, target, size, ACCESS_WRITES, &to)) return false;
  uint8_t room[2 * SMALL_STRING];
  ByteString bytes = bytes_new(machine, room, size);
  memset(bytes.data, (int)(uint8_t)byte.bits, size);
  memset(bytes.tags, byte.state ? BYTE_UNKNOWN : BYTE_WRITTEN, size);
  return (!source || bytes_read(machine, source, from, size, bytes)) &&
         bytes_write(machine, target, to, size, bytes);
}
