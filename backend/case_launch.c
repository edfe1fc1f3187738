#include "backend/case_launch.h"

#include <ctype.h>
#include <stdlib.h>

enum { MOST_PARAMETERS = 4096, BYTES_ON_A_LINE = 48 };

static const char marker[] = "gcnfuzz-", blanks[] = " \t", hex_digits[] = "0123456789abcdef";

// Reads a whole number with the blanks around it. One that is too large comes out as the largest.
static bool take_number(const char **at, uint64_t *number) {
  const char *start = *at + strspn(*at, blanks);
  if (!isdigit((unsigned char)*start)) return false;
  char *end;
  *number = strtoull(start, &end, str_after(start, "0x") ? 16 : 10);
  *at = end + strspn(end, blanks);
  return true;
}

static uint64_t volume(const unsigned sizes[3]) {
  return sizes[0] ? (uint64_t)MIN((u128)sizes[0] * sizes[1] * sizes[2], (u128)UINT32_MAX) : 1;
}

static bool read_sizes(const char *text, unsigned limit, const char *unit, unsigned sizes[3], Error *error) {
  sizes[1] = sizes[2] = 1;
  for (unsigned axis = 0;; axis++, text++) {
    uint64_t size;
    if (axis == 3 || !take_number(&text, &size) || !size || (*text && *text != ','))
      return FAIL(error, "expected one to three sizes above zero, such as 64 or 16,16");
    sizes[axis] = (unsigned)MIN(size, (uint64_t)UINT32_MAX);
    if (!*text) return volume(sizes) <= limit || FAIL(error, "the limit is %u %s", limit, unit);
  }
}

static bool read_lds(const char *text, CaseLaunch *launch, Error *error) {
  uint64_t size;
  if (!take_number(&text, &size) || *text) return FAIL(error, "expected a number of bytes");
  launch->has_lds = true;
  launch->lds = (uint32_t)size;
  return size <= LAUNCH_LDS_LIMIT || FAIL(error, "the limit is %d bytes", LAUNCH_LDS_LIMIT);
}

bool case_launch_split_argument(Arena *arena, const char *text, LaunchArgument *argument, Error *error) {
  uint64_t position;
  if (!take_number(&text, &position) || position >= MOST_PARAMETERS || *text != '=' ||
      !*(text += 1 + strspn(text + 1, blanks)))
    return FAIL(error, "expected a parameter's position from 0, '=' and a value, such as 2=1.5");
  *argument = (LaunchArgument){(unsigned)position, arena_strdup(arena, text)};
  return true;
}

static bool read_argument(Arena *arena, const char *text, CaseLaunch *launch, Error *error) {
  LaunchArgument argument;
  if (!case_launch_split_argument(arena, text, &argument, error)) return false;
  for (const char *c = argument.number; *c; c++)
    if (!isalnum((unsigned char)*c) && !strchr("+-.,", *c))
      return FAIL(error, "the value is not a number; a file is given as --arg %u=@FILE", argument.position);
  case_launch_put(arena, launch, argument);
  return true;
}

bool case_launch_set(Arena *arena, CaseLaunch *launch, const char *name, const char *value, Error *error) {
  if (str_equal(name, "grid"))
    return read_sizes(value, LAUNCH_THREAD_LIMIT, "threads in all", launch->grid, error);
  if (str_equal(name, "group"))
    return read_sizes(value, LAUNCH_GROUP_LIMIT, "threads in a group", launch->group, error);
  return str_equal(name, "lds") ? read_lds(value, launch, error) : read_argument(arena, value, launch, error);
}

void case_launch_put(Arena *arena, CaseLaunch *launch, LaunchArgument argument) {
  CaseLaunch old = *launch;
  launch->arguments = (__typeof__(old.arguments)){0};
  FOR_EACH (other, old.arguments)
    if (other->position < argument.position) VEC_PUSH(arena, launch->arguments, *other);
  VEC_PUSH(arena, launch->arguments, argument);
  FOR_EACH (other, old.arguments)
    if (other->position > argument.position) VEC_PUSH(arena, launch->arguments, *other);
}

const LaunchArgument *case_launch_find(const CaseLaunch *launch, unsigned position) {
  for (size_t i = 0; launch && i < launch->arguments.count; i++)
    if (launch->arguments.at[i].position == position) return &launch->arguments.at[i];
  return NULL;
}

bool case_launch_fits(const CaseLaunch *launch, Error *error) {
  enum { WAVE = 64 }; // a smaller group costs as much
  unsigned long long groups = volume(launch->grid), threads = MAX(volume(launch->group), (uint64_t)WAVE);
  return groups * threads <= LAUNCH_THREAD_LIMIT ||
         FAIL(error, "%llu groups of %llu threads are past the limit of %d threads; a grid counts groups",
              groups, threads, LAUNCH_THREAD_LIMIT);
}

bool case_launch_is_empty(const CaseLaunch *launch) {
  return !launch || (!*launch->grid && !*launch->group && !launch->has_lds && !launch->arguments.count);
}

const CaseLaunch *case_launch_copy(Arena *arena, const CaseLaunch *launch) {
  if (case_launch_is_empty(launch)) return NULL;
  CaseLaunch *copy = arena_copy(arena, launch, sizeof *launch);
  copy->arguments = (__typeof__(copy->arguments)){0};
  FOR_EACH (argument, launch->arguments) {
    LaunchArgument *own = VEC_PUSH(arena, copy->arguments, *argument);
    if (own->number)
      own->number = arena_strdup(arena, own->number);
    else
      own->bytes.data = memcpy(arena_alloc(arena, own->bytes.size + 1), own->bytes.data, own->bytes.size);
  }
  return copy;
}

// ---- The file form ------------------------------------------------------------------------------------

// Returns the value in a line such as "; gcnfuzz-grid: 4", or after "//" in a source, and else NULL.
static const char *value_in_line(const char *line, const char **name) {
  static const char *const names[] = {"grid", "group", "lds", "arg", "buffer"};
  line += strspn(line, blanks);
  const char *key = *line == ';' || *line == '/' ? str_after(line + strspn(line, ";/ \t"), marker) : NULL;
  FOR_ARRAY (known, names) {
    const char *colon = key ? str_after(key, *known) : NULL;
    if (colon && *colon == ':') return *name = *known, colon + 1;
  }
  return NULL;
}

bool case_launch_owns_line(const char *line) { return value_in_line(line, &(const char *){0}); }

static int digit_value(char digit) {
  const char *found = digit ? strchr(hex_digits, tolower((unsigned char)digit)) : NULL;
  return found ? (int)(found - hex_digits) : -1;
}

// Each line of a buffer adds to it.
static bool read_buffer_line(Arena *arena, const char *text, Text *buffers, Error *error) {
  LaunchArgument piece;
  if (!case_launch_split_argument(arena, text, &piece, error)) return false;
  buffers[piece.position].arena = arena;
  for (const char *at = piece.number; *at; at += 2 + strspn(at + 2, blanks)) {
    int high = digit_value(at[0]), low = digit_value(at[1]);
    if (high < 0 || low < 0) return FAIL(error, "expected two hexadecimal digits for each byte");
    text_add_bytes(&buffers[piece.position], &(char){(char)(high << 4 | low)}, 1);
  }
  return true;
}

bool case_launch_read(Arena *arena, const char *text, const CaseLaunch **launch, Error *error) {
  CaseLaunch read = {0};
  Text *buffers = NULL;
  unsigned number = 1;
  for (const char *line = text, *name; *line; line = strchrnul(line, '\n'), line += *line == '\n', number++) {
    const char *value = value_in_line(line, &name);
    if (!value) continue;
    size_t length = strcspn(value, "\n");
    while (length && strchr(blanks, value[length - 1])) length--;
    value = arena_strndup(arena, value, length);
    bool is_buffer = str_equal(name, "buffer");
    if (is_buffer && !buffers) buffers = ARENA_NEW(arena, Text, MOST_PARAMETERS);
    if (is_buffer ? !read_buffer_line(arena, value, buffers, error)
                  : !case_launch_set(arena, &read, name, value, error))
      return FAIL(error, "line %u: %s%s: %s", number, marker, name, error->message);
  }
  for (unsigned i = 0; buffers && i < MOST_PARAMETERS; i++)
    if (buffers[i].length)
      case_launch_put(arena, &read, (LaunchArgument){i, .bytes = {buffers[i].data, buffers[i].length}});
  *launch = case_launch_is_empty(&read) ? NULL : arena_copy(arena, &read, sizeof read);
  return case_launch_fits(&read, error);
}

static void write_sizes(Text *file, const char *name, const unsigned sizes[3]) {
  if (*sizes) text_printf(file, "; %s%s: %u,%u,%u\n", marker, name, sizes[0], sizes[1], sizes[2]);
}

void case_launch_write_settings(Text *file, const CaseLaunch *launch) {
  write_sizes(file, "grid", launch->grid);
  write_sizes(file, "group", launch->group);
  if (launch->has_lds) text_printf(file, "; %slds: %u\n", marker, launch->lds);
  FOR_EACH (argument, launch->arguments)
    if (argument->number) text_printf(file, "; %sarg: %u=%s\n", marker, argument->position, argument->number);
}

void case_launch_write_buffers(Text *file, const CaseLaunch *launch) {
  FOR_EACH (argument, launch->arguments) {
    const uint8_t *bytes = (const uint8_t *)argument->bytes.data;
    for (size_t at = 0; at < argument->bytes.size;) {
      char digits[2 * BYTES_ON_A_LINE + 1] = "", *next = digits;
      for (size_t end = MIN(at + BYTES_ON_A_LINE, argument->bytes.size); at < end; at++)
        *next++ = hex_digits[bytes[at] >> 4], *next++ = hex_digits[bytes[at] & 15];
      if (file->length && file->data[file->length - 1] != '\n') text_add(file, "\n");
      text_printf(file, "; %sbuffer: %u=%s\n", marker, argument->position, digits);
    }
  }
}
