#include "support/npy.h"

#include "support/text.h"

#include <ctype.h>
#include <stdlib.h>

static const char magic[] = "\x93NUMPY";
enum { VERSION_AT = 6, LENGTH_AT = 8, HEADER_ALIGNMENT = 64 };

bool npy_has_magic(Bytes file) { return str_after(file.data, magic); }

// The header is a Python dictionary. A missing key has the value "".
static const char *value_of(const char *header, const char *key) {
  const char *found = strstr(header, key);
  return found ? found + strlen(key) + strspn(found + strlen(key), "'\": ") : "";
}

static bool read_element(const char *type, NpyLayout *layout, Error *error) {
  char *end = NULL;
  bool is_plain = *type && strchr("<>|=", *type) && type[1] && strchr("biufcV", type[1]);
  unsigned long size = is_plain ? strtoul(type + 2, &end, 10) : 0;
  if (!size || size > UINT16_MAX || (*end != '\'' && *end != '"'))
    return FAIL(error, "its elements are not plain numbers; for records, save array.view('u1')");
  layout->kind = type[1];
  layout->size = (unsigned)size;
  return *type != '>' || size == 1 ||
         FAIL(error, "it is big-endian, and GPUs are not; save array.astype('<%c%lu')", type[1], size);
}

static bool read_shape(const char *at, NpyLayout *layout) {
  if (*at++ != '(') return false;
  // Python 2 wrote an L after each number.
  for (; isdigit((unsigned char)*(at += strspn(at, "L, "))); layout->axes++) {
    if (layout->axes == NPY_MOST_AXES) return false;
    layout->shape[layout->axes] = strtoull(at, (char **)&at, 10);
  }
  return *at == ')';
}

// It stops growing far above any file's size.
static uint64_t size_in_bytes(const NpyLayout *layout) {
  u128 size = layout->size;
  for (unsigned i = 0; i < layout->axes; i++) size = MIN(size * layout->shape[i], (u128)INT64_MAX);
  return (uint64_t)size;
}

static bool read_header(const char *header, NpyLayout *layout, Error *error) {
  *layout = (NpyLayout){0};
  if (!read_element(value_of(header, "descr"), layout, error)) return false;
  if (!read_shape(value_of(header, "shape"), layout))
    return FAIL(error, "its shape is damaged, or has more than %d axes", NPY_MOST_AXES);
  unsigned long_axes = 0;
  for (unsigned i = 0; i < layout->axes; i++) long_axes += layout->shape[i] > 1;
  // Nothing says whether the kernel expects the rows or the columns one after another.
  return long_axes < 2 || !str_after(value_of(header, "fortran_order"), "True") ||
         FAIL(error, "it is in Fortran's order; save numpy.ascontiguousarray(array), or array.T");
}

bool npy_read(Bytes file, NpyLayout *layout, Bytes *data, Error *error) {
  if (!npy_has_magic(file) || file.size < LENGTH_AT + sizeof(uint32_t))
    return FAIL(error, "it is not a .npy file, such as numpy.save writes");
  size_t width = file.data[VERSION_AT] == 1 ? sizeof(uint16_t) : sizeof(uint32_t), length = 0,
         start = LENGTH_AT + width;
  memcpy(&length, file.data + LENGTH_AT, width);
  if (length >= NPY_HEADER_LIMIT || start + length > file.size) return FAIL(error, "its header is damaged");
  char header[NPY_HEADER_LIMIT];
  memcpy(header, file.data + start, length);
  header[length] = 0;
  if (!read_header(header, layout, error)) return false;
  *data = (Bytes){file.data + start + length, file.size - start - length};
  return data->size == size_in_bytes(layout) || FAIL(error, "its header promises %llu bytes, but %zu follow",
                                                     (unsigned long long)size_in_bytes(layout), data->size);
}

Bytes npy_write(Arena *arena, NpyLayout layout, Bytes data) {
  if (!layout.kind || data.size % layout.size) layout = (NpyLayout){'u', 1};
  if (size_in_bytes(&layout) != data.size) layout.axes = 1, layout.shape[0] = data.size / layout.size;
  Text header = {.arena = arena}, file = {.arena = arena};
  text_printf(&header, "{'descr': '%c%c%u', 'fortran_order': False, 'shape': (",
              layout.size == 1 || layout.kind == 'V' ? '|' : '<', layout.kind, layout.size);
  for (unsigned i = 0; i < layout.axes; i++) text_printf(&header, i ? " %zu," : "%zu,", layout.shape[i]);
  text_add(&header, "), }");
  size_t start = LENGTH_AT + sizeof(uint16_t),
         length = align_up(start + header.length + 1, HEADER_ALIGNMENT) - start;
  text_add(&file, magic);
  text_add_bytes(&file, (const char[]){1, 0, (char)length, (char)(length >> 8)}, start - VERSION_AT);
  text_printf(&file, "%-*s\n", (int)length - 1, text_string(&header));
  if (data.size) text_add_bytes(&file, data.data, data.size);
  return (Bytes){file.data, file.length};
}
