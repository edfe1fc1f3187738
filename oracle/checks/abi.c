// The parts of the abi oracle that need a run. Arguments and results are judged by where launch.c puts the
// one and values.c looks for the other; metadata.c has the rest.
#include "oracle/checks/checks.h"

// ---- Calls --------------------------------------------------------------------------------------------

static bool report_register(Trial *trial, Rule rule, const char *title, OperandKind file, unsigned reg,
                            int lane, uint32_t expected, uint32_t actual) {
  Wave *wave = trial->emulator.waves;
  Finding *finding = trial_report(trial, rule, title, -1);
  finding->thread = lane;
  finding->detail = file == OPERAND_SCALAR ? "SGPR" : reg < FIRST_AGPR ? "VGPR" : "AGPR";
  finding->explanation =
      trial_text(trial, "%s differs between the call and the return", register_name(trial->arena, file, reg));
  finding->expected = trial_text(trial, "0x%x", expected);
  finding->actual = trial_text(trial, "0x%x", actual);
  trial_blame_all(trial, finding,
                  slice_register(trial->arena, wave, wave->trace.count, (unsigned)MAX(lane, 0), file, reg));
  return false;
}

static bool scalars_survive(Trial *trial, bool saves_registers) {
  const Program *program = trial->program;
  const Wave *wave = trial->emulator.waves;
  for (unsigned reg = 0; reg < REG_EXEC + wave->size / 32; reg++) {
    if (wave->scalar[reg] == trial->entry.scalar[reg]) continue;
    bool is_saved = saves_registers && reg < SGPR_COUNT &&
                    convention_saves_sgpr(&program->target, program->function->convention, reg);
    if (reg < REG_EXEC && reg != SGPR_STACK_POINTER && !is_saved) continue;
    Rule rule = reg >= REG_EXEC             ? RULE_EXEC
                : reg == SGPR_STACK_POINTER ? RULE_STACK_POINTER
                                            : RULE_CALLEE_SAVED;
    const char *what = reg >= REG_EXEC             ? "EXEC"
                       : reg == SGPR_STACK_POINTER ? "the stack pointer"
                                                   : "a callee-saved SGPR";
    return report_register(trial, rule, trial_text(trial, "%s does not survive a call", what), OPERAND_SCALAR,
                           reg, -1, trial->entry.scalar[reg], wave->scalar[reg]);
  }
  return true;
}

static bool vectors_survive(Trial *trial, bool saves_registers) {
  const Program *program = trial->program;
  const Wave *wave = trial->emulator.waves;
  uint64_t active = dispatch_lanes(&trial->dispatch, 0);
  for (unsigned reg = 0; reg < VECTOR_REGISTERS; reg++) {
    if (!wave->vector[reg]) continue;
    bool is_saved = saves_registers && convention_saves_vgpr(&program->target, reg) &&
                    reg >= program->placement.results.count;
    FOR_LANES (lane, mask64(wave->size) & (is_saved ? ~0ull : ~active)) {
      uint32_t before =
          trial->entry.vector[reg] ? trial->entry.vector[reg][lane] : wave_junk(wave, reg, (unsigned)lane);
      if (wave->vector[reg][lane] == before) continue;
      return report_register(trial, is_saved ? RULE_CALLEE_SAVED : RULE_INACTIVE_LANES,
                             is_saved ? "a callee-saved VGPR does not survive a call"
                                      : "an inactive lane does not survive a call",
                             OPERAND_VECTOR, reg, (int)lane, before, wave->vector[reg][lane]);
    }
  }
  return true;
}

static bool call_is_clean(Trial *trial) {
  const Wave *wave = trial->emulator.waves;
  if (wave->state != WAVE_RETURNED) {
    trial_blame(trial, trial_report(trial, RULE_RETURN, "a function ends the wave instead of returning", -1),
                wave->current);
    return false;
  }
  // LLVM sees every caller of an internal function, and may have them do the saving.
  bool saves_registers = !trial->program->function->is_internal;
  return scalars_survive(trial, saves_registers) && vectors_survive(trial, saves_registers);
}

// ---- Kernels ------------------------------------------------------------------------------------------

static bool within(Trial *trial, const char *resource, uint64_t used, int64_t granted,
                   const Statement *user) {
  if (granted < 0 || used <= (uint64_t)granted) return true;
  Finding *finding =
      trial_report(trial, RULE_DESCRIPTOR,
                   trial_text(trial, "a kernel uses more %s than its descriptor asks for", resource), -1);
  finding->detail = resource;
  finding->expected = trial_text(trial, "at most %lld", (long long)granted);
  finding->actual = trial_text(trial, "%llu", (unsigned long long)used);
  trial_blame(trial, finding, user);
  return false;
}

static bool registers_fit(Trial *trial) {
  const RegisterUsage *usage = &trial->emulator.usage;
  const int64_t *fields = trial->program->descriptor.fields;
  // In a unified file the AGPRs start at an offset, and one count covers both.
  int64_t offset = fields[FIELD_AGPR_OFFSET];
  return within(trial, "SGPRs", usage->sgprs, fields[FIELD_SGPRS], usage->sgpr_user) &&
         within(trial, "VGPRs", usage->vgprs, fields[FIELD_VGPRS], usage->vgpr_user) &&
         within(trial, "VGPRs", usage->vgprs, offset, usage->vgpr_user) &&
         within(trial, "AGPRs", usage->agprs ? usage->agprs + (uint64_t)MAX(offset, 0) : 0,
                fields[FIELD_VGPRS], usage->agpr_user);
}

static int64_t granted_memory(const Trial *trial, AddressSpace space, uint64_t location) {
  const KernelDescriptor *descriptor = &trial->program->descriptor;
  if (space == SPACE_LOCAL)
    return trial->ref->uses_dynamic_local || (uint32_t)location >= trial->ref->lowest_local_buffer
               ? FIELD_UNKNOWN
               : descriptor->fields[FIELD_LOCAL_SIZE];
  // A release that cannot say that a stack is dynamic just guesses its size.
  bool is_fixed = space == SPACE_PRIVATE && descriptor->fields[FIELD_DYNAMIC_STACK] == 0;
  if (space == SPACE_PRIVATE && descriptor->fields[FIELD_WAVE_OFFSET] <= 0 &&
      descriptor->fields[FIELD_HAS_SCRATCH] <= 0 && descriptor->names_user_sgprs)
    return 0;
  return is_fixed ? descriptor->fields[FIELD_PRIVATE_SIZE] : FIELD_UNKNOWN;
}

static bool stores_fit(Trial *trial) {
  FOR_EACH (entry, trial->emulator.memory.pages) {
    const Page *page = *entry;
    AddressSpace space = location_space(page->start);
    int64_t granted = granted_memory(trial, space, page->start);
    for (unsigned at = 0;
         granted >= 0 && (uint32_t)page->start + (int64_t)PAGE_BYTES > granted && at < PAGE_BYTES; at++) {
      StoreNote note = {.note = page->note[at]};
      if (page->tag[at] &&
          !within(trial, space == SPACE_LOCAL ? "local memory" : "scratch", (uint32_t)page->start + at + 1ull,
                  granted, trial->emulator.waves[note.wave].trace.at[note.step].statement))
        return false;
    }
  }
  return true;
}

static bool argument_loads_fit(Trial *trial) {
  enum { SEGMENT_ALIGNMENT = 16, FAR = 1 << 20 };
  int64_t size = trial->program->descriptor.fields[FIELD_KERNARG_SIZE];
  // A program that reads the segment by itself may well read past it.
  if (ir_declares(trial->program->module, "llvm.amdgcn.kernarg") ||
      ir_declares(trial->program->module, "llvm.amdgcn.implicitarg"))
    return true;
  FOR_EACH (access, trial->emulator.waves->accesses[0])
    if (access->location - KERNARG_ADDRESS < FAR && size >= 0 &&
        !within(trial, "kernarg bytes", access->location - KERNARG_ADDRESS + 1,
                (int64_t)align_up((uint64_t)size, SEGMENT_ALIGNMENT), access->event->statement))
      return false;
  return true;
}

bool abi_check(Trial *trial) {
  IrConvention convention = trial->program->function->convention;
  if (convention == CONVENTION_KERNEL)
    return registers_fit(trial) && stores_fit(trial) && argument_loads_fit(trial);
  return convention == CONVENTION_SHADER || call_is_clean(trial);
}
