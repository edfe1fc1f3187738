#include "backend/install.h"

#include "support/file.h"
#include "support/process.h"

#include <glob.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

// Before 15, options cannot be set twice and pointers are typed; llc hides both.
enum { OLDEST_LIBRARY = 15, OLDEST_RELEASE = 10, NEWEST_RELEASE_TRIED = 40 };

int install_major_in_name(const char *path) {
  const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
  int number = (int)strtol(name + strcspn(name, "0123456789"), NULL, 10);
  return number > 1 ? number : 0;
}

static const char *real_path(Arena *arena, const char *path) {
  char resolved[PATH_MAX];
  return realpath(path, resolved) ? arena_strdup(arena, resolved) : NULL;
}

// The first existing file that `pattern` matches below `folder`, whose own name is no pattern.
static const char *first_match(Arena *arena, const char *folder, const char *pattern) {
  char *escaped = arena_alloc(arena, 2 * strlen(folder) + 1), *end = escaped;
  for (; *folder; folder++) {
    if (strchr("*?[]{},\\", *folder)) *end++ = '\\';
    *end++ = *folder;
  }
  glob_t matches;
  const char *found = NULL;
  if (glob(arena_printf(arena, "%s/%s", escaped, pattern), GLOB_BRACE, NULL, &matches) == 0)
    for (size_t i = 0; i < matches.gl_pathc && !found; i++) found = real_path(arena, matches.gl_pathv[i]);
  globfree(&matches);
  return found;
}

static const char *system_library(Arena *arena, int major) {
  return first_match(
      arena, "/usr",
      arena_printf(arena, "{lib/*-linux-gnu,lib64,lib}/libLLVM{-%d.so*,.so.%d.*}", major, major));
}

static bool settle(Install *install) {
  int major = install->library ? install_major_in_name(install->library) : 0;
  if (major && major < OLDEST_LIBRARY) install->library = NULL;
  return install->library || install->llc;
}

static bool find_in_prefix(Arena *arena, const char *prefix, Install *install) {
  install->library = first_match(arena, prefix, "{lib,lib64}/libLLVM{.so*,-[0-9]*.so*}");
  // Debian keeps some releases' libraries outside their prefix.
  if (!install->library && str_after(prefix, "/usr/lib/llvm-"))
    install->library = system_library(arena, install_major_in_name(prefix));
  const char *llc = arena_printf(arena, "%s/bin/llc", prefix);
  install->llc = access(llc, X_OK) == 0 ? llc : NULL;
  return settle(install);
}

static bool find_release(Arena *arena, int major, Install *install) {
  if (find_in_prefix(arena, arena_printf(arena, "/usr/lib/llvm-%d", major), install)) return true;
  install->library = system_library(arena, major);
  install->llc = process_find_on_path(arena, arena_printf(arena, "llc-%d", major));
  return settle(install);
}

const char *install_find_program(Arena *arena, const char *path, int major, const char *name) {
  const char *real = path ? real_path(arena, path) : NULL, *slash = real ? strrchr(real, '/') : NULL;
  const char *const places[] = {slash ? arena_printf(arena, "%.*s/%s%s", (int)(slash - real), real,
                                                     strstr(slash, ".so") ? "../bin/" : "", name)
                                      : "",
                                arena_printf(arena, "/usr/lib/llvm-%d/bin/%s", major, name)};
  FOR_ARRAY (place, places)
    if (access(*place, X_OK) == 0) return *place;
  return process_find_on_path(arena, arena_printf(arena, "%s-%d", name, major));
}

StringList install_list(Arena *arena) {
  StringList majors = {0};
  for (int major = NEWEST_RELEASE_TRIED; major >= OLDEST_RELEASE; major--)
    if (find_release(arena, major, &(Install){0})) VEC_PUSH(arena, majors, arena_printf(arena, "%d", major));
  return majors;
}

bool install_find(Arena *arena, const char *choice, Install *install, Error *error) {
  if (!choice) {
    for (int major = NEWEST_RELEASE_TRIED; major >= OLDEST_RELEASE; major--)
      if (find_release(arena, major, install)) return true;
    *install = (Install){.llc = process_find_on_path(arena, "llc")};
    return install->llc || FAIL(error, "no LLVM is installed; run scripts/setup, or name one with --llvm");
  }
  if (*choice && !choice[strspn(choice, "0123456789")])
    return find_release(arena, (int)strtol(choice, NULL, 10), install) ||
           FAIL(error, "LLVM %s is not installed; give --llvm its prefix, its libLLVM or its llc", choice);
  const char *path = real_path(arena, choice);
  if (!path && !strchr(choice, '/')) path = process_find_on_path(arena, choice);
  if (!path) return FAIL(error, "--llvm %s: there is no such file, folder or release", choice);
  if (file_is_folder(path))
    return find_in_prefix(arena, path, install) ||
           FAIL(error, "--llvm %s: the folder has neither lib/libLLVM nor bin/llc", choice);
  bool is_library = strstr(strrchr(path, '/'), ".so");
  *install = (Install){.library = is_library ? path : NULL, .llc = is_library ? NULL : path};
  if (!is_library && access(path, X_OK))
    return FAIL(error, "--llvm %s: neither a libLLVM nor an executable llc", choice);
  return settle(install) || FAIL(error, "--llvm %s: a libLLVM older than %d cannot be loaded; name its llc",
                                 choice, OLDEST_LIBRARY);
}
