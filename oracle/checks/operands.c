#include "oracle/checks/operands.h"

typedef struct {
  const Target *target;
  const Effects *effects;
} Subject;

typedef struct {
  const char *name;
  GpuSet gpus;
  unsigned traits; // that an instruction has to have
  const char *source, *what;
  bool (*is_broken)(Subject subject);
  const char *dispute; // as in a Hazard
} Limit;

// ---- Scalar sources -----------------------------------------------------------------------------------

// EXEC and M0 take a path of their own where no operand names them.
static bool is_scalar_value(const RegisterUse *use) {
  return !use_is_vector(use) && !use_writes(use) && (!use->is_unseen || use->role == ROLE_MASK);
}

static unsigned scalar_values(const Effects *effects) {
  unsigned count = effects->literal_count;
  FOR_USES (use, effects) {
    bool is_new = is_scalar_value(use) && !(use->role == ROLE_LANE_SELECT && use->first == REG_M0);
    for (const RegisterUse *earlier = effects->uses; is_new && earlier < use; earlier++)
      is_new = !is_scalar_value(earlier) || earlier->first != use->first;
    count += is_new;
  }
  return count;
}

static bool has_two_scalars(Subject subject) { return scalar_values(subject.effects) > 1; }

static bool has_three_scalars(Subject subject) { return scalar_values(subject.effects) > 2; }

static bool shifts_two_scalars(Subject subject) {
  return has_two_scalars(subject) &&
         str_in_list(subject.effects->mnemonic, "v_lshlrev_b64 v_lshrrev_b64 v_ashrrev_i64");
}

static bool has_two_literals(Subject subject) { return subject.effects->literal_count > 1; }

// The lower 32 lanes run first, and write the lower register of a mask.
static bool overwrites_constant(Subject subject) {
  if (subject.target->wave_size != 64) return false;
  FOR_USES (result, subject.effects)
    if (use_writes(result) && !use_is_vector(result) && result->count == 2)
      FOR_USES (use, subject.effects)
        if (use->role == ROLE_SOURCE && !use->is_unseen && use->first == result->first) return true;
  return false;
}

// ---- VOPD pairs ---------------------------------------------------------------------------------------

enum { PORT_NONE = -1, PORT_LAST = 2, BANKS = 4 };

// Each bank of VGPRs has one read port for each of the three sources.
static int port_of(Subject subject, const RegisterUse *use) {
  if (!use_is_vector(use) || use_writes(use)) return PORT_NONE;
  bool are_moves = str_equal(subject.effects->mnemonic, "v_mov_b32") &&
                   subject.effects->second_definition == subject.effects->definition;
  if (use->role == ROLE_KEPT ||
      (are_moves && use->is_second && target_has(subject.target, GPU_PAIRS_SHARE_SOURCES)))
    return PORT_LAST;
  return use->position - 1;
}

// Visits each use `x` of a pair's first half with each use `y` of its second.
#define FOR_BOTH_HALVES(x, y, effects)                                                                       \
  FOR_USES (x, effects)                                                                                      \
    FOR_USES (y, effects)                                                                                    \
      if (!(x)->is_second && (y)->is_second && use_is_vector(x) && use_is_vector(y))

static bool shares_port(Subject subject) {
  FOR_BOTH_HALVES (x, y, subject.effects) {
    int port = port_of(subject, x);
    if (port == PORT_NONE || port != port_of(subject, y)) continue;
    if (x->first == y->first && target_has(subject.target, GPU_PAIRS_SHARE_SOURCES)) continue;
    if ((x->first - y->first) % (port == PORT_LAST ? 2 : BANKS) == 0) return true;
  }
  return false;
}

static bool results_have_one_parity(Subject subject) {
  FOR_BOTH_HALVES (x, y, subject.effects)
    if (use_writes(x) && use_writes(y) && (x->first - y->first) % 2 == 0) return true;
  return false;
}

// The halves run one after the other only if they have to share a port. The RDNA 4 manual forbids more, but
// the CDNA 5 manual (7.8) and LLVM's pull request 191264 say that this is what matters.
static bool second_reads_first(Subject subject) {
  bool overwrites = false, takes_turns = false;
  FOR_BOTH_HALVES (x, y, subject.effects) {
    overwrites |= use_writes(x) && !use_writes(y) && uses_overlap(x, y);
    takes_turns |= !use_writes(x) && x->first == y->first && port_of(subject, x) == port_of(subject, y);
  }
  return overwrites && takes_turns;
}

static bool is_wave64(Subject subject) { return subject.target->wave_size == 64; }

#define SOURCES "RDNA 3 manual, 7.2.2.3"
#define PAIRS "RDNA 3 manual, 7.6; RDNA 4 manual, 7.8"

// clang-format off
static const Limit limits[] = {
    {"one-scalar", GPUS_ALL & ~GPU_TWO_SCALAR_SOURCES, 0, "Vega manual, 6.2.1", "a VALU instruction reads more than one SGPR or literal", has_two_scalars},
    {"two-scalars", GPU_TWO_SCALAR_SOURCES, 0, SOURCES, "a VALU instruction reads more than two SGPRs or literals", has_three_scalars},
    {"shift-scalars", GPU_TWO_SCALAR_SOURCES, 0, SOURCES, "a 64-bit shift reads more than one SGPR or literal", shifts_two_scalars},
    {"one-literal", GPU_TWO_SCALAR_SOURCES, TRAIT_LITERAL, SOURCES, "a VALU instruction has more than one literal", has_two_literals},
    {"wave64-constant", GPU_WAVE32, 0, "RDNA 3 manual, 7.2.3.2", "the first half of a wave64 overwrites an SGPR that its second half still has to read",
     overwrites_constant, "every LLVM writes such instructions"},
    {"pair-banks", GPUS_FROM(GFX11), TRAIT_DUAL, PAIRS, "both halves of a VOPD pair read one bank of VGPRs through one port", shares_port},
    {"pair-results", GPUS_FROM(GFX11), TRAIT_DUAL, PAIRS, "a VOPD pair's destinations are both even or both odd", results_have_one_parity},
    {"pair-order", GPUS_ONLY(GFX12), TRAIT_DUAL, "RDNA 4 manual, 7.8", "the halves of a VOPD pair take turns, and the first overwrites a source of the second", second_reads_first},
    {"pair-wave64", GPUS_FROM(GFX11), TRAIT_DUAL, PAIRS, "a VOPD pair in a wave64", is_wave64},
};
// clang-format on

static void report(const Code *code, const Limit *limit, size_t at) {
  Arena *arena = code->verdict->arena;
  Finding *finding = code_report(code, RULE_OPERAND_LIMIT, limit->what);
  finding->detail = limit->name;
  finding->explanation = arena_printf(arena, "Limit %s (source: %s).", limit->name, limit->source);
  code_blame(code, finding, at);
  if (!limit->dispute) return;
  finding->severity = SEVERITY_LOW;
  finding->explanation =
      arena_printf(arena, "%s It is not certain: %s.", finding->explanation, limit->dispute);
}

void operands_check(const Code *code) {
  FOR_ARRAY (limit, limits) {
    for (size_t at = code->function->first;
         at < code->function->end && target_has(&code->target, limit->gpus); at++) {
      const Effects *effects = code->effects[at];
      if (effects->pipe != PIPE_VECTOR_ALU || limit->traits & ~effects->traits ||
          !limit->is_broken((Subject){&code->target, effects}))
        continue;
      report(code, limit, at);
      break;
    }
  }
}
