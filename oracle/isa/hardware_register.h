// The operand of s_getreg and s_setreg.
#pragma once

#include "oracle/isa/effects.h"

enum { HARDWARE_MODE = 1, HARDWARE_STATUS = 2, HARDWARE_TRAPSTS = 3, HARDWARE_STATE_PRIV = 4 };

typedef struct {
  uint64_t id; // its number; for a name whose number is not known here, something as unique
  unsigned offset, width;
} HardwareRegister;

// `operand` is "hwreg(...)" or a number, and may run on.
HardwareRegister hardware_register_decode(const char *operand);

// Of an s_getreg or s_setreg.
static inline HardwareRegister hardware_register_of(const Effects *effects) {
  const char *comma = str_after(effects->mnemonic, "s_getreg") ? strchr(effects->operands, ',') : NULL;
  return hardware_register_decode(comma ? comma + 1 : effects->operands);
}
