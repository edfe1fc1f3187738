// The limits on one instruction's operands, which the hardware does not check.
#pragma once

#include "oracle/checks/code.h"

void operands_check(const Code *code);
