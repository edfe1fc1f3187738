#include "triage/known.h"

#include "support/embed.h"
#include "triage/cause/signature.h"

// Each case follows a form feed and a line with its name.
EMBED_TEXT(built_in_cases, "known-cases.txt");

static bool add_case(KnownCases *known, const char *name, Bytes contents, Error *error) {
  static const char mark[] = " upstream:";
  KnownCase added = {name, name};
  if (!case_parse(known->arena, contents, &added.subject, error))
    return FAIL(error, "%s: %s", name, error->message);
  const char *link = strstr(added.subject.text, mark);
  if (link) link += strlen(mark) + strspn(link + strlen(mark), " \t");
  if (link && *link != '\n') added.link = arena_strndup(known->arena, link, strcspn(link, " \t\n"));
  VEC_PUSH(known->arena, known->cases, added);
  return true;
}

bool known_load(Arena *arena, const char *folder, KnownCases *known, Error *error) {
  *known = (KnownCases){arena};
  folder = arena_printf(arena, "%s/known", folder);
  StringList paths = file_is_folder(folder) ? file_list_tree(arena, folder, ".ll .mir") : (StringList){0},
             built_in = text_split(arena, built_in_cases, "\f");
  FOR_EACH (path, paths) {
    Bytes contents;
    if (!file_read(arena, *path, &contents, error) || !add_case(known, *path, contents, error)) return false;
  }
  FOR_EACH (piece, built_in) {
    char *text = strchrnul(*piece, '\n');
    if (!add_case(known, arena_strndup(arena, *piece, (size_t)(text - *piece)), (Bytes){text, strlen(text)},
                  error))
      return false;
  }
  return true;
}

static void judge_once(KnownCases *known, KnownCase *one, Arena *scratch, Compiler *compiler) {
  if (one->is_judged) return;
  one->is_judged = true;
  const Verdict *verdict =
      judge_case(scratch, compiler, &one->subject, (JudgeOptions){.data_sets = JUDGE_THOROUGH_DATA_SETS});
  FOR_EACH (finding, verdict->findings) {
    VEC_PUSH(known->arena, one->specimens,
             specimen_copy(known->arena, &(Specimen){one->subject, *finding, verdict->compilation.output}));
    VEC_PUSH(known->arena, one->keys, NULL);
  }
}

// Bisecting is slow, so it is kept for a case that would have the entry's key if it had the entry's guilt.
static bool may_have_key(Arena *scratch, const Specimen *specimen, const Entry *entry) {
  Guilt guilt = entry->guilt.pass ? entry->guilt : (Guilt){"", ""};
  return str_equal(signature_of(scratch, specimen, guilt).key, entry->key);
}

static const char *key_of(KnownCases *known, KnownCase *one, size_t index, Arena *scratch,
                          Compiler *compiler) {
  const Specimen *specimen = &one->specimens.at[index];
  if (one->keys.at[index]) return one->keys.at[index];
  Guilt guilt =
      signature_is_immediate(specimen->finding) ? (Guilt){"", ""} : bisect_pass(scratch, compiler, specimen);
  return one->keys.at[index] = arena_strdup(known->arena, signature_of(scratch, specimen, guilt).key);
}

const KnownCase *known_find(KnownCases *known, Arena *scratch, Compiler *compiler, const Entry *entry) {
  FOR_EACH (one, known->cases) {
    judge_once(known, one, scratch, compiler);
    for (size_t i = 0; i < one->specimens.count; i++)
      if (may_have_key(scratch, &one->specimens.at[i], entry) &&
          str_equal(key_of(known, one, i, scratch, compiler), entry->key))
        return one;
  }
  return NULL;
}

void known_note(Db *db, Arena *arena, int64_t id, const KnownCase *match) {
  // Older than any mark of a person's, so that those decide after a merge too.
  DB_RUN(db, arena, "INSERT OR IGNORE INTO marks VALUES (?, '1970-01-01 00:00:00.000', 'new', ?, ?, '', '')",
         BIND(id), BIND(arena_printf(arena, "it has the key of the known case %s", match->name)),
         BIND(match->link));
  store_settle(db, arena, id);
}
