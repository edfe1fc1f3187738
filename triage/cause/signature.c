#include "triage/cause/signature.h"

#include "oracle/interp/interp.h"
#include "support/hash.h"

#include "triage/cause/title.h"
#include <stdlib.h>

bool signature_is_immediate(const Finding *finding) { return rule_has(finding->rule, KEYED_AT_ONCE); }

const char *signature_first_pass(const Finding *finding) {
  return rule_has(finding->rule, STAGE_IS_CERTAIN) ? rule_table[finding->rule].stage : finding->pass;
}

// ---- Shapes -------------------------------------------------------------------------------------------

// Reductions of one bug differ in what feeds it, and agree in the rarest thing that they hold. Each table
// lists families from the rarest down; a name ending in "*" is a prefix.
typedef struct {
  const char *family, *members;
} Family;

static const Family operation_families[] = {
    {"an address-space cast", "addrspacecast"},
    {"a call", "call"},
    {"a wave reduction", "amdgcn.wave.reduce*"},
    {"a cross-lane operation", "amdgcn.readfirstlane amdgcn.readlane amdgcn.ballot"},
    {"a buffer access", "amdgcn.raw*"},
    {"a memory intrinsic", "mem*"},
    {"an atomic update", "atomicrmw cmpxchg"},
    {NULL, "amdgcn.ubfe amdgcn.sbfe amdgcn.perm amdgcn.mul* amdgcn.sad* amdgcn.msad* amdgcn.lerp "
           "amdgcn.alignbyte amdgcn.sffbh amdgcn.udot* amdgcn.sdot* amdgcn.fmed3"},
    {"a signed division", "sdiv srem"},
    {"an unsigned division", "udiv urem"},
    {"rounding to even", "roundeven rint nearbyint"},
    {NULL, "fdiv frem sqrt ldexp frexp round floor ceil is.fpclass copysign canonicalize"},
    {"a conversion to integer", "fptoui* fptosi*"},
    {"a conversion from integer", "uitofp sitofp"},
    {"a floating-point min or max", "minnum maxnum minimum* maximum*"},
    {"floating-point arithmetic", "fadd fsub fmul fma fmuladd"},
    {"a floating-point resize", "fpext fptrunc"},
    {"a floating-point comparison", "fcmp"},
    {"a floating-point sign", "fneg fabs"},
    {"a vector reduction", "vector.reduce*"},
    {"saturating arithmetic", "uadd.sat usub.sat sadd.sat ssub.sat ushl.sat sshl.sat"},
    {"an overflow test", "uadd.with* usub.with* sadd.with* ssub.with* umul.with* smul.with*"},
    {"a funnel shift", "fshl fshr"},
    {"a bit count", "ctlz cttz ctpop"},
    {NULL, "bswap bitreverse abs"},
    {"a min or max", "smin smax umin umax"},
    {"a multiplication", "mul"},
};

// These are in nearly every program, and count only where there is nothing else.
static const Family common_families[] = {
    {"an arithmetic shift", "ashr"}, {"a shift", "shl lshr"},
    {"a comparison", "icmp select"}, {"an addition", "add sub"},
    {"bitwise logic", "and or xor"}, {"a vector element", "extractelement insertelement shufflevector"},
    {"an extension", "sext zext"},   {"a cast", "trunc bitcast"},
};

static const Family instruction_families[] = {
    {"v_bitop3", "v_bitop3*"},
    {"v_dot", "v_dot*"},
    {"v_med3", "v_med3*"},
    {"v_sad", "v_sad*"},
    {"a mixed-precision fma", "v_fma_mix* v_mad_mix*"},
};

// A family without a name of its own stands for each of its members by itself.
static const char *rarest(const Family *families, size_t count, StringList names) {
  for (const Family *family = families; family < families + count; family++)
    FOR_EACH (name, names)
      if (str_in_patterns(*name, family->members)) return family->family ? family->family : *name;
  return NULL;
}

static int by_text(const void *a, const void *b) {
  return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static StringList sorted_set(StringList words) {
  if (words.count) qsort((void *)words.at, words.count, sizeof *words.at, by_text);
  size_t kept = 0;
  FOR_EACH (word, words)
    if (!kept || !str_equal(words.at[kept - 1], *word)) words.at[kept++] = *word;
  words.count = kept;
  return words;
}

typedef struct {
  StringList operations, traits;
  const char *unusual_signature;
  bool has_loop, has_branch, has_inreg, has_odd_integer, has_odd_vector, has_half, has_bfloat, is_kernel;
  bool has_uniform_halves, has_resizing_shuffle;
} Features;

static bool has_operation(const Features *features, const char *name) {
  return str_index(name, features->operations.at, features->operations.count) >= 0;
}

static void note_passed_type(Features *features, const IrFunction *function, const IrType *type) {
  for (uint64_t i = 0; type->kind == TYPE_STRUCT && i < type->count; i++)
    note_passed_type(features, function, type->fields[i]);
  unsigned bits = type->kind == TYPE_VECTOR ? type->element->bits : 8;
  bool is_kernel = function->convention == CONVENTION_KERNEL;
  if (bits & (bits - 1) || (is_kernel && bits < 8))
    features->unusual_signature =
        is_kernel ? "a kernel's vector of odd-sized integers" : "a vector of odd-sized integers";
}

static void note_type(Arena *arena, Features *features, const IrType *type) {
  const IrType *scalar = ir_scalar_type(type);
  if (type->kind == TYPE_VECTOR)
    VEC_PUSH(arena, features->traits, arena_printf(arena, "vector-of-%u", scalar->bits));
  if (scalar->kind == TYPE_FLOAT || (scalar->kind == TYPE_INT && scalar->bits != 32))
    VEC_PUSH(arena, features->traits, scalar->name);
  if (scalar->kind == TYPE_INT && scalar->bits & (scalar->bits - 1))
    *(type == scalar ? &features->has_odd_integer : &features->has_odd_vector) = true;
  features->has_bfloat |= scalar->kind == TYPE_FLOAT && scalar->format == FLOAT_BFLOAT;
  features->has_half |= scalar->kind == TYPE_FLOAT && scalar->format == FLOAT_HALF;
}

static void note_function(Arena *arena, Features *features, const IrFunction *function) {
  if (*function->convention_name) VEC_PUSH(arena, features->traits, function->convention_name);
  features->is_kernel |= function->convention == CONVENTION_KERNEL;
  note_type(arena, features, function->result);
  note_passed_type(features, function, function->result);
  FOR_EACH (parameter, function->parameters) {
    const IrType *type = parameter->value.type;
    bool is_inreg = parameter->attributes.flags & IR_INREG;
    note_type(arena, features, type);
    note_passed_type(features, function, type);
    features->has_inreg |= is_inreg;
    features->has_uniform_halves |= (is_inreg || function->convention == CONVENTION_KERNEL) &&
                                    type->kind == TYPE_VECTOR && type->element->bits == 16;
  }
  FOR_EACH (block, function->blocks) {
    FOR_EACH (instr, (*block)->instrs) {
      note_type(arena, features, instr->type);
      if (instr->opcode != OP_UNSUPPORTED) VEC_PUSH(arena, features->operations, instr->name);
      features->has_resizing_shuffle |=
          instr->opcode == OP_SHUFFLE && instr->operands.at[0].type->cells != instr->type->cells;
      features->has_branch |= instr->opcode >= OP_BRANCH && instr->blocks.count > 1;
      FOR_EACH (target, instr->blocks)
        features->has_loop |= instr->opcode >= OP_BRANCH && (*target)->index <= (*block)->index;
    }
  }
}

// Of the function at fault, and if that calls any, of all.
static Features features_of(Arena *arena, const Specimen *specimen) {
  const IrModule *module = ref_parse(arena, specimen->subject.text);
  Features features = {0};
  FOR_EACH (function, module->functions)
    if (str_equal((*function)->name, specimen->finding->function)) note_function(arena, &features, *function);
  bool calls = !features.operations.count || has_operation(&features, "call");
  FOR_EACH (function, module->functions)
    if (calls) note_function(arena, &features, *function);
  features.operations = sorted_set(features.operations);
  return features;
}

static StringList mnemonics_of(Arena *arena, const Finding *finding) {
  StringList names = {0};
  FOR_EACH (culprit, finding->culprits)
    if (culprit->line)
      VEC_PUSH(arena, names, arena_strndup(arena, culprit->text, strcspn(culprit->text, " \t")));
  return sorted_set(names);
}

static bool is_about_values(const Finding *finding) { return rule_has(finding->rule, ABOUT_VALUES); }

// A value that is passed wrongly breaks one rule or another, in either selector, as chance has it. Where even
// the reduced case needs an unusual signature, that is the shape, and all else is left out of the key.
static const char *convention_shape(const Features *features) {
  return has_operation(features, "call") && features->has_inreg ? "an inreg argument of a call"
                                                                : features->unusual_signature;
}

static bool has_culprit(const Finding *finding, const char *text) {
  FOR_EACH (culprit, finding->culprits)
    if (strstr(culprit->text, text)) return true;
  return false;
}

// A type that the GPU lacks has code of its own, whose bugs any operation can reach.
static const char *type_shape(const Features *features, const Config *config) {
  bool lacks_16_bits = gpu_named_has(config->cpu, ~GPU_16_BIT);
  return features->has_bfloat && lacks_16_bits ? "bfloat on a GPU without it"
         : features->has_half && lacks_16_bits ? "half on a GPU without it"
         : features->has_odd_vector            ? "a vector of odd-sized integers"
         : features->has_odd_integer           ? "an integer of odd width"
                                               : NULL;
}

static const char *value_shape(Arena *arena, const Features *features, const Specimen *reduced, Guilt guilt) {
  const Finding *finding = reduced->finding;
  bool is_sdwa = strcasestr(guilt.pass, "sdwa");
  // The first that applies.
  const char *const shapes[] = {
      is_sdwa && has_culprit(finding, "sext(") ? "a sign-extending SDWA operand" : NULL,
      is_sdwa && (has_culprit(finding, "f32_sdwa") || has_culprit(finding, "f16_sdwa"))
          ? "a floating-point SDWA operand"
          : NULL,
      is_sdwa ? "an SDWA operand" : NULL,
      // What such a pass does, it does to any program that has an alloca.
      strcasestr(guilt.pass, "alloca") ? "an alloca" : NULL,
      *guilt.casualty ? arena_printf(arena, "a folded %s", guilt.casualty) : NULL,
      rarest(instruction_families, COUNT_OF(instruction_families), mnemonics_of(arena, finding)),
      // The reducer makes a plain function of a kernel where it can, and drops inreg.
      features->has_uniform_halves ? "a uniform vector of 16-bit elements" : NULL,
      features->is_kernel && !features->has_branch ? "a kernel's uniform input" : NULL,
      type_shape(features, &reduced->subject.config), features->has_loop ? "a loop" : NULL,
      features->has_resizing_shuffle ? "a shuffle that changes a vector's length" : NULL,
      rarest(operation_families, COUNT_OF(operation_families), features->operations),
      features->has_branch ? "a branch" : NULL, has_culprit(finding, "v_perm_b32") ? "v_perm" : NULL,
      rarest(common_families, COUNT_OF(common_families), features->operations)};
  FOR_ARRAY (shape, shapes)
    if (*shape) return *shape;
  return "a plain copy";
}

Signature signature_of(Arena *arena, const Specimen *reduced, Guilt guilt) {
  const Finding *finding = reduced->finding;
  const char *kind = kind_names[finding->kind];
  // A failure is keyed on where it happened. Where the verifier notices a fault depends on the level.
  if (signature_is_immediate(finding))
    return (Signature){arena_printf(arena, "%s|%s|%s|%s", kind, rule_name(finding->rule),
                                    finding->kind == KIND_VERIFIER ? "" : signature_first_pass(finding),
                                    finding->detail),
                       finding->title};
  Features features = features_of(arena, reduced);
  const char *shape = convention_shape(&features);
  if (shape)
    return (Signature){arena_printf(arena, "abi|passing||%s", shape),
                       arena_printf(arena, "%s is passed wrongly", shape)};
  // Before gfx9 such a cast reads its base from memory. A wrong address then breaks any rule, by chance.
  if (guilt.is_gpu_specific && gpu_named_has(reduced->subject.config.cpu, ~GPU_APERTURE_REGISTERS) &&
      has_operation(&features, "addrspacecast"))
    return (Signature){"wrong-code|value||an address-space cast before gfx9",
                       "an address-space cast gives a wrong address, before gfx9"};
  // A broken rule says in its own words what is wrong, whatever the program computes.
  if (!is_about_values(finding))
    return (Signature){
        arena_printf(arena, "%s|%s|%s|%s", kind, rule_name(finding->rule), guilt.pass, finding->detail),
        finding->title};
  shape = finding->kind == KIND_ABI ? "" : value_shape(arena, &features, reduced, guilt);
  if (*shape && guilt.is_gpu_specific) shape = arena_printf(arena, "%s, on some GPUs", shape);
  return (Signature){arena_printf(arena, "%s|%s|%s|%s", kind, rule_name(finding->rule), guilt.pass, shape),
                     title_of(arena, reduced)};
}

const char *signature_provisional_key(Arena *arena, const Specimen *hit) {
  // Wrong values all look alike until they are reduced, so a few of them are kept.
  enum { KEPT_VALUES = 4 };
  unsigned group =
      is_about_values(hit->finding) ? (unsigned)(hash_string(hit->subject.text) % KEPT_VALUES) : 0;
  const char *instruction =
      rarest(instruction_families, COUNT_OF(instruction_families), mnemonics_of(arena, hit->finding));
  return arena_printf(arena, "%s|%s" PROVISIONAL_MARK "%s%s %s %u", kind_names[hit->finding->kind],
                      rule_name(hit->finding->rule), hit->finding->detail, instruction ? instruction : "",
                      selector_names[hit->subject.config.selector], group);
}

// ---- Patterns -----------------------------------------------------------------------------------------

// The reducer does away with these where it can, so what a reduced case still has, it needs.
static void add_config_traits(Arena *arena, StringList *words, const Config *config) {
  const Gpu *gpu = gpu_find(config->cpu);
  StringList features = text_split(arena, config->features, ",");
  VEC_PUSH(arena, *words, arena_printf(arena, "isel:%s", selector_names[config->selector]));
  if (gpu && !str_equal(config->cpu, BISECT_USUAL_GPU)) VEC_PUSH(arena, *words, gpu_generation(gpu)->name);
  if (config->level != 2) VEC_PUSH(arena, *words, arena_printf(arena, "-O%d", config->level));
  if (config_os(config) != OS_HSA && !gpu_named_has(config->cpu, ~GPU_FLAT))
    VEC_PUSH(arena, *words, config->triple);
  FOR_EACH (feature, features) VEC_PUSH(arena, *words, *feature);
  FOR_EACH (option, config->options) VEC_PUSH(arena, *words, *option);
}

const char *signature_pattern(Arena *arena, const Specimen *specimen) {
  const Finding *finding = specimen->finding;
  Features features = features_of(arena, specimen);
  StringList words = features.traits, mnemonics = mnemonics_of(arena, finding);
  FOR_EACH (name, features.operations)
    if (!title_is_plumbing(*name)) VEC_PUSH(arena, words, *name);
  const char *instruction = rarest(instruction_families, COUNT_OF(instruction_families), mnemonics);
  FOR_EACH (mnemonic, mnemonics)
    instruction = !instruction && str_ends_with(*mnemonic, "_sdwa") ? "sdwa" : instruction;
  const char *const marks[] = {instruction, features.has_loop ? "loop" : NULL,
                               features.has_branch ? "branch" : NULL, features.has_inreg ? "inreg" : NULL,
                               convention_shape(&features)};
  FOR_ARRAY (mark, marks)
    if (*mark)
      VEC_PUSH(arena, words,
               arena_printf(arena, "with:%s", text_join(arena, text_split(arena, *mark, " "), "-")));
  // What a rule is about is in its detail, so there the program's own operations are left out.
  if (!is_about_values(finding) && !convention_shape(&features)) words.count = 0;
  VEC_PUSH(arena, words,
           arena_printf(arena, "rule:%s:%s", rule_name(finding->rule),
                        text_join(arena, text_split(arena, finding->detail, " "), "-")));
  add_config_traits(arena, &words, &specimen->subject.config);
  return text_join(arena, sorted_set(words), " ");
}

bool signature_pattern_covers(Arena *arena, const char *hit, const char *reduced) {
  StringList words = text_split(arena, reduced, " ");
  FOR_EACH (word, words)
    if (!str_in_list(*word, hit)) return false;
  return true;
}
