#include "oracle/common/memory.h"

#include "support/hash.h"

const char *space_name(AddressSpace space) {
  static const char *const names[] = {"flat", "global", "region", "local", "constant", "private", "constant"};
  return space < COUNT_OF(names) ? names[space] : "buffer";
}

static Page **table_slot(const Memory *memory, uint64_t start) {
  for (size_t at = hash_mix(start);; at++) {
    Page **slot = &memory->table[at & (memory->table_size - 1)];
    if (!*slot || (*slot)->start == start) return slot;
  }
}

Page *memory_find_page(const Memory *memory, uint64_t location) {
  return memory->table ? *table_slot(memory, location - location % PAGE_BYTES) : NULL;
}

// With `is_own`, the bytes count as set.
static void copy_from_regions(const FlatRegions *regions, Page *page, bool is_own) {
  FOR_EACH (region, *regions) {
    uint64_t offset = page->start - region->start;
    for (size_t at = 0; offset < region->size && at < PAGE_BYTES; at++)
      if (region->is_set[offset + at]) page->data[at] = region->data[offset + at], page->tag[at] = is_own;
  }
}

static Page *add_page(Memory *memory, uint64_t start) {
  if (memory->pages.count * 2 >= memory->table_size) {
    memory->table_size = MAX((size_t)256, memory->table_size * 4);
    memory->table = ARENA_NEW(memory->arena, Page *, memory->table_size);
    FOR_EACH (page, memory->pages) *table_slot(memory, (*page)->start) = *page;
  }
  Page *page = ARENA_NEW(memory->arena, Page, 1);
  page->start = start;
  const Page *below = memory->below ? memory_find_page(memory->below, start) : NULL;
  Rng junk = {hash_pair(memory->junk_seed, start)};
  for (size_t at = 0; at < PAGE_BYTES && !below && memory->junk_seed; at += sizeof(uint64_t))
    memcpy(page->data + at, &(uint64_t){rng_next(&junk)}, sizeof(uint64_t));
  if (below) memcpy(page->data, below->data, PAGE_BYTES);
  for (const Memory *layer = memory; layer && !below; layer = layer->below)
    if (layer->regions) copy_from_regions(layer->regions, page, layer == memory);
  VEC_PUSH(memory->arena, memory->pages, page);
  return *table_slot(memory, start) = page;
}

Page *memory_turn_to_page(Memory *memory, uint64_t start) {
  Page *page = memory_find_page(memory, start);
  return memory->recent = page ? page : add_page(memory, start);
}

void memory_read(Memory *memory, uint64_t location, void *bytes, size_t size) {
  for (size_t done = 0, part; done < size; done += part) {
    size_t at = (location + done) % PAGE_BYTES;
    part = MIN(size - done, PAGE_BYTES - at);
    memcpy((uint8_t *)bytes + done, memory_page(memory, location + done)->data + at, part);
  }
}

void memory_write(Memory *memory, uint64_t location, const void *bytes, size_t size, uint32_t note) {
  for (size_t done = 0; done < size;) {
    Page *page = memory_page(memory, location + done);
    for (size_t at = (location + done) % PAGE_BYTES; at < PAGE_BYTES && done < size; at++) {
      page->data[at] = ((const uint8_t *)bytes)[done++];
      page->tag[at] = 1;
      page->note[at] = note;
    }
  }
}
