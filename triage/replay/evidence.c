#include "triage/replay/evidence.h"

#include <stdlib.h>

#define FIELD(name) {#name, offsetof(Finding, name)}

static const struct {
  const char *name;
  size_t offset;
} strings[] = {FIELD(detail),      FIELD(title),    FIELD(function),    FIELD(pass),
               FIELD(explanation), FIELD(expected), FIELD(actual),      FIELD(inputs),
               FIELD(log),         FIELD(reach),    FIELD(circumstance)};

json_t *json_text(const char *text) {
  json_t *string = json_string(text);
  if (string) return string;
  Arena arena = {0};
  char *plain = arena_strdup(&arena, text);
  for (char *c = plain; *c; c++) *c = (char)(*c & 0x80 ? '?' : *c);
  string = json_string(plain);
  arena_free(&arena);
  return string;
}

json_t *evidence_to_json(const Finding *finding) {
  json_t *object = json_pack("{ss ss ss}", "kind", kind_names[finding->kind], "severity",
                             severity_names[finding->severity], "rule", rule_name(finding->rule)),
         *culprits = json_array();
  FOR_ARRAY (field, strings)
    json_object_set_new(object, field->name,
                        json_text(*(const char *const *)((const char *)finding + field->offset)));
  json_object_set_new(object, "lane", finding->thread >= 0 ? json_integer(finding->thread) : json_null());
  json_object_set_new(object, "data_set", json_integer(finding->data_set));
  if (finding->first_wrong) json_object_set_new(object, "first_wrong", json_integer(finding->first_wrong));
  if (*finding->reach) json_object_set_new(object, "distance", json_integer(finding->distance));
  FOR_EACH (culprit, finding->culprits)
    json_array_append_new(culprits,
                          json_pack("{si so}", "line", (int)culprit->line, "text", json_text(culprit->text)));
  json_object_set_new(object, "at_fault", culprits);
  return object;
}

const char *evidence_serialize(Arena *arena, const Finding *finding) {
  json_t *object = evidence_to_json(finding);
  size_t size = json_dumpb(object, NULL, 0, JSON_COMPACT);
  char *text = arena_alloc(arena, size + 1);
  json_dumpb(object, text, size, JSON_COMPACT);
  json_decref(object);
  return text;
}

static const char *string_in(Arena *arena, const json_t *object, const char *name) {
  const char *value = json_string_value(json_object_get(object, name));
  return value ? arena_strdup(arena, value) : "";
}

Finding *evidence_parse(Arena *arena, const char *text) {
  json_t *object = json_loads(text, 0, NULL), *lane = json_object_get(object, "lane"),
         *culprits = json_object_get(object, "at_fault");
  Finding *finding = ARENA_NEW(arena, Finding, 1);
  finding->kind = (FindingKind)MAX(str_index(string_in(arena, object, "kind"), kind_names, KIND_COUNT), 0);
  finding->rule = rule_named(string_in(arena, object, "rule"));
  finding->severity =
      (Severity)MAX(str_index(string_in(arena, object, "severity"), severity_names, SEVERITY_COUNT), 0);
  FOR_ARRAY (field, strings)
    *(const char **)((char *)finding + field->offset) = string_in(arena, object, field->name);
  finding->thread = json_is_integer(lane) ? (int)json_integer_value(lane) : -1;
  finding->data_set = (unsigned)json_integer_value(json_object_get(object, "data_set"));
  finding->first_wrong = (unsigned)json_integer_value(json_object_get(object, "first_wrong"));
  finding->distance = (unsigned)json_integer_value(json_object_get(object, "distance"));
  for (size_t i = 0; i < json_array_size(culprits); i++) {
    const json_t *culprit = json_array_get(culprits, i);
    VEC_PUSH(arena, finding->culprits,
             (Culprit){(unsigned)json_integer_value(json_object_get(culprit, "line")),
                       string_in(arena, culprit, "text")});
  }
  json_decref(object);
  return finding;
}
