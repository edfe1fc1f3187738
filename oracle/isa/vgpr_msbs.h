// gfx1250's instructions name 256 of its 1024 VGPRs. s_set_vgpr_msb gives the upper bits of the numbers.
#pragma once

#include "oracle/isa/listing.h"

// Writes whole numbers into the statements' texts, so that nothing else need know of those bits. A jump whose
// two ends differ in them becomes an instruction that is not known.
void vgpr_msbs_apply(Listing *listing);
