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
bool file_read_up_to(Arena *arena, const char *path, size_t limit, Bytes *contents, Error *error);

// The same for a file that has to be text, which comes out normalised.
bool file_read_text(Arena *arena, const char *path, const char **text, Error *error);

// Maps a regular file of any size, which is then followed by no zero byte. Its data is NULL on failure.
Bytes file_map(const char *path);
void file_unmap(Bytes mapped);

// Reads a descriptor from its start, such as the memory file that took a child's output.
Bytes file_read_descriptor(Arena *arena, int descriptor);

// Drops a byte-order mark and carriage returns, as editors on Windows leave them.
Bytes file_normalise_text(Arena *arena, Bytes contents);

// A reader sees the old file or the new one, whole, even after a failure or a kill.
bool file_write(const char *path, const void *data, size_t size, Error *error);

void file_remove_tree(const char *path);
bool file_make_folders(const char *path, Error *error);
bool file_is_folder(const char *path);
bool file_exists(const char *path);

// Whether a path ends in one of the space-separated, lower-case `suffixes`, in either case.
bool file_has_suffix(const char *path, const char *suffixes);

// The paths of the regular files directly in `folder`, sorted, without hidden ones.
StringList file_list(Arena *arena, const char *folder);

// The same at any depth, for the names that end in one of the space-separated `suffixes`.
StringList file_list_tree(Arena *arena, const char *folder, const char *suffixes);

// `path` made absolute, for a child that runs elsewhere or later.
const char *file_absolute(Arena *arena, const char *path);
