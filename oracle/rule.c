#include "oracle/rule.h"

const char *const kind_names[KIND_COUNT] = {
#define NAME(constant, name) name,
    FINDING_KINDS(NAME)
#undef NAME
};
const char *const severity_names[SEVERITY_COUNT] = {"high", "medium", "low"};

const char *const family_names[FAMILY_COUNT] = {"failure", "chain",      "waits",       "hazards",
                                                "races",   "volatile",   "nontemporal", "memory model",
                                                "abi",     "wrong-code", "object"};

#define STAGE_WAITS "SI Insert Waitcnts"
#define STAGE_HAZARDS "Post RA hazard recognizer"
#define STAGE_MODEL "SI Memory Legalizer"
#define STAGE_MODEL_OR_WAITS STAGE_MODEL " or " STAGE_WAITS
#define STAGE_FRAMES "register allocation or frame lowering"
#define STAGE_PRINTER "AMDGPU Assembly Printer"

const RuleInfo rule_table[RULE_UNKNOWN + 1] = {
#define RULE(constant, name, family, kind, severity, stage, traits)                                          \
  {name, FAMILY_##family, KIND_##kind, SEVERITY_##severity, stage, traits},
#include "oracle/rules.def"
#undef RULE
    {.name = "unknown"},
};

Rule rule_named(const char *name) {
  Rule rule = 0;
  while (rule < RULE_UNKNOWN && !str_equal(rule_name(rule), name)) rule++;
  return rule;
}
