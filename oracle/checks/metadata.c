#include "oracle/checks/metadata.h"

#include <stdlib.h>
#include <yaml.h>

// A YAML mapping, with its scalars by key, and the mappings of the one list in it that matters.
struct Metadata {
  Map scalars;
  VEC(Metadata *) items; // a module's kernels, or a kernel's arguments
};

static const char *scalar_text(Arena *arena, const yaml_event_t *event) {
  return arena_strndup(arena, (const char *)event->data.scalar.value, event->data.scalar.length);
}

static bool read_events(Arena *arena, yaml_parser_t *parser, Metadata *root) {
  enum { MAX_DEPTH = 16 };
  struct {
    Metadata *mapping; // NULL for a list
    const char *key;
  } open[MAX_DEPTH] = {0}, *top = open;
  for (bool more = true; more;) {
    yaml_event_t event;
    if (!yaml_parser_parse(parser, &event)) return false;
    bool opens = event.type == YAML_MAPPING_START_EVENT || event.type == YAML_SEQUENCE_START_EVENT;
    more = event.type != YAML_STREAM_END_EVENT && !(opens && top == open + MAX_DEPTH - 1);
    if (opens && more) {
      Metadata *mapping = event.type == YAML_SEQUENCE_START_EVENT ? NULL
                          : top == open                           ? root
                                                                  : ARENA_NEW(arena, Metadata, 1);
      bool is_item = mapping && top > open + 1 && !top->mapping && top[-1].key &&
                     str_in_list(top[-1].key, "amdhsa.kernels .args");
      if (is_item) VEC_PUSH(arena, top[-1].mapping->items, mapping);
      (++top)->mapping = mapping;
      top->key = NULL;
    } else if (top > open &&
               (event.type == YAML_MAPPING_END_EVENT || event.type == YAML_SEQUENCE_END_EVENT)) {
      (--top)->key = NULL;
    } else if (event.type == YAML_SCALAR_EVENT && top->mapping) {
      if (top->key) map_set(arena, &top->mapping->scalars, top->key, scalar_text(arena, &event));
      top->key = top->key ? NULL : scalar_text(arena, &event);
    }
    yaml_event_delete(&event);
  }
  return true;
}

const Metadata *metadata_parse(Arena *arena, const Listing *listing) {
  yaml_parser_t parser;
  if (!listing->metadata || !strstr(listing->metadata, "amdhsa.kernels") || !yaml_parser_initialize(&parser))
    return NULL;
  yaml_parser_set_input_string(&parser, (const unsigned char *)listing->metadata, strlen(listing->metadata));
  Metadata *root = ARENA_NEW(arena, Metadata, 1);
  bool is_whole = read_events(arena, &parser, root);
  yaml_parser_delete(&parser);
  return is_whole ? root : NULL;
}

static int64_t number(const Metadata *mapping, const char *key) {
  const char *text = map_find(&mapping->scalars, key);
  char *end = NULL;
  int64_t value = text ? strtoll(text, &end, 0) : 0;
  return text && !*end ? value : FIELD_UNKNOWN;
}

typedef struct {
  Verdict *verdict;
  const Program *kernel;
} Comparison;

static bool agrees(const Comparison *comparison, const char *what, const char *source, int64_t expected,
                   int64_t actual) {
  if (expected < 0 || actual < 0 || expected == actual) return true;
  Arena *arena = comparison->verdict->arena;
  Finding *finding = verdict_add(comparison->verdict, RULE_METADATA,
                                 arena_printf(arena, "%s disagrees with %s", what, source));
  finding->function = comparison->kernel->function->name;
  finding->detail = what;
  finding->expected = arena_printf(arena, "%lld", (long long)expected);
  finding->actual = arena_printf(arena, "%lld", (long long)actual);
  return false;
}

static bool is_hidden(const Metadata *argument) {
  const char *kind = map_find(&argument->scalars, ".value_kind");
  return kind && str_after(kind, "hidden_");
}

static bool arguments_agree(const Comparison *comparison, const Metadata *entry) {
  static const char layout[] = "the kernarg layout";
  const Placement *placement = &comparison->kernel->placement;
  const IrFunction *function = comparison->kernel->function;
  size_t listed = 0;
  while (listed < entry->items.count && !is_hidden(entry->items.at[listed])) listed++;
  if (!agrees(comparison, "the metadata's number of arguments", layout, (int64_t)function->parameters.count,
              (int64_t)listed))
    return false;
  for (size_t i = 0; i < listed; i++) {
    const IrParameter *parameter = &function->parameters.at[i];
    const IrType *type = parameter->attributes.flags & IR_BYREF && parameter->attributes.pointee
                             ? parameter->attributes.pointee
                             : parameter->value.type;
    if (!agrees(comparison, "an argument's .offset", layout, (int64_t)placement->offsets[i],
                number(entry->items.at[i], ".offset")) ||
        !agrees(comparison, "an argument's .size", layout, (int64_t)type->size,
                number(entry->items.at[i], ".size")))
      return false;
  }
  int64_t size = number(entry, ".kernarg_segment_size");
  return (listed == entry->items.count ||
          agrees(comparison, "the first hidden argument's .offset", layout,
                 (int64_t)placement->implicit_offset, number(entry->items.at[listed], ".offset"))) &&
         agrees(comparison, ".kernarg_segment_size", layout, MAX(size, (int64_t)placement->explicit_end),
                size);
}

bool metadata_check(Verdict *verdict, const Metadata *metadata, const Program *kernel) {
  static const struct {
    const char *key;
    KernelField field;
  } twins[] = {{".group_segment_fixed_size", FIELD_LOCAL_SIZE},
               {".private_segment_fixed_size", FIELD_PRIVATE_SIZE},
               {".kernarg_segment_size", FIELD_KERNARG_SIZE}};
  Comparison comparison = {verdict, kernel};
  const int64_t *fields = kernel->descriptor.fields;
  FOR_EACH (item, metadata->items) {
    const char *name = map_find(&(*item)->scalars, ".name");
    if (!name || !str_equal(name, kernel->function->name)) continue;
    FOR_ARRAY (twin, twins)
      if (!agrees(&comparison, twin->key, "the descriptor", fields[twin->field], number(*item, twin->key)))
        return false;
    // The descriptor may ask for more registers than the code needs, to limit occupancy, but never for fewer.
    int64_t vgprs = number(*item, ".vgpr_count");
    return agrees(&comparison, ".vgpr_count", "the descriptor", MIN(fields[FIELD_VGPRS], vgprs), vgprs) &&
           agrees(&comparison, ".wavefront_size", "the target", kernel->target.wave_size,
                  number(*item, ".wavefront_size")) &&
           agrees(&comparison, "the descriptor's wave size", "the target", kernel->target.wave_size == 32,
                  fields[FIELD_WAVE32]) &&
           arguments_agree(&comparison, *item);
  }
  return true;
}
