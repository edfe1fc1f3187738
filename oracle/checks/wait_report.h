// The finding for a wait that is missing on some path.
#pragma once

#include "oracle/checks/witness.h"

Severity wait_severity(Clash clash);

void wait_report(const WaitModel *model, const Witness *witness);
