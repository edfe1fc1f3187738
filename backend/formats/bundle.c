// The layouts are those of clang's ClangOffloadBundler.rst. A plain bundle is a table of contents, which is
// read here because a new clang-offload-bundler refuses the ids in old libraries. A compressed one goes to
// that tool.
#include "backend/formats/bundle.h"

#include "backend/formats/tool.h"

#include <gelf.h>
#include <stdlib.h>

static const char plain_magic[] = "__CLANG_OFFLOAD_BUNDLE__", compressed_magic[] = "CCOB",
                  text_start[] = "\n# __CLANG_OFFLOAD_BUNDLE____START__ ",
                  text_end[] = "\n# __CLANG_OFFLOAD_BUNDLE____END__ ";

typedef struct {
  Arena *arena;
  const CompilerInfo *llvm;
  BundleEntries *entries;
  unsigned bundles;
} Lister;

static bool starts_with(Bytes bytes, const char *magic) {
  return bytes.size >= strlen(magic) && !memcmp(bytes.data, magic, strlen(magic));
}

static Bytes bytes_from(Bytes bytes, size_t start) { return (Bytes){bytes.data + start, bytes.size - start}; }

// Past the end, it is larger than any size.
static uint64_t number_at(Bytes bytes, uint64_t offset, size_t width) {
  uint64_t number = 0;
  if (offset > bytes.size || width > bytes.size - offset) return UINT64_MAX;
  memcpy(&number, bytes.data + offset, width);
  return number;
}

static bool is_compressed(Bytes bytes) {
  enum { ZSTD = 1 }; // the last of the methods
  return starts_with(bytes, compressed_magic) && number_at(bytes, 4, 2) <= UINT8_MAX &&
         number_at(bytes, 6, 2) <= ZSTD;
}

bool bundle_may_be_in(Bytes file) {
  return starts_with(file, ELFMAG) || starts_with(file, plain_magic) || starts_with(file, text_start) ||
         is_compressed(file);
}

// Where the next bundle starts, or the end.
static size_t find_bundle(Bytes bytes, size_t at) {
  while (at < bytes.size && !starts_with(bytes_from(bytes, at), plain_magic) &&
         !is_compressed(bytes_from(bytes, at)))
    at++;
  return at;
}

static void add_entry(Lister *lister, const char *id, bool is_packed, Bytes contents) {
  const char *gpu = strstr(id, "-amdgcn-") || strstr(id, "-amdgpu") ? strstr(id, "-gfx") : NULL;
  if (gpu)
    VEC_PUSH(lister->arena, *lister->entries,
             (BundleEntry){gpu + 1, lister->bundles, id, is_packed, contents});
}

// Each of these two takes the bundle at the start of `rest`, and gives its size.
static bool list_plain(Lister *lister, Bytes rest, size_t *size, Error *error) {
  uint64_t at = strlen(plain_magic) + 8;
  *size = at;
  for (uint64_t count = number_at(rest, at - 8, 8); count--;) {
    uint64_t offset = number_at(rest, at, 8), length = number_at(rest, at + 8, 8),
             id_length = number_at(rest, at + 16, 8);
    at += 24;
    if (at > rest.size || id_length > rest.size - at || offset > rest.size || length > rest.size - offset)
      return FAIL(error, "offload bundle %u is damaged or cut short", lister->bundles);
    add_entry(lister, arena_strndup(lister->arena, rest.data + at, id_length), false,
              (Bytes){rest.data + offset, length});
    at += id_length;
    *size = MAX(*size, MAX(at, offset + length));
  }
  return true;
}

static bool run_bundler(Arena *arena, const CompilerInfo *llvm, const char *target_option, Bytes bundle,
                        Bytes *output, Error *error) {
  StringList command;
  if (!tool_of_any_release(arena, llvm, "clang-offload-bundler", &command, error)) return false;
  tool_add_words(arena, &command,
                 target_option ? "-type=o -input=- -unbundle -output=-" : "-type=o -input=- -list");
  if (target_option) VEC_PUSH(arena, command, target_option);
  return tool_run(arena, command, bundle, output, error);
}

static int by_text(const void *a, const void *b) {
  return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static bool list_compressed(Lister *lister, Bytes rest, size_t *size, Error *error) {
  uint64_t version = number_at(rest, 4, 2);
  // The first version does not give its size.
  *size = version < 2 ? find_bundle(rest, 1) : number_at(rest, 8, version == 2 ? 4 : 8);
  if (!*size || *size > rest.size)
    return FAIL(error, "offload bundle %u is damaged or cut short", lister->bundles);
  Bytes bundle = {rest.data, *size}, output;
  if (!run_bundler(lister->arena, lister->llvm, NULL, bundle, &output, error)) return false;
  StringList ids = text_split(lister->arena, output.data, "\n");
  // The tool lists them in the order of a hash table.
  if (ids.count) qsort((void *)ids.at, ids.count, sizeof *ids.at, by_text);
  FOR_EACH (id, ids) add_entry(lister, *id, true, bundle);
  return true;
}

static bool list_all(Lister *lister, Bytes bytes, Error *error) {
  for (size_t at = 0, size; (at = find_bundle(bytes, at)) < bytes.size; at += size) {
    Bytes rest = bytes_from(bytes, at);
    lister->bundles++;
    if (!(is_compressed(rest) ? list_compressed : list_plain)(lister, rest, &size, error)) return false;
  }
  return true;
}

// As `hipcc -S` writes it.
static void list_text(Lister *lister, Bytes file) {
  lister->bundles = 1;
  for (char *start; (start = memmem(file.data, file.size, text_start, strlen(text_start)));) {
    file = bytes_from(file, (size_t)(start - file.data) + strlen(text_start));
    const char *end = memmem(file.data, file.size, text_end, strlen(text_end));
    size_t size = end ? (size_t)(end - file.data) : file.size, id = 0;
    while (id < size && file.data[id] != '\n') id++;
    add_entry(lister, arena_strndup(lister->arena, file.data, id), false, (Bytes){file.data + id, size - id});
  }
}

static bool list_in_sections(Lister *lister, Elf *elf, Bytes file, Error *error) {
  size_t names, count = 0;
  if (elf_getshdrstrndx(elf, &names) || elf_getshdrnum(elf, &count) || !count)
    return FAIL(error, "the ELF file is damaged or cut short: its sections cannot be read");
  for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
    GElf_Shdr header;
    const char *name = gelf_getshdr(section, &header) ? elf_strptr(elf, names, header.sh_name) : NULL;
    if (name && str_equal(name, ".hip_fatbin") && header.sh_type != SHT_NOBITS &&
        header.sh_offset <= file.size &&
        !list_all(lister,
                  (Bytes){file.data + header.sh_offset, MIN(header.sh_size, file.size - header.sh_offset)},
                  error))
      return false;
  }
  return true;
}

bool bundle_list(Arena *arena, const CompilerInfo *llvm, Bytes file, BundleEntries *entries, Error *error) {
  Lister lister = {arena, llvm, entries};
  *entries = (BundleEntries){0};
  elf_version(EV_CURRENT);
  Elf *elf = starts_with(file, ELFMAG) ? elf_memory(file.data, file.size) : NULL;
  bool is_listed = starts_with(file, ELFMAG)       ? list_in_sections(&lister, elf, file, error)
                   : starts_with(file, text_start) ? (list_text(&lister, file), true)
                                                   : list_all(&lister, file, error);
  elf_end(elf);
  return is_listed &&
         (entries->count ||
          FAIL(error, "it holds no code object for an AMD GPU: %s",
               lister.bundles ? "its bundles are for other targets"
                              : "it is for another machine, and has no bundle in a section .hip_fatbin"));
}

bool bundle_extract(Arena *arena, const CompilerInfo *llvm, const BundleEntry *entry, Bytes *object,
                    Error *error) {
  *object = entry->contents;
  return !entry->is_compressed || run_bundler(arena, llvm, arena_printf(arena, "-targets=%s", entry->id),
                                              entry->contents, object, error);
}
