// An assembly listing: its instructions, symbols and kernel descriptors.
#pragma once

#include "support/map.h"

#define CODE_ADDRESS 0x300000000000ull

typedef struct {
  const char *text; // without indentation and comment; NULL marks the end of a function
  unsigned line;
  uint64_t address;            // true to size only where a relocation depends on it
  const struct Instr *decoded; // by the emulator, on first use
  const char *symbol;          // the label before it, unless that is a local one; or NULL
  bool is_inline_asm, follows_empty_asm;
} Statement;

typedef enum { REGISTER_COMPUTE_RESOURCES, REGISTER_PIXEL_INPUTS, REGISTER_COUNT } ConfigRegister;

// What the listing says of one entry point.
typedef struct {
  Map fields; // of .amdhsa_kernel or .amd_kernel_code_t, by name, as expression text
  const char *registers[REGISTER_COUNT]; // from .AMDGPU.config, as expression text, or NULL
} Descriptor;

// A piece of a table that the compiler has made.
typedef struct {
  uint64_t size;
  const char *value; // an expression, or NULL for zeros
} Datum;

typedef VEC(Datum) DataList;

typedef struct Listing {
  Arena *arena;
  VEC(Statement) statements;
  Map labels;            // name -> index of the next statement, plus one
  Map functions;         // the names that .type declares as such
  Map assignments;       // name -> the expression that .set gives it
  Map tables;            // name -> DataList
  Map descriptors;       // name -> Descriptor
  StringList directives; // the names of all, each once
  const char *metadata;  // the YAML of .amdgpu_metadata or .amdgpu_pal_metadata, or NULL
} Listing;

Listing *listing_parse(Arena *arena, const char *text);

// The statement that a label names, or NULL.
Statement *listing_find(const Listing *listing, const char *label, size_t length);

bool listing_declares_function(const Listing *listing, const char *symbol);

// The statement at an address, or NULL.
Statement *listing_at(const Listing *listing, uint64_t address);

// Gives the value of a symbol that the listing leaves to the linker or the loader. `variant` is what follows
// the name, such as "@rel32@lo"; `addend` has to be included in the value.
typedef bool SymbolResolver(void *context, const char *name, const char *variant, int64_t addend,
                            int64_t *value);

// Evaluates an assembler expression. Returns false when it is not understood. `resolver` may be NULL.
bool listing_evaluate(const Listing *listing, const char *expression, SymbolResolver *resolver, void *context,
                      int64_t *value);
