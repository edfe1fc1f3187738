// The rules that the oracles hold a compiler to, from the rows of rules.def.
#pragma once

#include "support/base.h"

// The constant, and the name that users see.
// clang-format off
#define FINDING_KINDS(X) \
  X(WRONG_CODE, "wrong-code") \
  X(ABI, "abi") \
  X(ORDERING, "ordering") \
  X(HAZARD, "hazard") \
  X(CHAIN, "chain") \
  X(CRASH, "crash") \
  X(HANG, "hang") \
  X(VERIFIER, "verifier") \
  X(FATAL_ERROR, "fatal-error")
// clang-format on

typedef enum {
#define CONSTANT(constant, name) KIND_##constant,
  FINDING_KINDS(CONSTANT)
#undef CONSTANT
      KIND_COUNT
} FindingKind;

typedef enum { SEVERITY_HIGH, SEVERITY_MEDIUM, SEVERITY_LOW, SEVERITY_COUNT } Severity;

extern const char *const kind_names[KIND_COUNT];
extern const char *const severity_names[SEVERITY_COUNT];

// Whether the kind is one in which LLVM gave no code.
static inline bool kind_is_failure(FindingKind kind) { return kind >= KIND_CRASH; }

typedef enum {
#define RULE(constant, ...) RULE_##constant,
#include "oracle/rules.def"
#undef RULE
  RULE_UNKNOWN, // in a stored finding that is damaged, or from a later release
} Rule;

// Rules that are applied, or skipped, together.
typedef enum {
  FAMILY_FAILURE,
  FAMILY_CHAIN,
  FAMILY_WAITS,
  FAMILY_HAZARDS,
  FAMILY_RACES,
  FAMILY_VOLATILE,
  FAMILY_NONTEMPORAL,
  FAMILY_ATOMICS,
  FAMILY_ABI,
  FAMILY_VALUES,
  FAMILY_OBJECT,
  FAMILY_COUNT
} RuleFamily;

extern const char *const family_names[FAMILY_COUNT];

// What triage needs to know of a rule.
typedef enum {
  KEYED_AT_ONCE = 1 << 0, // a hit's key can be told without reducing and bisecting it
  NOT_BISECTED = 1 << 1,  // the finding names its pass, and skipping others says no more
  // Its stage runs after the optional passes and has to cope with whatever those leave, so skipping passes
  // would only name the one that gave the bug its chance.
  STAGE_IS_CERTAIN = 1 << 2,
  SEEN_IN_MIR = 1 << 3,  // so the first stage that breaks it can be found
  ABOUT_VALUES = 1 << 4, // it says that something is wrong, but not what: the program has to tell bugs apart
  ABOUT_WAITS = 1 << 5,  // one missing wait may break several of these
  ABOUT_LANES = 1 << 6,  // a wrong mask breaks it, whatever the instructions compute
} RuleTrait;

typedef struct {
  const char *name;
  RuleFamily family;
  FindingKind kind;
  Severity severity;
  const char *stage; // that answers for it when no optional pass does, or NULL
  unsigned traits;
} RuleInfo;

extern const RuleInfo rule_table[RULE_UNKNOWN + 1];

static inline const char *rule_name(Rule rule) { return rule_table[rule].name; }
static inline bool rule_has(Rule rule, RuleTrait trait) { return rule_table[rule].traits & trait; }

Rule rule_named(const char *name);
