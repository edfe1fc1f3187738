// Whole files and folders.
#pragma once

#include "support/arena.h"
#include "support/error.h"

enum { FILE_SIZE_LIMIT = 64 << 20 };

typedef struct {
  char *data; // followed by a zero byte
  size_t size;
} Bytes;

// The path "-" is standard input.
bool file_read(Arena *arena, const char *path, Bytes *contents, Error *error);

// Reads a descriptor from its start, such as the memory file that took a child's output.
Bytes file_read_descriptor(Arena *arena, int descriptor);

bool file_write(const char *path, const void *data, size_t size, Error *error);
bool file_make_folders(const char *path, Error *error);
bool file_is_folder(const char *path);
bool file_exists(const char *path);

// The paths of the regular files directly in `folder`, sorted.
StringList file_list(Arena *arena, const char *folder);

// `path` made absolute, for a child that runs elsewhere or later.
const char *file_absolute(Arena *arena, const char *path);
