// What to compile, and what came of it.
#pragma once

#include "backend/case.h"

typedef enum {
  PRODUCT_LISTING,
  PRODUCT_OBJECT,
  PRODUCT_IR, // the module as LLVM prints it, verified but not compiled; bitcode keeps its own triple
  PRODUCT_OPTIMIZED_IR, // the same after the pipeline default<O3>
  // A declaration of each of the target's intrinsics, and of those that the text names in its one comment.
  // Needs a libLLVM.
  PRODUCT_INTRINSICS,
} Product;

// There, an overloaded type is a vector whose length is OVERLOAD_MARK + OVERLOAD_SLOTS * its kind + its
// number.
enum { OVERLOAD_MARK = 100, OVERLOAD_SLOTS = 10 };
typedef enum {
  OVERLOAD_ANY,
  OVERLOAD_INTEGER,
  OVERLOAD_FLOAT,
  OVERLOAD_VECTOR,
  OVERLOAD_POINTER,
  OVERLOAD_KINDS
} OverloadKind;

typedef struct {
  Product product;
  bool capture_dags;
  bool fresh;     // in a process that has compiled nothing else, as llc would
  double seconds; // of CPU time; 0 means the default
} CompileOptions;

typedef enum {
  COMPILE_OK,
  COMPILE_REJECTED, // the input or the configuration is at fault, not the backend
  COMPILE_FAILED,   // LLVM crashed or gave up; the log says how
  COMPILE_TIMED_OUT,
  COMPILE_BROKEN,   // our own machinery failed, this time
  COMPILE_UNUSABLE, // the compiler cannot compile anything
} CompileStatus;

typedef struct {
  CompileStatus status;
  int signal; // that ended the compiler, or 0
  const char *output;
  size_t output_size;
  const char *log;  // LLVM's standard error, in llc's format
  const char *dags; // SelectionDAG dumps, each after a DAG_HEADER line
  uint32_t new_blocks;
  bool prints_no_code; // it was rejected for that alone, after all its passes had run
} Compilation;

// Followed by the combine level: 0 is the DAG as it was built.
#define DAG_HEADER "=== combine level "

enum { COMPILE_DEFAULT_SECONDS = 10 };
#define COMPILE_MEMORY_LIMIT ((size_t)3 << 30)
