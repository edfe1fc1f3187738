#include "oracle/target/descriptor.h"

static void read_resource_register(KernelDescriptor *descriptor, int64_t bits) {
  static const struct {
    KernelField field;
    unsigned shift, width;
  } layout[] = {{FIELD_WAVE_OFFSET, 0, 1},  {FIELD_USER_SGPRS, 1, 5}, {FIELD_GROUP_X, 7, 1},
                {FIELD_GROUP_Y, 8, 1},      {FIELD_GROUP_Z, 9, 1},    {FIELD_GROUP_INFO, 10, 1},
                {FIELD_LAST_ITEM_ID, 11, 2}};
  FOR_ARRAY (row, layout)
    descriptor->fields[row->field] = (int64_t)((uint64_t)bits >> row->shift & mask64(row->width));
}

// PAL's metadata has one set of registers for each stage, into which those of all functions are merged.
static const char *pal_register(const Listing *listing, ConfigRegister which) {
  static const char *const keys[REGISTER_COUNT] = {"(COMPUTE_PGM_RSRC2)", "(SPI_PS_INPUT_ADDR)"};
  const char *found = listing->metadata ? strstr(listing->metadata, keys[which]) : NULL;
  if (!found) return NULL;
  found += strlen(keys[which]);
  found += strspn(found, "': ");
  return arena_strndup(listing->arena, found, strcspn(found, "'\n"));
}

int64_t descriptor_register(const Listing *listing, const Target *target, const IrModule *module,
                            const IrFunction *function, ConfigRegister which) {
  const Descriptor *given = map_find(&listing->descriptors, function->name);
  const char *text = target->os == OS_PAL ? pal_register(listing, which)
                     : given              ? given->registers[which]
                                          : NULL;
  FOR_EACH (other, module->functions)
    if (target->os == OS_PAL && *other != function &&
        str_equal((*other)->convention_name, function->convention_name))
      return FIELD_UNKNOWN;
  int64_t bits;
  return text && listing_evaluate(listing, text, NULL, NULL, &bits) ? bits : FIELD_UNKNOWN;
}

int64_t descriptor_field(const Listing *listing, const char *kernel, KernelField field) {
  static const char *const names[FIELD_COUNT][2] = {
#define NAMES(constant, hsa, legacy) {".amdhsa_" hsa, legacy},
      KERNEL_FIELDS(NAMES)
#undef NAMES
  };
  const Descriptor *given = map_find(&listing->descriptors, kernel);
  if (!given) return FIELD_UNKNOWN;
  const char *text = map_find(&given->fields, names[field][0]);
  text = text ? text : map_find(&given->fields, names[field][1]);
  // A size may depend on a function that is linked in later.
  int64_t value;
  return text && listing_evaluate(listing, text, NULL, NULL, &value) ? value : FIELD_UNKNOWN;
}

KernelDescriptor descriptor_read(const Listing *listing, const Target *target, const IrModule *module,
                                 const IrFunction *kernel) {
  const Descriptor *given = map_find(&listing->descriptors, kernel->name);
  KernelDescriptor descriptor = {.names_user_sgprs = given && given->fields.count};
  for (KernelField field = 0; field < FIELD_COUNT; field++)
    descriptor.fields[field] = descriptor_field(listing, kernel->name, field);
  if (descriptor.names_user_sgprs) return descriptor;
  int64_t bits = descriptor_register(listing, target, module, kernel, REGISTER_COMPUTE_RESOURCES);
  enum { USUAL_RESOURCES = 0x1391 }; // scratch, eight user SGPRs, and every id
  read_resource_register(&descriptor, bits >= 0 ? bits : USUAL_RESOURCES);
  if (bits < 0) descriptor.doubt = "a kernel whose descriptor cannot be read";
  return descriptor;
}
