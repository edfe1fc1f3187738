#include "oracle/checks/operands.h"

typedef struct {
  const Code *code;
  const Effects *effects;
} Subject;

typedef struct {
  const char *name;
  GpuSet gpus;
  unsigned traits; // that an instruction has to have
  const char *source, *what;
  bool (*is_broken)(Subject subject);
  const char *dispute; // as in a Hazard
  bool is_for_memory_too;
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

static bool is_long_shift(const Effects *effects) {
  return str_in_list(effects->mnemonic, "v_lshlrev_b64 v_lshrrev_b64 v_ashrrev_i64");
}

static bool shifts_two_scalars(Subject subject) {
  return has_two_scalars(subject) && is_long_shift(subject.effects);
}

static bool has_two_literals(Subject subject) { return subject.effects->literal_count > 1; }

// The lower 32 lanes run first, and write the lower register of a mask.
static bool overwrites_constant(Subject subject) {
  if (subject.code->target.wave_size != 64) return false;
  FOR_USES (result, subject.effects)
    if (use_writes(result) && !use_is_vector(result) && result->count == 2)
      FOR_USES (use, subject.effects)
        if (use->role == ROLE_SOURCE && !use->is_unseen && use->first == result->first) return true;
  return false;
}

// ---- Vector registers ---------------------------------------------------------------------------------

static bool has_odd_tuple(Subject subject) {
  FOR_USES (use, subject.effects)
    if (use_is_vector(use) && use->first % 2 &&
        (use->count > 1 || str_after(subject.effects->mnemonic, "ds_gws_")))
      return !str_in_list(
          subject.effects->mnemonic,
          "ds_read_b96_tr_b6 ds_load_tr6_b96 global_load_tr6_b96"); // the manuals exempt these
  return false;
}

// LLVM takes an undefined source from v0, and the undefined upper half of an addend from anywhere.
static bool may_be_undefined(const RegisterUse *source, const RegisterUse *result) {
  return source->first == REG_VECTORS || (source->count == 2 && source->first < result->first);
}

// Whether the result shares a VGPR with the source at one of some positions, a bit each.
static bool result_overlaps(const Effects *effects, unsigned positions, bool may_be_same) {
  FOR_USES (result, effects)
    if (use_writes(result) && use_is_vector(result))
      FOR_USES (use, effects)
        if (use->role == ROLE_SOURCE && positions >> use->position & 1 && uses_overlap(result, use) &&
            !may_be_undefined(use, result) && !(may_be_same && use->first == result->first))
          return true;
  return false;
}

enum { ANY_SOURCE = 0x1e, FACTORS = 0x6, ACCUMULATOR = 0x8 };

static bool sad_overlaps(Subject subject) {
  const char *name = subject.effects->mnemonic;
  return (str_after(name, "v_qsad_") || str_after(name, "v_mqsad_")) &&
         result_overlaps(subject.effects, ANY_SOURCE, false);
}

static bool mad_overlaps(Subject subject) {
  const char *name = subject.effects->mnemonic;
  return (str_equal(name, "v_mad_u64_u32") || str_equal(name, "v_mad_i64_i32")) &&
         gpu_has_quirk(subject.code->target.cpu, QUIRK_EARLY_FORWARDING) &&
         result_overlaps(subject.effects, ANY_SOURCE, false);
}

static bool product_overlaps_factor(Subject subject) {
  return result_overlaps(subject.effects, FACTORS, false);
}

// A small result is written only when all has been read.
static bool product_overlaps_accumulator(Subject subject) {
  const RegisterUse *result = subject.effects->uses;
  return subject.effects->use_count && use_writes(result) && result->count > 4 &&
         result_overlaps(subject.effects, ACCUMULATOR, true);
}

static bool shifts_by_last_vgpr(Subject subject) {
  enum { GRANULE = 8 };
  FOR_USES (use, subject.effects) {
    if (use->position != 1 || !use_is_vector(use) || (use->first + 1) % GRANULE ||
        !is_long_shift(subject.effects))
      continue;
    return descriptor_field(subject.code->flow->listing, subject.code->function->name, FIELD_VGPRS) ==
           use->first + 1 - REG_VECTORS;
  }
  return false;
}

// ---- VOPD pairs ---------------------------------------------------------------------------------------

// A longer encoding frees a pair's destinations and third sources, and the listing does not tell which it
// has.
enum { GPU_LONG_PAIRS = GPUS_FROM(GFX1250) };

enum { PORT_NONE = -1, PORT_LAST = 2, BANKS = 4 };

// Each bank of VGPRs has one read port for each of the three sources.
static int port_of(Subject subject, const RegisterUse *use) {
  if (!use_is_vector(use) || use_writes(use)) return PORT_NONE;
  bool are_moves = str_equal(subject.effects->mnemonic, "v_mov_b32") &&
                   subject.effects->second_definition == subject.effects->definition;
  if (use->role == ROLE_KEPT ||
      (are_moves && use->is_second && target_has(&subject.code->target, GPU_PAIRS_SHARE_SOURCES)))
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
    if (x->first == y->first && target_has(&subject.code->target, GPU_PAIRS_SHARE_SOURCES)) continue;
    if ((x->first - y->first) %
            (port == PORT_LAST && !target_has(&subject.code->target, GPU_LONG_PAIRS) ? 2 : BANKS) ==
        0)
      return true;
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

static bool is_wave64(Subject subject) { return subject.code->target.wave_size == 64; }

#define SOURCES "RDNA 3 manual, 7.2.2.3"
#define TABLES "LLVM's instruction tables"
#define PAIRS "RDNA 3 manual, 7.6; RDNA 4 manual, 7.8"

// clang-format off
static const Limit limits[] = {
    {"one-scalar", GPUS_ALL & ~GPU_TWO_SCALAR_SOURCES, 0, "Vega manual, 6.2.1", "a VALU instruction reads more than one SGPR or literal", has_two_scalars},
    {"two-scalars", GPU_TWO_SCALAR_SOURCES, 0, SOURCES, "a VALU instruction reads more than two SGPRs or literals", has_three_scalars},
    {"shift-scalars", GPU_TWO_SCALAR_SOURCES, 0, SOURCES, "a 64-bit shift reads more than one SGPR or literal", shifts_two_scalars},
    {"one-literal", GPU_TWO_SCALAR_SOURCES, TRAIT_LITERAL, SOURCES, "a VALU instruction has more than one literal", has_two_literals},
    {"wave64-constant", GPU_WAVE32, 0, "RDNA 3 manual, 7.2.3.2", "the first half of a wave64 overwrites an SGPR that its second half still has to read",
     overwrites_constant, "Mesa avoids such instructions, but every LLVM writes them"},
    {"even-vgprs", GPU_EVEN_TUPLES, 0, "CDNA 2 manual, 3.6.4", "an operand of several VGPRs starts at an odd one", has_odd_tuple, .is_for_memory_too = true},
    {"sad-overlap", GPUS_ALL, 0, TABLES, "a sum of distances overwrites one of its sources", sad_overlaps},
    {"mad-overlap", GPUS_ONLY(GFX11), 0, TABLES, "a 64-bit multiply-add overwrites one of its sources", mad_overlaps},
    {"wmma-overlap", GPUS_FROM(GFX11), TRAIT_MATRIX, "RDNA 3 manual, 7.9", "a WMMA overwrites a matrix that it multiplies", product_overlaps_factor},
    {"mfma-overlap", GPU_AGPRS, TRAIT_MATRIX, TABLES, "an MFMA's result overlaps a part of its accumulator", product_overlaps_accumulator},
    {"shift-last-vgpr", GPUS_ONLY(GFX90A), 0, "LLVM's GCNHazardRecognizer", "a 64-bit shift takes its amount from the wave's last VGPR", shifts_by_last_vgpr},
    {"pair-banks", GPUS_FROM(GFX11), TRAIT_DUAL, PAIRS, "both halves of a VOPD pair read one bank of VGPRs through one port", shares_port},
    {"pair-results", GPUS(GFX11, GFX12), TRAIT_DUAL, PAIRS, "a VOPD pair's destinations are both even or both odd", results_have_one_parity},
    {"pair-order", GPUS_FROM(GFX12), TRAIT_DUAL, "RDNA 4 manual, 7.8; LLVM's pull request 191264", "the halves of a VOPD pair take turns, and the first overwrites a source of the second", second_reads_first},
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
      if ((effects->pipe != PIPE_VECTOR_ALU && !limit->is_for_memory_too) ||
          limit->traits & ~effects->traits || !limit->is_broken((Subject){code, effects}))
        continue;
      report(code, limit, at);
      break;
    }
  }
}
