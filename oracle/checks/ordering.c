// The ordering oracle, but for atomics: wait counters, and volatile and nontemporal accesses.
#include "oracle/checks/checks.h"
#include "oracle/checks/history.h"
#include "oracle/target/cache.h"

bool ordering_check_waits(Trial *trial) {
  const MissingWait *wait = &trial->emulator.missing_wait;
  if (!wait->user) return true;
  static const char *const names[UNIT_COUNT] = {
      [UNIT_SCALAR_MEMORY] = "scalar", [UNIT_VECTOR_MEMORY] = "vector", [UNIT_LDS] = "LDS"};
  const char *unit = names[wait->owner->decoded->definition->unit];
  Finding *finding =
      trial_report(trial, RULE_MISSING_WAIT,
                   trial_text(trial, "a register is touched before the wait for its %s access", unit), -1);
  finding->detail = unit;
  finding->explanation = trial_text(
      trial, "the second instruction %s %s while the first may still be outstanding", wait->verb, wait->reg);
  trial_blame(trial, finding, wait->owner);
  trial_blame(trial, finding, wait->user);
  return false;
}

// ---- Volatile -----------------------------------------------------------------------------------------

static bool has_flag(const RefAccess *access, uint32_t flag) {
  return access->instr->attributes.flags & flag;
}

static bool is_judged_volatile(const RefAccess *access) {
  if (!has_flag(access, IR_VOLATILE) || access->instr->opcode == OP_INTRINSIC) return false;
  // Memory that cannot change is read through the scalar cache, whatever the load says.
  if (access->declared == SPACE_CONSTANT || access->declared == SPACE_CONSTANT_32 ||
      has_flag(access, IR_INVARIANT))
    return false;
  if (!has_flag(access, IR_ATOMIC) && access->kind != ACCESS_UPDATES) return true;
  // An atomic in private memory is a load and a store.
  return location_space(access->location) != SPACE_PRIVATE;
}

// A bit for each AccessKind that touches a byte in some way.
typedef struct {
  uint8_t judged_volatile, plain; // the latter may be merged, widened or repeated
  uint8_t any, hinted, unhinted_in_machine;
} ByteUse;

static unsigned kind_bit(AccessKind kind) { return 1u << kind; }

static const IrType *type_of(const RefAccess *access) {
  const IrInstr *instr = access->instr;
  return instr->opcode == OP_LOAD ? instr->type : instr->operands.at[instr->opcode != OP_STORE].type;
}

// The first location from `from` on that holds a value, since an aggregate's padding need not be accessed.
static uint64_t skip_padding(const RefAccess *access, uint64_t from) {
  const IrType *type = type_of(access);
  for (const IrLeaf *leaf = type->leaves; leaf < type->leaves + type->cells; leaf++)
    if (from < access->location + (leaf->bit_offset + leaf->type->bits + 7) / 8)
      return MAX(from, access->location + leaf->bit_offset / 8);
  return access->location + access->size;
}

// LangRef forbids splitting or merging only what the target can do in one access.
static bool is_indivisible(const RefAccess *access) {
  const IrType *type = type_of(access);
  uint64_t alignment =
      access->instr->attributes.alignment ? access->instr->attributes.alignment : type->alignment;
  bool is_legal_type = type->kind <= TYPE_POINTER ? type->bits % 8 == 0 && type->bits <= 64
                                                  : type->kind == TYPE_VECTOR && type->element->bits == 32;
  // There are no atomic updates of less than a dword.
  if (access->kind == ACCESS_UPDATES && access->size < 4) return false;
  return is_legal_type && !(access->size & (access->size - 1)) && alignment >= access->size &&
         access->size <= (access->declared == SPACE_GLOBAL ? 16u : 4u);
}

static CacheBits bits_for(const History *history, const RefAccess *access, const GcnAccess *machine) {
  // A volatile atomic gets the bits of its scope.
  if (has_flag(access, IR_ATOMIC) || machine_instr(machine)->definition->memory.path == MEMORY_LDS)
    return (CacheBits){0};
  return cache_bits_for_volatile(&history->trial->program->target, machine_action(machine));
}

typedef enum { MATCH_PLACE, MATCH_WIDTH, MATCH_ALL } Strictness;

static bool matches(const History *history, const RefAccess *access, const GcnAccess *machine,
                    Strictness strictness) {
  if (machine_kind(machine) != access->kind) return false;
  if (access->is_placed ? location_space(machine->location) != location_space(access->location)
                        : !accesses_overlap(access, machine))
    return false;
  if (strictness >= MATCH_WIDTH && is_indivisible(access) && machine->size != access->size) return false;
  return strictness < MATCH_ALL ||
         (!machine_is_scalar(machine) &&
          cache_has_bits(machine_instr(machine), bits_for(history, access, machine)));
}

// Finds the earliest machine accesses from `from` on that cover every byte. Returns the last of them, or
// NULL. Where the compiler places the object, its bytes cannot be told apart, and one access has to do.
static const GcnAccess *cover(const History *history, const RefAccess *access, const GcnAccess *from,
                              Strictness strictness, bool *is_taken) {
  const GcnAccess *last = NULL;
  for (uint64_t next = access->location; next < access->location + access->size;) {
    const GcnAccess *machine = from;
    while (machine < history->machine_end &&
           !(matches(history, access, machine, strictness) &&
             (access->is_placed || next - machine->location < machine->size)))
      machine++;
    if (machine == history->machine_end) return NULL;
    if (is_taken) is_taken[machine - history->machine] = true;
    if (access->is_placed) return machine;
    last = !last || machine > last ? machine : last;
    next = skip_padding(access, machine->location + machine->size);
  }
  return last;
}

static bool explain_mismatch(const History *history, const RefAccess *access, const GcnAccess *from,
                             const GcnAccess *previous, const bool *is_taken) {
  Trial *trial = history->trial;
  const char *what = access->kind == ACCESS_READS    ? "load"
                     : access->kind == ACCESS_WRITES ? "store"
                                                     : "update",
             *fault;
  Rule rule;
  const GcnAccess *found = cover(history, access, history->machine, MATCH_ALL, NULL), *other = NULL;
  if (found && !is_taken[found - history->machine]) {
    rule = RULE_VOLATILE_ORDER, fault = "is out of program order", other = previous;
  } else if ((found = cover(history, access, from, MATCH_PLACE, NULL)) && machine_is_scalar(found)) {
    rule = RULE_VOLATILE_SCALAR, fault = "goes through the scalar cache";
  } else if (found && !cover(history, access, from, MATCH_WIDTH, NULL)) {
    rule = RULE_VOLATILE_WIDTH, fault = found->size < access->size ? "is split" : "is widened";
  } else if (found) {
    // In an object that the compiler places, what was found may be a spill.
    rule = RULE_VOLATILE_BITS,
    fault = access->is_placed ? "is missing or lacks its cache bits" : "lacks its cache bits";
  } else {
    rule = RULE_VOLATILE_MISSING, fault = "does not happen, or only in part";
  }
  Finding *finding =
      history_report(history, rule, trial_text(trial, "a volatile %s %s", what, fault), access, found, other);
  finding->detail = finding->title;
  if (found && rule == RULE_VOLATILE_BITS)
    finding->expected = cache_describe_bits(trial->verdict->arena, bits_for(history, access, found));
  return false;
}

// Whether a machine access could stand for a plain access, widened or not.
static bool has_plain_neighbour(ByteTable *bytes, const GcnAccess *machine) {
  enum { WIDEST = 64 };
  unsigned kinds = machine_kind(machine) == ACCESS_UPDATES
                       ? ~0u
                       : kind_bit(machine_kind(machine)) | kind_bit(ACCESS_UPDATES);
  for (uint64_t i = 0; i < machine->size + 2 * WIDEST; i++)
    if (((ByteUse *)byte_table_at(bytes, machine->location - WIDEST + i))->plain & kinds) return true;
  return false;
}

static bool touches_volatile(ByteTable *bytes, const GcnAccess *machine) {
  for (uint64_t i = 0; i < machine->size; i++)
    if (((ByteUse *)byte_table_at(bytes, machine->location + i))->judged_volatile &
        kind_bit(machine_kind(machine)))
      return true;
  return false;
}

static bool none_is_repeated(const History *history, ByteTable *bytes, const bool *is_taken) {
  for (const GcnAccess *machine = history->machine; machine < history->machine_end; machine++) {
    if (is_taken[machine - history->machine] || machine_is_scalar(machine) ||
        !touches_volatile(bytes, machine) || has_plain_neighbour(bytes, machine))
      continue;
    for (const RefAccess *access = history->ir; access < history->ir_end; access++) {
      if (!is_judged_volatile(access) || access->is_placed || !matches(history, access, machine, MATCH_ALL))
        continue;

      history_report(history, RULE_VOLATILE_REPEATED, "a volatile access happens more than once", access,
                     machine, NULL);
      return false;
    }
  }
  return true;
}

// The volatile accesses of IR have to be a subsequence of the machine's. Taking the earliest match for each
// finds one whenever there is one.
static bool volatiles_are_kept(const History *history, ByteTable *bytes) {
  bool *is_taken = ARENA_NEW(history->trial->arena, bool, (size_t)(history->machine_end - history->machine));
  const GcnAccess *previous = NULL;
  bool has_to_complete = false;
  for (const RefAccess *access = history->ir; access < history->ir_end; access++) {
    if (!is_judged_volatile(access)) continue;
    const GcnAccess *from = previous ? previous + 1 : history->machine,
                    *last = cover(history, access, from, MATCH_ALL, is_taken);
    if (!last) return explain_mismatch(history, access, from, previous, is_taken);
    bool is_global = location_space(access->location) == SPACE_GLOBAL && !has_flag(access, IR_ATOMIC) &&
                     access->kind != ACCESS_UPDATES;
    if (has_to_complete && is_global && !machine_completes_by(previous, last->event->issued)) {
      history_report(history, RULE_VOLATILE_WAIT,
                     "a volatile access starts before the one before it has completed", access, previous,
                     last);
      return false;
    }
    previous = last;
    has_to_complete = is_global &&
                      release_has(history->trial->program->target.release, RELEASE_VOLATILE_MEMORY_MODEL) &&
                      !has_plain_neighbour(bytes, last);
  }
  return !previous || none_is_repeated(history, bytes, is_taken);
}

// ---- Nontemporal --------------------------------------------------------------------------------------

// Whether `byte` is accessed in IR only plainly, and in the machine code only nontemporally.
static bool gains_hint(ByteTable *bytes, const GcnAccess *hinted, uint64_t byte) {
  const ByteUse *use = byte_table_at(bytes, byte);
  return use->any & ~use->hinted & ~use->unhinted_in_machine & kind_bit(machine_kind(hinted));
}

// A load of an odd size may be widened over its neighbours.
static bool may_be_widened(const RefAccess *access) {
  return access->kind == ACCESS_READS && access->size & (access->size - 1);
}

static bool is_hinted(const RefAccess *access) {
  return has_flag(access, IR_NONTEMPORAL) || access->instr->opcode == OP_INTRINSIC;
}

static bool hint_is_earned(const History *history, ByteTable *bytes, const GcnAccess *machine) {
  const RefAccess *plain = NULL;
  for (const RefAccess *access = history->ir; access < history->ir_end; access++) {
    if (access->kind != machine_kind(machine) || !accesses_overlap(access, machine)) continue;
    if (is_hinted(access) && may_be_widened(access)) return true;
    if (!plain && (access->kind != ACCESS_READS || access->instr->is_used) &&
        gains_hint(bytes, machine, MAX(access->location, machine->location)))
      plain = access;
  }
  if (!plain) return true;
  const char *what = plain->kind == ACCESS_READS ? "load" : "store";
  Finding *finding = history_report(history, RULE_NONTEMPORAL,
                                    trial_text(history->trial, "a plain %s is made nontemporal", what), plain,
                                    machine, NULL);
  finding->detail = machine->size > plain->size ? "merged with a neighbour" : "alone";
  return false;
}

static bool hints_are_earned(const History *history, ByteTable *bytes) {
  for (const GcnAccess *machine = history->machine; machine < history->machine_end; machine++) {
    bool is_suspect = false;
    for (uint64_t i = 0; i < machine->size; i++)
      is_suspect |= gains_hint(bytes, machine, machine->location + i);
    if (!is_suspect) continue;
    if (!history_afford(history, (uint64_t)(history->ir_end - history->ir), 1))
      return verdict_skip(history->trial->tally->verdict, FAMILY_NONTEMPORAL,
                          history->trial->program->function->name, "too many accesses"),
             true;
    if (!hint_is_earned(history, bytes, machine)) return false;
  }
  return true;
}

// ---- Both ---------------------------------------------------------------------------------------------

static void index_accesses(const History *history, ByteTable *bytes) {
  for (const RefAccess *access = history->ir; access < history->ir_end; access++) {
    unsigned bit = kind_bit(access->kind);
    bool is_volatile = access->size && is_judged_volatile(access),
         is_plain = !is_volatile || !is_indivisible(access) || access->kind == ACCESS_UPDATES;
    for (uint64_t i = 0; i < access->size && !access->is_placed; i++) {
      ByteUse *use = byte_table_at(bytes, access->location + i);
      use->any |= bit;
      use->judged_volatile |= is_volatile ? bit : 0;
      use->plain |= is_plain ? bit : 0;
      use->hinted |= is_hinted(access) ? bit : 0;
    }
  }
  for (const GcnAccess *machine = history->machine; machine < history->machine_end; machine++)
    for (uint64_t i = 0; i < machine->size && !cache_is_nontemporal(machine_instr(machine)); i++)
      ((ByteUse *)byte_table_at(bytes, machine->location + i))->unhinted_in_machine |=
          kind_bit(machine_kind(machine));
}

static bool history_is_right(const History *history) {
  bool has_work = false;
  for (const RefAccess *access = history->ir; access < history->ir_end; access++)
    has_work |= has_flag(access, IR_VOLATILE);
  for (const GcnAccess *machine = history->machine; machine < history->machine_end && !has_work; machine++)
    has_work = machine->size && cache_is_nontemporal(machine_instr(machine));
  if (!has_work) return true;
  ByteTable bytes = {history->trial->arena, sizeof(ByteUse)};
  index_accesses(history, &bytes);
  return volatiles_are_kept(history, &bytes) && hints_are_earned(history, &bytes);
}

bool ordering_check_accesses(Trial *trial) { return history_check_each(trial, history_is_right); }
