#include "oracle/isa/listing.h"

#include "oracle/isa/vgpr_msbs.h"

#include <ctype.h>
#include <stdlib.h>

typedef struct {
  Listing *listing;
  uint64_t address;
  unsigned line;
  bool is_in_code; // an instruction has come since the function or the section began
  bool is_inline_asm, is_after_asm_start;
  const char *symbol; // for the next statement
  Map directives;
  const char *table; // the label that data would belong to, or NULL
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

static void add_statement(Reader *reader, const char *text) {
  VEC_PUSH(reader->listing->arena, reader->listing->statements,
           (Statement){text, reader->line, reader->address, .symbol = text ? reader->symbol : NULL,
                       .is_inline_asm = reader->is_inline_asm,
                       .follows_empty_asm = reader->is_after_asm_start && !reader->is_inline_asm});
  reader->is_after_asm_start = false;
  reader->symbol = NULL;
  reader->address += text && strchr(text, '@') ? 8 : 4;
}

// Data after a function's last instruction is no part of it.
static void leave_code(Reader *reader) {
  Listing *listing = reader->listing;
  for (size_t at = listing->statements.count;
       reader->is_in_code && *listing->statements.at[--at].text == '.';)
    listing->statements.at[at].text = NULL;
  reader->is_in_code = false;
  reader->symbol = reader->table = NULL;
}

static void read_label(Reader *reader, const char *name) {
  Listing *listing = reader->listing;
  if (str_after(name, ".Lfunc_end")) leave_code(reader), add_statement(reader, NULL);
  map_set(listing->arena, &listing->labels, name, (const void *)(listing->statements.count + 1));
  reader->table = name;
  bool is_local = str_after(name, ".L") || str_after(name, "BB");
  if (listing_declares_function(listing, name) || (!is_local && !reader->symbol)) reader->symbol = name;
  if (is_local) return;
  reader->latest = descriptor_for(listing, name);
  for (int i = 0; i < REGISTER_COUNT; i++)
    reader->latest->registers[i] = reader->registers[i], reader->registers[i] = NULL;
}

static void add_datum(Reader *reader, const char *directive, const char *value) {
  static const char *const by_size[] = {".byte", ".short", ".long", ".quad"};
  Listing *listing = reader->listing;
  int power = str_index(directive, by_size, COUNT_OF(by_size));
  DataList *data = map_find(&listing->tables, reader->table);
  if (!data)
    map_set(listing->arena, &listing->tables, reader->table, data = ARENA_NEW(listing->arena, DataList, 1));
  // A string is kept as an expression that has no value.
  VEC_PUSH(listing->arena, *data,
           str_equal(directive, ".zero") ? (Datum){strtoull(value, NULL, 0)}
                                         : (Datum){1u << MAX(power, 0), value});
}

static void read_directive(Reader *reader, char *name) {
  static const long numbers[REGISTER_COUNT] = {[REGISTER_COMPUTE_RESOURCES] = 0xb84c,
                                               [REGISTER_PIXEL_INPUTS] = 0x286d0};
  Listing *listing = reader->listing;
  char *value = split_first_word(name);
  if (*name == '.' && !str_after(name, ".L") && !map_find(&reader->directives, name)) {
    map_set(listing->arena, &reader->directives, name, name);
    VEC_PUSH(listing->arena, listing->directives, name);
  }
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
  } else if (str_equal(name, ".type") && str_ends_with(value, "@function")) {
    split_first_word(value);
    map_set(listing->arena, &listing->functions, unquote(value), value);
  } else if (str_in_list(name, ".section .text .rodata .data .size")) {
    leave_code(reader);
  } else if (str_equal(name, ".line")) {
    reader->line = (unsigned)strtoul(value, NULL, 0) - 1;
  } else if (reader->is_in_code && str_in_list(name, ".byte .short .long .int .quad")) {
    add_statement(reader, arena_printf(listing->arena, "%s %s", name, value));
  } else if (reader->table && !reader->is_in_code &&
             str_in_list(name, ".byte .short .long .quad .zero .ascii .asciz")) {
    add_datum(reader, name, value);
  } else if (str_equal(name, ".long")) {
    for (int i = 0; i < REGISTER_COUNT; i++)
      if (reader->last_word == numbers[i]) reader->registers[i] = value;
    reader->last_word = strtol(value, NULL, 0);
  }
}

static char *trim(char *line) {
  line += strspn(line, " \t");
  char *end = line + strcspn(line, "\";/");
  for (; *end == '"' || (*end == '/' && end[1] != '/'); end += strcspn(end, "\";/")) {
    if (*end == '"') end = strchrnul(end + 1, '"');
    end += *end != 0;
  }
  while (end > line && isspace((unsigned char)end[-1])) end--;
  *end = 0;
  return line;
}

// Reads the labels at the start of a line, and returns the rest.
static char *read_labels(Reader *reader, char *line) {
  for (;;) {
    char *end = *line == '"' ? strchrnul(line + 1, '"') : line;
    end += strcspn(end, " \t:");
    if (*end != ':') return line;
    *end++ = 0;
    read_label(reader, unquote(line));
    line = end + strspn(end, " \t");
  }
}

Listing *listing_parse(Arena *arena, const char *text) {
  Listing *listing = ARENA_NEW(arena, Listing, 1);
  listing->arena = arena;
  Reader reader = {.listing = listing, .address = CODE_ADDRESS};
  for (char *next = arena_strdup(arena, text); *next;) {
    char *line = next;
    next = strchrnul(next, '\n');
    if (*next) *next++ = 0;
    reader.line++;
    const char *mark = str_after(line, "\t;;#ASM");
    if (mark) reader.is_after_asm_start |= reader.is_inline_asm = *mark == 'S';
    line = read_labels(&reader, trim(line));
    if (!*line) continue;
    if (str_equal(line, ".amdgpu_metadata") || str_equal(line, ".amdgpu_pal_metadata")) {
      const char *end = strstr(next, ".end_amdgpu_");
      while (end && end > next && end[-1] != '\n') end--;
      listing->metadata = arena_strndup(arena, next, end ? (size_t)(end - next) : strlen(next));
      break;
    }
    if (*line == '.' || reader.open_descriptor) {
      read_directive(&reader, line);
    } else {
      add_statement(&reader, line);
      reader.is_in_code = true;
    }
  }
  leave_code(&reader);
  add_statement(&reader, NULL);
  if (strstr(text, "s_set_vgpr_msb") || strstr(text, " /*v")) vgpr_msbs_apply(listing);
  return listing;
}

Statement *listing_find(const Listing *listing, const char *label, size_t length) {
  size_t position = (size_t)map_get(&listing->labels, label, length);
  return position ? &listing->statements.at[position - 1] : NULL;
}

bool listing_declares_function(const Listing *listing, const char *symbol) {
  const Descriptor *descriptor = map_find(&listing->descriptors, symbol);
  return map_find(&listing->functions, symbol) || (descriptor && descriptor->fields.count);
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
