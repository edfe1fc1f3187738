#include "backend/worker/sancov.h"

#include "backend/coverage.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>

enum { MAX_REGIONS = 256 };

// Counters are bytes, and guards are words that we use as counters. Either way one that is not zero has run.
static struct {
  uint8_t *start, *end;
} regions[MAX_REGIONS];
static size_t region_count;
static CoverageHeader *coverage;

static void add_region(void *start, void *end) {
  if (region_count == MAX_REGIONS || (region_count && regions[region_count - 1].start == start)) return;
  regions[region_count].start = start;
  regions[region_count++].end = end;
}

// What instrumented code calls. The library finds these in this program as it is loaded.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-non-const-parameter)
void __sanitizer_cov_8bit_counters_init(uint8_t *start, uint8_t *end) { add_region(start, end); }
void __sanitizer_cov_bool_flag_init(bool *start, bool *end) { add_region(start, end); }
void __sanitizer_cov_trace_pc_guard_init(uint32_t *start, uint32_t *end) { add_region(start, end); }
void __sanitizer_cov_trace_pc_guard(uint32_t *guard) { *guard = 1; }

// -fsanitize=fuzzer-no-link also reports these, which we have no use for.
_Thread_local uintptr_t __sancov_lowest_stack;
#define IGNORED(name)                                                                                        \
  void __sanitizer_cov_##name(void) {}
#define IGNORED_SIZES(name) IGNORED(name##1) IGNORED(name##2) IGNORED(name##4) IGNORED(name##8)
// clang-format off
IGNORED(pcs_init) IGNORED(trace_pc_indir) IGNORED(trace_switch) IGNORED(trace_gep)
IGNORED_SIZES(trace_cmp) IGNORED_SIZES(trace_const_cmp) IGNORED_SIZES(trace_div)
// NOLINTEND(bugprone-reserved-identifier, readability-non-const-parameter)

bool sancov_is_present(void) { return region_count; }
// clang-format on

bool sancov_install(int coverage_file, Error *problem) {
  size_t size = COVERAGE_HEADER_SIZE;
  for (size_t i = 0; i < region_count; i++) size += (size_t)(regions[i].end - regions[i].start) / 8 + 1;
  errno = posix_fallocate(coverage_file, 0, (off_t)size);
  void *mapped = errno ? MAP_FAILED : mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, coverage_file, 0);
  if (mapped == MAP_FAILED) return FAIL(problem, "the map cannot be shared: %s", strerror(errno));
  coverage = mapped;
  return true;
}

uint32_t sancov_count_new(void) {
  uint32_t count = 0;
  atomic_uchar *seen = coverage ? (atomic_uchar *)coverage + COVERAGE_HEADER_SIZE : NULL;
  for (size_t i = 0; seen && i < region_count; i++) {
    size_t size = (size_t)(regions[i].end - regions[i].start);
    for (size_t at = 0; at < size; at++) {
      // Nearly all are zero, so they are skipped a word at a time.
      while (at + 8 < size && !memcmp(regions[i].start + at, &(uint64_t){0}, 8)) at += 8;
      unsigned char bit = (unsigned char)(1 << at % 8);
      count += regions[i].start[at] && !(seen[at / 8] & bit) && !(atomic_fetch_or(&seen[at / 8], bit) & bit);
    }
    seen += size / 8 + 1;
  }
  if (coverage) coverage->counts.blocks += count;
  return count;
}
