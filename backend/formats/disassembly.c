#include "backend/formats/disassembly.h"

#include "support/map.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

typedef struct {
  const char *text;
  unsigned line, section;
  uint64_t address;
  uint32_t first_word, last_word;
  unsigned words;
  const char *relocation; // such as "REL32_LO\tname+0x4", or NULL
  StringList symbols;
  const char *function; // that starts here, or NULL
  uint64_t function_size;
  const char *owner; // the function that it is in; NULL for padding
  bool is_target;
} Decoded;

typedef struct {
  const char *name;
  size_t start, end; // among the instructions
} Section;

typedef struct {
  Arena *arena;
  bool has_object;
  VEC(Decoded) code;
  VEC(Section) sections;
  Map section_numbers;       // name -> index, plus one
  CodeSymbols symbols, data; // the latter sorted by place
  Text descriptors;
} Disassembly;

static const char section_heading[] = "Disassembly of section ", hex_digits[] = "0123456789abcdefABCDEF";

bool disassembly_is_one(const char *text) {
  const char *heading = strstr(text, section_heading);
  return heading && (heading == text || strchr("\r\n", heading[-1]));
}

const char *disassembly_spell(Arena *arena, const char *name) {
  char *copy = arena_strdup(arena, name);
  bool is_plain = *name && !isdigit((unsigned char)*name);
  for (char *c = copy; *c; c++) {
    is_plain &= isalnum((unsigned char)*c) || strchr("_.$", *c);
    if (*c == '"' || iscntrl((unsigned char)*c)) *c = '?';
  }
  return is_plain ? copy : arena_printf(arena, "\"%s\"", copy);
}

// ---- Reading ------------------------------------------------------------------------------------------

// Takes "s_nop 0   // 000000001A04: BF800000".
static bool read_instruction(char *line, Decoded *decoded) {
  char *comment = strstr(line, "// "), *at;
  if (!comment || comment == line) return false;
  decoded->address = strtoull(comment + 3, &at, 16);
  if (*at++ != ':') return false;
  for (; *at == ' ' && strspn(at + 1, hex_digits) == 8; decoded->words++) {
    decoded->last_word = (uint32_t)strtoul(at, &at, 16);
    if (!decoded->words) decoded->first_word = decoded->last_word;
  }
  while (comment > line && isspace((unsigned char)comment[-1])) comment--;
  *comment = 0;
  decoded->text = line;
  return true;
}

// The name in "0000000000001900 <name>:", or NULL.
static const char *read_symbol(char *line) {
  char *name = line + strspn(line, hex_digits);
  name += *name == ' ';
  if (*name != '<' || !str_ends_with(name, ">:")) return NULL;
  name[strlen(name) - 2] = 0;
  return name + 1;
}

// A descriptor holds no count of SGPRs from gfx10 on, and what is printed for it is then too small.
static bool is_descriptor_line(const char *line) {
  return (str_after(line, ".amdhsa_") || str_after(line, ".end_amdhsa_")) &&
         !strstr(line, "_next_free_sgpr") && !strstr(line, "_reserve_");
}

static void start_section(Disassembly *d, const char *heading) {
  const char *name = arena_strndup(d->arena, heading, strlen(heading) - str_ends_with(heading, ":"));
  VEC_PUSH(d->arena, d->sections, (Section){name, d->code.count, d->code.count});
  map_set(d->arena, &d->section_numbers, name, (const void *)d->sections.count);
}

static void read_lines(Disassembly *d, char *text) {
  StringList names = {0}; // that wait for their instruction
  unsigned number = 0;
  for (char *line; (line = strsep(&text, "\n"));) {
    Decoded decoded = {.line = ++number, .section = (unsigned)d->sections.count - 1};
    Section *section = d->sections.count ? &d->sections.at[decoded.section] : NULL;
    line += strspn(line, " \t");
    for (char *end = line + strlen(line); end > line && isspace((unsigned char)end[-1]);) *--end = 0;
    const char *rest = str_after(line, section_heading);
    if (rest) start_section(d, rest), names.count = 0;
    if (is_descriptor_line(line)) text_printf(&d->descriptors, "\t%s\n", line);
    // With -D, data is disassembled too.
    if (rest || !section || *line == ';' || (!d->has_object && !str_after(section->name, ".text"))) continue;
    if (read_instruction(line, &decoded)) {
      FOR_EACH (name, names)
        VEC_PUSH(d->arena, d->symbols, (CodeSymbol){SYMBOL_LABEL, *name, section->name, decoded.address});
      names.count = 0;
      VEC_PUSH(d->arena, d->code, decoded);
      section->end++;
    } else if ((rest = strstr(line, " R_AMDGPU_")) && section->end > section->start) {
      d->code.at[section->end - 1].relocation = rest + strlen(" R_AMDGPU_");
    } else if (!d->has_object && (rest = read_symbol(line))) {
      VEC_PUSH(d->arena, names, rest);
    }
  }
}

// ---- Places -------------------------------------------------------------------------------------------

static Decoded *code_at(const Disassembly *d, unsigned section, uint64_t address) {
  size_t low = d->sections.at[section].start, high = d->sections.at[section].end;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (d->code.at[middle].address == address) return &d->code.at[middle];
    d->code.at[middle].address < address ? (low = middle + 1) : (high = middle);
  }
  return NULL;
}

static Decoded *code_in(const Disassembly *d, const char *section, uint64_t address) {
  size_t number = section ? (size_t)map_find(&d->section_numbers, section) : 0;
  return number ? code_at(d, (unsigned)number - 1, address) : NULL;
}

static int by_place(const void *left, const void *right) {
  const CodeSymbol *a = left, *b = right;
  int order = strcmp(a->section ? a->section : "", b->section ? b->section : "");
  return order ? order : (a->address > b->address) - (a->address < b->address);
}

// The variable or slot that holds an address, or NULL.
static const CodeSymbol *data_at(const Disassembly *d, const char *section, uint64_t address) {
  const CodeSymbol wanted = {.section = section, .address = address};
  size_t low = 0, high = d->data.count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    by_place(&d->data.at[middle], &wanted) <= 0 ? (low = middle + 1) : (high = middle);
  }
  const CodeSymbol *last = low ? &d->data.at[low - 1] : NULL;
  return last && !by_place(&(CodeSymbol){.section = last->section, .address = address}, &wanted) &&
                 address - last->address < MAX(last->size, (uint64_t)1)
             ? last
             : NULL;
}

static const char *label_of(const Disassembly *d, const Decoded *decoded) {
  return arena_printf(d->arena, ".L%u_%" PRIx64, decoded->section, decoded->address);
}

static void replace_last_operand(Disassembly *d, Decoded *decoded, const char *operand) {
  const char *space = strrchr(decoded->text, ' ');
  if (space)
    decoded->text = arena_printf(d->arena, "%.*s %s", (int)(space - decoded->text), decoded->text, operand);
}

// ---- Branches and functions ---------------------------------------------------------------------------

static bool is_relative_branch(const char *text) {
  return str_after(text, "s_branch ") || str_after(text, "s_call_") || str_after(text, "s_subvector_loop_") ||
         (str_after(text, "s_cbranch_") && !str_after(text, "s_cbranch_join") &&
          !str_after(text, "s_cbranch_g_fork"));
}

static void start_function(Disassembly *d, Decoded *decoded) {
  if (!decoded->function)
    decoded->function = decoded->symbols.count
                            ? decoded->symbols.at[0]
                            : arena_printf(d->arena, "function_at_%" PRIx64, decoded->address);
}

// The offset is in the low half of the instruction, and counts words from the next one.
static void label_branches(Disassembly *d) {
  FOR_EACH (branch, d->code) {
    if (branch->relocation || !is_relative_branch(branch->text)) continue;
    Decoded *target =
        code_at(d, branch->section, branch->address + 4 + 4 * (uint64_t)sext64(branch->first_word, 16));
    replace_last_operand(d, branch, target ? label_of(d, target) : "outside_the_code");
    if (target) target->is_target = true;
  }
}

static void place_symbols(Disassembly *d) {
  FOR_EACH (symbol, d->symbols) {
    Decoded *place = code_in(d, symbol->section, symbol->address);
    if (symbol->kind >= SYMBOL_DATA || (!place && symbol->kind == SYMBOL_LABEL))
      VEC_PUSH(d->arena, d->data, *symbol);
    if (!place || symbol->kind >= SYMBOL_DATA) continue;
    const char *name = *VEC_PUSH(d->arena, place->symbols, disassembly_spell(d->arena, symbol->name));
    // The text alone does not tell a function from a label, except that branches go to labels.
    if (!place->function && (symbol->kind == SYMBOL_FUNCTION || (!d->has_object && !place->is_target)))
      place->function = name, place->function_size = symbol->size;
  }
  if (d->data.count) qsort(d->data.at, d->data.count, sizeof *d->data.at, by_place);
}

static bool may_be_padding(const Decoded *decoded) {
  return !decoded->is_target && !decoded->symbols.count &&
         (str_equal(decoded->text, "s_nop 0") || str_equal(decoded->text, "s_code_end") ||
          (decoded->words == 1 && !decoded->first_word && !decoded->owner));
}

// Code that no symbol covers, as in a stripped object, becomes a function too.
static void assign_owners(Disassembly *d, Section section) {
  const Decoded *entry = NULL;
  for (size_t i = section.start; i < section.end; i++) {
    Decoded *decoded = &d->code.at[i];
    if (entry && entry->function_size && decoded->address - entry->address >= entry->function_size)
      entry = NULL;
    if (!entry && !may_be_padding(decoded)) start_function(d, decoded);
    if (decoded->function) entry = decoded;
    decoded->owner = entry ? entry->function : NULL;
  }
  bool is_at_end = true;
  for (size_t i = section.end; i-- > section.start;) {
    Decoded *decoded = &d->code.at[i];
    if (is_at_end && may_be_padding(decoded)) decoded->owner = NULL;
    is_at_end = decoded->function || (is_at_end && !decoded->owner);
  }
}

// ---- Addresses ----------------------------------------------------------------------------------------

static const char *relocated(Disassembly *d, const char *name, const char *variant, int64_t addend) {
  return arena_printf(d->arena, addend ? "%s%s%+" PRId64 : "%s%s", name, variant, addend);
}

// The name of a place in the code that another function refers to.
static const char *callee_name(Disassembly *d, Decoded *callee) {
  start_function(d, callee);
  callee->owner = callee->function;
  return callee->function;
}

// A literal that is still to be filled in is zero.
static bool replace_literal(Disassembly *d, Decoded *decoded, const char *operand, bool is_certain) {
  static const char *const zeros[] = {" lit(0x0)", " 0x0", " 0"};
  for (size_t i = 0; i < (is_certain ? COUNT_OF(zeros) : 1); i++)
    for (const char *at = decoded->text; (at = strstr(at, zeros[i])); at++) {
      const char *rest = at + strlen(zeros[i]);
      if (*rest && *rest != ',' && *rest != ' ') continue;
      decoded->text =
          arena_printf(d->arena, "%.*s %s%s", (int)(at - decoded->text), decoded->text, operand, rest);
      return true;
    }
  return false;
}

// `counter` is what the latest s_getpc gave.
static void apply_relocation(Disassembly *d, Decoded *decoded, uint64_t counter) {
  static const struct {
    const char *type, *variant;
  } variants[] = {{"REL32_LO", "@rel32@lo"},           {"REL32_HI", "@rel32@hi"},
                  {"GOTPCREL32_LO", "@gotpcrel32@lo"}, {"GOTPCREL32_HI", "@gotpcrel32@hi"},
                  {"ABS32_LO", "@abs32@lo"},           {"ABS32_HI", "@abs32@hi"}};
  char *type = arena_strdup(d->arena, decoded->relocation), *target = type + strcspn(type, " \t");
  if (*target) *target++ = 0;
  target += strspn(target, " \t");
  char *sign = strstr(target, "+0x") ? strstr(target, "+0x") : strstr(target, "-0x");
  int64_t addend = sign ? strtoll(sign, NULL, 16) : 0;
  if (sign) *sign = 0;
  const char *variant = "", *name = disassembly_spell(d->arena, target);
  FOR_ARRAY (row, variants)
    if (str_equal(row->type, type)) variant = row->variant;
  if (str_after(type, "REL32_")) {
    // A local symbol is given by its section, and the addend makes up for the distance from s_getpc.
    uint64_t distance = decoded->address + 4 - counter, address = (uint64_t)addend - distance;
    Decoded *callee = code_in(d, target, address);
    const CodeSymbol *data = callee ? NULL : data_at(d, target, address);
    if (callee) name = callee_name(d, callee), addend = (int64_t)distance;
    if (data)
      name = disassembly_spell(d->arena, data->name), addend = (int64_t)((uint64_t)addend - data->address);
  }
  const char *operand = relocated(d, name, variant, addend);
  if (is_relative_branch(decoded->text) || !replace_literal(d, decoded, operand, true))
    replace_last_operand(d, decoded, operand);
}

// The instruction soon after `from` that adds to the register, by one of two mnemonics; or NULL.
static Decoded *find_addition(Disassembly *d, Decoded *from, const char *mnemonics, unsigned long reg) {
  enum { REACH = 8 };
  const char *operands = arena_printf(d->arena, " s%lu, s%lu, ", reg, reg);
  const Decoded *end = d->code.at + d->sections.at[from->section].end;
  for (Decoded *next = from + 1; next < end && next <= from + REACH; next++) {
    size_t length = strcspn(next->text, " ");
    if (str_after(next->text + length, operands) &&
        str_in_list(arena_strndup(d->arena, next->text, length), mnemonics))
      return next->relocation ? NULL : next;
  }
  return NULL;
}

// The assembler or the linker has put numbers here, which hold only with the code at its true addresses.
static void name_address(Disassembly *d, Decoded *get_pc, unsigned long reg) {
  Decoded *low = find_addition(d, get_pc, "s_add_u32 s_add_co_u32", reg),
          *high = low ? find_addition(d, low, "s_addc_u32 s_add_co_ci_u32", reg + 1) : NULL;
  if (!high || low->words != 2) return;
  uint64_t counter = get_pc->address + 4, address = counter + (uint64_t)sext64(low->last_word, 32);
  // An offset of zero is a relocation that the text does not show.
  Decoded *target = low->last_word ? code_at(d, get_pc->section, address) : NULL;
  if (target && !target->function && target->owner == get_pc->owner) {
    const char *distance = arena_printf(d->arena, "(%s-%s)", label_of(d, target), label_of(d, get_pc + 1));
    target->is_target = get_pc[1].is_target = true;
    replace_last_operand(d, low, arena_printf(d->arena, "%s&4294967295", distance));
    replace_last_operand(d, high, arena_printf(d->arena, "%s>>32", distance));
    return;
  }
  const CodeSymbol *data = target || !low->last_word ? NULL : data_at(d, NULL, address);
  const char *name = target ? callee_name(d, target)
                     : data ? disassembly_spell(d->arena, data->name)
                            : arena_printf(d->arena, "unnamed_at_%" PRIx64, address);
  bool is_slot = data && data->kind == SYMBOL_SLOT;
  uint64_t bias = (data ? address - data->address : 0) + 4 - counter;
  replace_last_operand(
      d, low, relocated(d, name, is_slot ? "@gotpcrel32@lo" : "@rel32@lo", (int64_t)(low->address + bias)));
  replace_last_operand(
      d, high, relocated(d, name, is_slot ? "@gotpcrel32@hi" : "@rel32@hi", (int64_t)(high->address + bias)));
}

static void name_addresses(Disassembly *d) {
  uint64_t counter = 0;
  FOR_EACH (decoded, d->code) {
    const char *pair = str_after(decoded->text, "s_getpc_b64 s[");
    if (pair) counter = decoded->address + 4, name_address(d, decoded, strtoul(pair, NULL, 10));
    if (decoded->relocation) apply_relocation(d, decoded, counter);
    if (!d->has_object) replace_literal(d, decoded, "unshown_relocation", false);
  }
}

// ---- Writing ------------------------------------------------------------------------------------------

static void write_code(const Disassembly *d, Text *listing) {
  unsigned functions = 0;
  bool is_open = false;
  FOR_EACH (decoded, d->code) {
    if (is_open && (decoded->function || !decoded->owner))
      text_printf(listing, ".Lfunc_end%u:\n", functions++);
    if (!(is_open = decoded->owner)) continue;
    if (decoded->function)
      text_printf(listing, "\t.type %s,@function\n%s:\n", decoded->function, decoded->function);
    FOR_EACH (symbol, decoded->symbols)
      if (*symbol != decoded->function) text_printf(listing, "%s:\n", *symbol);
    if (decoded->is_target) text_printf(listing, "%s:\n", label_of(d, decoded));
    if (!d->has_object) text_printf(listing, "\t.line %u\n", decoded->line);
    // What cannot be decoded is printed as data, and must not pass for a directive.
    text_printf(listing, "\t%s%s", *decoded->text == '.' ? "undecodable" : "", decoded->text);
    text_printf(listing, d->has_object ? DISASSEMBLY_ADDRESS_MARK "0x%" PRIx64 "\n" : "\n", decoded->address);
  }
  if (is_open) text_printf(listing, ".Lfunc_end%u:\n", functions);
}

void disassembly_add_listing(Text *listing, const char *text, const CodeSymbols *symbols) {
  Arena scratch = {0};
  Disassembly d = {&scratch, .has_object = symbols, .descriptors = {.arena = &scratch}};
  if (symbols) d.symbols = *symbols;
  read_lines(&d, arena_strdup(&scratch, text));
  label_branches(&d);
  place_symbols(&d);
  FOR_EACH (section, d.sections) assign_owners(&d, *section);
  name_addresses(&d);
  text_add(listing, "\t.text\n");
  write_code(&d, listing);
  text_add(listing, text_string(&d.descriptors));
  arena_free(&scratch);
}
