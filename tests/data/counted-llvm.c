// Stands in for a libLLVM that was built with SanitizerCoverage: a few instrumented branches in front of the
// real library, which it is linked with.
#include <dlfcn.h>
#include <stddef.h>

void LLVMParseCommandLineOptions(int count, const char *const *words, const char *overview);

// The worker looks for the option parser in the library's own symbols, by the start of this name.
void parse_options(int count, const char *const *words) __asm__("_ZN4llvm2cl23ParseCommandLineOptionsEv");
void parse_options(int count, const char *const *words) { LLVMParseCommandLineOptions(count, words, ""); }

size_t LLVMGetBufferSize(void *buffer) {
  static volatile int last_kind;
  size_t size = ((size_t (*)(void *))dlsym(RTLD_NEXT, "LLVMGetBufferSize"))(buffer);
  if (size % 2 != last_kind) last_kind = 1;
  if (size % 3) last_kind = 0;
  return size;
}
