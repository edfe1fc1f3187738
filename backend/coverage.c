#include "backend/coverage.h"

#include "support/hash.h"
#include "support/text.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

int coverage_create(Error *error) {
  int descriptor = memfd_create("gcnfuzz-coverage", MFD_CLOEXEC);
  if (descriptor >= 0 && ftruncate(descriptor, COVERAGE_HEADER_SIZE) == 0) return descriptor;
  error_set(error, "cannot make the coverage map: %s", strerror(errno));
  if (descriptor >= 0) close(descriptor);
  return -1;
}

uint32_t coverage_blocks(int descriptor) {
  uint32_t blocks = 0;
  return pread(descriptor, &blocks, sizeof blocks, offsetof(CoverageCounts, blocks)) == sizeof blocks ? blocks
                                                                                                      : 0;
}

typedef struct {
  uint8_t *start, *planted, *text;
  size_t size, text_size;
} Mapping;

static Mapping map_whole(int descriptor) {
  CoverageCounts header = {0};
  if (pread(descriptor, &header, sizeof header, 0) != sizeof header || !header.text_size) return (Mapping){0};
  size_t size = coverage_text_offset(header.text_size) + header.text_size;
  uint8_t *start = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
  return start == MAP_FAILED ? (Mapping){0}
                             : (Mapping){start, start + COVERAGE_HEADER_SIZE, start + size - header.text_size,
                                         size, header.text_size};
}

BlockList coverage_since(Arena *arena, int descriptor, uint32_t count) {
  Mapping file = map_whole(descriptor);
  BlockList blocks = {0};
  if (!file.start) return blocks;
  const CoverageHeader *header = (const void *)file.start;
  for (uint32_t i = count; i < header->counts.blocks && i < COVERAGE_JOURNAL_SIZE; i++)
    VEC_PUSH(arena, blocks, header->journal[i]);
  munmap(file.start, file.size);
  return blocks;
}

void coverage_rewind(int descriptor, uint32_t count) {
  Mapping file = map_whole(descriptor);
  if (!file.start) return;
  CoverageHeader *header = (void *)file.start;
  for (uint32_t i = count; i < header->counts.blocks && i < COVERAGE_JOURNAL_SIZE; i++)
    file.text[header->journal[i]] = COVERAGE_PROBE;
  header->counts.blocks = count;
  munmap(file.start, file.size);
}

void coverage_forget(int descriptor, const uint32_t *blocks, uint32_t count) {
  Mapping file = map_whole(descriptor);
  if (!file.start) return;
  CoverageHeader *header = (void *)file.start;
  for (uint32_t i = 0; i < count; i++)
    if (blocks[i] < file.text_size) file.text[blocks[i]] = COVERAGE_PROBE, header->counts.blocks--;
  munmap(file.start, file.size);
}

// What is saved is the counts, one of these for each probe, and a checksum.
typedef struct __attribute__((packed)) {
  uint32_t offset;
  uint8_t byte;
} SavedProbe;

Bytes coverage_save(Arena *arena, int descriptor) {
  Mapping file = map_whole(descriptor);
  Text saved = {.arena = arena};
  text_add(&saved, "");
  // A library's own counters are not saved, and one byte is something that cannot be restored.
  if (!file.start) return (Bytes){saved.data, coverage_blocks(descriptor) != 0};
  text_add_bytes(&saved, (const char *)file.start, sizeof(CoverageCounts));
  for (size_t at = 0; at < file.text_size / 8; at++)
    for (unsigned bits = file.planted[at]; bits; bits &= bits - 1) {
      size_t offset = at * 8 + (size_t)__builtin_ctz(bits);
      text_add_bytes(&saved, (const char *)&(SavedProbe){(uint32_t)offset, file.text[offset]},
                     sizeof(SavedProbe));
    }
  munmap(file.start, file.size);
  text_add_bytes(&saved, (const char *)&(uint64_t){hash_bytes(saved.data, saved.length)}, sizeof(uint64_t));
  return (Bytes){saved.data, saved.length};
}

bool coverage_restore(int descriptor, Bytes saved) {
  Mapping file = map_whole(descriptor);
  if (!file.start) return !saved.size;
  size_t end = saved.size - sizeof(uint64_t);
  // These bytes become code, so a damaged file must not get this far.
  bool is_whole = saved.size >= sizeof(CoverageCounts) + sizeof(uint64_t) &&
                  !memcmp(saved.data + end, &(uint64_t){hash_bytes(saved.data, end)}, sizeof(uint64_t));
  for (size_t at = sizeof(CoverageCounts); is_whole && at + sizeof(SavedProbe) <= end;
       at += sizeof(SavedProbe)) {
    const SavedProbe *probe = (const void *)(saved.data + at);
    if (probe->offset >= file.text_size) continue;
    file.planted[probe->offset / 8] |= (uint8_t)(1 << probe->offset % 8);
    file.text[probe->offset] = probe->byte;
  }
  if (is_whole) memcpy(file.start, saved.data, sizeof(atomic_uint));
  munmap(file.start, file.size);
  return is_whole;
}
