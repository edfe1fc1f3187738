#include "backend/formats/code_object.h"

#include "backend/formats/disassembly.h"
#include "backend/formats/tool.h"

#include <gelf.h>

enum { DESCRIPTOR_SIZE = 64 };

typedef struct {
  const char *name;
  uint32_t words[DESCRIPTOR_SIZE / 4];
} Kernel;

typedef struct {
  Arena *arena;
  Elf *file;
  GElf_Ehdr header;
  CodeSymbols symbols;
  VEC(Kernel) kernels;
} Object;

bool code_object_is_one(Bytes file) {
  Elf64_Ehdr header;
  if (file.size < sizeof header || memcmp(file.data, ELFMAG, SELFMAG) != 0) return false;
  memcpy(&header, file.data, sizeof header);
  return header.e_machine == EM_AMDGPU;
}

// ---- Symbols ------------------------------------------------------------------------------------------

static void add_kernel(Object *object, const char *name, Elf_Scn *section, uint64_t offset) {
  const Elf_Data *data = elf_getdata(section, NULL);
  if (!data || !data->d_buf || data->d_size < DESCRIPTOR_SIZE || offset > data->d_size - DESCRIPTOR_SIZE)
    return;
  Kernel kernel = {arena_strndup(object->arena, name, strlen(name) - strlen(".kd"))};
  memcpy(kernel.words, (const char *)data->d_buf + offset, DESCRIPTOR_SIZE);
  VEC_PUSH(object->arena, object->kernels, kernel);
}

static bool add_symbol(Object *object, const GElf_Sym *symbol, const char *name, Error *error) {
  enum { STT_AMDGPU_HSA_KERNEL = 10 };
  unsigned type = GELF_ST_TYPE(symbol->st_info);
  Elf_Scn *section = symbol->st_shndx && symbol->st_shndx < SHN_LORESERVE
                         ? elf_getscn(object->file, symbol->st_shndx)
                         : NULL;
  GElf_Shdr header;
  size_t names;
  if (type == STT_AMDGPU_HSA_KERNEL)
    return FAIL(
        error,
        "its kernels are in the format of code object version 2, which llvm-objdump does not disassemble");
  if (!name || !*name || type > STT_FUNC || !section || !gelf_getshdr(section, &header) ||
      !(header.sh_flags & SHF_ALLOC) || elf_getshdrstrndx(object->file, &names))
    return true;
  if (str_ends_with(name, ".kd")) add_kernel(object, name, section, symbol->st_value - header.sh_addr);
  bool is_code = header.sh_flags & SHF_EXECINSTR && type != STT_OBJECT;
  VEC_PUSH(object->arena, object->symbols,
           (CodeSymbol){!is_code           ? SYMBOL_DATA
                        : type == STT_FUNC ? SYMBOL_FUNCTION
                                           : SYMBOL_LABEL,
                        name,
                        is_code || object->header.e_type == ET_REL
                            ? elf_strptr(object->file, names, header.sh_name)
                            : NULL,
                        symbol->st_value, symbol->st_size});
  return true;
}

static Elf_Scn *find_section(const Object *object, unsigned type, GElf_Shdr *header) {
  for (Elf_Scn *section = NULL; (section = elf_nextscn(object->file, section));)
    if (gelf_getshdr(section, header) && header->sh_type == type) return section;
  return NULL;
}

static bool is_in_offset_table(const Object *object, uint64_t address) {
  GElf_Shdr header;
  size_t names;
  for (Elf_Scn *section = NULL; (section = elf_nextscn(object->file, section));) {
    if (!gelf_getshdr(section, &header) || address - header.sh_addr >= header.sh_size ||
        elf_getshdrstrndx(object->file, &names))
      continue;
    const char *name = elf_strptr(object->file, names, header.sh_name);
    if (name && str_equal(name, ".got")) return true;
  }
  return false;
}

// The loader's relocations say what each slot of the global offset table points to.
static void add_slots(Object *object) {
  GElf_Shdr header;
  Elf_Data *relocations = elf_getdata(find_section(object, SHT_RELA, &header), NULL),
           *symbols = elf_getdata(find_section(object, SHT_DYNSYM, &header), NULL);
  GElf_Rela relocation;
  GElf_Sym symbol;
  for (int i = 0; symbols && gelf_getrela(relocations, i, &relocation); i++) {
    const char *name = gelf_getsym(symbols, (int)GELF_R_SYM(relocation.r_info), &symbol)
                           ? elf_strptr(object->file, header.sh_link, symbol.st_name)
                           : NULL;
    if (name && *name && is_in_offset_table(object, relocation.r_offset))
      VEC_PUSH(object->arena, object->symbols, (CodeSymbol){SYMBOL_SLOT, name, NULL, relocation.r_offset});
  }
}

static bool read_symbols(Object *object, Error *error) {
  GElf_Shdr header;
  GElf_Sym symbol;
  size_t sections = 0;
  if (!gelf_getehdr(object->file, &object->header) || elf_getshdrnum(object->file, &sections) || !sections)
    return FAIL(error, "the code object is damaged or cut short: its sections cannot be read");
  Elf_Scn *table = find_section(object, SHT_SYMTAB, &header);
  Elf_Data *symbols = elf_getdata(table ? table : find_section(object, SHT_DYNSYM, &header), NULL);
  for (int i = 0; symbols && gelf_getsym(symbols, i, &symbol); i++)
    if (!add_symbol(object, &symbol, elf_strptr(object->file, header.sh_link, symbol.st_name), error))
      return false;
  add_slots(object);
  return true;
}

// ---- Kernel descriptors -------------------------------------------------------------------------------

// llvm-objdump prints these too, but without the number of user SGPRs. The layout is that of "Kernel
// Descriptor" in LLVM's AMDGPUUsage.
enum { RSRC3 = 352, RSRC1 = 384, RSRC2 = 416, PROPERTIES = 448, WAVE32_BIT = PROPERTIES + 10 };

static const struct {
  const char *name;
  unsigned bit, width;
  GpuSet gpus;
} fields[] = {
    {"group_segment_fixed_size", 0, 32, GPUS_ALL},
    {"private_segment_fixed_size", 32, 32, GPUS_ALL},
    {"tg_split", RSRC3 + 16, 1, GPU_SPLIT_GROUPS},
    {"float_round_mode_32", RSRC1 + 12, 2, GPUS_ALL},
    {"float_round_mode_16_64", RSRC1 + 14, 2, GPUS_ALL},
    {"float_denorm_mode_32", RSRC1 + 16, 2, GPUS_ALL},
    {"float_denorm_mode_16_64", RSRC1 + 18, 2, GPUS_ALL},
    {"dx10_clamp", RSRC1 + 21, 1, GPU_NAN_MODE_BITS},
    {"ieee_mode", RSRC1 + 23, 1, GPU_NAN_MODE_BITS},
    {"fp16_overflow", RSRC1 + 26, 1, GPUS_FROM(GFX9)},
    {"workgroup_processor_mode", RSRC1 + 29, 1, GPU_GROUP_PROCESSORS},
    {"memory_ordered", RSRC1 + 30, 1, GPUS_FROM(GFX101)},
    {"enable_private_segment", RSRC2, 1, GPU_ARCHITECTED_SCRATCH},
    {"system_sgpr_private_segment_wavefront_offset", RSRC2, 1, GPUS_ALL & ~GPU_ARCHITECTED_SCRATCH},
    {"user_sgpr_count", RSRC2 + 1, 5, GPUS_UNTIL(GFX12)},
    {"user_sgpr_count", RSRC2 + 1, 6, GPUS_FROM(GFX1250)},
    {"system_sgpr_workgroup_id_x", RSRC2 + 7, 1, GPUS_ALL},
    {"system_sgpr_workgroup_id_y", RSRC2 + 8, 1, GPUS_ALL},
    {"system_sgpr_workgroup_id_z", RSRC2 + 9, 1, GPUS_ALL},
    {"system_sgpr_workgroup_info", RSRC2 + 10, 1, GPUS_ALL},
    {"system_vgpr_workitem_id", RSRC2 + 11, 2, GPUS_ALL},
    {"user_sgpr_private_segment_buffer", PROPERTIES, 1, GPUS_ALL & ~GPU_ARCHITECTED_SCRATCH},
    {"user_sgpr_dispatch_ptr", PROPERTIES + 1, 1, GPUS_ALL},
    {"user_sgpr_queue_ptr", PROPERTIES + 2, 1, GPUS_ALL},
    {"user_sgpr_kernarg_segment_ptr", PROPERTIES + 3, 1, GPUS_ALL},
    {"user_sgpr_dispatch_id", PROPERTIES + 4, 1, GPUS_ALL},
    {"user_sgpr_flat_scratch_init", PROPERTIES + 5, 1, GPUS_ALL & ~GPU_ARCHITECTED_SCRATCH},
    {"user_sgpr_private_segment_size", PROPERTIES + 6, 1, GPUS_ALL},
    {"wavefront_size32", WAVE32_BIT, 1, GPU_WAVE32},
    {"uses_dynamic_stack", PROPERTIES + 11, 1, GPUS_ALL},
    {"user_sgpr_kernarg_preload_length", PROPERTIES + 16, 7, GPU_KERNARG_PRELOAD},
    {"user_sgpr_kernarg_preload_offset", PROPERTIES + 23, 9, GPU_KERNARG_PRELOAD},
};

static unsigned bits_at(const Kernel *kernel, unsigned bit, unsigned width) {
  return (unsigned)(kernel->words[bit / 32] >> bit % 32 & mask64(width));
}

// Registers are counted in blocks, so these numbers are what the hardware grants.
static void add_register_counts(Text *listing, const Kernel *kernel, const Generation *generation) {
  enum { SGPRS_GFX6 = 104, SGPRS_GFX8 = 102, SGPRS_GFX10 = 106 };
  bool has_large_blocks = gpu_has(generation, GPU_UNIFIED_AGPRS) || bits_at(kernel, WAVE32_BIT, 1);
  unsigned block = gpu_has(generation, GPU_VGPR_MSBS) ? 16 : has_large_blocks ? 8 : 4;
  unsigned sgprs = 8 * (bits_at(kernel, RSRC1 + 6, 4) + 1);
  sgprs = generation->id >= GFX101 ? SGPRS_GFX10
          : generation->id >= GFX9 ? MIN((unsigned)align_up(sgprs, 16), (unsigned)SGPRS_GFX8)
                                   : MIN(sgprs, (unsigned)(generation->id == GFX8 ? SGPRS_GFX8 : SGPRS_GFX6));
  text_printf(listing, "\t\t.amdhsa_next_free_vgpr %u\n\t\t.amdhsa_next_free_sgpr %u\n",
              block * (bits_at(kernel, RSRC1, 6) + 1), sgprs);
  if (gpu_has(generation, GPU_UNIFIED_AGPRS))
    text_printf(listing, "\t\t.amdhsa_accum_offset %u\n", 4 * (bits_at(kernel, RSRC3, 6) + 1));
}

static void add_descriptor(Text *listing, const Kernel *kernel, const Generation *generation) {
  text_printf(listing, "\t.amdhsa_kernel %s\n", disassembly_spell(listing->arena, kernel->name));
  // Zero says that the size is not given.
  if (bits_at(kernel, 64, 32)) text_printf(listing, "\t\t.amdhsa_kernarg_size %u\n", bits_at(kernel, 64, 32));
  FOR_ARRAY (field, fields)
    if (gpu_has(generation, field->gpus))
      text_printf(listing, "\t\t.amdhsa_%s %u\n", field->name, bits_at(kernel, field->bit, field->width));
  add_register_counts(listing, kernel, generation);
  text_add(listing, "\t.end_amdhsa_kernel\n");
}

// ---- The listing --------------------------------------------------------------------------------------

// From a line such as "Flags: 0x73f, gfx90a, xnack+, sramecc". A feature without a sign may be on or off.
static const char *target_id(Arena *arena, const char *summary) {
  const char *flags = strstr(summary, "  Flags: ");
  StringList words = text_split(arena, flags ? arena_strndup(arena, flags, strcspn(flags, "\n")) : "", ", "),
             parts = {0};
  FOR_EACH (word, words)
    if (parts.count ? str_ends_with(*word, "+") || str_ends_with(*word, "-")
                    : str_after(*word, "gfx") != NULL)
      VEC_PUSH(arena, parts, *word);
  return text_join(arena, parts, ":");
}

static const char *system_name(const Object *object) {
  enum { ABI_HSA = 64, ABI_PAL, ABI_MESA };
  unsigned abi = object->header.e_ident[EI_OSABI];
  return abi == ABI_HSA    ? "amd-amdhsa"
         : abi == ABI_PAL  ? "amd-amdpal"
         : abi == ABI_MESA ? "mesa-mesa3d"
                           : "-";
}

static void add_metadata(Text *listing, const char *summary) {
  const char *start = strstr(summary, "---\namdhsa."), *end = start ? strstr(start, "\n...\n") : NULL;
  if (end)
    text_printf(listing, "\t.amdgpu_metadata\n%.*s\n...\n\t.end_amdgpu_metadata\n", (int)(end - start),
                start);
}

// The disassembler has to be told, or it names half of each lane mask.
static bool find_wave_size(const Object *object, const Generation *generation, const char *features,
                           unsigned *size, Error *error) {
  size_t narrow = 0;
  FOR_EACH (kernel, object->kernels) narrow += bits_at(kernel, WAVE32_BIT, 1);
  *size = !object->kernels.count ? config_wave_size(generation, features) : narrow ? 32 : 64;
  return !narrow || narrow == object->kernels.count ||
         FAIL(error, "it holds kernels of both wave sizes, and llvm-objdump takes one size for an object");
}

static bool write_listing(Object *object, const CompilerInfo *llvm, Bytes file, const char *features,
                          Text *listing, Error *error) {
  Arena *arena = object->arena;
  StringList readelf, objdump;
  Bytes summary, code;
  if (!read_symbols(object, error) || !tool_of_any_release(arena, llvm, "llvm-readelf", &readelf, error) ||
      !tool_of_any_release(arena, llvm, "llvm-objdump", &objdump, error))
    return false;
  tool_add_words(arena, &readelf, "--file-header --notes -");
  if (!tool_run(arena, readelf, file, &summary, error)) return false;
  const char *id = target_id(arena, summary.data);
  const Gpu *gpu = gpu_find(arena_strndup(arena, id, strcspn(id, ":")));
  if (!*id) return FAIL(error, "%s does not know the GPU that it is for; try a newer --llvm", readelf.at[0]);
  text_printf(listing, "\t.amdgcn_target \"amdgcn-%s--%s\"\n", system_name(object), id);
  // The verdict says that such a GPU is not modelled.
  if (!gpu) return true;
  unsigned wave_size;
  if (gpu->generation < GFX8)
    return FAIL(error, "it is for %s, and LLVM disassembles only gfx8 and later", id);
  if (!find_wave_size(object, gpu_generation(gpu), features, &wave_size, error)) return false;
  tool_add_words(arena, &objdump, arena_printf(arena, "-d -r -z --mattr=+wavefrontsize%u -", wave_size));
  if (!tool_run(arena, objdump, file, &code, error)) return false;
  disassembly_add_listing(listing, code.data, &object->symbols);
  text_add(listing, "\t.section .rodata\n");
  FOR_EACH (kernel, object->kernels) add_descriptor(listing, kernel, gpu_generation(gpu));
  add_metadata(listing, summary.data);
  return true;
}

bool code_object_read(Arena *arena, const CompilerInfo *llvm, Bytes object, const char *features,
                      const char **listing, Error *error) {
  if (object.size > FILE_SIZE_LIMIT)
    return FAIL(error, "the code object is larger than the limit of %d MiB", FILE_SIZE_LIMIT >> 20);
  Arena scratch = {0};
  Text text = {.arena = arena};
  elf_version(EV_CURRENT);
  // In a bundle it need not be aligned.
  Object read = {&scratch, elf_memory(arena_copy(&scratch, object.data, object.size), object.size)};
  bool is_read = write_listing(&read, llvm, object, features, &text, error);
  *listing = text_string(&text);
  elf_end(read.file);
  arena_free(&scratch);
  return is_read;
}
