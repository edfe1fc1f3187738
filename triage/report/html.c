// The campaign as one HTML file that needs nothing else.
#include "support/embed.h"
#include "triage/report/report.h"

#include <math.h>
#include <stdlib.h>

EMBED_TEXT(report_style, "triage/report/report.css");
EMBED_TEXT(report_script, "triage/report/report.js");

static void add_element(Text *out, const char *tag, const char *text) {
  text_printf(out, "<%s>", tag);
  markup_add_escaped(out, text);
  text_printf(out, "</%.*s>", (int)strcspn(tag, " "), tag);
}

// ---- Plots --------------------------------------------------------------------------------------------

static double value_of(const Row *row, const char *column) { return strtod(row_text(row, column), NULL); }

// A step of 1, 2 or 5 times a power of ten that divides `most` into about four.
static double tick_for(double most) {
  double power = pow(10, floor(log10(fmax(most, 4) / 4))), ratio = most / 4 / power;
  return power * (ratio <= 1 ? 1 : ratio <= 2 ? 2 : ratio <= 5 ? 5 : 10);
}

static void add_plot(Text *out, Rows samples, const char *column, const char *caption) {
  enum { LEFT = 62, TOP = 10, WIDTH = 440, HEIGHT = 150, MOST_POINTS = 600 };
  double longest = 1, highest = 1;
  FOR_EACH (sample, samples)
    longest = fmax(longest, value_of(sample, "time")), highest = fmax(highest, value_of(sample, column));
  double unit = longest > 3 * 3600 ? 3600
                : longest > 180    ? 60
                                   : 1,
         across = tick_for(longest / unit), up = tick_for(highest), top = ceil(highest / up) * up;
  text_printf(
      out, "<figure><figcaption>%s</figcaption><svg viewBox=\"0 0 530 205\" role=\"img\" aria-label=\"%s\">",
      caption, caption);
  for (int i = 0; i * up <= top; i++) {
    double y = TOP + HEIGHT * (1 - i * up / top);
    text_printf(
        out,
        "<path class=\"grid\" d=\"M%d %.1fh%d\"/><text x=\"%d\" y=\"%.1f\" text-anchor=\"end\">%.0f</text>",
        LEFT, y, WIDTH, LEFT - 6, y + 4, i * up);
  }
  for (int i = 0; i * across * unit <= longest; i++)
    text_printf(out, "<text x=\"%.1f\" y=\"%d\" text-anchor=\"middle\">%.0f</text>",
                LEFT + WIDTH * i * across * unit / longest, TOP + HEIGHT + 17, i * across);
  text_printf(out, "<text x=\"%d\" y=\"%d\" text-anchor=\"middle\">%s of fuzzing</text><polyline points=\"",
              LEFT + WIDTH / 2, TOP + HEIGHT + 36,
              unit > 60  ? "hours"
              : unit > 1 ? "minutes"
                         : "seconds");
  for (size_t i = 0; i < samples.count; i++)
    if (i % (samples.count / MOST_POINTS + 1) == 0 || i + 1 == samples.count)
      text_printf(out, "%.1f,%.1f ", LEFT + WIDTH * value_of(&samples.at[i], "time") / longest,
                  TOP + HEIGHT * (1 - value_of(&samples.at[i], column) / top));
  text_add(out, "\"/></svg></figure>\n");
}

static void add_overview(Text *out, Db *db) {
  // The runs are laid end to end. A finding counts from the moment of its run at which it was first seen.
  static const char runs[] =
      "WITH lengths AS (SELECT id, started, llvm, max(seconds) AS length, cases, inconclusive, blocks FROM "
      "runs, progress WHERE run = id GROUP BY id),"
      " laid AS (SELECT *, total(length) OVER (ORDER BY started, id) - length AS offset FROM lengths) ";
  Arena *arena = out->arena;
  Rows blocks = DB_RUN(db, arena,
                       arena_printf(arena,
                                    "%sSELECT offset + seconds AS time, progress.blocks FROM laid, progress "
                                    "WHERE run = id ORDER BY time",
                                    runs));
  Rows found = DB_RUN(
      db, arena,
      arena_printf(
          arena,
          "%s, times AS (SELECT offset + min(length, 86400 * (julianday(first_seen) - "
          "julianday(started))) AS time FROM findings, laid WHERE first_run = laid.id)"
          " SELECT 0 AS time, 0 AS findings UNION ALL SELECT time, row_number() OVER (ORDER BY time) FROM times"
          " UNION ALL SELECT total(length), (SELECT count(*) FROM times) FROM laid",
          runs));
  Rows totals = DB_RUN(
      db, arena,
      arena_printf(arena,
                   "%sSELECT (SELECT count(*) FROM findings WHERE state IN " SQL_OPEN_STATES
                   ") AS \"open findings\","
                   " (SELECT count(*) FROM findings WHERE severity = 'high' AND state IN " SQL_OPEN_STATES
                   ") AS \"of high severity\","
                   " printf('%%,d', total(cases)) AS cases, printf('%%.2f%%%%', 100 * total(inconclusive) / "
                   "max(total(cases), 1)) AS inconclusive,"
                   " printf('%%,d', coalesce(max(blocks), 0)) AS blocks, coalesce((SELECT llvm FROM runs "
                   "ORDER BY started DESC), 'none') AS \"latest LLVM\" FROM laid",
                   runs));
  text_add(out, "<ul class=\"totals\">");
  for (size_t i = 0; totals.count && i < totals.names.count; i++)
    text_add(out, "<li>"), add_element(out, "b", totals.at->columns[i].text),
        markup_add_escaped(out, totals.names.at[i]), text_add(out, "</li>");
  text_add(out, "</ul>\n<div class=\"plots\">");
  add_plot(out, blocks, "blocks", "Blocks of LLVM reached");
  add_plot(out, found, "findings", "Findings");
  text_add(out, "</div>\n");
}

// ---- Findings -----------------------------------------------------------------------------------------

static void add_fact(Text *out, const char *name, const char *value) {
  if (*value) add_element(out, "dt", name), add_element(out, "dd", value);
}

static void add_code(Text *out, const Specimen *specimen) {
  enum { MOST_LINES = 400 };
  Arena *arena = out->arena;
  const Finding *finding = specimen->finding;
  ListingLines lines = markup_listing_lines(arena, specimen, false);
  text_add(out, "<div class=\"code\"><section><h3>IR</h3>");
  add_element(out, "pre", markup_bare_ir(arena, specimen));
  text_printf(out, "</section><section><h3>%s</h3><pre>", lines.count ? "Assembly" : "LLVM's output");
  FOR_EACH (culprit, finding->culprits)
    if (!culprit->line) add_element(out, "mark", culprit->text), text_add(out, "\n");
  FOR_EACH (line, lines) {
    if (line - lines.at == MOST_LINES) text_add(out, "(from here on, only the lines at fault)\n");
    if (line - lines.at >= MOST_LINES && !line->is_at_fault) continue;
    line->is_at_fault ? add_element(out, "mark", line->text) : markup_add_escaped(out, line->text);
    text_add(out, "\n");
  }
  markup_add_escaped(out, finding->log);
  text_add(out, "</pre></section></div>");
}

// The listing marks the same instructions, but around a loop it cannot show their order.
static const char *path_of(Arena *arena, const Finding *finding) {
  StringList steps = {0};
  FOR_EACH (culprit, finding->culprits) {
    if (steps.count && culprit->line != culprit[-1].line + 1) VEC_PUSH(arena, steps, "...");
    VEC_PUSH(arena, steps, culprit->text);
  }
  return text_join(arena, steps, "\n");
}

// Such as "gfx900 gfx90a", or "gfx803 and 7 more". A search finds those that are not shown, too.
static void add_configs(Text *out, Db *db, const Row *row) {
  enum { SHOWN = 2 };
  Arena *arena = out->arena;
  const char *configs = store_describe_configs(db, arena, row_integer(row, "id"));
  StringList cpus = text_split(arena, arena_strndup(arena, configs, strcspn(configs, ";")), " "),
             selectors = {0};
  text_add(out, "<td title=\""), markup_add_escaped(out, text_join(arena, cpus, " ")), text_add(out, "\">");
  markup_add_escaped(out, cpus.count > SHOWN ? arena_printf(arena, "%s and %zu more", cpus.at[cpus.count - 1],
                                                            cpus.count - 1)
                                             : text_join(arena, cpus, " "));
  text_add(out, "</td>");
  FOR_ARRAY (selector, selector_names)
    if (str_in_list(*selector, strchrnul(configs, ';'))) VEC_PUSH(arena, selectors, *selector);
  add_element(out, "td", selectors.count > 1 ? "both" : text_join(arena, selectors, ""));
}

static void add_details(Text *out, Db *db, const Row *row) {
  Arena *arena = out->arena;
  Specimen specimen;
  Error error;
  if (!store_read_specimen(arena, row, &specimen, &error)) return add_element(out, "p", error.message);
  const Finding *finding = specimen.finding;
  const char *link = row_text(row, "link");
  text_add(out, "<dl>");
  add_fact(out, "What", finding->explanation);
  add_fact(out, "Lane", finding->thread >= 0 ? arena_printf(arena, "%d", finding->thread) : "");
  add_fact(out, "Expected", finding->expected);
  add_fact(out, "Actual", finding->actual);
  add_fact(out, "Inputs", finding->inputs);
  add_fact(out, "Path",
           finding->kind == KIND_HAZARD || finding->rule == RULE_MISSING_WAIT ? path_of(arena, finding) : "");
  add_fact(out, "Command",
           arena_printf(arena, "%s   (LLVM %s)", finding_command(arena, &specimen.subject, finding),
                        row_text(row, "llvm")));
  add_fact(out, "Seen with", store_describe_configs(db, arena, row_integer(row, "id")));
  add_fact(out, "Releases",
           store_describe_releases(arena, store_releases(db, arena, row_integer(row, "id"))));
  add_fact(out, "Note", row_text(row, "note"));
  // Only a web address becomes a link.
  if (str_after(link, "https://") || str_after(link, "http://"))
    text_add(out, "<dt>Report</dt><dd><a href=\""), markup_add_escaped(out, link), text_add(out, "\">"),
        markup_add_escaped(out, link), text_add(out, "</a></dd>");
  else
    add_fact(out, "Report", link);
  text_add(out, "</dl>");
  add_code(out, &specimen);
}

static void add_finding(Text *out, Db *db, const Row *row) {
  static const char *const columns[] = {"id", "kind", "severity", "state", "hits", "title", "pass"};
  text_printf(out, "<tbody id=\"finding-%lld\"><tr tabindex=\"0\" aria-expanded=\"false\" data-severity=\"",
              (long long)row_integer(row, "id"));
  markup_add_escaped(out, row_text(row, "severity"));
  text_add(out, "\">");
  FOR_ARRAY (column, columns) add_element(out, "td", row_text(row, *column));
  add_configs(out, db, row);
  add_element(out, arena_printf(out->arena, "td data-key=\"%lld\"", (long long)row_integer(row, "distance")),
              row_text(row, "reach"));
  add_element(out, "td", row_text(row, "day"));
  // A template is not laid out until it is opened, which keeps a report of thousands quick.
  text_add(out, "</tr><template>");
  add_details(out, db, row);
  text_add(out, "</template></tbody>\n");
}

void report_html(Text *out, Db *db, const char *since) {
  (void)since;
  text_printf(out,
              "<!doctype html>\n<html lang=\"en\"><head><meta charset=\"utf-8\"><meta name=\"viewport\" "
              "content=\"width=device-width, initial-scale=1\">\n"
              "<title>gcnfuzz report</title><link rel=\"icon\" "
              "href=\"data:,\"><style>\n%s</style></head><body><h1>gcnfuzz report</h1>\n",
              report_style);
  add_overview(out, db);
  text_add(
      out,
      "<h2>Findings</h2><p class=\"faint\">A click opens a row, or sorts by a heading.</p><form id=\"filters\"><input id=\"search\" type=\"search\" placeholder=\"Filter by "
      "any word\" aria-label=\"Filter\">"
      "<select data-column=\"1\" aria-label=\"Kind\"><option value=\"\">every kind</option></select>"
      "<select data-column=\"2\" aria-label=\"Severity\"><option value=\"\">every severity</option></select>"
      "<select data-column=\"3\" aria-label=\"State\"><option value=\"\">every "
      "state</option></select><select data-column=\"8\" aria-label=\"Selector\"><option value=\"\">every selector</option></select><output id=\"count\"></output></form>\n"
      "<table id=\"findings\"><thead><tr>");
  static const char *const headings[] = {"Id",   "Kind", "Severity", "State", "Hits",      "Title",
                                         "Pass", "GPUs", "Selector", "Reach", "First seen"};
  FOR_ARRAY (heading, headings) text_printf(out, "<th><button>%s</button></th>", *heading);
  text_add(out, "</tr></thead>\n");
  Rows ids =
      DB_RUN(db, out->arena, "SELECT id FROM findings ORDER BY state NOT IN " SQL_OPEN_STATES ", " SQL_RANK);
  Arena scratch = {0};
  FOR_EACH (id, ids) {
    arena_reset(&scratch);
    Text part = {.arena = &scratch};
    Rows rows = DB_RUN(db, &scratch,
                       "SELECT *, date(first_seen) AS day, " SQL_REACH
                       " AS reach, " SQL_DISTANCE("") " AS distance FROM findings WHERE id = ?",
                       BIND(row_integer(id, "id")));
    FOR_EACH (row, rows) add_finding(&part, db, row);
    text_add(out, text_string(&part));
  }
  arena_free(&scratch);
  text_add(out, "</table>\n<h2>Why cases were inconclusive</h2><table>");
  Rows reasons =
      DB_RUN(db, out->arena,
             "SELECT sum(count) AS count, reason FROM inconclusive GROUP BY reason ORDER BY 1 DESC LIMIT 12");
  FOR_EACH (reason, reasons)
    text_add(out, "<tr>"), add_element(out, "td class=\"number\"", row_text(reason, "count")),
        add_element(out, "td", row_text(reason, "reason")), text_add(out, "</tr>");
  text_printf(out,
              "%s</table>\n<p class=\"faint\">Results were emulated; nothing was run on a "
              "GPU.</p><script>\n%s</script></body></html>\n",
              reasons.count ? "" : "<tr><td>None was.</td></tr>", report_script);
}
