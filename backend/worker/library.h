// The loaded libLLVM: its C API, its segments and its symbols.
#pragma once

#include "support/error.h"

// LLVM's handles are opaque, so the API is declared here and the build needs no LLVM headers.
#define LLVM_API(X)                                                                                          \
  X(void, InitializeAMDGPUTargetInfo, (void))                                                                \
  X(void, InitializeAMDGPUTarget, (void))                                                                    \
  X(void, InitializeAMDGPUTargetMC, (void))                                                                  \
  X(void, InitializeAMDGPUAsmPrinter, (void))                                                                \
  X(void, InitializeAMDGPUAsmParser, (void))                                                                 \
  X(void, EnablePrettyStackTrace, (void))                                                                    \
  X(void, InstallFatalErrorHandler, (void (*)(const char *)))                                                \
  X(void *, ContextCreate, (void))                                                                           \
  X(void, ContextDispose, (void *))                                                                          \
  X(void, ContextSetDiagnosticHandler, (void *, void (*)(void *, void *), void *))                           \
  X(char *, GetDiagInfoDescription, (void *))                                                                \
  X(int, GetDiagInfoSeverity, (void *))                                                                      \
  X(void *, CreateMemoryBufferWithMemoryRange, (const char *, size_t, const char *, int))                    \
  X(const char *, GetBufferStart, (void *))                                                                  \
  X(size_t, GetBufferSize, (void *))                                                                         \
  X(void, DisposeMemoryBuffer, (void *))                                                                     \
  X(void, DisposeMessage, (char *))                                                                          \
  X(int, ParseIRInContext, (void *, void *, void **, char **))                                               \
  X(int, VerifyModule, (void *, int, char **))                                                               \
  X(char *, PrintModuleToString, (void *))                                                                   \
  X(void, SetTarget, (void *, const char *))                                                                 \
  X(void, SetDataLayout, (void *, const char *))                                                             \
  X(int, GetTargetFromTriple, (const char *, void **, char **))                                              \
  X(void *, CreateTargetMachine, (void *, const char *, const char *, const char *, int, int, int))          \
  X(void, DisposeTargetMachine, (void *))                                                                    \
  X(void *, CreateTargetDataLayout, (void *))                                                                \
  X(char *, CopyStringRepOfTargetData, (void *))                                                             \
  X(unsigned, LookupIntrinsicID, (const char *, size_t))                                                     \
  X(void *, GetIntrinsicDeclaration, (void *, unsigned, void **, size_t))                                    \
  X(void *, GetModuleContext, (void *))                                                                      \
  X(void *, Int32TypeInContext, (void *))                                                                    \
  X(void *, VectorType, (void *, unsigned))                                                                  \
  X(void *, CreatePassBuilderOptions, (void))                                                                \
  X(void, PassBuilderOptionsSetLoopVectorization, (void *, int))                                             \
  X(void, PassBuilderOptionsSetSLPVectorization, (void *, int))                                              \
  X(void *, RunPasses, (void *, const char *, void *, void *))                                               \
  X(int, TargetMachineEmitToMemoryBuffer, (void *, void *, int, char **, void **))

typedef struct {
#define DECLARE(result, name, parameters) result(*name) parameters; // NOLINT(bugprone-macro-parentheses)
  LLVM_API(DECLARE)
#undef DECLARE
} LlvmApi;

typedef struct {
  const char *path;
  uint8_t *base;
  uint8_t *text; // the executable segment, in whole pages
  size_t text_size;
  const uint8_t *pristine_text; // the same bytes in the file, where no probe is
  const uint8_t *frame_index;   // .eh_frame_hdr, or NULL
} Library;

extern LlvmApi llvm;
extern Library library;

bool library_load(const char *path, char *version, size_t version_size, Error *error);

// The address of a function whose mangled name starts with `prefix`: parameter types differ by release.
void *library_find_function(const char *prefix);

// The demangled name of the function that holds `address`, for the caller to free; NULL when it has none.
char *library_function_name(const void *address);
