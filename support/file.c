#include "support/file.h"

#include "support/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

// Returns 0 or an errno value.
static int read_to_end(Arena *arena, int descriptor, Bytes *contents) {
  Text text = {.arena = arena};
  text_add(&text, "");
  char chunk[1 << 16];
  int problem = 0;
  for (ssize_t got; !problem && (got = read(descriptor, chunk, sizeof chunk));) {
    if (got > 0) text_add_bytes(&text, chunk, (size_t)got);
    if (got < 0 && errno != EINTR) problem = errno;
    if (text.length > FILE_SIZE_LIMIT) problem = EFBIG;
  }
  *contents = (Bytes){text.data, text.length};
  return problem;
}

bool file_read(Arena *arena, const char *path, Bytes *contents, Error *error) {
  bool is_standard_input = str_equal(path, "-");
  int descriptor = is_standard_input ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return FAIL(error, "cannot read %s: %s", path, strerror(errno));
  int problem = read_to_end(arena, descriptor, contents);
  if (!is_standard_input) close(descriptor);
  if (problem == EFBIG) return FAIL(error, "%s is larger than the limit of %d MiB", path, FILE_SIZE_LIMIT >> 20);
  return !problem || FAIL(error, "cannot read %s: %s", path, strerror(problem));
}

Bytes file_read_descriptor(Arena *arena, int descriptor) {
  Bytes contents;
  lseek(descriptor, 0, SEEK_SET);
  read_to_end(arena, descriptor, &contents);
  return contents;
}

bool file_write(const char *path, const void *data, size_t size, Error *error) {
  FILE *file = fopen(path, "wbe");
  if (!file) return FAIL(error, "cannot write %s: %s", path, strerror(errno));
  bool written = fwrite(data, 1, size, file) == size;
  written &= fclose(file) == 0;
  return written || FAIL(error, "cannot write %s: %s", path, strerror(errno));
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
    if (!file_is_folder(partial)) return FAIL(error, "cannot create the folder %s: %s", path, strerror(problem));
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
    if (stat(path, &status) == 0 && S_ISREG(status.st_mode)) VEC_PUSH(arena, paths, path);
    free(entries[i]);
  }
  if (count >= 0) free((void *)entries);
  return paths;
}

const char *file_absolute(Arena *arena, const char *path) {
  char folder[PATH_MAX];
  return *path == '/' || !getcwd(folder, sizeof folder) ? path : arena_printf(arena, "%s/%s", folder, path);
}
