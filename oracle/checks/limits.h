// Without a run: the registers that a kernel's code names, against those that its descriptor asks for.
#pragma once

#include "oracle/checks/code.h"

void limits_check(const Code *code);
