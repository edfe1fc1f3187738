// What goes to LLVM's tracker: a bug report and a lit test.
#include "triage/report/report.h"

#include <stdlib.h>

static void add_item(Text *out, const char *label, const char *text) {
  if (!*text) return;
  text_printf(out, "- **%s:** ", label);
  markup_add_markdown(out, text);
  text_add(out, "\n");
}

static void add_section(Text *out, const char *heading, const char *language, const char *text) {
  if (!*text) return;
  text_printf(out, "\n## %s\n\n", heading);
  markup_add_fenced(out, language, text);
}

static const char *marked_code(Arena *arena, const Specimen *specimen) {
  enum { WHOLE_LISTING_LINES = 80 };
  Text code = {.arena = arena};
  ListingLines lines = markup_listing_lines(arena, specimen, false);
  FOR_EACH (culprit, specimen->finding->culprits)
    if (!culprit->line) text_printf(&code, "%s\n", culprit->text);
  FOR_EACH (line, lines)
    if (line->is_at_fault || (lines.count <= WHOLE_LISTING_LINES && specimen->finding->kind != KIND_CHAIN))
      text_printf(&code, line->is_at_fault ? "%-60s ; <--\n" : "%s\n", line->text);
  return text_string(&code);
}

void report_markdown(Text *out, Db *db, const Row *row, const Specimen *specimen) {
  Arena *arena = out->arena;
  const Finding *finding = specimen->finding;
  int64_t id = row_integer(row, "id");
  const char *releases = store_describe_releases(arena, store_releases(db, arena, id));
  text_add(out, "# \\[AMDGPU\\] ");
  markup_add_markdown(out, arena_printf(arena, "%s: %s", row_text(row, "kind"), row_text(row, "title")));
  text_add(out, "\n\n");
  add_item(out, "LLVM version", row_text(row, "llvm"));
  add_item(out, "Pass", row_text(row, "pass"));
  add_item(out, "Reach", finding->reach);
  add_item(out, "Seen with", store_describe_configs(db, arena, id));
  add_item(out, "Releases",
           *releases ? releases : arena_printf(arena, "only %s was tried", row_text(row, "llvm")));
  const char *file = specimen->subject.format == FORMAT_MIR ? "reduced.mir" : "reduced.ll";
  add_section(out, "Command", "sh",
              arena_printf(arena, "%s %s -o %s", finding_command(arena, &specimen->subject, finding), file,
                           finding_needs_object(finding) ? "reduced.o" : "-"));
  add_section(out, file, "llvm", markup_bare_ir(arena, specimen));
  text_add(out, "\n## What goes wrong\n\n");
  add_item(out, "Rule", rule_name(finding->rule));
  add_item(out, "Where", *finding->explanation ? finding->explanation : finding->title);
  add_item(out, "Lane", finding->thread >= 0 ? arena_printf(arena, "%d", finding->thread) : "");
  add_item(out, "Expected",
           *finding->expected               ? finding->expected
           : kind_is_failure(finding->kind) ? "the program compiles"
                                            : "code that keeps the order that IR asks for");
  add_item(out, "Actual", *finding->actual ? finding->actual : finding->title);
  add_section(out, "Inputs of that lane", "", finding->inputs);
  add_section(out, "The instructions at fault", "asm", marked_code(arena, specimen));
  add_section(out, "LLVM's output", "", finding->log);
  text_printf(out, "\nFound by the fuzzer gcnfuzz. %s\n",
              kind_is_failure(finding->kind) ? "Nothing was emulated, or run on a GPU."
              : finding->kind == KIND_HAZARD
                  ? "The listing was checked against the manual's rules; it was not run on a GPU."
                  : "The result was emulated; it was not run on a GPU.");
}

// A comment must not hold what lit or FileCheck would take for a directive.
static void add_comment(Text *out, char mark, const char *label, const char *text) {
  StringList lines = text_split(out->arena, text, "\n\r");
  FOR_EACH (line, lines) {
    text_printf(out, "%c %s", mark, label);
    for (const char *c = *line; *c; c++)
      text_add(out, *c == ':' && c > *line && c[-1] >= 'A' && c[-1] <= 'Z'   ? " :"
                    : *c == '.' && c - *line >= 3 && str_after(c - 3, "END") ? " ."
                                                                             : (char[]){*c, 0});
    text_add(out, "\n");
  }
}

// What the right code is cannot be known here, so the test pins the wrong code, as LLVM's tests do before a
// fix. It pins all of it, line after line, since a fix may add an instruction or change one that is not at
// fault.
static void add_checks(Text *out, char mark, const Specimen *specimen) {
  const Finding *finding = specimen->finding;
  ListingLines lines = markup_listing_lines(
      out->arena, specimen, finding->rule == RULE_DESCRIPTOR || finding->rule == RULE_METADATA);
  unsigned last = 0;
  text_printf(out, "\n%c FIXME: This code is wrong. Regenerate the checks with the fix.\n", mark);
  FOR_EACH (line, lines) {
    if (strstr(line->text, "[[") || strstr(line->text, "{{")) continue;
    if (line->is_at_fault) text_printf(out, "%c At fault:\n", mark);
    text_printf(out, "%c CHECK%s: %s{{$}}\n", mark, last && line->number == last + 1 ? "-NEXT" : "",
                line->text + strspn(line->text, " "));
    last = line->number;
  }
}

typedef enum { TEST_FAILS, TEST_PINS_CODE, TEST_PINS_WORD, TEST_ONLY_COMPILES } TestKind;

static TestKind test_kind(const Specimen *specimen) {
  const Finding *finding = specimen->finding;
  return kind_is_failure(finding->kind)                                       ? TEST_FAILS
         : finding->rule == RULE_OBJECT                                       ? TEST_PINS_WORD
         : finding->kind == KIND_CHAIN || str_after(specimen->listing, "---") ? TEST_ONLY_COMPILES
                                                                              : TEST_PINS_CODE;
}

void report_lit_test(Text *out, Db *db, const Row *row, const Specimen *specimen) {
  static const char *const endings[] = {[TEST_FAILS] = "< %s -o /dev/null",
                                        [TEST_PINS_CODE] = "-asm-verbose=0 < %s | FileCheck %s",
                                        [TEST_PINS_WORD] = "< %s | llvm-objdump -s - | FileCheck %s",
                                        [TEST_ONLY_COMPILES] = "< %s -o /dev/null"};
  (void)db;
  Arena *arena = out->arena;
  const Finding *finding = specimen->finding;
  char mark = specimen->subject.format == FORMAT_MIR ? '#' : ';';
  TestKind kind = test_kind(specimen);
  text_printf(out, "%c RUN: %s %s\n", mark, finding_command(arena, &specimen->subject, finding),
              endings[kind]);
  if (mark == ';') text_printf(out, "; gcnfuzz-seed: %llu\n", (unsigned long long)specimen->subject.seed);
  if (kind == TEST_FAILS) text_printf(out, "%c XFAIL: *\n", mark);
  text_add(out, "\n");
  add_comment(out, mark, "",
              arena_printf(arena, "%s, in LLVM %s: %s", row_text(row, "kind"), row_text(row, "llvm"),
                           row_text(row, "title")));
  add_comment(out, mark, "", finding->explanation);
  add_comment(out, mark, "With ", finding->inputs);
  add_comment(out, mark, "Expected ", finding->expected);
  add_comment(out, mark, "Actual ", finding->actual);
  if (kind == TEST_PINS_CODE) add_checks(out, mark, specimen);
  if (kind == TEST_PINS_WORD)
    text_printf(out, "\n%c FIXME: This word is wrong.\n%c CHECK: %08x\n", mark, mark,
                __builtin_bswap32((uint32_t)strtoul(finding->actual, NULL, 0)));
  if (kind == TEST_ONLY_COMPILES)
    add_comment(
        out, mark, "",
        "The listing does not show this bug. `gcnfuzz check` on this file tells whether it is there.");
  text_printf(out, "\n%s", markup_bare_ir(arena, specimen));
}
