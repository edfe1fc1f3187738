#include "triage/report/report.h"

#include "backend/runline.h"

// The length of the valid UTF-8 character at `text`, or 0.
static size_t character_length(const unsigned char *text) {
  size_t length = *text < 0x80   ? 1
                  : *text < 0xc2 ? 0
                  : *text < 0xe0 ? 2
                  : *text < 0xf0 ? 3
                  : *text < 0xf5 ? 4
                                 : 0;
  for (size_t i = 1; i < length; i++)
    if (text[i] >> 6 != 2) return 0;
  return *text < ' ' && *text != '\n' && *text != '\t' ? 0 : length;
}

void markup_add_escaped(Text *out, const char *text) {
  static const char *const entities[128] = {
      ['&'] = "&amp;", ['<'] = "&lt;", ['>'] = "&gt;", ['"'] = "&quot;", ['\''] = "&#39;"};
  const char *plain = text;
  for (size_t length; *text; text += MAX(length, (size_t)1)) {
    length = character_length((const unsigned char *)text);
    const char *replacement = !length ? "?" : length == 1 ? entities[(unsigned char)*text] : NULL;
    if (!replacement) continue;
    text_add_bytes(out, plain, (size_t)(text - plain));
    text_add(out, replacement);
    plain = text + 1;
  }
  text_add(out, plain);
}

void markup_add_markdown(Text *out, const char *text) {
  for (; *text; text++) {
    // A tracker takes "@name" for a mention and "#1" for a reference, even after a backslash.
    if (*text == '@' || *text == '#')
      text_printf(out, "\\%c&#8203;", *text);
    else
      text_printf(out, strchr("\\`*_[]<>|&~$!", *text) ? "\\%c" : "%c",
                  (unsigned char)*text < ' ' ? ' ' : *text);
  }
}

void markup_add_fenced(Text *out, const char *language, const char *text) {
  size_t longest = 2;
  for (const char *at = text; (at = strchr(at, '`')); at += strspn(at, "`"))
    longest = MAX(longest, strspn(at, "`"));
  const char *fence = memset(arena_alloc(out->arena, longest + 2), '`', longest + 1);
  text_printf(out, "%s%s\n%s%s%s\n", fence, language, text, str_ends_with(text, "\n") ? "" : "\n", fence);
}

ListingLines markup_listing_lines(Arena *arena, const Specimen *specimen, bool with_directives) {
  ListingLines lines = {0};
  unsigned number = 1;
  bool is_in_block = false; // of directives
  for (const char *line = specimen->listing; *line;
       line = strchrnul(line, '\n'), line += *line == '\n', number++) {
    const char *start = line + strspn(line, " \t"), *text = arena_strndup(arena, start, strcspn(start, "\n"));
    is_in_block = (is_in_block || str_after(text, ".amd_kernel_code_t") ||
                   (str_after(text, ".amd") && strstr(text, "_metadata"))) &&
                  !str_after(text, ".end_amd");
    bool is_label = str_ends_with(text, ":") && !str_after(text, ".Lfunc") && !strstr(text, "$local");
    bool is_code = !is_in_block && (is_label || (*text != '.' && !str_ends_with(text, ":")));
    if (!*text || *text == ';' || (!is_code && !with_directives)) continue;
    ListingLine *added = VEC_PUSH(
        arena, lines, (ListingLine){number, is_label ? text : arena_printf(arena, "  %s", text), false});
    FOR_EACH (culprit, specimen->finding->culprits) added->is_at_fault |= culprit->line == number;
  }
  return lines;
}

const char *markup_bare_ir(Arena *arena, const Specimen *specimen) {
  const char *text = case_serialize(arena, &specimen->subject);
  while (runline_command(text) || str_after(text, "; gcnfuzz-seed")) text = strchr(text, '\n') + 1;
  return text;
}
