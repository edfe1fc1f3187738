#include "backend/worker/library.h"

#include "backend/install.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

LlvmApi llvm;
Library library;

static struct {
  const ElfW(Sym) * first, *end;
  const char *names;
} symbols;

static char *(*demangle)(const char *, char *, size_t *, int *);

static void read_layout(const uint8_t *file) {
  const ElfW(Ehdr) *header = (const void *)file;
  const ElfW(Phdr) *segments = (const void *)(file + header->e_phoff);
  size_t page = (size_t)getpagesize();
  for (const ElfW(Phdr) *segment = segments; segment < segments + header->e_phnum; segment++) {
    if (segment->p_type == PT_GNU_EH_FRAME) library.frame_index = library.base + segment->p_vaddr;
    if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_X)) continue;
    size_t slack = segment->p_vaddr % page;
    library.text = library.base + segment->p_vaddr - slack;
    library.text_size = align_up(segment->p_filesz + slack, page);
    library.pristine_text = file + segment->p_offset - slack;
  }
  const ElfW(Shdr) *sections = (const void *)(file + header->e_shoff);
  for (const ElfW(Shdr) *section = sections; section < sections + header->e_shnum; section++) {
    // The full table, where the library is not stripped, names the static functions too.
    if (section->sh_type != SHT_SYMTAB && (section->sh_type != SHT_DYNSYM || symbols.first)) continue;
    symbols.first = (const void *)(file + section->sh_offset);
    symbols.end = symbols.first + section->sh_size / sizeof *symbols.first;
    symbols.names = (const char *)file + sections[section->sh_link].sh_offset;
  }
}

static bool map_file(const char *path, Error *error) {
  int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return FAIL(error, "it cannot be read");
  struct stat status;
  void *file = fstat(descriptor, &status)
                   ? MAP_FAILED
                   : mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  close(descriptor);
  if (file == MAP_FAILED) return FAIL(error, "it cannot be mapped");
  read_layout(file);
  return true;
}

bool library_load(const char *path, char *version, size_t version_size, Error *error) {
  void *handle = dlopen(path, RTLD_NOW);
  if (!handle) return FAIL(error, "%s", dlerror());
  if (!dlsym(handle, "LLVMContextCreate")) return FAIL(error, "it is not a libLLVM");
  if (!dlsym(handle, "LLVMInitializeAMDGPUTarget"))
    return FAIL(error, "it was built without the AMDGPU target");
#define RESOLVE(result, name, parameters)                                                                    \
  llvm.name = (__typeof__(llvm.name))dlsym(handle, "LLVM" #name);                                            \
  if (!llvm.name) return FAIL(error, "it lacks LLVM" #name);
  LLVM_API(RESOLVE)
#undef RESOLVE
  demangle = (__typeof__(demangle))dlsym(handle, "__cxa_demangle");

  struct link_map *loaded;
  if (dlinfo(handle, RTLD_DI_LINKMAP, (void *)&loaded)) return FAIL(error, "%s", dlerror());
  library = (Library){.path = path, .base = (uint8_t *)loaded->l_addr};

  void (*get_version)(unsigned *, unsigned *, unsigned *) =
      (__typeof__(get_version))dlsym(handle, "LLVMGetVersion");
  if (get_version) {
    unsigned major, minor, patch;
    get_version(&major, &minor, &patch);
    snprintf(version, version_size, "%u.%u.%u", major, minor, patch);
  } else {
    snprintf(version, version_size, "%d", install_major_in_name(path));
  }
  return map_file(path, error);
}

static bool is_function(const ElfW(Sym) * symbol) {
  return ELF64_ST_TYPE(symbol->st_info) == STT_FUNC && symbol->st_shndx != SHN_UNDEF;
}

void *library_find_function(const char *prefix) {
  for (const ElfW(Sym) *symbol = symbols.first; symbol < symbols.end; symbol++) {
    const char *name = symbols.names + symbol->st_name;
    // A dot marks a fragment that the compiler split off, such as ".cold".
    if (is_function(symbol) && str_after(name, prefix) && !strchr(name, '.'))
      return library.base + symbol->st_value;
  }
  return NULL;
}

char *library_function_name(const void *address) {
  uintptr_t offset = (uintptr_t)address - (uintptr_t)library.base;
  for (const ElfW(Sym) *symbol = symbols.first; symbol < symbols.end; symbol++) {
    if (offset - symbol->st_value >= symbol->st_size || !is_function(symbol)) continue;
    const char *name = symbols.names + symbol->st_name;
    char *readable = demangle ? demangle(name, NULL, NULL, NULL) : NULL;
    return readable ? readable : strdup(name);
  }
  return NULL;
}
