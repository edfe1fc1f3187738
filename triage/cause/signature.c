#include "triage/cause/signature.h"

#include "oracle/interp/interp.h"
#include "support/hash.h"
#include "triage/cause/title.h"

#include <stdlib.h>

bool signature_is_immediate(const Finding *finding) { return rule_has(finding->rule, KEYED_AT_ONCE); }

const char *signature_first_pass(const Finding *finding) {
  return rule_has(finding->rule, STAGE_IS_CERTAIN) ? rule_table[finding->rule].stage : finding->pass;
}

// ---- What a case holds --------------------------------------------------------------------------------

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
  bool has_loop, has_branch, has_inreg, has_odd_vector;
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
  if (type->kind == TYPE_VECTOR) {
    VEC_PUSH(arena, features->traits, arena_printf(arena, "vector-of-%u", scalar->bits));
    features->has_odd_vector |= scalar->bits < 8 || scalar->bits & (scalar->bits - 1);
  }
  if (scalar->kind == TYPE_FLOAT || (scalar->kind == TYPE_INT && scalar->bits != 32))
    VEC_PUSH(arena, features->traits, scalar->name);
}

static void note_function(Arena *arena, Features *features, const IrFunction *function) {
  if (*function->convention_name) VEC_PUSH(arena, features->traits, function->convention_name);
  note_type(arena, features, function->result);
  note_passed_type(features, function, function->result);
  FOR_EACH (parameter, function->parameters) {
    const IrType *type = parameter->value.type;
    note_type(arena, features, type);
    note_passed_type(features, function, type);
    features->has_inreg |= (parameter->attributes.flags & IR_INREG) != 0;
  }
  FOR_EACH (block, function->blocks) {
    FOR_EACH (instr, (*block)->instrs) {
      note_type(arena, features, instr->type);
      if (instr->opcode != OP_UNSUPPORTED) VEC_PUSH(arena, features->operations, instr->name);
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

Flow signature_flow(Arena *arena, const Specimen *specimen) {
  Features features = features_of(arena, specimen);
  return features.has_loop ? FLOW_LOOPS : features.has_branch ? FLOW_BRANCHES : FLOW_STRAIGHT;
}

// The target's intrinsics come in families, such as amdgcn.mfma, that differ in shape and type.
static bool are_of_one_family(const char *a, const char *b) {
  const char *ours = str_after(a, "amdgcn."), *theirs = str_after(b, "amdgcn.");
  if (!ours || !theirs) return str_equal(a, b);
  size_t length = strcspn(ours, ".");
  return length == strcspn(theirs, ".") && !strncmp(ours, theirs, length);
}

bool signature_may_be_related(Arena *arena, const Specimen *a, const Specimen *b) {
  Features ours = features_of(arena, a), theirs = features_of(arena, b);
  bool only_moves = true;
  FOR_EACH (name, ours.operations) {
    if (title_is_plumbing(*name)) continue;
    FOR_EACH (other, theirs.operations)
      if (are_of_one_family(*name, *other)) return true;
    only_moves = false;
  }
  // Such a vector is taken apart as any other is, so its trail is shared by cases that never had one.
  return only_moves && (!ours.has_odd_vector || theirs.has_odd_vector);
}

// ---- Keys ---------------------------------------------------------------------------------------------

static bool is_about_values(const Finding *finding) { return rule_has(finding->rule, ABOUT_VALUES); }

// A value that is passed wrongly breaks one rule or another, in either selector, as chance has it. Where even
// the reduced case needs an unusual signature, that is the shape, and all else is left out of the key.
static const char *convention_shape(const Features *features) {
  return has_operation(features, "call") && features->has_inreg ? "an inreg argument of a call"
                                                                : features->unusual_signature;
}

// A failure is keyed on where it happened. Where the verifier notices a fault depends on the level.
static const char *immediate_key(Arena *arena, const Finding *finding, const char *what) {
  return arena_printf(arena, "%s|%s|%s|%s", kind_names[finding->kind], rule_name(finding->rule),
                      finding->kind == KIND_VERIFIER ? "" : signature_first_pass(finding), what);
}

const char *signature_detailed_key(Arena *arena, const Finding *finding) {
  return immediate_key(arena, finding, finding->detail);
}

const char *signature_immediate_key(Arena *arena, const Finding *finding) {
  return immediate_key(arena, finding, *finding->circumstance ? finding->circumstance : finding->detail);
}

Signature signature_of(Arena *arena, const Specimen *reduced, const char *pass) {
  const Finding *finding = reduced->finding;
  const char *kind = kind_names[finding->kind],
             *in_general = *finding->circumstance
                               ? arena_printf(arena, "%s, %s", finding->title, finding->circumstance)
                               : finding->title;
  if (signature_is_immediate(finding))
    return (Signature){signature_immediate_key(arena, finding),
                       title_with_instance(arena, in_general, reduced)};
  // What such a lane goes on to spoil is chance.
  if (finding_wakes_lanes(finding))
    return (Signature){arena_printf(arena, "wrong-code|value|%s|a lane that never entered", pass),
                       title_of(arena, reduced)};
  Features features = features_of(arena, reduced);
  // A long case is one that there was no time to finish, and still has parameters that it does not need.
  enum { LONGEST_PASSING = 24 };
  const char *shape =
      specimen_instructions(arena, reduced) <= LONGEST_PASSING ? convention_shape(&features) : NULL;
  if (shape)
    return (Signature){
        arena_printf(arena, "abi|passing||%s", shape),
        title_with_instance(arena, arena_printf(arena, "%s is passed wrongly", shape), reduced)};
  // A broken rule says in its own words what is wrong, whatever the program computes.
  const char *what = !is_about_values(finding)   ? finding->detail
                     : finding->kind == KIND_ABI ? ""
                                                 : title_gist(arena, reduced);
  return (Signature){arena_printf(arena, "%s|%s|%s|%s", kind, rule_name(finding->rule), pass, what),
                     is_about_values(finding) ? title_of(arena, reduced)
                                              : title_with_instance(arena, in_general, reduced)};
}

const char *signature_provisional_key(Arena *arena, const Specimen *hit) {
  // Wrong values all look alike until they are reduced, so a few of them are kept.
  enum { KEPT_VALUES = 4 };
  unsigned group =
      is_about_values(hit->finding) ? (unsigned)(hash_string(hit->subject.text) % KEPT_VALUES) : 0;
  return arena_printf(arena, "%s|%s" PROVISIONAL_MARK "%s %s %u", kind_names[hit->finding->kind],
                      rule_name(hit->finding->rule), hit->finding->detail,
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
  StringList words = features.traits;
  FOR_EACH (name, features.operations)
    if (!title_is_plumbing(*name)) VEC_PUSH(arena, words, *name);
  const char *const marks[] = {title_instruction(arena, finding), features.has_loop ? "loop" : NULL,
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
