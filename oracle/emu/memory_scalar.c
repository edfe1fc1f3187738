// Scalar loads, and the instructions that control a cache.
#include "oracle/emu/memory_ops.h"

// The low bits of a misaligned address are dropped: here from each of its parts, and elsewhere from their
// sum.
enum { GPU_ALIGNS_ADDRESS_PARTS = GPUS_FROM(GFX9) };

// The manuals leave a load undefined if its offsets add up to less than zero.
enum { GPU_NEEDS_FORWARD_OFFSETS = GPUS(GFX9, GFX12) };

enum { MAX_SCALAR_DWORDS = 16 };

void execute_load_scalar(Wave *wave, const Instr *instr) {
  const MemoryForm *form = form_of(instr);
  const Operand *offset_operand = &instr->operands[2];
  uint64_t aligned = ~(uint64_t)(MIN(form->size, 4u) - 1),
           kept = wave_has(wave, GPU_ALIGNS_ADDRESS_PARTS) ? aligned : UINT64_MAX;
  uint64_t offset =
      offset_operand->kind == OPERAND_INTEGER
          ? (uint64_t)offset_operand->integer * (wave_has(wave, GPU_SCALAR_BYTE_OFFSETS) ? 1 : 4)
          : wave_read_scalar(wave, offset_operand, TYPE_U32);
  if (instr->modifiers.flags & MOD_SCALE_OFFSET) offset *= form->size;
  offset = (offset & kept) + ((uint64_t)instr->modifiers.offset & kept);
  uint64_t address;
  unsigned size = form->size;
  if (form->path == MEMORY_SCALAR_BUFFER) {
    BufferResource resource = memory_read_resource(wave, &instr->operands[1]);
    uint64_t end = buffer_scalar_size(&resource);
    offset = (uint32_t)offset & aligned;
    address = (resource.base & aligned) + offset;
    size = offset >= end ? 0 : (unsigned)MIN(size, align_up(end - offset, 4));
  } else {
    address = ((wave_read_scalar(wave, &instr->operands[1], TYPE_U64) & kept) + offset) & aligned;
    if ((int64_t)offset < 0 && wave_has(wave, GPU_NEEDS_FORWARD_OFFSETS)) address = LOST_ADDRESS;
  }
  uint32_t words[MAX_SCALAR_DWORDS] = {0};
  memory_read(&wave->emulator->memory, address, words, size);
  MemoryEvent *event = waits_issue(wave, 1u << COUNTER_SCALAR, 1u << COUNTER_SCALAR);
  FOR_LANES (lane, size ? wave_exec(wave) & wave->emulator->dispatch->watched : 0)
    memory_record(wave, event, lane, address, size);
  for (unsigned i = 0; i * 4 < form->size; i++) {
    Operand target = instr->operands[0];
    target.reg += i;
    wave_write_scalar(wave, &target, 32, form_extend(form, words[i]));
    if (target.reg < REG_NULL) wave->scoreboard.scalar[target.reg] = event;
  }
}

void execute_control_cache(Wave *wave, const Instr *instr) {
  const MemoryForm *form = form_of(instr);
  bool counts_as_store = form->action == ACTION_WRITE_BACK && wave_has(wave, GPU_SPLIT_STORE_COUNTER);
  unsigned counter = 1u << (form->path == MEMORY_SCALAR ? COUNTER_SCALAR
                            : counts_as_store           ? COUNTER_STORE
                                                        : COUNTER_LOAD);
  memory_ops_record_for_wave(wave, waits_issue(wave, counter, counter));
}
