#include "backend/coverage.h"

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
  return pread(descriptor, &blocks, sizeof blocks, offsetof(CoverageHeader, blocks)) == sizeof blocks ? blocks : 0;
}
