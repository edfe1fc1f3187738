// Moves between lanes, under any control flow, and whole-wave mode.
#include "fuzz/gen/operations.h"
#include "oracle/common/dpp.h"

static Value flag(Builder *builder, Rng *rng) { return constant_of(builder, I1, rng_one_in(rng, 2)); }

// Its source may be a lane that is off.
static Value from_other_lane(Builder *builder, Value value) {
  builder->function.prototype.is_convergent = value.may_be_open = true;
  value.is_uniform = false;
  return value;
}

// ---- One move -----------------------------------------------------------------------------------------

static Value dpp(Builder *builder, Value old, Value source, unsigned control, Rng *rng) {
  Value rows = int_constant(builder, rng_one_in(rng, 4) ? rng_below(rng, 16) : 15),
        banks = int_constant(builder, rng_one_in(rng, 4) ? rng_below(rng, 16) : 15);
  return from_other_lane(
      builder, EMIT_AMDGCN(builder, source.type, mangled(builder, "update.dpp", source.type), old, source,
                           int_constant(builder, control), rows, banks, flag(builder, rng)));
}

static unsigned dpp_control(const Builder *builder, Rng *rng) {
  enum { QUADS = 0x100, OTHERS = 0x70 };
  for (int amount;;) {
    unsigned control = rng_one_in(rng, 4) ? rng_below(rng, QUADS) : QUADS + rng_below(rng, OTHERS);
    if (dpp_numbered(builder->generation, control, &amount)) return control;
  }
}

// The old value is mostly what some operation ignores, since then the move can be folded into that.
static Value any_dpp(Builder *builder, Value source, Rng *rng) {
  const u128 identities[] = {0, 0, 0, ~(u128)0, INT32_MAX, (u128)INT32_MIN};
  Value old = rng_one_in(rng, 4) ? source : constant_of(builder, source.type, RNG_PICK(rng, identities));
  return dpp(builder, old, source, dpp_control(builder, rng), rng);
}

static Value swizzle(Builder *builder, Value source, Rng *rng) {
  enum { QUAD_MODE = 0x8000, KEEP_ALL = 0x1f, XOR_SHIFT = 10 };
  unsigned patterns[] = {QUAD_MODE | rng_below(rng, 0x100), KEEP_ALL | rng_below(rng, 32) << XOR_SHIFT,
                         rng_below(rng, QUAD_MODE)};
  return from_other_lane(builder, EMIT_AMDGCN(builder, I32, "ds.swizzle", source,
                                              int_constant(builder, RNG_PICK(rng, patterns))));
}

static Value shuffle(Builder *builder, const char *name, Value source, const char *opcode, Value distance) {
  Value address = emit_binary(builder, "shl", emit_binary(builder, opcode, lane_in_wave(builder), distance),
                              int_constant(builder, 2));
  return from_other_lane(builder, EMIT_AMDGCN(builder, I32, name, address, source));
}

// What reductions are made of.
static Value combine(Builder *builder, Value a, Value b, unsigned choice) {
  static const char *const names[] = {"add",  "add",  "sub",  "and",  "or",   "xor",   "umin",
                                      "umax", "smin", "smax", "fadd", "fmul", "maxnum"};
  const char *name = names[choice % COUNT_OF(names)];
  Type own = a.type, type = *name == 'f' || *name == 'm' ? (Type){.bits = own.bits, .is_float = true} : own;
  Value both[] = {convert(builder, a, type, false), convert(builder, b, type, false)};
  Value result = strstr(name, "min") || strstr(name, "max")
                     ? emit_intrinsic(builder, type, mangled(builder, name, type), both, 2)
                     : emit_binary(builder, name, both[0], both[1]);
  return convert(builder, result, own, false);
}

void write_dpp(Builder *builder, const Operation *operation) {
  (void)operation;
  Rng rng = record_rng(builder);
  Type type = rng_one_in(&rng, 5) ? I64 : I32;
  Value moved = any_dpp(builder, operand_of(builder, 0, type, WANT_ANY), &rng);
  if (rng_one_in(&rng, 3)) return push(builder, moved);
  Value other = operand_of(builder, 1, type, WANT_ANY);
  bool is_first = rng_one_in(&rng, 2);
  push(builder,
       combine(builder, is_first ? moved : other, is_first ? other : moved, builder->record->variant));
}

void write_shuffle_of_lanes(Builder *builder, const Operation *operation) {
  Rng rng = record_rng(builder);
  const char *name = operation_name(builder, operation);
  Value source = operand_of(builder, 0, I32, WANT_ANY);
  if (str_equal(name, "ds.swizzle")) return push(builder, swizzle(builder, source, &rng));
  Value distance = rng_one_in(&rng, 3) ? operand_of(builder, 1, I32, WANT_DEFINED | WANT_UNIFORM)
                                       : int_constant(builder, 1u << rng_below(&rng, 6));
  push(builder, shuffle(builder, name, source, rng_one_in(&rng, 2) ? "xor" : "add", distance));
}

void write_row_permutation(Builder *builder, const Operation *operation) {
  Rng rng = record_rng(builder);
  const char *name = operation_name(builder, operation);
  Value source = operand_of(builder, 0, I32, WANT_ANY),
        arguments[6] = {source, int_constant(builder, rng_below(&rng, 1 << 24))};
  size_t count = str_equal(name, "mov.dpp8")     ? 2
                 : str_equal(name, "permlane64") ? 1
                 : strstr(name, ".var")          ? 5
                                                 : 6;
  if (count == 1 && builder->wave_size == 32) return;
  if (count > 2) {
    arguments[0] = operand_of(builder, 1, I32, WANT_ANY);
    arguments[1] = source;
    arguments[2] = operand_of(builder, 2, I32, count == 5 ? WANT_ANY : WANT_UNIFORM);
    arguments[3] = int_constant(builder, (uint32_t)rng_next(&rng));
    arguments[count - 2] = flag(builder, &rng);
    arguments[count - 1] = flag(builder, &rng);
  }
  name = builder_format(builder, "amdgcn.%s",
                        count == 2   ? "mov.dpp8.i32"
                        : count == 5 ? name
                                     : mangled_lane_move(builder, name, I32));
  push(builder, from_other_lane(builder, emit_intrinsic(builder, I32, name, arguments, count)));
}

void write_row_swap(Builder *builder, const Operation *operation) {
  if (!claim_all_lanes(builder)) return;
  Arguments arguments = {0};
  for (unsigned i = 0; i < 4; i++)
    arguments_add(builder, &arguments,
                  i < 2 ? operand_of(builder, i, I32, WANT_ANY) : constant_of(builder, I1, false));
  const char *pair = emit_intrinsic_call(
      builder, "{i32, i32}", builder_format(builder, "amdgcn.%s", operation_name(builder, operation)),
      arguments.types, arguments.names);
  for (int i = 0; i < 2; i++)
    push(builder, from_other_lane(
                      builder, (Value){emit_named(builder, "extractvalue {i32, i32} %s, %d", pair, i), I32}));
}

// The first lane that is on is the only one that is sure to be.
void write_lane_access(Builder *builder, const Operation *operation) {
  Rng rng = record_rng(builder);
  const char *name = operation_name(builder, operation);
  Value value = operand_of(builder, 0, I32, WANT_ANY),
        first = EMIT_AMDGCN(builder, I32, mangled_lane_move(builder, "readfirstlane", I32),
                            lane_in_wave(builder));
  if (str_equal(name, "readlane")) {
    value = from_other_lane(builder,
                            EMIT_AMDGCN(builder, I32, mangled_lane_move(builder, name, I32), value, first));
    value.is_uniform = true;
    return push(builder, value);
  }
  Value written = rng_one_in(&rng, 2) ? int_constant(builder, rng_below(&rng, 64))
                                      : operand_of(builder, 1, I32, WANT_UNIFORM);
  push(builder, from_other_lane(builder, EMIT_AMDGCN(builder, I32, mangled_lane_move(builder, name, I32),
                                                     written, first, value)));
}

// A ballot, and what code makes of it: whether any lane voted, how many below this one did, or its own bit.
void write_vote(Builder *builder, const Operation *operation) {
  Type type = {.bits = (uint8_t)builder->wave_size};
  const char *use = operation_name(builder, operation);
  Value mask = EMIT_AMDGCN(builder, type, mangled(builder, "ballot", type), condition(builder, 0, WANT_ANY));
  builder->function.prototype.is_convergent = mask.is_uniform = true;
  Value result = str_equal(use, "any") ? emit_compare(builder, builder->record->type & 1 ? "ne" : "eq", mask,
                                                      constant_of(builder, type, 0))
                 : str_equal(use, "count")
                     ? emit_intrinsic(builder, type, mangled(builder, "ctpop", type), &mask, 1)
                 : str_equal(use, "rank")
                     ? EMIT_AMDGCN(builder, I32, "mbcnt.lo", convert(builder, mask, I32, false),
                                   int_constant(builder, 0))
                     : EMIT_AMDGCN(builder, I1, mangled(builder, "inverse.ballot", type),
                                   emit_binary(builder, "lshr", mask,
                                               constant_of(builder, type, builder->record->type % 3)));
  // Uniform in one wave is not enough for a barrier.
  result.is_uniform = false;
  push(builder, result);
}

// A reduction or a scan, in steps that double.
void write_wave_scan(Builder *builder, const Operation *operation) {
  (void)operation;
  enum { ROW_SHIFT_RIGHT = 0x110, ROW = 16 };
  Rng rng = record_rng(builder);
  Value value = operand_of(builder, 0, I32, WANT_ANY);
  bool uses_dpp = rng_one_in(&rng, 2);
  for (unsigned step = 1, end = 4u << rng_below(&rng, 4); step < end; step *= 2) {
    Value other = uses_dpp && step < ROW
                      ? dpp(builder, int_constant(builder, 0), value, ROW_SHIFT_RIGHT + step, &rng)
                      : shuffle(builder, "ds.bpermute", value, "xor", int_constant(builder, step));
    value = combine(builder, value, other, builder->record->variant);
  }
  push(builder, value);
}

// ---- Whole-wave mode ----------------------------------------------------------------------------------

// A wide value of two narrow ones, or a narrow one of a wide one's middle.
static Value change_width(Builder *builder, Value a, Value b, Rng *rng) {
  if (a.type.bits == 64) {
    Value amount = rng_one_in(rng, 2) ? constant_of(builder, I64, 1 + rng_below(rng, 40))
                                      : emit_binary(builder, "and", convert(builder, b, I64, false),
                                                    constant_of(builder, I64, 31));
    return convert(builder, emit_binary(builder, "lshr", a, amount), I32, false);
  }
  Value high = emit_binary(builder, "shl", convert(builder, b, I64, false), constant_of(builder, I64, 32));
  return emit_binary(builder, "or", convert(builder, a, I64, false), high);
}

static Value whole_wave_step(Builder *builder, Value a, Value b, Rng *rng) {
  static const char *const opcodes[] = {"add", "xor", "mul", "sub"};
  if (rng_one_in(rng, 2)) return change_width(builder, a, b, rng);
  if (a.type.bits == 32 && rng_one_in(rng, 3)) return swizzle(builder, a, rng);
  return emit_binary(builder, RNG_PICK(rng, opcodes), a, convert(builder, b, a.type, false));
}

// All lanes compute something from values that the idle ones are given, and the active ones read their
// neighbours' results.
void write_whole_wave(Builder *builder, const Operation *operation) {
  (void)operation;
  Rng rng = record_rng(builder);
  Value values[2];
  for (unsigned i = 0; i < COUNT_OF(values); i++) {
    Value own = operand_of(builder, i, I32, WANT_ANY);
    values[i] = EMIT_AMDGCN(builder, I32, "set.inactive.i32", own, record_constant(builder, I32, i));
    if (!rng_one_in(&rng, 4)) values[i] = emit_binary(builder, "add", values[i], lane_in_wave(builder));
  }
  for (unsigned steps = 1 + rng_below(&rng, 6); steps--;) {
    unsigned changed = steps && rng_one_in(&rng, 3);
    values[changed] = whole_wave_step(builder, values[changed], values[!changed], &rng);
  }
  Value moved =
      any_dpp(builder, rng_one_in(&rng, 2) ? convert(builder, values[0], I32, false) : values[0], &rng);
  push(builder, from_other_lane(builder, EMIT_AMDGCN(builder, moved.type,
                                                     mangled(builder, "strict.wwm", moved.type), moved)));
}
