// Pointers and addresses. Buffers are divided so that lanes rarely race, even where pointers alias: a part
// that all only read, a slot for each lane, and a part that all only write.
#pragma once

#include "fuzz/gen/builder.h"

typedef struct {
  const char *name;
  AddressSpace space;
  unsigned alignment;
  bool is_uniform;
  bool is_read_only; // so it holds input, and nothing that the program left open
} Address;

typedef enum {
  PLACE_READ_ONLY,
  PLACE_LANE_SLOT,
  PLACE_GATHERED,
  PLACE_COMMON,
  PLACE_FAR,
  PLACE_BY_LANE
} Place;

enum { POINTER_LOCAL = 12 }; // a byte that names a pointer to local memory

// The pointer that `byte` names, made in the entry block on first use.
const Pointer *pointer_numbered(Builder *builder, uint8_t byte, bool is_written);

// One into that space, if the function can have one.
const Pointer *pointer_into(Builder *builder, AddressSpace space);

// The most that one access through a pointer may cover.
static inline unsigned pointer_extent(const Pointer *pointer) {
  return pointer->reach <= REACH_OWN ? 128 : SLOT_SIZE;
}

// An address with room for `size` bytes, as the record describes it.
Address address_in(Builder *builder, const Pointer *pointer, Place place, unsigned size, unsigned alignment);

// The slot of lane `lane`.
Address address_of_slot(Builder *builder, const Pointer *pointer, Value lane);
Address address_plus(Builder *builder, Address address, int64_t offset);

Address address_indexed(Builder *builder, Address address, unsigned stride, Value index);

// The start of a buffer that is only read, or of one that is only written. Unless the address is uniform,
// each lane has one of its own, of 64 KiB.
Address address_of_tiles(Builder *builder, bool is_written);

// A new place among the function's inputs or outputs.
Address address_of_input(Builder *builder, Type type, bool is_uniform);
Address address_of_output(Builder *builder, Type type);

// The address as an operand of an access to `type`.
const char *address_operand(Builder *builder, Address address, const char *type);

// A type's size, rounded up to a power of two.
unsigned padded_size(Type type);

// `flavour` is "" or "volatile ", and `suffix` is metadata.
Value emit_load(Builder *builder, Type type, Address address, const char *flavour, const char *suffix);
void emit_store(Builder *builder, Value value, Address address, const char *flavour, const char *suffix);
