// What the files that execute memory instructions share. An access is located, issued and then carried out.
#pragma once

#include "oracle/common/buffer.h"
#include "oracle/emu/wave.h"

// The operands of a vector memory instruction by their roles, whose order differs by path.
typedef struct {
  const Operand *result, *address, *data, *base;
} Roles;

// Where each lane's access, or a piece of it, goes. A lane that is missing from `lanes` is out of range: it
// stores nothing, and loads zero.
typedef struct {
  uint64_t locations[MAX_WAVE_SIZE];
  uint64_t lanes;
} Piece;

enum { MAX_DATA_DWORDS = 4 };

// Most accesses are one piece. The pieces have the same size, and their data lies one after the other.
typedef struct {
  Piece pieces[MAX_DATA_DWORDS];
  unsigned count, size;
} Targets;

typedef struct {
  uint32_t lanes[MAX_WAVE_SIZE][MAX_DATA_DWORDS];
} Data;

// The `bits` bits of a lane's data from bit `start` on.
static inline uint32_t data_element(const uint32_t *dwords, unsigned start, unsigned bits) {
  uint64_t pair = dwords[start / 32] | (start % 32 + bits > 32 ? (uint64_t)dwords[start / 32 + 1] << 32 : 0);
  return (uint32_t)(pair >> start % 32 & mask64(bits));
}

// Its place has to be clear.
static inline void data_add_element(uint32_t *dwords, unsigned start, uint32_t value) {
  uint64_t pair = (uint64_t)value << start % 32;
  dwords[start / 32] |= (uint32_t)pair;
  if (pair >> 32) dwords[start / 32 + 1] |= (uint32_t)(pair >> 32);
}

static inline const MemoryForm *form_of(const Instr *instr) { return &instr->definition->memory; }

static inline unsigned memory_thread(const Wave *wave, uint64_t lane) {
  return wave->index * wave->size + (unsigned)lane;
}

static inline uint32_t form_extend(const MemoryForm *form, uint32_t value) {
  return form->is_signed ? (uint32_t)sext64(value, 8 * form->size) : value;
}

// One of an instruction's own modifiers: a number, or a list such as [1,0,1] as bits. 0 if it is absent.
unsigned modifier_number(const Instr *instr, const char *name);

// ---- memory_address.c ----

Roles memory_roles(const Instr *instr);
void memory_read_words(Wave *wave, const Operand *operand, unsigned count, uint32_t *words);
BufferResource memory_read_resource(Wave *wave, const Operand *operand);

// For an access of `size` bytes by `lanes`.
void memory_locate(Wave *wave, const Instr *instr, uint64_t lanes, unsigned size, Targets *targets);

// ---- memory_ops.c ----

bool memory_returns_data(const Instr *instr);
void memory_record(Wave *wave, MemoryEvent *event, uint64_t lane, uint64_t location, unsigned size);
void memory_store(Wave *wave, uint64_t lane, uint64_t location, const void *bytes, unsigned size);

// Reads `dwords` registers, from the operand's `first`, into each lane's data from `at` on.
void memory_read_data(Wave *wave, const Operand *operand, unsigned first, unsigned dwords, unsigned at,
                      Data *data);

// Starts the instruction's event, and loads, stores or updates. What it loads replaces `data`.
MemoryEvent *memory_transfer(Wave *wave, const Instr *instr, const Targets *targets, Data *data);

// Writes the first `dwords` of each lane's data, and after them the status that tfe asks for.
void memory_write_data(Wave *wave, const Instr *instr, unsigned dwords, MemoryEvent *event, const Data *data);

// ---- memory_special.c ----

// The bits from one channel to the next in the data operand, for channels of `width` bits.
unsigned memory_channel_spacing(const Wave *wave, const Instr *instr, unsigned channels, unsigned width);
