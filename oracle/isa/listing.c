#include "oracle/isa/listing.h"

#include <ctype.h>
#include <stdlib.h>

typedef struct {
  Listing *listing;
  uint64_t address;
  Descriptor *open_descriptor;
  Descriptor *latest;                    // of the last function label
  const char *registers[REGISTER_COUNT]; // for the next function label
  long last_word;                        // registers come as pairs of words: a number, and a value
} Reader;

// A symbol may be in quotes.
static char *unquote(char *name) {
  if (*name != '"') return name;
  *strchrnul(name + 1, '"') = 0;
  return name + 1;
}

static Descriptor *descriptor_for(Listing *listing, const char *name) {
  Descriptor *descriptor = map_find(&listing->descriptors, name);
  if (!descriptor)
    map_set(listing->arena, &listing->descriptors, name,
            descriptor = ARENA_NEW(listing->arena, Descriptor, 1));
  return descriptor;
}

// Ends the first word of `line` and returns the rest.
static char *split_first_word(char *line) {
  char *rest = *line == '"' ? strchrnul(line + 1, '"') : line;
  rest += strcspn(rest, " \t,=");
  if (*rest) *rest++ = 0;
  return rest + strspn(rest, " \t,=");
}

static void add_statement(Reader *reader, const char *text, unsigned line) {
  VEC_PUSH(reader->listing->arena, reader->listing->statements,
           (Statement){text, line, reader->address, NULL});
  reader->address += text && strchr(text, '@') ? 8 : 4;
}

static void read_label(Reader *reader, const char *name, unsigned line) {
  Listing *listing = reader->listing;
  if (str_after(name, ".Lfunc_end")) add_statement(reader, NULL, line);
  map_set(listing->arena, &listing->labels, name, (const void *)(listing->statements.count + 1));
  if (str_after(name, ".L") || str_after(name, "BB")) return;
  reader->latest = descriptor_for(listing, name);
  for (int i = 0; i < REGISTER_COUNT; i++)
    reader->latest->registers[i] = reader->registers[i], reader->registers[i] = NULL;
}

static void read_directive(Reader *reader, char *name) {
  static const long numbers[REGISTER_COUNT] = {[REGISTER_COMPUTE_RESOURCES] = 0xb84c,
                                               [REGISTER_PIXEL_INPUTS] = 0x286d0};
  Listing *listing = reader->listing;
  char *value = split_first_word(name);
  if (str_after(name, ".end_amd")) {
    reader->open_descriptor = NULL;
  } else if (reader->open_descriptor) {
    map_set(listing->arena, &reader->open_descriptor->fields, name, value);
  } else if (str_equal(name, ".amdhsa_kernel")) {
    reader->open_descriptor = descriptor_for(listing, unquote(value));
  } else if (str_equal(name, ".amd_kernel_code_t")) {
    reader->open_descriptor = reader->latest;
  } else if (str_equal(name, ".set")) {
    const char *expression = split_first_word(value);
    map_set(listing->arena, &listing->assignments, unquote(value), expression);
  } else if (str_equal(name, ".long")) {
    for (int i = 0; i < REGISTER_COUNT; i++)
      if (reader->last_word == numbers[i]) reader->registers[i] = value;
    reader->last_word = strtol(value, NULL, 0);
  }
}

static char *trim(char *line) {
  line += strspn(line, " \t");
  char *end = line;
  for (bool is_quoted = false; *end && (is_quoted || (*end != ';' && !str_after(end, "//"))); end++)
    is_quoted ^= *end == '"';
  while (end > line && isspace((unsigned char)end[-1])) end--;
  *end = 0;
  return line;
}

Listing *listing_parse(Arena *arena, const char *text) {
  Listing *listing = ARENA_NEW(arena, Listing, 1);
  listing->arena = arena;
  Reader reader = {.listing = listing, .address = CODE_ADDRESS};
  unsigned number = 0;
  for (char *next = arena_strdup(arena, text); *next;) {
    char *line = next;
    next = strchrnul(next, '\n');
    if (*next) *next++ = 0;
    number++;
    line = trim(line);
    size_t length = strlen(line);
    if (!length) continue;
    if (str_equal(line, ".amdgpu_metadata") || str_equal(line, ".amdgpu_pal_metadata")) {
      const char *end = strstr(next, ".end_amdgpu_");
      while (end && end > next && end[-1] != '\n') end--;
      listing->metadata = arena_strndup(arena, next, end ? (size_t)(end - next) : strlen(next));
      break;
    }
    if (line[length - 1] == ':') {
      line[length - 1] = 0;
      read_label(&reader, unquote(line), number);
    } else if (*line == '.' || reader.open_descriptor) {
      read_directive(&reader, line);
    } else {
      add_statement(&reader, line, number);
    }
  }
  add_statement(&reader, NULL, number);
  return listing;
}

Statement *listing_find(const Listing *listing, const char *label, size_t length) {
  size_t position = (size_t)map_get(&listing->labels, label, length);
  return position ? &listing->statements.at[position - 1] : NULL;
}

Statement *listing_at(const Listing *listing, uint64_t address) {
  size_t low = 0, high = listing->statements.count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (listing->statements.at[middle].address == address) return &listing->statements.at[middle];
    if (listing->statements.at[middle].address < address)
      low = middle + 1;
    else
      high = middle;
  }
  return NULL;
}
