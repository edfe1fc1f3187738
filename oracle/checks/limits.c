#include "oracle/checks/limits.h"

typedef enum { FILE_SGPRS, FILE_VGPRS, FILE_AGPRS, FILE_COUNT } RegisterFile;

typedef struct {
  int64_t count;
  size_t user;
} Usage;

static void note_uses(const Code *code, size_t at, Usage usage[FILE_COUNT]) {
  static const unsigned starts[FILE_COUNT] = {0, REG_VECTORS, REG_VECTORS + FIRST_AGPR};
  FOR_USES (use, code->effects[at]) {
    RegisterFile file = (use->first >= starts[FILE_VGPRS]) + (use->first >= starts[FILE_AGPRS]);
    int64_t count = use->first + use->count - starts[file];
    if ((file != FILE_SGPRS || use->first < SGPR_COUNT) && count > usage[file].count)
      usage[file] = (Usage){count, at};
  }
}

// The registers of the kernel, and of all that it is known to call.
static void measure(const Code *code, Usage usage[FILE_COUNT]) {
  VEC(const FlowFunction *) reached = {0};
  Map seen = {0};
  VEC_PUSH(code->scratch, reached, code->function);
  for (size_t next = 0; next < reached.count; next++) {
    const FlowFunction *function = reached.at[next];
    for (size_t at = function->first; at < function->end; at++) note_uses(code, at, usage);
    FOR_BLOCKS (block, function) {
      if (!block->callee || map_find(&seen, block->callee->name)) continue;
      map_set(code->scratch, &seen, block->callee->name, block->callee);
      VEC_PUSH(code->scratch, reached, block->callee);
    }
  }
}

static bool within(const Code *code, const char *resource, Usage usage, int64_t granted) {
  if (granted < 0 || usage.count <= granted) return true;
  Arena *arena = code->verdict->arena;
  Finding *finding =
      code_report(code, RULE_DESCRIPTOR,
                  arena_printf(arena, "a kernel uses more %s than its descriptor asks for", resource));
  finding->detail = resource;
  finding->expected = arena_printf(arena, "at most %lld", (long long)granted);
  finding->actual = arena_printf(arena, "%lld", (long long)usage.count);
  code_blame(code, finding, usage.user);
  return false;
}

void limits_check(const Code *code) {
  const Listing *listing = code->flow->listing;
  const char *name = code->function->name;
  int64_t vgprs = descriptor_field(listing, name, FIELD_VGPRS),
          offset = descriptor_field(listing, name, FIELD_AGPR_OFFSET);
  if (vgprs == FIELD_UNKNOWN) return;
  // From gfx10 on every wave gets all SGPRs.
  int64_t sgprs =
      target_has(&code->target, GPU_WAVE32) ? FIELD_UNKNOWN : descriptor_field(listing, name, FIELD_SGPRS);
  Usage usage[FILE_COUNT] = {0};
  measure(code, usage);
  // In a unified file the AGPRs start at an offset, and one count covers both.
  if (usage[FILE_AGPRS].count) usage[FILE_AGPRS].count += MAX(offset, 0);
  if (within(code, "SGPRs", usage[FILE_SGPRS], sgprs) && within(code, "VGPRs", usage[FILE_VGPRS], vgprs) &&
      within(code, "VGPRs", usage[FILE_VGPRS], offset))
    within(code, "AGPRs", usage[FILE_AGPRS], vgprs);
}
