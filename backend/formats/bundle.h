// Offload bundles: the code objects for several GPUs that clang packs into a host library or a file of its
// own.
#pragma once

#include "backend/compiler.h"

typedef struct {
  const char *target; // such as "gfx90a:xnack+"
  unsigned bundle;    // from 1; a library has one for each source file
  const char *id;     // in the bundle
  bool is_compressed;
  Bytes contents; // the code object, or if it is compressed the whole bundle
} BundleEntry;

typedef VEC(BundleEntry) BundleEntries;

// Whether the file is a bundle, or an ELF file that may hold some.
bool bundle_may_be_in(Bytes file);

// The entries that are for AMD's GPUs, of which there is at least one. They point into the file.
bool bundle_list(Arena *arena, const CompilerInfo *llvm, Bytes file, BundleEntries *entries, Error *error);

bool bundle_extract(Arena *arena, const CompilerInfo *llvm, const BundleEntry *entry, Bytes *object,
                    Error *error);
