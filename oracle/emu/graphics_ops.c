// Exports and interpolation, as oracle/common/graphics.h makes them up.
#include "oracle/common/graphics.h"
#include "oracle/emu/memory_ops.h"

#include <stdlib.h>

// Returns -1 for a name that is none.
static int export_target(const Operand *operand) {
  static const struct {
    const char *prefix;
    int first;
  } names[] = {{"mrtz", 8},
               {"mrt", 0},
               {"null", 9},
               {"pos", 12},
               {"prim", 20},
               {"param", 32},
               {"dual_src_blend", 21},
               {"invalid_target_", 0}};
  FOR_ARRAY (name, names) {
    const char *number = str_after(operand->text, name->prefix);
    if (number) return name->first + (int)(strtoul(number, NULL, 10) % EXPORT_TARGETS);
  }
  return -1;
}

// It reads its registers later, so they must stay as they are until the export counter says that it has.
void execute_export(Wave *wave, const Instr *instr) {
  int target = export_target(&instr->operands[0]);
  if (target < 0) return wave_unmodelled(wave, instr, "this target");
  bool is_compressed = isa_modifier(instr, "compr");
  MemoryEvent *event = waits_issue(wave, 1u << COUNTER_EXPORT, 1u << COUNTER_EXPORT);
  for (unsigned channel = 0; channel < EXPORT_CHANNELS; channel++) {
    const Operand *source = &instr->operands[1 + channel];
    if (source->kind == OPERAND_OFF) continue;
    const uint32_t *values = wave_read_vector(wave, source, 0);
    if (source->kind == OPERAND_VECTOR) wave->scoreboard.being_stored[source->reg] = event;
    FOR_LANES (lane, wave_exec(wave)) {
      uint32_t value = values[lane] >> (is_compressed ? channel % 2 * 16 : 0);
      memory_store(wave, lane,
                   export_address(memory_thread(wave, lane), (unsigned)target, channel, is_compressed),
                   &value, is_compressed ? 2 : 4);
    }
  }
}

// Such as "attr3.y".
static bool read_attribute(const Wave *wave, const Operand *operand, Attribute *attribute) {
  static const char *const channels[] = {".x", ".y", ".z", ".w"};
  char *rest = (char *)str_after(operand->text, "attr");
  if (!rest) return false;
  unsigned number = (unsigned)strtoul(rest, &rest, 10);
  int channel = str_index(rest, channels, COUNT_OF(channels));
  *attribute = (Attribute){wave->scalar[REG_M0], number, (unsigned)channel};
  return channel >= 0;
}

void execute_interpolate(Wave *wave, const Instr *instr) {
  static const char *const names[] = {
      [PARAMETER_P10] = "p10", [PARAMETER_P20] = "p20", [PARAMETER_P0] = "p0"};
  const Operand *result = &instr->operands[0], *source = &instr->operands[1];
  bool moves = instr->definition->detail == PARAMETER_P0;
  int parameter = moves ? str_index(source->text, names, COUNT_OF(names)) : (int)instr->definition->detail;
  Attribute attribute;
  if (parameter < 0 || !read_attribute(wave, &instr->operands[2], &attribute) || source->negate ||
      source->absolute || instr->modifiers.flags || instr->modifiers.multiply || instr->modifiers.divide)
    return wave_unmodelled(wave, instr, "such an operand");
  uint32_t factor = parameter_bits(attribute, parameter), origin = parameter_bits(attribute, PARAMETER_P0);
  const uint32_t *weights = moves ? NULL : wave_read_vector(wave, source, 0);
  uint32_t *values = wave_write_vector(wave, result, 0);
  FOR_LANES (lane, wave_exec(wave))
    values[lane] =
        moves ? factor
              : parameter_step(factor, weights[lane], parameter == PARAMETER_P10 ? origin : values[lane]);
}
