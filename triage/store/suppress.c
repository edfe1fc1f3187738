#include "triage/store/suppress.h"

#include "triage/store/store.h"

#include <fnmatch.h>

static const char *trimmed(Arena *arena, const char *start, const char *end) {
  start += strspn(start, " \t");
  while (end > start && strchr(" \t\r", end[-1])) end--;
  return arena_strndup(arena, start, end > start ? (size_t)(end - start) : 0);
}

bool suppressions_load(Arena *arena, const char *path, const char *folder, Suppressions *loaded,
                       Error *error) {
  *loaded = (Suppressions){0};
  if (!path && !file_exists(path = arena_printf(arena, "%s/suppressions.txt", folder))) return true;
  Bytes contents;
  if (!file_read(arena, path, &contents, error)) return false;
  if (strlen(contents.data) != contents.size)
    return FAIL(error, "%s is not UTF-8 text: it holds zero bytes", path);
  unsigned number = 1;
  for (const char *line = file_normalise_text(arena, contents).data; *line;
       line = strchrnul(line, '\n'), line += *line == '\n', number++) {
    const char *text = trimmed(arena, line, strchrnul(line, '\n')), *mark = strchr(text, '#');
    if (!*text || *text == '#') continue;
    while (mark && mark[-1] != ' ' && mark[-1] != '\t') mark = strchr(mark + 1, '#');
    const char *reason = mark ? trimmed(arena, mark + 1, strchr(mark, 0)) : "";
    if (!*reason) return FAIL(error, "%s:%u: a suppression needs a reason, after \" # \"", path, number);
    VEC_PUSH(arena, *loaded, (Suppression){trimmed(arena, text, mark), reason});
  }
  return true;
}

void suppressions_apply(Db *db, Arena *arena, const Suppressions *suppressions, int64_t id) {
  if (!suppressions->count) return;
  Rows open = DB_RUN(
      db, arena,
      "SELECT id, key, kind || ': ' || title AS name FROM findings WHERE ?1 IN (0, id) AND state IN " SQL_OPEN_STATES,
      BIND(id));
  FOR_EACH (finding, open) {
    // What a title says of the stored case changes with that case.
    const char *name = row_text(finding, "name"), *instance = strstr(name, TITLE_INSTANCE_MARK),
               *in_general = instance ? arena_strndup(arena, name, (size_t)(instance - name)) : name;
    FOR_EACH (suppression, *suppressions) {
      if (fnmatch(suppression->glob, row_text(finding, "key"), 0) && fnmatch(suppression->glob, name, 0) &&
          fnmatch(suppression->glob, in_general, 0))
        continue;
      store_mark(db, arena, row_integer(finding, "id"),
                 (Mark){.state = "suppressed", .note = suppression->reason});
      break;
    }
  }
}
