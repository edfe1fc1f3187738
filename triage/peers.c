#include "triage/peers.h"

#include "triage/cause/combiner.h"
#include "triage/cause/signature.h"

static Cause *cause_of(Peers *peers, Db *db, Arena *scratch, Compiler *compiler, const Row *finding) {
  // A finding's case gives way to better ones.
  const char *key = row_text(finding, "key"),
             *version = arena_printf(scratch, "%s %s", row_text(finding, "size"), key);
  Cause *cause = map_find(&peers->by_case, version);
  if (cause) return cause;
  cause = arena_copy(&peers->arena, &(Cause){&peers->arena}, sizeof *cause);
  map_set(&peers->arena, &peers->by_case, arena_strdup(&peers->arena, version), cause);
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

// What is keyed at once is believed by its key, unless a combiner prepared it.
static bool may_be_peer(const Row *finding, const Cause *cause) {
  if (signature_is_immediate(cause->specimen.finding))
    return combiner_is_named(cause->pass) && str_equal(row_text(finding, "pass"), cause->pass);
  return row_integer(finding, "reduced") && !rule_has(rule_named(row_text(finding, "rule")), KEYED_AT_ONCE);
}

const char *peers_find(Peers *peers, Db *db, Arena *scratch, Compiler *compiler, Tracer *tracer, Cause *cause,
                       TimeLimit limit) {
  Rows rows = DB_RUN(
      db, scratch,
      "SELECT key, rule, pass, reduced, length(case_text) || '' AS size, state = 'new' AND link = '' AS is_untouched "
      "FROM findings WHERE NOT instr(key, ?) ORDER BY id",
      BIND(PROVISIONAL_MARK));
  VEC(const Row *) untouched = {0};
  FOR_EACH (row, rows) {
    if (!may_be_peer(row, cause) || time_is_up(limit)) continue;
    Cause *peer = cause_of(peers, db, scratch, compiler, row);
    if (!peer->specimen.finding) continue;
    if (cause_is_same(compiler, tracer, cause, peer)) return row_text(row, "key");
    if (row_integer(row, "is_untouched")) VEC_PUSH(scratch, untouched, row);
  }
  // A case that is only likely to be the same would be buried under a finding that somebody has dealt with.
  FOR_EACH (row, untouched)
    if (!time_is_up(limit) &&
        cause_is_likely_same(compiler, tracer, cause, cause_of(peers, db, scratch, compiler, *row)))
      return row_text(*row, "key");
  return NULL;
}
