// The image instructions, on the made-up images of oracle/common/image.h.
#include "oracle/emu/memory_ops.h"

// Before that, image_msaa_load is a plain load.
enum { GPU_LOADS_FOUR_FRAGMENTS = GPUS_FROM(GFX11) };

enum { DATA, ADDRESS, RESOURCE, SAMPLER };

static bool read_dimension(const Wave *wave, const Instr *instr, ImageAccess *access) {
  const char *name = isa_modifier(instr, "dim");
  if (wave_has(wave, GPU_IMAGE_DIMENSION_MODIFIER)) {
    for (access->dimension = 0; name && access->dimension < IMAGE_DIMENSIONS; access->dimension++)
      if (str_equal(name, image_geometries[access->dimension].modifier)) return true;
    return false;
  }
  access->dimension = (access->resource[IMAGE_TYPE_WORD] >> IMAGE_TYPE_SHIFT) % IMAGE_DIMENSIONS;
  // If the instruction and the resource disagree about layers, it reaches something else.
  access->resource[0] ^=
      image_geometries[access->dimension].is_layered != (isa_modifier(instr, "da") != NULL);
  // These GPUs have no instructions of their own for short gradients.
  if (isa_modifier(instr, "a16")) access->features |= IMAGE_SHORT_GRADIENTS;
  return true;
}

static bool read_access(Wave *wave, const Instr *instr, ImageAccess *access) {
  const MemoryForm *form = form_of(instr);
  *access = (ImageAccess){.action = form->image,
                          .features = form->image_features,
                          .dmask = modifier_number(instr, "dmask") & mask64(IMAGE_CHANNELS),
                          .is_unnormalised = isa_modifier(instr, "unorm")};
  if (form->image == IMAGE_LOAD_FRAGMENTS && !wave_has(wave, GPU_LOADS_FOUR_FRAGMENTS))
    access->action = IMAGE_LOAD;
  memory_read_words(wave, &instr->operands[RESOURCE], IMAGE_WORDS, access->resource);
  if (image_takes_sampler(form->image))
    memory_read_words(wave, &instr->operands[SAMPLER], SAMPLER_WORDS, access->sampler);
  return read_dimension(wave, instr, access);
}

// The first `needed` registers of a range, or of a list such as [v3, v0, v[5:7]]. Those that it lacks are 0.
static void read_address(Wave *wave, const Operand *operand, unsigned needed, const uint32_t **registers) {
  static const uint32_t zeros[MAX_WAVE_SIZE];
  const char *list = operand->kind == OPERAND_EXPRESSION && *operand->text == '[' ? operand->text + 1 : NULL;
  unsigned count = 0;
  for (Operand part = *operand; count < needed;) {
    if (list) {
      char word[16] = "";
      size_t length = strcspn(list, ",");
      memcpy(word, list, MIN(length - (length && !list[length]), sizeof word - 1));
      part = operand_decode(word);
      list = list[length] ? list + length + strspn(list + length, ", ") : NULL;
    }
    for (unsigned i = 0; i < MAX(part.count, 1u) && count < needed; i++)
      registers[count++] = wave_read_vector(wave, &part, i);
    if (!list) break;
  }
  while (count < needed) registers[count++] = zeros;
}

static void find_keys(Wave *wave, const Instr *instr, const ImageAccess *access, uint64_t *keys) {
  ImageField fields[IMAGE_MAX_FIELDS];
  unsigned count = image_fields(access, isa_modifier(instr, "a16"), fields);
  const uint32_t *registers[IMAGE_MAX_FIELDS];
  read_address(wave, &instr->operands[ADDRESS], fields[count - 1].start / 32 + 1, registers);
  FOR_LANES (lane, wave_exec(wave)) {
    uint32_t values[IMAGE_MAX_FIELDS];
    for (unsigned i = 0; i < count; i++)
      values[i] = data_element(&registers[fields[i].start / 32][lane], fields[i].start % 32, fields[i].bits);
    keys[lane] = image_key(access, fields, count, values);
  }
}

static void locate(const Wave *wave, const ImageAccess *access, const uint64_t *keys, Targets *targets) {
  for (unsigned i = 0; i < targets->count; i++) {
    targets->pieces[i].lanes = wave_exec(wave);
    FOR_LANES (lane, wave_exec(wave))
      targets->pieces[i].locations[lane] = image_address(access, keys[lane], i);
  }
}

static void update(Wave *wave, const Instr *instr, const ImageAccess *access, const uint64_t *keys) {
  unsigned given = image_data_count(access),
           dwords = given / (form_of(instr)->atomic == ATOMIC_COMPARE_EXCHANGE ? 2 : 1);
  if (dwords != 1 && dwords != 2) return wave_unmodelled(wave, instr, "this dmask");
  Targets targets = {.count = 1, .size = 4 * dwords};
  Data data;
  locate(wave, access, keys, &targets);
  memory_read_data(wave, &instr->operands[DATA], 0, given, 0, &data);
  MemoryEvent *event = memory_transfer(wave, instr, &targets, &data);
  if (memory_returns_data(instr)) memory_write_data(wave, instr, dwords, event, &data);
}

void execute_access_image(Wave *wave, const Instr *instr) {
  ImageAccess access;
  uint64_t keys[MAX_WAVE_SIZE], exec = wave_exec(wave);
  if (!read_access(wave, instr, &access)) return wave_unmodelled(wave, instr, "this dimension");
  find_keys(wave, instr, &access, keys);
  if (access.action == IMAGE_ATOMIC) return update(wave, instr, &access, keys);
  unsigned count = image_data_count(&access), width = isa_modifier(instr, "d16") ? 16 : 32,
           spacing = memory_channel_spacing(wave, instr, count, width), dwords = (count * spacing + 31) / 32;
  Targets targets = {.count = image_reaches_memory(access.action) ? count : 0, .size = 4};
  Data packed = {0}, texels;
  locate(wave, &access, keys, &targets);
  if (access.action == IMAGE_STORE) {
    memory_read_data(wave, &instr->operands[DATA], 0, dwords, 0, &packed);
    FOR_LANES (lane, exec)
      for (unsigned i = 0; i < count; i++)
        texels.lanes[lane][i] = data_element(packed.lanes[lane], i * spacing, width) << (32 - width);
  }
  MemoryEvent *event = memory_transfer(wave, instr, &targets, &texels);
  if (access.action == IMAGE_STORE || instr->operands[DATA].kind == OPERAND_OFF) return;
  FOR_LANES (lane, exec)
    for (unsigned i = 0; i < count; i++)
      data_add_element(packed.lanes[lane], i * spacing,
                       targets.count ? texels.lanes[lane][i] >> (32 - width)
                                     : image_sample(&access, keys[lane], i, width));
  memory_write_data(wave, instr, dwords, event, &packed);
}
