// Sparse memory, and the one address map that the interpreter and the emulator share.
#pragma once

#include "support/arena.h"

// LLVM's numbers for AMDGPU's address spaces.
typedef enum {
  SPACE_FLAT = 0,
  SPACE_GLOBAL = 1,
  SPACE_REGION = 2,
  SPACE_LOCAL = 3,
  SPACE_CONSTANT = 4,
  SPACE_PRIVATE = 5,
  SPACE_CONSTANT_32 = 6,
  SPACE_FAT_BUFFER = 7,
  SPACE_BUFFER_RESOURCE = 8,
} AddressSpace;

// A location names one byte of any memory. It is the byte's flat address, except that a private location
// also holds the thread, since each thread has its own private memory.
#define LOCAL_APERTURE 0x1000000000000000ull
#define PRIVATE_APERTURE 0x2000000000000000ull

static inline uint64_t location_local(uint32_t address) { return LOCAL_APERTURE | address; }

static inline uint64_t location_private(unsigned thread, uint32_t address) {
  return PRIVATE_APERTURE | (uint64_t)thread << 32 | address;
}

static inline uint64_t location_flat(unsigned thread, uint64_t address) {
  return address >> 32 == PRIVATE_APERTURE >> 32 ? location_private(thread, (uint32_t)address) : address;
}

// SPACE_GLOBAL, SPACE_LOCAL or SPACE_PRIVATE.
static inline AddressSpace location_space(uint64_t location) {
  return location >> 32 == LOCAL_APERTURE >> 32     ? SPACE_LOCAL
         : location >> 48 == PRIVATE_APERTURE >> 48 ? SPACE_PRIVATE
                                                    : SPACE_GLOBAL;
}

const char *space_name(AddressSpace space);

enum { PAGE_BYTES = 64 };

typedef struct {
  uint64_t start;
  uint8_t data[PAGE_BYTES];
  uint8_t tag[PAGE_BYTES];   // 0 until the byte is set; other values are the owner's to define
  uint32_t note[PAGE_BYTES]; // likewise
} Page;

// The first byte from `at` on that has been set, or PAGE_BYTES. Most of a page usually has not.
static inline unsigned page_next_set(const Page *page, unsigned at) {
  while (at < PAGE_BYTES && !page->tag[at])
    at += at % 8 == 0 && !memcmp(page->tag + at, &(uint64_t){0}, 8) ? 8 : 1;
  return at;
}

// Contents that are too large to keep in pages. It starts and ends where pages do.
typedef struct {
  uint64_t start, size;
  uint8_t *data, *is_set;
} FlatRegion;

typedef VEC(FlatRegion) FlatRegions;

typedef struct Memory {
  Arena *arena;
  const struct Memory *below; // shows through wherever this memory has not been written; may be NULL
  uint64_t junk_seed;         // decides what bytes hold that nobody has set; 0 means zero
  const FlatRegions *regions; // that its pages start as; may be NULL
  VEC(Page *) pages;
  Page **table, *recent;
  size_t table_size;
} Memory;

// The page that holds `location`, made on first use.
Page *memory_turn_to_page(Memory *memory, uint64_t start);

static inline Page *memory_page(Memory *memory, uint64_t location) {
  uint64_t start = location - location % PAGE_BYTES;
  return memory->recent && memory->recent->start == start ? memory->recent
                                                          : memory_turn_to_page(memory, start);
}

Page *memory_find_page(const Memory *memory, uint64_t location);

void memory_read(Memory *memory, uint64_t location, void *bytes, size_t size);

// Sets each byte's tag to 1 and its note to `note`.
void memory_write(Memory *memory, uint64_t location, const void *bytes, size_t size, uint32_t note);
