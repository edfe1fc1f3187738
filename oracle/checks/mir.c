#include "oracle/checks/mir.h"

#include "oracle/checks/mir_code.h"
#include "oracle/target/cache.h"

#include <ctype.h>
#include <stdlib.h>

typedef struct {
  const char *text, *operands; // the whole line, and its memory operands
  MemoryAction action;
  bool is_scalar;
  Instr bits; // with only its cache policy
} MirAccess;

static void decode_policy(const Target *target, unsigned long policy, Modifiers *modifiers) {
  enum { HINT_MASK = 7, HINT_NONTEMPORAL = 1, SCOPE_SHIFT = 3 };
  bool has_scope_bits = target_has(target, GPU_SCOPE_BITS),
       has_scope_field = target_has(target, GPU_SCOPE_FIELD);
  const uint32_t flags[] = {has_scope_bits ? MOD_SC0 : MOD_GLC, has_scope_bits ? MOD_NT : MOD_SLC, MOD_DLC, 0,
                            has_scope_bits ? MOD_SC1 : MOD_SCC};
  modifiers->temporal = has_scope_field && (policy & HINT_MASK) == HINT_NONTEMPORAL ? "TH_NT" : "";
  if (has_scope_field) modifiers->scope = policy >> SCOPE_SHIFT & 3;
  for (size_t i = 0; i < COUNT_OF(flags) && !has_scope_field; i++)
    modifiers->flags |= policy >> i & 1 ? flags[i] : 0;
}

static bool parse_access(Arena *arena, const Target *target, const char *line, MirAccess *access) {
  static const char *const families[] = {"BUFFER_", "GLOBAL_", "FLAT_", "SCRATCH_", "S_"};
  const char *operands = strstr(line, " :: "), *equals = strstr(line, " = ");
  if (!operands) return false;
  StringList words =
      text_split(arena,
                 arena_strndup(arena, equals && equals < operands ? equals : line,
                               (size_t)(operands - (equals && equals < operands ? equals : line))),
                 " ,=");
  const char *family = NULL, *rest = NULL;
  VEC(unsigned long) immediates = {0};
  FOR_EACH (word, words) {
    if (isdigit((unsigned char)(*word)[**word == '-'])) VEC_PUSH(arena, immediates, strtoul(*word, NULL, 10));
    FOR_ARRAY (prefix, families)
      if (!family && (rest = str_after(*word, *prefix))) family = *prefix;
  }
  if (!family || !(str_after(rest, "LOAD_") || str_after(rest, "STORE_"))) return false;
  // The policy is the last immediate, but for a buffer instruction's swizzle flag, and before LLVM 16 its tfe
  // flag.
  size_t after = *family == 'B' ? 1 + release_has(target->release, RELEASE_BUFFER_TFE_OPERAND) : 0;
  if (immediates.count <= after) return false;
  *access = (MirAccess){line + strspn(line, " "),
                        operands,
                        *rest == 'L' ? ACTION_LOAD : ACTION_STORE,
                        str_equal(family, "S_"),
                        {0}};
  decode_policy(target, immediates.at[immediates.count - 1 - after], &access->bits.modifiers);
  return true;
}

static size_t occurrences(const char *text, const char *word) {
  size_t count = 0;
  for (; (text = strstr(text, word)); text++) count++;
  return count;
}

static bool has_unearned_hint(const Target *target, const MirAccess *access) {
  (void)target;
  return cache_is_nontemporal(&access->bits) &&
         occurrences(access->operands, "non-temporal ") <= occurrences(access->operands, "), (");
}

static bool is_volatile_and_scalar(const Target *target, const MirAccess *access) {
  (void)target;
  return access->is_scalar && strstr(access->operands, "(volatile ") &&
         strstr(access->operands, "addrspace 1)");
}

static bool lacks_volatile_bits(const Target *target, const MirAccess *access) {
  static const char *const exempt[] = {" unordered ", " monotonic ", " acquire ",   " release ",  " seq_cst ",
                                       "addrspace 4", "addrspace 6", "addrspace 7", "addrspace 8"};
  FOR_ARRAY (word, exempt)
    if (strstr(access->operands, *word)) return false;
  return !access->is_scalar && strstr(access->operands, "(volatile ") &&
         !cache_has_bits(&access->bits, cache_bits_for_volatile(target, access->action));
}

typedef struct {
  Rule rule;
  const char *title;
  bool (*is_broken_by)(const Target *, const MirAccess *);
  bool needs_legalizer;
} MirRule;

// Counts the instructions that break a rule, and notes the last of them.
static size_t count_breaches(Arena *arena, const Target *target, const char *mir, const MirRule *rule,
                             const char **last) {
  size_t count = 0;
  StringList lines = text_split(arena, mir, "\n");
  FOR_EACH (line, lines) {
    MirAccess access;
    if (strchr(";#", (*line)[strspn(*line, " ")]) || !parse_access(arena, target, *line, &access) ||
        !rule->is_broken_by(target, &access))
      continue;
    count++;
    *last = access.text;
  }
  return count;
}

static void skip_memory_operands(Verdict *verdict, const char *reason) {
  verdict_skip(verdict, FAMILY_VOLATILE, NULL, reason);
  verdict_skip(verdict, FAMILY_NONTEMPORAL, NULL, reason);
}

void mir_compare(Verdict *verdict, const Config *config, int release, const char *input, const char *output,
                 bool is_legalised) {
  static const MirRule rules[] = {
      {RULE_NONTEMPORAL, "an instruction with a plain memory operand is made nontemporal", has_unearned_hint,
       false},
      {RULE_VOLATILE_SCALAR, "a volatile load goes through the scalar cache", is_volatile_and_scalar, false},
      {RULE_VOLATILE_BITS, "a volatile access lacks its cache bits", lacks_volatile_bits, true},
  };
  const Gpu *gpu = gpu_find(config->cpu);
  if (!gpu) return verdict_inconclusive(verdict, arena_printf(verdict->arena, "the GPU %s", config->cpu));
  if (!release_has(release, RELEASE_CACHE_POLICY_OPERAND))
    return skip_memory_operands(verdict, "before LLVM 13, MIR has no cache policy operand");
  Target target = {.generation = gpu_generation(gpu), .release = release};
  FOR_ARRAY (rule, rules) {
    const char *culprit = NULL;
    // What the input already has wrong is not the passes' doing, unless it is their job to put it right.
    size_t excused =
        rule->needs_legalizer ? 0 : count_breaches(verdict->arena, &target, input, rule, &culprit);
    if ((rule->needs_legalizer && !is_legalised) ||
        count_breaches(verdict->arena, &target, output, rule, &culprit) <= excused)
      continue;
    Finding *finding = verdict_add(verdict, rule->rule, rule->title);
    finding->detail = "in MIR";

    VEC_PUSH(verdict->arena, finding->culprits, (Culprit){0, culprit});
  }
}

static void say_if_input_is_at_fault(Verdict *verdict, Compiler *compiler, const Case *subject) {
  Case bare = *subject;
  bare.config.options = (StringList){0};
  config_add_option(verdict->arena, &bare.config, "-run-pass=none");
  if (compiler_run(compiler, verdict->arena, &bare, (CompileOptions){0}).status == COMPILE_FAILED)
    verdict->findings.at[0]->explanation = "the MIR fails as it stands, before any pass has run";
}

void mir_check(Verdict *verdict, Compiler *compiler, const Case *subject) {
  if (verdict->findings.count) say_if_input_is_at_fault(verdict, compiler, subject);
  if (verdict->compilation.status != COMPILE_OK) return;
  const char *output = verdict->compilation.output;
  if (!mir_code_check(verdict, compiler, subject) && subject->lacks_pipeline)
    return verdict_inconclusive(
        verdict, "the MIR is valid, but no RUN line names passes for it, as with -start-after or -run-pass");
  static const char legalizer[] = "si-memory-legalizer";
  Arena *arena = verdict->arena;
  const char *passes = config_option(&subject->config, "run-pass");
  passes = passes ? passes : config_option(&subject->config, "passes");
  bool is_legalised = passes && strstr(passes, legalizer);
  static const RuleFamily need_a_run[] = {FAMILY_VALUES, FAMILY_ABI, FAMILY_ATOMICS};
  FOR_ARRAY (family, need_a_run) verdict_skip(verdict, *family, NULL, "MIR has no IR to compare a run with");
  if (!str_after(output, "---")) {
    // A listing has lost the memory operands.
    Case stopped = *subject;
    config_add_option(arena, &stopped.config, arena_printf(arena, "-stop-after=%s", legalizer));
    Compilation compilation = compiler_run(compiler, arena, &stopped, (CompileOptions){0});
    if (compilation.status != COMPILE_OK)
      return skip_memory_operands(verdict, "these options skip the memory legalizer");
    output = compilation.output;
    is_legalised = true;
  }
  mir_compare(verdict, &subject->config, compiler_info(compiler)->major, subject->text, output, is_legalised);
}
