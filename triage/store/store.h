// A campaign's findings.db. docs/schema.md describes the tables.
#pragma once

#include "triage/replay/specimen.h"
#include "triage/store/db.h"

// In SQL: the time, as the database holds it.
#define SQL_NOW "strftime('%Y-%m-%d %H:%M:%f', 'now')"

extern const char *const state_names[8];

// The states in which a finding still asks for work.
#define SQL_OPEN_STATES "('new', 'confirmed', 'reported', 'regressed')"

// In SQL: whether nobody has looked at a finding, but it looks like a known case.
#define SQL_IS_KNOWN "(state = 'new' AND link != '')"

enum { UNKNOWN_DISTANCE = 99 };

// In SQL: two fields of a finding's evidence, where `of` is "" or a table and a dot. Before triage it is far
// away.
#define SQL_REACH "coalesce(iif(json_valid(evidence), json_extract(evidence, '$.reach'), NULL), '')"
#define SQL_DISTANCE(of)                                                                                     \
  "coalesce(iif(json_valid(" of "evidence), json_extract(" of "evidence, '$.distance'), NULL), 99)"

// In SQL: the order in which findings deserve a look. What is not reduced may be anything, so it waits.
#define SQL_RANK SQL_IS_KNOWN ", NOT reduced, severity = 'low', severity = 'medium', " SQL_DISTANCE("") ", id"

// Opens DIR/findings.db, and brings an older schema up to date. On failure the Db holds the error, and still
// has to be closed.
bool store_open(Db *db, const char *folder, DbMode mode);

// The finding with this id, or NULL with the error set.
const Row *store_find(Db *db, Arena *arena, const char *id, Error *error);
bool store_read_specimen(Arena *arena, const Row *finding, Specimen *specimen, Error *error);

// What a finding's row says of its bug.
typedef struct {
  Specimen specimen;
  const char *key, *title, *pass, *llvm;
  bool is_reduced;
  double reduce_seconds;
} Entry;

// The following expect a transaction.

// Returns the new id.
int64_t store_insert(Db *db, Arena *arena, const Entry *entry, const Case *original, const char *run);

// Takes the entry's case if it is better than the one held: reduced, then nearer to ordinary code, and then
// smaller.
void store_offer(Db *db, Arena *arena, int64_t id, const Entry *entry);

void store_count_hit(Db *db, Arena *arena, int64_t id, const char *run, const Config *config,
                     const char *llvm);

typedef struct {
  const char *state, *note, *link, *duplicate_key, *llvm; // all but the first may be NULL
} Mark;

void store_mark(Db *db, Arena *arena, int64_t id, Mark mark);

// Works out a finding's state, note and link from its marks and hits. With that, merging is a union of rows.
void store_settle(Db *db, Arena *arena, int64_t id);

void store_note_release(Db *db, Arena *arena, int64_t id, const char *llvm, ReplayResult result);

// The releases that a finding was tried on, oldest first.
Rows store_releases(Db *db, Arena *arena, int64_t id);

// Such as "first bad in 18.1.8, first fixed in 20.1.8", or "" when nothing is known.
const char *store_describe_releases(Arena *arena, Rows releases);

// The GPUs, levels and selectors that a finding is known to affect.
const char *store_describe_configs(Db *db, Arena *arena, int64_t id);
