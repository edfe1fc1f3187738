// Calls of any intrinsic in the catalogue, whether or not the oracles have a meaning for it.
#include "backend/compilation.h"
#include "fuzz/gen/address.h"
#include "fuzz/gen/catalogue.h"
#include "fuzz/gen/operations.h"

// A number, or with no bits a pointer.
typedef struct {
  Type type;
  AddressSpace space;
  const char *constant; // of an argument that has to be one
} Part;

enum { MOST_PARTS = 24 };

typedef struct {
  const IrFunction *declared;
  const char *name;
  Part overloads[OVERLOAD_SLOTS], results[MOST_PARTS], arguments[MOST_PARTS];
  unsigned chosen, result_count; // the former has a bit for each overload
} Call;

// ---- Types and constants ------------------------------------------------------------------------------

static Part number_spelt(const char *word) { return (Part){type_spelt(word)}; }

static Part choose_overload(Builder *builder, OverloadKind kind, bool is_coordinate, Rng *rng) {
  static const char *const choices[] = {
      [OVERLOAD_ANY] =
          "i32 i32 f32 f32 f32 v2f32 v3f32 v4f32 v4f32 v2i32 v4i32 v8i32 f16 v2f16 v3f16 v3f16 v4f16 v4i16 i64 f64 i16 i8",
      [OVERLOAD_INTEGER] = "i32 i32 i32 i32 i32 i16 i16 i64 i64 i64 i64 v2i32 v8i32",
      [OVERLOAD_FLOAT] = "f32 f32 f32 f32 f32 f16 f16 f16 f64 v2f16 v8f32 v16f16",
      [OVERLOAD_VECTOR] =
          "v2i16 v2f16 v2i32 v3f32 v3f16 v4f16 v4i32 v4f32 v8i16 v8f16 v8i32 v8f32 v16f16 v16i32"};
  static const AddressSpace spaces[] = {SPACE_FLAT,  SPACE_GLOBAL,   SPACE_GLOBAL, SPACE_LOCAL,
                                        SPACE_LOCAL, SPACE_CONSTANT, SPACE_PRIVATE};
  if (kind == OVERLOAD_POINTER) return (Part){.space = RNG_PICK(rng, spaces)};
  const char *coordinates = kind == OVERLOAD_FLOAT ? "f32 f32 f16" : "i32 i32 i16";
  StringList words =
      text_split(builder->arena, is_coordinate && kind != OVERLOAD_VECTOR ? coordinates : choices[kind], " ");
  return number_spelt(words.at[rng_below(rng, words.count)]);
}

static Part part_for(Builder *builder, Call *call, const IrType *type, Rng *rng) {
  const IrType *scalar = ir_scalar_type(type);
  if (type->kind == TYPE_POINTER) return (Part){.space = type->space};
  Type own = {(uint8_t)scalar->bits, (uint8_t)type->count, scalar->kind == TYPE_FLOAT,
              scalar->kind == TYPE_FLOAT && scalar->format == FLOAT_BFLOAT};
  if (type->count < OVERLOAD_MARK) return (Part){own};
  unsigned slot = type->count % OVERLOAD_SLOTS;
  OverloadKind kind = (type->count - OVERLOAD_MARK) / OVERLOAD_SLOTS;
  if (!(call->chosen >> slot & 1)) {
    // An image's resources are overloaded too, and follow its coordinates.
    bool is_resource = kind == OVERLOAD_ANY && slot && strstr(call->name, ".image.");
    call->overloads[slot] = !is_resource
                                ? choose_overload(builder, kind, slot && strstr(call->name, ".image."), rng)
                                : number_spelt(call->overloads[slot - 1].type.lanes == 8 ? "v4i32" : "v8i32");
    call->chosen |= 1u << slot;
  }
  return scalar->bits == 32 ? call->overloads[slot]
                            : (Part){type_with_lanes(own, call->overloads[slot].type.lanes)};
}

// Mostly small, as selectors and flags are.
static uint64_t choose_constant(Rng *rng) {
  const uint64_t choices[] = {0, 0, 0, 0, 0, 1, 1, 2, 3, 4, 15, rng_below(rng, 16), rng_below(rng, 0x200)};
  return RNG_PICK(rng, choices);
}

// Where a blind draw would seldom be valid.
static uint64_t choose_first_constant(const Call *call, Rng *rng) {
  static const struct {
    const char *pattern;
    unsigned least, count;
  } ranges[] = {
      {"amdgcn.icmp*", 32, 10}, {"amdgcn.fcmp*", 1, 14}, {"*load*.lds*", 1, 4}, {"*.dpp.*", 0x100, 0x44}};
  FOR_ARRAY (range, ranges)
    if (str_in_patterns(call->name, range->pattern)) return range->least + rng_below(rng, range->count);
  return choose_constant(rng);
}

// As many channels as an image's data has.
static uint64_t choose_channels(const Call *call, Rng *rng) {
  unsigned count = strstr(call->name, "gather") || strstr(call->name, "msaa.load")
                       ? 1
                       : MIN(type_lanes(call->overloads[0].type), 4u);
  for (;;) {
    unsigned mask = rng_below(rng, 16);
    if ((unsigned)__builtin_popcount(mask) == count) return mask;
  }
}

// ---- Names --------------------------------------------------------------------------------------------

static const char *name_of(Builder *builder, Part part) {
  return part.type.bits ? type_name(builder, part.type) : pointer_type_name(builder, part.space);
}

static const char *result_name(Builder *builder, const Call *call) {
  StringList names = {0};
  for (unsigned i = 0; i < call->result_count; i++)
    VEC_PUSH(builder->arena, names, name_of(builder, call->results[i]));
  return names.count > 1 ? builder_format(builder, "{%s}", text_join(builder->arena, names, ", "))
         : names.count   ? names.at[0]
                         : "void";
}

// The declaration's name has the marks of its overloaded types, where this has the types.
static void add_suffixes(Builder *builder, Call *call) {
  char *stem = arena_strdup(builder->arena, call->name);
  for (unsigned slots = call->chosen; slots; slots >>= 1) *strrchr(stem, '.') = 0;
  call->name = stem;
  for (unsigned slot = 0; call->chosen >> slot; slot++) {
    Part part = call->overloads[slot];
    call->name = part.type.bits ? mangled(builder, call->name, part.type)
                                : builder_format(builder, "%s.p%u", call->name, part.space);
  }
}

static const IntrinsicFamily *draw_family(const Catalogue *catalogue, const char *patterns, Rng *rng) {
  for (size_t tries = 8 * catalogue->families.count;; tries--) {
    const IntrinsicFamily *family = &catalogue->families.at[rng_below(rng, catalogue->families.count)];
    if (!patterns || !tries ||
        str_in_patterns(str_after(family->at[0]->name, "llvm.amdgcn.") ?: "", patterns))
      return family;
  }
}

// A load of texels can say whether it failed, in a further result.
static bool ask_for_status(Call *call, Rng *rng) {
  if (call->result_count != 1 || !rng_one_in(rng, 4)) return false;
  call->results[call->result_count++] = (Part){I32};
  return true;
}

static bool draw_call(Builder *builder, const char *patterns, Call *call, Rng *rng) {
  // Large families get somewhat more than their one share.
  const IntrinsicFamily *family = draw_family(builder->catalogue, patterns, rng),
                        *other = draw_family(builder->catalogue, patterns, rng);
  if (other->count > family->count) family = other;
  const IrFunction *declared = family->at[rng_below(rng, family->count)];
  const IrType *result = declared->result;
  *call = (Call){declared, declared->name + strlen("llvm."),
                 .result_count = result->fields ? (unsigned)result->count : result->kind != TYPE_VOID};
  if (call->result_count > MOST_PARTS || declared->parameters.count > MOST_PARTS) return false;
  for (unsigned i = 0; i < call->result_count; i++)
    call->results[i] = part_for(builder, call, result->fields ? result->fields[i] : result, rng);
  bool wants_channels = strstr(call->name, ".image.") && !strstr(call->name, ".atomic."),
       has_status = (wants_channels || str_after(call->name, "amdgcn.struct.")) && ask_for_status(call, rng);
  for (size_t i = 0, constants = 0; i < declared->parameters.count; i++) {
    const IrParameter *parameter = &declared->parameters.at[i];
    Part *part = &call->arguments[i];
    *part = part_for(builder, call, parameter->value.type, rng);
    if (!strstr(span_text(builder->arena, parameter->text), "immarg") || !part->type.bits) continue;
    uint64_t constant = constants++      ? choose_constant(rng)
                        : wants_channels ? choose_channels(call, rng)
                                         : choose_first_constant(call, rng);
    // The last two of an image's are the kind of status and the cache policy.
    if (strstr(call->name, ".image.") && i + 2 == declared->parameters.count)
      constant = has_status ? 1 + rng_below(rng, 3) : 0;
    // In an atomic's cache policy, the lowest bit says whether it returns, which is the compiler's to say.
    if (strstr(call->name, ".atomic.") && i + 1 == declared->parameters.count) constant &= ~1ull;
    part->constant = constant_of(builder, part->type, constant).name;
  }
  add_suffixes(builder, call);
  // LLVM puts the suffixes right, so they only have to differ.
  if (has_status) call->name = builder_format(builder, "%s.status", call->name);
  return true;
}

// ---- Calls --------------------------------------------------------------------------------------------

static const char *emit_call(Builder *builder, const Call *call,
                             const char *(*operand_for)(Builder *, const Call *, unsigned)) {
  Arguments arguments = {0};
  for (unsigned i = 0; i < call->declared->parameters.count; i++)
    arguments_add_text(builder, &arguments, name_of(builder, call->arguments[i]),
                       call->arguments[i].constant ?: operand_for(builder, call, i));
  return emit_intrinsic_call(builder, result_name(builder, call), call->name, arguments.types,
                             arguments.names);
}

static const char *loaded_operand(Builder *builder, const Call *call, unsigned index) {
  return emit_named(builder, "load volatile %s, ptr addrspace(1) %%own",
                    name_of(builder, call->arguments[index]));
}

// The call alone, on operands that differ by lane, in a function like the one that wants it.
static bool compiles_alone(const Builder *outer, const Call *call) {
  Arena *arena = outer->arena;
  Builder builder = {arena, .release = outer->release, .declarations.arena = arena};
  const char *lane =
      EMIT_AMDGCN(&builder, I32, "mbcnt.lo", int_constant(&builder, UINT32_MAX), int_constant(&builder, 0))
          .name;
  emit(&builder, "%%own = getelementptr [128 x i8], ptr addrspace(1) %%p, i32 %s", lane);
  const char *result = emit_call(&builder, call, loaded_operand);
  if (result) emit(&builder, "store %s %s, ptr addrspace(1) %%own", result_name(&builder, call), result);
  Case probe = {
      *outer->config, FORMAT_IR,
      builder_format(&builder, "define %svoid @probe(ptr addrspace(1) %%p) {\n%s\n  ret void\n}\n%s",
                     outer->function.prototype.convention_name,
                     text_join(arena, builder.function.lines, "\n"), text_string(&builder.declarations))};
  probe.size = strlen(probe.text);
  probe.config.level = 0;
  probe.config.options = (StringList){0};
  config_add_option(arena, &probe.config, "-verify-machineinstrs");
  return outer->catalogue->compiles(outer->catalogue->context, arena, &probe);
}

static const char *pointer_operand(Builder *builder, AddressSpace space) {
  if (space == SPACE_BUFFER_RESOURCE)
    return resource_for_buffer(builder, address_of_tiles(builder, true).name, 0);
  const Pointer *pointer = pointer_into(builder, space);
  return pointer->space == space ? address_in(builder, pointer, PLACE_LANE_SLOT, 16, 16).name : "null";
}

// With what selectors fold into an instruction: a sign, an offset, or a half.
static Value with_modifier(Builder *builder, Value value, Rng *rng) {
  if (rng_one_in(rng, 2)) return value;
  if (!value.type.is_float)
    return emit_binary(builder, rng_one_in(rng, 4) ? "lshr" : "add", value,
                       constant_of(builder, value.type, value.type.bits < 32 ? 0 : 4u << rng_below(rng, 3)));
  if (rng_one_in(rng, 2))
    value = emit_intrinsic(builder, value.type, mangled(builder, "fabs", value.type), &value, 1);
  return rng_one_in(rng, 4) ? value
                            : emit_value(builder, value.type, &value, 1, "fneg %s", typed(builder, value));
}

static const char *program_operand(Builder *builder, const Call *call, unsigned index) {
  Part part = call->arguments[index];
  bool is_words =
      part.type.bits == 32 && !part.type.is_float && (part.type.lanes == 4 || part.type.lanes == 8);
  if (type_equal(part.type, I1) && builder->record->variant % 4 == 1)
    return emit_compare(builder, builder->record->variant & 4 ? "oge" : "ult",
                        operand_of(builder, 0, F32, WANT_ANY), operand_of(builder, 1, F32, WANT_ANY))
        .name;
  if (!part.type.bits) return pointer_operand(builder, part.space);
  return is_words && (strstr(call->name, "image.") || strstr(call->name, "buffer.")) &&
                 builder->record->variant % 4
             ? resource_words(builder, part.type.lanes).name
             : with_modifier(builder, operand_of(builder, index % 3, part.type, WANT_ANY),
                             &(Rng){hash_pair(builder->function.names, index)})
                   .name;
}

static void call_in_program(Builder *builder, const Call *call) {
  const char *whole = emit_call(builder, call, program_operand);
  for (unsigned i = 0; i < call->result_count; i++) {
    Part part = call->results[i];
    const char *name = call->result_count > 1 ? emit_named(builder, "extractvalue %s %s, %u",
                                                           result_name(builder, call), whole, i)
                                              : whole;
    if (!part.type.bits) name = emit_named(builder, "ptrtoint %s %s to i32", name_of(builder, part), name);
    push(builder, (Value){name, part.type.bits ? part.type : I32, .may_be_open = true});
  }
}

void write_surveyed_call(Builder *builder, const Operation *operation) {
  // A try costs a compilation, and often a worker.
  enum { TRIES = 2, TRIES_IN_MODULE = 8 };
  Rng rng = record_rng(builder);
  Call call;
  bool is_found = false;
  for (unsigned i = 0;
       builder->catalogue && i < TRIES && !is_found && builder->tried_calls++ < TRIES_IN_MODULE; i++)
    is_found = draw_call(builder, operation->names, &call, &rng) && compiles_alone(builder, &call);
  if (!is_found) return;
  Function *function = &builder->function;
  function->prototype.is_convergent = function->needs_many_registers = function->may_use_any_input = true;
  // Further calls need no try, and meet the passes that merge and cluster.
  for (unsigned calls = 1 + rng_below(&rng, 3); calls--;) call_in_program(builder, &call);
}
