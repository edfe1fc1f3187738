// The checks that need no run: they follow every path of the verdict's listing.
#pragma once

#include "backend/config.h"
#include "oracle/ir/ir.h"
#include "oracle/verdict.h"

typedef struct {
  const Config *config;
  int release;            // of the LLVM that wrote the listing, or 0
  const IrModule *module; // or NULL
  const char *function;   // the only one to check, or NULL for all
  bool has_narrow_flats;  // some flat instructions are known to reach one kind of memory only
} StaticSubject;

// Revises the verdicts of the functions that have one, and without IR gives each function one.
void static_check(Verdict *verdict, const StaticSubject *subject);
