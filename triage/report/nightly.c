// What a night has to say: a short summary in Markdown, and JUnit XML.
#include "triage/replay/evidence.h"
#include "triage/report/report.h"

// A finding is news if it was first seen since ?1, or has regressed since.
#define IS_NEWS                                                                                              \
  "(state = 'new' AND first_seen >= ?1 OR state = 'regressed' AND coalesce((SELECT min(time) FROM (SELECT "  \
  "max(time) AS time FROM marks WHERE finding = id AND state = 'regressed'"                                  \
  " AND time = (SELECT max(time) FROM marks WHERE finding = id) UNION ALL SELECT min(started) FROM hits h, " \
  "runs r WHERE h.finding = findings.id AND r.id = h.run"                                                    \
  " AND h.last_time > (SELECT max(time) FROM marks WHERE finding = findings.id))), '') >= ?1)"

static Rows findings_since(Db *db, Arena *arena, const char *since) {
  return DB_RUN(
      db, arena,
      "SELECT id, kind, severity, state, hits, title, pass, note, " SQL_REACH " AS reach, " IS_NEWS
      " AS is_news,"
      " state = 'fixed' AND (SELECT max(time) FROM marks WHERE finding = id) >= ?1 AS is_newly_fixed"
      " FROM findings ORDER BY " SQL_RANK,
      BIND(since));
}

size_t report_count_news(Db *db, Arena *arena, const char *since) {
  return (size_t)rows_integer(DB_RUN(db, arena, "SELECT count(*) FROM findings WHERE " IS_NEWS, BIND(since)));
}

static void add_table(Text *out, const char *heading, Rows findings, const char *flag) {
  enum { MOST_ROWS = 25 };
  size_t count = 0;
  FOR_EACH (finding, findings) {
    if (!row_integer(finding, flag) || count++ >= MOST_ROWS) continue;
    if (count == 1)
      text_printf(out,
                  "\n## %s\n\n| id | state | kind | severity | hits | title | pass | reach "
                  "|\n|---|---|---|---|---|---|---|---|\n",
                  heading);
    static const char *const columns[] = {"id",   "state", "kind", "severity",
                                          "hits", "title", "pass", "reach"};
    FOR_ARRAY (column, columns)
      text_add(out, "| "), markup_add_markdown(out, row_text(finding, *column)), text_add(out, " ");
    text_add(out, "|\n");
  }
  if (count > MOST_ROWS) text_printf(out, "\nAnd %zu more.\n", count - MOST_ROWS);
}

void report_summary(Text *out, Db *db, const char *since) {
  Arena *arena = out->arena;
  Rows findings = findings_since(db, arena, since);
  Rows totals = DB_RUN(
      db, arena,
      "SELECT count(*) AS runs, coalesce(group_concat(DISTINCT llvm), '') AS llvm, total(cases) AS cases, "
      "round(100 * total(inconclusive) / max(total(cases), 1), 2) AS share,"
      " coalesce(max(blocks), 0) AS blocks, (SELECT count(*) FROM findings WHERE state IN " SQL_OPEN_STATES
      ") AS open"
      " FROM runs, (SELECT run, max(seconds), cases, inconclusive, blocks FROM progress GROUP BY run) WHERE run = id AND started >= ?",
      BIND(since));
  if (!totals.count) return;
  text_printf(out, "# gcnfuzz: %zu new or regressed findings\n\n", report_count_news(db, arena, since));
  markup_add_markdown(out,
                      arena_printf(arena,
                                   "Since %.19s UTC, on LLVM %s: %s runs, %lld cases, %s%% inconclusive, %s "
                                   "blocks. %s findings are open.",
                                   since, row_text(totals.at, "llvm"), row_text(totals.at, "runs"),
                                   (long long)row_integer(totals.at, "cases"), row_text(totals.at, "share"),
                                   row_text(totals.at, "blocks"), row_text(totals.at, "open")));
  text_add(out, "\n");
  add_table(out, "New or regressed", findings, "is_news");
  add_table(out, "Fixed", findings, "is_newly_fixed");
}

static void add_test_case(Text *out, Db *db, const Row *finding) {
  const char *state = row_text(finding, "state");
  text_add(out, "  <testcase classname=\"gcnfuzz.");
  markup_add_escaped(out, row_text(finding, "kind"));
  text_add(out, "\" name=\"");
  markup_add_escaped(out,
                     arena_printf(out->arena, "%s: %s", row_text(finding, "id"), row_text(finding, "title")));
  text_add(out, "\">");
  if (row_integer(finding, "is_news")) {
    Rows stored = DB_RUN(db, out->arena, "SELECT evidence, case_text FROM findings WHERE id = ?",
                         BIND(row_integer(finding, "id")));
    Text evidence = {.arena = out->arena};
    FOR_EACH (row, stored)
      finding_describe(evidence_parse(out->arena, row_text(row, "evidence")), &evidence),
          text_printf(&evidence, "\n%s", row_text(row, "case_text"));
    text_printf(out, "<failure message=\"%s\">", str_equal(state, "new") ? "new" : "regressed");
    markup_add_escaped(out, text_string(&evidence));
    text_add(out, "</failure>");
  } else if (!str_equal(state, "fixed")) {
    text_add(out, "<skipped message=\"known: ");
    markup_add_escaped(out, state);
    text_add(out, "\"/>");
  }
  text_add(out, "</testcase>\n");
}

void report_junit(Text *out, Db *db, const char *since) {
  Rows findings = findings_since(db, out->arena, since);
  size_t failures = report_count_news(db, out->arena, since), skipped = 0;
  FOR_EACH (finding, findings)
    skipped += !row_integer(finding, "is_news") && !str_equal(row_text(finding, "state"), "fixed");
  // Some servers refuse a suite without tests, so the campaign itself is one.
  text_printf(out,
              "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuite name=\"gcnfuzz\" tests=\"%zu\" "
              "failures=\"%zu\" errors=\"0\" skipped=\"%zu\">\n"
              "  <testcase classname=\"gcnfuzz\" name=\"campaign\"/>\n",
              findings.count + 1, failures, skipped);
  FOR_EACH (finding, findings) add_test_case(out, db, finding);
  text_add(out, "</testsuite>\n");
}
