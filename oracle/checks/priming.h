// Some hazards take three instructions: a VALU's read primes a scalar register, and only then does a write of
// it race with the next read.
#pragma once

#include "oracle/checks/code.h"
#include "oracle/isa/hazard.h"

// `instrs` are the function's. Gives for each of them the registers that are primed when it writes, a bit
// each.
const u128 *priming_find(const Code *code, const HazardInstr *instrs, HazardPriming priming);

// The position of a read that primes `reg` for the instruction at `position`. SIZE_MAX if there is none in
// the function, and it is a caller or a callee that may have read it.
size_t priming_witness(const Code *code, const HazardInstr *instrs, HazardPriming priming, size_t position,
                       unsigned reg);
