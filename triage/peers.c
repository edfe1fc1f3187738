#include "triage/peers.h"

#include "triage/cause/signature.h"

static Cause *cause_of(Peers *peers, Db *db, Arena *scratch, Compiler *compiler, const char *key) {
  Cause *cause = map_find(&peers->by_key, key);
  if (cause) return cause;
  cause = arena_copy(&peers->arena, &(Cause){&peers->arena}, sizeof *cause);
  map_set(&peers->arena, &peers->by_key, arena_strdup(&peers->arena, key), cause);
  Rows rows = DB_RUN(db, scratch, "SELECT * FROM findings WHERE key = ?", BIND(key));
  Specimen stored;
  if (!rows.count || !store_read_specimen(scratch, rows.at, &stored, &(Error){0}) ||
      specimen_replay(scratch, compiler, stored.finding, &stored.subject, false, &stored) != REPLAY_SAME)
    return cause;
  cause->specimen = specimen_copy(&peers->arena, &stored);
  // Releases name their passes differently.
  if (str_equal(row_text(rows.at, "llvm"), compiler_info(compiler)->version))
    cause->pass = arena_strdup(&peers->arena, row_text(rows.at, "pass"));
  return cause;
}

const char *peers_find(Peers *peers, Db *db, Arena *scratch, Compiler *compiler, Tracer *tracer, Cause *cause,
                       TimeLimit limit) {
  // A case that only may agree would be buried under a finding that somebody has dealt with.
  Rows rows = DB_RUN(db, scratch,
                     "SELECT key, rule, state = 'new' AND link = '' AS is_untouched FROM findings "
                     "WHERE reduced AND NOT instr(key, ?) ORDER BY id",
                     BIND(PROVISIONAL_MARK));
  const char *possible = NULL;
  FOR_EACH (row, rows) {
    if (rule_has(rule_named(row_text(row, "rule")), KEYED_AT_ONCE) || time_is_up(limit)) continue;
    Cause *peer = cause_of(peers, db, scratch, compiler, row_text(row, "key"));
    Likeness likeness = peer->specimen.finding ? cause_compare(compiler, tracer, cause, peer) : CAUSES_DIFFER;
    if (likeness == CAUSES_AGREE) return row_text(row, "key");
    if (likeness == CAUSES_MAY_AGREE && !possible && row_integer(row, "is_untouched"))
      possible = row_text(row, "key");
  }
  return possible;
}
