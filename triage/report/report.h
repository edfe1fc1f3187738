// Reports. Each appends to `out`. Text from a case stays text in all of them.
#pragma once

#include "triage/store/store.h"

// Of one finding: a bug report for LLVM's tracker, and a lit test.
void report_markdown(Text *out, Db *db, const Row *finding, const Specimen *specimen);
void report_lit_test(Text *out, Db *db, const Row *finding, const Specimen *specimen);

// Of a campaign. The last two are about what is new or has regressed since `since`.
void report_html(Text *out, Db *db, const char *since);
void report_summary(Text *out, Db *db, const char *since);
void report_junit(Text *out, Db *db, const char *since);

size_t report_count_news(Db *db, Arena *arena, const char *since);

// ---- markup.c ----

// For HTML and XML, in text and in quoted attributes.
void markup_add_escaped(Text *out, const char *text);

// For a line or a table cell of Markdown.
void markup_add_markdown(Text *out, const char *text);
void markup_add_fenced(Text *out, const char *language, const char *text);

// A line of a listing that is worth showing: an instruction or a label.
typedef struct {
  unsigned number;
  const char *text;
  bool is_at_fault;
} ListingLine;

typedef VEC(ListingLine) ListingLines;

ListingLines markup_listing_lines(Arena *arena, const Specimen *specimen, bool with_directives);

// The case's IR, without its RUN line and its seed.
const char *markup_bare_ir(Arena *arena, const Specimen *specimen);
