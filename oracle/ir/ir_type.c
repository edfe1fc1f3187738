#include "oracle/ir/ir_type.h"

#include "support/text.h"

#include <inttypes.h>

enum { MAX_CELLS = 4096, MAX_SCALAR_BITS = 128 };

const char *const ir_float_names[4] = {"half", "bfloat", "float", "double"};

static uint64_t next_power_of_two(uint64_t value) {
  return value <= 1 ? 1 : 2ull << (63 - __builtin_clzll(value - 1));
}

static bool is_scalar(const IrType *type) { return type->kind >= TYPE_INT && type->kind <= TYPE_POINTER; }

static const IrLeaf *list_leaves(Arena *arena, const IrType *type) {
  if (type->kind == TYPE_OTHER || type->cells > MAX_CELLS || type->count > MAX_CELLS) return NULL;
  if (is_scalar(type))
    return type->bits > MAX_SCALAR_BITS ? NULL : arena_copy(arena, &(IrLeaf){type, 0}, sizeof(IrLeaf));
  IrLeaf *leaves = ARENA_NEW(arena, IrLeaf, type->cells + 1), *next = leaves;
  for (uint64_t i = 0; i < type->count; i++) {
    const IrType *part = type->fields ? type->fields[i] : type->element;
    if (!part->leaves) return NULL;
    uint64_t start = type->fields ? type->field_offsets[i] * 8
                                  : i * (type->kind == TYPE_VECTOR ? part->bits : part->size * 8);
    for (uint64_t leaf = 0; leaf < part->cells; leaf++)
      *next++ = (IrLeaf){part->leaves[leaf].type, start + part->leaves[leaf].bit_offset};
  }
  return leaves;
}

static const IrType *intern(IrTypes *types, IrType wanted) {
  IrType *type = map_find(&types->by_name, wanted.name);
  if (type) return type;
  type = arena_copy(types->arena, &wanted, sizeof wanted);
  if (type->bits) type->store_size = (type->bits + 7) / 8;
  if (!type->alignment) type->alignment = next_power_of_two(type->store_size);
  type->size = align_up(type->store_size, type->alignment);
  if (is_scalar(type)) type->cells = 1;
  type->leaves = list_leaves(types->arena, type);
  map_set(types->arena, &types->by_name, type->name, type);
  return type;
}

const IrType *ir_type_void(IrTypes *types) {
  return intern(types, (IrType){.kind = TYPE_VOID, .name = "void"});
}

const IrType *ir_type_other(IrTypes *types, const char *name) {
  return intern(types, (IrType){.kind = TYPE_OTHER, .name = name});
}

const IrType *ir_type_int(IrTypes *types, unsigned bits) {
  bool is_small = bits < COUNT_OF(types->small_ints);
  if (is_small && types->small_ints[bits]) return types->small_ints[bits];
  const IrType *type = intern(types, (IrType){.kind = bits ? TYPE_INT : TYPE_OTHER,
                                              .name = arena_printf(types->arena, "i%u", bits),
                                              .bits = bits,
                                              .alignment = MIN(next_power_of_two((bits + 7) / 8), 8u)});
  if (is_small) types->small_ints[bits] = type;
  return type;
}

const IrType *ir_type_float(IrTypes *types, FloatFormat format) {
  return intern(types, (IrType){.kind = TYPE_FLOAT,
                                .name = ir_float_names[format],
                                .bits = float_layouts[format].bits,
                                .format = format});
}

// Too wide for one cell, so it is a pair. In memory the offset comes first.
static const IrType *fat_pointer(IrTypes *types, const char *name) {
  const IrType *fields[] = {[FAT_RESOURCE] = ir_type_pointer(types, SPACE_BUFFER_RESOURCE),
                            [FAT_OFFSET] = ir_type_int(types, 32)};
  static uint64_t offsets[] = {[FAT_RESOURCE] = 4, [FAT_OFFSET] = 0};
  return intern(types, (IrType){.kind = TYPE_STRUCT,
                                .name = name,
                                .space = SPACE_FAT_BUFFER,
                                .count = COUNT_OF(fields),
                                .fields = arena_copy(types->arena, fields, sizeof fields),
                                .field_offsets = offsets,
                                .store_size = 20,
                                .cells = COUNT_OF(fields)});
}

const IrType *ir_type_pointer(IrTypes *types, AddressSpace space) {
  static const struct {
    const char *name;
    unsigned bits;
  } known[] = {
      {"ptr", 64},
      {"ptr addrspace(1)", 64},
      {"ptr addrspace(2)", 32},
      {"ptr addrspace(3)", 32},
      {"ptr addrspace(4)", 64},
      {"ptr addrspace(5)", 32},
      {"ptr addrspace(6)", 32},
      {"ptr addrspace(7)", 160},
      {"ptr addrspace(8)", 128},
      {"ptr addrspace(9)", 192},
  };
  if (space >= COUNT_OF(known))
    return ir_type_other(types, arena_printf(types->arena, "ptr addrspace(%u)", space));
  if (space == SPACE_FAT_BUFFER) return fat_pointer(types, known[space].name);
  return intern(
      types,
      (IrType){.kind = TYPE_POINTER, .name = known[space].name, .bits = known[space].bits, .space = space});
}

const IrType *ir_type_vector(IrTypes *types, const IrType *element, uint64_t count) {
  const char *name = arena_printf(types->arena, "<%" PRIu64 " x %s>", count, element->name);
  if (!is_scalar(element) || !count || count > MAX_CELLS) return ir_type_other(types, name);
  return intern(types, (IrType){.kind = TYPE_VECTOR,
                                .name = name,
                                .bits = element->bits * (unsigned)count,
                                .count = count,
                                .element = element,
                                .cells = count});
}

const IrType *ir_type_array(IrTypes *types, const IrType *element, uint64_t count) {
  const char *name = arena_printf(types->arena, "[%" PRIu64 " x %s]", count, element->name);
  if (element->kind == TYPE_OTHER) return ir_type_other(types, name);
  return intern(
      types, (IrType){.kind = TYPE_ARRAY,
                      .name = name,
                      .count = count,
                      .element = element,
                      .store_size = element->size * count,
                      .alignment = element->alignment,
                      .cells = MIN(element->cells, (uint64_t)INT32_MAX) * MIN(count, (uint64_t)INT32_MAX)});
}

const IrType *ir_type_struct(IrTypes *types, const IrType **fields, size_t count, bool packed) {
  IrType type = {.kind = TYPE_STRUCT,
                 .count = count,
                 .fields = fields,
                 .alignment = 1,
                 .field_offsets = ARENA_NEW(types->arena, uint64_t, count + 1)};
  Text name = {.arena = types->arena};
  text_add(&name, packed ? "<{" : "{");
  for (size_t i = 0; i < count; i++) {
    text_printf(&name, "%s %s", i ? "," : "", fields[i]->name);
    // Names of nested structs can double at each level.
    if (fields[i]->kind == TYPE_OTHER || name.length > 1 << 16) return ir_type_other(types, "such a struct");
    uint64_t alignment = packed ? 1 : fields[i]->alignment;
    type.field_offsets[i] = align_up(type.store_size, alignment);
    type.store_size = type.field_offsets[i] + fields[i]->size;
    type.alignment = MAX(type.alignment, alignment);
    type.cells += MIN(fields[i]->cells, (uint64_t)INT32_MAX);
  }
  text_add(&name, packed ? " }>" : " }");
  type.name = text_string(&name);
  type.store_size = align_up(type.store_size, type.alignment);
  return intern(types, type);
}
