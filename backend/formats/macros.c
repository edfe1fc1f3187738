#include "backend/formats/macros.h"

#include "backend/formats/tool.h"

#include <ctype.h>
#include <stdlib.h>

// As in v[base+1].
static bool names_register_by_symbol(const char *line, size_t length) {
  for (size_t i = 2; i < length; i++)
    if (line[i] == '[' && strchr("vsa", line[i - 1]) && strchr(" \t,-|(", line[i - 2]) &&
        line[i + 1 + strspn(line + i + 1, "0123456789:")] != ']')
      return true;
  return false;
}

bool macros_are_used(const char *source) {
  static const char *const starts[] = {".macro", ".rept", ".irp", ".if", ".include", ".equ", "/*", "#"};
  for (const char *line = source; *line; line = strchrnul(line, '\n'), line += *line == '\n') {
    line += strspn(line, " \t");
    size_t word = strcspn(line, " \t\n=:");
    if (str_after(line, ".amdgpu_metadata") || str_after(line, ".amdgpu_pal_metadata")) break;
    FOR_ARRAY (start, starts)
      if (str_after(line, *start)) return true;
    // A label that is a number can be used again and again.
    if ((isdigit((unsigned char)*line) && line[word] == ':') ||
        (*line != '.' && names_register_by_symbol(line, strcspn(line, ";/\n"))))
      return true;
  }
  return false;
}

bool macros_expand(Arena *arena, const CompilerInfo *llvm, const Config *config, const char *source,
                   const char **listing, Error *error) {
  StringList command;
  Bytes output;
  if (!tool_of_any_release(arena, llvm, "llvm-mc", &command, error)) return false;
  // With -g, it says where each instruction came from.
  VEC_PUSH(arena, command, "-g");
  VEC_PUSH(arena, command, arena_printf(arena, "-triple=%s", config->triple));
  VEC_PUSH(arena, command, arena_printf(arena, "-mcpu=%s", config->cpu));
  VEC_PUSH(arena, command, arena_printf(arena, "-mattr=%s", config->features));
  if (!tool_run(arena, command, (Bytes){(char *)source, strlen(source)}, &output, error)) return false;
  Text text = {.arena = arena};
  for (char *next = output.data, *line; (line = strsep(&next, "\n"));) {
    // llvm-mc adds this after each .set, and it means nothing to ELF.
    if (str_after(line, "\t.no_dead_strip")) continue;
    char *place = (char *)str_after(line, "\t.loc\t");
    if (place) strtoul(place, &place, 10); // the file
    place ? text_printf(&text, "\t.line %lu\n", strtoul(place, NULL, 10)) : text_printf(&text, "%s\n", line);
  }
  *listing = text_string(&text);
  return true;
}
