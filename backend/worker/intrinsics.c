// The C API declares an intrinsic only for given types, and does not say which it takes. Two functions of the
// C++ API do.
#include "backend/worker/intrinsics.h"

#include "backend/compilation.h"
#include "backend/worker/library.h"
#include "support/text.h"

// LLVM's Intrinsic::IITDescriptor, a SmallVector of them, and StringRef.
typedef struct {
  unsigned kind, information, padding;
} Descriptor;

enum { MOST_DESCRIPTORS = 256 };

typedef struct {
  Descriptor *at;
  unsigned count, capacity;
  Descriptor room[MOST_DESCRIPTORS];
} Descriptors;

typedef struct {
  const char *text;
  size_t length;
} Name;

static void (*describe)(unsigned id, Descriptors *descriptors);
static Name (*name_of)(unsigned id);

static unsigned id_of(const char *name) { return llvm.LookupIntrinsicID(name, strlen(name)); }

static const Descriptors *descriptors_of(unsigned id) {
  static Descriptors descriptors;
  descriptors = (Descriptors){descriptors.room, 0, MOST_DESCRIPTORS};
  describe(id, &descriptors);
  return &descriptors;
}

static void declare(void *module, unsigned id) {
  enum { KIND_BITS = 3 };
  // Releases number the kinds of descriptors differently, but this result has always been overloaded.
  unsigned overloaded = descriptors_of(id_of("llvm.ctpop"))->at->kind;
  void *element = llvm.Int32TypeInContext(llvm.GetModuleContext(module)), *types[OVERLOAD_SLOTS];
  unsigned count = 0;
  const Descriptors *descriptors = descriptors_of(id);
  FOR_EACH (descriptor, *descriptors) {
    unsigned kind = descriptor->information & mask64(KIND_BITS);
    if (descriptor->kind != overloaded || kind >= OVERLOAD_KINDS) continue;
    if (count == OVERLOAD_SLOTS) return;
    types[count] = llvm.VectorType(element, OVERLOAD_MARK + OVERLOAD_SLOTS * kind + count);
    count++;
  }
  llvm.GetIntrinsicDeclaration(module, id, types, count);
}

static bool is_targets(unsigned id) { return str_after(name_of(id).text, "llvm.amdgcn."); }

bool intrinsics_declare(Arena *arena, void *module, const char *names) {
  describe = (__typeof__(describe))library_find_function("_ZN4llvm9Intrinsic28getIntrinsicInfoTableEntriesE");
  name_of = (__typeof__(name_of))library_find_function("_ZN4llvm9Intrinsic11getBaseNameE");
  unsigned id = id_of("llvm.amdgcn.workitem.id.x");
  if (!describe || !name_of || !id) return false;
  // A target's intrinsics are numbered in a row, and other targets' lie on both sides.
  while (is_targets(id - 1)) id--;
  for (; is_targets(id); id++) declare(module, id);
  StringList others = text_split(arena, names, "; \n");
  FOR_EACH (name, others)
    if (id_of(*name)) declare(module, id_of(*name));
  return true;
}
