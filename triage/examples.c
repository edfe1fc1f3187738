#include "triage/examples.h"

#include "oracle/ir/edit.h"
#include "triage/cause/signature.h"

enum { PATTERNS_PER_FINDING = 64 };

const char *examples_pattern(Arena *arena, Compiler *compiler, const Entry *entry) {
  if (!entry->is_reduced || signature_is_immediate(entry->specimen.finding)) return NULL;
  // It keeps to its own GPU unless its bug shows on another too.
  Specimen moved = entry->specimen;
  moved.subject = case_on_gpu(arena, &moved.subject, BISECT_USUAL_GPU);
  return signature_pattern(arena, bisect_is_portable(arena, compiler, &moved) ? &moved : &entry->specimen);
}

const char *examples_key_pattern(Arena *arena, const char *key) { return arena_printf(arena, "key:%s", key); }

void examples_remember(Db *db, Arena *arena, int64_t id, const Entry *entry, const char *pattern) {
  if (!pattern) return;
  DB_RUN(
      db, arena,
      "INSERT OR IGNORE INTO examples SELECT ?1, ?2, 0, 0, ?3 WHERE (SELECT count(*) FROM examples WHERE finding = ?1) < ?4",
      BIND(id), BIND(pattern), BIND(case_serialize(arena, &entry->specimen.subject)),
      BIND(PATTERNS_PER_FINDING));
}

const Row *examples_resembling(Db *db, Arena *arena, const Specimen *hit) {
  // The other functions of a case would make it resemble almost anything.
  Specimen alone = *hit;
  if (*hit->finding->function && hit->subject.format == FORMAT_IR)
    alone.subject.text =
        edit_keep_only(arena, hit->subject.text, (StringList){(const char **)&hit->finding->function, 1, 1});
  const char *pattern = signature_pattern(arena, &alone);
  Rows examples = DB_RUN(db, arena,
                         "SELECT finding, pattern, agreed, state FROM examples, findings WHERE id = finding "
                         "AND 4 * disagreed <= agreed ORDER BY length(pattern) DESC");
  FOR_EACH (example, examples)
    if (signature_pattern_covers(arena, pattern, row_text(example, "pattern")))
      return str_equal(row_text(example, "state"), "fixed") ? NULL : example;
  return NULL;
}

int64_t examples_holder_of_key(Db *db, Arena *arena, const char *key) {
  return rows_integer(DB_RUN(
      db, arena, "SELECT id FROM examples, findings WHERE id = finding AND pattern = ? AND state != 'fixed'",
      BIND(examples_key_pattern(arena, key))));
}

void examples_score(Db *db, Arena *arena, const Row *example, int64_t actual_finding) {
  DB_RUN(db, arena,
         "UPDATE examples SET agreed = agreed + (finding = ?1), disagreed = disagreed + (finding != ?1) "
         "WHERE finding = ?2 AND pattern = ?3",
         BIND(actual_finding), BIND(row_integer(example, "finding")), BIND(row_text(example, "pattern")));
}
