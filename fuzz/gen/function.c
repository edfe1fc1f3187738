// Functions: their conventions, parameters, results and calls.
#include "fuzz/gen/operations.h"

enum { MAX_ARGUMENT_VGPRS = 56, MAX_RESULT_VGPRS = 24 };

static unsigned registers_for(Type type) { return type_lanes(type) * ((type.bits + 31u) / 32); }

// On a GPU without 16-bit floats, passing one converts it, and IR knows nothing of that.
static Type passable(const Builder *builder, Type type) {
  return type.is_float && type.bits == 16 && !gpu_has(builder->generation, GPU_16_BIT)
             ? type_integer(type, 16)
             : type;
}

static const char *shape_name(Builder *builder, const Shape *shape) {
  StringList names = {0};
  for (unsigned i = 0; i < shape->count; i++)
    VEC_PUSH(builder->arena, names, type_name(builder, shape->members[i]));
  return !shape->count       ? "void"
         : shape->count == 1 ? names.at[0]
                             : builder_format(builder, "{%s}", text_join(builder->arena, names, ", "));
}

static const char *extension_for(Type type, unsigned choice) {
  return type.is_float || type.lanes || type.bits % 32 == 0 || choice % 4 < 2 ? ""
         : choice % 2                                                         ? "signext "
                                                                              : "zeroext ";
}

static Shape shape_from(const Builder *builder, const Record *record, unsigned limit) {
  Shape shape = {.attributes = ""};
  unsigned wanted = record->operands[2] % 8 ? 1 : 2 + record->operands[2] / 8 % 2, registers = 0;
  for (; shape.count < wanted; shape.count++) {
    Type type = passable(
        builder, type_numbered(builder, shape.count ? record->operands[shape.count - 1] : record->type));
    registers += registers_for(type);
    shape.members[shape.count] = registers <= limit ? type : I8;
  }
  if (shape.count == 1) shape.attributes = extension_for(shape.members[0], record->constant[0]);
  return shape;
}

// ---- Parameters ---------------------------------------------------------------------------------------

// Returns the parameter's name, or NULL when there is no room for it.
static const char *add_parameter(Builder *builder, Shape shape, bool is_inreg) {
  Function *function = &builder->function;
  IrConvention convention = function->prototype.convention;
  unsigned registers = 0, *used = is_inreg ? &function->sgprs : &function->vgprs;
  for (unsigned i = 0; i < shape.count; i++) registers += registers_for(shape.members[i]);
  // Before LLVM 14 the stack's part in the convention is not modelled.
  unsigned limit =
      is_inreg ? 8
      : convention == CONVENTION_SHADER || !release_has(builder->release, RELEASE_FIXED_FUNCTION_ABI)
          ? 12
          : MAX_ARGUMENT_VGPRS;
  if (*used + registers > limit) return NULL;
  *used += registers;
  if (is_inreg) shape.attributes = builder_format(builder, "inreg %s", shape.attributes);
  const char *name = builder_format(builder, "%%a%zu", function->parameters.count);
  VEC_PUSH(builder->arena, function->prototype.parameters, (Parameter){.shape = shape});
  VEC_PUSH(builder->arena, function->parameters,
           builder_format(builder, "%s %s%s", shape_name(builder, &shape), shape.attributes, name));
  return name;
}

static bool preloads_arguments(const Builder *builder) {
  const Function *function = &builder->function;
  return function->prototype.convention == CONVENTION_KERNEL &&
         gpu_has(builder->generation, GPU_KERNARG_PRELOAD) &&
         release_has(builder->release, RELEASE_KERNARG_PRELOAD) && config_os(builder->config) == OS_HSA &&
         function->record.variant & 0x40;
}

static bool allows_inreg(const Builder *builder) {
  const Function *function = &builder->function;
  // In a kernel it asks for the argument to be preloaded into SGPRs.
  if (function->prototype.convention == CONVENTION_KERNEL) return preloads_arguments(builder);
  return function->prototype.convention >= CONVENTION_GFX ||
         (function->prototype.convention == CONVENTION_C && function->record.variant & 0x40 &&
          !builder->is_mainstream && !release_has(builder->release, RELEASE_INFERS_IMPLICIT_INPUTS));
}

Value function_add_argument(Builder *builder, Type type, bool is_uniform) {
  bool is_kernel = builder->function.prototype.convention == CONVENTION_KERNEL,
       is_inreg = is_uniform && allows_inreg(builder);
  Shape shape = {
      {is_kernel ? type : passable(builder, type)}, 1, extension_for(type, builder->record->constant[0])};
  // Shader inputs are whole registers.
  if (builder->function.prototype.convention == CONVENTION_SHADER && type.bits != 16 && type.bits % 32)
    return (Value){0};
  Value value = {add_parameter(builder, shape, is_inreg), shape.members[0],
                 .is_uniform = is_kernel || is_inreg};
  return value.name ? convert(builder, value, type, false) : value;
}

void function_add_pointer(Builder *builder, Pointer *pointer, const char *attributes) {
  Function *function = &builder->function;
  if (preloads_arguments(builder) && !strstr(attributes, "byref"))
    attributes = builder_format(builder, "%sinreg ", attributes);
  pointer->name = builder_format(builder, "%%%s%zu", space_name(pointer->space), function->parameters.count);
  VEC_PUSH(builder->arena, function->prototype.parameters,
           (Parameter){.shape.attributes = attributes, .pointer = *pointer});
  VEC_PUSH(builder->arena, function->parameters,
           builder_format(builder, "%s %s%s", pointer_type_name(builder, pointer->space), attributes,
                          pointer->name));
}

void write_argument(Builder *builder, const Operation *operation) {
  const Record *record = builder->record;
  Function *function = &builder->function;
  Shape shape = shape_from(builder, record, MAX_RESULT_VGPRS);
  if (function->prototype.convention == CONVENTION_SHADER) return write_input(builder, operation);
  // Padding that takes up registers, so that what follows goes on the stack.
  if (record->variant % 8 == 0 && function->vgprs < 30)
    add_parameter(builder, (Shape){{type_with_lanes(I32, 16)}, 1, ""}, false);
  if (record->variant % 8 == 0 && function->vgprs < 30)
    add_parameter(builder, (Shape){{type_with_lanes(I32, 30 - function->vgprs)}, 1, ""}, false);
  bool is_inreg = record->variant >> 6 == 3 && allows_inreg(builder);
  Value whole = {add_parameter(builder, shape, is_inreg), shape.members[0],
                 .is_uniform = is_inreg || function->prototype.convention == CONVENTION_KERNEL};
  for (unsigned i = 0; whole.name && i < shape.count; i++)
    push(builder, shape.count == 1
                      ? whole
                      : emit_value(builder, shape.members[i], &whole, 1, "extractvalue %s %s, %u",
                                   shape_name(builder, &shape), whole.name, i));
}

// ---- Opening and closing ------------------------------------------------------------------------------

void function_open(Builder *builder, const Record *record) {
  static const struct {
    const char *name;
    IrConvention convention;
  } conventions[] = {{"amdgpu_kernel ", CONVENTION_KERNEL},
                     {"amdgpu_kernel ", CONVENTION_KERNEL},
                     {"amdgpu_kernel ", CONVENTION_KERNEL},
                     {"", CONVENTION_C},
                     {"", CONVENTION_C},
                     {"", CONVENTION_C},
                     {"", CONVENTION_C},
                     {"fastcc ", CONVENTION_C},
                     {"amdgpu_gfx ", CONVENTION_GFX},
                     {"amdgpu_gfx ", CONVENTION_GFX},
                     {"amdgpu_cs ", CONVENTION_SHADER},
                     {"amdgpu_ps ", CONVENTION_SHADER},
                     {"amdgpu_vs ", CONVENTION_SHADER}};
  enum { COMPUTE_CONVENTIONS = 8 };
  TargetOs os = config_os(builder->config);
  unsigned choice =
      record->variant % 64 %
      (os == OS_HSA || !release_has(builder->release, RELEASE_FIXED_FUNCTION_ABI) ? COMPUTE_CONVENTIONS
                                                                                  : COUNT_OF(conventions));
  // PAL has no kernels, only compute shaders, and it merges what it says of all of a module's.
  if (os == OS_PAL && conventions[choice].convention == CONVENTION_KERNEL &&
      release_has(builder->release, RELEASE_FIXED_FUNCTION_ABI))
    choice = COMPUTE_CONVENTIONS + 2;
  // Most of what users write is kernels.
  if (os == OS_HSA && (builder->has_shared_variables || (builder->is_mainstream && record->operands[2] >> 7)))
    choice = 0;
  // LLVM sorts by name in places, so the order of names is not always that of the text.
  char initial = "fgh"[!is_first_version(builder) ? record->constant[1] / 4 % 3 : 0];
  Prototype prototype = {builder_format(builder, "%c%u", initial, builder->functions++),
                         conventions[choice].name, conventions[choice].convention, .result.attributes = ""};
  if (builder->catalogue && os != OS_HSA && record->variant >> 6)
    prototype.convention = CONVENTION_SHADER, prototype.convention_name = oddity_shader(builder, record);
  if (prototype.convention != CONVENTION_KERNEL && record->constant[0] >> 5 &&
      !strstr(prototype.convention_name, "chain"))
    prototype.result = shape_from(builder, record, MAX_RESULT_VGPRS);
  if (prototype.convention == CONVENTION_SHADER && prototype.result.count)
    prototype.result = (Shape){{type_with_lanes(F32, record->type % 4 ? 0 : 4)}, 1, ""};
  builder->function = (Function){.prototype = prototype, .record = *record, .block = "entry", .repeats = 1};
}

static const char *build_aggregate(Builder *builder, const Shape *shape, const Value *members) {
  const char *aggregate = "undef";
  for (unsigned i = 0; i < shape->count && shape->count > 1; i++)
    aggregate = emit_named(builder, "insertvalue %s %s, %s, %u", shape_name(builder, shape), aggregate,
                           typed(builder, members[i]), i);
  return shape->count > 1 ? aggregate : members->name;
}

void function_return(Builder *builder, const Value *result) {
  Prototype *prototype = &builder->function.prototype;
  const Shape *shape = &prototype->result;
  if (!shape->count) return emit(builder, "ret void");
  Value members[MAX_MEMBERS];
  for (unsigned i = 0; i < shape->count; i++)
    members[i] = convert(builder, *result, shape->members[i], i & 1);
  prototype->may_be_open |= result->may_be_open;
  emit(builder, "ret %s %s", shape_name(builder, shape), build_aggregate(builder, shape, members));
}

// What clang's options and OpenCL add to a kernel.
static void add_language_attributes(Builder *builder, Text *text) {
  Rng rng = record_rng(builder);
  const Function *function = &builder->function;
  if (rng_one_in(&rng, 4)) text_add(text, " \"amdgpu-unsafe-fp-atomics\"=\"true\"");
  if (rng_one_in(&rng, 8) && !function->calls)
    text_add(text, " \"denormal-fp-math\"=\"preserve-sign,preserve-sign\"");
  if (rng_one_in(&rng, 4)) text_add(text, " \"uniform-work-group-size\"=\"true\"");
  if (!rng_one_in(&rng, 12)) return;
  static const char *const kinds[][2] = {{"access_qual", "none"},
                                         {"type", "int*"},
                                         {"base_type", "int*"},
                                         {"type_qual", "const restrict volatile"},
                                         {"name", "a"}};
  FOR_ARRAY (kind, kinds) {
    text_printf(text, " !kernel_arg_%s !{", (*kind)[0]);
    for (size_t i = 0; i < function->parameters.count; i++)
      text_printf(text, "%s!\"%s\"", i ? ", " : "", (*kind)[1]);
    text_add(text, "}");
  }
  text_add(text, " !work_group_size_hint !{i32 64, i32 1, i32 1} !vec_type_hint !{<4 x i16> undef, i32 1}");
}

static const char *attributes_of(Builder *builder) {
  const Function *function = &builder->function;
  const Record *record = &function->record;
  bool is_kernel = function->prototype.convention == CONVENTION_KERNEL;
  Text text = {.arena = builder->arena};
  if (str_after(function->prototype.convention_name, "amdgpu_ps"))
    text_add(&text, " \"InitialPSInputAddr\"=\"65535\"");
  if (function->prototype.is_convergent) text_add(&text, " convergent");
  if (record->operands[0] >> 4 == 15)
    text_add(&text, record->operands[0] & 1 ? " optsize" : " minsize optsize");
  if (record->operands[1] >> 4 == 15 && !is_kernel) text_add(&text, " \"frame-pointer\"=\"all\"");
  bool may_lack_registers = !function->calls && !function->needs_many_registers;
  if (may_lack_registers && function->register_limit)
    text_add(&text, function->register_limit);
  else if (may_lack_registers && function->is_crowded && record->operands[1] & 1)
    text_add(&text, " \"amdgpu-waves-per-eu\"=\"8\"");
  if (is_kernel && function->needs_whole_waves)
    text_printf(&text, " \"amdgpu-flat-work-group-size\"=\"1,%u\"", GROUP_LIMIT >> record->operands[1] % 2);
  else if (is_kernel && record->operands[1] >> 5 == 7)
    text_printf(&text, " \"amdgpu-flat-work-group-size\"=\"1,%u\"", 1u << record->operands[1] % 8);
  // A callee runs in its caller's mode, so only a function that calls nothing may differ from the rest.
  if (is_kernel && !function->calls && record->operands[0] >> 6 == 2)
    text_add(&text, " \"denormal-fp-math-f32\"=\"preserve-sign,preserve-sign\"");
  // As clang would say of it. It also spares LLVM the writing of metadata for twenty hidden arguments.
  if (is_kernel && !function->calls && !function->may_use_any_input &&
      gpu_has(builder->generation, GPU_APERTURE_REGISTERS) && record->constant[0] % 8)
    text_add(&text, " \"amdgpu-no-implicitarg-ptr\" \"amdgpu-no-queue-ptr\"");
  if (builder->catalogue) oddity_add_attributes(builder, &text);
  if (is_kernel && !is_first_version(builder)) add_language_attributes(builder, &text);
  text_add(&text, debug_describe_function(builder));
  return text_string(&text);
}

void function_close(Builder *builder) {
  Function *function = &builder->function;
  const Prototype *prototype = &function->prototype;
  builder->record = &function->record;
  if (!function->is_finished) {
    flow_close_all(builder);
    // How LDS is laid out depends on which kernels share what, so that takes several of them.
    if (builder->has_shared_variables) write_shared_variables(builder, NULL);
    if (!function->values.count)
      push(builder, new_input(builder, prototype->result.count ? prototype->result.members[0] : I32, false));
    Value *last = &function->values.at[function->values.count - 1];
    last->is_used |= prototype->result.count != 0;
    store_unused(builder, 0);
    function_return(builder, last);
  }
  const char *linkage = prototype->convention == CONVENTION_KERNEL ||
                                prototype->convention == CONVENTION_SHADER ||
                                function->record.constant[1] % 4 == 0
                            ? ""
                            : "hidden ";
  text_printf(&builder->module, "define %s%s%s%s @%s(%s)%s {\nentry:\n", linkage, prototype->convention_name,
              prototype->result.attributes, shape_name(builder, &prototype->result), prototype->name,
              text_join(builder->arena, function->parameters, ", "), attributes_of(builder));
  FOR_EACH (line, function->prologue) text_printf(&builder->module, "%s\n", *line);
  FOR_EACH (line, function->lines) text_add(&builder->module, *line), text_add(&builder->module, "\n");
  text_add(&builder->module, "}\n\n");
  if (prototype->convention == CONVENTION_C || prototype->convention == CONVENTION_GFX)
    VEC_PUSH(builder->arena, builder->callees, *prototype);
}

void write_function(Builder *builder, const Operation *operation) {
  (void)operation;
  const Record *record = builder->record;
  if (builder->functions == builder->version->functions) return;
  if (builder->functions) function_close(builder);
  function_open(builder, builder->record = record);
}

// ---- Calls --------------------------------------------------------------------------------------------

static bool may_call(const Builder *builder, const Prototype *callee) {
  enum { MAX_CALL_COST = 2000 };
  bool is_graphics = builder->function.prototype.convention >= CONVENTION_GFX;
  return (callee->convention == CONVENTION_GFX) == is_graphics &&
         callee->cost * builder->function.repeats < MAX_CALL_COST &&
         (!callee->is_convergent || is_convergent_here(builder)) &&
         release_has(builder->release, RELEASE_FIXED_FUNCTION_ABI);
}

static const char *argument_for(Builder *builder, const Parameter *parameter, unsigned index) {
  const Shape *shape = &parameter->shape;
  if (parameter->pointer.name)
    return builder_format(builder, "%s %s%s", pointer_type_name(builder, parameter->pointer.space),
                          shape->attributes, pointer_for_callee(builder, &parameter->pointer));
  Value members[MAX_MEMBERS];
  // The callee may branch on any of its arguments.
  for (unsigned i = 0; i < shape->count; i++)
    members[i] = operand_of(builder, (index + i) % 3, shape->members[i],
                            WANT_DEFINED | (strstr(shape->attributes, "inreg") ? WANT_UNIFORM : 0));
  return builder_format(builder, "%s %s%s", shape_name(builder, shape), shape->attributes,
                        build_aggregate(builder, shape, members));
}

// A function with an sret parameter has to go on returning nothing.
static bool has_result_pointer(const Function *function) {
  return function->parameters.count && strstr(function->parameters.at[0], "sret");
}

void write_call(Builder *builder, const Operation *operation) {
  (void)operation;
  const Record *record = builder->record;
  Function *function = &builder->function;
  const Prototype *callee = NULL;
  for (size_t i = 0; i < builder->callees.count && !(callee && may_call(builder, callee)); i++)
    callee = &builder->callees.at[(record->type + i) % builder->callees.count];
  if (!callee || !may_call(builder, callee)) return;
  StringList arguments = {0};
  FOR_EACH (parameter, callee->parameters)
    VEC_PUSH(builder->arena, arguments, argument_for(builder, parameter, (unsigned)arguments.count));
  const char *target = builder_format(builder, "@%s", callee->name);
  // Freezing a function's address hides it well enough to make the call indirect.
  if (record->variant % 8 == 0 && release_has(builder->release, RELEASE_OPAQUE_POINTERS))
    target = emit_named(builder, "select %s, ptr %s, ptr %s", typed(builder, condition(builder, 0, WANT_ANY)),
                        target, emit_named(builder, "freeze ptr %s", target));
  const Shape *result = &callee->result;
  bool is_tail = record->variant >> 6 == 3 && !function->depth &&
                 function->prototype.convention == callee->convention && !function->has_stack_objects &&
                 !has_result_pointer(function);
  if (is_tail) store_unused(builder, 0);
  const char *call = builder_format(builder, "%scall %s%s%s %s(%s)%s", is_tail ? "tail " : "",
                                    callee->convention_name, result->attributes, shape_name(builder, result),
                                    target, text_join(builder->arena, arguments, ", "), debug_place(builder));
  Value whole = {result->count ? emit_named(builder, "%s", call) : (emit(builder, "%s", call), NULL),
                 result->members[0], .may_be_open = callee->may_be_open};
  function->calls++;
  function->prototype.cost += callee->cost * function->repeats;
  function->prototype.is_convergent |= callee->is_convergent;
  function->needs_whole_waves |= callee->is_convergent && !is_first_version(builder);
  if (is_tail && !function->has_returned_early) {
    function->prototype.result = *result;
    function->prototype.may_be_open |= callee->may_be_open;
    function->is_finished = true;
    return emit(builder, "ret %s %s", shape_name(builder, result), whole.name ? whole.name : "");
  }
  for (unsigned i = 0; i < result->count; i++)
    push(builder, result->count == 1
                      ? whole
                      : emit_value(builder, result->members[i], &whole, 1, "extractvalue %s %s, %u",
                                   shape_name(builder, result), whole.name, i));
}
