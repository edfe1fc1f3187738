// Which of GlobalISel's combiners prepared a failure to compile. They run whatever -opt-bisect-limit says,
// but their rules can be turned off. That is quick, even if the case is not reduced.
#pragma once

#include "triage/replay/specimen.h"

// The last one without whose rules the case compiles, or NULL.
const char *combiner_blame(Compiler *compiler, const Specimen *specimen);

bool combiner_is_named(const char *pass);

// The number of the rule at fault, in the combiner that `combiner_blame` gave. It holds for this LLVM alone.
unsigned combiner_guilty_rule(Compiler *compiler, const Specimen *specimen, const char *pass);
