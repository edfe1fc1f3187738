#include "oracle/checks/object.h"

#include "oracle/checks/failure.h"
#include "oracle/isa/listing.h"
#include "oracle/isa/swizzle.h"

#include <gelf.h>
#include <stdlib.h>

static const char line_label[] = "gcnfuzz.line.";

// ---- ELF ----------------------------------------------------------------------------------------------

typedef struct {
  Elf *file;
  Elf_Data *contents; // NULL when there is no such section
  const char *data;
  size_t size, index, link;
} Section;

static Section find_section(Elf *file, const char *wanted) {
  size_t names;
  for (Elf_Scn *section = NULL; !elf_getshdrstrndx(file, &names) && (section = elf_nextscn(file, section));) {
    GElf_Shdr header;
    const char *name = gelf_getshdr(section, &header) ? elf_strptr(file, names, header.sh_name) : NULL;
    Elf_Data *contents = name && str_equal(name, wanted) ? elf_getdata(section, NULL) : NULL;
    if (contents && contents->d_buf)
      return (Section){file,          contents, contents->d_buf, contents->d_size, elf_ndxscn(section),
                       header.sh_link};
  }
  return (Section){.file = file};
}

// The line of the listing whose instruction covers `offset`, or 0.
static unsigned line_at(Section code, size_t offset) {
  Section symbols = find_section(code.file, ".symtab");
  unsigned line = 0;
  GElf_Sym symbol;
  for (int i = 0; gelf_getsym(symbols.contents, i, &symbol); i++) {
    const char *name = elf_strptr(code.file, symbols.link, symbol.st_name),
               *number = name ? str_after(name, line_label) : NULL;
    if (number && symbol.st_shndx == code.index && symbol.st_value <= offset)
      line = MAX(line, (unsigned)strtoul(number, NULL, 10));
  }
  return line;
}

// ---- The comparison -----------------------------------------------------------------------------------

// Module-level assembly reaches LLVM's assembler through the same door as any other case. Debug information
// is left out: it changes no code, and the assembler does not take it there.
static Case as_module(Arena *arena, const Case *subject, const char *text, const Listing *listing) {
  static const char own_directives[] =
      ".amdgcn_target .amd_amdgpu_isa .hsa_code_object_version "
      ".hsa_code_object_isa .ident .amdgpu_lds .amd_amdgpu_pal_metadata .file .loc";
  Text module = {.arena = arena};
  const Statement *next = listing->statements.at, *end = next + listing->statements.count;
  unsigned number = 0;
  bool is_debug = false;
  for (const char *line = text; *line; line = strchrnul(line, '\n'), line += *line == '\n') {
    const char *start = line + strspn(line, " \t"),
               *word = arena_strndup(arena, start, strcspn(start, " \t\n"));
    if (str_after(word, ".amd") && str_ends_with(word, "_metadata")) break;
    for (number++; next < end && next->line <= number; next++)
      if (next->text) text_printf(&module, "module asm \"%s%u:\"\n", line_label, number);
    // Padding, and the header that may follow it, must not count as the instruction before.
    if (str_equal(word, ".p2align")) text_printf(&module, "module asm \"%s%u:\"\n", line_label, number);
    if (str_equal(word, ".section"))
      is_debug = str_after(start + strlen(word) + strspn(start + strlen(word), " \t"), ".debug_");
    is_debug &= !str_equal(word, ".text");
    if (is_debug || str_in_list(word, own_directives) || str_after(word, ".cfi_")) continue;
    text_add(&module, "module asm \"");
    for (const char *c = start; *c && *c != '\n'; c++)
      *c == '"' || *c == '\\' ? text_printf(&module, "\\%02X", *c) : text_add_bytes(&module, c, 1);
    text_add(&module, "\"\n");
  }
  // For PAL, LLVM crashes on a module without a function.
  text_add(&module, "define void @gcnfuzz.filler() { ret void }\n");
  Case assembly = {.config = subject->config, .text = text_string(&module), .size = module.length};
  assembly.config.options = (StringList){0};
  assembly.config.selector = SELECTOR_DAG;
  return assembly;
}

static uint32_t word_at(Section section, size_t offset) {
  uint32_t word = 0;
  if (offset + sizeof word <= section.size) memcpy(&word, section.data + offset, sizeof word);
  return word;
}

static const Statement *statement_on(const Listing *listing, unsigned line) {
  FOR_EACH (statement, listing->statements)
    if (statement->line == line && statement->text) return statement;
  return NULL;
}

// A 16-bit operand reads only the low half of its literal, and the listing may show only that.
static bool is_short_literal(const char *text, uint32_t word) {
  const char *sixteen = strstr(text, "16"), *literal = strstr(text, "0x");
  if (!literal || (uint16_t)strtoul(literal, NULL, 16) != (uint16_t)word) return false;
  // The last operand of v_alignbit and v_alignbyte is a short count, though their names do not say so.
  if (str_after(text, "v_align")) return !strchr(literal, ',');
  return sixteen && sixteen < strchrnul(text, ' ') && !str_after(text, "v_pk_");
}

// Bits that the hardware ignores, and the listing therefore does not show.
static uint32_t unshown_bits(const char *text, uint32_t direct, uint32_t assembled) {
  static const struct {
    const char *text;
    uint32_t bits;
  } fields[] = {{"s_wait_alu ", 0x80}, {"s_waitcnt_depctr ", 0x80}};
  enum { CACHE_POLICY = 0xc000 };
  FOR_ARRAY (field, fields)
    if (str_after(text, field->text)) return field->bits;
  // On gfx90a this instruction has no cache policy.
  if (str_equal(text, "buffer_wbl2")) return CACHE_POLICY;
  bool is_extension = assembled >> 16 == 0 || assembled >> 16 == 0xffff;
  return is_extension && is_short_literal(text, direct) ? 0xffff0000 : 0;
}

// Several masks give one permutation, and the listing shows only the permutation.
static bool is_same_swizzle(const char *text, uint32_t direct, uint32_t assembled) {
  if (!strstr(text, "swizzle(") || direct >> 16 != assembled >> 16) return false;
  for (unsigned lane = 0; lane < 32; lane++)
    if (swizzle_source((uint16_t)direct, lane) != swizzle_source((uint16_t)assembled, lane)) return false;
  return true;
}

// Of a kernel descriptor, the sizes and the inputs. The assembler works the register counts out anew.
static bool is_compared_descriptor_word(size_t offset) {
  enum { DESCRIPTOR_SIZE = 64, SIZES_END = 12, INPUTS_START = 52, INPUTS_END = 60 };
  offset %= DESCRIPTOR_SIZE;
  return offset < SIZES_END || (offset >= INPUTS_START && offset < INPUTS_END);
}

// The two compilations of a case.
typedef struct {
  Compiler *compiler;
  const Case *subject;
  const char *listing;
  Compilation object;
  double seconds;
} Products;

// Some passes go by the order of addresses, so two compilations can be right and yet be different programs.
static bool come_out_again(Arena *arena, const Products *first) {
  CompileOptions options = {.product = PRODUCT_OBJECT, .seconds = first->seconds, .fresh = true};
  Compilation object = compiler_run(first->compiler, arena, first->subject, options);
  options.product = PRODUCT_LISTING;
  return object.output_size == first->object.output_size &&
         !memcmp(object.output, first->object.output, object.output_size) &&
         str_equal(compiler_run(first->compiler, arena, first->subject, options).output, first->listing);
}

static void compare_section(Verdict *verdict, const Products *products, Elf *direct, Elf *assembled,
                            const char *name) {
  Arena *arena = verdict->arena;
  Section ours = find_section(direct, name), theirs = find_section(assembled, name);
  for (size_t at = 0; at + 4 <= MIN(ours.size, theirs.size); at += 4) {
    if (word_at(ours, at) == word_at(theirs, at)) continue;
    const Statement *statement = statement_on(verdict->listing, line_at(theirs, at));
    if (str_equal(name, ".text") ? !statement : !is_compared_descriptor_word(at)) continue;
    if (statement && !((word_at(ours, at) ^ word_at(theirs, at)) &
                       ~unshown_bits(statement->text, word_at(ours, at), word_at(theirs, at))))
      continue;
    if (statement && is_same_swizzle(statement->text, word_at(ours, at), word_at(theirs, at))) continue;
    // An export's source that is off has a register field all the same, and half of a compressed pair can be
    // enabled.
    if (statement && str_after(statement->text, "exp ") &&
        (strstr(statement->text, " off") || strstr(statement->text, " compr"))) {
      verdict_skip(verdict, FAMILY_OBJECT, NULL,
                   "a listing cannot spell all of an export that is compressed or has a source off");
      continue;
    }
    // Where the half that is shown has an inline constant, the assembler takes that, and all later code
    // moves.
    if (statement && is_short_literal(statement->text, word_at(ours, at + 4)) &&
        line_at(theirs, at + 4) != statement->line)
      return verdict_skip(verdict, FAMILY_OBJECT, NULL,
                          "LLVM's assembler shortens a literal of this listing");
    if (!come_out_again(arena, products))
      return verdict_skip(verdict, FAMILY_OBJECT, NULL, "LLVM does not compile it the same way each time");
    const char *what =
        statement ? arena_strndup(arena, statement->text, strcspn(statement->text, " \t")) : name;
    Finding *finding = verdict_add(verdict, RULE_OBJECT,
                                   arena_printf(arena, "the object and the listing differ in %s", what));
    finding->detail = what;
    finding->pass = "AMDGPU Assembly Printer";
    finding->explanation = arena_printf(
        arena, "at %s + 0x%zx, -filetype=obj does not hold what the listing assembles to", name, at);
    finding->expected = text_hex(arena, word_at(theirs, at));
    finding->actual = text_hex(arena, word_at(ours, at));
    if (statement) VEC_PUSH(arena, finding->culprits, (Culprit){statement->line, statement->text});
    return;
  }
}

void object_check(Verdict *verdict, Compiler *compiler, const Case *subject, const IrModule *module,
                  const char *listing, double seconds) {
  Arena *arena = verdict->arena;
  FOR_EACH (function, module->functions) {
    const char *cpu = ir_attribute(*function, "target-cpu");
    if (cpu && !str_equal(cpu, subject->config.cpu))
      return verdict_skip(verdict, FAMILY_OBJECT, NULL, "its functions are for different GPUs");
  }
  CompileOptions options = {.product = PRODUCT_OBJECT, .seconds = seconds};
  Compilation direct = compiler_run(compiler, arena, subject, options);
  if (direct.status == COMPILE_FAILED && strstr(direct.log, "<inline asm>"))
    return verdict_skip(verdict, FAMILY_OBJECT, NULL, "LLVM's assembler refuses the inline assembly");
  if (direct.status == COMPILE_FAILED) {
    failure_check(verdict, &direct);
    verdict->findings.at[verdict->findings.count - 1]->explanation = "it fails only with -filetype=obj";
  }
  if (direct.status != COMPILE_OK) return verdict_skip(verdict, FAMILY_OBJECT, NULL, "LLVM wrote no object");
  Case assembly = as_module(arena, subject, listing, verdict->listing);
  Compilation assembled = compiler_run(compiler, arena, &assembly, options);
  if (assembled.status != COMPILE_OK)
    return verdict_skip(verdict, FAMILY_OBJECT, NULL, "LLVM's assembler does not take this listing back");
  elf_version(EV_CURRENT);
  Elf *ours = elf_memory((char *)direct.output, direct.output_size),
      *theirs = elf_memory((char *)assembled.output, assembled.output_size);
  Products products = {compiler, subject, verdict->compilation.output, direct, seconds};
  compare_section(verdict, &products, ours, theirs, ".text");
  if (verdict->outcome != OUTCOME_FINDING) compare_section(verdict, &products, ours, theirs, ".rodata");
  elf_end(ours);
  elf_end(theirs);
}
