// The image intrinsics, on the made-up images of oracle/common/image.h.
#include "oracle/common/image.h"
#include "oracle/interp/intrinsic_access.h"

// A row's `detail`.
typedef union {
  struct {
    unsigned action : 4, dimension : 4, features : 12, atomic : 8;
  };
  unsigned detail;
} Variant;

// The arguments are the data, the dmask, the address, the resource, the sampler and whether it is
// unnormalised, and two of flags.
static size_t data_arguments(Variant variant) {
  if (variant.action == IMAGE_ATOMIC) return variant.atomic == ATOMIC_COMPARE_EXCHANGE ? 2 : 1;
  return variant.action == IMAGE_STORE;
}

static size_t first_field(Variant variant) {
  return data_arguments(variant) + (variant.action != IMAGE_ATOMIC);
}

// Returns false if an operand is not known.
static bool read_access(const IntrinsicCall *call, ImageAccess *access, uint64_t *key) {
  Variant variant = {.detail = call->detail};
  size_t first = first_field(variant);
  *access =
      (ImageAccess){variant.action, variant.features, variant.dimension,
                    variant.action == IMAGE_ATOMIC ? 1 : immediate(call, first - 1) & mask64(IMAGE_CHANNELS)};
  ImageField fields[IMAGE_MAX_FIELDS];
  uint32_t values[IMAGE_MAX_FIELDS];
  unsigned count = image_fields(access, false, fields);
  for (unsigned i = 0; i < count; i++) {
    if (argument(call, first + i)->state != CELL_DEFINED) return false;
    values[i] = immediate(call, first + i);
    fields[i].bits = argument_type(call, first + i)->bits == 16 ? 16 : 32;
  }
  size_t resource = first + count;
  if (!intrinsic_read_words(call, resource, IMAGE_WORDS, access->resource)) return false;
  if (image_takes_sampler(access->action)) {
    if (!intrinsic_read_words(call, resource + 1, SAMPLER_WORDS, access->sampler)) return false;
    access->is_unnormalised = immediate(call, resource + 2);
  }
  *key = image_key(access, fields, count, values);
  return gpu_has(generation_of(call), GPU_IMAGE_DIMENSION_MODIFIER) ||
         access->resource[IMAGE_TYPE_WORD] >> IMAGE_TYPE_SHIFT == IMAGE_FIRST_TYPE + access->dimension;
}

static bool read_access_to_write(const IntrinsicCall *call, ImageAccess *access, uint64_t *key) {
  return read_access(call, access, key) ||
         machine_undefined(call->machine, "a store through a poison or unsuitable image resource or address");
}

static Access access_to(const IntrinsicCall *call, uint64_t address) {
  return intrinsic_access_made_up(call, "(the images)", TEXTURE_ADDRESS, TEXTURE_SIZE, address);
}

static bool has_channels(const IntrinsicCall *call, const IrType *type) {
  unsigned width = ir_scalar_type(type)->bits;
  return width == 16 || width == 32 || machine_stop(call->machine, REF_UNSUPPORTED, "an image of this type");
}

static void fetch(const IntrinsicCall *call) {
  enum { ASKS_FOR_FAULTS = 1 }; // the other bit asks for warnings, which only a sampler gives
  const IrType *type = call->instr->type;
  if (type->kind == TYPE_VOID) return;
  fill_cells(call->result, type->cells, cell_unknown());
  ImageAccess access;
  uint64_t key;
  if (!read_access(call, &access, &key)) return;
  // The status, if it is asked for, is zero, as all memory is resident.
  if (type->kind == TYPE_STRUCT && type->count == 2) {
    unsigned asked = immediate(call, call->instr->operands.count - 2);
    if (asked & ASKS_FOR_FAULTS || (asked && image_takes_sampler(access.action)))
      call->result[type->cells - 1] = cell_of(0);
    type = type->fields[0];
  }
  if (!has_channels(call, type)) return;
  const IrType *scalar = ir_scalar_type(type);
  for (unsigned i = 0; i < MIN(type->cells, image_data_count(&access)); i++) {
    if (!image_reaches_memory(access.action)) {
      call->result[i] = cell_of(image_sample(&access, key, i, scalar->bits));
      continue;
    }
    Access texel = access_to(call, image_address(&access, key, i) + 4 - scalar->store_size);
    access_load(call->machine, &texel, scalar, &call->result[i]);
  }
}

static void store(const IntrinsicCall *call) {
  const IrType *type = argument_type(call, 0), *scalar = ir_scalar_type(type);
  ImageAccess access;
  uint64_t key;
  if (!read_access_to_write(call, &access, &key) || !has_channels(call, type)) return;
  for (unsigned i = 0; i < image_data_count(&access); i++) {
    Access texel = access_to(call, image_address(&access, key, i));
    Cell given = i < type->cells ? argument(call, 0)[i] : cell_unknown(), zero = cell_of(0);
    if (scalar->bits == 16) {
      access_store(call->machine, &texel, scalar, &zero);
      texel.pointer = pointer_plus(texel.pointer, 2);
    }
    access_store(call->machine, &texel, scalar, &given);
  }
}

static void update(const IntrinsicCall *call) {
  ImageAccess access;
  uint64_t key;
  if (!read_access_to_write(call, &access, &key)) return;
  Access texel = access_to(call, image_address(&access, key, 0));
  intrinsic_update(call, &texel, (Variant){.detail = call->detail}.atomic, 0);
}

// ---- Names --------------------------------------------------------------------------------------------

// What lies between "amdgcn.image." and the dimension.
static bool read_action(const char *stem, Variant *variant) {
  static const struct {
    const char *name;
    ImageAction action;
  } actions[] = {
      {"load", IMAGE_LOAD},     {"msaa.load.x", IMAGE_LOAD},    {"msaa.load", IMAGE_LOAD_FRAGMENTS},
      {"store", IMAGE_STORE},   {"getresinfo", IMAGE_GET_SIZE}, {"getlod", IMAGE_GET_LEVEL},
      {"sample", IMAGE_SAMPLE}, {"gather4", IMAGE_GATHER}};
  AtomicOperation operation;
  if (str_after(stem, "atomic.") && intrinsic_atomic_named(stem + strlen("atomic."), &operation))
    return variant->action = IMAGE_ATOMIC, variant->atomic = operation, true;
  FOR_ARRAY (action, actions) {
    unsigned features = 0;
    const char *rest = str_after(stem, action->name);
    if (rest && !*image_read_suffixes(rest, &features))
      return variant->action = action->action, variant->features = features, true;
  }
  return false;
}

bool image_intrinsic_named(const char *name, IrIntrinsic *row) {
  char stem[64];
  const char *rest = str_after(name, "amdgcn.image.");
  if (!rest || strlen(rest) >= sizeof stem) return false;
  memcpy(stem, rest, strlen(rest) + 1);
  row->is_hint = str_ends_with(stem, ".nortn");
  if (row->is_hint) *strrchr(stem, '.') = 0;
  char *dimension = strrchr(stem, '.');
  if (!dimension) return false;
  *dimension++ = 0;
  Variant variant = {0};
  while (variant.dimension < IMAGE_DIMENSIONS &&
         !str_equal(dimension, image_geometries[variant.dimension].intrinsic))
    variant.dimension++;
  if (variant.dimension == IMAGE_DIMENSIONS || !read_action(stem, &variant)) return false;
  ImageField fields[IMAGE_MAX_FIELDS];
  row->operands =
      first_field(variant) +
      image_fields(&(ImageAccess){variant.action, variant.features, variant.dimension}, false, fields) +
      (image_takes_sampler(variant.action) ? 5 : 3);
  row->run = variant.action == IMAGE_STORE ? store : variant.action == IMAGE_ATOMIC ? update : fetch;
  row->detail = variant.detail;
  return true;
}

bool image_intrinsic_dimension(const IrInstr *instr, ImageDimension *dimension) {
  if (instr->opcode != OP_INTRINSIC || !str_after(instr->name, "amdgcn.image.")) return false;
  *dimension = (Variant){.detail = instr->intrinsic->detail}.dimension;
  return true;
}
