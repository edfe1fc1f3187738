#include "triage/store/store.h"

#include "support/embed.h"
#include "triage/cause/bisect.h"
#include "triage/replay/evidence.h"
#include "triage/store/trust.h"

#include <stdlib.h>

const char *const state_names[8] = {"new",       "confirmed", "reported", "fixed",
                                    "regressed", "duplicate", "invalid",  "suppressed"};

EMBED_TEXT(schema_1, "triage/store/schema/1.sql");

// Each takes a database from the version before to its own.
static const char *const migrations[] = {schema_1};

enum { APPLICATION_ID = 0x67636e66 }; // "gcnf"

static bool refuse(Db *db) { return !(db->has_failed = true); }

static bool migrate(Db *db) {
  Arena *arena = &db->arena;
  db_use_log(db);
  db_begin(db);
  // Another process may have done it meanwhile.
  for (size_t version = (size_t)rows_integer(DB_RUN(db, arena, "PRAGMA user_version"));
       version < COUNT_OF(migrations); version++) {
    db_script(db, migrations[version]);
    db_script(db, arena_printf(arena, "PRAGMA user_version = %zu; PRAGMA application_id = %d", version + 1,
                               APPLICATION_ID));
  }
  return db_commit(db);
}

bool store_open(Db *db, const char *folder, DbMode mode) {
  Arena scratch = {0};
  const char *path = arena_printf(&scratch, "%s/findings.db", folder);
  *db = (Db){0};
  bool is_there =
      mode == DB_CREATE
          ? file_make_folders(folder, &db->error)
          : file_exists(path) || FAIL(&db->error, "%s holds no campaign: it has no findings.db", folder);
  bool is_open = is_there && db_open(db, path, mode);
  arena_free(&scratch);
  if (!is_open) return refuse(db);
  trust_recall(folder);
  Arena *arena = &db->arena;
  int64_t version = rows_integer(DB_RUN(db, arena, "PRAGMA user_version"));
  if (rows_integer(DB_RUN(db, arena, "SELECT count(*) FROM sqlite_master")) &&
      rows_integer(DB_RUN(db, arena, "PRAGMA application_id")) != APPLICATION_ID)
    return error_set(&db->error, "%s is another program's database", db->path), refuse(db);
  if (version > (int64_t)COUNT_OF(migrations))
    return error_set(&db->error,
                     "%s has schema version %lld, from a newer gcnfuzz; this one reads up to version %zu",
                     db->path, (long long)version, COUNT_OF(migrations)),
           refuse(db);
  // With a write-ahead log, this loses nothing when a process dies, and stays whole when the power does.
  db_script(db, "PRAGMA synchronous = NORMAL");
  return version == COUNT_OF(migrations) ? !db->has_failed : migrate(db);
}

const Row *store_find(Db *db, Arena *arena, const char *id, Error *error) {
  Rows rows = DB_RUN(db, arena, "SELECT * FROM findings WHERE id = ?1 OR key = ?1", BIND(id + (*id == '#')));
  if (db->has_failed) *error = db->error;
  if (!db->has_failed && !rows.count)
    error_set(error, "%s has no finding '%s'; `gcnfuzz list` shows those that it has", db->path, id);
  return rows.at;
}

bool store_read_specimen(Arena *arena, const Row *finding, Specimen *specimen, Error *error) {
  const char *text = row_text(finding, "case_text");
  specimen->finding = evidence_parse(arena, row_text(finding, "evidence"));
  specimen->listing = row_text(finding, "listing");
  return case_parse(arena, (Bytes){(char *)text, strlen(text)}, &specimen->subject, error);
}

int64_t store_insert(Db *db, Arena *arena, const Entry *entry, const Case *original, const char *run) {
  const Finding *finding = entry->specimen.finding;
  int64_t id = rows_integer(DB_RUN(
      db, arena,
      "INSERT INTO findings (key, first_key, kind, rule, severity, first_run, original_text, first_seen, "
      "last_seen, title, pass, llvm, cpu, level, selector, reduced,"
      " instructions, reduce_seconds, case_text, evidence, listing) VALUES (?1, ?1, ?2, ?3, ?4, ?5, ?6, " SQL_NOW
      ", " SQL_NOW ", '', '', '', '', 0, '', -1, 0, 0, '', '', '') RETURNING id",
      BIND(entry->key), BIND(arena_strndup(arena, entry->key, strcspn(entry->key, "|"))),
      BIND(rule_name(finding->rule)), BIND(severity_names[finding->severity]), BIND(run),
      BIND(case_serialize(arena, original))));
  store_offer(db, arena, id, entry);
  return id;
}

void store_offer(Db *db, Arena *arena, int64_t id, const Entry *entry) {
  const Specimen *specimen = &entry->specimen;
  const Config *config = &specimen->subject.config;
  DB_RUN(
      db, arena,
      "UPDATE findings SET title = ?2, pass = ?3, llvm = ?4, cpu = ?5, level = ?6, selector = ?7, reduced "
      "= ?8, instructions = ?9, reduce_seconds = ?10, case_text = ?11,"
      " evidence = ?12, listing = ?13, severity = ?14, rule = ?16 WHERE id = ?1 AND (-?8, ?15, ?9, length(?11)) < (-reduced, " SQL_DISTANCE(
          "") ", instructions, length(case_text))",
      BIND(id), BIND(entry->title), BIND(entry->pass), BIND(entry->llvm), BIND(config->cpu),
      BIND(config->level), BIND(selector_names[config->selector]), BIND(entry->is_reduced),
      BIND((int64_t)specimen_instructions(arena, specimen)), BIND(entry->reduce_seconds),
      BIND(case_serialize(arena, &specimen->subject)), BIND(evidence_serialize(arena, specimen->finding)),
      BIND(specimen->listing), BIND(severity_names[specimen->finding->severity]),
      BIND(*specimen->finding->reach ? specimen->finding->distance : UNKNOWN_DISTANCE),
      BIND(rule_name(specimen->finding->rule)));
}

void store_count_hit(Db *db, Arena *arena, int64_t id, const char *run, const Config *config,
                     const char *llvm) {
  DB_RUN(db, arena,
         "INSERT INTO hits VALUES (?, ?, date('now'), ?, ?, ?, ?, 1, " SQL_NOW
         ") ON CONFLICT DO UPDATE SET count = count + 1, last_time = excluded.last_time",
         BIND(id), BIND(run), BIND(config->cpu), BIND(config->level), BIND(selector_names[config->selector]),
         BIND(llvm));
  if (rows_integer(DB_RUN(db, arena,
                          "UPDATE findings SET hits = hits + 1, last_seen = " SQL_NOW
                          " WHERE id = ? RETURNING state = 'fixed'",
                          BIND(id))))
    store_settle(db, arena, id);
}

void store_mark(Db *db, Arena *arena, int64_t id, Mark mark) {
  // The newest mark decides, so each is later than the last, whatever the clock says.
  DB_RUN(
      db, arena,
      "INSERT OR IGNORE INTO marks VALUES (?1, max(" SQL_NOW
      ", coalesce((SELECT strftime('%Y-%m-%d %H:%M:%f', max(time), '+0.002 seconds') FROM marks WHERE finding = ?1), '')),"
      " ?2, coalesce(?3, ''), coalesce(?4, ''), coalesce(?5, ''), coalesce(?6, ''))",
      BIND(id), BIND(mark.state), BIND(mark.note), BIND(mark.link), BIND(mark.duplicate_key),
      BIND(mark.llvm));
  store_settle(db, arena, id);
}

void store_settle(Db *db, Arena *arena, int64_t id) {
  // A hit on a release older than the fix is no regression.
  DB_RUN(
      db, arena,
      "UPDATE findings SET"
      " state = coalesce((SELECT CASE WHEN m.state = 'fixed' AND EXISTS (SELECT 1 FROM hits h WHERE "
      "h.finding = ?1 AND h.last_time > m.time"
      "   AND CAST(h.llvm AS INTEGER) >= CAST(m.llvm AS INTEGER)) THEN 'regressed' ELSE m.state END"
      "   FROM marks m WHERE m.finding = ?1 ORDER BY m.time DESC, m.state LIMIT 1), 'new'),"
      " note = coalesce((SELECT note FROM marks WHERE finding = ?1 AND note != '' ORDER BY time DESC, note LIMIT 1), ''),"
      " link = coalesce((SELECT link FROM marks WHERE finding = ?1 AND link != '' ORDER BY time DESC, link LIMIT 1), ''),"
      " duplicate_of = (SELECT f.id FROM findings f, (SELECT duplicate_key AS k FROM marks WHERE finding "
      "= ?1 ORDER BY time DESC, state LIMIT 1) WHERE k IN (f.key, f.first_key))"
      " WHERE id = ?1",
      BIND(id));
}

void store_note_release(Db *db, Arena *arena, int64_t id, const char *llvm, ReplayResult result) {
  DB_RUN(db, arena, "INSERT OR REPLACE INTO releases VALUES (?, ?, " SQL_NOW ", ?)", BIND(id), BIND(llvm),
         BIND(replay_names[result]));
}

Rows store_releases(Db *db, Arena *arena, int64_t id) {
  return DB_RUN(db, arena,
                "SELECT llvm, result FROM releases WHERE finding = ? ORDER BY CAST(llvm AS INTEGER), llvm",
                BIND(id));
}

const char *store_describe_releases(Arena *arena, Rows releases) {
  ReleaseRange range = {0};
  FOR_EACH (release, releases)
    release_range_add(
        &range, row_text(release, "llvm"),
        (ReplayResult)str_index(row_text(release, "result"), replay_names, COUNT_OF(replay_names)));
  return release_range_describe(arena, range);
}

const char *store_describe_configs(Db *db, Arena *arena, int64_t id) {
  Rows rows = DB_RUN(db, arena,
                     "SELECT DISTINCT cpu, level, selector FROM hits WHERE finding = ?1 UNION SELECT cpu, "
                     "level, selector FROM affects WHERE finding = ?1 AND result = 'affected'",
                     BIND(id));
  StringList cpus = {0}, rest = {0};
  unsigned levels = 0, selectors = 0;
  FOR_EACH (row, rows) {
    if (!cpus.count || !str_equal(cpus.at[cpus.count - 1], row_text(row, "cpu")))
      VEC_PUSH(arena, cpus, row_text(row, "cpu"));
    levels |= 1u << (row_integer(row, "level") & 3);
    selectors |= 1u << str_equal(row_text(row, "selector"), selector_names[SELECTOR_GLOBAL]);
  }
  for (unsigned i = 0; i < 6; i++)
    if ((levels | selectors << 4) >> i & 1)
      VEC_PUSH(arena, rest, i < 4 ? arena_printf(arena, "-O%u", i) : selector_names[i - 4]);
  return rows.count ? arena_printf(arena, "%s; %s", text_join(arena, cpus, " "), text_join(arena, rest, " "))
                    : "";
}
