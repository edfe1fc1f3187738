// Puts a broken row of the hazard tables into words.
#pragma once

#include "oracle/checks/code.h"
#include "oracle/isa/hazard.h"

// Consecutive statements on a path, which is linked from its end.
typedef struct HazardLeg {
  size_t first, end;
  const struct HazardLeg *before;
} HazardLeg;

// `path` has both instructions. `primer` is the position of the read that primed the register, or SIZE_MAX.
void hazard_report(const Code *code, const Hazard *row, const HazardPair *pair, const HazardLeg *path,
                   size_t primer);
