#include "support/file.h"

#include "support/text.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

// Returns 0 or an errno value.
static int read_to_end(Arena *arena, int descriptor, size_t limit, Bytes *contents) {
  Text text = {.arena = arena};
  text_add(&text, "");
  char chunk[1 << 16];
  int problem = 0;
  for (ssize_t got; !problem && (got = read(descriptor, chunk, sizeof chunk));) {
    if (got > 0) text_add_bytes(&text, chunk, (size_t)got);
    if (got < 0 && errno != EINTR) problem = errno;
    if (text.length > limit) problem = EFBIG;
  }
  *contents = (Bytes){text.data, text.length};
  return problem;
}

bool file_read_up_to(Arena *arena, const char *path, size_t limit, Bytes *contents, Error *error) {
  bool is_standard_input = str_equal(path, "-");
  int descriptor = is_standard_input ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return FAIL(error, "cannot read %s: %s", path, strerror(errno));
  int problem = read_to_end(arena, descriptor, limit, contents);
  if (!is_standard_input) close(descriptor);
  if (problem == EFBIG) return FAIL(error, "%s is larger than the limit of %zu MiB", path, limit >> 20);
  return !problem || FAIL(error, "cannot read %s: %s", path, strerror(problem));
}

bool file_read(Arena *arena, const char *path, Bytes *contents, Error *error) {
  return file_read_up_to(arena, path, FILE_SIZE_LIMIT, contents, error);
}

bool file_read_text(Arena *arena, const char *path, const char **text, Error *error) {
  Bytes contents;
  if (!file_read(arena, path, &contents, error)) return false;
  *text = file_normalise_text(arena, contents).data;
  return strlen(contents.data) == contents.size ||
         FAIL(error, "%s is not UTF-8 text: it holds zero bytes", path);
}

Bytes file_map(const char *path) {
  struct stat status;
  if (stat(path, &status) || !S_ISREG(status.st_mode)) return (Bytes){0};
  int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  void *data = mmap(NULL, (size_t)status.st_size, PROT_READ | PROT_WRITE, MAP_PRIVATE, descriptor, 0);
  if (descriptor >= 0) close(descriptor);
  return data == MAP_FAILED ? (Bytes){0} : (Bytes){data, (size_t)status.st_size};
}

void file_unmap(Bytes mapped) {
  if (mapped.data) munmap(mapped.data, mapped.size);
}

Bytes file_read_descriptor(Arena *arena, int descriptor) {
  Bytes contents;
  lseek(descriptor, 0, SEEK_SET);
  read_to_end(arena, descriptor, FILE_SIZE_LIMIT, &contents);
  return contents;
}

static bool write_and_close(FILE *file, const void *data, size_t size) {
  if (!file) return false;
  bool is_written = fwrite(data, 1, size, file) == size;
  return fclose(file) == 0 && is_written;
}

bool file_write(const char *path, const void *data, size_t size, Error *error) {
  struct stat old;
  char resolved[PATH_MAX], temporary[PATH_MAX];
  bool exists = stat(path, &old) == 0;
  // A device or a pipe cannot be replaced, and has nothing to lose.
  if (exists && (!S_ISREG(old.st_mode) || str_after(path, "/dev/")))
    return write_and_close(fopen(path, "wbe"), data, size) ||
           FAIL(error, "cannot write %s: %s", path, strerror(errno));
  const char *target = realpath(path, resolved) ? resolved : path, *slash = strrchr(target, '/');
  snprintf(temporary, sizeof temporary, "%.*s.gcnfuzz.%d", slash ? (int)(slash + 1 - target) : 0, target,
           getpid());
  if ((!exists || !access(target, W_OK)) && write_and_close(fopen(temporary, "wbe"), data, size) &&
      (!exists || !chmod(temporary, old.st_mode)) && !rename(temporary, target))
    return true;
  error_set(error, "cannot write %s: %s", path, strerror(errno));
  unlink(temporary);
  return false;
}

bool file_make_folders(const char *path, Error *error) {
  char partial[PATH_MAX];
  size_t length = strlen(path);
  if (!length || length >= sizeof partial) return FAIL(error, "'%s' is not a usable folder name", path);
  for (size_t end = 1; end <= length; end++) {
    if (path[end] && path[end] != '/') continue;
    snprintf(partial, end + 1, "%s", path);
    if (mkdir(partial, 0777) == 0) continue;
    int problem = errno == EEXIST ? ENOTDIR : errno;
    if (!file_is_folder(partial))
      return FAIL(error, "cannot create the folder %s: %s", path, strerror(problem));
  }
  return true;
}

bool file_is_folder(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool file_exists(const char *path) { return access(path, F_OK) == 0; }

StringList file_list(Arena *arena, const char *folder) {
  StringList paths = {0};
  struct dirent **entries;
  int count = scandir(folder, &entries, NULL, alphasort);
  for (int i = 0; i < count; i++) {
    const char *path = arena_printf(arena, "%s/%s", folder, entries[i]->d_name);
    struct stat status;
    if (*entries[i]->d_name != '.' && stat(path, &status) == 0 && S_ISREG(status.st_mode))
      VEC_PUSH(arena, paths, path);
    free(entries[i]);
  }
  if (count >= 0) free((void *)entries);
  return paths;
}

const char *file_absolute(Arena *arena, const char *path) {
  char folder[PATH_MAX];
  return *path == '/' || !getcwd(folder, sizeof folder) ? path : arena_printf(arena, "%s/%s", folder, path);
}

Bytes file_normalise_text(Arena *arena, Bytes contents) {
  size_t start = str_after(contents.data, "\xef\xbb\xbf") ? 3 : 0;
  Bytes clean = {arena_alloc(arena, contents.size + 1), 0};
  for (size_t i = start; i < contents.size; i++)
    if (contents.data[i] != '\r')
      clean.data[clean.size++] = contents.data[i];
    else if (contents.data[i + 1] != '\n')
      clean.data[clean.size++] = '\n';
  return clean;
}

bool file_has_suffix(const char *path, const char *suffixes) {
  char lower[16] = "";
  const char *suffix = strrchr(path, '.');
  if (!suffix || strlen(suffix) >= sizeof lower) return false;
  for (size_t i = 0; suffix[i]; i++) lower[i] = (char)tolower((unsigned char)suffix[i]);
  return str_in_list(lower, suffixes);
}

static void add_tree(Arena *arena, const char *folder, const char *suffixes, StringList *paths) {
  struct dirent **entries;
  int count = scandir(folder, &entries, NULL, alphasort);
  for (int i = 0; i < count; i++) {
    const char *name = entries[i]->d_name,
               *path = arena_printf(arena, "%s%s%s", folder, str_ends_with(folder, "/") ? "" : "/", name);
    struct stat status;
    // A link to a folder is not followed, so a cycle cannot trap us.
    if (*name != '.' && lstat(path, &status) == 0 && S_ISDIR(status.st_mode))
      add_tree(arena, path, suffixes, paths);
    else if (*name != '.' && file_has_suffix(name, suffixes))
      VEC_PUSH(arena, *paths, path);
    free(entries[i]);
  }
  if (count >= 0) free((void *)entries);
}

StringList file_list_tree(Arena *arena, const char *folder, const char *suffixes) {
  StringList paths = {0};
  add_tree(arena, folder, suffixes, &paths);
  return paths;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
  (void)status, (void)type, (void)place;
  remove(path);
  return 0;
}

void file_remove_tree(const char *path) { nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS); }
