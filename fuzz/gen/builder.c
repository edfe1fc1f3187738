// Writes the text of instructions.
#include "fuzz/gen/builder.h"

// Formats the arguments that follow `format` into `text`.
#define FORMAT_REST(text, format)                                                                            \
  do {                                                                                                       \
    va_list arguments;                                                                                       \
    va_start(arguments, format);                                                                             \
    text_vprintf(text, format, arguments);                                                                   \
    va_end(arguments);                                                                                       \
  } while (0)

const char *builder_format(Builder *builder, const char *format, ...) {
  Text text = {.arena = builder->arena};
  FORMAT_REST(&text, format);
  return text_string(&text);
}

static const char *scalar_name(Builder *builder, Type type) {
  if (type.is_float)
    return type.is_bfloat ? "bfloat" : type.bits == 16 ? "half" : type.bits == 32 ? "float" : "double";
  return type.bits == 32 ? "i32" : builder_format(builder, "i%u", type.bits);
}

const char *type_name(Builder *builder, Type type) {
  return type.lanes ? builder_format(builder, "<%u x %s>", type.lanes, scalar_name(builder, type))
                    : scalar_name(builder, type);
}

const char *pointer_type_name(Builder *builder, AddressSpace space) {
  const char *qualifier = space ? builder_format(builder, " addrspace(%u)", space) : "";
  return builder_format(builder, release_has(builder->release, RELEASE_OPAQUE_POINTERS) ? "ptr%s" : "i8%s*",
                        qualifier);
}

const char *typed(Builder *builder, Value value) {
  return builder_format(builder, "%s %s", type_name(builder, value.type), value.name);
}

const char *mangled(Builder *builder, const char *name, Type type) {
  const char *lanes = type.lanes ? builder_format(builder, "v%u", type.lanes) : "";
  return builder_format(builder, "%s.%s%s%u", name, lanes,
                        type.is_bfloat  ? "bf"
                        : type.is_float ? "f"
                                        : "i",
                        type.bits);
}

static void add_line(Builder *builder, const Text *line) {
  VEC_PUSH(builder->arena, builder->function.lines, text_string(line));
  builder->function.prototype.cost += builder->function.repeats;
}

void emit(Builder *builder, const char *format, ...) {
  Text line = {.arena = builder->arena};
  text_add(&line, "  ");
  FORMAT_REST(&line, format);
  add_line(builder, &line);
}

static const char *start_definition(Builder *builder, Text *line) {
  const char *name = builder_format(builder, "%%v%u", builder->function.names++);
  text_printf(line, "  %s = ", name);
  return name;
}

const char *emit_named(Builder *builder, const char *format, ...) {
  Text line = {.arena = builder->arena};
  const char *name = start_definition(builder, &line);
  FORMAT_REST(&line, format);
  add_line(builder, &line);
  return name;
}

static Value derived(const char *name, Type type, const Value *sources, size_t count) {
  Value value = {.name = name, .type = type, .is_uniform = true};
  for (size_t i = 0; i < count; i++) {
    value.may_be_open |= sources[i].may_be_open;
    value.is_uniform &= sources[i].is_uniform;
  }
  return value;
}

Value emit_value(Builder *builder, Type type, const Value *sources, size_t count, const char *format, ...) {
  Text line = {.arena = builder->arena};
  const char *name = start_definition(builder, &line);
  FORMAT_REST(&line, format);
  add_line(builder, &line);
  return derived(name, type, sources, count);
}

Value emit_binary(Builder *builder, const char *opcode, Value a, Value b) {
  return emit_value(builder, a.type, (Value[]){a, b}, 2, "%s %s, %s", opcode, typed(builder, a), b.name);
}

Value emit_cast(Builder *builder, const char *opcode, Value value, Type type) {
  return emit_value(builder, type, &value, 1, "%s %s to %s", opcode, typed(builder, value),
                    type_name(builder, type));
}

Value emit_compare(Builder *builder, const char *predicate, Value a, Value b) {
  Value result =
      emit_binary(builder, builder_format(builder, "%ccmp %s", a.type.is_float ? 'f' : 'i', predicate), a, b);
  result.type = type_integer(a.type, 1);
  return result;
}

Value emit_select(Builder *builder, Value condition, Value a, Value b) {
  return emit_value(builder, a.type, (Value[]){condition, a, b}, 3, "select %s, %s, %s",
                    typed(builder, condition), typed(builder, a), typed(builder, b));
}

const char *emit_intrinsic_call(Builder *builder, const char *result, const char *name, StringList types,
                                StringList arguments) {
  if (!map_find(&builder->declared, name)) {
    map_set(builder->arena, &builder->declared, name, name);
    text_printf(&builder->declarations, "declare %s @llvm.%s(%s)\n", result, name,
                text_join(builder->arena, types, ", "));
  }
  Text call = {.arena = builder->arena};
  text_printf(&call, "call %s @llvm.%s(", result, name);
  for (size_t i = 0; i < arguments.count; i++)
    text_printf(&call, "%s%s %s", i ? ", " : "", types.at[i], arguments.at[i]);
  if (!str_equal(result, "void")) return emit_named(builder, "%s)", call.data);
  emit(builder, "%s)", call.data);
  return NULL;
}

void arguments_add_text(Builder *builder, Arguments *arguments, const char *type, const char *name) {
  VEC_PUSH(builder->arena, arguments->types, type);
  VEC_PUSH(builder->arena, arguments->names, name);
}

void arguments_add(Builder *builder, Arguments *arguments, Value value) {
  arguments_add_text(builder, arguments, type_name(builder, value.type), value.name);
}

static const char *call_giving(Builder *builder, Type type, const char *name, Arguments arguments) {
  return emit_intrinsic_call(builder, type.bits ? type_name(builder, type) : "void", name, arguments.types,
                             arguments.names);
}

Value emit_amdgcn_with(Builder *builder, Type result, const char *name, Arguments arguments) {
  return (Value){call_giving(builder, result, builder_format(builder, "amdgcn.%s", name), arguments), result,
                 .may_be_open = true};
}

Value emit_intrinsic(Builder *builder, Type type, const char *name, const Value *arguments, size_t count) {
  Arguments list = {0};
  for (size_t i = 0; i < count; i++) arguments_add(builder, &list, arguments[i]);
  return derived(call_giving(builder, type, name, list), type, arguments, count);
}

const char *mangled_lane_move(Builder *builder, const char *name, Type type) {
  return release_has(builder->release, RELEASE_OVERLOADED_LANE_READS) ? mangled(builder, name, type) : name;
}

void start_block(Builder *builder, const char *name) {
  builder->function.block = name;
  VEC_PUSH(builder->arena, builder->function.lines, builder_format(builder, "%s:", name));
}

bool is_convergent_here(const Builder *builder) {
  const Function *function = &builder->function;
  for (unsigned i = 0; i < function->depth; i++)
    if (function->regions[i].is_divergent || function->regions[i].kind == REGION_LOOP) return false;
  return !function->has_returned_early;
}

bool claim_all_lanes(Builder *builder) {
  Function *function = &builder->function;
  for (unsigned i = 0; i < function->depth; i++)
    if (function->regions[i].is_divergent) return false;
  if (function->has_returned_early || function->prototype.may_race) return false;
  for (unsigned i = 0; i < function->depth; i++) function->regions[i].stays_uniform = true;
  function->prototype.is_convergent = function->needs_whole_waves = true;
  return true;
}
