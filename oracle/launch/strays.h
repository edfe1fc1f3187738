// Marks the steps of the suspect's wave whose results are no value of the IR.
#pragma once

#include "oracle/launch/trial.h"

void strays_install(Trial *trial);
