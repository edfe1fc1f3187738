// The wrong-code oracle.
#include "oracle/checks/checks.h"
#include "oracle/launch/variants.h"

// ---- Results ------------------------------------------------------------------------------------------

static uint32_t part_in(Wave *wave, const ValuePart *part, uint64_t lane) {
  return convention_part_bits(part, part->kind == PLACE_SGPR ? wave->scalar[part->index]
                                                             : wave_vector(wave, part->index)[lane]);
}

// One SGPR cannot hold a result that differs between lanes, and IR does not say whose it gets.
static bool lanes_agree(const Trial *trial, const ValuePart *part, uint32_t value, uint32_t known) {
  FOR_LANES (lane, dispatch_lanes(&trial->dispatch, 0)) {
    uint32_t their_known;
    if (convention_part_value(part, trial->ref->threads[lane].result, &their_known) != value ||
        their_known != known)
      return false;
  }
  return true;
}

static bool was_written(const Wave *wave, OperandKind file, unsigned reg) {
  FOR_EACH (step, wave->trace) {
    for (const Instr *instr = step->statement->decoded; instr; instr = instr->partner)
      for (const Operand *result = instr->operands; result < instr->operands + instr->definition->results;
           result++)
        if (result->kind == file && reg - result->reg < result->count) return true;
  }
  return false;
}

// A further register that was never written, or that is right but for its extension, breaks the convention.
// Any other wrong result was computed wrongly.
static bool report_result(Trial *trial, const ValuePart *part, unsigned lane, uint32_t expected,
                          uint32_t known) {
  Wave *wave = trial->emulator.waves;
  OperandKind file = part->kind == PLACE_SGPR ? OPERAND_SCALAR : OPERAND_VECTOR;
  uint32_t actual = part_in(wave, part, lane),
           value_bits = (uint32_t)mask64(part->scalar->bits - part->shift);
  const char *type = trial->program->function->result->name,
             *reg = register_name(trial->verdict->arena, file, part->index);
  Finding *finding =
      part->index && !was_written(wave, file, part->index)
          ? trial_report(trial, RULE_RESULT_MISSING, "a part of the result is not in its register", (int)lane)
      : part->extension && !((actual ^ expected) & value_bits)
          ? trial_report(trial, RULE_RESULT_EXTENSION, "the result is not extended as declared", (int)lane)
          : trial_report(trial, RULE_VALUE, "a wrong value is computed", (int)lane);
  finding->explanation = trial_text(trial, "%s has to return bits %u and up of scalar %u of the result, a %s",
                                    reg, part->shift, part->cell, type);
  finding->expected =
      trial_text(trial, known == UINT32_MAX ? "0x%x" : "0x%x (in the bits 0x%x)", expected & known, known);
  finding->actual = trial_text(trial, "0x%x", actual);
  trial_blame_all(trial, finding,
                  slice_register(trial->arena, wave, wave->trace.count, lane, file, part->index));
  if (!finding->culprits.count) trial_blame(trial, finding, wave->current);
  return false;
}

// The bits that every NaN has, for the parts of a result that IR only knows to be one.
static void expect_nans(const ValuePart *part, const Cell *cells, uint32_t *expected, uint32_t *known) {
  for (unsigned i = 0; i < part->cells; i++) {
    if (cells[part->cell + i].state != CELL_ANY_NAN) continue;
    uint32_t exponent = (uint32_t)(float_infinity(part->scalar->format) >> part->shift) << 16 * i;
    *expected |= exponent;
    *known |= exponent;
  }
}

// No document says how a vector of wide, odd-sized integers is returned. If the code gives each scalar one
// register, that shows as wrong only on a value that needs more.
static bool gives_one_register_each(const Trial *trial) {
  const IrType *type = trial->program->function->result, *scalar = ir_scalar_type(type);
  return type->kind == TYPE_VECTOR && type->count > 1 && scalar->bits > 32 && scalar->bits % 32 &&
         trial->program->placement.results.at[0].kind == PLACE_VGPR &&
         !was_written(trial->emulator.waves, OPERAND_VECTOR,
                      (unsigned)trial->program->placement.results.count - 1);
}

static bool no_scalar_is_cut(Trial *trial) {
  const IrType *type = trial->program->function->result;
  Wave *wave = trial->emulator.waves;
  FOR_LANES (lane, dispatch_lanes(&trial->dispatch, 0)) {
    const Cell *cells = trial->ref->threads[lane].result;
    for (unsigned i = 0; cells && i < type->cells; i++) {
      if (cells[i].state || !(cells[i].bits >> 32) || wave_vector(wave, i)[lane] != (uint32_t)cells[i].bits)
        continue;
      Finding *finding =
          trial_report(trial, RULE_RESULT_MISSING, "a part of the result is not in its register", (int)lane);
      finding->explanation =
          trial_text(trial, "scalar %u of the result, a %s, is cut to the 32 bits of v%u", i, type->name, i);
      finding->expected = text_hex(trial->verdict->arena, cells[i].bits);
      finding->actual = text_hex(trial->verdict->arena, wave_vector(wave, i)[lane]);
      trial_blame_all(
          trial, finding,
          slice_register(trial->arena, wave, wave->trace.count, (unsigned)lane, OPERAND_VECTOR, i));
      if (!finding->culprits.count) trial_blame(trial, finding, wave->current);
      return false;
    }
  }
  trial->doubt = "a result whose registers no document describes";
  return true;
}

// Whether IR allows other values in all the `wrong` bits of a part.
static bool may_differ(Trial *trial, const ValuePart *part, unsigned lane, uint32_t wrong) {
  unsigned width = part->cells > 1 ? 32 / part->cells : 32;
  for (unsigned i = 0; i < part->cells; i++) {
    u128 bits = (u128)(wrong >> width * i & mask64(width)) << part->shift, own = mask128(part->scalar->bits);
    // Bits of an extension go with the sign.
    if (bits & ~own) bits = (bits & own) | (own ^ own >> 1);
    if (!variants_differ_in_result(trial, lane, part->cell + i, bits)) return false;
  }
  return true;
}

static bool results_agree(Trial *trial) {
  if (gives_one_register_each(trial)) return no_scalar_is_cut(trial);
  FOR_EACH (part, trial->program->placement.results) {
    // A half that travels as a float is compared as a half.
    ValuePart narrow = *part;
    narrow.is_widened = false;
    FOR_LANES (lane, dispatch_lanes(&trial->dispatch, 0)) {
      const Cell *cells = trial->ref->threads[lane].result;
      if (!cells) return true;
      uint32_t known, expected = convention_part_value(&narrow, cells, &known);
      if (part->kind == PLACE_SGPR && !lanes_agree(trial, &narrow, expected, known)) break;
      expect_nans(part, cells, &expected, &known);
      uint32_t wrong = (part_in(trial->emulator.waves, part, lane) ^ expected) & known;
      if (wrong && !may_differ(trial, part, (unsigned)lane, wrong))
        return report_result(trial, part, (unsigned)lane, expected, known);
      for (uint32_t byte = 0xff; byte; byte <<= 8) trial->compared += known & byte && !(wrong & byte);
      trial->left_open += known && !wrong ? 0 : sizeof known;
    }
  }
  return true;
}

// ---- Memory -------------------------------------------------------------------------------------------

static const RefAccess *last_store(const Trial *trial, unsigned thread, uint64_t location) {
  const RefAccess *found = NULL;
  FOR_EACH (access, trial->ref->threads[thread].accesses)
    if (access->kind & ACCESS_WRITES && location - access->location < access->size) found = access;
  return found;
}

// Shows the scalar that a wrong byte belongs to.
static void describe_values(Trial *trial, Finding *finding, uint64_t location, const RefAccess *store,
                            Memory *expected) {
  const IrType *type =
      store && store->instr->opcode == OP_STORE ? ir_scalar_type(store->instr->operands.at[0].type) : NULL;
  uint64_t size =
      type && type->kind <= TYPE_POINTER && type->store_size <= sizeof(u128) ? type->store_size : 1;
  if (store && size) location -= (location - store->location) % size;
  u128 wanted = 0, got = 0;
  memory_read(expected, location, &wanted, size);
  memory_read(&trial->emulator.memory, location, &got, size);
  finding->expected = text_hex(trial->verdict->arena, wanted);
  finding->actual = text_hex(trial->verdict->arena, got);
  finding->explanation =
      trial_text(trial, "at %s, %s%s", ref_describe_location(trial->arena, trial->ref, location),
                 store ? "after " : "which the program ",
                 store                         ? trial_quote(trial, store->instr)
                 : expected == &trial->initial ? "never writes"
                                               : "writes");
}

static bool report_byte(Trial *trial, uint64_t location, bool program_writes) {
  const Page *page = memory_find_page(&trial->emulator.memory, location);
  bool code_writes = page && page->tag[location % PAGE_BYTES];
  StoreNote note = {.note = code_writes ? page->note[location % PAGE_BYTES] : 0};
  unsigned thread =
      code_writes ? note.wave * trial->dispatch.wave_size + note.lane : ref_writer(trial->ref, location);
  // Wrong code may enable a lane that has no thread.
  int shown = thread < dispatch_threads(&trial->dispatch) ? (int)thread : -1;
  bool is_in_callers_frame = !program_writes && location_space(location) == SPACE_PRIVATE;
  Finding *finding = is_in_callers_frame
                         ? trial_report(trial, RULE_CALLER_FRAME, "the caller's stack is overwritten", shown)
                         : trial_report(trial, RULE_VALUE,
                                        !code_writes     ? "a store is missing"
                                        : program_writes ? "a wrong value is computed"
                                                         : "a store goes astray",
                                        shown);
  describe_values(trial, finding, location, shown < 0 ? NULL : last_store(trial, thread, location),
                  program_writes ? &trial->ref->memory : &trial->initial);
  if (code_writes)
    trial_blame_all(trial, finding,
                    slice_store(trial->arena, &trial->emulator.waves[note.wave], note.step, note.lane));
  return false;
}

// The compiler's own objects: the stack, and local variables.
static bool is_compilers(const Trial *trial, uint64_t location) {
  IrConvention convention = trial->program->function->convention;
  bool is_entry_point = convention == CONVENTION_KERNEL || convention == CONVENTION_SHADER;
  AddressSpace space = location_space(location);
  // The helper lanes of a pixel's quad may store to local memory, which is one way to take derivatives.
  if (space == SPACE_LOCAL && str_equal(trial->program->function->convention_name, "amdgpu_ps")) return true;
  if (space == SPACE_LOCAL && is_entry_point && (uint32_t)location < trial->ref->lowest_local_buffer)
    return true;
  return (space == SPACE_PRIVATE && is_entry_point) || ref_is_placed(location);
}

static bool byte_agrees(Trial *trial, uint64_t location, unsigned tag, uint8_t expected, uint8_t actual) {
  if (tag == BYTE_WRITTEN || tag >= BYTE_COMBINED) return expected == actual;
  if (tag >= BYTE_LOW_BITS) return !((expected ^ actual) & mask64(tag - BYTE_LOW_BITS));
  FloatFormat format = tag - BYTE_NAN;
  uint64_t bits = 0;
  memory_read(&trial->emulator.memory, location, &bits, float_layouts[format].bits / 8);
  // A later store may have replaced a part of the NaN.
  for (unsigned i = 1; i < float_layouts[format].bits / 8; i++)
    if (memory_page(&trial->ref->memory, location + i)->tag[(location + i) % PAGE_BYTES] != BYTE_NAN_REST)
      return true;
  return float_class(format, bits) & FLOAT_NAN;
}

static bool stores_are_right(Trial *trial) {
  for (size_t i = 0; i < trial->ref->memory.pages.count; i++) {
    const Page *expected = trial->ref->memory.pages.at[i], *actual = NULL;
    if (ref_is_placed(expected->start)) continue;
    for (unsigned at = page_next_set(expected, 0); at < PAGE_BYTES; at = page_next_set(expected, at + 1)) {
      unsigned tag = expected->tag[at] & ~BYTE_INVARIANT;
      if (tag <= BYTE_INPUT || tag == BYTE_NAN_REST) continue;
      actual = actual ? actual : memory_page(&trial->emulator.memory, expected->start);
      if (!ref_byte_is_open(tag) &&
          byte_agrees(trial, expected->start + at, tag, expected->data[at], actual->data[at]))
        trial->compared++;
      else if (ref_byte_is_open(tag) || variants_differ_at(trial, expected->start + at))
        trial->left_open++;
      else
        return report_byte(trial, expected->start + at, true);
    }
  }
  return true;
}

static bool nothing_else_changes(Trial *trial) {
  for (size_t i = 0; i < trial->emulator.memory.pages.count; i++) {
    const Page *actual = trial->emulator.memory.pages.at[i];
    if (is_compilers(trial, actual->start)) continue;
    const Page *expected = memory_find_page(&trial->ref->memory, actual->start);
    for (unsigned at = page_next_set(actual, 0); at < PAGE_BYTES; at = page_next_set(actual, at + 1)) {
      if (expected && (expected->tag[at] & ~BYTE_INVARIANT) > BYTE_INPUT) continue;
      if (actual->data[at] != memory_page(&trial->initial, actual->start)->data[at] &&
          !variants_differ_at(trial, actual->start + at))
        return report_byte(trial, actual->start + at, false);
    }
  }
  return true;
}

bool values_check(Trial *trial) {
  const Emulator *emulator = &trial->emulator;
  if (emulator->status == EMULATOR_FINISHED)
    return calls_check(trial) && nothing_else_changes(trial) && stores_are_right(trial) &&
           results_agree(trial);
  bool is_endless = emulator->status == EMULATOR_OUT_OF_FUEL;
  Finding *finding =
      trial_report(trial, RULE_CONTROL, is_endless ? "a loop does not end" : "execution leaves the code",
                   is_endless ? __builtin_ctzll(trial->dispatch.active) : -1);
  finding->explanation =
      is_endless
          ? trial_text(
                trial,
                "a wave is still running after %llu instructions, where all threads of the IR end after %llu",
                (unsigned long long)emulator->fuel, (unsigned long long)trial->ref->steps)
          : emulator->reason;
  trial_blame(trial, finding, emulator->stopped_at);
  return false;
}
