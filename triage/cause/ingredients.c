#include "triage/cause/ingredients.h"

#include "oracle/interp/interp.h"
#include "triage/cause/title.h"

// How much it says that a case needs something.
enum { EVERYDAY = 1, UNCOMMON = 2, RARE = 4 };

static unsigned weight_of(const char *ingredient) {
  static const char everyday[] =
      "add sub mul and or xor shl lshr ashr icmp select zext sext trunc bitcast insertelement extractelement shufflevector fence switch";
  if (str_in_patterns(ingredient, "amdgcn.* trap <*")) return RARE;
  return str_in_list(ingredient, everyday) ? EVERYDAY : UNCOMMON;
}

static bool has(StringList list, const char *ingredient) {
  return str_index(ingredient, list.at, list.count) >= 0;
}

static void add(Arena *arena, StringList *list, const char *ingredient) {
  if (!has(*list, ingredient)) VEC_PUSH(arena, *list, ingredient);
}

static void add_vectors(Arena *arena, StringList *list, const IrType *type) {
  for (uint64_t i = 0; type->kind == TYPE_STRUCT && i < type->count; i++)
    add_vectors(arena, list, type->fields[i]);
  if (type->kind == TYPE_VECTOR) add(arena, list, type->name);
}

StringList ingredients_of(Arena *arena, const Specimen *reduced) {
  const IrModule *module = ref_parse(arena, reduced->subject.text);
  StringList operations = {0}, results = {0};
  FOR_EACH (function, module->functions) {
    add_vectors(arena, &results, (*function)->result);
    FOR_INSTRS (instr, *function)
      if (instr->opcode != OP_UNSUPPORTED && !title_is_plumbing(instr->name) &&
          !str_in_list(instr->name, "insertvalue extractvalue call"))
        add(arena, &operations, instr->name);
  }
  return operations.count ? operations : results;
}

bool ingredients_nest(StringList a, StringList b) {
  if (a.count > b.count) return ingredients_nest(b, a);
  unsigned weight = 0;
  FOR_EACH (ingredient, a) {
    if (!has(b, *ingredient)) return false;
    weight += weight_of(*ingredient);
  }
  return weight >= RARE;
}

bool ingredients_share_rare(StringList a, StringList b) {
  FOR_EACH (ingredient, a)
    if (weight_of(*ingredient) == RARE && has(b, *ingredient)) return true;
  return false;
}
