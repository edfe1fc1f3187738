#include "triage/report/report.h"
#include "cli/cli.h"

#include <stdio.h>

// With "-", to standard output.
static bool deliver(const Arguments *arguments, const char *path, const Text *text, Error *error) {
  if (str_equal(path, "-"))
    return fputs(text_string(text), stdout) >= 0 || FAIL(error, "cannot write the output");
  if (!file_write(path, text_string(text), text->length, error)) return false;
  argument(arguments, OPTION_JSON) ? print_json(json_pack("{so}", "wrote", json_text(path)))
                                   : print_text("wrote %s\n", path);
  return true;
}

static bool report_finding(const Arguments *arguments, Db *db, Error *error) {
  static const char *const formats[] = {"markdown", "lit"}, *const suffixes[] = {"md", "ll"};
  static void (*const writers[])(Text *, Db *, const Row *, const Specimen *) = {report_markdown,
                                                                                 report_lit_test};
  const char *format = argument(arguments, OPTION_FORMAT), *out = argument(arguments, OPTION_OUT);
  int only = format ? choice_among("format for a finding", format, formats, COUNT_OF(formats), error) : -1;
  const Row *row =
      format && only < 0 ? NULL : store_find(db, arguments->arena, arguments->operands.at[0], error);
  Specimen specimen;
  if (!row || !store_read_specimen(arguments->arena, row, &specimen, error)) return false;
  // One format goes where --out says. Otherwise both are written to a folder, and the report is printed too.
  const char *folder = out ? out : arena_printf(arguments->arena, "%s/reports", argument_folder(arguments));
  if (!format && !file_make_folders(folder, error)) return false;
  for (int i = 0; i < (int)COUNT_OF(formats); i++) {
    Text text = {.arena = arguments->arena};
    if (format && i != only) continue;
    writers[i](&text, db, row, &specimen);
    const char *path =
        format ? (out ? out : "-")
               : arena_printf(arguments->arena, "%s/finding-%s.%s", folder, row_text(row, "id"), suffixes[i]);
    if (!format && !out && !i && !argument(arguments, OPTION_JSON)) print_text("%s\n", text_string(&text));
    if (!deliver(arguments, path, &text, error)) return false;
  }
  return true;
}

static bool report_campaign(const Arguments *arguments, Db *db, int *status, Error *error) {
  static const char *const formats[] = {"html", "summary", "junit"};
  static void (*const writers[])(Text *, Db *, const char *) = {report_html, report_summary, report_junit};
  const char *format = argument(arguments, OPTION_FORMAT), *out = argument(arguments, OPTION_OUT),
             *since = NULL;
  int index = format ? choice_among("format for a campaign", format, formats, COUNT_OF(formats), error) : 0;
  if (index < 0 || !argument_since(arguments, db, &since, error)) return false;
  Rows last_run = DB_RUN(db, arguments->arena, "SELECT coalesce(max(started), '') AS started FROM runs");
  if (!since) since = last_run.count ? row_text(last_run.at, "started") : "";
  Text text = {.arena = arguments->arena};
  writers[index](&text, db, since);
  if (argument(arguments, OPTION_SINCE) && report_count_news(db, arguments->arena, since))
    *status = STATUS_FINDING;
  return db->has_failed ||
         deliver(arguments,
                 out     ? out
                 : index ? "-"
                         : arena_printf(arguments->arena, "%s/report.html", argument_folder(arguments)),
                 &text, error);
}

static int run(const Arguments *arguments) {
  Db db;
  Error error;
  int status = STATUS_CLEAN;
  if (!store_open(&db, argument_folder(arguments), DB_READ)) return close_store(&db, STATUS_BAD_INPUT);
  // A running campaign is seen at one moment.
  db_script(&db, "BEGIN");
  bool is_done = arguments->operands.count ? report_finding(arguments, &db, &error)
                                           : report_campaign(arguments, &db, &status, &error);
  return close_store(&db, is_done || db.has_failed ? status : complain(&error));
}

const Command command_report = {"report",
                                "[ID]",
                                "write a bug report, or the campaign's HTML report",
                                "With an ID, prints a Markdown bug report and writes it, with a lit test, to "
                                "DIR/reports or the folder --out.\n"
                                "Without one, writes DIR/report.html or the file --out. --format picks one "
                                "format, which for all but html\n"
                                "goes to standard output by default. summary and junit tell what is new or "
                                "regressed since --since (default:\n"
                                "the last run); with --since, exits 1 if anything is.",
                                TAKES(DIR) | TAKES(OUT) | TAKES(FORMAT) | TAKES(SINCE) | TAKES(JSON),
                                0,
                                1,
                                run};
