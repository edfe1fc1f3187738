#include "fuzz/gen/catalogue.h"

#include "support/text.h"

#include <fnmatch.h>

// Other intrinsics that the backend takes and no operation of ours writes.
const char catalogue_request[] =
    "; llvm.debugtrap llvm.returnaddress llvm.frameaddress llvm.stacksave llvm.get.rounding llvm.set.rounding "
    "llvm.get.fpenv llvm.get.fpmode llvm.readcyclecounter llvm.readsteadycounter llvm.ptrmask llvm.prefetch llvm.exp10 llvm.powi "
    "llvm.lround llvm.llround llvm.lrint llvm.llrint llvm.scmp llvm.ucmp llvm.smul.fix llvm.umul.fix llvm.smul.fix.sat "
    "llvm.arithmetic.fence llvm.is.constant llvm.r600.read.ngroups.y llvm.r600.read.global.size.z llvm.r600.read.local.size.x\n";

// Those that only the backend itself may write, or that must stand in one place or have one of a few
// operands.
static bool is_reserved(const char *name) {
  static const char *const patterns[] = {
      "if.*",          "else.*",       "loop.*",           "end.cf.*",
      "unreachable",   "cs.chain*",    "call.whole.wave*", "init.*",
      "dead.*",        "endpgm",       "iglp.opt",         "set.inactive.chain.arg*",
      "lds.kernel.id", "s.alloc.vgpr", "s.sethalt",        "reloc.constant"};
  const char *own = str_after(name, "llvm.amdgcn.");
  FOR_ARRAY (pattern, patterns)
    if (own && !fnmatch(*pattern, own, 0)) return true;
  return false;
}

static bool is_modelled(const IrType *type) { return type->kind == TYPE_VOID || type->leaves; }

// Its first two words, such as "image.sample".
static size_t family_length(const char *name) {
  const char *own = str_after(name, "llvm.amdgcn.") ?: str_after(name, "llvm."), *end = strchrnul(own, '.');
  return (size_t)((*end ? strchrnul(end + 1, '.') : end) - name);
}

void catalogue_read(Arena *arena, const char *declarations, Catalogue *catalogue) {
  const IrModule *module = ir_parse(arena, declarations);
  const char *previous = "";
  FOR_EACH (global, module->globals) {
    const IrFunction *function = (*global)->function;
    bool is_usable =
        function && !function->is_variadic && !is_reserved(function->name) && is_modelled(function->result);
    for (size_t i = 0; is_usable && i < function->parameters.count; i++)
      is_usable = is_modelled(function->parameters.at[i].value.type);
    if (!is_usable) continue;
    if (strncmp(function->name, previous, family_length(function->name) + 1) != 0)
      VEC_PUSH(arena, catalogue->families, (IntrinsicFamily){0});
    VEC_PUSH(arena, catalogue->families.at[catalogue->families.count - 1], function);
    previous = function->name;
  }
}
