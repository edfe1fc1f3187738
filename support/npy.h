// NumPy's .npy files, for arrays of plain elements in C's order.
#pragma once

#include "support/file.h"

enum { NPY_MOST_AXES = 8, NPY_HEADER_LIMIT = 1 << 16 };

typedef struct {
  char kind;     // NumPy's letter, such as 'f', 'i' or 'u'; 0 when nothing is known
  unsigned size; // of an element, in bytes
  unsigned axes;
  size_t shape[NPY_MOST_AXES];
} NpyLayout;

bool npy_has_magic(Bytes file);

// `data` points into the file.
bool npy_read(Bytes file, NpyLayout *layout, Bytes *data, Error *error);

// Data that does not have the layout's shape is written with one axis, and if need be as bytes.
Bytes npy_write(Arena *arena, NpyLayout layout, Bytes data);
