#include "triage/known.h"

#include "support/embed.h"
#include "triage/cause/signature.h"

// Each case follows a form feed and a line with its name.
EMBED_TEXT(built_in_cases, "known-cases.txt");

// The first word after `mark`, or NULL.
static const char *word_after(Arena *arena, const char *text, const char *mark) {
  const char *word = strstr(text, mark);
  if (word) word += strlen(mark) + strspn(word + strlen(mark), " \t");
  return word && *word != '\n' ? arena_strndup(arena, word, strcspn(word, " \t\n")) : NULL;
}

static bool add_case(KnownCases *known, const char *name, Bytes contents, Error *error) {
  KnownCase added = {name};
  if (!case_parse(known->arena, contents, &added.subject, error))
    return FAIL(error, "%s: %s", name, error->message);
  added.link = word_after(known->arena, added.subject.text, " upstream:") ?: name;
  added.kind = word_after(known->arena, added.subject.text, "; kind:");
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
  // Reduced cases are small, but some never end, in the compiler or when they are run.
  JudgeOptions options = {JUDGE_THOROUGH_DATA_SETS, .is_hurried = true, .seconds = 2};
  const Verdict *verdict = judge_case(scratch, compiler, &one->subject, options);
  FOR_EACH (finding, verdict->findings)
    VEC_PUSH(known->arena, one->causes,
             (Cause){known->arena, specimen_copy(known->arena, &(Specimen){one->subject, *finding,
                                                                           verdict->compilation.output})});
}

// Judging and comparing are slow, and a short campaign would do little else.
static bool is_far_from(Arena *scratch, const KnownCase *one, const Specimen *specimen) {
  const Finding *finding = specimen->finding;
  if (one->kind && !str_equal(one->kind, kind_names[finding->kind])) return true;
  return finding->kind == KIND_WRONG_CODE && !signature_is_immediate(finding) &&
         !signature_may_be_related(scratch, &(Specimen){one->subject, finding}, specimen);
}

const KnownCase *known_find(KnownCases *known, Arena *scratch, Compiler *compiler, Tracer *tracer,
                            Cause *cause) {
  FOR_EACH (one, known->cases) {
    if (is_far_from(scratch, one, &cause->specimen)) continue;
    judge_once(known, one, scratch, compiler);
    FOR_EACH (its, one->causes)
      if (its->specimen.finding->kind == cause->specimen.finding->kind &&
          cause_is_same(compiler, tracer, cause, its))
        return one;
  }
  return NULL;
}

const char *known_holder(Db *db, Arena *arena, const KnownCase *match) {
  Rows rows =
      DB_RUN(db, arena,
             "SELECT key FROM findings WHERE link = ? AND NOT instr(key, ?) AND state IN " SQL_OPEN_STATES
             " ORDER BY id",
             BIND(match->link), BIND(PROVISIONAL_MARK));
  return rows.count ? row_text(rows.at, "key") : NULL;
}

void known_note(Db *db, Arena *arena, int64_t id, const KnownCase *match) {
  // Older than any mark of a person's, so that those decide after a merge too.
  DB_RUN(db, arena, "INSERT OR IGNORE INTO marks VALUES (?, '1970-01-01 00:00:00.000', 'new', ?, ?, '', '')",
         BIND(id), BIND(arena_printf(arena, "it looks like the known case %s", match->name)),
         BIND(match->link));
  store_settle(db, arena, id);
}
