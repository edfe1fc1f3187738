// Too few registers, and the long runs of arithmetic that fill them.
#include "fuzz/gen/address.h"
#include "fuzz/gen/operations.h"

// Values that stay live until the function stores them, and a limit on its registers.
void write_live_values(Builder *builder, const Operation *operation) {
  (void)operation;
  static const char *const limits[] = {" \"amdgpu-waves-per-eu\"=\"8\"", " \"amdgpu-num-vgpr\"=\"48\"",
                                       " \"amdgpu-num-sgpr\"=\"56\"", NULL};
  Rng rng = record_rng(builder);
  bool is_uniform = rng_one_in(&rng, 2);
  Type type = type_with_lanes(I32, 4u << rng_below(&rng, 3));
  // From a few too many under a limit, to twice as many as there are SGPRs.
  for (unsigned count = MIN((24 + rng_below(&rng, 192)) / type.lanes, 16u); count--;)
    push(builder, emit_load(builder, type, address_of_input(builder, type, is_uniform), "volatile ", ""));
  if (builder->function.prototype.convention == CONVENTION_KERNEL)
    builder->function.register_limit = RNG_PICK(&rng, limits);
}

// Inline assembly that overwrites most registers of one kind, so that whatever is live there is spilt.
void write_clobber(Builder *builder, const Operation *operation) {
  // Those below hold the stack, the inputs and the return address.
  enum { FIRST_FREE_SGPR = 36, LAST_SGPR = 93, FIRST_FREE_VGPR = 8, LAST_VGPR = 63 };
  const char *file = operation_name(builder, operation);
  StringList names = {0};
  for (unsigned reg = *file == 's' ? FIRST_FREE_SGPR : FIRST_FREE_VGPR;
       reg <= (*file == 's' ? LAST_SGPR : LAST_VGPR); reg++)
    VEC_PUSH(builder->arena, names, builder_format(builder, "~{%s%u}", file, reg));
  builder->function.needs_many_registers = true;
  emit(builder, "call void asm sideeffect \"\", \"%s\"()", text_join(builder->arena, names, ","));
}

// Empty inline assembly that pins a value to one kind of register, as tuned kernels do.
void write_pin(Builder *builder, const Operation *operation) {
  static const char *const types[] = {"i32", "i32", "f32", "i64", "f64", "v2i32", "v4f32", "v8f32"};
  const char *file = operation_name(builder, operation);
  Type type = type_spelt(types[builder->record->type % COUNT_OF(types)]);
  Value value = *file == 's' ? EMIT_AMDGCN(builder, I32, mangled_lane_move(builder, "readfirstlane", I32),
                                           operand_of(builder, 0, I32, WANT_DEFINED | WANT_UNIFORM))
                             : operand_of(builder, 0, type, WANT_ANY);
  builder->function.needs_many_registers |= *file == 'a';
  builder->function.prototype.is_convergent |= *file == 's';
  value = emit_value(builder, value.type, &value, 1, "call %s asm %s\"\", \"=%s,0\"(%s)",
                     type_name(builder, value.type), builder->record->constant[0] & 1 ? "sideeffect " : "",
                     file, typed(builder, value));
  value.may_be_open = true;
  push(builder, value);
}

// Mixed precision: the four values become the elements of two pairs of halves.
static void widen_halves(Builder *builder, Value values[static 4]) {
  Type pair = type_with_lanes(F16, 2);
  Value pairs[] = {operand_of(builder, 2, pair, WANT_ANY), new_input(builder, pair, false)};
  for (unsigned i = 0; i < 4; i++) {
    Value *whole = &pairs[i / 2], half = emit_value(builder, F16, whole, 1, "extractelement %s, i32 %u",
                                                    typed(builder, *whole), i % 2);
    values[i] = emit_cast(builder, "fpext", half, F32);
  }
}

// Sums and products as clang marks them, in chains that do not depend on each other.
void write_contracted_chains(Builder *builder, const Operation *operation) {
  static const char *const opcodes[] = {"fadd", "fadd", "fsub", "fmul", "fmul"};
  Rng rng = record_rng(builder);
  Type type = type_numbered(builder, builder->record->type);
  if (!type.is_float || type.lanes > 4) type = F32;
  Value values[4];
  for (unsigned i = 0; i < COUNT_OF(values); i++)
    values[i] =
        i < 2 ? operand_of(builder, i, type, WANT_ANY) : new_input(builder, type, rng_one_in(&rng, 6));
  if (type_equal(type, F32) && rng_one_in(&rng, 4)) widen_halves(builder, values);
  const char *flags = operation_name(builder, operation);
  unsigned changed = 0;
  for (unsigned steps = 2 + rng_below(&rng, 8); steps--;) {
    unsigned target = rng_below(&rng, COUNT_OF(values));
    Value both[] = {values[target],
                    rng_one_in(&rng, 6) ? record_constant(builder, type, steps) : RNG_PICK(&rng, values)};
    bool swaps = rng_one_in(&rng, 2);
    values[target] = emit_binary(
        builder,
        builder_format(builder, "%s %s", RNG_PICK(&rng, opcodes), str_equal(flags, "exact") ? "" : flags),
        both[swaps], both[!swaps]);
    values[target].may_be_open = true;
    changed |= 1u << target;
  }
  for (unsigned i = 0; i < COUNT_OF(values); i++)
    if (changed >> i & 1) push(builder, values[i]);
}
