// The accesses that do more than move each lane's bytes: they convert them, or send them elsewhere.
#include "oracle/common/texel.h"
#include "oracle/emu/memory_ops.h"

// ---- Formats ------------------------------------------------------------------------------------------

// Most of gfx8 has a register to each 16-bit channel. Only the operand's length tells which GPU this is.
enum { GPU_MAY_UNPACK_D16 = GPUS_ONLY(GFX8) };

unsigned memory_channel_spacing(const Wave *wave, const Instr *instr, unsigned channels, unsigned width) {
  unsigned status = isa_modifier(instr, "tfe") || isa_modifier(instr, "lwe");
  // gfx810 packs them (see d16 in LLVM's AMDGPUModifierSyntax), but pads the operand of a store.
  if (wave->emulator->cpu && str_in_list(wave->emulator->cpu, "gfx810 stoney")) return width;
  return wave_has(wave, GPU_MAY_UNPACK_D16) && instr->operands[0].count >= channels + status ? 32 : width;
}

void execute_access_formatted(Wave *wave, const Instr *instr) {
  const MemoryForm *form = form_of(instr);
  const Generation *generation = wave->emulator->generation;
  BufferResource resource = memory_read_resource(wave, memory_roles(instr).base);
  TexelFormat format = form->is_typed ? texel_format_named(generation, isa_modifier(instr, "format"))
                                      : texel_format(generation, resource.format);
  // Wrong code may make any resource, so one without a valid format just reaches nothing.
  if (form->is_typed && !format.size) return wave_unmodelled(wave, instr, "this format");
  unsigned width = 8 * form->size, spacing = memory_channel_spacing(wave, instr, form->channels, width),
           dwords = (form->channels * spacing + 31) / 32;
  uint64_t exec = wave_exec(wave);
  Targets targets;
  Data data;
  memory_locate(wave, instr, format.size ? exec : 0, format.size, &targets);
  if (form->action == ACTION_STORE) {
    memory_read_data(wave, &instr->operands[0], 0, dwords, 0, &data);
    FOR_LANES (lane, exec) {
      uint32_t values[TEXEL_CHANNELS] = {0};
      for (unsigned i = 0; i < form->channels; i++)
        values[i] = data_element(data.lanes[lane], i * spacing, width);
      texel_encode(&format, width, values, data.lanes[lane]);
    }
  }
  MemoryEvent *event = memory_transfer(wave, instr, &targets, &data);
  if (form->action == ACTION_STORE) return;
  FOR_LANES (lane, exec) {
    uint32_t values[TEXEL_CHANNELS];
    texel_decode(&format, form->is_typed ? TEXEL_IDENTITY : resource.selects, width, data.lanes[lane],
                 values);
    memset(data.lanes[lane], 0, sizeof data.lanes[lane]);
    for (unsigned i = 0; i < form->channels; i++) data_add_element(data.lanes[lane], i * spacing, values[i]);
  }
  memory_write_data(wave, instr, dwords, event, &data);
}

// ---- Across lanes -------------------------------------------------------------------------------------

void execute_load_transposed(Wave *wave, const Instr *instr) {
  TransposeShape shape = transpose_shape(form_of(instr)->transpose, wave->size);
  uint64_t exec = wave_exec(wave);
  Targets targets;
  Data loaded, received = {0};
  memory_locate(wave, instr, exec & mask64(shape.loading_lanes), form_of(instr)->size, &targets);
  MemoryEvent *event = memory_transfer(wave, instr, &targets, &loaded);
  FOR_LANES (lane, exec) {
    for (unsigned i = 0; i < shape.received; i++) {
      TransposeSource source = transpose_source(&shape, (unsigned)lane, i);
      data_add_element(received.lanes[lane], i * shape.bits,
                       data_element(loaded.lanes[source.lane], source.element * shape.bits, shape.bits));
    }
  }
  memory_write_data(wave, instr, shape.received * shape.bits / 32, event, &received);
}

// ---- LDS by M0 ----------------------------------------------------------------------------------------

void execute_load_to_lds(Wave *wave, const Instr *instr) {
  enum { M0_ADDRESS_BITS = 18 };
  const MemoryForm *form = form_of(instr);
  if (!isa_modifier(instr, "lds") && !strstr(instr->mnemonic, "_lds_"))
    return wave_unmodelled(wave, instr, "no destination");
  uint64_t exec = wave_exec(wave);
  Targets targets;
  Data data;
  memory_locate(wave, instr, exec, form->size, &targets);
  memory_transfer(wave, instr, &targets, &data);
  uint32_t start =
      (uint32_t)((wave->scalar[REG_M0] & mask64(M0_ADDRESS_BITS)) + (uint64_t)instr->modifiers.offset);
  FOR_LANES (lane, exec) {
    data.lanes[lane][0] = form_extend(form, data.lanes[lane][0]);
    memory_store(wave, lane, location_local(start + (uint32_t)lane * (form->size > 4 ? 16 : 4)),
                 data.lanes[lane], MAX(form->size, 4u));
  }
}

// The manuals of these say that M0 is not added, though LLVM puts the pointer there.
enum { GPU_APPEND_IN_DOUBT = GPUS(GFX942, GFX950) | GPUS_FROM(GFX12) };

// ds_append and ds_consume.
void execute_count_lanes(Wave *wave, const Instr *instr) {
  uint64_t exec = wave_exec(wave), first = exec & -exec;
  uint32_t base = wave->scalar[REG_M0];
  if (base && wave_has(wave, GPU_APPEND_IN_DOUBT)) return wave_unmodelled(wave, instr, "an address in M0");
  Targets targets = {.pieces[0].lanes = first, .count = 1, .size = 4};
  Data data;
  FOR_LANES (lane, first) {
    targets.pieces[0].locations[lane] = location_local(base + (uint32_t)instr->modifiers.offset);
    data.lanes[lane][0] = (uint32_t)__builtin_popcountll(exec);
  }
  MemoryEvent *event = memory_transfer(wave, instr, &targets, &data);
  FOR_LANES (lane, exec) data.lanes[lane][0] = data.lanes[__builtin_ctzll(exec)][0];
  memory_write_data(wave, instr, 1, event, &data);
}
