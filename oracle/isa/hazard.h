// Hazards: pairs of instructions that the hardware does not keep apart by itself.
#pragma once

#include "oracle/isa/hazard_class.h"

// An instruction of one of `classes` and none of `except`, which has, if `places` is set, such an operand.
typedef struct {
  HazardClasses classes, except;
  unsigned purposes, places;
} HazardSide;

enum { HAZARD_MOST_VALUS = 16 };

// The first instruction of a row, a path from it, and the second instruction at the end of that.
typedef struct {
  const HazardInstr *first, *second;
  const RegisterUse *first_use, *second_use; // that overlap, if both sides have `places`
  unsigned found;                            // what the row counts, between them
  // Where a row counts VALU instructions: those, and how many of them came before the row's `via`.
  const HazardInstr *valus[HAZARD_MOST_VALUS];
  unsigned before_via;
  const HazardInstr *last_product; // the last MFMA between them, or NULL
} HazardPair;

// What must have happened to a scalar register for a write of it to be the first instruction of a row.
typedef enum {
  PRIMING_NONE,
  PRIMING_MASK_READ,      // a VALU read it as a lane mask, and it has not been written since
  PRIMING_LAST_MASK_READ, // ... nor has a VALU read another SGPR or a literal
  PRIMING_PAIR_READ,      // a VALU read it, or the other of its aligned pair, at any time
  PRIMING_COUNT
} HazardPriming;

typedef enum { ONLY_WAVE64 = 1, ONLY_XNACK = 2, ONLY_EARLY_FORWARDING = 4 } HazardCondition;

typedef struct {
  const char *name; // findings are keyed by it
  GpuSet gpus;
  const char *source;
  const char *what; // "A, and then B"
  // If both have `places`, they have to share a register.
  HazardSide first, second;
  // The wait states that are needed: one number, or one for each of 2, 4, 8 and 16 passes of the first
  // instruction. Without any, no distance is enough, and only the cure helps.
  uint8_t states, by_passes[4];
  bool counts_valus; // in place of wait states
  HazardSide via;    // has to come between them, if it is set
  // Any instruction of these classes, or one like `cured_by`, ends the hazard.
  HazardClasses cures;
  HazardSide cured_by;
  const char *cure; // in words
  HazardPriming priming;
  unsigned only; // HazardConditions
  // Whatever else has to hold, or NULL.
  bool (*holds)(const HazardPair *pair);
  const char *dispute; // why it is not certain that the hardware needs it, or NULL
} Hazard;

typedef struct {
  const Hazard *rows;
  size_t count;
} HazardTable;

extern const HazardTable hazards_of_gcn, hazards_of_matrices, hazards_of_rdna, hazards_of_cdna5;

static const HazardTable *const hazard_tables[] = {&hazards_of_gcn, &hazards_of_matrices, &hazards_of_rdna,
                                                   &hazards_of_cdna5};

#define FOR_HAZARDS(row)                                                                                     \
  FOR_ARRAY (row##_table, hazard_tables)                                                                     \
    for (const Hazard *row = (*row##_table)->rows; row < (*row##_table)->rows + (*row##_table)->count; row++)

enum { HAZARD_LASTS = 255 };

static inline unsigned hazard_states_needed(const Hazard *row, const HazardInstr *first) {
  static const uint8_t none[sizeof row->by_passes];
  if (memcmp(row->by_passes, none, sizeof none) != 0) return row->by_passes[__builtin_ctz(first->passes) - 1];
  return row->states ?: HAZARD_LASTS;
}

// Sources other than AMD's manuals.
#define BY_MESA "Mesa's README-ISA.md"
#define BY_LLVM "LLVM's GCNHazardRecognizer"
#define BY_NEW_LLVM BY_LLVM ", after release 22"
#define WITH_LLVM ", with the number from LLVM"

// For the tables' sides: `{IS(VALU), WRITES(IN_SGPR)}`.
#define WRITES(where) .purposes = AS_RESULT, .places = (where)
#define READS(where) .purposes = AS_INPUT, .places = (where)
#define READS_AS(how, where) .purposes = (how), .places = (where)
#define TOUCHES(where) .purposes = AS_INPUT | AS_RESULT, .places = (where)

// Whether the instruction has a use for one of `purposes` that shares a register with `other`.
static inline bool hazard_uses(const HazardInstr *instr, unsigned purposes, const RegisterUse *other) {
  FOR_USES (use, instr->effects)
    if (uses_overlap(use, other) && hazard_purpose(instr, use) & purposes) return true;
  return false;
}
