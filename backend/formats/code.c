#include "backend/formats/code.h"

#include "backend/formats/code_object.h"
#include "backend/formats/disassembly.h"
#include "backend/formats/macros.h"
#include "backend/target_id.h"

static const char target_directive[] = ".amdgcn_target";

bool code_is_text(const char *path, const char *text) {
  const char *target = strstr(text, target_directive);
  if (file_has_suffix(path, IR_SUFFIXES)) return false;
  while (target && target > text && strchr(" \t", target[-1])) target--;
  return file_has_suffix(path, ".s .asm .amdgcn") || disassembly_is_one(text) ||
         (target && (target == text || strchr("\r\n", target[-1])));
}

Config code_config(Arena *arena, const char *listing) {
  Config config = {"amdgcn-amd-amdhsa", .features = ""};
  if (config_adopt_listing(arena, &config, listing)) {
    const char *quote = strchr(strstr(listing, target_directive), '"'),
               *end = quote ? strstr(quote, "-gfx") : NULL;
    if (end) config.triple = arena_strndup(arena, quote + 1, (size_t)(end - quote - 1));
  }
  target_id_read_triple(arena, &config);
  if (strstr(listing, ".amdgpu_pal_metadata")) config.triple = "amdgcn-amd-amdpal";
  return config;
}

static bool read_text(Arena *arena, const CompilerInfo *llvm, const char *text, const Config *config,
                      const char **listing, Error *error) {
  if (disassembly_is_one(text)) {
    Text written = {.arena = arena};
    if (strstr(text, "file format ") && !strstr(text, "elf64-amdgpu"))
      return FAIL(error, "it is the disassembly of code for another machine");
    disassembly_add_listing(&written, text, NULL);
    return *listing = text_string(&written), true;
  }
  Config own = code_config(arena, text);
  *listing = text;
  // Without a GPU it cannot be assembled, and is refused later.
  return !macros_are_used(text) || (!own.cpu && !config->cpu) ||
         macros_expand(arena, llvm, own.cpu ? &own : config, text, listing, error);
}

bool code_read(Arena *arena, const CompilerInfo *llvm, Bytes contents, const Config *config, Code *code,
               Error *error) {
  *code = (Code){.is_from_object = code_object_is_one(contents)};
  if (code->is_from_object)
    return code_object_read(arena, llvm, contents, config->features, &code->listing, error);
  if (contents.size && memchr(contents.data, 0, contents.size))
    return FAIL(error, "it is neither a code object for an AMD GPU nor UTF-8 text");
  const char *text =
      file_normalise_text(arena, (Bytes){arena_strndup(arena, contents.data, contents.size), contents.size})
          .data;
  if (!text[strspn(text, " \t\n")]) return FAIL(error, "this file is empty");
  return read_text(arena, llvm, text, config, &code->listing, error);
}

StringList code_addresses(Arena *arena, const Code *code) {
  StringList addresses = {0};
  VEC_PUSH(arena, addresses, NULL);
  for (char *next = arena_strdup(arena, code->listing), *line; (line = strsep(&next, "\n"));) {
    const char *comment = strstr(line, DISASSEMBLY_ADDRESS_MARK);
    VEC_PUSH(arena, addresses, comment ? comment + strlen(DISASSEMBLY_ADDRESS_MARK) : NULL);
  }
  return addresses;
}
