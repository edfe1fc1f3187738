// The bytes of the interpreter's memory: what each is known to hold, and which threads have touched it.
#pragma once

#include "oracle/interp/machine.h"

typedef struct {
  uint8_t *data, *tags;
} ByteString;

enum { SMALL_STRING = 256 };

// `room` holds twice SMALL_STRING bytes.
static inline ByteString bytes_new(Machine *machine, uint8_t *room, uint64_t size) {
  uint8_t *bytes = size <= SMALL_STRING ? memset(room, 0, 2 * size) : arena_alloc(machine->arena, 2 * size);
  return (ByteString){bytes, bytes + size};
}

// Gives input memory its first contents: `type`'s kind of value, or with no type raw bytes.
void bytes_invent(Machine *machine, const Access *access, uint64_t location, uint64_t size,
                  const IrType *type);

// Each returns false when the run has stopped.
bool bytes_read(Machine *machine, const Access *access, uint64_t location, uint64_t size, ByteString into);
bool bytes_write(Machine *machine, const Access *access, uint64_t location, uint64_t size, ByteString from);

// Whether nothing but updates with `operation` has touched the bytes in this epoch. If so, gives their value.
bool bytes_can_combine(Machine *machine, uint64_t location, uint64_t size, AtomicOperation operation,
                       Cell *old);
void bytes_combine(Machine *machine, const Thread *thread, uint64_t location, uint64_t size,
                   AtomicOperation operation, Cell updated);

// Orders all accesses so far before those to come: for all threads, or in local memory for one wave's.
void bytes_start_epoch(Machine *machine, SharedMemory memory);
void bytes_settle_wave(Machine *machine, unsigned wave);
