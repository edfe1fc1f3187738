#include "oracle/isa/hardware_register.h"

#include "support/hash.h"

#include <ctype.h>
#include <stdlib.h>

static uint64_t id_named(const char *name) {
  static const char *const names[] = {[HARDWARE_MODE] = "MODE",
                                      [HARDWARE_STATUS] = "STATUS",
                                      [HARDWARE_TRAPSTS] = "TRAPSTS",
                                      [HARDWARE_STATE_PRIV] = "STATE_PRIV"};
  if (isdigit((unsigned char)*name)) return strtoul(name, NULL, 0);
  name = str_after(name, "HW_REG_WAVE_") ?: str_after(name, "HW_REG_") ?: name;
  size_t length = strcspn(name, ", )");
  for (size_t id = HARDWARE_MODE; id < COUNT_OF(names); id++)
    if (strlen(names[id]) == length && str_after(name, names[id])) return id;
  return hash_bytes(name, length);
}

HardwareRegister hardware_register_decode(const char *operand) {
  operand += strspn(operand, " \t");
  const char *inside = str_after(operand, "hwreg(");
  if (!inside) {
    unsigned long bits = strtoul(operand, NULL, 0);
    return (HardwareRegister){bits & 63, bits >> 6 & 31, (bits >> 11 & 31) + 1};
  }
  HardwareRegister field = {id_named(inside + strspn(inside, " \t")), 0, 32};
  char *rest = (char *)inside + strcspn(inside, ",)");
  if (*rest == ',') field.offset = strtoul(rest + 1, &rest, 0) % 32;
  unsigned long width = *rest == ',' ? strtoul(rest + 1, NULL, 0) : 32;
  field.width = (unsigned)MIN(width, 32);
  return field;
}
