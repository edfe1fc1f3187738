// After the CDNA 5 manual, 3.3.2.3.
#include "oracle/isa/vgpr_msbs.h"

#include "oracle/isa/hardware_register.h"
#include "oracle/isa/opcode.h"
#include "support/text.h"

#include <ctype.h>
#include <stdlib.h>

// The immediate has two bits for each of three sources, and then two for the destination.
enum { SOURCE_FIELDS = 3, DESTINATION_FIELD = 3, NO_FIELD = 4 };

// How many operands, from the first, go by the destination's field.
static unsigned destinations_of(Arena *arena, const char *text) {
  const Effects *effects = effects_decode(arena, &gpu_generations[GFX1250], 32, text);
  if (effects->pipe == PIPE_BUFFER || strstr(effects->mnemonic, "_async_to_lds")) return 1;
  if (effects->pipe != PIPE_VECTOR_ALU) return (effects->traits & TRAIT_RETURNS) != 0;
  const Opcode *opcode = opcode_find(effects->mnemonic);
  const Definition *definition = effects->definition ?: opcode->any;
  // The second operand of a swap is a source too.
  return definition->unseen & KEEPS_LANES ? 1 : definition->results;
}

// Copies the register at `text` with `offset` added. Returns what follows it.
static const char *move_register(Text *out, const char *text, unsigned long offset) {
  char *end;
  bool is_range = text[1] == '[';
  text_printf(out, "v%s%lu", is_range ? "[" : "", strtoul(text + 1 + is_range, &end, 10) + offset);
  if (is_range && *end == ':') text_printf(out, ":%lu", strtoul(end + 1, &end, 10) + offset);
  return end;
}

static bool starts_register(const char *text) {
  return *text == 'v' && !isalnum((unsigned char)text[-1]) && text[-1] != '_' &&
         isdigit((unsigned char)text[1 + (text[1] == '[')]);
}

// LLVM's comments, such as /*v256*/, are left out: they say what it meant, not what the bits do.
static void rewrite_half(Text *out, const char *text, unsigned msbs) {
  unsigned destinations = destinations_of(out->arena, text), position = 0;
  text_add_bytes(out, text, 1);
  for (text += *text != 0; *text;) {
    const char *comment_end = str_after(text, " /*") ? strstr(text, "*/") : NULL;
    unsigned field = position < destinations                   ? DESTINATION_FIELD
                     : position - destinations < SOURCE_FIELDS ? position - destinations
                                                               : NO_FIELD;
    if (comment_end) {
      text = comment_end + 2;
    } else if (starts_register(text)) {
      text = move_register(out, text, (msbs >> 2 * field & 3ul) * NAMED_VGPRS);
    } else {
      position += *text == ',';
      text_add_bytes(out, text++, 1);
    }
  }
}

static const char *rewrite(Arena *arena, const char *text, unsigned msbs) {
  Text out = {.arena = arena};
  const char *second = strstr(text, ":: ");
  rewrite_half(&out, second ? arena_strndup(arena, text, (size_t)(second - text)) : text, msbs);
  if (!second) return text_string(&out);
  text_add(&out, ":: ");
  if (second[strlen(":: ")]) rewrite_half(&out, second + strlen(":: "), msbs);
  return text_string(&out);
}

// Functions are entered and left with all the bits clear.
static bool jumps_to_other_bits(const Listing *listing, const uint8_t *msbs, size_t at) {
  const char *text = listing->statements.at[at].text;
  if (strstr(text, "_pc_i64") && !str_after(text, "s_get_pc")) return msbs[at];
  if (!str_after(text, "s_branch") && !str_after(text, "s_cbranch")) return false;
  const char *label = text + strcspn(text, " \t");
  label += strspn(label, " \t");
  const Statement *target = listing_find(listing, label, strlen(label));
  return target && msbs[target - listing->statements.at] != msbs[at];
}

// By LLVM, a constant for any field of the mode sets these bits too. There the destination's come first.
static uint8_t bits_after(const char *text, uint8_t before) {
  enum { SHIFT_IN_MODE = 12 };
  if (!text || str_after(text, "s_endpgm")) return 0;
  const char *number = str_after(text, "s_set_vgpr_msb"), *field = str_after(text, "s_setreg_imm32_b32");
  if (number) return (uint8_t)strtoul(number, NULL, 0);
  if (!field || hardware_register_decode(field).id != HARDWARE_MODE || !(number = strrchr(field, ',')))
    return before;
  uint8_t bits = (uint8_t)(strtoul(number + 1, NULL, 0) >> SHIFT_IN_MODE);
  return (uint8_t)(bits >> 2 | bits << 2 * DESTINATION_FIELD);
}

void vgpr_msbs_apply(Listing *listing) {
  uint8_t *msbs = ARENA_NEW(listing->arena, uint8_t, listing->statements.count), current = 0;
  for (size_t at = 0; at < listing->statements.count; at++) {
    Statement *statement = &listing->statements.at[at];
    const char *text = statement->text;
    msbs[at] = current;
    current = bits_after(text, current);
    if (current && !str_after(text, "s_")) statement->text = rewrite(listing->arena, text, current);
  }
  for (size_t at = 0; at < listing->statements.count; at++) {
    Statement *statement = &listing->statements.at[at];
    if (statement->text && jumps_to_other_bits(listing, msbs, at))
      statement->text = arena_printf(listing->arena, "jump_to_other_vgpr_msbs %s", statement->text);
  }
}
