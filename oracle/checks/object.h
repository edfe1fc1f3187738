// The object file against the listing. The listing is what gets emulated, but the object is what users run.
#pragma once

#include "backend/compiler.h"
#include "oracle/ir/ir.h"
#include "oracle/verdict.h"

// Compiles the case to an object, assembles `listing`, and compares their code and kernel descriptors.
void object_check(Verdict *verdict, Compiler *compiler, const Case *subject, const IrModule *module,
                  const char *listing, double seconds);
